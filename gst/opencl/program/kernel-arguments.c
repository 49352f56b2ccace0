#include "kernel-arguments.h"

#include "plan/filter.h"
#include <string.h>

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
      memcpy(arguments->border, stage->scale.border, sizeof arguments->border);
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

static gint count_grids(const GstVideoInfo *info)
{
  return gst_clcsc_format_is_subsampled(info->finfo) ? 2 : 1;
}

static GstClcscExtent extent(const GstVideoRectangle *area, const GstVideoInfo *info, gboolean chroma, Axis axis,
                             GstClcscField field)
{
  return (GstClcscExtent){axis == VERTICAL ? area->y : area->x, axis == VERTICAL ? area->h : area->w,
                          chroma ? gst_clcsc_chroma_grid(info, axis, field) : (GstClcscGrid){1, 0}};
}

static gboolean keeps_size(const GstClcscGeometry *geometry)
{
  return geometry->source.w == geometry->target.w && geometry->source.h == geometry->target.h;
}

static void describe_lines(GstClcscKernelArguments *all, Arguments *arguments, const GstClcscPlan *plan,
                           GstClcscTiling tiling)
{
  gint factor = gst_clcsc_format_chroma_factor(plan->in.format, HORIZONTAL);
  gint read_width = GST_ROUND_UP_N(gst_clcsc_divide_up(arguments->in_width, factor), TAP_GROUP) * factor;
  gint components = plan->out.n_components == 4 ? plan->in.n_components : MIN(plan->in.n_components, 3);

  arguments->in_blocks = gst_clcsc_divide_up(read_width, tiling.block_width);
  arguments->in_line = GST_ROUND_UP_16(arguments->in_blocks * tiling.block_width);
  arguments->out_line =
      GST_ROUND_UP_16(gst_clcsc_divide_up(arguments->out_width, tiling.block_width) * tiling.block_width);
  all->line_rows = tiling.block_height;
  if (count_grids(&plan->out_info) == 2)
    all->line_rows += tiling.block_height / gst_clcsc_format_chroma_factor(plan->out.format, VERTICAL);
  all->line_bytes = sizeof(gfloat) * (gsize)(all->line_rows * components * (arguments->in_line + arguments->out_line));
}

/* Appends a filter to the tables, padded to whole vectors with samples that have no weight. */
static FilterArguments append_filter(GArray *words, const GstClcscFilterRequest *request, const GstClcscPlan *plan)
{
  g_auto(GstClcscFilter) filter =
      gst_clcsc_filter_design(request, &gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE)->scale);
  gint start = GST_ROUND_DOWN_N(filter.start, FLOAT_LANES),
       count = GST_ROUND_UP_N(filter.start + filter.count, FLOAT_LANES) - start;
  FilterArguments placed = {start, count, (gint)words->len, (gint)words->len + count, filter.taps};

  g_array_set_size(words, (guint)(placed.weights + count * filter.taps));
  for (gint i = 0, x = filter.start - start; i < filter.count; i++, x++) {
    g_array_index(words, gint32, placed.firsts + x) = filter.firsts[i];
    for (gint t = 0; t < filter.taps; t++) {
      gint place = request->axis == HORIZONTAL ? HORIZONTAL_WEIGHT(x, t, filter.taps) : x * filter.taps + t;
      g_array_index(words, gfloat, placed.weights + place) = filter.weights[i * filter.taps + t];
    }
  }
  return placed;
}

static void describe_filters(const GstClcscKernelArguments *all, gint index, GstClcscField field,
                             const GstClcscPlan *plan, GArray *words, Arguments *arguments)
{
  const GstClcscGeometry *geometry = &all->geometry;

  for (gint from = 0; from < count_grids(&plan->in_info); from++) {
    PlaneArguments plane =
        gst_clcsc_kernel_arguments_field(all, index, (PlaneArguments){.rows = all->in_rows[from]}, TRUE);
    for (gint to = 0; to < count_grids(&plan->out_info); to++) {
      for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
        GstClcscFilterRequest request = {axis, extent(&geometry->source, &plan->in_info, from, axis, field),
                                         extent(&geometry->target, &plan->out_info, to, axis, field),
                                         axis == VERTICAL ? field : GST_CLCSC_FIELD_NONE, keeps_size(geometry)};
        gint columns = gst_clcsc_divide_up(arguments->in_width, request.from.grid.factor);
        request.available = axis == VERTICAL ? plane.rows : GST_ROUND_UP_N(columns, TAP_GROUP);
        (axis == VERTICAL ? arguments->vertical_filters : arguments->horizontal_filters)[from].at[to] =
            append_filter(words, &request, plan);
      }
    }
  }
}

/* `words` is NULL for a plain conversion. */
static void describe_field(GstClcscKernelArguments *all, gint index, const GstClcscPlan *plan, GstClcscTiling tiling,
                           GArray *words)
{
  gboolean interleaved = all->scan == GST_CLCSC_SCAN_INTERLEAVED;
  GstClcscField field = field_of(all, index);
  const GstVideoRectangle *source = &all->geometry.source, *target = &all->geometry.target;
  Arguments *arguments = &all->fields[index];

  *arguments = (Arguments){
      .in_width = source->x + source->w,
      .out_width = plan->out_info.width,
      .out_height = interleaved ? gst_clcsc_field_rows(field, plan->out_info.height)
                                : GST_VIDEO_INFO_FIELD_HEIGHT(&plan->out_info),
      .left = target->x,
      .right = target->x + target->w,
      .top = gst_clcsc_field_rows(field, target->y),
      .bottom = gst_clcsc_field_rows(field, target->y + target->h),
  };
  describe_stages(arguments, plan, field);
  if (words) {
    describe_lines(all, arguments, plan, tiling);
    describe_filters(all, index, field, plan, words, arguments);
  }
}

void gst_clcsc_kernel_arguments_update(GstClcscKernelArguments *all, const GstClcscPlan *plan, GstClcscTiling tiling,
                                       const GstClcscFrame *in, const GstClcscGeometry *geometry)
{
  GstVideoRectangle whole = {0, 0, plan->out_info.width, plan->out_info.height};
  GstClcscGeometry plain = {whole, whole};
  gint chroma_rows = in->planes[plan->in.components[MIN(1, plan->in.n_components - 1)].plane].rows;

  if (gst_clcsc_geometry_equal(&all->geometry, geometry) && all->scan == in->scan && all->in_rows[1] == chroma_rows)
    return;
  gst_clcsc_kernel_arguments_clear(all);
  *all =
      (GstClcscKernelArguments){.geometry = *geometry, .scan = in->scan, .in_rows = {in->planes[0].rows, chroma_rows}};
  all->n_fields = in->scan == GST_CLCSC_SCAN_INTERLEAVED ? MIN(2, whole.h) : 1;

  gboolean shifts_chroma = !gst_clcsc_plan_moves_chroma(plan, HORIZONTAL) &&
                           !gst_clcsc_chroma_grids_match(&plan->in_info, &plan->out_info, HORIZONTAL);
  GArray *words =
      gst_clcsc_geometry_equal(geometry, &plain) && !shifts_chroma ? NULL : g_array_new(FALSE, TRUE, sizeof(gint32));
  for (gint index = 0; index < all->n_fields; index++)
    describe_field(all, index, plan, tiling, words);
  if (words) {
    gsize size = words->len * sizeof(gint32);
    all->tables = g_bytes_new_take(g_array_free(words, FALSE), size);
  }
}

static gboolean filters_alike(const GstClcscScaleStage *a, const GstClcscScaleStage *b)
{
  return a->method == b->method && a->envelope == b->envelope && a->sharpness == b->sharpness &&
         a->sharpen == b->sharpen && a->chroma_mode == b->chroma_mode;
}

void gst_clcsc_kernel_arguments_replan(GstClcscKernelArguments *all, const GstClcscPlan *old, const GstClcscPlan *plan)
{
  const GstClcscStage *before = gst_clcsc_plan_find(old, GST_CLCSC_STAGE_SCALE);

  for (gint index = 0; index < all->n_fields; index++)
    describe_stages(&all->fields[index], plan, field_of(all, index));
  if (before && !filters_alike(&before->scale, &gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE)->scale))
    all->geometry = (GstClcscGeometry){0};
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

void gst_clcsc_kernel_arguments_clear(GstClcscKernelArguments *all)
{
  g_clear_pointer(&all->tables, g_bytes_unref);
}
