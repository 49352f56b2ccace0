/* Enqueues a program's kernels. Kernel arguments are not thread-safe, so each converter has a launcher of its own. */
#pragma once

#include "kernel-arguments.h"
#include "opencl/memory/transfer.h"

typedef struct GstClcscLauncher GstClcscLauncher;

/* The scaler's device memory for one frame in flight. Starts zeroed. */
typedef struct {
  GstClcscDeviceBuffer tables, scratch;
  GBytes *uploaded;
} GstClcscWorkspace;

GstClcscLauncher *gst_clcsc_launcher_new(GstClcscContext *context, cl_program program, const GstClcscPlan *plan,
                                         GError **error);
void gst_clcsc_launcher_free(GstClcscLauncher *launcher);

gboolean gst_clcsc_launcher_run(GstClcscLauncher *launcher, const GstClcscPasses *passes, const GstClcscTransfer *in,
                                const GstClcscTransfer *out, GstClcscWorkspace *workspace, GstClcscCommandQueue *queue,
                                GError **error);

void gst_clcsc_workspace_clear(GstClcscWorkspace *workspace);
