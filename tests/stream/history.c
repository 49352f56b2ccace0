/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stored frames on a device: they are uploaded once, and outlast its failure. */
#include "suites.h"

#include "support/fields.h"

enum { WIDTH = 64, HEIGHT = 24, FRAMES = 6 };

static Rig *start(const char *launch, Scan scan)
{
  return rig_start_deinterlacing(launch, "NV12", WIDTH, HEIGHT, scan, 50);
}

static void end_and_expect_all(Rig *rig, Scan scan, int frames)
{
  gst_harness_push_event(rig->harness, gst_event_new_eos());
  for (int moment = 0; moment < 2 * frames; moment++)
    gst_buffer_unref(clip_pull(rig, scan, moment, 0, 2 * frames));
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 0);
}

GST_START_TEST(each_frame_is_uploaded_once_and_no_buffer_is_made_for_it)
{
  Scan scan = __i__ ? ALTERNATE : TOP_FIRST;
  int per_frame = scan == ALTERNATE ? 2 : 1;
  act_discrete();
  g_autoptr(Rig) rig = start(SCALING_KERNELS " max-in-flight=1 pinned-memory=false", scan);

  clip_push(rig, scan, 0, FRAMES * per_frame);
  guint created = faulty_calls("clCreateBuffer");
  gsize uploaded = faulty_uploaded_bytes();
  clip_push(rig, scan, FRAMES * per_frame, 2 * FRAMES * per_frame);
  fail_unless_equals_uint64(faulty_calls("clCreateBuffer"), created);
  fail_unless_equals_uint64(faulty_uploaded_bytes() - uploaded, FRAMES * rig->out.size);
  end_and_expect_all(rig, scan, 2 * FRAMES);
  fail_unless_equals_uint64(element_count(rig->element, "bytes-uploaded"), 2 * rig->out.size * FRAMES);
}
GST_END_TEST

/* The kernels of a job are held back for longer than its successor takes to come, so that must wait for them. */
GST_START_TEST(jobs_that_overlap_share_their_frames)
{
  enum { MANY = 40 };
  g_autoptr(Rig) rig = start(SCALING_KERNELS, TOP_FIRST);
  GstBuffer *frames[MANY];
  guint overlaps = 0;

  for (int number = 0; number < MANY; number++)
    frames[number] = clip_buffer(rig, TOP_FIRST, number, NULL);
  faulty_set(SLOW_DEVICE);
  for (guint number = 0; number < MANY; number++) {
    gst_harness_push(rig->harness, frames[number]);
    overlaps += gst_harness_buffers_received(rig->harness) < 2 * number;
  }
  end_and_expect_all(rig, TOP_FIRST, MANY);
  fail_unless(overlaps > 0);
}
GST_END_TEST

/* At each of the calls that two frames take, in mid-stream. */
GST_START_TEST(a_device_that_is_lost_loses_no_field)
{
  guint losses = 0;

  use_empty_cache();
  for (guint call = 1, reached = TRUE; reached; call += 3) {
    faulty_set((Faults){0});
    g_autoptr(Rig) rig = start("clcscscale pinned-memory=false", TOP_FIRST);
    clip_push(rig, TOP_FIRST, 0, 3);
    faulty_set((Faults){.fail_at = call + (guint)__i__, .stays_lost = __i__});
    clip_push(rig, TOP_FIRST, 3, 4);
    reached = faulty_calls_counted() >= call + (guint)__i__;
    clip_push(rig, TOP_FIRST, 4, FRAMES);
    end_and_expect_all(rig, TOP_FIRST, FRAMES);
    fail_unless(rig_messages(rig, GST_MESSAGE_ERROR) == 0 && rig_messages(rig, GST_MESSAGE_WARNING) <= 1);
    losses += element_count(rig->element, "frames-on-cpu") > 0;
  }
  fail_unless(losses > 20);
}
GST_END_TEST

GST_START_TEST(nor_does_one_that_fails_later_or_hangs)
{
  g_autoptr(Rig) warm = start(SCALING_KERNELS, TOP_FIRST);

  /* Built without the short limit, so that the driver's own cache is warm. */
  clip_push(warm, TOP_FIRST, 0, 2);
  g_clear_pointer(&warm, rig_free);
  g_setenv("GST_CLCSC_TIMEOUT_MS", "3000", TRUE);

  g_autoptr(Rig) rig = start("clcscscale", TOP_FIRST);
  clip_push(rig, TOP_FIRST, 0, 3);
  fail_unless_equals_uint64(element_count(rig->element, "frames-on-cpu"), 0);
  faulty_set((Faults){.events_fail = __i__ == 0, .hangs = __i__ == 1});
  clip_push(rig, TOP_FIRST, 3, FRAMES);
  end_and_expect_all(rig, TOP_FIRST, FRAMES);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "Converting on the CPU");
  faulty_set((Faults){0});
}
GST_END_TEST

GST_START_TEST(a_live_stream_goes_from_c_to_the_device_in_mid_run)
{
  faulty_set((Faults){.building_hangs = TRUE});
  g_autoptr(Rig) rig = start("clcscscale", TOP_FIRST);
  int frames = 3;

  gst_harness_set_live(rig->harness, TRUE);
  clip_push(rig, TOP_FIRST, 0, frames);
  faulty_set((Faults){0});
  for (; element_count(rig->element, "frames") < element_count(rig->element, "frames-on-cpu") + 4; frames++) {
    g_usleep(G_USEC_PER_SEC / 10);
    clip_push(rig, TOP_FIRST, frames, frames + 1);
  }
  fail_unless(element_count(rig->element, "frames-on-cpu") >= 4);
  end_and_expect_all(rig, TOP_FIRST, frames);
}
GST_END_TEST

GST_START_TEST(frames_may_come_from_the_device_and_stay_there)
{
#define RESIDENT "video/x-raw(memory:ClcscMemory)"
  act_discrete();
  g_autoptr(Rig) rig = start(KERNELS " ! " RESIDENT " ! " SCALING_KERNELS " name=middle ! " RESIDENT
                                     ",interlace-mode=progressive ! " KERNELS,
                             TOP_FIRST);
  g_autoptr(GstElement) middle = gst_bin_get_by_name(GST_BIN(rig->element), "middle");

  clip_push(rig, TOP_FIRST, 0, FRAMES);
  end_and_expect_all(rig, TOP_FIRST, FRAMES);
  fail_unless_equals_uint64(element_count(middle, "bytes-uploaded"), 0);
}
GST_END_TEST

void add_history_tests(TCase *tests)
{
  tcase_add_loop_test(tests, each_frame_is_uploaded_once_and_no_buffer_is_made_for_it, 0, 2);
  tcase_add_test(tests, jobs_that_overlap_share_their_frames);
  tcase_add_loop_test(tests, a_device_that_is_lost_loses_no_field, 0, 2);
  tcase_add_loop_test(tests, nor_does_one_that_fails_later_or_hangs, 0, 2);
  tcase_add_test(tests, a_live_stream_goes_from_c_to_the_device_in_mid_run);
  tcase_add_test(tests, frames_may_come_from_the_device_and_stay_there);
}
