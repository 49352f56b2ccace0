/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A GPU's way with the rare frames whose first filter is a kernel of its own: from the scratch buffer to a tile's
 * lines.
 *
 * For SCALING_THROUGH_SCRATCH, the buffer holds whole input lines, and the two kernels take turns on bands of rows:
 *
 *   input rows -(kernel scale_into_scratch)-> scratch lines -(scale_scratch_horizontally)-> a tile's output lines
 */

INLINE long scratch_line(constant Arguments *a, int line_row, int c)
{
  return ((long)get_global_id(1) * lines_before(a, LINE_ROWS) + line_index(a, line_row, c)) * a->scratch_line;
}

/* A work-item for each block of input in each row of output, for the rows of blocks from `first` on. */
kernel void scale_into_scratch(FRAME_PARAMETERS, global const int *tables, global float *scratch, int first)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int block = (int)get_global_id(0), block_row = first + (int)get_global_id(1), line_row = (int)get_global_id(2);

  if (block >= a->in_blocks || !shows_picture(a, block_row, line_row))
    return;
  UNROLLED (from_chroma, 0, 1 + IN_SUBSAMPLED) {
    Sums_x1 sums;
    if (needs_grid(a, line_row, from_chroma)) {
      Taps taps = taps_for_line(a, tables, from_chroma, block_row, line_row);
      scale_vertically_x1(a, &planes, ACCESS_BYTES, taps, true, from_chroma, block, &sums);
      EACH_SAMPLE (c, k, from_chroma)
        if (needs_line(a, line_row, c))
          scratch[scratch_line(a, line_row, c) + block * BLOCK_SAMPLES(c) + k] = between_filters_x1(a, sums.at[k], c);
    }
  }
}

/* Sample `index` of the filter's. It adds in the order that the vectors of a CPU do. */
INLINE float scale_scratch_horizontally(global const int *tables, constant FilterArguments *filter,
                                        global const float *line, int index)
{
  global const float *from = line + tables[filter->firsts + index],
                     *weights = (global const float *)tables + filter->weights;
  float4 sum = 0.0F;

  ROLLED
  for (int start = 0; start < filter->taps; start += TAPS_PER_SUM) {
    float4 part = 0.0F;
    ROLLED
    for (int t = start; t < min(filter->taps, start + TAPS_PER_SUM); t += TAP_GROUP)
      part += vload4(0, from + t) * vload4(0, weights + HORIZONTAL_WEIGHT(index, t, filter->taps));
    sum += part;
  }
  return SUM_OF_VECTOR(sum);
}

INLINE void fill_line_from_scratch(constant Arguments *a, global const int *tables, global const float *scratch,
                                   local float *lines, int block_row, int line_row, int c)
{
  constant FilterArguments *filter = filter_for_line(a, line_row, c);
  int3 samples = tile_samples(a, filter, line_row);
  local float *line = OUTPUT_LINE(a, lines, line_row, c);

  EACH_OF (x, samples.x, samples.y)
    line[x - samples.z] =
        a->scaling == SCALING_THROUGH_SCRATCH
            ? scale_scratch_horizontally(tables, filter, scratch + scratch_line(a, line_row, c), x - filter->start)
            : scale_scratch_vertically(a, scratch, taps_for_line(a, tables, FROM_CHROMA_GRID(c), block_row, line_row),
                                       line_row, c, x);
}

INLINE void fill_lines_from_scratch(constant Arguments *a, global const int *tables, global const float *scratch,
                                    local float *lines, int block_row)
{
  ROLLED
  for (int i = 0; i < 4 * LINE_ROWS; i++)
    if (shows_picture(a, block_row, i >> 2) && needs_line(a, i >> 2, i & 3))
      fill_line_from_scratch(a, tables, scratch, lines, block_row, i >> 2, i & 3);
}
