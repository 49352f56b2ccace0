/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The other order of the scaler's axes, for a picture that gets much narrower and much taller. The usual order would
 * first make it as tall while it is still as wide.
 *
 *   input rows -(kernel scale_horizontal_first)-> scratch rows -(scale_scratch_vertically)-> line
 *
 * The scratch buffer has a picture for each component on each of the output's grids. Those are small, so every device
 * runs this same plain code.
 */

INLINE long scratch_row(constant Arguments *a, bool to_chroma, int c, int y)
{
  return ((to_chroma * LINE_COMPONENTS + c) * (long)a->in[0].rows + y) * a->scratch_line;
}

/* Sample `x` of the filter's, for the components that share an input grid. */
INLINE void filter_input_row(constant Arguments *a, const Planes *planes, global const int *tables,
                             constant FilterArguments *filter, bool from_chroma, int x, int y, float *pixel)
{
  global const float *weights = (global const float *)tables + filter->weights;

  for (int start = 0; start < filter->taps; start += TAPS_PER_SUM) {
    float part[4] = {0.0F, 0.0F, 0.0F, 0.0F};
    ROLLED
    for (int t = start; t < min(filter->taps, start + TAPS_PER_SUM); t++)
      UNROLLED (c, 0, LINE_COMPONENTS)
        if (FROM_CHROMA_GRID(c) == from_chroma)
          part[c] +=
              (float)load_by_bytes(a, input_row(a, planes, PLANE_OF(IN, c), y), c, 0, tables[filter->firsts + x] + t) *
              weights[HORIZONTAL_WEIGHT(x, t, filter->taps)];
    UNROLLED (c, 0, LINE_COMPONENTS)
      pixel[c] += part[c];
  }
}

/* The work-items share the columns of each row of input, for each of the output's grids. */
kernel void scale_horizontal_first(FRAME_PARAMETERS, global const int *tables, global float *scratch)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int y = (int)get_global_id(1), to_chroma = (int)get_global_id(2), line_row = to_chroma * BLOCK_H;

  UNROLLED (from_chroma, 0, 1 + IN_SUBSAMPLED) {
    constant FilterArguments *filter = &a->horizontal_filters[from_chroma].at[to_chroma];
    if (!needs_grid(a, line_row, from_chroma) || y >= a->in[PLANE_OF(IN, from_chroma)].rows)
      continue;
    for (int x = (int)get_global_id(0); x < filter->count; x += (int)get_global_size(0)) {
      float pixel[4] = {0.0F, 0.0F, 0.0F, 0.0F};
      filter_input_row(a, &planes, tables, filter, from_chroma, x, y, pixel);
      UNROLLED (c, 0, LINE_COMPONENTS)
        if (FROM_CHROMA_GRID(c) == from_chroma && needs_line(a, line_row, c))
          scratch[scratch_row(a, to_chroma, c, y) + filter->start + x] = between_filters_x1(a, pixel, c);
    }
  }
}

/* Sample `x` of a line. The picture grows on this axis, so the filter is short. */
INLINE float scale_scratch_vertically(constant Arguments *a, global const float *scratch, Taps taps, int line_row,
                                      int c, int x)
{
  float sum = 0.0F;

  ROLLED
  for (int t = 0; t < taps.count; t++)
    sum += scratch[scratch_row(a, TO_CHROMA_GRID(line_row), c, taps.first + t) + x] * taps.weights[t];
  return sum;
}
