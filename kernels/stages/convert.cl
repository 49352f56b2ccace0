/* One block of a conversion that keeps the size: load, chroma up, chroma down, matrix, store. */

INLINE void convert_block(const Arguments *a, const Planes *planes, int block, int block_row)
{
  int room_x = a->out_width - block * BLOCK_W, room_y = a->out_height - block_row * BLOCK_H;
  Window on_luma[4], on_chroma[3];
  Codes codes;

  UNROLLED (c, 0, IN_COMPONENTS) {
    load_window(a, planes, c, block, block_row, &on_luma[c]);
    if (c != ALPHA)
      on_chroma[c] = on_luma[c];
    if (FACTOR_Y(IN, c) > 1)
      spread_rows(a, room_y, &on_luma[c]);
    if (FACTOR_X(IN, c) > 1)
      spread_columns(a, room_x, &on_luma[c]);
  }
#if HAS_RGB_STAGES
  UNROLLED (y, -DOWN_TOP, BLOCK_H)
    UNROLLED (x, -DOWN_LEFT, BLOCK_W)
      relight(a, on_luma, y, x);
#endif

  /* An axis on which both sides share a grid is left alone. That is never so when chroma depends on luma. */
  UNROLLED (c, 0, OUT_SUBSAMPLED ? 3 : 0) {
    if (!USES(1, c) && !USES(2, c))
      continue;
    if (!KEEPS_CHROMA_X && !KEEPS_CHROMA_Y)
      on_chroma[c] = on_luma[c];
    if (KEEPS_CHROMA_X && !KEEPS_CHROMA_Y && FACTOR_Y(IN, c) > 1)
      spread_rows(a, room_y, &on_chroma[c]);
    if (KEEPS_CHROMA_Y && !KEEPS_CHROMA_X && FACTOR_X(IN, c) > 1)
      spread_columns(a, room_x, &on_chroma[c]);
    if (!KEEPS_CHROMA_Y && OUT_FACTOR_Y > 1)
      reduce_rows(a, &on_chroma[c]);
    if (!KEEPS_CHROMA_X && OUT_FACTOR_X > 1)
      reduce_columns(a, &on_chroma[c]);
  }

  UNROLLED (o, 0, OUT_COMPONENTS) {
    bool filtered = IS_CHROMA(o) && (OUT_SUBSAMPLED ? !KEEPS_CHROMA_X || !KEEPS_CHROMA_Y : IN_SUBSAMPLED);
    const Window *windows = IS_CHROMA(o) && OUT_SUBSAMPLED ? on_chroma : on_luma;
#if MATRIX_IS_FIXED_POINT
    if (o != ALPHA) {
      to_fixed_codes(a, windows, o, &codes);
      continue;
    }
#endif
    if (o == 0 && MATRIX_IS_YUV_TO_YUV && !a->luma_uses_chroma)
      to_codes(a, windows, o, MIX_LUMA, filtered, block, block_row, &codes);
    else
      to_codes(a, windows, o, MIX_ALL, filtered, block, block_row, &codes);
  }
  store_block(a, planes, block, block_row, &codes);
}
