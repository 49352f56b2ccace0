/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Memory on the GPU that CUDA and OpenCL both reach. A frame in CUDA memory that cannot be exported is copied through
 * it, which takes microseconds. One thread at a time. */
#pragma once

#include "external.h"

/* Starts zeroed, and grows on demand. */
typedef struct {
  GstObject *cuda_context;
  guint64 handle, address; /* CUDA's */
  gboolean is_mapped;
  gsize size;
  cl_mem buffer;
} GstClcscCudaStaging;

gboolean gst_clcsc_cuda_staging_reserve(GstClcscCudaStaging *staging, GstObject *cuda_context,
                                        const GstClcscExternal *external, const GstClcscContext *context, gsize size,
                                        GError **error);

/* From a frame that is mapped on the GPU, or to it. Returns when the copy is done. */
gboolean gst_clcsc_cuda_staging_copy(const GstClcscCudaStaging *staging, const GstMapInfo *frame, gboolean to_frame,
                                     GError **error);

void gst_clcsc_cuda_staging_clear(GstClcscCudaStaging *staging);
