/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The way through linear light: transfer functions and primaries. */
#pragma once

#include "affine.h"
#include "options.h"

/* Whether the options ask for linear light, and it would change anything: the colours, or how they are scaled. */
gboolean gst_clcsc_light_is_needed(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Whether that way is the one of hdr.h. */
gboolean gst_clcsc_light_is_hdr(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Whether the function is a power with a linear toe. For any other, the two curves below are straight lines. */
gboolean gst_clcsc_light_has_curve(GstVideoTransferFunction transfer);
Curve gst_clcsc_light_from_signal(GstVideoTransferFunction transfer);
Curve gst_clcsc_light_to_signal(GstVideoTransferFunction transfer);

/* Whether the options ask for it, and both sets are known and differ. */
gboolean gst_clcsc_light_changes_primaries(const GstVideoInfo *in, const GstVideoInfo *out,
                                           const GstClcscOptions *options);

/* That change, through XYZ, or else the identity. The white point is not adapted. */
GstClcscAffine gst_clcsc_light_primaries(const GstVideoInfo *in, const GstVideoInfo *out,
                                         const GstClcscOptions *options);

/* The same for any two sets that are known, and the way from one to XYZ. */
GstClcscAffine gst_clcsc_light_between(GstVideoColorPrimaries from, GstVideoColorPrimaries to);
GstClcscAffine gst_clcsc_light_to_xyz(GstVideoColorPrimaries primaries);
