/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The bytes behind a memory of our allocator. A block outlives its GstMemory when it is recycled, so whatever belongs
 * to the bytes hangs on the block. Thread-safe. */
#pragma once

#include <gst/gst.h>
#include <unistd.h>

typedef struct {
  GstMiniObject parent;
  guint8 *data;
  gsize size;
  gconstpointer pinned_in; /* the device's context that has pinned the bytes, or NULL if they are ordinary */
  pid_t process;           /* which made the block */
} GstClcscHostBlock;

/* 16 or 64 KiB on some Arm systems. */
gsize gst_clcsc_page_size(void);

/* An ordinary block. `alignment` is a power of two. Returns NULL if there is no memory. */
GstClcscHostBlock *gst_clcsc_host_block_new(gsize size, gsize alignment);

/* For other kinds of block, which start zeroed and then set `data`. */
void gst_clcsc_host_block_init(GstClcscHostBlock *block, gsize size, GstMiniObjectFreeFunction free_block);
