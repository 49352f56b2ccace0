/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* When a frame is deferred, which thread pushes it, and what becomes of the flow that it meets. */
#include "suites.h"

#include "stream/timing.h"

enum { FRAMES = 30, DEFERRED = 2, PAUSE = 20000 };

static guint received(Rig *rig)
{
  return gst_harness_buffers_received(rig->harness);
}

static Rig *start_overlapping(const char *launch)
{
  Rig *rig = rig_start_small(launch);

  rig_warm_to_overlap(rig);
  return rig;
}

typedef struct {
  GThread *caller;
  gint elsewhere; /* atomic */
} Threads;

static GstPadProbeReturn count_other_threads(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Threads *threads = data;

  g_atomic_int_add(&threads->elsewhere, g_thread_self() != threads->caller);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn pause_in_push(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  g_usleep(PAUSE);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(a_stream_that_need_not_overlap_gets_each_frame_in_its_own_call)
{
  enum { ONE_IN_FLIGHT, LIVE, SLOW_SOURCE, SLOW_SINK, NO_DEVICE };
  if (__i__ == NO_DEVICE)
    hide_devices();
  g_autoptr(Rig) rig = rig_new(__i__ == ONE_IN_FLIGHT ? KERNELS " max-in-flight=1"
                               : __i__ == NO_DEVICE   ? "clcsc"
                                                      : KERNELS);

  gst_harness_set_live(rig->harness, __i__ == LIVE);
  if (__i__ == SLOW_SINK)
    gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, pause_in_push, NULL, NULL);
  rig_set_caps(rig, make_caps("BGRx", 70, 18, NULL), make_caps("NV12", 70, 18, NULL));
  faulty_set(SLOW_DEVICE);
  for (guint i = 0; i < FRAMES; i++) {
    g_usleep(__i__ == SLOW_SOURCE ? PAUSE : 0);
    rig_push_pooled_frames(rig, i, 1);
    fail_unless_equals_uint64(received(rig), i + 1);
  }
  rig_expect_frames(rig, 0, FRAMES);
}
GST_END_TEST

static gpointer release_device_at(gpointer launches)
{
  AWAIT(faulty_calls_counted() == GPOINTER_TO_UINT(launches));
  g_usleep(PAUSE);
  guint seen = faulty_calls_counted();
  faulty_set(SLOW_DEVICE);
  return GUINT_TO_POINTER(seen);
}

GST_START_TEST(a_stream_that_waits_for_the_device_fills_it_to_the_limit)
{
  guint limit = __i__ ? 5 : 3;
  g_autoptr(Rig) rig = start_overlapping(__i__ ? KERNELS " max-in-flight=5" : KERNELS);

  faulty_set(HELD_DEVICE);
  GThread *device = g_thread_new("device", release_device_at, GUINT_TO_POINTER(limit));
  rig_push_pooled_frames(rig, 0, FRAMES);
  fail_unless_equals_uint64(GPOINTER_TO_UINT(g_thread_join(device)), limit);
  rig_expect_frames(rig, 0, FRAMES);
}
GST_END_TEST

/* A busy machine can keep the source from its next push for long enough, but not often. */
GST_START_TEST(deferred_frames_are_pushed_by_the_caller_unless_the_source_stalls)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);
  Threads threads = {g_thread_self()};

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, count_other_threads, &threads, NULL);
  rig_push_pooled_frames(rig, 0, FRAMES);
  rig_drain(rig);
  fail_unless(g_atomic_int_get(&threads.elsewhere) <= DEFERRED);
  rig_warm_to_overlap(rig);
  g_atomic_int_set(&threads.elsewhere, 0);
  rig_hold_frames(rig, FRAMES, DEFERRED);
  faulty_set(SLOW_DEVICE);
  rig_expect_frames(rig, 0, FRAMES + DEFERRED);
  fail_unless_equals_int(g_atomic_int_get(&threads.elsewhere), DEFERRED);

  rig_push_pooled_frames(rig, 0, 1);
  fail_unless(received(rig) == FRAMES + DEFERRED + 1, "the stream overlaps again at once");
}
GST_END_TEST

static gboolean overlaps_after_two_hiccups(void)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  guint sent = 0;

  faulty_set((Faults){.function = "clEnqueueNDRangeKernel", .delay_ms = 20});
  while (received(rig) == sent)
    rig_push_pooled_frames(rig, sent++, 1);
  for (guint i = 0; i < 4; i++) {
    g_usleep(i < 2 ? 2 * PAUSE : 0);
    rig_push_pooled_frames(rig, sent++, 1);
    if (received(rig) == sent)
      return FALSE;
  }
  return TRUE;
}

/* A busy machine may add a third, but cannot take one away. So one success shows it. */
GST_START_TEST(overlap_survives_two_hiccups_as_it_begins)
{
  for (guint attempts = 1; !overlaps_after_two_hiccups(); attempts++)
    fail_unless(attempts < 5);
}
GST_END_TEST

GST_START_TEST(the_time_of_a_frame_follows_a_device_that_slows_down)
{
  GstClcscTiming timing;

  gst_clcsc_timing_reset(&timing);
  for (guint i = 0; i < 12; i++) {
    gst_clcsc_timing_begin_submit(&timing, 0);
    gst_clcsc_timing_end_submit(&timing);
    gint64 began_at = g_get_monotonic_time();
    g_usleep(i < 2 ? 200 : PAUSE);
    gst_clcsc_timing_note_finish(&timing, began_at, FALSE);
  }
  fail_unless(timing.frame_time >= PAUSE);
}
GST_END_TEST

/* Each deferred frame costs it the wait for a successor. */
GST_START_TEST(a_source_that_awaits_each_output_is_seldom_deferred)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  Threads threads = {g_thread_self()};

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, count_other_threads, &threads, NULL);
  faulty_set((Faults){.function = "clEnqueueNDRangeKernel", .delay_ms = 2});
  for (guint i = 0; i < 200; i++) {
    rig_push_pooled_frames(rig, i, 1);
    rig_expect_frames(rig, i, 1);
  }
  fail_unless(g_atomic_int_get(&threads.elsewhere) <= 3);
}
GST_END_TEST

/* A frame that is copied on its way to the device overlaps all the same. In the end, downstream changes its mind or the
 * device is lost, so that such frames have to be converted again. */
GST_START_TEST(a_source_may_refill_its_memory_once_a_push_has_returned)
{
  g_autoptr(Rig) rig = rig_start("clcsc", "BGRx", "NV12", 64, 16);
  g_autoptr(GstCaps) other = make_caps("Y444", rig->in.width, rig->in.height, NULL);
  g_autofree guint8 *memory = g_malloc(rig->in.size);
  guint overlapped = 0;

  rig_warm_to_overlap(rig);
  for (guint i = 0; i < FRAMES; i++) {
    GstBuffer *input = gst_buffer_new_wrapped_full(0, memory, rig->in.size, 0, rig->in.size, NULL, NULL);
    fail_unless_equals_int(gst_harness_push(rig->harness, rig_draw(rig, input, i)), GST_FLOW_OK);
    memset(memory, 0, rig->in.size);
    overlapped += received(rig) <= i;
  }
  fail_unless_equals_int(overlapped > 0, element_count(rig->element, "pinned-bytes") > 0);
  if (__i__)
    faulty_set((Faults){.events_fail = TRUE});
  else
    gst_harness_set_sink_caps(rig->harness, gst_caps_ref(other));
  rig_drain(rig);
  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);
    rig->out = gst_buffer_get_size(output) == rig->out.size ? rig->out : info_of(other);
    fail_unless(rig_is_frame(rig, output, i), "frame %u is wrong", i);
  }
}
GST_END_TEST

typedef struct {
  GstFlowReturn flow;
  gint offers; /* atomic */
} Answer;

static GstPadProbeReturn answer_first(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Answer *answer = data;

  if (g_atomic_int_add(&answer->offers, 1) > 0)
    return GST_PAD_PROBE_OK;
  gst_buffer_unref(info->data);
  GST_PAD_PROBE_INFO_FLOW_RETURN(info) = answer->flow;
  return GST_PAD_PROBE_HANDLED;
}

/* Frames 0 and 1 are in flight, and the first will get that answer. */
static Rig *start_with_answer(Answer *answer)
{
  Rig *rig = start_overlapping(KERNELS);

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, answer_first, answer, NULL);
  rig_hold_frames(rig, 0, DEFERRED);
  faulty_set(SLOW_DEVICE);
  return rig;
}

/* It is pushed by the next call, by a drain, or by the helper. A plain transform goes on after either flow. */
GST_START_TEST(eos_and_errors_stop_the_frames_behind_and_reach_upstream)
{
  Answer answer = {__i__ % 2 ? GST_FLOW_ERROR : GST_FLOW_EOS};
  g_autoptr(Rig) rig = start_with_answer(&answer);

  if (__i__ / 2 == 1)
    rig_drain(rig);
  if (__i__ / 2 == 2)
    AWAIT(g_atomic_int_get(&answer.offers) > 0);
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_pooled_frame(rig, 2)), answer.flow);
  rig_drain(rig);
  fail_unless_equals_int(g_atomic_int_get(&answer.offers), 1);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
  rig_push_pooled_frames(rig, 3, 1);
  rig_expect_frames(rig, 3, 1);
}
GST_END_TEST

GST_START_TEST(a_frame_that_is_lost_gets_a_warning_and_its_flow_is_an_error_at_eos)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);

  rig_hold_frames(rig, 0, DEFERRED);
  fail_unless(gst_pad_unlink(rig->output, rig->harness->sinkpad));
  faulty_set((Faults){0});
  if (__i__)
    fail_unless(gst_harness_push(rig->harness, rig_pooled_frame(rig, 2)) == GST_FLOW_NOT_LINKED);
  else
    rig_drain(rig);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "Frames in flight are lost (2), because downstream is not linked");
  gst_harness_push_event(rig->harness, gst_event_new_eos());
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_ERROR), __i__ ? 0 : 1);
}
GST_END_TEST

/* After an EOS, the frame may have been used. Only a new link shows that it is wanted again. */
GST_START_TEST(a_frame_that_the_helper_cannot_push_is_kept_with_no_buffer_of_upstreams)
{
  static const GstFlowReturn flows[] = {GST_FLOW_NOT_LINKED, GST_FLOW_FLUSHING, GST_FLOW_NOT_NEGOTIATED, GST_FLOW_EOS};
  Answer answer = {flows[__i__]};
  g_autoptr(Rig) rig = start_overlapping(KERNELS);
  g_autoptr(GstBuffer) first = rig_pooled_frame(rig, 0), second = rig_pooled_frame(rig, 1);

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, answer_first, &answer, NULL);
  faulty_set(HELD_DEVICE);
  gst_harness_push(rig->harness, gst_buffer_ref(first));
  gst_harness_push(rig->harness, gst_buffer_ref(second));
  faulty_set((Faults){0});
  AWAIT(GST_MINI_OBJECT_REFCOUNT_VALUE(first) == 1 && GST_MINI_OBJECT_REFCOUNT_VALUE(second) == 1);
  if (answer.flow == GST_FLOW_EOS)
    gst_harness_push_upstream_event(rig->harness, gst_event_new_reconfigure());
  rig_expect_frames(rig, 0, DEFERRED);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
}
GST_END_TEST

GST_START_TEST(refused_caps_cost_one_frame_and_those_behind_get_new_ones)
{
  Answer answer = {GST_FLOW_NOT_NEGOTIATED};
  g_autoptr(Rig) rig = start_with_answer(&answer);

  /* On a busy machine the helper may come first, and then nothing is lost. */
  guint lost = gst_harness_push(rig->harness, rig_pooled_frame(rig, 2)) == answer.flow;
  if (lost)
    rig_expect_complaint(rig, GST_MESSAGE_WARNING, "lost (1), because downstream refused their caps");
  rig_expect_frames(rig, lost, 3 - lost);
}
GST_END_TEST

typedef struct {
  GMutex source; /* stands for the stream lock of a source, which its thread holds in each push */
  gint called;   /* atomic */
} Knot;

static GstPadProbeReturn wait_for_source(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Knot *knot = data;

  g_atomic_int_set(&knot->called, TRUE);
  g_mutex_lock(&knot->source);
  g_mutex_unlock(&knot->source);
  return GST_PAD_PROBE_REMOVE;
}

GST_START_TEST(a_callback_on_the_helper_may_wait_for_the_source)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);
  g_autofree guint8 *memory = g_malloc(rig->in.size);
  static Knot knot;

  rig_hold_frames(rig, 0, DEFERRED);
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, wait_for_source, &knot, NULL);
  g_mutex_lock(&knot.source);
  faulty_set((Faults){0});
  AWAIT(g_atomic_int_get(&knot.called));
  GstBuffer *input = gst_buffer_new_wrapped_full(0, memory, rig->in.size, 0, rig->in.size, NULL, NULL);
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_draw(rig, input, DEFERRED)), GST_FLOW_OK);
  memset(memory, 0, rig->in.size);
  g_mutex_unlock(&knot.source);
  rig_expect_frames(rig, 0, DEFERRED + 1);
}
GST_END_TEST

static GstPadProbeReturn stop_element(GstPad *pad, GstPadProbeInfo *info, gpointer stopped)
{
  fail_unless_equals_int(gst_element_set_state(GST_PAD_PARENT(pad), GST_STATE_NULL), GST_STATE_CHANGE_SUCCESS);
  g_atomic_int_set((gint *)stopped, TRUE);
  return GST_PAD_PROBE_DROP;
}

GST_START_TEST(a_callback_on_the_helper_may_stop_the_element)
{
  g_autoptr(Rig) rig = start_overlapping(KERNELS);
  gint stopped = FALSE;

  rig_hold_frames(rig, 0, DEFERRED);
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_BUFFER, stop_element, &stopped, NULL);
  faulty_set((Faults){0});
  AWAIT(g_atomic_int_get(&stopped));
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 2)), GST_FLOW_FLUSHING);
  fail_unless_equals_uint64(received(rig), 0);

  /* This waits for the helper, which may still be releasing the driver's objects as the process ends. */
  fail_unless_equals_int(gst_element_set_state(rig->element, GST_STATE_PLAYING), GST_STATE_CHANGE_SUCCESS);
}
GST_END_TEST

/* The element copies a frame's metas as it starts on it. */
static gboolean start_flush(GstBuffer *to, GstCustomMeta *meta, GstBuffer *from, GQuark type, gpointer data,
                            gpointer rig)
{
  faulty_set((Faults){0});
  return gst_harness_push_event(((Rig *)rig)->harness, gst_event_new_flush_start());
}

GST_START_TEST(frames_that_a_seek_drops_get_no_warning)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  GstBuffer *frames[] = {rig_pooled_frame(rig, 0), rig_pooled_frame(rig, 1), rig_pooled_frame(rig, 2)};

  gst_meta_register_custom("StartsFlush", (const char *[]){NULL}, start_flush, rig, NULL);
  gst_buffer_add_custom_meta(frames[2], "StartsFlush");
  rig_warm_to_overlap(rig);
  for (gsize i = 0; i < G_N_ELEMENTS(frames); i++)
    fail_unless_equals_int(gst_harness_push(rig->harness, frames[i]), i < 2 ? GST_FLOW_OK : GST_FLOW_FLUSHING);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
}
GST_END_TEST

void add_deferring_tests(TCase *tests)
{
  tcase_add_loop_test(tests, a_stream_that_need_not_overlap_gets_each_frame_in_its_own_call, 0, 5);
  tcase_add_loop_test(tests, a_stream_that_waits_for_the_device_fills_it_to_the_limit, 0, 2);
  tcase_add_test(tests, deferred_frames_are_pushed_by_the_caller_unless_the_source_stalls);
  tcase_add_test(tests, overlap_survives_two_hiccups_as_it_begins);
  tcase_add_test(tests, the_time_of_a_frame_follows_a_device_that_slows_down);
  tcase_add_test(tests, a_source_that_awaits_each_output_is_seldom_deferred);
  tcase_add_loop_test(tests, a_source_may_refill_its_memory_once_a_push_has_returned, 0, 2);
  tcase_add_loop_test(tests, eos_and_errors_stop_the_frames_behind_and_reach_upstream, 0, 6);
  tcase_add_loop_test(tests, a_frame_that_is_lost_gets_a_warning_and_its_flow_is_an_error_at_eos, 0, 2);
  tcase_add_loop_test(tests, a_frame_that_the_helper_cannot_push_is_kept_with_no_buffer_of_upstreams, 0, 4);
  tcase_add_test(tests, frames_that_a_seek_drops_get_no_warning);
  tcase_add_test(tests, refused_caps_cost_one_frame_and_those_behind_get_new_ones);
  tcase_add_test(tests, a_callback_on_the_helper_may_wait_for_the_source);
  tcase_add_test(tests, a_callback_on_the_helper_may_stop_the_element);
}
