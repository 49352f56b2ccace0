/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "prelude.h"

#include "graph/scaling.h"
#include "kernels/io/arguments.h"

static void define(GString *text, const char *prefix, const char *name, gint value)
{
  g_string_append_printf(text, "#define %s%s %d\n", prefix, name, value);
}

static void define_list(GString *text, const char *prefix, const char *name, const gint *values, gint count)
{
  g_string_append_printf(text, "#define %s%s LIST%d(", prefix, name, count);
  for (gint i = 0; i < count; i++)
    g_string_append_printf(text, "%d%s", values[i], i + 1 < count ? ", " : ")\n");
}

static void define_layout(GString *text, const char *side, const GstClcscLayout *layout)
{
  static const char *const bits_names[] = {"BITS_0", "BITS_1", "BITS_2", "BITS_3"};
  gint pixels[4], bytes[4], planes[4], depths[4];

  define(text, side, "PLANES", layout->n_planes);
  define(text, side, "COMPONENTS", layout->n_components);
  define(text, side, "FACTOR_X", layout->chroma_factor[HORIZONTAL]);
  define(text, side, "FACTOR_Y", layout->chroma_factor[VERTICAL]);
  define(text, side, "WORD_BYTES", layout->word_bytes);
  define(text, side, "BIG_ENDIAN", layout->big_endian);

  /* Missing planes and components repeat the first, so that code which is never reached still divides by something. */
  for (gint i = 0; i < 4; i++) {
    const GstClcscComponent *component = &layout->components[i < layout->n_components ? i : 0];
    pixels[i] = layout->groups[i < layout->n_planes ? i : 0].pixels;
    bytes[i] = layout->groups[i < layout->n_planes ? i : 0].bytes;
    planes[i] = component->plane;
    depths[i] = component->depth;
    gint bits[GST_CLCSC_MAX_GROUP_PIXELS] = {0};
    for (gint k = 0; k < layout->groups[component->plane].pixels / component->factor_x; k++)
      bits[k] = component->bits[k];
    define_list(text, side, bits_names[i], bits, GST_CLCSC_MAX_GROUP_PIXELS);
  }
  define_list(text, side, "PLANE", planes, 4);
  define_list(text, side, "DEPTH", depths, 4);
  define_list(text, side, "GROUP_PIXELS", pixels, 4);
  define_list(text, side, "GROUP_BYTES", bytes, 4);
}

static void define_formats(GString *text, const GstClcscPlan *plan)
{
  g_string_append(text, "\n/* The formats: see kernels/io/layout.cl. */\n");
  define_layout(text, "IN_", &plan->in);
  define_layout(text, "OUT_", &plan->out);
  g_string_append(text, "#define OUT_IS_PADDING(byte) (0");
  for (gint byte = 0; byte < plan->out.groups[0].bytes; byte++)
    if (plan->out.padding_bytes >> byte & 1)
      g_string_append_printf(text, " || (byte) == %d", byte);
  g_string_append(text, ")\n");
}

static void define_matrix(GString *text, const GstClcscPlan *plan)
{
  static const char *const rows[] = {"ROW_0", "ROW_1", "ROW_2"};
  const GstClcscStage *stage = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX);
  GstClcscMatrixPattern pattern = stage ? stage->matrix.pattern : GST_CLCSC_MATRIX_IDENTITY;

  define(text, "HAS_", "MATRIX", stage != NULL);
  for (gint o = 0; o < 3; o++) {
    gint uses[] = {gst_clcsc_plan_uses(plan, o, 0), gst_clcsc_plan_uses(plan, o, 1), gst_clcsc_plan_uses(plan, o, 2)};
    define_list(text, "MATRIX_", rows[o], uses, 3);
  }
  define(text, "MATRIX_", "IS_YUV_TO_YUV", pattern == GST_CLCSC_MATRIX_YUV_TO_YUV);
  define(text, "MATRIX_", "SHARES_LUMA", stage && stage->matrix.shares_luma);
  define(text, "MATRIX_", "IS_FIXED_POINT", stage && stage->matrix.fixed_point);
}

static void define_rgb_stages(GString *text, const GstClcscPlan *plan)
{
#define CALL(NAME, name, Parameters, function) [GST_CLCSC_STAGE_##NAME] = #name ", " #function,
  static const char *const calls[GST_CLCSC_N_STAGE_TYPES] = { RGB_STAGES(CALL) };

  define(text, "HAS_", "RGB_STAGES", gst_clcsc_plan_has_rgb_stages(plan));
  define(text, "STAGES_", "READ_ALPHA", gst_clcsc_plan_stages_read_alpha(plan));
  g_string_append(text, "#define PLANNED_RGB_STAGES(RUN)");
  for (gint i = 0; i < plan->stages.count; i++)
    if (calls[plan->stages.at[i].type])
      g_string_append_printf(text, " RUN(%s)", calls[plan->stages.at[i].type]);
  g_string_append(text, "\n");
}

static void define_lines(GString *text, const GstClcscPlan *plan)
{
  g_string_append(text, "\n/* The scaler: see kernels/io/lines.cl. */\n");
  define(text, "MATRIX_", "BETWEEN_FILTERS", gst_clcsc_scaling_has_matrix_between(plan));
  for (gboolean to_chroma = FALSE; to_chroma <= TRUE; to_chroma++) {
    gint needed[4];
    for (gint c = 0; c < 4; c++)
      needed[c] = gst_clcsc_scaling_needs(plan, to_chroma, c, TRUE);
    define_list(text, to_chroma ? "CHROMA_" : "LUMA_", "LINES", needed, 4);
  }
}

static void define_stages(GString *text, const GstClcscPlan *plan)
{
  GstClcscGrid grid = gst_clcsc_chroma_grid(&plan->out_info, VERTICAL, GST_CLCSC_FIELD_NONE);
  const GstClcscStage *dither = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_DITHER);
  gboolean moves_y = gst_clcsc_plan_moves_chroma(plan, VERTICAL);

  g_string_append(text, "\n/* The stages: see kernels/operations/plan.cl. */\n");
  define(text, "", "CENTRES_CHROMA", gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_READ)->chroma_centre > 0);
  define(text, "", "KEEPS_CHROMA_X", !gst_clcsc_plan_moves_chroma(plan, HORIZONTAL));
  define(text, "", "KEEPS_CHROMA_Y", !moves_y);
  define(text, "", "DOWN_IS_COSITED_Y", moves_y && grid.factor > 1 && grid.phase == 0);
  define(text, "HAS_", "TURN", gst_clcsc_turn_moves(&plan->turn));
  define(text, "HAS_", "SCALE", gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE) != NULL);
  define_rgb_stages(text, plan);
  define_matrix(text, plan);
  define_list(text, "", "DITHERED", dither ? dither->dithered : (gint[4]){0}, 4);
}

char *gst_clcsc_prelude_new(const GstClcscPlan *plan, GstClcscWorkItem work_item)
{
  GString *text = g_string_new("/* How a frame is divided: see gst/opencl/program/tiling.h. */\n");
  GstClcscTiling tiling = gst_clcsc_tiling_of(plan, work_item);

  define(text, "", "BY_ROWS", tiling.by_rows);
  define(text, "", "SHORT_LANES", tiling.short_lanes);
  define(text, "", "BLOCK_W", tiling.block_width);
  define(text, "", "BLOCK_H", tiling.block_height);
  define(text, "", "OUT_BLOCK_WORDS", tiling.out_block_words);
  define(text, "", "SPILL_BLOCKS", tiling.spill_blocks);
  define_formats(text, plan);
  define_stages(text, plan);
  if (gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE))
    define_lines(text, plan);
  if (gst_clcsc_turn_moves(&plan->turn)) {
    g_string_append(text, "\n/* The input before the turn: see kernels/entry/turn.cl. */\n");
    define(text, "TURN_", "KEEPS_GROUPS", gst_clcsc_turn_keeps_groups(&plan->stored));
    define_layout(text, "STORED_", &plan->stored);
  }
  g_string_append(text, "\n/* What the host makes of kernels/io/arguments.h. */\n");
  define(text, "", "HOST_ARGUMENTS_BYTES", sizeof(Arguments));
  return g_string_free(text, FALSE);
}
