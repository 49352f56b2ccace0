/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What deinterlacing does to caps. */
#pragma once

#include "graph/options.h"

/* What `caps` on one side can be on the other, before anything else is converted. Deinterlacing comes last in it. */
GstCaps *gst_clcsc_caps_across_deinterlacer(const GstCaps *caps, GstPadDirection side, const GstClcscOptions *options);

/* Whether the options allow it for these fixed caps. */
gboolean gst_clcsc_caps_may_deinterlace(const GstCaps *input, const GstClcscOptions *options);

/* The fixed `input` once it has been deinterlaced, at the frame rate that the options and the `offers` choose. */
GstCaps *gst_clcsc_caps_deinterlaced(const GstCaps *input, GstCaps *offers, const GstClcscOptions *options);

/* The `offers` that have the frame rate of the fixed `wanted`, and its interlace mode unless they are for tensors. */
GstCaps *gst_clcsc_caps_with_scan_of(GstCaps *offers, const GstCaps *wanted);

/* Whether frames are deinterlaced between these fixed caps. */
gboolean gst_clcsc_caps_deinterlace(const GstCaps *input, const GstCaps *output, const GstClcscOptions *options);

/* If so, whether each field makes a frame. */
gboolean gst_clcsc_caps_take_all_fields(const GstCaps *input, const GstCaps *output, const GstClcscOptions *options);
