/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "hdr.h"

#include "image/colorimetry.h"

/* In cd/m2. */
enum { LEAST_BELIEVABLE_PEAK = 100, USUAL_PEAK = 1000, HLG_PEAK = 1000, PQ_PEAK = 10000 };

#define PQ GST_VIDEO_TRANSFER_SMPTE2084
#define HLG GST_VIDEO_TRANSFER_ARIB_STD_B67
#define LINEAR GST_VIDEO_TRANSFER_GAMMA10
#define SDR_GAMMA 2.4F
#define MASTERING_STEPS 10000.0 /* in one cd/m2 */

/* The most that the transfer function can say. */
static gdouble peak_of(const GstVideoColorimetry *side, const GstClcscOptions *options)
{
  return side->transfer == PQ ? PQ_PEAK : side->transfer == HLG ? HLG_PEAK : options->sdr_white;
}

static gdouble source_peak(const GstVideoColorimetry *in, const GstClcscOptions *options)
{
  if (options->hdr_peak > 0)
    return options->hdr_peak;
  return in->transfer == PQ && options->peak_in_caps > 0 ? options->peak_in_caps : USUAL_PEAK;
}

static Hlg hlg_of(const GstVideoColorimetry *side, gfloat gain)
{
  return (Hlg){gst_clcsc_affine_to_floats(gst_clcsc_primaries_to_xyz(gst_clcsc_primaries_of(side)), 0).rows[1], gain};
}

gboolean gst_clcsc_hdr_needs_tone_curve(const GstVideoColorimetry *in, const GstVideoColorimetry *out)
{
  return gst_clcsc_is_hdr(in) && out->transfer != PQ && gst_clcsc_kinds_differ(in, out);
}

/* A source that is no brighter than the output has its knee out of reach. */
ToneCurve gst_clcsc_hdr_tone_curve(const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                   const GstClcscOptions *options)
{
  gdouble from = source_peak(in, options), to = peak_of(out, options);
  gdouble source = gst_video_transfer_function_encode(PQ, from / PQ_PEAK),
          output = gst_video_transfer_function_encode(PQ, to / PQ_PEAK);
  gdouble knee = MAX(2 * output - source, 0), run = source - knee, rise = output - knee;

  if (from <= to || source <= output)
    return (ToneCurve){1, 1, 1, .knee = 2};
  /* BT.2390's spline, as powers of the distance from the source's peak. It is a parabola unless the knee is at 0. */
  return (ToneCurve){(gfloat)(to / PQ_PEAK),
                     (gfloat)(from / PQ_PEAK),
                     (gfloat)source,
                     (gfloat)output,
                     (gfloat)knee,
                     .square = (gfloat)((3 * rise - run) / (run * run)),
                     .cube = (gfloat)((run - 2 * rise) / (run * run * run))};
}

GstClcscOperation gst_clcsc_hdr_decoding(const GstVideoColorimetry *side, const GstVideoColorimetry *out,
                                         const GstClcscOptions *options)
{
  gfloat gain = (gfloat)(peak_of(side, options) / peak_of(out, options));

  if (side->transfer == PQ)
    return GST_CLCSC_OPERATION(FROM_PQ, .from_pq = {gain});
  if (side->transfer == HLG)
    return GST_CLCSC_OPERATION(FROM_HLG, .from_hlg = hlg_of(side, gain));
  if (side->transfer == LINEAR)
    return GST_CLCSC_OPERATION(LINEAR_TO_LIGHT, .linear_to_light = {gain});
  return GST_CLCSC_OPERATION(TO_LIGHT, .to_light = {.scale = 1, .exponent = SDR_GAMMA, .gain = gain});
}

/* Each of these first clamps, which is also what becomes of a colour outside the gamut. */
GstClcscOperation gst_clcsc_hdr_encoding(const GstVideoColorimetry *side, const GstVideoColorimetry *out,
                                         const GstClcscOptions *options)
{
  gfloat gain = (gfloat)(peak_of(out, options) / peak_of(side, options));

  if (side->transfer == PQ)
    return GST_CLCSC_OPERATION(TO_PQ, .to_pq = {gain});
  if (side->transfer == HLG)
    return GST_CLCSC_OPERATION(TO_HLG, .to_hlg = hlg_of(side, gain));
  if (side->transfer == LINEAR)
    return GST_CLCSC_OPERATION(FROM_LIGHT, .from_light = {.scale = gain, .exponent = 1, .gain = 1});
  return GST_CLCSC_OPERATION(TO_BT1886, .to_bt1886 = {gain});
}

/* Real files have zeros, the largest number that fits, and numbers in the wrong unit. */
static gdouble believed(gdouble peak)
{
  return peak >= LEAST_BELIEVABLE_PEAK && peak <= PQ_PEAK ? peak : 0;
}

gdouble gst_clcsc_hdr_peak_of(const GstCaps *caps)
{
  GstVideoContentLightLevel level;
  GstVideoMasteringDisplayInfo display;
  gdouble content = gst_video_content_light_level_from_caps(&level, caps) ? believed(level.max_content_light_level) : 0;
  gdouble mastering = gst_video_mastering_display_info_from_caps(&display, caps)
                          ? believed(display.max_display_mastering_luminance / MASTERING_STEPS)
                          : 0;

  return content > 0 && mastering > 0 ? MIN(content, mastering) : MAX(content, mastering);
}
