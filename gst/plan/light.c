/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "light.h"

#include "hdr.h"
#include "turn.h"

/* signal = light < light_knee ? slope * light : (1 + lift) * light ^ (1 / gamma) - lift */
typedef struct {
  GstVideoTransferFunction transfer;
  gdouble gamma, lift, slope, light_knee, signal_knee;
} Function;

static const Function functions[] = {
    {GST_VIDEO_TRANSFER_UNKNOWN, 1, 0, 1, 0, 0},
    {GST_VIDEO_TRANSFER_GAMMA10, 1, 0, 1, 0, 0},
    {GST_VIDEO_TRANSFER_GAMMA18, 1.8, 0, 1, 0, 0},
    {GST_VIDEO_TRANSFER_GAMMA20, 2.0, 0, 1, 0, 0},
    {GST_VIDEO_TRANSFER_GAMMA22, 2.2, 0, 1, 0, 0},
    {GST_VIDEO_TRANSFER_GAMMA28, 2.8, 0, 1, 0, 0},
    {GST_VIDEO_TRANSFER_ADOBERGB, 563.0 / 256, 0, 1, 0, 0},
    {GST_VIDEO_TRANSFER_BT601, 1 / 0.45, 0.099, 4.5, 0.018, 0.081},
    {GST_VIDEO_TRANSFER_BT709, 1 / 0.45, 0.099, 4.5, 0.018, 0.081},
    {GST_VIDEO_TRANSFER_BT2020_10, 1 / 0.45, 0.099, 4.5, 0.018, 0.081},
    {GST_VIDEO_TRANSFER_BT2020_12, 1 / 0.45, 0.0993, 4.5, 0.0181, 0.08145},
    {GST_VIDEO_TRANSFER_SMPTE240M, 1 / 0.45, 0.1115, 4, 0.0228, 0.0913},
    {GST_VIDEO_TRANSFER_SRGB, 2.4, 0.055, 12.92, 0.0031308, 0.04045},
};

static const Function *find_function(GstVideoTransferFunction transfer)
{
  for (gsize i = 0; i < G_N_ELEMENTS(functions); i++)
    if (functions[i].transfer == transfer)
      return &functions[i];
  return &functions[0];
}

gboolean gst_clcsc_light_has_curve(GstVideoTransferFunction transfer)
{
  return find_function(transfer)->transfer == transfer;
}

Curve gst_clcsc_light_from_signal(GstVideoTransferFunction transfer)
{
  const Function *f = find_function(transfer);

  return (Curve){(gfloat)f->signal_knee,
                 (gfloat)(1 / f->slope),
                 .scale = (gfloat)(1 / (1 + f->lift)),
                 .bias = (gfloat)(f->lift / (1 + f->lift)),
                 .exponent = (gfloat)f->gamma,
                 .gain = 1};
}

Curve gst_clcsc_light_to_signal(GstVideoTransferFunction transfer)
{
  const Function *f = find_function(transfer);

  return (Curve){(gfloat)f->light_knee,
                 (gfloat)f->slope,
                 .scale = 1,
                 .exponent = (gfloat)(1 / f->gamma),
                 .gain = (gfloat)(1 + f->lift),
                 .offset = (gfloat)(0 - f->lift)};
}

gboolean gst_clcsc_light_changes_primaries(const GstVideoInfo *in, const GstVideoInfo *out,
                                           const GstClcscOptions *options)
{
  GstVideoColorPrimaries from = in->colorimetry.primaries, to = out->colorimetry.primaries;

  return options->primaries_mode != GST_VIDEO_PRIMARIES_MODE_NONE && from != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN &&
         to != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN && !gst_video_color_primaries_is_equivalent(from, to);
}

static gboolean remaps_colours(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return options->gamma_mode == GST_VIDEO_GAMMA_MODE_REMAP &&
         (gst_clcsc_light_changes_primaries(in, out, options) ||
          !gst_video_transfer_function_is_equivalent(in->colorimetry.transfer, GST_VIDEO_INFO_COMP_DEPTH(in, 0),
                                                     out->colorimetry.transfer, GST_VIDEO_INFO_COMP_DEPTH(out, 0)));
}

/* A frame that keeps its size is spared the way through light, and stays exact. */
static gboolean scales_in_light(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  gboolean transposes = gst_clcsc_turn_of(options->direction).transposes;
  gint64 width = (gint64)in->width - options->crop_left - options->crop_right,
         height = (gint64)in->height - options->crop_top - options->crop_bottom;
  gboolean same_size = out->width == (transposes ? height : width) && out->height == (transposes ? width : height);
  gboolean same_pixels = (gint64)out->par_n * (transposes ? in->par_n : in->par_d) ==
                         (gint64)out->par_d * (transposes ? in->par_d : in->par_n);

  return options->gamma_mode == GST_VIDEO_GAMMA_MODE_REMAP && options->resizes &&
         (!same_size || options->animated || (!same_pixels && (options->add_borders || options->crop_to_fit)));
}

gboolean gst_clcsc_light_is_hdr(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return gst_clcsc_hdr_maps(in, out, options) ||
         (gst_clcsc_is_hdr(in) && scales_in_light(in, out, options) && !remaps_colours(in, out, options));
}

gboolean gst_clcsc_light_is_needed(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return gst_clcsc_light_is_hdr(in, out, options) || remaps_colours(in, out, options) ||
         (scales_in_light(in, out, options) && gst_clcsc_light_has_curve(in->colorimetry.transfer));
}

GstClcscAffine gst_clcsc_light_to_xyz(GstVideoColorPrimaries primaries)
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
  GstClcscAffine shares = {{{white[0], 0, 0, 0}, {0, white[1], 0, 0}, {0, 0, white[2], 0}}};
  return gst_clcsc_affine_chain(shares, chromaticities);
}

GstClcscAffine gst_clcsc_light_primaries(const GstVideoInfo *in, const GstVideoInfo *out,
                                         const GstClcscOptions *options)
{
  if (!gst_clcsc_light_changes_primaries(in, out, options))
    return GST_CLCSC_AFFINE_IDENTITY;
  return gst_clcsc_light_between(in->colorimetry.primaries, out->colorimetry.primaries);
}

GstClcscAffine gst_clcsc_light_between(GstVideoColorPrimaries from, GstVideoColorPrimaries to)
{
  return gst_clcsc_affine_chain(gst_clcsc_light_to_xyz(from), gst_clcsc_affine_invert(gst_clcsc_light_to_xyz(to)));
}
