/* The way through linear light. */

INLINE FloatLanes LANES(apply_row)(const float *row, const FloatLanes *v)
{
  return fma(v[2], (FloatLanes)row[2],
             fma(v[1], (FloatLanes)row[1], fma(v[0], (FloatLanes)row[0], (FloatLanes)row[3])));
}

/* One copy: the library functions are large. */
static __attribute__((noinline)) FloatLanes LANES(power)(FloatLanes base, float exponent)
{
  return exp2(log2(base) * exponent);
}

INLINE FloatLanes LANES(apply_curve)(const Curve *curve, FloatLanes v)
{
  FloatLanes x = clamp(v, 0.0F, 1.0F), base = fmax(fma(x, (FloatLanes)curve->scale, (FloatLanes)curve->bias), 1e-20F);
  return x < curve->knee ? x * curve->slope
                         : fma(LANES(power)(base, curve->exponent), (FloatLanes)curve->gain, (FloatLanes)curve->offset);
}

/* Takes one position of three windows through linear light, to the output's R'G'B' between 0 and 1. */
INLINE void LANES(run_rgb_stages)(const Arguments *a, WindowLanes *windows, int y, int x)
{
  FloatLanes coded[3], linear[3];

  UNROLLED (c, 0, 3)
    coded[c] = c < IN_COMPONENTS ? AT(&windows[c], y, x) : (FloatLanes)0.0F;
  UNROLLED (c, 0, 3)
    linear[c] = LANES(apply_curve)(&a->decode, LANES(apply_row)(a->to_rgb[c].at, coded));
  UNROLLED (c, 0, 3)
    AT(&windows[c], y, x) = LANES(apply_curve)(&a->encode, LANES(apply_row)(a->primaries[c].at, linear));
}
