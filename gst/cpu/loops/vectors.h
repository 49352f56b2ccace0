/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the loops need of an instruction set, beyond what the kernels do. Part of loops.c.
 * Without HAS_SIMD it is plain C, and the compiler makes what it can of the vectors. */
#pragma once

#include "loops.h"

#include "kernels/arithmetic.h"
#include <string.h>

#if !HAS_SIMD
#include "kernels/lanes/simd.h"
#elif defined(__x86_64__)
#include "kernels/lanes/x86.h"
#else
#include "kernels/lanes/neon.h"
#endif

/* The loops do this many vectors at a time, so that their chains of instructions overlap. */
enum { BATCH = 4, BATCH_SAMPLES = BATCH * VECTOR_WORDS };
G_STATIC_ASSERT((int)BATCH_SAMPLES <= GST_CLCSC_LOOP_OVERRUN);

#define FLOATS_AT(address) ((Floats)VECTOR_AT(address))

/* The memory need not exist. */
INLINE void prefetch(const guint8 *from, gint bytes)
{
  for (gint at = 0; at < bytes; at += GST_CLCSC_CACHE_LINE)
    __builtin_prefetch(from + at);
}

/* A vector's worth of unsigned numbers of 1 or 2 bytes. GCC widens a vector in many steps, unless it is told how. */
INLINE Ints load_as_ints(const guint8 *from, gint size)
{
#if HAS_SIMD && defined(__x86_64__)
#if VECTOR_BYTES == 64
  return (Ints)(size == 1 ? _mm512_cvtepu8_epi32(_mm_loadu_si128((const void *)from))
                          : _mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)from)));
#elif VECTOR_BYTES == 32
  return (Ints)(size == 1 ? _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)from))
                          : _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from)));
#else
  return (Ints)(size == 1 ? _mm_cvtepu8_epi32(_mm_loadu_si32(from))
                          : _mm_cvtepu16_epi32(_mm_loadl_epi64((const void *)from)));
#endif
#else
  /* The numbers are put in turn with zeros, once or twice. */
#define WITH_ZEROS(i, size)                                                                                            \
  ((i) / (size) % 2 ? VECTOR_BYTES + (i) / (2 * (size)) * (size) + (i) % (size)                                        \
                    : (i) / (2 * (size)) * (size) + (i) % (size))
  guint32 words[2] = {0};
  memcpy(words, from, (gsize)size * VECTOR_WORDS);
  Bytes bytes = (Bytes)(Ints){(gint)words[0], (gint)words[1]}, zeros = {0};
  if (size == 1)
    bytes = PICK_BYTES(bytes, zeros, WITH_ZEROS, 1);
  return (Ints)PICK_BYTES(bytes, zeros, WITH_ZEROS, 2);
#endif
}

/* Clamps to the numbers from 0 to `most`, and keeps their order. */
INLINE UnsignedShorts clamp_to_shorts(Ints a, Ints b, gint most)
{
#if HAS_SIMD
  Shorts tangled = narrow_ints(a, b);
  UnsignedShorts codes = (UnsignedShorts)UNTANGLE(tangled, 2), limit = (UnsignedShorts)ALL_SHORTS(most);
#ifdef __x86_64__
  return (UnsignedShorts)INTRINSIC(min_epu16)((REGISTER)codes, (REGISTER)limit);
#else
  return vminq_u16(codes, limit);
#endif
#else
  UnsignedShorts codes;
  for (gint i = 0; i < 2 * VECTOR_WORDS; i++)
    codes[i] = (guint16)LANES(clamp_code)(i < VECTOR_WORDS ? a[i] : b[i - VECTOR_WORDS], most);
  return codes;
#endif
}

#if HAS_SIMD
/* The bytes at `indices` in a window of WINDOW_BYTES. GST_CLCSC_NO_BYTE gives zero. */
#define WINDOW_BYTES (VECTOR_BYTES == 64 ? 64 : 16)

INLINE Bytes pick_from_window(const guint8 *window, Bytes indices)
{
#if VECTOR_BYTES == 64
  __mmask64 wanted = _mm512_testn_epi8_mask((__m512i)indices, _mm512_set1_epi8((char)GST_CLCSC_NO_BYTE));
  return (Bytes)_mm512_maskz_permutexvar_epi8(wanted, (__m512i)indices, (__m512i)VECTOR_AT(window));
#elif VECTOR_BYTES == 32
  return look_up((Bytes)_mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)window)), indices);
#else
  return look_up(VECTOR_AT(window), indices);
#endif
}
#endif
