/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clWaitForEvents() has no time limit, and NVIDIA's spins. So it is called only for an event that has finished, to
 * synchronise memory. Until then the thread sleeps: for a callback where those are prompt, else between polls. */
#include "command-queue.h"

/* Microseconds. */
enum { SHORTEST_SLEEP = 30, LONGEST_SLEEP = 20000, ABANDONED_SLEEP = 50000, LONGEST_COUNTED = G_USEC_PER_SEC };

/* One signal for all events, so that a callback that comes late points at nothing that could be gone. */
static struct {
  GMutex lock;
  GCond cond;
  guint count;
} completions;

static void release_event(gpointer data)
{
  GST_CLCSC_RELEASE(clReleaseEvent, *(cl_event *)data);
}

static GArray *events_new(void)
{
  GArray *events = g_array_new(FALSE, TRUE, sizeof(cl_event));

  g_array_set_clear_func(events, release_event);
  return events;
}

gboolean gst_clcsc_command_queue_init(GstClcscCommandQueue *queue, GstClcscContext *context, GError **error)
{
  *queue = (GstClcscCommandQueue){.context = gst_clcsc_context_ref(context),
                                  .handle = gst_clcsc_context_new_queue(context, error),
                                  .events = events_new()};
  return queue->handle != NULL;
}

void gst_clcsc_command_queue_clear(GstClcscCommandQueue *queue)
{
  g_array_unref(queue->events);
  GST_CLCSC_RELEASE(clReleaseCommandQueue, queue->handle);
  gst_clcsc_context_unref(queue->context);
}

static cl_event *last_event(const GstClcscCommandQueue *queue)
{
  return &g_array_index(queue->events, cl_event, queue->events->len - 1);
}

cl_event *gst_clcsc_command_queue_next_event(GstClcscCommandQueue *queue)
{
  g_array_set_size(queue->events, queue->events->len + 1);
  return last_event(queue);
}

gboolean gst_clcsc_command_queue_record(GstClcscCommandQueue *queue, cl_int result, const char *function,
                                        GError **error)
{
  if (result != CL_SUCCESS) {
    *last_event(queue) = NULL;
    g_array_set_size(queue->events, queue->events->len - 1);
  }
  return gst_clcsc_check(result, function, error);
}

cl_event gst_clcsc_command_queue_mark(GstClcscCommandQueue *queue, GError **error)
{
  if (queue->events->len == 0) {
    cl_int result = clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, gst_clcsc_command_queue_next_event(queue));
    if (!gst_clcsc_command_queue_record(queue, result, "clEnqueueMarkerWithWaitList", error))
      return NULL;
  }
  return *last_event(queue);
}

static gboolean retain_events(GArray *to, const GArray *from, GError **error)
{
  for (guint i = 0; i < from->len; i++) {
    if (!GST_CLCSC_CALL(error, clRetainEvent, g_array_index(from, cl_event, i)))
      return FALSE;
    g_array_append_val(to, g_array_index(from, cl_event, i));
  }
  return TRUE;
}

GArray *gst_clcsc_command_queue_share_events(const GstClcscCommandQueue *queue, GError **error)
{
  g_autoptr(GArray) events = events_new();

  return retain_events(events, queue->events, error) ? g_steal_pointer(&events) : NULL;
}

gboolean gst_clcsc_command_queue_follow(GstClcscCommandQueue *queue, const GArray *events, GError **error)
{
  if (events->len == 0)
    return TRUE;
  if (!retain_events(queue->events, events, error))
    return FALSE;
  const cl_event *last = &g_array_index(events, cl_event, events->len - 1);
  cl_int result = clEnqueueMarkerWithWaitList(queue->handle, 1, last, gst_clcsc_command_queue_next_event(queue));
  return gst_clcsc_command_queue_record(queue, result, "clEnqueueMarkerWithWaitList", error);
}

static void CL_CALLBACK on_completion(cl_event event, cl_int status, void *data)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&completions.lock);

  completions.count++;
  g_cond_broadcast(&completions.cond);
}

static guint count_completions(void)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&completions.lock);

  return completions.count;
}

static void await_completion(guint seen)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&completions.lock);

  if (completions.count == seen)
    g_cond_wait_until(&completions.cond, &completions.lock, g_get_monotonic_time() + LONGEST_SLEEP);
}

gboolean gst_clcsc_command_queue_flush(GstClcscCommandQueue *queue, GError **error)
{
  queue->flushed_at = g_get_monotonic_time();
  return GST_CLCSC_CALL(error, clFlush, queue->handle) &&
         (!queue->context->quirks.prompt_callbacks || queue->events->len == 0 ||
          GST_CLCSC_CALL(error, clSetEventCallback, *last_event(queue), CL_COMPLETE, on_completion, NULL));
}

static gboolean read_status(cl_event event, cl_int *status, GError **error)
{
  return GST_CLCSC_CALL(error, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *status, status, NULL);
}

/* Sleeps through most of the time that the frame should take. Returns whether there was any left. */
static gboolean sleep_ahead(const GstClcscPace *pace, gint64 started_at)
{
  gint64 left = started_at + pace->expected - g_get_monotonic_time();

  if (left > 0)
    g_usleep((gulong)left);
  return left > 0;
}

/* The estimate creeps towards the last moment at which a frame is still busy, so one slow frame cannot delay the
 * next. `busy_for` is negative if the first look found the frame done. */
static void learn_pace(GstClcscPace *pace, gboolean slept, gint64 busy_for)
{
  if (busy_for >= 0)
    pace->expected = MIN(busy_for, pace->expected + pace->expected / 8 + SHORTEST_SLEEP);
  else if (slept)
    pace->expected -= pace->expected / 8;
  pace->last_finished_at = g_get_monotonic_time();
}

static gboolean await_last(GstClcscCommandQueue *queue, GstClcscPace *pace, GError **error)
{
  GstClcscContext *context = queue->context;
  gint64 started_at = MAX(queue->flushed_at, pace->last_finished_at), busy_for = -1, waited = 0;
  gboolean slept = !context->quirks.prompt_callbacks && sleep_ahead(pace, started_at);

  for (;;) {
    guint seen = count_completions();
    cl_int status;
    if (!read_status(*last_event(queue), &status, error))
      return FALSE;
    if (status <= CL_COMPLETE)
      break;
    if (waited > context->time_limit || g_atomic_int_get(&context->hung)) {
      g_atomic_int_set(&context->hung, TRUE);
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_TIMEOUT,
                            "it did not finish within %" G_GINT64_FORMAT " ms (GST_CLCSC_TIMEOUT_MS)",
                            context->time_limit / G_TIME_SPAN_MILLISECOND);
    }
    gint64 before = g_get_monotonic_time();
    busy_for = before - started_at;
    if (context->quirks.prompt_callbacks)
      await_completion(seen);
    else
      g_usleep((gulong)CLAMP(waited / 8, SHORTEST_SLEEP, LONGEST_SLEEP));
    /* Time during which the process was stopped is not the device's fault. */
    gint64 passed = g_get_monotonic_time() - before;
    waited += MIN(passed, LONGEST_COUNTED);
  }
  learn_pace(pace, slept, busy_for);
  return TRUE;
}

static gboolean check_statuses(const GstClcscCommandQueue *queue, GError **error)
{
  for (guint i = 0; i < queue->events->len; i++) {
    cl_int status;
    if (!read_status(g_array_index(queue->events, cl_event, i), &status, error) ||
        !gst_clcsc_check(MIN(status, CL_SUCCESS), "a queued command", error))
      return FALSE;
  }
  return GST_CLCSC_CALL(error, clWaitForEvents, 1, last_event(queue));
}

gboolean gst_clcsc_command_queue_wait(GstClcscCommandQueue *queue, GstClcscPace *pace, GError **error)
{
  GstClcscPace unknown = {0};
  g_autoptr(GError) failure = NULL;

  if (queue->events->len == 0)
    return TRUE;

  /* A query that fails says nothing of the commands, which may still be running: ask again before giving up. */
  gboolean finished = await_last(queue, pace ? pace : &unknown, &failure);
  if (g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_DEVICE)) {
    g_clear_error(&failure);
    finished = await_last(queue, &unknown, &failure);
  }
  if (!g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT)) {
    if (!finished || !check_statuses(queue, &failure))
      GST_CLCSC_CALL(NULL, clFinish, queue->handle);
    g_array_set_size(queue->events, 0);
  }
  if (!failure)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

static gpointer poll_until_done(gpointer data)
{
  GstClcscCommandQueue *queue = data;

  for (cl_int status = CL_RUNNING; status > CL_COMPLETE;) {
    g_usleep(ABANDONED_SLEEP);
    if (!read_status(*last_event(queue), &status, NULL))
      return NULL;
  }
  queue->release(queue->release_data);
  return NULL;
}

void gst_clcsc_command_queue_release_when_done(GstClcscCommandQueue *queue, GDestroyNotify release, gpointer data)
{
  queue->release = release;
  queue->release_data = data;
  g_autoptr(GThread) thread G_GNUC_UNUSED = g_thread_try_new("clcsc-abandoned", poll_until_done, queue, NULL);
}
