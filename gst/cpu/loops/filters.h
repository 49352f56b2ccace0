/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops that mix neighbouring samples: chroma up, chroma down and scale. Part of loops.c. */
#pragma once

#include "vectors.h"

#include "kernels/lanes/across.h"

/* How samples are taken from their words. One that is masked where it lies is too large by a power of two, which its
 * weight then makes up for exactly. The highest bit of an int is its sign, so a sample that has it must be shifted. */
typedef enum { AS_FLOATS, AS_BYTES, MASK_SHORTS, MASK_INTS, SHIFT_INTS, SHIFT_LOW_INTS, SHIFT_HIGH_INTS } Extraction;

INLINE gssize word_bytes(Extraction extraction)
{
  return extraction == AS_BYTES ? 1 : extraction == MASK_SHORTS ? 2 : extraction >= SHIFT_LOW_INTS ? 8 : 4;
}

#define ALTERNATE(i, odd) (2 * (i) + (odd))

INLINE Floats load_samples(const guint8 *from, Extraction extraction, gint shift, gint mask)
{
  if (extraction == AS_FLOATS)
    return FLOATS_AT(from);
  Ints words =
      extraction <= MASK_SHORTS       ? load_as_ints(from, (gint)word_bytes(extraction))
      : extraction == SHIFT_LOW_INTS  ? (Ints)PICK_WORDS(VECTOR_AT(from), VECTOR_AT(from + VECTOR_BYTES), ALTERNATE, 0)
      : extraction == SHIFT_HIGH_INTS ? (Ints)PICK_WORDS(VECTOR_AT(from), VECTOR_AT(from + VECTOR_BYTES), ALTERNATE, 1)
                                      : (Ints)VECTOR_AT(from);

  return __builtin_convertvector(
      extraction == AS_BYTES ? words : (extraction >= SHIFT_INTS ? words >> shift : words) & mask, Floats);
}

/* In the order of add_tap(). The last batch overlaps the one before. */
INLINE void add_rows(gfloat *to, GstClcscRowSum sum, Extraction extraction, gint width)
{
  gboolean in_place = extraction == MASK_SHORTS || extraction == MASK_INTS;
  gint shift = sum.words.shift % 32, mask = ((1 << sum.words.depth) - 1) << (in_place ? shift : 0);
  gssize size = word_bytes(extraction);
  gfloat weights[TAPS_PER_SUM];

  for (gint t = 0; t < sum.count; t++)
    weights[t] = in_place ? sum.weights[t] / (gfloat)(1 << shift) : sum.weights[t];
  for (gssize x = 0, last = width - BATCH_SAMPLES;; x = MIN(x + BATCH_SAMPLES, last)) {
    const guint8 *from = (const guint8 *)sum.rows[0] + x * size;
    Floats sums[BATCH];
    UNROLLED (v, 0, BATCH)
      sums[v] = load_samples(from + v * size * VECTOR_WORDS, extraction, shift, mask) * weights[0];
    for (gint t = 1;; t++) {
      if (sum.prefetches >> (t - 1) & 1)
        prefetch(from + sum.ahead, (gint)size * BATCH_SAMPLES);
      if (t == sum.count)
        break;
      from = (const guint8 *)sum.rows[t] + x * size;
      UNROLLED (v, 0, BATCH)
        sums[v] += load_samples(from + v * size * VECTOR_WORDS, extraction, shift, mask) * weights[t];
    }
    UNROLLED (v, 0, BATCH)
      VECTOR_AT(to + x + v * (gssize)VECTOR_WORDS) = (Bytes)(sums[v] + sum.offset);
    if (x == last)
      return;
  }
}

/* For rows that are shorter than a batch. */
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

static void filter_rows(gfloat *to, const GstClcscRowSum *sum, gint width)
{
  GstClcscWords words = sum->words;

  if (width < BATCH_SAMPLES || (G_BYTE_ORDER == G_BIG_ENDIAN && words.bytes > 0))
    add_rows_by_samples(to, sum, width);
  else if (words.bytes == 0)
    add_rows(to, *sum, AS_FLOATS, width);
  else if (words.bytes == 1)
    add_rows(to, *sum, AS_BYTES, width);
  else if (words.bytes == 2)
    add_rows(to, *sum, MASK_SHORTS, width);
  else if (words.bytes == 4 && words.shift + words.depth < 32)
    add_rows(to, *sum, MASK_INTS, width);
  else if (words.bytes == 4)
    add_rows(to, *sum, SHIFT_INTS, width);
  else if (words.shift < 32)
    add_rows(to, *sum, SHIFT_LOW_INTS, width);
  else
    add_rows(to, *sum, SHIFT_HIGH_INTS, width);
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
