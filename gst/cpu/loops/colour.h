/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops that change each pixel by itself: the graph's operations, the matrix, alpha and dither. Part of loops.c. */
#pragma once

#include "vectors.h"

#define RUN_ON_ROWS(NAME, name, Parameters, function, ...)                                                             \
  if (operation->type == GST_CLCSC_OP_##NAME) {                                                                        \
    Parameters parameters = operation->name;                                                                           \
    for (gssize x = 0; x < width; x++) {                                                                               \
      gfloat pixel[] = {r[x], g[x], b[x], alpha ? alpha[x] : 0};                                                       \
      LANES(function)(&parameters, pixel);                                                                             \
      r[x] = pixel[0];                                                                                                 \
      g[x] = pixel[1];                                                                                                 \
      b[x] = pixel[2];                                                                                                 \
    }                                                                                                                  \
  }

INLINE void run_on_rows(gfloat *restrict r, gfloat *restrict g, gfloat *restrict b, const gfloat *restrict alpha,
                        const GstClcscOperation *operation, gint width)
{
  PIXEL_OPERATIONS(RUN_ON_ROWS)
}

static void run_operation(gfloat *const rgb[3], const gfloat *alpha, const GstClcscOperation *operation, gint width)
{
  run_on_rows(rgb[0], rgb[1], rgb[2], alpha, operation, width);
}

/* In the order of add_term(). A batch is whole periods of the dither. */
INLINE void quantise_terms(guint16 *codes, GstClcscRowSum sum, gint count, GstClcscRounding rounding, gint width)
{
  const gfloat *from[3];
  gfloat coefficients[3];
  Floats dither[BATCH] = {{0}};

  UNROLLED (i, 0, count) {
    from[i] = sum.rows[i];
    coefficients[i] = sum.weights[i];
  }
  for (gint x = 0; rounding.dithered && x < BATCH_SAMPLES; x++)
    ((gfloat *)dither)[x] = LANES(dither_offset)(rounding.column + x, rounding.row);
  for (gssize x = 0; x < width; x += BATCH_SAMPLES) {
    Ints whole[BATCH];
    UNROLLED (v, 0, BATCH) {
      Floats value = sum.offset - (Floats){0};
      UNROLLED (i, 0, count)
        value += FLOATS_AT(from[i] + x + v * (gssize)VECTOR_WORDS) * coefficients[i];
      whole[v] = __builtin_convertvector(value + dither[v], Ints);
    }
    for (gssize v = 0; v < BATCH; v += 2)
      VECTOR_AT(codes + x + v * VECTOR_WORDS) =
          (Bytes)(clamp_to_shorts(whole[v], whole[v + 1], rounding.max_code) << (rounding.shift & 15));
  }
}

static void quantise(guint16 *codes, const GstClcscRowSum *sum, const GstClcscRounding *rounding, gint width)
{
  UNROLLED (count, 0, 4)
    if (sum->count == count)
      quantise_terms(codes, *sum, count, *rounding, width);
}
