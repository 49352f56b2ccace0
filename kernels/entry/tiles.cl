/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scaler for GPUs, from the input's planes to the output's. A row of a work-group makes one tile: a few dozen
 * blocks of one row of blocks. Its work-items share each of three steps, which meet in local memory.
 *
 *   input rows    |..|........ the tile's span ........|..|     a work-item for each block of input
 *   input line       |........ scaled vertically ......|
 *   output line           |... the tile ...|                    a work-item for each sample
 *   output rows   |.......|................|.......|            a work-item for each block of output
 */

#define EACH_LINE(line_row, c, from_chroma)                                                                            \
  UNROLLED (line_row, 0, LINE_ROWS)                                                                                    \
    UNROLLED (c, 0, LINE_COMPONENTS)                                                                                   \
      if (FROM_CHROMA_GRID(c) == (from_chroma))

#define ENTRY_VECTORS (SWEEP_ENTRY_WORDS(LINE_ROWS) / 4)

/* Adds one input row to the sums of every row of output. A weight of zero changes no bit. */
INLINE void add_entry(constant Arguments *a, const Planes *planes, Access access, bool from_chroma,
                      global const int4 *entry, int block, Sums_x1 *sums)
{
  EACH_LINE (line_row, c, from_chroma) {
    global const uchar *row = input_row(a, planes, PLANE_OF(IN, c), entry[0].x);
    float weight = as_float(ELEMENT(entry[(line_row + 1) / 4], (line_row + 1) % 4));
    UNROLLED (k, 0, BLOCK_W)
      if (k < BLOCK_SAMPLES(c))
        sums[line_row].at[k][c] += (float)load_sample_x1(a, access, row, c, block, k) * weight;
  }
}

INLINE void sweep(constant Arguments *a, const Planes *planes, Access access, bool from_chroma,
                  global const int4 *entries, int block, Sums_x1 *sums)
{
  int group = access == ACCESS_BYTES ? 1 : SWEEP_GROUP;

  ROLLED
  for (int i = 0; i < a->sweeps[from_chroma].rows; i += group)
    UNROLLED (j, 0, SWEEP_GROUP)
      if (j < group)
        add_entry(a, planes, access, from_chroma, entries + (i + j) * ENTRY_VECTORS, block, sums);
}

/* The first step. `span` is the first block of input that the tile reads, and their count. */
INLINE void fill_input_lines(constant Arguments *a, const Planes *planes, global const int *tables, local float *lines,
                             int2 span, int block_row, bool from_chroma)
{
  constant Sweep *all = &a->sweeps[from_chroma];
  global const int4 *entries = (global const int4 *)(tables + all->entries) + block_row * all->rows * ENTRY_VECTORS;

  EACH_OF (i, 0, span.y) {
    Access access = input_access(a, planes, span.x + i, 0, 0);
    Sums_x1 sums[LINE_ROWS];
    EACH_LINE (line_row, c, from_chroma)
      UNROLLED (k, 0, BLOCK_W)
        sums[line_row].at[k][c] = 0.0F;

    /* The access is a constant in each call, so that each kind gets straight code of its own. */
    if (access == ACCESS_VECTORS)
      sweep(a, planes, ACCESS_VECTORS, from_chroma, entries, span.x + i, sums);
    else if (access == ACCESS_WORDS)
      sweep(a, planes, ACCESS_WORDS, from_chroma, entries, span.x + i, sums);
    else
      sweep(a, planes, ACCESS_BYTES, from_chroma, entries, span.x + i, sums);
    UNROLLED (line_row, 0, LINE_ROWS)
      store_sums_x1(a, &sums[line_row], lines, from_chroma, line_row, i);
  }
}

#define EACH_LINE_BETWEEN(line_row, c, from_chroma, to_chroma)                                                         \
  EACH_LINE (line_row, c, from_chroma)                                                                                 \
    if (TO_CHROMA_GRID(line_row) == (to_chroma) && needs_line(a, line_row, c))

/* The second step, for all the lines that share a filter. It adds in the order that the vectors of a CPU do. */
INLINE void fill_output_lines(constant Arguments *a, global const int *tables, local float *lines, int2 span,
                              bool from_chroma, bool to_chroma)
{
  constant FilterArguments *filter = &a->horizontal_filters[from_chroma].at[to_chroma];
  int3 samples = tile_samples(a, filter, to_chroma * BLOCK_H);

  EACH_OF (x, samples.x, samples.y) {
    int index = x - filter->start, first = tables[filter->firsts + index] - span.x * BLOCK_SAMPLES(from_chroma ? 1 : 0);
    global const float4 *weights =
        (global const float4 *)(tables + (filter->weights + HORIZONTAL_WEIGHT(index, 0, filter->taps)));
    float4 sums[LINE_ROWS][4];

    EACH_LINE_BETWEEN (line_row, c, from_chroma, to_chroma)
      sums[line_row][c] = vload4(0, INPUT_LINE(a, lines, line_row, c) + first) * weights[0];
    ROLLED
    for (int t = TAP_GROUP; t < filter->taps; t += TAP_GROUP)
      EACH_LINE_BETWEEN (line_row, c, from_chroma, to_chroma)
        sums[line_row][c] +=
            vload4(0, INPUT_LINE(a, lines, line_row, c) + first + t) * weights[HORIZONTAL_WEIGHT(0, t, 0) / 4];
    EACH_LINE_BETWEEN (line_row, c, from_chroma, to_chroma)
      OUTPUT_LINE(a, lines, line_row, c)[x - samples.z] = SUM_OF_VECTOR(sums[line_row][c]);
  }
}

/* The lines are declared as vectors for their alignment. */
kernel void scale(FRAME_PARAMETERS, global const int *restrict tables, global const float *scratch, int first,
                  local float4 *group_lines)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int first_block = (int)get_group_id(0) * a->tile_blocks, block_row = first + (int)get_global_id(1);
  local float *lines = (local float *)group_lines + (int)get_local_id(1) * BLOCK_ROW_FLOATS(a);
  bool in_picture = block_row * BLOCK_H < a->bottom && (block_row + 1) * BLOCK_H > a->top;
  bool in_one_kernel = in_picture && a->scaling == SCALING_IN_ONE_KERNEL;
  int2 span = in_one_kernel ? vload2(get_group_id(0), tables + a->tile_spans) : (int2)0;

  UNROLLED (from_chroma, 0, 1 + IN_SUBSAMPLED)
    if (a->sweeps[from_chroma].rows > 0)
      fill_input_lines(a, &planes, tables, lines, span, block_row, from_chroma);
  barrier(CLK_LOCAL_MEM_FENCE);

  if (in_one_kernel) {
    UNROLLED (from_chroma, 0, 1 + IN_SUBSAMPLED)
      UNROLLED (to_chroma, 0, 1 + OUT_SUBSAMPLED)
        if (needs_grid(a, to_chroma * BLOCK_H, from_chroma))
          fill_output_lines(a, tables, lines, span, from_chroma, to_chroma);
  } else {
    fill_lines_from_scratch(a, tables, scratch, lines, block_row);
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  if (block_row * BLOCK_H < a->out_height)
    EACH_OF (i, 0, min(a->tile_blocks, output_blocks(a) - first_block))
      finish_scaled_block_x1(a, &planes, lines, i, first_block + i, block_row);
}
