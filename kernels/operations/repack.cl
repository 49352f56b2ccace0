/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stands in for quantise.cl and write.cl in sixteen lanes, from a block's windows to the output's bytes. With no
 * matrix, the filters are exact in floats and in 16-bit integers alike, and there is nothing to clamp. */

typedef struct {
  ushort16 at[4][BLOCK_H][BLOCK_W];
} CodeLanes;

INLINE void LANES(quantise)(constant Arguments *a, const WindowLanes *windows, int o, MatrixPart part, bool filtered,
                            int block, int block_row, CodeLanes *codes)
{
  int bits = filtered ? FILTER_BITS : 0;

  UNROLLED (y, 0, BLOCK_H)
    UNROLLED (x, 0, BLOCK_W)
      codes->at[o][y][x] = o == ALPHA && !CARRIES_ALPHA ? (ushort16)(ushort)a->alpha_offset
                                                        : (AT(&windows[o], y, x) + (ushort)(1 << bits >> 1)) >> bits;
}

INLINE void write_row(global uchar *to, int plane, int y, const CodeLanes *codes)
{
  ushort16 shorts[2 * OUT_BLOCK_WORDS];

  UNROLLED (j, 0, 2 * OUT_BLOCK_WORDS)
    shorts[j] = (ushort)(IS_PADDING(plane, 2 * j) * 0xff | IS_PADDING(plane, 2 * j + 1) * 0xff00);
  UNROLLED (c, 0, OUT_COMPONENTS)
    UNROLLED (k, 0, BLOCK_W)
      if (PLANE_OF(OUT, c) == plane && k < BLOCK_W / FACTOR_X(OUT, c))
        shorts[BIT_IN_BLOCK(OUT, c, k) / 16] |= codes->at[c][y][k] << BIT_IN_BLOCK(OUT, c, k) % 16;
  UNROLLED (j, 0, OUT_BIG_ENDIAN ? 2 * OUT_BLOCK_WORDS : 0)
    shorts[j] = shorts[j] << 8 | shorts[j] >> 8;
  store_shorts(to, BLOCK_BYTES(OUT, plane), shorts);
}

INLINE void LANES(write_block)(constant Arguments *a, const Planes *planes, int block, int block_row,
                               const CodeLanes *codes)
{
  UNROLLED (plane, 0, OUT_PLANES) {
    UNROLLED (y, 0, BLOCK_H) {
      int row = block_row * BLOCK_ROWS(OUT, plane) + y;
      if (y < BLOCK_ROWS(OUT, plane) && row < a->out[plane].rows)
        write_row(output_row(a, planes, plane, row) + (long)block * BLOCK_BYTES(OUT, plane), plane, y, codes);
    }
  }
}
