/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A GstVideoInfo that is complete: the rest of the plugin never meets an unknown siting, range or matrix. */
#pragma once

#include <gst/video/video.h>

/* The longest side. The kernels' index arithmetic is exact up to here. */
enum { GST_CLCSC_MAX_SIZE = 32767 };

/* gst_video_info_from_caps(), with the siting, range and matrix as the caps give them, or their defaults. It
 * reads Bayer caps too. */
gboolean gst_clcsc_video_info_from_caps(GstVideoInfo *info, const GstCaps *caps);

/* Lays `info` out for another size, keeping its colorimetry and siting. FALSE if that is too large for GStreamer. */
gboolean gst_clcsc_video_info_resize(GstVideoInfo *info, GstVideoInterlaceMode mode, gint width, gint height);

/* For caps that name none. */
GstVideoChromaSite gst_clcsc_default_chroma_site(gint height);
