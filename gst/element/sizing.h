/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses the output's size and pixel aspect ratio. */
#pragma once

#include "caps.h"
#include "image/layout.h"

/* The fixed `input` as it is after the crop and the turn. */
GstCaps *gst_clcsc_caps_crop_and_turn(GstCaps *input, const GstClcscOptions *options);

/* Fixes the width, height and pixel aspect ratio of `offer`, keeping the picture's shape if it can. `format` is the
 * output's, and may be NULL. */
void gst_clcsc_caps_choose_size(const GstClcscRequest *request, const GstVideoFormatInfo *format, GstStructure *offer);

/* Whether `offers` would have taken a range of lengths along `axis`, in place of the one in `chosen`. */
gboolean gst_clcsc_caps_leave_length_open(GstCaps *offers, const GstCaps *chosen, Axis axis);
