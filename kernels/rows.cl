/* The kernel shape for CPUs: a work-item walks along a row of blocks with vectors, and does the ends one by one. */

#undef convert_block
#undef filter_down
#undef finish_scaled_block

/* Vectors cover the blocks from `first` to before `end`; the two are equal in a row that is too short for one. */
typedef struct {
  int first, end;
} Span;

INLINE Span vector_span(int width, int margin_left, int margin_right)
{
  Span span = {margin_left, width / BLOCK_W - margin_right}, none = {0, 0};
  return span.end - span.first >= ROW_LANES ? span : none;
}

/* Steps to aligned vectors after the first. The last one overlaps its neighbour rather than leave a remainder. */
INLINE int next_vector(Span span, int block)
{
  int last = span.end - ROW_LANES, next = (block + ROW_LANES) & -ROW_LANES;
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

kernel void convert(Arguments a, PLANE_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS(a);
  int block_row = (int)get_global_id(0);
  Span span = vector_span(a.out_width, PAD_X > 0 ? 1 + (PAD_X > 1) : 0, (IN_FX > 1) + SPILL_BLOCKS);

  EACH_VECTOR (block, span)
    wide_convert_block(&a, &planes, block, block_row);
  EACH_SINGLE (block, span, output_blocks(&a))
    convert_block(&a, &planes, block, block_row);
}

#if SCALES
INLINE void scale_line_row(const Arguments *a, const Planes *planes, global const int *tables, global float *lines,
                           int block_row, int line_row)
{
  Span span = vector_span(a->in_width, 0, SPILL_BLOCKS);
  int row = grid_row(block_row, line_row);

  UNROLLED (chroma, 0, 1 + IN_SUBSAMPLED) {
    if (!needs_grid(a, line_row, chroma))
      continue;
    EACH_VECTOR (block, span)
      wide_filter_down(a, planes, tables, lines, chroma, line_row, row, block);
    EACH_SINGLE (block, span, a->in_blocks)
      filter_down(a, planes, tables, lines, chroma, line_row, row, block);
  }
  for (int c = 0; c < LINE_COMPONENTS; c++) {
    FilterArguments filter = filter_for_line(a, line_row, c);
    global const float *from = input_line(a, lines, line_row, c);
    global float8 *to = (global float8 *)output_line(a, lines, line_row, c);
    int length = needs_line(a, line_row, c) ? line_length(a, line_row) : 0;
    for (int x = 0; x < length; x += ROW_LANES)
      *to++ = wide_filter_across(from, tables + filter.firsts, (global const float *)tables + filter.weights,
                                 filter.taps, x);
  }
}

/* Runs of rows are dealt out in turn: neighbours share their input, and nobody gets only borders. */
#define RUN_ROWS 8

/* Each work-item keeps to its own lines of the scratch buffer, so they stay in its core's cache. */
kernel void scale(Arguments a, PLANE_PARAMETERS, global const int *tables, global float *scratch)
{
  Planes planes = PLANES_FROM_PARAMETERS(a);
  int worker = (int)get_global_id(0), workers = (int)get_global_size(0);
  global float *lines = lines_of(&a, scratch, worker);
  Span span = vector_span(a.out_width, 0, SPILL_BLOCKS);

  for (int block_row = worker * RUN_ROWS; block_row * BLOCK_H < a.out_height;) {
    for (int line_row = 0; line_row < LINE_ROWS; line_row++)
      if (shows_picture(&a, block_row, line_row))
        scale_line_row(&a, &planes, tables, lines, block_row, line_row);
    EACH_VECTOR (block, span)
      wide_finish_scaled_block(&a, &planes, lines, block, block_row);
    EACH_SINGLE (block, span, output_blocks(&a))
      finish_scaled_block(&a, &planes, lines, block, block_row);
    if (++block_row % RUN_ROWS == 0)
      block_row += (workers - 1) * RUN_ROWS;
  }
}
#endif
