/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chroma up and chroma down: takes a window from a chroma grid to the luma grid, or back, in place and by axis.
 *
 *   chroma samples   k - 1     k     k + 1       up: a pixel is a mix of its own sample and the neighbour on its side
 *   pixels           .   .   0   1   .   .       down: sample k is a mix of its own pixels and those to their left
 *
 * The weights say where the samples sit. A pixel's phase is its place among those that share a sample.
 */

#define UP_WEIGHT(axis, phase, offset) ((SampleLanes)LANES(WEIGHT)(axis.up[phase].at[1 + (offset)]))
#define DOWN_WEIGHT(axis, pixel) ((SampleLanes)LANES(WEIGHT)(axis.down[3 + (pixel)]))

/* Chroma rows to luma rows. `room` is the rows from the block's first to the picture's end, where the last repeats. */
INLINE void LANES(upsample_rows)(constant Arguments *a, int room, WindowLanes *window)
{
  WindowLanes from = *window;

  UNROLLED (y, -DOWN_TOP, BLOCK_H) {
    int k = (y + 4 * IN_FACTOR_Y) / IN_FACTOR_Y - 4, phase = y - k * IN_FACTOR_Y;
    UNROLLED (x, -PAD_X, BLOCK_W + 1) {
      SampleLanes sum = LANES(add_tap)(0, AT(&from, k, x), UP_WEIGHT(vertical, phase, 0), true);
      UNROLLED (t, -1, 2)
        if (t != 0 && UP_READS(t, phase, IN_FACTOR_Y))
          sum = LANES(add_tap)(sum, AT(&from, k + t, x), UP_WEIGHT(vertical, phase, t), false);
      AT(window, y, x) = OUT_FACTOR_Y > 1 && !KEEPS_CHROMA_Y && y > 0 && y >= room ? AT(window, y - 1, x) : sum;
    }
  }
}

/* The same for columns. Only single blocks meet the picture's right edge. */
INLINE void LANES(upsample_columns)(constant Arguments *a, int room, WindowLanes *window)
{
  WindowLanes from = *window;

  UNROLLED (x, -DOWN_LEFT, BLOCK_W) {
    int k = (x + 4 * IN_FACTOR_X) / IN_FACTOR_X - 4, phase = x - k * IN_FACTOR_X;
    UNROLLED (y, -DOWN_TOP, BLOCK_H) {
      SampleLanes sum = LANES(add_tap)(0, AT(&from, y, k), UP_WEIGHT(horizontal, phase, 0), true);
      UNROLLED (t, -1, 2)
        if (t != 0 && UP_READS(t, phase, IN_FACTOR_X))
          sum = LANES(add_tap)(sum, AT(&from, y, k + t), UP_WEIGHT(horizontal, phase, t), false);
      AT(window, y, x) = LANE_COUNT == 1 && OUT_FACTOR_X > 1 && x > 0 && x >= room ? AT(window, y, x - 1) : sum;
    }
  }
}

/* Luma rows to the output's chroma rows. */
INLINE void LANES(downsample_rows)(constant Arguments *a, WindowLanes *window)
{
  WindowLanes from = *window;

  UNROLLED (k, 0, BLOCK_H / OUT_FACTOR_Y) {
    UNROLLED (x, -DOWN_LEFT, BLOCK_W) {
      SampleLanes sum = 0;
      UNROLLED (t, -DOWN_TOP, OUT_FACTOR_Y)
        sum = LANES(add_tap)(sum, AT(&from, k * OUT_FACTOR_Y + t, x), DOWN_WEIGHT(vertical, t), t == -DOWN_TOP);
      AT(window, k, x) = sum;
    }
  }
}

INLINE void LANES(downsample_columns)(constant Arguments *a, WindowLanes *window)
{
  WindowLanes from = *window;

  UNROLLED (y, 0, BLOCK_H / OUT_FACTOR_Y) {
    UNROLLED (k, 0, BLOCK_W / OUT_FACTOR_X) {
      SampleLanes sum = 0;
      UNROLLED (t, -DOWN_LEFT, OUT_FACTOR_X)
        sum = LANES(add_tap)(sum, AT(&from, y, k * OUT_FACTOR_X + t), DOWN_WEIGHT(horizontal, t), t == -DOWN_LEFT);
      AT(window, y, k) = sum;
    }
  }
}
