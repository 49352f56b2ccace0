/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernel-arguments.h"

#include "graph/filter.h"
#include "scaler-tables.h"

#define COPY_RGB_STAGE(NAME, name, Parameters, function)                                                               \
  if (stage->type == GST_CLCSC_STAGE_##NAME)                                                                           \
    arguments->rgb.name = stage->name;

static WholeChromaWeights in_whole_numbers(const ChromaWeights *weights, const GstClcscPlan *plan, Axis axis)
{
  gfloat up = (gfloat)(1 << UP_BITS(plan->in.chroma_factor[axis], axis)),
         down = (gfloat)(1 << DOWN_BITS(plan->out.chroma_factor[axis]));
  WholeChromaWeights whole;

  for (gint i = 0; i < 16; i++)
    whole.up[i / 4].at[i % 4] = (gint)(weights->up[i / 4].at[i % 4] * up);
  for (gsize i = 0; i < G_N_ELEMENTS(whole.down); i++)
    whole.down[i] = (gint)(weights->down[i] * down);
  return whole;
}

static void describe_stages(Arguments *arguments, const GstClcscPlan *plan, GstClcscField field)
{
  for (const GstClcscStage *stage = plan->stages.at; stage < plan->stages.at + plan->stages.count; stage++) {
    for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
      ChromaWeights *weights = axis == VERTICAL ? &arguments->vertical : &arguments->horizontal;
      if (stage->type == GST_CLCSC_STAGE_CHROMA_UP)
        gst_clcsc_chroma_weigh_up(weights, gst_clcsc_plan_in_grid(plan, axis, field), stage->chroma.filtered);
      if (stage->type == GST_CLCSC_STAGE_CHROMA_DOWN)
        gst_clcsc_chroma_weigh_down(weights, gst_clcsc_chroma_grid(&plan->out_info, axis, field),
                                    stage->chroma.filtered);
    }
    RGB_STAGES(COPY_RGB_STAGE)
    if (stage->type == GST_CLCSC_STAGE_SCALE) {
      arguments->border = stage->scale.border;
    } else if (stage->type == GST_CLCSC_STAGE_MATRIX) {
      arguments->matrix = stage->matrix.floats;
      arguments->fixed = stage->matrix.fixed;
      arguments->luma_uses_chroma = stage->matrix.luma_uses_chroma;
    } else if (stage->type == GST_CLCSC_STAGE_ALPHA) {
      arguments->alpha_scale = (gfloat)stage->alpha.scale;
      arguments->alpha_offset = (gfloat)(stage->alpha.offset + GST_CLCSC_ROUNDING);
    }
  }
  arguments->whole_horizontal = in_whole_numbers(&arguments->horizontal, plan, HORIZONTAL);
  arguments->whole_vertical = in_whole_numbers(&arguments->vertical, plan, VERTICAL);
}

/* For a picture at `target` in an output of this size. */
static Arguments describe_output(const GstClcscKernelArguments *all, gint index, gint width, gint height,
                                 const GstVideoRectangle *target)
{
  GstClcscField field = gst_clcsc_scan_field(all->scan, index);
  Arguments arguments = {
      .out_width = width,
      .out_height = all->scan == GST_CLCSC_SCAN_INTERLEAVED ? MAX(gst_clcsc_field_rows(field, height), 1)
                                                            : gst_clcsc_scan_rows(all->scan, height, 1),
      .left = target->x,
      .right = target->x + target->w,
      .top = gst_clcsc_field_rows(field, target->y),
      .bottom = gst_clcsc_field_rows(field, target->y + target->h),
  };

  describe_stages(&arguments, &all->plan, field);
  return arguments;
}

/* Lays out the planes of floats: see kernels/entry/float-planes.cl. Both fields use the same memory. */
static void describe_finish(GstClcscKernelArguments *all, gint index)
{
  const GstClcscScalingOrder *order = &all->order;
  GstClcscField field = gst_clcsc_scan_field(all->scan, index);
  Arguments *finish = &all->finishes[index];
  gboolean horizontal_first = order->stages_before > 0 && gst_clcsc_scaling_first_axis(&order->second) == HORIZONTAL;
  GstVideoRectangle before = order->first.target, after = order->second.target;
  GstVideoRectangle sizes[] = {
      before, {0, 0, horizontal_first ? after.w : before.w, horizontal_first ? before.h : after.h}, after};
  gsize floats = 0;

  *finish = describe_output(all, index, all->plan.out_info.width, all->plan.out_info.height, &all->geometry.target);
  finish->stages_before_scaling = order->stages_before;
  finish->scaling = horizontal_first ? SCALING_HORIZONTAL_FIRST : SCALING_IN_ONE_KERNEL;
  for (gint i = 0; i < (order->stages_before > 0 ? 3 : 1); i++) {
    /* The scaler writes whole blocks, and a CPU's kernels whole vectors. */
    gint pitch = GST_ROUND_UP_16(sizes[i].w + all->tiling.block_width),
         rows = MAX(gst_clcsc_field_rows(field, sizes[i].h), 1);
    finish->floats[2] = finish->floats[i] = (FloatPlanes){(ByteOffset)floats, pitch, sizes[i].w, rows};
    floats += (gsize)pitch * (gsize)rows * (gsize)gst_clcsc_kernel_arguments_float_planes(all);
  }
  all->floats = MAX(all->floats, floats);
  all->fields[index].floats[0] = finish->floats[0];
  if (order->stages_before > 0)
    gst_clcsc_scaler_tables_append_second(all, finish, field);
}

static void describe_field(GstClcscKernelArguments *all, gint index)
{
  const GstVideoInfo *out = &all->plan.out_info;
  const GstVideoRectangle turned = gst_clcsc_geometry_turned_source(&all->geometry), *target = &all->order.first.target;
  gboolean to_floats = all->tables && gst_clcsc_plan_has_rgb_stages(&all->plan);
  Arguments *arguments = &all->fields[index];
  gint rows[2];

  *arguments =
      describe_output(all, index, to_floats ? target->w : out->width, to_floats ? target->h : out->height, target);
  arguments->in_width = turned.x + turned.w;
  arguments->turn = all->geometry.turn;
  if (!all->tables)
    return;
  for (gint grid = 0; grid < 2; grid++)
    rows[grid] =
        all->geometry.turn.transposes
            ? gst_clcsc_divide_up(turned.y + turned.h, grid ? all->plan.in.chroma_factor[VERTICAL] : 1)
            : gst_clcsc_kernel_arguments_field(all, index, (PlaneArguments){.rows = all->in_rows[grid]}, TRUE).rows;
  gst_clcsc_scaler_tables_append(all, arguments, gst_clcsc_scan_field(all->scan, index), rows);
  if (to_floats)
    describe_finish(all, index);
}

gint gst_clcsc_kernel_arguments_float_planes(const GstClcscKernelArguments *all)
{
  return 3 + gst_clcsc_scaling_needs(&all->plan, FALSE, GST_CLCSC_ALPHA, FALSE);
}

void gst_clcsc_kernel_arguments_update(GstClcscKernelArguments *all, const GstClcscFrame *in,
                                       const GstClcscGeometry *geometry)
{
  const GstClcscPlan *plan = &all->plan;
  gint chroma_rows = gst_clcsc_frame_chroma_rows(in, &plan->stored);
  GstClcscScan scan = gst_clcsc_geometry_target_scan(geometry, in->scan);

  if (gst_clcsc_geometry_equal(&all->geometry, geometry) && all->scan == scan && all->in_rows[1] == chroma_rows)
    return;
  all->geometry = *geometry;
  all->scan = scan;
  all->in_rows[0] = in->planes[0].rows;
  all->in_rows[1] = chroma_rows;
  all->n_fields = gst_clcsc_scan_count_fields(scan, plan->out_info.height);

  g_clear_pointer(&all->tables, g_array_unref);
  all->order = (GstClcscScalingOrder){*geometry};
  all->floats = 0;
  if (gst_clcsc_plan_scales(plan, geometry)) {
    all->tables = g_array_new(FALSE, TRUE, sizeof(gint32));
    all->order = gst_clcsc_scaling_order(plan, geometry);
  }
  for (gint index = 0; index < all->n_fields; index++)
    describe_field(all, index);
}

void gst_clcsc_kernel_arguments_set_plan(GstClcscKernelArguments *all, const GstClcscPlan *plan)
{
  const GstClcscStage *before = gst_clcsc_plan_find(&all->plan, GST_CLCSC_STAGE_SCALE);
  const GstClcscStage *after = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE);
  const GstClcscStage *matrix = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX);

  if (before && (!gst_clcsc_filters_alike(&before->scale, &after->scale) ||
                 (matrix && matrix->matrix.luma_uses_chroma != all->fields[0].luma_uses_chroma)))
    all->geometry = (GstClcscGeometry){0};
  all->plan = *plan;
  for (gint index = 0; index < all->n_fields; index++) {
    describe_stages(&all->fields[index], plan, gst_clcsc_scan_field(all->scan, index));
    describe_stages(&all->finishes[index], plan, gst_clcsc_scan_field(all->scan, index));
  }
}

PlaneArguments gst_clcsc_kernel_arguments_field(const GstClcscKernelArguments *all, gint index, PlaneArguments plane,
                                                gboolean input)
{
  /* An input plane with a single row lends it to both fields. */
  if (all->scan != GST_CLCSC_SCAN_INTERLEAVED || (input && plane.rows == 1))
    return plane;
  GstClcscField field = gst_clcsc_scan_field(all->scan, index);
  if (input)
    field = gst_clcsc_geometry_source_field(&all->geometry, field);
  plane.offset += field * plane.stride;
  plane.stride *= 2;
  plane.rows = gst_clcsc_field_rows(field, plane.rows);
  return plane;
}
