/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fixed-point arithmetic in 16-bit lanes, for x86: packed 8-bit RGB in any order, to and from 4:2:0.
 * It gives the bits of convert_block_x1() with half the instructions. Each call does two rows of VECTOR_PIXELS. */

#define VECTOR_PIXELS 32
#define FIXED_LANES (VECTOR_PIXELS / BLOCK_W)

typedef Bytes32 __attribute__((aligned(1), may_alias)) LooseBytes32;

#define AS_BYTES(v) __builtin_astype(v, Bytes32)
#define AS_SHORTS(v) __builtin_astype(v, short16)
#define AS_WORDS(v) __builtin_astype(v, uint8)
#define BYTE_OF(SIDE, c) (BIT_IN_GROUP(SIDE, c, 0) / 8)

/* Shuffle indices as a function of the position. */
#define FOUR(F, at, ...)                                                                                               \
  F((at), __VA_ARGS__), F((at) + 1, __VA_ARGS__), F((at) + 2, __VA_ARGS__), F((at) + 3, __VA_ARGS__)
#define SIXTEEN(F, at, ...)                                                                                            \
  FOUR(F, at, __VA_ARGS__), FOUR(F, (at) + 4, __VA_ARGS__), FOUR(F, (at) + 8, __VA_ARGS__),                            \
      FOUR(F, (at) + 12, __VA_ARGS__)
#define PICK_BYTES(a, b, F, ...) SHUFFLE(a, b, SIXTEEN(F, 0, __VA_ARGS__), SIXTEEN(F, 16, __VA_ARGS__))

/* The rows of component `c`. At an odd height, a block's second row of output falls on its first. So the second is
 * written before the first, which then puts that right. */
#define INPUT_ROW(c, y) NEAREST_INPUT_ROW(a, planes, PLANE_OF(IN, c), y)
#define OUTPUT_ROW(c, y) NEAREST_OUTPUT_ROW(a, planes, PLANE_OF(OUT, c), y)

#if IN_SUBSAMPLED

#define INTERLEAVED (PLANE_OF(IN, 1) == PLANE_OF(IN, 2))

/* Byte `i` of the low or high eight units of `size` bytes in each half of two vectors, taken in turn. */
#define ZIP(i, size, high)                                                                                             \
  ((i) / 16 * 16 + (high)*8 + (i) % 16 / (2 * (size)) * (size) + (i) % (size) + (i) / (size) % 2 * 32)

/* Unpacking and packing keep to the halves of a vector. So that pixels come out in order all the same, the low half
 * works on pixels 0-3, 8-11, 16-19 and 24-27, and the high half on the rest. `part` is 0 for the first 16. */
#define PIXEL(i) ((i) % 16 / 8 * 8 + (i) / 16 * 4 + (i) % 8 / 2)

/* Each pixel gets two bytes: its own chroma sample, then the neighbour on its side. */
#define SAMPLE(i) (PIXEL(i) / 2 + ((i) % 2 ? PIXEL(i) % 2 * 2 - 1 : 0))
#define PLANAR_PAIR(i, part) ((i) / 16 * 16 + SAMPLE(i) + ((part) ? 7 : 1))
#define INTERLEAVED_PAIR(i, c) ((i) / 16 * 16 + 2 * (SAMPLE(i) + ((i) < 16 ? 1 : -1)) + BYTE_OF(IN, c))

/* Chroma from one row, filtered horizontally. `from` points at the first sample of the run. */
INLINE short16 upsample_row(global const uchar *from, int c, int part, Bytes32 weights)
{
  Bytes32 v = AS_BYTES(INTERLEAVED ? load_halves(from + 16 * part - 2, 4) : load_halves(from + 2 * part - 1, 0));
  Bytes32 pairs;

  if (INTERLEAVED)
    pairs = c == 1 ? PICK_BYTES(v, v, INTERLEAVED_PAIR, 1) : PICK_BYTES(v, v, INTERLEAVED_PAIR, 2);
  else
    pairs = part ? PICK_BYTES(v, v, PLANAR_PAIR, 1) : PICK_BYTES(v, v, PLANAR_PAIR, 0);
  return __builtin_ia32_pmaddubsw256(pairs, weights);
}

#define DROP_FOURTH(i, unused) ((i) / 16 * 16 + (i) % 16 / 3 * 4 % 16 + (i) % 16 % 3)

INLINE void store_pixels(global uchar *to, const Bytes32 *bytes)
{
  Bytes32 low[2], high[2];
  uint8 pixels[4];

  UNROLLED (i, 0, 2) {
    low[i] = PICK_BYTES(bytes[2 * i], bytes[2 * i + 1], ZIP, 1, 0);
    high[i] = PICK_BYTES(bytes[2 * i], bytes[2 * i + 1], ZIP, 1, 1);
  }
  pixels[0] = AS_WORDS(PICK_BYTES(low[0], low[1], ZIP, 2, 0));
  pixels[1] = AS_WORDS(PICK_BYTES(low[0], low[1], ZIP, 2, 1));
  pixels[2] = AS_WORDS(PICK_BYTES(high[0], high[1], ZIP, 2, 0));
  pixels[3] = AS_WORDS(PICK_BYTES(high[0], high[1], ZIP, 2, 1));
  if (GROUP_BYTES(OUT, 0) == 3) {
    UNROLLED (i, 0, 8) {
      uint8 words = AS_WORDS(PICK_BYTES(AS_BYTES(pixels[i / 2]), AS_BYTES(pixels[i / 2]), DROP_FOURTH, 0));
      *(global LooseWords4 *)(to + 12 * i) = i % 2 ? words.hi : words.lo;
    }
  } else {
    UNROLLED (i, 0, 4)
      ((global LooseWords8 *)to)[i] = pixels[i];
  }
}

INLINE short16 add_term(constant Arguments *a, short16 sum, short16 chroma, int o, int i)
{
  short16 term = __builtin_ia32_pmulhrsw256(chroma, (short16)(short)a->fixed.rows[o].at[i]);
#if __has_builtin(__builtin_elementwise_add_sat)
  return __builtin_elementwise_add_sat(sum, term);
#else
  return __builtin_ia32_paddsw256(sum, term);
#endif
}

/* What a pixel takes from the chroma sample or row on its side, rather than from its own, in quarters. */
#define OUTER_QUARTERS(axis, phase, bits) (a->whole_##axis.up[phase].at[2 * (phase)] >> ((bits)-2))

/* The weights of its own sample and the neighbour, for an even and an odd pixel, in 64ths. */
INLINE uint horizontal_weights(constant Arguments *a)
{
  if (!FIXED_INPUT_IS_TURNED)
    return a->fixed.cosited_x ? 0x20200040 : 0x10301030;

  uint even = (uint)OUTER_QUARTERS(horizontal, 0, UP_BITS(2, HORIZONTAL)),
       odd = (uint)OUTER_QUARTERS(horizontal, 1, UP_BITS(2, HORIZONTAL));
  return 16 * ((4 - even) | even << 8 | (4 - odd) << 16 | odd << 24);
}

INLINE void convert_fixed(constant Arguments *a, const Planes *planes, int x, int block_row)
{
  /* Chroma is summed in 256ths. Unless it has been turned, the rows above and below count once and the nearest three
   * times, which fits a signed byte only when halved. */
  uint weights = horizontal_weights(a);
  Bytes32 outer = AS_BYTES((uint8)weights), halved = AS_BYTES((uint8)(weights + weights / 2));
  int start = INTERLEAVED ? x : x >> 1;
  short16 nearest[3][2];

  UNROLLED (c, 1, 3)
    UNROLLED (part, 0, 2)
      nearest[c][part] = FIXED_INPUT_IS_TURNED
                             ? upsample_row(INPUT_ROW(c, block_row) + start, c, part, outer)
                             : (upsample_row(INPUT_ROW(c, block_row) + start, c, part, halved) - (short)0x4000) << 1;
  UNROLLED (turn, 0, 2) {
    int y = 1 - turn;
    uint8 in_order = *(global const LooseWords8 *)(INPUT_ROW(0, 2 * block_row + y) + x);
    Bytes32 luma = AS_BYTES(in_order.s02461357), zero = AS_BYTES((uint8)0), bytes[4];
    short16 rgb[3][2], chroma[3];

    UNROLLED (part, 0, 2) {
      Bytes32 high_bytes = part ? PICK_BYTES(zero, luma, ZIP, 1, 1) : PICK_BYTES(zero, luma, ZIP, 1, 0);
      short16 grey = __builtin_ia32_pmulhuw256(AS_SHORTS(high_bytes), (short16)(short)a->fixed.rows[0].at[0]);
      UNROLLED (c, 1, 3) {
        short16 own = nearest[c][part],
                other = upsample_row(INPUT_ROW(c, block_row + 2 * y - 1) + start, c, part, outer);
        if (FIXED_INPUT_IS_TURNED) {
          short quarters = (short)OUTER_QUARTERS(vertical, y, UP_BITS(2, VERTICAL));
          chroma[c] = (own - (short)0x2000) * (short)4 + (other - own) * quarters;
        } else {
          chroma[c] = own + other;
        }
      }
      UNROLLED (o, 0, 3) {
        rgb[o][part] = grey + (short16)(short)a->fixed.rows[0].at[3];
        UNROLLED (c, 1, 3)
          if (USES(o, c))
            rgb[o][part] = add_term(a, rgb[o][part], chroma[c], o, c);
      }
    }
    UNROLLED (i, 0, 4)
      bytes[i] = AS_BYTES((uint8)((OUT_COMPONENTS == 4 ? (uint)a->alpha_offset : 255) * 0x01010101));
    UNROLLED (o, 0, 3)
      bytes[BYTE_OF(OUT, o)] = __builtin_ia32_packuswb256(rgb[o][0] >> TO_RGB_BITS, rgb[o][1] >> TO_RGB_BITS);
    store_pixels(OUTPUT_ROW(0, 2 * block_row + y) + x * GROUP_BYTES(OUT, 0), bytes);
  }
}

#else

/* Eight pixels as 16-bit numbers: their bytes 0 and 2, and their bytes 1 and 3. */
typedef struct {
  short16 even_bytes, odd_bytes;
} Pixels;

#define ADD_FOURTH(i, unused) ((i) / 16 * 16 + (i) % 16 / 4 * 3 + (i) % 4)

INLINE uint8 load_pixels(global const uchar *from)
{
  if (GROUP_BYTES(IN, 0) == 4)
    return *(global const LooseWords8 *)from;
  Bytes32 v = AS_BYTES(load_halves(from, 12));
  return AS_WORDS(PICK_BYTES(v, v, ADD_FOURTH, 0));
}

/* The even or odd ones of 16 pixels, those of blocks 0, 1, 4, 5, 2, 3, 6 and 7. */
INLINE Pixels load_alternate(global const uchar *from, int odd)
{
  uint8 first = load_pixels(from), second = load_pixels(from + 8 * GROUP_BYTES(IN, 0));
  uint8 words = odd ? ODD_WORDS(first, second) : EVEN_WORDS(first, second);

  return (Pixels){AS_SHORTS(as_ushort16(words) & (ushort)255), AS_SHORTS(as_ushort16(words) >> 8)};
}

INLINE short16 coefficients(constant Arguments *a, int o, int odd)
{
  uint pair = 0;

  UNROLLED (c, 0, 3)
    if (BYTE_OF(IN, c) % 2 == odd)
      pair |= ((uint)a->fixed.rows[o].at[c] & 0xffff) << BYTE_OF(IN, c) / 2 * 16;
  return AS_SHORTS((uint8)pair);
}

INLINE int8 weigh(constant Arguments *a, Pixels pixels, int o, int offset, int bits)
{
  return (__builtin_ia32_pmaddwd256(pixels.even_bytes, coefficients(a, o, 0)) +
          __builtin_ia32_pmaddwd256(pixels.odd_bytes, coefficients(a, o, 1)) + offset) >>
         bits;
}

INLINE Pixels add_pixels(Pixels a, Pixels b)
{
  return (Pixels){a.even_bytes + b.even_bytes, a.odd_bytes + b.odd_bytes};
}

/* Where packing leaves block `k` of 16, for the first or second of two sets of samples. */
#define PACKED(k, set) ((k) / 2 % 2 * 16 + (k) / 8 * 8 + (set)*4 + (k) / 4 % 2 * 2 + (k) % 2)
#define IN_TURN(i, swap) PACKED((i) / 2, (i) % 2 ^ (swap))
#define APART(i, unused) PACKED((i) % 16, (i) / 16)

INLINE void convert_fixed(constant Arguments *a, const Planes *planes, int x, int block_row)
{
  /* [1 2 1] around the even pixel. For centred chroma the odd pixel stands in for the left one, making [2 2]. */
  int third = (a->fixed.cosited_x ? -1 : 1) * GROUP_BYTES(IN, 0);
  short16 luma[2][2], chroma[2];

  UNROLLED (part, 0, 2) {
    Pixels middle = {0, 0}, sides = {0, 0};
    UNROLLED (y, 0, 2) {
      global const uchar *from = INPUT_ROW(0, 2 * block_row + y) + (x + 16 * part) * GROUP_BYTES(IN, 0);
      Pixels even = load_alternate(from, 0), odd = load_alternate(from, 1);
      luma[y][part] = __builtin_ia32_packssdw256(weigh(a, even, 0, a->fixed.rows[0].at[3], FROM_RGB_BITS),
                                                 weigh(a, odd, 0, a->fixed.rows[0].at[3], FROM_RGB_BITS));
      middle = add_pixels(middle, even);
      sides = add_pixels(sides, add_pixels(odd, load_alternate(from + third, 0)));
    }
    Pixels sum = add_pixels(add_pixels(middle, middle), sides);
    /* The sum has one bit less after the point than filtered samples do. */
    chroma[part] =
        __builtin_ia32_packssdw256(weigh(a, sum, 1, a->fixed.rows[1].at[3] >> 1, FROM_RGB_BITS + FILTERED_BITS - 1),
                                   weigh(a, sum, 2, a->fixed.rows[2].at[3] >> 1, FROM_RGB_BITS + FILTERED_BITS - 1));
  }
  UNROLLED (turn, 0, 2) {
    int y = 1 - turn;
    Bytes32 v = __builtin_ia32_packuswb256(luma[y][0], luma[y][1]);
    *(global LooseBytes32 *)(OUTPUT_ROW(0, 2 * block_row + y) + x) = PICK_BYTES(v, v, IN_TURN, 0);
  }
  Bytes32 v = __builtin_ia32_packuswb256(chroma[0], chroma[1]);
  if (PLANE_OF(OUT, 1) == PLANE_OF(OUT, 2)) {
    *(global LooseBytes32 *)(OUTPUT_ROW(1, block_row) + x) = PICK_BYTES(v, v, IN_TURN, BYTE_OF(OUT, 1));
  } else {
    uint8 words = AS_WORDS(PICK_BYTES(v, v, APART, 0));
    *(global LooseWords4 *)(OUTPUT_ROW(1, block_row) + (x >> 1)) = words.lo;
    *(global LooseWords4 *)(OUTPUT_ROW(2, block_row) + (x >> 1)) = words.hi;
  }
}

#endif
