/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chroma up and chroma down, for one component along one axis. See kernels/operations/chroma.cl. */
#include "steps.h"

enum { MAX_TAPS = 7 };

typedef struct {
  GstClcscStep parent;
  GstClcscRows from;
  gint factor;
  ChromaWeights weights;
} Chroma;

static void upsample_rows(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Chroma *self = (Chroma *)step;

  gst_clcsc_rows_filter(rows[0], self->from,
                        &(GstClcscTaps){y / self->factor - 1, 3, self->weights.up[y % self->factor].at, .advance = 1});
}

static void downsample_rows(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Chroma *self = (Chroma *)step;

  gst_clcsc_rows_filter(rows[0], self->from,
                        &(GstClcscTaps){y * self->factor - 3, MAX_TAPS, self->weights.down, .advance = self->factor});
}

static void upsample_columns(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Chroma *self = (Chroma *)step;

  step->steps->loops->upsample(rows[0], gst_clcsc_rows_get(self->from, y), &self->weights, self->factor,
                               gst_clcsc_rows_width(self->from));
}

static void downsample_columns(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Chroma *self = (Chroma *)step;

  step->steps->loops->downsample(rows[0], gst_clcsc_rows_get(self->from, y), &self->weights, self->factor,
                                 step->widths[0]);
}

GstClcscRows gst_clcsc_rows_upsample(GstClcscSteps *steps, GstClcscRows from, Axis axis)
{
  const GstClcscPass *pass = steps->pass;
  GstClcscGrid grid = gst_clcsc_image_grid(&pass->in, axis, steps->field);
  gboolean vertical = axis == VERTICAL;

  if (grid.factor == 1)
    return from;
  Chroma *self = gst_clcsc_step_new(steps, sizeof *self, vertical ? upsample_rows : upsample_columns,
                                    vertical ? gst_clcsc_rows_input_height(steps, 0) : from.step->height);
  self->from = gst_clcsc_rows_reserve(from, vertical ? 2 : 1);
  self->factor = grid.factor;
  self->weights = gst_clcsc_pass_chroma_weights(pass, axis, steps->field);
  return gst_clcsc_step_add_rows(&self->parent, 0, vertical ? gst_clcsc_rows_width(from) : pass->out.info.width);
}

GstClcscRows gst_clcsc_rows_downsample(GstClcscSteps *steps, GstClcscRows from, Axis axis)
{
  const GstClcscPass *pass = steps->pass;
  GstClcscGrid grid = gst_clcsc_image_grid(&pass->out, axis, steps->field);
  gboolean vertical = axis == VERTICAL;
  gint group = gst_clcsc_layout_group_width(&pass->out.layout),
       whole_groups = gst_clcsc_divide_up(gst_clcsc_rows_width(from), group) * group;

  if (grid.factor == 1)
    return from;
  Chroma *self = gst_clcsc_step_new(steps, sizeof *self, vertical ? downsample_rows : downsample_columns,
                                    gst_clcsc_divide_up(from.step->height, vertical ? grid.factor : 1));
  self->from = gst_clcsc_rows_reserve(from, !vertical ? 1 : grid.phase == 0 ? 2 * grid.factor - 1 : grid.factor);
  self->factor = grid.factor;
  self->weights = gst_clcsc_pass_chroma_weights(pass, axis, steps->field);
  return gst_clcsc_step_add_rows(&self->parent, 0, vertical ? gst_clcsc_rows_width(from) : whole_groups / grid.factor);
}
