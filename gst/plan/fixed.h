/* Fixed-point arithmetic for the commonest conversions: packed 8-bit RGB to and from 8-bit 4:2:0. It lets a CPU work in
 * 16-bit lanes, and stays within the same bound as floats. Every device uses it, so that all give the same bits. */
#pragma once

#include "plan.h"

gboolean gst_clcsc_fixed_applies(const GstClcscPlan *plan);

void gst_clcsc_fixed_describe(const GstClcscPlan *plan, Arguments *arguments);
