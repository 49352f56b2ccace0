/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Scaling filters along one axis: for each output sample, which input samples it reads and by what weights. The axes
 * and the samples are those after the turn. */
#pragma once

#include "plan.h"

typedef struct {
  Axis axis;
  gboolean from_chroma, to_chroma; /* which grid each side's samples sit on: chroma's, or else luma's */
  GstClcscField field;             /* the output's; none, for a horizontal filter */
  gint rows;                       /* for a vertical one: the input rows that there are, after the turn */
} GstClcscFilterRequest;

typedef struct {
  gint start, count; /* the output samples that it gives; the rest are border */
  gint taps;
  gint *firsts;    /* for each of them, the first input sample that it reads */
  gfloat *weights; /* `taps` for each of them */
} GstClcscFilter;

/* Whether two scale stages make the same filters. */
gboolean gst_clcsc_filters_alike(const GstClcscScaleStage *a, const GstClcscScaleStage *b);

/* A horizontal filter may read on to a multiple of TAP_GROUP samples, with no weight. */
GstClcscFilter gst_clcsc_filter_design(const GstClcscPlan *plan, const GstClcscGeometry *geometry,
                                       const GstClcscFilterRequest *request);
void gst_clcsc_filter_clear(GstClcscFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstClcscFilter, gst_clcsc_filter_clear)
