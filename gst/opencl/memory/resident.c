/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "resident.h"

#include "cpu/allocator.h"
#include "cpu/backend.h"
#include "region.h"

G_DECLARE_FINAL_TYPE(GstClcscResidentAllocator, gst_clcsc_resident_allocator, GST, CLCSC_RESIDENT_ALLOCATOR,
                     GstAllocator)

struct _GstClcscResidentAllocator {
  GstAllocator parent;
  GstClcscContext *context;
  GstAllocator *host_allocator;
  GWeakRef owner;
  GstClcscDownloadNotify notify;
};

G_DEFINE_TYPE(GstClcscResidentAllocator, gst_clcsc_resident_allocator, GST_TYPE_ALLOCATOR)

/* The buffer, the host's copy and the command queue are each made when they are first needed. */
typedef struct {
  GstMemory parent;
  GMutex lock;
  cl_mem buffer; /* around `host`, if the device shares that memory */
  GstMemory *host;
  GstClcscCommandQueue queue;  /* for maps */
  gboolean on_device, on_host; /* where the frame is; neither if it is lost */

  /* Until the job that writes it has been waited for. */
  GArray *events;
  GstClcscJob *job; /* NULL unless it may be made again */

  /* Once the device has failed, it is *retired*: ordinary memory from then on. */
  GError *loss;         /* what to say if that has lost a frame; NULL until then, and never changed after */
  GstMemory *abandoned; /* the host's copy as it was, which the device may still write to */
} Memory;

#define LOCK_FOR_SCOPE(memory) g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&(memory)->lock)

static GstClcscResidentAllocator *allocator_of(const Memory *memory)
{
  return (GstClcscResidentAllocator *)memory->parent.allocator;
}

static gboolean shares_host_memory(const Memory *memory)
{
  return allocator_of(memory)->context->quirks.memory != GST_CLCSC_MEMORY_SEPARATE;
}

/* NULL if there is no memory for it. */
static const GstClcscHostBlock *host_copy(Memory *memory)
{
  if (!memory->host)
    memory->host = gst_allocator_alloc(allocator_of(memory)->host_allocator, memory->parent.maxsize, NULL);
  return memory->host ? gst_clcsc_memory_block(memory->host) : NULL;
}

/* Recovery */

static gboolean remake(Memory *memory)
{
  g_autoptr(GstClcscCpu) cpu = gst_clcsc_cpu_new(gst_clcsc_loops_choose());
  const GstClcscHostBlock *host = host_copy(memory);
  GstClcscJob *job = memory->job;
  GstClcscFrame out = {.scan = job->out.scan, .n_planes = job->out.n_planes};

  for (gint i = 0; host && i < out.n_planes; i++) {
    out.planes[i] = job->out.planes[i];
    out.planes[i].data = host->data + out.planes[i].offset;
  }
  return host && gst_clcsc_frame_map(&job->in, NULL) &&
         gst_clcsc_cpu_run(cpu, job->graph, (GstClcscPassRange){0, job->graph->passes.count}, job, &job->in, &out,
                           NULL);
}

/* For a frame that the device has failed to write, or to give up. */
static void retire(Memory *memory, const char *cause)
{
  if (memory->loss || memory->on_host)
    return;
  gst_clcsc_fail(&memory->loss, GST_CLCSC_ERROR_DEVICE, "A frame is lost that was only on the OpenCL device \"%s\": %s",
                 allocator_of(memory)->context->device->name, cause);
  memory->abandoned = g_steal_pointer(&memory->host);
  memory->on_device = FALSE;
  memory->on_host = memory->job && remake(memory);
}

/* Mapping */

static gboolean enqueue_download(Memory *memory, const GstClcscHostBlock *host, GError **error)
{
  GstClcscCommandQueue *queue = &memory->queue;
  GstClcscRegion whole = {host->data, .row_bytes = memory->parent.maxsize, .rows = 1};

  return (!memory->events || gst_clcsc_command_queue_follow(queue, memory->events, error)) &&
         (shares_host_memory(memory) || gst_clcsc_enqueue_region(queue, memory->buffer, &whole, FALSE, error));
}

static gboolean download(Memory *memory, GError **error)
{
  GstClcscCommandQueue *queue = &memory->queue;
  const GstClcscHostBlock *host = host_copy(memory);
  g_autoptr(GError) failure = NULL;

  if (!host)
    return gst_clcsc_fail_for_memory(error, memory->parent.maxsize);
  if (shares_host_memory(memory) && !memory->events)
    return TRUE;
  if (!gst_clcsc_driver_claim())
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "it cannot be reached from a forked process");
  if (!queue->context && !gst_clcsc_command_queue_init(queue, allocator_of(memory)->context, error))
    return FALSE;

  /* What has been enqueued is waited for in any case. */
  gboolean enqueued = enqueue_download(memory, host, error);
  enqueued &= gst_clcsc_command_queue_flush(queue, enqueued ? error : NULL);
  if (gst_clcsc_command_queue_wait(queue, NULL, &failure))
    return enqueued;
  if (failure->code == GST_CLCSC_ERROR_TIMEOUT)
    gst_clcsc_command_queue_release_when_done(queue, (GDestroyNotify)gst_memory_unref, gst_memory_ref(&memory->parent));
  if (enqueued)
    g_propagate_error(error, g_steal_pointer(&failure));
  return FALSE;
}

/* Returns the bytes that were downloaded. */
static gsize bring_to_host(Memory *memory)
{
  g_autoptr(GError) failure = NULL;

  if (memory->on_host || !memory->on_device)
    return 0;
  memory->on_host = download(memory, &failure);
  if (!failure)
    return shares_host_memory(memory) ? 0 : memory->parent.maxsize;
  retire(memory, failure->message);
  return 0;
}

static gpointer map_memory(GstMemory *base, gsize size, GstMapFlags flags)
{
  Memory *memory = (Memory *)base;
  GstClcscResidentAllocator *allocator = allocator_of(memory);
  gboolean as_frame = (flags & GST_CLCSC_MAP_AS_FRAME) != 0, writes = (flags & GST_MAP_WRITE) != 0;

  g_mutex_lock(&memory->lock);
  memory->on_host |= as_frame && writes;
  gsize downloaded = bring_to_host(memory);
  const GstClcscHostBlock *host = memory->on_host ? host_copy(memory) : NULL;
  /* Some elements pass over memory that they cannot map, so the loss is reported from here. */
  const GError *loss = memory->on_host || as_frame ? NULL : memory->loss;
  memory->on_device &= !writes;
  g_mutex_unlock(&memory->lock);

  g_autoptr(GstObject) owner = downloaded > 0 || loss ? g_weak_ref_get(&allocator->owner) : NULL;
  if (owner)
    allocator->notify(owner, downloaded, loss);
  return host ? host->data : NULL;
}

static void unmap_memory(GstMemory *memory)
{
}

/* GStreamer then makes a copy. GST_MEMORY_FLAG_NO_SHARE would have it make one for every copy of the buffer too. */
static GstMemory *refuse_to_share(GstMemory *memory, gssize offset, gssize size)
{
  return NULL;
}

/* The allocator */

static GstMemory *allocate(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  Memory *memory = g_new0(Memory, 1);

  gst_memory_init(&memory->parent, 0, allocator, NULL, size, 0, 0, size);
  g_mutex_init(&memory->lock);
  memory->on_host = TRUE;
  return &memory->parent;
}

static void free_memory(GstAllocator *allocator, GstMemory *base)
{
  Memory *memory = (Memory *)base;

  if (memory->queue.context)
    gst_clcsc_command_queue_clear(&memory->queue);
  GST_CLCSC_RELEASE(clReleaseMemObject, memory->buffer);
  g_clear_pointer(&memory->host, gst_memory_unref);
  g_clear_pointer(&memory->abandoned, gst_memory_unref);
  g_clear_error(&memory->loss);
  g_mutex_clear(&memory->lock);
  g_free(memory);
}

static void finalize(GObject *object)
{
  GstClcscResidentAllocator *self = GST_CLCSC_RESIDENT_ALLOCATOR(object);

  g_weak_ref_clear(&self->owner);
  gst_object_unref(self->host_allocator);
  gst_clcsc_context_unref(self->context);
  G_OBJECT_CLASS(gst_clcsc_resident_allocator_parent_class)->finalize(object);
}

static void gst_clcsc_resident_allocator_class_init(GstClcscResidentAllocatorClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = finalize;
  GST_ALLOCATOR_CLASS(klass)->alloc = allocate;
  GST_ALLOCATOR_CLASS(klass)->free = free_memory;
}

static void gst_clcsc_resident_allocator_init(GstClcscResidentAllocator *self)
{
  self->parent.mem_type = GST_CLCSC_RESIDENT_MEMORY;
  self->parent.mem_map = map_memory;
  self->parent.mem_unmap = unmap_memory;
  self->parent.mem_share = refuse_to_share;
  /* So that a copy is system memory. */
  GST_OBJECT_FLAG_SET(self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
}

GstAllocator *gst_clcsc_resident_allocator_new(GstClcscContext *context, GstAllocator *host_allocator, GstObject *owner,
                                               GstClcscDownloadNotify notify)
{
  GstClcscResidentAllocator *self = gst_object_ref_sink(g_object_new(gst_clcsc_resident_allocator_get_type(), NULL));

  self->context = gst_clcsc_context_ref(context);
  self->host_allocator = gst_object_ref(host_allocator);
  self->notify = notify;
  g_weak_ref_init(&self->owner, owner);
  return &self->parent;
}

/* Surfaces */

typedef struct {
  GstClcscSurface parent;
  Memory *memory;
} Surface;

/* The frame may have been lost, or made again, since the surface was made. */
static gboolean acquire_input(GstClcscSurface *surface, GstClcscCommandQueue *queue, GError **error)
{
  Memory *memory = ((Surface *)surface)->memory;
  LOCK_FOR_SCOPE(memory);

  surface->buffer = memory->buffer;
  if (!memory->on_device)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "it did not write the input");
  return !memory->events || gst_clcsc_command_queue_follow(queue, memory->events, error);
}

static gboolean release_input(GstClcscSurface *surface, GstClcscCommandQueue *queue, GError **error)
{
  return TRUE;
}

static gboolean hand_over(Memory *memory, GstClcscCommandQueue *queue, gboolean to_device, GError **error)
{
  const GstClcscHostBlock *host = shares_host_memory(memory) ? host_copy(memory) : NULL;

  return !host || gst_clcsc_enqueue_handover(queue, memory->buffer, host->data, host->size, to_device, error);
}

static cl_mem buffer_new(Memory *memory, GstClcscContext *context, GError **error)
{
  if (!shares_host_memory(memory))
    return gst_clcsc_context_new_buffer(context, CL_MEM_READ_WRITE, memory->parent.maxsize, NULL, error);
  const GstClcscHostBlock *host = host_copy(memory);
  if (host)
    return gst_clcsc_context_new_buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, host->size, host->data,
                                        error);
  gst_clcsc_fail_for_memory(error, memory->parent.maxsize);
  return NULL;
}

static gboolean acquire_output(GstClcscSurface *surface, GstClcscCommandQueue *queue, GError **error)
{
  Memory *memory = ((Surface *)surface)->memory;
  LOCK_FOR_SCOPE(memory);

  memory->on_device = memory->on_host = FALSE;
  if (!memory->buffer)
    memory->buffer = buffer_new(memory, queue->context, error);
  surface->buffer = memory->buffer;
  return memory->buffer && hand_over(memory, queue, TRUE, error);
}

static gboolean release_output(GstClcscSurface *surface, GstClcscCommandQueue *queue, GError **error)
{
  Memory *memory = ((Surface *)surface)->memory;
  LOCK_FOR_SCOPE(memory);

  if (hand_over(memory, queue, FALSE, error))
    memory->events = gst_clcsc_command_queue_share_events(queue, error);
  return memory->on_device = memory->events != NULL;
}

static gboolean finish(GstClcscSurface *surface, gboolean written, GError **error)
{
  Memory *memory = ((Surface *)surface)->memory;
  LOCK_FOR_SCOPE(memory);

  if (!written)
    retire(memory, "it could not be written");
  g_clear_pointer(&memory->events, g_array_unref);
  memory->job = NULL;
  return TRUE;
}

static void allow_remake(GstClcscSurface *surface, GstClcscJob *job)
{
  Memory *memory = ((Surface *)surface)->memory;
  LOCK_FOR_SCOPE(memory);

  memory->job = job;
}

static void free_surface(GstClcscSurface *surface)
{
  gst_memory_unref(&((Surface *)surface)->memory->parent);
  g_free(surface);
}

GstClcscSurface *gst_clcsc_resident_surface_new(GstMemory *memory, GstClcscContext *context, gboolean writes)
{
  static const GstClcscSurface input = {acquire_input, release_input, NULL, free_surface};
  static const GstClcscSurface output = {acquire_output, release_output, finish, free_surface,
                                         .allow_remake = allow_remake};
  Surface surface = {writes ? output : input, (Memory *)memory};

  if (!GST_IS_CLCSC_RESIDENT_ALLOCATOR(memory->allocator) || allocator_of(surface.memory)->context != context)
    return NULL;
  LOCK_FOR_SCOPE(surface.memory);
  if (writes ? surface.memory->loss != NULL : !surface.memory->on_device)
    return NULL;
  surface.parent.offset = memory->offset;
  gst_memory_ref(memory);
  return g_memdup2(&surface, sizeof surface);
}
