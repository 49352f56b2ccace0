/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry.h"

#include "error.h"
#include "layout.h"
#include "video-info.h"
#include <math.h>
#include <string.h>

static gboolean read_crop(GstVideoRectangle *source, GstBuffer *buffer, GError **error)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(buffer);
  const GstVideoMeta *video = gst_buffer_get_video_meta(buffer);
  guint width = MIN(video ? video->width : (guint)source->w, GST_CLCSC_MAX_SIZE);
  guint height = MIN(video ? video->height : (guint)source->h, GST_CLCSC_MAX_SIZE);

  if (!crop)
    return TRUE;
  if (crop->width == 0 || crop->height == 0 || (guint64)crop->x + crop->width > width ||
      (guint64)crop->y + crop->height > height)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "The crop meta (%ux%u at %u,%u) is not inside the %ux%u frame",
                          crop->width, crop->height, crop->x, crop->y, width, height);
  *source = (GstVideoRectangle){(gint)crop->x, (gint)crop->y, (gint)crop->width, (gint)crop->height};
  return TRUE;
}

/* A border of one pixel looks like a fault, and a picture that is stretched by as much does not. */
static gint fit_length(gdouble length, gint least, gint room)
{
  gint pixels = MAX(least, (gint)lround(MIN(length + 1e-9, room)));

  return room - pixels < 2 ? room : pixels;
}

/* The picture starts on a whole chroma sample, and in an interlaced frame on a row of the top field. */
static GstVideoRectangle letterbox(const GstVideoRectangle *source, const GstVideoInfo *in, const GstVideoInfo *out)
{
  gdouble aspect = (gdouble)source->w * in->par_n * out->par_d / ((gdouble)source->h * in->par_d * out->par_n);
  gint fields = GST_VIDEO_INFO_IS_INTERLACED(out) ? 2 : 1;
  GstVideoRectangle target = {.w = fit_length(out->height * aspect, 1, out->width),
                              .h = fit_length(out->width / aspect, fields, out->height)};

  target.x = GST_ROUND_DOWN_N((out->width - target.w) / 2, gst_clcsc_format_chroma_factor(out->finfo, HORIZONTAL));
  target.y =
      GST_ROUND_DOWN_N((out->height - target.h) / 2, fields * gst_clcsc_format_chroma_factor(out->finfo, VERTICAL));
  return target;
}

gboolean gst_clcsc_geometry_init(GstClcscGeometry *geometry, const GstVideoInfo *in, const GstVideoInfo *out,
                                 const GstClcscOptions *options, GstBuffer *buffer, GError **error)
{
  *geometry = (GstClcscGeometry){{0, 0, in->width, in->height}, {0, 0, out->width, out->height}};
  if (options->crops && buffer && !read_crop(&geometry->source, buffer, error))
    return FALSE;
  if (options->add_borders && in->par_n > 0 && out->par_n > 0)
    geometry->target = letterbox(&geometry->source, in, out);
  return TRUE;
}

gboolean gst_clcsc_geometry_equal(const GstClcscGeometry *a, const GstClcscGeometry *b)
{
  return memcmp(a, b, sizeof *a) == 0;
}

void gst_clcsc_geometry_map_point(const GstVideoRectangle *from, const GstVideoRectangle *to, gdouble *x, gdouble *y)
{
  *x = (*x - from->x) * to->w / from->w + to->x;
  *y = (*y - from->y) * to->h / from->h + to->y;
}

GstVideoRectangle gst_clcsc_geometry_map_area(const GstVideoRectangle *from, const GstVideoRectangle *to,
                                              const GstVideoRectangle *area)
{
  gdouble left = area->x, top = area->y, right = left + area->w, bottom = top + area->h;

  gst_clcsc_geometry_map_point(from, to, &left, &top);
  gst_clcsc_geometry_map_point(from, to, &right, &bottom);
  return (GstVideoRectangle){(gint)lround(left), (gint)lround(top), (gint)(lround(right) - lround(left)),
                             (gint)(lround(bottom) - lround(top))};
}

GstVideoRectangle gst_clcsc_geometry_clip(const GstClcscGeometry *geometry, gint64 x, gint64 y, gint64 width,
                                          gint64 height)
{
  const GstVideoRectangle *crop = &geometry->source;
  gint64 left = MAX(x, crop->x), right = MIN(x + width, crop->x + crop->w);
  gint64 top = MAX(y, crop->y), bottom = MIN(y + height, crop->y + crop->h);

  return (GstVideoRectangle){(gint)left, (gint)top, (gint)MAX(right - left, -1), (gint)MAX(bottom - top, -1)};
}
