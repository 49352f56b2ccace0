/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which part of an input frame goes to which part of the output, and which way up. The rest of the output is border. */
#pragma once

#include "image/frame.h"
#include "image/turn.h"
#include "options.h"

typedef struct {
  GstVideoRectangle source, target; /* in pixels of the whole frame, also when a buffer holds one field */
  Turn turn;
  gboolean swaps_fields; /* the input's bottom field makes the output's top field, as after cutting off one row */
} GstClcscGeometry;

/* What one slot of a tensor shows. A slot that is not used is all zero. */
typedef struct {
  GstClcscGeometry geometry;
  gint id;
} GstClcscObject;

static inline gboolean gst_clcsc_object_exists(const GstClcscObject *object)
{
  return object->geometry.target.w > 0;
}

/* NULL if there is no buffer, no such meta, or an empty one, by which some versions of pipewiresrc mean no crop. */
const GstVideoCropMeta *gst_clcsc_crop_meta_of(GstBuffer *buffer);

/* What the crop properties cut from the stored picture. */
GstClcscSides gst_clcsc_crop_sides(const GstClcscOptions *options);

/* `buffer` supplies the crop meta and may be NULL. Fails with GST_CLCSC_ERROR_BUFFER if that is not inside
 * it, and with GST_CLCSC_ERROR_SETTINGS if the options cannot be applied to it. The geometry can be mapped through even
 * then. */
gboolean gst_clcsc_geometry_init(GstClcscGeometry *geometry, const GstVideoInfo *in, const GstVideoInfo *out,
                                 const GstClcscOptions *options, GstBuffer *buffer, GError **error);

/* Where the options scale objects, that geometry only says which part of the frame counts, and which way is up. This
 * gives the geometry of an object's `part` of it. */
GstClcscGeometry gst_clcsc_geometry_of_part(const GstClcscGeometry *whole, const GstVideoRectangle *part,
                                            const GstVideoInfo *in, const GstVideoInfo *out,
                                            const GstClcscOptions *options);

/* The pixels along an axis that make whole chroma samples, in each field if there are two. */
gint gst_clcsc_size_step(const GstVideoFormatInfo *format, gboolean interlaced, Axis axis);

/* The sizes that a frame with these caps and options will have. The source's corner may be another. */
GstClcscGeometry gst_clcsc_geometry_expected(const GstVideoInfo *in, const GstVideoInfo *out,
                                             const GstClcscOptions *options);

/* Whether the picture has another size in the output. */
gboolean gst_clcsc_geometry_resizes(const GstClcscGeometry *geometry);

/* Whether it has another size there, and no fewer pixels. */
gboolean gst_clcsc_geometry_enlarges(const GstClcscGeometry *geometry);

/* Whether both name one, and not the same. */
gboolean gst_clcsc_field_orders_differ(const GstVideoInfo *in, const GstVideoInfo *out);

/* The input's field that a field of the output is made from. */
GstClcscField gst_clcsc_geometry_source_field(const GstClcscGeometry *geometry, GstClcscField field);

/* What the output buffer holds, given what the input holds. */
GstClcscScan gst_clcsc_geometry_target_scan(const GstClcscGeometry *geometry, GstClcscScan scan);

gboolean gst_clcsc_geometry_equal(const GstClcscGeometry *a, const GstClcscGeometry *b);

/* The source's sides, in the order that they have after the turn. */
GstVideoRectangle gst_clcsc_geometry_turned_source(const GstClcscGeometry *geometry);

/* Moves a point from the source to the same place in the target, or back. */
void gst_clcsc_geometry_map_point(const GstClcscGeometry *geometry, gdouble *x, gdouble *y);
void gst_clcsc_geometry_unmap_point(const GstClcscGeometry *geometry, gdouble *x, gdouble *y);

/* The first of those for an area, whose edges go to the nearest pixels. */
GstVideoRectangle gst_clcsc_geometry_map_area(const GstClcscGeometry *geometry, const GstVideoRectangle *area);

/* The part of an area of the input that is inside the crop. A side is below zero if they are apart. */
GstVideoRectangle gst_clcsc_geometry_clip(const GstClcscGeometry *geometry, gint64 x, gint64 y, gint64 width,
                                          gint64 height);
