/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The way through linear light where a side is PQ or HLG. docs/hdr.md has the arithmetic. */
#pragma once

#include "stage.h"

/* Appends the stage from the input's R'G'B' to light. */
void gst_clcsc_hdr_add_decoding(GstClcscStages *stages, const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                const GstClcscOptions *options);

/* Appends those from light in the output's primaries to its R'G'B'. The peaks change only their parameters. */
void gst_clcsc_hdr_add_encoding(GstClcscStages *stages, const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                const GstClcscOptions *options);

/* In cd/m2: the smaller of MaxCLL and the mastering display's maximum, or 0 if neither is there and believable. */
gdouble gst_clcsc_hdr_peak_of(const GstCaps *caps);
