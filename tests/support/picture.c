/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "picture.h"

#include "demosaic.h"
#include <math.h>
#include <string.h>

Plane plane_new(int width, int height)
{
  return (Plane){width, height, g_new0(double, (gsize)width *(gsize)height + 1)};
}

void picture_free(Picture *picture)
{
  for (int c = 0; c < 4; c++)
    g_free(picture->c[c].at);
  g_free(picture);
}

double max_code(const GstVideoInfo *info, int c)
{
  return (1 << info->finfo->depth[c]) - 1;
}

GstCaps *make_caps(const char *format, int width, int height, const char *more)
{
  static const char *const fields[] = {"format", "colorimetry", "chroma-site"};
  g_auto(GStrv) parts = g_strsplit(format, "/", 3);
  g_autoptr(GString) text = g_string_new(is_mosaic_name(format) ? "video/x-bayer" : "video/x-raw");

  if (more && strstr(more, "alternate"))
    g_string_append(text, "(format:Interlaced)");
  for (guint i = 0; i < G_N_ELEMENTS(fields) && parts[i]; i++)
    g_string_append_printf(text, ",%s=(string)%s", fields[i], parts[i]);
  g_string_append_printf(text, ",width=%d,height=%d,framerate=25/1%s%s", width, height, more ? "," : "",
                         more ? more : "");
  return gst_caps_from_string(text->str);
}

GstVideoInfo info_of(const GstCaps *caps)
{
  const char *site = gst_structure_get_string(gst_caps_get_structure(caps, 0), "chroma-site");
  GstVideoInfo info;

  if (gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-bayer"))
    return mosaic_info_of(caps);
  if (!gst_video_info_from_caps(&info, caps))
    g_error("the test's caps are not valid");
  info.chroma_site = gst_video_chroma_site_from_string(site ? site : info.height > 576 ? "mpeg2" : "jpeg");
  return info;
}

static int component_rows(const GstVideoInfo *info, int c)
{
  int factor = 1 << info->finfo->h_sub[c];

  if (info->interlace_mode != GST_VIDEO_INTERLACE_MODE_INTERLEAVED)
    return divide_up(GST_VIDEO_INFO_FIELD_HEIGHT(info), factor);
  return MAX(2 * divide_up((info->height + 1) / 2, factor) - 1, 2 * divide_up(info->height / 2, factor));
}

Picture *picture_new(const GstVideoInfo *info)
{
  Picture *picture = g_new0(Picture, 1);

  for (int c = 0; c < (int)info->finfo->n_components; c++)
    picture->c[c] = plane_new(GST_VIDEO_INFO_COMP_WIDTH(info, c), component_rows(info, c));
  return picture;
}

static gsize plane_samples(const Plane *plane)
{
  return (gsize)plane->width * (gsize)plane->height;
}

/* A tenth of the samples are at each extreme, where wrapping and clamping show. */
Picture *picture_noise(const GstVideoInfo *info, guint32 seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  Picture *picture = picture_new(info);

  for (int c = 0; c < 4; c++) {
    for (gsize i = 0; i < plane_samples(&picture->c[c]); i++) {
      double share = g_rand_double_range(random, -0.125, 1.125);
      picture->c[c].at[i] = round(CLAMP(share, 0, 1) * max_code(info, c));
    }
  }
  return picture;
}

Picture *picture_solid(const GstVideoInfo *info, const double values[4])
{
  Picture *picture = picture_new(info);

  for (int c = 0; c < 4; c++)
    for (gsize i = 0; i < plane_samples(&picture->c[c]); i++)
      picture->c[c].at[i] = values[c];
  return picture;
}

double picture_distance(const Picture *a, const Picture *b)
{
  double worst = 0;

  for (int c = 0; c < 4; c++) {
    if (a->c[c].width != b->c[c].width || a->c[c].height != b->c[c].height)
      return INFINITY;
    for (gsize i = 0; i < plane_samples(&a->c[c]); i++) {
      double error = fabs(a->c[c].at[i] - b->c[c].at[i]);
      worst = isnan(error) ? INFINITY : MAX(worst, error);
    }
  }
  return worst;
}

double picture_distance_from_range(const Picture *picture, const Picture *one_end, const Picture *other_end)
{
  double worst = 0;

  for (int c = 0; c < 4; c++) {
    for (gsize i = 0; i < plane_samples(&picture->c[c]); i++) {
      double value = picture->c[c].at[i], a = one_end->c[c].at[i], b = other_end->c[c].at[i];
      worst = MAX(worst, fabs(value - CLAMP(value, MIN(a, b), MAX(a, b))));
    }
  }
  return worst;
}

guint32 picture_digest(const Picture *picture)
{
  guint32 digest = 0;

  for (int c = 0; c < 4; c++)
    for (gsize i = 0; i < plane_samples(&picture->c[c]); i++)
      digest = digest * 65599 + (guint32)picture->c[c].at[i];
  return digest;
}
