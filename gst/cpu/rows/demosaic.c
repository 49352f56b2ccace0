/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Demosaicing, in three steps: the samples, their differences from green, and the pixels. See
 * kernels/operations/demosaic.h.
 *
 * A step's own edges repeat one sample, and a mosaic's are mirrored. So the first two steps are larger than the
 * picture, and nothing reads beyond them. */
#include "steps.h"

#include "kernels/arithmetic.h"

/* The columns of samples on each side of the picture. A cache line of them keeps the rows aligned. */
enum { MARGIN = GST_CLCSC_CACHE_LINE / sizeof(gfloat) };

typedef struct {
  GstClcscStep parent;
  GstClcscRows samples, differences;
} Demosaic;

static void read_samples(GstClcscStep *step, gint index, gfloat *const rows[4])
{
  const GstVideoInfo *in = &step->steps->pass->in.info;
  gfloat *row = rows[0] + MARGIN;

  gst_clcsc_rows_filter(
      row, ((Demosaic *)step)->samples,
      &(GstClcscTaps){nearest_in_mosaic(index - MOSAIC_REACH, in->height), 1, (gfloat[]){1}, .advance = 1});
  for (gint i = 0; i < MARGIN; i++) {
    row[-1 - i] = row[nearest_in_mosaic(-1 - i, in->width)];
    row[in->width + i] = row[nearest_in_mosaic(in->width + i, in->width)];
  }
}

/* 0 or -1: where the first pair of row `y` starts, which is at a coloured sample. */
static gint first_column(const Demosaic *self, gint y)
{
  const gint *red = self->parent.steps->pass->mosaic.red;

  return -((y + red[HORIZONTAL] + red[VERTICAL]) & 1);
}

static gint count_pairs(const GstClcscSteps *steps)
{
  return steps->pass->in.info.width / 2 + 1;
}

static const gfloat *samples_from(const Demosaic *self, gint y, gint column)
{
  return gst_clcsc_rows_get(self->samples, y + MOSAIC_REACH) + MARGIN + column;
}

/* A row has one for each pair, and one more at each end. */
static void find_differences(GstClcscStep *step, gint index, gfloat *const rows[4])
{
  const Demosaic *self = (Demosaic *)step;
  const gfloat *lines[5];
  gint y = index - 1;

  for (gint t = 0; t < 5; t++)
    lines[t] = samples_from(self, y + t - 2, first_column(self, y) - 2);
  step->steps->loops->find_differences(rows[0], lines, step->widths[0]);
}

static const gfloat *differences_from(const Demosaic *self, gint y, gint column)
{
  return gst_clcsc_rows_get(self->differences, y + 1) + 1 + (column - first_column(self, y)) / 2;
}

/* The first pair and the last may reach into the rows' margins. */
static void complete_pixels(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Demosaic *self = (Demosaic *)step;
  gint first = first_column(self, y), own = y % 2 == step->steps->pass->mosaic.red[VERTICAL] ? 0 : 2;
  GstClcscMosaicRow row = {.pairs = count_pairs(step->steps)};

  row.above = differences_from(self, y - 1, first - 1);
  row.differences = differences_from(self, y, first);
  row.below = differences_from(self, y + 1, first - 1);
  row.samples = samples_from(self, y, first);
  step->steps->loops->complete_pixels((gfloat *[]){rows[own] + first, rows[1] + first, rows[2 - own] + first}, &row);
}

void gst_clcsc_rows_demosaic(GstClcscSteps *steps, GstClcscRows rgb[3])
{
  gint width = steps->pass->in.info.width, height = steps->pass->in.info.height;
  Demosaic *samples = gst_clcsc_step_new(steps, sizeof *samples, read_samples, height + 2 * MOSAIC_REACH);
  Demosaic *differences = gst_clcsc_step_new(steps, sizeof *differences, find_differences, height + 2);
  Demosaic *pixels = gst_clcsc_step_new(steps, sizeof *pixels, complete_pixels, height);

  samples->samples = gst_clcsc_rows_reserve(gst_clcsc_rows_read(steps, 0, 0), 1);
  differences->samples = pixels->samples =
      gst_clcsc_rows_reserve(gst_clcsc_step_add_rows(&samples->parent, 0, width + 2 * MARGIN), 5);
  pixels->differences =
      gst_clcsc_rows_reserve(gst_clcsc_step_add_rows(&differences->parent, 0, count_pairs(steps) + 2), 3);
  for (gint c = 0; c < 3; c++)
    rgb[c] = gst_clcsc_step_add_rows(&pixels->parent, c, width);
}
