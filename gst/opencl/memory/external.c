/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "external.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define EXTENSION "cl_khr_external_memory_opaque_fd"
#define CREATE "clCreateBufferWithProperties"
#define ACQUIRE "clEnqueueAcquireExternalMemObjectsKHR"
#define RELEASE "clEnqueueReleaseExternalMemObjectsKHR"

/* CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, which older headers lack. */
enum { OPAQUE_DESCRIPTOR = 0x2060 };

gboolean gst_clcsc_external_init(GstClcscExternal *external, const GstClcscContext *context, GError **error)
{
  const GstClcscDevice *device = context->device;

  if (!gst_clcsc_device_has(device, EXTENSION))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "the driver of \"%s\" lacks " EXTENSION, device->name);
  /* It is of OpenCL 3.0, and to link to it would keep the plugin from loading beside an older loader. */
  *(void **)&external->create = dlsym(RTLD_DEFAULT, CREATE);
  *(void **)&external->acquire = clGetExtensionFunctionAddressForPlatform(device->platform_id, ACQUIRE);
  *(void **)&external->release = clGetExtensionFunctionAddressForPlatform(device->platform_id, RELEASE);
  return (external->create && external->acquire && external->release) ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "the OpenCL loader lacks the functions of " EXTENSION);
}

/* The buffer takes the descriptor that it is given, but a call that fails does not. */
cl_mem gst_clcsc_external_import(const GstClcscExternal *external, const GstClcscContext *context, int descriptor,
                                 gsize size, GError **error)
{
  int duplicate = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  const cl_ulong properties[] = {OPAQUE_DESCRIPTOR, (cl_ulong)duplicate, 0};
  cl_int result;

  if (duplicate < 0) {
    gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "its descriptor cannot be duplicated (%s)", g_strerror(errno));
    return NULL;
  }
  cl_mem buffer = external->create(context->handle, properties, CL_MEM_READ_WRITE, size, NULL, &result);
  if (gst_clcsc_check(result, CREATE, error))
    return buffer;
  close(duplicate);
  return NULL;
}

gboolean gst_clcsc_external_acquire(const GstClcscExternal *external, GstClcscCommandQueue *queue, cl_mem buffer,
                                    GError **error)
{
  cl_int result = external->acquire(queue->handle, 1, &buffer, 0, NULL, gst_clcsc_command_queue_next_event(queue));

  return gst_clcsc_command_queue_record(queue, result, ACQUIRE, error);
}

gboolean gst_clcsc_external_release(const GstClcscExternal *external, GstClcscCommandQueue *queue, cl_mem buffer,
                                    GError **error)
{
  cl_int result = external->release(queue->handle, 1, &buffer, 0, NULL, gst_clcsc_command_queue_next_event(queue));

  return gst_clcsc_command_queue_record(queue, result, RELEASE, error);
}
