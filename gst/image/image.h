/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An image as a pass reads or writes it: its size, and what its samples are. It has no memory of its own. */
#pragma once

#include "frame.h"
#include "turn.h"
#include "video-info.h"

typedef struct {
  GstVideoInfo info;     /* the size and the colours; the rest holds only if `layout` is the format's own */
  GstClcscLayout layout; /* has no planes if the format has no layout */
  GstClcscSiting siting; /* before `turn` */
  Turn turn;             /* that the image has had */
  GstClcscScan scan;
  gint rows[2]; /* of luma and of chroma, in all the fields that there are */
} GstClcscImage;

GstClcscImage gst_clcsc_image_of(const GstVideoInfo *info, GstClcscScan scan);

static inline gboolean gst_clcsc_image_has_layout(const GstClcscImage *image)
{
  return image->layout.n_planes > 0;
}

/* `height` is that of the whole frame, also where the scan is one field. */
void gst_clcsc_image_resize(GstClcscImage *image, gint width, gint height);

/* Gives it one of GStreamer's formats, and a size. Fails with GST_CLCSC_ERROR_UNSUPPORTED if that is too large. */
gboolean gst_clcsc_image_set_format(GstClcscImage *image, GstVideoFormat format, gint width, gint height,
                                    GError **error);

/* What a turn makes of it. */
GstClcscImage gst_clcsc_image_turned(const GstClcscImage *image, const Turn *turn);

/* The same samples as plain planes, if the format has no layout. Otherwise the image itself. */
GstClcscImage gst_clcsc_image_unpacked(const GstClcscImage *image);

/* Where its chroma sits. Along a mirrored axis that holds only for a length of whole samples. */
GstClcscGrid gst_clcsc_image_grid(const GstClcscImage *image, Axis axis, GstClcscField field);

gboolean gst_clcsc_images_share_grid(const GstClcscImage *a, const GstClcscImage *b, Axis axis);

/* An image between two passes has its planes one after another in one buffer. This gives all but their `data`, and
 * returns the buffer's size. */
gsize gst_clcsc_image_lay_out(const GstClcscImage *image, GstClcscPlane planes[GST_VIDEO_MAX_PLANES],
                              gsize offsets[GST_VIDEO_MAX_PLANES]);
gsize gst_clcsc_image_bytes(const GstClcscImage *image);
