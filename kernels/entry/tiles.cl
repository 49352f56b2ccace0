/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scaler for GPUs, from the input's planes to the output's. A row of a work-group makes one tile: a few dozen
 * blocks of one row of blocks. Its work-items share each of three steps, which meet in local memory. With LONG_FILTERS
 * they meet in global memory, a band of rows at a time.
 *
 *   input rows    |..|....... the tile's input ........|..|     a work-item for each block of input
 *   input line       |........ scaled vertically ......|
 *   output line           |... the tile ...|                    a work-item for each sample
 *   output rows   |.......|................|.......|            a work-item for each block of output
 */

/* Shares the numbers from `first` to before `end` among the work-items of a tile. */
#define EACH_OF(i, first, end)                                                                                         \
  ROLLED                                                                                                               \
  for (int i = (first) + (int)get_local_id(0); i < (end); i += (int)get_local_size(0))

#define EACH_LINE(line_row, c, from_chroma)                                                                            \
  UNROLLED (line_row, 0, LINE_ROWS)                                                                                    \
    UNROLLED (c, 0, LINE_COMPONENTS)                                                                                   \
      if (FROM_CHROMA_GRID(c) == (from_chroma))

/* The first step. `input` is the first block that the tile reads, and their count. */
#if LONG_FILTERS
INLINE void fill_input_lines(constant Arguments *a, const Planes *planes, global const int *tables, global float *lines,
                             int2 input, int block_row, bool from_chroma)
{
  ROLLED
  for (int line_row = 0; line_row < LINE_ROWS; line_row++) {
    if (!shows_picture(a, block_row, line_row) || !needs_grid(a, line_row, from_chroma))
      continue;
    Taps taps = taps_for_line(a, tables, from_chroma, block_row, line_row);
    EACH_OF (i, 0, input.y) {
      Sums_x1 sums;
      scale_vertically_x1(a, planes, ACCESS_BYTES, taps, from_chroma, input.x + i, &sums);
      store_sums_x1(a, &sums, lines, from_chroma, line_row, i);
    }
  }
}
#else
#define ENTRY_VECTORS (ENTRY_WORDS(LINE_ROWS) / 4)

/* Adds one input row to the sums of every row of output. A weight of zero changes no bit. */
INLINE void add_entry(constant Arguments *a, const Planes *planes, Access access, bool from_chroma,
                      global const int4 *entry, int block, Sums_x1 *sums)
{
  Sums_x1 pixels;

  read_for_line_x1(a, planes, access, from_chroma, entry[0].x, block, &pixels);
  EACH_LINE (line_row, c, from_chroma) {
    float weight = as_float(ELEMENT(entry[(line_row + 1) / 4], (line_row + 1) % 4));
    UNROLLED (k, 0, BLOCK_W)
      if (k < BLOCK_SAMPLES(c))
        sums[line_row].at[k][c] += pixels.at[k][c] * weight;
  }
}

INLINE void add_entries(constant Arguments *a, const Planes *planes, Access access, bool from_chroma,
                        global const int4 *entries, int block, Sums_x1 *sums)
{
  int group = access == ACCESS_BYTES ? 1 : ENTRY_GROUP;

  ROLLED
  for (int i = 0; i < a->merged_taps[from_chroma].rows; i += group)
    UNROLLED (j, 0, ENTRY_GROUP)
      if (j < group)
        add_entry(a, planes, access, from_chroma, entries + (i + j) * ENTRY_VECTORS, block, sums);
}

INLINE void fill_input_lines(constant Arguments *a, const Planes *planes, global const int *tables, local float *lines,
                             int2 input, int block_row, bool from_chroma)
{
  constant MergedTaps *all = &a->merged_taps[from_chroma];
  global const int4 *entries = (global const int4 *)(tables + all->entries) + block_row * all->rows * ENTRY_VECTORS;

  EACH_OF (i, 0, all->rows > 0 ? input.y : 0) {
    Access access = input_access(a, planes, input.x + i, 0, 0);
    Sums_x1 sums[LINE_ROWS];
    EACH_LINE (line_row, c, from_chroma)
      UNROLLED (k, 0, BLOCK_W)
        sums[line_row].at[k][c] = 0.0F;

    /* The access is a constant in each call, so that each kind gets straight code of its own. */
    if (access == ACCESS_VECTORS)
      add_entries(a, planes, ACCESS_VECTORS, from_chroma, entries, input.x + i, sums);
    else if (access == ACCESS_WORDS)
      add_entries(a, planes, ACCESS_WORDS, from_chroma, entries, input.x + i, sums);
    else
      add_entries(a, planes, ACCESS_BYTES, from_chroma, entries, input.x + i, sums);
    UNROLLED (line_row, 0, LINE_ROWS)
      store_sums_x1(a, &sums[line_row], lines, from_chroma, line_row, i);
  }
}
#endif

#define SUM_OF_VECTOR(v) SUM_OF_FOUR((v).x, (v).y, (v).z, (v).w)
#define WEIGHTS_FROM(weights, t) (weights)[HORIZONTAL_WEIGHT(0, t, 0) / 4]

/* Sample `x` of each output line that a filter gives, from sample `first` on of its input line. The taps are added in
 * the order that the vectors of a CPU add them. */
#if LONG_FILTERS
INLINE void scale_samples(constant Arguments *a, global float *lines, int x, int first, global const float4 *weights,
                          int taps, bool from_chroma, bool to_chroma)
{
  ROLLED
  for (int i = 0; i < 4 * LINE_ROWS; i++) {
    int line_row = i >> 2, c = i & 3;
    float4 sum = 0.0F;
    if (FROM_CHROMA_GRID(c) != from_chroma || TO_CHROMA_GRID(line_row) != to_chroma || !needs_line(a, line_row, c))
      continue;
    ROLLED
    for (int start = 0; start < taps; start += TAPS_PER_SUM) {
      float4 part = 0.0F;
      ROLLED
      for (int t = start; t < min(taps, start + TAPS_PER_SUM); t += TAP_GROUP)
        part += vload4(0, INPUT_LINE(a, lines, line_row, c) + first + t) * WEIGHTS_FROM(weights, t);
      sum += part;
    }
    OUTPUT_LINE(a, lines, line_row, c)[x] = SUM_OF_VECTOR(sum);
  }
}
#else
#define EACH_LINE_BETWEEN(line_row, c, from_chroma, to_chroma)                                                         \
  EACH_LINE (line_row, c, from_chroma)                                                                                 \
    if (TO_CHROMA_GRID(line_row) == (to_chroma) && needs_line(a, line_row, c))

INLINE void scale_samples(constant Arguments *a, local float *lines, int x, int first, global const float4 *weights,
                          int taps, bool from_chroma, bool to_chroma)
{
  float4 sums[LINE_ROWS][4];

  EACH_LINE_BETWEEN (line_row, c, from_chroma, to_chroma)
    sums[line_row][c] = vload4(0, INPUT_LINE(a, lines, line_row, c) + first) * weights[0];
  ROLLED
  for (int t = TAP_GROUP; t < taps; t += TAP_GROUP)
    EACH_LINE_BETWEEN (line_row, c, from_chroma, to_chroma)
      sums[line_row][c] += vload4(0, INPUT_LINE(a, lines, line_row, c) + first + t) * WEIGHTS_FROM(weights, t);
  EACH_LINE_BETWEEN (line_row, c, from_chroma, to_chroma)
    OUTPUT_LINE(a, lines, line_row, c)[x] = SUM_OF_VECTOR(sums[line_row][c]);
}
#endif

/* The samples of the tile's output lines that a filter gives: the first, the end, and where those lines start. */
INLINE int3 tile_samples(constant Arguments *a, constant FilterArguments *filter, bool to_chroma)
{
  int columns = OUT_COLUMNS(to_chroma * LUMA_ROWS), left = (int)get_group_id(0) * a->tile_blocks * columns;

  return (int3)(max(left, filter->start),
                min(left + (a->tile_blocks + MARGIN_BLOCKS) * columns, filter->start + filter->count), left);
}

/* The second step, for all the lines that share a filter. */
INLINE void fill_output_lines(constant Arguments *a, global const int *tables, LINE_SPACE float *lines, int2 input,
                              bool from_chroma, bool to_chroma)
{
  constant FilterArguments *filter = &a->horizontal_filters[from_chroma].at[to_chroma];
  int3 samples = tile_samples(a, filter, to_chroma);

  EACH_OF (x, samples.x, samples.y) {
    int index = x - filter->start, taps = filter->taps;
    int first = tables[filter->firsts + index] - input.x * BLOCK_SAMPLES(from_chroma ? 1 : 0);
    global const float4 *weights =
        (global const float4 *)(tables + (filter->weights + HORIZONTAL_WEIGHT(index, 0, taps)));
    scale_samples(a, lines, x - samples.z, first, weights, taps, from_chroma, to_chroma);
  }
}

#if HAS_OPERATIONS_AFTER
/* Each work-item takes the samples that it has just made, and so needs no barrier. */
INLINE void run_operations_on_lines(constant Arguments *a, const Planes *planes, global const LutEntry *lut,
                                    LINE_SPACE float *lines, int block_row)
{
  int3 samples = tile_samples(a, filter_for_line(a, 0, 0), false);

  EACH_OF (x, samples.x - samples.z, samples.y - samples.z) {
    ROLLED
    for (int line_row = 0; line_row < LINE_ROWS; line_row++) {
      float pixel[PIXEL_VALUES] = {0.0F};
      UNROLLED (c, 0, MIN_OF(IN_COMPONENTS, PIXEL_COMPONENTS))
        pixel[c] = OUTPUT_LINE(a, lines, line_row, c)[x];
#if HAS_OVERLAYS
      load_nearest_layer(a, planes, samples.z + x - MARGIN_BLOCKS * BLOCK_W, grid_row(block_row, line_row) - DOWN_TOP,
                         pixel + LAYER);
#endif
      OPERATIONS_AFTER(RUN_ON_PIXEL)
      UNROLLED (c, 0, 3)
        OUTPUT_LINE(a, lines, line_row, c)[x] = pixel[c];
    }
  }
}
#endif

#define LINE_FENCE (LONG_FILTERS ? CLK_GLOBAL_MEM_FENCE : CLK_LOCAL_MEM_FENCE)

/* For the rows of blocks from `first` on. The lines are declared as vectors for their alignment. */
kernel void scale(FRAME_PARAMETERS, global const int *restrict tables, LINE_SPACE float4 *all_lines,
                  int first OVERLAY_PARAMETER)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int first_block = (int)get_group_id(0) * a->tile_blocks, block_row = first + (int)get_global_id(1);
#if LONG_FILTERS
  global float *lines =
      (global float *)all_lines + (get_global_id(1) * get_num_groups(0) + get_group_id(0)) * BLOCK_ROW_FLOATS(a);
#else
  local float *lines = (local float *)all_lines + (int)get_local_id(1) * BLOCK_ROW_FLOATS(a);
#endif
  bool in_picture = block_row * BLOCK_H < a->bottom && (block_row + 1) * BLOCK_H > a->top;
  int2 input = in_picture ? vload2(get_group_id(0), tables + a->tile_inputs) : (int2)0;

  TAKE_OVERLAYS(planes);
  UNROLLED (from_chroma, 0, 1 + IN_SUBSAMPLED)
    fill_input_lines(a, &planes, tables, lines, input, block_row, from_chroma);
  barrier(LINE_FENCE);

  UNROLLED (from_chroma, 0, 1 + IN_SUBSAMPLED)
    UNROLLED (to_chroma, 0, 1 + HAS_CHROMA_ROWS)
      if (in_picture && needs_grid(a, to_chroma * LUMA_ROWS, from_chroma))
        fill_output_lines(a, tables, lines, input, from_chroma, to_chroma);
#if HAS_OPERATIONS_AFTER
  if (in_picture)
    run_operations_on_lines(a, &planes, lut, lines, block_row);
#endif
  barrier(LINE_FENCE);

  if (block_row * BLOCK_H < a->out_height)
    EACH_OF (i, 0, min(a->tile_blocks, output_blocks(a) - first_block))
      if (WRITES_BLOCK(a, &planes, first_block + i, block_row))
        finish_scaled_block_x1(a, &planes, lines, i, first_block + i, block_row);
}
