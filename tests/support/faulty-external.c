/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The faulty driver's imports of a file descriptor. A pose maps the file, and works in that memory. */
#include "faulty-private.h"

#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  void *bytes;
  gsize size;
} Mapping;

static void CL_CALLBACK unmap(cl_mem buffer, void *data)
{
  g_autofree Mapping *mapping = data;

  munmap(mapping->bytes, mapping->size);
}

static cl_mem import_as_pose(cl_context context, int descriptor, cl_mem_flags flags, size_t size, cl_int *result)
{
  Mapping mapping = {mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0), size};
  cl_mem buffer = REAL(clCreateBuffer)(context, flags | CL_MEM_USE_HOST_PTR, size, mapping.bytes, result);

  close(descriptor);
  REAL(clSetMemObjectDestructorCallback)(buffer, unmap, g_memdup2(&mapping, sizeof mapping));
  return buffer;
}

/* It is of OpenCL 3.0, so the header does not declare it. */
EXPORTED cl_mem clCreateBufferWithProperties(cl_context context, const cl_ulong *properties, cl_mem_flags flags,
                                             size_t size, void *host, cl_int *result);

cl_mem clCreateBufferWithProperties(cl_context context, const cl_ulong *properties, cl_mem_flags flags, size_t size,
                                    void *host, cl_int *result)
{
  if (FAILS())
    return faulty_refuse(result);
  return faulty_track(faulty_opened_pose()
                          ? import_as_pose(context, (int)properties[1], flags, size, result)
                          : REAL(clCreateBufferWithProperties)(context, properties, flags, size, host, result),
                      (Tracked){size, .is_buffer = TRUE, .is_external = TRUE});
}

typedef cl_int (*Handover)(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *);

static const char *const names[] = {"clEnqueueReleaseExternalMemObjectsKHR", "clEnqueueAcquireExternalMemObjectsKHR"};
static Handover real_handovers[2]; /* atomic */

static cl_int hand_over(gboolean acquires, cl_command_queue queue, const cl_mem *buffer, cl_event *event)
{
  if (faulty_enter(names[acquires], FALSE))
    return INJECTED_ERROR;
  faulty_count_acquisition(*buffer, acquires ? 1 : -1);
  cl_int result = faulty_opened_pose()
                      ? REAL(clEnqueueMarkerWithWaitList)(queue, 0, NULL, event)
                      : ((Handover)g_atomic_pointer_get(&real_handovers[acquires]))(queue, 1, buffer, 0, NULL, event);
  faulty_track(result == CL_SUCCESS ? *event : NULL, (Tracked){0});
  return result;
}

static cl_int acquire(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_uint n_waits,
                      const cl_event *waits, cl_event *event)
{
  return hand_over(TRUE, queue, buffers, event);
}

static cl_int release(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_uint n_waits,
                      const cl_event *waits, cl_event *event)
{
  return hand_over(FALSE, queue, buffers, event);
}

void *faulty_external_function(cl_platform_id platform, const char *name)
{
  for (gboolean acquires = FALSE; acquires <= TRUE; acquires++) {
    if (!g_str_equal(name, names[acquires]))
      continue;
    if (!faulty_opened_pose())
      g_atomic_pointer_set(&real_handovers[acquires],
                           (Handover)REAL(clGetExtensionFunctionAddressForPlatform)(platform, name));
    return acquires ? (void *)acquire : (void *)release;
  }
  return NULL;
}
