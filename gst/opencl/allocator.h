/* Memory for frames: pinned where the device is reached by transfers, page-aligned everywhere.
 * It stays mapped, so mapping it never calls OpenCL, and it keeps its context alive. Thread-safe. */
#pragma once

#include "context.h"

#define GST_CLCSC_MEMORY_TYPE "ClcscMemory"

G_DECLARE_FINAL_TYPE(GstClcscAllocator, gst_clcsc_allocator, GST, CLCSC_ALLOCATOR, GstAllocator)

/* With no context, the memory is not pinned. Unlike GStreamer's allocator it returns NULL when there is none left. */
GstClcscAllocator *gst_clcsc_allocator_new(GstClcscContext *pinning_context);

gboolean gst_clcsc_allocator_pins(GstClcscAllocator *allocator);

/* Makes all further memory ordinary, once the device has failed. */
void gst_clcsc_allocator_stop_pinning(GstClcscAllocator *allocator);

/* The bytes of this allocator that are pinned now, with those counted by gst_clcsc_allocator_count_pinned(). */
guint64 gst_clcsc_allocator_pinned_bytes(GstClcscAllocator *allocator);
void gst_clcsc_allocator_count_pinned(GstClcscAllocator *allocator, gssize bytes);

/* Keeps the first reason why something was not pinned. Takes `reason`. */
void gst_clcsc_allocator_note_refusal(GstClcscAllocator *allocator, GError *reason);

/* That reason, once, or NULL. */
GError *gst_clcsc_allocator_take_refusal(GstClcscAllocator *allocator);

/* The context in which `memory` is pinned, or NULL. */
const GstClcscContext *gst_clcsc_memory_pinned_in(GstMemory *memory);
