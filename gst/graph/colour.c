/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "colour.h"

#include "alpha.h"
#include "image/colorimetry.h"
#include "image/layout.h"
#include "light.h"
#include "pixel.h"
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

/* From R'G'B' to the signals of `info`. */
static GstClcscAffine encode_signals(const GstVideoInfo *info)
{
  gdouble kr, kb;

  if (GST_VIDEO_INFO_IS_RGB(info))
    return GST_CLCSC_AFFINE_IDENTITY;
  if (!gst_video_color_matrix_get_Kr_Kb(info->colorimetry.matrix, &kr, &kb))
    gst_video_color_matrix_get_Kr_Kb(GST_VIDEO_COLOR_MATRIX_BT601, &kr, &kb);
  gdouble kg = 1 - kr - kb, u = 0.5 / (1 - kb), v = 0.5 / (1 - kr);
  return (GstClcscAffine){{{kr, kg, kb, 0}, {-kr * u, -kg * u, 0.5, 0}, {0.5, -kg * v, -kb * v, 0}}};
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

/* The two transforms, from the input's code values as they are. */
static GstClcscColour chain_transforms(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options,
                                       gboolean has_rgb_stages)
{
  GstVideoMatrixMode mode = matrix_mode(in, out, options);
  GstClcscAffine to_rgb = gst_clcsc_affine_invert(quantise(in, in));
  GstClcscAffine from_rgb = quantise(mode == GST_VIDEO_MATRIX_MODE_NONE ? in : out, out);

  if (mode != GST_VIDEO_MATRIX_MODE_NONE && !GST_VIDEO_INFO_IS_RGB(in))
    to_rgb = gst_clcsc_affine_chain(
        to_rgb, gst_clcsc_affine_invert(encode_signals(mode == GST_VIDEO_MATRIX_MODE_OUTPUT_ONLY ? out : in)));
  if (mode != GST_VIDEO_MATRIX_MODE_NONE && !GST_VIDEO_INFO_IS_RGB(out))
    from_rgb = gst_clcsc_affine_chain(encode_signals(mode == GST_VIDEO_MATRIX_MODE_INPUT_ONLY ? in : out), from_rgb);

  /* Without linear light, the primaries are one more linear step. */
  if (!gst_clcsc_light_is_needed(in, out, options))
    to_rgb = gst_clcsc_affine_chain(to_rgb, gst_clcsc_light_primaries(&in->colorimetry, &out->colorimetry, options));
  return (GstClcscColour){.to_rgb = to_rgb,
                          .matrix.exact = has_rgb_stages ? from_rgb : gst_clcsc_affine_chain(to_rgb, from_rgb)};
}

static GstClcscMatrixPattern choose_pattern(const GstClcscAffine *matrix, const GstVideoInfo *in,
                                            const GstVideoInfo *out, const GstClcscOptions *options)
{
  gboolean from_rgb = GST_VIDEO_INFO_IS_RGB(in), to_rgb = GST_VIDEO_INFO_IS_RGB(out);
  gboolean invents_chroma = GST_VIDEO_INFO_IS_GRAY(in) && !GST_VIDEO_INFO_IS_GRAY(out);
  /* YUV's default matrix goes by the height, and a new size must not need a new program. */
  gboolean may_change =
      gst_clcsc_options_move_picture(options) && (GST_VIDEO_INFO_IS_YUV(in) || GST_VIDEO_INFO_IS_YUV(out));

  if (gst_clcsc_light_changes_primaries(&in->colorimetry, &out->colorimetry, options))
    return GST_CLCSC_MATRIX_FULL;
  if (gst_clcsc_affine_is_identity(matrix) && !may_change && gst_clcsc_alpha_is_unchanged(in, out, options) &&
      !invents_chroma)
    return GST_CLCSC_MATRIX_IDENTITY;
  if (from_rgb == to_rgb)
    return from_rgb ? GST_CLCSC_MATRIX_DIAGONAL : GST_CLCSC_MATRIX_YUV_TO_YUV;
  if (matrix_mode(in, out, options) == GST_VIDEO_MATRIX_MODE_NONE)
    return GST_CLCSC_MATRIX_DIAGONAL;
  return to_rgb ? GST_CLCSC_MATRIX_YUV_TO_RGB : GST_CLCSC_MATRIX_FULL;
}

static void round_to_floats(GstClcscMatrixStage *matrix, const GstVideoInfo *out)
{
  FloatRow *rows = matrix->floats.rows;

  matrix->floats = gst_clcsc_affine_to_floats(matrix->exact, GST_CLCSC_ROUNDING);
  matrix->shares_luma = matrix->pattern == GST_CLCSC_MATRIX_YUV_TO_RGB && code_count(out, 0) == code_count(out, 1);
  for (gint o = 1; matrix->shares_luma && o < 3; o++) {
    rows[o].at[0] = rows[0].at[0];
    rows[o].at[3] = rows[0].at[3];
  }
}

GstClcscColour gst_clcsc_colour_of(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options,
                                   gboolean has_rgb_stages)
{
  GstClcscColour colour = chain_transforms(in, out, options, has_rgb_stages);

  colour.matrix.pattern =
      has_rgb_stages ? GST_CLCSC_MATRIX_FULL : choose_pattern(&colour.matrix.exact, in, out, options);

  /* With chroma centred on zero, grey stays exactly grey whatever the rounding of the coefficients. */
  if (colour.matrix.pattern != GST_CLCSC_MATRIX_IDENTITY && !GST_VIDEO_INFO_IS_RGB(in)) {
    GstClcscAffine restore = GST_CLCSC_AFFINE_IDENTITY, *first = has_rgb_stages ? &colour.to_rgb : &colour.matrix.exact;
    colour.chroma_centre = (gint)code_count(in, 1) / 2;
    restore.at[1][3] = restore.at[2][3] = colour.chroma_centre;
    *first = gst_clcsc_affine_chain(restore, *first);
  }
  colour.matrix.luma_uses_chroma = colour.matrix.exact.at[0][1] != 0 || colour.matrix.exact.at[0][2] != 0;
  round_to_floats(&colour.matrix, out);
  return colour;
}

gboolean gst_clcsc_colour_is_unchanged(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  GstClcscColour colour = chain_transforms(in, out, options, FALSE);

  return gst_clcsc_affine_is_identity(&colour.matrix.exact) && gst_clcsc_alpha_is_unchanged(in, out, options);
}

void gst_clcsc_colour_from_srgb(const GstVideoInfo *info, guint argb, const GstClcscOptions *options, gdouble rgba[4])
{
  static const GstVideoColorimetry srgb = {.transfer = GST_VIDEO_TRANSFER_SRGB};
  GstClcscStages stages = {0};
  gfloat pixel[4] = {0};

  for (gint c = 0; c < 4; c++)
    rgba[c] = (argb >> (c == GST_CLCSC_ALPHA ? 24 : 16 - 8 * c) & 255) / 255.0;
  if (!gst_clcsc_kinds_differ(&srgb, &info->colorimetry))
    return;
  gst_clcsc_light_add_stages(&stages, &srgb, &info->colorimetry, &(GstClcscOptions){.sdr_white = options->sdr_white});
  for (gint c = 0; c < 3; c++)
    pixel[c] = (gfloat)rgba[c];
  gst_clcsc_run_stages(&stages, pixel);
  for (gint c = 0; c < 3; c++)
    rgba[c] = pixel[c];
}

IntRow gst_clcsc_colour_encode(const GstVideoInfo *info, guint argb, const GstClcscOptions *options)
{
  GstClcscAffine from_rgb = gst_clcsc_affine_chain(encode_signals(info), quantise(info, info));
  gdouble values[4];

  gst_clcsc_colour_from_srgb(info, argb, options, values);
  gst_clcsc_affine_apply(&from_rgb, values);
  values[GST_CLCSC_ALPHA] *= gst_clcsc_alpha_opaque(info);
  return (IntRow){{(gint)lround(values[0]), (gint)lround(values[1]), (gint)lround(values[2]), (gint)lround(values[3])}};
}
