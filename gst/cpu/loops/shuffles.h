/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops that only move bytes and bits. Part of loops.c. */
#pragma once

#include "vectors.h"

#if HAS_SIMD
/* The last two arguments are constants where that pays. The last step overlaps the one before. */
INLINE void shuffle_with(const GstClcscShuffleRows *rows, const GstClcscShuffleStep *step, gint units, gint picks,
                         gboolean prefetches)
{
  const guint8 *from[GST_CLCSC_MAX_PICKS];
  gssize unit_bytes[GST_CLCSC_MAX_PICKS], strides[GST_CLCSC_MAX_PICKS], to_stride = rows->to_stride;
  guint8 *row = rows->to;

  for (gint i = 0; i < picks; i++) {
    from[i] = rows->from[step->sources[i]];
    strides[i] = rows->strides[step->sources[i]];
    unit_bytes[i] = step->unit_bytes.from[step->sources[i]];
  }
  for (gssize unit = 0, last = units - step->units, advance = 1; advance > 0; unit += advance) {
    guint8 *to = row + unit * step->unit_bytes.to;
    const gint *window = step->windows;
    const Bytes *table = step->table;
    for (const guint8 *end = to + step->vectors * (gssize)VECTOR_BYTES; to < end; to += VECTOR_BYTES) {
      Bytes vector = *table++;
      for (gint i = 0; i < picks; i++, window++) {
        if (prefetches)
          prefetch(from[i] + *window + strides[i], 1);
        vector |= pick_from_window(from[i] + *window, *table++);
      }
      prefetch(to + to_stride, 1);
      VECTOR_AT(to) = vector;
    }
    advance = MIN(step->units, last - unit);
    for (gint i = 0; i < picks; i++)
      from[i] += advance * unit_bytes[i];
  }
}

static void shuffle(const GstClcscShuffleRows *rows, const GstClcscShuffleStep *step, gint units)
{
  gboolean reads_frame = rows->strides[0] || rows->strides[1] || rows->strides[2] || rows->strides[3];

  UNROLLED (picks, 1, 5)
    UNROLLED (prefetches, 0, 2)
      if (step->picks_in_vector == picks && reads_frame == prefetches)
        shuffle_with(rows, step, units, picks, prefetches);
  if (step->picks_in_vector > 4)
    shuffle_with(rows, step, units, step->picks_in_vector, TRUE);
}
#endif

static void shift_codes(guint16 *restrict codes, const guint16 *restrict factors, gint right, gint width)
{
  for (gssize x = 0; x < width; x++)
    codes[x] = (guint16)((guint16)(codes[x] * (guint)factors[x]) >> (right & 15));
}
