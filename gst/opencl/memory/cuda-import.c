/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda-import.h"

/* The driver's CUDA_ERROR_NOT_READY, and how long a GPU takes to switch between two contexts. */
enum { NOT_READY = 600, TURN_MICROSECONDS = 120 };

/* It hangs on the memory. */
typedef struct {
  GstClcscContext *context;
  cl_mem buffer;
} Import;

typedef struct {
  GstClcscSurface parent;
  GstClcscExternal external;
  GstMapInfo map;                     /* on the GPU; it has a reference to the memory */
  const GstClcscCudaStaging *staging; /* NULL if the memory itself is imported */
} Surface;

static void import_free(gpointer data)
{
  Import *import = data;

  GST_CLCSC_RELEASE(clReleaseMemObject, import->buffer);
  gst_clcsc_context_unref(import->context);
  g_free(import);
}

/* Leaves `buffer` alone if the memory cannot be exported, or has been imported into another context. The lock is for
 * the branches of a tee. */
static gboolean find_import(const GstClcscExternal *external, GstMemory *memory, GstClcscContext *context,
                            cl_mem *buffer, GError **error)
{
  static GMutex lock;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
  const GstClcscCuda *cuda = gst_clcsc_cuda();
  GQuark quark = g_quark_from_static_string("gst-clcsc-cuda-import");
  Import *import = gst_mini_object_get_qdata(GST_MINI_OBJECT_CAST(memory), quark);
  int descriptor;

  if (!import && cuda->gst_cuda_memory_export && cuda->gst_cuda_memory_export(memory, &descriptor)) {
    cl_mem imported = gst_clcsc_external_import(external, context, descriptor, memory->maxsize, error);
    if (!imported)
      return FALSE;
    import = g_memdup2(&(Import){gst_clcsc_context_ref(context), imported}, sizeof *import);
    gst_mini_object_set_qdata(GST_MINI_OBJECT_CAST(memory), quark, import, import_free);
  }
  if (import && import->context == context)
    *buffer = import->buffer;
  return TRUE;
}

static gboolean check_card(GstClcscCudaImporter *importer, GstObject *cuda_context, const GstClcscContext *context,
                           GError **error)
{
  GstClcscUuid card;

  if (cuda_context == importer->cuda_context)
    return TRUE;
  if (!gst_clcsc_cuda_open(error) || !gst_clcsc_cuda_find_card(cuda_context, &card, error))
    return FALSE;
  if (!gst_clcsc_device_is_card(context->device, &card))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "the OpenCL device \"%s\" is not CUDA's card %d",
                          context->device->name, gst_clcsc_cuda_card_number(cuda_context));
  if (!gst_clcsc_external_init(&importer->external, context, error))
    return FALSE;
  gst_object_replace(&importer->cuda_context, cuda_context);
  return TRUE;
}

/* CUDA spins while it waits. A decoder's copy has to wait its turn on the GPU, so most of that time is slept instead.
 */
static void await_pending_work(GstMemory *memory)
{
  const GstClcscCuda *cuda = gst_clcsc_cuda();

  if (!cuda->gst_cuda_memory_sync || !GST_MEMORY_FLAG_IS_SET(memory, GST_CLCSC_CUDA_NEEDS_SYNC))
    return;
  gpointer stream = cuda->gst_cuda_stream_get_handle(cuda->gst_cuda_memory_get_stream(memory));
  if (stream && cuda->cuStreamQuery(stream) == NOT_READY)
    g_usleep(TURN_MICROSECONDS);
  cuda->gst_cuda_memory_sync(memory);
}

/* Mapping uploads what the CPU has written, and for writing it marks the memory's stream as one to wait for. That is
 * needed too, since the frame before may still be being read there. */
static gboolean map_on_gpu(GstMemory *memory, GstMapInfo *map, gboolean writes, GError **error)
{
  if (!gst_memory_map(memory, map, (writes ? GST_MAP_WRITE : GST_MAP_READ) | GST_CLCSC_MAP_CUDA))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "it cannot be mapped on the GPU");
  gst_memory_ref(memory);
  await_pending_work(memory);
  return TRUE;
}

static gboolean acquire(GstClcscSurface *surface, GstClcscCommandQueue *queue, GError **error)
{
  return gst_clcsc_external_acquire(&((Surface *)surface)->external, queue, surface->buffer, error);
}

static gboolean release(GstClcscSurface *surface, GstClcscCommandQueue *queue, GError **error)
{
  return gst_clcsc_external_release(&((Surface *)surface)->external, queue, surface->buffer, error);
}

static gboolean finish(GstClcscSurface *base, gboolean written, GError **error)
{
  const Surface *surface = (Surface *)base;

  return !written || !surface->staging || gst_clcsc_cuda_staging_copy(surface->staging, &surface->map, TRUE, error);
}

static void free_surface(GstClcscSurface *base)
{
  Surface *surface = (Surface *)base;
  GstMemory *memory = surface->map.memory;

  gst_memory_unmap(memory, &surface->map);
  gst_memory_unref(memory);
  g_free(surface);
}

static gboolean stage(Surface *surface, GstObject *cuda_context, const GstClcscContext *context,
                      GstClcscCudaStaging *staging, gboolean writes, GError **error)
{
  if (!gst_clcsc_cuda_staging_reserve(staging, cuda_context, &surface->external, context, surface->map.size, error))
    return FALSE;
  surface->staging = staging;
  surface->parent.buffer = staging->buffer;
  surface->parent.offset = 0;
  return writes || gst_clcsc_cuda_staging_copy(staging, &surface->map, FALSE, error);
}

GstClcscSurface *gst_clcsc_cuda_surface_new(GstClcscCudaImporter *importer, GstMemory *memory, GstClcscContext *context,
                                            GstClcscCudaStaging *staging, gboolean writes)
{
  GError **error = &importer->obstacle;
  cl_mem buffer = NULL;
  GstMapInfo map;

  if (*error || !gst_memory_is_type(memory, GST_CLCSC_CUDA_MEMORY))
    return NULL;
  GstObject *cuda_context = ((GstClcscCudaMemory *)memory)->context;
  if (!check_card(importer, cuda_context, context, error) ||
      !find_import(&importer->external, memory, context, &buffer, error) || !map_on_gpu(memory, &map, writes, error))
    return NULL;

  Surface *surface = g_new(Surface, 1);
  *surface = (Surface){{acquire, release, finish, free_surface, buffer, memory->offset}, importer->external, map};
  if (buffer || stage(surface, cuda_context, context, staging, writes, error))
    return &surface->parent;
  free_surface(&surface->parent);
  return NULL;
}

void gst_clcsc_cuda_importer_clear(GstClcscCudaImporter *importer)
{
  gst_clear_object(&importer->cuda_context);
  g_clear_error(&importer->obstacle);
}
