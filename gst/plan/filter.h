/* Scaling filters along one axis: for each output sample, which input samples it reads and by what weights. */
#pragma once

#include "chroma.h"
#include "options.h"

/* One side of a filter: a run of pixels in the whole frame, and the grid that its samples sit on. */
typedef struct {
  gint start, length;
  GstClcscGrid grid;
} GstClcscExtent;

typedef struct {
  GstClcscExtent from, to;
  GstClcscField field;
  gboolean keeps_size; /* on both axes, so that chroma is filtered as in a plain conversion */
  gint available;      /* input samples that may be read, from 0; across, a multiple of TAP_GROUP */
  gboolean across;
} GstClcscFilterRequest;

/* Appends the filter to `words`, an array of 32-bit values, and says where it lies. Its samples are padded
 * to whole vectors, with no weight. */
FilterArguments gst_clcsc_filter_append(GArray *words, const GstClcscFilterRequest *request,
                                        const GstClcscOptions *options);

/* How many of the frame's first `rows` rows belong to `field`. */
gint gst_clcsc_field_rows(GstClcscField field, gint rows);
