/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlays.h"

/* The pixels of `meta` that lie in `part` when all of them are drawn into `whole`. At least one stays. */
static GstVideoRectangle pixels_in_part(const GstVideoMeta *meta, const GstVideoRectangle *whole,
                                        const GstVideoRectangle *part)
{
  GstVideoRectangle all = {0, 0, (gint)meta->width, (gint)meta->height};
  GstVideoRectangle pixels = gst_clcsc_geometry_map_area(&(GstClcscGeometry){*whole, all}, part);

  return (GstVideoRectangle){MIN(pixels.x, all.w - 1), MIN(pixels.y, all.h - 1), MAX(pixels.w, 1), MAX(pixels.h, 1)};
}

static GstBuffer *copy_pixels(GstBuffer *pixels, const GstVideoRectangle *kept, const Turn *turn)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(pixels);
  gint width = turn->transposes ? kept->h : kept->w, height = turn->transposes ? kept->w : kept->h;
  g_autofree guint32 *row = g_new0(guint32, (gsize)kept->w);
  guint32 *copy = g_new(guint32, (gsize)width * (gsize)height);

  for (gssize y = 0; y < kept->h; y++) {
    gssize down = turn->mirrors[VERTICAL] ? kept->h - 1 - y : y;
    gst_buffer_extract(pixels,
                       meta->offset[0] + (gsize)((kept->y + y) * meta->stride[0]) + (gsize)kept->x * sizeof *row, row,
                       (gsize)kept->w * sizeof *row);
    for (gssize x = 0; x < kept->w; x++) {
      gssize across = turn->mirrors[HORIZONTAL] ? kept->w - 1 - x : x;
      copy[turn->transposes ? across * width + down : down * width + across] = row[x];
    }
  }
  GstBuffer *buffer = gst_buffer_new_wrapped(copy, (gsize)width * (gsize)height * sizeof *copy);
  gst_buffer_add_video_meta(buffer, GST_VIDEO_FRAME_FLAG_NONE, meta->format, (guint)width, (guint)height);
  return buffer;
}

/* Sinks expect an overlay's pixels to fill their buffer, upright. So a part of them, or a turn, is a copy. */
static GstVideoOverlayRectangle *cut_and_turn(GstVideoOverlayRectangle *rectangle, const GstVideoRectangle *whole,
                                              const GstVideoRectangle *part, const Turn *turn)
{
  GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags(rectangle);
  GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle, flags);
  GstVideoRectangle kept = pixels_in_part(gst_buffer_get_video_meta(pixels), whole, part);
  g_autoptr(GstBuffer) copy = copy_pixels(pixels, &kept, turn);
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

  GstVideoRectangle place = gst_clcsc_geometry_map_area(geometry, &part);
  GstVideoOverlayRectangle *moved = part.w == whole.w && part.h == whole.h && !gst_clcsc_turn_moves(&geometry->turn)
                                        ? gst_video_overlay_rectangle_copy(rectangle)
                                        : cut_and_turn(rectangle, &whole, &part, &geometry->turn);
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
