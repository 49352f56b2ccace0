/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of dither, and of the clamp before a code value is written. */

/* Pixel (x, y) of an 8 by 8 Bayer matrix is BAYER_BITS(x) * 2 ^ BAYER_BITS(y) * 3. */
#define BAYER_BITS(v) (((v)&1) << 4 | ((v)&2) << 1 | ((v)&4) >> 2)

/* What turns the half that makes truncation round into a sample's threshold. */
INLINE FloatLanes LANES(dither_offset)(IntLanes column, int row)
{
  IntLanes level = BAYER_BITS(column) * 2 ^ BAYER_BITS(row) * 3;

  return (LANES(TO_FLOAT)(level) + 0.5F) * 0x1p-6F - 0.5F;
}

INLINE IntLanes LANES(clamp_code)(IntLanes code, int most)
{
  code = code > 0 ? code : (IntLanes)0;
  return code < most ? code : (IntLanes)most;
}
