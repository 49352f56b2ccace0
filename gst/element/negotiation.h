/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which caps the elements accept, and which they choose. The choices are those that videoconvertscale makes. */
#pragma once

#include <gst/video/video.h>

/* Every raw format of the GStreamer that is running. */
GstCaps *gst_clcsc_caps_template(void);

/* FALSE if frames with these fixed caps can only pass through. */
gboolean gst_clcsc_caps_can_convert(const GstCaps *caps);

/* What `caps` can be converted to, or from. */
GstCaps *gst_clcsc_caps_reachable(const GstCaps *caps, gboolean resizes);

/* The fixed caps among `offers` that lose least of the fixed `input`. */
GstCaps *gst_clcsc_caps_choose(GstCaps *input, GstCaps *offers);

/* Fixes the width, height and pixel aspect ratio of `offer`, keeping the display aspect ratio of `input` if it can. */
void gst_clcsc_caps_choose_size(const GstStructure *input, GstStructure *offer);
