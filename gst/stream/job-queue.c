/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "job-queue.h"

/* In microseconds. */
enum { FIRST_PATIENCE = 200000, DRAIN_LIMIT = 5 * G_USEC_PER_SEC };

struct GstClcscJobQueue {
  GstElement *element;
  const GstClcscJobCallbacks *callbacks;
  GstClcscTiming *timing;

  GMutex lock;
  GCond turn_ended, alarm; /* the helper sleeps on the second, so that it is not woken for every frame */
  GThread *worker;         /* whose turn it is, or NULL */
  guint depth, waiting;    /* its nested calls, and the other threads that want a turn */

  GQueue jobs;    /* oldest first; those that are submitted come before those that are not */
  guint deferred; /* of those, and of the ones that the worker has taken out */
  gboolean flushing;
  guint flushes;

  GstFlowReturn flow; /* of the latest push */
  gboolean reported;  /* upstream has been given that */
  gboolean relinked;  /* since the helper began its push */

  gboolean has_helper;
  gint64 helper_due_at;
  guint hurried;   /* threads that wait for the helper to drain */
  gint64 patience; /* with a push that is refused or does not return; doubles until one succeeds */
};

#define LOCK_FOR_SCOPE(queue) g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&(queue)->lock)

/* The lock is never held in a callback. The static functions expect it to be held. */
#define UNLOCKED(queue, statement)                                                                                     \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    g_mutex_unlock(&(queue)->lock);                                                                                    \
    statement;                                                                                                         \
    g_mutex_lock(&(queue)->lock);                                                                                      \
  }                                                                                                                    \
  G_STMT_END

/* All that the callbacks touch belongs to the thread whose turn it is. */
#define CALL_BACK(queue, statement)                                                                                    \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    g_warn_if_fail((queue)->worker == g_thread_self());                                                                \
    UNLOCKED(queue, statement);                                                                                        \
  }                                                                                                                    \
  G_STMT_END

GstClcscJobQueue *gst_clcsc_job_queue_new(GstElement *element, const GstClcscJobCallbacks *callbacks,
                                          GstClcscTiming *timing)
{
  GstClcscJobQueue *queue = g_new(GstClcscJobQueue, 1);

  *queue = (GstClcscJobQueue){element, callbacks, timing, .flushing = TRUE};
  g_mutex_init(&queue->lock);
  g_cond_init(&queue->turn_ended);
  g_cond_init(&queue->alarm);
  return queue;
}

void gst_clcsc_job_queue_free(GstClcscJobQueue *queue)
{
  g_cond_clear(&queue->alarm);
  g_cond_clear(&queue->turn_ended);
  g_mutex_clear(&queue->lock);
  g_free(queue);
}

static gboolean is_error(GstFlowReturn flow)
{
  return flow <= GST_FLOW_ERROR;
}

/* Whether downstream wants nothing more, so that the frames behind are not missed. */
static gboolean is_final(GstFlowReturn flow)
{
  return flow == GST_FLOW_EOS || is_error(flow);
}

/* Turns */

static void run_helper(GstElement *element, gpointer data);

static gboolean needs_helper(const GstClcscJobQueue *queue)
{
  return queue->jobs.length > 0 && (queue->flushing || !is_final(queue->flow));
}

/* The helper is a thread of GStreamer's pool. It keeps the element alive, and ends by itself. */
static void call_helper(GstClcscJobQueue *queue, gint64 delay)
{
  gint64 due_at = g_get_monotonic_time() + delay;

  if (queue->has_helper && due_at < queue->helper_due_at)
    g_cond_signal(&queue->alarm);
  queue->helper_due_at = due_at;
  if (!queue->has_helper && needs_helper(queue)) {
    queue->has_helper = TRUE;
    UNLOCKED(queue, gst_element_call_async(queue->element, run_helper, queue, NULL));
  }
}

static gboolean try_turn(GstClcscJobQueue *queue)
{
  if (queue->worker && queue->worker != g_thread_self())
    return FALSE;
  queue->worker = g_thread_self();
  queue->depth++;
  return TRUE;
}

/* FALSE if a flush comes first, or the deadline unless that is 0. */
static gboolean await_turn(GstClcscJobQueue *queue, gint64 deadline)
{
  gboolean has_turn = FALSE;

  queue->waiting++;
  while (!queue->flushing && !(has_turn = try_turn(queue)) && (!deadline || g_get_monotonic_time() < deadline)) {
    if (deadline)
      g_cond_wait_until(&queue->turn_ended, &queue->lock, deadline);
    else
      g_cond_wait(&queue->turn_ended, &queue->lock);
  }
  queue->waiting--;
  return has_turn;
}

static void end_turn(GstClcscJobQueue *queue)
{
  if (--queue->depth > 0)
    return;
  queue->worker = NULL;
  g_cond_broadcast(&queue->turn_ended);
}

/* Jobs, for the thread whose turn it is */

static void drop(GstClcscJobQueue *queue, GstClcscJob *job)
{
  queue->deferred -= job->deferred ? 1 : 0;
  CALL_BACK(queue, queue->callbacks->drop(queue->element, job));
}

/* Returns how many were deferred. */
static guint drop_all(GstClcscJobQueue *queue)
{
  guint deferred = 0;

  for (GstClcscJob *job; (job = g_queue_pop_head(&queue->jobs)); drop(queue, job))
    deferred += job->deferred ? 1 : 0;
  return deferred;
}

static void defer(GstClcscJobQueue *queue, GstClcscJob *job)
{
  queue->deferred += job->deferred ? 0 : 1;
  job->deferred = TRUE;
}

/* For a job that may stay for long. Upstream may need its buffer back to go on at all. */
static void copy_input(GstClcscJob *job)
{
  GstBuffer *copy = job->input_is_copy ? NULL : gst_buffer_copy_deep(job->input);

  if (!copy)
    return;
  gst_buffer_unref(job->input);
  job->input = copy;
  job->input_is_copy = TRUE;
}

static void cancel_all(GstClcscJobQueue *queue, gboolean copies_inputs)
{
  for (guint i = 0; i < queue->jobs.length; i++) {
    GstClcscJob *job = g_queue_peek_nth(&queue->jobs, i);
    CALL_BACK(queue, queue->callbacks->cancel(queue->element, job));
    if (copies_inputs)
      UNLOCKED(queue, copy_input(job));
  }
}

static void note_flow(GstClcscJobQueue *queue, GstFlowReturn flow)
{
  queue->reported &= flow == queue->flow;
  queue->flow = MIN(flow, GST_FLOW_OK);
  if (flow >= GST_FLOW_OK)
    queue->patience = FIRST_PATIENCE;
}

static gint64 lose_patience(GstClcscJobQueue *queue)
{
  queue->patience *= 2;
  return queue->patience / 2;
}

/* Takes `output`. A flush since the count was `flushes` makes it stale. */
static GstFlowReturn push(GstClcscJobQueue *queue, GstMiniObject *output, guint flushes)
{
  GstFlowReturn flow = queue->flushing ? GST_FLOW_FLUSHING : GST_FLOW_OK, settled;

  if (flushes == queue->flushes && !queue->flushing)
    CALL_BACK(queue, flow = queue->callbacks->push(queue->element, output));
  else
    UNLOCKED(queue, gst_mini_object_unref(output));
  CALL_BACK(queue, settled = queue->callbacks->settle(queue->element));
  return is_error(settled) ? settled : flow;
}

/* A failure stops the jobs behind, unless it was about caps: they get new ones. */
static GstFlowReturn send_oldest(GstClcscJobQueue *queue)
{
  GstClcscJob *job = g_queue_pop_head(&queue->jobs);
  guint flushes = queue->flushes, lost = job->deferred ? 1 : 0;
  GstMiniObject *output = NULL;
  GstFlowReturn flow;

  CALL_BACK(queue, flow = queue->callbacks->finish(queue->element, job, &output));

  /* The input goes back before the push, which may block. The job counts as deferred until that has returned. */
  job->deferred = FALSE;
  drop(queue, job);
  if (output)
    flow = push(queue, output, flushes);
  queue->deferred -= lost;
  if (flushes != queue->flushes)
    return flow;
  note_flow(queue, flow);
  if (flow >= GST_FLOW_OK)
    return flow;
  if (flow == GST_FLOW_NOT_NEGOTIATED)
    cancel_all(queue, TRUE);
  else
    lost += drop_all(queue);
  if (lost > 0 && !is_final(flow) && !queue->flushing)
    CALL_BACK(queue, queue->callbacks->note_lost(queue->element, lost, flow));
  return flow;
}

static void send_all(GstClcscJobQueue *queue)
{
  if (is_final(queue->flow))
    drop_all(queue);
  while (queue->jobs.length > 0 && !queue->flushing)
    send_oldest(queue);
}

/* The helper */

static gboolean can_push(GstClcscJobQueue *queue)
{
  gboolean can;

  CALL_BACK(queue, can = queue->callbacks->can_push(queue->element));
  return can;
}

/* An application that has blocked upstream takes the stream to be at rest, and may be replacing what follows. So a job
 * that is refused is kept. An EOS may be the answer to a frame that was used, and stands until there is a new link. */
static void offer_oldest(GstClcscJobQueue *queue)
{
  GstClcscJob *job = g_queue_pop_head(&queue->jobs);
  guint flushes = queue->flushes;
  GstFlowReturn flow = GST_FLOW_FLUSHING;
  GstMiniObject *output = NULL;

  queue->relinked = FALSE;
  if (can_push(queue))
    CALL_BACK(queue, flow = queue->callbacks->finish(queue->element, job, &output));
  if (output)
    flow = push(queue, output, flushes);
  if (flow == GST_FLOW_EOS && (!can_push(queue) || queue->relinked))
    flow = GST_FLOW_FLUSHING;

  gboolean flushed = flushes != queue->flushes;
  if (!flushed)
    note_flow(queue, flow);
  if (flushed || flow >= GST_FLOW_OK || is_error(flow)) {
    drop(queue, job);
    if (is_error(queue->flow))
      drop_all(queue);
    return;
  }
  g_queue_push_head(&queue->jobs, job);
  cancel_all(queue, TRUE);
  CALL_BACK(queue, queue->callbacks->note_kept(queue->element));
  queue->helper_due_at = g_get_monotonic_time() + lose_patience(queue);
}

/* It takes a turn for each job, so that a successor that is only late finds its own turn soon. */
static void run_helper(GstElement *element, gpointer data)
{
  GstClcscJobQueue *queue = data;
  LOCK_FOR_SCOPE(queue);

  while (needs_helper(queue)) {
    if (!queue->hurried && !queue->flushing && g_get_monotonic_time() < queue->helper_due_at) {
      g_cond_wait_until(&queue->alarm, &queue->lock, queue->helper_due_at);
    } else if (queue->waiting > 0 || !try_turn(queue)) {
      g_cond_wait(&queue->turn_ended, &queue->lock);
    } else {
      gst_clcsc_timing_end_overlap(queue->timing);
      /* Upstream may need its buffers back before it can end the flush. */
      if (queue->flushing)
        drop_all(queue);
      else if (queue->hurried)
        send_oldest(queue);
      else
        offer_oldest(queue);
      end_turn(queue);
    }
  }
  queue->has_helper = FALSE;
}

/* The streaming thread */

/* The job is out of the queue meanwhile, because the application's code may run and flush that. */
static GstFlowReturn start_only_job(GstClcscJobQueue *queue)
{
  GstClcscJob *job = g_queue_pop_head(&queue->jobs);
  guint flushes = queue->flushes;
  GstFlowReturn flow;

  CALL_BACK(queue, flow = queue->callbacks->start(queue->element, job));
  if (flow == GST_FLOW_OK && flushes == queue->flushes)
    g_queue_push_head(&queue->jobs, job);
  else
    drop(queue, job);
  return flow;
}

static GstFlowReturn start_newest(GstClcscJobQueue *queue)
{
  GstClcscJob *job = queue->jobs.tail->data;

  if (job->submitted)
    return GST_FLOW_OK;
  if (queue->jobs.length == 1)
    return start_only_job(queue);
  if (((GstClcscJob *)queue->jobs.tail->prev->data)->submitted)
    CALL_BACK(queue, queue->callbacks->try_start(queue->element, job));
  return GST_FLOW_OK;
}

static gboolean may_return(GstClcscJobQueue *queue, guint limit)
{
  const GstClcscJob *newest = g_queue_peek_tail(&queue->jobs);
  gboolean may = !newest;

  if (newest && newest->slot && queue->jobs.length < limit && queue->flow == GST_FLOW_OK && !queue->hurried &&
      gst_clcsc_timing_favours_overlap(queue->timing))
    CALL_BACK(queue, may = queue->callbacks->may_defer(queue->element, newest));
  return may;
}

static GstFlowReturn advance(GstClcscJobQueue *queue, guint limit)
{
  GstFlowReturn flow = GST_FLOW_OK;

  while (flow >= GST_FLOW_OK && queue->jobs.length > 0) {
    flow = start_newest(queue);
    if (flow != GST_FLOW_OK || may_return(queue, limit))
      break;
    flow = send_oldest(queue);
  }
  return flow;
}

/* A callback in the helper's push may be waiting for this thread to return: sending EOS to a source does that. So after
 * a while the job is left behind. A sink that is paused looks the same, which is why the while doubles each time. */
static void leave_to_helper(GstClcscJobQueue *queue, GstClcscJob *job)
{
  lose_patience(queue);
  UNLOCKED(queue, copy_input(job));
  defer(queue, job);
  g_queue_push_tail(&queue->jobs, job);
  call_helper(queue, 0);
}

GstFlowReturn gst_clcsc_job_queue_add(GstClcscJobQueue *queue, GstClcscJob *job, guint limit)
{
  LOCK_FOR_SCOPE(queue);

  if (!await_turn(queue, g_get_monotonic_time() + queue->patience)) {
    /* Nobody else knows of this job, so dropping it takes no turn. */
    if (queue->flushing)
      UNLOCKED(queue, queue->callbacks->drop(queue->element, job));
    else
      leave_to_helper(queue, job);
    return queue->flushing ? GST_FLOW_FLUSHING : GST_FLOW_OK;
  }

  GstFlowReturn flow = queue->flow;
  g_queue_push_tail(&queue->jobs, job);
  if (is_final(flow) && !queue->reported)
    drop_all(queue);
  else
    flow = advance(queue, limit);
  queue->reported = flow < GST_FLOW_OK;
  if (queue->flushing)
    drop_all(queue);
  if (queue->jobs.length > 0)
    defer(queue, queue->jobs.tail->data);
  gint64 grace = gst_clcsc_timing_grace(queue->timing);
  end_turn(queue);
  call_helper(queue, grace);
  return flow;
}

gboolean gst_clcsc_job_queue_drain(GstClcscJobQueue *queue)
{
  LOCK_FOR_SCOPE(queue);

  if (await_turn(queue, 0)) {
    send_all(queue);
    end_turn(queue);
  }
  return !queue->flushing;
}

/* Any thread */

void gst_clcsc_job_queue_leave(GstClcscJobQueue *queue, GstClcscJob *job)
{
  LOCK_FOR_SCOPE(queue);
  defer(queue, job);
  g_queue_push_tail(&queue->jobs, job);
}

guint gst_clcsc_job_queue_drain_within_limit(GstClcscJobQueue *queue)
{
  gint64 deadline = g_get_monotonic_time() + DRAIN_LIMIT;
  LOCK_FOR_SCOPE(queue);

  if (queue->worker == g_thread_self()) {
    send_all(queue);
    return 0;
  }
  queue->hurried++;
  call_helper(queue, 0);
  guint left;
  while ((left = queue->flushing || is_final(queue->flow) ? 0 : queue->deferred) > 0 &&
         g_get_monotonic_time() < deadline)
    g_cond_wait_until(&queue->turn_ended, &queue->lock, deadline);
  queue->hurried--;
  return left;
}

gboolean gst_clcsc_job_queue_has_turn(GstClcscJobQueue *queue)
{
  LOCK_FOR_SCOPE(queue);

  return queue->worker == g_thread_self();
}

void gst_clcsc_job_queue_cancel_all(GstClcscJobQueue *queue)
{
  LOCK_FOR_SCOPE(queue);

  cancel_all(queue, FALSE);
}

/* An application links a new element before it starts it, so the helper gives it time. */
void gst_clcsc_job_queue_forget_flow(GstClcscJobQueue *queue)
{
  LOCK_FOR_SCOPE(queue);

  queue->relinked = TRUE;
  if (queue->flow == GST_FLOW_OK || is_error(queue->flow))
    return;
  note_flow(queue, GST_FLOW_OK);
  call_helper(queue, queue->patience);
}

GstFlowReturn gst_clcsc_job_queue_take_unreported(GstClcscJobQueue *queue)
{
  LOCK_FOR_SCOPE(queue);
  GstFlowReturn flow = queue->reported ? GST_FLOW_OK : queue->flow;

  queue->reported = TRUE;
  return flow;
}

void gst_clcsc_job_queue_start_flush(GstClcscJobQueue *queue)
{
  LOCK_FOR_SCOPE(queue);

  queue->flushing = TRUE;
  queue->flushes++;
  g_cond_broadcast(&queue->turn_ended);
  g_cond_signal(&queue->alarm);
}

void gst_clcsc_job_queue_flush(GstClcscJobQueue *queue)
{
  gst_clcsc_job_queue_start_flush(queue);
  LOCK_FOR_SCOPE(queue);

  while (!try_turn(queue))
    g_cond_wait(&queue->turn_ended, &queue->lock);
  drop_all(queue);
  gst_clcsc_timing_end_overlap(queue->timing);
  end_turn(queue);
}

void gst_clcsc_job_queue_stop_flush(GstClcscJobQueue *queue)
{
  gst_clcsc_job_queue_flush(queue);
  LOCK_FOR_SCOPE(queue);

  queue->flushing = FALSE;
  note_flow(queue, GST_FLOW_OK);
}
