/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fixed-point arithmetic for the commonest conversions: packed 8-bit RGB to and from 8-bit 4:2:0. It lets a CPU work in
 * 16-bit lanes, and stays within the same bound as floats. Every device uses it, so that all give the same bits. */
#pragma once

#include "plan.h"

/* Makes `matrix`, which goes the whole way between the plan's formats, a fixed-point one if that applies. */
void gst_clcsc_fixed_point_choose(GstClcscMatrixStage *matrix, const GstClcscPlan *plan,
                                  const GstClcscOptions *options);
