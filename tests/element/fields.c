/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A stream that is deinterlaced: when that happens, and what becomes of its flags, times and metas. */
#include "suites.h"

#include "support/fields.h"
#include "support/tensor-rig.h"
#include <string.h>

#define FIELD_TIME (20 * GST_MSECOND)
#define FIELD_FLAGS                                                                                                    \
  (GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_RFF |                          \
   GST_VIDEO_BUFFER_FLAG_ONEFIELD)
#define WOVEN "interlace-mode=interleaved"
#define WHOLE "interlace-mode=progressive"
#define SQUARE "pixel-aspect-ratio=1/1"

enum { WIDTH = 48, HEIGHT = 24 };

/* These tests are about the stream, which is the same on every back end, so most spare themselves the compiler. */
static Rig *start_in_c(const char *properties, Scan scan, int rate)
{
  g_autofree char *launch = g_strconcat("clcscscale ", properties, NULL);

  hide_devices();
  return rig_start_deinterlacing(launch, "I420", WIDTH, HEIGHT, scan, rate);
}

static void end_stream(Rig *rig)
{
  fail_unless(gst_harness_push_event(rig->harness, gst_event_new_eos()));
}

static void expect_run(Rig *rig, Scan scan, int first, int end)
{
  for (int moment = first; moment < end; moment++)
    gst_buffer_unref(clip_pull(rig, scan, moment, first, end));
}

static const struct {
  const char *launch, *in, *taken;
  const char *out; /* NULL if they cannot agree */
} choices[] = {
    {"clcscscale", WOVEN, "format=NV12", WOVEN ",framerate=25/1"},
    {"clcscscale", WOVEN, WHOLE, WHOLE ",framerate=25/1"},
    {"clcscscale", "interlace-mode=mixed", WHOLE, WHOLE ",framerate=25/1"},
    {"clcscscale", "interlace-mode=alternate", "format=I420", WHOLE ",framerate=25/1,height=24"},
    {"clcscscale", WOVEN, "framerate=50/1", WHOLE ",framerate=50/1"},
    {"clcscscale", WOVEN, "framerate=[30/1,60/1]", WHOLE ",framerate=50/1"},
    {"clcscscale", WOVEN, "framerate={50/1,25/1},height=12", WHOLE ",framerate=25/1"},
    {"clcscscale", WOVEN, "framerate=75/1", NULL},
    {"clcscscale", NULL, "framerate=50/1", NULL},

    /* Only a change of height or a quarter turn harms fields. */
    {"clcscscale", WOVEN, "height=12", WHOLE ",framerate=25/1"},
    {"clcscscale", WOVEN, "height=12," WOVEN, WOVEN ",height=12"},
    {"clcscscale", WOVEN, "width=24,height=24", WOVEN},
    {"clcscscale", WOVEN, "width=48,height=48," SQUARE, WOVEN},
    {"clcscscale crop-top=2", WOVEN, "format=I420", WOVEN ",height=20"},
    {"clcscscale crop-top=4", WOVEN, "width=48,height=24", WHOLE},
    {"clcscscale video-direction=180", WOVEN, "format=I420", WOVEN},
    {"clcscscale video-direction=90r", WOVEN, "format=I420", WHOLE ",width=24,height=48"},
    {"clcscscale", WOVEN, "width=36," SQUARE, WHOLE ",height=18"},

    {"clcscscale deinterlace=never", WOVEN, "height=12", WOVEN},
    {"clcscscale deinterlace=never", WOVEN, WHOLE, NULL},
    {"clcscscale deinterlace=always", WOVEN, "format=I420", WHOLE ",framerate=25/1"},
    {"clcscscale deinterlace=always fields=all", NULL, "format=I420", WHOLE ",framerate=50/1"},
    {"clcscscale fields=all", WOVEN, "format=I420", WOVEN ",framerate=25/1"},
    {"clcscscale fields=all", WOVEN, WHOLE, WHOLE ",framerate=50/1"},
    {"clcscscale fields=first", WOVEN, "framerate=50/1", NULL},
    {"clcsc", WOVEN, WHOLE, NULL},
};

GST_START_TEST(the_caps_and_the_properties_decide)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new(choices[__i__].launch);
  g_autofree char *taken = g_strconcat("video/x-raw,", choices[__i__].taken, NULL);
  GstCaps *in = make_caps("I420", WIDTH, HEIGHT, choices[__i__].in);

  gst_caps_set_simple(in, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
  rig->in = info_of(in);
  gst_harness_set_caps(rig->harness, in, gst_caps_from_string(taken));
  GstFlowReturn flow = gst_harness_push(rig->harness, frame_new(&rig->in, NULL));
  fail_unless_equals_int(flow, choices[__i__].out ? GST_FLOW_OK : GST_FLOW_NOT_NEGOTIATED);
  if (!choices[__i__].out)
    return;

  g_autofree char *text = g_strconcat("video/x-raw,", choices[__i__].out, NULL);
  g_autoptr(GstCaps) got = gst_pad_get_current_caps(rig->output), wanted = gst_caps_from_string(text);
  fail_unless(gst_caps_is_subset(got, wanted), "it chose %s", gst_caps_to_string(got));
  fail_if(strstr(text, WHOLE) && gst_structure_has_field(gst_caps_get_structure(got, 0), "field-order"));
}
GST_END_TEST

GST_START_TEST(upstream_may_choose_fields_but_is_offered_frames_first)
{
  g_autoptr(Rig) rig = rig_new("clcscscale");
  g_autoptr(GstCaps) fields = make_caps("v210", WIDTH, HEIGHT, "interlace-mode=alternate");

  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw,framerate=50/1," WHOLE);
  g_autoptr(GstCaps) offered = gst_pad_peer_query_caps(rig->harness->srcpad, NULL);
  fail_unless(gst_caps_can_intersect(offered, fields));
  fail_unless_equals_string(gst_structure_get_string(gst_caps_get_structure(offered, 0), "interlace-mode"),
                            "progressive");
}
GST_END_TEST

static GstBuffer *with_metas(GstBuffer *buffer, Scan scan, int number)
{
  guint8 caption[] = {0xfc, (guint8)number, 0};

  gst_buffer_add_video_time_code_meta_full(buffer, 25, 1, NULL, GST_VIDEO_TIME_CODE_FLAGS_INTERLACED, 1, 2, 3,
                                           20 + (guint)(scan == ALTERNATE ? number / 2 : number),
                                           scan == ALTERNATE ? 1 + (guint)number % 2 : 1);
  gst_buffer_add_video_caption_meta(buffer, GST_VIDEO_CAPTION_TYPE_CEA708_RAW, caption, sizeof caption);
  return buffer;
}

/* Counts them, and holds them to their order. */
static void count_captions(GstBuffer *buffer, int *count)
{
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_CAPTION_META_API_TYPE));)
    fail_unless_equals_int(((GstVideoCaptionMeta *)meta)->data[1], (*count)++);
}

GST_START_TEST(times_timecodes_and_captions_are_right_at_both_rates)
{
  Scan scan = (Scan)(__i__ / 2);
  int step = 1 + __i__ % 2, n_buffers = scan == ALTERNATE ? 8 : 4, captions = 0;
  g_autoptr(Rig) rig = start_in_c("", scan, 50 / step);

  for (int number = 0; number < n_buffers; number++)
    gst_harness_push(rig->harness, with_metas(clip_buffer(rig, scan, number, NULL), scan, number));
  fail_unless_equals_int((int)gst_harness_buffers_received(rig->harness), 6 / step);
  end_stream(rig);
  for (int moment = 0; moment < 8; moment += step) {
    g_autoptr(GstBuffer) output = clip_pull(rig, scan, moment, 0, 8);
    const GstVideoTimeCode *timecode = &gst_buffer_get_video_time_code_meta(output)->tc;
    fail_unless_equals_uint64(GST_BUFFER_PTS(output), (guint)moment * FIELD_TIME);
    fail_unless_equals_uint64(GST_BUFFER_DURATION(output), (guint)step * FIELD_TIME);
    fail_if(GST_BUFFER_FLAGS(output) & FIELD_FLAGS);
    fail_unless(timecode->config.fps_n == 50U / (guint)step && timecode->config.flags == 0 && timecode->seconds == 3);
    fail_unless_equals_int((int)timecode->frames, (40 + moment) / step);
    count_captions(output, &captions);
  }
  fail_unless_equals_int(captions, n_buffers);
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 0);
}
GST_END_TEST

GST_START_TEST(a_stream_without_a_rate_goes_by_its_timestamps)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscscale fields=all");
  GstCaps *in = make_caps("I420", WIDTH, HEIGHT, scan_caps(TOP_FIRST)), *out = make_caps("I420", WIDTH, HEIGHT, WHOLE);

  gst_caps_set_simple(in, "framerate", GST_TYPE_FRACTION, 0, 1, NULL);
  gst_caps_set_simple(out, "framerate", GST_TYPE_FRACTION, 0, 1, NULL);
  rig_set_caps(rig, in, out);
  for (int number = 0; number < 3; number++) {
    GstBuffer *buffer = clip_buffer(rig, TOP_FIRST, number, NULL);
    GST_BUFFER_DURATION(buffer) = GST_CLOCK_TIME_NONE;
    gst_harness_push(rig->harness, buffer);
  }
  end_stream(rig);
  for (int moment = 0; moment < 6; moment++) {
    g_autoptr(GstBuffer) output = clip_pull(rig, TOP_FIRST, moment, 0, 6);
    fail_unless_equals_uint64(GST_BUFFER_PTS(output), (guint)moment * FIELD_TIME);
  }
}
GST_END_TEST

/* The property wins over the caps, and a buffer's flag over caps that say nothing. */
GST_START_TEST(the_field_order_can_be_told)
{
  Scan said = __i__ == 0 ? TOP_FIRST : BOTTOM_FIRST, true_order = __i__ == 0 ? BOTTOM_FIRST : TOP_FIRST;
  g_autoptr(Rig) rig =
      start_in_c((const char *[]){"field-order=bottom-first", "field-order=top-first", ""}[__i__], said, 50);

  for (int number = 0; number < 3; number++) {
    GstBuffer *buffer = clip_buffer(rig, true_order, number, NULL);
    GST_BUFFER_FLAG_SET(buffer, __i__ == 2 ? GST_VIDEO_BUFFER_FLAG_TFF : 0);
    gst_harness_push(rig->harness, buffer);
  }
  end_stream(rig);
  expect_run(rig, true_order, 0, 6);
}
GST_END_TEST

static gboolean has_rows_of(GstBuffer *buffer, const GstVideoInfo *info, const Picture *picture, int first, int step)
{
  g_autoptr(Picture) got = frame_read(buffer, info);

  for (int y = first; y < info->height; y += step)
    if (memcmp(plane_at(got->c, 0, y), plane_at(picture->c, 0, y), (gsize)info->width * sizeof(double)) != 0)
      return FALSE;
  return TRUE;
}

/* Film on a DVD, some video, and a frame that shows one field. */
GST_START_TEST(each_buffer_of_a_mixed_stream_goes_by_its_flags)
{
  enum { TFF = GST_VIDEO_BUFFER_FLAG_TFF, RFF = GST_VIDEO_BUFFER_FLAG_RFF, FIELDS = GST_VIDEO_BUFFER_FLAG_INTERLACED };
  static const struct {
    guint flags;
    const char *shown; /* its top field, its bottom field, or the whole frame */
  } frames[] = {{TFF | RFF, "www"},
                {0, "ww"},
                {FIELDS, "bt"},
                {FIELDS | RFF, "btb"},
                {FIELDS | TFF, "tb"},
                {FIELDS | TFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD, "t"},
                {FIELDS | TFF | RFF, "tbt"},
                {0, "ww"}};
  gboolean all = __i__;
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscscale");
  GstCaps *out = make_caps("GRAY8", WIDTH, HEIGHT, WHOLE);
  GstClockTime time = 0;

  gst_caps_set_simple(out, "framerate", GST_TYPE_FRACTION, all ? 50 : 25, 1, NULL);
  rig_set_caps(rig, make_caps("GRAY8", WIDTH, HEIGHT, "interlace-mode=mixed"), out);
  for (guint i = 0; i < G_N_ELEMENTS(frames); i++) {
    GstBuffer *buffer = rig_frame(rig, i);
    GST_BUFFER_FLAG_SET(buffer, frames[i].flags);
    GST_BUFFER_PTS(buffer) = time;
    time += GST_BUFFER_DURATION(buffer) = strlen(frames[i].shown) * FIELD_TIME;
    gst_harness_push(rig->harness, buffer);
  }
  end_stream(rig);

  time = 0;
  for (guint i = 0; i < G_N_ELEMENTS(frames); i++) {
    g_autoptr(Picture) input = picture_noise(&rig->in, i);
    for (const char *shown = frames[i].shown; *shown && (all || shown == frames[i].shown); shown++) {
      g_autoptr(GstBuffer) output = gst_harness_try_pull(rig->harness);
      fail_unless(output && has_rows_of(output, &rig->out, input, *shown == 'b', 2), "frame %u", i);
      fail_unless_equals_int(has_rows_of(output, &rig->out, input, 0, 1), *shown == 'w');
      fail_unless_equals_uint64(GST_BUFFER_PTS(output), time);
      fail_unless_equals_uint64(GST_BUFFER_DURATION(output), (all ? 1 : strlen(shown)) * FIELD_TIME);
      time += GST_BUFFER_DURATION(output);
    }
  }
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 0);
}
GST_END_TEST

static void send_caps(Rig *rig, const char *format)
{
  g_autoptr(GstCaps) caps = make_caps(format, WIDTH, HEIGHT, scan_caps(TOP_FIRST));

  fail_unless(gst_harness_push_event(rig->harness, gst_event_new_caps(caps)));
}

typedef enum { BY_GAP, BY_SEGMENT, BY_CAPS, BY_DRAIN, BY_DISCONT, BY_SKIPPED_TIME, BY_FLUSH, N_BREAKS } Break;

static void break_stream(Rig *rig, Break how)
{
  GstSegment segment;

  gst_segment_init(&segment, GST_FORMAT_TIME);
  if (how == BY_GAP)
    gst_harness_push_event(rig->harness, gst_event_new_gap(6 * FIELD_TIME, 0));
  if (how == BY_SEGMENT)
    gst_harness_push_event(rig->harness, gst_event_new_segment(&segment));
  if (how == BY_CAPS)
    send_caps(rig, "I420/bt601");
  if (how == BY_DRAIN)
    rig_drain(rig);
  if (how == BY_FLUSH)
    rig_flush(rig);
}

GST_START_TEST(nothing_is_mixed_across_a_break)
{
  g_autoptr(Rig) rig = start_in_c("", TOP_FIRST, 50);
  int next = __i__ == BY_SKIPPED_TIME ? 4 : 3;

  clip_push(rig, TOP_FIRST, 0, 3);
  break_stream(rig, (Break)__i__);
  GstBuffer *buffer = clip_buffer(rig, TOP_FIRST, next, NULL);
  GST_BUFFER_FLAG_SET(buffer, __i__ == BY_DISCONT ? GST_BUFFER_FLAG_DISCONT : 0);
  gst_harness_push(rig->harness, buffer);
  clip_push(rig, TOP_FIRST, next + 1, next + 2);
  end_stream(rig);

  for (int moment = 0; moment < (__i__ == BY_FLUSH ? 4 : 6); moment++)
    gst_buffer_unref(clip_pull(rig, TOP_FIRST, moment, 0, 6));
  for (int moment = 2 * next; moment < 2 * next + 4; moment++) {
    g_autoptr(GstBuffer) output = clip_pull(rig, TOP_FIRST, moment, 2 * next, 2 * next + 4);
    fail_unless_equals_int(GST_BUFFER_IS_DISCONT(output), __i__ == BY_DISCONT && moment == 2 * next);
  }
}
GST_END_TEST

GST_START_TEST(a_frame_by_itself_comes_out_without_combs)
{
  g_autoptr(Rig) rig = start_in_c("", TOP_FIRST, 50);

  clip_push(rig, TOP_FIRST, 0, 1);
  end_stream(rig);
  expect_run(rig, TOP_FIRST, 0, 2);
}
GST_END_TEST

static GstPadProbeReturn note_frames_before_tags(GstPad *pad, GstPadProbeInfo *info, gpointer rig)
{
  if (GST_EVENT_TYPE(info->data) == GST_EVENT_TAG)
    g_object_set_data(G_OBJECT(pad), "before", GUINT_TO_POINTER(gst_harness_buffers_received(((Rig *)rig)->harness)));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(tags_repeated_caps_and_a_new_pool_cost_no_field_its_neighbours)
{
  g_autoptr(Rig) rig = start_in_c("", TOP_FIRST, 50);

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, note_frames_before_tags, rig, NULL);
  clip_push(rig, TOP_FIRST, 0, 2);
  gst_harness_push_event(rig->harness, gst_event_new_tag(gst_tag_list_new(GST_TAG_BITRATE, 1000, NULL)));
  send_caps(rig, "I420");
  gst_query_unref(rig_query_allocation(rig));
  clip_push(rig, TOP_FIRST, 2, 4);
  end_stream(rig);
  expect_run(rig, TOP_FIRST, 0, 8);
  fail_unless_equals_int(GPOINTER_TO_INT(g_object_get_data(G_OBJECT(rig->output), "before")), 4);
}
GST_END_TEST

GST_START_TEST(a_stream_that_plays_backwards_shows_its_fields_backwards)
{
  g_autoptr(Rig) rig = start_in_c("", TOP_FIRST, 50);
  GstSegment segment;

  gst_segment_init(&segment, GST_FORMAT_TIME);
  segment.rate = -1;
  segment.stop = GST_SECOND;
  gst_harness_push_event(rig->harness, gst_event_new_segment(&segment));
  for (int number = 2; number >= 0; number--)
    clip_push(rig, TOP_FIRST, number, number + 1);
  end_stream(rig);
  for (int moment = 5; moment >= 0; moment--) {
    g_autoptr(GstBuffer) output = clip_pull(rig, TOP_FIRST, moment, 0, 6);
    fail_unless_equals_uint64(GST_BUFFER_PTS(output), (guint)moment * FIELD_TIME);
  }
}
GST_END_TEST

GST_START_TEST(the_delay_is_reported_only_while_deinterlacing_and_no_frame_is_lost_in_between)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscscale fields=all");
  GstCaps *in = make_caps("I420", WIDTH, HEIGHT, scan_caps(TOP_FIRST));

  rig->in = info_of(in);
  gst_harness_set_src_caps(rig->harness, in);
  clip_push(rig, TOP_FIRST, 0, 1);
  fail_unless(gst_harness_query_latency(rig->harness) == 0 && rig_messages(rig, GST_MESSAGE_LATENCY) == 0);
  gst_buffer_unref(gst_harness_pull(rig->harness));

  gst_util_set_object_arg(G_OBJECT(rig->element), "deinterlace", "always");
  clip_push(rig, TOP_FIRST, 1, 4);
  fail_unless(gst_harness_query_latency(rig->harness) == 2 * FIELD_TIME && rig_messages(rig, GST_MESSAGE_LATENCY) == 1);
  for (int moment = 2; moment < 6; moment++)
    gst_buffer_unref(clip_pull(rig, TOP_FIRST, moment, 2, 8));

  gst_util_set_object_arg(G_OBJECT(rig->element), "deinterlace", "never");
  clip_push(rig, TOP_FIRST, 4, 5);
  fail_unless(gst_harness_query_latency(rig->harness) == 0 && rig_messages(rig, GST_MESSAGE_LATENCY) == 2);
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 2);
  for (guint number = 3; number < 5; number++) {
    g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);
    fail_unless(GST_BUFFER_PTS(output) == 2 * FIELD_TIME * number && GST_BUFFER_DURATION(output) == 2 * FIELD_TIME);
    fail_unless(GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_INTERLACED));
  }
}
GST_END_TEST

static GstPadProbeReturn flush_instead(GstPad *pad, GstPadProbeInfo *info, gpointer rig)
{
  gst_pad_remove_probe(pad, info->id);
  rig_flush(rig);
  return GST_PAD_PROBE_DROP;
}

/* The frame that waited goes out first, while the element already has the next. */
GST_START_TEST(a_seek_from_a_callback_drops_the_buffer_that_was_on_its_way)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscscale deinterlace=always");

  rig_set_caps(rig, make_caps("I420", WIDTH, HEIGHT, NULL), make_caps("NV12", WIDTH, HEIGHT, NULL));
  rig_push_frames(rig, 0, 1);
  gst_pad_add_probe(rig->element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, flush_instead, rig, NULL);
  gst_util_set_object_arg(G_OBJECT(rig->element), "deinterlace", "never");
  rig_push_frames(rig, 1, 1);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 0);
  rig_push_frames(rig, 2, 1);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 1);
}
GST_END_TEST

GST_START_TEST(a_tag_turns_interlaced_frames_where_downstream_takes_progressive_ones)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcscscale");
  GstCaps *in = make_caps("I420", WIDTH, HEIGHT, WOVEN);

  rig->in = info_of(in);
  gst_harness_set_caps(rig->harness, in, gst_caps_from_string(__i__ ? "video/x-raw," WOVEN : "video/x-raw"));
  gst_harness_push_event(rig->harness,
                         gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
  clip_push(rig, BOTTOM_FIRST, 0, 2);
  end_stream(rig);
  GstVideoInfo out = pad_info(rig->output);
  fail_unless(out.width == (__i__ ? WIDTH : HEIGHT) && GST_VIDEO_INFO_IS_INTERLACED(&out) == __i__);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 2);
}
GST_END_TEST

/* Takes `parent`. */
static GstBuffer *child_of(GstBuffer *parent)
{
  GstBuffer *child = gst_buffer_copy(parent);

  gst_buffer_add_parent_buffer_meta(child, parent);
  gst_buffer_unref(parent);
  return child;
}

/* It is one block that is written again after each push, a pool's only buffer, or a copy that keeps that buffer. */
GST_START_TEST(upstream_gets_back_the_memory_that_it_cannot_spare)
{
  g_autoptr(Rig) rig = start_in_c("", TOP_FIRST, 50);
  g_autofree guint8 *block = g_malloc(rig->in.size);
  g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
  GstStructure *config = gst_buffer_pool_get_config(pool);
  GstBufferPoolAcquireParams at_once = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
  guint least;

  g_autoptr(GstQuery) answer = rig_query_allocation(rig);
  gst_query_parse_nth_allocation_pool(answer, 0, NULL, NULL, &least, NULL);
  fail_unless_equals_uint64(least, 3 + 2);

  gst_buffer_pool_config_set_params(config, NULL, (guint)rig->in.size, 1, 1);
  fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  for (int number = 0; number < 4; number++) {
    g_autoptr(GstBuffer) drawn = clip_buffer(rig, TOP_FIRST, number, NULL);
    GstBuffer *buffer = __i__ ? NULL : gst_buffer_new_wrapped_full(0, block, rig->in.size, 0, rig->in.size, NULL, NULL);
    fail_unless(buffer || gst_buffer_pool_acquire_buffer(pool, &buffer, &at_once) == GST_FLOW_OK);
    gst_buffer_extract(drawn, 0, block, rig->in.size);
    if (__i__)
      gst_buffer_fill(buffer, 0, block, rig->in.size);
    if (__i__ == 2)
      buffer = child_of(buffer);
    gst_harness_push(rig->harness, buffer);
  }
  end_stream(rig);
  expect_run(rig, TOP_FIRST, 0, 8);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

GST_START_TEST(a_bad_buffer_is_an_error_that_costs_no_other_frame)
{
  g_autoptr(Rig) rig = start_in_c("", TOP_FIRST, 50);

  clip_push(rig, TOP_FIRST, 0, 2);
  fail_unless_equals_int(gst_harness_push(rig->harness, gst_buffer_new_allocate(NULL, 10, NULL)), GST_FLOW_ERROR);
  rig_expect_error(rig, "The buffer has 10 bytes");
  clip_push(rig, TOP_FIRST, 3, 5);
  end_stream(rig);
  expect_run(rig, TOP_FIRST, 0, 4);
  expect_run(rig, TOP_FIRST, 6, 10);
}
GST_END_TEST

GST_START_TEST(a_decoders_padding_is_cropped_and_not_read)
{
  g_autoptr(Rig) rig = start_in_c("", TOP_FIRST, 50);
  g_autoptr(GstCaps) caps = make_caps("I420", WIDTH + 16, HEIGHT + 8, scan_caps(TOP_FIRST));
  GstVideoInfo padded = info_of(caps);

  for (int number = 0; number < 3; number++) {
    g_autoptr(GstBuffer) drawn = clip_buffer(rig, TOP_FIRST, number, NULL);
    g_autoptr(Picture) shown = frame_read(drawn, &rig->in), all = picture_noise(&padded, (guint32)number);
    for (int c = 0; c < 3; c++)
      for (int y = 0; y < shown->c[c].height; y++)
        memcpy(plane_at(&all->c[c], 0, y), plane_at(&shown->c[c], 0, y), (gsize)shown->c[c].width * sizeof(double));
    GstBuffer *buffer = frame_of(all, &padded, &(Storage){.guarded = TRUE});
    frame_crop(buffer, &(GstVideoRectangle){0, 0, WIDTH, HEIGHT});
    gst_harness_push(rig->harness, buffer);
  }
  end_stream(rig);
  expect_run(rig, TOP_FIRST, 0, 6);
}
GST_END_TEST

/* Of the whole frame, and of an object. */
GST_START_TEST(tensors_are_made_of_deinterlaced_frames)
{
  static const Shape shape = {30, 18};
  Scan scan = __i__ % 2 ? ALTERNATE : TOP_FIRST;
  g_autofree char *launch = g_strdup_printf(TENSOR_KERNELS " width=30 height=18 add-borders=false regions=%s",
                                            __i__ < 2 ? "frame" : "objects");
  g_autoptr(Rig) rig = rig_new_full(launch, __i__ == 2);
  int step = __i__ < 2 ? 2 : 1;

  if (__i__ != 2)
    hide_devices();
  rig_set_tensor_caps(rig, make_caps("I420", WIDTH, HEIGHT, scan_caps(scan)),
                      step == 1 ? "other/tensors,framerate=50/1" : NULL);
  GstVideoInfo whole = rig_whole_info(rig);
  for (int number = 0; number < (scan == ALTERNATE ? 6 : 3); number++)
    gst_harness_push(rig->harness,
                     frame_mark(clip_buffer(rig, scan, number, NULL), &(GstVideoRectangle){3, 5, 40, 17}, 1));
  end_stream(rig);
  fail_unless_equals_int((int)gst_harness_buffers_in_queue(rig->harness), 6 / step);
  for (int moment = 0; moment < 6; moment += step) {
    g_autoptr(GstBuffer) tensor = gst_harness_pull(rig->harness);
    g_autoptr(Picture) frame = clip_deinterlaced(&whole, scan, moment, 0, 6);
    fail_unless(tensor_distance(tensor, &shape, 0, frame, &whole, &(Recipe){0}) <= FLOAT_TOLERANCE);
    fail_unless_equals_uint64(GST_BUFFER_PTS(tensor), (guint)moment * FIELD_TIME);
  }
}
GST_END_TEST

void add_fields_tests(TCase *tests)
{
  tcase_add_loop_test(tests, the_caps_and_the_properties_decide, 0, G_N_ELEMENTS(choices));
  tcase_add_test(tests, upstream_may_choose_fields_but_is_offered_frames_first);
  tcase_add_loop_test(tests, times_timecodes_and_captions_are_right_at_both_rates, 0, 2 * N_SCANS);
  tcase_add_test(tests, a_stream_without_a_rate_goes_by_its_timestamps);
  tcase_add_loop_test(tests, the_field_order_can_be_told, 0, 3);
  tcase_add_loop_test(tests, each_buffer_of_a_mixed_stream_goes_by_its_flags, 0, 2);
  tcase_add_loop_test(tests, nothing_is_mixed_across_a_break, 0, N_BREAKS);
  tcase_add_test(tests, a_frame_by_itself_comes_out_without_combs);
  tcase_add_test(tests, tags_repeated_caps_and_a_new_pool_cost_no_field_its_neighbours);
  tcase_add_test(tests, a_stream_that_plays_backwards_shows_its_fields_backwards);
  tcase_add_test(tests, the_delay_is_reported_only_while_deinterlacing_and_no_frame_is_lost_in_between);
  tcase_add_test(tests, a_seek_from_a_callback_drops_the_buffer_that_was_on_its_way);
  tcase_add_loop_test(tests, a_tag_turns_interlaced_frames_where_downstream_takes_progressive_ones, 0, 2);
  tcase_add_loop_test(tests, upstream_gets_back_the_memory_that_it_cannot_spare, 0, 3);
  tcase_add_test(tests, a_bad_buffer_is_an_error_that_costs_no_other_frame);
  tcase_add_test(tests, a_decoders_padding_is_cropped_and_not_read);
  tcase_add_loop_test(tests, tensors_are_made_of_deinterlaced_frames, 0, 4);
}
