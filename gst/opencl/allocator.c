#include "allocator.h"

#include "commands.h"
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define GST_CAT_DEFAULT gst_clcsc_memory_debug

/* Integrated GPUs work in place only on whole pages. Pools are not told: they would pad every row to it. */
enum { PAGE = 4096, HUGE_PAGE = 2 << 20 };

struct _GstClcscAllocator {
  GstAllocator parent;
  GstClcscContext *context;
  gsize pinned_bytes; /* atomic */
  gint stopped;       /* atomic */
  GError *refusal;    /* under the object lock */
  gboolean refused;
};

/* A device buffer that is mapped for as long as it lives. No kernel is ever given it. */
typedef struct {
  GstClcscCommands commands;
  cl_mem buffer;
  void *mapping;
  gsize size;
} Pinned;

typedef struct {
  GstMemory parent;
  guint8 *data;
  Pinned *pinned; /* NULL for ordinary memory; a share borrows both fields from its parent */
} Memory;

G_DEFINE_TYPE(GstClcscAllocator, gst_clcsc_allocator, GST_TYPE_ALLOCATOR)

static void pinned_release(gpointer data)
{
  Pinned *pinned = data;

  GST_CLCSC_RELEASE(clReleaseMemObject, pinned->buffer);
  gst_clcsc_commands_clear(&pinned->commands);
  gst_clcsc_context_return_pinned(pinned->size);
  g_free(pinned);
}

static void pinned_free(Pinned *pinned)
{
  GstClcscCommands *commands = &pinned->commands;
  g_autoptr(GError) error = NULL;

  if (pinned->mapping && gst_clcsc_driver_claim()) {
    if (GST_CLCSC_ENQUEUE(commands, NULL, clEnqueueUnmapMemObject, pinned->buffer, pinned->mapping))
      gst_clcsc_commands_flush(commands, NULL);
    gst_clcsc_commands_wait(commands, NULL, &error);
  }
  if (g_error_matches(error, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT))
    gst_clcsc_commands_abandon(commands, pinned_release, pinned);
  else
    pinned_release(pinned);
}

static gboolean map_pinned(Pinned *pinned, GError **error)
{
  GstClcscCommands *commands = &pinned->commands;
  cl_int result;
  void *mapping = clEnqueueMapBuffer(commands->queue, pinned->buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                     pinned->size, 0, NULL, gst_clcsc_commands_next_event(commands), &result);

  if (!gst_clcsc_commands_record(commands, result, "clEnqueueMapBuffer", error))
    return FALSE;
  pinned->mapping = mapping;
  return gst_clcsc_commands_flush(commands, error) && gst_clcsc_commands_wait(commands, NULL, error);
}

static Pinned *pinned_new(GstClcscContext *context, gsize size, GError **error)
{
  if (!gst_clcsc_context_reserve_pinned(context, size, error))
    return NULL;
  Pinned *pinned = g_new0(Pinned, 1);
  pinned->size = size;

  /* Not read-only: AMD would make that write-combined, and decoders read their reference frames. */
  if (gst_clcsc_commands_init(&pinned->commands, context, error))
    pinned->buffer =
        gst_clcsc_context_new_buffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, size, NULL, error);
  if (pinned->buffer && map_pinned(pinned, error))
    return pinned;
  pinned_free(pinned);
  return NULL;
}

static guint8 *allocate_pinned(GstClcscAllocator *self, gsize size, gsize alignment, Pinned **pinned)
{
  GError *error = NULL;

  if (!gst_clcsc_allocator_pins(self) || !gst_clcsc_driver_claim())
    return NULL;
  *pinned = pinned_new(self->context, size + alignment, &error);
  if (!*pinned) {
    gst_clcsc_allocator_note_refusal(self, error);
    return NULL;
  }
  gst_clcsc_allocator_count_pinned(self, (gssize)(*pinned)->size);
  return (guint8 *)(*pinned)->mapping + (-(guintptr)(*pinned)->mapping & (alignment - 1));
}

static guint8 *allocate_ordinary(gsize size, gsize alignment)
{
  void *data = NULL;

  if (posix_memalign(&data, MAX(alignment, size >= HUGE_PAGE ? HUGE_PAGE : PAGE), size) != 0)
    return NULL;
#ifdef MADV_HUGEPAGE
  if (size >= HUGE_PAGE)
    madvise(data, size, MADV_HUGEPAGE);
#endif
  return data;
}

static GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  gsize total = GST_ROUND_UP_N(MAX(params->prefix + size + params->padding, 1), (gsize)64);
  gsize alignment = (params->align | (PAGE - 1)) + 1;
  Pinned *pinned = NULL;
  guint8 *data = allocate_pinned(GST_CLCSC_ALLOCATOR(allocator), total, alignment, &pinned);

  if (!data && !(data = allocate_ordinary(total, alignment)))
    return NULL;
  Memory *memory = g_new(Memory, 1);
  gst_memory_init(&memory->parent, params->flags, allocator, NULL, total, params->align, params->prefix, size);
  memory->data = data;
  memory->pinned = pinned;
  if (params->flags & GST_MEMORY_FLAG_ZERO_PREFIXED)
    memset(data, 0, params->prefix);
  if (params->flags & GST_MEMORY_FLAG_ZERO_PADDED)
    memset(data + params->prefix + size, 0, total - params->prefix - size);
  return &memory->parent;
}

static void free_memory(GstAllocator *allocator, GstMemory *base)
{
  Memory *memory = (Memory *)base;

  if (!base->parent && memory->pinned) {
    gst_clcsc_allocator_count_pinned(GST_CLCSC_ALLOCATOR(allocator), -(gssize)memory->pinned->size);
    pinned_free(memory->pinned);
  } else if (!base->parent) {
    free(memory->data);
  }
  g_free(memory);
}

static gpointer map_memory(GstMemory *memory, gsize size, GstMapFlags flags)
{
  return ((Memory *)memory)->data;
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
  Memory *share = g_new(Memory, 1);

  gst_memory_init(&share->parent, GST_MINI_OBJECT_FLAGS(root) | GST_MINI_OBJECT_FLAG_LOCK_READONLY, memory->allocator,
                  root, memory->maxsize, memory->align, memory->offset + (gsize)offset,
                  part_size(memory, offset, size));
  share->data = ((Memory *)memory)->data;
  share->pinned = ((Memory *)memory)->pinned;
  return &share->parent;
}

/* A copy is usually made to be used once, which would not repay pinning it. */
static GstMemory *copy_memory(GstMemory *memory, gssize offset, gssize size)
{
  gsize bytes = part_size(memory, offset, size);
  guint8 *data = allocate_ordinary(MAX(bytes, 1), memory->align + 1);

  if (!data)
    return NULL;
  memcpy(data, ((Memory *)memory)->data + memory->offset + offset, bytes);
  return gst_memory_new_wrapped(0, data, bytes, 0, bytes, data, free);
}

static gboolean is_span(GstMemory *first, GstMemory *second, gsize *offset)
{
  if (offset)
    *offset = first->offset - first->parent->offset;
  return first->offset + first->size == second->offset;
}

static void finalize(GObject *object)
{
  GstClcscAllocator *self = GST_CLCSC_ALLOCATOR(object);

  g_clear_pointer(&self->context, gst_clcsc_context_unref);
  g_clear_error(&self->refusal);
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
  self->parent.mem_type = GST_CLCSC_MEMORY_TYPE;
  self->parent.mem_map = map_memory;
  self->parent.mem_unmap = unmap_memory;
  self->parent.mem_share = share_memory;
  self->parent.mem_copy = copy_memory;
  self->parent.mem_is_span = is_span;
}

GstClcscAllocator *gst_clcsc_allocator_new(GstClcscContext *pinning_context)
{
  GstClcscAllocator *self = gst_object_ref_sink(g_object_new(gst_clcsc_allocator_get_type(), NULL));

  self->context = pinning_context ? gst_clcsc_context_ref(pinning_context) : NULL;
  return self;
}

gboolean gst_clcsc_allocator_pins(GstClcscAllocator *allocator)
{
  return allocator->context && !g_atomic_int_get(&allocator->stopped);
}

void gst_clcsc_allocator_stop_pinning(GstClcscAllocator *allocator)
{
  g_atomic_int_set(&allocator->stopped, TRUE);
}

guint64 gst_clcsc_allocator_pinned_bytes(GstClcscAllocator *allocator)
{
  return (gsize)g_atomic_pointer_get(&allocator->pinned_bytes);
}

void gst_clcsc_allocator_count_pinned(GstClcscAllocator *allocator, gssize bytes)
{
  g_atomic_pointer_add(&allocator->pinned_bytes, bytes);
}

void gst_clcsc_allocator_note_refusal(GstClcscAllocator *allocator, GError *reason)
{
  GST_DEBUG("not pinned: %s", reason->message);
  GST_OBJECT_LOCK(allocator);
  if (!allocator->refused)
    allocator->refusal = g_steal_pointer(&reason);
  allocator->refused = TRUE;
  GST_OBJECT_UNLOCK(allocator);
  g_clear_error(&reason);
}

GError *gst_clcsc_allocator_take_refusal(GstClcscAllocator *allocator)
{
  GST_OBJECT_LOCK(allocator);
  GError *refusal = g_steal_pointer(&allocator->refusal);
  GST_OBJECT_UNLOCK(allocator);
  return refusal;
}

const GstClcscContext *gst_clcsc_memory_pinned_in(GstMemory *memory)
{
  const Pinned *pinned = GST_IS_CLCSC_ALLOCATOR(memory->allocator) ? ((Memory *)memory)->pinned : NULL;

  return pinned ? pinned->commands.context : NULL;
}
