/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "passes.h"

#include "allocator.h"
#include "deinterlace.h"
#include "fixed-point.h"
#include "graph/overlays.h"
#include "packing.h"
#include "rows/chain.h"
#include "touched.h"
#include "turn.h"

void gst_clcsc_kept_clear(GstClcscKept *kept)
{
  g_clear_pointer(&kept->chains, g_ptr_array_unref);
  g_clear_pointer(&kept->video_converter, gst_clcsc_video_converter_free);
}

static void run_chain(const GstClcscBand *band, gpointer data)
{
  const GPtrArray *chains = data;
  gint rows = band->out[0].rows;

  gst_clcsc_chain_run(chains->pdata[band->field_index * band->count + band->index], band->in, band->out, NULL,
                      gst_clcsc_band_start(rows, band->index, band->count),
                      gst_clcsc_band_start(rows, band->index + 1, band->count));
}

static void make_chains(GstClcscRunner *runner, GstClcscKept *kept, const GstClcscTask *task)
{
  gint n_fields = gst_clcsc_pass_count_fields(task->pass), n_bands = gst_clcsc_task_count_bands(task);

  /* The count of threads may change at any time. */
  if (!kept->chains || (gint)kept->chains->len != n_fields * n_bands) {
    g_clear_pointer(&kept->chains, g_ptr_array_unref);
    kept->chains = g_ptr_array_new_with_free_func((GDestroyNotify)gst_clcsc_chain_free);
    for (gint i = 0; i < n_fields * n_bands; i++)
      g_ptr_array_add(kept->chains, gst_clcsc_chain_new(task->pass, runner->loops, i / n_bands));
  }
}

static void run_chains(GstClcscRunner *runner, GstClcscKept *kept, const GstClcscTask *task)
{
  make_chains(runner, kept, task);
  gst_clcsc_run_in_bands(runner, task, gst_clcsc_pass_count_fields(task->pass), gst_clcsc_task_count_bands(task),
                         run_chain, kept->chains);
}

typedef struct {
  const GPtrArray *chains;
  const GArray *overlays;
  GstClcscRowRuns runs;
  GstClcscFrame aside; /* like the output; only the runs are written */
} OverlayWork;

/* Each band takes its share of every run, in whole chroma rows. */
static void run_chain_on_overlays(const GstClcscBand *band, gpointer data)
{
  const OverlayWork *work = data;
  gint factor = band->pass->out.layout.chroma_factor[VERTICAL];
  GstClcscPlane made[GST_VIDEO_MAX_PLANES];

  gst_clcsc_take_field(made, &work->aside, gst_clcsc_scan_field(band->pass->out.scan, band->field_index), FALSE);
  for (const GstClcscRowRange *run = work->runs.at; run < work->runs.at + work->runs.count; run++) {
    gint units = (run->end - run->first) / factor;
    GstClcscRowRange rows = {
        run->first + factor * gst_clcsc_band_start(units, band->index, band->count),
        MIN(run->first + factor * gst_clcsc_band_start(units, band->index + 1, band->count), made[0].rows)};
    if (rows.first >= rows.end)
      continue;
    gst_clcsc_chain_run(work->chains->pdata[band->field_index * band->count + band->index], band->in, made,
                        work->overlays, rows.first, rows.end);
    gst_clcsc_copy_touched(band, made, work->overlays, rows);
  }
}

static gboolean lay_overlays(GstClcscRunner *runner, GstClcscKept *kept, const GstClcscTask *task, GError **error)
{
  make_chains(runner, kept, task);

  OverlayWork work = {kept->chains, task->job->overlays, gst_clcsc_rows_of_overlays(task->job->overlays, task->pass)};
  gboolean has_room = gst_clcsc_frame_allocate(&work.aside, &task->pass->out, runner->allocator, error);
  if (has_room)
    gst_clcsc_run_in_bands(runner, task, gst_clcsc_pass_count_fields(task->pass), gst_clcsc_task_count_bands(task),
                           run_chain_on_overlays, &work);
  gst_clcsc_frame_clear(&work.aside);
  return has_room;
}

static gboolean run_pass(GstClcscRunner *runner, GstClcscKept *kept, const GstClcscTask *task, GError **error)
{
  switch (task->pass->operation) {
  case GST_CLCSC_OP_UNPACK:
  case GST_CLCSC_OP_PACK:
    return gst_clcsc_repack(runner, task, error);
  case GST_CLCSC_OP_VIDEO_CONVERTER:
    return gst_clcsc_video_converter_run(&kept->video_converter, runner, task, error);
  case GST_CLCSC_OP_DEINTERLACE:
    gst_clcsc_deinterlace_frame(runner, task);
    return TRUE;
  case GST_CLCSC_OP_TURN:
    gst_clcsc_turn_frame(runner, task);
    return TRUE;
  default:
    if (gst_clcsc_pass_lays_overlays(task->pass))
      return lay_overlays(runner, kept, task, error);
    if (task->pass->matrix.fixed_point)
      gst_clcsc_convert_in_fixed_point(runner, task);
    else
      run_chains(runner, kept, task);
    return TRUE;
  }
}

gboolean gst_clcsc_run_passes(GstClcscRunner *runner, GstClcscKept *kept, GstClcscTask task, gint count, GError **error)
{
  GstClcscFrame read = {0}, written = {0}; /* between the passes */
  gboolean done = TRUE;

  for (gint i = 0; done && i < count; i++) {
    const GstClcscPass *pass = &task.pass[i];
    gboolean is_revisited = i + 1 < count && pass[1].revisits, is_last = i + 1 + is_revisited == count;
    GstClcscFrame cropped = read.buffer ? read : *task.in;

    if (gst_clcsc_image_has_layout(&pass->in))
      gst_clcsc_frame_crop(&cropped, &pass->in.layout, pass->skipped[HORIZONTAL], pass->skipped[VERTICAL]);
    done = (is_last || written.buffer || gst_clcsc_frame_allocate(&written, &pass->out, runner->allocator, error)) &&
           run_pass(runner, &kept[i],
                    &(GstClcscTask){pass, task.pool, task.threads, &cropped, is_last ? task.out : &written, task.job},
                    error);
    if (done && is_revisited)
      continue;
    gst_clcsc_frame_clear(&read);
    read = written;
    written = (GstClcscFrame){0};
  }
  gst_clcsc_frame_clear(&read);
  return done;
}
