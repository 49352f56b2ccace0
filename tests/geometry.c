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

static guint64 programs_used(Rig *rig)
{
  return element_count(rig->element, "builds") + element_count(rig->element, "cache-hits");
}

GST_START_TEST(the_crop_and_the_output_size_change_without_a_compile)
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
  fail_unless_equals_uint64(programs_used(rig), 1);
  fail_unless_equals_uint64(faulty_calls("clBuildProgram"), 1);
}
GST_END_TEST

GST_START_TEST(only_the_rows_of_the_crop_are_uploaded)
{
  act_discrete();
  g_autoptr(Rig) rig = start_scaler(SCALING_KERNELS " pinned-memory=false max-in-flight=1", 640, 480, 64, 4);
  GstVideoRectangle crop = {0, 200, 640, 40};

  gst_harness_push(rig->harness, cropped_frame(rig, 0, &crop));
  gsize before = faulty_uploaded_bytes();
  gst_harness_push(rig->harness, cropped_frame(rig, 1, &crop));
  fail_unless_equals_uint64(faulty_uploaded_bytes() - before, 640 * 40 * 3 / 2);
}
GST_END_TEST

GST_START_TEST(the_fallback_crops_and_adds_borders_too)
{
  static const Pose none[] = {{"Empty", NULL, 0, FALSE}};
  faulty_pose(none, G_N_ELEMENTS(none));
  g_autoptr(Rig) rig = start_scaler("clcscscale border-color=0xff0000ff", 64, 64, 32, 32);
  g_autoptr(Picture) picture = picture_solid(&rig->in, (double[4]){235, 128, 128});

  for (int i = 0; i < 64 * 16; i++)
    picture->c[0].at[i] = 16;
  GstBuffer *input = frame_of(picture, &rig->in, NULL);
  frame_crop(input, &(GstVideoRectangle){0, 16, 64, 32});
  g_autoptr(Picture) got = rig_convert(rig, input);
  fail_unless(*plane_at(&got->c[0], 5, 7) == 0 && *plane_at(&got->c[2], 5, 7) == 255, "no blue border");
  fail_unless(*plane_at(&got->c[0], 5, 8) > 250 && *plane_at(&got->c[0], 5, 23) > 250, "not cropped to the white part");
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

GST_START_TEST(navigation_finds_its_way_back)
{
  g_autoptr(Rig) rig = start_scaler(SCALING_KERNELS, 200, 100, 50, 50);
  double x = 0, y = 0;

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
  tcase_add_test(tests, the_crop_and_the_output_size_change_without_a_compile);
  tcase_add_test(tests, only_the_rows_of_the_crop_are_uploaded);
  tcase_add_test(tests, the_fallback_crops_and_adds_borders_too);
  tcase_add_test(tests, regions_of_interest_follow_the_picture);
  tcase_add_test(tests, navigation_finds_its_way_back);
  tcase_add_loop_test(tests, videocrop_and_a_cropping_sink_crop_exactly_once, 0, 2);
  tcase_add_test(tests, clcsc_applies_a_crop_that_it_did_not_ask_for);
}
