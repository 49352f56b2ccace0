/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The way through linear light: transfer functions and primaries. docs/formats.md has the arithmetic. */
#pragma once

#include "stage.h"

/* Whether the two sides are of different kinds, or the options ask for linear light and it would change anything: the
 * colours, or how they are scaled. */
gboolean gst_clcsc_light_is_needed(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Whether gamma-mode=remap asks for a logarithmic transfer function, which no stage has. */
gboolean gst_clcsc_light_lacks_curve(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Appends the stages from the input's R'G'B' to the output's. The first is the one to light. */
void gst_clcsc_light_add_stages(GstClcscStages *stages, const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                const GstClcscOptions *options);

/* Whether the primaries differ, and either a kind does too or the options ask for the change. */
gboolean gst_clcsc_light_changes_primaries(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                           const GstClcscOptions *options);

/* That change, or else the identity. */
GstClcscAffine gst_clcsc_light_primaries(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                         const GstClcscOptions *options);
