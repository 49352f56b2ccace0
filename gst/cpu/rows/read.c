/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The read stage: a row of one of the input's planes, to a row of floats for each component that is needed. */
#include "stages.h"

#include "samples.h"

typedef struct {
  GstClcscStep parent;
  gint plane, pixels;
  GstClcscSampleLayout samples[4];
  gint centres[4];
  guint8 spare[]; /* a row in the form that the loops want */
} Read;

static void read_row(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  Read *self = (Read *)step;
  const GstClcscLoops *loops = step->steps->loops;
  const GstClcscLayout *layout = &step->steps->plan->in;
  const GstClcscPlane *plane = &step->steps->in[self->plane];
  const guint8 *row = plane->data + (gssize)y * plane->stride;
  GstClcscRowForm form = gst_clcsc_row_form_of(layout, self->plane);

  if (form == GST_CLCSC_ROW_SWAPPED)
    loops->swap_bytes(self->spare, row, layout->word_bytes, (gint)(plane->row_bytes / (gsize)layout->word_bytes));
  else if (form == GST_CLCSC_ROW_WIDENED)
    loops->widen_pixels(self->spare, row, self->pixels);
  for (gint c = 0; c < 4; c++)
    if (step->widths[c] > 0)
      loops->unpack(rows[c], form == GST_CLCSC_ROW_PLAIN ? row : self->spare, &self->samples[c], self->centres[c],
                    step->widths[c]);

  gst_clcsc_prefetch_row(plane, y + 1);
}

GstClcscRows gst_clcsc_rows_read(GstClcscSteps *steps, GstClcscStep *planes[4], gint c, gint width, gint centre)
{
  const GstClcscLayout *layout = &steps->plan->in;
  gint plane = layout->components[c].plane;

  if (!planes[plane])
    planes[plane] = gst_clcsc_step_new(steps, sizeof(Read) + MAX(steps->in[plane].row_bytes, (gsize)width * 4),
                                       read_row, steps->in[plane].rows);
  Read *self = (Read *)planes[plane];
  self->plane = plane;
  self->pixels = width;
  self->samples[c] = gst_clcsc_sample_layout_of(layout, c);
  self->centres[c] = centre;
  return gst_clcsc_step_add_rows(&self->parent, c, gst_clcsc_divide_up(width, layout->components[c].factor_x));
}
