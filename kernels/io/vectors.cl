/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Moves words between memory, where blocks follow each other, and vectors, which hold a block in each lane.
 *
 *   memory   a0 a1  b0 b1  c0 c1 ...      blocks a, b, c of two words each
 *   word 0   a0 b0 c0 ...
 *   word 1   a1 b1 c1 ...
 *
 * It needs Clang's vector built-ins, and checks no edges.
 */

typedef uchar8 __attribute__((aligned(1), may_alias)) LooseBytes8;
typedef ushort8 __attribute__((aligned(1), may_alias)) LooseShorts8;
typedef uint4 __attribute__((aligned(1), may_alias)) LooseWords4;
typedef uint8 __attribute__((aligned(1), may_alias)) LooseWords8;

#define SHUFFLE __builtin_shufflevector
#define JOIN(low, high) SHUFFLE(low, high, 0, 1, 2, 3, 4, 5, 6, 7)

/* These four keep to the halves of a vector, which makes each one instruction. */
#define LOW_WORDS(a, b) SHUFFLE(a, b, 0, 8, 1, 9, 4, 12, 5, 13)
#define HIGH_WORDS(a, b) SHUFFLE(a, b, 2, 10, 3, 11, 6, 14, 7, 15)
#define EVEN_WORDS(a, b) SHUFFLE(a, b, 0, 2, 8, 10, 4, 6, 12, 14)
#define ODD_WORDS(a, b) SHUFFLE(a, b, 1, 3, 9, 11, 5, 7, 13, 15)

INLINE uint8 load_halves(global const uchar *low, int distance)
{
  return JOIN(*(global const LooseWords4 *)low, *(global const LooseWords4 *)(low + distance));
}

INLINE void transpose(uint8 *v)
{
  uint8 even01 = EVEN_WORDS(v[0], v[1]), odd01 = ODD_WORDS(v[0], v[1]);
  uint8 even23 = EVEN_WORDS(v[2], v[3]), odd23 = ODD_WORDS(v[2], v[3]);
  v[0] = EVEN_WORDS(even01, even23);
  v[1] = EVEN_WORDS(odd01, odd23);
  v[2] = ODD_WORDS(even01, even23);
  v[3] = ODD_WORDS(odd01, odd23);
}

/* The first of the four words that move together with word `j`. They stay inside any block but one of 12 bytes. */
INLINE int quad_start(int size, int j)
{
  return size < 16 ? 0 : j / 4 * 16 + 16 <= size ? j / 4 * 4 : size / 4 - 4;
}

/* The 32-bit word `j` of four blocks of `size` bytes, and of four more that start `apart` blocks on. */
INLINE uint8 load_word_apart(global const uchar *from, int size, int j, int apart)
{
  if (size == 4)
    return load_halves(from, apart * size);
  if (size == 8) {
    uint8 a = load_halves(from, apart * size), b = load_halves(from + 16, apart * size);
    return j ? ODD_WORDS(a, b) : EVEN_WORDS(a, b);
  }
  int start = quad_start(size, j);
  uint8 v[4];
  UNROLLED (i, 0, 4)
    v[i] = load_halves(from + i * size + 4 * start, apart * size);
  transpose(v);
  return j == start ? v[0] : j == start + 1 ? v[1] : j == start + 2 ? v[2] : v[3];
}

/* The 32-bit word `j` of each block of `size` bytes. */
INLINE uint8 load_word(global const uchar *from, int size, int j)
{
  if (size == 1)
    return __builtin_convertvector(*(global const LooseBytes8 *)from, uint8);
  if (size == 2)
    return __builtin_convertvector(*(global const LooseShorts8 *)from, uint8);
  return size == 4 ? *(global const LooseWords8 *)from : load_word_apart(from, size, j, 4);
}

/* The reverse of load_word_apart(). Blocks of 3, 6 or 12 bytes spill into their right neighbour, which has to be
 * written afterwards. */
INLINE void store_words_apart(global uchar *to, int size, const uint8 *words, int apart)
{
  global uchar *far = to + apart * size;

  if (size == 4) {
    *(global LooseWords4 *)to = words[0].lo;
    *(global LooseWords4 *)far = words[0].hi;
  } else if (size == 8) {
    uint8 low = LOW_WORDS(words[0], words[1]), high = HIGH_WORDS(words[0], words[1]);
    ((global LooseWords4 *)to)[0] = low.lo;
    ((global LooseWords4 *)to)[1] = high.lo;
    ((global LooseWords4 *)far)[0] = low.hi;
    ((global LooseWords4 *)far)[1] = high.hi;
  } else {
    UNROLLED (quad, 0, (MAX_BLOCK_WORDS + 3) / 4) {
      if (16 * quad >= size)
        continue;
      int start = quad_start(size, 4 * quad);
      uint8 v[4];
      UNROLLED (i, 0, 4)
        v[i] = words[4 * (start + i) < size ? start + i : 0];
      transpose(v);
      UNROLLED (i, 0, FLOAT_LANES)
        *(global LooseWords4 *)((i < 4 ? to : far) + i % 4 * size + 4 * start) = i < 4 ? v[i % 4].lo : v[i % 4].hi;
    }
  }
}

#ifdef __AVX2__
typedef char __attribute__((vector_size(32))) Bytes32;

/* Clamps four samples to a byte each and joins them, in a third of the instructions that plain code takes. */
INLINE uint8 pack_bytes(const int8 *s)
{
  Bytes32 v =
      __builtin_ia32_packuswb256(__builtin_ia32_packssdw256(s[0], s[1]), __builtin_ia32_packssdw256(s[2], s[3]));
  return __builtin_astype(SHUFFLE(v, v, 0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, 16, 20, 24, 28, 17, 21,
                                  25, 29, 18, 22, 26, 30, 19, 23, 27, 31),
                          uint8);
}
#endif
