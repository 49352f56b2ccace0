/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pass that lays overlays over the output. It does the conversion again where they are, with one more operation,
 * and replaces only the samples that they touch. It has one lane. */

/* A bit for each pixel of row `y` that a block's samples are made from, which is set if it has an overlay. */
INLINE uint find_covered(constant Arguments *a, const Planes *planes, int block, int y)
{
  uint covered = 0;

  ROLLED
  for (int x = -DOWN_LEFT; x < BLOCK_W; x++)
    covered |= (uint)(layer_alpha(a, planes, block * BLOCK_W + x, y) > 0.0F) << (x + DOWN_LEFT);
  return covered;
}

#define IS_COVERED(covered, y, x) ((covered)[(y) + DOWN_TOP] >> ((x) + DOWN_LEFT) & 1)

/* Whether any pixel that sample (x, y) of component `o` is made from has an overlay. */
INLINE bool is_touched(constant Arguments *a, const uint *covered, int o, int y, int x)
{
  bool touched = false;

  if (!IS_CHROMA(o))
    return IS_COVERED(covered, y, x);
  UNROLLED (down, -DOWN_TOP, OUT_FACTOR_Y)
    UNROLLED (across, -DOWN_LEFT, OUT_FACTOR_X)
      touched |= a->vertical.down[3 + down] != 0.0F && a->horizontal.down[3 + across] != 0.0F &&
                 IS_COVERED(covered, y * OUT_FACTOR_Y + down, x * OUT_FACTOR_X + across);
  return touched;
}

INLINE void keep_component(constant Arguments *a, const Planes *planes, const uint *covered, int o, int block,
                           int block_row, Codes_x1 *codes)
{
  int columns = BLOCK_W / FACTOR_X(OUT, o), rows = BLOCK_H / FACTOR_Y(OUT, o);

  UNROLLED (y, 0, BLOCK_H) {
    UNROLLED (x, 0, BLOCK_W) {
      int column = block * columns + x, row = block_row * rows + y;
      if (o >= OUT_COMPONENTS || y >= rows || x >= columns || column * FACTOR_X(OUT, o) >= a->out_width ||
          row >= a->out[PLANE_OF(OUT, o)].rows)
        continue;
      if (!is_touched(a, covered, o, y, x))
        codes->at[o][y][x] = SAMPLE_AT(OUT, output_row(a, planes, PLANE_OF(OUT, o), row), o, (uint)column);
      else if (o == ALPHA)
        codes->at[o][y][x] = alpha_under_overlays(clamp_code_x1(codes->at[o][y][x], MAX_CODE(OUT, o)), MAX_CODE(OUT, o),
                                                  layer_alpha(a, planes, column, row));
    }
  }
}

/* Takes the other samples from the output, so that the block can be written whole. */
INLINE void keep_untouched(constant Arguments *a, const Planes *planes, int block, int block_row, Codes_x1 *codes)
{
  uint covered[DOWN_TOP + BLOCK_H];

  UNROLLED (y, -DOWN_TOP, BLOCK_H)
    covered[y + DOWN_TOP] = find_covered(a, planes, block, block_row * BLOCK_H + y);
  keep_component(a, planes, covered, 0, block, block_row, codes);
  keep_component(a, planes, covered, 1, block, block_row, codes);
  keep_component(a, planes, covered, 2, block, block_row, codes);
  keep_component(a, planes, covered, 3, block, block_row, codes);
}
