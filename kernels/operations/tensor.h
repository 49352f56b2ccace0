/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The last operations on the way to a tensor. Also compiled as C. */

#define SMALLEST_NORMAL_HALF 0x1p-14F
#define HALF_MANTISSA_BITS 10
#define HALF_EXPONENT_BIAS 15

/* It takes 8-bit code values that have not been rounded. */
INLINE void LANES(clamp_and_transform)(CONSTANT Matrix *matrix, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3)
    rgb[c] = LANES(at_most)(LANES(at_least)(rgb[c], 0.0F), 255.0F);
  LANES(transform)(matrix, rgb);
}

/* Gives the bits of the nearest float16 as a number, which is then written like any code value. Ties go to even. */
INLINE void LANES(encode_half)(CONSTANT HalfRange *range, FloatLanes *rgb)
{
  const int dropped = MANTISSA_BITS - HALF_MANTISSA_BITS;

  UNROLLED (c, 0, 3) {
    FloatLanes size = LANES(at_most)(rgb[c] < 0.0F ? -rgb[c] : rgb[c], range->largest);
    IntLanes bits = LANES(BITS_OF)(size) - ((EXPONENT_BIAS - HALF_EXPONENT_BIAS) << MANTISSA_BITS);
    FloatLanes normal = LANES(TO_FLOAT)((bits + (1 << (dropped - 1)) - 1 + (bits >> dropped & 1)) >> dropped);
    /* Floats between a half and one are as far apart as the smallest float16s, so the sum does the rounding. */
    FloatLanes subnormal = (size + 0.5F - 0.5F) * 0x1p24F;
    FloatLanes code = size < SMALLEST_NORMAL_HALF ? subnormal : normal;
    rgb[c] = rgb[c] < 0.0F ? code + 0x1p15F : code;
  }
}
