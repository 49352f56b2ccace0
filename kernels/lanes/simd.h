/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Vectors of VECTOR_BYTES, in the extensions of GCC and Clang. Compiled as C and as OpenCL C.
 *
 * A vector is made of *quads* of four 32-bit words: one on SSE and NEON, two on AVX2, and four on AVX-512. Moving data
 * within each quad is cheap, and moving it between them is not. */
#ifndef CLCSC_SIMD_H
#define CLCSC_SIMD_H

#define VECTOR_QUADS (VECTOR_BYTES / 16)
#define VECTOR_WORDS (VECTOR_BYTES / 4)

typedef unsigned char Byte;
typedef Byte Bytes __attribute__((vector_size(VECTOR_BYTES)));
typedef Byte HalfBytes __attribute__((vector_size(VECTOR_BYTES / 2)));
typedef short Shorts __attribute__((vector_size(VECTOR_BYTES)));
typedef unsigned short UnsignedShorts __attribute__((vector_size(VECTOR_BYTES)));
typedef int Ints __attribute__((vector_size(VECTOR_BYTES)));
typedef float Floats __attribute__((vector_size(VECTOR_BYTES)));

/* For loads and stores at any address. */
typedef Bytes LooseBytes __attribute__((aligned(1), may_alias));
typedef HalfBytes LooseHalfBytes __attribute__((aligned(1), may_alias));
#define VECTOR_AT(address) (*(GLOBAL LooseBytes *)(address))
#define HALF_AT(address) (*(GLOBAL LooseHalfBytes *)(address))

/* OpenCL C wants every element of a vector to be given. */
#define ZERO(...) 0
#define ALL_INTS(value) ((Ints){EACH_WORD(ZERO, 0)} + (int)(value))
#define ALL_SHORTS(value) ((Shorts)ALL_INTS(0) + (short)(value))

/* Lists with an item for each element of a vector, which is F(its index, ...). */
#define LIST_OF_4(F, i, ...)                                                                                           \
  F((i), __VA_ARGS__), F((i) + 1, __VA_ARGS__), F((i) + 2, __VA_ARGS__), F((i) + 3, __VA_ARGS__)
#define LIST_OF_8(F, i, ...) LIST_OF_4(F, i, __VA_ARGS__), LIST_OF_4(F, (i) + 4, __VA_ARGS__)
#define LIST_OF_16(F, i, ...) LIST_OF_8(F, i, __VA_ARGS__), LIST_OF_8(F, (i) + 8, __VA_ARGS__)
#define LIST_OF_32(F, i, ...) LIST_OF_16(F, i, __VA_ARGS__), LIST_OF_16(F, (i) + 16, __VA_ARGS__)
#define LIST_OF_64(F, i, ...) LIST_OF_32(F, i, __VA_ARGS__), LIST_OF_32(F, (i) + 32, __VA_ARGS__)
#if VECTOR_BYTES == 64
#define EACH_BYTE(F, ...) LIST_OF_64(F, 0, __VA_ARGS__)
#define EACH_WORD(F, ...) LIST_OF_16(F, 0, __VA_ARGS__)
#elif VECTOR_BYTES == 32
#define EACH_BYTE(F, ...) LIST_OF_32(F, 0, __VA_ARGS__)
#define EACH_WORD(F, ...) LIST_OF_8(F, 0, __VA_ARGS__)
#else
#define EACH_BYTE(F, ...) LIST_OF_16(F, 0, __VA_ARGS__)
#define EACH_WORD(F, ...) LIST_OF_4(F, 0, __VA_ARGS__)
#endif

/* Element i of the result is element F(i, ...) of `a` and `b` together. */
#ifdef __clang__
#define PICK(Indices, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(Indices, a, b, ...) __builtin_shuffle(a, b, (Indices){__VA_ARGS__})
#endif
#define PICK_BYTES(a, b, F, ...) PICK(Bytes, (Bytes)(a), (Bytes)(b), EACH_BYTE(F, __VA_ARGS__))
#define PICK_WORDS(a, b, F, ...) PICK(Ints, (Floats)(a), (Floats)(b), EACH_WORD(F, __VA_ARGS__))

/* In each quad: the even or odd words of `a`, then those of `b`. */
#define ALTERNATE_IN_QUADS(i, odd) ((i) / 4 * 4 + (i) % 2 * 2 + (odd) + (i) % 4 / 2 * VECTOR_WORDS)

/* Narrowing `count` vectors quad by quad leaves a part of each in every quad. This puts the parts back in order. */
#define UNTANGLE(v, count) PICK_WORDS(v, v, UNTANGLED, 4 / (count))
#define UNTANGLED(i, part) ((i) / (part) % VECTOR_QUADS * 4 + (i) / (part) / VECTOR_QUADS * (part) + (i) % (part))

#endif
