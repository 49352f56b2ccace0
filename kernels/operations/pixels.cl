/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs the pass's operations on single pixels. On a CPU, one operation does many pixels before the next begins: a core
 * overlaps only instructions that are near each other. */

/* Alpha comes along only if an operation reads it. Grey starts with no chroma. */
#define PIXEL_COMPONENTS (3 + OPERATIONS_READ_ALPHA)

#define PARAMETERS(index, Parameters) ((constant Parameters *)&a->operations[index])

/* For OPERATIONS_BEFORE or OPERATIONS_AFTER, on the array `pixel`. */
#define RUN_ON_PIXEL(index, Parameters, function, READS)                                                               \
  LANES(function)(PARAMETERS(index, Parameters), pixel ARGUMENTS_FOR_##READS);

#include "functions.h"
#if LANE_COUNT == 1
#include "lut.h"
#endif

/* The values of a pixel: its components, and any layer of overlays. */
#define PIXEL_VALUES (4 + 4 * HAS_OVERLAYS)
#if HAS_OVERLAYS
#include "overlay.h"

#include "../io/overlays.cl"
#endif

#if LANE_COUNT == 8
#undef LANE_COUNT
#define LANE_COUNT 8_twice
#include "../lanes/float16.cl"
#include "functions.h"
#include "lut.h"
#undef LANE_COUNT
#define LANE_COUNT 8

/* The same on `rows`, which point at floats for each component: on the sixteens from `first` to before `end`. */
#define RUN_ON_SIXTEENS(index, Parameters, function, READS)                                                            \
  ROLLED                                                                                                               \
  for (int i = first; i < end; i++) {                                                                                  \
    float16 pixel[4] = {(float16)0.0F};                                                                                \
    UNROLLED (c, 0, PIXEL_COMPONENTS)                                                                                  \
      pixel[c] = vload16(i, rows[c]);                                                                                  \
    function##_x8_twice(PARAMETERS(index, Parameters), pixel ARGUMENTS_FOR_##READS);                                   \
    UNROLLED (c, 0, 3)                                                                                                 \
      vstore16(pixel[c], i, rows[c]);                                                                                  \
  }
#endif

#if !HAS_SCALE
/* A block, with the pixels above and to the left that chroma down reads. */
#define BLOCK_COLUMNS (DOWN_LEFT + BLOCK_W)
#define BLOCK_PIXELS ((DOWN_TOP + BLOCK_H) * BLOCK_COLUMNS)

/* Vectors go through an operation in pairs, so there is room for an even number. */
#define PixelsLanes LANES(Pixels)
typedef struct {
  FloatLanes at[PIXEL_COMPONENTS][BLOCK_PIXELS + (LANE_COUNT > 1) * BLOCK_PIXELS % 2];
} PixelsLanes;

#if BY_ROWS
#define EACH_PIXEL(i)                                                                                                  \
  ROLLED                                                                                                               \
  for (int i = 0; i < BLOCK_PIXELS; i++)
#else
#define EACH_PIXEL(i) UNROLLED (i, 0, BLOCK_PIXELS)
#endif

CALLED_ON_CPUS void LANES(run_operations)(constant Arguments *RESTRICT_ON_CPUS a, const Planes *planes,
                                          global const LutEntry *lut, int block, int block_row,
                                          PixelsLanes *RESTRICT_ON_CPUS pixels)
{
#if LANE_COUNT == 1
  EACH_PIXEL (i) {
    float pixel[PIXEL_VALUES] = {0.0F};
    UNROLLED (c, 0, PIXEL_COMPONENTS)
      pixel[c] = pixels->at[c][i];
#if HAS_OVERLAYS
    load_nearest_layer(a, planes, block * BLOCK_W + i % BLOCK_COLUMNS - DOWN_LEFT,
                       block_row * BLOCK_H + i / BLOCK_COLUMNS - DOWN_TOP, pixel + LAYER);
#endif
    OPERATIONS_AFTER(RUN_ON_PIXEL)
    UNROLLED (c, 0, 3)
      pixels->at[c][i] = pixel[c];
  }
#else
  const int first = 0, end = (BLOCK_PIXELS + 1) / 2;
  float *rows[4];

  UNROLLED (c, 0, PIXEL_COMPONENTS)
    rows[c] = (float *)pixels->at[c];
  OPERATIONS_AFTER(RUN_ON_SIXTEENS)
#endif
}

#define PIXEL_IN(window, i) AT(window, (i) / BLOCK_COLUMNS - DOWN_TOP, (i) % BLOCK_COLUMNS - DOWN_LEFT)

INLINE void LANES(run_operations_on_block)(constant Arguments *a, const Planes *planes, int block, int block_row,
                                           WindowLanes *windows)
{
  PixelsLanes pixels = {0};

  UNROLLED (i, 0, BLOCK_PIXELS)
    UNROLLED (c, 0, MIN_OF(IN_COMPONENTS, PIXEL_COMPONENTS))
      pixels.at[c][i] = PIXEL_IN(&windows[c], i);
  LANES(run_operations)(a, HAS_OVERLAYS ? planes : 0, planes->lut, block, block_row, &pixels);
  UNROLLED (i, 0, BLOCK_PIXELS)
    UNROLLED (c, 0, 3)
      PIXEL_IN(&windows[c], i) = pixels.at[c][i];
}
#endif
