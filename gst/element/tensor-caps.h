/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* NNStreamer's caps for one tensor of a fixed shape. Their `dimensions` is a string with the innermost first, in which
 * ones at the end may be left out. Two spellings do not intersect, so they are compared by value, and downstream is
 * answered in its own. */
#pragma once

#include "graph/options.h"
#include "image/tensor.h"

GstCaps *gst_clcsc_tensor_caps_template(void);

/* Each structure of `template`, with each frame rate of `caps`. That is all that the two pads have in common. */
GstCaps *gst_clcsc_caps_with_rates_of(const GstCaps *template, const GstCaps *caps);

/* Fixed caps for the first of `offers` that agrees with the properties, or failing that for the first. What both leave
 * open comes from the fixed `input`, once `options` have cropped and turned it. */
GstCaps *gst_clcsc_tensor_caps_choose(GstCaps *input, GstCaps *offers, const GstClcscTensorShape *properties,
                                      const GstClcscOptions *options);

/* Describes the output for fixed caps. Fails with GST_CLCSC_ERROR_SETTINGS if they contradict the properties, or the
 * tensor is too large. */
gboolean gst_clcsc_tensor_info_from_caps(GstVideoInfo *info, const GstCaps *caps, const GstClcscTensorShape *properties,
                                         const GstVideoInfo *input, GError **error);

/* A tensor has no fields. So unless they are deinterlaced, two are taken for one frame, and a single one for a frame of
 * tall pixels. */
void gst_clcsc_tensor_ignore_fields(GstVideoInfo *input);
