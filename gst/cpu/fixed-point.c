/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "fixed-point.h"

static GstClcscFixedPass describe(const GstClcscBand *band)
{
  const GstClcscPass *pass = band->pass;
  gboolean to_rgb = gst_clcsc_layout_is_subsampled(&pass->in.layout);
  const GstClcscLayout *rgb = to_rgb ? &pass->out.layout : &pass->in.layout,
                       *yuv = to_rgb ? &pass->in.layout : &pass->out.layout;
  GstClcscFixedPass fixed = {
      to_rgb,
      pass->out.info.width,
      pass->matrix.fixed,
      {.pixel_bytes = rgb->groups[0].bytes,
       .rgba_bytes[GST_CLCSC_ALPHA] = 0 + 1 + 2 + 3,
       .alpha = rgb->n_components > GST_CLCSC_ALPHA ? (gint)(pass->alpha.offset + GST_CLCSC_ROUNDING) : 255,
       .interleaves = yuv->components[1].plane == yuv->components[2].plane,
       .swaps_chroma = yuv->components[1].bits[0] > 0,
       .rows = pass->matrix.fixed_rows},
      to_rgb ? band->out[0] : band->in[0],
  };

  for (gint c = 0; c < 3; c++) {
    fixed.layout.rgba_bytes[c] = rgb->components[c].bits[0] / 8;
    fixed.layout.rgba_bytes[GST_CLCSC_ALPHA] -= fixed.layout.rgba_bytes[c];
    fixed.yuv[c] = (to_rgb ? band->in : band->out)[yuv->components[c].plane];
  }
  return fixed;
}

static void convert_band(const GstClcscBand *band, gpointer unused)
{
  GstClcscFixedPass fixed = describe(band);
  gint pairs = gst_clcsc_divide_up(band->out[0].rows, 2),
       end = gst_clcsc_band_start(pairs, band->index + 1, band->count);

  for (gint y = gst_clcsc_band_start(pairs, band->index, band->count); y < end; y++)
    band->loops->convert_in_fixed_point(&fixed, y);
}

void gst_clcsc_convert_in_fixed_point(GstClcscRunner *runner, const GstClcscTask *task)
{
  gst_clcsc_run_in_bands(runner, task, 1, gst_clcsc_task_count_bands(task), convert_band, NULL);
}
