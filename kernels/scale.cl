/* The two ends of scaling: filtering input rows down into lines, and turning scaled lines into a block. */

/* Filters one block of the components that share an input grid, for output row `row` of a grid. */
INLINE void filter_down(const Arguments *a, const Planes *planes, global const int *tables, global float *lines,
                        bool from_chroma, int line_row, int row, int block)
{
  FilterArguments filter = line_row < BLOCK_H ? a->filters_down[from_chroma][0] : a->filters_down[from_chroma][1];
  global const float *weights = (global const float *)tables + filter.weights + row * filter.taps;
  int first = tables[filter.firsts + row], columns = from_chroma ? BLOCK_W / IN_FX : BLOCK_W;
  Real sum[4][BLOCK_W], part[4][BLOCK_W];

#define EACH_SAMPLE                                                                                                    \
  UNROLLED (c, 0, LINE_COMPONENTS)                                                                                     \
    UNROLLED (k, 0, BLOCK_W)                                                                                           \
      if (ON_CHROMA_GRID(c) == from_chroma && k < columns)
  EACH_SAMPLE sum[c][k] = (float)-CENTRE(c);
  for (int start = 0; start < filter.taps; start += TAPS_PER_SUM) {
    EACH_SAMPLE part[c][k] = 0.0F;
    for (int t = start; t < filter.taps && t < start + TAPS_PER_SUM; t++) {
      EACH_SAMPLE
      {
        global const uchar *from = planes->in[PLANE_OF(IN, c)] + (first + t) * a->in[PLANE_OF(IN, c)].stride;
        part[c][k] = fma(TO_REAL(load_sample(a, from, c, block, k)), (Real)weights[t], part[c][k]);
      }
    }
    EACH_SAMPLE sum[c][k] += part[c][k];
  }
#undef EACH_SAMPLE

  UNROLLED (c, 0, LINE_COMPONENTS)
    if (ON_CHROMA_GRID(c) == from_chroma)
      store_reals(input_line(a, lines, line_row, c) + block * columns, columns, sum[c]);
}

INLINE void finish_scaled_block(const Arguments *a, const Planes *planes, global float *lines, int block, int block_row)
{
  Window on_luma[4], on_chroma[4];
  Codes codes;

  UNROLLED (line_row, 0, LINE_ROWS) {
    Window *windows = line_row < BLOCK_H ? on_luma : on_chroma;
    int y = line_row % BLOCK_H, columns = line_row < BLOCK_H ? BLOCK_W : BLOCK_W / OUT_FX;
    bool in_picture = shows_picture(a, block_row, line_row);
    UNROLLED (x, 0, BLOCK_W) {
      if (x >= columns)
        continue;
      UNROLLED (c, 0, LINE_COMPONENTS)
        AT(&windows[c], y, x) = in_picture && needs_line(a, line_row, c)
                                    ? load_real(output_line(a, lines, line_row, c) + block * columns, columns, x)
                                    : (Real)0.0F;
#if LIGHT
      relight(a, windows, y, x);
#endif
    }
  }

  UNROLLED (o, 0, OUT_COMPONENTS) {
    to_codes(a, IS_CHROMA(o) && OUT_SUBSAMPLED ? on_chroma : on_luma, o, true, true, block, block_row, &codes);
    UNROLLED (y, 0, BLOCK_H) {
      UNROLLED (x, 0, BLOCK_W) {
        if (y >= BLOCK_H / FACTOR_Y(OUT, o) || x >= BLOCK_W / FACTOR_X(OUT, o))
          continue;
        int row = block_row * BLOCK_H + y * FACTOR_Y(OUT, o), right = row >= a->top && row < a->bottom ? a->right : 0;
        Whole column = (block + LANE_INDEX) * BLOCK_W + x * FACTOR_X(OUT, o);
        codes.at[o][y][x] = (column >= a->left) & (column < right) ? codes.at[o][y][x] : (Whole)a->border[o];
      }
    }
  }
  store_block(a, planes, block, block_row, &codes);
}
