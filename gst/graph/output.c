/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "output.h"

#include "builder.h"
#include "colour.h"
#include "grading.h"
#include "image/tensor.h"
#include "light.h"
#include "tensor.h"

static GstClcscOperation *find(GstClcscOperations *operations, GstClcscOperationType type)
{
  for (gint i = 0; i < operations->count; i++)
    if (operations->at[i].type == type)
      return &operations->at[i];
  return NULL;
}

static GstClcscOperation take_last_matrix(GstClcscOperations *operations)
{
  if (operations->count > 0 && operations->at[operations->count - 1].type == GST_CLCSC_OP_MATRIX)
    return operations->at[--operations->count];
  return gst_clcsc_matrix_operation(GST_CLCSC_AFFINE_IDENTITY, TRUE);
}

/* For a matrix that goes the whole way, and only recodes. */
static GstClcscMatrixPattern choose_pattern(const GstClcscAffine *matrix, const GstVideoInfo *in,
                                            const GstVideoInfo *out, const GstClcscOptions *options, gboolean resizes)
{
  gboolean from_rgb = GST_VIDEO_INFO_IS_RGB(in), to_rgb = GST_VIDEO_INFO_IS_RGB(out);
  gboolean invents_chroma = GST_VIDEO_INFO_IS_GRAY(in) && !GST_VIDEO_INFO_IS_GRAY(out);
  /* YUV's default matrix goes by the height, and a new size must not need a new program. */
  gboolean may_change = resizes && (GST_VIDEO_INFO_IS_YUV(in) || GST_VIDEO_INFO_IS_YUV(out));

  if (gst_clcsc_affine_is_identity(matrix) && !may_change && gst_clcsc_alpha_is_unchanged(in, out, options) &&
      !invents_chroma)
    return GST_CLCSC_MATRIX_IDENTITY;
  if (from_rgb == to_rgb)
    return from_rgb ? GST_CLCSC_MATRIX_DIAGONAL : GST_CLCSC_MATRIX_YUV_TO_YUV;
  if (gst_clcsc_colour_skips_matrices(in, out, options))
    return GST_CLCSC_MATRIX_DIAGONAL;
  return to_rgb ? GST_CLCSC_MATRIX_YUV_TO_RGB : GST_CLCSC_MATRIX_FULL;
}

/* For one that does more. A balance alone makes no chroma of luma, so chroma can stay on its grid. */
static GstClcscMatrixPattern choose_mixing_pattern(const GstVideoInfo *in, const GstVideoInfo *out,
                                                   const GstClcscOptions *options)
{
  gboolean mixes = GST_VIDEO_INFO_IS_RGB(in) || GST_VIDEO_INFO_IS_RGB(out) || gst_clcsc_grading_corrects(in, options) ||
                   gst_clcsc_light_changes_primaries(&in->colorimetry, &out->colorimetry, options);

  return mixes ? GST_CLCSC_MATRIX_FULL : GST_CLCSC_MATRIX_YUV_TO_YUV;
}

static void take_centred_chroma(GstClcscOperation *matrix, gint centre)
{
  GstClcscAffine restore = GST_CLCSC_AFFINE_IDENTITY;

  restore.at[1][3] = restore.at[2][3] = centre;
  *matrix = gst_clcsc_matrix_operation(gst_clcsc_affine_chain(restore, matrix->exact), matrix->only_recodes);
}

static GstClcscOutputMatrix describe_matrix(GstClcscMatrixPattern pattern, const GstClcscOperation *operation,
                                            const GstVideoInfo *out)
{
  const GstClcscAffine *exact = &operation->exact;
  GstClcscOutputMatrix matrix = {
      pattern,
      *exact,
      gst_clcsc_affine_to_floats(*exact, GST_CLCSC_ROUNDING),
      .only_recodes = operation->only_recodes,
      .shares_luma = pattern == GST_CLCSC_MATRIX_YUV_TO_RGB && out->finfo->depth[0] == out->finfo->depth[1],
      .luma_uses_chroma = exact->at[0][1] != 0 || exact->at[0][2] != 0,
  };
  FloatRow *rows = matrix.floats.rows;

  for (gint o = 1; matrix.shares_luma && o < 3; o++) {
    rows[o].at[0] = rows[0].at[0];
    rows[o].at[3] = rows[0].at[3];
  }
  return matrix;
}

static gboolean component_loses_depth(const GstVideoInfo *in, const GstVideoInfo *out, guint c)
{
  return c < out->finfo->n_components && out->finfo->depth[c] < in->finfo->depth[MIN(c, in->finfo->n_components - 1)];
}

gboolean gst_clcsc_loses_depth(const GstVideoInfo *in, const GstVideoInfo *out)
{
  return component_loses_depth(in, out, 0) || component_loses_depth(in, out, 1) || component_loses_depth(in, out, 2);
}

static IntRow border_codes(const GstVideoInfo *out, const GstClcscOptions *options)
{
  gdouble rgba[4];

  if (!gst_clcsc_tensor_format_of(out->finfo))
    return gst_clcsc_srgb_to_codes(out, options->border_color, options);
  gst_clcsc_srgb_to_rgba(out, options->border_color, options, rgba);
  return gst_clcsc_tensor_codes(out, options, rgba);
}

GstClcscPass gst_clcsc_describe_output(GstClcscOperations *operations, const GstVideoInfo *in, const GstVideoInfo *out,
                                       const GstClcscOptions *options)
{
  GstClcscOperation last = take_last_matrix(operations), *first = find(operations, GST_CLCSC_OP_MATRIX);
  GstClcscPass pass = {
      .whole_pixels = first || !gst_clcsc_operations_are_linear(operations),
      .alpha = gst_clcsc_alpha_of_output(in, out, options),
      .border = border_codes(out, options),
  };
  GstClcscMatrixPattern pattern = GST_CLCSC_MATRIX_FULL;

  /* The simplifier drops a grading that changes nothing for the moment. */
  last.only_recodes &= !gst_clcsc_grading_is_in_use(in, options);
  if (!pass.whole_pixels)
    pattern = last.only_recodes
                  ? choose_pattern(&last.exact, in, out, options, find(operations, GST_CLCSC_OP_SCALE) != NULL)
                  : choose_mixing_pattern(in, out, options);
  if (pattern != GST_CLCSC_MATRIX_IDENTITY && !GST_VIDEO_INFO_IS_RGB(in)) {
    pass.chroma_centre = gst_clcsc_colour_chroma_centre(in);
    take_centred_chroma(first ? first : &last, pass.chroma_centre);
  }
  /* The operations have made a tensor's values, and floats need no rounding. */
  if (!find(operations, GST_CLCSC_OP_NORMALISE) || !gst_clcsc_layout_of(out->finfo)->is_float)
    pass.matrix = describe_matrix(pattern, &last, out);
  for (guint c = 0; c < 3; c++)
    pass.dithered[c] = options->dither != GST_VIDEO_DITHER_NONE && component_loses_depth(in, out, c);
  return pass;
}
