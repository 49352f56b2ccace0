/* From a block's windows, already on the output's grids, to its code values: matrix or alpha, dither, and rounding. */

/* Not clamped yet. Subsampled components fill the top left corner. */
typedef struct {
  Whole at[4][BLOCK_H][BLOCK_W];
} Codes;

/* Pixel `x` of an 8 by 8 Bayer matrix is BAYER_BITS(x) * 2 ^ BAYER_BITS(y) * 3. */
#define BAYER_BITS(v) (((v)&1) << 4 | ((v)&2) << 1 | ((v)&4) >> 2)

INLINE void to_fixed_codes(const Arguments *a, const Window *windows, int o, Codes *codes)
{
  UNROLLED (y, 0, BLOCK_H)
    UNROLLED (x, 0, BLOCK_W)
      if (y < BLOCK_H / FACTOR_Y(OUT, o) && x < BLOCK_W / FACTOR_X(OUT, o))
        codes->at[o][y][x] = mix_fixed(a, windows, o, y, x);
}

/* Fills in component `o`. Rounding is truncation after adding a half, or a Bayer threshold. */
INLINE void to_codes(const Arguments *a, const Window *windows, int o, Mix mix, bool filtered, int block, int block_row,
                     Codes *codes)
{
  int columns = BLOCK_W / FACTOR_X(OUT, o), rows = BLOCK_H / FACTOR_Y(OUT, o);

  UNROLLED (y, 0, BLOCK_H) {
    UNROLLED (x, 0, BLOCK_W) {
      if (y >= rows || x >= columns)
        continue;
      Real value;
      if (o != ALPHA)
        value = mix_colour(a, windows, o, y, x, mix);
      else if (!CARRIES_ALPHA)
        value = a->alpha_offset;
      else if (!HAS_MATRIX)
        value = AT(&windows[ALPHA], y, x);
      else
        value = fma(AT(&windows[ALPHA], y, x), (Real)a->alpha_scale, (Real)a->alpha_offset);
      if (!HAS_MATRIX && filtered && (o != ALPHA || CARRIES_ALPHA))
        value += 0.5F;
      if (ITEM(DITHERED, o)) {
        Whole column = (block + LANE_INDEX) * columns + x;
        Whole level = BAYER_BITS(column) * 2 ^ BAYER_BITS(block_row * rows + y) * 3;
        value += fma(TO_REAL(level), (Real)0x1p-6F, (Real)(0x1p-7F - 0.5F));
      }
      codes->at[o][y][x] = TO_WHOLE(value);
    }
  }
}
