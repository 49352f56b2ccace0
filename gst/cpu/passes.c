/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "passes.h"

#include "allocator.h"
#include "deinterlace.h"
#include "fixed-point.h"
#include "packing.h"
#include "rows/chain.h"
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

  gst_clcsc_chain_run(chains->pdata[band->field_index * band->count + band->index], band->in, band->out,
                      gst_clcsc_band_start(rows, band->index, band->count),
                      gst_clcsc_band_start(rows, band->index + 1, band->count));
}

static void run_chains(GstClcscRunner *runner, GstClcscKept *kept, const GstClcscTask *task)
{
  gint n_fields = gst_clcsc_pass_count_fields(task->pass), n_bands = gst_clcsc_task_count_bands(task);

  /* The count of threads may change at any time. */
  if (!kept->chains || (gint)kept->chains->len != n_fields * n_bands) {
    g_clear_pointer(&kept->chains, g_ptr_array_unref);
    kept->chains = g_ptr_array_new_with_free_func((GDestroyNotify)gst_clcsc_chain_free);
    for (gint i = 0; i < n_fields * n_bands; i++)
      g_ptr_array_add(kept->chains, gst_clcsc_chain_new(task->pass, runner->loops, i / n_bands));
  }
  gst_clcsc_run_in_bands(runner, task, n_fields, n_bands, run_chain, kept->chains);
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
    gboolean is_last = i + 1 == count;
    GstClcscFrame cropped = i == 0 ? *task.in : read;

    if (gst_clcsc_image_has_layout(&pass->in))
      gst_clcsc_frame_crop(&cropped, &pass->in.layout, pass->skipped[HORIZONTAL], pass->skipped[VERTICAL]);
    done = (is_last || gst_clcsc_frame_allocate(&written, &pass->out, runner->allocator, error)) &&
           run_pass(runner, &kept[i],
                    &(GstClcscTask){pass, task.pool, task.threads, &cropped, is_last ? task.out : &written, task.job},
                    error);
    gst_clcsc_frame_clear(&read);
    read = written;
    written = (GstClcscFrame){0};
  }
  gst_clcsc_frame_clear(&read);
  return done;
}
