/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes pixels through the plan's R'G'B' stages: from the input's code values to the R'G'B' that the matrix expects. */

/* A block, with the pixels above and to the left that chroma down reads. */
#define RGB_COLUMNS (DOWN_LEFT + BLOCK_W)
#define RGB_PIXELS ((DOWN_TOP + BLOCK_H) * RGB_COLUMNS)

/* Alpha comes along only if a stage reads it. */
#define PIXEL_COMPONENTS (3 + STAGES_READ_ALPHA)

/* Vectors go through a stage in pairs, so there is room for an even number. */
#define PixelsLanes LANES(Pixels)
typedef struct {
  FloatLanes at[PIXEL_COMPONENTS][RGB_PIXELS + (LANE_COUNT > 1) * RGB_PIXELS % 2];
} PixelsLanes;

#undef RUN_ON_PIXELS
#if LANE_COUNT == 1
#include "maths.h"
#include "rgb.h"
#include "hdr.h"
#include "alpha.h"

#define RUN_ON_PIXELS(function, parameters)                                                                            \
  EACH_PIXEL (i, count) {                                                                                              \
    float rgb[4] = {0.0F};                                                                                             \
    UNROLLED (c, 0, PIXEL_COMPONENTS)                                                                                  \
      rgb[c] = pixels->at[c][i];                                                                                       \
    function##_x1(parameters, rgb);                                                                                    \
    UNROLLED (c, 0, 3)                                                                                                 \
      pixels->at[c][i] = rgb[c];                                                                                       \
  }
#else
#undef LANE_COUNT
#define LANE_COUNT 8_twice
#include "../lanes/float16.cl"
#include "maths.h"
#include "rgb.h"
#include "hdr.h"
#include "alpha.h"
#undef LANE_COUNT
#define LANE_COUNT 8

#define RUN_ON_PIXELS(function, parameters)                                                                            \
  EACH_PIXEL (i, (count + 1) / 2) {                                                                                    \
    float16 rgb[4] = {(float16)0.0F};                                                                                  \
    UNROLLED (c, 0, PIXEL_COMPONENTS)                                                                                  \
      rgb[c] = vload16(i, (float *)pixels->at[c]);                                                                     \
    function##_x8_twice(parameters, rgb);                                                                              \
    UNROLLED (c, 0, 3)                                                                                                 \
      vstore16(rgb[c], i, (float *)pixels->at[c]);                                                                     \
  }
#endif

#if BY_ROWS
#define EACH_PIXEL(i, count)                                                                                           \
  ROLLED                                                                                                               \
  for (int i = 0; i < (count); i++)
#else
#define EACH_PIXEL(i, count)                                                                                           \
  UNROLLED (i, 0, RGB_PIXELS)                                                                                          \
    if (i < (count))
#endif

/* One stage does all the pixels before the next begins: a CPU overlaps only operations that are near each other. */
#define RUN_STAGE(name, function)                                                                                      \
  if (stage >= first && stage < end) {                                                                                 \
    RUN_ON_PIXELS(function, &a->rgb.name)                                                                              \
  }                                                                                                                    \
  stage++;

/* The stages from `first` to before `end`, on up to RGB_PIXELS pixels. */
CALLED_ON_CPUS void LANES(run_rgb_stages)(constant Arguments *restrict a, PixelsLanes *restrict pixels, int count,
                                          int first, int end)
{
  int stage = 0;

  PLANNED_RGB_STAGES(RUN_STAGE)
}

#define PIXEL_IN(window, i) AT(window, (i) / RGB_COLUMNS - DOWN_TOP, (i) % RGB_COLUMNS - DOWN_LEFT)

/* All the stages. Grey starts with no chroma. */
INLINE void LANES(run_rgb_stages_on_block)(constant Arguments *a, WindowLanes *windows)
{
  PixelsLanes pixels = {0};

  UNROLLED (i, 0, RGB_PIXELS)
    UNROLLED (c, 0, MIN_OF(IN_COMPONENTS, PIXEL_COMPONENTS))
      pixels.at[c][i] = PIXEL_IN(&windows[c], i);
  LANES(run_rgb_stages)(a, &pixels, RGB_PIXELS, 0, INT_MAX);
  UNROLLED (i, 0, RGB_PIXELS)
    UNROLLED (c, 0, 3)
      PIXEL_IN(&windows[c], i) = pixels.at[c][i];
}
