/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the last pass ends: the matrix, alpha, dither and borders. */
#pragma once

#include "pass.h"

/* Takes the last matrix off `operations`, and returns a pass that has only what makes the output's code values.
 *
 * It also has the `chroma_centre` for the first pass. With chroma centred on zero, grey stays exactly grey whatever the
 * rounding of the coefficients. The first matrix is changed to match. */
GstClcscPass gst_clcsc_describe_output(GstClcscOperations *operations, const GstVideoInfo *in, const GstVideoInfo *out,
                                       const GstClcscOptions *options);

/* Whether `dither` has any effect: the output has fewer bits than the input. */
gboolean gst_clcsc_loses_depth(const GstVideoInfo *in, const GstVideoInfo *out);
