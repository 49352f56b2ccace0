/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A filter's weights, worked out where they are used. The boxes around objects change with every frame, and tables for
 * them would cost the CPU more than all the rest of its work. Also compiled as C, which so gets the same weights. */

#define FRACTION_BITS 24

/* What one output sample reads. */
typedef struct {
  int first;     /* the first of its taps, all of which lie inside the object */
  int low, high; /* the samples that have weight, some of which may lie outside */
  int whole;     /* with `fraction`, its own place */
  float fraction;
  float gain; /* makes the weights add up to one */
} Footprint;

INLINE float curve_at(const Formula *formula, GLOBAL const SampledCurve *curve, const Footprint *footprint, int sample)
{
  float distance = (float)(sample - footprint->whole) - footprint->fraction;
  float x = at_most_x1((distance < 0.0F ? -distance : distance) * formula->inverse_reach, 1.0F);

  if (formula->ceiling > 0.0F)
    return at_most_x1(1.0F - x, formula->ceiling);
  int step = (int)(x * CURVE_STEPS);
  return curve->at[step] + (curve->at[step + 1] - curve->at[step]) * (x * CURVE_STEPS - (float)step);
}

INLINE Footprint footprint_of(const Formula *formula, GLOBAL const SampledCurve *curve, int output)
{
  Position place = formula->start + formula->step * output;
  int fraction = (int)(place >> (POSITION_BITS - FRACTION_BITS) & ((1 << FRACTION_BITS) - 1));
  Footprint footprint = {0,
                         (int)((place - formula->reach) >> POSITION_BITS) + 1,
                         (int)((place + formula->reach) >> POSITION_BITS),
                         (int)(place >> POSITION_BITS),
                         (float)fraction * (1.0F / (1 << FRACTION_BITS)),
                         1.0F};
  float sum = 0.0F, magnitude = 0.0F;

  ROLLED
  for (int sample = footprint.low; sample <= footprint.high; sample++) {
    float weight = curve_at(formula, curve, &footprint, sample);
    sum += weight;
    magnitude += weight < 0.0F ? -weight : weight;
  }
  float size = sum < 0.0F ? -sum : sum;

  /* Extreme settings can cancel the weights out. The nearest sample is better than noise. */
  if (size * MOST_CANCELLING > magnitude)
    footprint.gain = sum < 0.0F ? -reciprocal_x1(size) : reciprocal_x1(size);
  else
    footprint.low = footprint.high = footprint.whole + (fraction >> (FRACTION_BITS - 1));
  int last = formula->samples - formula->taps;
  footprint.first = footprint.low < 0 ? 0 : footprint.low < last ? footprint.low : last;
  return footprint;
}

/* The object's first and last samples also take the weights of those beyond them. */
INLINE float weight_of_tap(const Formula *formula, GLOBAL const SampledCurve *curve, const Footprint *footprint,
                           int tap)
{
  int sample = footprint->first + tap;
  int from = sample == 0 || sample < footprint->low ? footprint->low : sample;
  int to = sample == formula->samples - 1 || sample > footprint->high ? footprint->high : sample;
  float sum = 0.0F;

  if (tap >= formula->taps || from > to)
    return 0.0F;
  if (footprint->low == footprint->high)
    return 1.0F;
  ROLLED
  for (int i = from; i <= to; i++)
    sum += curve_at(formula, curve, footprint, i);
  return sum * footprint->gain;
}
