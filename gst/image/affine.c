/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "affine.h"

#include <math.h>
#include <string.h>

/* Far below anything that could reach a 16-bit code value. */
#define NEGLIGIBLE 1e-11

GstClcscAffine gst_clcsc_affine_chain(GstClcscAffine first, GstClcscAffine second)
{
  GstClcscAffine result;

  for (gint row = 0; row < 3; row++) {
    for (gint column = 0; column < 4; column++) {
      gdouble sum = column == 3 ? second.at[row][3] : 0;
      for (gint i = 0; i < 3; i++)
        sum += second.at[row][i] * first.at[i][column];
      result.at[row][column] = fabs(sum) < NEGLIGIBLE ? 0 : sum;
    }
  }
  return result;
}

static gdouble cofactor(const GstClcscAffine *m, gint row, gint column)
{
  gint r1 = (row + 1) % 3, r2 = (row + 2) % 3, c1 = (column + 1) % 3, c2 = (column + 2) % 3;

  return m->at[r1][c1] * m->at[r2][c2] - m->at[r1][c2] * m->at[r2][c1];
}

GstClcscAffine gst_clcsc_affine_invert(GstClcscAffine affine)
{
  GstClcscAffine result = {0};
  gdouble determinant = 0;

  for (gint column = 0; column < 3; column++)
    determinant += affine.at[0][column] * cofactor(&affine, 0, column);
  for (gint i = 0; i < 3; i++) {
    for (gint j = 0; j < 3; j++) {
      result.at[i][j] = cofactor(&affine, j, i) / determinant;
      result.at[i][3] -= result.at[i][j] * affine.at[j][3];
    }
  }
  return result;
}

void gst_clcsc_affine_apply(const GstClcscAffine *affine, gdouble values[3])
{
  gdouble result[3];

  for (gint row = 0; row < 3; row++) {
    const gdouble *by = affine->at[row];
    result[row] = by[0] * values[0] + by[1] * values[1] + by[2] * values[2] + by[3];
  }
  memcpy(values, result, sizeof result);
}

gboolean gst_clcsc_affine_is_identity(const GstClcscAffine *affine)
{
  for (gint row = 0; row < 3; row++)
    for (gint column = 0; column < 4; column++)
      if (!(fabs(affine->at[row][column] - (row == column)) <= 100 * NEGLIGIBLE))
        return FALSE;
  return TRUE;
}

Matrix gst_clcsc_affine_to_floats(GstClcscAffine affine, gdouble extra)
{
  Matrix matrix;

  for (gint row = 0; row < 3; row++)
    for (gint column = 0; column < 4; column++)
      matrix.rows[row].at[column] = (gfloat)(affine.at[row][column] + (column == 3 ? extra : 0));
  return matrix;
}
