/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a video format keeps its samples.
 *
 * A row of a plane is a run of equal groups of bytes, each holding a few pixels: 1 byte for 1 pixel in NV12's luma,
 * 4 for 2 in YUY2, 16 for 6 in v210. A group is made of words, and no sample crosses a word.
 */
#pragma once

#include "kernels/operations/parameters.h"
#include <gst/video/video.h>

enum { GST_CLCSC_ALPHA = 3, GST_CLCSC_MAX_GROUP_PIXELS = 6 };

typedef struct {
  gint pixels, bytes;
} GstClcscGroup;

typedef struct {
  gint plane, depth;
  gint factor_x;                         /* pixels in a row that share a sample */
  gint bits[GST_CLCSC_MAX_GROUP_PIXELS]; /* each sample's lowest bit in the group, once the words are little-endian */
} GstClcscComponent;

typedef struct {
  const GstVideoFormatInfo *format;
  gint n_planes, n_components;
  gint chroma_factor[2]; /* by axis: the pixels that share a chroma sample */
  gint word_bytes;
  gboolean big_endian;
  guint padding_bytes; /* a bit for each byte of the first plane's group that holds no sample */
  GstClcscGroup groups[GST_VIDEO_MAX_PLANES];
  GstClcscComponent components[GST_VIDEO_MAX_COMPONENTS]; /* Y, U, V or R, G, B, then alpha */
} GstClcscLayout;

/* Finds the layout by watching the format's own unpack function. FALSE if the format is not of the kind above. */
gboolean gst_clcsc_layout_init(GstClcscLayout *layout, const GstVideoFormatInfo *format);

/* The fewest pixels that make whole groups in every plane. */
gint gst_clcsc_layout_group_width(const GstClcscLayout *layout);

/* The bytes that `width` pixels take in a row of `plane`, without padding. */
gsize gst_clcsc_layout_row_bytes(const GstClcscLayout *layout, gint plane, gint width);

/* Sample `index` of component `c`, in a row of its plane. */
guint gst_clcsc_layout_read(const GstClcscLayout *layout, const guint8 *row, gint c, gint index);
void gst_clcsc_layout_write(const GstClcscLayout *layout, guint8 *row, gint c, gint index, guint value);

/* The pixels along an axis that share a chroma sample; 1 for RGB and grey. */
gint gst_clcsc_format_chroma_factor(const GstVideoFormatInfo *format, Axis axis);

/* The rows of the picture that share a row of `plane`. */
gint gst_clcsc_format_plane_factor(const GstVideoFormatInfo *format, gint plane);

gboolean gst_clcsc_format_is_subsampled(const GstVideoFormatInfo *format);

static inline gint gst_clcsc_divide_up(gint value, gint divisor)
{
  return (value + divisor - 1) / divisor;
}

static inline gint gst_clcsc_least_multiple(gint a, gint b)
{
  return a / gst_util_greatest_common_divisor(a, b) * b;
}
