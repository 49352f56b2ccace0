/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One lane in plain C: what the operations' headers need of OpenCL C, for the host to run them too. */
#pragma once

#include "lanes.h"
#include <stdbool.h>

#define LANE_COUNT 1
#define CONSTANT const
#define GLOBAL
#define INLINE static inline __attribute__((always_inline))
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares `i`.
#define UNROLLED(i, from, to) _Pragma("GCC unroll 16") for (int i = (from); i < (to); i++)
#define ROLLED _Pragma("GCC unroll 1")

typedef float Float_x1, Sample_x1;
typedef int Int_x1;
#define TO_FLOAT_x1(v) ((float)(v))

#define TO_INT_x1(v) ((int)(v))

typedef union {
  float number;
  int bits;
} FloatBits;

#define BITS_OF_x1(v) ((FloatBits){.number = (v)}.bits)
#define FROM_BITS_x1(v) ((FloatBits){.bits = (v)}.number)
#define sqrt __builtin_sqrtf

typedef float LutEntry;

INLINE void load_entries_x1(const LutEntry *lut, int entry, float *rgb)
{
  UNROLLED (c, 0, 3)
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an operation that reads a LUT has one.
    rgb[c] = lut[entry * 4 + c];
}
