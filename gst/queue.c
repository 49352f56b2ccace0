#include "queue.h"

struct GstClcscQueue {
  GstPad *pad;
  const GstClcscQueueCallbacks *callbacks;
  gpointer owner;

  GRecMutex task_lock; /* keeps starting and stopping the task apart */
  GMutex lock;
  GCond work, progress;
  GQueue items; /* the head stays in here until it is finished */
  gboolean flushing, pushing, running;
  GstFlowReturn flow;
  gboolean flow_reported;
};

static gboolean is_fatal(GstFlowReturn flow)
{
  return flow < GST_FLOW_EOS;
}

GstClcscQueue *gst_clcsc_queue_new(GstPad *pad, const GstClcscQueueCallbacks *callbacks, gpointer owner)
{
  GstClcscQueue *queue = g_new(GstClcscQueue, 1);

  *queue = (GstClcscQueue){pad, callbacks, owner, .flushing = TRUE};
  g_rec_mutex_init(&queue->task_lock);
  g_mutex_init(&queue->lock);
  g_cond_init(&queue->work);
  g_cond_init(&queue->progress);
  return queue;
}

void gst_clcsc_queue_free(GstClcscQueue *queue)
{
  g_cond_clear(&queue->progress);
  g_cond_clear(&queue->work);
  g_mutex_clear(&queue->lock);
  g_rec_mutex_clear(&queue->task_lock);
  g_free(queue);
}

/* Called and returns with the lock held. */
static void send_oldest(GstClcscQueue *queue)
{
  gpointer item = g_queue_peek_head(&queue->items);
  gboolean wanted = !queue->flushing && !is_fatal(queue->flow);
  GstBuffer *output = NULL;

  g_mutex_unlock(&queue->lock);
  GstFlowReturn flow = queue->callbacks->finish(queue->owner, item, wanted, &output);

  g_mutex_lock(&queue->lock);
  g_queue_pop_head(&queue->items);
  gboolean pushes = output && !queue->flushing;
  queue->pushing = TRUE;
  g_cond_broadcast(&queue->progress);
  g_mutex_unlock(&queue->lock);

  if (pushes)
    flow = queue->callbacks->push(queue->owner, output);
  else
    gst_clear_buffer(&output);

  g_mutex_lock(&queue->lock);
  if ((pushes || is_fatal(flow)) && !is_fatal(queue->flow))
    queue->flow = flow;
  queue->pushing = FALSE;
  if (g_queue_is_empty(&queue->items) || is_fatal(flow))
    g_cond_broadcast(&queue->progress);
}

static void loop(gpointer data)
{
  GstClcscQueue *queue = data;

  g_mutex_lock(&queue->lock);
  while (queue->running && g_queue_is_empty(&queue->items))
    g_cond_wait(&queue->work, &queue->lock);
  gboolean running = queue->running;
  if (running)
    send_oldest(queue);
  g_mutex_unlock(&queue->lock);
  if (!running)
    g_thread_yield();
}

static GstFlowReturn report_flow(GstClcscQueue *queue)
{
  GstFlowReturn flow = queue->flow;

  if (queue->flushing)
    return GST_FLOW_FLUSHING;
  queue->flow_reported = is_fatal(flow);
  if (!is_fatal(flow))
    queue->flow = GST_FLOW_OK;
  return flow;
}

GstFlowReturn gst_clcsc_queue_wait_for_room(GstClcscQueue *queue, guint limit)
{
  g_mutex_lock(&queue->lock);
  while (!queue->flushing && !is_fatal(queue->flow) && queue->items.length >= limit)
    g_cond_wait(&queue->progress, &queue->lock);
  GstFlowReturn flow = queue->flushing || is_fatal(queue->flow) ? report_flow(queue) : GST_FLOW_OK;
  g_mutex_unlock(&queue->lock);
  return flow;
}

/* Starting a task posts a message, and whoever handles that may call back into the element. */
static void start_task(GstClcscQueue *queue)
{
  g_rec_mutex_lock(&queue->task_lock);
  g_mutex_lock(&queue->lock);
  gboolean starts = !queue->running && !queue->flushing;
  queue->running |= starts;
  g_mutex_unlock(&queue->lock);
  if (starts && !gst_pad_start_task(queue->pad, loop, queue, NULL)) {
    g_mutex_lock(&queue->lock);
    queue->running = FALSE;
    g_mutex_unlock(&queue->lock);
  }
  g_rec_mutex_unlock(&queue->task_lock);
}

GstFlowReturn gst_clcsc_queue_add(GstClcscQueue *queue, gpointer item, gboolean on_task)
{
  if (on_task)
    start_task(queue);
  g_mutex_lock(&queue->lock);
  g_queue_push_tail(&queue->items, item);
  if (queue->running)
    g_cond_signal(&queue->work);
  else
    send_oldest(queue);
  GstFlowReturn flow = report_flow(queue);
  g_mutex_unlock(&queue->lock);
  return flow;
}

static void drain_locked(GstClcscQueue *queue)
{
  while (queue->pushing || !g_queue_is_empty(&queue->items))
    g_cond_wait(&queue->progress, &queue->lock);
}

void gst_clcsc_queue_drain(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  drain_locked(queue);
  g_mutex_unlock(&queue->lock);
}

void gst_clcsc_queue_fail(GstClcscQueue *queue, GstFlowReturn flow)
{
  g_mutex_lock(&queue->lock);
  if (is_fatal(flow)) {
    queue->flow = flow;
    queue->flow_reported = FALSE;
  }
  g_mutex_unlock(&queue->lock);
}

GstFlowReturn gst_clcsc_queue_take_unreported(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  GstFlowReturn flow = is_fatal(queue->flow) && !queue->flow_reported ? report_flow(queue) : GST_FLOW_OK;
  g_mutex_unlock(&queue->lock);
  return is_fatal(flow) ? flow : GST_FLOW_OK;
}

void gst_clcsc_queue_forget_flow(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  if (!is_fatal(queue->flow))
    queue->flow = GST_FLOW_OK;
  g_mutex_unlock(&queue->lock);
}

void gst_clcsc_queue_start_flush(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  queue->flushing = TRUE;
  g_cond_broadcast(&queue->progress);
  g_mutex_unlock(&queue->lock);
}

void gst_clcsc_queue_stop_flush(GstClcscQueue *queue)
{
  g_mutex_lock(&queue->lock);
  drain_locked(queue);
  queue->flushing = queue->flow_reported = FALSE;
  queue->flow = GST_FLOW_OK;
  g_mutex_unlock(&queue->lock);
}

void gst_clcsc_queue_shut_down(GstClcscQueue *queue)
{
  gst_clcsc_queue_start_flush(queue);
  g_rec_mutex_lock(&queue->task_lock);
  g_mutex_lock(&queue->lock);
  drain_locked(queue);
  queue->running = FALSE;
  g_cond_signal(&queue->work);
  g_mutex_unlock(&queue->lock);
  gst_pad_stop_task(queue->pad);
  g_rec_mutex_unlock(&queue->task_lock);
}
