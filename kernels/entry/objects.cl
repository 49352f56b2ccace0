/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scaler for many objects at once, from the input's planes to the slots of a tensor. A work-item makes one pixel of
 * one slot, and turns the picture as it reads it. The taps are added in the order of the other scaler's. */

#define SCALED_COMPONENTS (OPERATIONS_READ_ALPHA ? 4 : MIN_OF(IN_COMPONENTS, 3))

/* The components on the input's chroma grid, or else those on its luma grid. */
#define EACH_COMPONENT(c, chroma)                                                                                      \
  UNROLLED (c, 0, SCALED_COMPONENTS)                                                                                   \
    if ((IN_SUBSAMPLED && IS_CHROMA(c)) == (chroma))

/* Both filters from one of those grids, at one place of their output. */
typedef struct {
  global const SampledCurve *curve;
  Formula across, down;
  Footprint columns, rows;
} Filter;

INLINE Filter filter_at(global const SampledCurve *curve, global const Formula *formulas, int x, int y)
{
  Filter filter = {curve, formulas[HORIZONTAL], formulas[VERTICAL]};

  filter.columns = footprint_of(&filter.across, curve, x);
  filter.rows = footprint_of(&filter.down, curve, y);
  return filter;
}

#define COLUMN_WEIGHT(filter, tap) weight_of_tap(&(filter)->across, (filter)->curve, &(filter)->columns, tap)
#define ROW_WEIGHT(filter, tap) weight_of_tap(&(filter)->down, (filter)->curve, &(filter)->rows, tap)

/* The sample under a tap of each filter. */
INLINE float read_tap(constant Arguments *a, const Planes *planes, const Filter *filter, int c, int column, int row)
{
  int across = filter->across.origin +
               min(filter->columns.first + column, filter->across.samples - 1) * filter->across.direction;
  int down = filter->down.origin + (filter->rows.first + row) * filter->down.direction;
  int x = a->turn.transposes ? down : across, y = a->turn.transposes ? across : down;

  return (float)SAMPLE_AT(IN, input_row(a, planes, PLANE_OF(IN, c), y), c, (uint)x);
}

/* The numbers up to `count`, in parts of TAPS_PER_SUM. */
#define EACH_PART(start, count)                                                                                        \
  ROLLED                                                                                                               \
  for (int start = 0; start < (count); start += TAPS_PER_SUM)
#define EACH_TAP(tap, start, count, step)                                                                              \
  ROLLED                                                                                                               \
  for (int tap = (start); tap < min(count, (start) + TAPS_PER_SUM); tap += (step))

/* Filters four neighbouring columns down, from tap `column` on. */
INLINE void scale_columns(constant Arguments *a, const Planes *planes, const Filter *filter, bool chroma, int column,
                          float4 *sums)
{
  EACH_COMPONENT (c, chroma)
    sums[c] = 0.0F;
  EACH_PART (start, filter->down.taps) {
    float4 part[4] = {(float4)0.0F};
    EACH_TAP (row, start, filter->down.taps, 1) {
      float weight = ROW_WEIGHT(filter, row);
      EACH_COMPONENT (c, chroma)
        part[c] +=
            (float4)(read_tap(a, planes, filter, c, column, row), read_tap(a, planes, filter, c, column + 1, row),
                     read_tap(a, planes, filter, c, column + 2, row), read_tap(a, planes, filter, c, column + 3, row)) *
            weight;
    }
    EACH_COMPONENT (c, chroma)
      sums[c] += part[c];
  }
}

INLINE void scale_grid(constant Arguments *a, const Planes *planes, const Filter *filter, bool chroma, float *pixel)
{
  float4 sums[4] = {(float4)0.0F};

  EACH_PART (start, filter->across.taps) {
    float4 part[4] = {(float4)0.0F}, columns[4];
    EACH_TAP (t, start, filter->across.taps, TAP_GROUP) {
      float4 weights = (float4)(COLUMN_WEIGHT(filter, t), COLUMN_WEIGHT(filter, t + 1), COLUMN_WEIGHT(filter, t + 2),
                                COLUMN_WEIGHT(filter, t + 3));
      scale_columns(a, planes, filter, chroma, t, columns);
      EACH_COMPONENT (c, chroma)
        part[c] += (columns[c] - (float)CENTRE(c)) * weights;
    }
    EACH_COMPONENT (c, chroma)
      sums[c] += part[c];
  }
  EACH_COMPONENT (c, chroma)
    pixel[c] = SUM_OF_FOUR(sums[c].x, sums[c].y, sums[c].z, sums[c].w);
}

#if HAS_OPERATIONS_BEFORE
/* Chroma up, for pixel (x, y) of the object. */
INLINE void read_chroma(constant Arguments *a, const Planes *planes, global const SampledCurve *curve,
                        global const Object *object, int x, int y, float *pixel)
{
  Filter filter = filter_at(curve, object->chroma, x, y);

  ROLLED
  for (int row = 0; row < filter.down.taps; row++) {
    ROLLED
    for (int column = 0; column < filter.across.taps; column++) {
      float weight = ROW_WEIGHT(&filter, row) * COLUMN_WEIGHT(&filter, column);
      EACH_COMPONENT (c, true)
        pixel[c] += (read_tap(a, planes, &filter, c, column, row) - (float)CENTRE(c)) * weight;
    }
  }
}

/* Each tap is a whole pixel, which has had its chroma taken up and has been through the operations. */
INLINE void scale_pixel(constant Arguments *a, const Planes *planes, global const LutEntry *lut,
                        global const SampledCurve *curve, global const Object *object, int x, int y, float *scaled)
{
  Filter filter = filter_at(curve, object->luma, x, y);

  ROLLED
  for (int row = 0; row < filter.down.taps; row++) {
    float sums[4] = {0.0F};
    ROLLED
    for (int column = 0; column < filter.across.taps; column++) {
      float pixel[4] = {0.0F}, weight = COLUMN_WEIGHT(&filter, column);
      EACH_COMPONENT (c, false)
        pixel[c] = read_tap(a, planes, &filter, c, column, row) - (float)CENTRE(c);
      if (IN_SUBSAMPLED)
        read_chroma(a, planes, curve, object, filter.columns.first + column, filter.rows.first + row, pixel);
      OPERATIONS_BEFORE(RUN_ON_PIXEL)
      UNROLLED (c, 0, 4)
        sums[c] += pixel[c] * weight;
    }
    float weight = ROW_WEIGHT(&filter, row);
    UNROLLED (c, 0, 4)
      scaled[c] += sums[c] * weight;
  }
}
#else
INLINE void scale_pixel(constant Arguments *a, const Planes *planes, global const LutEntry *lut,
                        global const SampledCurve *curve, global const Object *object, int x, int y, float *scaled)
{
  UNROLLED (chroma, 0, 1 + IN_SUBSAMPLED) {
    Filter filter = filter_at(curve, chroma ? object->chroma : object->luma, x, y);
    scale_grid(a, planes, &filter, chroma, scaled);
  }
}
#endif

/* A tensor's samples are aligned to their size. */
INLINE void write_sample(constant Arguments *a, const Planes *planes, int c, int x, int y, int code)
{
  global uchar *to =
      output_row(a, planes, PLANE_OF(OUT, c), y) + x * GROUP_BYTES(OUT, PLANE_OF(OUT, c)) + BIT_IN_GROUP(OUT, c, 0) / 8;

  if (OUT_WORD_BYTES == 4)
    *(global int *)to = code;
  else if (OUT_WORD_BYTES == 2)
    *(global ushort *)to = (ushort)code;
  else
    *to = (uchar)code;
}

/* The operations end with the tensor's own values, so there is no matrix left to apply. */
kernel void scale_objects(FRAME_PARAMETERS, global const SampledCurve *restrict curve)
{
  Planes planes = PLANES_FROM_PARAMETERS;
  global const Object *object = (global const Object *)(curve + 1) + get_global_id(2);
  int x = (int)get_global_id(0), y = (int)get_global_id(1);
  bool in_picture = x >= object->left && x < object->right && y >= object->top && y < object->bottom;
  float pixel[4] = {0.0F};

  if (x >= a->out_width || y >= a->out_height)
    return;
  if (in_picture) {
    scale_pixel(a, &planes, lut, curve, object, x - object->left, y - object->top, pixel);
    OPERATIONS_AFTER(RUN_ON_PIXEL)
  }
  UNROLLED (c, 0, OUT_COMPONENTS) {
    int code = OUT_IS_FLOAT ? as_int(pixel[c]) : clamp_code_x1((int)(pixel[c] + 0.5F), MAX_CODE(OUT, c));
    int border = object->right > 0 ? a->border.at[c] : 0;
    write_sample(a, &planes, c, x, object->slot * OUT_PLANES * a->out_height + y, in_picture ? code : border);
  }
}
