/* Enqueues a program's kernels. A cl_kernel is not thread-safe, so each converter has its own. */
#pragma once

#include "kernel-arguments.h"
#include "opencl/memory/transfer.h"

typedef struct GstClcscDispatcher GstClcscDispatcher;

/* The scaler's device memory for one frame in flight. Starts zeroed. */
typedef struct {
  GstClcscDeviceBuffer tables, scratch;
  GBytes *uploaded;
} GstClcscWorkspace;

GstClcscDispatcher *gst_clcsc_dispatcher_new(GstClcscContext *context, cl_program program, const GstClcscPlan *plan,
                                             GError **error);
void gst_clcsc_dispatcher_free(GstClcscDispatcher *dispatcher);

gboolean gst_clcsc_dispatcher_enqueue(GstClcscDispatcher *dispatcher, const GstClcscKernelArguments *all,
                                      const GstClcscTransfer *in, const GstClcscTransfer *out,
                                      GstClcscWorkspace *workspace, GstClcscCommandQueue *queue, GError **error);

void gst_clcsc_workspace_clear(GstClcscWorkspace *workspace);
