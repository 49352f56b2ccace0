/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps that mix a pixel's components: the operations on single pixels, and the matrix where it comes between two
 * filters. */
#include "steps.h"

#include <string.h>

typedef struct {
  GstClcscStep parent;
  GstClcscRows from[4];
  FloatRow coefficients;
  const GstClcscOperations *operations;
} Colour;

static Colour *colour_new(GstClcscSteps *steps, GstClcscMakeRow make, const GstClcscRows *from, gint inputs,
                          gint outputs)
{
  Colour *self = gst_clcsc_step_new(steps, sizeof *self, make, from[0].step->height);

  for (gint c = 0; c < inputs; c++)
    if (from[c].step)
      self->from[c] = gst_clcsc_rows_reserve(from[c], 1);
  for (gint c = 0; c < outputs; c++)
    gst_clcsc_step_add_rows(&self->parent, c, gst_clcsc_rows_width(from[0]));
  return self;
}

static void mix(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Colour *self = (Colour *)step;
  const void *from[3];

  for (gint c = 0; c < 3; c++)
    from[c] = gst_clcsc_rows_get(self->from[c], y);
  step->steps->loops->filter_rows(rows[0], &(GstClcscRowSum){3, from, self->coefficients.at}, step->widths[0]);
}

GstClcscRows gst_clcsc_rows_mix(GstClcscSteps *steps, const GstClcscRows from[3], const FloatRow *coefficients)
{
  Colour *self = colour_new(steps, mix, from, 3, 1);

  self->coefficients = *coefficients;
  return (GstClcscRows){&self->parent, 0};
}

static void run_operations(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Colour *self = (Colour *)step;
  gsize size = GST_ROUND_UP_N((gsize)step->widths[0], (gsize)GST_CLCSC_LOOP_OVERRUN) * sizeof(gfloat);
  const gfloat *alpha = self->from[GST_CLCSC_ALPHA].step ? rows[GST_CLCSC_ALPHA] : NULL;

  for (gint c = 0; c < 4 && step->widths[c] > 0; c++) {
    if (self->from[c].step)
      memcpy(rows[c], gst_clcsc_rows_get(self->from[c], y), size);
    else
      memset(rows[c], 0, size);
  }
  for (gint i = 0; i < self->operations->count; i++)
    step->steps->loops->run_operation(rows, alpha, &self->operations->at[i], step->widths[0]);
}

void gst_clcsc_rows_run_operations(GstClcscSteps *steps, GstClcscRows *rows, const GstClcscOperations *operations)
{
  gint components = rows[GST_CLCSC_ALPHA].step ? 4 : 3;
  Colour *self = colour_new(steps, run_operations, rows, components, components);

  self->operations = operations;
  for (gint c = 0; c < components; c++)
    rows[c] = (GstClcscRows){&self->parent, c};
}
