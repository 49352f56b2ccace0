#include "host-block.h"

#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

static GType gst_clcsc_host_block_get_type(void);
GST_DEFINE_MINI_OBJECT_TYPE(GstClcscHostBlock, gst_clcsc_host_block)

static GstClcscHostBlock *block_new(gsize size, GstMiniObjectFreeFunction free_block)
{
  GstClcscHostBlock *block = g_new0(GstClcscHostBlock, 1);

  gst_mini_object_init(&block->parent, 0, gst_clcsc_host_block_get_type(), NULL, NULL, free_block);
  block->size = size;
  return block;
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
  GstClcscHostBlock *block = block_new(size, free_ordinary);
  block->data = data;
  return block;
}

static void release_pinned(gpointer data)
{
  GstClcscHostBlock *block = data;

  GST_CLCSC_RELEASE(clReleaseMemObject, block->buffer);
  gst_clcsc_command_queue_clear(&block->queue);
  gst_clcsc_pinning_unreserve(block->pinned_bytes);
  g_free(block);
}

static void free_pinned(GstMiniObject *object)
{
  GstClcscHostBlock *block = (GstClcscHostBlock *)object;
  GstClcscCommandQueue *queue = &block->queue;
  g_autoptr(GError) error = NULL;

  gst_clcsc_pinning_count(block->pinning, -(gssize)block->pinned_bytes);
  gst_clcsc_pinning_unref(block->pinning);
  if (block->mapping && gst_clcsc_driver_claim()) {
    if (GST_CLCSC_ENQUEUE(queue, NULL, clEnqueueUnmapMemObject, block->buffer, block->mapping))
      gst_clcsc_command_queue_flush(queue, NULL);
    gst_clcsc_command_queue_wait(queue, NULL, &error);
  }
  if (g_error_matches(error, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT))
    gst_clcsc_command_queue_release_when_done(queue, release_pinned, block);
  else
    release_pinned(block);
}

static gboolean map_pinned(GstClcscHostBlock *block, GError **error)
{
  GstClcscCommandQueue *queue = &block->queue;
  cl_int result;
  void *mapping = clEnqueueMapBuffer(queue->handle, block->buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                     block->pinned_bytes, 0, NULL, gst_clcsc_command_queue_next_event(queue), &result);

  if (!gst_clcsc_command_queue_record(queue, result, "clEnqueueMapBuffer", error))
    return FALSE;
  block->mapping = mapping;
  return gst_clcsc_command_queue_flush(queue, error) && gst_clcsc_command_queue_wait(queue, NULL, error);
}

GstClcscHostBlock *gst_clcsc_host_block_new_pinned(GstClcscPinning *pinning, GstClcscContext *context, gsize size,
                                                   gsize alignment, GError **error)
{
  if (!gst_clcsc_pinning_reserve(size + alignment, context->pinned_limit, error))
    return NULL;
  GstClcscHostBlock *block = block_new(size, free_pinned);
  block->pinning = gst_clcsc_pinning_ref(pinning);
  block->pinned_bytes = size + alignment;
  gst_clcsc_pinning_count(pinning, (gssize)block->pinned_bytes);

  /* Not read-only: AMD would make that write-combined, and decoders read their reference frames. */
  if (gst_clcsc_command_queue_init(&block->queue, context, error))
    block->buffer = gst_clcsc_context_new_buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                                 block->pinned_bytes, NULL, error);
  if (!block->buffer || !map_pinned(block, error)) {
    gst_mini_object_unref(&block->parent);
    return NULL;
  }
  block->data = (guint8 *)block->mapping + (-(guintptr)block->mapping & (alignment - 1));
  return block;
}
