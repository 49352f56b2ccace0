/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pass that turns. The other kernels read along rows with whole vectors, and a turn inside them would make each
 * load a gather.
 *
 * It moves elements: whole groups if TURN_KEEPS_GROUPS, and otherwise samples, each component to a plane of its own.
 * A square tile of them has 8 bytes in each row, which are loaded, mirrored, transposed and stored as one word.
 *
 *   stored   a b c d        mirrored along x   d c b a        transposed   d h
 *            e f g h                           h g f e                     c g ...
 * Tiles that the edge of the picture cuts are moved element by element.
 */

#define ELEMENT_BYTES(plane) GROUP_BYTES(OUT, plane)
#define TILE_SIDE(plane) (TURN_TILE_BYTES / ELEMENT_BYTES(plane))

/* What is not loaded as a word is loaded in units: bytes of a group, or samples. */
#define UNIT_BYTES(plane) (TURN_KEEPS_GROUPS ? 1 : ELEMENT_BYTES(plane))
#define ELEMENT_UNITS(plane) (ELEMENT_BYTES(plane) / UNIT_BYTES(plane))

#define STORED_PLANE(plane) (TURN_KEEPS_GROUPS ? (plane) : PLANE_OF(IN, plane))

/* The stored elements that make one plane of the output. */
typedef struct {
  long stride;
  int columns, rows;
} StoredPlane;

INLINE StoredPlane stored_plane(constant Arguments *a, int plane)
{
  int width = (int)((uint)a->out[plane].row_bytes / ELEMENT_BYTES(plane)), height = a->out[plane].rows;
  StoredPlane from = {a->in[STORED_PLANE(plane)].stride, a->turn.transposes ? height : width,
                      a->turn.transposes ? width : height};
  return from;
}

INLINE uint load_unit(global const uchar *row, int plane, int index)
{
  return TURN_KEEPS_GROUPS ? row[index] : (uint)SAMPLE_AT(IN, row, plane, (uint)index);
}

/* A word is two halves, because some GPUs emulate 64-bit integers. A GPU loads it at once only from a multiple of its
 * size. A CPU does not mind. */
#if BY_ROWS
typedef uint2 __attribute__((aligned(1), may_alias)) StoredWord;
#else
typedef uint2 StoredWord;
#endif

INLINE uint load_half_in_units(global const uchar *row, int plane, int first)
{
  uint bits = 0;

  UNROLLED (i, 0, 4)
    if (i * UNIT_BYTES(plane) < 4)
      bits |= load_unit(row, plane, first + i) << 8 * i * UNIT_BYTES(plane);
  return bits;
}

INLINE uint2 reverse_elements(uint2 word, int plane)
{
  if (ELEMENT_BYTES(plane) == 1)
    return as_uint2(as_uchar8(word).s76543210);
  if (ELEMENT_BYTES(plane) == 2)
    return as_uint2(as_ushort4(word).s3210);
  return ELEMENT_BYTES(plane) == 4 ? word.yx : word;
}

/* Transposes each square of 2 by 2 elements, then each of 2 by 2 such squares, and so on. A run is a square's side. */
INLINE void transpose_tile(uint2 *rows, int plane)
{
  UNROLLED (level, 0, 3) {
    int run_bytes = 1 << level, apart = run_bytes / ELEMENT_BYTES(plane);
    uint first_runs = run_bytes == 1 ? 0x00ff00ff : 0x0000ffff, shift = 8 * run_bytes;
    UNROLLED (i, 0, TURN_TILE_BYTES) {
      if (apart == 0 || i >= TILE_SIDE(plane) || (i & apart))
        continue;
      uint2 upper = rows[i], lower = rows[i + apart];
      rows[i] = run_bytes == 4 ? (uint2)(upper.x, lower.x) : (upper & first_runs) | (lower & first_runs) << shift;
      rows[i + apart] =
          run_bytes == 4 ? (uint2)(upper.y, lower.y) : (upper >> shift & first_runs) | (lower & ~first_runs);
    }
  }
}

/* Row `y` of a plane that has been mirrored vertically, if the turn says so. */
INLINE global const uchar *stored_row(constant Arguments *a, const Planes *planes, int plane, int y)
{
  StoredPlane from = stored_plane(a, plane);

  return planes->in[STORED_PLANE(plane)] + (a->turn.mirrors[VERTICAL] ? from.rows - 1 - y : y) * from.stride;
}

/* Where element (x, y) of a plane goes, once the plane has been mirrored. */
INLINE global uchar *upright_place(constant Arguments *a, const Planes *planes, int plane, int x, int y)
{
  return planes->out[plane] + (a->turn.transposes ? x : y) * a->out[plane].stride +
         (a->turn.transposes ? y : x) * ELEMENT_BYTES(plane);
}

#define EACH_IN_TILE(i, plane)                                                                                         \
  UNROLLED (i, 0, TURN_TILE_BYTES)                                                                                     \
    if (i < TILE_SIDE(plane))

/* The tile with its corner at (x, y). No load has a condition of its own, so that a GPU has all under way at once. */
INLINE void turn_whole_tile(constant Arguments *a, const Planes *planes, int plane, int x, int y)
{
  global const uchar *first_row = stored_row(a, planes, plane, y);
  global uchar *to = upright_place(a, planes, plane, x, y);
  long step = a->turn.mirrors[VERTICAL] ? -stored_plane(a, plane).stride : stored_plane(a, plane).stride,
       stride = a->out[plane].stride;
  int first = a->turn.mirrors[HORIZONTAL] ? stored_plane(a, plane).columns - TILE_SIDE(plane) - x : x;
  global const uchar *corner = first_row + first * ELEMENT_BYTES(plane);
  uint2 rows[TURN_TILE_BYTES];

  if (TURN_KEEPS_GROUPS && (BY_ROWS || ((uint)(size_t)corner | (uint)step) % TURN_TILE_BYTES == 0)) {
    EACH_IN_TILE (i, plane)
      rows[i] = *(global const StoredWord *)(corner + i * step);
  } else {
    int unit = first * ELEMENT_UNITS(plane);
    EACH_IN_TILE (i, plane)
      rows[i] = (uint2)(load_half_in_units(first_row + i * step, plane, unit),
                        load_half_in_units(first_row + i * step, plane, unit + 4 / UNIT_BYTES(plane)));
  }
  if (a->turn.mirrors[HORIZONTAL]) {
    EACH_IN_TILE (i, plane)
      rows[i] = reverse_elements(rows[i], plane);
  }
  if (a->turn.transposes)
    transpose_tile(rows, plane);
  EACH_IN_TILE (i, plane)
    *(global uint2 *)(to + i * stride) = rows[i];
}

INLINE void turn_cut_tile(constant Arguments *a, const Planes *planes, int plane, int left, int top)
{
  StoredPlane from = stored_plane(a, plane);
  int side = TILE_SIDE(plane);

  ROLLED
  for (int y = top; y < min(top + side, from.rows); y++) {
    ROLLED
    for (int x = left; x < min(left + side, from.columns); x++) {
      int unit = (a->turn.mirrors[HORIZONTAL] ? from.columns - 1 - x : x) * ELEMENT_UNITS(plane);
      UNROLLED (i, 0, 8)
        if (i < ELEMENT_BYTES(plane))
          upright_place(a, planes, plane, x, y)[i] =
              (uchar)(load_unit(stored_row(a, planes, plane, y), plane, unit + i / UNIT_BYTES(plane)) >>
                      8 * (i % UNIT_BYTES(plane)));
    }
  }
}

INLINE void turn_tile(constant Arguments *a, const Planes *planes, int plane, int column, int row)
{
  int side = TILE_SIDE(plane), x = column * side, y = row * side;

  if (x + side <= stored_plane(a, plane).columns && y + side <= stored_plane(a, plane).rows)
    turn_whole_tile(a, planes, plane, x, y);
  else if (x < stored_plane(a, plane).columns)
    turn_cut_tile(a, planes, plane, x, y);
}

/* A GPU's work-item does one tile of each plane. A CPU's does TURN_STRIP rows of tiles, column by column, so that it
 * writes whole cache lines. */
INLINE void turn_plane(constant Arguments *a, const Planes *planes, int plane)
{
  int column = (int)get_global_id(0), row = (int)get_global_id(1);

  if (plane >= OUT_PLANES)
    return;
#if BY_ROWS
  for (column = 0; column * TILE_SIDE(plane) < stored_plane(a, plane).columns; column++) {
    ROLLED
    for (int i = 0; i < TURN_STRIP; i++)
      turn_tile(a, planes, plane, column, row * TURN_STRIP + i);
  }
#else
  turn_tile(a, planes, plane, column, row);
#endif
}

/* Intel's compiler would not unroll a loop this large, and would then keep the tile in scratch memory. */
kernel void turn(FRAME_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS;

  turn_plane(a, &planes, 0);
  turn_plane(a, &planes, 1);
  turn_plane(a, &planes, 2);
  turn_plane(a, &planes, 3);
}
