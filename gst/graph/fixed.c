/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "fixed.h"

#include <math.h>

/* With green between red and blue. */
static gboolean is_packed_rgb(const GstClcscLayout *layout)
{
  const GstClcscComponent *rgb = layout->components;

  return GST_VIDEO_FORMAT_INFO_IS_RGB(layout->format) && layout->n_planes == 1 && layout->word_bytes == 1 &&
         layout->format->bits == 8 && layout->groups[0].pixels == 1 && layout->groups[0].bytes <= 4 &&
         rgb[0].bits[0] + rgb[2].bits[0] == 2 * rgb[1].bits[0];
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

static void describe_chroma_up(GstClcscPass *pass)
{
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
    ChromaWeights weights = gst_clcsc_pass_chroma_weights(pass, axis, GST_CLCSC_FIELD_NONE);
    gint *quarters = &pass->matrix.fixed.outer_quarters.at[axis == HORIZONTAL ? 0 : 2];
    quarters[0] = to_fixed(weights.up[0].at[0], 2);
    quarters[1] = to_fixed(weights.up[1].at[2], 2);
  }
  pass->matrix.fixed_rows = !pass->filters_up                      ? CHROMA_ROWS_REPEATED
                            : gst_clcsc_turn_moves(&pass->in.turn) ? CHROMA_ROWS_ANY
                                                                   : CHROMA_ROWS_CENTRED;
}

void gst_clcsc_fixed_point_choose(GstClcscPass *pass)
{
  GstClcscOutputMatrix *matrix = &pass->matrix;

  if (GST_VIDEO_INFO_IS_INTERLACED(&pass->in.info))
    return;
  if (is_packed_rgb(&pass->in.layout) && is_common_yuv(&pass->out) && pass->filters_down) {
    matrix->fixed_point = TRUE;
    matrix->fixed.cosited_x = gst_clcsc_image_grid(&pass->out, HORIZONTAL, GST_CLCSC_FIELD_NONE).phase == 0;
    describe_from_rgb(&matrix->exact, matrix->fixed.rows);
  } else if (is_common_yuv(&pass->in) && is_packed_rgb(&pass->out.layout)) {
    matrix->fixed_point = TRUE;
    describe_chroma_up(pass);
    describe_to_rgb(&matrix->exact, matrix->fixed.rows);
  }
}
