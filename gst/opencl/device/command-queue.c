/* clWaitForEvents() has no time limit, and NVIDIA's spins. So it is called only for an event that has finished, to
 * synchronise memory. Until then the thread sleeps: for a callback where those are prompt, else between polls. */
#include "command-queue.h"

#define GST_CAT_DEFAULT gst_clcsc_device_debug

/* Microseconds. */
enum { SHORTEST_SLEEP = 30, LONGEST_SLEEP = 20000, ABANDONED_SLEEP = 50000, LONGEST_COUNTED = G_USEC_PER_SEC };

/* One signal for all events, so that a callback that comes late points at nothing that could be gone. */
static struct {
  GMutex lock;
  GCond cond;
  guint count;
} completions;

gboolean gst_clcsc_commands_init(GstClcscCommands *commands, GstClcscContext *context, GError **error)
{
  *commands = (GstClcscCommands){.context = gst_clcsc_context_ref(context),
                                 .queue = gst_clcsc_context_new_queue(context, error),
                                 .events = g_array_new(FALSE, TRUE, sizeof(cl_event))};
  return commands->queue != NULL;
}

static void release_events(GstClcscCommands *commands)
{
  for (guint i = 0; i < commands->events->len; i++)
    GST_CLCSC_RELEASE(clReleaseEvent, g_array_index(commands->events, cl_event, i));
  g_array_set_size(commands->events, 0);
}

void gst_clcsc_commands_clear(GstClcscCommands *commands)
{
  release_events(commands);
  g_array_unref(commands->events);
  GST_CLCSC_RELEASE(clReleaseCommandQueue, commands->queue);
  gst_clcsc_context_unref(commands->context);
}

static cl_event *last_event(const GstClcscCommands *commands)
{
  return &g_array_index(commands->events, cl_event, commands->events->len - 1);
}

cl_event *gst_clcsc_commands_next_event(GstClcscCommands *commands)
{
  g_array_set_size(commands->events, commands->events->len + 1);
  return last_event(commands);
}

gboolean gst_clcsc_commands_record(GstClcscCommands *commands, cl_int result, const char *function, GError **error)
{
  if (result != CL_SUCCESS)
    g_array_set_size(commands->events, commands->events->len - 1);
  return gst_clcsc_check(result, function, error);
}

static void CL_CALLBACK on_completion(cl_event event, cl_int status, void *data)
{
  g_mutex_lock(&completions.lock);
  completions.count++;
  g_cond_broadcast(&completions.cond);
  g_mutex_unlock(&completions.lock);
}

static guint count_completions(void)
{
  g_mutex_lock(&completions.lock);
  guint count = completions.count;
  g_mutex_unlock(&completions.lock);
  return count;
}

static void await_completion(guint seen)
{
  g_mutex_lock(&completions.lock);
  if (completions.count == seen)
    g_cond_wait_until(&completions.cond, &completions.lock, g_get_monotonic_time() + LONGEST_SLEEP);
  g_mutex_unlock(&completions.lock);
}

gboolean gst_clcsc_commands_flush(GstClcscCommands *commands, GError **error)
{
  commands->flushed_at = g_get_monotonic_time();
  return GST_CLCSC_CALL(error, clFlush, commands->queue) &&
         (!commands->context->traits.prompt_callbacks || commands->events->len == 0 ||
          GST_CLCSC_CALL(error, clSetEventCallback, *last_event(commands), CL_COMPLETE, on_completion, NULL));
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

static gboolean await_last(GstClcscCommands *commands, GstClcscPace *pace, GError **error)
{
  GstClcscContext *context = commands->context;
  gint64 started_at = MAX(commands->flushed_at, pace->last_finished_at), busy_for = -1, waited = 0;
  gboolean slept = !context->traits.prompt_callbacks && sleep_ahead(pace, started_at);

  for (;;) {
    guint seen = count_completions();
    cl_int status;
    if (!read_status(*last_event(commands), &status, error))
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
    if (context->traits.prompt_callbacks)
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

static gboolean check_statuses(const GstClcscCommands *commands, GError **error)
{
  for (guint i = 0; i < commands->events->len; i++) {
    cl_int status;
    if (!read_status(g_array_index(commands->events, cl_event, i), &status, error) ||
        !gst_clcsc_check(MIN(status, CL_SUCCESS), "a queued command", error))
      return FALSE;
  }
  return GST_CLCSC_CALL(error, clWaitForEvents, 1, last_event(commands));
}

gboolean gst_clcsc_commands_wait(GstClcscCommands *commands, GstClcscPace *pace, GError **error)
{
  GstClcscPace unknown = {0};
  g_autoptr(GError) failure = NULL;

  if (commands->events->len == 0)
    return TRUE;

  /* A query that fails says nothing of the commands, which may still be running: ask again before giving up. */
  gboolean finished = await_last(commands, pace ? pace : &unknown, &failure);
  if (g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_DEVICE)) {
    g_clear_error(&failure);
    finished = await_last(commands, &unknown, &failure);
  }
  if (!g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT)) {
    if (!finished || !check_statuses(commands, &failure))
      GST_CLCSC_CALL(NULL, clFinish, commands->queue);
    release_events(commands);
  }
  if (!failure)
    return TRUE;
  g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

typedef struct {
  cl_event event;
  GDestroyNotify release;
  gpointer data;
} Abandoned;

static gpointer outlast(gpointer data)
{
  g_autofree Abandoned *abandoned = data;
  cl_int status = CL_RUNNING;

  while (status > CL_COMPLETE) {
    g_usleep(ABANDONED_SLEEP);
    if (!read_status(abandoned->event, &status, NULL))
      return NULL;
  }
  abandoned->release(abandoned->data);
  return NULL;
}

void gst_clcsc_commands_abandon(GstClcscCommands *commands, GDestroyNotify release, gpointer data)
{
  Abandoned *abandoned = g_new(Abandoned, 1);

  *abandoned = (Abandoned){*last_event(commands), release, data};
  GThread *thread = g_thread_try_new("clcsc-abandoned", outlast, abandoned, NULL);
  if (thread)
    g_thread_unref(thread);
  else
    g_free(abandoned);
}
