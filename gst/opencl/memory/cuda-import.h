/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lets the kernels work on frames in CUDA memory. Memory that can be exported is imported, once for its life. Any other
 * is staged on the GPU.
 *
 * The two APIs share no events. So CUDA's pending work on a frame is waited for before the kernels are enqueued, and
 * output is pushed only once they are done. One thread at a time.
 */
#pragma once

#include "cuda-staging.h"
#include "surface.h"

/* For one stream's frames. Starts zeroed. */
typedef struct {
  GstClcscExternal external;
  GstObject *cuda_context; /* the latest that was found to be on the device's card */
  GError *obstacle;        /* once this is set, nothing more is tried */
} GstClcscCudaImporter;

/* NULL for other memory, and if there is an obstacle. `staging` must outlive the surface. */
GstClcscSurface *gst_clcsc_cuda_surface_new(GstClcscCudaImporter *importer, GstMemory *memory, GstClcscContext *context,
                                            GstClcscCudaStaging *staging, gboolean writes);

void gst_clcsc_cuda_importer_clear(GstClcscCudaImporter *importer);
