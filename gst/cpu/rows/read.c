/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reading: one component of the input. A filter across rows takes its words straight from the frame, so they become
 * floats of their own only for other steps. Samples that do not lie in words of their own are gathered first. */
#include "steps.h"

#include "samples.h"

typedef struct {
  GstClcscStep parent;
  gint plane;
  GstClcscGatherer gatherer;
} Gather;

typedef struct {
  GstClcscStep parent;
  gint c, plane, centre;
  GstClcscWords words;
  gint turn, turns; /* the colours of a plane take turns to prefetch its rows, which spreads the wait */
} Read;

gint gst_clcsc_rows_input_height(const GstClcscSteps *steps, gint c)
{
  const GstClcscPass *pass = steps->pass;
  GstClcscField field = gst_clcsc_geometry_source_field(&pass->geometry, steps->field);

  return gst_clcsc_scan_field_rows(pass->in.scan, field, pass->in.rows[gst_clcsc_is_chroma(c)], TRUE).count;
}

/* Its rows hold guint16, in the room that floats would take. */
static void gather_row(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  const Gather *self = (Gather *)step;
  const GstClcscPlane *plane = &step->steps->in[self->plane];

  gst_clcsc_gather(&self->gatherer, rows[0], plane->data + (gssize)y * plane->stride, plane->stride);
}

static void gather_clear(GstClcscStep *step)
{
  gst_clcsc_gatherer_clear(&((Gather *)step)->gatherer);
}

static void read_row(GstClcscStep *step, gint y, gfloat *const rows[4])
{
  gst_clcsc_rows_filter(rows[0], (GstClcscRows){step}, &(GstClcscTaps){y, 1, (gfloat[]){1}, .advance = 1});
}

GstClcscRows gst_clcsc_rows_read(GstClcscSteps *steps, gint c, gint centre)
{
  const GstClcscLayout *layout = &steps->pass->in.layout;
  GstClcscSamples samples = gst_clcsc_samples_of(layout, c);
  gint width = gst_clcsc_divide_up(steps->pass->in.info.width, layout->components[c].factor_x);
  Read *self = gst_clcsc_step_new(steps, sizeof *self, read_row, gst_clcsc_rows_input_height(steps, c));

  self->c = c;
  self->plane = layout->components[c].plane;
  self->centre = centre;
  for (gint other = 0; other < MIN(layout->n_components, MAX(c + 1, 3)); other++) {
    self->turn += other < c && layout->components[other].plane == self->plane;
    self->turns += layout->components[other].plane == self->plane;
  }
  if (!layout->is_float && !gst_clcsc_samples_are_words(&samples, &self->words)) {
    Gather *gather = gst_clcsc_step_new(steps, sizeof *gather, gather_row, self->parent.height);
    gather->parent.clear = gather_clear;
    gather->plane = self->plane;
    gst_clcsc_gatherer_init(&gather->gatherer, steps->loops, &samples, 2, width);
    self->parent.stands_for = gst_clcsc_step_add_rows(&gather->parent, 0, width).step;
    self->words = (GstClcscWords){2, 0, 16};
  }
  return gst_clcsc_step_add_rows(&self->parent, 0, width);
}

static const Read *as_read(GstClcscRows rows)
{
  return rows.step->make == read_row ? (Read *)rows.step : NULL;
}

gint gst_clcsc_rows_input_component(GstClcscRows rows)
{
  const Read *read = as_read(rows);

  return read && read->centre == 0 && !rows.step->steps->pass->in.layout.is_float ? read->c : -1;
}

/* Only chroma filters meet a centre that is still to be subtracted. Those are exact, so that can just as well be last.
 */
void gst_clcsc_rows_filter(gfloat *to, GstClcscRows from, const GstClcscTaps *taps)
{
  const Read *read = as_read(from);
  const GstClcscPlane *plane = read && !from.step->stands_for ? &from.step->steps->in[read->plane] : NULL;
  GstClcscRows kept = from.step->stands_for ? (GstClcscRows){from.step->stands_for} : from;
  const void *rows[TAPS_PER_SUM];
  gfloat weights[TAPS_PER_SUM];
  GstClcscRowSum sum = {0,
                        rows,
                        weights,
                        taps->offset - (gfloat)(read ? read->centre : 0),
                        read ? read->words : (GstClcscWords){0},
                        .ahead = plane ? (gssize)taps->advance * plane->stride : 0};

  /* A tap without weight changes no bit, and its row may never be made. But a sum needs one tap at least. */
  for (gint t = 0; t < taps->count; t++) {
    if (taps->weights[t] == 0 && (t + 1 < taps->count || sum.count > 0))
      continue;
    gint y = CLAMP(taps->first + t, 0, from.step->height - 1);
    weights[sum.count] = taps->weights[t];
    rows[sum.count++] = plane ? (const void *)(plane->data + (gssize)y * plane->stride) : gst_clcsc_rows_get(kept, y);
  }
  /* The next sum shares all but its last rows with this one. */
  for (gint t = sum.count - 1 - (plane ? read->turn : 0); plane && t >= MAX(sum.count - taps->advance, 0);
       t -= read->turns)
    sum.prefetches |= (guint64)1 << t;
  from.step->steps->loops->filter_rows(to, &sum, gst_clcsc_rows_width(from));
}
