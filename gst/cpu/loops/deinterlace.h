/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loop that makes a missing row of a field. Part of loops.c. */
#pragma once

#include "vectors.h"

typedef gint Level;
#include "kernels/operations/deinterlace.h"

/* The compiler vectorises this, in 16-bit lanes for bytes, as long as `size` and `known` are constants. */
INLINE void make_missing_words(void *restrict to, const GstClcscMissingRow *given, gint size, FieldsKnown known)
{
  const guint8 *rows[FIELDS_READ][2 * MOST_REACH + 1];
  gssize width = GST_ROUND_UP_N((gssize)given->bytes, GST_CLCSC_CACHE_LINE) / size;
  gint max_code = size == 1 ? (guint8)given->max_code : (guint16)given->max_code;

  EACH_TAP (field, row)
    rows[field][row + MOST_REACH] =
        given->fields[field] +
        (gssize)given->stride * stored_row_of(given->y + row, given->stored_rows, given->single, given->rows);
  for (gssize x = 0; x < width; x++) {
    Column column;
    EACH_TAP (field, row)
      TAP(&column, field, row) =
          size == 1 ? rows[field][row + MOST_REACH][x] : ((const guint16 *)rows[field][row + MOST_REACH])[x];
    Level made = make_missing_sample(&column, known, max_code);
    if (size == 1)
      ((guint8 *)to)[x] = (guint8)made;
    else
      ((guint16 *)to)[x] = (guint16)made;
  }
}

INLINE void make_missing_row_of(void *restrict to, const GstClcscMissingRow *given, gint size)
{
  if (given->known == KNOWS_BOTH_SIDES)
    make_missing_words(to, given, size, KNOWS_BOTH_SIDES);
  else if (given->known == KNOWS_ONE_SIDE)
    make_missing_words(to, given, size, KNOWS_ONE_SIDE);
  else if (given->known == KNOWS_ONE_FRAME)
    make_missing_words(to, given, size, KNOWS_ONE_FRAME);
  else
    make_missing_words(to, given, size, KNOWS_ONE_FIELD);
}

static void make_missing_row(void *restrict to, const GstClcscMissingRow *given)
{
  if (given->word_bytes == 1)
    make_missing_row_of(to, given, 1);
  else
    make_missing_row_of(to, given, 2);
}
