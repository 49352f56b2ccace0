/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A large frame that has the device to itself goes there in bands of rows. */
#include "suites.h"

enum { WIDTH = 1400, HEIGHT = 1000, BANDS = 2 };

static guint launches(void)
{
  return faulty_calls("clEnqueueNDRangeKernel");
}

static Rig *start(const char *launch, int height)
{
  act_discrete();
  return rig_start(launch, "BGRA", "RGBA", WIDTH, height);
}

static guint launches_for_frame(Rig *rig, guint number)
{
  guint before = launches();
  g_autoptr(GstBuffer) frame = rig_grey_frame(rig, number);

  gst_harness_push(rig->harness, gst_buffer_ref(frame));
  rig_expect_same(rig, frame);
  return launches() - before;
}

/* Chroma is filtered across the seams, up and down, and dither keeps its phase. */
GST_START_TEST(bands_leave_no_seam)
{
  static const Case cases[] = {
      {KERNELS, "P010_10LE/bt709/cosited", "ARGB64", 1303, 1301, .in_storage = {.padding = 400, .guarded = TRUE},
       .out_storage = {.padding = 8, .guarded = TRUE, .bottom_up = TRUE}},
      {SCALING_KERNELS " add-borders=false", "AYUV64", "I420_10LE/bt709/cosited", 1400, 1400, 1300, 1311,
       .in_storage = {.guarded = TRUE, .bottom_up = TRUE}, .out_storage = {.guarded = TRUE, .memory_per_plane = TRUE},
       .recipe.source = {40, 24, 1300, 1311}, .tolerance = TOLERANCE + 0.5, .crops_by_properties = TRUE},
      {BAYER_KERNELS " dither=none", "gbrg16le", "I420_12LE/bt709/cosited", 1703, 1501,
       .in_storage = {.guarded = TRUE}},
  };

  act_discrete();
  check_case(&cases[__i__]);
  /* The self-test has two launches. */
  fail_unless_equals_uint64(launches(), 2 + BANDS);
}
GST_END_TEST

GST_START_TEST(a_small_frame_goes_whole)
{
  g_autoptr(Rig) rig = start(KERNELS, HEIGHT / 2);

  launches_for_frame(rig, 0);
  fail_unless_equals_uint64(launches_for_frame(rig, 1), 1);
}
GST_END_TEST

GST_START_TEST(a_band_that_fails_has_the_frame_converted_again)
{
  static const Faults faults[] = {{"clEnqueueNDRangeKernel", .fail_at = BANDS}, {"clWaitForEvents", .fail_at = BANDS}};
  g_autoptr(Rig) rig = start("clcsc", HEIGHT);

  launches_for_frame(rig, 0);
  fail_unless_equals_uint64(launches_for_frame(rig, 1), BANDS);
  faulty_set(faults[__i__]);
  launches_for_frame(rig, 2);
  fail_unless_equals_uint64(element_count(rig->element, "frames-on-cpu"), 1);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, faults[__i__].function);
}
GST_END_TEST

GST_START_TEST(every_band_that_hangs_is_left_with_its_memory)
{
  g_autoptr(Rig) warm = start(KERNELS, 2);

  launches_for_frame(warm, 0);
  g_setenv("GST_CLCSC_TIMEOUT_MS", "1500", TRUE);
  g_autoptr(Rig) rig = start("clcsc", HEIGHT);
  launches_for_frame(rig, 0);
  faulty_set(HELD_DEVICE);
  fail_unless_equals_uint64(launches_for_frame(rig, 1), BANDS);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "did not finish");
  gst_element_set_state(rig->element, GST_STATE_NULL);
  faulty_set((Faults){0});
}
GST_END_TEST

void add_banding_tests(TCase *tests)
{
  tcase_add_loop_test(tests, bands_leave_no_seam, 0, 3);
  tcase_add_test(tests, a_small_frame_goes_whole);
  tcase_add_loop_test(tests, a_band_that_fails_has_the_frame_converted_again, 0, 2);
  tcase_add_test(tests, every_band_that_hangs_is_left_with_its_memory);
}
