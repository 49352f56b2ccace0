/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* n-threads, and the application's task pool. */
#include "suites.h"

#include "cpu/resources.h"
#include "cpu/thread-count.h"
#include "cpu/workers.h"
#include <malloc.h>

#define TASK_POOL_CONTEXT "gst.task.pool"

enum { FRAMES = 3, POOL_THREADS = 4 };

static gpointer (*real_push)(GstTaskPool *pool, GstTaskPoolFunction function, gpointer data, GError **error);
static GstTaskPool *watched; /* NULL is any */
static gint tasks;           /* atomic */

static gpointer count_push(GstTaskPool *pool, GstTaskPoolFunction function, gpointer data, GError **error)
{
  if (!watched || pool == watched)
    g_atomic_int_inc(&tasks);
  return real_push(pool, function, data, error);
}

/* Each test has a process of its own, so it may change GStreamer's classes. */
static void count_tasks_of(GType type)
{
  GstTaskPoolClass *klass = g_type_class_ref(type);

  real_push = klass->push;
  klass->push = count_push;
}

static Rig *start_without_device(const char *launch)
{
  hide_devices();
  return rig_start(launch, "BGRx", "NV12", 64, 256);
}

static gint tasks_for_a_frame(Rig *rig)
{
  gint before = g_atomic_int_get(&tasks);

  rig_push_frames(rig, 0, FRAMES);
  rig_expect_frames(rig, 0, FRAMES);
  return (g_atomic_int_get(&tasks) - before) / FRAMES;
}

static void watch_new_pool(gboolean shared)
{
  count_tasks_of(shared ? GST_TYPE_SHARED_TASK_POOL : GST_TYPE_TASK_POOL);
  watched = shared ? gst_shared_task_pool_new() : gst_task_pool_new();
  if (shared)
    gst_shared_task_pool_set_max_threads(GST_SHARED_TASK_POOL(watched), POOL_THREADS);
  gst_task_pool_prepare(watched, NULL);
}

static void give_pool(GstElement *element, gboolean persistent)
{
  g_autoptr(GstContext) context = gst_context_new(TASK_POOL_CONTEXT, persistent);

  gst_structure_set(gst_context_writable_structure(context), "pool", GST_TYPE_TASK_POOL, watched, NULL);
  gst_element_set_context(element, context);
}

static void free_pool(void)
{
  gst_task_pool_cleanup(watched);
  gst_clear_object(&watched);
}

GST_START_TEST(n_threads_counts_the_calling_thread_and_may_change)
{
  count_tasks_of(GST_TYPE_SHARED_TASK_POOL);
  g_autoptr(Rig) rig = start_without_device("clcsc");

  fail_unless_equals_int(tasks_for_a_frame(rig), 0);
  g_object_set(rig->element, "n-threads", 3, NULL);
  fail_unless_equals_int(tasks_for_a_frame(rig), 2);
  g_object_set(rig->element, "n-threads", 0, NULL);
  fail_unless_equals_int(tasks_for_a_frame(rig), MIN((gint)gst_clcsc_usable_cores("/"), 16) - 1);
  g_object_set(rig->element, "n-threads", G_MAXUINT, NULL);
  fail_unless_equals_int(tasks_for_a_frame(rig), 15);
}
GST_END_TEST

/* No machine converts a frame in half a microsecond, and each does in half an hour. */
GST_START_TEST(a_stream_that_falls_behind_gets_every_core_unless_n_threads_is_set)
{
  static const struct {
    const char *launch, *rate;
    gboolean grows;
  } streams[] = {
      {"clcsc", "framerate=1000000/1", TRUE},
      {"clcsc dither-quantization=2", "framerate=1000000/1", TRUE},
      {"clcsc", "framerate=1/3600"},
      {"clcsc", "framerate=0/1"},
      {"clcsc n-threads=1", "framerate=1000000/1"},
  };
  guint property;

  count_tasks_of(GST_TYPE_SHARED_TASK_POOL);
  hide_devices();
  g_autoptr(Rig) rig = rig_new(streams[__i__].launch);
  rig_set_caps(rig, make_caps("BGRx", 64, 1024, streams[__i__].rate), make_caps("NV12", 64, 1024, streams[__i__].rate));
  for (guint i = 0; i < 4; i++) {
    picture_free(rig_convert(rig, rig_frame(rig, i)));
    fail_unless_equals_int(g_atomic_int_get(&tasks) > 0,
                           i >= 2 && streams[__i__].grows && gst_clcsc_usable_cores("/") > 1);
  }
  g_object_get(rig->element, "n-threads", &property, NULL);
  fail_unless_equals_uint64(property, 1);
}
GST_END_TEST

GST_START_TEST(threads_are_added_until_a_frame_takes_half_its_duration)
{
  /* A frame has 10 ms. Each is what it takes, and the threads that follow from that. */
  static const guint frames[][2] = {{90, 1}, {9, 1},  {11, 1}, {10, 1}, {40, 1}, {25, 3}, {30, 3}, {9, 3},
                                    {12, 3}, {11, 4}, {50, 4}, {50, 8}, {50, 8}, {50, 8}, {1, 8}};
  GstVideoInfo info = {.fps_n = 50, .fps_d = 1};
  GstClcscOptions options = {.n_threads = 1};
  GstClcscThreadCount count = {.cores = 8};

  for (gsize i = 0; i < G_N_ELEMENTS(frames); i++) {
    gst_clcsc_thread_count_note_frame(&count, &options, &info, frames[i][0] * GST_MSECOND);
    fail_unless_equals_uint64(gst_clcsc_thread_count_get(&count, &options), frames[i][1]);
  }
}
GST_END_TEST

GST_START_TEST(a_shared_pool_decides_unless_n_threads_is_set_lower)
{
  watch_new_pool(TRUE);
  Rig *rig = start_without_device("clcsc");

  give_pool(rig->element, TRUE);
  fail_unless_equals_int(tasks_for_a_frame(rig), POOL_THREADS - 1);
  g_object_set(rig->element, "n-threads", 1, NULL);
  fail_unless_equals_int(tasks_for_a_frame(rig), 0);
  g_object_set(rig->element, "n-threads", 2 * POOL_THREADS, NULL);
  fail_unless_equals_int(tasks_for_a_frame(rig), POOL_THREADS - 1);
  rig_free(rig);
  free_pool();
}
GST_END_TEST

GST_START_TEST(a_pool_that_cannot_be_joined_works_too)
{
  watch_new_pool(FALSE);
  Rig *rig = start_without_device("clcsc n-threads=3");

  give_pool(rig->element, TRUE);
  fail_unless_equals_int(tasks_for_a_frame(rig), 2);
  rig_free(rig);
  free_pool();
}
GST_END_TEST

GST_START_TEST(the_video_converter_takes_the_pool_too)
{
  gboolean shared = __i__;

  watch_new_pool(shared);
  Rig *rig = rig_start("clcsc dither-quantization=2 n-threads=2", "BGRx", "NV12", 64, 1024);
  give_pool(rig->element, TRUE);
  picture_free(rig_convert(rig, rig_frame(rig, 0)));
  /* It would abort with a pool that cannot be joined, and so is not given one. */
  fail_unless((g_atomic_int_get(&tasks) > 0) == shared);
  rig_free(rig);
  free_pool();
}
GST_END_TEST

static void count_work(gpointer count, gint index)
{
  g_atomic_int_inc((gint *)count);
}

/* An address sanitizer keeps its own books, and reports the leak itself. */
GST_START_TEST(a_pool_that_was_never_prepared_leaves_the_work_to_the_caller_and_leaks_nothing)
{
  enum { RUNS = 10000 };
  g_autoptr(GstTaskPool) pool = __i__ ? gst_shared_task_pool_new() : gst_task_pool_new();
  GstClcscWorkers workers = {0};
  gsize before = mallinfo2().uordblks;
  gint done = 0;

  if (__i__)
    gst_shared_task_pool_set_max_threads(GST_SHARED_TASK_POOL(pool), POOL_THREADS);
  for (gint i = 0; i < RUNS; i++)
    gst_clcsc_workers_run(&workers, pool, POOL_THREADS, count_work, &done, POOL_THREADS);
  gst_clcsc_workers_clear(&workers);
  fail_unless(mallinfo2().uordblks < before + sizeof(gpointer) * 2 * RUNS, "it leaks");
  fail_unless_equals_int(done, RUNS * POOL_THREADS);
}
GST_END_TEST

GST_START_TEST(the_video_converter_does_without_a_pool_that_has_no_threads)
{
  enum { NOT_PREPARED, CLEANED_UP_MIDWAY, FROZEN };

  watch_new_pool(TRUE);
  Rig *rig = rig_start("clcsc dither-quantization=2 n-threads=2", "BGRx", "NV12", 64, 1024);
  give_pool(rig->element, TRUE);
  if (__i__ == CLEANED_UP_MIDWAY)
    picture_free(rig_convert(rig, rig_frame(rig, 0)));
  if (__i__ == FROZEN)
    gst_shared_task_pool_set_max_threads(GST_SHARED_TASK_POOL(watched), 0);
  else
    gst_task_pool_cleanup(watched);
  g_autoptr(Rig) alone = rig_start("clcsc dither-quantization=2", "BGRx", "NV12", 64, 1024);
  g_autoptr(Picture) got = rig_convert(rig, rig_frame(rig, 1)), wanted = rig_convert(alone, rig_frame(alone, 1));
  fail_unless(picture_distance(got, wanted) == 0);
  rig_free(rig);
  free_pool();
}
GST_END_TEST

GST_START_TEST(the_pool_is_asked_for_where_gstreamer_has_such_contexts_and_kept_if_it_is_persistent)
{
  gboolean persistent = __i__;
  guint major, minor, micro, nano;

  gst_version(&major, &minor, &micro, &nano);
  watch_new_pool(TRUE);
  Rig *rig = start_without_device("clcsc");
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_NEED_CONTEXT), minor >= 28);
  give_pool(rig->element, persistent);
  gst_element_set_state(rig->element, GST_STATE_NULL);
  gst_element_set_state(rig->element, GST_STATE_PLAYING);
  gst_harness_push_event(rig->harness, gst_event_new_stream_start("again"));
  rig_set_caps(rig, make_caps("BGRx", 32, 256, NULL), make_caps("NV12", 32, 256, NULL));
  fail_unless_equals_int(tasks_for_a_frame(rig), persistent ? POOL_THREADS - 1 : 0);
  rig_free(rig);
  free_pool();
}
GST_END_TEST

void add_threads_tests(TCase *tests)
{
  tcase_add_test(tests, n_threads_counts_the_calling_thread_and_may_change);
  tcase_add_loop_test(tests, a_stream_that_falls_behind_gets_every_core_unless_n_threads_is_set, 0, 5);
  tcase_add_test(tests, threads_are_added_until_a_frame_takes_half_its_duration);
  tcase_add_test(tests, a_shared_pool_decides_unless_n_threads_is_set_lower);
  tcase_add_test(tests, a_pool_that_cannot_be_joined_works_too);
  tcase_add_loop_test(tests, the_video_converter_takes_the_pool_too, 0, 2);
  tcase_add_loop_test(tests, a_pool_that_was_never_prepared_leaves_the_work_to_the_caller_and_leaks_nothing, 0, 2);
  tcase_add_loop_test(tests, the_video_converter_does_without_a_pool_that_has_no_threads, 0, 3);
  tcase_add_loop_test(tests, the_pool_is_asked_for_where_gstreamer_has_such_contexts_and_kept_if_it_is_persistent, 0,
                      2);
}
