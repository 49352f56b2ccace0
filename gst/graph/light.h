/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The way through linear light: transfer functions and primaries. docs/formats.md has the arithmetic. */
#pragma once

#include "operation.h"
#include "options.h"

/* Whether the two sides are of different kinds, or the options ask for linear light and it would change the colours. */
gboolean gst_clcsc_light_is_needed(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Whether scaling, if there is any, is done in linear light. */
gboolean gst_clcsc_light_is_for_scaling(const GstVideoInfo *in, const GstVideoInfo *out,
                                        const GstClcscOptions *options);

/* Whether gamma-mode=remap asks for a logarithmic transfer function, which no operation has. */
gboolean gst_clcsc_light_lacks_curve(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* The operations between light and the R'G'B' of one side of a conversion. */
typedef struct {
  GstClcscOperation decoding, encoding;
} GstClcscCurves;

GstClcscCurves gst_clcsc_light_curves(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                      const GstClcscOptions *options, gboolean of_output);

/* Whether the primaries differ, and either a kind does too or the options ask for the change. */
gboolean gst_clcsc_light_changes_primaries(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                           const GstClcscOptions *options);

/* That change, or else the identity. */
GstClcscAffine gst_clcsc_light_primaries(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                         const GstClcscOptions *options);
