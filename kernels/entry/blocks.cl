/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels for GPUs, from the input's planes to the output's. A work-item does one block. */

kernel void convert(FRAME_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int block = (int)get_global_id(0), block_row = (int)get_global_id(1);

  if (block < output_blocks(a) && block_row * BLOCK_H < a->out_height)
    convert_block_x1(a, &planes, block, block_row);
}

#if HAS_SCALE
/* The three steps run in turn over rows of blocks from `first`: as many as the scratch buffer holds. */
#define SCALE_PARAMETERS FRAME_PARAMETERS, global const int *tables, global float *scratch, int first

kernel void scale_vertical(SCALE_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int block = (int)get_global_id(0), band_row = (int)get_global_id(1), line_row = (int)get_global_id(2);

  if (block >= a->in_blocks || !shows_picture(a, first + band_row, line_row))
    return;
  UNROLLED (chroma, 0, 1 + IN_SUBSAMPLED)
    if (needs_grid(a, line_row, chroma))
      scale_vertically_x1(a, &planes, taps_for_line(a, tables, chroma, first + band_row, line_row), true,
                          lines_of(a, scratch, band_row), chroma, line_row, block);
}

kernel void scale_horizontal(SCALE_PARAMETERS)
{
  int x = (int)get_global_id(0), band_row = (int)get_global_id(1), line_row = (int)get_global_id(2);

  if (!shows_picture(a, first + band_row, line_row))
    return;
  global float *lines = lines_of(a, scratch, band_row);
  UNROLLED (c, 0, LINE_COMPONENTS) {
    FilterArguments filter = filter_for_line(a, line_row, c);
    if (needs_line(a, line_row, c) && x < filter.count)
      output_line(a, lines, line_row, c)[filter.start + x] =
          scale_horizontally_x1(input_line(a, lines, line_row, c), tables + filter.firsts,
                                (global const float *)tables + filter.weights, filter.taps, x);
  }
}

kernel void scale_finish(SCALE_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int block = (int)get_global_id(0), band_row = (int)get_global_id(1);

  if (block < output_blocks(a))
    finish_scaled_block_x1(a, &planes, lines_of(a, scratch, band_row), block, first + band_row);
}
#endif
