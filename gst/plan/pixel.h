/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a plan's stages on one pixel, with the arithmetic that the kernels use. */
#pragma once

#include "plan.h"

/* The stages that change values, which are those after the read. */
void gst_clcsc_run_stages(const GstClcscStages *stages, gfloat values[4]);

/* From the code values of a picture in one flat colour to the output's, without rounding or clamping. */
void gst_clcsc_convert_pixel(const GstClcscPlan *plan, gfloat values[4]);
