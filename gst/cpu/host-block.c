/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "host-block.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static GType gst_clcsc_host_block_get_type(void);
GST_DEFINE_MINI_OBJECT_TYPE(GstClcscHostBlock, gst_clcsc_host_block)

gsize gst_clcsc_page_size(void)
{
  return (gsize)getpagesize();
}

void gst_clcsc_host_block_init(GstClcscHostBlock *block, gsize size, GstMiniObjectFreeFunction free_block)
{
  gst_mini_object_init(&block->parent, 0, gst_clcsc_host_block_get_type(), NULL, NULL, free_block);
  block->size = size;
  block->process = getpid();
}

static void free_ordinary(GstMiniObject *block)
{
  free(((GstClcscHostBlock *)block)->data);
  g_free(block);
}

GstClcscHostBlock *gst_clcsc_host_block_new(gsize size, gsize alignment)
{
  void *data = NULL;

  if (posix_memalign(&data, MAX(alignment, size >= HUGE_PAGE ? HUGE_PAGE : 0), size) != 0)
    return NULL;
  if (size >= HUGE_PAGE)
    madvise(data, size, MADV_HUGEPAGE);
  GstClcscHostBlock *block = g_new0(GstClcscHostBlock, 1);
  gst_clcsc_host_block_init(block, size, free_ordinary);
  block->data = data;
  return block;
}
