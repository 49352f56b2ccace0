/* From input components, already on the output's grids, to output code values. */

/* Not clamped yet. Subsampled components fill the top left corner. */
typedef struct {
  Whole at[4][BLOCK_H][BLOCK_W];
} Codes;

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

/* Output component `o` at one position, plus the half that makes truncation round. */
INLINE Real mix_colour(const Arguments *a, const Window *windows, int o, int y, int x, Mix mix)
{
  /* R, G and B get the same share of luma, so naming one row lets the compiler work it out once. */
  int first = MATRIX_SHARES_LUMA ? 0 : o;
  Real sum = a->matrix[first].at[3];

  if (!HAS_MATRIX)
    return AT(&windows[o], y, x);
  if (mix == MIX_DONE)
    return AT(&windows[o], y, x) + sum;
  UNROLLED (i, 0, 3)
    if (USES(o, i) && (mix == MIX_ALL || i == 0))
      sum = fma(AT(&windows[i], y, x), (Real)a->matrix[i == 0 ? first : o].at[i], sum);
  return sum;
}

/* The same in integers, step for step as avx2.cl does it. Filtering 8-bit samples is exact in floats. */
INLINE Whole mix_fixed(const Arguments *a, const Window *windows, int o, int y, int x)
{
  if (IN_SUBSAMPLED) {
    Whole sum = (TO_WHOLE(AT(&windows[0], y, x)) * a->fixed[0].at[0] >> 8) + a->fixed[0].at[3];
    UNROLLED (i, 1, 3)
      if (USES(o, i))
        sum += (TO_WHOLE(AT(&windows[i], y, x) * 256.0F) * a->fixed[o].at[i] + (1 << 14)) >> 15;
    return sum >> TO_RGB_BITS;
  }
  int bits = o == 0 ? 0 : FILTERED_BITS;
  Whole sum = a->fixed[o].at[3];
  UNROLLED (i, 0, 3)
    sum += TO_WHOLE(AT(&windows[i], y, x) * (float)(1 << bits)) * a->fixed[o].at[i];
  return sum >> (FROM_RGB_BITS + bits);
}

INLINE void to_fixed_codes(const Arguments *a, const Window *windows, int o, Codes *codes)
{
  UNROLLED (y, 0, BLOCK_H)
    UNROLLED (x, 0, BLOCK_W)
      if (y < BLOCK_H / FACTOR_Y(OUT, o) && x < BLOCK_W / FACTOR_X(OUT, o))
        codes->at[o][y][x] = mix_fixed(a, windows, o, y, x);
}

/* Fills in component `o`. Rounding is truncation after adding a half, or a Bayer threshold. */
INLINE void to_codes(const Arguments *a, const Window *windows, int o, Mix mix, bool filtered, int block, int block_row,
                     Codes *codes)
{
  int columns = BLOCK_W / FACTOR_X(OUT, o), rows = BLOCK_H / FACTOR_Y(OUT, o);

  UNROLLED (y, 0, BLOCK_H) {
    UNROLLED (x, 0, BLOCK_W) {
      if (y >= rows || x >= columns)
        continue;
      Real value;
      if (o != ALPHA)
        value = mix_colour(a, windows, o, y, x, mix);
      else if (!CARRIES_ALPHA)
        value = a->alpha_offset;
      else if (!HAS_MATRIX)
        value = AT(&windows[ALPHA], y, x);
      else
        value = fma(AT(&windows[ALPHA], y, x), (Real)a->alpha_scale, (Real)a->alpha_offset);
      if (!HAS_MATRIX && filtered && (o != ALPHA || CARRIES_ALPHA))
        value += 0.5F;
      if (ITEM(DITHERED, o)) {
        Whole column = (block + LANE_INDEX) * columns + x;
        Whole level = BAYER_BITS(column) * 2 ^ BAYER_BITS(block_row * rows + y) * 3;
        value += fma(TO_REAL(level), (Real)0x1p-6F, (Real)(0x1p-7F - 0.5F));
      }
      codes->at[o][y][x] = TO_WHOLE(value);
    }
  }
}
