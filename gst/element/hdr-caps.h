/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What HDR does to the choice of caps. */
#pragma once

#include "plan/options.h"

/* Removes the fields that describe HDR light. */
void gst_clcsc_hdr_caps_strip(GstStructure *structure);

/* Whether `input`, which is fixed, is to become SDR unless downstream insists. */
gboolean gst_clcsc_hdr_caps_want_sdr(const GstCaps *input, const GstClcscOptions *options);

/* The colorimetry of such SDR, in a format. */
const char *gst_clcsc_hdr_caps_sdr_colorimetry(const GstVideoFormatInfo *format);

/* The offers that allow SDR, each with its list of colorimetries cut down to those; or all, if none does. */
GstCaps *gst_clcsc_hdr_caps_prefer_sdr(GstCaps *offers);

/* Gives `chosen` the input's HDR fields if they are still true, and takes them away if it is SDR. */
void gst_clcsc_hdr_caps_settle(GstCaps *chosen, const GstCaps *input, const GstClcscOptions *options);
