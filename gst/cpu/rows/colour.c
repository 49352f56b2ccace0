/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps that mix a pixel's components: the operations on single pixels, and the matrix where it comes between two
 * filters. */
#include "steps.h"

#include "overlays.h"
#include <string.h>

typedef struct {
  GstClcscStep parent;
  GstClcscRows from[4];
  FloatRow coefficients;
  const GstClcscOperations *operations;
  GstClcscLayer *layers; /* for a row of the output, once there have been overlays */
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

static void lay_overlays(Colour *self, const UnderOverlays *picture, gint y, gfloat *const rgb[3], const gfloat *alpha)
{
  const GstClcscSteps *steps = self->parent.steps;
  const GstVideoRectangle *target = &steps->pass->geometry.target;

  if (!self->layers)
    self->layers = g_new(GstClcscLayer, (gsize)steps->pass->out.info.width);
  gst_clcsc_overlays_lay_over_row(
      steps->overlays, gst_clcsc_field_row_in_frame(steps->field, gst_clcsc_field_rows(steps->field, target->y) + y),
      picture, rgb, alpha, target->x, self->layers);
}

static void clear_layers(GstClcscStep *step)
{
  g_free(((Colour *)step)->layers);
}

static void run_operations(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  Colour *self = (Colour *)step;
  gsize size = GST_ROUND_UP_N((gsize)step->widths[0], (gsize)GST_CLCSC_LOOP_OVERRUN) * sizeof(gfloat);
  const gfloat *alpha = self->from[GST_CLCSC_ALPHA].step ? rows[GST_CLCSC_ALPHA] : NULL;

  for (gint c = 0; c < 4 && step->widths[c] > 0; c++) {
    if (self->from[c].step)
      memcpy(rows[c], gst_clcsc_rows_get(self->from[c], y), size);
    else
      memset(rows[c], 0, size);
  }
  for (gint i = 0; i < self->operations->count; i++) {
    const GstClcscOperation *operation = &self->operations->at[i];
    if (operation->type == GST_CLCSC_OP_OVERLAYS)
      lay_overlays(self, &operation->overlays, y, rows, alpha);
    else
      step->steps->loops->run_operation(rows, alpha, operation, step->widths[0]);
  }
}

void gst_clcsc_rows_run_operations(GstClcscSteps *steps, GstClcscRows *rows, const GstClcscOperations *operations)
{
  gint components = rows[GST_CLCSC_ALPHA].step ? 4 : 3;
  Colour *self = colour_new(steps, run_operations, rows, components, components);

  self->operations = operations;
  self->parent.clear = clear_layers;
  for (gint c = 0; c < components; c++)
    rows[c] = (GstClcscRows){&self->parent, c};
}
