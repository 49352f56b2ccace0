/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the kernels divide a frame. They work on blocks: a few pixels that make whole chroma samples, and whole groups
 * of bytes, in both formats. */
#pragma once

#include "graph/pass.h"
#include "opencl/device/quirks.h"

typedef struct {
  gboolean by_rows;     /* a work-item does a row of blocks with vectors, and otherwise one block */
  gboolean short_lanes; /* the vectors hold sixteen 16-bit integers, and otherwise eight floats */
  gint block_width, block_height;
  gint out_block_words; /* the most 32-bit words that one row of a block has in a plane of the output */
  gint spill_blocks;    /* how many blocks to its right a vector's loads and stores may reach into */

  /* The scaler's: see kernels/io/lines.cl. */
  gint luma_rows, chroma_rows, margin_blocks;
  gboolean long_filters; /* this is decided with its tables */
} GstClcscTiling;

GstClcscTiling gst_clcsc_tiling_of(const GstClcscPass *pass, GstClcscWorkItem work_item);
