/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlays.h"

#include "graph/overlays.h"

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

/* NULL if the crop leaves nothing of it. */
static GstVideoOverlayRectangle *move(const GstClcscGeometry *geometry, GstVideoOverlayRectangle *rectangle)
{
  GstClcscOverlayPart part;

  if (!gst_clcsc_overlay_part_find(&part, rectangle, geometry))
    return NULL;

  /* Sinks expect an overlay's pixels to fill their buffer, upright. So a part of them, or a turn, is a copy. */
  const GstVideoMeta *meta = gst_buffer_get_video_meta(part.pixels);
  gboolean stays =
      part.kept.w == (gint)meta->width && part.kept.h == (gint)meta->height && !gst_clcsc_turn_moves(&geometry->turn);
  g_autoptr(GstBuffer) pixels =
      stays ? gst_buffer_ref(part.pixels) : copy_pixels(part.pixels, &part.kept, &geometry->turn);
  GstVideoOverlayRectangle *moved =
      gst_video_overlay_rectangle_new_raw(pixels, part.place.x, part.place.y, (guint)part.place.w, (guint)part.place.h,
                                          gst_video_overlay_rectangle_get_flags(rectangle));
  gst_video_overlay_rectangle_set_global_alpha(moved, gst_video_overlay_rectangle_get_global_alpha(rectangle));
  return moved;
}

static GstVideoOverlayComposition *move_all(const GstClcscGeometry *geometry, GstVideoOverlayComposition *composition)
{
  GstVideoOverlayComposition *moved = gst_video_overlay_composition_new(NULL);

  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles(composition); i++) {
    GstVideoOverlayRectangle *rectangle = move(geometry, gst_video_overlay_composition_get_rectangle(composition, i));
    if (!rectangle)
      continue;
    gst_video_overlay_composition_add_rectangle(moved, rectangle);
    gst_video_overlay_rectangle_unref(rectangle);
  }
  return moved;
}

void gst_clcsc_moved_overlays_clear(GstClcscMovedOverlays *last)
{
  g_clear_pointer(&last->given, gst_video_overlay_composition_unref);
  g_clear_pointer(&last->moved, gst_video_overlay_composition_unref);
}

void gst_clcsc_move_overlays(GstClcscMovedOverlays *last, const GstClcscGeometry *geometry, GstBuffer *output,
                             GstVideoOverlayComposition *composition)
{
  if (composition != last->given || !gst_clcsc_geometry_equal(geometry, &last->geometry)) {
    gst_clcsc_moved_overlays_clear(last);
    *last = (GstClcscMovedOverlays){gst_video_overlay_composition_ref(composition), move_all(geometry, composition),
                                    *geometry};
  }
  if (gst_video_overlay_composition_n_rectangles(last->moved) > 0)
    gst_buffer_add_video_overlay_composition_meta(output, last->moved);
}
