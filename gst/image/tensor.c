/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tensor.h"

#include "colorimetry.h"
#include "error.h"
#include "video-info.h"

const GEnumValue gst_clcsc_tensor_layouts[] = {
    {GST_CLCSC_NCHW, "A plane for each channel", "nchw"},
    {GST_CLCSC_NHWC, "The channels of each pixel together", "nhwc"},
    {0},
};

const GEnumValue gst_clcsc_channel_orders[] = {
    {GST_CLCSC_CHANNELS_RGB, "Red, green, blue", "rgb"},
    {GST_CLCSC_CHANNELS_BGR, "Blue, green, red", "bgr"},
    {GST_CLCSC_CHANNELS_GRAY, "BT.601 luma", "gray"},
    {0},
};

const GEnumValue gst_clcsc_data_types[] = {
    {GST_CLCSC_TYPE_AUTO, "What downstream takes, or else float32", "auto"},
    {GST_CLCSC_FLOAT32, "32-bit floats", "float32"},
    {GST_CLCSC_FLOAT16, "16-bit floats", "float16"},
    {GST_CLCSC_UINT8, "Bytes from 0 to 255, not normalised", "uint8"},
    {0},
};

const GEnumValue gst_clcsc_regions[] = {
    {GST_CLCSC_REGIONS_FRAME, "One slot for each frame", "frame"},
    {GST_CLCSC_REGIONS_OBJECTS, "One slot for each region of interest", "objects"},
    {0},
};

static void describe_format(GstClcscTensorFormat *format, const GstClcscTensorShape *shape)
{
  gboolean is_planar = shape->layout == GST_CLCSC_NCHW, is_float = shape->data_type == GST_CLCSC_FLOAT32;
  gint count = gst_clcsc_count_channels(shape->channels), planes = is_planar ? count : 1;
  gint bytes = is_float ? 4 : shape->data_type == GST_CLCSC_FLOAT16 ? 2 : 1;

  *format = (GstClcscTensorFormat){
      {.name = g_strjoin(" ", gst_clcsc_data_types[shape->data_type].value_nick,
                         gst_clcsc_tensor_layouts[shape->layout].value_nick,
                         gst_clcsc_channel_orders[shape->channels].value_nick, NULL),
       .flags = GST_VIDEO_FORMAT_FLAG_RGB,
       .bits = 8,
       .n_components = 3,
       .depth = {8, 8, 8},
       .n_planes = (guint)planes},
      {&format->video, planes, count, .chroma_factor = {1, 1}, .word_bytes = bytes,
       .big_endian = bytes == 2 && G_BYTE_ORDER == G_BIG_ENDIAN, .is_float = is_float},
      shape->channels,
      shape->data_type,
  };
  for (gint c = 0; c < count; c++) {
    gint channel = gst_clcsc_channel_of(shape->channels, c), plane = is_planar ? channel : 0;
    format->video.plane[c] = (guint)plane;
    format->layout.groups[plane] = (GstClcscGroup){1, bytes * count / planes};
    format->layout.components[c] = (GstClcscComponent){plane, is_float ? 0 : 8 * bytes, .factor_x = 1,
                                                       .bits = {is_planar ? 0 : 8 * bytes * channel}};
  }
}

/* Like GStreamer's own, a format lasts as long as the process. */
static const GstClcscTensorFormat *format_for(const GstClcscTensorShape *shape)
{
  static GMutex lock;
  static GstClcscTensorFormat formats[GST_CLCSC_NHWC + 1][GST_CLCSC_CHANNELS_GRAY + 1][GST_CLCSC_UINT8 + 1];
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&lock);
  GstClcscTensorFormat *format = &formats[shape->layout][shape->channels][shape->data_type];

  if (!format->video.name)
    describe_format(format, shape);
  return format;
}

static GstVideoColorimetry colours_for(const GstVideoColorimetry *input)
{
  GstVideoColorimetry colours = {GST_VIDEO_COLOR_RANGE_0_255, GST_VIDEO_COLOR_MATRIX_RGB, GST_VIDEO_TRANSFER_SRGB,
                                 GST_VIDEO_COLOR_PRIMARIES_BT709};

  if (!gst_clcsc_kinds_differ(input, &colours)) {
    colours.transfer = input->transfer;
    colours.primaries = input->primaries;
  }
  return colours;
}

gboolean gst_clcsc_tensor_info_init(GstVideoInfo *info, const GstClcscTensorShape *shape, const GstVideoInfo *input,
                                    GError **error)
{
  const GstClcscTensorFormat *format = format_for(shape);
  gint planes = format->layout.n_planes, pixel_bytes = format->layout.groups[0].bytes;
  gdouble bytes = (gdouble)shape->width * shape->height * shape->slots * planes * pixel_bytes;

  if (MAX(shape->width, shape->height) > GST_CLCSC_MAX_SIZE || shape->slots > GST_CLCSC_MAX_SLOTS ||
      bytes > GST_CLCSC_MAX_TENSOR_BYTES)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                          "A tensor of %s with width=%d height=%d batch-size=%d is too large. The limits are %d "
                          "pixels a side, a batch of %d, and 1 GiB in all",
                          format->video.name, shape->width, shape->height, shape->slots, GST_CLCSC_MAX_SIZE,
                          GST_CLCSC_MAX_SLOTS);
  gst_video_info_init(info);
  info->finfo = &format->video;
  info->width = shape->width;
  info->height = shape->height;
  info->size = (gsize)bytes;
  info->colorimetry = colours_for(&input->colorimetry);
  for (gint i = 0; i < planes; i++) {
    info->stride[i] = shape->width * pixel_bytes;
    info->offset[i] = (gsize)i * (gsize)shape->height * (gsize)info->stride[i];
  }
  return TRUE;
}
