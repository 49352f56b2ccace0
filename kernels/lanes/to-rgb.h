/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fixed-point arithmetic from 8-bit 4:2:0 to packed RGB, in 16-bit lanes. It gives the bits of operations/matrix.h
 * with half the instructions. Compiled as C and as OpenCL C, after x86.h or neon.h.
 *
 * Each quad works on 16 pixels that follow each other, in two `part`s of 8. */

/* In each quad, byte `i` of the low or high units of `size` bytes of two vectors, taken in turn. */
#define ZIPPED(i, size, high)                                                                                          \
  ((i) / 16 * 16 + (high)*8 + (i) % 16 / (2 * (size)) * (size) + (i) % (size) + (i) / (size) % 2 * VECTOR_BYTES)

/* Each pixel gets two bytes: its own chroma sample, then the neighbour on its side. A quad has 8 samples, in every
 * second byte. They start one before its own for the first part, and one after for the second. */
#define OWN_AND_NEIGHBOUR(i, part) (2 * ((i) % 16 / 4 + ((i) % 2 ? (i) % 4 - 2 : 0) + 1 + 2 * (part)))

/* The code is written for R, G, B. For B, G, R, red and blue change places, and so do U and V. */
INLINE int is_reversed(FixedLayout layout)
{
  return layout.rgba_bytes[0] > layout.rgba_bytes[2];
}

/* Red has no share of U, and blue none of V. */
typedef struct {
  Shorts luma, offset, red_v, green_u, green_v, blue_u;
} WideMatrix;

INLINE WideMatrix widen_matrix_to_rgb(const FixedMatrix *matrix, FixedLayout layout)
{
  const IntRow *rows = matrix->rows;
  int red = 2 * is_reversed(layout), u = 1 + is_reversed(layout);

  return (WideMatrix){ALL_SHORTS(rows[0].at[0]), ALL_SHORTS(rows[0].at[3]),     ALL_SHORTS(rows[red].at[3 - u]),
                      ALL_SHORTS(rows[1].at[u]), ALL_SHORTS(rows[1].at[3 - u]), ALL_SHORTS(rows[2 - red].at[u])};
}

/* U or V from row `y` of its three, filtered across. */
INLINE Shorts upsample_row(FixedLayout layout, const RowsToRgb *rows, int is_v, int y, long x, int part, int weights)
{
  Bytes pairs = part ? (Bytes){EACH_BYTE(OWN_AND_NEIGHBOUR, 1)} : (Bytes){EACH_BYTE(OWN_AND_NEIGHBOUR, 0)}, samples;

  is_v ^= is_reversed(layout);
  if (layout.interleaves) {
    samples = VECTOR_AT(rows->chroma[y] + x + (part ? 2 : -2));
    pairs += (Byte)(is_v ^ layout.swaps_chroma);
  } else {
    samples = (Bytes)load_bytes_as_shorts((is_v ? rows->chroma[3 + y] : rows->chroma[y]) + (x >> 1) + (part ? 1 : -1));
  }
  return weigh_byte_pairs(look_up(samples, pairs), (Bytes)ALL_INTS(weights));
}

/* U or V for one part of both rows of pixels, less 128, in 256ths. */
INLINE void upsample_chroma(IntRow outer_quarters, FixedLayout layout, const RowsToRgb *rows, int is_v, long x,
                            int part, Shorts *chroma)
{
  /* The weights of its own sample and the neighbour, for an even and an odd pixel, in 64ths. */
  int even = outer_quarters.at[0], odd = outer_quarters.at[1];
  int weights = 16 * ((4 - even) | even << 8 | (4 - odd) << 16 | odd << 24);
  bool is_centred = layout.rows == CHROMA_ROWS_CENTRED;

  /* A centred row counts three times, which fits a signed byte only when it is halved. */
  UnsignedShorts own =
      (UnsignedShorts)upsample_row(layout, rows, is_v, 1, x, part, is_centred ? weights + weights / 2 : weights);
  UNROLLED (y, 0, 2) {
    UnsignedShorts other = layout.rows == CHROMA_ROWS_REPEATED
                               ? own
                               : (UnsignedShorts)upsample_row(layout, rows, is_v, 2 * y, x, part, weights);
    chroma[y] = (Shorts)(is_centred ? ((own + own) ^ 0x8000) + other
                                    : ((own << 2) ^ 0x8000) + (other - own) * (unsigned short)outer_quarters.at[2 + y]);
  }
}

/* The reverse of UNTANGLE(v, 4). */
#define TANGLED(i, unused) ((i) % 4 * VECTOR_QUADS + (i) / 4)

/* Each quad keeps 12 bytes, and then four vectors become three. */
#define WITHOUT_FOURTH(i, unused) ((i) % 16 / 3 * 4 % 16 + (i) % 16 % 3)
#define CLOSED_UP(i, vector)                                                                                           \
  (((vector)*VECTOR_WORDS + (i)) / 3 * 4 + ((vector)*VECTOR_WORDS + (i)) % 3 - (vector)*VECTOR_WORDS)

/* There is a vector for each byte of a pixel. They are tangled, so that the pixels come out in order. */
INLINE void store_pixels(GLOBAL Byte *to, Bytes first, Bytes second, Bytes third, Bytes fourth, int pixel_bytes)
{
  Bytes low[] = {PICK_BYTES(first, second, ZIPPED, 1, 0), PICK_BYTES(third, fourth, ZIPPED, 1, 0)};
  Bytes high[] = {PICK_BYTES(first, second, ZIPPED, 1, 1), PICK_BYTES(third, fourth, ZIPPED, 1, 1)};
  Bytes pixels[] = {PICK_BYTES(low[0], low[1], ZIPPED, 2, 0), PICK_BYTES(low[0], low[1], ZIPPED, 2, 1),
                    PICK_BYTES(high[0], high[1], ZIPPED, 2, 0), PICK_BYTES(high[0], high[1], ZIPPED, 2, 1)};

  if (pixel_bytes == 4) {
    UNROLLED (i, 0, 4)
      VECTOR_AT(to + (long)i * VECTOR_BYTES) = pixels[i];
    return;
  }
  UNROLLED (i, 0, 4)
    pixels[i] = look_up(pixels[i], (Bytes){EACH_BYTE(WITHOUT_FOURTH, 0)});
  VECTOR_AT(to) = (Bytes)PICK_WORDS(pixels[0], pixels[1], CLOSED_UP, 0);
  VECTOR_AT(to + VECTOR_BYTES) = (Bytes)PICK_WORDS(pixels[1], pixels[2], CLOSED_UP, 1);
  VECTOR_AT(to + 2L * VECTOR_BYTES) = (Bytes)PICK_WORDS(pixels[2], pixels[3], CLOSED_UP, 2);
}

/* VECTOR_BYTES pixels of both rows, from an even `x` on. It reads one chroma sample beyond each end.
 * At an odd height, the last two rows are the same one. So the second is written first. */
INLINE void vector_to_rgb(const WideMatrix *matrix, IntRow outer_quarters, FixedLayout layout, const RowsToRgb *rows,
                          long x)
{
  Bytes zero = (Bytes)ALL_INTS(0), alpha = zero + (Byte)layout.alpha;
  Shorts u[2][2], v[2][2];

  UNROLLED (part, 0, 2) {
    upsample_chroma(outer_quarters, layout, rows, 0, x, part, u[part]);
    upsample_chroma(outer_quarters, layout, rows, 1, x, part, v[part]);
  }
  UNROLLED (turn, 0, 2) {
    int y = 1 - turn;
    Bytes luma = VECTOR_AT(rows->luma[y] + x), rgb[3];
    Shorts sums[3][2];

    UNROLLED (part, 0, 2) {
      Bytes high_bytes = part ? PICK_BYTES(zero, luma, ZIPPED, 1, 1) : PICK_BYTES(zero, luma, ZIPPED, 1, 0);
      Shorts grey = multiply_high((Shorts)high_bytes, matrix->luma) + matrix->offset;
      sums[0][part] = add_saturating(grey, multiply_rounding(v[part][y], matrix->red_v));
      sums[1][part] = add_saturating(grey, multiply_rounding(u[part][y], matrix->green_u) +
                                               multiply_rounding(v[part][y], matrix->green_v));
      sums[2][part] = add_saturating(grey, multiply_rounding(u[part][y], matrix->blue_u));
    }
    UNROLLED (c, 0, 3) {
      Bytes codes = narrow_shorts(sums[c][0] >> TO_RGB_BITS, sums[c][1] >> TO_RGB_BITS);
      rgb[c] = (Bytes)PICK_WORDS(codes, codes, TANGLED, 0);
    }
    if (layout.pixel_bytes == 3)
      store_pixels(rows->rgb[y] + 3 * x, rgb[0], rgb[1], rgb[2], zero, 3);
    else if (layout.rgba_bytes[3] == 0)
      store_pixels(rows->rgb[y] + 4 * x, alpha, rgb[0], rgb[1], rgb[2], 4);
    else
      store_pixels(rows->rgb[y] + 4 * x, rgb[0], rgb[1], rgb[2], alpha, 4);
  }
}
