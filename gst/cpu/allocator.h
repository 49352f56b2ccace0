/* Memory for frames: pinned where the device is reached by transfers, page-aligned everywhere.
 * It stays mapped, so mapping it never calls OpenCL, and it keeps its context alive. Thread-safe.
 *
 * Pinning a block takes many frames' time, and libav's decoders copy every frame into a new memory of ours. So the
 * blocks of freed memories are kept as spares, and used again. */
#pragma once

#include "host-block.h"

G_DECLARE_FINAL_TYPE(GstClcscAllocator, gst_clcsc_allocator, GST, CLCSC_ALLOCATOR, GstAllocator)

/* `pinning` may be NULL. Unlike GStreamer's allocator, this one returns NULL when there is no memory left. */
GstClcscAllocator *gst_clcsc_allocator_new(GstClcscPinning *pinning);

/* Not a new reference. */
GstClcscPinning *gst_clcsc_allocator_pinning(GstClcscAllocator *allocator);

/* Returns whether there were any. */
gboolean gst_clcsc_allocator_free_spares(GstClcscAllocator *allocator);

/* Frees the spares. No block that exists now will be recycled. */
void gst_clcsc_allocator_reset(GstClcscAllocator *allocator);

/* The same, and from now on nothing is pinned or recycled. Other elements may hold the allocator for much longer. */
void gst_clcsc_allocator_stop(GstClcscAllocator *allocator);

/* The block behind `memory`, or NULL if another allocator made it. */
GstClcscHostBlock *gst_clcsc_memory_block(GstMemory *memory);

/* The context in which `memory` is pinned, or NULL. */
const GstClcscContext *gst_clcsc_memory_pinned_in(GstMemory *memory);
