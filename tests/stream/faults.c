/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A driver that fails, lies or hangs. */
#include "suites.h"

enum { FRAMES = 4 };

/* Counts the frames that arrive, each of which must be right and in order. */
static guint collect_frames(Rig *rig, guint *by_fallback)
{
  guint count = 0;

  for (GstBuffer *output; (output = gst_harness_try_pull(rig->harness)); gst_buffer_unref(output), count++)
    fail_unless(rig_is_frame(rig, output, count), "frame %u is wrong", count);
  *by_fallback = (guint)element_count(rig->element, "frames-on-cpu");
  return count;
}

/* Two frames are fresh, and one buffer comes twice more, so that every route is taken. */
static void push_short_run(Rig *rig)
{
  g_autoptr(GstBuffer) recurring = frame_new(&rig->in, NULL);

  for (guint i = 0; i < FRAMES; i++) {
    if (i == FRAMES - 1)
      rig_drain(rig);
    gboolean recurs = (i == 0 || i == FRAMES - 1) && gst_buffer_is_writable(recurring);
    gst_harness_push(rig->harness, recurs ? gst_buffer_ref(rig_draw(rig, recurring, i)) : rig_frame(rig, i));
  }
  gst_harness_push_event(rig->harness, gst_event_new_eos());
}

static guint own_warnings(Rig *rig)
{
  guint count = 0;

  rig_messages(rig, GST_MESSAGE_ANY);
  for (guint i = 0; i < rig->messages->len; i++) {
    g_autoptr(GError) warning = NULL;
    if (GST_MESSAGE_TYPE(rig->messages->pdata[i]) == GST_MESSAGE_WARNING)
      gst_message_parse_warning(rig->messages->pdata[i], &warning, NULL);
    count += warning && warning->domain == GST_RESOURCE_ERROR;
  }
  return count;
}

/* Returns whether the fault was reached. */
static gboolean survives(Faults faults, gboolean fallback)
{
  guint by_fallback;

  faulty_set(faults);
  Rig *rig = rig_start_small(fallback ? "clcsc" : KERNELS);
  push_short_run(rig);
  guint arrived = collect_frames(rig, &by_fallback), errors = rig_messages(rig, GST_MESSAGE_ERROR),
        warnings = own_warnings(rig);
  gboolean complete =
      arrived == FRAMES && errors == 0 && warnings <= 1 && (by_fallback == 0 || (fallback && warnings == 1));
  gboolean refused = !fallback && arrived < FRAMES && errors == 1 && warnings == 0 && by_fallback == 0;
  rig_free(rig);

  fail_unless(complete || refused, "call %u%s: %u frames (%u by the fallback), %u errors, %u warnings", faults.fail_at,
              faults.stays_lost ? " onwards" : "", arrived, by_fallback, errors, warnings);
  fail_unless(faulty_live_objects() == 0 && !faulty_misuse(), "call %u: %u objects leaked, misuse: %s", faults.fail_at,
              faulty_live_objects(), faulty_misuse());
  return faulty_calls_counted() >= faults.fail_at;
}

/* Each call fails once, with the fallback and without it in turn; then the device is lost at each, the other way round.
 */
GST_START_TEST(any_call_may_fail)
{
  guint call = 1;

  use_empty_cache();
  survives((Faults){0}, FALSE);
  while (survives((Faults){.fail_at = call, .stays_lost = __i__}, (call + (guint)__i__) % 2 == 1))
    call++;
  fail_unless(call > 100);
}
GST_END_TEST

GST_START_TEST(a_build_from_source_may_fail)
{
  static const char *const functions[] = {"clCreateProgramWithSource", "clBuildProgram", "clGetProgramInfo"};

  use_empty_cache();
  for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
    fail_unless(survives((Faults){.function = functions[i], .fail_at = 1}, i % 2));
}
GST_END_TEST

GST_START_TEST(a_kernel_that_writes_nothing_is_found_out)
{
  guint by_fallback;

  faulty_set((Faults){.writes_nothing = TRUE});
  g_autoptr(Rig) lenient = rig_start_small("clcsc"), strict = rig_start_small(KERNELS);
  push_short_run(lenient);
  push_short_run(strict);
  fail_unless(collect_frames(lenient, &by_fallback) == FRAMES && by_fallback == FRAMES);
  rig_expect_complaint(lenient, GST_MESSAGE_WARNING, "self-test");
  fail_unless_equals_uint64(gst_harness_buffers_received(strict->harness), 0);
  rig_expect_complaint(strict, GST_MESSAGE_ERROR, "self-test");
}
GST_END_TEST

GST_START_TEST(frames_in_flight_are_converted_again_when_the_device_is_lost)
{
  gboolean fallback = __i__ % 2;
  g_autoptr(Rig) rig = rig_start_small(fallback ? "clcsc" : KERNELS);
  guint by_fallback;

  /* From the start, or overlap could begin with the time of a fast frame, and end at any moment. */
  faulty_set(SLOW_DEVICE);
  rig_push_frames(rig, 0, 10);
  rig_warm_to_overlap(rig);
  rig_hold_frames(rig, 10, 2);
  faulty_set(__i__ < 2 ? (Faults){.fail_at = 1, .stays_lost = TRUE} : (Faults){.events_fail = TRUE});
  for (guint i = 12; i < 20; i++)
    gst_harness_push(rig->harness, rig_frame(rig, i));
  rig_drain(rig);
  fail_unless_equals_uint64(collect_frames(rig, &by_fallback), fallback ? 20 : 10);
  fail_unless_equals_uint64(by_fallback, fallback ? 10 : 0);
  rig_expect_complaint(rig, fallback ? GST_MESSAGE_WARNING : GST_MESSAGE_ERROR, "CL_OUT_OF_RESOURCES");
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_ELEMENT), fallback ? 2 : 1);

  /* The device is back, and a new element opens it afresh. */
  faulty_set((Faults){0});
  g_autoptr(Rig) next = rig_start_small(KERNELS);
  rig_push_frames(next, 0, 1);
  rig_expect_frames(next, 0, 1);
  fail_unless_equals_uint64(faulty_calls("clCreateContext"), 2);
}
GST_END_TEST

static void flush_on_warning(GstBus *bus, GstMessage *message, Rig *rig)
{
  rig_flush(rig);
}

/* The warning is posted while the frame is being finished, so the frame outlives the whole flush. */
GST_START_TEST(a_flush_in_answer_to_the_warning_discards_the_frame_that_caused_it)
{
  g_autoptr(Rig) rig = rig_start_small("clcsc max-in-flight=1");

  rig_push_frames(rig, 0, 1);
  rig_expect_frames(rig, 0, 1);
  gst_bus_enable_sync_message_emission(rig->bus);
  g_signal_connect(rig->bus, "sync-message::warning", G_CALLBACK(flush_on_warning), rig);
  faulty_set((Faults){.events_fail = TRUE});
  rig_push_frames(rig, 1, 2);
  rig_expect_frames(rig, 2, 1);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "CL_OUT_OF_RESOURCES");
}
GST_END_TEST

/* The call fails for the second frame. Pinning would make such calls too. */
GST_START_TEST(a_call_may_fail_while_frames_overlap)
{
  static const char *const functions[] = {"clEnqueueNDRangeKernel", "clFlush", "clWaitForEvents"};
  g_autoptr(Rig) rig = rig_start_small("clcsc pinned-memory=false");
  guint by_fallback;

  rig_warm_to_overlap(rig);
  faulty_set((Faults){.function = functions[__i__], .fail_at = 2, .delay_ms = SLOW_DEVICE.delay_ms});
  rig_push_pooled_frames(rig, 0, FRAMES);
  rig_drain(rig);
  fail_unless(collect_frames(rig, &by_fallback) == FRAMES && by_fallback > 0);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, functions[__i__]);
}
GST_END_TEST

GST_START_TEST(a_device_that_hangs_is_left_with_its_memory)
{
  gboolean fallback = __i__;
  guint by_fallback;

  /* Built without the short limit, so that the driver's own cache is warm. */
  device_transfers();
  g_setenv("GST_CLCSC_TIMEOUT_MS", "1500", TRUE);
  Rig *rig = rig_new(fallback ? "clcsc" : KERNELS);
  rig_offer_pool(rig, &(Storage){.guarded = TRUE}, 0);
  rig_set_caps(rig, make_caps("BGRx", 70, 40, NULL), make_caps("NV12", 70, 40, NULL));
  rig_push_frames(rig, 0, 1);
  rig_warm_to_overlap(rig);
  faulty_set((Faults){.hangs = TRUE});
  for (guint i = 1; i < 8; i++)
    gst_harness_push(rig->harness, rig_pooled_frame(rig, i));
  rig_drain(rig);
  rig_expect_complaint(rig, fallback ? GST_MESSAGE_WARNING : GST_MESSAGE_ERROR, "did not finish within 1500 ms");
  gst_element_set_state(rig->element, GST_STATE_NULL);

  /* When the device wakes up, it must find its memory, and none of it in the frames that were pushed. */
  fail_unless(faulty_commands_held() > 0);
  faulty_set((Faults){0});
  AWAIT(faulty_live_objects() == 0);
  fail_unless_equals_uint64(collect_frames(rig, &by_fallback), fallback ? 8 : 1);
  fail_unless_equals_uint64(by_fallback, fallback ? 7 : 0);
  rig_free(rig);
}
GST_END_TEST

GST_START_TEST(a_map_that_hangs_does_not_hang_the_stream)
{
  guint by_fallback;

  act_discrete();
  g_setenv("GST_CLCSC_TIMEOUT_MS", "300", TRUE);
  faulty_set((Faults){.function = "clEnqueueMapBuffer", .hangs = TRUE});
  Rig *rig = rig_start_small("clcsc");
  push_short_run(rig);
  fail_unless_equals_uint64(collect_frames(rig, &by_fallback), FRAMES);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "GST_CLCSC_TIMEOUT_MS");
  rig_free(rig);
  faulty_set((Faults){0});
}
GST_END_TEST

GST_START_TEST(any_pinning_may_fail)
{
  act_discrete();
  KEEP_DEVICE_OPEN;
  rig_push_frames(keeper, 0, 1);
  rig_drain(keeper);

  for (guint call = 1, reached = TRUE; reached; call++) {
    guint by_fallback;
    faulty_set((Faults){.function = "clEnqueueMapBuffer", .refuses_pinning = __i__, .fail_at = call});
    g_autoptr(Rig) rig = rig_start_small(KERNELS " max-in-flight=1");
    g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);
    push_short_run(rig);
    reached = faulty_calls_counted() >= call;
    fail_unless(collect_frames(rig, &by_fallback) == FRAMES && by_fallback == 0);
    fail_unless(reached || call > 4);
    if (reached)
      rig_expect_complaint(rig, GST_MESSAGE_WARNING, "could not be pinned");
    gst_buffer_pool_set_active(pool, FALSE);
  }
}
GST_END_TEST

void add_faults_tests(TCase *tests)
{
  tcase_add_loop_test(tests, any_call_may_fail, 0, 2);
  tcase_add_test(tests, a_build_from_source_may_fail);
  tcase_add_test(tests, a_kernel_that_writes_nothing_is_found_out);
  tcase_add_loop_test(tests, frames_in_flight_are_converted_again_when_the_device_is_lost, 0, 4);
  tcase_add_test(tests, a_flush_in_answer_to_the_warning_discards_the_frame_that_caused_it);
  tcase_add_loop_test(tests, a_call_may_fail_while_frames_overlap, 0, 3);
  tcase_add_loop_test(tests, a_device_that_hangs_is_left_with_its_memory, 0, 2);
  tcase_add_test(tests, a_map_that_hangs_does_not_hang_the_stream);
  tcase_add_loop_test(tests, any_pinning_may_fail, 0, 2);
}
