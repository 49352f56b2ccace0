/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops that mix neighbouring samples: chroma up, chroma down and scale. Part of loops.c. */
#pragma once

#include "words.h"

#include "kernels/lanes/across.h"

/* In the order of add_tap(). The last batch overlaps the one before. */
INLINE void add_rows(gfloat *to, GstClcscRowSum sum, Reader reader, gint width)
{
  gfloat weights[TAPS_PER_SUM];

  for (gint t = 0; t < sum.count; t++)
    weights[t] = sum.weights[t] * reader.weight;
  for (gssize x = 0, last = width - BATCH_SAMPLES;; x = MIN(x + BATCH_SAMPLES, last), sum.ahead += reader.share_bytes) {
    Floats sums[BATCH];
    UNROLLED (v, 0, BATCH)
      sums[v] = load_samples(reader, sum.rows[0], x, v) * weights[0];
    for (gint t = 1;; t++) {
      if (sum.prefetches >> (t - 1) & 1)
        prefetch((const guint8 *)sum.rows[t - 1] + sum.ahead, reader.share_bytes);
      if (t == sum.count)
        break;
      UNROLLED (v, 0, BATCH)
        sums[v] += load_samples(reader, sum.rows[t], x, v) * weights[t];
    }
    UNROLLED (v, 0, BATCH)
      VECTOR_AT(to + x + v * (gssize)VECTOR_WORDS) = (Bytes)(sums[v] + sum.offset);
    if (x == last)
      return;
  }
}

/* For a processor whose own words are big-endian. */
static void add_rows_by_samples(gfloat *to, const GstClcscRowSum *sum, gint width)
{
  GstClcscWords words = sum->words;

  for (gssize x = 0; x < width; x++) {
    for (gint t = 0; t < sum->count; t++) {
      guint64 word = 0;
      gfloat sample;
      if (words.bytes == 0) {
        sample = ((const gfloat *)sum->rows[t])[x];
      } else {
        memcpy(&word, (const guint8 *)sum->rows[t] + x * words.bytes, (gsize)words.bytes);
        sample = (gfloat)(GUINT64_FROM_LE(word) >> words.shift & ((1U << words.depth) - 1));
      }
      to[x] = LANES(add_tap)(to[x], sample, sum->weights[t], t == 0);
    }
    to[x] += sum->offset;
  }
}

static void add_long_rows(gfloat *to, const GstClcscRowSum *sum, gint width)
{
  UNROLLED (extraction, AS_FLOATS, SHIFT_HIGH_INTS + 1)
    if (extraction_of(sum->words) == (Extraction)extraction)
      add_rows(to, *sum, reader_of(sum, (Extraction)extraction), width);
}

/* Small objects have many such rows. Each is copied to the start of a whole batch. */
static void add_short_rows(gfloat *to, GstClcscRowSum sum, gint width)
{
  gsize size = sum.words.bytes > 0 ? (gsize)sum.words.bytes : sizeof(gfloat);
  guint64 copies[TAPS_PER_SUM][BATCH_SAMPLES];
  const void *rows[TAPS_PER_SUM];
  gfloat sums[BATCH_SAMPLES];

  for (gint t = 0; t < sum.count; t++)
    rows[t] = memcpy(memset(copies[t], 0, size * BATCH_SAMPLES), sum.rows[t], size * (gsize)width);
  sum.rows = rows;
  sum.prefetches = 0;
  add_long_rows(sums, &sum, BATCH_SAMPLES);
  memcpy(to, sums, (gsize)width * sizeof *to);
}

static void filter_rows(gfloat *to, const GstClcscRowSum *sum, gint width)
{
  if (G_BYTE_ORDER == G_BIG_ENDIAN && sum->words.bytes > 0)
    add_rows_by_samples(to, sum, width);
  else if (width < BATCH_SAMPLES)
    add_short_rows(to, *sum, width);
  else
    add_long_rows(to, sum, width);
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

INLINE void scale_with_taps(gfloat *to, const gfloat *from, GstClcscVectorFilter filter, gint taps)
{
  for (gssize i = 0; i < filter.count; i++) {
    GstClcscFilterVector vector = filter.vectors[i];
    const gint *firsts = filter.table + vector.pattern;
    const Floats *weights = (const Floats *)firsts + 1;
    VECTOR_AT(to + i * VECTOR_WORDS) =
        (Bytes)(vector.halves ? halve_across(from + vector.start, (const gfloat *)weights, taps)
                              : scale_across(from + vector.start, firsts, weights, taps, taps > TAPS_PER_SUM));
  }
}

static void scale_horizontally(gfloat *to, const gfloat *from, const GstClcscVectorFilter *filter)
{
  if (filter->taps == TAP_GROUP)
    scale_with_taps(to, from, *filter, TAP_GROUP);
  else
    scale_with_taps(to, from, *filter, filter->taps);
}
