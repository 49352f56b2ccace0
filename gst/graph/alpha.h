/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What becomes of alpha, and what it does to colour: as a weight in scaling, and over a background. */
#pragma once

#include "options.h"

typedef struct {
  gdouble scale, offset;
} GstClcscAlphaMap;

/* As a fourth component, or in a palette. */
gboolean gst_clcsc_has_alpha(const GstVideoInfo *info);

/* Whether there is a background, and it can show through the picture. */
gboolean gst_clcsc_alpha_shows_background(const GstVideoInfo *in, const GstClcscOptions *options);

/* Whether scaling must weigh colours by alpha, so that hidden ones do not bleed into those that are seen. */
gboolean gst_clcsc_alpha_weighs_colour(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Whether alpha keeps its code values, if both sides have it. This does not look at `alpha-value`, so that a fade needs
 * no new program at either end. */
gboolean gst_clcsc_alpha_is_unchanged(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* From the input's code value to the picture's alpha, from 0 to 1, before any background. */
GstClcscAlphaMap gst_clcsc_alpha_of_picture(const GstVideoInfo *in, const GstClcscOptions *options);

/* From the input's code value to the output's. */
GstClcscAlphaMap gst_clcsc_alpha_of_output(const GstVideoInfo *in, const GstVideoInfo *out,
                                           const GstClcscOptions *options);

/* The largest code value. */
gdouble gst_clcsc_alpha_opaque(const GstVideoInfo *info);
