/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fixed-point arithmetic from packed 8-bit RGB to 4:2:0, in 16-bit lanes. It gives the bits of operations/matrix.h
 * with half the instructions. Compiled as C and as OpenCL C, after x86.h or neon.h. */

/* A word for each pixel, as 16-bit numbers: its bytes 0 and 2, and its bytes 1 and 3. */
typedef struct {
  Shorts even_bytes, odd_bytes;
} WidePixels;

/* Each quad gets the 12 bytes of its pixels, and spreads them out. */
#define OPENED_UP(i, skipped) ((i) / 4 * 3 + (i) % 4 % 3 + (skipped))
#define WITH_FOURTH(i, unused) ((i) % 16 / 4 * 3 + (i) % 4)

/* The even or the odd ones of two vectors of pixels. */
INLINE WidePixels load_alternate(GLOBAL const Byte *from, int pixel_bytes, int odd)
{
  Bytes first = VECTOR_AT(from), second = VECTOR_AT(from + (pixel_bytes - 2L) * (VECTOR_BYTES / 2));

  if (pixel_bytes == 3) {
    Bytes spread = {EACH_BYTE(WITH_FOURTH, 0)};
    first = look_up((Bytes)PICK_WORDS(first, first, OPENED_UP, 0), spread);
    second = look_up((Bytes)PICK_WORDS(second, second, OPENED_UP, VECTOR_QUADS), spread);
  }
  UnsignedShorts shorts = (UnsignedShorts)(odd ? PICK_WORDS(first, second, ALTERNATE_IN_QUADS, 1)
                                               : PICK_WORDS(first, second, ALTERNATE_IN_QUADS, 0));
  return (WidePixels){(Shorts)(shorts & 255), (Shorts)(shorts >> 8)};
}

INLINE WidePixels add_pixels(WidePixels a, WidePixels b)
{
  return (WidePixels){a.even_bytes + b.even_bytes, a.odd_bytes + b.odd_bytes};
}

/* A row of the matrix, laid out like the pixels. */
typedef struct {
  WidePixels coefficients;
  Ints offset;
} WideRow;

/* The rows are luma's, and then chroma's in the order that they are stored. */
INLINE void widen_matrix_from_rgb(const FixedMatrix *matrix, FixedLayout layout, WideRow *wide)
{
  UNROLLED (o, 0, 3) {
    IntRow row = matrix->rows[o > 0 && layout.swaps_chroma ? 3 - o : o];
    unsigned pairs[2] = {0, 0};
    UNROLLED (c, 0, 3)
      pairs[layout.rgba_bytes[c] % 2] |= ((unsigned)row.at[c] & 0xffff) << layout.rgba_bytes[c] / 2 * 16;
    /* A sum of eight pixels has one bit less after the point than filtered samples do. */
    wide[o] = (WideRow){{(Shorts)ALL_INTS(pairs[0]), (Shorts)ALL_INTS(pairs[1])}, ALL_INTS(row.at[3] >> (o > 0))};
  }
}

INLINE Ints weigh_pixels(WidePixels pixels, WideRow row, int bits)
{
  return (weigh_short_pairs(pixels.even_bytes, row.coefficients.even_bytes) +
          weigh_short_pairs(pixels.odd_bytes, row.coefficients.odd_bytes) + row.offset) >>
         bits;
}

/* In each half of a quad, four samples of one kind and four of another become pairs. */
#define PAIRED(i, unused) ((i) % 16 / 8 * 8 + (i) % 2 * 4 + (i) % 8 / 2)

INLINE Bytes pairs_in_order(const Shorts *parts)
{
  Bytes pairs = look_up(narrow_shorts(parts[0], parts[1]), (Bytes){EACH_BYTE(PAIRED, 0)});

  return (Bytes)UNTANGLE(pairs, 4);
}

/* VECTOR_BYTES pixels of both rows, from an even `x` on. It reads one pixel beyond each end.
 * At an odd height, the last two rows are the same one. */
INLINE void vector_from_rgb(const WideRow *matrix, int cosited, FixedLayout layout, const RowsFromRgb *rows, long x)
{
  /* [1 2 1] around the even pixel. For centred chroma the odd pixel stands in for the left one, making [2 2]. */
  int size = layout.pixel_bytes, third = cosited ? -size : size;
  Shorts luma[2][2], chroma[2];

  UNROLLED (part, 0, 2) {
    WidePixels middle = {ALL_SHORTS(0), ALL_SHORTS(0)}, sides = middle;
    UNROLLED (y, 0, 2) {
      GLOBAL const Byte *from = rows->rgb[y] + (x + part * (VECTOR_BYTES / 2L)) * size;
      WidePixels even = load_alternate(from, size, 0), odd = load_alternate(from, size, 1);
      luma[y][part] =
          narrow_ints(weigh_pixels(even, matrix[0], FROM_RGB_BITS), weigh_pixels(odd, matrix[0], FROM_RGB_BITS));
      middle = add_pixels(middle, even);
      sides = add_pixels(sides, add_pixels(odd, load_alternate(from + third, size, 0)));
    }
    WidePixels sum = add_pixels(add_pixels(middle, middle), sides);
    chroma[part] = narrow_ints(weigh_pixels(sum, matrix[1], FROM_RGB_BITS + FILTERED_BITS - 1),
                               weigh_pixels(sum, matrix[2], FROM_RGB_BITS + FILTERED_BITS - 1));
  }
  UNROLLED (y, 0, 2)
    VECTOR_AT(rows->luma[y] + x) = pairs_in_order(luma[y]);

  UnsignedShorts pairs = (UnsignedShorts)pairs_in_order(chroma);
  if (layout.interleaves) {
    VECTOR_AT(rows->chroma[0] + x) = (Bytes)pairs;
    return;
  }
  Bytes tangled = narrow_shorts((Shorts)(pairs & 255), (Shorts)(pairs >> 8));
  union {
    Floats whole;
    HalfBytes halves[2];
  } planar = {UNTANGLE(tangled, 2)};
  UNROLLED (c, 0, 2)
    HALF_AT(rows->chroma[c] + (x >> 1)) = planar.halves[c];
}
