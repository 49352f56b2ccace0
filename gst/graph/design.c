/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "design.h"

#include <math.h>

static gdouble sinc(gdouble x)
{
  return x == 0 ? 1 : sin(G_PI * x) / (G_PI * x);
}

/* Mitchell and Netravali's family. */
static gdouble cubic(gdouble b, gdouble c, gdouble x)
{
  if (x < 1)
    return ((2 - 1.5 * b - c) * x + (2 * b + c - 3)) * x * x + 1 - b / 3;
  return x < 2 ? (2 - x) * (2 - x) * (b * (2 - x) / 6 + c * (1 - x)) : 0;
}

gdouble gst_clcsc_design_curve(const GstClcscDesign *design, gdouble distance)
{
  gdouble x = fabs(distance) * design->radius / design->reach;

  switch (design->method) {
  case GST_CLCSC_METHOD_NEAREST:
    return 1;
  case GST_CLCSC_METHOD_BILINEAR:
  case GST_CLCSC_METHOD_BILINEAR2:
  case GST_CLCSC_METHOD_AREA:
    return CLAMP(1 - x, 0, design->ceiling);
  case GST_CLCSC_METHOD_4TAP:
  case GST_CLCSC_METHOD_SINC:
    return sinc(x);
  case GST_CLCSC_METHOD_LANCZOS:
    return (sinc(x) - design->scaling->sharpen) * sinc(x / design->radius);
  case GST_CLCSC_METHOD_HERMITE:
    return cubic(0, 0, x);
  case GST_CLCSC_METHOD_SPLINE:
    return cubic(1, 0, x);
  case GST_CLCSC_METHOD_CATROM:
    return cubic(0, 0.5, x);
  default:
    return cubic(1 / 3.0, 1 / 3.0, x);
  }
}

gdouble gst_clcsc_design_source_pixel(const GstClcscDesign *design, gdouble pixel)
{
  gboolean whole = design->to.field == GST_CLCSC_FIELD_NONE;
  gdouble in_frame = whole ? pixel : 2 * pixel + (gint)design->to.field;
  gdouble along = (in_frame - design->to.start + 0.5) * design->from.length / design->to.length;
  gdouble source = (design->mirror < 0 ? along : design->from.length - along) - 0.5 + design->from.start;

  return whole ? source : (source - (gint)design->from.field) / 2;
}

gdouble gst_clcsc_design_source_sample(const GstClcscDesign *design, gint k)
{
  gdouble pixel = gst_clcsc_design_source_pixel(design, k * design->to.grid.factor + design->to.grid.phase);

  return (pixel - design->from.grid.phase) / design->from.grid.factor;
}

gdouble gst_clcsc_design_after_turn(const GstClcscDesign *design, gdouble sample)
{
  return design->mirror < 0 ? sample : design->mirror - sample;
}

static gboolean widens(GstClcscMethod method)
{
  return method != GST_CLCSC_METHOD_NEAREST && method != GST_CLCSC_METHOD_BILINEAR && method != GST_CLCSC_METHOD_4TAP;
}

gboolean gst_clcsc_method_is_triangle(GstClcscMethod method)
{
  return method == GST_CLCSC_METHOD_BILINEAR || method == GST_CLCSC_METHOD_BILINEAR2 || method == GST_CLCSC_METHOD_AREA;
}

gdouble gst_clcsc_scaling_radius(const GstClcscScaling *scaling, GstClcscMethod method)
{
  gboolean windowed =
      method == GST_CLCSC_METHOD_4TAP || method == GST_CLCSC_METHOD_SINC || method == GST_CLCSC_METHOD_LANCZOS;

  return windowed ? scaling->envelope : gst_clcsc_method_is_triangle(method) ? 1 : 2;
}

static void choose_reach(GstClcscDesign *design, gdouble reduction)
{
  GstClcscMethod method = design->method;

  design->radius = gst_clcsc_scaling_radius(design->scaling, method);
  design->ceiling = 1;
  if (method == GST_CLCSC_METHOD_AREA) {
    /* Two samples overlap more as they come closer, until the narrower lies inside the other. */
    design->reach = (reduction + 1) / 2;
    design->ceiling = MIN(reduction, 1) / design->reach;
  } else if (widens(method)) {
    design->reach = design->radius * MAX(reduction, 1) / design->scaling->sharpness;
  } else if (method == GST_CLCSC_METHOD_4TAP) {
    design->reach = MIN(design->radius / design->scaling->sharpness, 2);
  } else {
    design->reach = gst_clcsc_method_is_triangle(method) ? 1 : 0.5;
  }
}

static void choose_method(GstClcscDesign *design, gboolean keeps_size)
{
  const GstClcscExtent *from = &design->from, *to = &design->to;
  gdouble reduction = (gdouble)from->length * to->grid.factor / (to->length * from->grid.factor);

  design->method = design->scaling->method;
  if (reduction == 1 && gst_clcsc_design_source_sample(design, 0) == floor(gst_clcsc_design_source_sample(design, 0))) {
    design->method = GST_CLCSC_METHOD_NEAREST;
  } else if (keeps_size) {
    /* On both axes, so chroma is filtered as in a plain conversion. */
    design->method = GST_CLCSC_METHOD_BILINEAR;
    design->by_luma_grid = TRUE;
    design->repeats = !design->scaling->filters_up;
  } else {
    /* A filter that does not widen would skip whole pixels on its way to a coarser grid. */
    design->by_luma_grid = !widens(design->method) && to->grid.factor > from->grid.factor;
  }
  choose_reach(design, reduction);
  gst_clcsc_chroma_weigh_down(&design->chroma, to->grid, design->scaling->filters_down);
}

static void find_ends(GstClcscDesign *design)
{
  const GstClcscExtent *from = &design->from;
  gint last = (gst_clcsc_field_rows(from->field, from->start + from->length) - 1) / from->grid.factor;

  last = CLAMP(last, 0, design->available - 1);
  gint first = MIN(gst_clcsc_field_rows(from->field, from->start) / from->grid.factor, last);
  design->low = (gint)MIN(gst_clcsc_design_after_turn(design, first), gst_clcsc_design_after_turn(design, last));
  design->high = (gint)MAX(gst_clcsc_design_after_turn(design, first), gst_clcsc_design_after_turn(design, last));
}

static GstClcscExtent extent(const GstVideoRectangle *area, const GstClcscSiting *siting, gboolean chroma, Axis axis,
                             GstClcscField field)
{
  GstClcscGrid grid = chroma ? gst_clcsc_chroma_grid(siting, axis, field) : (GstClcscGrid){1, 0};

  return axis == VERTICAL ? (GstClcscExtent){area->y, area->h, grid, field}
                          : (GstClcscExtent){area->x, area->w, grid, field};
}

gint gst_clcsc_scaling_input_rows(const GstClcscScaling *scaling, GstClcscField field, gboolean chroma)
{
  return gst_clcsc_scan_field_rows(scaling->scan, field, scaling->rows[chroma], TRUE).count;
}

GstClcscDesign gst_clcsc_design_for(const GstClcscScaling *scaling, GstClcscFilterRole role)
{
  const GstClcscGeometry *geometry = &scaling->geometry;
  Axis stored = gst_clcsc_turn_axis(&geometry->turn, role.axis);
  GstClcscExtent from = extent(&geometry->source, &scaling->from, role.from_chroma, stored,
                               gst_clcsc_geometry_source_field(geometry, role.field));
  GstClcscExtent to = extent(&geometry->target, &scaling->to, role.to_chroma, role.axis, role.field);
  gint samples = role.axis == VERTICAL ? gst_clcsc_scaling_input_rows(scaling, from.field, role.from_chroma)
                                       : gst_clcsc_divide_up(from.start + from.length, from.grid.factor);
  GstClcscDesign design = {scaling, from, to, GST_ROUND_UP_N(samples, role.axis == VERTICAL ? 1 : TAP_GROUP),
                           geometry->turn.mirrors[stored] ? samples - 1 : -1};

  choose_method(&design, !gst_clcsc_geometry_resizes(geometry));
  find_ends(&design);
  return design;
}
