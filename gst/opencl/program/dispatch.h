/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Enqueues a kernel for each pass. A cl_kernel is not thread-safe, so each user has its own. */
#pragma once

#include "kernel-arguments.h"
#include "opencl/memory/device-copy.h"
#include "opencl/memory/transfer.h"
#include "overlay-buffer.h"

/* A pass as the device runs it. Starts zeroed. */
typedef struct {
  GstClcscKernelArguments arguments;
  cl_program program;
  cl_kernel handle;
  gsize group[2]; /* the size of its work-groups */
} GstClcscKernel;

/* `program` must be the one for its arguments. It costs nothing if the kernel is from there already. */
gboolean gst_clcsc_kernel_take_program(GstClcscKernel *kernel, GstClcscContext *context, cl_program program,
                                       GError **error);
void gst_clcsc_kernel_clear(GstClcscKernel *kernel);

/* An array of 32-bit words that seldom changes, and its copy on the device. */
typedef struct {
  GArray *uploaded;
  GstClcscDeviceBuffer buffer;
} GstClcscDeviceTable;

/* What one pass of a job takes on the device, with what was last uploaded there. */
typedef struct {
  GstClcscDeviceBuffer arguments[2]; /* by field */
  Arguments uploaded_arguments[2];
  GstClcscDeviceTable tables;
  GstClcscDeviceBuffer output; /* unless it is the last */
} GstClcscPassMemory;

/* What one job at a time occupies on the device, or one band of it. It is used again for the next. */
typedef struct GstClcscSlot {
  GstClcscCommandQueue queue;
  GstClcscTransfer in, out;
  GstClcscRowRange band; /* of the output; empty for the whole frame */
  GstClcscJob *job;      /* while it is dispatched */
  GstClcscUsedCopies copies;
  GSList **spare_copies;      /* the converter's, while a job is dispatched */
  struct GstClcscSlot *above; /* the slot of the band before, or NULL */
  GstClcscImporter *importer; /* a reference, because an abandoned slot outlives its converter */
  GstClcscPassMemory passes[GST_CLCSC_MAX_PASSES];
  GstClcscOverlayBuffer overlays;
  GstClcscDeviceTable lut;
  GstClcscDeviceBuffer lines; /* the scaler's, where they are in global memory */
  GstClcscFrame retained[2];  /* of a job that timed out, for as long as the device might use them */
} GstClcscSlot;

/* Both of the slot's transfers must have found their frames a place, unless the job has no frame to upload. */
gboolean gst_clcsc_dispatch(const GstClcscKernel *kernels, gint count, GstClcscSlot *slot, GError **error);

/* Frees what dispatching has put into the slot. */
void gst_clcsc_dispatch_clear(GstClcscSlot *slot);
