/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives the fixed-point arithmetic in 16-bit lanes the pass's layout and rows, on x86. */

#ifdef __AVX512BW__
#define VECTOR_BYTES 64
#else
#define VECTOR_BYTES 32
#endif
#include "../io/fixed-rows.h"
#include "x86.h"

#define FIXED_LANES (VECTOR_BYTES / BLOCK_W)
#define BYTE_OF(SIDE, c) (BIT_IN_GROUP(SIDE, c, 0) / 8)
#define INPUT_ROW(c, y) NEAREST_INPUT_ROW(a, planes, PLANE_OF(IN, c), y)
#define OUTPUT_ROW(c, y) NEAREST_OUTPUT_ROW(a, planes, PLANE_OF(OUT, c), y)

/* RGB and YUV are the sides that have those. */
#define FIXED_LAYOUT(RGB, YUV)                                                                                         \
  {                                                                                                                    \
    GROUP_BYTES(RGB, 0),                                                                                               \
        {BYTE_OF(RGB, 0), BYTE_OF(RGB, 1), BYTE_OF(RGB, 2), 6 - BYTE_OF(RGB, 0) - BYTE_OF(RGB, 1) - BYTE_OF(RGB, 2)},  \
        OUT_COMPONENTS == 4 ? (int)a->alpha_offset : 255, PLANE_OF(YUV, 1) == PLANE_OF(YUV, 2), BYTE_OF(YUV, 1),       \
        FIXED_CHROMA_ROWS                                                                                              \
  }

#if IN_SUBSAMPLED
#include "to-rgb.h"

INLINE void convert_in_fixed_point(constant Arguments *a, const Planes *planes, Vectors inside, int y)
{
  FixedMatrix matrix = a->fixed;
  FixedLayout layout = FIXED_LAYOUT(OUT, IN);
  WideMatrix wide = widen_matrix_to_rgb(&matrix, layout);
  RowsToRgb rows = {{INPUT_ROW(0, 2 * y), INPUT_ROW(0, 2 * y + 1)},
                    {INPUT_ROW(1, y - 1), INPUT_ROW(1, y), INPUT_ROW(1, y + 1), INPUT_ROW(2, y - 1), INPUT_ROW(2, y),
                     INPUT_ROW(2, y + 1)},
                    {OUTPUT_ROW(0, 2 * y), OUTPUT_ROW(0, 2 * y + 1)}};

  EACH_VECTOR (block, inside) {
    prefetch_below(a, planes, block, y, FIXED_LANES);
    vector_to_rgb(&wide, matrix.outer_quarters, layout, &rows, block * BLOCK_W);
  }
}
#else
#include "from-rgb.h"

INLINE void convert_in_fixed_point(constant Arguments *a, const Planes *planes, Vectors inside, int y)
{
  FixedMatrix matrix = a->fixed;
  FixedLayout layout = FIXED_LAYOUT(IN, OUT);
  RowsFromRgb rows = {{INPUT_ROW(0, 2 * y), INPUT_ROW(0, 2 * y + 1)},
                      {OUTPUT_ROW(0, 2 * y), OUTPUT_ROW(0, 2 * y + 1)},
                      {OUTPUT_ROW(1, y), OUTPUT_ROW(2, y)}};
  WideRow wide[3];

  widen_matrix_from_rgb(&matrix, layout, wide);
  EACH_VECTOR (block, inside) {
    prefetch_below(a, planes, block, y, FIXED_LANES);
    vector_from_rgb(wide, matrix.cosited_x, layout, &rows, block * BLOCK_W);
  }
}
#endif
