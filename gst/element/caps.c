/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "caps.h"

gboolean gst_clcsc_caps_are_interlaced(const GstCaps *caps)
{
  const char *mode = gst_structure_get_string(gst_caps_get_structure(caps, 0), "interlace-mode");

  return mode && !g_str_equal(mode, "progressive");
}

void gst_clcsc_caps_copy_field(GstStructure *to, const GstStructure *from, const char *name)
{
  if (gst_structure_has_field(from, name))
    gst_structure_set_value(to, name, gst_structure_get_value(from, name));
  else
    gst_structure_remove_field(to, name);
}

const GstVideoFormatInfo *gst_clcsc_format_named(const char *name)
{
  GstVideoFormat format = name ? gst_video_format_from_string(name) : GST_VIDEO_FORMAT_UNKNOWN;

  return format == GST_VIDEO_FORMAT_UNKNOWN ? NULL : gst_video_format_get_info(format);
}

guint gst_clcsc_format_colour_model(const GstVideoFormatInfo *format)
{
  return format->flags & (GST_VIDEO_FORMAT_FLAG_RGB | GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_GRAY);
}
