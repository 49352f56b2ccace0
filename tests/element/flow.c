/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rules for frames in flight, each with the device held back so that frames really are in flight. */
#include "suites.h"

enum { IN_FLIGHT = 3, DELAY_MS = 15 };

/* Its first frame is through, so set-up is over. */
static Rig *start_warm(const char *launch)
{
  Rig *rig = rig_start_small(launch);

  rig_push_frames(rig, 0, 1);
  rig_expect_frames(rig, 0, 1);
  rig_drain(rig);
  return rig;
}

static guint received_since_warm(Rig *rig)
{
  return gst_harness_buffers_received(rig->harness) - 1;
}

GST_START_TEST(pushing_submits_and_returns)
{
  g_autoptr(Rig) rig = start_warm(KERNELS);

  faulty_set((Faults){.function = "clEnqueueNDRangeKernel", .hangs = TRUE});
  rig_push_frames(rig, 1, IN_FLIGHT);
  fail_unless_equals_uint64(faulty_calls_counted(), IN_FLIGHT);
  fail_unless_equals_uint64(received_since_warm(rig), 0);
  faulty_set((Faults){0});
  rig_expect_frames(rig, 1, IN_FLIGHT);
}
GST_END_TEST

static GstPadProbeReturn note_thread(GstPad *pad, GstPadProbeInfo *info, gpointer thread)
{
  g_atomic_pointer_set((GThread **)thread, g_thread_self());
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(one_frame_in_flight_stays_on_the_callers_thread)
{
  g_autoptr(Rig) rig = start_warm(KERNELS " max-in-flight=1");
  GThread *thread = NULL;

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, note_thread, &thread, NULL);
  rig_push_frames(rig, 1, 1);
  fail_unless(thread == g_thread_self());
  rig_expect_frames(rig, 1, 1);
}
GST_END_TEST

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
  g_autoptr(Rig) rig = start_warm(KERNELS);

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, push_slowly, NULL, NULL);
  faulty_set((Faults){.delay_ms = DELAY_MS});
  for (guint kind = 0; kind < 6; kind++) {
    rig_push_frames(rig, 1 + 2 * kind, 2);
    send_barrier(rig, (int)kind);
    fail_unless_equals_uint64(received_since_warm(rig), 2 * kind + 2);
  }
  rig_expect_frames(rig, 1, 12);
}
GST_END_TEST

static void scribble_and_free(gpointer data)
{
  GstMapInfo *bytes = data;

  memset(bytes->data, 0, bytes->size);
  g_free(bytes->data);
  g_free(bytes);
}

GST_START_TEST(flush_and_stop_wait_for_the_device)
{
  g_autoptr(Rig) rig = start_warm(KERNELS " pinned-memory=false");

  faulty_set((Faults){.delay_ms = 10 * DELAY_MS});
  for (guint i = 0; i < IN_FLIGHT; i++) {
    GstMapInfo *bytes = g_memdup2(&(GstMapInfo){.data = g_malloc(rig->in.size), .size = rig->in.size}, sizeof *bytes);
    GstBuffer *input =
        gst_buffer_new_wrapped_full(0, bytes->data, bytes->size, 0, bytes->size, bytes, scribble_and_free);
    gst_harness_push(rig->harness, rig_draw(rig, input, i));
  }
  if (__i__)
    gst_element_set_state(rig->element, GST_STATE_READY);
  else
    rig_flush(rig);
  fail_unless_equals_uint64(faulty_commands_held(), 0);
  fail_unless_equals_uint64(received_since_warm(rig), 0);
}
GST_END_TEST

static gpointer push_until_refused(gpointer data)
{
  Rig *rig = data;
  GstFlowReturn flow = GST_FLOW_OK;

  while (flow == GST_FLOW_OK)
    flow = gst_pad_push(rig->harness->srcpad, rig_frame(rig, 1));
  return GINT_TO_POINTER(flow);
}

static GstPadProbeReturn block(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(stopping_wakes_both_threads)
{
  g_autoptr(Rig) rig = start_warm(KERNELS);

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BLOCK | GST_PAD_PROBE_TYPE_BUFFER, block, NULL, NULL);
  faulty_set((Faults){.function = "clEnqueueNDRangeKernel"});
  GThread *pusher = g_thread_new("pusher", push_until_refused, rig);
  AWAIT(faulty_calls_counted() == IN_FLIGHT + 1);
  fail_unless_equals_int(gst_element_set_state(rig->element, GST_STATE_READY), GST_STATE_CHANGE_SUCCESS);
  fail_unless_equals_int(GPOINTER_TO_INT(g_thread_join(pusher)), GST_FLOW_FLUSHING);
}
GST_END_TEST

GST_START_TEST(a_stopped_element_answers_no_allocation_query)
{
  g_autoptr(Rig) rig = start_warm(KERNELS);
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
  g_autoptr(Rig) rig = start_warm(KERNELS);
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
  fail_unless(processed == 3 && dropped == 2);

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
  g_autoptr(Rig) rig = start_warm(KERNELS " max-in-flight=5");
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

static GstPadProbeReturn answer_once(GstPad *pad, GstPadProbeInfo *info, gpointer flow)
{
  if (GST_BUFFER_PTS(info->data) != 40 * GST_MSECOND)
    return GST_PAD_PROBE_OK;
  gst_buffer_unref(info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GPOINTER_TO_INT(flow);
  return GST_PAD_PROBE_HANDLED;
}

/* Frame 1 gets `flow` from downstream, after its own push has returned. */
static Rig *start_with_stored_flow(GstFlowReturn flow)
{
  Rig *rig = start_warm(KERNELS);

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, answer_once, GINT_TO_POINTER(flow), NULL);
  faulty_set((Faults){.hangs = TRUE});
  rig_push_frames(rig, 1, 1);
  faulty_set((Faults){.delay_ms = 10 * DELAY_MS});
  rig_drain(rig);
  return rig;
}

GST_START_TEST(not_linked_and_eos_are_returned_once_and_lose_nothing)
{
  GstFlowReturn flow = __i__ ? GST_FLOW_EOS : GST_FLOW_NOT_LINKED;
  g_autoptr(Rig) rig = start_with_stored_flow(flow);

  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 2)), flow);
  rig_push_frames(rig, 3, 1);
  rig_expect_frames(rig, 2, 2);
}
GST_END_TEST

GST_START_TEST(a_fatal_flow_is_returned_until_a_flush)
{
  g_autoptr(Rig) rig = start_with_stored_flow(GST_FLOW_ERROR);

  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 2)), GST_FLOW_ERROR);
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 3)), GST_FLOW_ERROR);
  rig_flush(rig);
  rig_push_frames(rig, 4, 1);
  rig_expect_frames(rig, 4, 1);
}
GST_END_TEST

GST_START_TEST(a_fatal_flow_that_only_eos_follows_is_posted)
{
  g_autoptr(Rig) rig = start_with_stored_flow(GST_FLOW_NOT_NEGOTIATED);

  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_ERROR), 0);
  gst_harness_push_event(rig->harness, gst_event_new_eos());
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_ERROR), 1);
}
GST_END_TEST

GST_START_TEST(frames_in_flight_add_no_latency_and_do_not_hold_up_the_query)
{
  g_autoptr(Rig) rig = start_warm(KERNELS);

  gst_harness_set_upstream_latency(rig->harness, 5 * GST_MSECOND);
  faulty_set((Faults){.function = "clEnqueueNDRangeKernel", .hangs = TRUE});
  rig_push_frames(rig, 1, IN_FLIGHT);
  fail_unless_equals_uint64(gst_harness_query_latency(rig->harness), 5 * GST_MSECOND);
  fail_unless_equals_uint64(received_since_warm(rig), 0);
  faulty_set((Faults){0});
  rig_expect_frames(rig, 1, IN_FLIGHT);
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
  tcase_add_test(tests, pushing_submits_and_returns);
  tcase_add_test(tests, one_frame_in_flight_stays_on_the_callers_thread);
  tcase_add_test(tests, nothing_serialized_overtakes_a_frame);
  tcase_add_loop_test(tests, flush_and_stop_wait_for_the_device, 0, 2);
  tcase_add_test(tests, stopping_wakes_both_threads);
  tcase_add_test(tests, a_stopped_element_answers_no_allocation_query);
  tcase_add_test(tests, discont_and_position_are_tracked);
  tcase_add_test(tests, pull_mode_is_refused);
  tcase_add_test(tests, the_input_is_released_before_the_push);
  tcase_add_loop_test(tests, not_linked_and_eos_are_returned_once_and_lose_nothing, 0, 2);
  tcase_add_test(tests, a_fatal_flow_is_returned_until_a_flush);
  tcase_add_test(tests, a_fatal_flow_that_only_eos_follows_is_posted);
  tcase_add_test(tests, frames_in_flight_add_no_latency_and_do_not_hold_up_the_query);
  tcase_add_test(tests, the_log_names_the_element_for_every_frame);
}
