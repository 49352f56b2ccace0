/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The parts of a pass as steps. Each function adds what it needs to `steps`, and returns the rows that come out. */
#pragma once

#include "step.h"

/* read.c. The input, less `centre`. `planes` starts as NULLs, and notes the step that reads each. */
GstClcscRows gst_clcsc_rows_read(GstClcscSteps *steps, GstClcscStep *planes[4], gint c, gint centre);
gint gst_clcsc_rows_input_height(const GstClcscSteps *steps, gint c);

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
