/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The turn stage, from the stored input's planes to those of an upright frame, which the other kernels then read.
 *
 * It moves elements: whole groups if TURN_KEEPS_GROUPS, and otherwise samples, each component to a plane of its own.
 * A square tile of them has 8 bytes in each row, which are loaded, mirrored, transposed and stored as one word.
 *
 *   stored   a b c d        mirrored along x   d c b a        transposed   d h
 *            e f g h                           h g f e                     c g ...
 * Tiles that the edge of the picture cuts are moved element by element.
 */

#define ELEMENT_BYTES(plane) GROUP_BYTES(IN, plane)
#define TILE_SIDE(plane) (TURN_TILE_BYTES / ELEMENT_BYTES(plane))

/* An element that is not loaded as part of a word. */
INLINE ulong load_element(global const uchar *row, int plane, int x)
{
  ulong element = 0;

  if (!TURN_KEEPS_GROUPS)
    return (ulong)SAMPLE_AT(STORED, row, plane, (uint)x);
  UNROLLED (i, 0, 8)
    if (i < ELEMENT_BYTES(plane))
      element |= (ulong)row[x * ELEMENT_BYTES(plane) + i] << 8 * i;
  return element;
}

/* A GPU loads a word at once only from a multiple of its size. A CPU does not mind. */
#if BY_ROWS
typedef ulong __attribute__((aligned(1), may_alias)) StoredWord;
#else
typedef ulong StoredWord;
#endif

/* Of each two runs of `bytes` in a word, the first. */
#define FIRST_RUNS(bytes) ((bytes) == 1 ? 0x00ff00ff00ff00ffUL : (bytes) == 2 ? 0x0000ffff0000ffffUL : 0xffffffffUL)

/* Exchanges neighbouring elements, then neighbouring pairs, and so on. */
INLINE ulong reverse_elements(ulong word, int plane)
{
  UNROLLED (level, 0, 3) {
    int run = 1 << level;
    if (run >= ELEMENT_BYTES(plane))
      word = (word >> 8 * run & FIRST_RUNS(run)) | (word & FIRST_RUNS(run)) << 8 * run;
  }
  return word;
}

/* Transposes each square of 2 by 2 elements, then each of 2 by 2 such squares, and so on. */
INLINE void transpose_tile(ulong *rows, int plane)
{
  UNROLLED (level, 0, 3) {
    int run = 1 << level, apart = run / ELEMENT_BYTES(plane);
    UNROLLED (i, 0, TURN_TILE_BYTES) {
      if (apart == 0 || i >= TILE_SIDE(plane) || (i & apart))
        continue;
      ulong upper = rows[i], lower = rows[i + apart];
      rows[i] = (upper & FIRST_RUNS(run)) | (lower & FIRST_RUNS(run)) << 8 * run;
      rows[i + apart] = (upper >> 8 * run & FIRST_RUNS(run)) | (lower & ~FIRST_RUNS(run));
    }
  }
}

/* Row `y` of a plane that has been mirrored vertically, if the turn says so. */
INLINE global const uchar *stored_row(constant Arguments *a, const Planes *planes, int plane, int y)
{
  TurnedPlane from = a->turned[plane];

  return planes->in[TURN_KEEPS_GROUPS ? plane : PLANE_OF(STORED, plane)] +
         (a->turn.mirrors[VERTICAL] ? from.rows - 1 - y : y) * from.stride;
}

/* Where element (x, y) of a plane goes, once the plane has been mirrored. */
INLINE global uchar *upright_place(constant Arguments *a, const Planes *planes, int plane, int x, int y)
{
  return planes->out[plane] + (a->turn.transposes ? x : y) * a->in[plane].stride +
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
  long step = a->turn.mirrors[VERTICAL] ? -a->turned[plane].stride : a->turned[plane].stride,
       stride = a->in[plane].stride;
  int first = a->turn.mirrors[HORIZONTAL] ? a->turned[plane].columns - TILE_SIDE(plane) - x : x;
  global const uchar *corner = first_row + first * ELEMENT_BYTES(plane);
  ulong rows[TURN_TILE_BYTES];

  if (TURN_KEEPS_GROUPS && (BY_ROWS || ((uint)(size_t)corner | (uint)step) % TURN_TILE_BYTES == 0)) {
    EACH_IN_TILE (i, plane)
      rows[i] = *(global const StoredWord *)(corner + i * step);
  } else {
    EACH_IN_TILE (i, plane) {
      rows[i] = 0;
      EACH_IN_TILE (k, plane)
        rows[i] |= load_element(first_row + i * step, plane, first + k) << 8 * k * ELEMENT_BYTES(plane);
    }
  }
  if (a->turn.mirrors[HORIZONTAL]) {
    EACH_IN_TILE (i, plane)
      rows[i] = reverse_elements(rows[i], plane);
  }
  if (a->turn.transposes)
    transpose_tile(rows, plane);
  EACH_IN_TILE (i, plane)
    *(global ulong *)(to + i * stride) = rows[i];
}

INLINE void turn_cut_tile(constant Arguments *a, const Planes *planes, int plane, int left, int top)
{
  TurnedPlane from = a->turned[plane];
  int side = TILE_SIDE(plane);

  ROLLED
  for (int y = top; y < min(top + side, from.rows); y++) {
    ROLLED
    for (int x = left; x < min(left + side, from.columns); x++) {
      ulong element =
          load_element(stored_row(a, planes, plane, y), plane, a->turn.mirrors[HORIZONTAL] ? from.columns - 1 - x : x);
      UNROLLED (i, 0, 8)
        if (i < ELEMENT_BYTES(plane))
          upright_place(a, planes, plane, x, y)[i] = (uchar)(element >> 8 * i);
    }
  }
}

INLINE void turn_tile(constant Arguments *a, const Planes *planes, int plane, int column, int row)
{
  int side = TILE_SIDE(plane), x = column * side, y = row * side;

  if (x + side <= a->turned[plane].columns && y + side <= a->turned[plane].rows)
    turn_whole_tile(a, planes, plane, x, y);
  else if (x < a->turned[plane].columns)
    turn_cut_tile(a, planes, plane, x, y);
}

/* A GPU's work-item does one tile of each plane. A CPU's does TURN_STRIP rows of tiles, column by column, so that it
 * writes whole cache lines. */
kernel void turn(FRAME_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int column = (int)get_global_id(0), row = (int)get_global_id(1);

  UNROLLED (plane, 0, IN_PLANES) {
#if BY_ROWS
    for (column = 0; column * TILE_SIDE(plane) < a->turned[plane].columns; column++) {
      ROLLED
      for (int i = 0; i < TURN_STRIP; i++)
        turn_tile(a, &planes, plane, column, row * TURN_STRIP + i);
    }
#else
    turn_tile(a, &planes, plane, column, row);
#endif
  }
}
