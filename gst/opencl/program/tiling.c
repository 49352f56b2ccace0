/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tiling.h"

enum { WORD_OF_LUMA = 4, VECTOR_HALF_BYTES = 16 };

static gboolean only_repacks(const GstClcscPass *pass)
{
  return pass->operation == GST_CLCSC_OP_NONE && !gst_clcsc_pass_has_matrix(pass) && !pass->whole_pixels;
}

/* The bits that filtering along one axis adds to a chroma sample. */
static gint filter_bits(const GstClcscPass *pass, Axis axis)
{
  gint bits = UP_BITS(pass->in.layout.chroma_factor[axis], axis) + DOWN_BITS(pass->out.layout.chroma_factor[axis]);

  return pass->moves_chroma[axis] ? bits : 0;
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
static gboolean fits_short_lanes(const GstClcscPass *pass)
{
  gint bits = filter_bits(pass, HORIZONTAL) + filter_bits(pass, VERTICAL);

  return only_repacks(pass) && splits_into_shorts(&pass->in.layout) && splits_into_shorts(&pass->out.layout) &&
         bits > 0 && pass->in.layout.components[0].depth + bits <= 16;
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

static gint least_block_width(const GstClcscPass *pass, gboolean by_rows)
{
  /* A GPU loads whole words, and a mosaic's samples must come from the nearest blocks. */
  if (!by_rows || gst_clcsc_pass_demosaics(pass))
    return WORD_OF_LUMA;
  /* A CPU's vertical filter has a loop for each plane, and it must do enough in each turn. */
  if (gst_clcsc_pass_scales(pass))
    return pass->in.layout.n_planes > 1 ? WORD_OF_LUMA : 1;
  /* Operations also run on the pixels left of a block, and a wider one has fewer of those to each of its own. */
  return pass->after.count > 0 && pass->out.layout.chroma_factor[HORIZONTAL] > 1 ? WORD_OF_LUMA : 1;
}

static void describe_lines(GstClcscTiling *tiling, const GstClcscPass *pass)
{
  const GstClcscLayout *out = &pass->out.layout;
  gint factor = out->chroma_factor[VERTICAL];

  tiling->luma_rows = tiling->block_height;
  if (pass->whole_pixels) {
    tiling->luma_rows += pass->out.siting.cosited[VERTICAL] ? factor - 1 : 0;
    tiling->margin_blocks = out->chroma_factor[HORIZONTAL] > 1;
  } else if (gst_clcsc_layout_is_subsampled(out)) {
    tiling->chroma_rows = tiling->block_height / factor;
  }
}

GstClcscTiling gst_clcsc_tiling_of(const GstClcscPass *pass, GstClcscWorkItem work_item)
{
  gboolean by_rows = work_item == GST_CLCSC_WORK_ITEM_ROW && !gst_clcsc_pass_scales_objects(pass) &&
                     !gst_clcsc_pass_lays_overlays(pass);
  gboolean short_lanes = by_rows && fits_short_lanes(pass);
  gboolean repacks = only_repacks(pass) && !short_lanes;
  const GstClcscLayout *in = &pass->in.layout, *out = &pass->out.layout;
  gint width = gst_clcsc_least_multiple(gst_clcsc_layout_group_width(in), gst_clcsc_layout_group_width(out)), words = 0;

  while (width < least_block_width(pass, by_rows) ||
         (by_rows && (is_too_narrow(in, width, repacks) || is_too_narrow(out, width, repacks))))
    width *= 2;
  for (gint plane = 0; plane < out->n_planes; plane++)
    words = MAX(words, gst_clcsc_divide_up((gint)gst_clcsc_layout_row_bytes(out, plane, width), 4));

  gint height = MAX(gst_clcsc_pass_demosaics(pass) ? 2 : in->chroma_factor[VERTICAL], out->chroma_factor[VERTICAL]);
  GstClcscTiling tiling = {by_rows, short_lanes, width,
                           height,  words,       MAX(spill_blocks(in, width), spill_blocks(out, width))};
  if (gst_clcsc_pass_scales(pass))
    describe_lines(&tiling, pass);
  return tiling;
}
