/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two ends of scaling. The step between them reads neighbouring samples, so each kind of lane has its own.
 *
 *   input rows -(scale_vertically)-> line -(scale_horizontally)-> line -(finish_scaled_block)-> output bytes
 *
 * Each filter goes straight to the output's grid, and so does the work of chroma up and chroma down too.
 */

#define EACH_SAMPLE(c, k, from_chroma)                                                                                 \
  UNROLLED (c, 0, LINE_COMPONENTS)                                                                                     \
    UNROLLED (k, 0, BLOCK_W)                                                                                           \
      if (ON_CHROMA_GRID(c) == (from_chroma) && k < ((from_chroma) ? BLOCK_W / IN_FACTOR_X : BLOCK_W))

INLINE void LANES(add_row)(constant Arguments *a, const Planes *planes, bool from_chroma, int y, float weight,
                           int block, bool starts, FloatLanes sum[4][BLOCK_W])
{
  EACH_SAMPLE (c, k, from_chroma) {
    global const uchar *row = input_row(a, planes, PLANE_OF(IN, c), y);
    FloatLanes sample = LANES(TO_FLOAT)(LANES(load_for_line)(a, ACCESS_BYTES, row, c, block, k));
    sum[c][k] = starts ? sample * weight : sum[c][k] + sample * weight;
  }
}

INLINE void LANES(sum_rows)(constant Arguments *a, const Planes *planes, bool from_chroma, Taps taps, int block,
                            FloatLanes sum[4][BLOCK_W])
{
  LANES(add_row)(a, planes, from_chroma, taps.first, taps.weights[0], block, true, sum);
  NOT_UNROLLED
  for (int t = 1; t < taps.count; t++)
    LANES(add_row)(a, planes, from_chroma, taps.first + t, taps.weights[t], block, false, sum);
}

/* Filters one block of the components that share an input grid. `in_parts` must be set for long filters. */
INLINE void LANES(scale_vertically)(constant Arguments *a, const Planes *planes, Taps taps, bool in_parts,
                                    global float *lines, bool from_chroma, int line_row, int block)
{
  int columns = from_chroma ? BLOCK_W / IN_FACTOR_X : BLOCK_W;
  FloatLanes sum[4][BLOCK_W], part[4][BLOCK_W];

  if (in_parts) {
    EACH_SAMPLE (c, k, from_chroma)
      sum[c][k] = 0.0F;
    for (int t = 0; t < taps.count; t += TAPS_PER_SUM) {
      Taps some = {taps.first + t, min(taps.count - t, TAPS_PER_SUM), taps.weights + t};
      LANES(sum_rows)(a, planes, from_chroma, some, block, part);
      EACH_SAMPLE (c, k, from_chroma)
        sum[c][k] += part[c][k];
    }
  } else {
    LANES(sum_rows)(a, planes, from_chroma, taps, block, sum);
  }

  EACH_SAMPLE (c, k, from_chroma)
    if (CENTRE(c))
      sum[c][k] -= (float)CENTRE(c);
  UNROLLED (c, 0, LINE_COMPONENTS) {
    if (ON_CHROMA_GRID(c) != from_chroma || (MATRIX_BETWEEN_FILTERS && !needs_line(a, line_row, c)))
      continue;
    UNROLLED (k, 0, BLOCK_W)
      part[c][k] = MATRIX_BETWEEN_FILTERS && c != ALPHA
                       ? sum[0][k] * a->matrix.rows[c].at[0] + sum[1][k] * a->matrix.rows[c].at[1] +
                             sum[2][k] * a->matrix.rows[c].at[2]
                       : sum[c][k];
    LANES(store_in_line)(input_line(a, lines, line_row, c) + block * columns, columns, part[c]);
  }
}

INLINE void LANES(finish_scaled_block)(constant Arguments *a, const Planes *planes, global float *lines, int block,
                                       int block_row)
{
  WindowLanes on_luma[4], on_chroma[4];
  CodeLanes codes;

  UNROLLED (line_row, 0, LINE_ROWS) {
    WindowLanes *windows = line_row < BLOCK_H ? on_luma : on_chroma;
    int y = line_row % BLOCK_H, columns = line_row < BLOCK_H ? BLOCK_W : BLOCK_W / OUT_FACTOR_X;
    bool in_picture = shows_picture(a, block_row, line_row);
    UNROLLED (x, 0, BLOCK_W) {
      if (x >= columns)
        continue;
      UNROLLED (c, 0, LINE_COMPONENTS)
        AT(&windows[c], y, x) =
            in_picture && needs_line(a, line_row, c)
                ? LANES(load_from_line)(output_line(a, lines, line_row, c) + block * columns, columns, x)
                : (FloatLanes)0.0F;
#if HAS_RGB_STAGES
      LANES(run_rgb_stages)(a, windows, y, x);
#endif
    }
  }

  UNROLLED (o, 0, OUT_COMPONENTS) {
    LANES(quantise)
    (a, IS_CHROMA(o) && OUT_SUBSAMPLED ? on_chroma : on_luma, o,
     MATRIX_BETWEEN_FILTERS ? MATRIX_OFFSETS_ONLY : MATRIX_WHOLE, true, block, block_row, &codes);
    UNROLLED (y, 0, BLOCK_H) {
      UNROLLED (x, 0, BLOCK_W) {
        if (y >= BLOCK_H / FACTOR_Y(OUT, o) || x >= BLOCK_W / FACTOR_X(OUT, o))
          continue;
        int row = block_row * BLOCK_H + y * FACTOR_Y(OUT, o), right = row >= a->top && row < a->bottom ? a->right : 0;
        IntLanes column = (block + LANES(LANE_INDEX)) * BLOCK_W + x * FACTOR_X(OUT, o);
        codes.at[o][y][x] = ((column >= a->left) & (column < right)) ? codes.at[o][y][x] : (IntLanes)a->border.at[o];
      }
    }
  }
  LANES(write_block)(a, planes, block, block_row, &codes);
}
