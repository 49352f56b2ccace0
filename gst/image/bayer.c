/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "bayer.h"

#include <string.h>

/* The names are GStreamer's, which has those of more than 8 bits from 1.24. They work here on any version. */
static const char *const patterns[] = {"bggr", "grbg", "gbrg", "rggb"};

static const struct {
  const char *suffix;
  gint depth;
  GstVideoFormat like;
} words[] = {
    {"", 8, GST_VIDEO_FORMAT_RGBx},           {"10le", 10, GST_VIDEO_FORMAT_GBR_10LE},
    {"10be", 10, GST_VIDEO_FORMAT_GBR_10LE},  {"12le", 12, GST_VIDEO_FORMAT_GBR_12LE},
    {"12be", 12, GST_VIDEO_FORMAT_GBR_12LE},  {"14le", 14, GST_VIDEO_FORMAT_RGBA64_LE},
    {"14be", 14, GST_VIDEO_FORMAT_RGBA64_LE}, {"16le", 16, GST_VIDEO_FORMAT_RGBA64_LE},
    {"16be", 16, GST_VIDEO_FORMAT_RGBA64_LE},
};

enum { N_FORMATS = G_N_ELEMENTS(patterns) * G_N_ELEMENTS(words) };

static void describe_format(GstClcscBayerFormat *format, const char *pattern, gsize word)
{
  gint depth = words[word].depth, bytes = depth > 8 ? 2 : 1, red = (gint)strcspn(pattern, "r");

  *format = (GstClcscBayerFormat){
      {GST_VIDEO_FORMAT_ENCODED, g_strconcat(pattern, words[word].suffix, NULL), .flags = GST_VIDEO_FORMAT_FLAG_RGB,
       .bits = (guint)depth, .n_components = 3, .n_planes = 1},
      {&format->video, 1, 3, .chroma_factor = {1, 1}, .word_bytes = bytes,
       .big_endian = g_str_has_suffix(words[word].suffix, "be"), .groups = {{1, bytes}}},
      {{red % 2, red / 2}},
      words[word].like,
  };
  for (gint c = 0; c < 3; c++) {
    format->video.depth[c] = (guint)depth;
    format->layout.components[c] = (GstClcscComponent){0, depth, .factor_x = 1};
  }
}

/* Like GStreamer's own, they last as long as the process. */
static const GstClcscBayerFormat *all_formats(void)
{
  static GstClcscBayerFormat formats[N_FORMATS];
  static gsize described;

  if (g_once_init_enter(&described)) {
    for (gsize i = 0; i < N_FORMATS; i++)
      describe_format(&formats[i], patterns[i % G_N_ELEMENTS(patterns)], i / G_N_ELEMENTS(patterns));
    g_once_init_leave(&described, 1);
  }
  return formats;
}

void gst_clcsc_bayer_list_formats(GstStructure *structure)
{
  GValue list = G_VALUE_INIT;

  gst_value_list_init(&list, N_FORMATS);
  for (gsize i = 0; i < N_FORMATS; i++) {
    GValue name = G_VALUE_INIT;
    g_value_set_string(g_value_init(&name, G_TYPE_STRING), all_formats()[i].video.name);
    gst_value_list_append_and_take_value(&list, &name);
  }
  gst_structure_take_value(structure, "format", &list);
}

const GstClcscBayerFormat *gst_clcsc_bayer_format_in(const GstStructure *structure)
{
  const char *name = gst_structure_get_string(structure, "format");

  for (gsize i = 0; name && gst_structure_has_name(structure, GST_CLCSC_BAYER_MEDIA_TYPE) && i < N_FORMATS; i++)
    if (g_str_equal(name, all_formats()[i].video.name))
      return &all_formats()[i];
  return NULL;
}

/* v4l2src labels a mosaic as if it were YUV, in limited range. Only its transfer and its primaries can be believed. */
static void label_as_rgb(GstStructure *structure)
{
  const char *text = gst_structure_get_string(structure, "colorimetry");
  GstVideoColorimetry colorimetry;

  if (!text || !gst_video_colorimetry_from_string(&colorimetry, text))
    return;
  colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
  g_autofree char *name = gst_video_colorimetry_to_string(&colorimetry);
  gst_structure_set(structure, "colorimetry", G_TYPE_STRING, name, NULL);
}

GstCaps *gst_clcsc_bayer_caps_as_rgb(const GstCaps *caps)
{
  GstCaps *rgb = gst_caps_copy(caps);

  for (guint i = 0; i < gst_caps_get_size(rgb); i++) {
    GstStructure *structure = gst_caps_get_structure(rgb, i);
    const GstClcscBayerFormat *format = gst_clcsc_bayer_format_in(structure);
    if (!gst_structure_has_name(structure, GST_CLCSC_BAYER_MEDIA_TYPE))
      continue;
    gst_structure_set_name(structure, "video/x-raw");
    gst_structure_set(structure, "format", G_TYPE_STRING,
                      gst_video_format_to_string(format ? format->like : words[0].like), "interlace-mode",
                      G_TYPE_STRING, "progressive", NULL);
    gst_structure_remove_field(structure, "chroma-site");
    label_as_rgb(structure);
  }
  return rgb;
}

void gst_clcsc_bayer_lay_out(GstVideoInfo *info, const GstClcscBayerFormat *format)
{
  info->finfo = &format->video;
  info->stride[0] = GST_ROUND_UP_4(info->width) * format->layout.word_bytes;
  info->size = (gsize)info->stride[0] * (gsize)info->height;
}
