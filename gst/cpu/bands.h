/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What every kind of pass on the CPU is given, and how its rows are shared among threads. */
#pragma once

#include "graph/job.h"
#include "loops/loops.h"
#include "workers.h"

typedef struct {
  const GstClcscLoops *loops;
  GstAllocator *allocator;
  GstClcscWorkers workers;
} GstClcscRunner;

/* One pass on one frame. */
typedef struct {
  const GstClcscPass *pass;
  GstTaskPool *pool; /* the application's, or NULL */
  guint threads;
  const GstClcscFrame *in, *out;
  const GstClcscJob *job; /* for what comes with each frame, such as objects or fields; NULL if the passes need none */
} GstClcscTask;

/* One of `count` equal parts of a field, with that field's rows of each plane. */
typedef struct {
  const GstClcscPass *pass;
  const GstClcscLoops *loops;
  gint field_index, index, count;
  GstClcscPlane in[GST_VIDEO_MAX_PLANES], out[GST_VIDEO_MAX_PLANES];
} GstClcscBand;

/* The first row of band `index`, out of `rows`. */
static inline gint gst_clcsc_band_start(gint rows, gint index, gint count)
{
  return (gint)((gint64)rows * index / count);
}

/* Gives `planes` a field's rows of each of the frame's. */
void gst_clcsc_take_field(GstClcscPlane *planes, const GstClcscFrame *frame, GstClcscField field, gboolean read);

/* As many as there are threads, unless the picture is too small for that. */
gint gst_clcsc_task_count_bands(const GstClcscTask *task);

/* Calls `work` for each band of each field, and returns when all have returned. */
void gst_clcsc_run_in_bands(GstClcscRunner *runner, const GstClcscTask *task, gint n_fields, gint n_bands,
                            void (*work)(const GstClcscBand *band, gpointer data), gpointer data);
