/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two ends of scaling. The step between them reads neighbouring samples, so each kind of lane has its own.
 *
 *   input rows -(scale_vertically)-> line -(scale_horizontally)-> line -(finish_scaled_block)-> output bytes
 *
 * The filters do the work of chroma up too, and without WHOLE_PIXELS that of chroma down.
 */

#define EACH_SAMPLE(c, k, from_chroma)                                                                                 \
  UNROLLED (c, 0, LINE_COMPONENTS)                                                                                     \
    UNROLLED (k, 0, BLOCK_W)                                                                                           \
      if (FROM_CHROMA_GRID(c) == (from_chroma) && k < BLOCK_SAMPLES(c))

/* One block of a row, by column and then by component. */
#define SumLanes LANES(Sums)
typedef struct {
  FloatLanes at[BLOCK_W][4];
} SumLanes;

/* The components that share an input grid, after the operations that come before the scaler. */
INLINE void LANES(read_for_line)(constant Arguments *a, const Planes *planes, Access access, bool from_chroma, int y,
                                 int block, SumLanes *pixels)
{
  EACH_SAMPLE (c, k, from_chroma) {
    global const uchar *row = input_row(a, planes, PLANE_OF(IN, c), y);
    RawLanes raw = LANES(load_for_line)(a, access, row, c, block, k) - (HAS_OPERATIONS_BEFORE ? CENTRE(c) : 0);
    pixels->at[k][c] = LANES(TO_SAMPLE)(raw);
  }
#if HAS_OPERATIONS_BEFORE
  UNROLLED (k, 0, BLOCK_W) {
    FloatLanes *pixel = pixels->at[k];
    OPERATIONS_BEFORE(RUN_ON_PIXEL)
  }
#endif
}

INLINE void LANES(add_row)(constant Arguments *a, const Planes *planes, Access access, bool from_chroma, int y,
                           float weight, int block, bool starts, SumLanes *sums)
{
  SumLanes pixels;

  LANES(read_for_line)(a, planes, access, from_chroma, y, block, &pixels);
  EACH_SAMPLE (c, k, from_chroma)
    sums->at[k][c] = LANES(add_tap)(sums->at[k][c], pixels.at[k][c], weight, starts);
}

INLINE void LANES(sum_rows)(constant Arguments *a, const Planes *planes, Access access, bool from_chroma, Taps taps,
                            int block, SumLanes *sums)
{
  LANES(add_row)(a, planes, access, from_chroma, taps.first, taps.weights[0], block, true, sums);
  ROLLED
  for (int t = 1; t < taps.count; t++)
    LANES(add_row)(a, planes, access, from_chroma, taps.first + t, taps.weights[t], block, false, sums);
}

/* Filters one block of the components that share an input grid. */
INLINE void LANES(scale_vertically)(constant Arguments *a, const Planes *planes, Access access, Taps taps,
                                    bool from_chroma, int block, SumLanes *sums)
{
  SumLanes part;

  if (!LONG_FILTERS) {
    LANES(sum_rows)(a, planes, access, from_chroma, taps, block, sums);
    return;
  }
  EACH_SAMPLE (c, k, from_chroma)
    sums->at[k][c] = 0.0F;
  for (int t = 0; t < taps.count; t += TAPS_PER_SUM) {
    Taps some = {taps.first + t, min(taps.count - t, TAPS_PER_SUM), taps.weights + t};
    LANES(sum_rows)(a, planes, access, from_chroma, some, block, &part);
    EACH_SAMPLE (c, k, from_chroma)
      sums->at[k][c] += part.at[k][c];
  }
}

/* With nothing before the vertical filter, chroma is centred after it, where there are fewer samples. */
#define CENTRED(pixel, c) (CENTRE(c) && !HAS_OPERATIONS_BEFORE ? (pixel)[c] - (float)CENTRE(c) : (pixel)[c])

/* What the second filter is given for component `c`, from one pixel that has been through the first. */
INLINE FloatLanes LANES(between_filters)(constant Arguments *a, const FloatLanes *pixel, int c)
{
  if (!MATRIX_BETWEEN_FILTERS || c == ALPHA)
    return CENTRED(pixel, c);
  FloatLanes sum = 0.0F;
  UNROLLED (i, 0, 3)
    sum = LANES(add_tap)(sum, CENTRED(pixel, i), a->matrix.rows[MIN_OF(c, 2)].at[i], i == 0);
  return sum;
}

/* Puts the sums at block `line_block` of the lines that need them. */
INLINE void LANES(store_sums)(constant Arguments *a, const SumLanes *sums, LINE_SPACE float *lines, bool from_chroma,
                              int line_row, int line_block)
{
  UNROLLED (c, 0, LINE_COMPONENTS) {
    FloatLanes values[BLOCK_W];
    if (FROM_CHROMA_GRID(c) != from_chroma || !needs_line(a, line_row, c))
      continue;
    UNROLLED (k, 0, BLOCK_W)
      values[k] = k < BLOCK_SAMPLES(c) ? LANES(between_filters)(a, sums->at[k], c) : (FloatLanes)0.0F;
    LANES(store_in_line)(INPUT_LINE(a, lines, line_row, c) + line_block * BLOCK_SAMPLES(c), BLOCK_SAMPLES(c), values);
  }
}

INLINE void LANES(paint_borders)(constant Arguments *a, int block, int block_row, CodeLanes *codes)
{
  int left = a->left, right = a->right, top = a->top, bottom = a->bottom;

  if (block * BLOCK_W >= left && (block + LANE_COUNT) * BLOCK_W <= right && block_row * BLOCK_H >= top &&
      (block_row + 1) * BLOCK_H <= bottom)
    return;
  UNROLLED (o, 0, OUT_COMPONENTS) {
    IntLanes border = a->border.at[o];
    UNROLLED (y, 0, BLOCK_H) {
      UNROLLED (x, 0, BLOCK_W) {
        int row = block_row * BLOCK_H + y * FACTOR_Y(OUT, o), end = row >= top && row < bottom ? right : 0;
        IntLanes column = (block + LANES(LANE_INDEX)) * BLOCK_W + x * FACTOR_X(OUT, o);
        if (y < BLOCK_H / FACTOR_Y(OUT, o) && x < BLOCK_W / FACTOR_X(OUT, o))
          codes->at[o][y][x] = ((column >= left) & (column < end)) ? codes->at[o][y][x] : border;
      }
    }
  }
}

#if WHOLE_PIXELS
INLINE void LANES(make_scaled_codes)(constant Arguments *a, LINE_SPACE float *lines, int line_block, int block,
                                     int block_row, CodeLanes *codes)
{
  WindowLanes on_luma[4], on_chroma[3];

  UNROLLED (y, -DOWN_TOP, BLOCK_H) {
    UNROLLED (x, -DOWN_LEFT, BLOCK_W) {
      int start = (line_block + MARGIN_BLOCKS - (x < 0)) * BLOCK_W, k = (x + BLOCK_W) % BLOCK_W;
      UNROLLED (c, 0, MAX_OF(LINE_COMPONENTS, 3 * HAS_OPERATIONS_AFTER))
        AT(&on_luma[c], y, x) = LANES(load_from_line)(OUTPUT_LINE(a, lines, DOWN_TOP + y, c) + start, BLOCK_W, k);
    }
  }
  LANES(make_codes)(a, on_luma, on_chroma, block, block_row, codes);
}
#else
INLINE void LANES(make_scaled_codes)(constant Arguments *a, LINE_SPACE float *lines, int line_block, int block,
                                     int block_row, CodeLanes *codes)
{
  WindowLanes on_luma[4], on_chroma[4];

  UNROLLED (line_row, 0, LINE_ROWS) {
    WindowLanes *windows = line_row < BLOCK_H ? on_luma : on_chroma;
    int y = line_row % BLOCK_H, columns = OUT_COLUMNS(line_row);
    UNROLLED (x, 0, BLOCK_W) {
      if (x >= columns)
        continue;
      UNROLLED (c, 0, LINE_COMPONENTS)
        AT(&windows[c], y, x) =
            needs_line(a, line_row, c)
                ? LANES(load_from_line)(OUTPUT_LINE(a, lines, line_row, c) + line_block * columns, columns, x)
                : (FloatLanes)0.0F;
    }
  }

  UNROLLED (o, 0, OUT_COMPONENTS) {
    const WindowLanes *windows = IS_CHROMA(o) && OUT_SUBSAMPLED ? on_chroma : on_luma;
    MatrixPart part = MATRIX_BETWEEN_FILTERS ? MATRIX_OFFSETS_ONLY : MATRIX_WHOLE;
    LANES(quantise)(a, windows, o, part, true, block, block_row, codes);
  }
}
#endif

/* The block's samples are at block `line_block` of the lines. Outside the picture those hold any old value. */
INLINE void LANES(finish_scaled_block)(constant Arguments *a, const Planes *planes, LINE_SPACE float *lines,
                                       int line_block, int block, int block_row)
{
  CodeLanes codes;

  LANES(make_scaled_codes)(a, lines, line_block, block, block_row, &codes);
  LANES(paint_borders)(a, block, block_row, &codes);
#if HAS_OVERLAYS
  keep_untouched(a, planes, block, block_row, &codes);
#endif
  LANES(write_block)(a, planes, block, block_row, &codes);
}
