/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A plan as text. */
#include "plan.h"

static void print_chroma(GString *text, const GstClcscChromaStage *chroma, const GstClcscPlan *plan, gboolean of_input)
{
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
    GstClcscGrid grid = of_input ? gst_clcsc_plan_in_grid(plan, axis, GST_CLCSC_FIELD_NONE)
                                 : gst_clcsc_chroma_grid(&plan->out_info, axis, GST_CLCSC_FIELD_NONE);
    if (grid.factor > 1)
      g_string_append_printf(text, " %c=%dk+%g%s", "xy"[axis], grid.factor, grid.phase,
                             chroma->moves[axis] ? "" : " (kept)");
  }
  g_string_append(text, chroma->filtered ? "" : ", unfiltered");
}

static void print_floats(GString *text, gconstpointer parameters, gsize size)
{
  for (gsize i = 0; i < size / sizeof(gfloat); i++)
    g_string_append_printf(text, " %.4g", ((const gfloat *)parameters)[i]);
}

static void print_parameters(GString *text, const GstClcscStage *stage, const GstClcscPlan *plan)
{
  gboolean of_input = stage->type == GST_CLCSC_STAGE_READ || stage->type == GST_CLCSC_STAGE_CHROMA_UP;
  const GstVideoInfo *info = of_input ? &plan->in_info : &plan->out_info;

  switch (stage->type) {
  case GST_CLCSC_STAGE_TURN:
    g_string_append_printf(text, "%s%s%s", plan->turn.mirrors[HORIZONTAL] ? " mirror-x" : "",
                           plan->turn.mirrors[VERTICAL] ? " mirror-y" : "", plan->turn.transposes ? " transpose" : "");
    break;
  case GST_CLCSC_STAGE_READ:
  case GST_CLCSC_STAGE_WRITE:
    g_string_append_printf(text, " %s %dx%d", GST_VIDEO_INFO_NAME(info), info->width, info->height);
    if (of_input && stage->chroma_centre)
      g_string_append_printf(text, ", chroma - %d", stage->chroma_centre);
    break;
  case GST_CLCSC_STAGE_CHROMA_UP:
  case GST_CLCSC_STAGE_CHROMA_DOWN:
    print_chroma(text, &stage->chroma, plan, of_input);
    break;
  case GST_CLCSC_STAGE_SCALE:
    g_string_append_printf(text, " %s", gst_clcsc_methods[stage->scale.method].value_nick);
    break;
  case GST_CLCSC_STAGE_MATRIX:
    for (gint row = 0; row < MIN(plan->out.n_components, 3); row++) {
      const gdouble *at = stage->matrix.exact.at[row];
      g_string_append_printf(text, " [%.4f %.4f %.4f %.2f]", at[0], at[1], at[2], at[3]);
    }
    g_string_append(text, stage->matrix.fixed_point ? ", fixed point" : "");
    break;
  case GST_CLCSC_STAGE_ALPHA:
    g_string_append_printf(text, " %.4g a + %.4g", stage->alpha.scale, stage->alpha.offset);
    break;
  case GST_CLCSC_STAGE_DITHER:
    for (gint c = 0; c < GST_CLCSC_ALPHA; c++)
      if (stage->dithered[c])
        g_string_append_printf(text, " %c", (GST_VIDEO_INFO_IS_RGB(info) ? "RGB" : "YUV")[c]);
    break;
#define PRINT(NAME, name, Parameters, function)                                                                        \
  case GST_CLCSC_STAGE_##NAME:                                                                                         \
    print_floats(text, &stage->name, sizeof(Parameters));                                                              \
    break;
    RGB_STAGES(PRINT)
  default:
    break;
  }
}

char *gst_clcsc_plan_to_string(const GstClcscPlan *plan)
{
#define NAME_OF(NAME, name, Parameters, function) [GST_CLCSC_STAGE_##NAME] = #name,
  static const char *const names[] = {"turn",   "read",  "chroma_up", "scale", "chroma_down",
                                      "matrix", "alpha", "dither",    "write"};
  static const char *const rgb_names[] = { RGB_STAGES(NAME_OF) };
  GString *text = g_string_new(NULL);

  for (const GstClcscStage *stage = plan->stages.at; stage < plan->stages.at + plan->stages.count; stage++) {
    g_string_append_printf(text, "%s%-12s", text->len ? "\n" : "",
                           (stage->type > GST_CLCSC_STAGE_WRITE ? rgb_names : names)[stage->type]);
    print_parameters(text, stage, plan);
  }
  return g_string_free(text, FALSE);
}
