/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whether a stream has time to spare for the cheapest way to the device, or needs the fastest.
 *
 * Slack is the time between two frames in which the submitting thread sleeps while the device has nothing to finish.
 * So a stream has none if upstream works all the time on that thread, or if the device is what it waits for.
 */
#pragma once

#include <glib.h>

/* Starts zeroed. */
typedef struct {
  gint64 average; /* microseconds */
  GThread *thread;
  gint64 left_at, cpu_time_at_leaving;
  guint time_finishing; /* atomic */
} GstClcscSlack;

/* The submitting thread calls these before and after each frame. `frame_bytes` is the most that it might copy. */
void gst_clcsc_slack_enter(GstClcscSlack *slack, gsize frame_bytes);
void gst_clcsc_slack_leave(GstClcscSlack *slack);

/* Whether one thread can copy this much without holding the stream back. For the submitting thread. */
gboolean gst_clcsc_slack_covers(const GstClcscSlack *slack, gsize bytes);

/* The finishing thread reports how long it took over a frame. */
void gst_clcsc_slack_subtract(GstClcscSlack *slack, gint64 microseconds);
