/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "allocator.h"

#include "copy.h"
#include "image/error.h"
#include <string.h>

enum {
  /* Intel's GPUs work in place only on whole cache lines. */
  CACHE_LINE = 64,
  MAX_SPARES = 8,
  /* Whoever has more copies than this is collecting frames, and pinning those would repay nothing. */
  MAX_PINNED_COPIES = 64,
};

struct _GstClcscAllocator {
  GstAllocator parent;
  GstClcscPinFunc pin;
  gpointer pin_data;
  gint copies; /* atomic */

  /* Under the object lock. */
  GQueue spares;    /* the last one freed comes first */
  guint generation; /* counts the resets */
  gboolean stopped;
};

typedef struct {
  GstMemory parent;
  GstClcscHostBlock *block; /* a share borrows its parent's */
  guint generation;
  gboolean is_copy;
} Memory;

G_DEFINE_TYPE(GstClcscAllocator, gst_clcsc_allocator, GST_TYPE_ALLOCATOR)

static GstClcscHostBlock *take_spare(GstClcscAllocator *self, gsize size, gsize alignment, guint *generation)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(GST_OBJECT_GET_LOCK(self));

  *generation = self->generation;
  for (GList *node = self->spares.head; node; node = node->next) {
    GstClcscHostBlock *block = node->data;
    /* A driver's mappings do not survive fork(). */
    if (block->size == size && (guintptr)block->data % alignment == 0 &&
        (!block->pinned_in || block->process == getpid())) {
      g_queue_delete_link(&self->spares, node);
      return block;
    }
  }
  return NULL;
}

static void recycle(GstClcscAllocator *self, GstClcscHostBlock *block, guint generation)
{
  GST_OBJECT_LOCK(self);
  if (generation == self->generation && !self->stopped) {
    g_queue_push_head(&self->spares, block);
    block = self->spares.length > MAX_SPARES ? g_queue_pop_tail(&self->spares) : NULL;
  }
  GST_OBJECT_UNLOCK(self);
  if (block)
    gst_mini_object_unref(&block->parent);
}

static Memory *memory_new(GstClcscAllocator *self, gsize size, const GstAllocationParams *params, gboolean may_pin)
{
  gsize total = GST_ROUND_UP_N(MAX(params->prefix + size + params->padding, 1), (gsize)CACHE_LINE);
  /* Drivers pin whole pages. Pools are not told of this alignment: they would pad every row to it. */
  gsize alignment = (params->align | (gst_clcsc_page_size() - 1)) + 1;
  guint generation;
  GstClcscHostBlock *block = take_spare(self, total, alignment, &generation);

  if (!block && may_pin && self->pin)
    block = self->pin(self, total, alignment, self->pin_data);
  if (!block && !(block = gst_clcsc_host_block_new(total, alignment)))
    return NULL;
  Memory *memory = g_new(Memory, 1);
  *memory = (Memory){.block = block, .generation = generation};
  gst_memory_init(&memory->parent, params->flags, &self->parent, NULL, total, params->align, params->prefix, size);
  if (params->flags & GST_MEMORY_FLAG_ZERO_PREFIXED)
    memset(block->data, 0, params->prefix);
  if (params->flags & GST_MEMORY_FLAG_ZERO_PADDED)
    memset(block->data + params->prefix + size, 0, total - params->prefix - size);
  return memory;
}

static GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  return GST_MEMORY_CAST(memory_new(GST_CLCSC_ALLOCATOR(allocator), size, params, TRUE));
}

static void free_memory(GstAllocator *allocator, GstMemory *base)
{
  GstClcscAllocator *self = GST_CLCSC_ALLOCATOR(allocator);
  Memory *memory = (Memory *)base;

  if (memory->is_copy)
    g_atomic_int_add(&self->copies, -1);
  if (!base->parent)
    recycle(self, memory->block, memory->generation);
  g_free(memory);
}

static gpointer map_memory(GstMemory *memory, gsize size, GstMapFlags flags)
{
  return ((Memory *)memory)->block->data;
}

static void unmap_memory(GstMemory *memory)
{
}

static gsize part_size(const GstMemory *memory, gssize offset, gssize size)
{
  return size >= 0 ? (gsize)size : (gsize)MAX((gssize)memory->size - offset, 0);
}

static GstMemory *share_memory(GstMemory *memory, gssize offset, gssize size)
{
  GstMemory *root = memory->parent ? memory->parent : memory;
  Memory *share = g_new0(Memory, 1);

  gst_memory_init(&share->parent, GST_MINI_OBJECT_FLAGS(root) | GST_MINI_OBJECT_FLAG_LOCK_READONLY, memory->allocator,
                  root, memory->maxsize, memory->align, memory->offset + (gsize)offset,
                  part_size(memory, offset, size));
  share->block = ((Memory *)memory)->block;
  return &share->parent;
}

static GstMemory *copy_memory(GstMemory *memory, gssize offset, gssize size)
{
  GstClcscAllocator *self = GST_CLCSC_ALLOCATOR(memory->allocator);
  const GstMemory *root = memory->parent ? memory->parent : memory;
  const guint8 *from = ((Memory *)memory)->block->data + memory->offset + offset;
  gsize bytes = part_size(memory, offset, size);
  gboolean is_frame = bytes > root->size / 2;
  Memory *copy = memory_new(self, bytes, &(GstAllocationParams){.align = memory->align},
                            is_frame && g_atomic_int_get(&self->copies) < MAX_PINNED_COPIES);

  if (!copy)
    return NULL;
  copy->is_copy = TRUE;
  g_atomic_int_inc(&self->copies);
  if (copy->block->pinned_in)
    gst_clcsc_copy_past_cache(&(GstClcscCopy){copy->block->data, from, .row_bytes = bytes, .rows = 1});
  else
    memcpy(copy->block->data, from, bytes);
  return &copy->parent;
}

static gboolean is_span(GstMemory *first, GstMemory *second, gsize *offset)
{
  if (offset)
    *offset = first->offset - first->parent->offset;
  return first->offset + first->size == second->offset;
}

static void finalize(GObject *object)
{
  gst_clcsc_allocator_free_spares(GST_CLCSC_ALLOCATOR(object));
  G_OBJECT_CLASS(gst_clcsc_allocator_parent_class)->finalize(object);
}

static void gst_clcsc_allocator_class_init(GstClcscAllocatorClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GST_ALLOCATOR_CLASS(klass)->alloc = allocate;
  GST_ALLOCATOR_CLASS(klass)->free = free_memory;
}

static void gst_clcsc_allocator_init(GstClcscAllocator *self)
{
  /* That is what it is to everyone else, and vp9dec copies each frame that it has decoded into any other type. */
  self->parent.mem_type = GST_ALLOCATOR_SYSMEM;
  self->parent.mem_map = map_memory;
  self->parent.mem_unmap = unmap_memory;
  self->parent.mem_share = share_memory;
  self->parent.mem_copy = copy_memory;
  self->parent.mem_is_span = is_span;
}

GstClcscAllocator *gst_clcsc_allocator_new(void)
{
  return gst_object_ref_sink(g_object_new(gst_clcsc_allocator_get_type(), NULL));
}

GstClcscAllocator *gst_clcsc_allocator_new_full(GstClcscPinFunc pin, gpointer data, GDestroyNotify destroy)
{
  GstClcscAllocator *self = gst_clcsc_allocator_new();

  self->pin = pin;
  self->pin_data = data;
  g_object_set_data_full(G_OBJECT(self), "pin-data", data, destroy);
  return self;
}

GstBuffer *gst_clcsc_buffer_new(GstAllocator *allocator, gsize size, GError **error)
{
  GstBuffer *buffer = gst_buffer_new_allocate(allocator, size, NULL);

  if (!buffer)
    gst_clcsc_fail_for_memory(error, size);
  return buffer;
}

gboolean gst_clcsc_frame_allocate(GstClcscFrame *frame, const GstClcscImage *image, GstAllocator *allocator,
                                  GError **error)
{
  gsize offsets[GST_VIDEO_MAX_PLANES];

  *frame = (GstClcscFrame){.scan = image->scan, .n_planes = image->layout.n_planes};
  gsize size = gst_clcsc_image_lay_out(image, frame->planes, offsets);
  if (!(frame->buffer = gst_clcsc_buffer_new(allocator, size, error)))
    return FALSE;
  if (!gst_buffer_map(frame->buffer, &frame->maps[0].info, GST_MAP_READWRITE))
    return gst_clcsc_fail_for_memory(error, size);
  frame->n_maps = 1;
  frame->maps[0].data = frame->maps[0].info.data;
  for (gint i = 0; i < frame->n_planes; i++)
    frame->planes[i].data = frame->maps[0].data + offsets[i];
  return TRUE;
}

gboolean gst_clcsc_allocator_free_spares(GstClcscAllocator *allocator)
{
  GST_OBJECT_LOCK(allocator);
  GQueue spares = allocator->spares;
  g_queue_init(&allocator->spares);
  GST_OBJECT_UNLOCK(allocator);

  gboolean any = spares.length > 0;
  g_queue_clear_full(&spares, (GDestroyNotify)gst_mini_object_unref);
  return any;
}

void gst_clcsc_allocator_reset(GstClcscAllocator *allocator)
{
  GST_OBJECT_LOCK(allocator);
  allocator->generation++;
  GST_OBJECT_UNLOCK(allocator);
  gst_clcsc_allocator_free_spares(allocator);
}

void gst_clcsc_allocator_stop(GstClcscAllocator *allocator)
{
  GST_OBJECT_LOCK(allocator);
  allocator->stopped = TRUE;
  GST_OBJECT_UNLOCK(allocator);
  gst_clcsc_allocator_free_spares(allocator);
}

GstClcscHostBlock *gst_clcsc_memory_block(GstMemory *memory)
{
  return GST_IS_CLCSC_ALLOCATOR(memory->allocator) ? ((Memory *)memory)->block : NULL;
}

gconstpointer gst_clcsc_memory_pinned_in(GstMemory *memory)
{
  const GstClcscHostBlock *block = gst_clcsc_memory_block(memory);

  return block ? block->pinned_in : NULL;
}
