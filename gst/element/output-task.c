#include "output-task.h"

/* Whoever takes frames out holds the pad's stream lock, which is recursive. The task pauses, and so lets go of that
 * lock, whenever there are none. */
struct GstClcscQueue {
  GstPad *pad;
  const GstClcscQueueCallbacks *callbacks;
  gpointer owner;

  GMutex lock;
  GCond changed;
  GQueue frames;
  GThread *sender;   /* has taken a frame out, and has not returned from its push */
  guint finishing;   /* frames that have been taken out, but are still in flight */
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

GstClcscQueue *gst_clcsc_queue_new(GstPad *pad, const GstClcscQueueCallbacks *callbacks, gpointer owner)
{
  GstClcscQueue *queue = g_new(GstClcscQueue, 1);

  *queue = (GstClcscQueue){pad, callbacks, owner, .flushing = TRUE};
  g_mutex_init(&queue->lock);
  g_cond_init(&queue->changed);
  return queue;
}

void gst_clcsc_queue_free(GstClcscQueue *queue)
{
  g_cond_clear(&queue->changed);
  g_mutex_clear(&queue->lock);
  g_free(queue);
}

/* The static functions are called with the lock held, unless they take it. */

static gboolean is_idle(const GstClcscQueue *queue)
{
  return queue->frames.length == 0 && (!queue->sender || queue->sender == g_thread_self());
}

/* Once downstream has asked for a renegotiation, what it said of the old caps or the old link no longer holds. */
static GstFlowReturn current_flow(GstClcscQueue *queue)
{
  if (queue->flow != GST_FLOW_OK && gst_pad_needs_reconfigure(queue->pad))
    queue->flow = GST_FLOW_OK;
  return queue->flushing ? GST_FLOW_FLUSHING : queue->flow;
}

static gboolean drops_frames(GstClcscQueue *queue)
{
  return queue->flushing || is_error(current_flow(queue));
}

static GstFlowReturn report_flow(GstClcscQueue *queue)
{
  GstFlowReturn flow = current_flow(queue);

  queue->reported |= flow != GST_FLOW_OK;
  if (!is_error(queue->flow))
    queue->flow = GST_FLOW_OK;
  return flow;
}

/* Finishes or drops the oldest frame, and pushes it unless a flush comes between. */
static void send_oldest(GstClcscQueue *queue)
{
  gpointer frame = g_queue_pop_head(&queue->frames);
  gboolean wanted = !drops_frames(queue);
  GThread *outer_sender = queue->sender;
  guint flushes = queue->flushes;
  GstFlowReturn flow = GST_FLOW_OK;
  GstBuffer *output = NULL;

  queue->sender = g_thread_self();
  queue->finishing++;
  g_mutex_unlock(&queue->lock);
  if (wanted)
    flow = queue->callbacks->finish(queue->owner, frame, &output);
  else
    queue->callbacks->drop(queue->owner, frame);
  g_mutex_lock(&queue->lock);
  queue->finishing--;
  g_cond_broadcast(&queue->changed);

  wanted = wanted && flushes == queue->flushes;
  g_mutex_unlock(&queue->lock);
  if (wanted && output)
    flow = queue->callbacks->push(queue->owner, output);
  else
    gst_clear_buffer(&output);
  g_mutex_lock(&queue->lock);

  if (wanted && flushes == queue->flushes) {
    queue->flow = flow;
    queue->reported &= flow != GST_FLOW_OK;
  }
  queue->sender = outer_sender;
  /* A thread that only waits for room was woken above. Waking it again would cost CPU time on every frame. */
  if (queue->retrying || queue->frames.length == 0 || is_error(flow))
    g_cond_broadcast(&queue->changed);
  queue->retrying = FALSE;
}

static void loop(gpointer data)
{
  GstClcscQueue *queue = data;

  g_mutex_lock(&queue->lock);
  if (queue->frames.length > 0)
    send_oldest(queue);
  else
    gst_pad_pause_task(queue->pad);
  g_mutex_unlock(&queue->lock);
}

/* The queue must not be idle. */
static void await_progress(GstClcscQueue *queue)
{
  if (queue->sender == g_thread_self())
    send_oldest(queue);
  else
    g_cond_wait(&queue->changed, &queue->lock);
}

static void await_start(GstClcscQueue *queue)
{
  while (queue->starting)
    g_cond_wait(&queue->changed, &queue->lock);
}

/* Takes the locks itself. */
static void drop_all(GstClcscQueue *queue)
{
  gst_clcsc_queue_start_flush(queue);
  GST_PAD_STREAM_LOCK(queue->pad);
  g_mutex_lock(&queue->lock);
  await_start(queue);
  while (queue->frames.length > 0)
    send_oldest(queue);
  g_mutex_unlock(&queue->lock);
  GST_PAD_STREAM_UNLOCK(queue->pad);
}

/* Releases the lock, because a new task posts a message. */
static GstFlowReturn add_and_unlock(GstClcscQueue *queue, gpointer frame)
{
  g_queue_push_tail(&queue->frames, frame);
  GstFlowReturn flow = report_flow(queue);
  g_mutex_unlock(&queue->lock);
  if (gst_pad_start_task(queue->pad, loop, queue, NULL))
    return flow;
  drop_all(queue);
  return GST_FLOW_ERROR;
}

static gboolean try_start(GstClcscQueue *queue, gpointer frame)
{
  queue->starting = queue->retrying = TRUE;
  g_mutex_unlock(&queue->lock);
  gboolean started = queue->callbacks->try_start(queue->owner, frame);
  g_mutex_lock(&queue->lock);
  queue->starting = FALSE;
  queue->retrying &= !started;
  g_cond_broadcast(&queue->changed);
  return started;
}

gboolean gst_clcsc_queue_try_add(GstClcscQueue *queue, gpointer frame, guint limit, GstFlowReturn *flow)
{
  g_mutex_lock(&queue->lock);
  while (!drops_frames(queue)) {
    if (is_idle(queue)) {
      queue->closed = queue->retrying = FALSE;
      g_mutex_unlock(&queue->lock);
      return FALSE;
    }
    if (queue->closed || queue->retrying || queue->frames.length + queue->finishing >= limit) {
      await_progress(queue);
    } else if (try_start(queue, frame)) {
      *flow = add_and_unlock(queue, frame);
      return TRUE;
    }
  }
  *flow = queue->flushing ? GST_FLOW_FLUSHING : queue->flow;
  queue->reported = TRUE;
  g_mutex_unlock(&queue->lock);
  queue->callbacks->drop(queue->owner, frame);
  return TRUE;
}

GstFlowReturn gst_clcsc_queue_add(GstClcscQueue *queue, gpointer frame)
{
  g_mutex_lock(&queue->lock);
  return add_and_unlock(queue, frame);
}

void gst_clcsc_queue_close(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  queue->closed = TRUE;
  await_start(queue);
  queue->flow = GST_FLOW_OK;
  GList *frames = queue->frames.head;
  g_mutex_unlock(&queue->lock);

  /* The list cannot change: nothing is added now, and only this thread takes frames out. */
  for (; frames; frames = frames->next)
    queue->callbacks->cancel(queue->owner, frames->data);
}

gboolean gst_clcsc_queue_is_closed(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  gboolean closed = queue->closed && !is_idle(queue);
  g_mutex_unlock(&queue->lock);
  return closed;
}

gboolean gst_clcsc_queue_drain(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  while (!queue->flushing && !is_idle(queue))
    await_progress(queue);
  current_flow(queue);
  gboolean drained = !queue->flushing;
  g_mutex_unlock(&queue->lock);
  return drained;
}

void gst_clcsc_queue_forget_flow(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  if (!is_error(queue->flow))
    queue->flow = GST_FLOW_OK;
  g_mutex_unlock(&queue->lock);
}

GstFlowReturn gst_clcsc_queue_take_unreported(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  GstFlowReturn flow = queue->reported ? GST_FLOW_OK : report_flow(queue);
  g_mutex_unlock(&queue->lock);
  return flow == GST_FLOW_NOT_LINKED || flow < GST_FLOW_EOS ? flow : GST_FLOW_OK;
}

void gst_clcsc_queue_start_flush(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  queue->flushing = TRUE;
  queue->flushes++;
  g_cond_broadcast(&queue->changed);
  g_mutex_unlock(&queue->lock);
}

void gst_clcsc_queue_stop_flush(GstClcscQueue *queue)
{
  drop_all(queue);
  g_mutex_lock(&queue->lock);
  queue->flushing = queue->reported = FALSE;
  queue->flow = GST_FLOW_OK;
  g_mutex_unlock(&queue->lock);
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
  GstTask *task = g_steal_pointer(&GST_PAD_TASK(pad));
  GST_OBJECT_UNLOCK(pad);
  if (!task)
    return;
  gst_task_stop(task);
  gst_element_call_async(GST_PAD_PARENT(pad), join_task, task, gst_object_unref);
}

void gst_clcsc_queue_shut_down(GstClcscQueue *queue)
{
  drop_all(queue);
  g_mutex_lock(&queue->lock);
  gboolean on_task = queue->sender == g_thread_self();
  g_mutex_unlock(&queue->lock);
  if (on_task)
    stop_own_task(queue->pad);
  else
    gst_pad_stop_task(queue->pad);
}
