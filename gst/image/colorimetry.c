/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "colorimetry.h"

gboolean gst_clcsc_is_hdr(const GstVideoColorimetry *colorimetry)
{
  return colorimetry->transfer == GST_VIDEO_TRANSFER_SMPTE2084 ||
         colorimetry->transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

GstVideoColorPrimaries gst_clcsc_primaries_of(const GstVideoColorimetry *colorimetry)
{
  if (colorimetry->primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    return colorimetry->primaries;
  return gst_clcsc_is_hdr(colorimetry) ? GST_VIDEO_COLOR_PRIMARIES_BT2020 : GST_VIDEO_COLOR_PRIMARIES_BT709;
}

gboolean gst_clcsc_is_wide_gamut(const GstVideoColorimetry *colorimetry)
{
  GstVideoColorPrimaries primaries = gst_clcsc_primaries_of(colorimetry);

  return primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020 || primaries == GST_VIDEO_COLOR_PRIMARIES_ADOBERGB ||
         primaries == GST_VIDEO_COLOR_PRIMARIES_SMPTEST428 || primaries == GST_VIDEO_COLOR_PRIMARIES_SMPTERP431 ||
         primaries == GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432;
}

/* A kind goes by one of its members. */
static GstVideoTransferFunction transfer_kind(const GstVideoColorimetry *colorimetry)
{
  gboolean is_own_kind = gst_clcsc_is_hdr(colorimetry) || colorimetry->transfer == GST_VIDEO_TRANSFER_GAMMA10;

  return is_own_kind ? colorimetry->transfer : GST_VIDEO_TRANSFER_BT709;
}

static GstVideoColorPrimaries gamut_kind(const GstVideoColorimetry *colorimetry)
{
  return gst_clcsc_is_wide_gamut(colorimetry) ? gst_clcsc_primaries_of(colorimetry) : GST_VIDEO_COLOR_PRIMARIES_BT709;
}

gboolean gst_clcsc_transfer_kinds_differ(const GstVideoColorimetry *a, const GstVideoColorimetry *b)
{
  return transfer_kind(a) != transfer_kind(b);
}

gboolean gst_clcsc_kinds_differ(const GstVideoColorimetry *a, const GstVideoColorimetry *b)
{
  return gst_clcsc_transfer_kinds_differ(a, b) || gamut_kind(a) != gamut_kind(b);
}

static GstClcscAffine diagonal(const gdouble gains[3])
{
  return (GstClcscAffine){{{gains[0], 0, 0, 0}, {0, gains[1], 0, 0}, {0, 0, gains[2], 0}}};
}

GstClcscAffine gst_clcsc_primaries_to_xyz(GstVideoColorPrimaries primaries)
{
  const GstVideoColorPrimariesInfo *p = gst_video_color_primaries_get_info(primaries);
  GstClcscAffine chromaticities = {{{p->Rx, p->Gx, p->Bx, 0},
                                    {p->Ry, p->Gy, p->By, 0},
                                    {1 - p->Rx - p->Ry, 1 - p->Gx - p->Gy, 1 - p->Bx - p->By, 0}}};
  GstClcscAffine inverse = gst_clcsc_affine_invert(chromaticities);
  /* GStreamer gives 0, 0 as the white of SMPTE ST 428, whose white has equal energy. */
  gdouble x = p->Wy > 0 ? p->Wx : 1 / 3.0, y = p->Wy > 0 ? p->Wy : 1 / 3.0;
  gdouble white[3] = {x / y, 1, (1 - x - y) / y};

  gst_clcsc_affine_apply(&inverse, white);
  return gst_clcsc_affine_chain(diagonal(white), chromaticities);
}

/* To the cone responses of the Bradford transform (ICC.1, annex E), each as a share of its response to white. */
static GstClcscAffine to_adapted_cones(GstVideoColorPrimaries primaries)
{
  static const GstClcscAffine bradford = {
      {{0.8951, 0.2664, -0.1614, 0}, {-0.7502, 1.7135, 0.0367, 0}, {0.0389, -0.0685, 1.0296, 0}}};
  GstClcscAffine to_cones = gst_clcsc_affine_chain(gst_clcsc_primaries_to_xyz(primaries), bradford);
  gdouble white[] = {1, 1, 1};

  gst_clcsc_affine_apply(&to_cones, white);
  return gst_clcsc_affine_chain(to_cones, gst_clcsc_affine_invert(diagonal(white)));
}

GstClcscAffine gst_clcsc_primaries_between(GstVideoColorPrimaries from, GstVideoColorPrimaries to, gboolean keeps_white)
{
  GstClcscAffine (*to_common)(GstVideoColorPrimaries) = keeps_white ? to_adapted_cones : gst_clcsc_primaries_to_xyz;

  return gst_clcsc_affine_chain(to_common(from), gst_clcsc_affine_invert(to_common(to)));
}
