/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which operations a conversion has, and in what order. */
#pragma once

#include "geometry.h"
#include "operation.h"

/* From the input's code values to the output's, simplified. A crop and borders are no operations. */
GstClcscOperations gst_clcsc_choose_operations(const GstVideoInfo *in, const GstVideoInfo *out,
                                               const GstClcscOptions *options, const GstClcscGeometry *geometry);
