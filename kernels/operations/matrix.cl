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
      sum = LANES(add_term)(sum, AT(&windows[i], y, x), a->matrix.rows[i == 0 ? first : o].at[i]);
  return sum;
}

#define FIXED_SAMPLE(i, bits) LANES(TO_FIXED)(AT(&windows[i], y, x), bits)

/* The same in integers. */
INLINE IntLanes LANES(apply_fixed_matrix)(constant Arguments *a, const WindowLanes *windows, int o, int y, int x)
{
  if (IN_SUBSAMPLED) {
    IntLanes sum = LANES(fixed_luma_share)(&a->fixed, FIXED_SAMPLE(0, 0));
    UNROLLED (i, 1, 3)
      if (USES(o, i))
        sum += LANES(fixed_chroma_share)(FIXED_SAMPLE(i, UPSAMPLED_BITS), a->fixed.rows[o].at[i]);
    return sum >> TO_RGB_BITS;
  }
  int bits = o == 0 ? 0 : FILTERED_BITS;
  return LANES(fixed_from_rgb)(&a->fixed.rows[o], FIXED_SAMPLE(0, bits), FIXED_SAMPLE(1, bits), FIXED_SAMPLE(2, bits),
                               bits);
}
