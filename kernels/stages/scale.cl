/* The two ends of scaling: filtering input rows down into lines, and turning scaled lines into a block. */

#define EACH_SAMPLE(c, k, from_chroma)                                                                                 \
  UNROLLED (c, 0, LINE_COMPONENTS)                                                                                     \
    UNROLLED (k, 0, BLOCK_W)                                                                                           \
      if (ON_CHROMA_GRID(c) == (from_chroma) && k < ((from_chroma) ? BLOCK_W / IN_FACTOR_X : BLOCK_W))

INLINE void add_row(const Arguments *a, const Planes *planes, bool from_chroma, int y, float weight, int block,
                    bool starts, Real sum[4][BLOCK_W])
{
  EACH_SAMPLE (c, k, from_chroma) {
    global const uchar *row = input_row(a, planes, PLANE_OF(IN, c), y);
    Real sample = TO_REAL(load_for_line(a, row, c, block, k));
    sum[c][k] = starts ? sample * weight : fma(sample, (Real)weight, sum[c][k]);
  }
}

INLINE void sum_rows(const Arguments *a, const Planes *planes, bool from_chroma, Taps taps, int block,
                     Real sum[4][BLOCK_W])
{
  add_row(a, planes, from_chroma, taps.first, taps.weights[0], block, true, sum);
  NOT_UNROLLED
  for (int t = 1; t < taps.count; t++)
    add_row(a, planes, from_chroma, taps.first + t, taps.weights[t], block, false, sum);
}

/* Filters one block of the components that share an input grid. `in_parts` must be set for long filters. */
INLINE void scale_vertically(const Arguments *a, const Planes *planes, Taps taps, bool in_parts, global float *lines,
                             bool from_chroma, int line_row, int block)
{
  int columns = from_chroma ? BLOCK_W / IN_FACTOR_X : BLOCK_W;
  Real sum[4][BLOCK_W], part[4][BLOCK_W];

  if (in_parts) {
    EACH_SAMPLE (c, k, from_chroma)
      sum[c][k] = 0.0F;
    for (int t = 0; t < taps.count; t += TAPS_PER_SUM) {
      Taps some = {taps.first + t, min(taps.count - t, TAPS_PER_SUM), taps.weights + t};
      sum_rows(a, planes, from_chroma, some, block, part);
      EACH_SAMPLE (c, k, from_chroma)
        sum[c][k] += part[c][k];
    }
  } else {
    sum_rows(a, planes, from_chroma, taps, block, sum);
  }

  EACH_SAMPLE (c, k, from_chroma)
    if (CENTRE(c))
      sum[c][k] -= (float)CENTRE(c);
  UNROLLED (c, 0, LINE_COMPONENTS) {
    if (ON_CHROMA_GRID(c) != from_chroma || (MIXES_EARLY && !needs_line(a, line_row, c)))
      continue;
    UNROLLED (k, 0, BLOCK_W)
      part[c][k] = MIXES_EARLY && c != ALPHA
                       ? fma(sum[2][k], (Real)a->matrix[c].at[2],
                             fma(sum[1][k], (Real)a->matrix[c].at[1], sum[0][k] * a->matrix[c].at[0]))
                       : sum[c][k];
    store_in_line(input_line(a, lines, line_row, c) + block * columns, columns, part[c]);
  }
}

INLINE void finish_scaled_block(const Arguments *a, const Planes *planes, global float *lines, int block, int block_row)
{
  Window on_luma[4], on_chroma[4];
  Codes codes;

  UNROLLED (line_row, 0, LINE_ROWS) {
    Window *windows = line_row < BLOCK_H ? on_luma : on_chroma;
    int y = line_row % BLOCK_H, columns = line_row < BLOCK_H ? BLOCK_W : BLOCK_W / OUT_FACTOR_X;
    bool in_picture = shows_picture(a, block_row, line_row);
    UNROLLED (x, 0, BLOCK_W) {
      if (x >= columns)
        continue;
      UNROLLED (c, 0, LINE_COMPONENTS)
        AT(&windows[c], y, x) = in_picture && needs_line(a, line_row, c)
                                    ? load_real(output_line(a, lines, line_row, c) + block * columns, columns, x)
                                    : (Real)0.0F;
#if HAS_RGB_STAGES
      relight(a, windows, y, x);
#endif
    }
  }

  UNROLLED (o, 0, OUT_COMPONENTS) {
    to_codes(a, IS_CHROMA(o) && OUT_SUBSAMPLED ? on_chroma : on_luma, o, MIXES_EARLY ? MIX_DONE : MIX_ALL, true, block,
             block_row, &codes);
    UNROLLED (y, 0, BLOCK_H) {
      UNROLLED (x, 0, BLOCK_W) {
        if (y >= BLOCK_H / FACTOR_Y(OUT, o) || x >= BLOCK_W / FACTOR_X(OUT, o))
          continue;
        int row = block_row * BLOCK_H + y * FACTOR_Y(OUT, o), right = row >= a->top && row < a->bottom ? a->right : 0;
        Whole column = (block + LANE_INDEX) * BLOCK_W + x * FACTOR_X(OUT, o);
        codes.at[o][y][x] = ((column >= a->left) & (column < right)) ? codes.at[o][y][x] : (Whole)a->border[o];
      }
    }
  }
  store_block(a, planes, block, block_row, &codes);
}
