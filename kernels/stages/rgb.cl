/* The way through linear light. */

#if HAS_RGB_STAGES
INLINE Real apply_row(const float *row, const Real *v)
{
  return fma(v[2], (Real)row[2], fma(v[1], (Real)row[1], fma(v[0], (Real)row[0], (Real)row[3])));
}

/* One copy: the library functions are large. */
static __attribute__((noinline)) Real raise(Real base, float exponent)
{
  return exp2(log2(base) * exponent);
}

INLINE Real apply_curve(const Curve *curve, Real v)
{
  Real x = clamp(v, 0.0F, 1.0F), base = fmax(fma(x, (Real)curve->scale, (Real)curve->bias), 1e-20F);
  return x < curve->knee ? x * curve->slope : fma(raise(base, curve->exponent), (Real)curve->gain, (Real)curve->offset);
}

/* Takes one position of three windows through linear light, to the output's R'G'B' between 0 and 1. */
INLINE void relight(const Arguments *a, Window *windows, int y, int x)
{
  Real coded[3], linear[3];

  UNROLLED (c, 0, 3)
    coded[c] = c < IN_COMPONENTS ? AT(&windows[c], y, x) : (Real)0.0F;
  UNROLLED (c, 0, 3)
    linear[c] = apply_curve(&a->decode, apply_row(a->to_rgb[c].at, coded));
  UNROLLED (c, 0, 3)
    AT(&windows[c], y, x) = apply_curve(&a->encode, apply_row(a->primaries[c].at, linear));
}
#endif
