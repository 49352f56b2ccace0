/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Eight lanes of floats: eight neighbouring blocks at a time. It checks no edges. */

typedef float8 Float_x8, Sample_x8;
typedef int8 Int_x8, Raw_x8;
typedef uint8 Uint_x8;
#define TO_FLOAT_x8(v) __builtin_convertvector(v, float8)
#define TO_INT_x8(v) __builtin_convertvector(v, int8)
#define AS_UINT_x8(v) as_uint8(v)
#define BITS_OF_x8 as_int8
#define FROM_BITS_x8 as_float8
#define TO_SAMPLE_x8(v) (IN_IS_FLOAT ? as_float8(v) : TO_FLOAT_x8(v))
#define WEIGHT_x8(weight) (a->weight)
#define TO_FIXED_x8(sample, bits) TO_INT_x8((sample) * (float)(1 << (bits)))
#define LANE_INDEX_x8 ((int8)(0, 1, 2, 3, 4, 5, 6, 7))

INLINE int8 extract_sample(uint8 word, int c, int bit)
{
  return as_int8((IN_BIG_ENDIAN ? SWAP_BYTES(word, IN_WORD_BYTES) : word) >> bit % 32) & SAMPLE_MASK(IN, c);
}

INLINE int8 load_sample_x8(constant Arguments *a, Access access, global const uchar *row, int c, int block, int k)
{
  int size = BLOCK_BYTES(IN, PLANE_OF(IN, c)), bit = BIT_IN_NEIGHBOUR(c, k);

  return extract_sample(load_word(row + (long)block * size + NEIGHBOUR(c, k) * size, size, bit / 32), c, bit);
}

INLINE void store_words_x8(global uchar *to, int size, int room, const uint8 *words)
{
  if (size == 1)
    *(global LooseBytes8 *)to = __builtin_convertvector(words[0], uchar8);
  else if (size == 2)
    *(global LooseShorts8 *)to = __builtin_convertvector(words[0], ushort8);
  else if (size == 4)
    *(global LooseWords8 *)to = words[0];
  else
    store_words_apart(to, size, words, 4);
}

#if HAS_SCALE
INLINE float8 load_from_line_x8(global const float *from, int count, int k)
{
  return as_float8(load_word((global const uchar *)from, 4 * count, k));
}

/* The vertical filter treats all columns alike, so samples in a word each need not be sorted into blocks and back. */
#define WORD_BYTES_OF(c) GROUP_BYTES(IN, PLANE_OF(IN, c))
#define IS_IN_A_WORD(c) (GROUP_SAMPLES(IN, c) == 1 && WORD_BYTES_OF(c) <= 4 && WORD_BYTES_OF(c) != 3)
#define LINES_IN_ORDER (IS_IN_A_WORD(0) && IS_IN_A_WORD(1) && IS_IN_A_WORD(2) && IS_IN_A_WORD(3))

INLINE int8 load_for_line_x8(constant Arguments *a, Access access, global const uchar *row, int c, int block, int k)
{
  int size = WORD_BYTES_OF(c);

  if (LINES_IN_ORDER)
    return extract_sample(load_word(row + size * ((long)block * BLOCK_SAMPLES(c) + k * FLOAT_LANES), size, 0), c,
                          BIT_IN_GROUP(IN, c, 0));
  return load_sample_x8(a, access, row, c, block, k);
}

INLINE void store_in_line_x8(global float *to, int count, const float8 *values)
{
  uint8 words[MAX_BLOCK_WORDS];

  UNROLLED (k, 0, BLOCK_W) {
    words[k] = as_uint8(values[k]);
    if (LINES_IN_ORDER && k < count)
      ((global LooseWords8 *)to)[k] = words[k];
  }
  if (!LINES_IN_ORDER)
    store_words_x8((global uchar *)to, 4 * count, 0, words);
}

#define VECTOR_BYTES 32
#include "across.h"
#endif
