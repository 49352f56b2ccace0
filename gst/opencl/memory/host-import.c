#include "host-import.h"

#define GST_CAT_DEFAULT gst_clcsc_memory_debug

enum {
  PAGE = 4096,
  /* A registration made at first sight is kept for this many frames, for the other branches of a tee to find. */
  RECENT_FRAMES = 4,
  /* Microseconds without another stream's frames, after which a stream has the device to itself. */
  QUIET_TIME = 250000,
};

struct GstClcscRegistry {
  GstClcscContext *context;
  GstClcscAllocator *allocator;
  GHashTable *registrations;
  GQueue recent;        /* those that it made at first sight, the oldest first */
  gconstpointer stream; /* the same for registries that are given the same memory */

  /* By the driver, which is not asked again. */
  gboolean refused, refused_at_first_sight;
};

/* Pages that keep their address for as long as their owner lives. */
typedef struct {
  GstMiniObject *owner;
  guint8 *start;
  gsize size;
  gboolean read_only, is_our_block;
} Pages;

/* There is one for each context that has seen the owner. It has a buffer only once that is worth making. */
struct GstClcscRegistration {
  GQueue *siblings; /* hangs on the owner */
  const GstClcscContext *context;
  gsize first_offset; /* of the first part that was seen */
  GSList *registries;
  GstClcscLease lease;
  gsize pinned_bytes;
  guint holds;       /* leases, and a place among the recent ones */
  gboolean lasting;  /* otherwise the buffer goes with the last hold */
  gboolean changing; /* a thread is in the driver, making or releasing the buffer */
};

/* Owners and registries go away on any thread, and each has to reach the other. The lock is never held in the driver,
 * which takes milliseconds to pin a frame: only threads that want the same pages wait for that. */
static GMutex lock;
static GCond changed;

static void count_pinned(GstClcscRegistry *registry, gssize bytes)
{
  if (bytes != 0)
    gst_clcsc_pinning_count(gst_clcsc_allocator_pinning(registry->allocator), bytes);
}

static void begin_change(GstClcscRegistration *registration)
{
  registration->changing = TRUE;
  g_mutex_unlock(&lock);
}

static void end_change(GstClcscRegistration *registration, GstClcscLease lease, gsize pinned_bytes)
{
  g_mutex_lock(&lock);
  for (GSList *node = registration->registries; node; node = node->next)
    count_pinned(node->data, (gssize)pinned_bytes - (gssize)registration->pinned_bytes);
  registration->lease = lease;
  registration->pinned_bytes = pinned_bytes;
  registration->changing = FALSE;
  g_cond_broadcast(&changed);
}

static void release_buffer(GstClcscRegistration *registration)
{
  cl_mem buffer = registration->lease.buffer;

  if (!buffer)
    return;
  begin_change(registration);
  GST_CLCSC_RELEASE(clReleaseMemObject, buffer);
  gst_clcsc_pinning_unreserve(registration->pinned_bytes);
  end_change(registration, (GstClcscLease){0}, 0);
}

static void drop_hold(GstClcscRegistration *registration)
{
  if (--registration->holds == 0 && !registration->lasting && !registration->changing)
    release_buffer(registration);
}

static void leave(GstClcscRegistry *registry, GstClcscRegistration *registration)
{
  count_pinned(registry, -(gssize)registration->pinned_bytes);
  g_hash_table_remove(registry->registrations, registration);
  g_queue_remove(&registry->recent, registration);
  registration->registries = g_slist_remove(registration->registries, registry);
}

static void registration_free(GstClcscRegistration *registration)
{
  release_buffer(registration);
  while (registration->registries)
    leave(registration->registries->data, registration);
  g_queue_remove(registration->siblings, registration);
  g_free(registration);
}

/* GStreamer calls this before it frees the owner's bytes, so other pages cannot take their address too early. */
static void free_siblings(gpointer data)
{
  GQueue *siblings = data;

  g_mutex_lock(&lock);
  for (GstClcscRegistration *registration; (registration = g_queue_peek_head(siblings));) {
    if (registration->changing)
      g_cond_wait(&changed, &lock);
    else
      registration_free(registration);
  }
  g_mutex_unlock(&lock);
  g_queue_free(siblings);
}

GstClcscRegistry *gst_clcsc_registry_new(GstClcscContext *context, GstClcscAllocator *allocator)
{
  GstClcscRegistry *registry = g_atomic_rc_box_new0(GstClcscRegistry);

  registry->context = gst_clcsc_context_ref(context);
  registry->allocator = gst_object_ref(allocator);
  registry->registrations = g_hash_table_new(NULL, NULL);
  registry->stream = registry;
  return registry;
}

GstClcscRegistry *gst_clcsc_registry_ref(GstClcscRegistry *registry)
{
  return g_atomic_rc_box_acquire(registry);
}

static GstClcscRegistration *any_registration(GstClcscRegistry *registry)
{
  GHashTableIter iterator;
  gpointer key = NULL;

  g_hash_table_iter_init(&iterator, registry->registrations);
  return g_hash_table_iter_next(&iterator, &key, NULL) ? key : NULL;
}

static void registry_clear(gpointer data)
{
  GstClcscRegistry *registry = data;

  g_mutex_lock(&lock);
  while (registry->recent.length > 0)
    drop_hold(g_queue_pop_head(&registry->recent));
  for (GstClcscRegistration *registration; (registration = any_registration(registry));) {
    if (registration->changing)
      g_cond_wait(&changed, &lock);
    else if (registration->registries->next)
      leave(registry, registration);
    else
      registration_free(registration);
  }
  if (registry->context->last_stream == registry->stream)
    registry->context->last_stream = NULL;
  g_mutex_unlock(&lock);
  g_hash_table_unref(registry->registrations);
  gst_object_unref(registry->allocator);
  gst_clcsc_context_unref(registry->context);
}

void gst_clcsc_registry_unref(GstClcscRegistry *registry)
{
  g_atomic_rc_box_release_full(registry, registry_clear);
}

static gboolean fits(const GstClcscRegistry *registry, gsize size)
{
  return size + PAGE <= registry->context->device->max_allocation;
}

/* FALSE for kinds of memory that may be mapped at a new address every time. */
static gboolean find_pages(const GstClcscMapping *mapping, Pages *pages)
{
  GstMemory *memory = mapping->info.memory, *root = memory->parent ? memory->parent : memory, *twin = mapping->twin;
  GstClcscHostBlock *block = gst_clcsc_memory_block(memory);
  guint8 *start = mapping->data - memory->offset;

  if (twin)
    *pages = (Pages){GST_MINI_OBJECT_CAST(twin), start + twin->offset, twin->size};
  else if (block)
    *pages = (Pages){&block->parent, block->data, block->size, .is_our_block = TRUE};
  else
    *pages = (Pages){GST_MINI_OBJECT_CAST(root), start, root->maxsize, GST_MEMORY_IS_READONLY(root)};
  return twin || gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM);
}

static gboolean wrap(GstClcscContext *context, const Pages *pages, GstClcscLease *lease, GError **error)
{
  /* A CPU driver copies what it finds misaligned. The bytes in front are never touched. */
  gsize lead = context->quirks.memory == GST_CLCSC_MEMORY_COHERENT ? (guintptr)pages->start % PAGE : 0;
  cl_mem_flags access =
      pages->read_only && context->quirks.memory != GST_CLCSC_MEMORY_SEPARATE ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;

  *lease = (GstClcscLease){.base = pages->start - lead, .size = pages->size + lead};
  lease->buffer = gst_clcsc_context_new_buffer(context, access | CL_MEM_USE_HOST_PTR, lease->size, lease->base, error);
  return lease->buffer != NULL;
}

static gint has_context(gconstpointer registration, gconstpointer context)
{
  return ((const GstClcscRegistration *)registration)->context != context;
}

/* `recurs` says whether this very part of the pages has come to this registry before. */
static GstClcscRegistration *join(GstClcscRegistry *registry, const Pages *pages, gsize offset, gboolean *recurs)
{
  GQuark quark = g_quark_from_static_string("gst-clcsc-registrations");
  GQueue *siblings = gst_mini_object_get_qdata(pages->owner, quark);
  GList *found;

  if (!siblings)
    gst_mini_object_set_qdata(pages->owner, quark, siblings = g_queue_new(), free_siblings);
  while ((found = g_queue_find_custom(siblings, registry->context, has_context)) &&
         ((GstClcscRegistration *)found->data)->changing)
    g_cond_wait(&changed, &lock);
  if (!found) {
    g_queue_push_head(siblings, g_memdup2(&(GstClcscRegistration){siblings, registry->context, offset},
                                          sizeof(GstClcscRegistration)));
    found = siblings->head;
  }

  GstClcscRegistration *registration = found->data;
  gboolean is_new = g_hash_table_add(registry->registrations, registration);
  if (is_new && registration->registries)
    registry->stream = ((GstClcscRegistry *)registration->registries->data)->stream;
  if (is_new) {
    registration->registries = g_slist_prepend(registration->registries, registry);
    count_pinned(registry, (gssize)registration->pinned_bytes);
  }
  *recurs = !is_new && registration->first_offset == offset;
  return registration;
}

static gboolean reserve(GstClcscRegistry *registry, const Pages *pages, gboolean lasting, GError **error)
{
  guint64 limit = registry->context->pinned_limit;

  /* What is pinned for a few frames leaves half of the limit to what is pinned for good. */
  if (!lasting)
    return gst_clcsc_pinning_reserve(pages->size, limit / 2, error);
  if (gst_clcsc_pinning_reserve(pages->size, limit, NULL))
    return TRUE;
  /* Blocks that took turns at pushing each other out would be pinned for every frame. */
  if (!pages->is_our_block)
    gst_clcsc_allocator_free_spares(registry->allocator);
  return gst_clcsc_pinning_reserve(pages->size, limit, error);
}

static gboolean make_buffer(GstClcscRegistry *registry, GstClcscRegistration *registration, const Pages *pages,
                            GError **error)
{
  gsize pinned_bytes = registry->context->quirks.memory == GST_CLCSC_MEMORY_SEPARATE ? pages->size : 0;
  gboolean lasting = registration->lasting;
  GstClcscLease lease = {0};

  begin_change(registration);
  if ((pinned_bytes == 0 || reserve(registry, pages, lasting, error)) && !wrap(registry->context, pages, &lease, error))
    gst_clcsc_pinning_unreserve(pinned_bytes);
  lease.registration = registration;
  end_change(registration, lease, lease.buffer ? pinned_bytes : 0);
  return lease.buffer != NULL;
}

static gboolean take_lease(GstClcscRegistration *registration, GstClcscLease *lease)
{
  if (!registration->lease.buffer)
    return FALSE;
  registration->holds++;
  *lease = registration->lease;
  return TRUE;
}

void gst_clcsc_registry_note_frame(GstClcscRegistry *registry)
{
  GstClcscContext *context = registry->context;

  g_mutex_lock(&lock);
  if (context->last_stream && context->last_stream != registry->stream)
    context->shared_until = g_get_monotonic_time() + QUIET_TIME;
  context->last_stream = registry->stream;
  g_mutex_unlock(&lock);
}

/* NVIDIA's driver takes no other call while it pins pages, and unpins them only when the whole context is idle. */
static gboolean has_device_to_itself(const GstClcscRegistry *registry)
{
  const GstClcscContext *context = registry->context;

  return context->last_stream == registry->stream && g_get_monotonic_time() > context->shared_until;
}

gboolean gst_clcsc_registry_pin(GstClcscRegistry *registry, const GstClcscMapping *mapping, gboolean at_first_sight,
                                GstClcscLease *lease)
{
  GError *refusal = NULL;
  gboolean recurs;
  Pages pages;

  if (!find_pages(mapping, &pages) || gst_clcsc_memory_pinned_in(mapping->info.memory) || !fits(registry, pages.size))
    return FALSE;
  g_mutex_lock(&lock);
  GstClcscRegistration *registration = join(registry, &pages, mapping->info.memory->offset, &recurs);
  gboolean lasting = registration->lasting |= recurs;
  gboolean wanted = lasting || (at_first_sight && !registry->refused_at_first_sight &&
                                pages.size <= 2 * mapping->info.size && has_device_to_itself(registry));

  if (wanted && !registration->lease.buffer && !registry->refused &&
      make_buffer(registry, registration, &pages, &refusal) && !lasting) {
    registration->holds++;
    g_queue_push_tail(&registry->recent, registration);
  }
  gboolean pinned = take_lease(registration, lease);
  if (registry->recent.length > RECENT_FRAMES)
    drop_hold(g_queue_pop_head(&registry->recent));
  g_mutex_unlock(&lock);

  if (g_error_matches(refusal, GST_CLCSC_ERROR, GST_CLCSC_ERROR_DEVICE))
    *(lasting ? &registry->refused : &registry->refused_at_first_sight) = TRUE;
  /* Copying memory that has never been seen is nothing to warn about. */
  if (refusal && lasting)
    gst_clcsc_pinning_note_refusal(gst_clcsc_allocator_pinning(registry->allocator), g_steal_pointer(&refusal));
  g_clear_error(&refusal);
  return pinned;
}

gboolean gst_clcsc_registry_lease(GstClcscRegistry *registry, const GstClcscMapping *mapping, GstClcscLease *lease)
{
  const GstMapInfo *map = &mapping->info;
  gboolean exclusive = registry->context->quirks.memory == GST_CLCSC_MEMORY_SHARED, recurs;
  Pages pages;
  gboolean stays_put = find_pages(mapping, &pages);

  /* Handing memory over and back may write to all of it. */
  if (exclusive && (map->memory->parent || GST_MEMORY_IS_READONLY(map->memory) || !stays_put))
    return FALSE;
  if (!stays_put || !fits(registry, pages.size))
    return fits(registry, map->size) &&
           wrap(registry->context, &(Pages){NULL, mapping->data, map->size, !(map->flags & GST_MAP_WRITE)}, lease,
                NULL);

  g_mutex_lock(&lock);
  GstClcscRegistration *registration = join(registry, &pages, map->memory->offset, &recurs);
  registration->lasting = TRUE;
  if (!registration->lease.buffer)
    make_buffer(registry, registration, &pages, NULL);
  gboolean leased = !(exclusive && registration->holds > 0) && take_lease(registration, lease);
  g_mutex_unlock(&lock);
  return leased;
}

void gst_clcsc_lease_end(GstClcscLease *lease)
{
  if (lease->registration) {
    g_mutex_lock(&lock);
    drop_hold(lease->registration);
    g_mutex_unlock(&lock);
  } else {
    GST_CLCSC_RELEASE(clReleaseMemObject, lease->buffer);
  }
  *lease = (GstClcscLease){0};
}
