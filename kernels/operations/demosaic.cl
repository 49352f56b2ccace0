/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads a block of a Bayer mosaic, and gives R, G and B for its pixels and for those that chroma down reads.
 *
 * Those make an *area* of an even height, which the code takes to have a coloured sample at the block's corner. If the
 * mosaic has green there, the area is read upside down. So one program serves every pattern, and every crop. */
#include "demosaic.h"

#define AREA_TOP (DOWN_TOP + DOWN_TOP % 2)
#define UPSIDE_DOWN(y) (BLOCK_H - 1 - AREA_TOP - (y))
#define STARTS_GREEN(a) ((a)->mosaic.red[HORIZONTAL] != (a)->mosaic.red[VERTICAL])
#define IS_COLOURED(y, x) (((x) + (y)) % 2 == 0)

/* The columns of the area, and those up to `reach` beyond it. */
#define EACH_COLUMN(x, reach) UNROLLED (x, -DOWN_LEFT - (reach), BLOCK_W + (reach))
#define AROUND(area, y, x) ((area)->at[(y) + AREA_TOP + MOSAIC_REACH][(x) + DOWN_LEFT + MOSAIC_REACH])

#define AreaLanes LANES(Area)
typedef struct {
  FloatLanes at[AREA_TOP + BLOCK_H + 2 * MOSAIC_REACH][DOWN_LEFT + BLOCK_W + 2 * MOSAIC_REACH];
} AreaLanes;

INLINE void LANES(read_samples)(constant Arguments *a, const Planes *planes, Access access, int block, int block_row,
                                int y, AreaLanes *samples)
{
  global const uchar *row =
      NEAREST_INPUT_ROW(a, planes, 0, block_row * BLOCK_H + (STARTS_GREEN(a) ? UPSIDE_DOWN(y) : y));

  EACH_COLUMN (x, MOSAIC_REACH)
    AROUND(samples, y, x) = LANES(TO_FLOAT)(LANES(load_sample)(a, access, row, 0, block, x));
}

INLINE void LANES(find_differences)(const AreaLanes *samples, int y, AreaLanes *differences)
{
  EACH_COLUMN (x, 1) {
    FloatLanes row[5], column[5];
    UNROLLED (t, 0, 5) {
      row[t] = AROUND(samples, y, x + t - 2);
      column[t] = AROUND(samples, y + t - 2, x);
    }
    if (IS_COLOURED(y, x))
      AROUND(differences, y, x) = LANES(difference_from_green)(row, column);
  }
}

INLINE void LANES(read_area)(constant Arguments *a, const Planes *planes, Access access, int block, int block_row,
                             AreaLanes *samples, AreaLanes *differences)
{
  WRITTEN_OUT(y, -AREA_TOP - MOSAIC_REACH, BLOCK_H + MOSAIC_REACH,
              LANES(read_samples)(a, planes, access, block, block_row, y, samples));
  WRITTEN_OUT(y, -AREA_TOP - 1, BLOCK_H + 1, LANES(find_differences)(samples, y, differences));
}

#define MEAN_IN_ROW(area, y, x) LANES(mean_of)(AROUND(area, y, (x)-1), AROUND(area, y, (x) + 1))
#define MEAN_IN_COLUMN(area, y, x) LANES(mean_of)(AROUND(area, (y)-1, x), AROUND(area, (y) + 1, x))

INLINE void LANES(complete_pixel)(const AreaLanes *samples, const AreaLanes *differences, int y, int x,
                                  FloatLanes *pixel)
{
  FloatLanes sample = AROUND(samples, y, x);

  if (IS_COLOURED(y, x)) {
    FloatLanes left = MEAN_IN_COLUMN(differences, y, x - 1), right = MEAN_IN_COLUMN(differences, y, x + 1);
    LANES(complete_coloured)(sample, AROUND(differences, y, x), left, right, pixel);
  } else {
    LANES(complete_green)(sample, MEAN_IN_ROW(differences, y, x), MEAN_IN_COLUMN(differences, y, x), pixel);
  }
}

/* One row of the windows, the right way up. */
INLINE void LANES(complete_row)(constant Arguments *a, const AreaLanes *samples, const AreaLanes *differences, int y,
                                WindowLanes *rgb)
{
  bool has_red = (y & 1) == a->mosaic.red[VERTICAL];

  EACH_COLUMN (x, 0) {
    FloatLanes upright[3], turned[3], pixel[3];
    LANES(complete_pixel)(samples, differences, y, x, upright);
    LANES(complete_pixel)(samples, differences, UPSIDE_DOWN(y), x, turned);
    UNROLLED (c, 0, 3)
      pixel[c] = STARTS_GREEN(a) ? turned[c] : upright[c];
    AT(&rgb[0], y, x) = has_red ? pixel[0] : pixel[2];
    AT(&rgb[1], y, x) = pixel[1];
    AT(&rgb[2], y, x) = has_red ? pixel[2] : pixel[0];
  }
}

/* For chroma down, as with any other input. Only single blocks meet the left and right edges. */
INLINE void LANES(repeat_edges)(constant Arguments *a, int block, int block_row, WindowLanes *window)
{
  int rows = a->out_height - block_row * BLOCK_H;

  UNROLLED (y, -DOWN_TOP, BLOCK_H) {
    EACH_COLUMN (x, 0) {
      FloatLanes own = AT(window, y, x), inner = AT(window, MAX_OF(y - 1, 0), x);
      AT(window, y, x) = (y < 0 ? block_row == 0 : OUT_FACTOR_Y > 1 && y >= rows) ? inner : own;
    }
  }
#if LANE_COUNT == 1
  int columns = a->out_width - block * BLOCK_W;
  UNROLLED (y, -DOWN_TOP, BLOCK_H) {
    EACH_COLUMN (x, 0) {
      FloatLanes own = AT(window, y, x), inner = AT(window, y, MAX_OF(x - 1, 0));
      AT(window, y, x) = (x < 0 ? block == 0 : x >= columns) ? inner : own;
    }
  }
#endif
}

INLINE void LANES(demosaic_block)(constant Arguments *a, const Planes *planes, int block, int block_row,
                                  WindowLanes *rgb)
{
  AreaLanes samples, differences;

  /* The access is a constant in each call, so that each kind gets straight code of its own. */
  if (input_access(a, planes, block, BLOCKS_LEFT, BLOCKS_RIGHT) == ACCESS_BYTES)
    LANES(read_area)(a, planes, ACCESS_BYTES, block, block_row, &samples, &differences);
  else
    LANES(read_area)(a, planes, ACCESS_WORDS, block, block_row, &samples, &differences);
  WRITTEN_OUT(y, -DOWN_TOP, BLOCK_H, LANES(complete_row)(a, &samples, &differences, y, rgb));
  WRITTEN_OUT(c, 0, 3, LANES(repeat_edges)(a, block, block_row, &rgb[c]));
}
