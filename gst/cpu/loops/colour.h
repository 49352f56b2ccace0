/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops that change each pixel by itself: the graph's operations, the matrix, alpha and dither. Part of loops.c. */
#pragma once

#include "cube.h"
#include "words.h"

#define RUN_ON_ROWS(NAME, name, Parameters, function, TAKES, GIVES, READS)                                             \
  if (operation->type == GST_CLCSC_OP_##NAME) {                                                                        \
    Parameters parameters = operation->name;                                                                           \
    for (gssize x = 0; x < batches * BATCH_SAMPLES; x++, ballast ^= counter++) {                                       \
      gfloat pixel[] = {r[x], g[x], b[x], alpha ? alpha[x] : 0};                                                       \
      LANES(function)(&parameters, pixel ARGUMENTS_FOR_##READS);                                                       \
      r[x] = pixel[0];                                                                                                 \
      g[x] = pixel[1];                                                                                                 \
      b[x] = pixel[2];                                                                                                 \
    }                                                                                                                  \
  }

/* GCC does a vector of a loop's narrowest type at a time, and ignores a request for more. So these loops also work on a
 * byte, which means nothing. They then do a batch of floats at a time, and tone mapping is a seventh faster. */
INLINE void run_on_rows(gfloat *restrict r, gfloat *restrict g, gfloat *restrict b, const gfloat *restrict alpha,
                        const LutEntry *restrict lut, const GstClcscOperation *operation, gssize batches)
{
  guint8 counter = 0, ballast = 0;

  PIXEL_OPERATIONS(RUN_ON_ROWS)
  __asm__ volatile("" : : "r"(ballast));
}

static void run_operation(gfloat *const rgb[3], const gfloat *alpha, const GstClcscOperation *operation, gint width)
{
  const LutEntry *lut = operation->lut ? (const LutEntry *)operation->lut->data : NULL;

  if (operation->type == GST_CLCSC_OP_LUT_3D)
    look_up_in_cube(rgb[0], rgb[1], rgb[2], operation->lut_3d, (const Entry *)lut, width);
  else
    run_on_rows(rgb[0], rgb[1], rgb[2], alpha, lut, operation, gst_clcsc_divide_up(width, BATCH_SAMPLES));
}

enum { DITHER_PERIOD = 8 };

/* In the order of add_term(). The last batch overlaps the one before. */
INLINE void quantise_terms(GstClcscCodes to, GstClcscRowSum sum, gint count, Reader reader, gint width)
{
  gint target_bytes = gst_clcsc_divide_up(to.target_bytes, gst_clcsc_divide_up(width, BATCH_SAMPLES));
  const void *rows[3];
  gfloat coefficients[3], dither[2 * VECTOR_WORDS + DITHER_PERIOD] = {0};

  UNROLLED (i, 0, count) {
    rows[i] = sum.rows[i];
    coefficients[i] = sum.weights[i] * reader.weight;
  }
  for (gint x = 0; to.dithered && x < (gint)G_N_ELEMENTS(dither); x++)
    dither[x] = LANES(dither_offset)(to.column + x, to.row);
  for (gssize x = 0, last = MAX(width - BATCH_SAMPLES, 0);; x = MIN(x + BATCH_SAMPLES, last)) {
    Ints whole[BATCH];
    UNROLLED (v, 0, BATCH) {
      Floats value = sum.offset - (Floats){0};
      UNROLLED (i, 0, count)
        value += load_samples(reader, rows[i], x, v) * coefficients[i];
      whole[v] = __builtin_convertvector(
          value + FLOATS_AT(dither + (x & (DITHER_PERIOD - 1)) + v * VECTOR_WORDS % DITHER_PERIOD), Ints);
    }
    for (gssize v = 0; v < BATCH; v += 2)
      VECTOR_AT(to.codes + x + v * VECTOR_WORDS) =
          (Bytes)(clamp_to_shorts(whole[v], whole[v + 1], to.max_code) << (to.shift & 15));
    if (reader.extraction != AS_FLOATS)
      prefetch((const guint8 *)rows[0] + sum.ahead, reader.share_bytes);
    prefetch(to.target, target_bytes);
    sum.ahead += reader.share_bytes;
    to.target += target_bytes;
    if (x == last)
      return;
  }
}

static void quantise(const GstClcscCodes *to, const GstClcscRowSum *sum, gint width)
{
  UNROLLED (count, 0, 4)
    if (sum->count == count && sum->words.bytes == 0)
      quantise_terms(*to, *sum, count, reader_of(sum, AS_FLOATS), width);
  UNROLLED (extraction, AS_BYTES, SHIFT_HIGH_INTS + 1)
    if (extraction_of(sum->words) == (Extraction)extraction)
      quantise_terms(*to, *sum, 1, reader_of(sum, (Extraction)extraction), width);
}
