/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling filters along one axis: for each output sample, which input samples it reads and by what weights. The axes
 * and the samples are those after the turn. */
#pragma once

#include "design.h"

typedef struct {
  gint start, count; /* the output samples that it gives; the rest are border */
  gint taps;
  gint *firsts;    /* for each of them, the first input sample that it reads */
  gfloat *weights; /* `taps` for each of them */
  gint halving[2]; /* from and to before which of them all have the same weights, and each starts two after the last */
} GstClcscFilter;

/* Counted, and never changed. A horizontal filter may read on to a multiple of TAP_GROUP samples, with no weight.
 * One of an object may read three samples beyond its last. */
typedef struct {
  GstClcscScaling scaling;
  GstClcscFilter across[2][2];  /* as `needs`; one that is not needed has no taps */
  GstClcscFilter down[2][2][2]; /* the same, for each field */
} GstClcscFilters;

GstClcscFilters *gst_clcsc_filters_new(const GstClcscScaling *scaling);
void gst_clcsc_filters_unref(GstClcscFilters *filters);

/* The columns of the image between two passes. */
gint gst_clcsc_scaling_width_between(const GstClcscScaling *scaling);
