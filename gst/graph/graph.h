/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A conversion as plain data: the passes that take one kind of frame from the input to the output. A graph is counted,
 * and never changes, so any thread may read it. */
#pragma once

#include "deinterlacing.h"
#include "pass.h"

/* What a graph depends on, beside the caps and the options. */
typedef struct {
  GstClcscGeometry geometry;
  GstClcscScan scan;
  gint absent_rows; /* see gst_clcsc_frame_absent_rows() */
  gboolean has_overlays;
  GstClcscStoredSize stored; /* if the frames are deinterlaced. The input's caps are then taken for progressive */
} GstClcscFrameKind;

typedef struct {
  GstClcscOptions *options; /* its own copy */
  const char *missing;      /* an option that only GstVideoConverter has, or NULL. With one, no device can run it */
  GstClcscPasses passes;
} GstClcscGraph;

/* Whether input frames are valid output frames as they are. */
gboolean gst_clcsc_is_passthrough(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options);

/* The likeliest kind, for before there is a frame. */
GstClcscFrameKind gst_clcsc_expected_frame_kind(const GstVideoInfo *in, const GstVideoInfo *out,
                                                const GstClcscOptions *options);

/* It shares what it can with `earlier`, which may be NULL, and then costs little. Fails with
 * GST_CLCSC_ERROR_UNSUPPORTED, or with GST_CLCSC_ERROR_SETTINGS for options that do not suit a tensor. */
GstClcscGraph *gst_clcsc_graph_new(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options,
                                   const GstClcscFrameKind *kind, const GstClcscGraph *earlier, GError **error);

/* With no passes yet. */
GstClcscGraph *gst_clcsc_graph_new_empty(const GstClcscOptions *options);

GstClcscGraph *gst_clcsc_graph_ref(const GstClcscGraph *graph);
void gst_clcsc_graph_unref(GstClcscGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstClcscGraph, gst_clcsc_graph_unref)

/* Some of a graph's passes: those from `first` to before `end`. */
typedef struct {
  gint first, end;
} GstClcscPassRange;

/* Those that kernels run, if nothing is missing. The CPU unpacks before them, and packs after them. */
GstClcscPassRange gst_clcsc_graph_kernel_passes(const GstClcscGraph *graph);

/* A line for each step of each pass. */
char *gst_clcsc_graph_to_string(const GstClcscGraph *graph);
