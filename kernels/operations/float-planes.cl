/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two ends of the planes of floats that a frame goes through if it has both R'G'B' stages and the scaler: see
 * entry/float-planes.cl. */

/* The scaler ends here, with the picture on the luma grid. Grey gets two planes of zeros. */
INLINE void LANES(finish_scaled_block)(constant Arguments *a, const Planes *planes, LINE_SPACE float *lines,
                                       int line_block, int block, int block_row)
{
  UNROLLED (y, 0, BLOCK_H) {
    UNROLLED (c, 0, FLOAT_COMPONENTS) {
      if (block_row * BLOCK_H + y >= a->floats[0].rows)
        continue;
      global float *to = FLOAT_ROW(global, planes->out[0], a->floats[0], c, block_row * BLOCK_H + y) + block * BLOCK_W;
      UNROLLED (k, 0, BLOCK_W) {
        LINE_SPACE const float *from = OUTPUT_LINE(a, lines, y, MIN_OF(c, LINE_COMPONENTS - 1)) + line_block * BLOCK_W;
        LANES(STORE_RUN)(c < LINE_COMPONENTS ? LANES(LOAD_RUN)(k, from) : (FloatLanes)0.0F, k, to);
      }
    }
  }
}

/* From the last planes to the output's bytes. The picture's edges repeat, and the rest is border. */
INLINE void LANES(finish_planes_block)(constant Arguments *a, const Planes *planes, int block, int block_row)
{
  FloatPlanes from = a->floats[2];
  WindowLanes on_luma[4], on_chroma[3];
  CodeLanes codes;

  UNROLLED (x, -DOWN_LEFT, BLOCK_W) {
    IntLanes column = LANES(clamp_code)((block + LANES(LANE_INDEX)) * BLOCK_W + x - a->left, from.columns - 1);
    UNROLLED (y, -DOWN_TOP, BLOCK_H) {
      UNROLLED (c, 0, FLOAT_COMPONENTS) {
        global const float *row =
            FLOAT_ROW(global const, planes->in[0], from, c, clamp_index(block_row * BLOCK_H + y - a->top, from.rows));
        AT(&on_luma[c], y, x) = LANES(GATHER)(row, column);
      }
    }
  }
  UNROLLED (c, 0, OUT_SUBSAMPLED ? 3 : 0) {
    on_chroma[c] = on_luma[c];
    if (OUT_FACTOR_Y > 1)
      LANES(downsample_rows)(a, &on_chroma[c]);
    if (OUT_FACTOR_X > 1)
      LANES(downsample_columns)(a, &on_chroma[c]);
  }
  UNROLLED (o, 0, OUT_COMPONENTS) {
    WindowLanes *on_grid = IS_CHROMA(o) && OUT_SUBSAMPLED ? on_chroma : on_luma;
    LANES(quantise)(a, on_grid, o, MATRIX_WHOLE, true, block, block_row, &codes);
  }
  LANES(paint_borders)(a, block, block_row, &codes);
  LANES(write_block)(a, planes, block, block_row, &codes);
}
