/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The turn and read stages: from one of the input's planes, to upright rows of floats for each component that is
 * needed.
 *
 * After a quarter turn, a row is a column of the stored frame. Columns are read a strip at a time, so that each cache
 * line of the input is fetched about once. */
#include "stages.h"

#include "samples.h"

/* In samples. It makes whole groups in any layout. */
enum { STRIP = 48 };

typedef struct {
  GstClcscStep parent;
  gint plane;
  GstClcscSampleLayout samples[4];
  gint centres[4];
  guint8 *spare;   /* a row in the form that the loops want */
  gfloat memory[]; /* a row before it is mirrored, or the strip; then `spare` */
} Read;

static gint stored_columns(const GstClcscSteps *steps, gint c)
{
  return gst_clcsc_divide_up(steps->in_width, steps->plan->stored.components[c].factor_x);
}

static gint stored_rows(const GstClcscSteps *steps, gint c)
{
  return steps->in[steps->plan->stored.components[c].plane].rows;
}

gint gst_clcsc_rows_input_height(const GstClcscSteps *steps, gint c)
{
  return (steps->plan->turn.transposes ? stored_columns : stored_rows)(steps, c);
}

/* Some groups of a stored row, in the form that the loops want. */
static const guint8 *get_groups(const Read *self, gint y, gint first, gint count)
{
  const GstClcscSteps *steps = self->parent.steps;
  const GstClcscLayout *layout = &steps->plan->stored;
  const GstClcscPlane *plane = &steps->in[self->plane];
  gint bytes = layout->groups[self->plane].bytes;
  const guint8 *groups = plane->data + (gssize)y * plane->stride + (gssize)first * bytes;
  GstClcscRowForm form = gst_clcsc_row_form_of(layout, self->plane);

  if (form == GST_CLCSC_ROW_SWAPPED)
    steps->loops->swap_bytes(self->spare, groups, layout->word_bytes, count * bytes / layout->word_bytes);
  else if (form == GST_CLCSC_ROW_WIDENED)
    steps->loops->widen_pixels(self->spare, groups, count);
  return form == GST_CLCSC_ROW_PLAIN ? groups : self->spare;
}

static void read_row(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  Read *self = (Read *)step;
  const GstClcscSteps *steps = step->steps;
  const gint *mirrors = steps->plan->turn.mirrors;
  gint stored = mirrors[VERTICAL] ? step->height - 1 - y : y;
  const guint8 *row =
      get_groups(self, stored, 0, gst_clcsc_divide_up(steps->in_width, steps->plan->stored.groups[self->plane].pixels));

  for (gint c = 0; c < 4; c++) {
    if (step->widths[c] == 0)
      continue;
    steps->loops->unpack(mirrors[HORIZONTAL] ? self->memory : rows[c], row, &self->samples[c], self->centres[c],
                         step->widths[c]);
    if (mirrors[HORIZONTAL])
      steps->loops->reverse(rows[c], self->memory, step->widths[c]);
  }
  gst_clcsc_prefetch_row(&steps->in[self->plane], stored + (mirrors[VERTICAL] ? -1 : 1));
}

/* The strip keeps the stored order: STRIP samples for each stored row. */
static void read_strip(Read *self, gint c, gint strip)
{
  const GstClcscSteps *steps = self->parent.steps;
  const GstClcscLayout *layout = &steps->plan->stored;
  gint in_group = layout->groups[self->plane].pixels / layout->components[c].factor_x;
  gint count = MIN(STRIP, self->parent.height - strip * STRIP), rows = self->parent.widths[c];

  for (gint y = 0; y < rows; y++)
    steps->loops->unpack(self->memory + (gssize)(steps->plan->turn.mirrors[VERTICAL] ? rows - 1 - y : y) * STRIP,
                         get_groups(self, y, strip * STRIP / in_group, gst_clcsc_divide_up(count, in_group)),
                         &self->samples[c], self->centres[c], count);
}

static void read_column(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  Read *self = (Read *)step;
  gint column = step->steps->plan->turn.mirrors[HORIZONTAL] ? step->height - 1 - y : y, c = 0;

  while (step->widths[c] == 0)
    c++;
  if (step->part != column / STRIP)
    read_strip(self, c, step->part = column / STRIP);
  for (gssize x = 0; x < step->widths[c]; x++)
    rows[c][x] = self->memory[x * STRIP + column % STRIP];
}

static Read *read_new(GstClcscSteps *steps, gint c)
{
  gboolean transposes = steps->plan->turn.transposes;
  gint plane = steps->plan->stored.components[c].plane;
  gsize floats = transposes ? (gsize)stored_rows(steps, c) * STRIP : (gsize)steps->in_width;
  gsize spare_bytes = MAX(steps->in[plane].row_bytes, (gsize)steps->in_width * 4);
  Read *self = gst_clcsc_step_new(steps, sizeof *self + floats * sizeof(gfloat) + spare_bytes,
                                  transposes ? read_column : read_row, gst_clcsc_rows_input_height(steps, c));

  self->plane = plane;
  self->spare = (guint8 *)(self->memory + floats);
  return self;
}

GstClcscRows gst_clcsc_rows_read(GstClcscSteps *steps, GstClcscStep *planes[4], gint c, gint centre)
{
  const GstClcscLayout *layout = &steps->plan->stored;
  gboolean transposes = steps->plan->turn.transposes;
  /* Components that share a plane may differ in their number of columns, so each then has a step of its own. */
  GstClcscStep **step = &planes[transposes ? c : layout->components[c].plane];

  if (!*step)
    *step = &read_new(steps, c)->parent;
  Read *self = (Read *)*step;
  self->samples[c] = gst_clcsc_sample_layout_of(layout, c);
  self->centres[c] = centre;
  return gst_clcsc_step_add_rows(*step, c, (transposes ? stored_rows : stored_columns)(steps, c));
}
