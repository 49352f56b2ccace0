/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Powers, logarithms and reciprocals for the operations. A maths library's take care of cases that cannot arise
 * here, are several times as slow, and keep a C compiler from vectorising. These are exact to about a part in a
 * million. */

#define MANTISSA_BITS 23
#define EXPONENT_BIAS 127
#define ROOT_OF_A_HALF_BITS 0x3f3504f3
#define RECIPROCAL_GUESS_BITS 0x7ef311c7
#define LN_2 0.69314718F

INLINE FloatLanes LANES(at_least)(FloatLanes x, float low)
{
  return x > low ? x : (FloatLanes)low;
}

INLINE FloatLanes LANES(at_most)(FloatLanes x, float high)
{
  return x < high ? x : (FloatLanes)high;
}

INLINE FloatLanes LANES(saturate)(FloatLanes x)
{
  return LANES(at_most)(LANES(at_least)(x, 0.0F), 1.0F);
}

/* For normal numbers above zero. Devices round a division in their own ways, and this is the same on all of them: a
 * guess from the bits, and three steps of Newton's method. */
INLINE FloatLanes LANES(reciprocal)(FloatLanes x)
{
  FloatLanes result = LANES(FROM_BITS)(RECIPROCAL_GUESS_BITS - LANES(BITS_OF)(x));

  UNROLLED (step, 0, 3)
    result += result * (1.0F - x * result);
  return result;
}

/* For normal numbers above zero. The mantissa is taken between the roots of a half and two, where four terms of the
 * series for the inverse hyperbolic tangent are enough. */
INLINE FloatLanes LANES(log_2)(FloatLanes x)
{
  IntLanes exponent = (LANES(BITS_OF)(x) - ROOT_OF_A_HALF_BITS) >> MANTISSA_BITS;
  FloatLanes mantissa = LANES(FROM_BITS)(LANES(BITS_OF)(x) - exponent * (1 << MANTISSA_BITS));
  FloatLanes t = (mantissa - 1.0F) / (mantissa + 1.0F), u = t * t;

  return LANES(TO_FLOAT)(exponent) +
         t * (2.0F / LN_2) * ((1.0F + u * (1.0F / 3)) + u * u * (1.0F / 5 + u * (1.0F / 7)));
}

/* For `x` below 127. It is the nearest whole power of two, times the Taylor series of what is left. */
INLINE FloatLanes LANES(exp_2)(FloatLanes x)
{
  FloatLanes bounded = LANES(at_least)(x, -100.0F);
  IntLanes biased = LANES(TO_INT)(bounded + (EXPONENT_BIAS + 0.5F));
  FloatLanes t = (bounded - LANES(TO_FLOAT)(biased - EXPONENT_BIAS)) * LN_2, u = t * t;
  FloatLanes series =
      (1.0F + t) + u * ((1.0F / 2 + t * (1.0F / 6)) + u * (1.0F / 24 + t * (1.0F / 120) + u * (1.0F / 720)));

  return series * LANES(FROM_BITS)(biased << MANTISSA_BITS);
}

/* A base of zero counts as a very small one. */
INLINE FloatLanes LANES(power)(FloatLanes base, float exponent)
{
  return LANES(exp_2)(LANES(log_2)(LANES(at_least)(base, 1e-20F)) * exponent);
}
