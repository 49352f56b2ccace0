/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Levels, gains, the user's matrix and the colour balance. Each is only a matrix, which joins those beside it.
 * docs/cameras.md has the arithmetic. */
#pragma once

#include "image/affine.h"
#include "options.h"

/* Sets `sets_levels`, `mixes` and `in_use` by whether the values are other than their defaults. */
void gst_clcsc_grading_note_use(GstClcscOptions *options);

/* Whether there is a correction for such input. YUV has no levels to set. */
gboolean gst_clcsc_grading_corrects(const GstVideoInfo *in, const GstClcscOptions *options);

/* Whether there is that or a balance. Their matrices may then be anything, the identity too, with one program. */
gboolean gst_clcsc_grading_is_in_use(const GstVideoInfo *in, const GstClcscOptions *options);

/* Fails with GST_CLCSC_ERROR_SETTINGS. */
gboolean gst_clcsc_grading_check(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options,
                                 GError **error);

/* On the input's R'G'B'. */
GstClcscAffine gst_clcsc_grading_correction(const GstVideoInfo *in, const GstClcscOptions *options);

/* On the output's. */
GstClcscAffine gst_clcsc_grading_balance(const GstVideoInfo *in, const GstVideoInfo *out,
                                         const GstClcscOptions *options);
