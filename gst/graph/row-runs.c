/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "row-runs.h"

static gint by_first_row(gconstpointer a, gconstpointer b)
{
  return ((const GstClcscRowRange *)a)->first - ((const GstClcscRowRange *)b)->first;
}

GstClcscRowRuns gst_clcsc_row_runs_of(GArray *ranges, gint least_gap)
{
  GstClcscRowRuns runs = {0};

  g_array_sort(ranges, by_first_row);
  for (guint i = 0; i < ranges->len; i++) {
    GstClcscRowRange rows = g_array_index(ranges, GstClcscRowRange, i), *last = &runs.at[MAX(runs.count - 1, 0)];
    if (runs.count == 0 || (rows.first >= last->end + least_gap && runs.count < GST_CLCSC_MAX_ROW_RUNS))
      runs.at[runs.count++] = rows;
    else
      last->end = MAX(last->end, rows.end);
  }
  return runs;
}
