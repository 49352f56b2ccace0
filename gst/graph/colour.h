/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The linear steps between the input's code values and the output's: range, colour matrix and depth. */
#pragma once

#include "stage.h"

typedef struct {
  gint chroma_centre;         /* subtracted from the input's chroma first */
  GstClcscAffine to_rgb;      /* from there to where the R'G'B' stages start, if there are any */
  GstClcscMatrixStage matrix; /* from where they end, or else the whole way */
} GstClcscColour;

GstClcscColour gst_clcsc_colour_of(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options,
                                   gboolean has_rgb_stages);

/* Whether those steps leave every value of one format as it is. */
gboolean gst_clcsc_colour_is_unchanged(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* The sRGB colour 0xAARRGGBB, converted as a picture would be: as the R'G'B' of `info` with alpha, from 0 to 1. */
void gst_clcsc_colour_from_srgb(const GstVideoInfo *info, guint argb, const GstClcscOptions *options, gdouble rgba[4]);

/* The same as code values. */
IntRow gst_clcsc_colour_encode(const GstVideoInfo *info, guint argb, const GstClcscOptions *options);
