/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "formula.h"

#include <math.h>

#include "kernels/arithmetic.h"

/* More than the rounding errors of all the steps along a row, so that a tie goes up as it does in real numbers. */
#define TIE_BREAKER 0x1p-27

static Position to_position(gdouble samples)
{
  return (Position)llround(samples * (gdouble)((Position)1 << POSITION_BITS));
}

Formula gst_clcsc_formula_of(const GstClcscDesign *design)
{
  GstClcscDesign own = *design;
  gboolean is_mirrored = design->mirror >= 0;
  gint samples = design->high - design->low + 1, factor = design->from.grid.factor;

  own.from.start %= factor;
  own.mirror = is_mirrored ? samples - 1 : -1;

  /* The sample that covers a pixel is the nearest, if each is taken to sit in the middle of its own. */
  if (design->repeats)
    own.from.grid.phase = (factor - 1) / 2.0;
  gboolean takes_nearest = design->repeats || design->method == GST_CLCSC_METHOD_NEAREST;
  gdouble reach = takes_nearest ? 0.5 : design->reach;
  gdouble start = gst_clcsc_design_after_turn(&own, gst_clcsc_design_source_sample(&own, own.to.start));
  gint taps = (gint)((2 * to_position(reach) - 1) >> POSITION_BITS) + 1;

  return (Formula){to_position(start + TIE_BREAKER),
                   to_position((gdouble)own.from.length / own.to.length / factor),
                   to_position(reach),
                   .inverse_reach = (gfloat)(1 / reach),
                   .ceiling =
                       takes_nearest || gst_clcsc_method_is_triangle(design->method) ? (gfloat)design->ceiling : 0,
                   .samples = samples,
                   .taps = MIN(taps, samples),
                   .origin = (gint)gst_clcsc_design_after_turn(design, design->low),
                   .direction = is_mirrored ? -1 : 1};
}

void gst_clcsc_sample_curve(SampledCurve *curve, const GstClcscScaling *scaling)
{
  GstClcscDesign design = {scaling, .method = scaling->method, .reach = CURVE_STEPS, .ceiling = 1};

  design.radius = gst_clcsc_scaling_radius(scaling, scaling->method);
  for (gint i = 0; i < CURVE_VALUES; i++)
    curve->at[i] = (gfloat)gst_clcsc_design_curve(&design, i);
}

GstClcscFilter gst_clcsc_formula_tabulate(const GstClcscScaling *scaling, GstClcscFilterRole role)
{
  GstClcscDesign design = gst_clcsc_design_for(scaling, role);
  Formula formula = gst_clcsc_formula_of(&design);
  GstClcscFilter filter = {design.to.start, design.to.length,
                           GST_ROUND_UP_N(formula.taps, role.axis == HORIZONTAL ? TAP_GROUP : 1),
                           g_new(gint, (gsize)design.to.length)};
  gfloat *weights = filter.weights = g_new(gfloat, (gsize)filter.count * (gsize)filter.taps);
  SampledCurve curve;

  if (formula.ceiling == 0)
    gst_clcsc_sample_curve(&curve, scaling);
  for (gint k = 0; k < filter.count; k++) {
    Footprint footprint = footprint_of(&formula, &curve, k);
    filter.firsts[k] = design.low + footprint.first;
    for (gint tap = 0; tap < filter.taps; tap++)
      *weights++ = weight_of_tap(&formula, &curve, &footprint, tap);
  }
  return filter;
}
