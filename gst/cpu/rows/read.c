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
  gint share; /* which part of the plane's next rows it prefetches */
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
  self->share = steps->readers[self->plane]++;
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

/* Row `y` as it lies: in the frame, or where it was gathered, or in a step's floats. */
static const void *row_in_place(GstClcscRows from, gint y)
{
  const Read *read = as_read(from);
  GstClcscStep *step = from.step;

  if (!read || step->stands_for)
    return gst_clcsc_rows_get(read ? (GstClcscRows){step->stands_for} : from, y);
  const GstClcscPlane *plane = &step->steps->in[read->plane];
  return plane->data + (gssize)CLAMP(y, 0, step->height - 1) * plane->stride;
}

/* The next sum is `advance` rows further down, and so shares all but its last rows with this one. */
static void describe_rows(GstClcscRowSum *sum, const Read *read, gint advance)
{
  const GstClcscSteps *steps = read->parent.steps;
  const GstClcscPlane *plane = &steps->in[read->plane];

  sum->words = read->words;
  sum->shares = steps->readers[read->plane];
  sum->ahead = (gssize)advance * plane->stride + (gssize)plane->row_bytes * read->share / sum->shares;
  for (gint t = MAX(sum->count - advance, 0); !read->parent.stands_for && t < sum->count; t++)
    sum->prefetches |= (guint64)1 << t;
}

/* Only chroma filters meet a centre that is still to be subtracted. Those are exact, so that can just as well be last.
 */
void gst_clcsc_rows_filter(gfloat *to, GstClcscRows from, const GstClcscTaps *taps)
{
  const Read *read = as_read(from);
  const void *rows[TAPS_PER_SUM];
  gfloat weights[TAPS_PER_SUM];
  GstClcscRowSum sum = {0, rows, weights, taps->offset - (gfloat)(read ? read->centre : 0)};

  /* A tap without weight changes no bit, and its row may never be made. But a sum needs one tap at least. */
  for (gint t = 0; t < taps->count; t++) {
    if (taps->weights[t] == 0 && (t + 1 < taps->count || sum.count > 0))
      continue;
    weights[sum.count] = taps->weights[t];
    rows[sum.count++] = row_in_place(from, taps->first + t);
  }
  if (read)
    describe_rows(&sum, read, taps->advance);
  from.step->steps->loops->filter_rows(to, &sum, gst_clcsc_rows_width(from));
}

void gst_clcsc_rows_quantise(const GstClcscSteps *steps, const GstClcscCodes *to, const GstClcscOutput *output, gint y,
                             gint width)
{
  const void *rows[3];
  GstClcscRowSum sum = {output->n_terms, rows, output->coefficients, output->offset};
  /* A frame's row must not be overrun. */
  gboolean in_place = output->n_terms == 1 && gst_clcsc_rows_input_component(output->terms[0]) >= 0 &&
                      G_BYTE_ORDER == G_LITTLE_ENDIAN && width >= GST_CLCSC_LOOP_OVERRUN &&
                      width <= gst_clcsc_rows_width(output->terms[0]);

  for (gint i = 0; i < output->n_terms; i++)
    rows[i] = in_place ? row_in_place(output->terms[i], y) : gst_clcsc_rows_get(output->terms[i], y);
  if (in_place)
    describe_rows(&sum, as_read(output->terms[0]), 1);
  steps->loops->quantise(to, &sum, width);
}
