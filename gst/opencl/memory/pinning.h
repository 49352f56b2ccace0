/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One element's account of pinned memory, within the limit of the whole process. Thread-safe. */
#pragma once

#include "opencl/device/context.h"

/* All but the context are atomic. */
typedef struct {
  GstClcscContext *context;
  gsize bytes;
  gint stopped, refused;
  GError *refusal;
} GstClcscPinning;

GstClcscPinning *gst_clcsc_pinning_new(GstClcscContext *context);
GstClcscPinning *gst_clcsc_pinning_ref(GstClcscPinning *pinning);
void gst_clcsc_pinning_unref(GstClcscPinning *pinning);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClcscPinning, gst_clcsc_pinning_unref)

/* The context to pin in. NULL if `pinning` is NULL or has been stopped, and in a forked child. */
GstClcscContext *gst_clcsc_pinning_context(GstClcscPinning *pinning);

/* Nothing more is pinned after this. `pinning` may be NULL. */
void gst_clcsc_pinning_stop(GstClcscPinning *pinning);

/* Counts bytes that the process is about to pin. Fails with GST_CLCSC_ERROR_UNSUPPORTED if they would pass `limit`. */
gboolean gst_clcsc_pinning_reserve(gsize bytes, guint64 limit, GError **error);
void gst_clcsc_pinning_unreserve(gsize bytes);

/* The element's own count. Memory that two elements use is reserved once, and counted by both. */
void gst_clcsc_pinning_count(GstClcscPinning *pinning, gssize bytes);

/* Keeps the first reason why something was not pinned. Takes `reason`. */
void gst_clcsc_pinning_note_refusal(GstClcscPinning *pinning, GError *reason);

/* That reason, once, or NULL. */
GError *gst_clcsc_pinning_take_refusal(GstClcscPinning *pinning);
