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

/* A source that is no brighter than the output has its knee out of reach. */
static ToneCurve tone_curve(gdouble from, gdouble to)
{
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

void gst_clcsc_hdr_add_decoding(GstClcscStages *stages, const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                const GstClcscOptions *options)
{
  gfloat gain = (gfloat)(peak_of(in, options) / peak_of(out, options));

  if (in->transfer == PQ)
    GST_CLCSC_ADD_STAGE(stages, FROM_PQ, .from_pq = {gain});
  else if (in->transfer == HLG)
    GST_CLCSC_ADD_STAGE(stages, FROM_HLG, .from_hlg = hlg_of(in, gain));
  else
    GST_CLCSC_ADD_STAGE(stages, TO_LIGHT,
                        .to_light = {.scale = 1, .exponent = in->transfer == LINEAR ? 1 : SDR_GAMMA, .gain = gain});
}

void gst_clcsc_hdr_add_encoding(GstClcscStages *stages, const GstVideoColorimetry *in, const GstVideoColorimetry *out,
                                const GstClcscOptions *options)
{
  if (gst_clcsc_is_hdr(in) && out->transfer != PQ && gst_clcsc_kinds_differ(in, out))
    GST_CLCSC_ADD_STAGE(stages, TONE_CURVE, .tone_curve = tone_curve(source_peak(in, options), peak_of(out, options)));

  /* Each of these first clamps, which is also what becomes of a colour outside the output's gamut. */
  if (out->transfer == PQ)
    GST_CLCSC_ADD_STAGE(stages, TO_PQ, .to_pq = {1});
  else if (out->transfer == HLG)
    GST_CLCSC_ADD_STAGE(stages, TO_HLG, .to_hlg = hlg_of(out, 1));
  else if (out->transfer == LINEAR)
    GST_CLCSC_ADD_STAGE(stages, FROM_LIGHT, .from_light = {.scale = 1, .exponent = 1, .gain = 1});
  else
    GST_CLCSC_ADD_STAGE(stages, TO_BT1886, .to_bt1886 = {1});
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
