/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "workers.h"

/* Each thread takes the next index that nobody has, so the work gets done even if the pool starts no thread. It is
 * counted because some pools cannot be joined: their task may start when the frame has long gone. */
typedef struct {
  GstClcscWork work;
  gpointer data;
  gint count, next;  /* the second is atomic */
  GAsyncQueue *done; /* an item for each index */
} Batch;

static void batch_clear(gpointer batch)
{
  g_async_queue_unref(((Batch *)batch)->done);
}

/* Takes a reference. */
static void help(gpointer data)
{
  Batch *batch = data;

  for (gint index; (index = g_atomic_int_add(&batch->next, 1)) < batch->count;) {
    batch->work(batch->data, index);
    g_async_queue_push(batch->done, batch);
  }
  g_atomic_rc_box_release_full(batch, batch_clear);
}

static GstTaskPool *own_pool(GstClcscWorkers *workers, guint threads)
{
  if (!workers->own_pool) {
    workers->own_pool = gst_shared_task_pool_new();
    gst_task_pool_prepare(workers->own_pool, NULL);
  }
  if (gst_shared_task_pool_get_max_threads(GST_SHARED_TASK_POOL(workers->own_pool)) < threads)
    gst_shared_task_pool_set_max_threads(GST_SHARED_TASK_POOL(workers->own_pool), threads);
  return workers->own_pool;
}

/* For a push that gave no handle. GLib's pools keep a task for which they could start no thread, and a shared pool that
 * is not prepared refuses without an error. */
static gboolean was_refused(GstTaskPool *pool, const GError *error)
{
  return error ? error->domain != G_THREAD_ERROR : GST_IS_SHARED_TASK_POOL(pool);
}

void gst_clcsc_workers_run(GstClcscWorkers *workers, GstTaskPool *pool, guint threads, GstClcscWork work, gpointer data,
                           gint count)
{
  guint helpers = MIN(threads, (guint)count) - 1;
  g_autoptr(GPtrArray) tasks = g_ptr_array_new();
  Batch *batch = g_atomic_rc_box_new(Batch);

  if (!pool && helpers > 0)
    pool = own_pool(workers, helpers);
  *batch = (Batch){work, data, count, .done = g_async_queue_new()};
  for (guint i = 0; i < helpers; i++) {
    g_autoptr(GError) error = NULL;
    gpointer task = gst_task_pool_push(pool, help, g_atomic_rc_box_acquire(batch), &error);
    if (!task && was_refused(pool, error))
      g_atomic_rc_box_release_full(batch, batch_clear);
    /* A task for which no thread could be started might never end. */
    if (task && error)
      gst_task_pool_dispose_handle(pool, task);
    else if (task)
      g_ptr_array_add(tasks, task);
  }
  help(g_atomic_rc_box_acquire(batch));
  for (gint i = 0; i < count; i++)
    g_async_queue_pop(batch->done);
  for (guint i = 0; i < tasks->len; i++)
    gst_task_pool_join(pool, tasks->pdata[i]);
  g_atomic_rc_box_release_full(batch, batch_clear);
}

void gst_clcsc_workers_clear(GstClcscWorkers *workers)
{
  if (workers->own_pool)
    gst_task_pool_cleanup(workers->own_pool);
  gst_clear_object(&workers->own_pool);
}
