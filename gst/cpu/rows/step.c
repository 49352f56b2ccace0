/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "step.h"

#include "aligned.h"

/* In floats. A row starts on a cache line, with a margin on each side. Some loops write whole batches. */
enum { LINE = GST_CLCSC_CACHE_LINE / sizeof(gfloat), MARGIN = 8 };

gpointer gst_clcsc_step_new(GstClcscSteps *steps, gsize size, GstClcscMakeRow make, gint height)
{
  GstClcscStep *step = g_malloc0(size);

  *step = (GstClcscStep){steps, make, height};
  g_ptr_array_add(steps->all, step);
  return step;
}

void gst_clcsc_step_free(gpointer data)
{
  GstClcscStep *step = data;

  if (step->clear)
    step->clear(step);
  g_free(step->kept);
  gst_clcsc_aligned_free(step->storage);
  g_free(step);
}

GstClcscRows gst_clcsc_step_add_rows(GstClcscStep *step, gint c, gint width)
{
  step->widths[c] = width;
  return (GstClcscRows){step, c};
}

GstClcscRows gst_clcsc_rows_reserve(GstClcscRows rows, gint count)
{
  for (GstClcscStep *step = rows.step; step; step = step->stands_for)
    step->n_kept = MAX(step->n_kept, count);
  return rows;
}

static gsize row_floats(gint width)
{
  return width ? GST_ROUND_UP_N((gsize)width, (gsize)GST_CLCSC_LOOP_OVERRUN) + MARGIN + MARGIN : 0;
}

static void allocate(GstClcscStep *step)
{
  gsize floats = 0;

  for (gint c = 0; c < 4; c++)
    floats += row_floats(step->widths[c]) * (gsize)step->n_kept;
  step->kept = g_new(GstClcscKeptRow, (gsize)step->n_kept);
  step->storage = gst_clcsc_aligned_new((LINE + floats + GST_CLCSC_LOOP_OVERRUN) * sizeof(gfloat));
  gfloat *next = step->storage + LINE;
  for (gint i = 0; i < step->n_kept; i++) {
    for (gint c = 0; c < 4; c++) {
      step->kept[i].components[c] = next;
      next += row_floats(step->widths[c]);
    }
  }
}

void gst_clcsc_step_forget(GstClcscStep *step)
{
  if (!step->storage)
    allocate(step);
  for (gint i = 0; i < step->n_kept; i++)
    step->kept[i].y = -1;
}

static void repeat_ends(gfloat *row, gint width)
{
  gfloat first = row[0], last = row[width - 1];

  for (gint i = 0; i < MARGIN; i++)
    row[i - MARGIN] = first;
  for (gint i = 0; i < MARGIN; i++)
    row[width + i] = last;
}

const gfloat *gst_clcsc_rows_get(GstClcscRows rows, gint y)
{
  GstClcscStep *step = rows.step;
  gint nearest = CLAMP(y, 0, step->height - 1);
  GstClcscKeptRow *kept = &step->kept[nearest % step->n_kept];

  if (kept->y != nearest) {
    step->make(step, nearest, kept->components);
    kept->y = nearest;
    for (gint c = 0; c < 4; c++)
      if (step->widths[c] > 0)
        repeat_ends(kept->components[c], step->widths[c]);
  }
  return kept->components[rows.c];
}
