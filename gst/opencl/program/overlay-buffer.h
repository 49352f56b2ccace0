/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The one buffer in which a kernel finds a job's overlays: see kernels/operations/parameters.h.
 *
 * Each picture is uploaded once, to a buffer of its own. A slot gathers those on the device, whenever its job has other
 * overlays than its last. */
#pragma once

#include "graph/overlays.h"
#include "opencl/memory/device-copy.h"

/* Starts zeroed. */
typedef struct {
  GstClcscDeviceBuffer buffer;
  GArray *overlays;   /* those that it holds. The reference keeps their pixels alive while they are uploaded */
  GByteArray *places; /* the same for what comes before those */
} GstClcscOverlayBuffer;

/* Adds to `uploaded` the bytes of the pictures that were new to the device. */
gboolean gst_clcsc_overlay_buffer_fill(GstClcscOverlayBuffer *all, GArray *overlays, GstClcscUsedCopies *copies,
                                       gsize *uploaded, GError **error);
void gst_clcsc_overlay_buffer_clear(GstClcscOverlayBuffer *all);
