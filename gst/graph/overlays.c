/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlays.h"

/* No format has more rows to a chroma sample. */
enum { MOST_BLOCK_ROWS = 4 };

/* The pixels of `meta` that lie in `part` when all of them are drawn into `whole`. At least one stays. */
static GstVideoRectangle pixels_in_part(const GstVideoMeta *meta, const GstVideoRectangle *whole,
                                        const GstVideoRectangle *part)
{
  GstVideoRectangle all = {0, 0, (gint)meta->width, (gint)meta->height};
  GstVideoRectangle pixels = gst_clcsc_geometry_map_area(&(GstClcscGeometry){*whole, all}, part);

  return (GstVideoRectangle){MIN(pixels.x, all.w - 1), MIN(pixels.y, all.h - 1), MAX(pixels.w, 1), MAX(pixels.h, 1)};
}

gboolean gst_clcsc_overlay_part_find(GstClcscOverlayPart *part, GstVideoOverlayRectangle *rectangle,
                                     const GstClcscGeometry *geometry)
{
  gint x, y;
  guint width, height;

  gst_video_overlay_rectangle_get_render_rectangle(rectangle, &x, &y, &width, &height);
  GstVideoRectangle whole = {x, y, (gint)MIN(width, G_MAXINT), (gint)MIN(height, G_MAXINT)};
  GstVideoRectangle shown = gst_clcsc_geometry_clip(geometry, x, y, whole.w, whole.h);
  if (shown.w <= 0 || shown.h <= 0)
    return FALSE;

  part->pixels =
      gst_video_overlay_rectangle_get_pixels_unscaled_raw(rectangle, gst_video_overlay_rectangle_get_flags(rectangle));
  part->kept = pixels_in_part(gst_buffer_get_video_meta(part->pixels), &whole, &shown);
  part->place = gst_clcsc_geometry_map_area(geometry, &shown);
  part->place.w = MAX(part->place.w, 1);
  part->place.h = MAX(part->place.h, 1);
  return TRUE;
}

GstClcscOverlayPicture *gst_clcsc_overlay_picture_new(void)
{
  return g_atomic_rc_box_new0(GstClcscOverlayPicture);
}

static void clear_picture(gpointer data)
{
  GstClcscOverlayPicture *picture = data;

  gst_clcsc_on_device_clear(&picture->on_device);
  gst_clcsc_frame_clear(&picture->frame);
}

void gst_clcsc_overlay_picture_unref(GstClcscOverlayPicture *picture)
{
  g_atomic_rc_box_release_full(picture, clear_picture);
}

static void clear_overlay(gpointer overlay)
{
  gst_clcsc_overlay_picture_unref(((GstClcscOverlay *)overlay)->picture);
}

GArray *gst_clcsc_overlays_new(void)
{
  GArray *overlays = g_array_new(FALSE, FALSE, sizeof(GstClcscOverlay));

  g_array_set_clear_func(overlays, clear_overlay);
  return overlays;
}

void gst_clcsc_overlays_add(GArray *overlays, GstClcscOverlayPicture *picture, const GstVideoRectangle *place,
                            gfloat global_alpha)
{
  GstClcscOverlay overlay = {picture,
                             {place->x, place->y, place->w, place->h,
                              .stride = picture->frame.planes[0].stride / GST_CLCSC_OVERLAY_PIXEL_BYTES,
                              .alpha_scale = global_alpha / OVERLAY_WHITE}};

  g_array_append_val(overlays, overlay);
}

GstClcscRowRuns gst_clcsc_rows_of_overlays(const GArray *overlays, const GstClcscPass *pass)
{
  g_autoptr(GArray) ranges = g_array_sized_new(FALSE, FALSE, sizeof(GstClcscRowRange), overlays->len);
  gint step = pass->out.scan == GST_CLCSC_SCAN_PROGRESSIVE ? 1 : 2;

  /* Chroma that sits on a row also reads the rows above. */
  gint reach = pass->out.layout.chroma_factor[VERTICAL] - 1;

  for (guint i = 0; i < overlays->len; i++) {
    const OverlayPlace *place = &g_array_index(overlays, GstClcscOverlay, i).place;
    GstClcscRowRange rows = {
        GST_ROUND_DOWN_N(place->y / step, MOST_BLOCK_ROWS),
        GST_ROUND_UP_N(gst_clcsc_divide_up(place->y + place->height, step) + reach, MOST_BLOCK_ROWS)};
    g_array_append_val(ranges, rows);
  }
  return gst_clcsc_row_runs_of(ranges, 1);
}
