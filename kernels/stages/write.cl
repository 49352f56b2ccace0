/* Clamps a block's code values and lays them out as the output's bytes. */

INLINE void store_plane(const Arguments *a, const Planes *planes, int plane, int block, int block_row,
                        const Codes *codes)
{
  int size = BLOCK_BYTES(OUT, plane);
  int rows = BLOCK_ROWS(OUT, plane);

  UNROLLED (y, 0, BLOCK_H) {
    Word words[MAX_BLOCK_WORDS];
    Whole bytes[4 * OUT_BLOCK_WORDS];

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
        Whole code = codes->at[c][y][k];
        bytes[bit / 8] = code;
        code = code > 0 ? code : (Whole)0;
        code = code < MAX_CODE(OUT, c) ? code : (Whole)MAX_CODE(OUT, c);
        words[bit / 32] |= AS_WORD(code) << bit % 32;
      }
    }
    UNROLLED (j, 0, OUT_BLOCK_WORDS) {
#ifdef PACK_BYTES
      if (OUT_WORD_BYTES == 1 && HAS_MATRIX)
        words[j] = PACK_BYTES(&bytes[4 * j]);
#endif
      if (OUT_BIG_ENDIAN)
        words[j] = SWAP_BYTES(words[j], OUT_WORD_BYTES);
    }

    int row = block_row * rows + y;
    if (y < rows && row < a->out[plane].rows)
      store_words(output_row(a, planes, plane, row) + (long)block * size, size, a->out[plane].row_bytes - block * size,
                  words);
  }
}

INLINE void store_block(const Arguments *a, const Planes *planes, int block, int block_row, const Codes *codes)
{
  UNROLLED (plane, 0, OUT_PLANES)
    store_plane(a, planes, plane, block, block_row, codes);
}
