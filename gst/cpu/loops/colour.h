/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The loops that change each pixel by itself: the graph's operations, the matrix, alpha and dither. Part of loops.c. */
#pragma once

#include "loops.h"

#include "kernels/arithmetic.h"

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

INLINE void quantise_terms(gint *restrict codes, const GstClcscRowSum *sum, gint count, const GstClcscDither *dither,
                           gint width)
{
  const gfloat *from[3];
  gfloat coefficients[3], offset = sum->offset;
  GstClcscDither place = dither ? *dither : (GstClcscDither){0};

  UNROLLED (i, 0, count) {
    from[i] = sum->rows[i];
    coefficients[i] = sum->weights[i];
  }
  for (gint x = 0; x < width; x++) {
    gfloat value = offset;
    UNROLLED (i, 0, count)
      value = LANES(add_term)(value, from[i][x], coefficients[i]);
    codes[x] = (gint)(dither ? value + LANES(dither_offset)(place.column + x, place.row) : value);
  }
}

static void quantise(gint *restrict codes, const GstClcscRowSum *sum, const GstClcscDither *dither, gint width)
{
  if (sum->count == 0)
    quantise_terms(codes, sum, 0, dither, width);
  else if (sum->count == 1)
    quantise_terms(codes, sum, 1, dither, width);
  else if (sum->count == 2)
    quantise_terms(codes, sum, 2, dither, width);
  else
    quantise_terms(codes, sum, 3, dither, width);
}

INLINE gint to_fixed(gfloat sample, gint bits)
{
  return (gint)(sample * (gfloat)(1 << bits));
}

/* Red has no share of U, and blue none of V. */
INLINE void add_shares(gint *restrict r, gint *restrict g, gint *restrict b, const gfloat *restrict y,
                       const gfloat *restrict u, const gfloat *restrict v, FixedMatrix matrix, gint width)
{
  for (gssize x = 0; x < width; x++) {
    gint luma = LANES(fixed_luma_share)(&matrix, to_fixed(y[x], 0));
    gint cb = to_fixed(u[x], UPSAMPLED_BITS), cr = to_fixed(v[x], UPSAMPLED_BITS);
    r[x] = (luma + LANES(fixed_chroma_share)(cr, matrix.rows[0].at[2])) >> TO_RGB_BITS;
    g[x] = (luma + LANES(fixed_chroma_share)(cb, matrix.rows[1].at[1]) +
            LANES(fixed_chroma_share)(cr, matrix.rows[1].at[2])) >>
           TO_RGB_BITS;
    b[x] = (luma + LANES(fixed_chroma_share)(cb, matrix.rows[2].at[1])) >> TO_RGB_BITS;
  }
}

static void fixed_to_rgb(gint *const rgb[3], const gfloat *const yuv[3], const FixedMatrix *matrix, gint width)
{
  add_shares(rgb[0], rgb[1], rgb[2], yuv[0], yuv[1], yuv[2], *matrix, width);
}

static void fixed_from_rgb(gint *restrict codes, const gfloat *const rgb[3], const FixedMatrix *matrix, gint o,
                           gint width)
{
  const gfloat *r = rgb[0], *g = rgb[1], *b = rgb[2];
  IntRow row = matrix->rows[o];
  gint bits = o == 0 ? 0 : FILTERED_BITS;

  for (gssize x = 0; x < width; x++)
    codes[x] = LANES(fixed_from_rgb)(&row, to_fixed(r[x], bits), to_fixed(g[x], bits), to_fixed(b[x], bits), bits);
}
