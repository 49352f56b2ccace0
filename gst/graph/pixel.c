/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pixel.h"

#include "kernels/arithmetic.h"

#define RUN_RGB_STAGE(NAME, name, Parameters, function)                                                                \
  if (stage->type == GST_CLCSC_STAGE_##NAME)                                                                           \
    LANES(function)(&stage->name, values);

/* The stages that are not named here do nothing to a flat colour. */
void gst_clcsc_run_stages(const GstClcscStages *stages, gfloat values[4])
{
  for (const GstClcscStage *stage = stages->at; stage < stages->at + stages->count; stage++) {
    RGB_STAGES(RUN_RGB_STAGE)
    if (stage->type == GST_CLCSC_STAGE_MATRIX) {
      Matrix matrix = gst_clcsc_affine_to_floats(stage->matrix.exact, 0);
      LANES(transform)(&matrix, values);
    }
    if (stage->type == GST_CLCSC_STAGE_ALPHA)
      values[GST_CLCSC_ALPHA] = (gfloat)(values[GST_CLCSC_ALPHA] * stage->alpha.scale + stage->alpha.offset);
  }
}
