/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlays.h"

enum { PIXEL_BYTES = 4 };

/* The pixels of `meta` that lie in `part` when all of them are drawn into `whole`. At least one stays. */
static GstVideoRectangle pixels_in_part(const GstVideoMeta *meta, const GstVideoRectangle *whole,
                                        const GstVideoRectangle *part)
{
  GstVideoRectangle all = {0, 0, (gint)meta->width, (gint)meta->height};
  GstVideoRectangle pixels = gst_clcsc_geometry_map_area(whole, &all, part);

  return (GstVideoRectangle){MIN(pixels.x, all.w - 1), MIN(pixels.y, all.h - 1), MAX(pixels.w, 1), MAX(pixels.h, 1)};
}

/* Sinks expect an overlay's pixels to fill their buffer, so a part of them is a copy. */
static GstVideoOverlayRectangle *cut(GstVideoOverlayRectangle *rectangle, const GstVideoRectangle *whole,
                                     const GstVideoRectangle *part)
{
  GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(rectangle);
  GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle, flags);
  const GstVideoMeta *meta = gst_buffer_get_video_meta(pixels);
  GstVideoRectangle kept = pixels_in_part(meta, whole, part);
  gsize row_bytes = (gsize)kept.w * PIXEL_BYTES, size = row_bytes * (gsize)kept.h;
  guint8 *bytes = g_malloc0(size);

  for (gint y = 0; y < kept.h; y++)
    gst_buffer_extract(pixels,
                       meta->offset[0] + (gsize)((gssize)(kept.y + y) * meta->stride[0]) + (gsize)kept.x * PIXEL_BYTES,
                       bytes + (gsize)y * row_bytes, row_bytes);
  g_autoptr(GstBuffer) copy = gst_buffer_new_wrapped(bytes, size);
  gst_buffer_add_video_meta(copy, GST_VIDEO_FRAME_FLAG_NONE, meta->format, (guint)kept.w, (guint)kept.h);
  GstVideoOverlayRectangle *result =
      gst_video_overlay_rectangle_new_raw(copy, part->x, part->y, (guint)part->w, (guint)part->h, flags);
  gst_video_overlay_rectangle_set_global_alpha(result, gst_video_overlay_rectangle_get_global_alpha(rectangle));
  return result;
}

/* NULL if the crop leaves nothing of it. */
static GstVideoOverlayRectangle *move(const GstClcscGeometry *geometry, GstVideoOverlayRectangle *rectangle)
{
  gint x, y;
  guint width, height;

  gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
  GstVideoRectangle whole = {x, y, (gint)width, (gint)height},
                    part = gst_clcsc_geometry_clip(geometry, x, y, width, height);
  if (part.w <= 0 || part.h <= 0)
    return NULL;

  GstVideoRectangle place = gst_clcsc_geometry_map_area(&geometry->source, &geometry->target, &part);
  GstVideoOverlayRectangle *moved = part.w == whole.w && part.h == whole.h ? gst_video_overlay_rectangle_copy(rectangle)
                                                                           : cut(rectangle, &whole, &part);
  gst_video_overlay_rectangle_set_render_rectangle(moved, place.x, place.y, (guint)MAX(place.w, 1),
                                                   (guint)MAX(place.h, 1));
  return moved;
}

void gst_clcsc_move_overlays(const GstClcscGeometry *geometry, GstBuffer *output,
                             GstVideoOverlayComposition *composition)
{
  GstVideoOverlayComposition *moved = gst_video_overlay_composition_new(NULL);

  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(composition); i++) {
    GstVideoOverlayRectangle *rectangle = move(geometry, gst_video_overlay_composition_get_rectangle(composition, i));
    if (!rectangle)
      continue;
    gst_video_overlay_composition_add_rectangle(moved, rectangle);
    gst_video_overlay_rectangle_unref(rectangle);
  }
  if (gst_video_overlay_composition_n_rectangles(moved) > 0)
    gst_buffer_add_video_overlay_composition_meta(output, moved);
  gst_video_overlay_composition_unref(moved);
}
