/* An in-order queue, and waiting for it without spinning a core or hanging for ever. One thread at a time. */
#pragma once

#include "context.h"

typedef struct {
  GstClcscContext *context;
  cl_command_queue queue;
  GArray *events; /* of every command since the last wait */
  gint64 flushed_at;
} GstClcscCommands;

/* What a run of frames has taught about how long one takes. Starts zeroed. */
typedef struct {
  gint64 expected, last_finished_at;
} GstClcscPace;

/* `commands` needs clearing even if this fails. */
gboolean gst_clcsc_commands_init(GstClcscCommands *commands, GstClcscContext *context, GError **error);
void gst_clcsc_commands_clear(GstClcscCommands *commands);

/* Calls a clEnqueue function; the arguments are those between the queue and the event list. */
#define GST_CLCSC_ENQUEUE(commands, error, function, ...)                                                              \
  gst_clcsc_commands_record(                                                                                           \
      commands, function((commands)->queue, __VA_ARGS__, 0, NULL, gst_clcsc_commands_next_event(commands)), #function, \
      error)
cl_event *gst_clcsc_commands_next_event(GstClcscCommands *commands);
gboolean gst_clcsc_commands_record(GstClcscCommands *commands, cl_int result, const char *function, GError **error);

gboolean gst_clcsc_commands_flush(GstClcscCommands *commands, GError **error);

/* Waits for everything enqueued; `pace` may be NULL. Unless it fails with GST_CLCSC_ERROR_TIMEOUT, the device has
 * let go of all memory when this returns. */
gboolean gst_clcsc_commands_wait(GstClcscCommands *commands, GstClcscPace *pace, GError **error);

/* After a timeout: calls `release` from another thread if the device ever finishes. */
void gst_clcsc_commands_abandon(GstClcscCommands *commands, GDestroyNotify release, gpointer data);
