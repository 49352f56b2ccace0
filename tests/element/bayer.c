/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clcscbayer's caps, pools and metas. */
#include "suites.h"

static const struct {
  const char *in, *taken, *format, *colorimetry;
} choices[] = {
    {"rggb", "video/x-raw", "RGBx"},
    {"bggr10be", "video/x-raw", "GBR_10LE"},
    {"grbg16le", "video/x-raw", "RGBA64_LE"},
    {"gbrg12le", "video/x-raw,format={I420,I420_12LE}", "I420_12LE"},
    {"rggb", "video/x-raw,format={I420_10LE,I420}", "I420"},
    {"rggb/2:4:7:1", "video/x-raw", "RGBx", "sRGB"}, /* as v4l2src labels it */
};

/* No frame is sent, so no device is needed. */
GST_START_TEST(the_output_keeps_the_depth_and_is_never_limited_in_range_by_a_label)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscbayer video-direction=identity deinterlace=always fields=all");
  gst_harness_set_sink_caps_str(rig->harness, choices[__i__].taken);
  gst_harness_set_src_caps(rig->harness, make_caps(choices[__i__].in, 64, 32, NULL));

  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->output);
  GstVideoInfo out = info_of(caps);
  fail_unless_equals_string(out.finfo->name, choices[__i__].format);
  fail_unless(out.width == 64 && out.height == 32 && out.fps_n == 25);
  fail_unless_equals_string(gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry"),
                            choices[__i__].colorimetry);
}
GST_END_TEST

GST_START_TEST(upstream_is_offered_every_mosaic_at_any_size_and_nothing_else)
{
  g_autoptr(Rig) rig = rig_new("clcscbayer");
  g_autoptr(GstCaps) deep = make_caps("grbg14be", 4000, 3000, NULL), video = make_caps("RGBx", 64, 32, NULL),
                     interlaced = make_caps("rggb", 64, 32, "interlace-mode=interleaved");

  gst_harness_set_sink_caps(rig->harness, make_caps("NV12/bt709/mpeg2", 64, 32, NULL));
  g_autoptr(GstCaps) offered = gst_pad_peer_query_caps(rig->harness->srcpad, NULL);
  fail_unless(gst_caps_can_intersect(offered, deep) && gst_pad_peer_query_accept_caps(rig->harness->srcpad, deep));
  fail_if(gst_caps_can_intersect(offered, video) || gst_pad_peer_query_accept_caps(rig->harness->srcpad, interlaced));
}
GST_END_TEST

GST_START_TEST(the_proposed_pool_has_whole_frames_that_need_no_copy)
{
  act_discrete();
  g_autoptr(Rig) rig = rig_start(BAYER_KERNELS " dither=none", "rggb12le", "NV12", 70, 18);
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);
  GstBuffer *frame = pool_acquire(pool);

  fail_unless_equals_uint64(gst_buffer_get_size(frame), (gsize)72 * 2 * 18);
  gst_harness_push(rig->harness, rig_draw(rig, frame, 0));
  rig_expect_frames(rig, 0, 1);
  fail_unless_equals_uint64(element_count(rig->element, "frames-pooled"), 1);
}
GST_END_TEST

/* The first is v4l2src's. */
GST_START_TEST(a_meta_may_name_no_format_and_no_planes)
{
  g_autoptr(Rig) rig = rig_start(BAYER_KERNELS, "rggb", "NV12", 70, 18);
  GstBuffer *frame = rig_frame(rig, 0);

  gst_buffer_add_video_meta_full(frame, 0, GST_VIDEO_FORMAT_ENCODED, 70, 18, (guint)__i__, (gsize[4]){0},
                                 (gint[4]){72});
  gst_harness_push(rig->harness, frame);
  rig_expect_frames(rig, 0, 1);
}
GST_END_TEST

GST_START_TEST(a_frame_that_is_too_short_is_an_error)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_start("clcscbayer", "rggb12le", "NV12", 70, 18);

  fail_unless_equals_int(gst_harness_push(rig->harness, gst_buffer_new_allocate(NULL, (gsize)70 * 2 * 18, NULL)),
                         GST_FLOW_ERROR);
  rig_expect_error(rig, "The buffer has 2520 bytes, but its caps need 2592");
}
GST_END_TEST

GST_START_TEST(a_picture_that_lacks_a_colour_is_an_error)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_start(__i__ ? "clcscbayer crop-left=69" : "clcscbayer", "rggb", "RGB", 70, __i__ ? 18 : 1);

  fail_if(gst_harness_push(rig->harness, rig_frame(rig, 0)) == GST_FLOW_OK);
  rig_expect_error(rig, "needs 2x2 pixels to have all three colours");
}
GST_END_TEST

GST_START_TEST(a_new_pattern_or_crop_compiles_nothing)
{
  g_autoptr(Rig) rig = rig_new(BAYER_KERNELS);

  for (int i = 0; i < 8; i++) {
    g_object_set(rig->element, "crop-left", i % 2, "crop-right", 1 - i % 2, "crop-top", i / 2 % 2, "crop-bottom",
                 1 - i / 2 % 2, NULL);
    rig_set_caps(rig, make_caps(i < 4 ? "rggb" : "gbrg", 71, 19, NULL), make_caps("NV12", 70, 18, NULL));
    picture_free(rig_convert(rig, rig_frame(rig, 0)));
  }
  fail_unless_equals_uint64(rig_count_programs(rig), 1);
}
GST_END_TEST

void add_bayer_tests(TCase *tests)
{
  tcase_add_loop_test(tests, the_output_keeps_the_depth_and_is_never_limited_in_range_by_a_label, 0,
                      G_N_ELEMENTS(choices));
  tcase_add_test(tests, upstream_is_offered_every_mosaic_at_any_size_and_nothing_else);
  tcase_add_test(tests, the_proposed_pool_has_whole_frames_that_need_no_copy);
  tcase_add_loop_test(tests, a_meta_may_name_no_format_and_no_planes, 0, 2);
  tcase_add_test(tests, a_frame_that_is_too_short_is_an_error);
  tcase_add_loop_test(tests, a_picture_that_lacks_a_colour_is_an_error, 0, 2);
  tcase_add_test(tests, a_new_pattern_or_crop_compiles_nothing);
}
