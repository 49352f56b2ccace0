/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels for CPUs, from the input's planes to the output's. A work-item walks along rows of blocks. */

INLINE Vectors vectors_in_row(int width, int lanes, int margin_left, int margin_right)
{
  return vectors_between(margin_left, width / BLOCK_W - margin_right, lanes);
}

#if !HAS_SCALE
kernel void convert(FRAME_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int block_row = (int)get_global_id(0);

#ifdef FIXED_LANES
  Vectors inside = vectors_in_row(a->out_width, FIXED_LANES, 1, 1);
  convert_in_fixed_point(a, &planes, inside, block_row);
#else
  Vectors inside = vectors_in_row(a->out_width, LANE_COUNT, BLOCKS_LEFT, BLOCKS_RIGHT + SPILL_BLOCKS);
  EACH_VECTOR (block, inside) {
    prefetch_below(a, &planes, block, block_row, LANE_COUNT);
    LANES(convert_block)(a, &planes, block, block_row);
  }
#endif
  EACH_SINGLE (block, inside, output_blocks(a))
    convert_block_x1(a, &planes, block, block_row);
}
#else
INLINE void scale_line_vertically(constant Arguments *a, const Planes *planes, global const int *tables,
                                  global float *lines, bool from_chroma, int block_row, int line_row)
{
  Taps taps = taps_for_line(a, tables, from_chroma, block_row, line_row);
  /* A block's last row on each grid asks for the input that the next row of blocks adds. */
  bool looks_ahead =
      (line_row == LUMA_ROWS - 1 || line_row == LINE_ROWS - 1) && shows_picture(a, block_row + 1, line_row);
  int step = taps_for_line(a, tables, from_chroma, block_row + looks_ahead, line_row).first - taps.first;
  int ahead = taps.first + max(step, taps.count), end = taps.first + step + taps.count;
  Vectors inside = vectors_in_row(a->in_width, FLOAT_LANES, 0, SPILL_BLOCKS);

  EACH_VECTOR (block, inside) {
    Sums_x8 sums;
    prefetch_rows(a, planes, from_chroma, ahead, end, block);
    scale_vertically_x8(a, planes, ACCESS_VECTORS, taps, from_chroma, block, &sums);
    store_sums_x8(a, &sums, lines, from_chroma, line_row, block);
  }
  EACH_SINGLE (block, inside, a->in_blocks) {
    Sums_x1 sums;
    scale_vertically_x1(a, planes, ACCESS_BYTES, taps, from_chroma, block, &sums);
    store_sums_x1(a, &sums, lines, from_chroma, line_row, block);
  }
}

INLINE void scale_line_horizontally(constant Arguments *a, global const int *tables, global float *lines, int line_row,
                                    int c)
{
  FilterArguments filter = *filter_for_line(a, line_row, c);
  global const float *from = INPUT_LINE(a, lines, line_row, c);
  global const Floats *weights = (global const Floats *)(tables + filter.weights);
  global const float *halved_weights = (global const float *)(weights + filter.first_halved * filter.taps);
  global const int *firsts = tables + filter.firsts;
  global Floats *to = (global Floats *)(OUTPUT_LINE(a, lines, line_row, c) + filter.start);
  long vectors = filter.count / FLOAT_LANES;

  for (long i = 0; i < vectors; i++) {
    if (i >= filter.first_halved && i < filter.end_halved)
      to[i] = halve_across(from + firsts[i * FLOAT_LANES], halved_weights, filter.taps);
    else
      to[i] = scale_across(from, firsts + i * FLOAT_LANES, weights + i * filter.taps, filter.taps, LONG_FILTERS);
  }
}

#if HAS_OPERATIONS_AFTER
INLINE void run_operations_on_line(constant Arguments *a, global const LutEntry *lut, global float *lines, int line_row)
{
  constant FilterArguments *filter = filter_for_line(a, line_row, 0);
  int first = filter->start >> 4, end = (filter->start + filter->count + 15) >> 4;
  global float *rows[4];

  UNROLLED (c, 0, PIXEL_COMPONENTS) {
    rows[c] = OUTPUT_LINE(a, lines, line_row, c);
    for (int i = first; c >= IN_COMPONENTS && i < end; i++)
      vstore16((float16)0.0F, i, rows[c]);
  }
  OPERATIONS_AFTER(RUN_ON_SIXTEENS)
}
#endif

INLINE void scale_line_row(constant Arguments *a, const Planes *planes, global const int *tables, global float *lines,
                           int block_row, int line_row)
{
  UNROLLED (chroma, 0, 1 + IN_SUBSAMPLED)
    if (needs_grid(a, line_row, chroma))
      scale_line_vertically(a, planes, tables, lines, chroma, block_row, line_row);
  ROLLED
  for (int c = 0; c < LINE_COMPONENTS; c++)
    if (needs_line(a, line_row, c))
      scale_line_horizontally(a, tables, lines, line_row, c);
#if HAS_OPERATIONS_AFTER
  run_operations_on_line(a, planes->lut, lines, line_row);
#endif
}

/* Runs of rows are dealt out in turn: neighbours share their input, and nobody gets only borders. */
#define RUN_ROWS 8

/* Each work-item keeps to lines of its own, so they stay in its core's cache. */
kernel void scale(FRAME_PARAMETERS, global const int *tables, global float *all_lines)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int worker = (int)get_global_id(0), workers = (int)get_global_size(0);
  global float *lines = all_lines + (long)worker * BLOCK_ROW_FLOATS(a);
  Vectors inside = vectors_in_row(a->out_width, FLOAT_LANES, 0, SPILL_BLOCKS);

  for (int block_row = worker * RUN_ROWS; block_row * BLOCK_H < a->out_height;) {
    for (int line_row = 0; line_row < LINE_ROWS; line_row++)
      if (shows_picture(a, block_row, line_row))
        scale_line_row(a, &planes, tables, lines, block_row, line_row);
    EACH_VECTOR (block, inside)
      finish_scaled_block_x8(a, &planes, lines, block, block, block_row);
    EACH_SINGLE (block, inside, output_blocks(a))
      finish_scaled_block_x1(a, &planes, lines, block, block, block_row);
    if (++block_row % RUN_ROWS == 0)
      block_row += (workers - 1) * RUN_ROWS;
  }
}
#endif
