/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Memory that stays on the device: that of the caps feature memory:ClcscMemory. Thread-safe.
 *
 * A frame in it is pushed as soon as its commands have been enqueued, and carries their events. The next element puts
 * its own commands behind those. A map waits for them, and then downloads the frame, unless the device shares the
 * host's memory.
 *
 * If those commands fail, the frame is made again in C, from the input that its job still holds. If the device fails
 * after that job is over, the frame is lost, and every map of it fails.
 */
#pragma once

#include "graph/backend.h"
#include "surface.h"

/* The host's copies come from `host_allocator`, which is one of ours. `owner` is told of maps for as long as it lives.
 */
GstAllocator *gst_clcsc_resident_allocator_new(GstClcscContext *context, GstAllocator *host_allocator, GstObject *owner,
                                               GstClcscDownloadNotify notify);

/* NULL for other memory, that of another context, and a frame that only the host has. */
GstClcscSurface *gst_clcsc_resident_surface_new(GstMemory *memory, GstClcscContext *context, gboolean writes);
