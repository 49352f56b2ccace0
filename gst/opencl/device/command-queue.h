/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An in-order command queue, and waiting for it without spinning a core or hanging for ever. One thread at a time. */
#pragma once

#include "context.h"

typedef struct {
  GstClcscContext *context;
  cl_command_queue handle;
  GArray *events; /* of every command since the last wait */
  gint64 flushed_at;
  GDestroyNotify release; /* once it has been given up */
  gpointer release_data;
} GstClcscCommandQueue;

/* What a run of frames has taught about how long one takes. Starts zeroed. */
typedef struct {
  gint64 expected, last_finished_at;
} GstClcscPace;

/* `queue` needs clearing even if this fails. */
gboolean gst_clcsc_command_queue_init(GstClcscCommandQueue *queue, GstClcscContext *context, GError **error);
void gst_clcsc_command_queue_clear(GstClcscCommandQueue *queue);

/* Calls a clEnqueue function; the arguments are those between the queue and the event list. */
#define GST_CLCSC_ENQUEUE(queue, error, function, ...)                                                                 \
  GST_CLCSC_ENQUEUE_AFTER(queue, (cl_event){NULL}, error, function, __VA_ARGS__)

/* The same, with the variable `event` as the wait list unless it is NULL. */
#define GST_CLCSC_ENQUEUE_AFTER(queue, event, error, function, ...)                                                    \
  gst_clcsc_command_queue_record(queue,                                                                                \
                                 function((queue)->handle, __VA_ARGS__, (event) != NULL, (event) ? &(event) : NULL,    \
                                          gst_clcsc_command_queue_next_event(queue)),                                  \
                                 #function, error)
cl_event *gst_clcsc_command_queue_next_event(GstClcscCommandQueue *queue);
gboolean gst_clcsc_command_queue_record(GstClcscCommandQueue *queue, cl_int result, const char *function,
                                        GError **error);

/* The last command's event, which the queue owns. If there is no command, this enqueues a marker. NULL on failure. */
cl_event gst_clcsc_command_queue_mark(GstClcscCommandQueue *queue, GError **error);

/* A reference to each event since the last wait, for another queue to follow. Unreferencing the array releases them. */
GArray *gst_clcsc_command_queue_share_events(const GstClcscCommandQueue *queue, GError **error);

/* Puts the commands to come behind those of another queue, which must be flushed too. A driver may run them even if
 * those fail, so the next wait checks their events as well. */
gboolean gst_clcsc_command_queue_follow(GstClcscCommandQueue *queue, const GArray *events, GError **error);

gboolean gst_clcsc_command_queue_flush(GstClcscCommandQueue *queue, GError **error);

/* Waits for everything enqueued; `pace` may be NULL. Unless it fails with GST_CLCSC_ERROR_TIMEOUT, the device has
 * let go of all memory when this returns. */
gboolean gst_clcsc_command_queue_wait(GstClcscCommandQueue *queue, GstClcscPace *pace, GError **error);

/* After a timeout: calls `release` from another thread if the device ever finishes. That must clear `queue`. */
void gst_clcsc_command_queue_release_when_done(GstClcscCommandQueue *queue, GDestroyNotify release, gpointer data);
