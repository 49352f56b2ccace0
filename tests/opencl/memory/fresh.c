/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Memory that has never been seen, as from appsrc: pinned for its one frame where that is cheaper, or else copied. */
#include "suites.h"

enum { WIDTH = 2048, LARGE = 1280, SMALL = 400, FRAMES = 12, PAUSE = 40 * G_TIME_SPAN_MILLISECOND };

static Rig *start(const char *launch, int height)
{
  act_discrete();
  return rig_start(launch, "BGRA", "RGBA", WIDTH, height);
}

static void round_trip(Rig *rig, GstBuffer *input)
{
  fail_unless_equals_int(gst_harness_push(rig->harness, gst_buffer_ref(input)), GST_FLOW_OK);
  rig_expect_same(rig, input);
}

static void send_at_leisure(Rig *rig, guint count)
{
  for (guint i = 0; i < count; i++) {
    g_autoptr(GstBuffer) frame = rig_grey_frame(rig, i);
    g_usleep(PAUSE);
    round_trip(rig, frame);
  }
}

static guint64 registered(Rig *rig)
{
  return element_count(rig->element, "frames-registered");
}

GST_START_TEST(a_stream_with_time_to_spare_has_large_frames_pinned_and_small_ones_copied)
{
  g_autoptr(Rig) rig = start(KERNELS, __i__ ? LARGE : SMALL);

  send_at_leisure(rig, 4);
  guint64 before = registered(rig), live = faulty_live_buffers();
  send_at_leisure(rig, FRAMES);
  fail_unless_equals_uint64(registered(rig) - before, __i__ ? FRAMES : 0);
  fail_unless_equals_uint64(faulty_live_buffers(), live);
}
GST_END_TEST

/* The thread sleeps most of the time, but only for the device. A busy machine can make it look idle now and then. */
GST_START_TEST(a_stream_that_runs_flat_out_is_copied)
{
  g_autoptr(Rig) rig = start(KERNELS " max-in-flight=1", LARGE);
  GstBuffer *frames[FRAMES];

  for (guint i = 0; i < FRAMES; i++)
    frames[i] = rig_grey_frame(rig, i);
  round_trip(rig, frames[0]);
  gst_buffer_unref(frames[0]);
  gst_harness_set_drop_buffers(rig->harness, TRUE);
  faulty_set((Faults){.delay_ms = 20});
  for (guint i = 1; i < FRAMES; i++)
    gst_pad_push(rig->harness->srcpad, frames[i]);
  fail_unless_equals_uint64(element_count(rig->element, "frames"), FRAMES);
  fail_unless(registered(rig) < FRAMES / 2);
}
GST_END_TEST

GST_START_TEST(frames_that_others_keep_do_not_stay_pinned)
{
  g_autoptr(Rig) rig = start(KERNELS, LARGE);
  g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);

  send_at_leisure(rig, 4);
  guint64 before = registered(rig), pinned = element_count(rig->element, "pinned-bytes");
  for (guint i = 0; i < FRAMES; i++) {
    g_ptr_array_add(kept, rig_grey_frame(rig, i));
    g_usleep(PAUSE);
    round_trip(rig, kept->pdata[i]);
  }
  fail_unless_equals_uint64(registered(rig) - before, FRAMES);
  fail_unless(element_count(rig->element, "pinned-bytes") - pinned < FRAMES / 2 * rig->in.size);
}
GST_END_TEST

/* In the first run they are branches of a tee. In the second, each has frames of its own. */
GST_START_TEST(branches_share_a_registration_and_other_streams_are_not_held_up_by_one)
{
  g_autoptr(Rig) one = start(KERNELS, LARGE), other = start(KERNELS, LARGE);
  guint64 before = 0;

  for (guint i = 0; i < 2 * FRAMES; i++) {
    g_autoptr(GstBuffer) frame = rig_grey_frame(one, i),
                         others = __i__ ? rig_grey_frame(one, i + 1) : gst_buffer_ref(frame);
    before = i == FRAMES ? registered(one) + registered(other) : before;
    g_usleep(PAUSE);
    round_trip(one, frame);
    guint created = faulty_calls("clCreateBuffer");
    round_trip(other, others);
    fail_unless(i < FRAMES || faulty_calls("clCreateBuffer") == created);
  }
  guint64 pinned = registered(one) + registered(other) - before;
  fail_unless(__i__ ? pinned < FRAMES / 2 : pinned == (guint64)2 * FRAMES, "%" G_GUINT64_FORMAT " were pinned", pinned);
}
GST_END_TEST

GST_START_TEST(a_driver_that_will_not_pin_a_new_frame_is_asked_once_and_causes_no_warning)
{
  g_autoptr(Rig) rig = start(KERNELS, LARGE);

  send_at_leisure(rig, 4);
  faulty_set((Faults){.refuses_pinning = TRUE, .fail_at = 1});
  send_at_leisure(rig, 4);
  fail_unless_equals_uint64(faulty_calls_counted(), 1);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
}
GST_END_TEST

static gpointer send_first_frame_twice(gpointer rig)
{
  g_autoptr(GstBuffer) frame = rig_grey_frame(rig, 0);

  round_trip(rig, frame);
  faulty_set((Faults){.refuses_pinning = TRUE, .registering_hangs = TRUE});
  round_trip(rig, frame);
  return NULL;
}

GST_START_TEST(a_slow_registration_holds_up_only_its_own_stream)
{
  g_autoptr(Rig) slow = start(KERNELS, 2), other = start(KERNELS, 2);
  g_autoptr(GstBuffer) recurring = rig_grey_frame(other, 1);

  round_trip(other, recurring);
  round_trip(other, recurring);
  GThread *thread = g_thread_new("slow", send_first_frame_twice, slow);
  AWAIT(faulty_current().registering_hangs && faulty_calls_counted() == 1);
  round_trip(other, recurring);
  send_at_leisure(other, 2);
  fail_unless_equals_uint64(gst_harness_buffers_received(slow->harness), 1);
  faulty_set((Faults){0});
  g_thread_join(thread);
  fail_unless(registered(slow) == 1 && registered(other) == 2);
}
GST_END_TEST

void add_fresh_tests(TCase *tests)
{
  tcase_add_loop_test(tests, a_stream_with_time_to_spare_has_large_frames_pinned_and_small_ones_copied, 0, 2);
  tcase_add_test(tests, a_stream_that_runs_flat_out_is_copied);
  tcase_add_test(tests, frames_that_others_keep_do_not_stay_pinned);
  tcase_add_loop_test(tests, branches_share_a_registration_and_other_streams_are_not_held_up_by_one, 0, 2);
  tcase_add_test(tests, a_driver_that_will_not_pin_a_new_frame_is_asked_once_and_causes_no_warning);
  tcase_add_test(tests, a_slow_registration_holds_up_only_its_own_stream);
}
