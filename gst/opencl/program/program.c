/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "program.h"

#include "cache.h"
#include "opencl/device/environment.h"
#include "prelude.h"
#include <string.h>

#define GST_CAT_DEFAULT gst_clcsc_program_debug

/* A build may take this many times a frame's limit, and at least a minute. */
enum { BUILD_TIME_FACTOR = 6, LEAST_BUILD_TIME = 60 * G_USEC_PER_SEC, MAX_LOG_BYTES = 1 << 14 };

#define USUAL_OPTIONS "-cl-std=CL1.2 -w"

extern const char gst_clcsc_kernel_source[];

/* Frames need not wait for the cache to be written. */
typedef enum { PROGRESS_WORKING, PROGRESS_READY, PROGRESS_STORED } Progress;

/* Shared with the thread, which may outlive its owner if the driver hangs. */
struct GstClcscProgram {
  GstClcscContext *context;
  GstClcscPass pass; /* without its filters */
  GstClcscTiling tiling;
  GstClcscProgramTest test;
  char *prelude, *options;
  GThread *thread;
  gint64 deadline;

  GAsyncQueue *steps; /* the thread pushes an item for each step of progress */
  Progress progress;  /* as far as the owner has seen */
  gboolean compiled, counted, owes_store;
  gint stores_late; /* atomic */
  cl_program handle;
  GError *error;
};

static char *options_for(const GstClcscQuirks *quirks, const GstClcscPass *pass)
{
  GString *options = g_string_new(USUAL_OPTIONS);

  if (quirks->build_options)
    g_string_append_printf(options, " %s", quirks->build_options);
  if (quirks->scaler_options && gst_clcsc_pass_scales(pass))
    g_string_append_printf(options, " %s", quirks->scaler_options);
  return g_string_free(options, FALSE);
}

static char *cache_key(const GstClcscProgram *program)
{
  const GstClcscDevice *device = program->context->device;

  return g_strjoin("\n", device->platform, device->platform_version, device->name, device->version,
                   device->driver_version, program->options, program->prelude, gst_clcsc_kernel_source, NULL);
}

/* Saves the source as the driver gets it, if the user asks for that. */
static void dump(const char *prelude)
{
  g_autofree char *folder = gst_clcsc_environment_text("GST_CLCSC_DUMP_DIR");
  g_autoptr(GError) error = NULL;

  if (!folder)
    return;
  g_autofree char *path = g_strdup_printf("%s/clcsc-%08x.cl", folder, g_str_hash(prelude));
  g_autofree char *source = g_strconcat(prelude, gst_clcsc_kernel_source, NULL);
  g_mkdir_with_parents(folder, 0777);
  if (!g_file_set_contents(path, source, -1, &error))
    GST_ERROR("GST_CLCSC_DUMP_DIR: %s", error->message);
}

static void log_build(cl_program handle, cl_device_id device)
{
  gsize size = 0;

  if (!GST_CLCSC_CALL(NULL, clGetProgramBuildInfo, handle, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size))
    return;
  g_autofree char *log = g_malloc0(size + 1);
  if (GST_CLCSC_CALL(NULL, clGetProgramBuildInfo, handle, device, CL_PROGRAM_BUILD_LOG, size, log, NULL))
    GST_WARNING("build log: %.*s", MAX_LOG_BYTES, log);
}

static gboolean build(const GstClcscProgram *program, cl_program handle, const char *options, GError **error)
{
  cl_device_id device = program->context->device->id;
  gboolean built = GST_CLCSC_CALL(error, clBuildProgram, handle, 1, &device, options, NULL, NULL);

  if (!built)
    log_build(handle, device);
  return built;
}

/* Takes `handle`, and returns it if it builds and passes the self-test. A driver's own options may fail in some of its
 * versions, and slow kernels are better than none. */
static cl_program build_and_test(const GstClcscProgram *program, cl_program handle, GError **error)
{
  gboolean built = !g_str_equal(program->options, USUAL_OPTIONS) && build(program, handle, program->options, NULL);

  if ((built || build(program, handle, USUAL_OPTIONS, error)) &&
      program->test(program->context, handle, &program->pass, &program->tiling, error))
    return handle;
  GST_CLCSC_RELEASE(clReleaseProgram, handle);
  return NULL;
}

static cl_program load(const GstClcscProgram *program)
{
  g_autofree char *key = cache_key(program);
  g_autoptr(GBytes) binary = gst_clcsc_cache_load(key);
  cl_int result, status = CL_SUCCESS;
  gsize size;

  if (!binary)
    return NULL;
  const guchar *data = g_bytes_get_data(binary, &size);
  cl_program handle = clCreateProgramWithBinary(program->context->handle, 1, &program->context->device->id, &size,
                                                &data, &status, &result);
  if (!gst_clcsc_check(result, "clCreateProgramWithBinary", NULL))
    return NULL;
  return build_and_test(program, handle, NULL);
}

static cl_program compile(const GstClcscProgram *program, GError **error)
{
  const char *sources[] = {program->prelude, gst_clcsc_kernel_source};
  cl_int result;
  cl_program handle = clCreateProgramWithSource(program->context->handle, 2, sources, NULL, &result);

  return gst_clcsc_check(result, "clCreateProgramWithSource", error) ? build_and_test(program, handle, error) : NULL;
}

/* Comes after the self-test, when a driver that compiles at the first launch has done so. */
static void store(const GstClcscProgram *program)
{
  g_autofree char *key = cache_key(program);
  cl_program handle = program->handle;
  gsize size = 0;

  if (!gst_clcsc_cache_is_enabled() ||
      !GST_CLCSC_CALL(NULL, clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL) || size == 0)
    return;
  guchar *data = g_try_malloc0(size);
  g_autoptr(GBytes) binary = data ? g_bytes_new_take(data, size) : NULL;
  if (binary && GST_CLCSC_CALL(NULL, clGetProgramInfo, handle, CL_PROGRAM_BINARIES, sizeof data, &data, NULL))
    gst_clcsc_cache_store(key, binary);
}

/* Whether the program has to wait for another thread. Of those that ask for the same one, only the first compiles. Most
 * drivers gain nothing from building two at once, and some crash. */
static gboolean must_wait(const GstClcscProgram *program, gpointer *handle)
{
  const GstClcscContext *context = program->context;

  if (g_hash_table_lookup_extended(context->programs, program->prelude, NULL, handle))
    return !*handle;
  return context->builds > 0 && !context->quirks.builds_aside;
}

/* With the lock held. */
static void begin_build(const GstClcscProgram *program)
{
  program->context->builds++;
  program->context->builds_deadline = MAX(program->context->builds_deadline, program->deadline);
}

static cl_program take_turn(GstClcscProgram *program)
{
  GstClcscContext *context = program->context;
  gpointer handle = NULL;

  g_mutex_lock(&context->programs_lock);
  while (must_wait(program, &handle))
    g_cond_wait(&context->programs_changed, &context->programs_lock);
  if (!handle) {
    g_hash_table_insert(context->programs, g_strdup(program->prelude), NULL);
    begin_build(program);
  }
  g_mutex_unlock(&context->programs_lock);
  return handle;
}

static void end_turn(GstClcscProgram *program, cl_program handle)
{
  GstClcscContext *context = program->context;

  g_mutex_lock(&context->programs_lock);
  if (handle)
    g_hash_table_insert(context->programs, g_strdup(program->prelude), handle);
  else
    g_hash_table_remove(context->programs, program->prelude);
  g_cond_broadcast(&context->programs_changed);
  g_mutex_unlock(&context->programs_lock);
}

static void end_build(GstClcscContext *context)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&context->programs_lock);

  context->builds--;
  g_cond_broadcast(&context->programs_changed);
}

gboolean gst_clcsc_programs_are_building(GstClcscContext *context)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&context->programs_lock);

  return context->builds > 0 && g_get_monotonic_time() < context->builds_deadline;
}

static void program_clear(gpointer data)
{
  GstClcscProgram *program = data;

  g_clear_error(&program->error);
  g_free(program->prelude);
  g_free(program->options);
  g_async_queue_unref(program->steps);
  gst_clcsc_context_unref(program->context);
}

static gpointer prepare(gpointer data)
{
  GstClcscProgram *program = data;

  dump(program->prelude);
  program->handle = take_turn(program);
  gboolean builds = !program->handle;
  if (builds) {
    program->handle = load(program);
    program->compiled = !program->handle && !g_atomic_int_get(&program->context->hung);
    if (program->compiled)
      program->handle = compile(program, &program->error);
    end_turn(program, program->handle);
  }
  g_async_queue_push(program->steps, program); /* PROGRESS_READY */
  if (program->compiled && program->handle) {
    program->owes_store = g_atomic_int_get(&program->stores_late);
    if (!program->owes_store)
      store(program);
  }
  if (builds)
    end_build(program->context);
  g_async_queue_push(program->steps, program); /* PROGRESS_STORED */
  g_atomic_rc_box_release_full(program, program_clear);
  return NULL;
}

static gpointer store_late(gpointer data)
{
  GstClcscProgram *program = data;

  g_mutex_lock(&program->context->programs_lock);
  begin_build(program);
  g_mutex_unlock(&program->context->programs_lock);
  store(program);
  end_build(program->context);
  g_async_queue_push(program->steps, program); /* PROGRESS_STORED */
  g_atomic_rc_box_release_full(program, program_clear);
  return NULL;
}

static gboolean start_thread(GstClcscProgram *program, GThreadFunc work)
{
  program->deadline = g_get_monotonic_time() + MAX(BUILD_TIME_FACTOR * program->context->time_limit, LEAST_BUILD_TIME);
  program->thread = g_thread_try_new("clcsc-build", work, g_atomic_rc_box_acquire(program), NULL);
  if (!program->thread)
    g_atomic_rc_box_release(program);
  return program->thread != NULL;
}

GstClcscProgram *gst_clcsc_program_request(GstClcscContext *context, const GstClcscPass *pass,
                                           const GstClcscTiling *tiling, GstClcscProgramTest test, GError **error)
{
  GstClcscProgram *program = g_atomic_rc_box_new0(GstClcscProgram);

  program->context = gst_clcsc_context_ref(context);
  program->pass = *pass;
  program->pass.filters = NULL;
  program->tiling = *tiling;
  program->test = test;
  program->prelude = gst_clcsc_prelude_new(pass, tiling);
  program->options = options_for(&context->quirks, pass);
  program->steps = g_async_queue_new();
  if (start_thread(program, prepare))
    return program;
  g_atomic_rc_box_release_full(program, program_clear);
  gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "no thread could be started to build the kernels");
  return NULL;
}

static void join_if_done(GstClcscProgram *program)
{
  if (program->progress == PROGRESS_STORED && program->thread)
    g_thread_join(g_steal_pointer(&program->thread));
}

static gboolean await_progress(GstClcscProgram *program, Progress progress)
{
  while (program->progress < progress &&
         g_async_queue_timeout_pop(program->steps, (guint64)MAX(program->deadline - g_get_monotonic_time(), 0)))
    program->progress++;
  return program->progress >= progress;
}

gboolean gst_clcsc_program_is_building(GstClcscProgram *program)
{
  while (program->progress < PROGRESS_STORED && g_async_queue_try_pop(program->steps))
    program->progress++;
  join_if_done(program);
  return program->progress < PROGRESS_STORED && g_get_monotonic_time() < program->deadline;
}

void gst_clcsc_program_hurry(GstClcscProgram *program)
{
  g_atomic_int_set(&program->stores_late, program->context->quirks.compiles_to_store);
}

cl_program gst_clcsc_program_wait(GstClcscProgram *program, GstClcscNewPrograms *programs, GError **error)
{
  gboolean done = await_progress(program, PROGRESS_READY);

  if (done && program->handle) {
    *(program->compiled ? &programs->compiled : &programs->cached) += !program->counted;
    program->counted = TRUE;
    return program->handle;
  }
  gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "%s",
                 done && program->error ? program->error->message
                                        : "it did not get the kernels ready in time (GST_CLCSC_TIMEOUT_MS)");
  return NULL;
}

void gst_clcsc_program_free(GstClcscProgram *program)
{
  gboolean owes_store = await_progress(program, PROGRESS_STORED) && program->owes_store;

  join_if_done(program);
  if (owes_store && !g_atomic_int_get(&program->context->hung) && start_thread(program, store_late)) {
    program->progress = PROGRESS_READY;
    await_progress(program, PROGRESS_STORED);
    join_if_done(program);
  }
  g_clear_pointer(&program->thread, g_thread_unref);
  g_atomic_rc_box_release_full(program, program_clear);
}
