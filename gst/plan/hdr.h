/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The way through linear light where a side is PQ or HLG. docs/hdr.md has the arithmetic. */
#pragma once

#include "stage.h"

static inline gboolean gst_clcsc_is_hdr(const GstVideoInfo *info)
{
  return info->colorimetry.transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
         info->colorimetry.transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

/* Whether the options ask for tone mapping, and it would change anything. */
gboolean gst_clcsc_hdr_maps(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* Appends the stages from the input's R'G'B' to the output's. The first is the one to light. The peak changes only
 * their parameters. */
void gst_clcsc_hdr_add_stages(GstClcscStages *stages, const GstVideoInfo *in, const GstVideoInfo *out,
                              const GstClcscOptions *options);

/* In cd/m2: MaxCLL, or else the mastering display's maximum, or else 0. A field that is malformed counts as absent. */
gdouble gst_clcsc_hdr_peak_of(const GstCaps *caps);
