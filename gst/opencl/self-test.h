/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Catches a driver that reports success and writes nothing, or nonsense. */
#pragma once

#include "graph/plan.h"
#include "opencl/device/context.h"

/* Converts a few small frames of noise with the plan's own program, and holds them to the back end in C. */
gboolean gst_clcsc_self_test(GstClcscContext *context, cl_program program, const GstClcscPlan *plan, GError **error);
