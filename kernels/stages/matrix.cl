/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The matrix: from one position of three windows to one component of the output, as a code value. */

/* Output component `o` at one position, plus the half that makes truncation round. */
INLINE FloatLanes LANES(apply_matrix)(constant Arguments *a, const WindowLanes *windows, int o, int y, int x,
                                      MatrixPart part)
{
  /* R, G and B get the same share of luma, so naming one row lets the compiler work it out once. */
  int first = MATRIX_SHARES_LUMA ? 0 : o;
  FloatLanes sum = a->matrix.rows[first].at[3];

  if (!HAS_MATRIX)
    return AT(&windows[o], y, x);
  if (part == MATRIX_OFFSETS_ONLY)
    return AT(&windows[o], y, x) + sum;
  UNROLLED (i, 0, 3)
    if (USES(o, i) && (part == MATRIX_WHOLE || i == 0))
      sum += AT(&windows[i], y, x) * a->matrix.rows[i == 0 ? first : o].at[i];
  return sum;
}

/* The same in integers, with the roundings of avx2.cl. Filtering 8-bit samples is exact in floats too. The coefficients
 * fit 16 bits, and a GPU multiplies faster if it knows. */
#define FIXED_TERM(i, o, bits) (LANES(TO_FIXED)(AT(&windows[i], y, x), bits) * (int)(short)a->fixed.rows[o].at[i])

INLINE IntLanes LANES(apply_fixed_matrix)(constant Arguments *a, const WindowLanes *windows, int o, int y, int x)
{
  if (IN_SUBSAMPLED) {
    int shift = 15 - (8 - FILTER_BITS); /* the product loses 15 bits once chroma has 8 after the point */
    IntLanes sum = (FIXED_TERM(0, 0, 0) >> 8) + a->fixed.rows[0].at[3];
    UNROLLED (i, 1, 3)
      if (USES(o, i))
        sum += (FIXED_TERM(i, o, FILTER_BITS) + (1 << shift >> 1)) >> shift;
    return sum >> TO_RGB_BITS;
  }
  int bits = o == 0 ? 0 : FILTERED_BITS;
  IntLanes sum = a->fixed.rows[o].at[3];
  UNROLLED (i, 0, 3)
    sum += FIXED_TERM(i, o, bits);
  return sum >> (FROM_RGB_BITS + bits);
}
