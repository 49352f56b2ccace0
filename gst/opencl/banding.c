/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "banding.h"

enum {
  /* A band costs about 40 microseconds of CPU time, and saves what its smaller transfer takes. */
  LEAST_BAND_BYTES = 2500000,
  MOST_BANDS = 4,

  /* The chroma filters reach two rows of chroma, which are four of luma each at most. */
  FILTER_REACH = 8,
  LEAST_BAND_ROWS = 16 * FILTER_REACH,
};

gint gst_clcsc_count_bands(const GstClcscContext *context, const GstClcscKernel *kernels, gint n_kernels)
{
  const GstClcscPass *pass = kernels->arguments.pass;

  if (!context->quirks.overlaps_bands || n_kernels > 1 || pass->operation != GST_CLCSC_OP_NONE ||
      pass->out.scan != GST_CLCSC_SCAN_PROGRESSIVE)
    return 1;
  gsize by_bytes = MIN(gst_clcsc_image_bytes(&pass->in), gst_clcsc_image_bytes(&pass->out)) / LEAST_BAND_BYTES;
  gint by_rows = pass->out.info.height / LEAST_BAND_ROWS;
  gint most = MIN((gint)by_bytes, by_rows);
  return CLAMP(most, 1, MOST_BANDS);
}

/* A work-group must not reach into the next band, whose rows are not in its buffers. */
GstClcscRowRange gst_clcsc_band_output(const GstClcscKernel *kernel, gint index, gint n_bands)
{
  gint group_rows = (gint)kernel->group[1] * kernel->arguments.tiling.block_height;
  gint groups = gst_clcsc_divide_up(kernel->arguments.pass->out.info.height, group_rows);

  return (GstClcscRowRange){groups * index / n_bands * group_rows, groups * (index + 1) / n_bands * group_rows};
}

GstClcscRowRange gst_clcsc_band_input(GstClcscRowRange output)
{
  return (GstClcscRowRange){MAX(output.first - FILTER_REACH, 0), output.end + FILTER_REACH};
}
