/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels for CPUs, from the input's planes to the output's. A work-item walks along a row of blocks with vectors,
 * and does the ends one by one.
 *
 *   0   [1 .. 8] [8 .. 15] [16 .. 23] [20 .. 27]   28      a row of 29 blocks, with a vector in each bracket
 */

/* Vectors of `lanes` cover the blocks from `first` to before `end`: none, in a row that is too short for one. */
typedef struct {
  int first, end, lanes;
} Span;

INLINE Span vector_span(int width, int lanes, int margin_left, int margin_right)
{
  Span span = {margin_left, width / BLOCK_W - margin_right, lanes}, none = {0, 0, lanes};
  return span.end - span.first >= lanes ? span : none;
}

/* Steps to aligned vectors after the first. The last one overlaps its neighbour rather than leave a remainder. */
INLINE int next_vector(Span span, int block)
{
  int last = span.end - span.lanes, next = (block + span.lanes) & -span.lanes;
  return block == last ? span.end : next < last ? next : last;
}

INLINE int skip_span(Span span, int block)
{
  return block == span.first ? span.end : block;
}

/* Vectors come first: a store may spill into the block to its right. */
#define EACH_VECTOR(block, span) for (int block = (span).first; block < (span).end; block = next_vector(span, block))
#define EACH_SINGLE(block, span, blocks)                                                                               \
  for (int block = skip_span(span, 0); block < (blocks); block = skip_span(span, block + 1))

kernel void convert(FRAME_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int block_row = (int)get_global_id(0);

#ifdef FIXED_LANES
  Span span = vector_span(a->out_width, FIXED_LANES, 1, 1);
  EACH_VECTOR (block, span) {
    prefetch_below(a, &planes, block, block_row, FIXED_LANES);
    convert_fixed(a, &planes, block * BLOCK_W, block_row);
  }
#else
  Span span = vector_span(a->out_width, LANE_COUNT, BLOCKS_LEFT, BLOCKS_RIGHT + SPILL_BLOCKS);
  EACH_VECTOR (block, span) {
    prefetch_below(a, &planes, block, block_row, LANE_COUNT);
    LANES(convert_block)(a, &planes, block, block_row);
  }
#endif
  EACH_SINGLE (block, span, output_blocks(a))
    convert_block_x1(a, &planes, block, block_row);
}

#if HAS_SCALE
INLINE void scale_line_vertically(constant Arguments *a, const Planes *planes, global const int *tables,
                                  global float *lines, bool from_chroma, int block_row, int line_row)
{
  Taps taps = taps_for_line(a, tables, from_chroma, block_row, line_row);
  /* The last row of a block asks for the input that the next row of blocks adds. */
  bool looks_ahead = line_row == BLOCK_H - 1 && shows_picture(a, block_row + 1, line_row);
  int step = taps_for_line(a, tables, from_chroma, block_row + looks_ahead, line_row).first - taps.first;
  int ahead = taps.first + max(step, taps.count), end = taps.first + step + taps.count;
  Span span = vector_span(a->in_width, FLOAT_LANES, 0, SPILL_BLOCKS);

  /* A loop of its own for short filters keeps the sums in registers. */
  UNROLLED (in_parts, 0, 2) {
    if (in_parts != (taps.count > TAPS_PER_SUM))
      continue;
    EACH_VECTOR (block, span) {
      Sums_x8 sums;
      prefetch_rows(a, planes, from_chroma, ahead, end, block);
      scale_vertically_x8(a, planes, ACCESS_VECTORS, taps, in_parts, from_chroma, block, &sums);
      store_sums_x8(a, &sums, lines, from_chroma, line_row, block);
    }
  }
  EACH_SINGLE (block, span, a->in_blocks) {
    Sums_x1 sums;
    scale_vertically_x1(a, planes, ACCESS_BYTES, taps, true, from_chroma, block, &sums);
    store_sums_x1(a, &sums, lines, from_chroma, line_row, block);
  }
}

INLINE void scale_line_horizontally(constant Arguments *a, global const int *tables, global float *lines, int line_row,
                                    int c)
{
  FilterArguments filter = *filter_for_line(a, line_row, c);
  global const float *from = INPUT_LINE(a, lines, line_row, c);
  global const float8 *weights = (global const float8 *)(tables + filter.weights);
  global float8 *to = (global float8 *)(OUTPUT_LINE(a, lines, line_row, c) + filter.start);
  long vectors = filter.count / FLOAT_LANES;

  UNROLLED (in_parts, 0, 2)
    if (in_parts == (filter.taps > TAPS_PER_SUM))
      for (long i = 0; i < vectors; i++)
        to[i] = scale_horizontally_x8(from, tables + filter.firsts + i * FLOAT_LANES, weights + i * filter.taps,
                                      filter.taps, in_parts);
}

INLINE void fill_from_scratch(constant Arguments *a, global const int *tables, global const float *scratch,
                              global float *lines, int block_row, int line_row, int c)
{
  FilterArguments filter = *filter_for_line(a, line_row, c);
  Taps taps = taps_for_line(a, tables, FROM_CHROMA_GRID(c), block_row, line_row);

  ROLLED
  for (int x = filter.start; x < filter.start + filter.count; x++)
    OUTPUT_LINE(a, lines, line_row, c)[x] = scale_scratch_vertically(a, scratch, taps, line_row, c, x);
}

INLINE void scale_line_row(constant Arguments *a, const Planes *planes, global const int *tables,
                           global const float *scratch, global float *lines, int block_row, int line_row)
{
  bool vertical_first = a->scaling != SCALING_HORIZONTAL_FIRST;

  UNROLLED (chroma, 0, 1 + IN_SUBSAMPLED)
    if (vertical_first && needs_grid(a, line_row, chroma))
      scale_line_vertically(a, planes, tables, lines, chroma, block_row, line_row);
  ROLLED
  for (int c = 0; c < LINE_COMPONENTS; c++) {
    if (vertical_first && needs_line(a, line_row, c))
      scale_line_horizontally(a, tables, lines, line_row, c);
    else if (needs_line(a, line_row, c))
      fill_from_scratch(a, tables, scratch, lines, block_row, line_row, c);
  }
}

/* Runs of rows are dealt out in turn: neighbours share their input, and nobody gets only borders. */
#define RUN_ROWS 8

/* Each work-item keeps to lines of its own, so they stay in its core's cache. They start at float `first` of the
 * scratch buffer. */
kernel void scale(FRAME_PARAMETERS, global const int *tables, global float *scratch, int first)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int worker = (int)get_global_id(0), workers = (int)get_global_size(0);
  global float *lines = scratch + first + (long)worker * BLOCK_ROW_FLOATS(a);
  Span span = vector_span(a->out_width, FLOAT_LANES, 0, SPILL_BLOCKS);

  for (int block_row = worker * RUN_ROWS; block_row * BLOCK_H < a->out_height;) {
    for (int line_row = 0; line_row < LINE_ROWS; line_row++)
      if (shows_picture(a, block_row, line_row))
        scale_line_row(a, &planes, tables, scratch, lines, block_row, line_row);
    EACH_VECTOR (block, span)
      finish_scaled_block_x8(a, &planes, lines, block, block, block_row);
    EACH_SINGLE (block, span, output_blocks(a))
      finish_scaled_block_x1(a, &planes, lines, block, block, block_row);
    if (++block_row % RUN_ROWS == 0)
      block_row += (workers - 1) * RUN_ROWS;
  }
}
#endif
