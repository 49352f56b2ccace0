/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What tone mapping does to caps, where it finds the peak, and real HDR streams. */
#include "suites.h"

#include "support/hdr.h"

#define MAPPING "clcsc hdr-tone-mapping=true dither=none"
#define RAW "video/x-raw,width=64,height=16,framerate=25/1,"
#define PQ "format=P010_10LE,colorimetry=bt2100-pq"
#define DISPLAY(peak) ",mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:16450:" #peak "0000:1"
#define LEVEL(peak) ",content-light-level=(string)" #peak ":200"
#define HDR10 PQ DISPLAY(1000) LEVEL(800)

static void negotiate(Rig *rig, const char *input, const char *offers)
{
  g_autofree char *text = g_strconcat(RAW, input, NULL);
  GstCaps *in = gst_caps_from_string(text);

  rig->in = info_of(in);
  gst_harness_set_caps(rig->harness, in, gst_caps_from_string(offers));
}

static void expect_caps(GstPad *pad, const char *format, const char *colorimetry, gboolean has_hdr_fields)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  fail_unless(caps);
  const GstStructure *fields = gst_caps_get_structure(caps, 0);

  fail_unless_equals_string(gst_structure_get_string(fields, "format"), format);
  fail_unless_equals_string(gst_structure_get_string(fields, "colorimetry"), colorimetry);
  fail_unless_equals_int(gst_structure_has_field(fields, "mastering-display-info"), has_hdr_fields);
  fail_unless_equals_int(gst_structure_has_field(fields, "content-light-level"), has_hdr_fields);
}

static const struct {
  const char *input, *offers;
  const char *format, *colorimetry;
  gboolean has_hdr_fields, passes_through;
} choices[] = {
    {HDR10, "ANY", "P010_10LE", "bt709"},
    {HDR10, "video/x-raw,format=I420", "I420", "bt709"},
    {HDR10, "video/x-raw,format=BGRx", "BGRx", "sRGB"},
    {HDR10, "video/x-raw,colorimetry={bt2100-pq,bt601,bt709}", "P010_10LE", "bt709"},
    {HDR10, "video/x-raw,colorimetry=bt2100-pq;video/x-raw,format=NV12", "NV12", "bt709"},
    {HDR10, "video/x-raw,colorimetry=bt601", "P010_10LE", "bt601"},
    {HDR10, "video/x-raw,colorimetry=bt2100-hlg", "P010_10LE", "bt2100-hlg"},
    {HDR10, "video/x-raw,colorimetry=bt2100-pq", "P010_10LE", "bt2100-pq", TRUE, TRUE},
    {HDR10, "video/x-raw,format=Y410,colorimetry=bt2100-pq", "Y410", "bt2100-pq", TRUE},
    {"format=I420_10LE,colorimetry=bt2100-hlg", "ANY", "I420_10LE", "bt709"},
    {"format=NV12,colorimetry=bt2020", "ANY", "NV12", "bt2020", FALSE, TRUE},
    {"format=NV12,colorimetry=bt601", "video/x-raw,colorimetry={bt2100-pq,bt601}", "NV12", "bt601", FALSE, TRUE},
    {"format=BGRx", "video/x-raw," PQ, "P010_10LE", "bt2100-pq"},
};

GST_START_TEST(hdr_becomes_sdr_unless_downstream_insists)
{
  g_autoptr(Rig) rig = rig_new(MAPPING);

  hide_devices();
  negotiate(rig, choices[__i__].input, choices[__i__].offers);
  expect_caps(rig->output, choices[__i__].format, choices[__i__].colorimetry, choices[__i__].has_hdr_fields);
  fail_unless_equals_int(element_says(rig->element, "backend", "passthrough"), choices[__i__].passes_through);
}
GST_END_TEST

static double distance_from_mapping(const Picture *input, const GstVideoInfo *in, const Picture *got,
                                    const GstVideoInfo *out, double peak)
{
  g_autoptr(Picture) wanted =
      reference_convert(input, in, out, &(Recipe){.maps_hdr = TRUE, .peak = peak, .primaries = bt2020_to_bt709});

  return picture_distance(got, wanted);
}

static void expect_peak(Rig *rig, double peak)
{
  g_autoptr(GstCaps) caps = make_caps("NV12/bt709", rig->in.width, rig->in.height, NULL);

  rig->out = info_of(caps);
  g_autoptr(Picture) noise = picture_noise(&rig->in, 1), got = rig_convert(rig, frame_of(noise, &rig->in, NULL));
  fail_unless(distance_from_mapping(noise, &rig->in, got, &rig->out, peak) <= 1, "the peak is not %g", peak);
}

GST_START_TEST(the_peak_follows_the_caps_with_no_compile)
{
  static const struct {
    const char *input;
    double peak;
  } steps[] = {
      {PQ, 1000},
      {PQ DISPLAY(4000), 4000},
      {PQ DISPLAY(4000) LEVEL(600), 600},
      {PQ DISPLAY(4000) LEVEL(0), 4000},
      {PQ LEVEL(150), 150},
      {PQ DISPLAY(0), 1000},
      {PQ DISPLAY(2000) ",content-light-level=bright", 2000},
      {PQ DISPLAY(2000) ",content-light-level=600", 2000},
      {PQ LEVEL(65535) ",mastering-display-info=(string)1:2:3", 1000},
  };
  g_autoptr(Rig) rig = rig_new(MAPPING " fallback=false");

  for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
    negotiate(rig, steps[i].input, "video/x-raw,format=NV12");
    expect_peak(rig, steps[i].peak);
  }
  g_object_set(rig->element, "hdr-peak", 300.0, NULL);
  expect_peak(rig, 300);
  fail_unless_equals_uint64(element_count(rig->element, "builds"), 1);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING | GST_MESSAGE_ERROR), 0);
}
GST_END_TEST

GST_START_TEST(the_property_applies_from_the_next_frame)
{
  g_autoptr(Rig) rig = rig_new(KERNELS " dither=none");

  negotiate(rig, HDR10, "video/x-raw," PQ ";video/x-raw,format=NV12");
  for (int round = 0; round < 2; round++) {
    g_object_set(rig->element, "hdr-tone-mapping", FALSE, NULL);
    gst_buffer_unref(gst_harness_push_and_pull(rig->harness, rig_frame(rig, 0)));
    expect_caps(rig->output, "P010_10LE", "bt2100-pq", TRUE);
    g_object_set(rig->element, "hdr-tone-mapping", TRUE, NULL);
    expect_peak(rig, 800);
    expect_caps(rig->output, "NV12", "bt709", FALSE);
  }
}
GST_END_TEST

GST_START_TEST(hdr_that_is_only_labelled_as_sdr_gets_one_warning)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);

  negotiate(rig, HDR10, "video/x-raw,format=NV12");
  expect_caps(rig->output, "NV12", "bt2100-pq", TRUE);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
  negotiate(rig, PQ DISPLAY(4000) LEVEL(600), "video/x-raw,format=NV12,colorimetry=bt709");
  expect_caps(rig->output, "NV12", "bt709", FALSE);
  negotiate(rig, "format=P010_10LE,colorimetry=bt2100-hlg", "video/x-raw,format=NV12,colorimetry=bt709");
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "hdr-tone-mapping=true");
}
GST_END_TEST

static GstPadProbeReturn keep_input(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  gst_buffer_replace(data, info->data);
  return GST_PAD_PROBE_OK;
}

/* The peak is only in the stream, where the parser and the decoder must find it. */
GST_START_TEST(hevc_streams_come_out_as_sdr)
{
  static const char *const kinds[] = {"bt2100-pq" DISPLAY(4000) LEVEL(2500), "bt2100-hlg"};
  g_autofree char *source = g_strconcat("videotestsrc pattern=smpte100 num-buffers=3 ! video/x-raw,format=I420_10LE,"
                                        "width=320,height=192,colorimetry=",
                                        kinds[__i__], NULL);
  g_autoptr(GstBuffer) decoded = NULL;
  g_autoptr(GstSample) last = NULL;

  record_clip(source, "x265enc speed-preset=ultrafast option-string=pools=none");
  GstElement *pipeline = pipeline_new("filesrc location=%s/clip ! h265parse ! avdec_h265 ! " MAPPING
                                      " fallback=false name=converter ! video/x-raw,format=I420 ! fakesink name=sink",
                                      scratch_folder());
  g_autoptr(GstElement) converter = gst_bin_get_by_name(GST_BIN(pipeline), "converter");
  gst_pad_add_probe(converter->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, keep_input, &decoded, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  pipeline_await_end(pipeline);
  gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "sink::last-sample", &last, NULL);

  GstVideoInfo in = pad_info(converter->sinkpads->data), out = pad_info(converter->srcpads->data);
  g_autoptr(Picture) input = frame_read(decoded, &in), got = frame_read(gst_sample_get_buffer(last), &out);
  fail_unless_equals_int(in.colorimetry.transfer,
                         __i__ == 0 ? GST_VIDEO_TRANSFER_SMPTE2084 : GST_VIDEO_TRANSFER_ARIB_STD_B67);
  expect_caps(converter->srcpads->data, "I420", "bt709", FALSE);
  fail_unless(distance_from_mapping(input, &in, got, &out, 2500) <= 1);
  fail_unless(__i__ == 1 || distance_from_mapping(input, &in, got, &out, 1000) > 5);
  pipeline_free(pipeline);
}
GST_END_TEST

void add_tone_mapping_tests(TCase *tests)
{
  tcase_add_loop_test(tests, hdr_becomes_sdr_unless_downstream_insists, 0, G_N_ELEMENTS(choices));
  tcase_add_test(tests, the_peak_follows_the_caps_with_no_compile);
  tcase_add_test(tests, the_property_applies_from_the_next_frame);
  tcase_add_test(tests, hdr_that_is_only_labelled_as_sdr_gets_one_warning);
  tcase_add_loop_test(tests, hevc_streams_come_out_as_sdr, 0, 2);
}
