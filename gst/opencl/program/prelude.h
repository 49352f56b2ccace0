/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Specialises the kernels for a plan: the prelude is a list of named constants that goes in front of their source. */
#pragma once

#include "tiling.h"

/* Nothing in it comes from a size, a stride or a coefficient. Plans with equal preludes share a program. */
char *gst_clcsc_prelude_new(const GstClcscPlan *plan, GstClcscWorkItem work_item);
