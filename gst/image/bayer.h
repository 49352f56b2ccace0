/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A camera's Bayer mosaic as an image. GStreamer has no video format for it, so each is one of our own, which the rest
 * of the plugin takes for full-range RGB. Its layout has all three components in the pixel's one sample. */
#pragma once

#include "layout.h"

#define GST_CLCSC_BAYER_MEDIA_TYPE "video/x-bayer"

typedef struct {
  GstVideoFormatInfo video;
  GstClcscLayout layout;
  Mosaic mosaic;
  GstVideoFormat like; /* GStreamer's RGB of the nearest depth */
} GstClcscBayerFormat;

/* NULL for any other format. */
static inline const GstClcscBayerFormat *gst_clcsc_bayer_format_of(const GstVideoFormatInfo *format)
{
  return format->format == GST_VIDEO_FORMAT_ENCODED && format->n_planes > 0 ? (const void *)format : NULL;
}

/* Sets the field `format` to a list of them all. */
void gst_clcsc_bayer_list_formats(GstStructure *structure);

/* NULL unless the structure is Bayer's, and names one format. */
const GstClcscBayerFormat *gst_clcsc_bayer_format_in(const GstStructure *structure);

/* Caps for the same frames once they are demosaiced. Structures that are not Bayer's stay as they are. */
GstCaps *gst_clcsc_bayer_caps_as_rgb(const GstCaps *caps);

/* Gives `info` the format, and the stride that GStreamer's elements agree on for its width. */
void gst_clcsc_bayer_lay_out(GstVideoInfo *info, const GstClcscBayerFormat *format);
