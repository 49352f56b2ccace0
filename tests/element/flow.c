/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rules for frames in flight, each with the device held back so that frames really are in flight. */
#include "suites.h"

enum { DEFERRED = 2, DELAY_MS = 15 };

static Rig *start_overlapping(const char *launch)
{
  Rig *rig = rig_start_small(launch);

  rig_warm_to_overlap(rig);
  return rig;
}

static guint received(Rig *rig)
{
  return gst_harness_buffers_received(rig->harness);
}

static GstPadProbeReturn push_slowly(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  g_usleep(DELAY_MS * G_TIME_SPAN_MILLISECOND);
  return GST_PAD_PROBE_OK;
}

static void send_barrier(Rig *rig, int kind)
{
  GstSegment segment;

  gst_segment_init(&segment, GST_FORMAT_TIME);
  if (kind == 0)
    gst_harness_push_event(rig->harness, gst_event_new_gap(0, GST_SECOND));
  else if (kind == 1)
    gst_harness_push_event(rig->harness, gst_event_new_segment(&segment));
  else if (kind == 2)
    gst_harness_push_event(rig->harness,
                           gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("mark")));
  else if (kind == 3)
    rig_drain(rig);
  else if (kind == 4)
    gst_query_unref(rig_query_allocation(rig));
  else
    gst_harness_set_src_caps(rig->harness, make_caps("NV12", rig->in.width, rig->in.height, NULL));
}

/* The last kind changes to passthrough. */
GST_START_TEST(nothing_serialized_overtakes_a_frame)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, push_slowly, NULL, NULL);
  rig_hold_frames(rig, 1, 2);
  faulty_set(SLOW_DEVICE);
  send_barrier(rig, __i__);
  fail_unless_equals_uint64(received(rig), 2);
  rig_expect_frames(rig, 1, 2);
}
GST_END_TEST

GST_START_TEST(flush_and_stop_wait_for_the_device)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS " pinned-memory=false");
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);

  rig_warm_to_overlap(rig);
  faulty_set((Faults){.delay_ms = 20 * DELAY_MS});
  for (guint i = 0; i < DEFERRED; i++)
    gst_harness_push(rig->harness, rig_draw(rig, pool_acquire(pool), i));
  if (__i__)
    gst_element_set_state(rig->element, GST_STATE_READY);
  else
    rig_flush(rig);
  fail_unless_equals_uint64(faulty_commands_held(), 0);
  fail_unless_equals_uint64(received(rig), 0);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

/* A decoder that waits for one of them does not return for the flush, which then never ends. */
GST_START_TEST(the_start_of_a_flush_gives_the_inputs_back)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);
  g_autoptr(GstBuffer) input = rig_pooled_frame(rig, 1);

  rig_hold_frames(rig, 0, 1);
  gst_harness_push(rig->harness, gst_buffer_ref(input));
  gst_harness_push_event(rig->harness, gst_event_new_flush_start());
  faulty_set((Faults){0});
  AWAIT(GST_MINI_OBJECT_REFCOUNT_VALUE(input) == 1);
}
GST_END_TEST

static GstPadProbeReturn start_flush(GstPad *pad, GstPadProbeInfo *info, gpointer rig)
{
  gst_harness_push_event(((Rig *)rig)->harness, gst_event_new_flush_start());
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST(a_call_that_meets_a_flush_keeps_no_input)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);
  g_autoptr(GstBuffer) input = rig_frame(rig, DEFERRED);

  rig_hold_frames(rig, 0, DEFERRED);
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, start_flush, rig, NULL);
  faulty_set(SLOW_DEVICE);
  gst_harness_push(rig->harness, gst_buffer_ref(input));
  fail_unless_equals_int(GST_MINI_OBJECT_REFCOUNT_VALUE(input), 1);
}
GST_END_TEST

static gpointer push_until_refused(gpointer data)
{
  Rig *rig = data;
  GstFlowReturn flow = GST_FLOW_OK;

  while (flow == GST_FLOW_OK)
    flow = gst_pad_push(rig->harness->srcpad, rig_pooled_frame(rig, 1));
  return GINT_TO_POINTER(flow);
}

static GstPadProbeReturn block(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(stopping_wakes_both_threads)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);

  rig_hold_frames(rig, 1, DEFERRED);
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BLOCK | GST_PAD_PROBE_TYPE_BUFFER, block, NULL, NULL);
  faulty_set((Faults){0});
  AWAIT(gst_pad_is_blocking(rig->output));
  GThread *pusher = g_thread_new("pusher", push_until_refused, rig);
  g_usleep(DELAY_MS * G_TIME_SPAN_MILLISECOND);
  fail_unless_equals_int(gst_element_set_state(rig->element, GST_STATE_READY), GST_STATE_CHANGE_SUCCESS);
  fail_unless_equals_int(GPOINTER_TO_INT(g_thread_join(pusher)), GST_FLOW_FLUSHING);
}
GST_END_TEST

GST_START_TEST(a_stopped_element_answers_no_allocation_query)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->srcpad);
  g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);

  fail_unless(gst_pad_set_active(rig->element->sinkpads->data, FALSE));
  fail_if(gst_pad_query(rig->element->sinkpads->data, query));
}
GST_END_TEST

static gboolean next_is_discont(Rig *rig)
{
  g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);

  return GST_BUFFER_IS_DISCONT(output);
}

GST_START_TEST(discont_and_position_are_tracked)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  GstBuffer *marked = rig_frame(rig, 1);
  gint64 position = 0;
  guint64 processed = 0, dropped = 0;

  GST_BUFFER_FLAG_SET(marked, GST_BUFFER_FLAG_DISCONT);
  gst_harness_push(rig->harness, marked);
  rig_push_frames(rig, 2, 1);
  fail_unless(next_is_discont(rig) && !next_is_discont(rig));

  /* Frames 3 and 4 are late. */
  gst_harness_push_upstream_event(rig->harness, gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 0, 170 * GST_MSECOND));
  rig_push_frames(rig, 3, 4);
  fail_unless(next_is_discont(rig) && !next_is_discont(rig));
  fail_unless(gst_pad_query_position(rig->output, GST_FORMAT_TIME, &position) && position == 280 * GST_MSECOND);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_QOS), 2);
  gst_message_parse_qos_stats(rig->messages->pdata[rig->messages->len - 1], NULL, &processed, &dropped);
  fail_unless(processed == 2 && dropped == 2);

  send_barrier(rig, 5);
  gst_harness_push(rig->harness, rig_frame(rig, 7));
  fail_if(next_is_discont(rig), "an old discontinuity came out in passthrough");
}
GST_END_TEST

GST_START_TEST(pull_mode_is_refused)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);
  g_autoptr(GstQuery) query = gst_query_new_scheduling();

  fail_unless(gst_pad_query(rig->output, query));
  fail_if(gst_query_has_scheduling_mode(query, GST_PAD_MODE_PULL));
  fail_if(gst_pad_activate_mode(rig->output, GST_PAD_MODE_PULL, TRUE));
}
GST_END_TEST

static GstPadProbeReturn note_references(GstPad *pad, GstPadProbeInfo *info, gpointer input)
{
  GST_BUFFER_OFFSET(info->data) = (guint64)GST_MINI_OBJECT_REFCOUNT_VALUE(input);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(the_input_is_released_before_the_push)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS " max-in-flight=5");
  g_autoptr(GstBuffer) input = rig_frame(rig, 1);
  g_autoptr(GstQuery) query = rig_query_allocation(rig);
  guint least, most;

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, note_references, input, NULL);
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, gst_buffer_ref(input));
  fail_unless_equals_uint64(GST_BUFFER_OFFSET(output), 1);
  gst_query_parse_nth_allocation_pool(query, 0, NULL, NULL, &least, &most);
  fail_unless(least == 5 && most == 0);
}
GST_END_TEST

GST_START_TEST(frames_in_flight_add_no_latency_and_do_not_hold_up_the_query)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);

  gst_harness_set_upstream_latency(rig->harness, 5 * GST_MSECOND);
  rig_hold_frames(rig, 1, DEFERRED);
  fail_unless_equals_uint64(gst_harness_query_latency(rig->harness), 5 * GST_MSECOND);
  fail_unless_equals_uint64(received(rig), 0);
  faulty_set((Faults){0});
  rig_expect_frames(rig, 1, DEFERRED);
}
GST_END_TEST

typedef struct {
  GObject *element;
  gint named, anonymous; /* atomic */
} LogCounts;

static void count_log_line(GstDebugCategory *category, GstDebugLevel level, const char *file, const char *function,
                           gint line, GObject *object, GstDebugMessage *message, gpointer data)
{
  LogCounts *counts = data;

  if (g_str_has_prefix(gst_debug_category_get_name(category), "clcsc"))
    g_atomic_int_inc(object == counts->element ? &counts->named : &counts->anonymous);
}

GST_START_TEST(the_log_names_the_element_for_every_frame)
{
  enum { FRAMES = 20 };
  static LogCounts counts;
  g_autoptr(Rig) rig = rig_new(KERNELS);

  counts.element = G_OBJECT(rig->element);
  gst_debug_remove_log_function(gst_debug_log_default);
  gst_debug_add_log_function(count_log_line, &counts, NULL);
  gst_debug_set_threshold_for_name("clcsc*", GST_LEVEL_LOG);
  rig_set_caps(rig, make_caps("BGRx", 64, 16, NULL), make_caps("NV12", 64, 16, NULL));
  rig_push_frames(rig, 0, FRAMES);
  rig_drain(rig);
  fail_unless(g_atomic_int_get(&counts.named) >= FRAMES);
  fail_unless_equals_int(g_atomic_int_get(&counts.anonymous), 0);
}
GST_END_TEST

void add_flow_tests(TCase *tests)
{
  tcase_add_loop_test(tests, nothing_serialized_overtakes_a_frame, 0, 6);
  tcase_add_loop_test(tests, flush_and_stop_wait_for_the_device, 0, 2);
  tcase_add_test(tests, the_start_of_a_flush_gives_the_inputs_back);
  tcase_add_test(tests, a_call_that_meets_a_flush_keeps_no_input);
  tcase_add_test(tests, stopping_wakes_both_threads);
  tcase_add_test(tests, a_stopped_element_answers_no_allocation_query);
  tcase_add_test(tests, discont_and_position_are_tracked);
  tcase_add_test(tests, pull_mode_is_refused);
  tcase_add_test(tests, the_input_is_released_before_the_push);
  tcase_add_test(tests, frames_in_flight_add_no_latency_and_do_not_hold_up_the_query);
  tcase_add_test(tests, the_log_names_the_element_for_every_frame);
}
