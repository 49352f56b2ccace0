/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "pass.h"

void gst_clcsc_pass_set_chroma_mode(GstClcscPass *pass, GstVideoChromaMode mode)
{
  pass->filters_up = mode == GST_VIDEO_CHROMA_MODE_FULL || mode == GST_VIDEO_CHROMA_MODE_UPSAMPLE_ONLY;
  pass->filters_down = mode == GST_VIDEO_CHROMA_MODE_FULL || mode == GST_VIDEO_CHROMA_MODE_DOWNSAMPLE_ONLY;
}

gint gst_clcsc_pass_count_fields(const GstClcscPass *pass)
{
  return gst_clcsc_scan_count_fields(pass->out.scan, pass->out.info.height);
}

gboolean gst_clcsc_pass_lays_overlays(const GstClcscPass *pass)
{
  for (gint i = 0; i < pass->after.count; i++)
    if (pass->after.at[i].type == GST_CLCSC_OP_OVERLAYS)
      return TRUE;
  return FALSE;
}

GArray *gst_clcsc_pass_lut(const GstClcscPass *pass)
{
  GArray *before = gst_clcsc_operations_lut(&pass->before);

  return before ? before : gst_clcsc_operations_lut(&pass->after);
}

/* Overlays read it only where the output keeps it. */
gboolean gst_clcsc_pass_operations_read_alpha(const GstClcscPass *pass)
{
  return pass->in.layout.n_components > GST_CLCSC_ALPHA &&
         (gst_clcsc_operations_read_alpha(&pass->before) || gst_clcsc_operations_read_alpha(&pass->after) ||
          (gst_clcsc_pass_lays_overlays(pass) && pass->out.layout.n_components > GST_CLCSC_ALPHA));
}

gboolean gst_clcsc_pass_uses(const GstClcscPass *pass, gint o, gint i)
{
  static const gboolean terms[][3][3] = {
      [GST_CLCSC_MATRIX_IDENTITY] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
      [GST_CLCSC_MATRIX_DIAGONAL] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
      [GST_CLCSC_MATRIX_YUV_TO_YUV] = {{1, 1, 1}, {0, 1, 1}, {0, 1, 1}},
      [GST_CLCSC_MATRIX_YUV_TO_RGB] = {{1, 0, 1}, {1, 1, 1}, {1, 1, 0}},
      [GST_CLCSC_MATRIX_FULL] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}},
  };
  gboolean exists = i < pass->in.layout.n_components || pass->after.count > 0;

  return exists && terms[pass->matrix.pattern][o][i];
}

gboolean gst_clcsc_pass_has_matrix_between(const GstClcscPass *pass)
{
  return gst_clcsc_pass_scales(pass) && !pass->whole_pixels && pass->matrix.pattern == GST_CLCSC_MATRIX_FULL &&
         pass->in.layout.n_components > 1 && !gst_clcsc_layout_is_subsampled(&pass->in.layout) &&
         gst_clcsc_layout_is_subsampled(&pass->out.layout);
}

gboolean gst_clcsc_pass_scales_component(const GstClcscPass *pass, gboolean to_chroma, gint c,
                                         gboolean luma_uses_chroma)
{
  const GstClcscLayout *out = &pass->out.layout;
  gboolean subsampled = gst_clcsc_layout_is_subsampled(out);

  if (c >= pass->in.layout.n_components || (to_chroma && !subsampled))
    return FALSE;
  if (c == GST_CLCSC_ALPHA)
    return !to_chroma && (out->n_components > GST_CLCSC_ALPHA || gst_clcsc_pass_operations_read_alpha(pass));
  if (pass->whole_pixels)
    return !to_chroma;
  if (gst_clcsc_pass_has_matrix_between(pass))
    return to_chroma == (c > 0);

  gboolean for_chroma = out->n_components > 1 && (gst_clcsc_pass_uses(pass, 1, c) || gst_clcsc_pass_uses(pass, 2, c));
  gboolean for_luma = gst_clcsc_pass_uses(pass, 0, c) &&
                      (c == 0 || luma_uses_chroma || pass->matrix.pattern != GST_CLCSC_MATRIX_YUV_TO_YUV);
  return to_chroma ? for_chroma : for_luma || (for_chroma && !subsampled);
}

GstClcscScaling gst_clcsc_pass_scaling(const GstClcscPass *pass, const GstClcscOptions *options)
{
  return (GstClcscScaling){options->envelope,
                           options->sharpness,
                           options->sharpen,
                           options->method,
                           pass->filters_up,
                           pass->filters_down,
                           options->scales_objects ? GST_CLCSC_SCALES_OBJECT : GST_CLCSC_SCALES_BOTH,
                           .from = pass->in.siting,
                           .to = pass->out.siting,
                           .geometry = pass->geometry,
                           .rows = {pass->in.rows[0], pass->in.rows[1]}};
}

void gst_clcsc_pass_complete_scaling(const GstClcscPass *pass, GstClcscScaling *scaling)
{
  scaling->scan = pass->out.scan;
  scaling->n_fields = gst_clcsc_pass_count_fields(pass);
  for (gboolean to_chroma = FALSE; to_chroma <= TRUE; to_chroma++)
    for (gint c = 0; c < 4; c++)
      scaling->needs[gst_clcsc_layout_subsamples(&pass->in.layout, c)][to_chroma] |=
          gst_clcsc_pass_scales_component(pass, to_chroma, c, pass->matrix.luma_uses_chroma);
}

ChromaWeights gst_clcsc_pass_chroma_weights(const GstClcscPass *pass, Axis axis, GstClcscField field)
{
  ChromaWeights weights = {0};

  gst_clcsc_chroma_weigh_up(&weights, gst_clcsc_image_grid(&pass->in, axis, field), pass->filters_up);
  gst_clcsc_chroma_weigh_down(&weights, gst_clcsc_image_grid(&pass->out, axis, field), pass->filters_down);
  return weights;
}

void gst_clcsc_passes_append(GstClcscPasses *passes, const GstClcscPass *pass)
{
  g_return_if_fail(passes->count < GST_CLCSC_MAX_PASSES);
  passes->at[passes->count++] = *pass;
}

void gst_clcsc_passes_clear(GstClcscPasses *passes)
{
  for (gint i = 0; i < passes->count; i++)
    g_clear_pointer(&passes->at[i].filters, gst_clcsc_filters_unref);
  passes->count = 0;
}
