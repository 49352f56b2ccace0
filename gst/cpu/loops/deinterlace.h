/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loop that makes a missing row of a field. Part of loops.c. */
#pragma once

#include "vectors.h"

#include "kernels/io/fields.h"

/* The compiler vectorises plain arithmetic, and does twice as many bytes at a time if it is told that they need only
 * 16 bits. */
typedef gint16 Level_x1_short;
typedef gint Level_x1;
#undef LANE_COUNT
#define LANE_COUNT 1_short
#include "kernels/operations/deinterlace.h"
#undef LANE_COUNT
#define LANE_COUNT 1
#include "kernels/operations/deinterlace.h"

/* `size` and `known` must be constants. */
INLINE void make_missing_words(void *restrict to, const GstClcscMissingRow *given, gint size, FieldsKnown known)
{
  gssize width = GST_ROUND_UP_N((gssize)given->bytes, GST_CLCSC_CACHE_LINE) / size;
  gint max_code = given->max_code;
  struct {
    const void *at[FIELDS_READ][2 * MOST_REACH + 1];
  } rows;

  EACH_TAP (field, row)
    TAP(&rows, field, row) =
        given->fields[field] +
        (gssize)given->stride * stored_row_of(given->y + row, given->stored_rows, given->single, given->rows);
  for (gssize x = 0; size == 1 && x < width; x++) {
    Column_x1_short column;
    EACH_TAP (field, row)
      TAP(&column, field, row) = ((const guint8 *)TAP(&rows, field, row))[x];
    ((guint8 *)to)[x] = (guint8)make_missing_sample_x1_short(&column, known, (gint16)max_code);
  }
  for (gssize x = 0; size == 2 && x < width; x++) {
    Column_x1 column;
    EACH_TAP (field, row)
      TAP(&column, field, row) = ((const guint16 *)TAP(&rows, field, row))[x];
    ((guint16 *)to)[x] = (guint16)make_missing_sample_x1(&column, known, max_code);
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
