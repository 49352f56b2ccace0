/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loop that looks pixels up in a 3D LUT. Part of loops.c. */
#pragma once

#include "vectors.h"

typedef gfloat Entry
    __attribute__((vector_size(LUT_ENTRY_FLOATS * sizeof(gfloat)), aligned(sizeof(gfloat)), may_alias));

/* This is look_up_3d(), with the same bits. A compiler would gather each float of that by itself, and loading whole
 * entries is several times as fast. */
static void look_up_in_cube(gfloat *restrict r, gfloat *restrict g, gfloat *restrict b, LutStage stage,
                            const Entry *lut, gssize width)
{
  for (gssize first = 0; first < width; first += BATCH_SAMPLES) {
    gint corners[4][BATCH_SAMPLES];
    gfloat weights[4][BATCH_SAMPLES], sums[BATCH_SAMPLES * LUT_ENTRY_FLOATS];

    for (gssize x = 0; x < BATCH_SAMPLES; x++) {
      gint corner[4];
      gfloat weight[4];
      LANES(find_tetrahedron)(&stage, (gfloat[]){r[first + x], g[first + x], b[first + x]}, corner, weight);
      UNROLLED (i, 0, 4) {
        corners[i][x] = corner[i];
        weights[i][x] = weight[i];
      }
    }
    for (gssize x = 0; x < BATCH_SAMPLES; x++) {
      Entry sum = lut[corners[0][x]] * weights[0][x];
      UNROLLED (i, 1, 4)
        sum += lut[corners[i][x]] * weights[i][x];
      ((Entry *)sums)[x] = sum;
    }
    for (gssize x = 0; x < BATCH_SAMPLES; x++) {
      r[first + x] = sums[LUT_ENTRY_FLOATS * x];
      g[first + x] = sums[LUT_ENTRY_FLOATS * x + 1];
      b[first + x] = sums[LUT_ENTRY_FLOATS * x + 2];
    }
  }
}
