/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Another API's memory as an OpenCL buffer, by way of a file descriptor (cl_khr_external_memory_opaque_fd). */
#pragma once

#include "opencl/device/command-queue.h"

/* What a context's driver has for that. */
typedef struct {
  cl_mem (*create)(cl_context context, const cl_ulong *properties, cl_mem_flags flags, size_t size, void *host,
                   cl_int *result);
  cl_int (*acquire)(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_uint n_waits,
                    const cl_event *waits, cl_event *event);
  cl_int (*release)(cl_command_queue queue, cl_uint count, const cl_mem *buffers, cl_uint n_waits,
                    const cl_event *waits, cl_event *event);
} GstClcscExternal;

gboolean gst_clcsc_external_init(GstClcscExternal *external, const GstClcscContext *context, GError **error);

/* The descriptor stays the caller's. */
cl_mem gst_clcsc_external_import(const GstClcscExternal *external, const GstClcscContext *context, int descriptor,
                                 gsize size, GError **error);

/* One comes before the commands that use such a buffer, and the other after them. */
gboolean gst_clcsc_external_acquire(const GstClcscExternal *external, GstClcscCommandQueue *queue, cl_mem buffer,
                                    GError **error);
gboolean gst_clcsc_external_release(const GstClcscExternal *external, GstClcscCommandQueue *queue, cl_mem buffer,
                                    GError **error);
