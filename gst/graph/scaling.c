/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "scaling.h"

/* The vertical filter is several times as fast, since neighbouring samples share their weights. */
enum { MOST_GROWTH = 4 };

static GstClcscMatrixPattern pattern_of(const GstClcscPlan *plan)
{
  const GstClcscStage *stage = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX);

  return stage ? stage->matrix.pattern : GST_CLCSC_MATRIX_IDENTITY;
}

gboolean gst_clcsc_scaling_has_matrix_between(const GstClcscPlan *plan)
{
  return pattern_of(plan) == GST_CLCSC_MATRIX_FULL && plan->in.n_components > 1 &&
         !gst_clcsc_plan_has_rgb_stages(plan) && !gst_clcsc_format_is_subsampled(plan->in.format) &&
         gst_clcsc_format_is_subsampled(plan->out.format);
}

gboolean gst_clcsc_scaling_needs(const GstClcscPlan *plan, gboolean to_chroma, gint c, gboolean luma_uses_chroma)
{
  gboolean subsampled = gst_clcsc_format_is_subsampled(plan->out.format);

  if (c >= plan->in.n_components || (to_chroma && !subsampled))
    return FALSE;
  if (c == GST_CLCSC_ALPHA)
    return !to_chroma && (plan->out.n_components > GST_CLCSC_ALPHA || gst_clcsc_plan_stages_read_alpha(plan));
  if (gst_clcsc_plan_has_rgb_stages(plan))
    return !to_chroma;
  if (gst_clcsc_scaling_has_matrix_between(plan))
    return to_chroma == (c > 0);

  gboolean for_chroma =
      plan->out.n_components > 1 && (gst_clcsc_plan_uses(plan, 1, c) || gst_clcsc_plan_uses(plan, 2, c));
  gboolean for_luma = gst_clcsc_plan_uses(plan, 0, c) &&
                      (c == 0 || luma_uses_chroma || pattern_of(plan) != GST_CLCSC_MATRIX_YUV_TO_YUV);
  return to_chroma ? for_chroma : for_luma || (for_chroma && !subsampled);
}

/* Vertical, unless the picture between the two filters would be far larger than the input and the output together.
 * The other order's is then smaller than either, so the time is always linear in the pixels. */
Axis gst_clcsc_scaling_first_axis(const GstClcscGeometry *geometry)
{
  const GstVideoRectangle turned = gst_clcsc_geometry_turned_source(geometry), *in = &turned, *out = &geometry->target;
  gint64 between = (gint64)in->w * out->h, ends = (gint64)in->w * in->h + (gint64)out->w * out->h;

  return between > MOST_GROWTH * ends ? HORIZONTAL : VERTICAL;
}

GstClcscScalingOrder gst_clcsc_scaling_order(const GstClcscPlan *plan, const GstClcscGeometry *geometry)
{
  GstVideoRectangle turned = gst_clcsc_geometry_turned_source(geometry);
  GstVideoRectangle before = {0, 0, turned.w, turned.h}, after = {0, 0, geometry->target.w, geometry->target.h};

  if (!gst_clcsc_plan_has_rgb_stages(plan))
    return (GstClcscScalingOrder){*geometry};

  /* Unless the scaling has a place among the stages, they run wherever there are fewer pixels. */
  gint place = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE)->scale.rgb_stages_before;
  if ((before.w == after.w && before.h == after.h) || (place == 0 && gst_clcsc_geometry_reduces(geometry)))
    return (GstClcscScalingOrder){{geometry->source, after, geometry->turn, geometry->swaps_fields}};

  /* Each field needs a row. */
  before.h = MAX(before.h, GST_VIDEO_INFO_IS_INTERLACED(&plan->in_info) ? 2 : 1);
  return (GstClcscScalingOrder){{geometry->source, before, geometry->turn, geometry->swaps_fields},
                                {before, after},
                                place > 0 ? place : GST_CLCSC_N_STAGE_TYPES};
}
