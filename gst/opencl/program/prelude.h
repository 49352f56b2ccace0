/* Specialises the kernels for a plan. */
#pragma once

#include "tiling.h"

/* The program's build options: numbers only, and none that comes from a size, a stride or a coefficient. */
char *gst_clcsc_plan_build_options(const GstClcscPlan *plan, GstClcscWorkItem work_item);
