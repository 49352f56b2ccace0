/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps that mix a pixel's components: the R'G'B' stages, and the matrix where it comes between two filters. */
#include "stages.h"

#include <string.h>

typedef struct {
  GstClcscStep parent;
  GstClcscRows from[4];
  FloatRow coefficients;
  gint first, end; /* among the R'G'B' stages */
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
  const gfloat *from[3];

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

static void run_rgb_stages(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Colour *self = (Colour *)step;
  const GstClcscStages *stages = &step->steps->plan->stages;
  gsize size = (gsize)step->widths[0] * sizeof(gfloat);
  const gfloat *alpha = self->from[GST_CLCSC_ALPHA].step ? rows[GST_CLCSC_ALPHA] : NULL;

  for (gint c = 0; c < 4 && step->widths[c] > 0; c++) {
    if (self->from[c].step)
      memcpy(rows[c], gst_clcsc_rows_get(self->from[c], y), size);
    else
      memset(rows[c], 0, size);
  }
  for (gint i = 0, number = 0; i < stages->count; i++) {
    if (stages->at[i].type <= GST_CLCSC_STAGE_WRITE)
      continue;
    if (number >= self->first && number < self->end)
      step->steps->loops->run_rgb_stage(rows, alpha, &stages->at[i], step->widths[0]);
    number++;
  }
}

void gst_clcsc_rows_run_rgb_stages(GstClcscSteps *steps, GstClcscRows rows[4], gint first, gint end)
{
  gint components = rows[GST_CLCSC_ALPHA].step ? 4 : 3;
  Colour *self = colour_new(steps, run_rgb_stages, rows, components, components);

  self->first = first;
  self->end = end;
  for (gint c = 0; c < components; c++)
    rows[c] = (GstClcscRows){&self->parent, c};
}
