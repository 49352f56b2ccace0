/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the transfer function and the primaries in caps mean.
 *
 * Labels of one *kind* count as equal, because encoders, browsers and players treat them so, and GStreamer often
 * guesses them from a picture's size. The kinds of transfer are PQ, HLG, linear, and SDR for all the rest. Each wide
 * gamut is a kind, and all other primaries are one more. */
#pragma once

#include "affine.h"
#include <gst/video/video.h>

/* PQ or HLG. */
gboolean gst_clcsc_is_hdr(const GstVideoColorimetry *colorimetry);
gboolean gst_clcsc_is_wide_gamut(const GstVideoColorimetry *colorimetry);

gboolean gst_clcsc_transfer_kinds_differ(const GstVideoColorimetry *a, const GstVideoColorimetry *b);

/* Of transfer, or of gamut. */
gboolean gst_clcsc_kinds_differ(const GstVideoColorimetry *a, const GstVideoColorimetry *b);

/* Unknown primaries are BT.2020's with HDR, and otherwise BT.709's. */
GstVideoColorPrimaries gst_clcsc_primaries_of(const GstVideoColorimetry *colorimetry);

/* From linear RGB to CIE XYZ. The primaries must be known, here and below. */
GstClcscAffine gst_clcsc_primaries_to_xyz(GstVideoColorPrimaries primaries);

/* From one linear RGB to another. If it `keeps_white`, one white point is adapted to the other. */
GstClcscAffine gst_clcsc_primaries_between(GstVideoColorPrimaries from, GstVideoColorPrimaries to,
                                           gboolean keeps_white);
