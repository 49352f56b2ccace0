/* The frames in flight, and the task on the source pad that pushes each one the moment it is finished. */
#pragma once

#include <gst/gst.h>

typedef struct GstClcscQueue GstClcscQueue;

/* Called in order, on the task. `finish` waits for an item and frees it; with `wanted` it may give a buffer to push. */
typedef struct {
  GstFlowReturn (*finish)(gpointer owner, gpointer item, gboolean wanted, GstBuffer **output);
  GstFlowReturn (*push)(gpointer owner, GstBuffer *output);
} GstClcscQueueCallbacks;

/* It starts out flushing. */
GstClcscQueue *gst_clcsc_queue_new(GstPad *pad, const GstClcscQueueCallbacks *callbacks, gpointer owner);
void gst_clcsc_queue_free(GstClcscQueue *queue);

/* Waits until fewer than `limit` items are unfinished. Returns FLUSHING or a fatal flow if no more may be added. */
GstFlowReturn gst_clcsc_queue_wait_for_room(GstClcscQueue *queue, guint limit);

/* Returns the result of the last push; one that is not fatal is returned only once. Until an item has been added
 * `on_task`, each is finished and pushed by the caller. */
GstFlowReturn gst_clcsc_queue_add(GstClcscQueue *queue, gpointer item, gboolean on_task);

/* Returns when every item is finished and the last push has returned. */
void gst_clcsc_queue_drain(GstClcscQueue *queue);

/* Stores `flow` as if a push had returned it, if it is fatal. */
void gst_clcsc_queue_fail(GstClcscQueue *queue, GstFlowReturn flow);

/* A fatal flow that has not been returned to anyone, once; otherwise OK. */
GstFlowReturn gst_clcsc_queue_take_unreported(GstClcscQueue *queue);

/* Forgets a result that is not fatal, because the link or the segment that it was about is gone. */
void gst_clcsc_queue_forget_flow(GstClcscQueue *queue);

/* Wakes whoever waits for room. Items are still waited for, since a device cannot be interrupted, but not pushed. */
void gst_clcsc_queue_start_flush(GstClcscQueue *queue);

/* Drains, and accepts items again. */
void gst_clcsc_queue_stop_flush(GstClcscQueue *queue);

/* Flushes, drains and ends the task. */
void gst_clcsc_queue_shut_down(GstClcscQueue *queue);
