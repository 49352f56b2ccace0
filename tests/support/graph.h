/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* For the tests that look at graphs, and need no element. */
#pragma once

#include "graph/graph.h"
#include <gst/check/gstcheck.h>

/* The properties' defaults that are not zero. */
#define DEFAULT_OPTIONS                                                                                                \
  .dither = GST_VIDEO_DITHER_BAYER, .chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR, .alpha_value = 1,           \
  .envelope = 2, .sharpness = 1, .sdr_white = GST_CLCSC_SDR_WHITE

static inline GstClcscGraph *graph_between(const GstVideoInfo *in, const GstVideoInfo *out,
                                           const GstClcscOptions *options)
{
  GstClcscFrameKind kind = gst_clcsc_expected_frame_kind(in, out, options);
  GstClcscGraph *graph = gst_clcsc_graph_new(in, out, options, &kind, NULL, NULL);

  fail_unless(graph);
  return graph;
}

/* From an RGB input's code values to the output's, without rounding or clamping, for a graph of one pass. */
static inline void convert_pixel(const GstClcscGraph *graph, gfloat values[4])
{
  const GstClcscPass *pass = graph->passes.at;

  gst_clcsc_operations_run(&pass->after, values);
  gdouble exact[] = {values[0], values[1], values[2]};
  gst_clcsc_affine_apply(&pass->matrix.exact, exact);
  for (gint c = 0; c < 3; c++)
    values[c] = (gfloat)exact[c];
}
