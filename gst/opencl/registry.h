/* OpenCL buffers around other people's memory. On a discrete GPU such a buffer is never used: its existence pins the
 * pages. On shared memory it is what the kernel works on.
 *
 * A registration belongs to a root GstMemory and a context, never to an address. It ends with that memory, or with the
 * last registry that used it, and ending it never touches the bytes. Thread-safe.
 */
#pragma once

#include "allocator.h"

typedef struct GstClcscRegistry GstClcscRegistry;
typedef struct GstClcscRegistration GstClcscRegistration;

/* One use of a mapping by the device. The memory must stay mapped until the lease has ended. */
typedef struct {
  cl_mem buffer; /* NULL if there is no lease */
  guint8 *base;
  gsize size;
  GstClcscRegistration *registration; /* NULL if the buffer is made for this use only */
} GstClcscLease;

/* Pinned bytes and refusals are reported to `allocator`. */
GstClcscRegistry *gst_clcsc_registry_new(GstClcscContext *context, GstClcscAllocator *allocator);
GstClcscRegistry *gst_clcsc_registry_ref(GstClcscRegistry *registry);
void gst_clcsc_registry_unref(GstClcscRegistry *registry);

/* For separate memory: whether the mapping is pinned. It becomes so the second time that it is seen. */
gboolean gst_clcsc_registry_pin(GstClcscRegistry *registry, const GstMapInfo *map);

/* For shared memory: FALSE if the kernel cannot work on the mapping in place. */
gboolean gst_clcsc_registry_lease(GstClcscRegistry *registry, const GstMapInfo *map, GstClcscLease *lease);

/* Does nothing if there is no lease. */
void gst_clcsc_lease_end(GstClcscLease *lease);
