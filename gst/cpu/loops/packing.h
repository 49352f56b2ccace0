/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops between a format's bytes and its code values. Part of loops.c. */
#pragma once

#include "loops.h"

#include "kernels/arithmetic.h"
#include <string.h>

/* A little-endian word of 1, 2, 4 or 8 bytes, at any address. */
INLINE guint64 load_word(const guint8 *from, gint size)
{
  guint16 two;
  guint32 four;
  guint64 eight;

  switch (size) {
  case 1:
    return *from;
  case 2:
    memcpy(&two, from, 2);
    return GUINT16_FROM_LE(two);
  case 4:
    memcpy(&four, from, 4);
    return GUINT32_FROM_LE(four);
  default:
    memcpy(&eight, from, 8);
    return GUINT64_FROM_LE(eight);
  }
}

INLINE void store_word(guint8 *to, gint size, guint64 word)
{
  if (size == 1)
    *to = (guint8)word;
  else if (size == 2)
    memcpy(to, &(guint16){GUINT16_TO_LE((guint16)word)}, 2);
  else if (size == 4)
    memcpy(to, &(guint32){GUINT32_TO_LE((guint32)word)}, 4);
  else
    memcpy(to, &(guint64){GUINT64_TO_LE(word)}, 8);
}

INLINE void unpack_words(gfloat *restrict to, const guint8 *restrict row, gint size, gint shift, gint max_code,
                         gint centre, gint width)
{
  for (gssize x = 0; x < width; x++) {
    guint64 word = load_word(row + x * size, size);
    /* A shift of 64 bits would halve the lanes. */
    guint32 code = size == 8 ? (guint32)(word >> shift) : (guint32)word >> shift;
    to[x] = (gfloat)((gint)(code & (guint32)max_code) - centre);
  }
}

/* Any layout, a sample at a time. */
INLINE void unpack_groups(gfloat *restrict to, const guint8 *restrict row, GstClcscSampleLayout layout, gint size,
                          gint centre, gint width)
{
  for (gint k = 0; k < layout.count; k++) {
    const guint8 *word = row + (gssize)(layout.bits[k] / (8 * size)) * size;
    gint shift = layout.bits[k] % (8 * size);
    for (gssize x = k; x < width; x += layout.count, word += layout.step)
      to[x] = (gfloat)((gint)(load_word(word, size) >> shift & (guint)layout.max_code) - centre);
  }
}

static void unpack(gfloat *to, const guint8 *row, const GstClcscSampleLayout *layout, gint centre, gint width)
{
  gint size = gst_clcsc_samples_are_words(layout) ? layout->step : 0, shift = layout->bits[0],
       max_code = layout->max_code;

  if (size == 1)
    unpack_words(to, row, 1, shift, max_code, centre, width);
  else if (size == 2)
    unpack_words(to, row, 2, shift, max_code, centre, width);
  else if (size == 4)
    unpack_words(to, row, 4, shift, max_code, centre, width);
  else if (size == 8)
    unpack_words(to, row, 8, shift, max_code, centre, width);
  else if (layout->word_bytes == 4)
    unpack_groups(to, row, *layout, 4, centre, width);
  else
    unpack_groups(to, row, *layout, layout->word_bytes, centre, width);
}

INLINE void pack_words(guint8 *restrict to, const guint8 *restrict others, const GstClcscCodes *components, gint count,
                       gint size)
{
  const gint *codes[4];
  gint shifts[4], max_codes[4], width = components->width;

  UNROLLED (c, 0, count) {
    codes[c] = components[c].at;
    shifts[c] = components[c].layout.bits[0];
    max_codes[c] = components[c].layout.max_code;
  }
  for (gssize x = 0; x < width; x++) {
    guint64 word = load_word(others + x * size, size);
    UNROLLED (c, 0, count) {
      guint32 code = (guint32)LANES(clamp_code)(codes[c][x], max_codes[c]);
      word = size == 8 ? word | (guint64)code << shifts[c] : (guint32)word | code << shifts[c];
    }
    store_word(to + x * size, size, word);
  }
}

INLINE void pack_words_of_size(guint8 *restrict to, const guint8 *restrict others, const GstClcscCodes *components,
                               gint count, gint size)
{
  if (count == 1)
    pack_words(to, others, components, 1, size);
  else if (count == 2)
    pack_words(to, others, components, 2, size);
  else if (count == 3)
    pack_words(to, others, components, 3, size);
  else
    pack_words(to, others, components, 4, size);
}

INLINE void pack_groups(guint8 *restrict to, const gint *restrict codes, GstClcscSampleLayout layout, gint size,
                        gint width)
{
  for (gint k = 0; k < layout.count; k++) {
    guint8 *word = to + (gssize)(layout.bits[k] / (8 * size)) * size;
    gint shift = layout.bits[k] % (8 * size);
    for (gssize x = k; x < width; x += layout.count, word += layout.step)
      store_word(word, size, load_word(word, size) | (guint64)LANES(clamp_code)(codes[x], layout.max_code) << shift);
  }
}

static void pack(guint8 *restrict to, const guint8 *restrict others, const GstClcscCodes *components, gint count)
{
  const GstClcscSampleLayout *layout = &components->layout;
  gint size = gst_clcsc_samples_are_words(layout) ? layout->step : 0;

  if (size == 0)
    memcpy(to, others, (gsize)(components->width / layout->count) * (gsize)layout->step);
  if (size == 1)
    pack_words_of_size(to, others, components, count, 1);
  else if (size == 2)
    pack_words_of_size(to, others, components, count, 2);
  else if (size == 4)
    pack_words_of_size(to, others, components, count, 4);
  else if (size == 8)
    pack_words_of_size(to, others, components, count, 8);
  else if (layout->word_bytes == 4)
    pack_groups(to, components->at, *layout, 4, components->width);
  else
    pack_groups(to, components->at, *layout, layout->word_bytes, components->width);
}

INLINE void swap_words(guint8 *restrict to, const guint8 *restrict from, gint size, gint words)
{
  for (gssize at = 0; at < (gssize)words * size; at += size)
    UNROLLED (i, 0, size)
      to[at + i] = from[at + size - 1 - i];
}

static void swap_bytes(guint8 *to, const guint8 *from, gint word_bytes, gint words)
{
  if (word_bytes == 2)
    swap_words(to, from, 2, words);
  else
    swap_words(to, from, 4, words);
}

/* Four bytes are moved at a time, except for the last pixel. The spare byte holds any value. */
INLINE void move_pixels(guint8 *restrict to, gssize to_step, const guint8 *restrict from, gssize from_step, gint pixels)
{
  gssize last = pixels - 1;

  _Pragma("GCC unroll 4") for (gssize x = 0; x < last; x++) memcpy(to + x * to_step, from + x * from_step, 4);
  memcpy(to + last * to_step, from + last * from_step, 3);
}

static void widen_pixels(guint8 *to, const guint8 *from, gint pixels)
{
  move_pixels(to, 4, from, 3, pixels);
}

static void narrow_pixels(guint8 *to, const guint8 *from, gint pixels)
{
  move_pixels(to, 3, from, 4, pixels);
}
