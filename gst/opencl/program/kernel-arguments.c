/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernel-arguments.h"

#include "plan/filter.h"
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

static void describe_field(GstClcscKernelArguments *all, gint index)
{
  const GstVideoInfo *out = &all->plan.out_info;
  const GstVideoRectangle turned = gst_clcsc_geometry_turned_source(&all->geometry), *target = &all->geometry.target;
  GstClcscField field = gst_clcsc_scan_field(all->scan, index);
  gboolean interleaved = all->scan == GST_CLCSC_SCAN_INTERLEAVED;

  all->fields[index] = (Arguments){
      .in_width = turned.x + turned.w,
      .turn = all->geometry.turn,
      .out_width = out->width,
      .out_height = interleaved ? gst_clcsc_field_rows(field, out->height) : GST_VIDEO_INFO_FIELD_HEIGHT(out),
      .left = target->x,
      .right = target->x + target->w,
      .top = gst_clcsc_field_rows(field, target->y),
      .bottom = gst_clcsc_field_rows(field, target->y + target->h),
  };
  describe_stages(&all->fields[index], &all->plan, field);
  if (all->tables) {
    gint rows[2];
    for (gint grid = 0; grid < 2; grid++)
      rows[grid] =
          all->geometry.turn.transposes
              ? gst_clcsc_divide_up(turned.y + turned.h, grid ? all->plan.in.chroma_factor[VERTICAL] : 1)
              : gst_clcsc_kernel_arguments_field(all, index, (PlaneArguments){.rows = all->in_rows[grid]}, TRUE).rows;
    gst_clcsc_scaler_tables_append(all, &all->fields[index], field, rows);
  }
}

void gst_clcsc_kernel_arguments_update(GstClcscKernelArguments *all, const GstClcscFrame *in,
                                       const GstClcscGeometry *geometry)
{
  const GstClcscPlan *plan = &all->plan;
  gint chroma_rows = gst_clcsc_frame_chroma_rows(in, &plan->stored);

  if (gst_clcsc_geometry_equal(&all->geometry, geometry) && all->scan == in->scan && all->in_rows[1] == chroma_rows)
    return;
  all->geometry = *geometry;
  all->scan = in->scan;
  all->in_rows[0] = in->planes[0].rows;
  all->in_rows[1] = chroma_rows;
  all->n_fields = gst_clcsc_scan_count_fields(in->scan, plan->out_info.height);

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
  const GstClcscStage *matrix = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX);

  if (before && (!gst_clcsc_filters_alike(&before->scale, &after->scale) ||
                 (matrix && matrix->matrix.luma_uses_chroma != all->fields[0].luma_uses_chroma)))
    all->geometry = (GstClcscGeometry){0};
  all->plan = *plan;
  for (gint index = 0; index < all->n_fields; index++)
    describe_stages(&all->fields[index], plan, gst_clcsc_scan_field(all->scan, index));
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
