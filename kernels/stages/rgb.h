/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of the R'G'B' stages. Each function takes its parameters, and changes a pixel's three values in place.
 * Black is 0 and white is 1; a colour outside the gamut goes beyond.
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

/* The library functions are large. */
CALLED_ON_CPUS FloatLanes LANES(power)(FloatLanes base, float exponent)
{
  return exp2(log2(base) * exponent);
}

INLINE void LANES(apply_curve)(CONSTANT Curve *curve, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3) {
    FloatLanes x = clamp(rgb[c], 0.0F, 1.0F);
    FloatLanes base = fmax(curve->bias + x * curve->scale, 1e-20F);
    rgb[c] = x < curve->knee ? x * curve->slope : curve->offset + LANES(power)(base, curve->exponent) * curve->gain;
  }
}
