/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a video format keeps its samples.
 *
 * A row of a plane is a run of equal groups of bytes, each holding a few pixels: 1 byte for 1 pixel in NV12's luma,
 * 4 for 2 in YUY2, 16 for 6 in v210. A group is made of words, and no sample crosses a word.
 */
#pragma once

#include "kernels/operations/parameters.h"
#include <gst/video/video.h>

enum { GST_CLCSC_ALPHA = 3, GST_CLCSC_MAX_GROUP_PIXELS = 6, GST_CLCSC_MAX_GROUP_BYTES = 16 };

typedef struct {
  gint pixels, bytes;
} GstClcscGroup;

typedef struct {
  gint plane, depth;
  gint factor_x;                         /* pixels in a row that share a sample */
  gint bits[GST_CLCSC_MAX_GROUP_PIXELS]; /* each sample's lowest bit in the group, once the words are little-endian */
} GstClcscComponent;

typedef struct {
  const GstVideoFormatInfo *format; /* that the samples come from; only its own layout has them where it does */
  gint n_planes, n_components;
  gint chroma_factor[2]; /* by axis: the pixels that share a chroma sample */
  gint word_bytes;
  gboolean big_endian;
  gboolean is_float;   /* each word is a float, and `depth` only says how large the values are: up to about 2^depth */
  guint padding_bytes; /* a bit for each byte of the first plane's group that holds no sample */
  GstClcscGroup groups[GST_VIDEO_MAX_PLANES];
  GstClcscComponent components[GST_VIDEO_MAX_COMPONENTS]; /* Y, U, V or R, G, B, then alpha */
} GstClcscLayout;

/* Finds the layout by watching the format's own unpack function. FALSE if the format is not of the kind above. */
gboolean gst_clcsc_layout_init(GstClcscLayout *layout, const GstVideoFormatInfo *format);

/* The same, found once for each format. NULL if it has none. Thread-safe. */
const GstClcscLayout *gst_clcsc_layout_of(const GstVideoFormatInfo *format);

/* The first `n_components` of `format`, each in a plane of its own, with a sample in each word. */
GstClcscLayout gst_clcsc_layout_of_planes(const GstVideoFormatInfo *format, gint n_components, gboolean is_float);

/* For a layout whose groups have one sample of each of their components. */
void gst_clcsc_layout_subsample(GstClcscLayout *layout, gint factor_x, gint factor_y);

static inline gboolean gst_clcsc_layout_is_subsampled(const GstClcscLayout *layout)
{
  return layout->chroma_factor[HORIZONTAL] * layout->chroma_factor[VERTICAL] > 1;
}

static inline gboolean gst_clcsc_is_chroma(gint c)
{
  return c == 1 || c == 2;
}

/* Whether component `c` sits on a grid of its own, and not on luma's. */
static inline gboolean gst_clcsc_layout_subsamples(const GstClcscLayout *layout, gint c)
{
  return gst_clcsc_is_chroma(c) && gst_clcsc_layout_is_subsampled(layout);
}

/* Whether a plane has chroma and no luma. */
gboolean gst_clcsc_layout_is_chroma_plane(const GstClcscLayout *layout, gint plane);

/* The rows of the picture that share a row of `plane`. */
gint gst_clcsc_layout_plane_factor(const GstClcscLayout *layout, gint plane);

/* The fewest pixels that make whole groups in every plane. */
gint gst_clcsc_layout_group_width(const GstClcscLayout *layout);

/* The bytes that `width` pixels take in a row of `plane`, without padding. */
gsize gst_clcsc_layout_row_bytes(const GstClcscLayout *layout, gint plane, gint width);

/* Sample `index` of component `c`, in a row of its plane. */
guint gst_clcsc_layout_read(const GstClcscLayout *layout, const guint8 *row, gint c, gint index);
void gst_clcsc_layout_write(const GstClcscLayout *layout, guint8 *row, gint c, gint index, guint value);

/* The pixels along an axis that share a chroma sample; 1 for RGB and grey. */
gint gst_clcsc_format_chroma_factor(const GstVideoFormatInfo *format, Axis axis);

/* As for a layout. */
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
