/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The jobs between the sink pad and the source pad, and who pushes them.
 *
 * A job is finished and pushed in the call that adds it. Only while the stream waits for the device is it *deferred*:
 * the call returns, and a later one pushes it. If none comes, a helper thread does.
 *
 * Threads take turns, and the callbacks run on the one whose turn it is. The application's code runs inside them, and
 * may call any function here. That call then goes on with the same turn, so no thread waits for itself. A callback on
 * the helper may wait for the source, as sending EOS does. So after a while the source's call leaves a copy of its
 * frame behind, and returns. That time doubles with each frame, so a paused sink costs only a few copies.
 *
 * Upstream may be blocked because downstream is being replaced, so the helper keeps a job that is refused, and offers
 * it again. On any other thread a refusal is final: it drops the jobs behind, unless it was about caps, and reaches
 * upstream.
 *
 * A deferred job may have to be converted again, so its input must stay as it is. A device cannot be interrupted, so a
 * flush waits for it before any buffer is let go.
 */
#pragma once

#include "graph/job.h"
#include "timing.h"

typedef struct GstClcscJobQueue GstClcscJobQueue;

typedef struct {
  /* Submits the only job, or finds that it passes through. */
  GstFlowReturn (*start)(gpointer element, GstClcscJob *job);

  /* Submits a job behind others, if that takes no waiting and no call to another element or the application. */
  void (*try_start)(gpointer element, GstClcscJob *job);

  /* Whether a job that is on the device may be deferred, as far as its input and the neighbours go. */
  gboolean (*may_defer)(gpointer element, const GstClcscJob *job);

  /* Starts the oldest job if need be, and gives what is to be pushed unless it fails: a buffer, a list of them,
   * or a gap event. */
  GstFlowReturn (*finish)(gpointer element, GstClcscJob *job, GstMiniObject **output);

  /* Takes a job off the device, unconverted. */
  void (*cancel)(gpointer element, GstClcscJob *job);

  /* Cancels a job and frees it. */
  void (*drop)(gpointer element, GstClcscJob *job);

  GstFlowReturn (*push)(gpointer element, GstMiniObject *output);

  /* Comes after each output has been pushed or dropped, and waits for the device if `finish` did not. */
  GstFlowReturn (*settle)(gpointer element);

  /* Whether there is a next element, which has neither ended nor stopped. */
  gboolean (*can_push)(gpointer element);

  /* Says that downstream has refused a frame, and that the jobs are kept for whatever takes its place. */
  void (*note_kept)(gpointer element);

  /* Says that deferred jobs were dropped because downstream answered `flow`. */
  void (*note_lost)(gpointer element, guint count, GstFlowReturn flow);
} GstClcscJobCallbacks;

/* It starts out flushing. `timing` is the callbacks' to keep up to date. */
GstClcscJobQueue *gst_clcsc_job_queue_new(GstElement *element, const GstClcscJobCallbacks *callbacks,
                                          GstClcscTiming *timing);
void gst_clcsc_job_queue_free(GstClcscJobQueue *queue);

/* Takes `job`, and returns the flow for upstream once fewer than `limit` jobs are left. */
GstFlowReturn gst_clcsc_job_queue_add(GstClcscJobQueue *queue, GstClcscJob *job, guint limit);

/* Takes `job` and defers it at once, for a thread that must not be blocked. A drain has to follow. */
void gst_clcsc_job_queue_leave(GstClcscJobQueue *queue, GstClcscJob *job);

/* Pushes every job, on this thread. FALSE if the queue is flushing. */
gboolean gst_clcsc_job_queue_drain(GstClcscJobQueue *queue);

/* The same for a thread that must not be blocked for good, such as the application's. The helper pushes the deferred
 * jobs, and this waits a few seconds at most. Returns how many are left. */
guint gst_clcsc_job_queue_drain_within_limit(GstClcscJobQueue *queue);

/* Whether this thread is inside one of the callbacks. */
gboolean gst_clcsc_job_queue_has_turn(GstClcscJobQueue *queue);

/* For the `finish` callback: cancels the jobs behind its own. Each is started again when it is the oldest. */
void gst_clcsc_job_queue_cancel_all(GstClcscJobQueue *queue);

/* Forgets the result of the latest push, unless it is an error: the link or the segment that it was about is gone. */
void gst_clcsc_job_queue_forget_flow(GstClcscJobQueue *queue);

/* The result of the latest push, if upstream has not heard of it; otherwise OK. */
GstFlowReturn gst_clcsc_job_queue_take_unreported(GstClcscJobQueue *queue);

/* Wakes whoever waits. From now on, jobs are dropped. */
void gst_clcsc_job_queue_start_flush(GstClcscJobQueue *queue);

/* The same, and waits until the device has let go of every job, since it cannot be interrupted. */
void gst_clcsc_job_queue_flush(GstClcscJobQueue *queue);

/* Flushes, and then accepts jobs again. */
void gst_clcsc_job_queue_stop_flush(GstClcscJobQueue *queue);
