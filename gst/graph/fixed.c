/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "fixed.h"

#include "light.h"
#include <math.h>

static gboolean is_packed_rgb(const GstClcscLayout *layout)
{
  return GST_VIDEO_FORMAT_INFO_IS_RGB(layout->format) && layout->n_planes == 1 && layout->word_bytes == 1 &&
         layout->format->bits == 8 && layout->groups[0].pixels == 1 && layout->groups[0].bytes <= 4;
}

static GstClcscGrid yuv_grid(const GstClcscPlan *plan, Axis axis)
{
  return GST_VIDEO_INFO_IS_RGB(&plan->in_info) ? gst_clcsc_chroma_grid(&plan->out_info, axis, GST_CLCSC_FIELD_NONE)
                                               : gst_clcsc_plan_in_grid(plan, axis, GST_CLCSC_FIELD_NONE);
}

static gboolean is_common_yuv(const GstClcscLayout *layout, const GstClcscPlan *plan)
{
  GstClcscGrid horizontal = yuv_grid(plan, HORIZONTAL), vertical = yuv_grid(plan, VERTICAL);
  /* The commonest siting has any phase after a turn. Elsewhere, the 16-bit lanes are faster for knowing this one. */
  gboolean turns_chroma = layout == &plan->in && gst_clcsc_turn_moves(&plan->turn);

  return layout->n_components == 3 && layout->format->bits == 8 && layout->groups[0].bytes == 1 &&
         layout->groups[1].bytes == (layout->n_planes == 2 ? 2 : 1) && horizontal.factor == 2 && vertical.factor == 2 &&
         (vertical.phase == 0.5 || turns_chroma);
}

static gboolean applies(const GstClcscPlan *plan, const GstClcscOptions *options)
{
  GstClcscAffine primaries =
      gst_clcsc_light_primaries(&plan->in_info.colorimetry, &plan->out_info.colorimetry, options);

  return plan->has_in_layout && plan->has_out_layout && !GST_VIDEO_INFO_IS_INTERLACED(&plan->in_info) &&
         options->chroma_mode == GST_VIDEO_CHROMA_MODE_FULL && options->matrix_mode == GST_VIDEO_MATRIX_MODE_FULL &&
         gst_clcsc_affine_is_identity(&primaries) &&
         ((is_packed_rgb(&plan->in) && is_common_yuv(&plan->out, plan)) ||
          (is_common_yuv(&plan->in, plan) && is_packed_rgb(&plan->out)));
}

static gint to_fixed(gdouble value, gint bits)
{
  return (gint)lround(ldexp(value, bits));
}

/* Each offset rounds, and cancels the coefficients' errors at mid-grey. */
static void describe_from_rgb(const GstClcscAffine *matrix, IntRow fixed[3])
{
  for (gint o = 0; o < 3; o++) {
    gdouble offset = matrix->at[o][3] + 0.5;
    for (gint i = 0; i < 3; i++) {
      fixed[o].at[i] = to_fixed(matrix->at[o][i], FROM_RGB_BITS);
      offset += 127.5 * (matrix->at[o][i] - ldexp(fixed[o].at[i], -FROM_RGB_BITS));
    }
    fixed[o].at[3] = to_fixed(offset, FROM_RGB_BITS + (o > 0 ? FILTERED_BITS : 0));
  }
}

/* Luma fills 16 bits and keeps the high half of its product; chroma fills 16 bits and keeps its product less 15. */
static void describe_to_rgb(const GstClcscAffine *matrix, IntRow fixed[3])
{
  const gint luma_bits = TO_RGB_BITS + 8, chroma_bits = TO_RGB_BITS + 7;

  fixed[0].at[0] = to_fixed(matrix->at[0][0], luma_bits);
  fixed[0].at[3] =
      to_fixed(matrix->at[0][3] + 0.5 + 127.5 * (matrix->at[0][0] - ldexp(fixed[0].at[0], -luma_bits)), TO_RGB_BITS);
  for (gint o = 0; o < 3; o++)
    for (gint i = 1; i < 3; i++)
      fixed[o].at[i] = to_fixed(matrix->at[o][i], chroma_bits);
}

void gst_clcsc_fixed_point_choose(GstClcscMatrixStage *matrix, const GstClcscPlan *plan, const GstClcscOptions *options)
{
  gboolean from_rgb = GST_VIDEO_INFO_IS_RGB(&plan->in_info);

  matrix->fixed_point = applies(plan, options);
  if (!matrix->fixed_point)
    return;
  (from_rgb ? describe_from_rgb : describe_to_rgb)(&matrix->exact, matrix->fixed.rows);
  matrix->fixed.cosited_x = yuv_grid(plan, HORIZONTAL).phase == 0;
}
