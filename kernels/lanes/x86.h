/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What x86 does in one instruction, and a compiler would not find in plain code. Compiled as C and as OpenCL C. */
#include "simd.h"

#if VECTOR_BYTES == 64
#define BUILTIN(name) __builtin_ia32_##name##512
#define INTRINSIC(name) _mm512_##name
#define REGISTER __m512i
#elif VECTOR_BYTES == 32
#define BUILTIN(name) __builtin_ia32_##name##256
#define INTRINSIC(name) _mm256_##name
#define REGISTER __m256i
#else
#define INTRINSIC(name) _mm_##name
#define REGISTER __m128i
#endif

/* OpenCL C knows an instruction only by Clang's name for it. */
#ifdef __OPENCL_C_VERSION__
typedef char Chars __attribute__((vector_size(VECTOR_BYTES)));
#define INSTRUCTION(builtin, intrinsic, Operand) BUILTIN(builtin)((Operand)a, (Operand)b)
#else
#include <immintrin.h>
#define INSTRUCTION(builtin, intrinsic, Operand) INTRINSIC(intrinsic)((REGISTER)a, (REGISTER)b)
#endif

/* In each quad, the bytes of `a` at the indices `b`. An index from 128 up gives zero. */
INLINE Bytes look_up(Bytes a, Bytes b)
{
  return (Bytes)INSTRUCTION(pshufb, shuffle_epi8, Chars);
}

/* These two multiply, and add each pair of products. The bytes of `b` must be below 128. */
INLINE Shorts weigh_byte_pairs(Bytes a, Bytes b)
{
  return (Shorts)INSTRUCTION(pmaddubsw, maddubs_epi16, Chars);
}

INLINE Ints weigh_short_pairs(Shorts a, Shorts b)
{
  return (Ints)INSTRUCTION(pmaddwd, madd_epi16, Shorts);
}

/* The product of unsigned numbers, less its 16 lowest bits. */
INLINE Shorts multiply_high(Shorts a, Shorts b)
{
  return (Shorts)INSTRUCTION(pmulhuw, mulhi_epu16, Shorts);
}

/* The product, rounded to 15 bits less. */
INLINE Shorts multiply_rounding(Shorts a, Shorts b)
{
  return (Shorts)INSTRUCTION(pmulhrsw, mulhrs_epi16, Shorts);
}

INLINE Shorts add_saturating(Shorts a, Shorts b)
{
#if defined(__OPENCL_C_VERSION__) && __has_builtin(__builtin_elementwise_add_sat)
  return __builtin_elementwise_add_sat(a, b);
#else
  return (Shorts)INSTRUCTION(paddsw, adds_epi16, Shorts);
#endif
}

/* These two clamp to unsigned numbers of half the size. Each quad has those of `a`, and then those of `b`. */
INLINE Shorts narrow_ints(Ints a, Ints b)
{
  return (Shorts)INSTRUCTION(packusdw, packus_epi32, Ints);
}

INLINE Bytes narrow_shorts(Shorts a, Shorts b)
{
  return (Bytes)INSTRUCTION(packuswb, packus_epi16, Shorts);
}

/* Loads half a vector. */
INLINE Shorts load_bytes_as_shorts(GLOBAL const Byte *from)
{
#ifdef __clang__
  return __builtin_convertvector(HALF_AT(from), Shorts);
#elif VECTOR_BYTES == 64
  return (Shorts)_mm512_cvtepu8_epi16((__m256i)HALF_AT(from));
#elif VECTOR_BYTES == 32
  return (Shorts)_mm256_cvtepu8_epi16((__m128i)HALF_AT(from));
#else
  return (Shorts)_mm_cvtepu8_epi16(_mm_loadl_epi64((const void *)from));
#endif
}
