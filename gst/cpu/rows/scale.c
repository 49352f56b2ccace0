/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling: one of its two filters, for one component. The vertical one can also centre chroma on zero. */
#include "steps.h"

typedef struct {
  GstClcscStep parent;
  GstClcscRows from;
  const GstClcscFilter *filter;
  gfloat offset;
  gfloat spare[]; /* two rows, for a vertical filter that is summed in parts */
} Scale;

/* Sums the taps from `start` on, as many as make a part. */
static void sum_part(const Scale *self, gfloat *to, gint y, gint start, gfloat offset)
{
  const GstClcscFilter *filter = self->filter;
  const gfloat *weights = filter->weights + (gssize)y * filter->taps, *rows[TAPS_PER_SUM];
  gfloat used[TAPS_PER_SUM];
  GstClcscRowSum sum = {0, rows, used, offset};
  gint end = MIN(filter->taps, start + TAPS_PER_SUM);

  /* A tap without weight changes no bit, but a sum needs one tap at least. */
  for (gint t = start; t < end; t++) {
    if (weights[t] != 0 || (t == end - 1 && sum.count == 0)) {
      used[sum.count] = weights[t];
      rows[sum.count++] = gst_clcsc_rows_get(self->from, filter->firsts[y] + t);
    }
  }
  self->parent.steps->loops->filter_rows(to, &sum, self->parent.widths[0]);
}

static void scale_vertically(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  Scale *self = (Scale *)step;
  gint width = step->widths[0], parts = gst_clcsc_divide_up(self->filter->taps, TAPS_PER_SUM);
  gfloat *part = self->spare, *totals[] = {rows[0], self->spare + width};

  /* The total goes back and forth between two rows, and ends in the step's own. */
  sum_part(self, totals[(parts - 1) % 2], y, 0, parts == 1 ? self->offset : 0);
  for (gint left = parts - 2; left >= 0; left--) {
    sum_part(self, part, y, (parts - 1 - left) * TAPS_PER_SUM, 0);
    GstClcscRowSum sum = {2, (const gfloat *[]){totals[(left + 1) % 2], part}, (gfloat[]){1, 1},
                          left == 0 ? self->offset : 0};
    step->steps->loops->filter_rows(totals[left % 2], &sum, width);
  }
}

static void scale_horizontally(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Scale *self = (Scale *)step;

  step->steps->loops->scale_horizontally(rows[0], gst_clcsc_rows_get(self->from, y), self->filter);
}

static GstClcscRows add_filter(GstClcscSteps *steps, GstClcscMakeRow make, GstClcscRows from,
                               const GstClcscFilter *filter, gint centre)
{
  gboolean vertical = make == scale_vertically;
  gint width = vertical ? gst_clcsc_rows_width(from) : filter->count;
  gsize spare_floats = vertical && filter->taps > TAPS_PER_SUM ? 2 * (gsize)width : 0;
  Scale *self = gst_clcsc_step_new(steps, sizeof *self + spare_floats * sizeof(gfloat), make,
                                   vertical ? filter->count : from.step->height);

  self->from = gst_clcsc_rows_reserve(from, vertical ? MIN(filter->taps, TAPS_PER_SUM) : 1);
  self->filter = filter;
  self->offset = (gfloat)-centre;
  return gst_clcsc_step_add_rows(&self->parent, 0, width);
}

GstClcscRows gst_clcsc_rows_scale_vertically(GstClcscSteps *steps, GstClcscRows from, const GstClcscFilter *filter,
                                             gint centre)
{
  return add_filter(steps, scale_vertically, from, filter, centre);
}

GstClcscRows gst_clcsc_rows_scale_horizontally(GstClcscSteps *steps, GstClcscRows from, const GstClcscFilter *filter)
{
  return add_filter(steps, scale_horizontally, from, filter, 0);
}
