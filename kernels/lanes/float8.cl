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

/* The vertical filter treats all columns alike, so pixels of one word each need not be sorted into blocks and back. */
#define LINES_IN_ORDER                                                                                                 \
  (!IN_SUBSAMPLED && (IN_PLANES == 1 || IN_IS_FLOAT) && GROUP_BYTES(IN, 0) == 4 && GROUP_SAMPLES(IN, 0) == 1)

INLINE int8 load_for_line_x8(constant Arguments *a, Access access, global const uchar *row, int c, int block, int k)
{
  if (LINES_IN_ORDER)
    return extract_sample(load_word(row + 4 * ((long)block * BLOCK_W + k * FLOAT_LANES), 4, 0), c,
                          BIT_IN_GROUP(IN, c, 0));
  return load_sample_x8(a, access, row, c, block, k);
}

INLINE void store_in_line_x8(global float *to, int count, const float8 *values)
{
  uint8 words[MAX_BLOCK_WORDS];

  UNROLLED (k, 0, BLOCK_W) {
    words[k] = as_uint8(values[k]);
    if (LINES_IN_ORDER)
      ((global LooseWords8 *)to)[k] = words[k];
  }
  if (!LINES_IN_ORDER)
    store_words_x8((global uchar *)to, 4 * count, 0, words);
}

INLINE float8 load_float_halves(global const float *low, global const float *high)
{
  return JOIN(*(global const LooseFloats4 *)low, *(global const LooseFloats4 *)high);
}

INLINE float8 add_pairs(float8 a, float8 b)
{
  return EVEN_WORDS(a, b) + ODD_WORDS(a, b);
}

INLINE void sum_taps(global const float *line, global const int *firsts, global const float8 *weights, int taps,
                     float8 *sum)
{
  UNROLLED (i, 0, 4)
    sum[i] = load_float_halves(line + firsts[i], line + firsts[i + 4]) * weights[i];
  ROLLED
  for (int t = TAP_GROUP; t < taps; t += TAP_GROUP)
    UNROLLED (i, 0, 4)
      sum[i] += load_float_halves(line + t + firsts[i], line + t + firsts[i + 4]) * weights[t + i];
}

/* Eight scaled samples of a line, each summed in the same order as a single one. */
INLINE float8 scale_horizontally_x8(global const float *line, global const int *firsts, global const float8 *weights,
                                    int taps)
{
  float8 sum[4] = {0.0F, 0.0F, 0.0F, 0.0F}, part[4];

  for (int t = 0; LONG_FILTERS && t < taps; t += TAPS_PER_SUM) {
    sum_taps(line + t, firsts, weights + t, min(taps - t, TAPS_PER_SUM), part);
    UNROLLED (i, 0, 4)
      sum[i] += part[i];
  }
  if (!LONG_FILTERS)
    sum_taps(line, firsts, weights, taps, sum);
  return add_pairs(add_pairs(sum[0], sum[1]), add_pairs(sum[2], sum[3]));
}
#endif
