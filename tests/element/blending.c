/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Who draws overlays, at which size, and how often they are made and uploaded. */
#include "suites.h"

#include "support/overlays.h"
#include "support/tensor-rig.h"

#define OVERLAY_META GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE
#define FEATURE GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION
#define TEXT "textoverlay text=Live font-desc=\"Sans Bold 90\" "
#define SQUARE "pixel-aspect-ratio=1/1"

enum { WIDTH = 192, HEIGHT = 96 };

static GstPadProbeReturn note_meta(GstPad *pad, GstPadProbeInfo *info, gpointer attached)
{
  *(gboolean *)attached = gst_buffer_get_meta(info->data, OVERLAY_META) != NULL;
  return GST_PAD_PROBE_OK;
}

static GstBuffer *black_frame(Rig *rig)
{
  g_autoptr(Picture) black = picture_solid(&rig->in, (const double[]){16, 128, 128, 0});
  GstBuffer *frame = frame_of(black, &rig->in, NULL);

  GST_BUFFER_PTS(frame) = 0;
  return frame;
}

static double brightest(GstBuffer *frame, const GstVideoInfo *info)
{
  g_autoptr(Picture) picture = frame_read(frame, info);
  double most = 0;

  for (int i = 0; i < info->width * info->height; i++)
    most = MAX(most, picture->c[0].at[i]);
  return most;
}

typedef enum { UPSTREAM, ELEMENT, DOWNSTREAM } Drawer;

static const struct {
  const char *launch, *taken;
  gboolean sink_draws;
  Drawer drawer;
} drawers[] = {
    {TEXT "! clcsc name=ours", "video/x-raw,format=NV12", FALSE, ELEMENT},
    {TEXT "! clcscscale name=ours", "video/x-raw,height=48", FALSE, ELEMENT},
    {TEXT "! clcscscale name=ours video-direction=180", "video/x-raw(ANY)", FALSE, ELEMENT},
    {TEXT "! clcscscale name=ours", "video/x-raw(ANY),height=48", TRUE, DOWNSTREAM},
    {TEXT "! clcsc name=ours", "video/x-raw,format=NV12; video/x-raw(memory:SystemMemory," FEATURE "),format=NV12",
     TRUE, DOWNSTREAM},
    {TEXT "! clcsc name=ours", "video/x-raw(ANY)", TRUE, DOWNSTREAM},
    {TEXT "! clcsc name=ours", "video/x-raw", FALSE, UPSTREAM},
    {TEXT "! clcscscale name=ours", "video/x-raw", FALSE, UPSTREAM},
    {TEXT "! clcscscale name=ours", "video/x-raw(ANY)", FALSE, UPSTREAM},
    {TEXT "! video/x-raw ! clcsc name=ours", "video/x-raw,format=NV12", FALSE, UPSTREAM},
    {TEXT "shaded-background=true ! queue ! timeoverlay ! clcsc name=ours", "video/x-raw,format=NV12", FALSE, UPSTREAM},
};

GST_START_TEST(text_is_drawn_by_whoever_the_manual_says)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new(drawers[__i__].launch);
  g_autoptr(GstElement) ours = gst_bin_get_by_name(GST_BIN(rig->element), "ours");
  GstCaps *in = make_caps("I420", WIDTH, HEIGHT, SQUARE);
  Drawer drawer = drawers[__i__].drawer;
  gboolean attached = FALSE;

  rig->in = info_of(in);
  gst_pad_add_probe(ours->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_meta, &attached, NULL);
  if (drawers[__i__].sink_draws)
    gst_harness_add_propose_allocation_meta(rig->harness, OVERLAY_META, NULL);
  gst_harness_set_caps(rig->harness, in, gst_caps_from_string(drawers[__i__].taken));
  for (int i = 0; i < 3; i++) {
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, black_frame(rig));
    GstVideoInfo out = pad_info(rig->output);
    fail_unless_equals_int(attached, drawer != UPSTREAM);
    fail_unless_equals_int(gst_buffer_get_meta(output, OVERLAY_META) != NULL, drawer == DOWNSTREAM);
    fail_unless_equals_int(brightest(output, &out) > 200, drawer != DOWNSTREAM);
  }

  /* Frames that pass through have not even looked for a device. */
  fail_unless(!element_says(ours, "backend", "passthrough") || faulty_calls("clGetPlatformIDs") == 0);
}
GST_END_TEST

static void expect_canvas(Rig *rig, guint width, guint height)
{
  g_autoptr(GstQuery) answer = rig_query_allocation(rig);
  const GstStructure *size;
  guint index, got_width = 0, got_height = 0;

  if (gst_query_find_allocation_meta(answer, OVERLAY_META, &index)) {
    gst_query_parse_nth_allocation_meta(answer, index, &size);
    fail_unless(gst_structure_get(size, "width", G_TYPE_UINT, &got_width, "height", G_TYPE_UINT, &got_height, NULL));
  }
  fail_unless(got_width == width && got_height == height, "it is %ux%u", got_width, got_height);
}

static gboolean is_asked_again_after_a_frame(Rig *rig)
{
  gst_pad_check_reconfigure(rig->harness->srcpad);
  gst_buffer_unref(gst_harness_push_and_pull(rig->harness, black_frame(rig)));
  return gst_pad_check_reconfigure(rig->harness->srcpad);
}

GST_START_TEST(upstream_draws_for_the_outputs_scale_and_is_asked_again_when_that_changes)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscscale");

  rig_set_caps(rig, with_overlays(make_caps("I420", WIDTH, HEIGHT, SQUARE)), make_caps("I420", WIDTH, HEIGHT, SQUARE));
  expect_canvas(rig, 0, 0);
  is_asked_again_after_a_frame(rig);

  g_object_set(rig->element, "crop-left", WIDTH / 2, "crop-top", HEIGHT / 2, NULL);
  fail_unless(is_asked_again_after_a_frame(rig));
  expect_canvas(rig, 2 * WIDTH, 2 * HEIGHT);
  fail_if(is_asked_again_after_a_frame(rig));

  /* A pan changes nothing. */
  g_object_set(rig->element, "crop-left", 0, "crop-right", WIDTH / 2, NULL);
  fail_if(is_asked_again_after_a_frame(rig));

  /* The stored width now becomes the output's height. */
  g_object_set(rig->element, "crop-right", 0, "crop-top", 0, "video-direction", GST_VIDEO_ORIENTATION_90R, NULL);
  fail_unless(is_asked_again_after_a_frame(rig));
  expect_canvas(rig, WIDTH / 2, HEIGHT / 2);

  g_object_set(rig->element, "video-direction", GST_VIDEO_ORIENTATION_IDENTITY, NULL);
  fail_unless(is_asked_again_after_a_frame(rig));
  expect_canvas(rig, 0, 0);
}
GST_END_TEST

static Rig *start_blending(const char *launch, const char *format, int width, int height)
{
  Rig *rig = rig_new(launch);

  rig_set_caps(rig, with_overlays(make_caps("BGRx", WIDTH, HEIGHT, NULL)), make_caps(format, width, height, NULL));
  return rig;
}

static Picture *blend(Rig *rig, GstVideoOverlayRectangle *one, GstVideoOverlayRectangle *other)
{
  return rig_convert(rig, frame_overlay(rig_frame(rig, 0), (GstVideoOverlayRectangle *[]){one, other, NULL}));
}

static guint64 bytes_uploaded_for(Rig *rig, GstVideoOverlayRectangle *one, GstVideoOverlayRectangle *other)
{
  guint64 before = element_count(rig->element, "bytes-uploaded");

  picture_free(blend(rig, one, other));
  return element_count(rig->element, "bytes-uploaded") - before - rig->in.size;
}

/* A pixel takes 8 bytes. */
GST_START_TEST(a_rectangle_is_uploaded_once_for_as_long_as_it_stays_the_same)
{
  act_discrete();
  g_autoptr(Rig) rig = start_blending(KERNELS, "NV12", WIDTH, HEIGHT);
  g_autoptr(GstVideoOverlayRectangle) logo = overlay_new(&(Overlay){{4, 4, 64, 20}}),
                                      clock = overlay_new(&(Overlay){{100, 60, 32, 10}}),
                                      later = overlay_new(&(Overlay){{100, 60, 32, 10}, .seed = 1});

  fail_unless_equals_uint64(bytes_uploaded_for(rig, logo, clock), 8 * (64 * 20UL + 32 * 10UL));
  gsize before = faulty_uploaded_bytes();
  fail_unless_equals_uint64(bytes_uploaded_for(rig, logo, clock), 0);
  fail_unless_equals_uint64(faulty_uploaded_bytes() - before, rig->in.size);
  fail_unless_equals_uint64(bytes_uploaded_for(rig, logo, later), 8UL * 32 * 10);

  gst_video_overlay_rectangle_set_render_rectangle(logo, 30, 41, 64, 20);
  fail_unless_equals_uint64(bytes_uploaded_for(rig, logo, later), 0);
  g_autoptr(Rig) fresh = start_blending(KERNELS, "NV12", WIDTH, HEIGHT);
  g_autoptr(Picture) got = blend(rig, logo, later), wanted = blend(fresh, logo, later);
  fail_unless(picture_distance(got, wanted) == 0);
}
GST_END_TEST

GST_START_TEST(one_that_is_passed_on_stays_the_same_too)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscscale video-direction=90r");
  g_autoptr(GstVideoOverlayRectangle) logo = overlay_new(&(Overlay){{4, 4, 64, 20}});

  rig_set_caps(rig, with_overlays(make_caps("BGRx", WIDTH, HEIGHT, NULL)),
               with_overlays(make_caps("BGRx", HEIGHT, WIDTH, NULL)));
  g_autoptr(GstBuffer) input = frame_overlay(rig_frame(rig, 0), (GstVideoOverlayRectangle *[]){logo, NULL});
  g_autoptr(GstBuffer) first = gst_harness_push_and_pull(rig->harness, gst_buffer_copy(input)),
                       second = gst_harness_push_and_pull(rig->harness, gst_buffer_copy(input));
  fail_unless(gst_buffer_get_video_overlay_composition_meta(first)->overlay ==
              gst_buffer_get_video_overlay_composition_meta(second)->overlay);
}
GST_END_TEST

/* That is what two textoverlays in a row attach. */
GST_START_TEST(a_rectangle_in_two_metas_is_drawn_once)
{
  hide_devices();
  g_autoptr(Rig) rig = start_blending("clcsc", "RGBx", WIDTH, HEIGHT);
  g_autoptr(GstVideoOverlayRectangle) one = overlay_new(&(Overlay){{4, 4, 64, 20}}),
                                      other = overlay_new(&(Overlay){{30, 9, 64, 20}});
  GstBuffer *frame = frame_overlay(rig_frame(rig, 0), (GstVideoOverlayRectangle *[]){one, NULL});
  g_autoptr(Picture) got = rig_convert(rig, frame_overlay(frame, (GstVideoOverlayRectangle *[]){one, other, NULL})),
                     wanted = blend(rig, one, other);

  fail_unless(picture_distance(got, wanted) == 0);
}
GST_END_TEST

/* GStreamer's own blending rounds twice, and cuts at the frame's edges. */
GST_START_TEST(what_lies_outside_the_frame_is_cut_off_as_gstreamer_does)
{
  static const GstVideoRectangle places[] = {{-9, -5, 40, 20}, {170, 90, 40, 20}, {-50, 40, 300, 9}, {500, 500, 9, 9}};
  hide_devices();
  g_autoptr(Rig) rig = start_blending("clcsc", "RGBx", WIDTH, HEIGHT);
  g_autoptr(GstVideoOverlayRectangle) rectangle = overlay_new(&(Overlay){places[__i__]});
  g_autoptr(GstCaps) caps = make_caps("RGB", WIDTH, HEIGHT, NULL);
  GstVideoInfo opaque = info_of(caps);
  g_autoptr(Picture) noise = picture_noise(&opaque, 0);
  g_autoptr(GstBuffer) theirs =
      frame_overlay(frame_of(noise, &opaque, NULL), (GstVideoOverlayRectangle *[]){rectangle, NULL});
  GstVideoFrame frame;

  fail_unless(gst_video_frame_map(&frame, &opaque, theirs, GST_MAP_READWRITE));
  fail_unless(
      gst_video_overlay_composition_blend(gst_buffer_get_video_overlay_composition_meta(theirs)->overlay, &frame));
  gst_video_frame_unmap(&frame);
  g_autoptr(Picture) got = blend(rig, rectangle, NULL), wanted = frame_read(theirs, &opaque);
  fail_unless(picture_distance(got, wanted) <= 1);
}
GST_END_TEST

/* A format without a layout, an option that only GstVideoConverter has, and one that leaves out the matrix. */
GST_START_TEST(no_way_of_converting_loses_them)
{
  static const char *const ways[] = {"clcsc ! video/x-raw,format=NV12_4L4 ! clcsc",
                                     "clcsc dither=verterr dither-quantization=2",
                                     "clcscscale converter-config=options video-direction=identity",
                                     "clcscscale deinterlace=always", "clcsc matrix-mode=none"};
  static const guint32 red = 0xffc02020;
  static const double in_bt709[] = {72.7, 111.9, 198.3};
  hide_devices();
  g_autoptr(Rig) rig = start_blending(ways[__i__], "Y444/bt709", WIDTH, HEIGHT);
  g_autoptr(GstBuffer) pixel = gst_buffer_new_memdup(&red, sizeof red);

  gst_buffer_add_video_meta(pixel, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 1, 1);
  g_autoptr(GstVideoOverlayRectangle) box = gst_video_overlay_rectangle_new_raw(pixel, 20, 10, 40, 30, 0);
  g_autoptr(Picture) got = blend(rig, box, NULL);
  for (int c = 0; c < 3; c++)
    fail_unless(ABS(*plane_at(&got->c[c], 40, 25) - in_bt709[c]) <= 2);
}
GST_END_TEST

GST_START_TEST(a_tensor_shows_them)
{
  static const Overlay overlay = {{20, 10, 80, 40}, 40, 20};
  static const Shape shape = {WIDTH / 2, HEIGHT / 2, "nhwc", .is_normalised = TRUE};
  g_autofree char *properties = shape_properties(&shape), *launch = g_strconcat(TENSOR_KERNELS " ", properties, NULL);
  g_autoptr(Rig) rig = rig_new(launch);
  g_autoptr(GstVideoOverlayRectangle) rectangle = overlay_new(&overlay);
  g_autoptr(GstCaps) caps = make_caps("RGB", shape.width, shape.height, NULL);
  GstVideoInfo out = info_of(caps);

  rig_set_tensor_caps(rig, with_overlays(make_caps("NV12", WIDTH, HEIGHT, NULL)), NULL);
  g_autoptr(Picture) input = picture_noise(&rig->in, 0),
                     layer = layer_add(NULL, &overlay, &rig->in, &out, &(Recipe){0});
  g_autoptr(GstBuffer) tensor = gst_harness_push_and_pull(
      rig->harness, frame_overlay(rig_frame(rig, 0), (GstVideoOverlayRectangle *[]){rectangle, NULL}));
  fail_unless(tensor_distance(tensor, &shape, 0, input, &rig->in, &(Recipe){.layer = layer}) <= FLOAT_TOLERANCE);
  expect_canvas(rig, WIDTH / 2, HEIGHT / 2);
}
GST_END_TEST

GST_START_TEST(a_bad_rectangle_is_an_error_that_names_the_cause)
{
  hide_devices();
  g_autoptr(Rig) rig = start_blending("clcsc", "NV12", WIDTH, HEIGHT);
  int width = __i__ ? 40000 : 8;
  g_autoptr(GstBuffer) pixels = gst_buffer_new_allocate(NULL, (gsize)width * 2 * 4, NULL);

  gst_buffer_add_video_meta_full(pixels, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, (guint)width, 2, 1, (gsize[4]){0},
                                 (gint[4]){width * (__i__ ? 4 : 400)});
  g_autoptr(GstVideoOverlayRectangle) bad = gst_video_overlay_rectangle_new_raw(pixels, 0, 0, 8, 2, 0);
  GstBuffer *frame = frame_overlay(rig_frame(rig, 0), (GstVideoOverlayRectangle *[]){bad, NULL});
  fail_unless_equals_int(gst_harness_push(rig->harness, frame), GST_FLOW_ERROR);
  rig_expect_error(rig, __i__ ? "An overlay cannot be drawn. It is 40000x2" : "lies outside the buffer");
}
GST_END_TEST

/* The rectangle is new to the device when each call fails in turn. */
GST_START_TEST(a_device_that_fails_loses_no_overlay)
{
  g_autoptr(GstVideoOverlayRectangle) one = overlay_new(&(Overlay){{4, 4, 64, 20}}),
                                      other = overlay_new(&(Overlay){{30, 60, 64, 20}});
  g_autoptr(Picture) wanted = NULL;

  use_empty_cache();
  for (guint call = 0, reached = TRUE; reached; call += 2) {
    faulty_set((Faults){0});
    g_autoptr(Rig) rig = start_blending("clcsc pinned-memory=false", "NV12", WIDTH, HEIGHT);
    picture_free(blend(rig, one, NULL));
    faulty_set((Faults){.fail_at = call, .stays_lost = call % 4 == 2});
    Picture *got = blend(rig, one, other);
    reached = faulty_calls_counted() >= call;
    fail_unless(!wanted || picture_distance(got, wanted) == 0, "call %u", call);
    fail_unless(call != 2 || element_count(rig->element, "frames-on-cpu") == 1);
    g_clear_pointer(&wanted, picture_free);
    wanted = got;
  }
}
GST_END_TEST

void add_blending_tests(TCase *tests)
{
  tcase_add_loop_test(tests, text_is_drawn_by_whoever_the_manual_says, 0, G_N_ELEMENTS(drawers));
  tcase_add_test(tests, upstream_draws_for_the_outputs_scale_and_is_asked_again_when_that_changes);
  tcase_add_test(tests, a_rectangle_is_uploaded_once_for_as_long_as_it_stays_the_same);
  tcase_add_test(tests, one_that_is_passed_on_stays_the_same_too);
  tcase_add_test(tests, a_rectangle_in_two_metas_is_drawn_once);
  tcase_add_loop_test(tests, what_lies_outside_the_frame_is_cut_off_as_gstreamer_does, 0, 4);
  tcase_add_loop_test(tests, no_way_of_converting_loses_them, 0, 5);
  tcase_add_test(tests, a_tensor_shows_them);
  tcase_add_loop_test(tests, a_bad_rectangle_is_an_error_that_names_the_cause, 0, 2);
  tcase_add_test(tests, a_device_that_fails_loses_no_overlay);
}
