/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What works with any plain transform works with this one, both while the stream is idle and while frames overlap. */
#include "suites.h"

#include "support/player.h"

#define I420 "video/x-raw,format=I420"
#define SMALL_BGRX "video/x-raw,format=BGRx,width=64,height=48"

/* Longer than a deferred frame waits for its successor. */
enum { LONG_PAUSE = 120000 };

static Player *play(gboolean overlaps)
{
  faulty_set(overlaps ? SLOW_DEVICE : (Faults){0});
  Player *player = player_new(&(PlayerSetup){KERNELS, .seems_live = !overlaps});

  fail_unless(!overlaps || player_await_overlap(player));
  return player;
}

GST_START_TEST(the_next_element_is_replaced_without_loss)
{
  g_autoptr(Player) player = play(__i__ > 0);

  player_swap_filter(player, "videobalance", I420, __i__ == 1 ? 0 : LONG_PAUSE);
  player_expect_caps(player, I420);
}
GST_END_TEST

GST_START_TEST(the_element_is_replaced_without_loss)
{
  KEEP_DEVICE_OPEN;
  g_autoptr(Player) player = play(__i__ / PLAYER_N_PROBES);

  for (PlayerOrder order = 0; order < PLAYER_N_ORDERS; order++) {
    fail_unless(__i__ < PLAYER_N_PROBES || player_await_overlap(player));
    player_replace_converter(player, (PlayerProbe)(__i__ % PLAYER_N_PROBES), order);
    player_await_frames(player, 3);
  }
}
GST_END_TEST

GST_START_TEST(an_unlink_of_the_sink_pad_drains)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);

  rig_warm_to_overlap(rig);
  rig_hold_frames(rig, 0, 2);
  faulty_set(SLOW_DEVICE);
  fail_unless(gst_pad_unlink(rig->harness->srcpad, rig->element->sinkpads->data));
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 2);
  rig_expect_frames(rig, 0, 2);
}
GST_END_TEST

static GstPadProbeReturn count_frame(GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  g_atomic_int_inc((gint *)count);
  return GST_PAD_PROBE_OK;
}

typedef struct {
  GstPad *feeder;
  gint sent, received, held; /* atomic; the last is -1 until the feeder has been idle */
} Tally;

static GstPadProbeReturn note_held(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Tally *tally = data;

  g_atomic_int_set(&tally->held, g_atomic_int_get(&tally->sent) - g_atomic_int_get(&tally->received));
  return GST_PAD_PROBE_REMOVE;
}

static GstPadProbeReturn await_idle_feeder(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Tally *tally = data;

  if (g_atomic_int_get(&tally->sent) - g_atomic_int_get(&tally->received) < 2)
    return GST_PAD_PROBE_OK;
  gst_pad_add_probe(tally->feeder, GST_PAD_PROBE_TYPE_IDLE, note_held, tally, NULL);
  return GST_PAD_PROBE_REMOVE;
}

/* The frames overlap in this bin, because it has a thread of its own. */
GST_START_TEST(no_frame_is_held_when_a_pad_further_upstream_goes_idle)
{
  GstElement *pipeline = pipeline_new("videotestsrc ! ( queue ! capsfilter name=feeder caps=" SMALL_BGRX
                                      " ! ( identity ) ! " KERNELS " ! " I420 " ! identity ) ! fakesink name=sink");
  g_autoptr(GstElement) feeder = gst_bin_get_by_name(GST_BIN(pipeline), "feeder"),
                        sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  Tally tally = {feeder->srcpads->data, .held = -1};

  faulty_set(SLOW_DEVICE);
  gst_pad_add_probe(tally.feeder, GST_PAD_PROBE_TYPE_BUFFER, count_frame, &tally.sent, NULL);
  gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_frame, &tally.received, NULL);
  gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, await_idle_feeder, &tally, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  AWAIT(g_atomic_int_get(&tally.held) >= 0);
  pipeline_free(pipeline);
  fail_unless_equals_int(tally.held, 0);
}
GST_END_TEST

/* textoverlay's pad for subtitles is not linked, and never was. */
GST_START_TEST(frames_overlap_behind_an_element_with_an_unused_input)
{
  GstElement *pipeline = pipeline_new("videotestsrc ! " SMALL_BGRX " ! textoverlay name=feeder text=Live ! " KERNELS
                                      " ! " I420 " ! fakesink name=sink");
  g_autoptr(GstElement) feeder = gst_bin_get_by_name(GST_BIN(pipeline), "feeder"),
                        sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  Tally tally = {feeder->srcpads->data};

  faulty_set(SLOW_DEVICE);
  gst_pad_add_probe(tally.feeder, GST_PAD_PROBE_TYPE_BUFFER, count_frame, &tally.sent, NULL);
  gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_frame, &tally.received, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  AWAIT(g_atomic_int_get(&tally.sent) - g_atomic_int_get(&tally.received) >= 2);
  pipeline_free(pipeline);
}
GST_END_TEST

enum { FRAMES_THROUGH_BIN = 30 };

/* Runs before the feeder gets the frame, so the pads around the bin are idle. */
static GstPadProbeReturn take_bin_out(GstPad *pad, GstPadProbeInfo *info, gpointer pipeline)
{
  if (GST_BUFFER_OFFSET(info->data) < FRAMES_THROUGH_BIN)
    return GST_PAD_PROBE_OK;
  g_autoptr(GstElement) feeder = gst_bin_get_by_name(pipeline, "feeder"), bin = gst_bin_get_by_name(pipeline, "filter"),
                        sink = gst_bin_get_by_name(pipeline, "sink");

  gst_bin_remove(pipeline, bin);
  gst_element_set_state(bin, GST_STATE_NULL);
  fail_unless(gst_element_link(feeder, sink));
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST(a_bin_around_the_element_is_taken_out_without_loss)
{
  static const char *const filters[] = {KERNELS, "identity ! ( " KERNELS " )",
                                        "funnel name=f videotestsrc num-buffers=0 ! " SMALL_BGRX " ! f. f. ! " KERNELS};
  GstElement *pipeline = pipeline_new("videotestsrc num-buffers=%d ! capsfilter name=feeder caps=" SMALL_BGRX
                                      " ! bin.( name=filter %s ! " I420 " ! identity ) ! fakesink name=sink",
                                      2 * FRAMES_THROUGH_BIN, filters[__i__]);
  g_autoptr(GstElement) feeder = gst_bin_get_by_name(GST_BIN(pipeline), "feeder"),
                        sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  gint count = 0;

  faulty_set(SLOW_DEVICE);
  gst_pad_add_probe(feeder->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, take_bin_out, pipeline, NULL);
  gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_frame, &count, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  pipeline_await_end(pipeline);
  pipeline_free(pipeline);
  fail_unless_equals_int(count, 2 * FRAMES_THROUGH_BIN);
}
GST_END_TEST

GST_START_TEST(eos_from_the_sinks_callback_ends_the_stream)
{
  g_autoptr(Player) player = play(__i__);

  player_end_from_sink(player, LONG_PAUSE);
}
GST_END_TEST

GST_START_TEST(a_snapshot_is_one_picture_and_ends_the_stream)
{
  static const char *const enders[] = {"jpegenc snapshot=true", "identity eos-after=2", "identity eos-after=40"};
  static const gint pictures[] = {1, 1, 39};
  GstElement *pipeline =
      pipeline_new("videotestsrc ! " SMALL_BGRX " ! " KERNELS " ! " I420 " ! %s ! fakesink name=sink", enders[__i__]);
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  gint count = 0;

  faulty_set(SLOW_DEVICE);
  gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_frame, &count, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  pipeline_await_end(pipeline);
  pipeline_free(pipeline);
  fail_unless_equals_int(count, pictures[__i__]);
}
GST_END_TEST

/* So that a push meets a sink that has stopped, while the converter has not. */
static GstBusSyncReply pause_after_sink(GstBus *bus, GstMessage *message, gpointer unused)
{
  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_STATE_CHANGED &&
      g_str_has_prefix(GST_MESSAGE_SRC_NAME(message), "fakesink"))
    g_usleep(LONG_PAUSE);
  return GST_BUS_PASS;
}

GST_START_TEST(stopping_the_pipeline_loses_frames_without_a_warning)
{
  g_autoptr(Player) player = play(TRUE);

  gst_bus_set_sync_handler(GST_ELEMENT_BUS(player_pipeline(player)), pause_after_sink, NULL, NULL);
  gst_element_set_state(player_pipeline(player), GST_STATE_READY);
  g_autoptr(GstMessage) warning = gst_bus_pop_filtered(GST_ELEMENT_BUS(player_pipeline(player)), GST_MESSAGE_WARNING);
  fail_if(warning);
}
GST_END_TEST

/* Its pads go one by one, and each is unlinked as it goes. */
GST_START_TEST(an_element_may_be_freed_while_it_is_linked)
{
  g_autoptr(GstElement) before = gst_element_factory_make("identity", NULL),
                        after = gst_element_factory_make("identity", NULL);
  GstElement *element = gst_element_factory_make("clcsc", NULL);

  fail_unless(gst_element_link_many(before, element, after, NULL));
  gst_object_unref(element);
  fail_if(gst_pad_is_linked(after->sinkpads->data));
}
GST_END_TEST

void add_neighbours_tests(TCase *tests)
{
  tcase_add_loop_test(tests, the_next_element_is_replaced_without_loss, 0, 3);
  tcase_add_loop_test(tests, the_element_is_replaced_without_loss, 0, 2 * PLAYER_N_PROBES);
  tcase_add_test(tests, an_unlink_of_the_sink_pad_drains);
  tcase_add_test(tests, no_frame_is_held_when_a_pad_further_upstream_goes_idle);
  tcase_add_test(tests, frames_overlap_behind_an_element_with_an_unused_input);
  tcase_add_loop_test(tests, a_bin_around_the_element_is_taken_out_without_loss, 0, 3);
  tcase_add_loop_test(tests, eos_from_the_sinks_callback_ends_the_stream, 0, 2);
  tcase_add_loop_test(tests, a_snapshot_is_one_picture_and_ends_the_stream, 0, 3);
  tcase_add_test(tests, an_element_may_be_freed_while_it_is_linked);
  tcase_add_test(tests, stopping_the_pipeline_loses_frames_without_a_warning);
}
