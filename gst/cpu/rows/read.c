/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reading: from one of the input's planes, to rows of floats for each component that is needed. */
#include "steps.h"

#include "samples.h"
#include <string.h>

typedef struct {
  GstClcscStep parent;
  gint plane;
  GstClcscSampleLayout samples[4];
  gint centres[4];
  guint8 spare[]; /* a row in the form that the loops want */
} Read;

gint gst_clcsc_rows_input_height(const GstClcscSteps *steps, gint c)
{
  const GstClcscPass *pass = steps->pass;
  GstClcscField field = gst_clcsc_geometry_source_field(&pass->geometry, steps->field);

  return gst_clcsc_scan_field_rows(pass->in.scan, field, pass->in.rows[gst_clcsc_is_chroma(c)], TRUE).count;
}

static void read_row(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  Read *self = (Read *)step;
  const GstClcscSteps *steps = step->steps;
  const GstClcscPlane *plane = &steps->in[self->plane];
  const guint8 *row = gst_clcsc_row_in_form(&steps->pass->in, self->plane, plane->data + (gssize)y * plane->stride,
                                            self->spare, steps->loops);

  for (gint c = 0; c < 4; c++) {
    if (step->widths[c] > 0 && steps->pass->in.layout.is_float)
      memcpy(rows[c], row, plane->row_bytes);
    else if (step->widths[c] > 0)
      steps->loops->unpack(rows[c], row, &self->samples[c], self->centres[c], step->widths[c]);
  }
  gst_clcsc_prefetch_row(plane, y + 1);
}

GstClcscRows gst_clcsc_rows_read(GstClcscSteps *steps, GstClcscStep *planes[4], gint c, gint centre)
{
  const GstClcscImage *in = &steps->pass->in;
  const GstClcscComponent *component = &in->layout.components[c];
  GstClcscStep **step = &planes[component->plane];

  if (!*step)
    *step = gst_clcsc_step_new(steps, sizeof(Read) + gst_clcsc_spare_row_bytes(in, component->plane), read_row,
                               gst_clcsc_rows_input_height(steps, c));
  Read *self = (Read *)*step;
  self->plane = component->plane;
  self->samples[c] = gst_clcsc_sample_layout_of(&in->layout, c);
  self->centres[c] = centre;
  return gst_clcsc_step_add_rows(*step, c, gst_clcsc_divide_up(in->info.width, component->factor_x));
}
