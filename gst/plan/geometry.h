/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which part of an input frame goes to which part of the output. The rest of the output is border. */
#pragma once

#include "options.h"

typedef struct {
  GstVideoRectangle source, target; /* in pixels of the whole frame, also when a buffer holds one field */
} GstClcscGeometry;

/* `buffer` supplies the crop meta and may be NULL. Fails with GST_CLCSC_ERROR_BUFFER if the crop is not inside it. */
gboolean gst_clcsc_geometry_init(GstClcscGeometry *geometry, const GstVideoInfo *in, const GstVideoInfo *out,
                                 const GstClcscOptions *options, GstBuffer *buffer, GError **error);

gboolean gst_clcsc_geometry_equal(const GstClcscGeometry *a, const GstClcscGeometry *b);

/* Moves a point from one rectangle to the same place in another. */
void gst_clcsc_geometry_map_point(const GstVideoRectangle *from, const GstVideoRectangle *to, gdouble *x, gdouble *y);

/* The same for an area, whose edges go to the nearest pixels. */
GstVideoRectangle gst_clcsc_geometry_map_area(const GstVideoRectangle *from, const GstVideoRectangle *to,
                                              const GstVideoRectangle *area);

/* The part of an area of the input that is inside the crop. A side is below zero if they are apart. */
GstVideoRectangle gst_clcsc_geometry_clip(const GstClcscGeometry *geometry, gint64 x, gint64 y, gint64 width,
                                          gint64 height);
