/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "light.h"

#include "hdr.h"
#include "image/colorimetry.h"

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
  return NULL;
}

/* How a display shows the signal. That is BT.1886's power wherever the standard gives a camera's curve, or none. */
static const Function *display_function(GstVideoTransferFunction transfer)
{
  static const Function bt1886 = {GST_VIDEO_TRANSFER_UNKNOWN, 2.4, 0, 1, 0, 0};
  const Function *named = transfer == GST_VIDEO_TRANSFER_UNKNOWN ? NULL : find_function(transfer);

  return named && (named->lift == 0 || transfer == GST_VIDEO_TRANSFER_SRGB) ? named : &bt1886;
}

static Curve to_light(const Function *f)
{
  return (Curve){(gfloat)f->signal_knee,
                 (gfloat)(1 / f->slope),
                 .scale = (gfloat)(1 / (1 + f->lift)),
                 .bias = (gfloat)(f->lift / (1 + f->lift)),
                 .exponent = (gfloat)f->gamma,
                 .gain = 1};
}

static Curve from_light(const Function *f)
{
  return (Curve){(gfloat)f->light_knee,
                 (gfloat)f->slope,
                 .scale = 1,
                 .exponent = (gfloat)(1 / f->gamma),
                 .gain = (gfloat)(1 + f->lift),
                 .offset = (gfloat)(0 - f->lift)};
}

gboolean gst_clcsc_light_changes_primaries(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                           const GstClcscOptions *options)
{
  return (gst_clcsc_kinds_differ(in, out) || options->primaries_mode != GST_VIDEO_PRIMARIES_MODE_NONE) &&
         !gst_video_color_primaries_is_equivalent(gst_clcsc_primaries_of(in), gst_clcsc_primaries_of(out));
}

GstClcscAffine gst_clcsc_light_primaries(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                         const GstClcscOptions *options)
{
  if (!gst_clcsc_light_changes_primaries(in, out, options))
    return GST_CLCSC_AFFINE_IDENTITY;
  /* Within a kind, primaries-mode does as it does in videoconvert. */
  return gst_clcsc_primaries_between(gst_clcsc_primaries_of(in), gst_clcsc_primaries_of(out),
                                     gst_clcsc_kinds_differ(in, out));
}

static gboolean involves_hdr(const GstVideoColorimetry *in, const GstVideoColorimetry *out)
{
  return gst_clcsc_is_hdr(in) || gst_clcsc_is_hdr(out);
}

static gboolean has_curves(const GstVideoColorimetry *in, const GstVideoColorimetry *out)
{
  return involves_hdr(in, out) || (find_function(in->transfer) && find_function(out->transfer));
}

static gboolean remaps_colours(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return options->gamma_mode == GST_VIDEO_GAMMA_MODE_REMAP && !options->lut.entries &&
         (gst_clcsc_light_changes_primaries(&in->colorimetry, &out->colorimetry, options) ||
          !gst_video_transfer_function_is_equivalent(in->colorimetry.transfer, GST_VIDEO_INFO_COMP_DEPTH(in, 0),
                                                     out->colorimetry.transfer, GST_VIDEO_INFO_COMP_DEPTH(out, 0)));
}

gboolean gst_clcsc_light_is_for_scaling(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return options->gamma_mode == GST_VIDEO_GAMMA_MODE_REMAP && has_curves(&in->colorimetry, &out->colorimetry);
}

gboolean gst_clcsc_light_is_needed(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return gst_clcsc_kinds_differ(&in->colorimetry, &out->colorimetry) || remaps_colours(in, out, options);
}

gboolean gst_clcsc_light_lacks_curve(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return remaps_colours(in, out, options) && !has_curves(&in->colorimetry, &out->colorimetry);
}

GstClcscCurves gst_clcsc_light_curves(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                      const GstClcscOptions *options, gboolean of_output)
{
  gboolean remaps = options->gamma_mode == GST_VIDEO_GAMMA_MODE_REMAP;
  const GstVideoColorimetry *side = of_output ? out : in;

  if (involves_hdr(in, out))
    return (GstClcscCurves){gst_clcsc_hdr_decoding(side, out, options), gst_clcsc_hdr_encoding(side, out, options)};
  /* Between two SDR transfers, the input's curve serves both ways, so that greys do not change. */
  if (!remaps && !gst_clcsc_transfer_kinds_differ(in, out))
    side = in;
  const Function *function = (remaps && has_curves(in, out) ? find_function : display_function)(side->transfer);
  return (GstClcscCurves){function->gamma == 1 ? GST_CLCSC_OPERATION(LINEAR_TO_LIGHT, .linear_to_light = {1})
                                               : GST_CLCSC_OPERATION(TO_LIGHT, .to_light = to_light(function)),
                          GST_CLCSC_OPERATION(FROM_LIGHT, .from_light = from_light(function))};
}
