/* The bytes behind a memory of our allocator, pinned or ordinary. A block outlives its GstMemory when it is recycled,
 * so whatever belongs to the bytes hangs on the block. Thread-safe. */
#pragma once

#include "opencl/device/command-queue.h"
#include "opencl/memory/pinning.h"

typedef struct {
  GstMiniObject parent;
  guint8 *data;
  gsize size;
  GstClcscPinning *pinning; /* NULL if the block is ordinary */

  /* Private. A pinned block is a device buffer that stays mapped for life. No kernel is ever given it. */
  GstClcscCommandQueue queue;
  cl_mem buffer;
  void *mapping;
  gsize pinned_bytes;
} GstClcscHostBlock;

/* `alignment` is a power of two. Returns NULL if there is no memory. */
GstClcscHostBlock *gst_clcsc_host_block_new(gsize size, gsize alignment);

/* `context` is that of `pinning`. Fails with GST_CLCSC_ERROR_UNSUPPORTED at the pinned limit. */
GstClcscHostBlock *gst_clcsc_host_block_new_pinned(GstClcscPinning *pinning, GstClcscContext *context, gsize size,
                                                   gsize alignment, GError **error);
