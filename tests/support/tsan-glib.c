/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GLib's locks are futexes in code that is not instrumented, so ThreadSanitizer sees no order in them. These stand in
 * front of GLib's functions and tell it. */
#include <dlfcn.h>
#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define REAL(function) ((__typeof__(&(function)))real_function(#function, &cached))

static void *real_function(const char *name, void **cached)
{
  if (!__atomic_load_n(cached, __ATOMIC_RELAXED))
    __atomic_store_n(cached, dlsym(RTLD_NEXT, name), __ATOMIC_RELAXED);
  return __atomic_load_n(cached, __ATOMIC_RELAXED);
}

#define ACQUIRES(function, Type)                                                                                       \
  void(function)(Type object)                                                                                          \
  {                                                                                                                    \
    static void *cached;                                                                                               \
    REAL(function)(object);                                                                                            \
    __tsan_acquire(object);                                                                                            \
  }
#define RELEASES(function, Type)                                                                                       \
  void(function)(Type object)                                                                                          \
  {                                                                                                                    \
    static void *cached;                                                                                               \
    __tsan_release(object);                                                                                            \
    REAL(function)(object);                                                                                            \
  }
ACQUIRES(g_mutex_lock, GMutex *)
RELEASES(g_mutex_unlock, GMutex *)
ACQUIRES(g_rec_mutex_lock, GRecMutex *)
RELEASES(g_rec_mutex_unlock, GRecMutex *)

void g_cond_wait(GCond *cond, GMutex *mutex)
{
  static void *cached;

  __tsan_release(mutex);
  REAL(g_cond_wait)(cond, mutex);
  __tsan_acquire(mutex);
}

gboolean g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
  static void *cached;

  __tsan_release(mutex);
  gboolean signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);
  __tsan_acquire(mutex);
  return signalled;
}

/* A thread that waits in here for another's result has not seen it through the macro's atomic read. */
gboolean(g_once_init_enter)(volatile void *location)
{
  static void *cached;
  gboolean first = REAL(g_once_init_enter)(location);

  __tsan_acquire((void *)location);
  return first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
  static void *cached;

  __tsan_release((void *)location);
  REAL(g_once_init_leave)(location, result);
}

#define HANDS_OVER(function)                                                                                           \
  void function(GAsyncQueue *queue, gpointer item)                                                                     \
  {                                                                                                                    \
    static void *cached;                                                                                               \
    __tsan_release(item);                                                                                              \
    REAL(function)(queue, item);                                                                                       \
  }
HANDS_OVER(g_async_queue_push)
HANDS_OVER(g_async_queue_push_front)

static gpointer taken_over(gpointer item)
{
  if (item)
    __tsan_acquire(item);
  return item;
}

gpointer g_async_queue_pop(GAsyncQueue *queue)
{
  static void *cached;

  return taken_over(REAL(g_async_queue_pop)(queue));
}

gpointer g_async_queue_try_pop(GAsyncQueue *queue)
{
  static void *cached;

  return taken_over(REAL(g_async_queue_try_pop)(queue));
}

gpointer g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout)
{
  static void *cached;

  return taken_over(REAL(g_async_queue_timeout_pop)(queue, timeout));
}

typedef struct {
  GFunc function;
  gpointer data;
} Worker;

static void work(gpointer item, gpointer data)
{
  const Worker *worker = data;

  taken_over(item);
  worker->function(item, worker->data);
}

GThreadPool *g_thread_pool_new(GFunc function, gpointer data, gint threads, gboolean exclusive, GError **error)
{
  static void *cached;

  return REAL(g_thread_pool_new)(work, g_memdup2(&(Worker){function, data}, sizeof(Worker)), threads, exclusive, error);
}

gboolean g_thread_pool_push(GThreadPool *pool, gpointer item, GError **error)
{
  static void *cached;

  __tsan_release(item);
  return REAL(g_thread_pool_push)(pool, item, error);
}
