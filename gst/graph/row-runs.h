/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A few runs of rows that cover some parts of a picture, so that the rest can be left out. */
#pragma once

#include "image/frame.h"

enum { GST_CLCSC_MAX_ROW_RUNS = 4 };

/* From the top down. */
typedef struct {
  gint count;
  GstClcscRowRange at[GST_CLCSC_MAX_ROW_RUNS];
} GstClcscRowRuns;

/* Covers an array of GstClcscRowRange, which it sorts. Runs are joined across any gap of fewer than `least_gap` rows.
 */
GstClcscRowRuns gst_clcsc_row_runs_of(GArray *ranges, gint least_gap);
