/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scaler's working memory: lines of floats, in a CPU's cache or in a GPU's local memory.
 *
 * A row of blocks has LINE_ROWS rows of output: those on the luma grid, then those on the chroma grid. Each has a line
 * for every component that it needs, which holds it scaled vertically, and then horizontally as well.
 *
 *   | in_line floats | out_line floats |
 *
 * The prelude says more:
 *
 *   LUMA_LINES, CHROMA_LINES  for each component, whether a row on that grid can need it
 *   MATRIX_BETWEEN_FILTERS    the matrix comes after the first filter, which leaves fewer lines for the second
 *   LONG_FILTERS              a filter is summed in parts, or a GPU's local memory cannot hold the lines
 *   WHOLE_PIXELS              all lines are on the luma grid, and chroma down comes later
 *
 * Chroma down reads above and to the left of a block. So with WHOLE_PIXELS the rows begin DOWN_TOP higher, and each
 * output line has MARGIN_BLOCKS in front. The filters are shifted by as much, and repeat the picture's edges. The
 * operations after the scaler work in the output lines, so for them grey has three.
 */

#if BY_ROWS || LONG_FILTERS
#define LINE_SPACE global
#else
#define LINE_SPACE local
#endif

#define MARGIN_BLOCKS (DOWN_LEFT > 0)
#define HAS_CHROMA_ROWS (OUT_SUBSAMPLED && !WHOLE_PIXELS)
#define LUMA_ROWS (DOWN_TOP + BLOCK_H)
#define LINE_ROWS (LUMA_ROWS + (HAS_CHROMA_ROWS ? BLOCK_H / OUT_FACTOR_Y : 0))
#define LINE_COMPONENTS (IN_COMPONENTS == 4 && !NEEDS_ALPHA ? 3 : IN_COMPONENTS)
#define FROM_CHROMA_GRID(c) (IN_SUBSAMPLED && IS_CHROMA(c))
#define TO_CHROMA_GRID(line_row) (HAS_CHROMA_ROWS && (line_row) >= LUMA_ROWS)
#define OUT_COLUMNS(line_row) (TO_CHROMA_GRID(line_row) ? BLOCK_W / OUT_FACTOR_X : BLOCK_W)

/* The vertical filter for one row of output. */
typedef struct {
  int first, count;
  global const float *weights;
} Taps;

/* Only one question is left to the arguments. With more, compilers take many seconds over the combinations. */
INLINE bool needs_line(constant Arguments *a, int line_row, int c)
{
  bool optional = MATRIX_IS_YUV_TO_YUV && IS_CHROMA(c) && !TO_CHROMA_GRID(line_row);
  return ITEM(TO_CHROMA_GRID(line_row) ? CHROMA_LINES : LUMA_LINES, c) && (!optional || a->line_of[0].at[1] >= 0);
}

/* Whether any component on one of the input's grids is needed. */
INLINE bool needs_grid(constant Arguments *a, int line_row, bool from_chroma)
{
  bool needed = false;
  UNROLLED (c, 0, LINE_COMPONENTS)
    needed |= FROM_CHROMA_GRID(c) == from_chroma && needs_line(a, line_row, c);
  return needed;
}

/* The lines of a row of blocks that come before a row's. */
INLINE int lines_before(constant Arguments *a, int line_row)
{
  return MIN_OF(line_row, LUMA_ROWS) * a->lines_in_row[0] + MAX_OF(line_row - LUMA_ROWS, 0) * a->lines_in_row[1];
}

INLINE int line_index(constant Arguments *a, int line_row, int c)
{
  return lines_before(a, line_row) + a->line_of[TO_CHROMA_GRID(line_row)].at[c];
}

#define BLOCK_ROW_FLOATS(a) (lines_before(a, LINE_ROWS) * ((a)->in_line + (a)->out_line))
#define INPUT_LINE(a, lines, line_row, c) ((lines) + line_index(a, line_row, c) * ((a)->in_line + (a)->out_line))
#define OUTPUT_LINE(a, lines, line_row, c) (INPUT_LINE(a, lines, line_row, c) + (a)->in_line)

/* The output row that a line belongs to, on the line's own grid. */
INLINE int grid_row(int block_row, int line_row)
{
  return TO_CHROMA_GRID(line_row) ? block_row * (BLOCK_H / OUT_FACTOR_Y) + line_row - LUMA_ROWS
                                  : block_row * BLOCK_H + line_row;
}

INLINE bool shows_picture(constant Arguments *a, int block_row, int line_row)
{
  int row = grid_row(block_row, line_row) * (TO_CHROMA_GRID(line_row) ? OUT_FACTOR_Y : 1);
  int end = WHOLE_PIXELS && a->top < a->bottom ? a->bottom + DOWN_TOP + OUT_FACTOR_Y - 1 : a->bottom;
  return row >= a->top && row < end;
}

INLINE Taps taps_for_line(constant Arguments *a, global const int *tables, bool from_chroma, int block_row,
                          int line_row)
{
  constant FilterArguments *filter = &a->vertical_filters[from_chroma].at[TO_CHROMA_GRID(line_row)];
  int index = grid_row(block_row, line_row) - filter->start;
  Taps taps = {tables[filter->firsts + index], filter->taps,
               (global const float *)tables + filter->weights + index * filter->taps};
  return taps;
}

INLINE constant FilterArguments *filter_for_line(constant Arguments *a, int line_row, int c)
{
  return &a->horizontal_filters[FROM_CHROMA_GRID(c)].at[TO_CHROMA_GRID(line_row)];
}
