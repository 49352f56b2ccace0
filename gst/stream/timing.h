/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a stream waits for: the device, or its source and its sink.
 *
 * Between two frames, the streaming thread waits for the device, works elsewhere, or sleeps elsewhere. Frames overlap
 * only while it hardly sleeps elsewhere. A stream that does has time for the way to the device that costs least CPU.
 * One thread at a time.
 */
#pragma once

#include <glib.h>

/* Times are in microseconds. */
typedef struct {
  /* Since the last frame was submitted. */
  GThread *thread;
  gint64 submitted_at, cpu_time_then, finishing;

  gint64 frame_time;     /* what a frame takes on the device */
  gint64 average_sleep;  /* elsewhere, for a frame */
  gint credit;           /* rises with each frame that waits for the device; frames overlap while it is above 0 */
  gint probation;        /* how many such frames it takes to get there */
  gboolean has_paid_off; /* the present overlap has lasted long enough to be worth another try soon */
} GstClcscTiming;

void gst_clcsc_timing_reset(GstClcscTiming *timing);

/* These come before and after a frame is submitted. The first returns how many bytes one thread could copy without
 * holding the stream back. `frame_bytes` is the most that it might have to. */
gsize gst_clcsc_timing_begin_submit(GstClcscTiming *timing, gsize frame_bytes);
void gst_clcsc_timing_end_submit(GstClcscTiming *timing);

/* Comes after the wait for a frame, which began at `began_at`. */
void gst_clcsc_timing_note_finish(GstClcscTiming *timing, gint64 began_at, gboolean was_deferred);

gboolean gst_clcsc_timing_favours_overlap(const GstClcscTiming *timing);

/* How long a deferred frame waits for its successor, and what to call if that was in vain. */
gint64 gst_clcsc_timing_grace(const GstClcscTiming *timing);
void gst_clcsc_timing_end_overlap(GstClcscTiming *timing);
