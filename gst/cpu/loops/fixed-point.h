/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A whole pass in fixed point, two rows at a time. The inside of a row is the kernels' own code. Part of loops.c. */
#pragma once

#include "vectors.h"

#include "kernels/lanes/walk.h"

#if HAS_SIMD
#include "kernels/lanes/from-rgb.h"
#include "kernels/lanes/to-rgb.h"
#endif

/* Beyond a plane, its first or last row stands in. */
INLINE guint8 *nearest_row(const GstClcscPlane *plane, gint y)
{
  return plane->data + (gssize)CLAMP(y, 0, plane->rows - 1) * plane->stride;
}

INLINE gssize chroma_byte(FixedLayout layout, gint c, gint index)
{
  return layout.interleaves ? 2 * index + ((c == 2) != layout.swaps_chroma) : index;
}

/* Chroma for the four pixels of a block, less 128, with UPSAMPLED_BITS after the point. */
INLINE void upsample_block(const GstClcscFixedPass *pass, const guint8 *const *rows, gint c, gint block,
                           gint chroma[2][2])
{
  const gint *outer = pass->matrix.outer_quarters.at;

  UNROLLED (x, 0, 2) {
    gssize own = chroma_byte(pass->layout, c, block),
           side = chroma_byte(pass->layout, c, CLAMP(block + 2 * x - 1, 0, (pass->width - 1) / 2));
    gint across[3];
    UNROLLED (i, 0, 3)
      across[i] = rows[i][own] * (4 - outer[x]) + rows[i][side] * outer[x];
    UNROLLED (y, 0, 2)
      chroma[y][x] = 2 * (across[1] * (4 - outer[2 + y]) + across[y ? 2 : 0] * outer[2 + y]) - (128 << UPSAMPLED_BITS);
  }
}

static void block_to_rgb(const GstClcscFixedPass *pass, const RowsToRgb *rows, gint block)
{
  const FixedMatrix *matrix = &pass->matrix;
  const FixedLayout *layout = &pass->layout;
  gint u[2][2], v[2][2];

  upsample_block(pass, rows->chroma, 1, block, u);
  upsample_block(pass, rows->chroma + 3, 2, block, v);
  /* At an odd width or height, two pixels are the same one. So the second is written first. */
  UNROLLED (row, 0, 2) {
    UNROLLED (column, 0, 2) {
      gint y = 1 - row, i = 1 - column, x = MIN(2 * block + i, pass->width - 1);
      gint grey = LANES(fixed_luma_share)(matrix, rows->luma[y][x]);
      guint8 *pixel = rows->rgb[y] + (gssize)x * layout->pixel_bytes;
      UNROLLED (o, 0, 3) {
        gint sum = grey + (o == 0 ? 0 : LANES(fixed_chroma_share)(u[y][i], matrix->rows[o].at[1])) +
                   (o == 2 ? 0 : LANES(fixed_chroma_share)(v[y][i], matrix->rows[o].at[2]));
        pixel[layout->rgba_bytes[o]] = (guint8)LANES(clamp_code)(sum >> TO_RGB_BITS, 255);
      }
      if (layout->pixel_bytes == 4)
        pixel[layout->rgba_bytes[3]] = (guint8)layout->alpha;
    }
  }
}

static void block_from_rgb(const GstClcscFixedPass *pass, const RowsFromRgb *rows, gint block)
{
  const FixedLayout *layout = &pass->layout;
  gint even = 2 * block, odd = MIN(even + 1, pass->width - 1), sum[3] = {0};
  const gint columns[] = {even, odd, pass->matrix.cosited_x ? MAX(even - 1, 0) : odd};

  UNROLLED (y, 0, 2) {
    UNROLLED (i, 0, 3) {
      gint rgb[3];
      UNROLLED (c, 0, 3) {
        rgb[c] = rows->rgb[y][columns[i] * layout->pixel_bytes + layout->rgba_bytes[c]];
        sum[c] += rgb[c] * (i == 0 ? 4 : 2);
      }
      if (i < 2)
        rows->luma[y][columns[i]] =
            (guint8)LANES(clamp_code)(LANES(fixed_from_rgb)(pass->matrix.rows, rgb[0], rgb[1], rgb[2], 0), 255);
    }
  }
  UNROLLED (c, 1, 3)
    rows->chroma[c - 1][chroma_byte(*layout, c, block)] = (guint8)LANES(clamp_code)(
        LANES(fixed_from_rgb)(&pass->matrix.rows[c], sum[0], sum[1], sum[2], FILTERED_BITS), 255);
}

#if HAS_SIMD
/* The rows of the next call. A processor's own prefetcher is late for so many short runs of memory. */
typedef struct {
  const guint8 *rgb[2], *luma[2], *chroma[2];
} RowsBelow;

INLINE RowsBelow rows_below(const GstClcscFixedPass *pass, gint y)
{
  /* Chroma that is filtered up has been read one row ahead already. */
  gint chroma_y = y + 1 + (pass->to_rgb && pass->layout.rows != CHROMA_ROWS_REPEATED);

  return (RowsBelow){{nearest_row(&pass->rgb, 2 * y + 2), nearest_row(&pass->rgb, 2 * y + 3)},
                     {nearest_row(pass->yuv, 2 * y + 2), nearest_row(pass->yuv, 2 * y + 3)},
                     {nearest_row(&pass->yuv[1], chroma_y), nearest_row(&pass->yuv[2], chroma_y)}};
}

INLINE void prefetch_below(const RowsBelow *rows, FixedLayout layout, gssize x)
{
  UNROLLED (i, 0, 2) {
    prefetch(rows->rgb[i] + x * layout.pixel_bytes, 4 * VECTOR_BYTES);
    prefetch(rows->luma[i] + x, VECTOR_BYTES);
    if (i == 0 || !layout.interleaves)
      prefetch(rows->chroma[i] + (layout.interleaves ? x : x >> 1), VECTOR_BYTES);
  }
}

/* The last two arguments are constants, so that each kind of layout gets straight code of its own. */
INLINE void vectors_to_rgb(GstClcscFixedPass pass, RowsToRgb rows, RowsBelow below, Vectors inside, ChromaRows mixing,
                           gboolean interleaves)
{
  WideMatrix matrix = widen_matrix_to_rgb(&pass.matrix, pass.layout);

  pass.layout.rows = mixing;
  pass.layout.interleaves = interleaves;
  EACH_VECTOR (block, inside) {
    prefetch_below(&below, pass.layout, 2L * block);
    vector_to_rgb(&matrix, pass.matrix.outer_quarters, pass.layout, &rows, 2L * block);
  }
}

static void inside_to_rgb(const GstClcscFixedPass *pass, RowsToRgb rows, gint y, Vectors inside)
{
  RowsBelow below = rows_below(pass, y);

  UNROLLED (mixing, CHROMA_ROWS_CENTRED, CHROMA_ROWS_ANY + 1)
    UNROLLED (interleaves, 0, 2)
      if (pass->layout.rows == (ChromaRows)mixing && pass->layout.interleaves == interleaves)
        vectors_to_rgb(*pass, rows, below, inside, (ChromaRows)mixing, interleaves);
}

INLINE void vectors_from_rgb(GstClcscFixedPass pass, RowsFromRgb rows, RowsBelow below, Vectors inside,
                             gint pixel_bytes)
{
  WideRow matrix[3];

  pass.layout.pixel_bytes = pixel_bytes;
  widen_matrix_from_rgb(&pass.matrix, pass.layout, matrix);
  EACH_VECTOR (block, inside) {
    prefetch_below(&below, pass.layout, 2L * block);
    vector_from_rgb(matrix, pass.matrix.cosited_x, pass.layout, &rows, 2L * block);
  }
}

static void inside_from_rgb(const GstClcscFixedPass *pass, RowsFromRgb rows, gint y, Vectors inside)
{
  UNROLLED (pixel_bytes, 3, 5)
    if (pass->layout.pixel_bytes == pixel_bytes)
      vectors_from_rgb(*pass, rows, rows_below(pass, y), inside, pixel_bytes);
}
#else
#define inside_to_rgb(...)
#define inside_from_rgb(...)
#endif

static void convert_in_fixed_point(const GstClcscFixedPass *pass, gint y)
{
  const GstClcscPlane *rgb = &pass->rgb, *luma = pass->yuv, *u = &pass->yuv[1], *v = &pass->yuv[2];
  Vectors inside = vectors_between(1, HAS_SIMD ? pass->width / 2 - 1 : 0, VECTOR_BYTES / 2);
  gint blocks = (pass->width + 1) / 2;

  if (pass->to_rgb) {
    RowsToRgb rows = {{nearest_row(luma, 2 * y), nearest_row(luma, 2 * y + 1)},
                      {nearest_row(u, y - 1), nearest_row(u, y), nearest_row(u, y + 1), nearest_row(v, y - 1),
                       nearest_row(v, y), nearest_row(v, y + 1)},
                      {nearest_row(rgb, 2 * y), nearest_row(rgb, 2 * y + 1)}};
    inside_to_rgb(pass, rows, y, inside);
    EACH_SINGLE (block, inside, blocks)
      block_to_rgb(pass, &rows, block);
  } else {
    RowsFromRgb rows = {{nearest_row(rgb, 2 * y), nearest_row(rgb, 2 * y + 1)},
                        {nearest_row(luma, 2 * y), nearest_row(luma, 2 * y + 1)},
                        {nearest_row(u, y), nearest_row(v, y)}};
    inside_from_rgb(pass, rows, y, inside);
    EACH_SINGLE (block, inside, blocks)
      block_from_rgb(pass, &rows, block);
  }
}
