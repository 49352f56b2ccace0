/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The linear steps between code values and R'G'B': range, colour matrix and depth. */
#pragma once

#include "image/affine.h"
#include "options.h"

/* From the input's code values, and to the output's. `matrix-mode` has its say in both. */
GstClcscAffine gst_clcsc_colour_to_rgb(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);
GstClcscAffine gst_clcsc_colour_from_rgb(const GstVideoInfo *in, const GstVideoInfo *out,
                                         const GstClcscOptions *options);

/* From R'G'B' to the Y'CbCr that the output's code values will mean, with BT.709's matrix if those are RGB. */
GstClcscAffine gst_clcsc_colour_to_output_ycbcr(const GstVideoInfo *in, const GstVideoInfo *out,
                                                const GstClcscOptions *options);

/* The code values that caps imply, for their first component. */
typedef struct {
  gdouble black, white;
} GstClcscLevels;

GstClcscLevels gst_clcsc_colour_levels(const GstVideoInfo *info);

/* Whether `matrix-mode` leaves only the ranges and the depths to change. */
gboolean gst_clcsc_colour_skips_matrices(const GstVideoInfo *in, const GstVideoInfo *out,
                                         const GstClcscOptions *options);

/* The code value of no colour, in an image that is not RGB. */
gint gst_clcsc_colour_chroma_centre(const GstVideoInfo *info);
