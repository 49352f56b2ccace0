/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whole streams: their ends, their changes and their interruptions. */
#include "suites.h"

#define TEST_SOURCE "videotestsrc ! video/x-raw,format=BGRx,width=320,height=240,framerate=25/1"

GST_START_TEST(a_lone_live_frame_comes_out_at_once)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);

  rig_set_caps(rig, make_caps("BGRx", 70, 18, "framerate=0/1"), make_caps("NV12", 70, 18, "framerate=0/1"));
  rig_push_frames(rig, 0, 1);
  rig_expect_frames(rig, 0, 1);
}
GST_END_TEST

static GstBuffer *marked_frame(Rig *rig, guint number)
{
  g_autoptr(GstCaps) clock = gst_caps_new_empty_simple("timestamp/x-test");
  GstBuffer *input = rig_frame(rig, number);

  GST_BUFFER_OFFSET(input) = number;
  GST_BUFFER_FLAG_SET(input, number % 2 ? GST_BUFFER_FLAG_MARKER : GST_BUFFER_FLAG_DELTA_UNIT);
  gst_buffer_add_reference_timestamp_meta(input, clock, number, 1);
  gst_buffer_add_video_region_of_interest_meta(input, "mark", number % 50, 0, 2, 2);
  return input;
}

static void expect_marks(Rig *rig, guint number)
{
  g_autoptr(GstBuffer) output = gst_harness_try_pull(rig->harness);

  fail_unless(output && rig_is_frame(rig, output, number), "frame %u is missing or wrong", number);
  fail_unless(GST_BUFFER_OFFSET(output) == number && GST_BUFFER_DURATION(output) == 40 * GST_MSECOND);
  fail_unless(GST_BUFFER_FLAG_IS_SET(output, GST_BUFFER_FLAG_MARKER) == (number % 2 == 1));
  fail_unless(gst_buffer_get_reference_timestamp_meta(output, NULL)->timestamp == number);
  fail_unless(gst_buffer_get_video_region_of_interest_meta_id(output, 0)->x == number % 50);
}

GST_START_TEST(every_frame_arrives_before_eos_with_its_own_marks)
{
  static const guint lengths[] = {1, 2, 3, 100};
  g_autoptr(Rig) rig = rig_start_small(KERNELS);

  for (guint round = 0, start = 0; round < 2 * G_N_ELEMENTS(lengths); round++) {
    for (guint i = 0; i < lengths[round / 2]; i++)
      fail_unless_equals_int(gst_harness_push(rig->harness, marked_frame(rig, start + i)), GST_FLOW_OK);
    fail_unless(gst_harness_push_event(rig->harness, gst_event_new_eos()));
    for (guint i = 0; i < lengths[round / 2]; i++)
      expect_marks(rig, start + i);
    fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 0);
    rig_flush(rig);
    start += lengths[round / 2];
  }
}
GST_END_TEST

static GstPadProbeReturn note_caps(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  gst_mini_object_set_qdata(info->data, g_quark_from_static_string("caps"), gst_pad_get_current_caps(pad),
                            (GDestroyNotify)gst_caps_unref);
  return GST_PAD_PROBE_OK;
}

/* Checks a frame against the caps that it left under. */
static void expect_under_own_caps(Rig *rig, GstHarness *harness, guint number)
{
  g_autoptr(GstBuffer) output = gst_harness_pull(harness);

  fail_unless(output, "frame %u is missing", number);
  rig->out = info_of(gst_mini_object_get_qdata(GST_MINI_OBJECT(output), g_quark_from_static_string("caps")));
  fail_unless(rig_is_frame(rig, output, number), "frame %u does not match its caps", number);
}

GST_START_TEST(sizes_and_colorimetry_change_without_a_compile_or_growth)
{
  static const char *const formats[] = {"NV12/bt709", "NV12/bt601", "NV12/1:6:5:1"};
  g_autoptr(Rig) rig = rig_new(KERNELS);
  guint most_objects = 0;

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, note_caps, NULL, NULL);
  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw,format=BGRx");
  for (guint i = 0; i < 150; i++) {
    guint size = i - i / 3;
    g_autoptr(GstCaps) caps =
        make_caps(formats[i % 3], 20 + (int)size, size % 10 == 9 ? 600 : 10 + (int)size % 7, NULL);
    GstVideoInfo before = rig->in;
    gst_harness_set_src_caps(rig->harness, gst_caps_ref(caps));
    rig->in = before;
    for (guint k = 0; i > 0 && k < 2; k++)
      expect_under_own_caps(rig, rig->harness, 2 * (i - 1) + k);
    most_objects = i < 10 ? MAX(most_objects, faulty_live_objects()) : most_objects;
    fail_unless(faulty_live_objects() <= most_objects + 20 &&
                faulty_live_buffer_bytes() <= 8 * (info_of(caps).size * 3 + 8192) + 200000);
    rig->in = info_of(caps);
    rig_push_frames(rig, 2 * i, 2);
  }
  fail_unless_equals_uint64(faulty_calls("clBuildProgram"), 1);
  fail_unless_equals_uint64(rig_count_programs(rig), 1);
}
GST_END_TEST

/* A capsfilter refuses the old format from the moment that it changes, with frames still in flight. */
GST_START_TEST(downstream_asks_for_another_format)
{
  static const char *const formats[] = {"video/x-raw,format=NV12", "video/x-raw,format=I420",
                                        "video/x-raw,format=BGRx"};
  g_autoptr(Rig) rig = rig_new(KERNELS " ! capsfilter name=filter caps=video/x-raw,format=NV12");
  g_autoptr(GstElement) filter = gst_bin_get_by_name(GST_BIN(rig->element), "filter");

  gst_pad_add_probe(rig->harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, note_caps, NULL, NULL);
  rig_set_caps(rig, make_caps("BGRx", 70, 18, NULL), make_caps("NV12", 70, 18, NULL));
  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw");
  for (guint i = 0; i < 6; i++) {
    /* Frames that pass through never overlap. */
    if (i % 3 == 2) {
      rig_push_frames(rig, 0, 2);
    } else {
      rig_warm_to_overlap(rig);
      rig_hold_frames(rig, 0, 2);
    }
    gst_util_set_object_arg(G_OBJECT(filter), "caps", formats[(i + 1) % 3]);
    faulty_set((Faults){0});
    rig_push_frames(rig, 2, 1);
    for (guint k = 0; k < 3; k++)
      expect_under_own_caps(rig, rig->harness, k);
    fail_unless(strstr(formats[(i + 1) % 3], GST_VIDEO_INFO_NAME(&rig->out)));
  }
}
GST_END_TEST

typedef struct {
  GstClockTime segment_start;
  gint frames, stale;
} Watch;

static GstPadProbeReturn watch_for_stale_frames(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Watch *watch = data;
  const GstSegment *segment;

  if (info->type & GST_PAD_PROBE_TYPE_BUFFER) {
    g_atomic_int_add(&watch->stale, GST_BUFFER_PTS(info->data) != watch->segment_start);
    watch->segment_start += 40 * GST_MSECOND;
    g_atomic_int_inc(&watch->frames);
  } else if (GST_EVENT_TYPE(info->data) == GST_EVENT_SEGMENT) {
    gst_event_parse_segment(info->data, &segment);
    watch->segment_start = segment->start;
  }
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(stops_and_seeks_at_random_moments_return_and_leave_no_old_frame)
{
  KEEP_DEVICE_OPEN;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GstElement *pipeline = pipeline_new(TEST_SOURCE " ! " KERNELS " ! video/x-raw,format=NV12 ! fakesink name=sink");
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  Watch watch = {0};

  gst_element_set_state(pipeline, GST_STATE_PAUSED);
  gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, watch_for_stale_frames, &watch, NULL);
  for (int i = 0; i < 200; i++) {
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    if (__i__)
      gst_element_get_state(pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
    g_usleep((gulong)g_rand_int_range(random, 0, 12000));
    gint64 asked_at = g_get_monotonic_time();
    if (__i__)
      fail_unless(gst_element_seek_simple(pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                          g_rand_int_range(random, 0, 999) * GST_SECOND));
    else
      gst_element_set_state(pipeline, GST_STATE_NULL);
    fail_unless(g_get_monotonic_time() - asked_at < 2 * G_TIME_SPAN_SECOND);
    g_autoptr(GstMessage) error = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_ERROR);
    fail_if(error);
  }
  pipeline_free(pipeline);
  fail_unless(watch.frames > 0 && watch.stale == 0, "%d of %d frames were stale", watch.stale, watch.frames);
}
GST_END_TEST

GST_START_TEST(a_tiny_pool_and_a_hoarding_sink_do_not_stall)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstBufferPool) pool = gst_video_buffer_pool_new();
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->srcpad);
  GstStructure *config = gst_buffer_pool_get_config(pool);

  gst_buffer_pool_config_set_params(config, caps, (guint)rig->in.size, 1, 1);
  fail_unless(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
  for (guint i = 0; i < 64; i++) {
    GstBuffer *input = NULL;
    fail_unless_equals_int(gst_buffer_pool_acquire_buffer(pool, &input, NULL), GST_FLOW_OK);
    fail_unless_equals_int(gst_harness_push(rig->harness, rig_draw(rig, input, i)), GST_FLOW_OK);
  }
  rig_expect_frames(rig, 0, 64);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

GST_START_TEST(a_downstream_pool_of_one_does_not_stall)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);

  rig_offer_pool(rig, &(Storage){.guarded = TRUE}, 1);
  gst_harness_set_drop_buffers(rig->harness, TRUE);
  rig_set_caps(rig, make_caps("BGRx", 70, 18, NULL), make_caps("NV12", 70, 18, NULL));
  rig_push_frames(rig, 0, 20);
  rig_drain(rig);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 20);
}
GST_END_TEST

GST_START_TEST(pipelines_come_and_go_around_each_other)
{
  Rig *first = rig_start_small(KERNELS);
  g_autoptr(Rig) second = rig_start_small(KERNELS);

  rig_push_frames(first, 0, 1);
  rig_push_frames(second, 10, 3);
  g_autoptr(GstBuffer) orphan = gst_harness_pull(first->harness);
  rig_push_frames(first, 1, 2);
  rig_free(first);

  g_autoptr(Rig) third = rig_start_small(KERNELS);
  rig_push_frames(third, 20, 3);
  rig_expect_frames(second, 10, 3);
  rig_expect_frames(third, 20, 3);
  fail_unless(faulty_calls("clCreateContext") == 1 && faulty_calls("clBuildProgram") == 1);

  gst_element_set_state(second->element, GST_STATE_NULL);
  gst_element_set_state(third->element, GST_STATE_NULL);
  fail_unless(rig_is_frame(third, orphan, 0));
}
GST_END_TEST

void add_streams_tests(TCase *tests)
{
  tcase_add_test(tests, a_lone_live_frame_comes_out_at_once);
  tcase_add_test(tests, every_frame_arrives_before_eos_with_its_own_marks);
  tcase_add_test(tests, sizes_and_colorimetry_change_without_a_compile_or_growth);
  tcase_add_test(tests, downstream_asks_for_another_format);
  tcase_add_loop_test(tests, stops_and_seeks_at_random_moments_return_and_leave_no_old_frame, 0, 2);
  tcase_add_test(tests, a_tiny_pool_and_a_hoarding_sink_do_not_stall);
  tcase_add_test(tests, a_downstream_pool_of_one_does_not_stall);
  tcase_add_test(tests, pipelines_come_and_go_around_each_other);
}
