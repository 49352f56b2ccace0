/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of demosaicing, in code values. Also compiled as C.
 *
 * Half the samples are green, and the others are *coloured*. Fine detail is nearly the same in all three colours, so a
 * colour's *difference* from green is smooth, and can be interpolated. At a coloured sample, it is estimated along the
 * row and along the column, as Hamilton and Adams do. They take the direction with the smaller gradient. Mixing the two
 * by their gradients is 1 dB better.
 *
 * A pixel here is the colour of its own row, then green, then the colour of the rows beside it. */

/* Keeps a flat area from dividing by zero. It is far below a code value. */
#define LEAST_GRADIENT (1.0F / 1024)

INLINE FloatLanes LANES(mean_of)(FloatLanes a, FloatLanes b)
{
  return (a + b) * 0.5F;
}

INLINE FloatLanes LANES(magnitude)(FloatLanes x)
{
  return LANES(FROM_BITS)(LANES(BITS_OF)(x) & 0x7fffffff);
}

/* From five samples in a line, around a coloured one. */
INLINE FloatLanes LANES(difference_along)(const FloatLanes *line, FloatLanes *gradient)
{
  FloatLanes bend = (line[2] + line[2]) - (line[0] + line[4]);

  *gradient = LANES(magnitude)(line[1] - line[3]) + LANES(magnitude)(bend) + LEAST_GRADIENT;
  return line[2] - LANES(mean_of)(line[1], line[3]) - bend * 0.25F;
}

INLINE FloatLanes LANES(difference_from_green)(const FloatLanes *row, const FloatLanes *column)
{
  FloatLanes row_gradient, column_gradient;
  FloatLanes by_row = LANES(difference_along)(row, &row_gradient);
  FloatLanes by_column = LANES(difference_along)(column, &column_gradient);

  return by_row + (by_column - by_row) * (row_gradient * LANES(reciprocal)(row_gradient + column_gradient));
}

/* `left` and `right` are the means of the differences above and below, in the columns beside it. */
INLINE void LANES(complete_coloured)(FloatLanes sample, FloatLanes difference, FloatLanes left, FloatLanes right,
                                     FloatLanes *pixel)
{
  pixel[0] = sample;
  pixel[1] = sample - difference;
  pixel[2] = pixel[1] + LANES(mean_of)(left, right);
}

/* The last two are the means of the differences next to it. */
INLINE void LANES(complete_green)(FloatLanes sample, FloatLanes in_row, FloatLanes in_column, FloatLanes *pixel)
{
  pixel[0] = sample + in_row;
  pixel[1] = sample;
  pixel[2] = sample + in_column;
}
