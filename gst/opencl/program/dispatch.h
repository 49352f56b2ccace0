/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Enqueues a program's kernels. A cl_kernel is not thread-safe, so each converter has its own. */
#pragma once

#include "kernel-arguments.h"
#include "opencl/memory/transfer.h"

enum { GST_CLCSC_MAX_KERNELS = 8 };

/* Starts zeroed. */
typedef struct {
  cl_kernel handles[GST_CLCSC_MAX_KERNELS];
  gsize groups[GST_CLCSC_MAX_KERNELS][3]; /* the size of their work-groups */
  gint tile_floats;                       /* the local memory that one tile of the scaler may take */
} GstClcscKernels;

/* What one job at a time occupies on the device. It is used again for the next. */
typedef struct {
  GstClcscCommandQueue queue;
  GstClcscTransfer in, out;
  GstClcscImporter *importer;        /* a reference, because an abandoned slot outlives its converter */
  GstClcscDeviceBuffer arguments[4]; /* by field, and again for the kernels after the planes of floats */
  Arguments uploaded_arguments[4];
  GstClcscDeviceBuffer tables, scratch, floats; /* the scaler's */
  GArray *uploaded_tables;
  GstClcscDeviceBuffer turned; /* the upright input, if there is a turn */
  GstClcscFrame retained[2];   /* of a job that timed out, for as long as the device might use them */
} GstClcscSlot;

/* `kernels` needs clearing even if this fails. */
gboolean gst_clcsc_kernels_init(GstClcscKernels *kernels, GstClcscContext *context, cl_program program,
                                const GstClcscPlan *plan, GError **error);
void gst_clcsc_kernels_clear(GstClcscKernels *kernels);

/* Both of the slot's transfers must have found their frames a place. */
gboolean gst_clcsc_dispatch(const GstClcscKernels *kernels, const GstClcscKernelArguments *all, GstClcscSlot *slot,
                            GError **error);
