/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tiling.h"

enum { WORD_OF_LUMA = 4, VECTOR_HALF_BYTES = 16 };

static gboolean only_repacks(const GstClcscPlan *plan)
{
  return !gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX) && !gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE);
}

/* The bits that filtering along one axis adds to a chroma sample. */
static gint filter_bits(const GstClcscPlan *plan, Axis axis)
{
  gint bits = UP_BITS(plan->in.chroma_factor[axis], axis) + DOWN_BITS(plan->out.chroma_factor[axis]);

  return gst_clcsc_plan_moves_chroma(plan, axis) ? bits : 0;
}

/* Groups of 3 or 6 bytes are stored with a spill, which needs their blocks in order. */
static gboolean splits_into_shorts(const GstClcscLayout *layout)
{
  for (gint plane = 0; plane < layout->n_planes; plane++)
    if (layout->groups[plane].bytes % 3 == 0)
      return FALSE;
  return layout->word_bytes <= 2;
}

/* Whether only chroma is filtered, and fits 16-bit integers exactly. */
static gboolean fits_short_lanes(const GstClcscPlan *plan)
{
  gint bits = filter_bits(plan, HORIZONTAL) + filter_bits(plan, VERTICAL);

  return only_repacks(plan) && splits_into_shorts(&plan->in) && splits_into_shorts(&plan->out) && bits > 0 &&
         plan->in.components[0].depth + bits <= 16;
}

/* Whether the vectors would load or store less than they could, in some plane. */
static gboolean is_too_narrow(const GstClcscLayout *layout, gint width, gboolean repacks)
{
  for (gint plane = 0; plane < layout->n_planes; plane++) {
    gsize bytes = gst_clcsc_layout_row_bytes(layout, plane, width);
    if (bytes % 4 && (layout->groups[plane].bytes % 3 == 0 || (repacks && width < 4)))
      return TRUE;
  }
  return FALSE;
}

/* Vectors move blocks of 3, 6 or 12 bytes as 16 bytes, and so reach into this many blocks to the right. */
static gint spill_blocks(const GstClcscLayout *layout, gint width)
{
  gsize blocks = width % 3 == 0; /* the scaler's lines: three floats */

  for (gint plane = 0; plane < layout->n_planes; plane++) {
    gsize bytes = gst_clcsc_layout_row_bytes(layout, plane, width);
    if (bytes % 3 == 0)
      blocks = MAX(blocks, (VECTOR_HALF_BYTES - 1) / bytes);
  }
  return (gint)blocks;
}

GstClcscTiling gst_clcsc_tiling_of(const GstClcscPlan *plan, GstClcscWorkItem work_item)
{
  gboolean by_rows = work_item == GST_CLCSC_WORK_ITEM_ROW, short_lanes = by_rows && fits_short_lanes(plan);
  gboolean repacks = only_repacks(plan) && !short_lanes;
  const GstClcscLayout *in = &plan->in, *out = &plan->out;
  gint width = gst_clcsc_least_multiple(gst_clcsc_layout_group_width(in), gst_clcsc_layout_group_width(out)), words = 0;

  /* A GPU loads whole words. A CPU's vertical filter has a loop for each plane, and it must do enough in each turn. */
  gint least = !by_rows || (gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE) && in->n_planes > 1) ? WORD_OF_LUMA : 1;
  /* R'G'B' stages also run on the pixels left of a block, and a wider one has fewer of those to each of its own. */
  if (gst_clcsc_plan_has_rgb_stages(plan) && out->chroma_factor[HORIZONTAL] > 1)
    least = WORD_OF_LUMA;
  while (width < least || (by_rows && (is_too_narrow(in, width, repacks) || is_too_narrow(out, width, repacks))))
    width *= 2;
  for (gint plane = 0; plane < out->n_planes; plane++)
    words = MAX(words, gst_clcsc_divide_up((gint)gst_clcsc_layout_row_bytes(out, plane, width), 4));
  return (GstClcscTiling){by_rows, short_lanes,
                          width,   MAX(in->chroma_factor[VERTICAL], out->chroma_factor[VERTICAL]),
                          words,   MAX(spill_blocks(in, width), spill_blocks(out, width))};
}
