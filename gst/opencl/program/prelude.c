/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "prelude.h"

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
  define(text, side, "IS_FLOAT", layout->is_float);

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

static void define_formats(GString *text, const GstClcscPass *pass)
{
  const GstClcscLayout *out = &pass->out.layout;

  g_string_append(text, "\n/* The formats: see kernels/io/layout.cl. */\n");
  define_layout(text, "IN_", &pass->in.layout);
  define_layout(text, "OUT_", out);
  g_string_append(text, "#define OUT_IS_PADDING(byte) (0");
  for (gint byte = 0; byte < out->groups[0].bytes; byte++)
    if (out->padding_bytes >> byte & 1)
      g_string_append_printf(text, " || (byte) == %d", byte);
  g_string_append(text, ")\n");
}

static void define_matrix(GString *text, const GstClcscPass *pass)
{
  static const char *const rows[] = {"ROW_0", "ROW_1", "ROW_2"};
  const GstClcscOutputMatrix *matrix = &pass->matrix;

  define(text, "HAS_", "MATRIX", gst_clcsc_pass_has_matrix(pass));
  for (gint o = 0; o < 3; o++) {
    gint uses[] = {gst_clcsc_pass_uses(pass, o, 0), gst_clcsc_pass_uses(pass, o, 1), gst_clcsc_pass_uses(pass, o, 2)};
    define_list(text, "MATRIX_", rows[o], uses, 3);
  }
  define(text, "MATRIX_", "IS_YUV_TO_YUV", matrix->pattern == GST_CLCSC_MATRIX_YUV_TO_YUV);
  define(text, "MATRIX_", "SHARES_LUMA", matrix->shares_luma);
  define(text, "MATRIX_", "IS_FIXED_POINT", matrix->fixed_point);
  define(text, "", "FIXED_CHROMA_ROWS", (gint)matrix->fixed_rows);
}

/* `first` is their place in the kernel's arguments. */
static void define_operations(GString *text, const char *name, const GstClcscOperations *operations, gint first)
{
  static const char *const reads[] = {"COLOUR", "ALPHA", "LUT"};

  define(text, "HAS_", name, operations->count > 0);
  g_string_append_printf(text, "#define %s(RUN)", name);
  for (gint i = 0; i < operations->count; i++) {
    const GstClcscOperationInfo *info = gst_clcsc_operation_info(operations->at[i].type);
    g_string_append_printf(text, " RUN(%d, %s, %s, %s)", first + i, info->parameters_type, info->function,
                           reads[info->reads]);
  }
  g_string_append(text, "\n");
}

static void define_lines(GString *text, const GstClcscPass *pass, const GstClcscTiling *tiling)
{
  g_string_append(text, "\n/* The scaler: see kernels/io/lines.cl. */\n");
  define(text, "", "WHOLE_PIXELS", pass->whole_pixels);
  define(text, "", "LONG_FILTERS", tiling->long_filters);
  define(text, "MATRIX_", "BETWEEN_FILTERS", gst_clcsc_pass_has_matrix_between(pass));
  for (gboolean to_chroma = FALSE; to_chroma <= TRUE; to_chroma++) {
    gint needed[4];
    for (gint c = 0; c < 4; c++)
      needed[c] = gst_clcsc_pass_scales_component(pass, to_chroma, c, TRUE);
    define_list(text, to_chroma ? "CHROMA_" : "LUMA_", "LINES", needed, 4);
  }
}

#define DEFINE_HAS(NAME, ...) define(text, "HAS_", #NAME, pass->operation == GST_CLCSC_OP_##NAME);

static void define_pass(GString *text, const GstClcscPass *pass)
{
  GstClcscGrid grid = gst_clcsc_image_grid(&pass->out, VERTICAL, GST_CLCSC_FIELD_NONE);

  g_string_append(text, "\n/* The pass: see kernels/operations/pass.cl. */\n");
  NEIGHBOUR_OPERATIONS(DEFINE_HAS)
  define(text, "", "CENTRES_CHROMA", pass->chroma_centre > 0);
  define(text, "", "KEEPS_CHROMA_X", !pass->moves_chroma[HORIZONTAL]);
  define(text, "", "KEEPS_CHROMA_Y", !pass->moves_chroma[VERTICAL]);
  define(text, "", "DOWN_IS_COSITED_Y", pass->moves_chroma[VERTICAL] && grid.factor > 1 && grid.phase == 0);
  define_operations(text, "OPERATIONS_BEFORE", &pass->before, 0);
  define_operations(text, "OPERATIONS_AFTER", &pass->after, pass->before.count);
  define(text, "OPERATIONS_", "READ_ALPHA", gst_clcsc_pass_operations_read_alpha(pass));
  define(text, "HAS_", "OVERLAYS", gst_clcsc_pass_lays_overlays(pass));
  define_matrix(text, pass);
  define_list(text, "", "DITHERED", pass->dithered, 4);
}

char *gst_clcsc_prelude_new(const GstClcscPass *pass, const GstClcscTiling *tiling)
{
  GString *text = g_string_new("/* How a frame is divided: see gst/opencl/program/tiling.h. */\n");

  define(text, "", "BY_ROWS", tiling->by_rows);
  define(text, "", "SHORT_LANES", tiling->short_lanes);
  define(text, "", "BLOCK_W", tiling->block_width);
  define(text, "", "BLOCK_H", tiling->block_height);
  define(text, "", "OUT_BLOCK_WORDS", tiling->out_block_words);
  define(text, "", "SPILL_BLOCKS", tiling->spill_blocks);
  define_formats(text, pass);
  define_pass(text, pass);
  if (gst_clcsc_pass_scales(pass))
    define_lines(text, pass, tiling);
  if (pass->operation == GST_CLCSC_OP_TURN)
    define(text, "TURN_", "KEEPS_GROUPS", gst_clcsc_turn_keeps_groups(&pass->in.layout));
  g_string_append(text, "\n/* What the host makes of kernels/io/arguments.h. */\n");
  define(text, "", "HOST_ARGUMENTS_BYTES", sizeof(Arguments));
  return g_string_free(text, FALSE);
}
