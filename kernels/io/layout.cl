/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where samples lie in memory. Everything here is constant once it is inlined.
 *
 * A row of a plane is a run of equal groups of bytes. The prelude describes each side, IN_ and OUT_:
 *
 *   PLANES, COMPONENTS         how many there are; components are Y, U, V or R, G, B, then alpha
 *   FACTOR_X, FACTOR_Y         the pixels that share a chroma sample
 *   WORD_BYTES, BIG_ENDIAN     the words that a group is made of; no sample crosses one
 *   IS_FLOAT                   each word is one float
 *   BITS_0 to BITS_3           for each sample of a component in its group, the lowest bit
 *   PLANE, DEPTH               for each component
 *   GROUP_PIXELS, GROUP_BYTES  for each plane
 *   IS_PADDING(byte)           for OUT_ only: whether a byte of the first plane's group holds no sample
 *
 * A block is BLOCK_W by BLOCK_H pixels: whole chroma samples and whole groups on both sides.
 */

/* AMD's compiler takes scratch memory for an array of six. */
#define MAX_BLOCK_WORDS MAX_OF(OUT_BLOCK_WORDS, (BLOCK_W + 3) / 4 * 4)
#define ALPHA 3
#define IS_CHROMA(c) ((c) == 1 || (c) == 2)
#define IN_SUBSAMPLED (IN_FACTOR_X * IN_FACTOR_Y > 1)
#define OUT_SUBSAMPLED (OUT_FACTOR_X * OUT_FACTOR_Y > 1)
#define CARRIES_ALPHA (IN_COMPONENTS == 4 && OUT_COMPONENTS == 4)
#define NEEDS_ALPHA (CARRIES_ALPHA || OPERATIONS_READ_ALPHA)

/* SIDE is IN or OUT. */
#define FACTOR_X(SIDE, c) (IS_CHROMA(c) ? SIDE##_FACTOR_X : 1)
#define FACTOR_Y(SIDE, c) (IS_CHROMA(c) ? SIDE##_FACTOR_Y : 1)
#define PLANE_OF(SIDE, c) ITEM(SIDE##_PLANE, c)
#define MAX_CODE(SIDE, c) ((1 << ITEM(SIDE##_DEPTH, c)) - 1)
#define SAMPLE_MASK(SIDE, c) (SIDE##_IS_FLOAT ? -1 : MAX_CODE(SIDE, c))
#define GROUP_BYTES(SIDE, plane) ITEM(SIDE##_GROUP_BYTES, plane)
#define BLOCK_BYTES(SIDE, plane) (BLOCK_W / ITEM(SIDE##_GROUP_PIXELS, plane) * GROUP_BYTES(SIDE, plane))
#define GROUP_SAMPLES(SIDE, c) (ITEM(SIDE##_GROUP_PIXELS, PLANE_OF(SIDE, c)) / FACTOR_X(SIDE, c))
#define BIT_IN_GROUP(SIDE, c, k)                                                                                       \
  ITEM((c) == 0 ? SIDE##_BITS_0 : (c) == 1 ? SIDE##_BITS_1 : (c) == 2 ? SIDE##_BITS_2 : SIDE##_BITS_3, k)
#define BIT_IN_BLOCK(SIDE, c, k)                                                                                       \
  ((k) / GROUP_SAMPLES(SIDE, c) * GROUP_BYTES(SIDE, PLANE_OF(SIDE, c)) * 8 +                                           \
   BIT_IN_GROUP(SIDE, c, (k) % GROUP_SAMPLES(SIDE, c)))

/* Sample `k` of a row of a block may lie in a block to its left or right: which one, and at which bit of that. */
#define BLOCK_SAMPLES(c) (BLOCK_W / FACTOR_X(IN, c))
#define NEIGHBOUR(c, k) (((k) + 4 * BLOCK_SAMPLES(c)) / BLOCK_SAMPLES(c) - 4)
#define BIT_IN_NEIGHBOUR(c, k) BIT_IN_BLOCK(IN, c, (k)-NEIGHBOUR(c, k) * BLOCK_SAMPLES(c))

#define BLOCK_ROWS(SIDE, plane)                                                                                        \
  (SIDE##_COMPONENTS > 1 && ((plane) == PLANE_OF(SIDE, 1) || (plane) == PLANE_OF(SIDE, 2)) ? BLOCK_H / SIDE##_FACTOR_Y \
                                                                                           : BLOCK_H)
#define IS_PADDING(plane, byte) ((plane) == 0 && OUT_IS_PADDING((byte) % GROUP_BYTES(OUT, 0)))

/* Reverses the bytes of each `size`-byte word in 32 bits. */
#define SWAP_PAIRS(v) (((v)&0x00ff00ffU) << 8 | ((v) >> 8 & 0x00ff00ffU))
#define SWAP_BYTES(v, size) ((size) == 2 ? SWAP_PAIRS(v) : SWAP_PAIRS((v) << 16 | (v) >> 16))

/* A quotient with its remainder makes Clang emit an instruction on which Mesa 22 exits. Exact below 2^15. */
INLINE uint group_of(uint index, uint samples)
{
  return samples % 3 ? index / samples : index * ((1U << 18) / samples + 1) >> 18;
}

INLINE int bits_at(global const uchar *group, uint bit, uint word_bytes, bool big_endian)
{
  global const uchar *bytes = group + bit / (8 * word_bytes) * word_bytes;
  uint word = 0;

  UNROLLED (i, 0, 4)
    if (i < word_bytes)
      word |= (uint)bytes[i] << 8 * (big_endian ? word_bytes - 1 - i : i);
  return (int)(word >> bit % (8 * word_bytes));
}

/* Sample `index` of a row of component `c`, byte by byte. */
#define GROUP_OF(SIDE, c, index) group_of(index, (uint)GROUP_SAMPLES(SIDE, c))
#define SAMPLE_AT(SIDE, row, c, index)                                                                                 \
  (bits_at((row) + GROUP_OF(SIDE, c, index) * (uint)GROUP_BYTES(SIDE, PLANE_OF(SIDE, c)),                              \
           (uint)BIT_IN_GROUP(SIDE, c, (index)-GROUP_OF(SIDE, c, index) * (uint)GROUP_SAMPLES(SIDE, c)),               \
           SIDE##_WORD_BYTES, SIDE##_BIG_ENDIAN) &                                                                     \
   SAMPLE_MASK(SIDE, c))
