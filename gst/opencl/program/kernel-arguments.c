/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernel-arguments.h"

#include "plan/filter.h"

/* Added before the kernels truncate. */
#define ROUNDING 0.5

static GstClcscField field_of(const GstClcscKernelArguments *all, gint index)
{
  return all->scan == GST_CLCSC_SCAN_INTERLEAVED ? (GstClcscField)index : (GstClcscField)all->scan;
}

#define COPY_RGB_STAGE(NAME, name, Parameters, function)                                                               \
  if (stage->type == GST_CLCSC_STAGE_##NAME)                                                                           \
    arguments->rgb.name = stage->name;

static void describe_stages(Arguments *arguments, const GstClcscPlan *plan, GstClcscField field)
{
  for (const GstClcscStage *stage = plan->stages.at; stage < plan->stages.at + plan->stages.count; stage++) {
    for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
      ChromaWeights *weights = axis == VERTICAL ? &arguments->vertical : &arguments->horizontal;
      if (stage->type == GST_CLCSC_STAGE_CHROMA_UP)
        gst_clcsc_chroma_weigh_up(weights, gst_clcsc_chroma_grid(&plan->in_info, axis, field), stage->chroma.filtered);
      if (stage->type == GST_CLCSC_STAGE_CHROMA_DOWN)
        gst_clcsc_chroma_weigh_down(weights, gst_clcsc_chroma_grid(&plan->out_info, axis, field),
                                    stage->chroma.filtered);
    }
    RGB_STAGES(COPY_RGB_STAGE)
    if (stage->type == GST_CLCSC_STAGE_SCALE) {
      arguments->border = stage->scale.border;
    } else if (stage->type == GST_CLCSC_STAGE_MATRIX) {
      arguments->matrix = gst_clcsc_affine_to_floats(stage->matrix.exact, ROUNDING);
      arguments->fixed = stage->matrix.fixed;
      arguments->luma_uses_chroma = stage->matrix.exact.at[0][1] != 0 || stage->matrix.exact.at[0][2] != 0;
    } else if (stage->type == GST_CLCSC_STAGE_ALPHA) {
      arguments->alpha_scale = (gfloat)stage->alpha.scale;
      arguments->alpha_offset = (gfloat)(stage->alpha.offset + ROUNDING);
    }
  }
}

static void describe_lines(GstClcscKernelArguments *all, Arguments *arguments)
{
  const GstClcscLayout *in = &all->plan.in, *out = &all->plan.out;
  gint factor = in->chroma_factor[HORIZONTAL], width = all->tiling.block_width, height = all->tiling.block_height;
  gint read_width = GST_ROUND_UP_N(gst_clcsc_divide_up(arguments->in_width, factor), TAP_GROUP) * factor;
  gint components = out->n_components == 4 ? in->n_components : MIN(in->n_components, 3);

  arguments->in_blocks = gst_clcsc_divide_up(read_width, width);
  arguments->in_line = GST_ROUND_UP_16(arguments->in_blocks * width);
  arguments->out_line = GST_ROUND_UP_16(gst_clcsc_divide_up(arguments->out_width, width) * width);
  all->line_rows = height + (gst_clcsc_format_is_subsampled(out->format) ? height / out->chroma_factor[VERTICAL] : 0);
  all->line_bytes = sizeof(gfloat) * (gsize)(all->line_rows * components * (arguments->in_line + arguments->out_line));
}

/* Appends a filter to the tables, padded to whole vectors with samples that have no weight. */
static FilterArguments append_filter(GstClcscKernelArguments *all, const GstClcscFilterRequest *request)
{
  g_auto(GstClcscFilter) filter = gst_clcsc_filter_design(&all->plan, &all->geometry, request);
  gint start = GST_ROUND_DOWN_N(filter.start, FLOAT_LANES), used = (gint)all->tables->len;
  gint count = GST_ROUND_UP_N(filter.start + filter.count, FLOAT_LANES) - start;

  g_array_set_size(all->tables, (guint)(used + count + count * filter.taps));
  for (gint i = 0, x = filter.start - start; i < filter.count; i++, x++) {
    g_array_index(all->tables, gint32, used + x) = filter.firsts[i];
    for (gint t = 0; t < filter.taps; t++) {
      gint place = request->axis == HORIZONTAL ? HORIZONTAL_WEIGHT(x, t, filter.taps) : x * filter.taps + t;
      g_array_index(all->tables, gfloat, used + count + place) = filter.weights[i * filter.taps + t];
    }
  }
  return (FilterArguments){start, count, .firsts = used, .weights = used + count, .taps = filter.taps};
}

/* There is a filter on each axis from each of the input's grids, luma and chroma, to each of the output's. */
static void describe_filters(GstClcscKernelArguments *all, gint index)
{
  Arguments *arguments = &all->fields[index];

  for (gint from = 0; from <= gst_clcsc_format_is_subsampled(all->plan.in.format); from++) {
    gint rows = gst_clcsc_kernel_arguments_field(all, index, (PlaneArguments){.rows = all->in_rows[from]}, TRUE).rows;
    for (gint to = 0; to <= gst_clcsc_format_is_subsampled(all->plan.out.format); to++) {
      arguments->horizontal_filters[from].at[to] =
          append_filter(all, &(GstClcscFilterRequest){HORIZONTAL, from, to, GST_CLCSC_FIELD_NONE});
      arguments->vertical_filters[from].at[to] =
          append_filter(all, &(GstClcscFilterRequest){VERTICAL, from, to, field_of(all, index), rows});
    }
  }
}

static void describe_field(GstClcscKernelArguments *all, gint index)
{
  const GstVideoInfo *out = &all->plan.out_info;
  const GstVideoRectangle *source = &all->geometry.source, *target = &all->geometry.target;
  GstClcscField field = field_of(all, index);
  gboolean interleaved = all->scan == GST_CLCSC_SCAN_INTERLEAVED;

  all->fields[index] = (Arguments){
      .in_width = source->x + source->w,
      .out_width = out->width,
      .out_height = interleaved ? gst_clcsc_field_rows(field, out->height) : GST_VIDEO_INFO_FIELD_HEIGHT(out),
      .left = target->x,
      .right = target->x + target->w,
      .top = gst_clcsc_field_rows(field, target->y),
      .bottom = gst_clcsc_field_rows(field, target->y + target->h),
  };
  describe_stages(&all->fields[index], &all->plan, field);
  if (all->tables) {
    describe_lines(all, &all->fields[index]);
    describe_filters(all, index);
  }
}

void gst_clcsc_kernel_arguments_update(GstClcscKernelArguments *all, const GstClcscFrame *in,
                                       const GstClcscGeometry *geometry)
{
  const GstClcscPlan *plan = &all->plan;
  gint chroma_rows = in->planes[plan->in.components[MIN(1, plan->in.n_components - 1)].plane].rows;

  if (gst_clcsc_geometry_equal(&all->geometry, geometry) && all->scan == in->scan && all->in_rows[1] == chroma_rows)
    return;
  all->geometry = *geometry;
  all->scan = in->scan;
  all->in_rows[0] = in->planes[0].rows;
  all->in_rows[1] = chroma_rows;
  all->n_fields = in->scan == GST_CLCSC_SCAN_INTERLEAVED ? MIN(2, plan->out_info.height) : 1;

  g_clear_pointer(&all->tables, g_array_unref);
  if (gst_clcsc_plan_scales(plan, geometry))
    all->tables = g_array_new(FALSE, TRUE, sizeof(gint32));
  for (gint index = 0; index < all->n_fields; index++)
    describe_field(all, index);
}

void gst_clcsc_kernel_arguments_set_plan(GstClcscKernelArguments *all, const GstClcscPlan *plan)
{
  const GstClcscStage *before = gst_clcsc_plan_find(&all->plan, GST_CLCSC_STAGE_SCALE);
  const GstClcscStage *after = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE);

  if (before && !gst_clcsc_filters_alike(&before->scale, &after->scale))
    all->geometry = (GstClcscGeometry){0};
  all->plan = *plan;
  for (gint index = 0; index < all->n_fields; index++)
    describe_stages(&all->fields[index], plan, field_of(all, index));
}

PlaneArguments gst_clcsc_kernel_arguments_field(const GstClcscKernelArguments *all, gint index, PlaneArguments plane,
                                                gboolean input)
{
  /* An input plane with a single row lends it to both fields. */
  if (all->scan != GST_CLCSC_SCAN_INTERLEAVED || (input && plane.rows == 1))
    return plane;
  plane.offset += index * plane.stride;
  plane.stride *= 2;
  plane.rows = gst_clcsc_field_rows((GstClcscField)index, plane.rows);
  return plane;
}
