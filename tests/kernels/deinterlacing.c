/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The deinterlacer's pictures, in every format. */
#include "suites.h"

#include "support/fields.h"

enum { PARTS = 4 };

/* On a device each format takes three programs, so a part has only every fourth of its own there. */
GST_START_TEST(every_native_format_matches_the_reference)
{
  KEEP_DEVICE_OPEN;
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)__i__);
  g_autoptr(GPtrArray) names = format_names(TRUE);

  for (guint i = (guint)__i__; i < names->len; i += suite_has_device() ? 4 * PARTS + 1 : PARTS) {
    for (Scan scan = 0; scan < N_SCANS; scan++) {
      Storage storage = random_storage(random);
      check_deinterlacing(SCALING_KERNELS " n-threads=2", names->pdata[i], g_rand_int_range(random, 60, 140),
                          8 * g_rand_int_range(random, 1, 6), scan, &storage);
    }
  }
}
GST_END_TEST

/* A field must have a row in each plane, which takes three rows of 4:2:0. */
GST_START_TEST(so_does_every_small_size)
{
  KEEP_DEVICE_OPEN;

  for (int height = 2; height < 14; height++) {
    for (Scan scan = 0; scan < N_SCANS; scan++) {
      check_deinterlacing(NULL, "GBR", height, height, scan, NULL);
      if (height > 2)
        check_deinterlacing(NULL, "I420_10LE", 15 - height, height, scan, NULL);
    }
  }
}
GST_END_TEST

/* The bytes of every frame that comes out of `launch` for frames of BGRx, which are all alike if they are `still`. */
static GBytes *play(const char *launch, gboolean still)
{
  g_autoptr(Rig) rig = rig_new(launch);
  GByteArray *bytes = g_byte_array_new();
  g_autoptr(GstCaps) caps = make_caps("BGRx", 128, 64, NULL);

  rig->in = info_of(caps);
  gst_harness_set_src_caps(rig->harness, gst_caps_ref(caps));
  for (guint number = 0; number < 3; number++) {
    GstBuffer *frame = rig_frame(rig, still ? 0 : number);
    GST_BUFFER_PTS(frame) = number * GST_BUFFER_DURATION(frame);
    fail_unless_equals_int(gst_harness_push(rig->harness, frame), GST_FLOW_OK);
  }
  gst_harness_push_event(rig->harness, gst_event_new_eos());
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 3);
  for (GstBuffer *output; (output = gst_harness_try_pull(rig->harness)); gst_buffer_unref(output)) {
    gsize size = gst_buffer_get_size(output);
    g_byte_array_set_size(bytes, bytes->len + (guint)size);
    gst_buffer_extract(output, 0, bytes->data + bytes->len - size, size);
  }
  return g_byte_array_free_to_bytes(bytes);
}

#define IN_FORMAT(format) "clcsc ! video/x-raw,format=" format " ! "

GST_START_TEST(a_still_picture_comes_out_as_it_went_in_whatever_its_format)
{
  KEEP_DEVICE_OPEN;
  g_autoptr(GPtrArray) names = format_names(__i__);

  for (guint i = 0; i < names->len; i += suite_has_device() ? 25 : 1) {
    g_autofree char *plain = g_strdup_printf(IN_FORMAT("%s") "clcscscale ! capsfilter caps=video/x-raw,format=AYUV64",
                                             (char *)names->pdata[i]);
    g_autoptr(GString) always = g_string_new(plain);
    g_string_replace(always, "clcscscale", "clcscscale deinterlace=always", 1);
    g_autoptr(GBytes) got = play(always->str, TRUE), wanted = play(plain, TRUE);
    fail_unless(g_bytes_equal(got, wanted), "%s", (char *)names->pdata[i]);
  }
}
GST_END_TEST

/* Each is done in the deinterlacer's own element, and then in a second one. Whole buffers are compared, so no output
 * may have padding, which is never written. */
static const char *const sequels[][3] = {
    {"NV12_4L4", "", "NV12_4L4"},
    {"NV12", "crop-left=6 crop-top=10 crop-bottom=3", "Y444,width=52,height=30"},
    {"v210", "crop-left=13 crop-right=7 crop-top=5 video-direction=90l", "AYUV64"},
    {"YUY2", "video-direction=180", "NV12_10LE40"},
    {"I420_10LE", "dither=floyd-steinberg", "I420"},
    {"NV12", "chroma-resampler=cubic crop-top=4", "Y444"},
};

GST_START_TEST(whatever_follows_sees_the_frames_that_were_deinterlaced)
{
  const char *const *sequel = sequels[__i__];
  const char *between = g_str_equal(sequel[0], "NV12_4L4") ? IN_FORMAT("NV12") : "";
  g_autofree char *at_once =
      g_strdup_printf(IN_FORMAT("%s") "clcscscale deinterlace=always %s ! capsfilter caps=video/x-raw,format=%s",
                      sequel[0], sequel[1], sequel[2]);
  g_autofree char *in_turn = g_strdup_printf(
      IN_FORMAT("%s") "%s clcscscale deinterlace=always ! video/x-raw,format=%s,width=128,height=64 ! clcscscale %s ! "
                      "capsfilter caps=video/x-raw,format=%s",
      sequel[0], between, sequel[0], sequel[1], sequel[2]);
  g_autoptr(GBytes) got = play(at_once, FALSE), wanted = play(in_turn, FALSE);

  fail_unless(g_bytes_equal(got, wanted));
}
GST_END_TEST

void add_deinterlacing_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_native_format_matches_the_reference, 0, PARTS);
  tcase_add_test(tests, so_does_every_small_size);
  tcase_add_loop_test(tests, a_still_picture_comes_out_as_it_went_in_whatever_its_format, 0, 2);
  tcase_add_loop_test(tests, whatever_follows_sees_the_frames_that_were_deinterlaced, 0, G_N_ELEMENTS(sequels));
}
