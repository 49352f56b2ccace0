/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "deinterlace.h"

#include <string.h>

static void deinterlace_plane(const GstClcscBand *band, const GstClcscFields *fields, gint index)
{
  const GstClcscPlane *own = &band->in[index], *out = &band->out[index];
  const GstClcscLayout *layout = &band->pass->in.layout;
  GstClcscMissingRow row = {.stride = own->stride,
                            .stored_rows = own->rows,
                            .single = band->pass->reads_single_fields,
                            .known = fields->known,
                            .word_bytes = layout->word_bytes,
                            .max_code = (1 << layout->components[index].depth) - 1,
                            .rows = out->rows,
                            .bytes = (gint)out->row_bytes};
  gint end = gst_clcsc_band_start(out->rows, band->index + 1, band->count);

  for (gint i = 0; i < FIELDS_READ; i++)
    row.fields[i] = fields->frames[i] ? fields->frames[i]->in_c.planes[index].data : own->data;
  for (row.y = gst_clcsc_band_start(out->rows, band->index, band->count); row.y < end; row.y++) {
    guint8 *to = out->data + (gssize)row.y * out->stride;
    if (row.y % 2 == fields->parity)
      memcpy(to, own->data + (gssize)(row.y >> row.single) * own->stride, out->row_bytes);
    else
      band->loops->make_missing_row(to, &row);
  }
}

static void deinterlace_band(const GstClcscBand *band, gpointer fields)
{
  for (gint i = 0; i < band->pass->out.layout.n_planes; i++)
    deinterlace_plane(band, fields, i);
}

void gst_clcsc_deinterlace_frame(GstClcscRunner *runner, const GstClcscTask *task)
{
  gst_clcsc_run_in_bands(runner, task, 1, gst_clcsc_task_count_bands(task), deinterlace_band,
                         (gpointer)&task->job->fields);
}
