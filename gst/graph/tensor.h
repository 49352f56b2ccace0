/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a conversion ends when its output is a tensor. */
#pragma once

#include "operation.h"
#include "options.h"

/* Whether `mean` and `std` suit the tensor. Fails with GST_CLCSC_ERROR_SETTINGS. */
gboolean gst_clcsc_tensor_check_options(const GstVideoInfo *out, const GstClcscOptions *options, GError **error);

/* Appends what takes 8-bit code values, not yet rounded, to the tensor's values. For video that is nothing. */
void gst_clcsc_tensor_append_operations(GstClcscOperations *operations, const GstVideoInfo *out,
                                        const GstClcscOptions *options);

/* What a pass writes for a colour, which is R'G'B' from 0 to 1: code values, or the bits of floats. */
IntRow gst_clcsc_tensor_codes(const GstVideoInfo *out, const GstClcscOptions *options, const gdouble rgb[3]);
