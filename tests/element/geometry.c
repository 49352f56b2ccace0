/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Crops, and what follows the picture when it moves. */
#include "suites.h"

#define SQUARE "pixel-aspect-ratio=1/1"

static Rig *start_scaler(const char *launch, int width, int height, int out_width, int out_height)
{
  Rig *rig = rig_new(launch);

  rig_set_caps(rig, make_caps("NV12", width, height, SQUARE), make_caps("RGBP", out_width, out_height, SQUARE));
  return rig;
}

static GstBuffer *cropped_frame(Rig *rig, guint number, const GstVideoRectangle *crop)
{
  GstBuffer *input = rig_frame(rig, number);

  frame_crop(input, crop);
  return input;
}

GST_START_TEST(crops_and_output_sizes_share_their_programs)
{
  g_autoptr(Rig) rig = start_scaler(SCALING_KERNELS " add-borders=false", 96, 64, 48, 32);

  for (int i = 0; i < 30; i++) {
    Recipe recipe = {.source = {i, i / 2, 40 + i % 3, 30}};
    g_autoptr(GstCaps) out = make_caps("RGBP", 40 + i / 10 * 7, 30 + i / 10, SQUARE);
    rig->out = info_of(out);
    if (i % 10 == 0)
      gst_harness_set_sink_caps(rig->harness, gst_caps_ref(out));
    g_autoptr(Picture) picture = picture_noise(&rig->in, (guint32)i);
    g_autoptr(Picture) got = rig_convert(rig, cropped_frame(rig, (guint)i, &recipe.source));
    g_autoptr(Picture) wanted = reference_convert(picture, &rig->in, &rig->out, &recipe);
    fail_unless(picture_distance(got, wanted) <= TOLERANCE, "frame %d is wrong", i);
  }
  /* The scaler's, and one for the frames that need no scaler, such as the first. */
  fail_unless_equals_uint64(rig_count_programs(rig), 2);
  fail_unless_equals_uint64(faulty_calls("clBuildProgram"), 2);
}
GST_END_TEST

/* The default matrix and siting are others up to 576 lines. */
GST_START_TEST(a_size_with_other_defaults_needs_no_compile_either)
{
  static const char *const sizes[] = {"height=600", "height=360", "height=700,chroma-site=jpeg"};
  g_autoptr(Rig) rig = rig_new(SCALING_KERNELS " add-borders=false");
  g_autoptr(GstCaps) in = make_caps("NV12", 16, 720, NULL);

  rig->in = info_of(in);
  for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autofree char *offer = g_strconcat("video/x-raw,format=NV12,width=16,", sizes[i], NULL);
    gst_harness_set_caps(rig->harness, gst_caps_ref(in), gst_caps_from_string(offer));
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, i));
    g_autoptr(GstCaps) out = gst_pad_get_current_caps(rig->output);
    rig->out = info_of(out);
    fail_unless(rig_is_frame(rig, output, i), "the frame for %s is wrong", sizes[i]);
  }
  fail_unless_equals_uint64(rig_count_programs(rig), 1);
}
GST_END_TEST

GST_START_TEST(only_the_rows_of_the_crop_are_uploaded)
{
  act_discrete();
  g_autoptr(Rig) rig = start_scaler(SCALING_KERNELS " pinned-memory=false max-in-flight=1", 640, 480, 320, 240);
  GstVideoRectangle crop = {0, 200, 640, 40};

  gst_harness_push(rig->harness, cropped_frame(rig, 0, &crop));
  gsize before = faulty_uploaded_bytes();
  gst_harness_push(rig->harness, cropped_frame(rig, 1, &crop));
  fail_unless_equals_uint64(faulty_uploaded_bytes() - before, 640 * 40 * 3 / 2);
}
GST_END_TEST

GST_START_TEST(the_video_converter_crops_and_adds_borders_too)
{
  g_autoptr(Rig) rig = start_scaler("clcscscale border-color=0xff0000ff dither-quantization=2", 64, 64, 32, 32);
  g_autoptr(Picture) picture = picture_solid(&rig->in, (double[4]){235, 128, 128});

  for (int i = 0; i < 64 * 16; i++)
    picture->c[0].at[i] = 16;
  GstBuffer *input = frame_of(picture, &rig->in, NULL);
  frame_crop(input, &(GstVideoRectangle){0, 16, 64, 32});
  g_autoptr(Picture) got = rig_convert(rig, input);
  fail_unless(*plane_at(&got->c[0], 5, 7) == 0 && *plane_at(&got->c[2], 5, 7) >= 254, "no blue border");
  fail_unless(*plane_at(&got->c[0], 5, 8) > 250 && *plane_at(&got->c[0], 5, 23) > 250, "not cropped to the white part");
}
GST_END_TEST

/* Every byte of the input is 128, which is a grey in any 8-bit format. GstVideoConverter is a few codes off. */
static void expect_grey(const char *launch, const char *in, const char *out, int out_height, const char *more_caps)
{
  g_autoptr(Rig) rig = rig_new(launch);

  rig_set_caps(rig, make_caps(in, 64, 48, more_caps), make_caps(out, 64, out_height, more_caps));
  GstBuffer *input = frame_new(&rig->in, NULL);
  gst_buffer_memset(input, 0, 128, rig->in.size);
  g_autoptr(Picture) got = rig_convert(rig, input), grey = picture_solid(&rig->out, (double[4]){128, 128, 128});
  fail_unless(picture_distance(got, grey) <= 8, "%s: %s to %d rows of %s is off by %g", launch, in, out_height, out,
              picture_distance(got, grey));
}

/* Left to itself, it crashes on a field with no row, or with fewer rows than the other field's filter has taps. */
GST_START_TEST(the_video_converter_scales_fields_of_few_rows)
{
  static const char *const formats[][2] = {{"NV12", "BGRx"}, {"I420", "I420"}, {"I420", "Y42B"}, {"YUY2", "NV12"}};
  static const int heights[] = {1, 2, 3, 5, 6, 47}, out_heights[] = {1, 2, 3, 48};

  hide_devices();
  for (gsize i = 0; i < G_N_ELEMENTS(heights); i++) {
    g_autofree char *cropping = g_strdup_printf(
        "clcscscale add-borders=false method=lanczos dither-quantization=2 crop-top=%d", 48 - heights[i]);
    g_autofree char *configured =
        g_strdup_printf("clcscscale converter-config=\"c,GstVideoConverter.src-height=%d\"", heights[i]);
    for (gsize k = 0; k < 2 * G_N_ELEMENTS(out_heights); k++)
      expect_grey(k % 2 ? configured : cropping, formats[__i__][0], formats[__i__][1], out_heights[k / 2],
                  "interlace-mode=interleaved");
  }
}
GST_END_TEST

GST_START_TEST(a_tiled_format_is_cropped_and_turned_with_any_chroma_filter)
{
  static const char *const formats[][2] = {{"NV12_4L4", "BGRx"}, {"NV12_4L4/bt2100-pq", "Y444/bt2100-pq"}};

  hide_devices();
  expect_grey("clcscscale add-borders=false chroma-resampler=cubic crop-top=2", formats[__i__][0], formats[__i__][1],
              48, NULL);
  expect_grey("clcscscale add-borders=false chroma-resampler=cubic video-direction=90r", formats[__i__][0],
              formats[__i__][1], 48, NULL);
}
GST_END_TEST

GST_START_TEST(regions_of_interest_follow_the_picture)
{
  g_autoptr(Rig) rig = start_scaler(SCALING_KERNELS, 200, 100, 50, 50);
  GstBuffer *input = cropped_frame(rig, 0, &(GstVideoRectangle){100, 20, 100, 60});

  gst_buffer_add_video_region_of_interest_meta(input, "outside", 0, 0, 50, 50);
  GstVideoRegionOfInterestMeta *region = gst_buffer_add_video_region_of_interest_meta(input, "face", 120, 40, 200, 20);
  region->id = 7;
  gst_video_region_of_interest_meta_add_param(region, gst_structure_new_empty("detection"));

  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, input);
  fail_unless_equals_uint64(gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
  region = gst_buffer_get_video_region_of_interest_meta_id(output, 7);
  fail_unless(region->x == 10 && region->y == 20 && region->w == 40 && region->h == 10);
  fail_unless(gst_video_region_of_interest_meta_get_param(region, "detection"));
  fail_if(gst_buffer_get_video_crop_meta(output));
}
GST_END_TEST

GST_START_TEST(an_empty_crop_meta_is_no_crop)
{
  static const GstVideoRectangle crops[] = {{0, 0, 0, 0}, {4, 4, 0, 8}};
  g_autoptr(Rig) rig = start_scaler(SCALING_KERNELS, 96, 64, 48, 32);

  for (guint i = 0; i < G_N_ELEMENTS(crops); i++) {
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, cropped_frame(rig, i, &crops[i]));
    fail_unless(output && rig_is_frame(rig, output, i));
  }
}
GST_END_TEST

static gboolean init_boxes(GstMeta *meta, gpointer params, GstBuffer *buffer)
{
  return TRUE;
}

static gboolean scale_boxes(GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return GST_VIDEO_META_TRANSFORM_IS_SCALE(type) && gst_buffer_add_meta(to, meta->info, NULL);
}

/* Such is the analytics meta of GStreamer 1.24 and 1.26. */
GST_START_TEST(a_meta_that_can_only_be_scaled_is_dropped_by_a_crop_or_borders)
{
  static const struct {
    const char *launch;
    int height;
  } cases[] = {{SCALING_KERNELS, 32}, {SCALING_KERNELS, 48}, {SCALING_KERNELS " crop-left=8 add-borders=false", 32}};
  GType api = gst_meta_api_type_register("BoxesAPI", (const char *[]){GST_META_TAG_VIDEO_SIZE_STR, NULL});
  const GstMetaInfo *info = gst_meta_register(api, "Boxes", sizeof(GstMeta), init_boxes, NULL, scale_boxes);
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Rig) rig = start_scaler(cases[i].launch, 96, 64, 48, cases[i].height);
    GstBuffer *input = rig_frame(rig, 0);
    gst_buffer_add_meta(input, info, NULL);
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, input);
    fail_unless_equals_uint64(gst_buffer_get_n_meta(output, api), i == 0);
  }
}
GST_END_TEST

GST_START_TEST(a_converter_config_works_inside_the_crop)
{
  static const char *const configs[] = {"config", "config,GstVideoConverter.src-x=10,GstVideoConverter.src-width=30"};
  g_autofree char *launch =
      g_strdup_printf("videocrop left=100 top=2 ! clcscscale converter-config=\"%s\"", configs[__i__]);
  g_autoptr(GstCaps) whole = make_caps("BGRx", 140, 10, NULL), part = make_caps("RGBP", __i__ ? 30 : 40, 8, NULL);
  GstVideoInfo in = info_of(whole), out = info_of(part);
  GstHarness *harness = gst_harness_new_parse(launch);

  gst_harness_set_caps(harness, gst_caps_ref(whole), gst_caps_ref(part));
  g_autoptr(Picture) picture = picture_noise(&in, 1);
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(harness, frame_of(picture, &in, NULL));
  g_autoptr(Picture) got = frame_read(output, &out),
                     wanted =
                         reference_convert(picture, &in, &out, &(Recipe){.source = {140 - out.width, 2, out.width, 8}});
  fail_unless(picture_distance(got, wanted) <= TOLERANCE);
  gst_harness_teardown(harness);
}
GST_END_TEST

static GstVideoRectangle overlay_place(GstBuffer *buffer)
{
  const GstVideoOverlayCompositionMeta *meta = gst_buffer_get_video_overlay_composition_meta(buffer);
  GstVideoRectangle place;

  fail_unless(meta && gst_video_overlay_composition_n_rectangles(meta->overlay) == 1);
  gst_video_overlay_rectangle_get_render_rectangle(gst_video_overlay_composition_get_rectangle(meta->overlay, 0),
                                                   &place.x, &place.y, (guint *)&place.w, (guint *)&place.h);
  return place;
}

static GstPadProbeReturn note_overlay_place(GstPad *pad, GstPadProbeInfo *info, gpointer place)
{
  *(GstVideoRectangle *)place = overlay_place(info->data);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(text_for_the_sink_to_draw_follows_the_scale_and_the_borders)
{
  GstHarness *harness = gst_harness_new_parse("textoverlay text=Hello ! " SCALING_KERNELS);
  g_autoptr(GstElement) scaler = gst_harness_find_element(harness, "clcscscale");
  g_autoptr(GstCaps) caps = make_caps("NV12", 640, 320, SQUARE);
  GstVideoInfo in = info_of(caps);
  GstBuffer *input = frame_new(&in, NULL);
  GstVideoRectangle before = {0};

  gst_pad_add_probe(scaler->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_overlay_place, &before, NULL);
  gst_harness_add_propose_allocation_meta(harness, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, NULL);
  gst_harness_set_caps(harness, gst_caps_ref(caps),
                       gst_caps_from_string("video/x-raw(ANY),format=RGBP,width=160,height=160," SQUARE));
  GST_BUFFER_PTS(input) = 0;
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(harness, input);
  GstVideoRectangle after = overlay_place(output);
  fail_unless(before.w > 8 && ABS(4 * after.x - before.x) <= 2 && ABS(4 * (after.y - 40) - before.y) <= 2 &&
              ABS(4 * after.w - before.w) <= 4 && ABS(4 * after.h - before.h) <= 4);
  gst_harness_teardown(harness);
}
GST_END_TEST

/* Each of its bytes is its column's number. */
static void add_overlay(GstVideoOverlayComposition *composition, int x, int y)
{
  const guint8 width = 20, height = 10;
  g_autoptr(GstBuffer) pixels = gst_buffer_new_allocate(NULL, 4UL * width * height, NULL);

  for (gsize i = 0; i < (gsize)width * height; i++)
    gst_buffer_memset(pixels, 4 * i, (guint8)(i % width), 4);
  gst_buffer_add_video_meta(pixels, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, width, height);
  GstVideoOverlayRectangle *rectangle =
      gst_video_overlay_rectangle_new_raw(pixels, x, y, 40, 20, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  gst_video_overlay_composition_add_rectangle(composition, rectangle);
  gst_video_overlay_rectangle_unref(rectangle);
}

GST_START_TEST(overlays_lose_what_the_crop_cuts_off)
{
  g_autoptr(Rig) rig = start_scaler(SCALING_KERNELS, 200, 100, 50, 50);
  GstBuffer *input = cropped_frame(rig, 0, &(GstVideoRectangle){100, 20, 100, 60});
  GstVideoOverlayComposition *composition = gst_video_overlay_composition_new(NULL);
  guint8 first;

  add_overlay(composition, 0, 0);
  add_overlay(composition, 90, 40);
  gst_buffer_add_video_overlay_composition_meta(input, composition);
  gst_video_overlay_composition_unref(composition);
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, input);
  GstVideoRectangle place = overlay_place(output);
  fail_unless(place.x == 0 && place.y == 20 && place.w == 15 && place.h == 10);
  GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw(
      gst_video_overlay_composition_get_rectangle(gst_buffer_get_video_overlay_composition_meta(output)->overlay, 0),
      GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  gst_buffer_extract(pixels, 0, &first, 1);
  fail_unless(gst_buffer_get_video_meta(pixels)->width == 15 && first == 5);
}
GST_END_TEST

GST_START_TEST(navigation_finds_its_way_back)
{
  g_autoptr(Rig) rig = start_scaler(SCALING_KERNELS, 200, 100, 50, 50);
  double x = 0, y = 0;

  end_tags(rig->harness);
  gst_harness_push_upstream_event(rig->harness,
                                  gst_navigation_event_new_mouse_move(10, 17, GST_NAVIGATION_MODIFIER_NONE));
  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(rig->harness)); gst_event_unref(event))
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates(event, &x, &y);
  fail_unless(x == 40 && y == 20, "got %g,%g", x, y);
}
GST_END_TEST

GST_START_TEST(videocrop_and_a_cropping_sink_crop_exactly_once)
{
  static const char *const launches[] = {KERNELS, SCALING_KERNELS};
  g_autofree char *launch = g_strconcat("videocrop left=8 top=4 right=16 bottom=2 ! ", launches[__i__], NULL);
  g_autoptr(GstCaps) whole = make_caps("BGRx", 96, 24, SQUARE), part = make_caps("NV12", 72, 18, SQUARE);
  GstVideoInfo in = info_of(whole), out = info_of(part);
  GstHarness *harness = gst_harness_new_parse(launch);

  gst_harness_add_propose_allocation_meta(harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_add_propose_allocation_meta(harness, GST_VIDEO_CROP_META_API_TYPE, NULL);
  gst_harness_set_caps(harness, gst_caps_ref(whole), gst_caps_ref(part));
  g_autoptr(Picture) picture = picture_noise(&in, 1);
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(harness, frame_of(picture, &in, NULL));
  g_autoptr(Picture) got = frame_read(output, &out),
                     wanted = reference_convert(picture, &in, &out, &(Recipe){.source = {8, 4, 72, 18}});
  fail_unless(picture_distance(got, wanted) <= TOLERANCE);
  fail_if(gst_buffer_get_video_crop_meta(output));
  gst_harness_teardown(harness);
}
GST_END_TEST

GST_START_TEST(clcsc_applies_a_crop_that_it_did_not_ask_for)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstCaps) stored_caps = make_caps("BGRx", 96, 24, NULL);
  GstVideoInfo stored = info_of(stored_caps);
  Recipe recipe = {.source = {5, 3, rig->in.width, rig->in.height}};
  g_autoptr(Picture) picture = picture_noise(&stored, 1),
                     wanted = reference_convert(picture, &stored, &rig->out, &recipe);
  GstBuffer *input = frame_of(picture, &stored, &(Storage){.guarded = TRUE});

  frame_crop(input, &recipe.source);
  g_autoptr(Picture) got = rig_convert(rig, input);
  fail_unless(picture_distance(got, wanted) <= TOLERANCE);
}
GST_END_TEST

void add_geometry_tests(TCase *tests)
{
  tcase_add_test(tests, crops_and_output_sizes_share_their_programs);
  tcase_add_test(tests, a_size_with_other_defaults_needs_no_compile_either);
  tcase_add_test(tests, only_the_rows_of_the_crop_are_uploaded);
  tcase_add_test(tests, the_video_converter_crops_and_adds_borders_too);
  tcase_add_loop_test(tests, the_video_converter_scales_fields_of_few_rows, 0, 4);
  tcase_add_loop_test(tests, a_tiled_format_is_cropped_and_turned_with_any_chroma_filter, 0, 2);
  tcase_add_test(tests, regions_of_interest_follow_the_picture);
  tcase_add_test(tests, an_empty_crop_meta_is_no_crop);
  tcase_add_test(tests, a_meta_that_can_only_be_scaled_is_dropped_by_a_crop_or_borders);
  tcase_add_loop_test(tests, a_converter_config_works_inside_the_crop, 0, 2);
  tcase_add_test(tests, text_for_the_sink_to_draw_follows_the_scale_and_the_borders);
  tcase_add_test(tests, overlays_lose_what_the_crop_cuts_off);
  tcase_add_test(tests, navigation_finds_its_way_back);
  tcase_add_loop_test(tests, videocrop_and_a_cropping_sink_crop_exactly_once, 0, 2);
  tcase_add_test(tests, clcsc_applies_a_crop_that_it_did_not_ask_for);
}
