/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads a sum's rows where they lie, as floats. Part of loops.c. */
#pragma once

#include "vectors.h"

/* How samples are taken from their words. One that is masked where it lies is too large by a power of two, which its
 * weight then makes up for exactly. The highest bit of an int is its sign, so a sample that has it must be shifted. */
typedef enum { AS_FLOATS, AS_BYTES, MASK_SHORTS, MASK_INTS, SHIFT_INTS, SHIFT_LOW_INTS, SHIFT_HIGH_INTS } Extraction;

INLINE Extraction extraction_of(GstClcscWords words)
{
  if (words.bytes < 4)
    return words.bytes == 0 ? AS_FLOATS : words.bytes == 1 ? AS_BYTES : MASK_SHORTS;
  if (words.bytes == 4)
    return words.shift + words.depth < 32 ? MASK_INTS : SHIFT_INTS;
  return words.shift < 32 ? SHIFT_LOW_INTS : SHIFT_HIGH_INTS;
}

INLINE gssize word_bytes(Extraction extraction)
{
  return extraction == AS_BYTES ? 1 : extraction == MASK_SHORTS ? 2 : extraction >= SHIFT_LOW_INTS ? 8 : 4;
}

/* What a loop works out once. `extraction` must be a constant. */
typedef struct {
  Extraction extraction;
  gint shift, mask;
  gfloat weight;    /* for every sample, on top of its own */
  gint share_bytes; /* to prefetch with each batch */
} Reader;

INLINE Reader reader_of(const GstClcscRowSum *sum, Extraction extraction)
{
  gint shift = sum->words.shift % 32, kept_shift = extraction == MASK_SHORTS || extraction == MASK_INTS ? shift : 0;

  return (Reader){extraction, shift, ((1 << sum->words.depth) - 1) << kept_shift, 1 / (gfloat)(1 << kept_shift),
                  sum->prefetches ? gst_clcsc_divide_up((gint)word_bytes(extraction) * BATCH_SAMPLES, sum->shares) : 0};
}

#define ALTERNATE(i, odd) (2 * (i) + (odd))

/* Vector `v` of the batch that starts with sample `x`. */
INLINE Floats load_samples(Reader reader, const void *row, gssize x, gssize v)
{
  Extraction extraction = reader.extraction;
  const guint8 *from = (const guint8 *)row + (x + v * VECTOR_WORDS) * word_bytes(extraction);

  if (extraction == AS_FLOATS)
    return FLOATS_AT(from);
  Ints words =
      extraction <= MASK_SHORTS       ? load_as_ints(from, (gint)word_bytes(extraction))
      : extraction == SHIFT_LOW_INTS  ? (Ints)PICK_WORDS(VECTOR_AT(from), VECTOR_AT(from + VECTOR_BYTES), ALTERNATE, 0)
      : extraction == SHIFT_HIGH_INTS ? (Ints)PICK_WORDS(VECTOR_AT(from), VECTOR_AT(from + VECTOR_BYTES), ALTERNATE, 1)
                                      : (Ints)VECTOR_AT(from);

  return __builtin_convertvector(
      extraction == AS_BYTES ? words : (extraction >= SHIFT_INTS ? words >> reader.shift : words) & reader.mask,
      Floats);
}
