/* Scaling filters along one axis: for each output sample, which input samples it reads and by what weights. */
#pragma once

#include "chroma.h"
#include "stage.h"

/* One side of a filter: a run of pixels in the whole frame, and the grid that its samples sit on. */
typedef struct {
  gint start, length;
  GstClcscGrid grid;
} GstClcscExtent;

typedef struct {
  Axis axis;
  GstClcscExtent from, to;
  GstClcscField field; /* none, for a horizontal filter */
  gboolean keeps_size; /* on both axes, so that chroma is filtered as in a plain conversion */
  gint available;      /* input samples that may be read, from 0; a multiple of TAP_GROUP for a horizontal filter */
} GstClcscFilterRequest;

typedef struct {
  gint start, count; /* the output samples that it gives; the rest are border */
  gint taps;
  gint *firsts;    /* for each of them, the first input sample that it reads */
  gfloat *weights; /* `taps` for each of them */
} GstClcscFilter;

GstClcscFilter gst_clcsc_filter_design(const GstClcscFilterRequest *request, const GstClcscScaleStage *scale);
void gst_clcsc_filter_clear(GstClcscFilter *filter);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstClcscFilter, gst_clcsc_filter_clear)
