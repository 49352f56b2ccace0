/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses the output's colorimetry, chroma siting and HDR fields. */
#pragma once

#include "caps.h"

/* The fixed `input` with the property input-colorimetry applied. NULL if that does not parse. */
GstCaps *gst_clcsc_caps_relabel(GstCaps *input, const GstClcscOptions *options, GError **error);

/* Removes the fields that describe HDR light. */
void gst_clcsc_caps_strip_hdr(GstStructure *structure);

/* The offers that allow BT.709 SDR, or failing that any SDR, each with its colorimetries cut down to those; or all. */
GstCaps *gst_clcsc_caps_prefer_sdr(GstCaps *offers);

/* The colorimetry that output in `format` gets where downstream leaves it open, or NULL to keep the input's. */
const char *gst_clcsc_caps_new_colorimetry(const GstClcscRequest *request, const GstVideoFormatInfo *format);

/* The colour fields for `format`: what `offer` asks for, and otherwise what suits the request. */
GstStructure *gst_clcsc_caps_choose_colour(const GstClcscRequest *request, const GstStructure *offer,
                                           const GstVideoFormatInfo *format);

/* Adds a chroma siting to the fixed caps `chosen`, unless they have one or would pass through. */
void gst_clcsc_caps_name_siting(GstCaps *chosen, const GstClcscRequest *request);

/* Gives `chosen` the input's HDR fields if they are still true, and takes them away if it is SDR. */
void gst_clcsc_caps_settle_hdr(GstCaps *chosen, const GstClcscRequest *request);
