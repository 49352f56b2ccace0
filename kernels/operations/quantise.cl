/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a block's windows, already on the output's grids, to its code values: matrix or alpha, dither, and rounding. */

/* Not clamped yet; for an output of floats, their bits. Subsampled components fill the top left corner. */
#define CodeLanes LANES(Codes)
typedef struct {
  IntLanes at[4][BLOCK_H][BLOCK_W];
} CodeLanes;

INLINE void LANES(quantise_fixed)(constant Arguments *a, const WindowLanes *windows, int o, CodeLanes *codes)
{
  UNROLLED (y, 0, BLOCK_H)
    UNROLLED (x, 0, BLOCK_W)
      if (y < BLOCK_H / FACTOR_Y(OUT, o) && x < BLOCK_W / FACTOR_X(OUT, o))
        codes->at[o][y][x] = LANES(apply_fixed_matrix)(a, windows, o, y, x);
}

/* Fills in component `o`. Rounding is truncation after adding a half, or a Bayer threshold. */
INLINE void LANES(quantise)(constant Arguments *a, const WindowLanes *windows, int o, MatrixPart part, bool filtered,
                            int block, int block_row, CodeLanes *codes)
{
  int columns = BLOCK_W / FACTOR_X(OUT, o), rows = BLOCK_H / FACTOR_Y(OUT, o);

  UNROLLED (y, 0, BLOCK_H) {
    UNROLLED (x, 0, BLOCK_W) {
      if (y >= rows || x >= columns)
        continue;
      FloatLanes value;
      if (o != ALPHA)
        value = LANES(apply_matrix)(a, windows, o, y, x, part);
      else if (!CARRIES_ALPHA)
        value = a->alpha_offset;
      else if (!HAS_MATRIX)
        value = AT(&windows[ALPHA], y, x);
      else
        value = LANES(add_term)(a->alpha_offset, AT(&windows[ALPHA], y, x), a->alpha_scale);
      if (!HAS_MATRIX && !OUT_IS_FLOAT && filtered && (o != ALPHA || CARRIES_ALPHA))
        value += 0.5F;
      if (ITEM(DITHERED, o))
        value += LANES(dither_offset)((block + LANES(LANE_INDEX)) * columns + x, block_row * rows + y);
      codes->at[o][y][x] = OUT_IS_FLOAT ? LANES(BITS_OF)(value) : LANES(TO_INT)(value);
    }
  }
}
