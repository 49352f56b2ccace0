/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A pass that does not scale, fused, for one block: from the input's bytes to the output's.
 *
 *   read -> chroma up -> operations -+----------------+-> matrix, alpha, dither -> write
 *                                    +-> chroma down -+
 */

INLINE void LANES(make_component)(constant Arguments *a, const WindowLanes *on_luma, const WindowLanes *on_chroma,
                                  int o, int block, int block_row, CodeLanes *codes)
{
  bool filtered = IS_CHROMA(o) && (OUT_SUBSAMPLED ? !KEEPS_CHROMA_X || !KEEPS_CHROMA_Y : IN_SUBSAMPLED);
  const WindowLanes *windows = IS_CHROMA(o) && OUT_SUBSAMPLED ? on_chroma : on_luma;

  if (o >= OUT_COMPONENTS)
    return;
#if MATRIX_IS_FIXED_POINT
  if (o != ALPHA) {
    LANES(quantise_fixed)(a, windows, o, codes);
    return;
  }
#endif
  if (o == 0 && MATRIX_IS_YUV_TO_YUV && !a->luma_uses_chroma)
    LANES(quantise)(a, windows, o, MATRIX_LUMA_ONLY, filtered, block, block_row, codes);
  else
    LANES(quantise)(a, windows, o, MATRIX_WHOLE, filtered, block, block_row, codes);
}

/* From chroma down on. `on_luma` has each component on the luma grid. `on_chroma` has it as it was read, which is
 * needed along an axis where chroma keeps its grid. */
INLINE void LANES(make_codes)(constant Arguments *a, WindowLanes *on_luma, WindowLanes *on_chroma, int block,
                              int block_row, CodeLanes *codes)
{
  /* An axis on which both sides share a grid is left alone. That is never so when chroma depends on luma. */
  UNROLLED (c, 0, OUT_SUBSAMPLED ? 3 : 0) {
    if (!USES(1, c) && !USES(2, c))
      continue;
    if (!KEEPS_CHROMA_X && !KEEPS_CHROMA_Y)
      on_chroma[c] = on_luma[c];
    if (KEEPS_CHROMA_X && !KEEPS_CHROMA_Y && FACTOR_Y(IN, c) > 1)
      LANES(upsample_rows)(a, a->out_height - block_row * BLOCK_H, &on_chroma[c]);
    if (KEEPS_CHROMA_Y && !KEEPS_CHROMA_X && FACTOR_X(IN, c) > 1)
      LANES(upsample_columns)(a, a->out_width - block * BLOCK_W, &on_chroma[c]);
    if (!KEEPS_CHROMA_Y && OUT_FACTOR_Y > 1)
      LANES(downsample_rows)(a, &on_chroma[c]);
    if (!KEEPS_CHROMA_X && OUT_FACTOR_X > 1)
      LANES(downsample_columns)(a, &on_chroma[c]);
  }

  LANES(make_component)(a, on_luma, on_chroma, 0, block, block_row, codes);
  LANES(make_component)(a, on_luma, on_chroma, 1, block, block_row, codes);
  LANES(make_component)(a, on_luma, on_chroma, 2, block, block_row, codes);
  LANES(make_component)(a, on_luma, on_chroma, 3, block, block_row, codes);
}

#if !HAS_SCALE
INLINE void LANES(convert_block)(constant Arguments *a, const Planes *planes, int block, int block_row)
{
  WindowLanes on_luma[4], on_chroma[3];
  CodeLanes codes;

#if HAS_DEMOSAIC
  LANES(demosaic_block)(a, planes, block, block_row, on_luma);
#else
  LANES(read_block)(a, planes, block, block_row, on_luma);
#endif
  UNROLLED (c, 0, IN_COMPONENTS) {
    if (c != ALPHA)
      on_chroma[c] = on_luma[c];
    if (FACTOR_Y(IN, c) > 1)
      LANES(upsample_rows)(a, a->out_height - block_row * BLOCK_H, &on_luma[c]);
    if (FACTOR_X(IN, c) > 1)
      LANES(upsample_columns)(a, a->out_width - block * BLOCK_W, &on_luma[c]);
  }
#if HAS_OPERATIONS_AFTER
  LANES(run_operations_on_block)(a, planes, block, block_row, on_luma);
#endif
  LANES(make_codes)(a, on_luma, on_chroma, block, block_row, &codes);
#if HAS_OVERLAYS
  keep_untouched(a, planes, block, block_row, &codes);
#endif
  LANES(write_block)(a, planes, block, block_row, &codes);
}
#endif
