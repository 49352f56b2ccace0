/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What an element tells the application: `stats`, and messages on the bus. Thread-safe.
 *
 * A message runs the application's sync handler, which may stop the element. So messages wait here until
 * gst_clcsc_report_post() is called, at a point where that is safe. */
#pragma once

#include "graph/backend.h"

GST_DEBUG_CATEGORY_EXTERN(gst_clcsc_debug);

/* The counts by route come first, each at its GstClcscRoute. That of no route is not shown. */
typedef enum {
  GST_CLCSC_COUNT_FRAMES = GST_CLCSC_N_ROUTES,
  GST_CLCSC_COUNT_BUILDS,
  GST_CLCSC_COUNT_CACHE_HITS,
  GST_CLCSC_COUNT_BYTES_UPLOADED,
  GST_CLCSC_COUNT_BYTES_DOWNLOADED,
  GST_CLCSC_N_COUNTS,
} GstClcscCount;

typedef struct {
  GstElement *element;

  /* Private. */
  GMutex lock;
  GstStructure *device; /* the last `clcsc-device` message, or NULL */
  guint64 counts[GST_CLCSC_N_COUNTS];
  gsize *pinned_bytes;
  GHashTable *posted;
  GQueue pending;                     /* messages */
  gint has_error, has_import_failure; /* atomic */
} GstClcscReport;

void gst_clcsc_report_init(GstClcscReport *report, GstElement *element);
void gst_clcsc_report_clear(GstClcscReport *report);

/* Forgets the last run. */
void gst_clcsc_report_reset(GstClcscReport *report);

GstStructure *gst_clcsc_report_stats(GstClcscReport *report);
void gst_clcsc_report_count(GstClcscReport *report, GstClcscCount count, guint64 more);

/* The atomic count of pinned bytes to show, or NULL. */
void gst_clcsc_report_watch(GstClcscReport *report, gsize *pinned_bytes);

/* Adds `clcsc-device` if this is a change. `backend` is NULL while frames pass through. */
void gst_clcsc_report_backend(GstClcscReport *report, const GstClcscBackend *backend);

/* Adds "REASON. CONSEQUENCE.", unless this run has already. */
void gst_clcsc_report_warning(GstClcscReport *report, const GError *reason, const char *consequence);

/* Adds a warning that CUDA memory goes by way of the host, unless this run has had one for any reason. */
void gst_clcsc_report_import_failure(GstClcscReport *report, const GError *reason);

/* An error about a buffer is always added, and any other once a run. */
void gst_clcsc_report_error(GstClcscReport *report, const GError *error);
/* Says that the latency has changed. */
void gst_clcsc_report_latency(GstClcscReport *report);

gboolean gst_clcsc_report_has_error(GstClcscReport *report);

void gst_clcsc_report_post(GstClcscReport *report);
