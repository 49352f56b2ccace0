/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The faulty driver's books, and the calls that make and release objects. */
#include "faulty-private.h"

#include <CL/cl_ext.h>

static GMutex lock;
static Faults faults;
static guint counted;
static GHashTable *calls, *objects;
static const char *misuse;

static GMutexLocker *lock_books(void)
{
  GMutexLocker *locker = g_mutex_locker_new(&lock);

  if (!calls) {
    calls = g_hash_table_new(g_str_hash, g_str_equal);
    objects = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  }
  return locker;
}
#define LOCK_BOOKS g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = lock_books()

void faulty_set(Faults new_faults)
{
  LOCK_BOOKS;
  faults = new_faults;
  counted = 0;
}

Faults faulty_current(void)
{
  LOCK_BOOKS;
  return faults;
}

guint faulty_calls_counted(void)
{
  LOCK_BOOKS;
  return counted;
}

static void count_call(const char *name)
{
  guint count = GPOINTER_TO_UINT(g_hash_table_lookup(calls, name));

  g_hash_table_insert(calls, (gpointer)name, GUINT_TO_POINTER(count + 1));
}

gboolean faulty_enter(const char *function, gboolean pins)
{
  LOCK_BOOKS;
  gboolean counts = faults.refuses_pinning ? pins : !faults.function || g_str_equal(faults.function, function);

  count_call(function);
  count_call("");
  counted += (guint)counts;
  return faults.fail_at && (faults.stays_lost ? counted >= faults.fail_at : counts && counted == faults.fail_at);
}

guint faulty_calls(const char *function)
{
  LOCK_BOOKS;
  return GPOINTER_TO_UINT(g_hash_table_lookup(calls, function ? function : ""));
}

void faulty_report_misuse(const char *what)
{
  g_atomic_pointer_compare_and_exchange(&misuse, NULL, what);
}

const char *faulty_misuse(void)
{
  return g_atomic_pointer_get(&misuse);
}

void faulty_update(void *object, Tracked state)
{
  LOCK_BOOKS;
  g_hash_table_insert(objects, object, g_memdup2(&state, sizeof state));
}

void *faulty_track(void *object, Tracked state)
{
  if (object)
    faulty_update(object, state);
  return object;
}

Tracked faulty_state(void *object)
{
  LOCK_BOOKS;
  const Tracked *state = g_hash_table_lookup(objects, object);

  if (!state)
    faulty_report_misuse("an object was used after its release");
  return state ? *state : (Tracked){0};
}

void faulty_untrack(void *object)
{
  LOCK_BOOKS;
  Tracked *state = g_hash_table_lookup(objects, object);

  if (!state)
    faulty_report_misuse("an object was released twice");
  else if (state->acquisitions > 0)
    faulty_report_misuse("an external buffer was released while it was acquired, which hangs NVIDIA's driver");
  if (state && state->retains-- == 0)
    g_hash_table_remove(objects, object);
}

EXPORTED cl_int clRetainEvent(cl_event event)
{
  if (FAILS())
    return INJECTED_ERROR;
  LOCK_BOOKS;
  Tracked *state = g_hash_table_lookup(objects, event);
  if (state)
    state->retains++;
  else
    faulty_report_misuse("an event was retained after its release");
  return REAL(clRetainEvent)(event);
}

void faulty_count_acquisition(cl_mem buffer, gint change)
{
  LOCK_BOOKS;
  Tracked *state = g_hash_table_lookup(objects, buffer);

  if (state)
    state->acquisitions += change;
  if (!state || state->acquisitions < 0)
    faulty_report_misuse("an external buffer was handed back that had not been acquired");
}

guint faulty_live_objects(void)
{
  LOCK_BOOKS;
  return g_hash_table_size(objects);
}

typedef struct {
  const guint8 *start, *end;
  guint buffers, around;
  gsize bytes;
} Census;

static void count_buffer(gpointer object, gpointer value, gpointer data)
{
  const Tracked *state = value;
  Census *census = data;

  census->buffers += (guint)state->is_buffer;
  census->bytes += state->size;
  census->around += state->host && census->end > state->host && census->start < state->host + state->size;
}

static Census take_census(const guint8 *start, const guint8 *end)
{
  LOCK_BOOKS;
  Census census = {start, end};

  g_hash_table_foreach(objects, count_buffer, &census);
  return census;
}

guint faulty_live_buffers(void)
{
  return take_census(NULL, NULL).buffers;
}

gsize faulty_live_buffer_bytes(void)
{
  return take_census(NULL, NULL).bytes;
}

guint faulty_buffers_over(const void *start, gsize size)
{
  return take_census(start, (const guint8 *)start + size).around;
}

guint faulty_buffers_around(const void *address)
{
  return faulty_buffers_over(address, 1);
}

/* A release that fails still releases, as nothing could be done about it. */
#define RELEASE(function, Type)                                                                                        \
  EXPORTED cl_int function(Type object)                                                                                \
  {                                                                                                                    \
    faulty_untrack(object);                                                                                            \
    cl_int result = REAL(function)(object);                                                                            \
    return FAILS() ? INJECTED_ERROR : result;                                                                          \
  }
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseEvent, cl_event)

#define CREATE(function, ...)                                                                                          \
  (FAILS() ? faulty_refuse(result) : faulty_track(REAL(function)(__VA_ARGS__, result), (Tracked){0}))

EXPORTED cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                               cl_command_queue_properties properties, cl_int *result)
{
  habits_note_queue(FALSE);
  return CREATE(clCreateCommandQueue, context, faulty_real_device(device), properties);
}

static cl_command_queue create_queue_with_properties(cl_context context, cl_device_id device,
                                                     const cl_queue_properties_khr *properties, cl_int *result)
{
  habits_note_queue(properties[0] == CL_QUEUE_THROTTLE_KHR && properties[1] == CL_QUEUE_THROTTLE_LOW_KHR);
  return CREATE(clCreateCommandQueue, context, faulty_real_device(device), 0);
}

EXPORTED void *clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char *name)
{
  if (FAILS())
    return NULL;
  void *external = faulty_external_function(platform, name);
  if (external)
    return external;
  if (!faulty_opened_pose())
    return REAL(clGetExtensionFunctionAddressForPlatform)(platform, name);
  return g_str_equal(name, "clCreateCommandQueueWithPropertiesKHR") ? (void *)create_queue_with_properties : NULL;
}

EXPORTED cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *result)
{
  if (faulty_enter(__func__, (flags & (CL_MEM_ALLOC_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0) ||
      !habits_allow_buffer(flags, size, host))
    return faulty_refuse(result);
  while (host && faulty_current().registering_hangs)
    g_usleep(200);
  return faulty_track(REAL(clCreateBuffer)(context, flags, size, host, result),
                      (Tracked){size, host, .is_buffer = TRUE});
}

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                              const size_t *lengths, cl_int *result)
{
  return CREATE(clCreateProgramWithSource, context, count, strings, lengths);
}

EXPORTED cl_program clCreateProgramWithBinary(cl_context context, cl_uint count, const cl_device_id *devices,
                                              const size_t *lengths, const unsigned char **binaries, cl_int *status,
                                              cl_int *result)
{
  cl_device_id device = faulty_real_device(devices[0]);

  if (faulty_current().refuses_binaries)
    return faulty_refuse(result);
  return CREATE(clCreateProgramWithBinary, context, count, &device, lengths, binaries, status);
}

EXPORTED cl_kernel clCreateKernel(cl_program program, const char *name, cl_int *result)
{
  return CREATE(clCreateKernel, program, name);
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
                               void(CL_CALLBACK *notify)(cl_program, void *), void *data)
{
  cl_device_id device = faulty_real_device(devices[0]);
  g_autofree char *filtered = habits_filter_options(options);

  while (faulty_current().building_hangs)
    g_usleep(200);
  return FAILS() ? CL_BUILD_PROGRAM_FAILURE : REAL(clBuildProgram)(program, count, &device, filtered, notify, data);
}

EXPORTED cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t size, void *value, size_t *needed)
{
  return FAILS() ? INJECTED_ERROR : REAL(clGetProgramInfo)(program, what, size, value, needed);
}

EXPORTED cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_program_build_info what, size_t size,
                                      void *value, size_t *needed)
{
  return FAILS() ? INJECTED_ERROR
                 : REAL(clGetProgramBuildInfo)(program, faulty_real_device(device), what, size, value, needed);
}

EXPORTED cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what,
                                         size_t size, void *value, size_t *needed)
{
  return FAILS() ? INJECTED_ERROR
                 : REAL(clGetKernelWorkGroupInfo)(kernel, faulty_real_device(device), what, size, value, needed);
}

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
  if (FAILS())
    return INJECTED_ERROR;
  Tracked state = faulty_state(kernel);
  if (size == sizeof(cl_mem) && index < G_N_ELEMENTS(state.arguments))
    state.arguments[index] = *(const cl_mem *)value;
  faulty_update(kernel, state);
  return REAL(clSetKernelArg)(kernel, index, size, value);
}
