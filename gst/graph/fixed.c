/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "fixed.h"

#include <math.h>

static gboolean is_packed_rgb(const GstClcscLayout *layout)
{
  return GST_VIDEO_FORMAT_INFO_IS_RGB(layout->format) && layout->n_planes == 1 && layout->word_bytes == 1 &&
         layout->format->bits == 8 && layout->groups[0].pixels == 1 && layout->groups[0].bytes <= 4;
}

static gboolean is_common_yuv(const GstClcscImage *image)
{
  const GstClcscLayout *layout = &image->layout;
  GstClcscGrid vertical = gst_clcsc_image_grid(image, VERTICAL, GST_CLCSC_FIELD_NONE);

  /* The commonest siting has any phase after a turn. Elsewhere, the 16-bit lanes are faster for knowing this one. */
  return layout->n_components == 3 && layout->format->bits == 8 && layout->groups[0].bytes == 1 &&
         layout->groups[1].bytes == (layout->n_planes == 2 ? 2 : 1) && layout->chroma_factor[HORIZONTAL] == 2 &&
         vertical.factor == 2 && (vertical.phase == 0.5 || gst_clcsc_turn_moves(&image->turn));
}

static gint to_fixed(gdouble value, gint bits)
{
  return (gint)lround(ldexp(value, bits));
}

/* Each offset rounds, and cancels the coefficients' errors at mid-grey. */
static void describe_from_rgb(const GstClcscAffine *matrix, IntRow fixed[3])
{
  for (gint o = 0; o < 3; o++) {
    gdouble offset = matrix->at[o][3] + 0.5;
    for (gint i = 0; i < 3; i++) {
      fixed[o].at[i] = to_fixed(matrix->at[o][i], FROM_RGB_BITS);
      offset += 127.5 * (matrix->at[o][i] - ldexp(fixed[o].at[i], -FROM_RGB_BITS));
    }
    fixed[o].at[3] = to_fixed(offset, FROM_RGB_BITS + (o > 0 ? FILTERED_BITS : 0));
  }
}

/* Luma fills 16 bits and keeps the high half of its product; chroma fills 16 bits and keeps its product less 15. */
static void describe_to_rgb(const GstClcscAffine *matrix, IntRow fixed[3])
{
  const gint luma_bits = TO_RGB_BITS + 8, chroma_bits = TO_RGB_BITS + 7;

  fixed[0].at[0] = to_fixed(matrix->at[0][0], luma_bits);
  fixed[0].at[3] =
      to_fixed(matrix->at[0][3] + 0.5 + 127.5 * (matrix->at[0][0] - ldexp(fixed[0].at[0], -luma_bits)), TO_RGB_BITS);
  for (gint o = 0; o < 3; o++)
    for (gint i = 1; i < 3; i++)
      fixed[o].at[i] = to_fixed(matrix->at[o][i], chroma_bits);
}

void gst_clcsc_fixed_point_choose(GstClcscPass *pass)
{
  GstClcscOutputMatrix *matrix = &pass->matrix;
  gboolean from_rgb = is_packed_rgb(&pass->in.layout);
  const GstClcscImage *rgb = from_rgb ? &pass->in : &pass->out, *yuv = from_rgb ? &pass->out : &pass->in;

  matrix->fixed_point =
      !GST_VIDEO_INFO_IS_INTERLACED(&pass->in.info) && is_packed_rgb(&rgb->layout) && is_common_yuv(yuv);
  if (!matrix->fixed_point)
    return;
  (from_rgb ? describe_from_rgb : describe_to_rgb)(&matrix->exact, matrix->fixed.rows);
  matrix->fixed.cosited_x = gst_clcsc_image_grid(yuv, HORIZONTAL, GST_CLCSC_FIELD_NONE).phase == 0;
}
