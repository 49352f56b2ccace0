/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic of the operations that look at alpha. They only read it, as the input's code value in rgb[3]. */

/* With this added to each weight, a picture that is wholly transparent keeps its colours. */
#define LEAST_WEIGHT 0x1p-16F

/* A filter with negative lobes can leave any weight, so one near zero is kept away from it. */
INLINE void LANES(divide_by_weight)(FloatLanes *rgb, FloatLanes weight, float limit)
{
  FloatLanes size = LANES(reciprocal)(LANES(at_least)(weight < 0.0F ? -weight : weight, LEAST_WEIGHT / 2));
  FloatLanes gain = weight < 0.0F ? -size : size;

  UNROLLED (c, 0, 3)
    rgb[c] = LANES(at_most)(LANES(at_least)(rgb[c] * gain, -limit), limit);
}

INLINE void LANES(multiply_by_alpha)(CONSTANT AlphaWeight *alpha, FloatLanes *rgb)
{
  UNROLLED (c, 0, 3)
    rgb[c] *= rgb[3] * alpha->scale + LEAST_WEIGHT;
}

INLINE void LANES(divide_by_alpha)(CONSTANT AlphaWeight *alpha, FloatLanes *rgb)
{
  LANES(divide_by_weight)(rgb, rgb[3] * alpha->scale + LEAST_WEIGHT, alpha->limit);
}

/* Porter and Duff's "over". */
INLINE void LANES(lay_over)(CONSTANT Background *background, FloatLanes *rgb)
{
  FloatLanes alpha = rgb[3] * background->alpha_scale + background->alpha_offset;
  FloatLanes showing = (1.0F - alpha) * background->rgba.at[3];

  UNROLLED (c, 0, 3)
    rgb[c] = rgb[c] * alpha + showing * background->rgba.at[c];
  LANES(divide_by_weight)(rgb, alpha + showing, LARGEST_QUOTIENT);
}
