/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "deinterlace.h"

#include <math.h>

typedef struct {
  const Picture *fields[5];
  int c, x, y;
} Column;

/* Beyond the plane, rows are mirrored. Where that is not enough, the first row of the right parity stands in. */
static double sample(const Column *column, int field, int distance)
{
  const Plane *plane = &column->fields[field]->c[column->c];
  int y = column->y + distance, last = plane->height - 1, row = y < 0 ? -y : y > last ? 2 * last - y : y;

  return *plane_at(plane, column->x, row >= 0 && row <= last ? row : MIN(ABS(y) % 2, last));
}

static double beside(const Column *column, int distance)
{
  return sample(column, 1, distance) + sample(column, 3, distance);
}

static double change_to(const Column *column, int field)
{
  return fabs(sample(column, field, -1) - sample(column, 2, -1)) +
         fabs(sample(column, field, 1) - sample(column, 2, 1));
}

static double comb_of(const Column *column, double still)
{
  double above = sample(column, 2, -1), below = sample(column, 2, 1);
  double tooth_above = floor(beside(column, -2) / 2) - above, tooth_below = floor(beside(column, 2) / 2) - below;

  if (still > above && still > below)
    return fmin(fmin(still - above, still - below), fmax(tooth_above, tooth_below));
  return fmin(fmin(above - still, below - still), fmax(-tooth_above, -tooth_below));
}

static double missing_sample(const Column *column, gboolean has_both_sides, gboolean knows_motion)
{
  double above = sample(column, 2, -1), below = sample(column, 2, 1),
         far = sample(column, 2, -3) + sample(column, 2, 3);
  double still = ceil(beside(column, 0) / 2), change = fabs(sample(column, 1, 0) - sample(column, 3, 0));
  double motion = floor(fmax(change, fmax(change_to(column, 0), change_to(column, 4))) / 2);
  double leeway = fmax(motion, comb_of(column, still)) * (knows_motion && !has_both_sides ? 2 : 1);
  double sum = 37 * (above + below) - 5 * far;

  if (knows_motion && motion == 0)
    return still;
  if (has_both_sides && fabs(above - below) > change)
    sum = 33 * (above + below) - far + 12 * beside(column, 0) - 7 * (beside(column, -2) + beside(column, 2)) +
          beside(column, -4) + beside(column, 4);
  return CLAMP(floor(sum / 64 + 0.5), still - leeway, still + leeway);
}

Picture *reference_deinterlace(const Picture *const fields[5], int parity, const GstVideoInfo *info)
{
  Picture *result = picture_new(info);
  Column column;

  for (int i = 0; i < 5; i++)
    column.fields[i] = fields[i] ? fields[i] : fields[4 - i] ? fields[4 - i] : fields[2];
  for (column.c = 0; column.c < 4; column.c++) {
    const Plane *plane = &result->c[column.c];
    for (column.y = 0; column.y < plane->height; column.y++) {
      for (column.x = 0; column.x < plane->width; column.x++) {
        gboolean knows_motion = fields[0] || fields[4];
        double value = column.y % 2 == parity
                           ? sample(&column, 2, 0)
                           : missing_sample(&column, knows_motion && fields[1] && fields[3], knows_motion);
        *plane_at(plane, column.x, column.y) = CLAMP(value, 0, max_code(info, column.c));
      }
    }
  }
  return result;
}
