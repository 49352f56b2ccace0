/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A model's input as an image. Its format is one of our own, which the rest of the plugin takes for 8-bit RGB, with a
 * layout that says what the samples really are. Rows and planes have no padding.
 *
 * A batch is several such images, one after another. Each is a *slot*. */
#pragma once

#include "layout.h"

enum { GST_CLCSC_MAX_TENSOR_BYTES = 1 << 30, GST_CLCSC_MAX_SLOTS = 4096 };

typedef enum { GST_CLCSC_NCHW, GST_CLCSC_NHWC } GstClcscTensorLayout;
typedef enum { GST_CLCSC_CHANNELS_RGB, GST_CLCSC_CHANNELS_BGR, GST_CLCSC_CHANNELS_GRAY } GstClcscChannels;
typedef enum { GST_CLCSC_TYPE_AUTO, GST_CLCSC_FLOAT32, GST_CLCSC_FLOAT16, GST_CLCSC_UINT8 } GstClcscDataType;
typedef enum { GST_CLCSC_REGIONS_FRAME, GST_CLCSC_REGIONS_OBJECTS } GstClcscRegions;

/* Their names, in those orders. */
extern const GEnumValue gst_clcsc_tensor_layouts[], gst_clcsc_channel_orders[], gst_clcsc_data_types[],
    gst_clcsc_regions[];

typedef struct {
  gint width, height, slots;
  GstClcscTensorLayout layout;
  GstClcscChannels channels;
  GstClcscDataType data_type;
  GstClcscRegions regions;
} GstClcscTensorShape;

static inline gint gst_clcsc_count_channels(GstClcscChannels channels)
{
  return channels == GST_CLCSC_CHANNELS_GRAY ? 1 : 3;
}

/* The place of R, G or B among the channels. */
static inline gint gst_clcsc_channel_of(GstClcscChannels channels, gint c)
{
  return channels == GST_CLCSC_CHANNELS_GRAY ? 0 : channels == GST_CLCSC_CHANNELS_BGR ? 2 - c : c;
}

typedef struct {
  GstVideoFormatInfo video;
  GstClcscLayout layout; /* a float16 is a code value of 16 bits there */
  GstClcscChannels channels;
  GstClcscDataType data_type;
} GstClcscTensorFormat;

/* NULL for one of GStreamer's formats. */
static inline const GstClcscTensorFormat *gst_clcsc_tensor_format_of(const GstVideoFormatInfo *format)
{
  return format->format == GST_VIDEO_FORMAT_UNKNOWN && format->n_planes > 0 ? (const void *)format : NULL;
}

/* Describes the first slot, but for its size, which is that of them all. The colours are the input's, or sRGB where
 * those are not ordinary SDR. Fails with GST_CLCSC_ERROR_SETTINGS if the tensor is too large. */
gboolean gst_clcsc_tensor_info_init(GstVideoInfo *info, const GstClcscTensorShape *shape, const GstVideoInfo *input,
                                    GError **error);
