/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plan's stages fused, for one block of a frame that needs no scaling: from the input's bytes to the output's.
 *
 *   read -> chroma up -> R'G'B' stages -+----------------+-> matrix, alpha, dither -> write
 *                                       +-> chroma down -+
 *
 * The matrix is linear, so it can come after chroma down, where there are fewer samples.
 */

INLINE void LANES(convert_block)(constant Arguments *a, const Planes *planes, int block, int block_row)
{
  int room_x = a->out_width - block * BLOCK_W, room_y = a->out_height - block_row * BLOCK_H;
  WindowLanes on_luma[4], on_chroma[3]; /* each component on the luma grid, and on the output's chroma grid */
  CodeLanes codes;

  LANES(read_block)(a, planes, block, block_row, on_luma);
  UNROLLED (c, 0, IN_COMPONENTS) {
    if (c != ALPHA)
      on_chroma[c] = on_luma[c];
    if (FACTOR_Y(IN, c) > 1)
      LANES(upsample_rows)(a, room_y, &on_luma[c]);
    if (FACTOR_X(IN, c) > 1)
      LANES(upsample_columns)(a, room_x, &on_luma[c]);
  }
#if HAS_RGB_STAGES
  LANES(run_rgb_stages_on_block)(a, on_luma);
#endif

  /* An axis on which both sides share a grid is left alone. That is never so when chroma depends on luma. */
  UNROLLED (c, 0, OUT_SUBSAMPLED ? 3 : 0) {
    if (!USES(1, c) && !USES(2, c))
      continue;
    if (!KEEPS_CHROMA_X && !KEEPS_CHROMA_Y)
      on_chroma[c] = on_luma[c];
    if (KEEPS_CHROMA_X && !KEEPS_CHROMA_Y && FACTOR_Y(IN, c) > 1)
      LANES(upsample_rows)(a, room_y, &on_chroma[c]);
    if (KEEPS_CHROMA_Y && !KEEPS_CHROMA_X && FACTOR_X(IN, c) > 1)
      LANES(upsample_columns)(a, room_x, &on_chroma[c]);
    if (!KEEPS_CHROMA_Y && OUT_FACTOR_Y > 1)
      LANES(downsample_rows)(a, &on_chroma[c]);
    if (!KEEPS_CHROMA_X && OUT_FACTOR_X > 1)
      LANES(downsample_columns)(a, &on_chroma[c]);
  }

  UNROLLED (o, 0, OUT_COMPONENTS) {
    bool filtered = IS_CHROMA(o) && (OUT_SUBSAMPLED ? !KEEPS_CHROMA_X || !KEEPS_CHROMA_Y : IN_SUBSAMPLED);
    const WindowLanes *windows = IS_CHROMA(o) && OUT_SUBSAMPLED ? on_chroma : on_luma;
#if MATRIX_IS_FIXED_POINT
    if (o != ALPHA) {
      LANES(quantise_fixed)(a, windows, o, &codes);
      continue;
    }
#endif
    if (o == 0 && MATRIX_IS_YUV_TO_YUV && !a->luma_uses_chroma)
      LANES(quantise)(a, windows, o, MATRIX_LUMA_ONLY, filtered, block, block_row, &codes);
    else
      LANES(quantise)(a, windows, o, MATRIX_WHOLE, filtered, block, block_row, &codes);
  }
  LANES(write_block)(a, planes, block, block_row, &codes);
}
