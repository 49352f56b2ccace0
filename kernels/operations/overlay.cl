/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pass that lays overlays over the output. It does the conversion again where they are, with one more operation,
 * and replaces only the samples that they touch. It has one lane. */

/* Whether any pixel that sample (x, y) of component `o` is made from has an overlay. */
INLINE bool is_touched(constant Arguments *a, const Window_x1 *alphas, int o, int y, int x)
{
  bool touched = false;

  if (!IS_CHROMA(o))
    return AT(alphas, y, x) > 0.0F;
  UNROLLED (down, -DOWN_TOP, OUT_FACTOR_Y)
    UNROLLED (across, -DOWN_LEFT, OUT_FACTOR_X)
      touched |= a->vertical.down[3 + down] != 0.0F && a->horizontal.down[3 + across] != 0.0F &&
                 AT(alphas, y * OUT_FACTOR_Y + down, x * OUT_FACTOR_X + across) > 0.0F;
  return touched;
}

/* Takes the other samples from the output, so that the block can be written whole. */
INLINE void keep_untouched(constant Arguments *a, const Planes *planes, int block, int block_row, Codes_x1 *codes)
{
  Window_x1 alphas;

  UNROLLED (y, -DOWN_TOP, BLOCK_H) {
    UNROLLED (x, -DOWN_LEFT, BLOCK_W) {
      float layer[4];
      load_layer(a, planes, block * BLOCK_W + x, block_row * BLOCK_H + y, layer);
      AT(&alphas, y, x) = layer[3];
    }
  }
  UNROLLED (o, 0, OUT_COMPONENTS) {
    int columns = BLOCK_W / FACTOR_X(OUT, o), rows = BLOCK_H / FACTOR_Y(OUT, o);
    UNROLLED (y, 0, BLOCK_H) {
      UNROLLED (x, 0, BLOCK_W) {
        int column = block * columns + x, row = block_row * rows + y;
        if (y >= rows || x >= columns || column * FACTOR_X(OUT, o) >= a->out_width ||
            row >= a->out[PLANE_OF(OUT, o)].rows)
          continue;
        if (!is_touched(a, &alphas, o, y, x))
          codes->at[o][y][x] = SAMPLE_AT(OUT, output_row(a, planes, PLANE_OF(OUT, o), row), o, (uint)column);
        else if (o == ALPHA)
          codes->at[o][y][x] = alpha_under_overlays(clamp_code_x1(codes->at[o][y][x], MAX_CODE(OUT, o)),
                                                    MAX_CODE(OUT, o), AT(&alphas, y, x));
      }
    }
  }
}
