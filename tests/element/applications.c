/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What applications do to a playing pipeline, one thing at a time. */
#include "suites.h"

#include "support/player.h"

#define SCALER SCALING_KERNELS " add-borders=false"
#define I420 "video/x-raw,format=I420"
#define SMALLER "video/x-raw,format=NV12,width=30,height=14"

static const char *const converters[] = {KERNELS, KERNELS " max-in-flight=1"};

static void set_caps(Player *player, gpointer caps)
{
  player_set_caps(player, caps);
}

/* On a slow device, where frames overlap unless they cannot. */
static Player *play_flat_out(const PlayerSetup *setup)
{
  faulty_set(SLOW_DEVICE);
  Player *player = player_new(setup);

  if (!strstr(setup->converter, "max-in-flight=1") && setup->source_buffers != 2)
    fail_unless(player_await_overlap(player));
  return player;
}

GST_START_TEST(caps_change_behind_a_filter_and_every_frame_arrives)
{
  /* Otherwise videorate drops the frame that it holds when its caps change, behind any converter. */
  static const char *const filters[] = {"videorate drop-only=true", "videobalance", "videoflip"};
  g_autoptr(Player) player = play_flat_out(&(PlayerSetup){SCALER, filters[__i__]});

  player_act_in_sink(player, set_caps, (gpointer)I420);
  player_expect_caps(player, I420);
  fail_unless(player_await_overlap(player));
  player_act_in_sink(player, set_caps, (gpointer)SMALLER);
  player_expect_caps(player, SMALLER);
}
GST_END_TEST

GST_START_TEST(a_caps_change_does_not_starve_a_fixed_pool)
{
  g_autoptr(Player) player = play_flat_out(&(PlayerSetup){KERNELS, "videobalance", .source_buffers = (guint)__i__});

  player_act_in_sink(player, set_caps, (gpointer)I420);
  player_expect_caps(player, I420);
}
GST_END_TEST

GST_START_TEST(frames_in_flight_are_converted_again_without_more_input)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstCaps) other = make_caps("I420", rig->in.width, rig->in.height, NULL);

  rig_warm_to_overlap(rig);
  rig_hold_frames(rig, 1, 2);
  gst_harness_set_sink_caps(rig->harness, gst_caps_ref(other));
  faulty_set((Faults){0});
  rig->out = info_of(other);
  rig_expect_frames(rig, 1, 2);
  rig_drain(rig);
  fail_unless_equals_uint64(element_count(rig->element, "frames-copied") +
                                element_count(rig->element, "frames-in-place") +
                                element_count(rig->element, "frames-registered"),
                            element_count(rig->element, "frames"));
}
GST_END_TEST

GST_START_TEST(caps_that_cannot_be_met_are_an_error)
{
  g_autoptr(Rig) rig = rig_start_small(converters[__i__]);

  if (__i__ == 0)
    rig_warm_to_overlap(rig);
  rig_push_pooled_frames(rig, 0, 2);
  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw,width=2");
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 2)), GST_FLOW_NOT_NEGOTIATED);
  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw,format=NV12");
  rig_push_frames(rig, 3, 1);
  rig_expect_frames(rig, 0, 2);
  rig_expect_frames(rig, 3, 1);
}
GST_END_TEST

GST_START_TEST(a_relink_to_another_format_costs_at_most_a_frame)
{
  g_autoptr(Player) player = play_flat_out(&(PlayerSetup){converters[__i__ / 2]});

  player_relink(player, __i__ % 2 ? GST_PAD_PROBE_TYPE_IDLE : GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM, NULL, I420);
  player_expect_caps(player, I420);
}
GST_END_TEST

static void seek(Player *player, gpointer unused)
{
  player_seek(player, 1000);
}

GST_START_TEST(a_seek_from_inside_the_push_returns)
{
  g_autoptr(Player) player = play_flat_out(&(PlayerSetup){converters[__i__]});

  player_act_instead_of_push(player, seek, NULL);
  player_await_frames(player, 10);
}
GST_END_TEST

static void stop_converter(Player *player, gpointer unused)
{
  fail_unless_equals_int(gst_element_set_state(player_converter(player), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
}

GST_START_TEST(a_stop_from_inside_the_push_returns_and_the_element_starts_again)
{
  g_autoptr(Player) player = play_flat_out(&(PlayerSetup){converters[__i__]});

  player_act_instead_of_push(player, stop_converter, NULL);
  player_set_state(player, GST_STATE_NULL);
  player_set_state(player, GST_STATE_PLAYING);
  player_await_frames(player, 10);
}
GST_END_TEST

typedef struct {
  GstElement *element;
  GstMessageType type;
  gint armed, stopped; /* atomic */
} Stopper;

static GstBusSyncReply stop_on_message(GstBus *bus, GstMessage *message, gpointer data)
{
  Stopper *stopper = data;

  if (GST_MESSAGE_TYPE(message) == stopper->type && g_atomic_int_compare_and_exchange(&stopper->armed, TRUE, FALSE)) {
    gst_element_set_state(stopper->element, GST_STATE_NULL);
    g_atomic_int_set(&stopper->stopped, TRUE);
  }
  return GST_BUS_PASS;
}

static GstPadProbeReturn post_error(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GST_ELEMENT_ERROR(GST_PAD_PARENT(pad), STREAM, FAILED, (NULL), (NULL));
  return GST_PAD_PROBE_DROP;
}

/* On the caller's thread, and on the helper. The source is the test's own: a task cannot be stopped from its thread. */
GST_START_TEST(a_sync_handler_stops_the_pipeline)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS " ! identity name=next");
  g_autoptr(GstElement) next = gst_bin_get_by_name(GST_BIN(rig->element), "next");
  Stopper stopper = {rig->element, GST_MESSAGE_ERROR, .armed = TRUE};

  gst_bus_set_sync_handler(rig->bus, stop_on_message, &stopper, NULL);
  rig_warm_to_overlap(rig);
  rig_hold_frames(rig, 0, 2);
  gst_pad_add_probe(next->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, post_error, NULL, NULL);
  faulty_set(SLOW_DEVICE);
  if (__i__ == 0)
    gst_harness_push(rig->harness, rig_pooled_frame(rig, 2));
  AWAIT(g_atomic_int_get(&stopper.stopped));
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 3)), GST_FLOW_FLUSHING);
  fail_unless_equals_int(gst_element_set_state(rig->element, GST_STATE_PLAYING), GST_STATE_CHANGE_SUCCESS);
}
GST_END_TEST

/* The first comes while it is given caps, and the second while it finishes a frame. */
GST_START_TEST(a_sync_handler_stops_the_element_on_its_own_message)
{
  g_autoptr(Rig) rig = rig_new(__i__ / 2 ? "clcsc max-in-flight=1" : "clcsc");
  Stopper stopper = {rig->element, __i__ % 2 ? GST_MESSAGE_WARNING : GST_MESSAGE_ELEMENT, .armed = TRUE};
  g_autoptr(GstCaps) in = make_caps("BGRx", 70, 18, NULL);

  gst_bus_set_sync_handler(rig->bus, stop_on_message, &stopper, NULL);
  rig->in = info_of(in);
  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw,format=NV12");
  gst_harness_set_src_caps(rig->harness, gst_caps_ref(in));
  faulty_set((Faults){.events_fail = TRUE});
  for (guint i = 0; i < 3; i++)
    gst_harness_push(rig->harness, rig_frame(rig, i));
  AWAIT(g_atomic_int_get(&stopper.stopped));
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 3)), GST_FLOW_FLUSHING);
}
GST_END_TEST

static gpointer flush_upstream(gpointer data)
{
  Rig *rig = data;

  gst_pad_push_event(rig->harness->sinkpad, gst_event_new_flush_start());
  gst_pad_push_event(rig->harness->sinkpad, gst_event_new_flush_stop(FALSE));
  return NULL;
}

GST_START_TEST(a_flush_from_the_sink_returns_and_the_stream_goes_on)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  GstSegment segment;

  rig_push_frames(rig, 0, 1);
  rig_expect_frames(rig, 0, 1);
  guint events = gst_harness_upstream_events_received(rig->harness);
  GThread *sink = g_thread_new("sink", flush_upstream, rig);
  AWAIT(gst_harness_upstream_events_received(rig->harness) == events + 2);
  g_thread_join(sink);
  gst_segment_init(&segment, GST_FORMAT_TIME);
  gst_harness_push_event(rig->harness, gst_event_new_segment(&segment));
  rig_push_frames(rig, 1, 1);
  rig_expect_frames(rig, 1, 1);
}
GST_END_TEST

GST_START_TEST(a_short_stream_into_nothing_is_an_error)
{
  GstElement *pipeline = pipeline_new("videotestsrc num-buffers=%d ! video/x-raw,format=BGRx ! " KERNELS
                                      " ! capsfilter caps=video/x-raw,format=NV12  fakesink",
                                      __i__);
  g_autoptr(GstMessage) error = NULL;
  const GstStructure *details = NULL;
  gint flow = 0;

  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  AWAIT((error = gst_bus_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_MESSAGE_ERROR)));
  gst_message_parse_error_details(error, &details);
  fail_unless(gst_structure_get_int(details, "flow-return", &flow) && flow == GST_FLOW_NOT_LINKED);
  pipeline_free(pipeline);
}
GST_END_TEST

static void push_with_alpha(Rig *rig, guint number)
{
  g_object_set(rig->element, "alpha-value", (255 - number) / 255.0, "dither", GST_VIDEO_DITHER_BAYER, NULL);
  rig_push_pooled_frames(rig, number, 1);
}

/* With the device held, a frame can be started only if nothing waits for those ahead of it. */
GST_START_TEST(a_fade_neither_drains_nor_rebuilds_and_each_frame_has_its_own_value)
{
  g_autoptr(Rig) rig =
      rig_new(__i__ ? SCALER " alpha-mode=set max-in-flight=7" : KERNELS " alpha-mode=set max-in-flight=7");

  rig_set_caps(rig, make_caps("RGBA", 70, 18, NULL), make_caps("RGBA", __i__ ? 35 : 70, 18, NULL));
  g_object_set(rig->element, "alpha-value", 0.5, "dither", GST_VIDEO_DITHER_BAYER, NULL);
  rig_warm_to_overlap(rig);
  guint kernels = faulty_calls("clCreateKernel");
  faulty_set(HELD_DEVICE);
  for (guint i = 0; i < 6; i++)
    push_with_alpha(rig, i);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 0);
  faulty_set((Faults){0});
  for (guint i = 0; i < 6; i++) {
    g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);
    g_autoptr(Picture) got = frame_read(output, &rig->out);
    fail_unless(got->c[ALPHA].at[0] == 255 - i, "frame %u has an alpha of %g", i, got->c[ALPHA].at[0]);
  }
  fail_unless_equals_uint64(faulty_calls("clCreateKernel"), kernels);
}
GST_END_TEST

static GstPadProbeReturn drain_and_bypass(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstElement *converter = data, *pipeline = GST_ELEMENT_PARENT(converter);
  g_autoptr(GstPad) next = gst_pad_get_peer(converter->srcpads->data);
  g_autoptr(GstQuery) drain = gst_query_new_drain();
  GstElement *other = gst_element_factory_make("videoconvert", NULL);

  gst_pad_query(converter->sinkpads->data, drain);
  gst_element_set_state(converter, GST_STATE_NULL);
  gst_bin_remove(GST_BIN(pipeline), converter);
  gst_bin_add(GST_BIN(pipeline), other);
  fail_unless(gst_pad_link(other->srcpads->data, next) == GST_PAD_LINK_OK);
  gst_element_sync_state_with_parent(other);
  fail_unless(gst_pad_link(pad, other->sinkpads->data) == GST_PAD_LINK_OK);
  return GST_PAD_PROBE_REMOVE;
}

static GstPadProbeReturn count_slowly(GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_inc((gint *)count);
  g_usleep(2000);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(a_drained_element_is_taken_out_without_loss)
{
  GstElement *pipeline =
      pipeline_new("videotestsrc num-buffers=200 ! video/x-raw,format=BGRx,width=64,height=48 ! " KERNELS
                   " name=converter ! video/x-raw,format=NV12 ! fakesink name=sink");
  g_autoptr(GstElement) converter = gst_bin_get_by_name(GST_BIN(pipeline), "converter"),
                        sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_autoptr(GstPad) feeder = gst_pad_get_peer(converter->sinkpads->data);
  gint frames = 0;

  faulty_set(SLOW_DEVICE);
  gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_slowly, &frames, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  AWAIT(g_atomic_int_get(&frames) >= 10);
  gst_pad_add_probe(feeder, GST_PAD_PROBE_TYPE_IDLE, drain_and_bypass, converter, NULL);
  pipeline_await_end(pipeline);
  pipeline_free(pipeline);
  fail_unless_equals_int(frames, 200);
  fail_unless(element_count(converter, "frames") < 200);
}
GST_END_TEST

void add_applications_tests(TCase *tests)
{
  tcase_add_loop_test(tests, caps_change_behind_a_filter_and_every_frame_arrives, 0, 3);
  tcase_add_loop_test(tests, a_caps_change_does_not_starve_a_fixed_pool, 2, 5);
  tcase_add_test(tests, frames_in_flight_are_converted_again_without_more_input);
  tcase_add_loop_test(tests, caps_that_cannot_be_met_are_an_error, 0, 2);
  tcase_add_loop_test(tests, a_relink_to_another_format_costs_at_most_a_frame, 0, 4);
  tcase_add_loop_test(tests, a_seek_from_inside_the_push_returns, 0, 2);
  tcase_add_loop_test(tests, a_stop_from_inside_the_push_returns_and_the_element_starts_again, 0, 2);
  tcase_add_loop_test(tests, a_sync_handler_stops_the_pipeline, 0, 2);
  tcase_add_loop_test(tests, a_sync_handler_stops_the_element_on_its_own_message, 0, 4);
  tcase_add_test(tests, a_flush_from_the_sink_returns_and_the_stream_goes_on);
  tcase_add_loop_test(tests, a_short_stream_into_nothing_is_an_error, 1, 4);
  tcase_add_loop_test(tests, a_fade_neither_drains_nor_rebuilds_and_each_frame_has_its_own_value, 0, 2);
  tcase_add_test(tests, a_drained_element_is_taken_out_without_loss);
}
