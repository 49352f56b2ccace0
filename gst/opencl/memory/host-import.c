/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "host-import.h"

#include "region.h"

enum {
  /* An import made at first sight is kept for this many frames, for the other branches of a tee to find. */
  RECENT_FRAMES = 4,
  /* Microseconds without another stream's frames, after which a stream has the device to itself. */
  QUIET_TIME = 250000,
};

/* Pages that keep their address for as long as their owner lives. */
typedef struct {
  GstMiniObject *owner;
  guint8 *start;
  gsize size;
  gboolean read_only, is_our_block;
} Pages;

/* There is one for each context that has seen the owner. It has a buffer only once that is worth making. */
struct GstClcscHostImport {
  GQueue *siblings; /* hangs on the owner */
  GstClcscContext *context;
  gsize first_offset; /* of the first part that was seen */
  GSList *importers;
  GstClcscHostBuffer buffer;
  gsize pinned_bytes;
  Pages claimed;     /* while it is among the context's exclusive imports */
  guint holds;       /* frames that use it, and a place among the recent ones */
  GArray *handover;  /* its events, while readers hold it */
  gboolean lasting;  /* otherwise the buffer goes with the last hold */
  gboolean changing; /* a thread is in the driver, making the buffer, handing it to readers or releasing it */
};

/* Owners and importers go away on any thread, and each has to reach the other. The lock is never held in the driver,
 * which takes milliseconds to pin a frame: only threads that want the same pages wait for that. */
static GMutex lock;
static GCond changed;

static void count_pinned(GstClcscImporter *importer, gssize bytes)
{
  if (bytes != 0)
    gst_clcsc_pinning_count(importer->pinning, bytes);
}

static void begin_change(GstClcscHostImport *import)
{
  import->changing = TRUE;
  g_mutex_unlock(&lock);
}

static void end_change(GstClcscHostImport *import, GstClcscHostBuffer buffer, gsize pinned_bytes)
{
  g_mutex_lock(&lock);
  for (GSList *node = import->importers; node; node = node->next)
    count_pinned(node->data, (gssize)pinned_bytes - (gssize)import->pinned_bytes);
  import->buffer = buffer;
  import->pinned_bytes = pinned_bytes;
  import->changing = FALSE;
  if (!buffer.handle)
    import->context->exclusive_imports = g_slist_remove(import->context->exclusive_imports, import);
  g_cond_broadcast(&changed);
}

static void release_buffer(GstClcscHostImport *import)
{
  cl_mem handle = import->buffer.handle;

  if (!handle)
    return;
  begin_change(import);
  GST_CLCSC_RELEASE(clReleaseMemObject, handle);
  gst_clcsc_pinning_unreserve(import->pinned_bytes);
  end_change(import, (GstClcscHostBuffer){0}, 0);
}

static void drop_hold(GstClcscHostImport *import)
{
  if (--import->holds > 0)
    return;
  g_clear_pointer(&import->handover, g_array_unref);
  if (!import->lasting && !import->changing)
    release_buffer(import);
}

static void leave(GstClcscImporter *importer, GstClcscHostImport *import)
{
  count_pinned(importer, -(gssize)import->pinned_bytes);
  g_hash_table_remove(importer->imports, import);
  g_queue_remove(&importer->recent, import);
  import->importers = g_slist_remove(import->importers, importer);
}

static void import_free(GstClcscHostImport *import)
{
  release_buffer(import);
  while (import->importers)
    leave(import->importers->data, import);
  g_queue_remove(import->siblings, import);
  g_free(import);
}

/* GStreamer calls this before it frees the owner's bytes, so other pages cannot take their address too early. */
static void free_siblings(gpointer data)
{
  GQueue *siblings = data;

  g_mutex_lock(&lock);
  for (GstClcscHostImport *import; (import = g_queue_peek_head(siblings));) {
    if (import->changing)
      g_cond_wait(&changed, &lock);
    else
      import_free(import);
  }
  g_mutex_unlock(&lock);
  g_queue_free(siblings);
}

GstClcscImporter *gst_clcsc_importer_new(GstClcscContext *context, GstClcscAllocator *allocator,
                                         GstClcscPinning *pinning)
{
  GstClcscImporter *importer = g_atomic_rc_box_new0(GstClcscImporter);

  importer->context = gst_clcsc_context_ref(context);
  importer->allocator = gst_object_ref(allocator);
  importer->pinning = pinning ? gst_clcsc_pinning_ref(pinning) : NULL;
  importer->imports = g_hash_table_new(NULL, NULL);
  importer->stream = importer;
  return importer;
}

GstClcscImporter *gst_clcsc_importer_ref(GstClcscImporter *importer)
{
  return g_atomic_rc_box_acquire(importer);
}

static GstClcscHostImport *any_import(GstClcscImporter *importer)
{
  GHashTableIter iterator;
  gpointer key = NULL;

  g_hash_table_iter_init(&iterator, importer->imports);
  return g_hash_table_iter_next(&iterator, &key, NULL) ? key : NULL;
}

static void importer_clear(gpointer data)
{
  GstClcscImporter *importer = data;

  g_mutex_lock(&lock);
  while (importer->recent.length > 0)
    drop_hold(g_queue_pop_head(&importer->recent));
  for (GstClcscHostImport *import; (import = any_import(importer));) {
    if (import->changing)
      g_cond_wait(&changed, &lock);
    else if (import->importers->next)
      leave(importer, import);
    else
      import_free(import);
  }
  if (importer->context->last_stream == importer->stream)
    importer->context->last_stream = NULL;
  g_mutex_unlock(&lock);
  g_hash_table_unref(importer->imports);
  gst_object_unref(importer->allocator);
  g_clear_pointer(&importer->pinning, gst_clcsc_pinning_unref);
  gst_clcsc_context_unref(importer->context);
}

void gst_clcsc_importer_unref(GstClcscImporter *importer)
{
  g_atomic_rc_box_release_full(importer, importer_clear);
}

static gboolean fits(const GstClcscImporter *importer, gsize size)
{
  return size + gst_clcsc_page_size() <= importer->context->device->max_allocation;
}

/* FALSE for kinds of memory that may be mapped at a new address every time. */
static gboolean find_pages(const GstClcscMapping *mapping, Pages *pages)
{
  GstMemory *memory = mapping->info.memory, *root = memory->parent ? memory->parent : memory, *alias = mapping->alias;
  GstClcscHostBlock *block = gst_clcsc_memory_block(memory);
  guint8 *start = mapping->data - memory->offset;

  if (alias)
    *pages = (Pages){GST_MINI_OBJECT_CAST(alias), start + alias->offset, alias->size};
  else if (block)
    *pages = (Pages){&block->parent, block->data, block->size, .is_our_block = TRUE};
  else
    *pages = (Pages){GST_MINI_OBJECT_CAST(root), start, root->maxsize, GST_MEMORY_IS_READONLY(root)};
  return alias || gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM);
}

static gboolean wrap(GstClcscContext *context, const Pages *pages, GstClcscHostBuffer *buffer, GError **error)
{
  /* A CPU driver copies what it finds misaligned. The bytes in front are never touched. */
  gsize lead = context->quirks.memory == GST_CLCSC_MEMORY_COHERENT ? (guintptr)pages->start % gst_clcsc_page_size() : 0;
  cl_mem_flags access =
      pages->read_only && context->quirks.memory != GST_CLCSC_MEMORY_SEPARATE ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;

  *buffer = (GstClcscHostBuffer){.base = pages->start - lead, .size = pages->size + lead};
  buffer->handle =
      gst_clcsc_context_new_buffer(context, access | CL_MEM_USE_HOST_PTR, buffer->size, buffer->base, error);
  return buffer->handle != NULL;
}

static gint has_context(gconstpointer import, gconstpointer context)
{
  return ((const GstClcscHostImport *)import)->context != context;
}

/* `recurs` says whether this very part of the pages has come to this importer before. */
static GstClcscHostImport *join(GstClcscImporter *importer, const Pages *pages, gsize offset, gboolean *recurs)
{
  GQuark quark = g_quark_from_static_string("gst-clcsc-host-imports");
  GQueue *siblings = gst_mini_object_get_qdata(pages->owner, quark);
  GList *found;

  if (!siblings)
    gst_mini_object_set_qdata(pages->owner, quark, siblings = g_queue_new(), free_siblings);
  while ((found = g_queue_find_custom(siblings, importer->context, has_context)) &&
         ((GstClcscHostImport *)found->data)->changing)
    g_cond_wait(&changed, &lock);
  if (!found) {
    g_queue_push_head(
        siblings, g_memdup2(&(GstClcscHostImport){siblings, importer->context, offset}, sizeof(GstClcscHostImport)));
    found = siblings->head;
  }

  GstClcscHostImport *import = found->data;
  gboolean is_new = g_hash_table_add(importer->imports, import);
  if (is_new && import->importers)
    importer->stream = ((GstClcscImporter *)import->importers->data)->stream;
  if (is_new) {
    import->importers = g_slist_prepend(import->importers, importer);
    count_pinned(importer, (gssize)import->pinned_bytes);
  }
  *recurs = !is_new && import->first_offset == offset;
  return import;
}

static gboolean reserve(GstClcscImporter *importer, const Pages *pages, gboolean lasting, GError **error)
{
  guint64 limit = importer->context->pinned_limit;

  /* What is pinned for a few frames leaves half of the limit to what is pinned for good. */
  if (!lasting)
    return gst_clcsc_pinning_reserve(pages->size, limit / 2, error);
  if (gst_clcsc_pinning_reserve(pages->size, limit, NULL))
    return TRUE;
  /* Blocks that took turns at pushing each other out would be pinned for every frame. */
  if (!pages->is_our_block)
    gst_clcsc_allocator_free_spares(importer->allocator);
  return gst_clcsc_pinning_reserve(pages->size, limit, error);
}

static gboolean make_buffer(GstClcscImporter *importer, GstClcscHostImport *import, const Pages *pages, GError **error)
{
  gsize pinned_bytes = importer->context->quirks.memory == GST_CLCSC_MEMORY_SEPARATE ? pages->size : 0;
  gboolean lasting = import->lasting;
  GstClcscHostBuffer buffer = {0};

  begin_change(import);
  if ((pinned_bytes == 0 || reserve(importer, pages, lasting, error)) &&
      !wrap(importer->context, pages, &buffer, error))
    gst_clcsc_pinning_unreserve(pinned_bytes);
  buffer.import = import;
  end_change(import, buffer, buffer.handle ? pinned_bytes : 0);
  return buffer.handle != NULL;
}

static gboolean hold_buffer(GstClcscHostImport *import, GstClcscHostBuffer *buffer)
{
  if (!import->buffer.handle)
    return FALSE;
  import->holds++;
  *buffer = import->buffer;
  return TRUE;
}

void gst_clcsc_importer_note_frame(GstClcscImporter *importer)
{
  GstClcscContext *context = importer->context;

  g_mutex_lock(&lock);
  if (context->last_stream && context->last_stream != importer->stream)
    context->shared_until = g_get_monotonic_time() + QUIET_TIME;
  context->last_stream = importer->stream;
  g_mutex_unlock(&lock);
}

/* NVIDIA's driver takes no other call while it pins pages, and unpins them only when the whole context is idle. */
static gboolean has_device_to_itself(const GstClcscImporter *importer)
{
  const GstClcscContext *context = importer->context;

  return context->last_stream == importer->stream && g_get_monotonic_time() > context->shared_until;
}

gboolean gst_clcsc_importer_pin(GstClcscImporter *importer, const GstClcscMapping *mapping, gboolean at_first_sight,
                                GstClcscHostBuffer *buffer)
{
  GError *refusal = NULL;
  gboolean recurs;
  Pages pages;

  if (!importer->context->quirks.registers || !find_pages(mapping, &pages) ||
      gst_clcsc_memory_pinned_in(mapping->info.memory) || !fits(importer, pages.size))
    return FALSE;
  g_mutex_lock(&lock);
  GstClcscHostImport *import = join(importer, &pages, mapping->info.memory->offset, &recurs);
  gboolean lasting = import->lasting |= recurs;
  gboolean wanted = lasting || (at_first_sight && !importer->refused_at_first_sight &&
                                pages.size <= 2 * mapping->info.size && has_device_to_itself(importer));

  if (wanted && !import->buffer.handle && !importer->refused && make_buffer(importer, import, &pages, &refusal) &&
      !lasting) {
    import->holds++;
    g_queue_push_tail(&importer->recent, import);
  }
  gboolean pinned = hold_buffer(import, buffer);
  if (importer->recent.length > RECENT_FRAMES)
    drop_hold(g_queue_pop_head(&importer->recent));
  g_mutex_unlock(&lock);

  if (g_error_matches(refusal, GST_CLCSC_ERROR, GST_CLCSC_ERROR_DEVICE))
    *(lasting ? &importer->refused : &importer->refused_at_first_sight) = TRUE;
  /* Copying memory that has never been seen is nothing to warn about. */
  if (refusal && lasting)
    gst_clcsc_pinning_note_refusal(importer->pinning, g_steal_pointer(&refusal));
  g_clear_error(&refusal);
  return pinned;
}

/* Cuts the pages down to what a driver with shared memory works on without a copy. FALSE if that loses any of the
 * mapping. They are never widened, as the device writes whole cache lines and the bytes around are someone else's. */
static gboolean align_pages(Pages *pages, const GstClcscMapping *mapping, gsize alignment)
{
  gsize mask = (alignment ? alignment : gst_clcsc_page_size()) - 1;
  gsize lead = MIN(-(guintptr)pages->start & mask, pages->size);

  pages->start += lead;
  pages->size = (pages->size - lead) & ~mask;
  return pages->start <= mapping->data && mapping->data + mapping->info.size <= pages->start + pages->size;
}

/* Two memories can wrap the same bytes, and commands on buffers that overlap are undefined. */
static gboolean claim(GstClcscHostImport *import, const Pages *pages)
{
  GstClcscContext *context = import->context;

  for (GSList *node = context->exclusive_imports; node; node = node->next) {
    const Pages *other = &((GstClcscHostImport *)node->data)->claimed;
    if (pages->start < other->start + other->size && other->start < pages->start + pages->size)
      return FALSE;
  }
  import->claimed = *pages;
  context->exclusive_imports = g_slist_prepend(context->exclusive_imports, import);
  return TRUE;
}

gboolean gst_clcsc_importer_share(GstClcscImporter *importer, const GstClcscMapping *mapping, gboolean among_readers,
                                  GstClcscHostBuffer *buffer)
{
  const GstClcscQuirks *quirks = &importer->context->quirks;
  const GstMapInfo *map = &mapping->info;
  gboolean exclusive = quirks->memory == GST_CLCSC_MEMORY_SHARED, recurs;
  Pages pages;

  if (!find_pages(mapping, &pages) || !fits(importer, pages.size))
    return !exclusive && fits(importer, map->size) &&
           wrap(importer->context, &(Pages){NULL, mapping->data, map->size, !(map->flags & GST_MAP_WRITE)}, buffer,
                NULL);

  /* A handover may write to all of the pages, so they must be writable and hold no other frame. */
  gboolean is_part = map->memory->parent && pages.size >= 2 * map->size;
  if (exclusive && (pages.read_only || is_part || !align_pages(&pages, mapping, quirks->alignment)))
    return FALSE;

  g_mutex_lock(&lock);
  GstClcscHostImport *import = join(importer, &pages, map->memory->offset, &recurs);
  import->lasting = TRUE;
  if (!import->buffer.handle && (!exclusive || claim(import, &pages)))
    make_buffer(importer, import, &pages, NULL);
  gboolean held =
      (!exclusive || import->holds == 0 || (among_readers && import->handover)) && hold_buffer(import, buffer);
  if (held && exclusive && among_readers) {
    buffer->role = import->handover ? GST_CLCSC_LATER_READER : GST_CLCSC_FIRST_READER;
    import->changing = buffer->role == GST_CLCSC_FIRST_READER;
  }
  g_mutex_unlock(&lock);
  return held;
}

/* A second handover would write to the buffer while the first reader's kernels are at work. */
gboolean gst_clcsc_host_buffer_hand_over(const GstClcscHostBuffer *buffer, GstClcscCommandQueue *queue,
                                         gboolean to_device, GError **error)
{
  GstClcscHostImport *import = buffer->import;

  if (buffer->role == GST_CLCSC_LATER_READER)
    return gst_clcsc_command_queue_follow(queue, import->handover, error);
  gboolean done = !buffer->handle ||
                  gst_clcsc_enqueue_handover(queue, buffer->handle, buffer->base, buffer->size, to_device, error);
  if (buffer->role == GST_CLCSC_ONLY_USER)
    return done;

  GArray *events = done ? gst_clcsc_command_queue_share_events(queue, error) : NULL;
  g_mutex_lock(&lock);
  import->handover = events;
  import->changing = FALSE;
  g_cond_broadcast(&changed);
  g_mutex_unlock(&lock);
  return events != NULL;
}

void gst_clcsc_host_buffer_release(GstClcscHostBuffer *buffer)
{
  if (buffer->import) {
    g_mutex_lock(&lock);
    drop_hold(buffer->import);
    g_mutex_unlock(&lock);
  } else {
    GST_CLCSC_RELEASE(clReleaseMemObject, buffer->handle);
  }
  *buffer = (GstClcscHostBuffer){0};
}
