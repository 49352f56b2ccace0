/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The faulty driver's queues. A delayed command waits for a gate, and its host memory must not change until then. */
#include "faulty-private.h"

#include <string.h>
#include <unistd.h>

typedef struct {
  cl_event event;
  gint64 opens_at;
  const void *host;
  GBytes *snapshot;
} Gate;

static gint held;
static gsize uploaded;

guint faulty_commands_held(void)
{
  return (guint)g_atomic_int_get(&held);
}

gsize faulty_uploaded_bytes(void)
{
  return (gsize)g_atomic_pointer_get(&uploaded);
}

static void open_gate(gpointer data, gpointer unused)
{
  g_autofree Gate *gate = data;
  gsize size;
  const void *before = g_bytes_get_data(gate->snapshot, &size);

  while (g_get_monotonic_time() < gate->opens_at || faulty_current().hangs)
    g_usleep(200);
  if (size && memcmp(before, gate->host, size) != 0)
    faulty_report_misuse("host memory was reused while a command was pending");
  g_bytes_unref(gate->snapshot);
  g_atomic_int_add(&held, -1);
  REAL(clSetUserEventStatus)(gate->event, CL_COMPLETE);
  REAL(clReleaseEvent)(gate->event);
}

/* Returns NULL if commands are not being held back. */
static Gate *close_gate(cl_command_queue queue, const void *host, gsize size)
{
  Faults faults = faulty_current();
  cl_context context;

  faulty_state(queue);
  if (!faults.hangs && !faults.delay_ms)
    return NULL;
  REAL(clGetCommandQueueInfo)(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
  Gate gate = {REAL(clCreateUserEvent)(context, NULL),
               g_get_monotonic_time() + faults.delay_ms * G_TIME_SPAN_MILLISECOND, host,
               g_bytes_new(host, host ? size : 0)};
  g_atomic_int_inc(&held);
  return g_memdup2(&gate, sizeof gate);
}

static cl_int enqueued(cl_int result, Gate *gate, cl_event *event)
{
  static GThreadPool *keeper;

  if (gate && g_once_init_enter(&keeper))
    g_once_init_leave(&keeper, g_thread_pool_new(open_gate, NULL, 1, TRUE, NULL));
  if (gate)
    g_thread_pool_push(keeper, gate, NULL);
  if (result == CL_SUCCESS && event)
    faulty_track(*event, (Tracked){0});
  return result;
}

#define WAIT_FOR(gate) (gate) != NULL, (gate) ? &(gate)->event : NULL

/* Handing shared memory back comes after a kernel that changes it, so that is not watched. */
static Gate *gate_transfer(cl_command_queue queue, cl_mem buffer, const void *host, gsize size)
{
  return close_gate(queue, faulty_state(buffer).host ? NULL : host, size);
}

static gsize extent(const size_t *region, size_t pitch)
{
  return (region[1] - 1) * pitch + region[0];
}

EXPORTED cl_int clEnqueueCopyBuffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                                    size_t to_offset, size_t size, cl_uint n_waits, const cl_event *waits,
                                    cl_event *event)
{
  if (FAILS())
    return INJECTED_ERROR;
  faulty_state(from);
  faulty_state(to);
  Gate *gate = close_gate(queue, NULL, 0);
  return enqueued(REAL(clEnqueueCopyBuffer)(queue, from, to, from_offset, to_offset, size, WAIT_FOR(gate), event), gate,
                  event);
}

EXPORTED cl_int clEnqueueWriteBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                                     const void *host, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  if (FAILS() || !habits_allow_transfer(buffer, host, n_waits, waits))
    return INJECTED_ERROR;
  Gate *gate = gate_transfer(queue, buffer, host, size);
  g_atomic_pointer_add(&uploaded, (gssize)size);
  return enqueued(REAL(clEnqueueWriteBuffer)(queue, buffer, blocks, offset, size, host, WAIT_FOR(gate), event), gate,
                  event);
}

EXPORTED cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
                                    void *host, cl_uint n_waits, const cl_event *waits, cl_event *event)
{
  if (FAILS() || !habits_allow_transfer(buffer, host, n_waits, waits))
    return INJECTED_ERROR;
  Gate *gate = gate_transfer(queue, buffer, host, size);
  return enqueued(REAL(clEnqueueReadBuffer)(queue, buffer, blocks, offset, size, host, WAIT_FOR(gate), event), gate,
                  event);
}

#define RECTANGLE_PARAMETERS                                                                                           \
  cl_command_queue queue, cl_mem buffer, cl_bool blocks, const size_t *origin, const size_t *host_origin,              \
      const size_t *region, size_t pitch, size_t slice, size_t host_pitch, size_t host_slice
#define RECTANGLE queue, buffer, blocks, origin, host_origin, region, pitch, slice, host_pitch, host_slice

EXPORTED cl_int clEnqueueWriteBufferRect(RECTANGLE_PARAMETERS, const void *host, cl_uint n_waits, const cl_event *waits,
                                         cl_event *event)
{
  if (FAILS() || !habits_allow_transfer(buffer, host, n_waits, waits))
    return INJECTED_ERROR;
  Gate *gate = gate_transfer(queue, buffer, host, extent(region, host_pitch));
  g_atomic_pointer_add(&uploaded, (gssize)(region[0] * region[1]));
  return enqueued(REAL(clEnqueueWriteBufferRect)(RECTANGLE, host, WAIT_FOR(gate), event), gate, event);
}

EXPORTED cl_int clEnqueueReadBufferRect(RECTANGLE_PARAMETERS, void *host, cl_uint n_waits, const cl_event *waits,
                                        cl_event *event)
{
  if (FAILS() || !habits_allow_transfer(buffer, host, n_waits, waits))
    return INJECTED_ERROR;
  Gate *gate = gate_transfer(queue, buffer, host, extent(region, host_pitch));
  return enqueued(REAL(clEnqueueReadBufferRect)(RECTANGLE, host, WAIT_FOR(gate), event), gate, event);
}

/* Watches the first plane of the input, less the part of a page that a buffer may begin with. The output of another
 * kernel is not watched, since that one may not have run yet. */
static Gate *gate_kernel(cl_command_queue queue, const Tracked *kernel)
{
  enum { FIRST_INPUT = 1, FIRST_OUTPUT = 5 };
  Tracked input = faulty_state(kernel->arguments[FIRST_INPUT]), output = faulty_state(kernel->arguments[FIRST_OUTPUT]);
  gsize lead = MIN(input.size, (gsize)sysconf(_SC_PAGESIZE));

  output.is_output = TRUE;
  faulty_update(kernel->arguments[FIRST_OUTPUT], output);
  return close_gate(queue, input.host && !input.is_output ? input.host + lead : NULL, input.size - lead);
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                       const size_t *offset, const size_t *global, const size_t *local, cl_uint n_waits,
                                       const cl_event *waits, cl_event *event)
{
  if (FAILS())
    return INJECTED_ERROR;
  Tracked state = faulty_state(kernel);
  for (gsize i = 0; i < G_N_ELEMENTS(state.arguments); i++) {
    if (state.arguments[i] && faulty_state(state.arguments[i]).mapped)
      faulty_report_misuse("a kernel was given a mapped buffer");
    if (state.arguments[i])
      habits_note_kernel_argument(state.arguments[i]);
  }

  Gate *gate = gate_kernel(queue, &state);
  if (faulty_current().writes_nothing)
    return enqueued(REAL(clEnqueueMarkerWithWaitList)(queue, WAIT_FOR(gate), event), gate, event);
  return enqueued(REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, WAIT_FOR(gate), event),
                  gate, event);
}

EXPORTED cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint n_waits, const cl_event *waits,
                                            cl_event *event)
{
  return FAILS() ? INJECTED_ERROR
                 : enqueued(REAL(clEnqueueMarkerWithWaitList)(queue, n_waits, waits, event), NULL, event);
}

static void set_mapped(cl_mem buffer, gboolean mapped)
{
  Tracked state = faulty_state(buffer);

  state.mapped = mapped;
  faulty_update(buffer, state);
}

EXPORTED void *clEnqueueMapBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                                  size_t offset, size_t size, cl_uint n_waits, const cl_event *waits, cl_event *event,
                                  cl_int *result)
{
  if (FAILS())
    return faulty_refuse(result);
  Gate *gate = g_strcmp0(faulty_current().function, __func__) == 0 ? close_gate(queue, NULL, 0) : NULL;
  habits_note_map(buffer, flags);
  set_mapped(buffer, TRUE);
  void *mapping = REAL(clEnqueueMapBuffer)(queue, buffer, blocks, flags, offset, size, WAIT_FOR(gate), event, result);
  enqueued(*result, gate, event);
  return mapping;
}

EXPORTED cl_int clEnqueueUnmapMemObject(cl_command_queue queue, cl_mem buffer, void *mapping, cl_uint n_waits,
                                        const cl_event *waits, cl_event *event)
{
  set_mapped(buffer, FALSE);
  if (!FAILS())
    return enqueued(REAL(clEnqueueUnmapMemObject)(queue, buffer, mapping, 0, NULL, event), NULL, event);
  REAL(clEnqueueUnmapMemObject)(queue, buffer, mapping, 0, NULL, NULL);
  REAL(clFinish)(queue);
  return INJECTED_ERROR;
}

EXPORTED cl_int clFlush(cl_command_queue queue)
{
  cl_int result = REAL(clFlush)(queue);

  return FAILS() ? INJECTED_ERROR : result;
}

/* A device that is lost has stopped, so the real one must have too. */
EXPORTED cl_int clFinish(cl_command_queue queue)
{
  cl_int result = REAL(clFinish)(queue);

  return FAILS() ? INJECTED_ERROR : result;
}

EXPORTED cl_int clWaitForEvents(cl_uint count, const cl_event *events)
{
  cl_int status = CL_COMPLETE;

  REAL(clGetEventInfo)(events[0], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
  if (status > CL_COMPLETE)
    faulty_report_misuse("an unfinished event was waited for, which spins or hangs on some drivers");
  return FAILS() ? INJECTED_ERROR : REAL(clWaitForEvents)(count, events);
}

EXPORTED cl_int clGetEventInfo(cl_event event, cl_event_info what, size_t room, void *value, size_t *needed)
{
  cl_int result = FAILS() ? INJECTED_ERROR : REAL(clGetEventInfo)(event, what, room, value, needed);

  if (result == CL_SUCCESS && faulty_current().events_fail && *(cl_int *)value == CL_COMPLETE)
    *(cl_int *)value = INJECTED_ERROR;
  return result;
}

EXPORTED cl_int clSetEventCallback(cl_event event, cl_int status, void(CL_CALLBACK *notify)(cl_event, cl_int, void *),
                                   void *data)
{
  return FAILS() ? INJECTED_ERROR : REAL(clSetEventCallback)(event, status, notify, data);
}
