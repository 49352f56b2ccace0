/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "graph/pixel.h"

/* From the code values of a picture in one flat colour to the output's, without rounding or clamping. */
static inline void convert_pixel(const GstClcscPlan *plan, gfloat values[4])
{
  const GstClcscStage *read = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_READ);

  /* Grey has no chroma, which is the same as chroma at its centre. */
  for (gint c = 1; c < GST_CLCSC_ALPHA; c++)
    values[c] = c < plan->in.n_components ? values[c] - (gfloat)read->chroma_centre : 0;
  gst_clcsc_run_stages(&plan->stages, values);
}
