/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Writes a block: clamps its code values, and lays them out as the output's bytes. Padding bytes are all ones. */

INLINE void LANES(write_plane)(constant Arguments *a, const Planes *planes, int plane, int block, int block_row,
                               const CodeLanes *codes)
{
  int size = BLOCK_BYTES(OUT, plane);
  int rows = BLOCK_ROWS(OUT, plane);

  UNROLLED (y, 0, BLOCK_H) {
    UintLanes words[MAX_BLOCK_WORDS];
    IntLanes bytes[4 * OUT_BLOCK_WORDS];

    UNROLLED (j, 0, OUT_BLOCK_WORDS) {
      words[j] = 0;
      UNROLLED (i, 4 * j, 4 * j + 4) {
        bool padding = IS_PADDING(plane, i);
        words[j] |= padding ? 255U << 8 * (i % 4) : 0;
        bytes[i] = padding ? 255 : 0;
      }
    }
    UNROLLED (c, 0, OUT_COMPONENTS) {
      UNROLLED (k, 0, BLOCK_W) {
        if (PLANE_OF(OUT, c) != plane || k >= BLOCK_W / FACTOR_X(OUT, c) || y >= rows)
          continue;
        int bit = BIT_IN_BLOCK(OUT, c, k);
        IntLanes code = codes->at[c][y][k];
        bytes[bit / 8] = code;
        words[bit / 32] |= LANES(AS_UINT)(OUT_IS_FLOAT ? code : LANES(clamp_code)(code, MAX_CODE(OUT, c))) << bit % 32;
      }
    }
    UNROLLED (j, 0, OUT_BLOCK_WORDS) {
#if LANE_COUNT == 8 && defined(__AVX2__)
      if (OUT_WORD_BYTES == 1 && HAS_MATRIX)
        words[j] = pack_bytes(&bytes[4 * j]);
#endif
      if (OUT_BIG_ENDIAN)
        words[j] = SWAP_BYTES(words[j], OUT_WORD_BYTES);
    }

    int row = block_row * rows + y;
    if (y < rows && row < a->out[plane].rows)
      LANES(store_words)
    (output_row(a, planes, plane, row) + (long)block * size, size, a->out[plane].row_bytes - block * size, words);
  }
}

INLINE void LANES(write_block)(constant Arguments *a, const Planes *planes, int block, int block_row,
                               const CodeLanes *codes)
{
  UNROLLED (plane, 0, OUT_PLANES)
    LANES(write_plane)(a, planes, plane, block, block_row, codes);
}
