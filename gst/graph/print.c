/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A graph as text. */
#include "graph.h"

#include "image/tensor.h"

static void start_line(GString *text, const char *name)
{
  g_string_append_printf(text, "\n  %-13s", name);
}

static void print_image(GString *text, const char *verb, const GstClcscImage *image)
{
  const GstClcscLayout *layout = &image->layout, *own = gst_clcsc_layout_of(image->info.finfo);
  gboolean is_planes = layout->n_planes != (own ? own->n_planes : 0);

  start_line(text, verb);
  if (layout->is_float && !gst_clcsc_tensor_format_of(layout->format))
    g_string_append(text, " floats");
  else
    g_string_append_printf(text, " %s%s", GST_VIDEO_INFO_NAME(&image->info), is_planes ? " as planes" : "");
  g_string_append_printf(text, " %dx%d", image->info.width, image->info.height);
}

static void print_chroma(GString *text, const char *name, const GstClcscPass *pass, const GstClcscImage *image,
                         gboolean filtered)
{
  if (!gst_clcsc_layout_is_subsampled(&image->layout))
    return;
  start_line(text, name);
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
    GstClcscGrid grid = gst_clcsc_image_grid(image, axis, GST_CLCSC_FIELD_NONE);
    if (grid.factor > 1)
      g_string_append_printf(text, " %c=%dk+%g%s", "xy"[axis], grid.factor, grid.phase,
                             pass->moves_chroma[axis] ? "" : " (kept)");
  }
  g_string_append(text, filtered ? "" : ", unfiltered");
}

static void print_operations(GString *text, const GstClcscOperations *operations)
{
  for (gint i = 0; i < operations->count; i++) {
    const GstClcscOperationInfo *info = gst_clcsc_operation_info(operations->at[i].type);
    start_line(text, info->name);
    for (gsize k = 0; k < info->parameters_size / sizeof(gfloat); k++)
      g_string_append_printf(text, " %.4g", operations->at[i].parameters.at[k]);
  }
}

static void print_main_operation(GString *text, const GstClcscPass *pass)
{
  static const char *const parts[] = {"", ", across", ", down", ""};
  const Turn *turn = &pass->geometry.turn;

  start_line(text, gst_clcsc_operation_info(pass->operation)->name);
  if (gst_clcsc_pass_scales_objects(pass))
    g_string_append_printf(text, " %s%s", gst_clcsc_methods[pass->options.method].value_nick,
                           !pass->takes_objects[FALSE]  ? ", where it enlarges"
                           : !pass->takes_objects[TRUE] ? ", where it does not enlarge"
                                                        : "");
  if (pass->operation == GST_CLCSC_OP_TURN || gst_clcsc_pass_scales_objects(pass))
    g_string_append_printf(text, "%s%s%s", turn->mirrors[HORIZONTAL] ? " mirror-x" : "",
                           turn->mirrors[VERTICAL] ? " mirror-y" : "", turn->transposes ? " transpose" : "");
  if (gst_clcsc_pass_demosaics(pass))
    g_string_append_printf(text, " red at %d,%d", pass->mosaic.red[HORIZONTAL], pass->mosaic.red[VERTICAL]);
  if (gst_clcsc_pass_scales(pass)) {
    const GstClcscScaling *scaling = &pass->filters->scaling;
    GstVideoRectangle from = gst_clcsc_geometry_turned_source(&scaling->geometry), to = scaling->geometry.target;
    g_string_append_printf(text, " %dx%d to %dx%d at %d,%d, %s%s", from.w, from.h, to.w, to.h, to.x, to.y,
                           gst_clcsc_methods[scaling->method].value_nick, parts[scaling->part]);
  }
}

static void print_code_values(GString *text, const GstClcscPass *pass)
{
  const GstClcscLayout *out = &pass->out.layout;

  if (gst_clcsc_pass_has_matrix(pass)) {
    start_line(text, "matrix");
    for (gint row = 0; row < MIN(out->n_components, 3); row++) {
      const gdouble *at = pass->matrix.exact.at[row];
      g_string_append_printf(text, " [%.4f %.4f %.4f %.2f]", at[0], at[1], at[2], at[3]);
    }
    g_string_append(text, pass->matrix.fixed_point ? ", fixed point" : "");
  }
  if (out->n_components > GST_CLCSC_ALPHA && (pass->alpha.scale != 0 || pass->alpha.offset != 0)) {
    start_line(text, "alpha");
    g_string_append_printf(text, " %.4g a + %.4g", pass->alpha.scale, pass->alpha.offset);
  }
  if (pass->dithered[0] || pass->dithered[1] || pass->dithered[2])
    start_line(text, "dither");
  for (gint c = 0; c < GST_CLCSC_ALPHA; c++)
    if (pass->dithered[c])
      g_string_append_printf(text, " %c", (GST_VIDEO_INFO_IS_RGB(&pass->out.info) ? "RGB" : "YUV")[c]);
}

static void print_pass(GString *text, const GstClcscPass *pass)
{
  gboolean moves_chroma = pass->moves_chroma[HORIZONTAL] || pass->moves_chroma[VERTICAL];

  print_image(text, "read", &pass->in);
  if (pass->chroma_centre && pass->in.layout.n_components > 1)
    g_string_append_printf(text, ", chroma - %d", pass->chroma_centre);
  if (pass->operation == GST_CLCSC_OP_NONE && (moves_chroma || pass->matrix.luma_uses_chroma))
    print_chroma(text, "chroma_up", pass, &pass->in, pass->filters_up);
  print_operations(text, &pass->before);
  if (pass->operation != GST_CLCSC_OP_NONE)
    print_main_operation(text, pass);
  print_operations(text, &pass->after);
  if (moves_chroma)
    print_chroma(text, "chroma_down", pass, &pass->out, pass->filters_down);
  print_code_values(text, pass);
  print_image(text, "write", &pass->out);
}

char *gst_clcsc_graph_to_string(const GstClcscGraph *graph)
{
  GString *text = g_string_new(NULL);

  for (gint i = 0; i < graph->passes.count; i++) {
    g_string_append_printf(text, "%spass %d", i > 0 ? "\n" : "", i + 1);
    print_pass(text, &graph->passes.at[i]);
    if (i + 1 < graph->passes.count && !graph->passes.at[i + 1].revisits)
      g_string_append_printf(text, ", %.1f MB", (gdouble)gst_clcsc_image_bytes(&graph->passes.at[i].out) / 1e6);
  }
  return g_string_free(text, FALSE);
}
