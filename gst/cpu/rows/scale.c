/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling: one of its two filters, for one component. The vertical one can also centre chroma on zero. */
#include "steps.h"

#include "aligned.h"
#include <string.h>

typedef struct {
  GstClcscStep parent;
  GstClcscRows from;
  const GstClcscFilter *filter;
  gfloat offset;
  gfloat spare[]; /* two rows, for a filter that is summed in parts */
} Down;

/* Sums the taps from `start` on, as many as make a part. */
static void sum_part(const Down *self, gfloat *to, gint y, gint start, gfloat offset)
{
  const GstClcscFilter *filter = self->filter;
  GstClcscTaps taps = {filter->firsts[y] + start, MIN(filter->taps - start, TAPS_PER_SUM),
                       filter->weights + (gssize)y * filter->taps + start, offset,
                       filter->firsts[MIN(y + 1, filter->count - 1)] - filter->firsts[y]};

  gst_clcsc_rows_filter(to, self->from, &taps);
}

static void scale_vertically(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  Down *self = (Down *)step;
  gint width = step->widths[0], parts = gst_clcsc_divide_up(self->filter->taps, TAPS_PER_SUM);
  gfloat *part = self->spare, *totals[] = {rows[0], self->spare + width};

  /* The total goes back and forth between two rows, and ends in the step's own. */
  sum_part(self, totals[(parts - 1) % 2], y, 0, parts == 1 ? self->offset : 0);
  for (gint left = parts - 2; left >= 0; left--) {
    sum_part(self, part, y, (parts - 1 - left) * TAPS_PER_SUM, 0);
    GstClcscRowSum sum = {2, (const void *[]){totals[(left + 1) % 2], part}, (gfloat[]){1, 1},
                          left == 0 ? self->offset : 0};
    step->steps->loops->filter_rows(totals[left % 2], &sum, width);
  }
}

GstClcscRows gst_clcsc_rows_scale_vertically(GstClcscSteps *steps, GstClcscRows from, const GstClcscFilter *filter,
                                             gint centre)
{
  gint width = gst_clcsc_rows_width(from);
  gsize spare_floats = filter->taps > TAPS_PER_SUM ? 2 * (gsize)width : 0;
  Down *self = gst_clcsc_step_new(steps, sizeof *self + spare_floats * sizeof(gfloat), scale_vertically, filter->count);

  self->from = gst_clcsc_rows_reserve(from, MIN(filter->taps, TAPS_PER_SUM));
  self->filter = filter;
  self->offset = (gfloat)-centre;
  return gst_clcsc_step_add_rows(&self->parent, 0, width);
}

typedef struct {
  GstClcscStep parent;
  GstClcscRows from;
  GstClcscVectorFilter vectors;
} Across;

static void scale_horizontally(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Across *self = (Across *)step;

  step->steps->loops->scale_horizontally(rows[0], gst_clcsc_rows_get(self->from, y), &self->vectors);
}

static void across_clear(GstClcscStep *step)
{
  const GstClcscVectorFilter *vectors = &((Across *)step)->vectors;

  g_free(vectors->vectors);
  gst_clcsc_aligned_free(vectors->table);
}

/* The firsts and the weights of the vector that starts with sample `first`. Beyond the end there is no weight. */
static void write_pattern(gint *pattern, const GstClcscFilter *filter, gint first, gint lanes)
{
  gssize taps = filter->taps;

  memset(pattern, 0, (gsize)((1 + taps) * lanes) * sizeof *pattern);
  for (gssize x = 0; x < MIN(lanes, filter->count - first); x++) {
    pattern[x] = filter->firsts[first + x] - filter->firsts[first];
    for (gssize t = 0; t < taps; t++)
      memcpy(&pattern[lanes + WEIGHT_IN_VECTORS(x, t, taps, lanes)], &filter->weights[(first + x) * taps + t],
             sizeof(gfloat));
  }
}

/* Between the usual sizes, a few patterns repeat all along the row. Stored once, they stay in the fastest cache. */
static GstClcscVectorFilter lay_out_filter(const GstClcscFilter *filter, gint lanes)
{
  gint count = gst_clcsc_divide_up(filter->count, lanes), words = (1 + filter->taps) * lanes, used = 0;
  gsize pattern_bytes = (gsize)words * sizeof(gint);
  GstClcscVectorFilter laid_out = {count, filter->taps, g_new(GstClcscFilterVector, (gsize)count),
                                   gst_clcsc_aligned_new((gsize)count * pattern_bytes)};
  g_autoptr(GHashTable) places =
      g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);

  for (gint i = 0, first = 0; i < count; i++, first += lanes) {
    gint *place = laid_out.table + used;
    write_pattern(place, filter, first, lanes);
    g_autoptr(GBytes) pattern = g_bytes_new_static(place, pattern_bytes);
    gint *known = g_hash_table_lookup(places, pattern);
    if (!known) {
      g_hash_table_insert(places, g_steal_pointer(&pattern), place);
      used += words;
    }
    laid_out.vectors[i] =
        (GstClcscFilterVector){filter->firsts[first], (gint)((known ? known : place) - laid_out.table),
                               first >= filter->halving[0] && first + lanes <= filter->halving[1]};
  }
  return laid_out;
}

GstClcscRows gst_clcsc_rows_scale_horizontally(GstClcscSteps *steps, GstClcscRows from, const GstClcscFilter *filter)
{
  Across *self = gst_clcsc_step_new(steps, sizeof *self, scale_horizontally, from.step->height);

  self->from = gst_clcsc_rows_reserve(from, 1);
  self->vectors = lay_out_filter(filter, steps->loops->vector_bytes / (gint)sizeof(gfloat));
  self->parent.clear = across_clear;
  return gst_clcsc_step_add_rows(&self->parent, 0, filter->count);
}
