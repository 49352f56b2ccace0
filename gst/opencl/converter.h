/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes jobs to one device and back: submit a job, and later wait for it. The rules of graph/backend.h apply.
 *
 * Each job in flight has a command queue and device memory of its own, so that one uploads while another downloads.
 */
#pragma once

#include "opencl/program/dispatch.h"

typedef struct GstClcscConverter GstClcscConverter;

/* `pinning` is NULL unless memory is to be pinned, and is then that of `allocator`. */
GstClcscConverter *gst_clcsc_converter_new(GstClcscContext *context, GstClcscAllocator *allocator,
                                           GstClcscPinning *pinning);

/* Nothing may be in flight. */
void gst_clcsc_converter_free(GstClcscConverter *converter);

/* The kernels may change once this has returned. */
gboolean gst_clcsc_converter_submit(GstClcscConverter *converter, GstClcscJob *job, const GstClcscKernel *kernels,
                                    gint count, GError **error);
void gst_clcsc_converter_allow_remake(GstClcscJob *job);
gboolean gst_clcsc_converter_wait(GstClcscConverter *converter, GstClcscJob *job, GError **error);
