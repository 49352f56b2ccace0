/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "bands.h"

/* Runs a pass whose matrix is in fixed point. Each pixel goes from the input to the output in one step. */
void gst_clcsc_convert_in_fixed_point(GstClcscRunner *runner, const GstClcscTask *task);
