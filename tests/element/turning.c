/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What follows a turn or a crop: caps, tags, metas and events. */
#include "suites.h"

#define SQUARE "pixel-aspect-ratio=1/1"
#define PICTURE_META "GstClcscPictureMeta"

/* The values are the kernels' suites' business, so most of these do without a device, and compile nothing. */
static Rig *start(const char *properties, const char *in, const char *offers)
{
  g_autofree char *launch = g_strconcat("clcscscale ", properties, NULL);
  g_autofree char *from = g_strconcat("video/x-raw,framerate=25/1,", in, NULL),
                  *to = g_strconcat("video/x-raw", *offers ? "," : "", offers, NULL);
  g_autoptr(GstCaps) caps = gst_caps_from_string(from);

  if (!strstr(properties, "fallback=false"))
    hide_devices();
  Rig *rig = rig_new(launch);
  rig->in = info_of(caps);
  gst_harness_set_caps_str(rig->harness, from, to);
  return rig;
}

/* Takes `input`. The rig then knows the caps of the output. */
static GstBuffer *pass(Rig *rig, GstBuffer *input)
{
  fail_unless_equals_int(gst_harness_push(rig->harness, input), GST_FLOW_OK);
  GstBuffer *output = gst_harness_pull(rig->harness);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->output);

  fail_unless(output);
  rig->out = info_of(caps);
  return output;
}

static int field_of(GstBuffer *buffer, const char *name)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(buffer, PICTURE_META);
  int value = 0;

  fail_unless(meta && gst_structure_get_int(gst_custom_meta_get_structure(meta), name, &value), "no %s", name);
  return value;
}

static void expect_picture(Rig *rig, GstBuffer *output, guint number, const Recipe *recipe)
{
  g_autoptr(Picture) input = picture_noise(&rig->in, number), got = frame_read(output, &rig->out);
  g_autoptr(Picture) wanted = reference_convert(input, &rig->in, &rig->out, recipe);

  fail_unless(picture_distance(got, wanted) <= TOLERANCE, "frame %u is wrong", number);
}

GST_START_TEST(caps_follow_the_crop_and_the_turn)
{
#define HD "format=NV12,width=1280,height=720"
  static const char *const cases[][4] = {
      {"video-direction=90r", HD, "", "format=NV12,width=720,height=1280,chroma-site=mpeg2"},
      {"video-direction=180", HD, "", HD ",chroma-site=mpeg2"},
      {"video-direction=90l", HD ",pixel-aspect-ratio=4/3", "", "width=720,height=1280,pixel-aspect-ratio=3/4"},
      {"video-direction=ul-lr", HD "," SQUARE, "width=360," SQUARE, "width=360,height=640"},
      {"crop-left=100 crop-right=80 crop-top=20", HD, "", "width=1100,height=700"},
      {"video-direction=90r crop-left=280", HD, "", "width=720,height=1000"},
      /* The defaults go by the height, which has changed. */
      {"video-direction=90r", "format=NV12,width=640,height=480", "", "colorimetry=bt601,chroma-site=jpeg"},
      {"video-direction=90r", "format=BGRx,width=640,height=480", "format=NV12", "chroma-site=jpeg"},
      {"crop-top=400", HD, "", "height=320,colorimetry=bt709,chroma-site=mpeg2"},
      {"video-direction=90r", "format=YUY2,width=1280,height=720", "", "format=YUY2,chroma-site=mpeg2"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Rig) rig = start(cases[i][0], cases[i][1], cases[i][2]);
    end_tags(rig->harness);
    g_autofree char *text = g_strconcat("video/x-raw,", cases[i][3], NULL);
    g_autoptr(GstCaps) wanted = gst_caps_from_string(text), got = gst_pad_get_current_caps(rig->output);
    g_autofree char *chosen = gst_caps_to_string(got);
    fail_unless(gst_caps_is_subset(got, wanted), "%s chose %s", cases[i][0], chosen);
    fail_if(element_says(rig->element, "backend", "passthrough"));
  }
}
GST_END_TEST

GST_START_TEST(a_new_direction_or_crop_applies_from_the_next_frame)
{
  static const struct {
    GstVideoOrientationMethod direction;
    int left, width, height;
  } steps[] = {{GST_VIDEO_ORIENTATION_IDENTITY, 0, 40, 24}, {GST_VIDEO_ORIENTATION_90R, 0, 24, 40},
               {GST_VIDEO_ORIENTATION_90L, 0, 24, 40},      {GST_VIDEO_ORIENTATION_90L, 10, 24, 30},
               {GST_VIDEO_ORIENTATION_HORIZ, 0, 40, 24},    {GST_VIDEO_ORIENTATION_IDENTITY, 0, 40, 24},
               {GST_VIDEO_ORIENTATION_IDENTITY, 6, 34, 24}};
  g_autoptr(Rig) rig = start(__i__ ? "fallback=false" : "max-in-flight=1", "format=RGBA,width=40,height=24", "");

  fail_unless(GST_IS_VIDEO_DIRECTION(rig->element));
  for (guint i = 0; i < G_N_ELEMENTS(steps); i++) {
    g_object_set(rig->element, "video-direction", steps[i].direction, "crop-left", steps[i].left, NULL);
    g_autoptr(GstBuffer) output = pass(rig, rig_frame(rig, i));
    fail_unless(rig->out.width == steps[i].width && rig->out.height == steps[i].height, "step %u", i);
    expect_picture(rig, output, i,
                   &(Recipe){.source = {steps[i].left, 0, 40 - steps[i].left, 24}, .direction = steps[i].direction});
    fail_unless(element_says(rig->element, "backend", "passthrough") == (!steps[i].direction && !steps[i].left));
  }
}
GST_END_TEST

static GstPadProbeReturn count_query(GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_inc((gint *)count);
  return GST_PAD_PROBE_OK;
}

/* The device is held up, so a push that drained would never return. */
GST_START_TEST(a_pan_or_a_zoom_needs_no_drain_no_compile_and_no_renegotiation)
{
  gboolean zooms = __i__;
  gint queries = 0;
  g_autoptr(Rig) rig = start("fallback=false max-in-flight=8 add-borders=false",
                             "format=NV12,width=64,height=32," SQUARE, zooms ? "width=64,height=32" : "");

  element_control(rig->element, "crop-left", 0, 24);
  element_control(rig->element, "crop-right", zooms ? 0 : 24, zooms ? 8 : 0);
  gst_buffer_unref(pass(rig, rig_frame(rig, 0)));
  rig_warm_to_overlap(rig);
  guint builds = faulty_calls("clBuildProgram");
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, count_query,
                    &queries, NULL);
  rig_hold_frames(rig, 1, 7);
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 0);
  faulty_set((Faults){0});
  for (int i = 1; i <= 7; i++) {
    g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);
    expect_picture(rig, output, (guint)i, &(Recipe){.source = {3 * i, 0, zooms ? 64 - 4 * i : 40, 32}});
    fail_unless_equals_int(field_of(output, "source-x"), 3 * i);
  }
  fail_unless_equals_int(g_atomic_int_get(&queries), 0);
  fail_unless_equals_uint64(faulty_calls("clBuildProgram"), builds);
}
GST_END_TEST

GST_START_TEST(only_the_rows_that_the_crop_leaves_are_uploaded)
{
  act_discrete();
  g_autoptr(Rig) rig =
      start("fallback=false pinned-memory=false max-in-flight=1 crop-top=200 crop-bottom=240 video-direction=90r",
            "format=RGBA,width=640,height=480", "");

  gst_buffer_unref(pass(rig, rig_frame(rig, 0)));
  gsize before = faulty_uploaded_bytes();
  gst_buffer_unref(pass(rig, rig_frame(rig, 1)));
  fail_unless_equals_uint64(faulty_uploaded_bytes() - before, (gsize)640 * 40 * 4);
}
GST_END_TEST

GST_START_TEST(an_odd_crop_copies_the_rows_of_interlaced_frames_and_changes_their_field_order)
{
#define FIELDS "format=Y42B,width=16,height=12,interlace-mode=interleaved"
#define TOP_FIRST "field-order=top-field-first"
  static const struct {
    const char *properties, *in, *offers;
    GstVideoFieldOrder order;
    gboolean top_comes_first;
  } cases[] = {
      {"", FIELDS "," TOP_FIRST, "", GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST, FALSE},
      {"", FIELDS ",field-order=bottom-field-first", "", GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST, TRUE},
      {"fallback=false", FIELDS, "", GST_VIDEO_FIELD_ORDER_UNKNOWN, FALSE},
      {"converter-config=config", FIELDS, "", GST_VIDEO_FIELD_ORDER_UNKNOWN, FALSE},
      /* Downstream insists on the old order, so the rows are interpolated. */
      {"", FIELDS "," TOP_FIRST, TOP_FIRST, GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST, TRUE},
  };
  g_autoptr(Rig) rig = start(cases[__i__].properties, cases[__i__].in, cases[__i__].offers);
  GstBuffer *input = rig_frame(rig, 0);

  gst_buffer_unref(pass(rig, rig_frame(rig, 0)));
  g_object_set(rig->element, "crop-top", 3, "crop-bottom", 1, NULL);
  GST_BUFFER_FLAG_SET(input, GST_VIDEO_BUFFER_FLAG_TFF);
  g_autoptr(GstBuffer) output = pass(rig, input);
  fail_unless_equals_int(GST_VIDEO_INFO_FIELD_ORDER(&rig->out), cases[__i__].order);
  fail_unless(GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_TFF) == cases[__i__].top_comes_first);

  g_autoptr(Picture) given = picture_noise(&rig->in, 0), got = frame_read(output, &rig->out);
  for (int i = 0; !*cases[__i__].offers && i < 16 * 8; i++)
    fail_unless(got->c[0].at[i] == given->c[0].at[i + 16 * 3], "row %d is not a copy", i / 16);
  if (*cases[__i__].offers)
    expect_picture(rig, output, 0, &(Recipe){.source = {0, 3, 16, 8}});
}
GST_END_TEST

GST_START_TEST(what_cannot_be_done_is_an_error_that_names_the_cause)
{
  static const char *const cases[][3] = {
      {"crop-left=30 crop-right=10", "", "leave nothing of the 40x24 picture"},
      {"crop-top=2147483647 crop-bottom=2147483647", "", "crop-top=2147483647"},
      {"video-direction=90r deinterlace=never", ",interlace-mode=interleaved",
       "Interlaced frames cannot take a quarter turn"},
  };
  g_autofree char *in = g_strconcat("format=I420,width=40,height=24", cases[__i__][1], NULL);
  g_autoptr(Rig) rig = start(cases[__i__][0], in, "");

  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 0)), GST_FLOW_ERROR);
  rig_expect_error(rig, cases[__i__][2]);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 0);
}
GST_END_TEST

GST_START_TEST(memory_that_only_passes_through_never_leaves_unturned)
{
#define ON_GPU "video/x-raw(memory:GLMemory),format=RGBA,width=16,height=16,framerate=25/1"
  g_autoptr(Rig) rig = rig_new("clcscscale");
  g_autoptr(GstCaps) on_gpu = gst_caps_from_string(ON_GPU);

  gst_harness_set_caps_str(rig->harness, ON_GPU, ON_GPU);
  gst_buffer_unref(gst_harness_push_and_pull(rig->harness, gst_buffer_new()));
  gst_util_set_object_arg(G_OBJECT(rig->element), "video-direction", "horiz");
  fail_unless_equals_int(gst_harness_push(rig->harness, gst_buffer_new()), GST_FLOW_NOT_NEGOTIATED);
  rig_expect_error(rig, "memory:GLMemory can only pass through");
  g_autoptr(GstCaps) offered = gst_pad_peer_query_caps(rig->harness->srcpad, NULL);
  fail_if(gst_caps_can_intersect(offered, on_gpu));
}
GST_END_TEST

static void send_tag(Rig *rig, GstTagScope scope, const char *orientation)
{
  GstTagList *tags = gst_tag_list_new(GST_TAG_TITLE, "A clip", NULL);

  if (orientation)
    gst_tag_list_add(tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, orientation, NULL);
  gst_tag_list_set_scope(tags, scope);
  fail_unless(gst_harness_push_event(rig->harness, gst_event_new_tag(tags)));
}

static GstVideoOrientationMethod next_direction(Rig *rig)
{
  g_autoptr(GstBuffer) output = pass(rig, rig_frame(rig, 0));
  GstVideoOrientationMethod direction = (GstVideoOrientationMethod)field_of(output, "direction");

  expect_picture(rig, output, 0, &(Recipe){.direction = direction});
  return direction;
}

static void expect_tag_downstream(Rig *rig, const char *wanted)
{
  g_autoptr(GstEvent) event = gst_pad_get_sticky_event(rig->harness->sinkpad, GST_EVENT_TAG, 0);
  g_autofree char *orientation = NULL, *title = NULL;
  GstTagList *tags;

  gst_event_parse_tag(event, &tags);
  fail_unless(gst_tag_list_get_string(tags, GST_TAG_IMAGE_ORIENTATION, &orientation) &&
              gst_tag_list_get_string(tags, GST_TAG_TITLE, &title));
  fail_unless_equals_string(orientation, wanted);
}

GST_START_TEST(auto_follows_the_tags_that_count)
{
  static const struct {
    const char *orientation;
    GstTagScope scope;
    GstVideoOrientationMethod result;
  } tags[] = {
      {"rotate-90", GST_TAG_SCOPE_GLOBAL, GST_VIDEO_ORIENTATION_90R},
      {"rotate-180", GST_TAG_SCOPE_STREAM, GST_VIDEO_ORIENTATION_180},
      {"rotate-270", GST_TAG_SCOPE_GLOBAL, GST_VIDEO_ORIENTATION_180}, /* the stream's wins */
      {NULL, GST_TAG_SCOPE_STREAM, GST_VIDEO_ORIENTATION_90L},         /* until a list of its own has none */
      {NULL, GST_TAG_SCOPE_GLOBAL, GST_VIDEO_ORIENTATION_IDENTITY},
      {"flip-rotate-90", GST_TAG_SCOPE_STREAM, GST_VIDEO_ORIENTATION_UR_LL},
      {NULL, GST_TAG_SCOPE_GLOBAL, GST_VIDEO_ORIENTATION_UR_LL},
  };
  g_autoptr(Rig) rig = start("", "format=RGBA,width=40,height=24", "format=BGRA");

  gst_harness_push_event(rig->harness, gst_event_new_stream_start("one"));
  for (gsize i = 0; i < G_N_ELEMENTS(tags); i++) {
    send_tag(rig, tags[i].scope, tags[i].orientation);
    fail_unless(next_direction(rig) == tags[i].result, "after tag %zu", i);
  }
  /* Neither a seek nor the same stream's start forgets them. */
  rig_flush(rig);
  gst_harness_push_event(rig->harness, gst_event_new_stream_start("one"));
  fail_unless_equals_int(next_direction(rig), GST_VIDEO_ORIENTATION_UR_LL);
  gst_harness_push_event(rig->harness, gst_event_new_stream_start("another"));
  fail_unless_equals_int(next_direction(rig), GST_VIDEO_ORIENTATION_IDENTITY);
}
GST_END_TEST

GST_START_TEST(the_tag_is_rewritten_exactly_while_it_is_followed)
{
  g_autoptr(Rig) rig = start("video-direction=auto", "format=RGBA,width=40,height=24", "format=BGRA");

  send_tag(rig, GST_TAG_SCOPE_STREAM, "rotate-90");
  for (int i = 0; i < 3; i++) {
    gst_util_set_object_arg(G_OBJECT(rig->element), "video-direction", i == 1 ? "identity" : "auto");
    gst_util_set_object_arg(G_OBJECT(rig->element), "video-direction", "custom");
    fail_unless_equals_int(next_direction(rig), i == 1 ? GST_VIDEO_ORIENTATION_IDENTITY : GST_VIDEO_ORIENTATION_90R);
    expect_tag_downstream(rig, i == 1 ? "rotate-90" : "rotate-0");
  }
}
GST_END_TEST

GST_START_TEST(auto_crops_the_sides_that_the_viewer_sees)
{
  static const char *const tags[] = {"rotate-90", "rotate-180", "rotate-270", "flip-rotate-0", "flip-rotate-90"};

  for (gsize i = 0; i < G_N_ELEMENTS(tags); i++) {
    g_autoptr(Rig) rig =
        start("crop-left=1 crop-right=2 crop-top=3 crop-bottom=5", "format=RGBA,width=40,height=24", "");
    g_autoptr(Rig) stock = rig_new("videoflip video-direction=auto ! videocrop left=1 right=2 top=3 bottom=5");
    gst_harness_set_src_caps(stock->harness, make_caps("RGBA", 40, 24, NULL));
    send_tag(rig, GST_TAG_SCOPE_STREAM, tags[i]);
    send_tag(stock, GST_TAG_SCOPE_STREAM, tags[i]);
    g_autoptr(GstBuffer) ours = pass(rig, rig_frame(rig, 0)), theirs = pass(stock, rig_frame(rig, 0));
    g_autoptr(Picture) got = frame_read(ours, &rig->out), wanted = frame_read(theirs, &stock->out);
    fail_unless(picture_distance(got, wanted) == 0, "%s", tags[i]);
  }
}
GST_END_TEST

GST_START_TEST(frames_that_auto_cannot_turn_keep_their_tag)
{
  static const char *const inputs[] = {ON_GPU, "video/x-raw,format=RGBA,width=16,height=8,interlace-mode=interleaved"};
  g_autoptr(Rig) rig = rig_new(__i__ ? "clcscscale deinterlace=never" : "clcscscale");
  g_autoptr(GstBuffer) input = gst_buffer_new();

  gst_harness_set_src_caps_str(rig->harness, inputs[__i__]);
  send_tag(rig, GST_TAG_SCOPE_STREAM, "rotate-90");
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, gst_buffer_ref(input));
  fail_unless(output == input);
  expect_tag_downstream(rig, "rotate-90");

  /* The next ones can be. */
  hide_devices();
  rig_set_caps(rig, make_caps("RGBA", 16, 8, NULL), make_caps("RGBA", 8, 16, NULL));
  fail_unless_equals_int(next_direction(rig), GST_VIDEO_ORIENTATION_90R);
  expect_tag_downstream(rig, "rotate-0");
}
GST_END_TEST

/* The crop meta takes 100x60 at 100,20, and the properties 80x40 at 110,30 of that. Turned right and halved, it is
 * 20x40 at 10,0 of the output. */
static Rig *start_moving_everything(GstBuffer **input)
{
  Rig *rig = start("video-direction=90r crop-left=10 crop-right=10 crop-top=10 crop-bottom=10",
                   "format=RGBA,width=200,height=100," SQUARE, "width=40,height=40," SQUARE);

  *input = rig_frame(rig, 0);
  frame_crop(*input, &(GstVideoRectangle){100, 20, 100, 60});
  return rig;
}

GST_START_TEST(the_meta_says_where_the_picture_is)
{
  static const struct {
    const char *name;
    int value;
  } fields[] = {{"x", 10},
                {"y", 0},
                {"width", 20},
                {"height", 40},
                {"source-x", 110},
                {"source-y", 30},
                {"source-width", 80},
                {"source-height", 40},
                {"direction", GST_VIDEO_ORIENTATION_90R}};
  GstBuffer *input;
  g_autoptr(Rig) rig = start_moving_everything(&input);
  g_autoptr(GstBuffer) output = pass(rig, input), copy = gst_buffer_copy_deep(output);

  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    fail_unless(field_of(copy, fields[i].name) == fields[i].value, "%s is wrong", fields[i].name);
  expect_picture(rig, output, 0,
                 &(Recipe){.source = {110, 30, 80, 40},
                           .target = {10, 0, 20, 40},
                           .direction = GST_VIDEO_ORIENTATION_90R,
                           .border = 0xff000000});
}
GST_END_TEST

GST_START_TEST(the_meta_lasts_until_the_size_or_the_orientation_changes_again)
{
  static const struct {
    const char *next;
    int width; /* that the meta gives at the end; 0 if there is none */
  } cases[] = {{"videoconvert ! video/x-raw,format=I420", 32},
               {"clcsc ! video/x-raw,format=I420", 32},
               {"clcscscale ! video/x-raw,width=16,height=12", 16},
               {"videoscale ! video/x-raw,width=16,height=12", 0},
               {"videoflip video-direction=horiz", 0},
               {"videocrop left=2", 0}};

  hide_devices();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *launch =
        g_strdup_printf("clcscscale ! video/x-raw,format=RGBA,width=32,height=24 ! %s ! identity", cases[i].next);
    g_autoptr(Rig) rig = rig_new(launch);
    g_autoptr(GstCaps) caps = make_caps("RGBA", 64, 48, NULL);
    rig->in = info_of(caps);
    gst_harness_set_src_caps(rig->harness, gst_caps_ref(caps));
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 0));
    fail_unless(gst_buffer_get_n_meta(output, gst_meta_get_info(PICTURE_META)->api) == (cases[i].width > 0), "after %s",
                cases[i].next);
    fail_unless(!cases[i].width || field_of(output, "width") == cases[i].width);
  }
}
GST_END_TEST

GST_START_TEST(regions_overlays_and_navigation_follow_the_crop_and_the_turn)
{
  GstBuffer *input;
  g_autoptr(Rig) rig = start_moving_everything(&input);
  g_autoptr(GstBuffer) pixels = gst_buffer_new_memdup((guint32[]){1, 2, 3, 4, 5, 6}, 6 * sizeof(guint32));
  GstVideoRectangle place;
  guint32 turned[4];
  double x = 0, y = 0;

  /* The region lies at 10,4 of what is shown. The overlay's first column is outside that. */
  gst_buffer_add_video_region_of_interest_meta(input, "face", 120, 34, 20, 10);
  gst_buffer_add_video_meta(pixels, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 3, 2);
  GstVideoOverlayRectangle *rectangle =
      gst_video_overlay_rectangle_new_raw(pixels, 100, 34, 30, 10, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  GstVideoOverlayComposition *composition = gst_video_overlay_composition_new(rectangle);
  gst_buffer_add_video_overlay_composition_meta(input, composition);
  gst_video_overlay_composition_unref(composition);
  gst_video_overlay_rectangle_unref(rectangle);
  g_autoptr(GstBuffer) output = pass(rig, input);

  const GstVideoRegionOfInterestMeta *region = gst_buffer_get_video_region_of_interest_meta(output);
  fail_unless(region && region->x == 23 && region->y == 5 && region->w == 5 && region->h == 10);
  rectangle =
      gst_video_overlay_composition_get_rectangle(gst_buffer_get_video_overlay_composition_meta(output)->overlay, 0);
  gst_video_overlay_rectangle_get_render_rectangle(rectangle, &place.x, &place.y, (guint *)&place.w, (guint *)&place.h);
  fail_unless(place.x == 23 && place.y == 0 && place.w == 5 && place.h == 10);
  gst_buffer_extract(gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE),
                     0, turned, sizeof turned);
  fail_unless(turned[0] == 5 && turned[1] == 2 && turned[2] == 6 && turned[3] == 3);

  /* Upstream counts from the corner of its crop meta. */
  gst_harness_push_upstream_event(rig->harness,
                                  gst_navigation_event_new_mouse_move(28, 5, GST_NAVIGATION_MODIFIER_NONE));
  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(rig->harness)); gst_event_unref(event))
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates(event, &x, &y);
  fail_unless(x == 20 && y == 14, "got %g,%g", x, y);
}
GST_END_TEST

void add_turning_tests(TCase *tests)
{
  tcase_add_test(tests, caps_follow_the_crop_and_the_turn);
  tcase_add_loop_test(tests, a_new_direction_or_crop_applies_from_the_next_frame, 0, 2);
  tcase_add_loop_test(tests, a_pan_or_a_zoom_needs_no_drain_no_compile_and_no_renegotiation, 0, 2);
  tcase_add_test(tests, only_the_rows_that_the_crop_leaves_are_uploaded);
  tcase_add_loop_test(tests, an_odd_crop_copies_the_rows_of_interlaced_frames_and_changes_their_field_order, 0, 5);
  tcase_add_loop_test(tests, what_cannot_be_done_is_an_error_that_names_the_cause, 0, 3);
  tcase_add_test(tests, memory_that_only_passes_through_never_leaves_unturned);
  tcase_add_test(tests, auto_follows_the_tags_that_count);
  tcase_add_test(tests, the_tag_is_rewritten_exactly_while_it_is_followed);
  tcase_add_test(tests, auto_crops_the_sides_that_the_viewer_sees);
  tcase_add_loop_test(tests, frames_that_auto_cannot_turn_keep_their_tag, 0, 2);
  tcase_add_test(tests, the_meta_says_where_the_picture_is);
  tcase_add_test(tests, the_meta_lasts_until_the_size_or_the_orientation_changes_again);
  tcase_add_test(tests, regions_overlays_and_navigation_follow_the_crop_and_the_turn);
}
