#include "tiling.h"

/* A GPU's block is at least a word of 8-bit luma wide. */
enum { LEAST_GPU_BLOCK_WIDTH = 4, VECTOR_HALF_BYTES = 16 };

static gboolean only_repacks(const GstClcscPlan *plan)
{
  return !gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX) && !gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE);
}

/* The bits that filtering along one axis adds to a chroma sample. */
static gint filter_bits(const GstClcscPlan *plan, Axis axis)
{
  gint from = gst_clcsc_format_chroma_factor(plan->in.format, axis);
  gint to = gst_clcsc_format_chroma_factor(plan->out.format, axis);

  return gst_clcsc_plan_moves_chroma(plan, axis) ? UP_BITS(from, axis) + DOWN_BITS(to) : 0;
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

static gsize largest_block_bytes(const GstClcscLayout *layout, gint width)
{
  gsize largest = 0;

  for (gint plane = 0; plane < layout->n_planes; plane++)
    largest = MAX(largest, gst_clcsc_layout_row_bytes(layout, plane, width));
  return largest;
}

/* Vectors move blocks of 3, 6 or 12 bytes as 16 bytes, and so reach into this many blocks to the right. */
static guint spill_blocks(const GstClcscLayout *layout, gint width)
{
  gsize blocks = width % 3 == 0; /* the scaler's lines: three floats */

  for (gint plane = 0; plane < layout->n_planes; plane++) {
    gsize bytes = gst_clcsc_layout_row_bytes(layout, plane, width);
    if (bytes % 3 == 0)
      blocks = MAX(blocks, (VECTOR_HALF_BYTES - 1) / bytes);
  }
  return (guint)blocks;
}

GstClcscTiling gst_clcsc_tiling_of(const GstClcscPlan *plan, GstClcscWorkItem work_item)
{
  gboolean by_rows = work_item == GST_CLCSC_WORK_ITEM_ROW, short_lanes = by_rows && fits_short_lanes(plan);
  gboolean repacks = only_repacks(plan) && !short_lanes;
  gint width =
      gst_clcsc_least_multiple(gst_clcsc_layout_group_width(&plan->in), gst_clcsc_layout_group_width(&plan->out));

  while (by_rows ? is_too_narrow(&plan->in, width, repacks) || is_too_narrow(&plan->out, width, repacks)
                 : width < LEAST_GPU_BLOCK_WIDTH)
    width *= 2;
  return (GstClcscTiling){
      .by_rows = by_rows,
      .short_lanes = short_lanes,
      .block_width = width,
      .block_height = MAX(gst_clcsc_format_chroma_factor(plan->in.format, VERTICAL),
                          gst_clcsc_format_chroma_factor(plan->out.format, VERTICAL)),
      .out_block_words = (gint)(largest_block_bytes(&plan->out, width) + 3) / 4,
      .spill_blocks = (gint)MAX(spill_blocks(&plan->in, width), spill_blocks(&plan->out, width)),
  };
}
