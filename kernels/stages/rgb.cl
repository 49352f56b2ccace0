/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes one position of three windows through the plan's R'G'B' stages: from the input's code values to the R'G'B' that
 * the matrix expects. */
#include "rgb.h"

#define RUN_STAGE(name, function) LANES(function)(&a->rgb.name, rgb);

INLINE void LANES(run_rgb_stages)(constant Arguments *a, WindowLanes *windows, int y, int x)
{
  FloatLanes rgb[3];

  UNROLLED (c, 0, 3)
    rgb[c] = c < IN_COMPONENTS ? AT(&windows[c], y, x) : (FloatLanes)0.0F;
  PLANNED_RGB_STAGES(RUN_STAGE)
  UNROLLED (c, 0, 3)
    AT(&windows[c], y, x) = rgb[c];
}
