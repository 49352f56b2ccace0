/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One lane in plain C: what the stages' headers need of OpenCL C, for the host to run them too. Nothing here calls the
 * maths library, because a loop that does is not vectorised. */
#pragma once

#include "lanes.h"
#include <stdbool.h>
#include <stdint.h>

#define LANE_COUNT 1
#define CONSTANT const
#define INLINE static inline __attribute__((always_inline))
#define CALLED_ON_CPUS INLINE
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `i`.
#define UNROLLED(i, from, to) for (int i = (from); i < (to); i++)

typedef float Float_x1, Sample_x1;
typedef int Int_x1;
#define TO_FLOAT_x1(v) ((float)(v))

#define fmin float_min
#define fmax float_max
#define log2 float_log2
#define exp2 float_exp2

INLINE float fmin(float a, float b)
{
  return a < b ? a : b;
}

INLINE float fmax(float a, float b)
{
  return a > b ? a : b;
}

INLINE float clamp(float x, float low, float high)
{
  return fmin(fmax(x, low), high);
}

typedef union {
  float number;
  int32_t bits;
} FloatBits;

enum { MANTISSA_BITS = 23, EXPONENT_BIAS = 127 };

#define LN_2 0.69314718F

/* For normal numbers above zero. The mantissa is taken between the roots of a half and two, where the series of the
 * inverse hyperbolic tangent is as exact as a float after four terms. */
INLINE float log2(float x)
{
  int32_t bits = (FloatBits){x}.bits;
  int exponent = (bits - (FloatBits){0.70710678F}.bits) >> MANTISSA_BITS;
  float mantissa = (FloatBits){.bits = bits - exponent * (1 << MANTISSA_BITS)}.number;
  float t = (mantissa - 1.0F) / (mantissa + 1.0F), u = t * t;

  return (float)exponent + t * (2.0F / LN_2) * (1.0F + u * (1.0F / 3 + u * (1.0F / 5 + u * (1.0F / 7))));
}

/* The nearest whole power of two, times the Taylor series of what is left. The result is always a normal number. */
INLINE float exp2(float x)
{
  float bounded = clamp(x, 2 - EXPONENT_BIAS, EXPONENT_BIAS - 1);
  int biased = (int)(bounded + (EXPONENT_BIAS + 0.5F));
  float t = (bounded - (float)(biased - EXPONENT_BIAS)) * LN_2;
  float series =
      1.0F + t * (1.0F + t * (1.0F / 2 + t * (1.0F / 6 + t * (1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 720))))));

  return series * (FloatBits){.bits = biased << MANTISSA_BITS}.number;
}
