/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The parts of a pass as steps. Each function adds what it needs to `steps`, and returns the rows that come out. */
#pragma once

#include "step.h"

/* read.c. The input, less `centre`. */
GstClcscRows gst_clcsc_rows_read(GstClcscSteps *steps, gint c, gint centre);
gint gst_clcsc_rows_input_height(const GstClcscSteps *steps, gint c);

/* The component of the input whose code values the rows are, or -1. */
gint gst_clcsc_rows_input_component(GstClcscRows rows);

/* Up to TAPS_PER_SUM rows, and what is added to their sum. */
typedef struct {
  gint first, count;
  const gfloat *weights;
  gfloat offset;
  gint advance; /* about how many rows further down the next sum will be */
} GstClcscTaps;

/* Not a step, but how steps filter across rows. `from` must have been reserved for as many as have any weight. */
void gst_clcsc_rows_filter(gfloat *to, GstClcscRows from, const GstClcscTaps *taps);

/* One component of the output: `offset`, plus each term's rows times its coefficient. */
typedef struct {
  gint n_terms;
  GstClcscRows terms[3];
  gfloat coefficients[3], offset;
} GstClcscOutput;

/* Nor is this. It rounds `width` samples of that sum's row `y`. */
void gst_clcsc_rows_quantise(const GstClcscSteps *steps, const GstClcscCodes *to, const GstClcscOutput *output, gint y,
                             gint width);

/* demosaic.c. In the place of reading, for a pass that demosaics. */
void gst_clcsc_rows_demosaic(GstClcscSteps *steps, GstClcscRows rgb[3]);

/* chroma.c. Along one axis: from the input's chroma grid to the luma grid, and from there to the output's. */
GstClcscRows gst_clcsc_rows_upsample(GstClcscSteps *steps, GstClcscRows from, Axis axis);
GstClcscRows gst_clcsc_rows_downsample(GstClcscSteps *steps, GstClcscRows from, Axis axis);

/* scale.c. The rows and columns that come out count from the filter's start. `filter` must outlive the steps. */
GstClcscRows gst_clcsc_rows_scale_vertically(GstClcscSteps *steps, GstClcscRows from, const GstClcscFilter *filter,
                                             gint centre);
GstClcscRows gst_clcsc_rows_scale_horizontally(GstClcscSteps *steps, GstClcscRows from, const GstClcscFilter *filter);

/* colour.c. One row of the matrix without its offset, for between the scaler's filters. */
GstClcscRows gst_clcsc_rows_mix(GstClcscSteps *steps, const GstClcscRows from[3], const FloatRow *coefficients);

/* Operations on single pixels, on four `rows`. A component that has no step is zero. Alpha comes out as it goes in. */
void gst_clcsc_rows_run_operations(GstClcscSteps *steps, GstClcscRows *rows, const GstClcscOperations *operations);
