/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One lane: a block at a time. Safe at every edge, so a GPU runs it everywhere, and a CPU at the ends of a row. */

typedef float Float_x1;
typedef int Int_x1, Raw_x1;
typedef uint Uint_x1;
#define TO_FLOAT_x1(v) ((float)(v))
#define TO_INT_x1(v) ((int)(v))
#define AS_UINT_x1(v) ((uint)(v))
#define BITS_OF_x1 as_int
#define FROM_BITS_x1 as_float
#define LANE_INDEX_x1 0

/* A fixed-point matrix takes integers, so the filters stay in them: converting is slow on a GPU, and an integer product
 * can be added in the same instruction. */
#if MATRIX_IS_FIXED_POINT
typedef int Sample_x1;
#define TO_SAMPLE_x1(v) (v)
#define WEIGHT_x1(weight) ((uchar)a->whole_##weight)
#define TO_FIXED_x1(sample, bits) (sample)
#else
typedef float Sample_x1;
#define TO_SAMPLE_x1(v) (IN_IS_FLOAT ? as_float(v) : TO_FLOAT_x1(v))
#define WEIGHT_x1(weight) (a->weight)
#define TO_FIXED_x1(sample, bits) TO_INT_x1((sample) * (float)(1 << (bits)))
#endif

/* Sample `k` of a block's row, which may lie in a neighbouring block; the first and last samples repeat. */
INLINE int load_by_bytes(constant Arguments *a, global const uchar *row, int c, int block, int k)
{
  int count = (a->in_width + FACTOR_X(IN, c) - 1) / FACTOR_X(IN, c);

  return SAMPLE_AT(IN, row, c, (uint)nearest_input(block * (BLOCK_W / FACTOR_X(IN, c)) + k, count));
}

/* Word `j` of a block of `size` bytes. It has 32 bits, or as many as divide the block. */
INLINE uint load_block_word(global const uchar *from, Access access, int size, int j)
{
  if (access == ACCESS_VECTORS && size % 16 == 0)
    return ELEMENT(((global const uint4 *)from)[j / 4], j % 4);
  if (access == ACCESS_VECTORS && size % 8 == 0)
    return j % 2 ? ((global const uint2 *)from)[j / 2].y : ((global const uint2 *)from)[j / 2].x;
  return size % 4 == 0 ? ((global const uint *)from)[j] : size % 2 == 0 ? ((global const ushort *)from)[j] : from[j];
}

/* The compiler loads a word once for all the samples in it. */
INLINE int load_sample_x1(constant Arguments *a, Access access, global const uchar *row, int c, int block, int k)
{
  int size = BLOCK_BYTES(IN, PLANE_OF(IN, c)), bit = BIT_IN_NEIGHBOUR(c, k), word_bits = 8 * ALIGNMENT(size, 4);

  if (access == ACCESS_BYTES)
    return load_by_bytes(a, row, c, block, k);
  uint word = load_block_word(row + block * size + NEIGHBOUR(c, k) * size, access, size, bit / word_bits);
  return (int)((IN_BIG_ENDIAN ? SWAP_BYTES(word, IN_WORD_BYTES) : word) >> bit % word_bits) & SAMPLE_MASK(IN, c);
}

INLINE void load_entries_x1(global const LutEntry *lut, int entry, float *rgb)
{
  UNROLLED (c, 0, 3)
    rgb[c] = ELEMENT(lut[entry], c);
}

/* Writes a block's `size` bytes, less those beyond the `room` that is left in the row. */
INLINE void store_words_x1(global uchar *to, int size, int room, const uint *words)
{
  bool whole = size <= room;

  if (size % 16 == 0 && whole && (size_t)to % 16 == 0) {
    UNROLLED (j, 0, OUT_BLOCK_WORDS / 4)
      if (16 * j < size)
        ((global uint4 *)to)[j] = (uint4)(words[4 * j], words[4 * j + 1], words[4 * j + 2], words[4 * j + 3]);
  } else if (size % 4 == 0 && whole && (size_t)to % 4 == 0) {
    UNROLLED (j, 0, OUT_BLOCK_WORDS)
      if (4 * j < size)
        ((global uint *)to)[j] = words[j];
  } else if (size % 4 == 2 && whole && (size_t)to % 2 == 0) {
    UNROLLED (i, 0, 2 * OUT_BLOCK_WORDS)
      if (2 * i < size)
        ((global ushort *)to)[i] = (ushort)(words[i / 2] >> i % 2 * 16);
  } else {
    UNROLLED (i, 0, 4 * OUT_BLOCK_WORDS)
      if (i < size && i < room)
        to[i] = (uchar)(words[i / 4] >> i % 4 * 8);
  }
}

#if HAS_SCALE
#define load_for_line_x1 load_sample_x1

/* Lines are aligned to 16 bytes. Neighbouring work-items that each moved one float of four would collide in the banks
 * of local memory. */
INLINE float load_from_line_x1(LINE_SPACE const float *from, int count, int k)
{
  return count % 4 ? from[k] : ELEMENT(((LINE_SPACE const float4 *)from)[k / 4], k % 4);
}

INLINE void store_in_line_x1(LINE_SPACE float *to, int count, const float *values)
{
  UNROLLED (k, 0, BLOCK_W) {
    if (k < count && count % 4)
      to[k] = values[k];
    else if (k < count && k % 4 == 3)
      ((LINE_SPACE float4 *)to)[k / 4] = (float4)(values[k - 3], values[k - 2], values[k - 1], values[k]);
  }
}
#endif
