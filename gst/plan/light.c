#include "light.h"

#include <math.h>

/* signal = light < light_knee ? slope * light : (1 + lift) * light ^ (1 / gamma) - lift */
static const struct {
  GstVideoTransferFunction transfer;
  gdouble gamma, lift, slope, light_knee, signal_knee;
} functions[] = {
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

gboolean gst_clcsc_light_curves(GstVideoTransferFunction transfer, Curve *decode, Curve *encode)
{
  for (gsize i = 0; i < G_N_ELEMENTS(functions); i++) {
    if (functions[i].transfer != transfer)
      continue;
    gdouble lift = functions[i].lift;
    *decode = (Curve){.knee = (gfloat)functions[i].signal_knee,
                      .slope = (gfloat)(1 / functions[i].slope),
                      .scale = (gfloat)(1 / (1 + lift)),
                      .bias = (gfloat)(lift / (1 + lift)),
                      .exponent = (gfloat)functions[i].gamma,
                      .gain = 1};
    *encode = (Curve){.knee = (gfloat)functions[i].light_knee,
                      .slope = (gfloat)functions[i].slope,
                      .scale = 1,
                      .exponent = (gfloat)(1 / functions[i].gamma),
                      .gain = (gfloat)(1 + lift),
                      .offset = (gfloat)-lift};
    return TRUE;
  }
  return FALSE;
}

gdouble gst_clcsc_light_apply_curve(const Curve *curve, gdouble value)
{
  gdouble x = CLAMP(value, 0, 1);

  return x < curve->knee ? curve->slope * x
                         : curve->gain * pow(curve->scale * x + curve->bias, curve->exponent) + curve->offset;
}

gboolean gst_clcsc_light_primaries_differ(GstVideoColorPrimaries a, GstVideoColorPrimaries b)
{
  return a != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN && b != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN &&
         !gst_video_color_primaries_is_equivalent(a, b);
}

static GstClcscAffine rgb_to_xyz(GstVideoColorPrimaries primaries)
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

GstClcscAffine gst_clcsc_light_convert_primaries(GstVideoColorPrimaries from, GstVideoColorPrimaries to)
{
  return gst_clcsc_affine_chain(rgb_to_xyz(from), gst_clcsc_affine_invert(rgb_to_xyz(to)));
}
