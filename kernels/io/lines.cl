/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scaler's working memory.
 *
 * Each row of blocks has LINE_ROWS rows of floats: BLOCK_H on the output's luma grid, then those on its chroma grid.
 * Each of them holds every input component twice: scaled vertically, and then horizontally as well.
 *
 *   | in_line floats | out_line floats |      for each component, for each of the LINE_ROWS
 */

#define LINE_ROWS (BLOCK_H + (OUT_SUBSAMPLED ? BLOCK_H / OUT_FACTOR_Y : 0))
#define LINE_COMPONENTS (IN_COMPONENTS == 4 && !CARRIES_ALPHA ? 3 : IN_COMPONENTS)
#define ON_CHROMA_GRID(c) (IN_SUBSAMPLED && IS_CHROMA(c))

/* From RGB to subsampled YUV, applying the matrix between the two filters leaves fewer lines for the second. */
#define MATRIX_BETWEEN_FILTERS (MATRIX_IS_FULL && !HAS_RGB_STAGES && !IN_SUBSAMPLED && OUT_SUBSAMPLED)

/* Long filters are summed in parts, or the rounding errors of thousands of taps would show. */
#define TAPS_PER_SUM 64

/* The filter for one row of output. */
typedef struct {
  int first, count;
  global const float *weights;
} Taps;

INLINE global float *lines_of(constant Arguments *a, global float *scratch, int band_row)
{
  return scratch + (long)band_row * (LINE_ROWS * LINE_COMPONENTS) * (a->in_line + a->out_line);
}

INLINE global float *input_line(constant Arguments *a, global float *lines, int line_row, int c)
{
  return lines + (line_row * LINE_COMPONENTS + c) * (a->in_line + a->out_line);
}

INLINE global float *output_line(constant Arguments *a, global float *lines, int line_row, int c)
{
  return input_line(a, lines, line_row, c) + a->in_line;
}

/* The output row that a line belongs to, on the line's own grid. */
INLINE int grid_row(int block_row, int line_row)
{
  return line_row < BLOCK_H ? block_row * BLOCK_H + line_row
                            : block_row * (BLOCK_H / OUT_FACTOR_Y) + line_row - BLOCK_H;
}

INLINE Taps taps_for_line(constant Arguments *a, global const int *tables, bool from_chroma, int block_row,
                          int line_row)
{
  FilterArguments filter = a->vertical_filters[from_chroma].at[line_row >= BLOCK_H];
  int index = grid_row(block_row, line_row) - filter.start;
  Taps taps = {tables[filter.firsts + index], filter.taps,
               (global const float *)tables + filter.weights + index * filter.taps};
  return taps;
}

INLINE bool shows_picture(constant Arguments *a, int block_row, int line_row)
{
  int row = grid_row(block_row, line_row) * (line_row < BLOCK_H ? 1 : OUT_FACTOR_Y);
  return row >= a->top && row < a->bottom;
}

INLINE bool needs_line(constant Arguments *a, int line_row, int c)
{
  if (c == ALPHA || HAS_RGB_STAGES)
    return line_row < BLOCK_H || c != ALPHA;
  if (MATRIX_BETWEEN_FILTERS)
    return (line_row < BLOCK_H) == (c == 0);
  bool for_chroma = OUT_COMPONENTS > 1 && (USES(1, c) || USES(2, c));
  if (line_row >= BLOCK_H)
    return for_chroma;
  return (for_chroma && !OUT_SUBSAMPLED) || (USES(0, c) && (c == 0 || !MATRIX_IS_YUV_TO_YUV || a->luma_uses_chroma));
}

/* Whether any component on one of the input's grids is needed. */
INLINE bool needs_grid(constant Arguments *a, int line_row, bool chroma)
{
  bool needed = false;
  UNROLLED (c, 0, LINE_COMPONENTS)
    needed |= ON_CHROMA_GRID(c) == chroma && needs_line(a, line_row, c);
  return needed;
}

INLINE FilterArguments filter_for_line(constant Arguments *a, int line_row, int c)
{
  return a->horizontal_filters[ON_CHROMA_GRID(c)].at[line_row >= BLOCK_H];
}

INLINE int output_blocks(constant Arguments *a)
{
  return (a->out_width + BLOCK_W - 1) / BLOCK_W;
}
