/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The output task: it holds the jobs in flight, and pushes each from the source pad the moment it is finished.
 *
 * The application's callbacks run inside that push, and may call back into the element. So every function here also
 * works on the task's own thread, where it does the task's work instead of waiting for it.
 */
#pragma once

#include "plan/job.h"

typedef struct GstClcscOutputTask GstClcscOutputTask;

typedef struct {
  /* Starts a job beside others, if that takes no waiting and no call to another element or the application. */
  gboolean (*try_start)(gpointer owner, GstClcscJob *job);

  /* Takes a job off the device, unconverted. */
  void (*cancel)(gpointer owner, GstClcscJob *job);

  /* Cancels a job and frees it. */
  void (*drop)(gpointer owner, GstClcscJob *job);

  /* Frees a job, and gives the buffer to push unless it fails. */
  GstFlowReturn (*finish)(gpointer owner, GstClcscJob *job, GstBuffer **output);

  GstFlowReturn (*push)(gpointer owner, GstBuffer *output);
} GstClcscOutputTaskCallbacks;

/* It starts out flushing. */
GstClcscOutputTask *gst_clcsc_output_task_new(GstPad *pad, const GstClcscOutputTaskCallbacks *callbacks,
                                              gpointer owner);
void gst_clcsc_output_task_free(GstClcscOutputTask *task);

/* Waits until `job` can be started beside fewer than `limit` others, adds it, and gives the flow for upstream. A
 * task that is flushing or has failed drops it. Returns FALSE if the task runs out of jobs first: the caller keeps the
 * job, and is alone until it adds one. */
gboolean gst_clcsc_output_task_try_add(GstClcscOutputTask *task, GstClcscJob *job, guint limit, GstFlowReturn *flow);

/* Adds a job that has been started. Returns the result of the latest push, once; an error stays until a flush. */
GstFlowReturn gst_clcsc_output_task_add(GstClcscOutputTask *task, GstClcscJob *job);

/* Cancels every job, and lets no more in until all have left. That leaves the `finish` callback alone. */
void gst_clcsc_output_task_close(GstClcscOutputTask *task);
gboolean gst_clcsc_output_task_is_closed(GstClcscOutputTask *task);

/* Waits until the last push has returned. FALSE if the task is flushing. */
gboolean gst_clcsc_output_task_drain(GstClcscOutputTask *task);

/* Forgets the result of the latest push, unless it is an error: the caps or the segment that it was about are gone. */
void gst_clcsc_output_task_forget_flow(GstClcscOutputTask *task);

/* A failure that upstream would have stopped for, if it has not heard of it; otherwise OK. */
GstFlowReturn gst_clcsc_output_task_take_unreported(GstClcscOutputTask *task);

/* Wakes whoever waits. From now on, jobs are dropped. */
void gst_clcsc_output_task_start_flush(GstClcscOutputTask *task);

/* Waits until the device has let go of every job, since it cannot be interrupted, and then accepts jobs again. */
void gst_clcsc_output_task_stop_flush(GstClcscOutputTask *task);

/* Drops every job, and ends the thread. The task stays flushing. */
void gst_clcsc_output_task_shut_down(GstClcscOutputTask *task);
