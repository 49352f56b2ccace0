/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "graph.h"

#include "grading.h"
#include "image/bayer.h"
#include "image/error.h"
#include "image/tensor.h"
#include "missing.h"
#include "objects.h"
#include "order.h"
#include "split.h"
#include "tensor.h"

gboolean gst_clcsc_is_passthrough(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  GstClcscImage from = {.siting = gst_clcsc_siting_of(in)}, to = {.siting = gst_clcsc_siting_of(out)};
  GstVideoRectangle whole = {0, 0, in->width, in->height};

  if (in->finfo != out->finfo || in->width != out->width || in->height != out->height ||
      !gst_clcsc_images_share_grid(&from, &to, HORIZONTAL) || !gst_clcsc_images_share_grid(&from, &to, VERTICAL) ||
      gst_clcsc_options_turn_or_cut(options) || options->animated || gst_clcsc_field_orders_differ(in, out) ||
      gst_clcsc_grading_is_in_use(in, options) ||
      ((options->add_borders || options->crop_to_fit) &&
       gst_util_fraction_compare(in->par_n, in->par_d, out->par_n, out->par_d) != 0))
    return FALSE;
  /* A crop meta is left to downstream. */
  return gst_clcsc_choose_operations(in, out, options, &(GstClcscGeometry){whole, whole}).count == 0 &&
         gst_clcsc_alpha_is_unchanged(in, out, options);
}

GstClcscFrameKind gst_clcsc_expected_frame_kind(const GstVideoInfo *in, const GstVideoInfo *out,
                                                const GstClcscOptions *options)
{
  g_autoptr(GstBuffer) unflagged = gst_buffer_new();
  GstClcscFrameKind kind = {gst_clcsc_geometry_expected(in, out, options), gst_clcsc_scan_of(in, unflagged)};

  /* Any other frame is an error then. */
  if (kind.geometry.turn.transposes)
    kind.scan = GST_CLCSC_SCAN_PROGRESSIVE;
  return kind;
}

GstClcscGraph *gst_clcsc_graph_new_empty(const GstClcscOptions *options)
{
  GstClcscGraph *graph = g_atomic_rc_box_new0(GstClcscGraph);

  graph->options = gst_clcsc_options_copy(options);
  return graph;
}

/* GstVideoConverter cannot write a tensor. */
static gboolean check_for_tensor(const GstClcscGraph *graph, const GstVideoInfo *out, GError **error)
{
  return graph->missing
             ? gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "A tensor cannot be made with %s", graph->missing)
             : gst_clcsc_tensor_check_options(out, graph->options, error);
}

/* A crop meta may reach beyond the caps' size. */
static gboolean end_with_source(GstClcscImage *in, const GstVideoRectangle *source, GError **error)
{
  gint width = source->x + source->w, height = source->y + source->h;

  if (!gst_clcsc_bayer_format_of(in->info.finfo))
    return gst_clcsc_image_set_format(in, in->info.finfo->format, width, height, error);
  gst_clcsc_image_resize(in, width, height);
  return MIN(source->w, source->h) >= 2 ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                        "The Bayer picture is %dx%d, and needs 2x2 pixels to have all three colours", source->w,
                        source->h);
}

GstClcscGraph *gst_clcsc_graph_new(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options,
                                   const GstClcscFrameKind *kind, const GstClcscGraph *earlier, GError **error)
{
  const GstClcscGeometry *geometry = &kind->geometry;
  const GstClcscPasses *known = earlier ? &earlier->passes : NULL;
  g_autoptr(GstClcscGraph) graph = gst_clcsc_graph_new_empty(options);
  GstClcscImage from = gst_clcsc_image_of(in, kind->scan);
  GstClcscImage to = gst_clcsc_image_of(out, gst_clcsc_geometry_target_scan(geometry, kind->scan));

  if (!gst_clcsc_grading_check(in, out, options, error) || !end_with_source(&from, &geometry->source, error))
    return NULL;
  from.rows[1] -= kind->absent_rows;
  graph->options->lays_overlays = kind->has_overlays;
  graph->missing = gst_clcsc_find_missing(&from, &to, options, &geometry->turn);
  if (gst_clcsc_tensor_format_of(out->finfo) && !check_for_tensor(graph, out, error))
    return NULL;
  if (kind->stored.width > 0 &&
      !gst_clcsc_add_deinterlacing(&graph->passes, &from, &kind->stored, graph->missing != NULL, error))
    return NULL;
  if (options->scales_objects)
    gst_clcsc_add_object_passes(&graph->passes, &from, &to, graph->options, &geometry->turn);
  else if (!graph->missing)
    gst_clcsc_split_into_passes(&graph->passes, &from, &to, graph->options, geometry, known);
  else if (!gst_clcsc_split_around_missing(&graph->passes, &from, &to, graph->options, geometry, known, error))
    return NULL;
  return g_steal_pointer(&graph);
}

GstClcscGraph *gst_clcsc_graph_ref(const GstClcscGraph *graph)
{
  return g_atomic_rc_box_acquire((GstClcscGraph *)graph);
}

static void graph_clear(gpointer data)
{
  GstClcscGraph *graph = data;

  gst_clcsc_passes_clear(&graph->passes);
  gst_clcsc_options_unref(graph->options);
}

void gst_clcsc_graph_unref(GstClcscGraph *graph)
{
  g_atomic_rc_box_release_full(graph, graph_clear);
}

GstClcscPassRange gst_clcsc_graph_kernel_passes(const GstClcscGraph *graph)
{
  const GstClcscPasses *passes = &graph->passes;

  return (GstClcscPassRange){passes->at[0].operation == GST_CLCSC_OP_UNPACK,
                             passes->count - (passes->at[passes->count - 1].operation == GST_CLCSC_OP_PACK)};
}
