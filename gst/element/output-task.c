/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "output-task.h"

/* Whoever takes jobs out holds the pad's stream lock, which is recursive. The task pauses, and so lets go of that
 * lock, whenever there are none. */
struct GstClcscOutputTask {
  GstPad *pad;
  const GstClcscOutputTaskCallbacks *callbacks;
  gpointer owner;

  GMutex lock;
  GCond changed;
  GQueue jobs;
  GThread *sender;   /* has taken a job out, and has not returned from its push */
  guint finishing;   /* jobs that have been taken out, but are still in flight */
  gboolean starting; /* the `try_start` callback is running */
  gboolean retrying; /* it has failed, and is to be tried again after the next push */
  gboolean closed, flushing;
  guint flushes;

  GstFlowReturn flow; /* of the latest push */
  gboolean reported;  /* upstream has been given a failure since the last good push */
};

static gboolean is_error(GstFlowReturn flow)
{
  return flow <= GST_FLOW_ERROR;
}

GstClcscOutputTask *gst_clcsc_output_task_new(GstPad *pad, const GstClcscOutputTaskCallbacks *callbacks, gpointer owner)
{
  GstClcscOutputTask *task = g_new(GstClcscOutputTask, 1);

  *task = (GstClcscOutputTask){pad, callbacks, owner, .flushing = TRUE};
  g_mutex_init(&task->lock);
  g_cond_init(&task->changed);
  return task;
}

void gst_clcsc_output_task_free(GstClcscOutputTask *task)
{
  g_cond_clear(&task->changed);
  g_mutex_clear(&task->lock);
  g_free(task);
}

/* The static functions are called with the lock held, unless they take it. */

static gboolean is_idle(const GstClcscOutputTask *task)
{
  return task->jobs.length == 0 && (!task->sender || task->sender == g_thread_self());
}

/* Once downstream has asked for a renegotiation, what it said of the old caps or the old link no longer holds. */
static GstFlowReturn current_flow(GstClcscOutputTask *task)
{
  if (task->flow != GST_FLOW_OK && gst_pad_needs_reconfigure(task->pad))
    task->flow = GST_FLOW_OK;
  return task->flushing ? GST_FLOW_FLUSHING : task->flow;
}

static gboolean drops_jobs(GstClcscOutputTask *task)
{
  return task->flushing || is_error(current_flow(task));
}

static GstFlowReturn report_flow(GstClcscOutputTask *task)
{
  GstFlowReturn flow = current_flow(task);

  task->reported |= flow != GST_FLOW_OK;
  if (!is_error(task->flow))
    task->flow = GST_FLOW_OK;
  return flow;
}

/* Finishes or drops the oldest job, and pushes it unless a flush comes between. */
static void send_oldest(GstClcscOutputTask *task)
{
  GstClcscJob *job = g_queue_pop_head(&task->jobs);
  gboolean wanted = !drops_jobs(task);
  GThread *outer_sender = task->sender;
  guint flushes = task->flushes;
  GstFlowReturn flow = GST_FLOW_OK;
  GstBuffer *output = NULL;

  task->sender = g_thread_self();
  task->finishing++;
  g_mutex_unlock(&task->lock);
  if (wanted)
    flow = task->callbacks->finish(task->owner, job, &output);
  else
    task->callbacks->drop(task->owner, job);
  g_mutex_lock(&task->lock);
  task->finishing--;
  g_cond_broadcast(&task->changed);

  wanted = wanted && flushes == task->flushes;
  g_mutex_unlock(&task->lock);
  if (wanted && output)
    flow = task->callbacks->push(task->owner, output);
  else
    gst_clear_buffer(&output);
  g_mutex_lock(&task->lock);

  if (wanted && flushes == task->flushes) {
    task->flow = flow;
    task->reported &= flow != GST_FLOW_OK;
  }
  task->sender = outer_sender;
  /* A thread that only waits for room was woken above. Waking it again would cost CPU time on every frame. */
  if (task->retrying || task->jobs.length == 0 || is_error(flow))
    g_cond_broadcast(&task->changed);
  task->retrying = FALSE;
}

static void loop(gpointer data)
{
  GstClcscOutputTask *task = data;

  g_mutex_lock(&task->lock);
  if (task->jobs.length > 0)
    send_oldest(task);
  else
    gst_pad_pause_task(task->pad);
  g_mutex_unlock(&task->lock);
}

/* The task must not be idle. */
static void await_progress(GstClcscOutputTask *task)
{
  if (task->sender == g_thread_self())
    send_oldest(task);
  else
    g_cond_wait(&task->changed, &task->lock);
}

static void await_start(GstClcscOutputTask *task)
{
  while (task->starting)
    g_cond_wait(&task->changed, &task->lock);
}

/* Takes the locks itself. */
static void drop_all(GstClcscOutputTask *task)
{
  gst_clcsc_output_task_start_flush(task);
  GST_PAD_STREAM_LOCK(task->pad);
  g_mutex_lock(&task->lock);
  await_start(task);
  while (task->jobs.length > 0)
    send_oldest(task);
  g_mutex_unlock(&task->lock);
  GST_PAD_STREAM_UNLOCK(task->pad);
}

/* Releases the lock, because a new task posts a message. */
static GstFlowReturn add_and_unlock(GstClcscOutputTask *task, GstClcscJob *job)
{
  g_queue_push_tail(&task->jobs, job);
  GstFlowReturn flow = report_flow(task);
  g_mutex_unlock(&task->lock);
  if (gst_pad_start_task(task->pad, loop, task, NULL))
    return flow;
  drop_all(task);
  return GST_FLOW_ERROR;
}

static gboolean try_start(GstClcscOutputTask *task, GstClcscJob *job)
{
  task->starting = task->retrying = TRUE;
  g_mutex_unlock(&task->lock);
  gboolean started = task->callbacks->try_start(task->owner, job);
  g_mutex_lock(&task->lock);
  task->starting = FALSE;
  task->retrying &= !started;
  g_cond_broadcast(&task->changed);
  return started;
}

gboolean gst_clcsc_output_task_try_add(GstClcscOutputTask *task, GstClcscJob *job, guint limit, GstFlowReturn *flow)
{
  g_mutex_lock(&task->lock);
  while (!drops_jobs(task)) {
    if (is_idle(task)) {
      task->closed = task->retrying = FALSE;
      g_mutex_unlock(&task->lock);
      return FALSE;
    }
    if (task->closed || task->retrying || task->jobs.length + task->finishing >= limit) {
      await_progress(task);
    } else if (try_start(task, job)) {
      *flow = add_and_unlock(task, job);
      return TRUE;
    }
  }
  *flow = task->flushing ? GST_FLOW_FLUSHING : task->flow;
  task->reported = TRUE;
  g_mutex_unlock(&task->lock);
  task->callbacks->drop(task->owner, job);
  return TRUE;
}

GstFlowReturn gst_clcsc_output_task_add(GstClcscOutputTask *task, GstClcscJob *job)
{
  g_mutex_lock(&task->lock);
  return add_and_unlock(task, job);
}

void gst_clcsc_output_task_close(GstClcscOutputTask *task)
{
  g_mutex_lock(&task->lock);
  task->closed = TRUE;
  await_start(task);
  task->flow = GST_FLOW_OK;
  GList *jobs = task->jobs.head;
  g_mutex_unlock(&task->lock);

  /* The list cannot change: nothing is added now, and only this thread takes jobs out. */
  for (; jobs; jobs = jobs->next)
    task->callbacks->cancel(task->owner, jobs->data);
}

gboolean gst_clcsc_output_task_is_closed(GstClcscOutputTask *task)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&task->lock);

  return task->closed && !is_idle(task);
}

gboolean gst_clcsc_output_task_drain(GstClcscOutputTask *task)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&task->lock);

  while (!task->flushing && !is_idle(task))
    await_progress(task);
  current_flow(task);
  return !task->flushing;
}

void gst_clcsc_output_task_forget_flow(GstClcscOutputTask *task)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&task->lock);

  if (!is_error(task->flow))
    task->flow = GST_FLOW_OK;
}

GstFlowReturn gst_clcsc_output_task_take_unreported(GstClcscOutputTask *task)
{
  g_mutex_lock(&task->lock);
  GstFlowReturn flow = task->reported ? GST_FLOW_OK : report_flow(task);
  g_mutex_unlock(&task->lock);
  return flow == GST_FLOW_NOT_LINKED || flow < GST_FLOW_EOS ? flow : GST_FLOW_OK;
}

void gst_clcsc_output_task_start_flush(GstClcscOutputTask *task)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&task->lock);

  task->flushing = TRUE;
  task->flushes++;
  g_cond_broadcast(&task->changed);
}

void gst_clcsc_output_task_stop_flush(GstClcscOutputTask *task)
{
  drop_all(task);
  g_mutex_lock(&task->lock);
  task->flushing = task->reported = FALSE;
  task->flow = GST_FLOW_OK;
  g_mutex_unlock(&task->lock);
}

static void join_task(GstElement *element, gpointer task)
{
  gst_task_join(task);
}

/* A thread cannot join itself, so another does that later, and keeps the element alive until then. The pad is free for
 * a new task at once. */
static void stop_own_task(GstPad *pad)
{
  GST_OBJECT_LOCK(pad);
  GstTask *pad_task = g_steal_pointer(&GST_PAD_TASK(pad));
  GST_OBJECT_UNLOCK(pad);
  if (!pad_task)
    return;
  gst_task_stop(pad_task);
  gst_element_call_async(GST_PAD_PARENT(pad), join_task, pad_task, gst_object_unref);
}

void gst_clcsc_output_task_shut_down(GstClcscOutputTask *task)
{
  drop_all(task);
  g_mutex_lock(&task->lock);
  gboolean on_task = task->sender == g_thread_self();
  g_mutex_unlock(&task->lock);
  if (on_task)
    stop_own_task(task->pad);
  else
    gst_pad_stop_task(task->pad);
}
