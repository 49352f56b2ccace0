/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "slack.h"

#include <time.h>

enum {
  COPIED_BYTES_PER_MICROSECOND = 5000, /* on one thread of a slow server */
  AVERAGED_FRAMES = 4,
};

static gint64 thread_cpu_time(void)
{
  struct timespec time = {0};

  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return (gint64)time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

static gint64 time_to_copy(gsize bytes)
{
  return (gint64)(bytes / COPIED_BYTES_PER_MICROSECOND);
}

void gst_clcsc_slack_enter(GstClcscSlack *slack, gsize frame_bytes)
{
  gint64 finishing = g_atomic_int_and(&slack->time_finishing, 0);

  if (slack->thread != g_thread_self())
    return;
  gint64 asleep = g_get_monotonic_time() - slack->left_at - (thread_cpu_time() - slack->cpu_time_at_leaving);

  /* One long pause must not count for more than a few frames. */
  gint64 most = AVERAGED_FRAMES * time_to_copy(frame_bytes);
  slack->average += (CLAMP(asleep - finishing, 0, most) - slack->average) / AVERAGED_FRAMES;
}

void gst_clcsc_slack_leave(GstClcscSlack *slack)
{
  slack->thread = g_thread_self();
  slack->left_at = g_get_monotonic_time();
  slack->cpu_time_at_leaving = thread_cpu_time();
}

gboolean gst_clcsc_slack_covers(const GstClcscSlack *slack, gsize bytes)
{
  return slack->average >= time_to_copy(bytes);
}

void gst_clcsc_slack_subtract(GstClcscSlack *slack, gint64 microseconds)
{
  g_atomic_int_add(&slack->time_finishing, (gint)MIN(microseconds, G_USEC_PER_SEC));
}
