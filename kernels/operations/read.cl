/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads one component of a block, with the samples around it that the chroma filters need, into a window.
 *
 *            -PAD_X   0 ... BLOCK_W
 *   -PAD_Y      .     .  .     .        # the block; a subsampled component fills only the top left of it
 *        0      .     #  #     .        . its neighbours, where the first and last samples of the frame repeat
 *      ...      .     #  #     .
 *  BLOCK_H      .     .  .     .
 */

#define WindowLanes LANES(Window)
typedef struct {
  SampleLanes at[PAD_Y + BLOCK_H + 1][PAD_X + BLOCK_W + 1];
} WindowLanes;

#define RawWindowLanes LANES(RawWindow)
typedef struct {
  RawLanes at[PAD_Y + BLOCK_H + 1][PAD_X + BLOCK_W + 1];
} RawWindowLanes;

/* Sample (x, y) of a window, counted from the block's corner. */
#define AT(window, y, x) ((window)->at[(y) + PAD_Y][(x) + PAD_X])

/* Component `c` on its own grid. Samples that no filter goes on to read cost nothing: the compiler drops them. */
INLINE void LANES(read_window)(constant Arguments *a, const Planes *planes, Access access, int c, int block,
                               int block_row, RawWindowLanes *to)
{
  int columns = BLOCK_W / FACTOR_X(IN, c), rows = BLOCK_H / FACTOR_Y(IN, c);
  int left = FACTOR_X(IN, c) > 1 ? UP_LEFT * UPSAMPLES_X : DOWN_LEFT, right = columns < BLOCK_W && UPSAMPLES_X;
  int top = FACTOR_Y(IN, c) > 1 ? UP_TOP : DOWN_TOP;

  UNROLLED (y, -PAD_Y, BLOCK_H + 1) {
    global const uchar *row = NEAREST_INPUT_ROW(a, planes, PLANE_OF(IN, c), block_row * rows + y);
    UNROLLED (x, -PAD_X, BLOCK_W + 1) {
      bool needed = y >= -top && y < rows + (rows < BLOCK_H) && x >= -left && x < columns + right;
      AT(to, y, x) = needed ? LANES(load_sample)(a, access, row, c, block, x) : (RawLanes)0;
    }
  }
}

INLINE void LANES(read_windows)(constant Arguments *a, const Planes *planes, Access access, int block, int block_row,
                                RawWindowLanes *windows)
{
  LANES(read_window)(a, planes, access, 0, block, block_row, &windows[0]);
  if (IN_COMPONENTS > 1)
    LANES(read_window)(a, planes, access, 1, block, block_row, &windows[1]);
  if (IN_COMPONENTS > 2)
    LANES(read_window)(a, planes, access, 2, block, block_row, &windows[2]);
  if (IN_COMPONENTS > 3)
    LANES(read_window)(a, planes, access, 3, block, block_row, &windows[3]);
}

/* The access is a constant in each call, so that each kind gets straight code of its own. */
INLINE void LANES(read_block)(constant Arguments *a, const Planes *planes, int block, int block_row,
                              WindowLanes *windows)
{
  Access access = input_access(a, planes, block, BLOCKS_LEFT, BLOCKS_RIGHT);
  RawWindowLanes raw[4];

  if (access == ACCESS_VECTORS)
    LANES(read_windows)(a, planes, ACCESS_VECTORS, block, block_row, raw);
  else if (access == ACCESS_WORDS)
    LANES(read_windows)(a, planes, ACCESS_WORDS, block, block_row, raw);
  else
    LANES(read_windows)(a, planes, ACCESS_BYTES, block, block_row, raw);

  /* Done here for all three, a conversion that a later step undoes is still optimised away. */
  UNROLLED (c, 0, IN_COMPONENTS)
    UNROLLED (y, -PAD_Y, BLOCK_H + 1)
      UNROLLED (x, -PAD_X, BLOCK_W + 1)
        AT(&windows[c], y, x) = LANES(TO_SAMPLE)(AT(&raw[c], y, x) - (ushort)CENTRE(c));
}
