/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Page-aligned memory for frames, which a back end may have pinned. Thread-safe.
 *
 * Pinning a block takes many frames' time, and libav's decoders copy every frame into a new memory of ours. So the
 * blocks of freed memories are kept as spares, and used again. */
#pragma once

#include "host-block.h"
#include "image/image.h"

G_DECLARE_FINAL_TYPE(GstClcscAllocator, gst_clcsc_allocator, GST, CLCSC_ALLOCATOR, GstAllocator)

/* Makes a pinned block, or returns NULL to ask for an ordinary one. */
typedef GstClcscHostBlock *(*GstClcscPinFunc)(GstClcscAllocator *allocator, gsize size, gsize alignment, gpointer data);

/* Unlike GStreamer's allocator, these return NULL when there is no memory left. */
GstClcscAllocator *gst_clcsc_allocator_new(void);
GstClcscAllocator *gst_clcsc_allocator_new_full(GstClcscPinFunc pin, gpointer data, GDestroyNotify destroy);

/* A buffer from one of these allocators. Fails with GST_CLCSC_ERROR_BUFFER. */
GstBuffer *gst_clcsc_buffer_new(GstAllocator *allocator, gsize size, GError **error);

/* The same for an image between two passes, mapped for reading and writing. Clearing the frame frees it. */
gboolean gst_clcsc_frame_allocate(GstClcscFrame *frame, const GstClcscImage *image, GstAllocator *allocator,
                                  GError **error);

/* Returns whether there were any. */
gboolean gst_clcsc_allocator_free_spares(GstClcscAllocator *allocator);

/* Frees the spares. No block that exists now will be recycled. */
void gst_clcsc_allocator_reset(GstClcscAllocator *allocator);

/* The same, and from now on nothing is recycled. Other elements may hold the allocator for much longer. */
void gst_clcsc_allocator_stop(GstClcscAllocator *allocator);

/* The block behind `memory`, or NULL if another allocator made it. */
GstClcscHostBlock *gst_clcsc_memory_block(GstMemory *memory);

/* The context in which `memory` is pinned, or NULL. */
gconstpointer gst_clcsc_memory_pinned_in(GstMemory *memory);
