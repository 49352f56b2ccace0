/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "banding.h"

enum {
  /* A band costs about 40 microseconds of CPU time, and saves what its smaller transfer takes. */
  LEAST_BAND_BYTES = 2500000,
  MOST_BANDS = 3,
  MOST_RATIO = 3, /* between the sizes of two bands that follow each other */

  /* The chroma filters reach two rows of chroma, which are four of luma each at most. Demosaicing needs no more. */
  FILTER_REACH = 8,
  LEAST_BAND_ROWS = 16 * FILTER_REACH,
};

gint gst_clcsc_count_bands(const GstClcscContext *context, const GstClcscKernel *kernels, gint n_kernels)
{
  const GstClcscPass *pass = kernels->arguments.pass;

  if (!context->quirks.overlaps_bands || n_kernels > 1 ||
      (pass->operation != GST_CLCSC_OP_NONE && !gst_clcsc_pass_demosaics(pass)) ||
      pass->out.scan != GST_CLCSC_SCAN_PROGRESSIVE)
    return 1;
  gsize by_bytes = MIN(gst_clcsc_image_bytes(&pass->in), gst_clcsc_image_bytes(&pass->out)) / LEAST_BAND_BYTES;
  gint by_rows = pass->out.info.height / LEAST_BAND_ROWS;
  gint most = MIN((gint)by_bytes, by_rows);
  return CLAMP(most, 1, MOST_BANDS);
}

/* The share of the frame that lies above a band. Each band's upload should take as long as the download of the band
 * before, so their sizes go by the ratio of the two. That leaves the least work at each end that overlaps with none. */
static gdouble share_above(const GstClcscPass *pass, gint index, gint n_bands)
{
  gdouble ratio = (gdouble)gst_clcsc_image_bytes(&pass->out) / (gdouble)gst_clcsc_image_bytes(&pass->in);
  gdouble above = 0, all = 0, size = 1;

  for (gint i = 0; i < n_bands; i++) {
    above += i < index ? size : 0;
    all += size;
    size *= CLAMP(ratio, 1.0 / MOST_RATIO, MOST_RATIO);
  }
  return above / all;
}

/* A work-group must not reach into the next band, whose rows are not in its buffers. */
GstClcscRowRange gst_clcsc_band_output(const GstClcscKernel *kernel, gint index, gint n_bands)
{
  const GstClcscPass *pass = kernel->arguments.pass;
  gint group_rows = (gint)kernel->group[1] * kernel->arguments.tiling.block_height;
  gint groups = gst_clcsc_divide_up(pass->out.info.height, group_rows);

  return (GstClcscRowRange){(gint)(groups * share_above(pass, index, n_bands)) * group_rows,
                            (gint)(groups * share_above(pass, index + 1, n_bands)) * group_rows};
}

GstClcscRowRange gst_clcsc_band_input(GstClcscRowRange output)
{
  return (GstClcscRowRange){MAX(output.first - FILTER_REACH, 0), output.end + FILTER_REACH};
}
