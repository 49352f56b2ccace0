/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pinned-allocator.h"

#include "opencl/device/command-queue.h"

/* A device buffer that stays mapped for life. No kernel is ever given it. */
typedef struct {
  GstClcscHostBlock parent;
  GstClcscPinning *pinning;
  GstClcscCommandQueue queue;
  cl_mem buffer;
  void *mapping;
  gsize pinned_bytes;
} PinnedBlock;

static void release_pinned(gpointer data)
{
  PinnedBlock *block = data;

  GST_CLCSC_RELEASE(clReleaseMemObject, block->buffer);
  gst_clcsc_command_queue_clear(&block->queue);
  gst_clcsc_pinning_unreserve(block->pinned_bytes);
  g_free(block);
}

static void free_pinned(GstMiniObject *object)
{
  PinnedBlock *block = (PinnedBlock *)object;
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

static gboolean map_pinned(PinnedBlock *block, GError **error)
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

/* Fails with GST_CLCSC_ERROR_UNSUPPORTED at the pinned limit. */
static GstClcscHostBlock *block_new(GstClcscPinning *pinning, GstClcscContext *context, gsize size, gsize alignment,
                                    GError **error)
{
  if (!gst_clcsc_pinning_reserve(size + alignment, context->pinned_limit, error))
    return NULL;
  PinnedBlock *block = g_new0(PinnedBlock, 1);
  gst_clcsc_host_block_init(&block->parent, size, free_pinned);
  block->parent.pinned_in = context;
  block->pinning = gst_clcsc_pinning_ref(pinning);
  block->pinned_bytes = size + alignment;
  gst_clcsc_pinning_count(pinning, (gssize)block->pinned_bytes);

  /* Not read-only: AMD would make that write-combined, and decoders read their reference frames. */
  if (gst_clcsc_command_queue_init(&block->queue, context, error))
    block->buffer = gst_clcsc_context_new_buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                                 block->pinned_bytes, NULL, error);
  if (!block->buffer || !map_pinned(block, error)) {
    gst_mini_object_unref(GST_MINI_OBJECT_CAST(block));
    return NULL;
  }
  block->parent.data = (guint8 *)block->mapping + (-(guintptr)block->mapping & (alignment - 1));
  return &block->parent;
}

static GstClcscHostBlock *pin(GstClcscAllocator *allocator, gsize size, gsize alignment, gpointer pinning)
{
  GstClcscContext *context = gst_clcsc_pinning_context(pinning);
  GError *refusal = NULL;

  if (!context)
    return NULL;
  GstClcscHostBlock *block = block_new(pinning, context, size, alignment, &refusal);
  if (g_error_matches(refusal, GST_CLCSC_ERROR, GST_CLCSC_ERROR_UNSUPPORTED) &&
      gst_clcsc_allocator_free_spares(allocator)) {
    g_clear_error(&refusal);
    block = block_new(pinning, context, size, alignment, &refusal);
  }
  if (!block)
    gst_clcsc_pinning_note_refusal(pinning, refusal);
  return block;
}

GstClcscAllocator *gst_clcsc_pinned_allocator_new(GstClcscPinning *pinning)
{
  return gst_clcsc_allocator_new_full(pin, gst_clcsc_pinning_ref(pinning), (GDestroyNotify)gst_clcsc_pinning_unref);
}
