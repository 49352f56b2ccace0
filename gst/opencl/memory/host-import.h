/* OpenCL buffers around other people's memory. On a discrete GPU such a buffer is never used: its existence pins the
 * pages. On shared memory it is what the kernel works on.
 *
 * A registration belongs to a context and to whatever owns the pages, never to an address. That owner is a root
 * GstMemory, the twin of an fd memory, or one of our own blocks. The registration ends with its owner, or with the last
 * registry that used it, and ending it never touches the bytes. Thread-safe.
 */
#pragma once

#include "allocator.h"
#include "plan/frame.h"

typedef struct GstClcscRegistry GstClcscRegistry;
typedef struct GstClcscRegistration GstClcscRegistration;

/* One use of a mapping by the device. The memory must stay mapped until the lease has ended. */
typedef struct {
  cl_mem buffer; /* NULL if there is no lease */
  guint8 *base;
  gsize size;
  GstClcscRegistration *registration; /* NULL if the buffer is made for this use only */
} GstClcscLease;

/* Pinned bytes and refusals are reported to the allocator's account. */
GstClcscRegistry *gst_clcsc_registry_new(GstClcscContext *context, GstClcscAllocator *allocator);
GstClcscRegistry *gst_clcsc_registry_ref(GstClcscRegistry *registry);
void gst_clcsc_registry_unref(GstClcscRegistry *registry);

/* For separate memory: FALSE if the mapping is not pinned. It becomes so the second time that this registry sees it.
 * With `at_first_sight` it does at once, for a few frames, unless that would hold up another stream. */
gboolean gst_clcsc_registry_pin(GstClcscRegistry *registry, const GstClcscMapping *mapping, gboolean at_first_sight,
                                GstClcscLease *lease);

/* For shared memory: FALSE if the kernel cannot work on the mapping in place. */
gboolean gst_clcsc_registry_lease(GstClcscRegistry *registry, const GstClcscMapping *mapping, GstClcscLease *lease);

/* Tells the device's other streams that this one has just sent a frame. */
void gst_clcsc_registry_note_frame(GstClcscRegistry *registry);

/* Does nothing if there is no lease. */
void gst_clcsc_lease_end(GstClcscLease *lease);
