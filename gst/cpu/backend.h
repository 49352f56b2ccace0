/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end in C. It runs any pass of any graph, and gives the kernels' bits. One thread at a time. */
#pragma once

#include "graph/job.h"
#include "loops/loops.h"

typedef struct GstClcscCpu GstClcscCpu;

GstClcscCpu *gst_clcsc_cpu_new(const GstClcscLoops *loops);
void gst_clcsc_cpu_free(GstClcscCpu *cpu);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClcscCpu, gst_clcsc_cpu_free)

/* The best memory for its frames. Not a new reference. */
GstAllocator *gst_clcsc_cpu_allocator(GstClcscCpu *cpu);

/* Runs the passes from `in` to `out`, and returns when they are done. They may need the job's objects or fields;
 * otherwise that may be NULL. `in` is NULL if they start from its stored frames. */
gboolean gst_clcsc_cpu_run(GstClcscCpu *cpu, const GstClcscGraph *graph, GstClcscPassRange passes,
                           const GstClcscJob *job, const GstClcscFrame *in, const GstClcscFrame *out, GError **error);

/* Frees what it has kept from the last frame for the next, and forgets how many threads the stream needed. */
void gst_clcsc_cpu_reset(GstClcscCpu *cpu);
