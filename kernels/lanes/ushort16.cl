/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sixteen lanes of 16-bit integers, for conversions that only move samples and filter chroma. Weights are scaled to
 * whole numbers, so a sample grows by their bits in each filter. It checks no edges. */

typedef ushort16 Raw_x16, Sample_x16;
#define TO_SAMPLE_x16(v) (v)
#define WEIGHT_x16(weight) ((ushort)a->whole_##weight)

typedef uchar16 __attribute__((aligned(1), may_alias)) LooseBytes16;
typedef ushort16 __attribute__((aligned(1), may_alias)) LooseShorts16;

/* These keep to the halves of a vector, so of two vectors of words, the first has blocks 0 to 3 and 8 to 11. */
#define ALTERNATE(at) (at), (at) + 2, (at) + 4, (at) + 6, (at) + 16, (at) + 18, (at) + 20, (at) + 22
#define IN_TURN(at) (at), (at) + 16, (at) + 1, (at) + 17, (at) + 2, (at) + 18, (at) + 3, (at) + 19
#define PICK_SHORTS(a, b, ORDER, at) SHUFFLE(a, b, ORDER(at), ORDER((at) + 8))
#define AS_SHORTS(v) __builtin_astype(v, ushort16)
#define AS_WORDS(v) __builtin_astype(v, uint8)

/* The 16-bit word `j` of each block of `size` bytes. */
INLINE ushort16 load_short(global const uchar *from, int size, int j)
{
  if (size == 1)
    return __builtin_convertvector(*(global const LooseBytes16 *)from, ushort16);
  if (size == 2)
    return *(global const LooseShorts16 *)from;
  ushort16 first = AS_SHORTS(load_word_apart(from, size, j / 2, 8));
  ushort16 second = AS_SHORTS(load_word_apart(from + 4 * size, size, j / 2, 8));
  return j % 2 ? PICK_SHORTS(first, second, ALTERNATE, 1) : PICK_SHORTS(first, second, ALTERNATE, 0);
}

INLINE ushort16 load_sample_x16(constant Arguments *a, Access access, global const uchar *row, int c, int block, int k)
{
  int size = BLOCK_BYTES(IN, PLANE_OF(IN, c)), bit = BIT_IN_NEIGHBOUR(c, k);
  ushort16 word = load_short(row + (long)block * size + NEIGHBOUR(c, k) * size, size, bit / 16);

  return (IN_BIG_ENDIAN ? word << 8 | word >> 8 : word) >> bit % 16 & (ushort)MAX_CODE(IN, c);
}

INLINE void store_shorts(global uchar *to, int size, const ushort16 *shorts)
{
  if (size == 1) {
    *(global LooseBytes16 *)to = __builtin_convertvector(shorts[0], uchar16);
  } else if (size == 2) {
    *(global LooseShorts16 *)to = shorts[0];
  } else {
    uint8 first[MAX_BLOCK_WORDS], second[MAX_BLOCK_WORDS];
    UNROLLED (j, 0, OUT_BLOCK_WORDS) {
      first[j] = AS_WORDS(PICK_SHORTS(shorts[2 * j], shorts[2 * j + 1], IN_TURN, 0));
      second[j] = AS_WORDS(PICK_SHORTS(shorts[2 * j], shorts[2 * j + 1], IN_TURN, 4));
    }
    store_words_apart(to, size, first, 8);
    store_words_apart(to + 4 * size, size, second, 8);
  }
}
