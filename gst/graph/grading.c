/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "grading.h"

#include "colour.h"
#include "image/error.h"
#include <math.h>

enum {
  MATRIX_ENTRIES = 9,
  MOST_CODE_BITS = 28, /* before the last clamp, a code value must fit an int, with room for the balance */
};

/* videobalance counts brightness in 255 code values, of which 219 lie between black and white. */
#define BRIGHTNESS_UNIT (255.0 / 219)

static gdouble gain_of(const GstClcscCorrection *correction, gint c)
{
  return correction->gains.count > 0 ? gst_clcsc_number_for(&correction->gains, c) : 1;
}

static GstClcscAffine gains_and_matrix(const GstClcscCorrection *correction)
{
  GstClcscAffine both = {0};

  for (gint o = 0; o < 3; o++)
    for (gint i = 0; i < 3; i++)
      both.at[o][i] =
          (correction->matrix.count > 0 ? correction->matrix.at[3 * o + i] : o == i) * gain_of(correction, i);
  return both;
}

static gboolean check_lengths(const GstClcscCorrection *correction, GError **error)
{
  if (correction->gains.count == 2 || correction->gains.count > 3)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "white-balance has %u values, but takes 1 or 3",
                          correction->gains.count);
  return correction->matrix.count == 0 || correction->matrix.count == MATRIX_ENTRIES ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "color-matrix has %u values, but takes %d",
                        correction->matrix.count, MATRIX_ENTRIES);
}

/* A list of the wrong length counts, so that it is reported. */
void gst_clcsc_grading_note_use(GstClcscOptions *options)
{
  GstClcscCorrection *correction = &options->correction;
  GstClcscBalance *balance = &options->balance;
  GstClcscAffine mix = gains_and_matrix(correction);

  correction->sets_levels = correction->black_level >= 0 || correction->white_level >= 0;
  correction->mixes = !check_lengths(correction, NULL) || !gst_clcsc_affine_is_identity(&mix);
  balance->in_use = balance->brightness != 0 || balance->contrast != 1 || balance->hue != 0 || balance->saturation != 1;
}

static gboolean sets_levels(const GstVideoInfo *in, const GstClcscOptions *options)
{
  return options->correction.sets_levels && !GST_VIDEO_INFO_IS_YUV(in);
}

gboolean gst_clcsc_grading_corrects(const GstVideoInfo *in, const GstClcscOptions *options)
{
  return sets_levels(in, options) || options->correction.mixes;
}

gboolean gst_clcsc_grading_is_in_use(const GstVideoInfo *in, const GstClcscOptions *options)
{
  return gst_clcsc_grading_corrects(in, options) || options->balance.in_use;
}

static GstClcscLevels chosen_levels(const GstVideoInfo *in, const GstClcscOptions *options)
{
  const GstClcscCorrection *correction = &options->correction;
  GstClcscLevels levels = gst_clcsc_colour_levels(in);

  if (sets_levels(in, options) && correction->black_level >= 0)
    levels.black = correction->black_level;
  if (sets_levels(in, options) && correction->white_level >= 0)
    levels.white = correction->white_level;
  return levels;
}

GstClcscAffine gst_clcsc_grading_correction(const GstVideoInfo *in, const GstClcscOptions *options)
{
  GstClcscLevels usual = gst_clcsc_colour_levels(in), chosen = chosen_levels(in, options);
  GstClcscAffine stretch = {0};

  for (gint c = 0; c < 3; c++) {
    stretch.at[c][c] = (usual.white - usual.black) / (chosen.white - chosen.black);
    stretch.at[c][3] = (usual.black - chosen.black) / (chosen.white - chosen.black);
  }
  return gst_clcsc_affine_chain(stretch, gains_and_matrix(&options->correction));
}

static gboolean check_levels(const GstVideoInfo *in, const GstClcscOptions *options, GError **error)
{
  GstClcscLevels levels = chosen_levels(in, options);
  gint largest = (1 << GST_VIDEO_INFO_COMP_DEPTH(in, 0)) - 1;

  if (!sets_levels(in, options))
    return TRUE;
  if (levels.white > largest)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "white-level is %.0f, but the codes of %s end at %d",
                          levels.white, GST_VIDEO_INFO_NAME(in), largest);
  return levels.black < levels.white ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "black-level (%.0f) must be below white-level (%.0f)",
                        levels.black, levels.white);
}

static gboolean check_gain(const GstClcscAffine *correction, const GstVideoInfo *out, GError **error)
{
  gint most = 1 << (MOST_CODE_BITS - GST_VIDEO_INFO_COMP_DEPTH(out, 0));

  for (gint o = 0; o < 3; o++) {
    gdouble gain = fabs(correction->at[o][0]) + fabs(correction->at[o][1]) + fabs(correction->at[o][2]);
    if (!(gain <= most))
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                            "The levels, white-balance and color-matrix come to a gain of %g, and %s takes at most %d",
                            gain, GST_VIDEO_INFO_NAME(out), most);
  }
  return TRUE;
}

gboolean gst_clcsc_grading_check(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options,
                                 GError **error)
{
  if (!check_lengths(&options->correction, error) || !check_levels(in, options, error))
    return FALSE;
  GstClcscAffine correction = gst_clcsc_grading_correction(in, options);
  return check_gain(&correction, out, error);
}

GstClcscAffine gst_clcsc_grading_balance(const GstVideoInfo *in, const GstVideoInfo *out,
                                         const GstClcscOptions *options)
{
  const GstClcscBalance *balance = &options->balance;
  gdouble cosine = balance->saturation * cos(G_PI * balance->hue),
          sine = balance->saturation * sin(G_PI * balance->hue);
  GstClcscAffine to_ycbcr = gst_clcsc_colour_to_output_ycbcr(in, out, options);
  GstClcscAffine change = {
      {{balance->contrast, 0, 0, balance->brightness * BRIGHTNESS_UNIT}, {0, cosine, sine, 0}, {0, -sine, cosine, 0}}};

  return gst_clcsc_affine_chain(gst_clcsc_affine_chain(to_ycbcr, change), gst_clcsc_affine_invert(to_ycbcr));
}
