#include "registry.h"

#define GST_CAT_DEFAULT gst_clcsc_memory_debug

enum { PAGE = 4096 };

struct GstClcscRegistry {
  GstClcscContext *context;
  GstClcscAllocator *allocator;
  GHashTable *registrations;
  gboolean refused; /* by the driver, which is not asked again */
};

/* Hangs on a root memory. */
typedef struct {
  gsize first_offset; /* of the first part that was seen */
  GSList *registrations;
} Record;

struct GstClcscRegistration {
  Record *record;
  const GstClcscContext *context;
  GstClcscLease lease;
  gsize pinned_bytes;
  gboolean busy;
  GSList *registries;
};

/* Memories and registries go away on any thread, and each has to reach the other. */
static GMutex lock;

static GQuark record_quark(void)
{
  return g_quark_from_static_string("gst-clcsc-record");
}

static void leave(GstClcscRegistry *registry, GstClcscRegistration *registration)
{
  gst_clcsc_allocator_count_pinned(registry->allocator, -(gssize)registration->pinned_bytes);
  registration->registries = g_slist_remove(registration->registries, registry);
}

static void registration_free(GstClcscRegistration *registration)
{
  while (registration->registries) {
    GstClcscRegistry *registry = registration->registries->data;
    g_hash_table_remove(registry->registrations, registration);
    leave(registry, registration);
  }
  registration->record->registrations = g_slist_remove(registration->record->registrations, registration);
  GST_CLCSC_RELEASE(clReleaseMemObject, registration->lease.buffer);
  gst_clcsc_context_return_pinned(registration->pinned_bytes);
  g_free(registration);
}

/* GStreamer calls this before it frees the memory's bytes. */
static void record_free(gpointer data)
{
  Record *record = data;

  g_mutex_lock(&lock);
  g_autoptr(GSList) registrations = g_steal_pointer(&record->registrations);
  for (GSList *node = registrations; node; node = node->next)
    registration_free(node->data);
  g_mutex_unlock(&lock);
  g_free(record);
}

GstClcscRegistry *gst_clcsc_registry_new(GstClcscContext *context, GstClcscAllocator *allocator)
{
  GstClcscRegistry *registry = g_atomic_rc_box_new0(GstClcscRegistry);

  registry->context = gst_clcsc_context_ref(context);
  registry->allocator = gst_object_ref(allocator);
  registry->registrations = g_hash_table_new(NULL, NULL);
  return registry;
}

GstClcscRegistry *gst_clcsc_registry_ref(GstClcscRegistry *registry)
{
  return g_atomic_rc_box_acquire(registry);
}

static void registry_clear(gpointer data)
{
  GstClcscRegistry *registry = data;
  GHashTableIter iterator;
  gpointer key;

  g_mutex_lock(&lock);
  g_hash_table_iter_init(&iterator, registry->registrations);
  while (g_hash_table_iter_next(&iterator, &key, NULL)) {
    GstClcscRegistration *registration = key;
    leave(registry, registration);
    if (!registration->registries)
      registration_free(registration);
  }
  g_mutex_unlock(&lock);
  g_hash_table_unref(registry->registrations);
  gst_object_unref(registry->allocator);
  gst_clcsc_context_unref(registry->context);
}

void gst_clcsc_registry_unref(GstClcscRegistry *registry)
{
  g_atomic_rc_box_release_full(registry, registry_clear);
}

/* Other kinds of memory may be mapped at a new address every time. */
static gboolean stays_put(GstMemory *memory)
{
  return gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM) || gst_memory_is_type(memory, GST_CLCSC_MEMORY_TYPE);
}

static GstMemory *root_of(GstMemory *memory)
{
  return memory->parent ? memory->parent : memory;
}

static gboolean wrap(GstClcscContext *context, guint8 *data, gsize size, gboolean read_only, GstClcscLease *lease,
                     GError **error)
{
  /* A CPU driver copies what it finds misaligned. The bytes in front are never touched. */
  gsize lead = context->traits.memory == GST_CLCSC_MEMORY_COHERENT ? (guintptr)data % PAGE : 0;
  cl_mem_flags access =
      read_only && context->traits.memory != GST_CLCSC_MEMORY_SEPARATE ? CL_MEM_READ_ONLY : CL_MEM_READ_WRITE;

  *lease = (GstClcscLease){.base = data - lead, .size = size + lead};
  lease->buffer = gst_clcsc_context_new_buffer(context, access | CL_MEM_USE_HOST_PTR, lease->size, lease->base, error);
  return lease->buffer != NULL;
}

/* `seen` says whether this very part of the memory has come by before. */
static Record *record_of(GstMemory *memory, gboolean *seen)
{
  GstMiniObject *root = GST_MINI_OBJECT_CAST(root_of(memory));
  Record *record = gst_mini_object_get_qdata(root, record_quark());

  *seen = record && record->first_offset == memory->offset;
  if (!record) {
    record = g_new0(Record, 1);
    record->first_offset = memory->offset;
    gst_mini_object_set_qdata(root, record_quark(), record, record_free);
  }
  return record;
}

static GstClcscRegistration *join(GstClcscRegistry *registry, GstClcscRegistration *registration)
{
  if (g_hash_table_add(registry->registrations, registration)) {
    registration->registries = g_slist_prepend(registration->registries, registry);
    gst_clcsc_allocator_count_pinned(registry->allocator, (gssize)registration->pinned_bytes);
  }
  return registration;
}

static GstClcscRegistration *find(GstClcscRegistry *registry, const Record *record)
{
  for (GSList *node = record->registrations; node; node = node->next)
    if (((GstClcscRegistration *)node->data)->context == registry->context)
      return join(registry, node->data);
  return NULL;
}

static GstClcscRegistration *create(GstClcscRegistry *registry, Record *record, const GstMapInfo *map, GError **error)
{
  GstClcscContext *context = registry->context;
  GstMemory *memory = map->memory;
  GstClcscRegistration made = {.record = record, .context = context};

  made.pinned_bytes = context->traits.memory == GST_CLCSC_MEMORY_SEPARATE ? memory->maxsize : 0;
  if (made.pinned_bytes && !gst_clcsc_context_reserve_pinned(context, made.pinned_bytes, error))
    return NULL;
  registry->refused = !wrap(context, map->data - memory->offset, memory->maxsize,
                            GST_MEMORY_IS_READONLY(root_of(memory)), &made.lease, error);
  if (registry->refused) {
    gst_clcsc_context_return_pinned(made.pinned_bytes);
    return NULL;
  }
  GstClcscRegistration *registration = g_memdup2(&made, sizeof made);
  registration->lease.registration = registration;
  record->registrations = g_slist_prepend(record->registrations, registration);
  return join(registry, registration);
}

static gboolean fits(const GstClcscRegistry *registry, gsize size)
{
  return size + PAGE <= registry->context->device->max_allocation;
}

gboolean gst_clcsc_registry_pin(GstClcscRegistry *registry, const GstMapInfo *map)
{
  GError *error = NULL;
  gboolean seen;

  if (!stays_put(map->memory) || gst_clcsc_memory_pinned_in(map->memory) || !fits(registry, map->memory->maxsize))
    return FALSE;
  g_mutex_lock(&lock);
  Record *record = record_of(map->memory, &seen);
  gboolean pinned = find(registry, record) || (seen && !registry->refused && create(registry, record, map, &error));
  g_mutex_unlock(&lock);
  if (error)
    gst_clcsc_allocator_note_refusal(registry->allocator, error);
  return pinned;
}

gboolean gst_clcsc_registry_lease(GstClcscRegistry *registry, const GstMapInfo *map, GstClcscLease *lease)
{
  GstMemory *memory = map->memory;
  gboolean exclusive = registry->context->traits.memory == GST_CLCSC_MEMORY_SHARED, seen;

  /* Handing memory over and back may write to all of it. */
  if (exclusive && (memory->parent || GST_MEMORY_IS_READONLY(memory) || !stays_put(memory)))
    return FALSE;
  if (!stays_put(memory) || !fits(registry, memory->maxsize))
    return fits(registry, map->size) &&
           wrap(registry->context, map->data, map->size, !(map->flags & GST_MAP_WRITE), lease, NULL);

  g_mutex_lock(&lock);
  Record *record = record_of(memory, &seen);
  GstClcscRegistration *registration = find(registry, record);
  if (!registration)
    registration = create(registry, record, map, NULL);
  gboolean leased = registration && !registration->busy;
  if (leased) {
    registration->busy = exclusive;
    *lease = registration->lease;
  }
  g_mutex_unlock(&lock);
  return leased;
}

void gst_clcsc_lease_end(GstClcscLease *lease)
{
  if (lease->registration) {
    g_mutex_lock(&lock);
    lease->registration->busy = FALSE;
    g_mutex_unlock(&lock);
  } else {
    GST_CLCSC_RELEASE(clReleaseMemObject, lease->buffer);
  }
  *lease = (GstClcscLease){0};
}
