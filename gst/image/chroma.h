/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where chroma samples sit, and the filters that move them to and from the luma grid.
 *
 *   luma      0   1   2   3   4   5
 *   phase 0   c       c       c         co-sited
 *   phase .5    c       c       c       centred
 */
#pragma once

#include "kernels/operations/parameters.h"
#include <gst/video/video.h>

typedef enum { GST_CLCSC_FIELD_NONE = -1, GST_CLCSC_FIELD_TOP, GST_CLCSC_FIELD_BOTTOM } GstClcscField;

/* On one axis, sample k sits at pixel k * factor + phase. */
typedef struct {
  gint factor;
  gdouble phase;
} GstClcscGrid;

/* By axis. */
typedef struct {
  gint factor[2];
  gboolean cosited[2];
} GstClcscSiting;

#define GST_CLCSC_NOT_SUBSAMPLED ((GstClcscSiting){{1, 1}})

GstClcscSiting gst_clcsc_siting_of(const GstVideoInfo *info);

/* How many of the frame's first `rows` rows belong to `field`. */
gint gst_clcsc_field_rows(GstClcscField field, gint rows);

static inline gint gst_clcsc_field_row_in_frame(GstClcscField field, gint row)
{
  return field == GST_CLCSC_FIELD_NONE ? row : 2 * row + field;
}

/* A field's grid counts that field's rows. */
GstClcscGrid gst_clcsc_chroma_grid(const GstClcscSiting *siting, Axis axis, GstClcscField field);

/* Each fills in its half of the weights: up from a grid to luma's, or down from there to a grid. */
void gst_clcsc_chroma_weigh_up(ChromaWeights *weights, GstClcscGrid from, gboolean filtered);
void gst_clcsc_chroma_weigh_down(ChromaWeights *weights, GstClcscGrid to, gboolean filtered);
