/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a plan's stages on one pixel, with the arithmetic that the kernels use. */
#pragma once

#include "plan.h"

/* The stages that change values, which are those after the read. */
void gst_clcsc_run_stages(const GstClcscStages *stages, gfloat values[4]);
