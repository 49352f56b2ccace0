/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs one plan on one device: submit a job, and later wait for it. The rules of graph/backend.h apply.
 *
 * Each job in flight has a command queue and device memory of its own, so that one uploads while another downloads.
 */
#pragma once

#include "graph/plan.h"
#include "opencl/memory/transfer.h"

typedef struct GstClcscConverter GstClcscConverter;

/* `pinning` is NULL unless memory is to be pinned, and is then that of `allocator`. */
GstClcscConverter *gst_clcsc_converter_new(GstClcscContext *context, cl_program program, const GstClcscPlan *plan,
                                           GstClcscAllocator *allocator, GstClcscPinning *pinning, GError **error);

/* Nothing may be in flight. */
void gst_clcsc_converter_free(GstClcscConverter *converter);

/* For the jobs to come. `plan` must ask for the same program. */
void gst_clcsc_converter_set_plan(GstClcscConverter *converter, const GstClcscPlan *plan);

gboolean gst_clcsc_converter_submit(GstClcscConverter *converter, GstClcscJob *job, GError **error);
gboolean gst_clcsc_converter_wait(GstClcscConverter *converter, GstClcscJob *job, GError **error);
