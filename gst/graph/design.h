/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What one scaling filter is to do, in real numbers: where each output sample lies in the input, and which curve weighs
 * the samples around it. */
#pragma once

#include "geometry.h"

/* A pass filters down the picture first, and then across. The other order takes two passes. The image between them has
 * each row twice, side by side: on the output's columns of luma, and then on those of its chroma. An object
 * always takes one pass, whose weights come from a formula. */
typedef enum {
  GST_CLCSC_SCALES_BOTH,
  GST_CLCSC_SCALES_ACROSS,
  GST_CLCSC_SCALES_DOWN,
  GST_CLCSC_SCALES_OBJECT
} GstClcscScalingPart;

/* All that a pass's filters depend on. It has no padding, so that two can be compared as bytes. */
typedef struct {
  gdouble envelope, sharpness, sharpen;
  GstClcscMethod method;
  gboolean filters_up, filters_down; /* chroma, where the size stays; otherwise samples are repeated, or dropped */
  GstClcscScalingPart part;
  GstClcscSiting from, to; /* the first as it was before the turn */
  GstClcscGeometry geometry;
  GstClcscScan scan;    /* the output's */
  gint n_fields;        /* in that */
  gint rows[2];         /* of the input's luma and chroma, after the turn */
  gboolean needs[2][2]; /* [from the chroma grid][to the chroma grid] */
} GstClcscScaling;

/* The input rows of a field on one grid. */
gint gst_clcsc_scaling_input_rows(const GstClcscScaling *scaling, GstClcscField field, gboolean chroma);

/* Which of a pass's filters. */
typedef struct {
  Axis axis;
  gboolean from_chroma, to_chroma; /* which grid each side's samples sit on: chroma's, or else luma's */
  GstClcscField field;             /* the output's; none, for a horizontal filter */
} GstClcscFilterRole;

/* One side of a filter: a run of pixels in the whole frame, and the grid that its samples sit on. */
typedef struct {
  gint start, length;
  GstClcscGrid grid;
  GstClcscField field; /* whose rows the grid counts */
} GstClcscExtent;

/* What every output sample of one filter has in common. Positions in the input are those of the stored frame, until
 * gst_clcsc_design_after_turn() gives the place that the filter finds them in. */
typedef struct {
  const GstClcscScaling *scaling;
  GstClcscExtent from, to;
  gint available; /* input samples that may be read, from 0 */
  gint mirror;    /* on a mirrored axis, the last stored sample, which the turn makes the first; otherwise -1 */
  GstClcscMethod method;
  gdouble radius;        /* of the method's curve */
  gdouble reach;         /* the same in input samples: the curve is stretched to this */
  gdouble ceiling;       /* at which a triangle is cut off */
  gboolean by_luma_grid; /* the method goes to the output's luma grid, and `chroma` filters down from there */
  gboolean repeats;      /* on the way there, a pixel takes the chroma sample that covers it */
  ChromaWeights chroma;
  gint low, high; /* the input samples that stand in for all beyond them */
} GstClcscDesign;

/* `scaling` must outlive the design. */
GstClcscDesign gst_clcsc_design_for(const GstClcscScaling *scaling, GstClcscFilterRole role);

/* Whether the method's curve is one, which may be cut off at the top. */
gboolean gst_clcsc_method_is_triangle(GstClcscMethod method);

/* How far the curve reaches before it is stretched. */
gdouble gst_clcsc_scaling_radius(const GstClcscScaling *scaling, GstClcscMethod method);

/* The weight at a distance in input samples, before the weights are made to add up to one. */
gdouble gst_clcsc_design_curve(const GstClcscDesign *design, gdouble distance);

/* Where a position among the output's pixels lies among the input's. Both count the rows of the field, if any. */
gdouble gst_clcsc_design_source_pixel(const GstClcscDesign *design, gdouble pixel);

/* Where output sample `k` lies among the input's samples. */
gdouble gst_clcsc_design_source_sample(const GstClcscDesign *design, gint k);

gdouble gst_clcsc_design_after_turn(const GstClcscDesign *design, gdouble sample);
