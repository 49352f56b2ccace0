/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops that mix neighbouring samples: chroma up, chroma down and scale. Part of loops.c. */
#pragma once

#include "loops.h"

#include "kernels/arithmetic.h"

enum { ROWS_AT_ONCE = 4, SAMPLES_AT_ONCE = 64 };

/* Adds `count` taps to `to`, or to nothing if the filter `starts` here. */
INLINE void add_rows(gfloat *restrict to, const gfloat *const *rows, const gfloat *weights, gint count, gboolean starts,
                     gfloat offset, gint width)
{
  const gfloat *from[ROWS_AT_ONCE];
  gfloat weight[ROWS_AT_ONCE];

  UNROLLED (t, 0, count) {
    from[t] = rows[t];
    weight[t] = weights[t];
  }
  for (gssize x = 0; x < width; x++) {
    gfloat sum = starts ? 0 : to[x];
    UNROLLED (t, 0, count)
      sum = LANES(add_tap)(sum, from[t][x], weight[t], starts && t == 0);
    to[x] = sum + offset;
  }
}

static void filter_rows(gfloat *restrict to, const GstClcscRowSum *sum, gint width)
{
  gint first = (sum->count - 1) % ROWS_AT_ONCE + 1;
  gfloat offset = first == sum->count ? sum->offset : 0;

  if (first == 1)
    add_rows(to, sum->rows, sum->weights, 1, TRUE, offset, width);
  else if (first == 2)
    add_rows(to, sum->rows, sum->weights, 2, TRUE, offset, width);
  else if (first == 3)
    add_rows(to, sum->rows, sum->weights, 3, TRUE, offset, width);
  else
    add_rows(to, sum->rows, sum->weights, 4, TRUE, offset, width);
  for (gint t = first; t < sum->count; t += ROWS_AT_ONCE)
    add_rows(to, sum->rows + t, sum->weights + t, ROWS_AT_ONCE, FALSE, t + ROWS_AT_ONCE == sum->count ? sum->offset : 0,
             width);
}

/* With `restrict`, Clang carries samples over from one turn to the next, and then cannot vectorise the loop. */
INLINE void upsample_by(gfloat *to, const gfloat *from, ChromaWeights weights, gint factor, gint samples)
{
  for (gssize k = 0; k < samples; k++) {
    UNROLLED (phase, 0, factor) {
      const gfloat *weight = weights.up[phase].at;
      gfloat sum = LANES(add_tap)(0, from[k], weight[1], true);
      if (UP_READS(-1, phase, factor))
        sum = LANES(add_tap)(sum, from[k - 1], weight[0], false);
      if (UP_READS(1, phase, factor))
        sum = LANES(add_tap)(sum, from[k + 1], weight[2], false);
      to[k * factor + phase] = sum;
    }
  }
}

static void upsample(gfloat *to, const gfloat *from, const ChromaWeights *weights, gint factor, gint samples)
{
  if (factor == 2)
    upsample_by(to, from, *weights, 2, samples);
  else
    upsample_by(to, from, *weights, 4, samples);
}

INLINE void downsample_by(gfloat *restrict to, const gfloat *restrict from, ChromaWeights weights, gint factor,
                          gint samples)
{
  for (gssize k = 0; k < samples; k++) {
    gfloat sum = 0;
    UNROLLED (t, 1 - factor, factor)
      sum = LANES(add_tap)(sum, from[k * factor + t], weights.down[3 + t], t == 1 - factor);
    to[k] = sum;
  }
}

static void downsample(gfloat *restrict to, const gfloat *restrict from, const ChromaWeights *weights, gint factor,
                       gint samples)
{
  if (factor == 2)
    downsample_by(to, from, *weights, 2, samples);
  else
    downsample_by(to, from, *weights, 4, samples);
}

/* The running sums of one sample, which make one short vector. */
INLINE void sum_taps(gfloat *restrict sums, const gfloat *restrict from, const gfloat *restrict weights, gint taps)
{
  gfloat running[TAP_GROUP];

  UNROLLED (i, 0, TAP_GROUP)
    running[i] = LANES(add_tap)(0, from[i], weights[i], true);
  for (gssize t = TAP_GROUP; t < taps; t += TAP_GROUP)
    UNROLLED (i, 0, TAP_GROUP)
      running[i] = LANES(add_tap)(running[i], from[t + i], weights[t + i], false);
  UNROLLED (i, 0, TAP_GROUP)
    sums[i] = running[i];
}

/* Adding up a sample's running sums is a second loop, so that it is vectorised across the samples. */
INLINE void scale_with_taps(gfloat *restrict to, const gfloat *restrict from, GstClcscFilter filter, gint taps)
{
  /* Without `volatile`, compilers vectorise the first loop across the samples too, and load their taps one by one. */
  const volatile gint *firsts = filter.firsts;

  for (gssize first = 0; first < filter.count; first += SAMPLES_AT_ONCE) {
    gssize count = MIN(filter.count - first, SAMPLES_AT_ONCE);
    gfloat sums[SAMPLES_AT_ONCE][TAP_GROUP], part[TAP_GROUP];

    for (gssize x = 0; x < count; x++) {
      const gfloat *samples = from + firsts[first + x], *weights = filter.weights + (first + x) * taps;
      sum_taps(sums[x], samples, weights, MIN(taps, TAPS_PER_SUM));
      for (gint t = TAPS_PER_SUM; t < taps; t += TAPS_PER_SUM) {
        sum_taps(part, samples + t, weights + t, MIN(taps - t, TAPS_PER_SUM));
        UNROLLED (i, 0, TAP_GROUP)
          sums[x][i] += part[i];
      }
    }
    for (gssize x = 0; x < count; x++)
      to[first + x] = SUM_OF_FOUR(sums[x][0], sums[x][1], sums[x][2], sums[x][3]);
  }
}

static void scale_horizontally(gfloat *restrict to, const gfloat *restrict from, const GstClcscFilter *filter)
{
  if (filter->taps == TAP_GROUP)
    scale_with_taps(to, from, *filter, TAP_GROUP);
  else if (filter->taps == 2 * TAP_GROUP)
    scale_with_taps(to, from, *filter, 2 * TAP_GROUP);
  else
    scale_with_taps(to, from, *filter, filter->taps);
}
