/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "colour.h"

#include <math.h>

/* Grey's missing chroma is given the depth of its luma. */
static gdouble code_count(const GstVideoInfo *info, guint c)
{
  return ldexp(1, (gint)GST_VIDEO_INFO_COMP_DEPTH(info, c < GST_VIDEO_INFO_N_COMPONENTS(info) ? c : 0));
}

/* From signals (luma and R'G'B' in 0..1, chroma in -0.5..0.5) to code values: the range and kind of `levels`, at the
 * depth of `depth`. */
static GstClcscAffine quantise(const GstVideoInfo *levels, const GstVideoInfo *depth)
{
  gboolean limited = levels->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
  GstClcscAffine result = {0};

  for (guint c = 0; c < 3; c++) {
    gdouble step = code_count(depth, c) / 256;
    gboolean chroma = c > 0 && !GST_VIDEO_INFO_IS_RGB(levels);
    result.at[c][c] = limited ? (chroma ? 224 : 219) * step : code_count(depth, c) - 1;
    result.at[c][3] = chroma ? 128 * step : limited ? 16 * step : 0;
  }
  return result;
}

static GstClcscAffine to_ycbcr(GstVideoColorMatrix matrix)
{
  gdouble kr, kb;

  if (!gst_video_color_matrix_get_Kr_Kb(matrix, &kr, &kb))
    gst_video_color_matrix_get_Kr_Kb(GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
  gdouble kg = 1 - kr - kb, u = 0.5 / (1 - kb), v = 0.5 / (1 - kr);
  return (GstClcscAffine){{{kr, kg, kb, 0}, {-kr * u, -kg * u, 0.5, 0}, {0.5, -kg * v, -kb * v, 0}}};
}

/* From R'G'B' to the signals of `info`. */
static GstClcscAffine encode_signals(const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_IS_RGB(info) ? GST_CLCSC_AFFINE_IDENTITY : to_ycbcr(info->colorimetry.matrix);
}

/* RGB has no matrix, so asking for that side's alone asks for none. */
static GstVideoMatrixMode matrix_mode(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  GstVideoMatrixMode mode = options->matrix_mode;
  gboolean from_rgb = GST_VIDEO_INFO_IS_RGB(in), to_rgb = GST_VIDEO_INFO_IS_RGB(out);

  if (from_rgb != to_rgb && mode == (from_rgb ? GST_VIDEO_MATRIX_MODE_INPUT_ONLY : GST_VIDEO_MATRIX_MODE_OUTPUT_ONLY))
    return GST_VIDEO_MATRIX_MODE_NONE;
  return mode;
}

gboolean gst_clcsc_colour_skips_matrices(const GstVideoInfo *in, const GstVideoInfo *out,
                                         const GstClcscOptions *options)
{
  return matrix_mode(in, out, options) == GST_VIDEO_MATRIX_MODE_NONE;
}

GstClcscAffine gst_clcsc_colour_to_rgb(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  GstVideoMatrixMode mode = matrix_mode(in, out, options);
  GstClcscAffine to_signals = gst_clcsc_affine_invert(quantise(in, in));

  if (mode == GST_VIDEO_MATRIX_MODE_NONE || GST_VIDEO_INFO_IS_RGB(in))
    return to_signals;
  return gst_clcsc_affine_chain(
      to_signals, gst_clcsc_affine_invert(encode_signals(mode == GST_VIDEO_MATRIX_MODE_OUTPUT_ONLY ? out : in)));
}

GstClcscAffine gst_clcsc_colour_from_rgb(const GstVideoInfo *in, const GstVideoInfo *out,
                                         const GstClcscOptions *options)
{
  GstVideoMatrixMode mode = matrix_mode(in, out, options);
  GstClcscAffine to_codes = quantise(mode == GST_VIDEO_MATRIX_MODE_NONE ? in : out, out);

  if (mode == GST_VIDEO_MATRIX_MODE_NONE || GST_VIDEO_INFO_IS_RGB(out))
    return to_codes;
  return gst_clcsc_affine_chain(encode_signals(mode == GST_VIDEO_MATRIX_MODE_INPUT_ONLY ? in : out), to_codes);
}

GstClcscAffine gst_clcsc_colour_to_output_ycbcr(const GstVideoInfo *in, const GstVideoInfo *out,
                                                const GstClcscOptions *options)
{
  GstClcscAffine to_signals =
      gst_clcsc_affine_chain(gst_clcsc_colour_from_rgb(in, out, options), gst_clcsc_affine_invert(quantise(out, out)));

  return GST_VIDEO_INFO_IS_RGB(out) ? gst_clcsc_affine_chain(to_signals, to_ycbcr(GST_VIDEO_COLOR_MATRIX_BT709))
                                    : to_signals;
}

GstClcscLevels gst_clcsc_colour_levels(const GstVideoInfo *info)
{
  GstClcscAffine to_codes = quantise(info, info);

  return (GstClcscLevels){to_codes.at[0][3], to_codes.at[0][3] + to_codes.at[0][0]};
}

gint gst_clcsc_colour_chroma_centre(const GstVideoInfo *info)
{
  return (gint)code_count(info, 1) / 2;
}
