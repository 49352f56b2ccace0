/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The way through linear light where a side is PQ or HLG. docs/hdr.md has the arithmetic. */
#pragma once

#include "operation.h"
#include "options.h"

/* From the R'G'B' of `side` to light, which is counted so that the peak of `out` is 1, and back. */
GstClcscOperation gst_clcsc_hdr_decoding(const GstVideoColorimetry *side, const GstVideoColorimetry *out,
                                         const GstClcscOptions *options);
GstClcscOperation gst_clcsc_hdr_encoding(const GstVideoColorimetry *side, const GstVideoColorimetry *out,
                                         const GstClcscOptions *options);

/* The peaks change only the curve's parameters, and never whether there is one. */
gboolean gst_clcsc_hdr_needs_tone_curve(const GstVideoColorimetry *in, const GstVideoColorimetry *out);
ToneCurve gst_clcsc_hdr_tone_curve(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                   const GstClcscOptions *options);

/* In cd/m2: the smaller of MaxCLL and the mastering display's maximum, or 0 if neither is there and believable. */
gdouble gst_clcsc_hdr_peak_of(const GstCaps *caps);
