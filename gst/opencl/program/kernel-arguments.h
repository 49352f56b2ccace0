/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A kernel's arguments for one pass, and the scaler's tables. They last from frame to frame. */
#pragma once

#include "kernels/io/arguments.h"
#include "opencl/device/context.h"
#include "tiling.h"

/* Starts zeroed. */
typedef struct {
  gboolean forces_long_filters; /* for trying that program on any filters */

  const GstClcscPass *pass;
  GstClcscTiling tiling;
  gint n_fields;       /* the kernel runs once for each; a progressive frame counts as one */
  Arguments fields[2]; /* all but the planes */

  GArray *tables;           /* of 32-bit words; NULL unless the pass scales. Each job adds its objects */
  GstClcscFilters *filters; /* a reference to those that the tables have */
} GstClcscKernelArguments;

/* `pass` must outlive its use here. The tables stay, unless the filters are others. */
void gst_clcsc_kernel_arguments_update(GstClcscKernelArguments *all, const GstClcscPass *pass,
                                       const GstClcscContext *context);
void gst_clcsc_kernel_arguments_clear(GstClcscKernelArguments *all);
