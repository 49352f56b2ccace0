/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "bands.h"

/* A thin band is not worth a thread: each makes the rows around its ends again, and has memory of its own. */
enum { LEAST_BAND_ROWS = 16, MOST_BANDS = 128 };

typedef struct {
  const GstClcscTask *task;
  const GstClcscLoops *loops;
  gint n_bands;
  void (*work)(const GstClcscBand *band, gpointer data);
  gpointer data;
} Bands;

gint gst_clcsc_task_count_bands(const GstClcscTask *task)
{
  guint most = (guint)CLAMP(task->pass->out.info.height / LEAST_BAND_ROWS, 1, MOST_BANDS);

  return (gint)MIN(task->threads, most);
}

void gst_clcsc_take_field(GstClcscPlane *planes, const GstClcscFrame *frame, GstClcscField field, gboolean read)
{
  for (gint i = 0; i < frame->n_planes; i++) {
    const GstClcscPlane *whole = &frame->planes[i];
    GstClcscFieldRows rows = gst_clcsc_scan_field_rows(frame->scan, field, whole->rows, read);
    planes[i] = (GstClcscPlane){whole->data + (gssize)rows.first * whole->stride, whole->stride * rows.step, rows.count,
                                whole->row_bytes};
  }
}

static void run_band(gpointer data, gint index)
{
  const Bands *bands = data;
  const GstClcscTask *task = bands->task;
  GstClcscBand band = {task->pass, bands->loops, index / bands->n_bands, index % bands->n_bands, bands->n_bands};
  GstClcscField field = gst_clcsc_scan_field(task->pass->out.scan, band.field_index);

  gst_clcsc_take_field(band.in, task->in, gst_clcsc_geometry_source_field(&task->pass->geometry, field), TRUE);
  gst_clcsc_take_field(band.out, task->out, field, FALSE);
  bands->work(&band, bands->data);
}

void gst_clcsc_run_in_bands(GstClcscRunner *runner, const GstClcscTask *task, gint n_fields, gint n_bands,
                            void (*work)(const GstClcscBand *band, gpointer data), gpointer data)
{
  Bands bands = {task, runner->loops, n_bands, work, data};

  gst_clcsc_workers_run(&runner->workers, task->pool, task->threads, run_band, &bands, n_fields * n_bands);
}
