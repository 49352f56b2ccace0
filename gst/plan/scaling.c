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
         !gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_TO_RGB) && !gst_clcsc_format_is_subsampled(plan->in.format) &&
         gst_clcsc_format_is_subsampled(plan->out.format);
}

gboolean gst_clcsc_scaling_needs(const GstClcscPlan *plan, gboolean to_chroma, gint c, gboolean luma_uses_chroma)
{
  gboolean subsampled = gst_clcsc_format_is_subsampled(plan->out.format);

  if (c >= plan->in.n_components || (to_chroma && !subsampled))
    return FALSE;
  if (c == GST_CLCSC_ALPHA)
    return !to_chroma && plan->out.n_components > GST_CLCSC_ALPHA;
  if (gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_TO_RGB))
    return TRUE;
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
