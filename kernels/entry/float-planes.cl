/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels for a frame that has both R'G'B' stages and the scaler. Those stages need whole pixels, so the picture
 * goes through planes of floats on the luma grid. The first kernel is the usual scaler. It crops, and takes chroma up.
 *
 *   scaling first   input -(scale)-> floats[0] = floats[2]
 *   otherwise       input -(scale, to the same size)-> floats[0] -(map_planes)-> floats[0]
 *                         -(scale_planes)-> floats[1] -(scale_planes)-> floats[2]
 *   and then        floats[2] -(map_planes)-> floats[2] -(finish_planes)-> output
 *
 * On a CPU a work-item does a row. The kernels that take `pass` have the scaler's parameters, and no use for `scratch`.
 */

#if BY_ROWS
#define EACH_RUN(run, columns) for (int run = 0; run * LANE_COUNT < (columns); run++)
#else
#define EACH_RUN(run, columns) for (int run = (int)get_global_id(0), once = run < (columns); once; once = false)
#endif

/* A CPU's work-item takes as many runs at a time as the stages have room for. */
#define RUNS_AT_ONCE (BY_ROWS ? RGB_PIXELS : 1)

/* In place: the stages before the scaling on floats[0], or those after it on floats[2]. */
kernel void map_planes(FRAME_PARAMETERS, global const int *tables, global const float *scratch, int pass)
{
  FloatPlanes floats = a->floats[pass];
  int first = pass == 0 ? 0 : a->stages_before_scaling, end = pass == 0 ? a->stages_before_scaling : INT_MAX;
  int y = (int)get_global_id(1), runs = y < floats.rows ? (floats.columns + LANE_COUNT - 1) / LANE_COUNT : 0;

  for (int run = (int)get_global_id(0); run < runs; run = BY_ROWS ? run + RUNS_AT_ONCE : runs) {
    int count = min(RUNS_AT_ONCE, runs - run);
    PixelsLanes pixels = {0};
    EACH_PIXEL (i, count)
      UNROLLED (c, 0, PIXEL_COMPONENTS)
        pixels.at[c][i] = LANES(LOAD_RUN)(run + i, FLOAT_ROW(global, out0, floats, c, y));
    LANES(run_rgb_stages)(a, &pixels, count, first, end);
    EACH_PIXEL (i, count)
      UNROLLED (c, 0, 3)
        LANES(STORE_RUN)(pixels.at[c][i], run + i, FLOAT_ROW(global, out0, floats, c, y));
  }
}

INLINE void scale_planes_vertically(constant Arguments *a, global const int *tables, global uchar *buffer,
                                    FloatPlanes from, FloatPlanes to, int c, int y)
{
  constant FilterArguments *filter = &a->vertical_filters[0].at[0];
  global const float *weights = (global const float *)tables + filter->weights + y * filter->taps;
  global const float *first_row = FLOAT_ROW(global, buffer, from, c, tables[filter->firsts + y]);

  EACH_RUN (run, to.columns) {
    FloatLanes sum = 0.0F;
    ROLLED
    for (int t = 0; t < filter->taps; t++)
      sum += LANES(LOAD_RUN)(run, first_row + (long)t * from.pitch) * weights[t];
    LANES(STORE_RUN)(sum, run, FLOAT_ROW(global, buffer, to, c, y));
  }
}

INLINE void scale_planes_horizontally(constant Arguments *a, global const int *tables, global uchar *buffer,
                                      FloatPlanes from, FloatPlanes to, int c, int y)
{
  constant FilterArguments *filter = &a->horizontal_filters[0].at[0];
  global const float *weights = (global const float *)tables + filter->weights,
                     *row = FLOAT_ROW(global, buffer, from, c, y);

  EACH_RUN (run, to.columns) {
    IntLanes firsts = LANES(LOAD_RUN)(run, tables + filter->firsts), x = run * LANE_COUNT + LANES(LANE_INDEX);
    FloatLanes sum = 0.0F;
    ROLLED
    for (int t = 0; t < filter->taps; t++) {
      IntLanes column = LANES(clamp_code)(firsts + t, from.columns - 1), place = HORIZONTAL_WEIGHT(x, t, filter->taps);
      sum += LANES(GATHER)(row, column) * LANES(GATHER)(weights, place);
    }
    LANES(STORE_RUN)(sum, run, FLOAT_ROW(global, buffer, to, c, y));
  }
}

/* From floats[pass] to the next. */
kernel void scale_planes(FRAME_PARAMETERS, global const int *tables, global const float *scratch, int pass)
{
  FloatPlanes from = a->floats[pass], to = a->floats[pass + 1];
  int y = (int)get_global_id(1), c = (int)get_global_id(2);

  if (y >= to.rows)
    return;
  if ((pass == 0) == (a->scaling == SCALING_HORIZONTAL_FIRST))
    scale_planes_horizontally(a, tables, out0, from, to, c, y);
  else
    scale_planes_vertically(a, tables, out0, from, to, c, y);
}

kernel void finish_planes(FRAME_PARAMETERS)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  int block_row = (int)get_global_id(1);

#if BY_ROWS
  Span span = vector_span(a->out_width, FLOAT_LANES, 0, SPILL_BLOCKS);
  EACH_VECTOR (block, span)
    finish_planes_block_x8(a, &planes, block, block_row);
  EACH_SINGLE (block, span, output_blocks(a))
    finish_planes_block_x1(a, &planes, block, block_row);
#else
  if ((int)get_global_id(0) < output_blocks(a) && block_row * BLOCK_H < a->out_height)
    finish_planes_block_x1(a, &planes, (int)get_global_id(0), block_row);
#endif
}
