/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the scale stage filters, and in what order. Every back end must follow this, to give the same bits. */
#pragma once

#include "plan.h"

/* Whether the matrix is applied between the two filters. From RGB to subsampled YUV that leaves less for the second. */
gboolean gst_clcsc_scaling_has_matrix_between(const GstClcscPlan *plan);

/* Whether component `c` is needed on the output's chroma grid, or else on its luma grid. Unless `luma_uses_chroma`,
 * a matrix from YUV to YUV does without chroma on the luma grid. */
gboolean gst_clcsc_scaling_needs(const GstClcscPlan *plan, gboolean to_chroma, gint c, gboolean luma_uses_chroma);

Axis gst_clcsc_scaling_first_axis(const GstClcscGeometry *geometry);

/* R'G'B' stages need whole pixels, so a plan that has them scales only to the luma grid, and takes chroma down at the
 * end. If some of those stages come before the scaling, the scaler runs twice: first to crop and take chroma up at the
 * same size, and after those stages for the size. */
typedef struct {
  GstClcscGeometry first, second; /* with R'G'B' stages, each target is the whole of a picture that has no borders */
  gint stages_before;             /* the R'G'B' stages between the two; 0 if there is no second */
} GstClcscScalingOrder;

GstClcscScalingOrder gst_clcsc_scaling_order(const GstClcscPlan *plan, const GstClcscGeometry *geometry);
