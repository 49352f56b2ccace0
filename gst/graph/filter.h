/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling filters along one axis: for each output sample, which input samples it reads and by what weights. The axes
 * and the samples are those after the turn. */
#pragma once

#include "geometry.h"

/* A pass filters down the picture first, and then across. The other order takes two passes. The image between them has
 * each row twice, side by side: on the output's columns of luma, and then on those of its chroma. */
typedef enum { GST_CLCSC_SCALES_BOTH, GST_CLCSC_SCALES_ACROSS, GST_CLCSC_SCALES_DOWN } GstClcscScalingPart;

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

typedef struct {
  gint start, count; /* the output samples that it gives; the rest are border */
  gint taps;
  gint *firsts;    /* for each of them, the first input sample that it reads */
  gfloat *weights; /* `taps` for each of them */
  gint halving[2]; /* from and to before which of them all have the same weights, and each starts two after the last */
} GstClcscFilter;

/* Counted, and never changed. A horizontal filter may read on to a multiple of TAP_GROUP samples, with no weight. */
typedef struct {
  GstClcscScaling scaling;
  GstClcscFilter across[2][2];  /* as `needs`; one that is not needed has no taps */
  GstClcscFilter down[2][2][2]; /* the same, for each field */
} GstClcscFilters;

GstClcscFilters *gst_clcsc_filters_new(const GstClcscScaling *scaling);
void gst_clcsc_filters_unref(GstClcscFilters *filters);

/* The columns of the image between two passes. */
gint gst_clcsc_scaling_width_between(const GstClcscScaling *scaling);
