/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A conversion as plain data: two formats, and the list of stages between them. A plan owns nothing, and may be copied.
 */
#pragma once

#include "geometry.h"
#include "image/chroma.h"
#include "image/layout.h"
#include "image/video-info.h"
#include "stage.h"

typedef struct {
  GstVideoInfo in_info, out_info;
  Turn turn;
  GstClcscLayout stored, in, out; /* the input in its buffer, the input after the turn, and the output */
  gboolean has_in_layout, has_out_layout;
  GstClcscStages stages;
  const char *missing; /* a format or an option that no stage has, or NULL */
} GstClcscPlan;

/* Whether input frames are valid output frames as they are. */
gboolean gst_clcsc_plan_is_passthrough(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

void gst_clcsc_plan_init(GstClcscPlan *plan, const GstVideoInfo *in, const GstVideoInfo *out,
                         const GstClcscOptions *options);

/* Makes the plan anew for other options, at little cost. */
void gst_clcsc_plan_set_options(GstClcscPlan *plan, const GstClcscOptions *options);

/* Fails with GST_CLCSC_ERROR_UNSUPPORTED if the stages lack a format or an option. They must not be run then. */
gboolean gst_clcsc_plan_check(const GstClcscPlan *plan, GError **error);

/* NULL if the plan has no such stage. */
const GstClcscStage *gst_clcsc_plan_find(const GstClcscPlan *plan, GstClcscStageType type);

static inline gboolean gst_clcsc_plan_has_rgb_stages(const GstClcscPlan *plan)
{
  return gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_TO_RGB) != NULL;
}

/* Whether the input has alpha, and an R'G'B' stage looks at it. */
gboolean gst_clcsc_plan_stages_read_alpha(const GstClcscPlan *plan);

/* The input's chroma grid after the turn. Along a mirrored axis it holds only for a length of whole samples. */
GstClcscGrid gst_clcsc_plan_in_grid(const GstClcscPlan *plan, Axis axis, GstClcscField field);

/* Whether chroma leaves its grid along `axis`, in a frame that is not scaled. */
gboolean gst_clcsc_plan_moves_chroma(const GstClcscPlan *plan, Axis axis);

/* Whether component `o` of the matrix's result can depend on component `i`, in any plan that has the same stages. */
gboolean gst_clcsc_plan_uses(const GstClcscPlan *plan, gint o, gint i);

/* Whether a frame needs the scale stage: for its crop, size or borders, or to shift its chroma. */
gboolean gst_clcsc_plan_scales(const GstClcscPlan *plan, const GstClcscGeometry *geometry);

/* A line for each stage. */
char *gst_clcsc_plan_to_string(const GstClcscPlan *plan);
