/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sizes that clcscscale picks where downstream leaves them open, and what it does to fill them. */
#include "suites.h"

#define SQUARE ",pixel-aspect-ratio=1/1"
#define ENCODER " ! x264enc speed-preset=ultrafast"

typedef struct {
  const char *in, *properties, *out;
  int width, height;
  GstVideoRectangle source; /* empty is the whole frame */
} Sizing;

static const Sizing sizings[] = {
    /* The nearest that holds whole chroma samples, and ties go down. */
    {"I420,width=192,height=108", "", "height=48" SQUARE ENCODER, 86, 48},
    {"I420,width=1920,height=800", "", "width=640" SQUARE, 640, 266},
    {"I420,width=1080,height=1920", "", "height=720" SQUARE, 404, 720},
    {"I420,width=192,height=108", "", "height=48,format=RGB" SQUARE, 85, 48},
    {"I420,width=108,height=192", "", "width=25,format=YUY2" SQUARE, 25, 44},
    {"I420,width=64,height=64", "", "height=18,format=Y41B" SQUARE, 16, 18},
    {"I420,width=64,height=64,interlace-mode=interleaved", "deinterlace=never", "width=18" SQUARE, 18, 16},
    {"I420,width=192,height=108", "", "width=[16,99]" SQUARE, 98, 56},
    {"I420,width=192,height=108", "", "height=48,width=85" SQUARE, 85, 48},
    {"I420,width=128,height=72", "", "pixel-aspect-ratio=2/1", 64, 72},
    /* Where nothing else is scaled, the last row and column are cut. */
    {"I420,width=64,height=48", "crop-left=3 crop-top=1", "format=I420", 60, 46, {3, 1, 60, 46}},
    {"I420,width=64,height=48", "crop-left=3 video-direction=90l", "format=I420", 48, 60, {4, 0, 60, 48}},
    {"I420,width=64,height=48", "crop-left=3 crop-top=1", "width=61", 61, 46, {3, 1, 61, 46}},
    {"I420,width=64,height=48", "crop-left=3", "format=RGB", 61, 48, {3, 0, 61, 48}},
    {"I420,width=65,height=49", "", "format=I420 ! queue" ENCODER, 64, 48, {0, 0, 64, 48}},
    /* A size that is only taken over stays, and one that is named is scaled to. */
    {"I420,width=65,height=49", "", "format=NV12", 65, 49},
    {"I420,width=65,height=49", "", "format=I420 ! jpegenc", 65, 49},
    {"I420,width=65,height=49", "", "width=64,height=48" SQUARE, 64, 48},
};

static GstPadProbeReturn keep_buffer(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  gst_buffer_replace(data, info->data);
  return GST_PAD_PROBE_OK;
}

/* The reference is given no borders. */
GST_START_TEST(a_picked_size_holds_whole_chroma_samples_and_has_no_borders)
{
  const Sizing *sizing = &sizings[__i__];
  g_autoptr(GstBuffer) input = NULL, output = NULL;
  Recipe recipe = {.source = sizing->source};

  hide_devices();
  GstElement *pipeline =
      pipeline_new("videotestsrc pattern=zone-plate kx2=90 ky2=70 num-buffers=1 ! video/x-raw,format=%s" SQUARE
                   " ! clcscscale name=scaler %s ! video/x-raw,%s ! fakesink",
                   sizing->in, sizing->properties, sizing->out);
  g_autoptr(GstElement) scaler = gst_bin_get_by_name(GST_BIN(pipeline), "scaler");
  gst_pad_add_probe(scaler->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, keep_buffer, &input, NULL);
  gst_pad_add_probe(scaler->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, keep_buffer, &output, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  fail_unless_equals_int(GST_MESSAGE_TYPE(end), GST_MESSAGE_EOS);

  GstVideoInfo in = pad_info(scaler->sinkpads->data), out = pad_info(scaler->srcpads->data);
  g_autoptr(Picture) given = frame_read(input, &in), got = frame_read(output, &out);
  fail_unless(out.width == sizing->width && out.height == sizing->height, "it is %dx%d", out.width, out.height);
  fail_unless(out.par_d == 1 && out.par_n == (strstr(sizing->out, "2/1") ? 2 : 1));
  recipe.direction = strstr(sizing->properties, "90l") ? GST_VIDEO_ORIENTATION_90L : GST_VIDEO_ORIENTATION_IDENTITY;
  fail_unless(reference_distance(got, given, &in, &out, &recipe) <= TOLERANCE);
  pipeline_free(pipeline);
}
GST_END_TEST

/* The caps stay the same throughout. */
GST_START_TEST(the_same_size_is_cut_to_while_it_is_picked_and_scaled_to_while_it_is_named)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscscale crop-left=1");

  rig_set_caps(rig, make_caps("I420", 64, 48, NULL), make_caps("I420", 62, 48, NULL));
  for (guint i = 0; i < 4; i++) {
    gst_harness_set_sink_caps_str(rig->harness, i % 2 ? "video/x-raw" SQUARE : "video/x-raw,width=62" SQUARE);
    g_autoptr(Picture) noise = picture_noise(&rig->in, i), got = rig_convert(rig, rig_frame(rig, i));
    Recipe recipe = {.source = {1, 0, i % 2 ? 62 : 63, 48}};
    fail_unless(reference_distance(got, noise, &rig->in, &rig->out, &recipe) <= TOLERANCE, "frame %u", i);
  }
}
GST_END_TEST

void add_sizes_tests(TCase *tests)
{
  tcase_add_loop_test(tests, a_picked_size_holds_whole_chroma_samples_and_has_no_borders, 0, G_N_ELEMENTS(sizings));
  tcase_add_test(tests, the_same_size_is_cut_to_while_it_is_picked_and_scaled_to_while_it_is_named);
}
