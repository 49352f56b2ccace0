/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "hdr.h"

#include "light.h"

/* In cd/m2. SDR's white is that of ITU-R BT.2408. */
enum { SDR_PEAK = 203, HLG_PEAK = 1000, PQ_PEAK = 10000, USUAL_PQ_SOURCE_PEAK = 1000 };

#define PQ GST_VIDEO_TRANSFER_SMPTE2084
#define HLG GST_VIDEO_TRANSFER_ARIB_STD_B67
#define LINEAR GST_VIDEO_TRANSFER_GAMMA10
#define SDR_GAMMA 2.4
#define MASTERING_UNIT 0.0001

static GstVideoColorPrimaries primaries_of(const GstVideoInfo *info)
{
  if (info->colorimetry.primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    return info->colorimetry.primaries;
  return gst_clcsc_is_hdr(info) ? GST_VIDEO_COLOR_PRIMARIES_BT2020 : GST_VIDEO_COLOR_PRIMARIES_BT709;
}

gboolean gst_clcsc_hdr_maps(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return options->hdr_tone_mapping && (gst_clcsc_is_hdr(in) || gst_clcsc_is_hdr(out)) &&
         (in->colorimetry.transfer != out->colorimetry.transfer ||
          !gst_video_color_primaries_is_equivalent(primaries_of(in), primaries_of(out)));
}

/* The most that the transfer function can say. */
static gdouble peak_of(const GstVideoInfo *info)
{
  return info->colorimetry.transfer == PQ ? PQ_PEAK : info->colorimetry.transfer == HLG ? HLG_PEAK : SDR_PEAK;
}

static gdouble source_peak(const GstVideoInfo *in, const GstClcscOptions *options)
{
  if (in->colorimetry.transfer != PQ)
    return peak_of(in);
  return options->hdr_peak > 0       ? options->hdr_peak
         : options->peak_in_caps > 0 ? options->peak_in_caps
                                     : USUAL_PQ_SOURCE_PEAK;
}

static gfloat sdr_gamma(const GstVideoInfo *info)
{
  return info->colorimetry.transfer == LINEAR ? 1 : (gfloat)SDR_GAMMA;
}

static Hlg hlg_of(const GstVideoInfo *info, gfloat gain)
{
  return (Hlg){gst_clcsc_affine_to_floats(gst_clcsc_light_to_xyz(primaries_of(info)), 0).rows[1], gain};
}

/* A source that is no brighter than the output has its knee out of reach. */
static ToneCurve tone_curve(gdouble from, gdouble to)
{
  gdouble source = gst_video_transfer_function_encode(PQ, from / PQ_PEAK),
          output = gst_video_transfer_function_encode(PQ, to / PQ_PEAK);
  gdouble knee = 2 * output - source;

  if (from <= to || source <= output)
    return (ToneCurve){1, 1, .knee = 2};
  return (ToneCurve){(gfloat)(to / PQ_PEAK), (gfloat)source, (gfloat)output, (gfloat)knee,
                     (gfloat)(0.5 / (source - knee))};
}

void gst_clcsc_hdr_add_stages(GstClcscStages *stages, const GstVideoInfo *in, const GstVideoInfo *out,
                              const GstClcscOptions *options)
{
  gfloat gain = (gfloat)(peak_of(in) / peak_of(out));
  GstClcscAffine primaries = gst_clcsc_light_between(primaries_of(in), primaries_of(out));

  if (in->colorimetry.transfer == PQ)
    GST_CLCSC_ADD_STAGE(stages, FROM_PQ, .from_pq = {gain});
  else if (in->colorimetry.transfer == HLG)
    GST_CLCSC_ADD_STAGE(stages, FROM_HLG, .from_hlg = hlg_of(in, gain));
  else
    GST_CLCSC_ADD_STAGE(stages, TO_LIGHT, .to_light = {.scale = 1, .exponent = sdr_gamma(in), .gain = gain});
  GST_CLCSC_ADD_STAGE(stages, PRIMARIES,
                      .primaries = gst_clcsc_affine_to_floats(
                          gst_clcsc_hdr_maps(in, out, options) ? primaries : GST_CLCSC_AFFINE_IDENTITY, 0));
  if (peak_of(in) > peak_of(out))
    GST_CLCSC_ADD_STAGE(stages, TONE_CURVE, .tone_curve = tone_curve(source_peak(in, options), peak_of(out)));

  /* Each of these first clamps, which is also what becomes of a colour outside the output's gamut. */
  if (out->colorimetry.transfer == PQ)
    GST_CLCSC_ADD_STAGE(stages, TO_PQ, .to_pq = {1});
  else if (out->colorimetry.transfer == HLG)
    GST_CLCSC_ADD_STAGE(stages, TO_HLG, .to_hlg = hlg_of(out, 1));
  else if (out->colorimetry.transfer == LINEAR)
    GST_CLCSC_ADD_STAGE(stages, FROM_LIGHT, .from_light = gst_clcsc_light_to_signal(LINEAR));
  else
    GST_CLCSC_ADD_STAGE(stages, TO_BT1886, .to_bt1886 = {1});
}

gdouble gst_clcsc_hdr_peak_of(const GstCaps *caps)
{
  GstVideoContentLightLevel level;
  GstVideoMasteringDisplayInfo display;

  if (gst_video_content_light_level_from_caps(&level, caps) && level.max_content_light_level > 0 &&
      level.max_content_light_level <= PQ_PEAK)
    return level.max_content_light_level;
  gdouble peak = gst_video_mastering_display_info_from_caps(&display, caps)
                     ? display.max_display_mastering_luminance * MASTERING_UNIT
                     : 0;
  return peak <= PQ_PEAK ? peak : 0;
}
