/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Live streams, and a driver that is slow to build. */
#include "suites.h"

#define SLOW ((Faults){.building_hangs = TRUE})

enum { FRAMES = 6 };

static Rig *start_live(const char *launch, const char *out, int out_width)
{
  Rig *rig = rig_new(launch);

  gst_harness_set_live(rig->harness, TRUE);
  rig_set_caps(rig, make_caps("BGRx", 70, 18, NULL), make_caps(out, out_width, 18, NULL));
  return rig;
}

static guint64 on_cpu(Rig *rig)
{
  return element_count(rig->element, "frames-on-cpu");
}

static guint64 on_device(Rig *rig)
{
  return element_count(rig->element, "frames-pooled") + element_count(rig->element, "frames-registered") +
         element_count(rig->element, "frames-copied") + element_count(rig->element, "frames-in-place");
}

static void push_and_expect(Rig *rig, guint first, guint count)
{
  rig_push_frames(rig, first, count);
  rig_expect_frames(rig, first, count);
}

/* Lets the build end, and keeps the stream going until the device has had a frame. */
static void await_device(Rig *rig)
{
  guint64 before = on_device(rig);

  faulty_set((Faults){0});
  for (gint64 deadline = g_get_monotonic_time() + 60 * G_TIME_SPAN_SECOND; on_device(rig) == before; g_usleep(5000)) {
    fail_unless(g_get_monotonic_time() < deadline, "the device never took over");
    push_and_expect(rig, 0, 1);
  }
}

static void expect_no_complaint(Rig *rig)
{
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING | GST_MESSAGE_ERROR), 0);
  fail_unless(element_says(rig->element, "backend", "opencl"));
}

/* Pushes the frames one after another from the element's own pool, and returns a digest of each as it comes out. */
static void digest_frames(Rig *rig, GstBufferPool *pool, guint32 digests[FRAMES])
{
  for (guint i = 0; i < FRAMES; i++)
    fail_unless_equals_int(gst_harness_push(rig->harness, rig_draw(rig, pool_acquire(pool), i)), GST_FLOW_OK);
  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);
    fail_unless(output && rig_is_frame(rig, output, i), "frame %u is missing or wrong", i);
    g_autoptr(Picture) picture = frame_read(output, &rig->out);
    digests[i] = picture_digest(picture);
  }
}

GST_START_TEST(frames_come_before_the_build_ends_and_no_bit_changes_when_the_device_comes_or_goes)
{
  static const char *const launches[] = {"clcsc", "clcsc max-in-flight=1", "clcscscale add-borders=false"};
  guint32 while_building[FRAMES], by_kernels[FRAMES], after_loss[FRAMES];

  faulty_set(SLOW);
  g_autoptr(Rig) rig = start_live(launches[__i__], "NV12", __i__ == 2 ? 50 : 70);
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);
  digest_frames(rig, pool, while_building);
  fail_unless(on_cpu(rig) == FRAMES && on_device(rig) == 0);
  fail_unless_equals_uint64(faulty_calls("clBuildProgram"), 0);
  expect_no_complaint(rig);

  /* The pool is the one from before, and needs no copy. */
  await_device(rig);
  guint64 converted_in_c = on_cpu(rig),
          best = element_count(rig->element, "frames-pooled") + element_count(rig->element, "frames-in-place");
  digest_frames(rig, pool, by_kernels);
  fail_unless_equals_uint64(on_cpu(rig), converted_in_c);
  fail_unless_equals_uint64(
      element_count(rig->element, "frames-pooled") + element_count(rig->element, "frames-in-place"), best + FRAMES);
  fail_unless_equals_uint64(element_count(rig->element, "builds"), 1);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_ELEMENT), 1);
  expect_no_complaint(rig);

  faulty_set((Faults){.function = "clEnqueueNDRangeKernel", .fail_at = 3});
  digest_frames(rig, pool, after_loss);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "clEnqueueNDRangeKernel");
  fail_unless(memcmp(while_building, by_kernels, sizeof by_kernels) == 0);
  fail_unless(memcmp(after_loss, by_kernels, sizeof by_kernels) == 0);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

static gpointer end_build_later(gpointer unused)
{
  AWAIT(faulty_calls("clCreateProgramWithSource") > 0);
  g_usleep(100 * G_TIME_SPAN_MILLISECOND);
  faulty_set((Faults){0});
  return NULL;
}

GST_START_TEST(a_stream_that_is_not_live_or_may_not_fall_back_waits)
{
  faulty_set(SLOW);
  g_autoptr(Rig) rig = __i__ ? start_live(KERNELS, "NV12", 70) : rig_start_small("clcsc");
  GThread *thread = g_thread_new("driver", end_build_later, NULL);

  push_and_expect(rig, 0, FRAMES);
  g_thread_join(thread);
  fail_unless(on_cpu(rig) == 0 && on_device(rig) == FRAMES);
}
GST_END_TEST

static guint count_building_threads(void)
{
  g_autoptr(GDir) threads = g_dir_open("/proc/self/task", 0, NULL);
  guint count = 0;

  for (const char *id; (id = g_dir_read_name(threads));) {
    g_autofree char *path = g_build_filename("/proc/self/task", id, "comm", NULL), *name = NULL;
    count += g_file_get_contents(path, &name, NULL, NULL) && g_str_has_prefix(name, "clcsc-build");
  }
  return count;
}

GST_START_TEST(caps_may_change_again_and_again_during_a_build)
{
  static const char *const formats[] = {"NV12", "RGBA"};

  faulty_set(SLOW);
  g_autoptr(Rig) rig = start_live("clcsc", "NV12", 70);
  for (guint i = 0; i < FRAMES; i++) {
    rig_set_caps(rig, make_caps("BGRx", 70 + (int)i, 18, NULL), make_caps(formats[i % 2], 70 + (int)i, 18, NULL));
    push_and_expect(rig, i, 1);
  }
  AWAIT(count_building_threads() == G_N_ELEMENTS(formats));
  await_device(rig);
  expect_no_complaint(rig);
  gst_element_set_state(rig->element, GST_STATE_NULL);
  fail_unless_equals_uint64(faulty_calls("clCreateProgramWithSource"), G_N_ELEMENTS(formats));
}
GST_END_TEST

GST_START_TEST(a_change_of_format_does_not_wait_for_its_kernels_either)
{
  g_autoptr(Rig) rig = start_live("clcsc", "NV12", 70);

  await_device(rig);
  faulty_set(SLOW);
  guint64 before = on_cpu(rig);
  rig_set_caps(rig, make_caps("RGBA", 70, 18, NULL), make_caps("NV12", 70, 18, NULL));
  push_and_expect(rig, 0, FRAMES);
  fail_unless_equals_uint64(on_cpu(rig), before + FRAMES);
  await_device(rig);
  expect_no_complaint(rig);
}
GST_END_TEST

static double alpha_of_next_frame(Rig *rig)
{
  g_autoptr(Picture) got = rig_convert(rig, rig_frame(rig, 0));

  return got->c[ALPHA].at[0];
}

GST_START_TEST(a_property_that_is_set_during_a_build_applies_before_and_after_it)
{
  faulty_set(SLOW);
  g_autoptr(Rig) rig = start_live("clcsc", "RGBA", 70);

  fail_unless(alpha_of_next_frame(rig) == 255);
  g_object_set(rig->element, "alpha-value", 0.2, NULL);
  fail_unless(alpha_of_next_frame(rig) == 51);
  faulty_set((Faults){0});
  while (on_device(rig) == 0)
    fail_unless(alpha_of_next_frame(rig) == 51);
}
GST_END_TEST

GST_START_TEST(a_flush_during_a_build_does_not_wait_for_it)
{
  faulty_set(SLOW);
  g_autoptr(Rig) rig = start_live("clcsc", "NV12", 70);

  rig_push_frames(rig, 0, FRAMES);
  rig_flush(rig);
  for (GstBuffer *output; (output = gst_harness_try_pull(rig->harness));)
    gst_buffer_unref(output);
  push_and_expect(rig, FRAMES, FRAMES);
  await_device(rig);
  expect_no_complaint(rig);
}
GST_END_TEST

/* A compiler that is still running when the process exits can crash it. */
GST_START_TEST(a_stop_during_a_build_leaves_nothing_running)
{
  faulty_set(SLOW);
  Rig *rig = start_live("clcsc", "NV12", 70);

  push_and_expect(rig, 0, 1);
  rig_set_caps(rig, make_caps("BGRx", 70, 18, NULL), make_caps("RGBA", 70, 18, NULL));
  rig_push_frames(rig, 1, FRAMES);
  GThread *thread = g_thread_new("driver", end_build_later, NULL);
  rig_free(rig);
  fail_unless_equals_uint64(faulty_live_objects(), 0);
  g_thread_join(thread);
}
GST_END_TEST

GST_START_TEST(a_build_that_fails_after_the_first_frames_costs_one_warning_and_no_frame)
{
  const Faults failures[] = {{.function = "clBuildProgram", .fail_at = 1, .stays_lost = TRUE},
                             {.writes_nothing = TRUE}};
  guint number = FRAMES;

  faulty_set(SLOW);
  g_autoptr(Rig) rig = start_live("clcsc", "NV12", 70);
  push_and_expect(rig, 0, FRAMES);
  expect_no_complaint(rig);
  faulty_set(failures[__i__]);
  while (!element_says(rig->element, "backend", "fallback"))
    push_and_expect(rig, number++, 1);
  push_and_expect(rig, number, FRAMES);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, __i__ ? "self-test" : "clBuildProgram");
  fail_unless_equals_uint64(on_cpu(rig), number + FRAMES);
}
GST_END_TEST

GST_START_TEST(another_elements_build_counts_only_where_it_would_hold_up_the_kernels)
{
  static const Pose drivers[] = {{"Portable Computing Language", "CPU", CL_DEVICE_TYPE_CPU, TRUE},
                                 {"NVIDIA CUDA", "Card", CL_DEVICE_TYPE_GPU, FALSE, .habits.takes_register_cap = TRUE}};
  gboolean holds_up = __i__ == 0;

  faulty_pose(&drivers[__i__], 1);
  g_autoptr(Rig) rig = start_live("clcsc", "NV12", 70);
  await_device(rig);
  guint64 before = on_cpu(rig);
  faulty_set(SLOW);
  g_autoptr(Rig) other = start_live("clcsc", "RGBA", 70);
  AWAIT(faulty_calls("clCreateProgramWithSource") == 2);
  push_and_expect(rig, 0, FRAMES);
  fail_unless_equals_uint64(on_cpu(rig) - before, holds_up ? FRAMES : 0);
  await_device(other);
  await_device(rig);
  expect_no_complaint(rig);
}
GST_END_TEST

GST_START_TEST(a_real_live_source_is_known_for_one)
{
  faulty_set(SLOW);
  GstElement *pipeline =
      pipeline_new("videotestsrc is-live=true num-buffers=%d ! video/x-raw,format=BGRx,framerate=100/1 ! queue ! clcsc "
                   "name=converter ! video/x-raw,format=NV12 ! fakesink",
                   FRAMES);
  g_autoptr(GstElement) converter = gst_bin_get_by_name(GST_BIN(pipeline), "converter");

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  pipeline_await_end(pipeline);
  fail_unless_equals_uint64(element_count(converter, "frames-on-cpu"), FRAMES);
  faulty_set((Faults){0});
  pipeline_free(pipeline);
}
GST_END_TEST

/* These tests count builds from source. */
static void turn_cache_off(void)
{
  g_setenv("GST_CLCSC_CACHE_DIR", "", TRUE);
}

void add_live_tests(TCase *tests)
{
  tcase_add_checked_fixture(tests, turn_cache_off, NULL);
  tcase_add_loop_test(tests, frames_come_before_the_build_ends_and_no_bit_changes_when_the_device_comes_or_goes, 0, 3);
  tcase_add_loop_test(tests, a_stream_that_is_not_live_or_may_not_fall_back_waits, 0, 2);
  tcase_add_test(tests, caps_may_change_again_and_again_during_a_build);
  tcase_add_test(tests, a_change_of_format_does_not_wait_for_its_kernels_either);
  tcase_add_test(tests, a_property_that_is_set_during_a_build_applies_before_and_after_it);
  tcase_add_test(tests, a_flush_during_a_build_does_not_wait_for_it);
  tcase_add_test(tests, a_stop_during_a_build_leaves_nothing_running);
  tcase_add_loop_test(tests, a_build_that_fails_after_the_first_frames_costs_one_warning_and_no_frame, 0, 2);
  tcase_add_loop_test(tests, another_elements_build_counts_only_where_it_would_hold_up_the_kernels, 0, 2);
  tcase_add_test(tests, a_real_live_source_is_known_for_one);
}
