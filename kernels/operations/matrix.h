/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of the matrix and of alpha: from one pixel's samples to one code value. The offsets include the half
 * that makes truncation round. */

/* A row of the matrix starts as its offset, and takes its terms in the order of the components. Alpha has one term. */
INLINE FloatLanes LANES(add_term)(FloatLanes sum, FloatLanes sample, float coefficient)
{
  return sum + sample * coefficient;
}

/* Fixed point has the roundings of lanes/to-rgb.h. Filtering 8-bit samples is exact, in floats as in integers. The
 * coefficients fit 16 bits, and a GPU multiplies faster if it knows. */
#define FIXED_PRODUCT(sample, coefficient) ((sample) * (int)(short)(coefficient))

/* Y, U or V, from R, G and B with `bits` after the point. */
INLINE IntLanes LANES(fixed_from_rgb)(CONSTANT IntRow *row, IntLanes r, IntLanes g, IntLanes b, int bits)
{
  IntLanes sum =
      row->at[3] + FIXED_PRODUCT(r, row->at[0]) + FIXED_PRODUCT(g, row->at[1]) + FIXED_PRODUCT(b, row->at[2]);

  return sum >> (FROM_RGB_BITS + bits);
}

/* R, G or B is luma's share plus those of U and V, with TO_RGB_BITS after the point. */
INLINE IntLanes LANES(fixed_luma_share)(CONSTANT FixedMatrix *matrix, IntLanes luma)
{
  return (FIXED_PRODUCT(luma, matrix->rows[0].at[0]) >> 8) + matrix->rows[0].at[3];
}

/* `chroma` has UPSAMPLED_BITS after the point. The product would lose 15 bits if it had 8. */
INLINE IntLanes LANES(fixed_chroma_share)(IntLanes chroma, int coefficient)
{
  int shift = 15 - (8 - UPSAMPLED_BITS);

  return (FIXED_PRODUCT(chroma, coefficient) + (1 << shift >> 1)) >> shift;
}
