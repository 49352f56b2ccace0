/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "video-info.h"

#include "bayer.h"
#include "colorimetry.h"

enum { STANDARD_DEFINITION_LINES = 576 };

/* Each part that the caps leave unknown takes its default. GStreamer leaves the range unknown, and for an unknown
 * matrix forgets the other parts too. */
static void complete_colorimetry(GstVideoInfo *info, const char *text)
{
  GstVideoColorimetry *colorimetry = &info->colorimetry, given;
  g_autoptr(GEnumClass) primaries = g_type_class_ref(GST_TYPE_VIDEO_COLOR_PRIMARIES);
  gboolean yuv = GST_VIDEO_INFO_IS_YUV(info);

  if (yuv && text && gst_video_colorimetry_from_string(&given, text) &&
      given.matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN) {
    given.transfer = given.transfer ? given.transfer : colorimetry->transfer;
    given.primaries = given.primaries || gst_clcsc_is_hdr(&given) ? given.primaries : colorimetry->primaries;
    *colorimetry = given;
  }
  /* Caps may hold any number, and GStreamer has chromaticities only for those that it names. */
  if (!g_enum_get_value(primaries, (gint)colorimetry->primaries))
    colorimetry->primaries = GST_VIDEO_COLOR_PRIMARIES_UNKNOWN;
  if (colorimetry->range == GST_VIDEO_COLOR_RANGE_UNKNOWN)
    colorimetry->range = yuv ? GST_VIDEO_COLOR_RANGE_16_235 : GST_VIDEO_COLOR_RANGE_0_255;
  if (colorimetry->matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN && gst_clcsc_is_hdr(colorimetry))
    colorimetry->matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
  else if (colorimetry->matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN)
    colorimetry->matrix =
        yuv && info->height > STANDARD_DEFINITION_LINES ? GST_VIDEO_COLOR_MATRIX_BT709 : GST_VIDEO_COLOR_MATRIX_BT601;
}

GstVideoChromaSite gst_clcsc_default_chroma_site(gint height)
{
  return height > STANDARD_DEFINITION_LINES ? GST_VIDEO_CHROMA_SITE_MPEG2 : GST_VIDEO_CHROMA_SITE_JPEG;
}

static gboolean read_raw_caps(GstVideoInfo *info, const GstCaps *caps)
{
  if (!gst_video_info_from_caps(info, caps))
    return FALSE;
  complete_colorimetry(info, gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry"));

  /* Before 1.26, GStreamer gets the siting right only if the caps give both it and the colorimetry. */
  const char *site = gst_structure_get_string(gst_caps_get_structure(caps, 0), "chroma-site");
  info->chroma_site = site ? gst_video_chroma_site_from_string(site) : GST_VIDEO_CHROMA_SITE_UNKNOWN;
  if (info->chroma_site == GST_VIDEO_CHROMA_SITE_UNKNOWN)
    info->chroma_site = gst_clcsc_default_chroma_site(info->height);
  return TRUE;
}

gboolean gst_clcsc_video_info_from_caps(GstVideoInfo *info, const GstCaps *caps)
{
  const GstClcscBayerFormat *bayer =
      gst_caps_is_fixed(caps) ? gst_clcsc_bayer_format_in(gst_caps_get_structure(caps, 0)) : NULL;
  g_autoptr(GstCaps) rgb = bayer ? gst_clcsc_bayer_caps_as_rgb(caps) : NULL;

  if (!read_raw_caps(info, bayer ? rgb : caps))
    return FALSE;
  if (bayer)
    gst_clcsc_bayer_lay_out(info, bayer);
  return TRUE;
}

gboolean gst_clcsc_video_info_resize(GstVideoInfo *info, GstVideoInterlaceMode mode, gint width, gint height)
{
  GstVideoInfo old = *info;
  gboolean fits =
      gst_video_info_set_interlaced_format(info, GST_VIDEO_INFO_FORMAT(&old), mode, (guint)width, (guint)height);

  info->colorimetry = old.colorimetry;
  info->chroma_site = old.chroma_site;
  info->fps_n = old.fps_n;
  info->fps_d = old.fps_d;
  return fits;
}
