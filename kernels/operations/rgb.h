/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of operations on single pixels. Each function takes its parameters, and changes a pixel's three values
 * in place. Black is 0 and white is 1; a colour outside the gamut goes beyond.
 *
 * This is compiled as OpenCL C for each kind of lane, and as C after lanes/c.h. It has no include guard for that
 * reason.
 */

INLINE void LANES(transform)(CONSTANT Matrix *matrix, FloatLanes *rgb)
{
  FloatLanes r = rgb[0], g = rgb[1], b = rgb[2];

  UNROLLED (c, 0, 3) {
    CONSTANT float *row = matrix->rows[c].at;
    rgb[c] = row[3] + r * row[0] + g * row[1] + b * row[2];
  }
}

INLINE void LANES(apply_curve)(CONSTANT Curve *curve, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3) {
    FloatLanes x = LANES(saturate)(rgb[c]);
    FloatLanes curved = curve->offset + LANES(power)(curve->bias + x * curve->scale, curve->exponent) * curve->gain;
    rgb[c] = x < curve->knee ? x * curve->slope : curved;
  }
}

/* A sensor's data is light already, and needs no power. */
INLINE void LANES(decode_linear)(CONSTANT Exposure *exposure, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3)
    rgb[c] = LANES(saturate)(rgb[c]) * exposure->gain;
}
