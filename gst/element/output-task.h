/* The frames in flight, and the task on the source pad that pushes each one the moment it is finished.
 *
 * The application's callbacks run inside that push, and may call back into the element. So every function here also
 * works on the task's own thread, where it does the task's work instead of waiting for it.
 */
#pragma once

#include <gst/gst.h>

typedef struct GstClcscQueue GstClcscQueue;

typedef struct {
  /* Starts a frame beside others, if that takes no waiting and no call to another element or the application. */
  gboolean (*try_start)(gpointer owner, gpointer frame);

  /* Takes a frame off the device, unconverted. */
  void (*cancel)(gpointer owner, gpointer frame);

  /* Cancels a frame and frees it. */
  void (*drop)(gpointer owner, gpointer frame);

  /* Frees a frame, and gives the buffer to push unless it fails. */
  GstFlowReturn (*finish)(gpointer owner, gpointer frame, GstBuffer **output);

  GstFlowReturn (*push)(gpointer owner, GstBuffer *output);
} GstClcscQueueCallbacks;

/* It starts out flushing. */
GstClcscQueue *gst_clcsc_queue_new(GstPad *pad, const GstClcscQueueCallbacks *callbacks, gpointer owner);
void gst_clcsc_queue_free(GstClcscQueue *queue);

/* Waits until `frame` can be started beside fewer than `limit` others, adds it, and gives the flow for upstream. A
 * queue that is flushing or has failed drops it. Returns FALSE if the queue runs empty first: the caller keeps the
 * frame, and is alone until it adds one. */
gboolean gst_clcsc_queue_try_add(GstClcscQueue *queue, gpointer frame, guint limit, GstFlowReturn *flow);

/* Adds a frame that has been started. Returns the result of the latest push, once; an error stays until a flush. */
GstFlowReturn gst_clcsc_queue_add(GstClcscQueue *queue, gpointer frame);

/* Cancels every frame, and lets no more in until all have left. That leaves the `finish` callback alone. */
void gst_clcsc_queue_close(GstClcscQueue *queue);
gboolean gst_clcsc_queue_is_closed(GstClcscQueue *queue);

/* Waits until the last push has returned. FALSE if the queue is flushing. */
gboolean gst_clcsc_queue_drain(GstClcscQueue *queue);

/* Forgets the result of the latest push, unless it is an error: the caps or the segment that it was about are gone. */
void gst_clcsc_queue_forget_flow(GstClcscQueue *queue);

/* A failure that upstream would have stopped for, if it has not heard of it; otherwise OK. */
GstFlowReturn gst_clcsc_queue_take_unreported(GstClcscQueue *queue);

/* Wakes whoever waits. From now on, frames are dropped. */
void gst_clcsc_queue_start_flush(GstClcscQueue *queue);

/* Waits until the device has let go of every frame, since it cannot be interrupted, and then accepts frames again. */
void gst_clcsc_queue_stop_flush(GstClcscQueue *queue);

/* Drops every frame, and ends the task. The queue stays flushing. */
void gst_clcsc_queue_shut_down(GstClcscQueue *queue);
