/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "demosaic.h"

#include <math.h>
#include <string.h>

enum { GREEN = 1 };

gboolean is_mosaic_name(const char *format)
{
  return strspn(format, "rgb") == 4;
}

static guint depth_of(const char *name)
{
  return name[4] ? (guint)g_ascii_strtoull(name + 4, NULL, 10) : 8;
}

/* One of GStreamer's formats under another name, and with another depth. It lasts as long as the process. */
static const GstVideoFormatInfo *variant_of(GstVideoFormat format, const char *name, guint depth)
{
  static GSList *all;
  GstVideoFormatInfo *variant = g_memdup2(gst_video_format_get_info(format), sizeof *variant);

  variant->name = g_intern_string(name);
  for (guint c = 0; c < variant->n_components; c++)
    variant->depth[c] = depth;
  all = g_slist_prepend(all, variant);
  return variant;
}

GstVideoInfo mosaic_info_of(const GstCaps *caps)
{
  const GstStructure *fields = gst_caps_get_structure(caps, 0);
  const char *name = gst_structure_get_string(fields, "format"),
             *colorimetry = gst_structure_get_string(fields, "colorimetry");
  GstVideoFormat words = g_str_has_suffix(name, "be") ? GST_VIDEO_FORMAT_GRAY16_BE : GST_VIDEO_FORMAT_GRAY16_LE;
  int bytes = name[4] ? 2 : 1;
  GstVideoInfo info;

  gst_video_info_from_caps(&info, caps);
  info.finfo = variant_of(bytes == 1 ? GST_VIDEO_FORMAT_GRAY8 : words, name, 8 * (guint)bytes);
  info.stride[0] = GST_ROUND_UP_4(info.width) * bytes;
  info.size = (gsize)info.stride[0] * (gsize)info.height;
  gst_video_colorimetry_from_string(&info.colorimetry, colorimetry ? colorimetry : "sRGB");
  info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  return info;
}

static int colour_at(const char *pattern, int x, int y)
{
  return (int)strcspn("rgb", (char[]){pattern[2 * (y & 1) + (x & 1)], 0});
}

typedef struct {
  const Plane *plane;
  GstVideoRectangle area;
  int codes;
} Samples;

static int mirror_into(int at, int first, int length)
{
  while (at < first || at >= first + length)
    at = 2 * (at < first ? first : first + length - 1) - at;
  return at;
}

static double sample_at(const Samples *samples, int x, int y)
{
  const GstVideoRectangle *area = &samples->area;

  return (int)*plane_at(samples->plane, mirror_into(x, area->x, area->w), mirror_into(y, area->y, area->h)) %
         samples->codes;
}

/* At a red or blue sample. */
static double green_at(const Samples *samples, int x, int y)
{
  double estimates[2], gradients[2];

  for (int down = 0; down < 2; down++) {
    double line[5];
    for (int t = -2; t <= 2; t++)
      line[t + 2] = sample_at(samples, x + t * !down, y + t * down);
    double bend = 2 * line[2] - line[0] - line[4];
    estimates[down] = (line[1] + line[3]) / 2 + bend / 4;
    gradients[down] = fabs(line[1] - line[3]) + fabs(bend) + 1 / 1024.0;
  }
  return (estimates[0] * gradients[1] + estimates[1] * gradients[0]) / (gradients[0] + gradients[1]);
}

/* How far colour `c` is from green, over those of its samples that are at most one pixel away. */
static double mean_difference(const Samples *samples, const char *pattern, int c, int x, int y)
{
  double sum = 0, count = 0;

  for (int row = y - 1; row <= y + 1; row++) {
    for (int column = x - 1; column <= x + 1; column++) {
      if (colour_at(pattern, column, row) == c) {
        sum += sample_at(samples, column, row) - green_at(samples, column, row);
        count++;
      }
    }
  }
  return sum / count;
}

Picture *reference_demosaic(const Picture *mosaic, const GstVideoInfo *info, GstVideoRectangle area, GstVideoInfo *rgb)
{
  const char *name = info->finfo->name;
  Samples samples = {mosaic->c, area.w ? area : (GstVideoRectangle){0, 0, info->width, info->height},
                     1 << depth_of(name)};

  *rgb = *info;
  rgb->finfo = variant_of(GST_VIDEO_FORMAT_GBR, "demosaiced", depth_of(name));
  rgb->width = samples.area.w;
  rgb->height = samples.area.h;
  Picture *result = picture_new(rgb);
  for (int row = 0; row < rgb->height; row++) {
    for (int column = 0; column < rgb->width; column++) {
      int x = samples.area.x + column, y = samples.area.y + row;
      double green = (colour_at(name, x, y) == GREEN ? sample_at : green_at)(&samples, x, y);
      for (int c = 0; c < 3; c++)
        *plane_at(&result->c[c], column, row) = green + (c == GREEN ? 0 : mean_difference(&samples, name, c, x, y));
    }
  }
  return result;
}

Picture *mosaic_of(const Picture *rgb, const GstVideoInfo *info)
{
  Picture *mosaic = picture_new(info);

  for (int y = 0; y < info->height; y++)
    for (int x = 0; x < info->width; x++)
      *plane_at(mosaic->c, x, y) = *plane_at(&rgb->c[colour_at(info->finfo->name, x, y)], x, y);
  return mosaic;
}
