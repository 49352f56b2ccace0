/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "timing.h"

#include <time.h>

enum {
  COPIED_BYTES_PER_MICROSECOND = 5000, /* on one thread of a slow server */
  AVERAGED_FRAMES = 4,

  /* In frames. Overlap survives a few hiccups, and begins with two: the output pool has to pin more buffers. */
  SHORTEST_PROBATION = 4,
  LONGEST_PROBATION = 1024,
  COST_OF_HICCUP = 4,
  FIRST_CREDIT = 2 * COST_OF_HICCUP + 1,
  MOST_CREDIT = 24,

  /* In microseconds. Some sandboxes count CPU time in coarse ticks, so that short work looks like sleep. */
  UNNOTICED_SLEEP = 500,
  SHORTEST_GRACE = 5000,
  LONGEST_GRACE = 100000,

  /* In frame times. If the work elsewhere takes longer, overlap gains too little. */
  MOST_TIME_ELSEWHERE = 4,
};

static gint64 thread_cpu_time(void)
{
  struct timespec time = {0};

  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (gint64)time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

void gst_clcsc_timing_reset(GstClcscTiming *timing)
{
  *timing = (GstClcscTiming){.credit = -SHORTEST_PROBATION, .probation = SHORTEST_PROBATION};
}

gboolean gst_clcsc_timing_favours_overlap(const GstClcscTiming *timing)
{
  return timing->credit > 0;
}

gint64 gst_clcsc_timing_grace(const GstClcscTiming *timing)
{
  return CLAMP(timing->frame_time * 2 * MOST_TIME_ELSEWHERE, SHORTEST_GRACE, LONGEST_GRACE);
}

/* A source that waits for each output before it sends the next frame looks like one that runs flat out, until a frame
 * is deferred. So each attempt that fails makes the next one rarer. */
void gst_clcsc_timing_end_overlap(GstClcscTiming *timing)
{
  if (gst_clcsc_timing_favours_overlap(timing))
    timing->probation = timing->has_paid_off ? SHORTEST_PROBATION : MIN(4 * timing->probation, LONGEST_PROBATION);
  timing->has_paid_off = FALSE;
  timing->credit = -timing->probation;
}

static void judge_frame(GstClcscTiming *timing, gboolean waited_for_device)
{
  if (waited_for_device)
    timing->credit = timing->credit == 0 ? FIRST_CREDIT : MIN(timing->credit + 1, MOST_CREDIT);
  else if (gst_clcsc_timing_favours_overlap(timing) && timing->credit <= COST_OF_HICCUP)
    gst_clcsc_timing_end_overlap(timing);
  else
    timing->credit = MAX(timing->credit - COST_OF_HICCUP, -timing->probation);
  timing->has_paid_off |= timing->credit == MOST_CREDIT;
}

gsize gst_clcsc_timing_begin_submit(GstClcscTiming *timing, gsize frame_bytes)
{
  if (timing->thread == g_thread_self()) {
    gint64 elsewhere = g_get_monotonic_time() - timing->submitted_at - timing->finishing;
    gint64 asleep = elsewhere - (thread_cpu_time() - timing->cpu_time_then);
    judge_frame(timing, asleep < MAX(timing->frame_time / 2, UNNOTICED_SLEEP) &&
                            elsewhere < MOST_TIME_ELSEWHERE * timing->frame_time);

    /* One long pause must not count for more than a few frames. */
    gint64 most = AVERAGED_FRAMES * (gint64)(frame_bytes / COPIED_BYTES_PER_MICROSECOND);
    timing->average_sleep += (CLAMP(asleep, 0, most) - timing->average_sleep) / AVERAGED_FRAMES;
  }
  return (gsize)timing->average_sleep * COPIED_BYTES_PER_MICROSECOND;
}

void gst_clcsc_timing_end_submit(GstClcscTiming *timing)
{
  timing->thread = g_thread_self();
  timing->submitted_at = g_get_monotonic_time();
  timing->cpu_time_then = thread_cpu_time();
  timing->finishing = 0;
}

/* The wait for a deferred frame says nothing of how long it took, and one slow frame says little. */
void gst_clcsc_timing_note_finish(GstClcscTiming *timing, gint64 began_at, gboolean was_deferred)
{
  gint64 now = g_get_monotonic_time(), taken = now - timing->submitted_at;

  timing->finishing += now - began_at;
  if (!was_deferred)
    timing->frame_time = timing->frame_time > 0 ? MIN(taken, 2 * timing->frame_time) : taken;
}
