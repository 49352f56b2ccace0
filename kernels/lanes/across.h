/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scaler's horizontal filter on vectors, with the sums of a single sample in the same order. Compiled as C and as
 * OpenCL C. A quad has four taps of one sample. WEIGHT_IN_VECTORS says where the weights are. */
#include "simd.h"

typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef Floats LooseFloats __attribute__((aligned(4), may_alias));
#define QUAD_AT(address) (*(GLOBAL const Quad *)(address))

/* Quad `q` starts at `firsts[4 * q]` in the line. */
INLINE Floats load_quads(GLOBAL const float *line, GLOBAL const int *firsts)
{
#if VECTOR_QUADS == 1
  return QUAD_AT(line + firsts[0]);
#elif defined(__clang__) && VECTOR_QUADS == 2
  return __builtin_shufflevector(QUAD_AT(line + firsts[0]), QUAD_AT(line + firsts[4]), 0, 1, 2, 3, 4, 5, 6, 7);
#elif VECTOR_QUADS == 2
  return _mm256_loadu2_m128(line + firsts[4], line + firsts[0]);
#else
  __m512 quads = _mm512_castps256_ps512(_mm256_loadu2_m128(line + firsts[4], line + firsts[0]));
  return _mm512_insertf32x4(_mm512_insertf32x4(quads, _mm_loadu_ps(line + firsts[8]), 2),
                            _mm_loadu_ps(line + firsts[12]), 3);
#endif
}

INLINE Floats add_neighbours(Floats a, Floats b)
{
  return PICK_WORDS(a, b, ALTERNATE_IN_QUADS, 0) + PICK_WORDS(a, b, ALTERNATE_IN_QUADS, 1);
}

INLINE void sum_taps(GLOBAL const float *line, GLOBAL const int *firsts, GLOBAL const Floats *weights, int taps,
                     Floats *sums)
{
  UNROLLED (i, 0, 4)
    sums[i] = load_quads(line, firsts + i) * weights[i];
  ROLLED
  for (int t = TAP_GROUP; t < taps; t += TAP_GROUP)
    UNROLLED (i, 0, 4)
      sums[i] += load_quads(line + t, firsts + i) * weights[t + i];
}

/* A vector of samples that follow each other. A long filter is summed `in_parts`. */
INLINE Floats scale_across(GLOBAL const float *line, GLOBAL const int *firsts, GLOBAL const Floats *weights, int taps,
                           bool in_parts)
{
  Floats sums[4], part[4];

  sum_taps(line, firsts, weights, in_parts && taps > TAPS_PER_SUM ? TAPS_PER_SUM : taps, sums);
  for (int t = TAPS_PER_SUM; in_parts && t < taps; t += TAPS_PER_SUM) {
    sum_taps(line + t, firsts, weights + t, taps - t < TAPS_PER_SUM ? taps - t : TAPS_PER_SUM, part);
    UNROLLED (i, 0, 4)
      sums[i] += part[i];
  }
  return add_neighbours(add_neighbours(sums[0], sums[1]), add_neighbours(sums[2], sums[3]));
}

/* Every second sample from `first` on, tangled. */
INLINE Floats load_alternate_samples(GLOBAL const float *line, int first)
{
  GLOBAL const LooseFloats *from = (GLOBAL const LooseFloats *)(line + (first & ~1));

  return first & 1 ? PICK_WORDS(from[0], from[1], ALTERNATE_IN_QUADS, 1)
                   : PICK_WORDS(from[0], from[1], ALTERNATE_IN_QUADS, 0);
}

/* The same where each sample starts two after the last, and has the weights of the first. That needs no gathering,
 * since each tap is every second sample of the line. */
INLINE Floats halve_across(GLOBAL const float *line, GLOBAL const float *weights, int taps)
{
  Floats sums[TAP_GROUP];

  UNROLLED (i, 0, TAP_GROUP)
    sums[i] = load_alternate_samples(line, i) * weights[i];
  ROLLED
  for (long t = TAP_GROUP; t < taps; t += TAP_GROUP)
    UNROLLED (i, 0, TAP_GROUP)
      sums[i] += load_alternate_samples(line + t, i) * weights[WEIGHT_IN_VECTORS(0L, t + i, taps, VECTOR_WORDS)];
  Floats tangled = SUM_OF_FOUR(sums[0], sums[1], sums[2], sums[3]);
  return UNTANGLE(tangled, 2);
}
