/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops that demosaic. Part of loops.c. */
#pragma once

#include "vectors.h"

static void find_differences(gfloat *restrict to, const gfloat *const rows[5], gint count)
{
  const gfloat *const lines[] = {rows[0], rows[1], rows[2], rows[3], rows[4]};

  for (gssize k = 0; k < count; k++) {
    gfloat row[5], column[5];
    UNROLLED (t, 0, 5) {
      row[t] = lines[2][2 * k + t - 2];
      column[t] = lines[t][2 * k];
    }
    to[k] = LANES(difference_from_green)(row, column);
  }
}

INLINE void complete_pairs(gfloat *restrict own, gfloat *restrict green, gfloat *restrict other, GstClcscMosaicRow row)
{
  for (gssize k = 0; k < row.pairs; k++) {
    gfloat left = LANES(mean_of)(row.above[k], row.below[k]);
    gfloat right = LANES(mean_of)(row.above[k + 1], row.below[k + 1]);
    gfloat in_row = LANES(mean_of)(row.differences[k], row.differences[k + 1]), pixels[2][3];
    LANES(complete_coloured)(row.samples[2 * k], row.differences[k], left, right, pixels[0]);
    LANES(complete_green)(row.samples[2 * k + 1], in_row, right, pixels[1]);
    UNROLLED (i, 0, 2) {
      own[2 * k + i] = pixels[i][0];
      green[2 * k + i] = pixels[i][1];
      other[2 * k + i] = pixels[i][2];
    }
  }
}

static void complete_pixels(gfloat *const to[3], const GstClcscMosaicRow *row)
{
  complete_pairs(to[0], to[1], to[2], *row);
}
