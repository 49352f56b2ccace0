/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The chain is built backwards: each component of the output asks for what it needs, on its own grid. The order is that
 * of graph/pass.h, which the bits depend on. */
#include "chain.h"

#include "write.h"

struct GstClcscChain {
  GstClcscSteps steps;
  GstClcscWriter *writer;
};

/* What has been built so far, so that no step is built twice. The first index says whether that is the chroma grid. */
typedef struct {
  GstClcscSteps *steps;
  const GstClcscPass *pass;
  gint field_index;
  GstClcscRows read[4], prepared[4], half_scaled[2][4], resampled[2][4], pixels[4], downsampled[4];
} Builder;

/* With nothing between, the vertical filter subtracts it, from fewer samples. */
static gint centre_of(const GstClcscPass *pass, gint c, gboolean in_filter)
{
  gboolean filter_centres = gst_clcsc_pass_scales(pass) && pass->before.count == 0;

  return gst_clcsc_is_chroma(c) && in_filter == filter_centres ? pass->chroma_centre : 0;
}

static GstClcscRows read_input(Builder *builder, gint c)
{
  if (!builder->read[c].step && gst_clcsc_pass_demosaics(builder->pass))
    gst_clcsc_rows_demosaic(builder->steps, builder->read);
  else if (!builder->read[c].step)
    builder->read[c] = gst_clcsc_rows_read(builder->steps, c, centre_of(builder->pass, c, FALSE));
  return builder->read[c];
}

/* The input after the operations that come before the scaler. */
static GstClcscRows prepare(Builder *builder, gint c)
{
  if (builder->pass->before.count == 0)
    return read_input(builder, c);
  if (!builder->prepared[0].step) {
    for (gint i = 0; i < builder->pass->in.layout.n_components; i++)
      builder->prepared[i] = read_input(builder, i);
    gst_clcsc_rows_run_operations(builder->steps, builder->prepared, &builder->pass->before);
  }
  return builder->prepared[c];
}

static GstClcscRows scale_vertically(Builder *builder, gint c, gboolean to_chroma)
{
  const GstClcscPass *pass = builder->pass;
  gboolean from_chroma = gst_clcsc_layout_subsamples(&pass->in.layout, c);
  GstClcscRows *rows = &builder->half_scaled[to_chroma][c];

  if (!rows->step)
    *rows = gst_clcsc_rows_scale_vertically(builder->steps, prepare(builder, c),
                                            &pass->filters->down[builder->field_index][from_chroma][to_chroma],
                                            centre_of(pass, c, TRUE));
  return *rows;
}

static GstClcscRows scale(Builder *builder, gint c, gboolean to_chroma)
{
  const GstClcscPass *pass = builder->pass;
  GstClcscRows rows = scale_vertically(builder, c, to_chroma), all[3];

  if (gst_clcsc_pass_has_matrix_between(pass) && c != GST_CLCSC_ALPHA) {
    for (gint i = 0; i < 3; i++)
      all[i] = scale_vertically(builder, i, to_chroma);
    rows = gst_clcsc_rows_mix(builder->steps, all, &pass->matrix.floats.rows[c]);
  }
  return gst_clcsc_rows_scale_horizontally(
      builder->steps, rows, &pass->filters->across[gst_clcsc_layout_subsamples(&pass->in.layout, c)][to_chroma]);
}

/* To the luma grid, except along an axis where chroma that is on its way `to_chroma` stays where it is. */
static GstClcscRows upsample(Builder *builder, gint c, gboolean to_chroma)
{
  GstClcscRows rows = read_input(builder, c);

  for (gint axis = VERTICAL; axis >= HORIZONTAL && gst_clcsc_is_chroma(c); axis--)
    if (!to_chroma || builder->pass->moves_chroma[axis])
      rows = gst_clcsc_rows_upsample(builder->steps, rows, (Axis)axis);
  return rows;
}

static GstClcscRows resample(Builder *builder, gint c, gboolean to_chroma)
{
  GstClcscRows *rows = &builder->resampled[to_chroma][c];

  if (!rows->step && c < builder->pass->in.layout.n_components)
    *rows = (gst_clcsc_pass_scales(builder->pass) ? scale : upsample)(builder, c, to_chroma);
  return *rows;
}

/* On the luma grid, whatever `to_chroma` says, if there are any operations. */
static GstClcscRows through_operations(Builder *builder, gint c, gboolean to_chroma)
{
  const GstClcscPass *pass = builder->pass;
  GstClcscRows *pixels = builder->pixels;

  if (pass->after.count == 0 || c == GST_CLCSC_ALPHA)
    return resample(builder, c, to_chroma);
  if (!pixels[c].step) {
    for (gint i = 0; i < 3 + gst_clcsc_pass_operations_read_alpha(pass); i++)
      pixels[i] = resample(builder, i, FALSE);
    gst_clcsc_rows_run_operations(builder->steps, pixels, &pass->after);
  }
  return pixels[c];
}

/* Component `c` as the matrix takes it, on one of the output's grids. */
static GstClcscRows on_grid(Builder *builder, gint c, gboolean to_chroma)
{
  const gboolean *moves = builder->pass->moves_chroma;
  GstClcscRows *rows = &builder->downsampled[c];

  if (!to_chroma)
    return through_operations(builder, c, FALSE);
  if (rows->step)
    return *rows;
  *rows = through_operations(builder, c, !(moves[HORIZONTAL] && moves[VERTICAL]));
  for (gint axis = VERTICAL; axis >= HORIZONTAL; axis--)
    if (moves[axis])
      *rows = gst_clcsc_rows_downsample(builder->steps, *rows, (Axis)axis);
  return *rows;
}

static GstClcscOutput describe_alpha(Builder *builder)
{
  GstClcscAlphaMap alpha = builder->pass->alpha;
  GstClcscOutput output = {.coefficients = {(gfloat)alpha.scale},
                           .offset = (gfloat)(alpha.offset + GST_CLCSC_ROUNDING)};

  if (alpha.scale != 0 || builder->pass->out.layout.is_float)
    output.terms[output.n_terms++] = on_grid(builder, GST_CLCSC_ALPHA, FALSE);
  return output;
}

static GstClcscOutput describe_colour(Builder *builder, gint o)
{
  const GstClcscPass *pass = builder->pass;
  const FloatRow *row = &pass->matrix.floats.rows[o];
  gboolean to_chroma = gst_clcsc_layout_subsamples(&pass->out.layout, o), has_matrix = gst_clcsc_pass_has_matrix(pass);
  GstClcscOutput output = {.offset = has_matrix ? row->at[3] : (gfloat)GST_CLCSC_ROUNDING};

  if (!has_matrix || gst_clcsc_pass_has_matrix_between(pass))
    return (GstClcscOutput){1, {on_grid(builder, o, to_chroma)}, {1}, output.offset};

  /* A coefficient of zero changes no bit, and what it multiplies need not be made. */
  for (gint i = 0; i < 3; i++) {
    if (gst_clcsc_pass_uses(pass, o, i) && row->at[i] != 0) {
      output.coefficients[output.n_terms] = row->at[i];
      output.terms[output.n_terms++] = on_grid(builder, i, to_chroma);
    }
  }
  return output;
}

GstClcscChain *gst_clcsc_chain_new(const GstClcscPass *pass, const GstClcscLoops *loops, gint field_index)
{
  GstClcscField field = gst_clcsc_scan_field(pass->out.scan, field_index);
  GstClcscChain *chain = g_new0(GstClcscChain, 1);
  Builder builder = {&chain->steps, pass, field_index};
  GstVideoRectangle picture = pass->geometry.target;
  GstClcscOutput outputs[4];

  chain->steps = (GstClcscSteps){pass, loops, field, .all = g_ptr_array_new_with_free_func(gst_clcsc_step_free)};
  for (gint o = 0; o < pass->out.layout.n_components; o++)
    outputs[o] = o == GST_CLCSC_ALPHA ? describe_alpha(&builder) : describe_colour(&builder, o);
  picture.h = gst_clcsc_field_rows(field, picture.y + picture.h) - gst_clcsc_field_rows(field, picture.y);
  picture.y = gst_clcsc_field_rows(field, picture.y);
  chain->writer = gst_clcsc_writer_new(&chain->steps, outputs, gst_clcsc_pass_scales(pass) ? &picture : NULL);
  return chain;
}

void gst_clcsc_chain_free(GstClcscChain *chain)
{
  gst_clcsc_writer_free(chain->writer);
  g_ptr_array_unref(chain->steps.all);
  g_free(chain);
}

void gst_clcsc_chain_run(GstClcscChain *chain, const GstClcscPlane *in, const GstClcscPlane *out,
                         const GArray *overlays, gint first, gint end)
{
  chain->steps.overlays = overlays;
  chain->steps.in = in;
  for (guint i = 0; i < chain->steps.all->len; i++)
    gst_clcsc_step_forget(chain->steps.all->pdata[i]);
  gst_clcsc_writer_run(chain->writer, out, first, end);
}
