/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The chain is built backwards: each component of the output asks for what it needs, on its own grid.
 *
 *   plain    read -> chroma up -> R'G'B' stages -> chroma down -> write
 *   scaled   read -> first filter -> (matrix) -> second filter -> write
 *   both     read -> scale -> (R'G'B' stages -> scale) -> R'G'B' stages -> chroma down -> write
 *
 * Those are the orders of kernels/operations/convert.cl, scale.cl and float-planes.cl, which the bits depend on. */
#include "chain.h"

#include "graph/scaling.h"
#include "stages.h"
#include "write.h"

struct GstClcscChain {
  GstClcscSteps steps;
  GstClcscField source_field;
  GstClcscWriter *writer;
};

/* What has been built so far, so that no step is built twice. The first index says whether that is the chroma grid. */
typedef struct {
  GstClcscSteps *steps;
  const GstClcscChainRequest *request;
  gboolean scales;
  GstClcscScalingOrder order;
  GstClcscStep *planes[4];
  GstClcscRows half_scaled[2][4], resampled[2][4], pixels[4], downsampled[4];
} Builder;

static gboolean is_chroma(gint c)
{
  return c == 1 || c == 2;
}

static gboolean has_own_grid(const GstClcscLayout *layout, gint c)
{
  return is_chroma(c) && gst_clcsc_format_is_subsampled(layout->format);
}

static gint centre_of(const GstClcscPlan *plan, gint c)
{
  return is_chroma(c) ? gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_READ)->chroma_centre : 0;
}

static GstClcscRows read_input(Builder *builder, gint c)
{
  return gst_clcsc_rows_read(builder->steps, builder->planes, c,
                             builder->scales ? 0 : centre_of(builder->steps->plan, c));
}

static const GstClcscFilter *filter_for(const Builder *builder, Axis axis, gint c, gboolean to_chroma)
{
  const GstClcscSteps *steps = builder->steps;
  gboolean from_chroma = has_own_grid(&steps->plan->in, c);
  GstClcscFilter *filter = &builder->request->filters->at[axis][from_chroma][to_chroma];
  GstClcscFilterRequest request = {axis, from_chroma, to_chroma, axis == VERTICAL ? steps->field : GST_CLCSC_FIELD_NONE,
                                   gst_clcsc_rows_input_height(steps, c)};

  if (filter->taps == 0)
    *filter = gst_clcsc_filter_design(steps->plan, &builder->order.first, &request);
  return filter;
}

static GstClcscRows first_filter(Builder *builder, Axis axis, gint c, gboolean to_chroma)
{
  GstClcscRows *rows = &builder->half_scaled[to_chroma][c];

  if (!rows->step)
    *rows = (axis == VERTICAL ? gst_clcsc_rows_scale_vertically : gst_clcsc_rows_scale_first)(
        builder->steps, read_input(builder, c), filter_for(builder, axis, c, to_chroma),
        centre_of(builder->steps->plan, c));
  return *rows;
}

static GstClcscRows scale(Builder *builder, gint c, gboolean to_chroma)
{
  const GstClcscPlan *plan = builder->steps->plan;
  Axis first = gst_clcsc_scaling_first_axis(&builder->order.first);
  GstClcscRows rows = first_filter(builder, first, c, to_chroma), all[3];

  if (gst_clcsc_scaling_has_matrix_between(plan) && c != GST_CLCSC_ALPHA) {
    for (gint i = 0; i < 3; i++)
      all[i] = first_filter(builder, first, i, to_chroma);
    rows = gst_clcsc_rows_mix(builder->steps, all,
                              &gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX)->matrix.floats.rows[c]);
  }
  if (first == VERTICAL)
    return gst_clcsc_rows_scale_second(builder->steps, rows, filter_for(builder, HORIZONTAL, c, to_chroma));
  return gst_clcsc_rows_scale_vertically(builder->steps, rows, filter_for(builder, VERTICAL, c, to_chroma), 0);
}

/* To the luma grid, except along an axis where chroma that is on its way `to_chroma` stays where it is. */
static GstClcscRows upsample(Builder *builder, gint c, gboolean to_chroma)
{
  GstClcscRows rows = read_input(builder, c);

  for (gint axis = VERTICAL; axis >= HORIZONTAL && is_chroma(c); axis--)
    if (!to_chroma || gst_clcsc_plan_moves_chroma(builder->steps->plan, (Axis)axis))
      rows = gst_clcsc_rows_upsample(builder->steps, rows, (Axis)axis);
  return rows;
}

static GstClcscRows resample(Builder *builder, gint c, gboolean to_chroma)
{
  GstClcscRows *rows = &builder->resampled[to_chroma][c];

  if (!rows->step && c < builder->steps->plan->in.n_components)
    *rows = (builder->scales ? scale : upsample)(builder, c, to_chroma);
  return *rows;
}

static GstClcscRows scale_again(Builder *builder, GstClcscRows rows)
{
  GstClcscSteps *steps = builder->steps;
  GstClcscFilter *filters = builder->request->filters->second;

  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++)
    if (filters[axis].taps == 0)
      filters[axis] = gst_clcsc_filter_design(
          steps->plan, &builder->order.second,
          &(GstClcscFilterRequest){axis, .field = axis == VERTICAL ? steps->field : GST_CLCSC_FIELD_NONE,
                                   .rows = rows.step->height});
  if (gst_clcsc_scaling_first_axis(&builder->order.second) == VERTICAL)
    return gst_clcsc_rows_scale_second(steps, gst_clcsc_rows_scale_vertically(steps, rows, &filters[VERTICAL], 0),
                                       &filters[HORIZONTAL]);
  return gst_clcsc_rows_scale_vertically(steps, gst_clcsc_rows_scale_second(steps, rows, &filters[HORIZONTAL]),
                                         &filters[VERTICAL], 0);
}

/* On the luma grid, whatever `to_chroma` says, if there are such stages. */
static GstClcscRows through_rgb_stages(Builder *builder, gint c, gboolean to_chroma)
{
  GstClcscRows *pixels = builder->pixels;
  gint before = builder->order.stages_before;
  gint components = 3 + gst_clcsc_scaling_needs(builder->steps->plan, FALSE, GST_CLCSC_ALPHA, FALSE);

  if (!gst_clcsc_plan_has_rgb_stages(builder->steps->plan))
    return resample(builder, c, to_chroma);
  if (pixels[c].step)
    return pixels[c];
  for (gint i = 0; i < components; i++)
    pixels[i] = resample(builder, i, FALSE);
  if (before > 0)
    gst_clcsc_rows_run_rgb_stages(builder->steps, pixels, 0, before);
  for (gint i = 0; before > 0 && i < components; i++)
    pixels[i] = scale_again(builder, pixels[i]);
  gst_clcsc_rows_run_rgb_stages(builder->steps, pixels, before, GST_CLCSC_N_STAGE_TYPES);
  return pixels[c];
}

/* Component `c` as the matrix takes it, on one of the output's grids. */
static GstClcscRows on_grid(Builder *builder, gint c, gboolean to_chroma)
{
  const GstClcscPlan *plan = builder->steps->plan;
  gboolean by_luma_grid = gst_clcsc_plan_moves_chroma(plan, HORIZONTAL) && gst_clcsc_plan_moves_chroma(plan, VERTICAL);
  GstClcscRows *rows = &builder->downsampled[c];

  if ((builder->scales && !gst_clcsc_plan_has_rgb_stages(builder->steps->plan)) || !to_chroma)
    return through_rgb_stages(builder, c, to_chroma);
  if (rows->step)
    return *rows;
  *rows = through_rgb_stages(builder, c, !by_luma_grid);
  for (gint axis = VERTICAL; axis >= HORIZONTAL; axis--)
    if (gst_clcsc_plan_moves_chroma(plan, (Axis)axis))
      *rows = gst_clcsc_rows_downsample(builder->steps, *rows, (Axis)axis);
  return *rows;
}

static GstClcscOutput describe_alpha(Builder *builder)
{
  const GstClcscPlan *plan = builder->steps->plan;
  GstClcscAlphaStage alpha = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_ALPHA)->alpha;
  GstClcscOutput output = {.coefficients = {(gfloat)alpha.scale},
                           .offset = (gfloat)(alpha.offset + GST_CLCSC_ROUNDING)};

  if (alpha.scale != 0)
    output.terms[output.n_terms++] = on_grid(builder, GST_CLCSC_ALPHA, FALSE);
  return output;
}

static GstClcscOutput describe_colour(Builder *builder, gint o)
{
  const GstClcscPlan *plan = builder->steps->plan;
  const GstClcscStage *stage = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX);
  gboolean to_chroma = has_own_grid(&plan->out, o);
  GstClcscOutput output = {.offset = stage ? stage->matrix.floats.rows[o].at[3] : (gfloat)GST_CLCSC_ROUNDING};

  if (!stage || (builder->scales && gst_clcsc_scaling_has_matrix_between(plan)))
    return (GstClcscOutput){1, {on_grid(builder, o, to_chroma)}, {1}, output.offset};
  if (stage->matrix.fixed_point && !builder->scales)
    output.fixed = &stage->matrix.fixed;

  /* A coefficient of zero changes no bit, and what it multiplies need not be made. */
  for (gint i = 0; i < 3; i++) {
    gfloat coefficient = stage->matrix.floats.rows[o].at[i];
    if (output.fixed || (gst_clcsc_plan_uses(plan, o, i) && coefficient != 0)) {
      output.coefficients[output.n_terms] = coefficient;
      output.terms[output.n_terms++] = on_grid(builder, i, to_chroma);
    }
  }
  return output;
}

/* An input plane with a single row lends it to both fields. */
static void take_field(GstClcscPlane *planes, const GstClcscFrame *frame, GstClcscField field)
{
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscPlane *plane = &planes[i];
    *plane = frame->planes[i];
    if (frame->scan != GST_CLCSC_SCAN_INTERLEAVED || plane->rows == 1)
      continue;
    plane->data += (gssize)field * plane->stride;
    plane->stride *= 2;
    plane->rows = gst_clcsc_field_rows(field, plane->rows);
  }
}

GstClcscChain *gst_clcsc_chain_new(const GstClcscChainRequest *request, const GstClcscFrame *in)
{
  const GstClcscPlan *plan = request->plan;
  GstClcscField field =
      gst_clcsc_scan_field(gst_clcsc_geometry_target_scan(&request->geometry, in->scan), request->field_index);
  GstClcscChain *chain = g_new0(GstClcscChain, 1);
  Builder builder = {&chain->steps, request, gst_clcsc_plan_scales(plan, &request->geometry)};
  GstVideoRectangle picture = request->geometry.target;
  GstClcscOutput outputs[4];

  chain->steps =
      (GstClcscSteps){plan, request->loops, field, .in_width = request->geometry.source.x + request->geometry.source.w,
                      .all = g_ptr_array_new_with_free_func(gst_clcsc_step_free)};
  chain->source_field = gst_clcsc_geometry_source_field(&request->geometry, field);
  if (builder.scales)
    builder.order = gst_clcsc_scaling_order(plan, &request->geometry);
  take_field(chain->steps.in, in, chain->source_field);
  for (gint o = 0; o < plan->out.n_components; o++)
    outputs[o] = o == GST_CLCSC_ALPHA ? describe_alpha(&builder) : describe_colour(&builder, o);
  picture.h = gst_clcsc_field_rows(field, picture.y + picture.h) - gst_clcsc_field_rows(field, picture.y);
  picture.y = gst_clcsc_field_rows(field, picture.y);
  chain->writer = gst_clcsc_writer_new(&chain->steps, outputs, builder.scales ? &picture : NULL);
  return chain;
}

void gst_clcsc_chain_free(GstClcscChain *chain)
{
  gst_clcsc_writer_free(chain->writer);
  g_ptr_array_unref(chain->steps.all);
  g_free(chain);
}

void gst_clcsc_chain_run(GstClcscChain *chain, const GstClcscFrame *in, const GstClcscFrame *out, gint band,
                         gint n_bands)
{
  GstClcscPlane planes[GST_VIDEO_MAX_PLANES] = {0};

  take_field(chain->steps.in, in, chain->source_field);
  take_field(planes, out, chain->steps.field);
  for (guint i = 0; i < chain->steps.all->len; i++)
    gst_clcsc_step_forget(chain->steps.all->pdata[i]);
  gint64 rows = planes[0].rows;
  gst_clcsc_writer_run(chain->writer, planes, (gint)(rows * band / n_bands), (gint)(rows * (band + 1) / n_bands));
}

void gst_clcsc_filters_clear(GstClcscFilters *filters)
{
  for (gint i = 0; i < 8; i++)
    gst_clcsc_filter_clear(&filters->at[i / 4][i / 2 % 2][i % 2]);
  gst_clcsc_filter_clear(&filters->second[HORIZONTAL]);
  gst_clcsc_filter_clear(&filters->second[VERTICAL]);
  *filters = (GstClcscFilters){0};
}
