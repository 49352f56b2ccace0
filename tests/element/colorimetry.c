/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which colorimetry the output gets, what is believed of the input's, and real HDR streams. */
#include "suites.h"

#include "support/hdr.h"

#define MAPPING "clcsc dither=none"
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

typedef struct {
  const char *input, *offers;
  const char *format, *colorimetry;
  gboolean has_hdr_fields, passes_through;
} Choice;

static void expect_choices(const char *launch, const Choice *choices, gsize count)
{
  hide_devices();
  for (const Choice *choice = choices; choice < choices + count; choice++) {
    g_autoptr(Rig) rig = rig_new(launch);
    negotiate(rig, choice->input, choice->offers);
    expect_caps(rig->output, choice->format, choice->colorimetry, choice->has_hdr_fields);
    fail_unless_equals_int(element_says(rig->element, "backend", "passthrough"), choice->passes_through);
  }
}

static const Choice by_default[] = {
    {HDR10, "ANY", "P010_10LE", "bt2100-pq", TRUE, TRUE},
    {HDR10, "video/x-raw,format=I420_10LE", "I420_10LE", "bt2100-pq", TRUE},
    {HDR10, "video/x-raw,format=RGB10A2_LE", "RGB10A2_LE", "1:1:14:7", TRUE},
    {HDR10, "video/x-raw,format=I420", "I420", "bt709"},
    {HDR10, "video/x-raw,format=BGR", "BGR", "sRGB"},
    {HDR10, "video/x-raw,format=GRAY8", "GRAY8", "1:4:7:1"},
    {HDR10, "video/x-raw,format=NV12,colorimetry=bt2100-pq", "NV12", "bt2100-pq", TRUE},
    {HDR10, "video/x-raw,format=NV12,colorimetry={bt2100-pq,bt2020,bt601}", "NV12", "bt601"},
    {HDR10, "video/x-raw,format=Y410,colorimetry={bt709,bt2100-pq}", "Y410", "bt2100-pq", TRUE},
    {HDR10, "video/x-raw,colorimetry=bt709", "P010_10LE", "bt709"},
    {"format=P010_10LE,colorimetry=bt2020", "video/x-raw,format=NV12", "NV12", "bt709"},
    {"format=NV12,colorimetry=bt2020", "video/x-raw,format=I420", "I420", "bt2020"},
    {"format=NV12,colorimetry=bt2100-hlg", "video/x-raw,format=BGRx", "BGRx", "sRGB"},
    {"format=RGB,colorimetry=(string)1:1:7:11", "video/x-raw,format=BGRx", "BGRx", "1:1:7:11"},
    {"format=P010_10LE,colorimetry=bt601", "video/x-raw,format=NV12", "NV12", "bt601"},
    {"format=Y410,colorimetry=(string)2:0:15:0", "video/x-raw,format=RGB10A2_LE", "RGB10A2_LE", "1:1:15:0"},
};

GST_START_TEST(hdr_and_wide_gamuts_become_bt709_on_the_way_to_8_bits)
{
  expect_choices("clcsc", by_default, G_N_ELEMENTS(by_default));
}
GST_END_TEST

static const Choice preferring_sdr[] = {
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
    {"format=NV12,colorimetry=bt2020", "ANY", "NV12", "bt709"},
    {"format=NV12,colorimetry=bt2020", "video/x-raw,colorimetry={bt2100-pq,bt2020}", "NV12", "bt2020", FALSE, TRUE},
    {"format=NV12,colorimetry=bt601", "video/x-raw,colorimetry={bt2100-pq,bt601}", "NV12", "bt601", FALSE, TRUE},
    {"format=BGRx", "video/x-raw," PQ, "P010_10LE", "bt2100-pq"},
};

GST_START_TEST(the_property_prefers_bt709_unless_downstream_insists)
{
  expect_choices("clcsc hdr-tone-mapping=true", preferring_sdr, G_N_ELEMENTS(preferring_sdr));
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
      {PQ DISPLAY(1200) LEVEL(10000), 1200},
      {PQ LEVEL(150), 150},
      {PQ DISPLAY(4000) LEVEL(1), 4000},
      {PQ ",mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:16450:1000:50", 1000},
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

GST_START_TEST(a_jpeg_encoder_gets_the_colours_of_jpeg)
{
#define HD "format=I420,colorimetry=bt709,chroma-site=mpeg2"
  static const char *const cases[][4] = {
      {HD, "jpegenc", "1:4:7:1", "jpeg"},
      {HD, "queue ! video/x-raw,format=NV12 ! queue2 ! jpegenc", "1:4:7:1", "jpeg"},
      {HD, "inner. bin.( jpegenc name=inner ) inner.", "1:4:7:1", "jpeg"},
      {HD, "video/x-raw,colorimetry=bt709 ! jpegenc", "bt709", "mpeg2"},
      {HD, "tee ! jpegenc", "bt709", "mpeg2"},
      {HD, "vp8enc deadline=1", "bt709", "mpeg2"},
      {"format=RGB,colorimetry=(string)1:1:7:11", "jpegenc", "sRGB"},
      {"format=RGB,colorimetry=(string)1:1:5:1", "jpegenc", "1:1:5:1"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    GstElement *pipeline = pipeline_new("videotestsrc num-buffers=1 ! " RAW "%s ! clcsc name=converter ! %s ! fakesink",
                                        cases[i][0], cases[i][1]);
    g_autoptr(GstElement) converter = gst_bin_get_by_name(GST_BIN(pipeline), "converter");
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    pipeline_await_end(pipeline);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(converter->srcpads->data);
    const char *colorimetry = gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry"),
               *site = gst_structure_get_string(gst_caps_get_structure(caps, 0), "chroma-site");
    fail_unless(g_strcmp0(colorimetry, cases[i][2]) == 0 && g_strcmp0(site, cases[i][3]) == 0, "%s gets %s and %s",
                cases[i][1], colorimetry, site);
    pipeline_free(pipeline);
  }
}
GST_END_TEST

GST_START_TEST(input_colorimetry_replaces_the_parts_that_it_names)
{
  static const struct {
    const char *label;
    Choice choice;
  } cases[] = {
      {"bt709", {"format=NV12,colorimetry=bt601", "ANY", "NV12", "bt709", FALSE, TRUE}},
      {"1:0:0:0", {"format=NV12,colorimetry=bt709", "ANY", "NV12", "1:3:5:1", FALSE, TRUE}},
      {"1:0:0:0", {"format=NV12", "video/x-raw,colorimetry=bt601", "NV12", "bt601"}},
      {"sRGB", {"format=NV12,colorimetry=bt709", "ANY", "NV12", "1:3:7:1", FALSE, TRUE}},
      {"0:0:15:0", {"format=P010_10LE", "ANY", "P010_10LE", "bt2100-hlg", FALSE, TRUE}},
      {"0:0:15:0", {"format=P010_10LE", "video/x-raw,format=BGR", "BGR", "sRGB"}},
      {"0:0:5:1", {HDR10, "ANY", "P010_10LE", "2:6:5:1", FALSE, TRUE}},
      {"\"\"", {HDR10, "ANY", "P010_10LE", "bt2100-pq", TRUE, TRUE}},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *launch = g_strconcat("clcsc input-colorimetry=", cases[i].label, NULL);
    expect_choices(launch, &cases[i].choice, 1);
  }
}
GST_END_TEST

GST_START_TEST(input_colorimetry_applies_from_the_next_frame)
{
  static const char *const labels[] = {NULL, "1:3:0:0", "bt709", NULL};
  g_autoptr(Rig) rig = rig_start(KERNELS, "NV12/bt601", "BGRx/sRGB", 64, 16);

  for (guint i = 0; i < G_N_ELEMENTS(labels); i++) {
    g_object_set(rig->element, "input-colorimetry", labels[i], NULL);
    gst_video_colorimetry_from_string(&rig->in.colorimetry, labels[i] ? labels[i] : "bt601");
    rig_push_frames(rig, i, 1);
    rig_expect_frames(rig, i, 1);
  }
}
GST_END_TEST

GST_START_TEST(an_input_colorimetry_that_cannot_apply_is_an_error)
{
  static const char *const cases[][3] = {{"rec709", "", "input-colorimetry is \"rec709\""},
                                         {"2:3:5:99", "", "input-colorimetry is \"2:3:5:99\""},
                                         {"bt709", "(memory:GLMemory)", "can only pass through"}};
  g_autofree char *caps = g_strdup_printf("video/x-raw%s,format=NV12,width=8,height=8", cases[__i__][1]);
  g_autoptr(Rig) rig = rig_new("clcsc");

  gst_harness_set_src_caps_str(rig->harness, caps);
  g_object_set(rig->element, "input-colorimetry", cases[__i__][0], NULL);
  fail_unless_equals_int(gst_harness_push(rig->harness, gst_buffer_new()), GST_FLOW_NOT_NEGOTIATED);
  rig_expect_error(rig, cases[__i__][2]);
}
GST_END_TEST

static gboolean init_meta(GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  return TRUE;
}

static gboolean copy_meta(GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return gst_buffer_add_meta(to, meta->info, NULL) != NULL;
}

/* GStreamer has this meta from 1.30, with this name and this tag. */
GST_START_TEST(hdr_metadata_of_a_frame_is_dropped_when_it_is_mapped)
{
  GType api = gst_meta_api_type_register("GstVideoHDRMetaAPI", (const char *[]){GST_META_TAG_VIDEO_STR, NULL});
  const GstMetaInfo *info = gst_meta_register(api, "SceneMetadata", sizeof(GstMeta), init_meta, NULL, copy_meta);

  hide_devices();
  for (gboolean maps = FALSE; maps <= TRUE; maps++) {
    g_autoptr(Rig) rig = rig_start("clcsc", "P010_10LE/bt2100-pq", maps ? "I420" : "I420_10LE", 64, 16);
    GstBuffer *input = rig_frame(rig, 0);
    gst_buffer_add_meta(input, info, NULL);
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, input);
    fail_unless_equals_uint64(gst_buffer_get_n_meta(output, api), !maps);
  }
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
  fail_unless(distance_from_mapping(input, &in, got, &out, __i__ == 0 ? 2500 : 1000) <= 1);
  fail_unless(__i__ == 1 || distance_from_mapping(input, &in, got, &out, 1000) > 5);
  pipeline_free(pipeline);
}
GST_END_TEST

void add_colorimetry_tests(TCase *tests)
{
  tcase_add_test(tests, hdr_and_wide_gamuts_become_bt709_on_the_way_to_8_bits);
  tcase_add_test(tests, the_property_prefers_bt709_unless_downstream_insists);
  tcase_add_test(tests, the_peak_follows_the_caps_with_no_compile);
  tcase_add_test(tests, the_property_applies_from_the_next_frame);
  tcase_add_test(tests, a_jpeg_encoder_gets_the_colours_of_jpeg);
  tcase_add_test(tests, input_colorimetry_replaces_the_parts_that_it_names);
  tcase_add_test(tests, input_colorimetry_applies_from_the_next_frame);
  tcase_add_loop_test(tests, an_input_colorimetry_that_cannot_apply_is_an_error, 0, 3);
  tcase_add_test(tests, hdr_metadata_of_a_frame_is_dropped_when_it_is_mapped);
  tcase_add_loop_test(tests, hevc_streams_come_out_as_sdr, 0, 2);
}
