/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The edges of a Bayer mosaic. Compiled as C and as OpenCL C. */

/* A row or a column is mirrored about its end samples, so that each place keeps its colour. Repeating the last two
 * would do that as well, but look like the finest stripes, and leave a coloured line. `count` is at least 2. */
INLINE int nearest_in_mosaic(int index, int count)
{
  int distance = (int)abs(index), mirrored = distance < count ? distance : 2 * (count - 1) - distance;

  return mirrored < 0 ? mirrored & 1 : mirrored;
}
