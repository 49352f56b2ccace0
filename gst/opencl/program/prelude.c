/* Spells a plan as the macros that kernels/layout.cl reads. */
#include "prelude.h"

static void define(GString *text, const char *prefix, const char *name, guint64 value)
{
  g_string_append_printf(text, " -D%s%s=%" G_GUINT64_FORMAT, prefix, name, value);
}

static guint64 item(gint value, gint index)
{
  return (guint64)value << 8 * index;
}

static void define_layout(GString *text, const char *side, const GstClcscLayout *layout)
{
  static const char *const bits_names[] = {"BITS0", "BITS1", "BITS2", "BITS3"};
  guint64 pixels = 0, bytes = 0, planes = 0, depths = 0;

  /* Missing planes and components repeat the first, so that code which is never reached still divides by something. */
  for (gint i = 0; i < 4; i++) {
    const GstClcscComponent *component = &layout->components[i < layout->n_components ? i : 0];
    GstClcscGroup group = layout->groups[i < layout->n_planes ? i : 0];
    guint64 bits = 0;
    pixels |= item(group.pixels, i);
    bytes |= item(group.bytes, i);
    planes |= item(component->plane, i);
    depths |= item(component->depth, i);
    for (gint k = 0; k < layout->groups[component->plane].pixels / component->factor_x; k++)
      bits |= item(component->bits[k], k);
    define(text, side, bits_names[i], bits);
  }
  define(text, side, "GROUP_PIXELS", pixels);
  define(text, side, "GROUP_BYTES", bytes);
  define(text, side, "PLANE", planes);
  define(text, side, "DEPTH", depths);
  define(text, side, "PLANES", (guint)layout->n_planes);
  define(text, side, "COMPONENTS", (guint)layout->n_components);
  define(text, side, "WORD", (guint)layout->word_bytes);
  define(text, side, "SWAP", (guint)layout->big_endian);
  define(text, side, "FX", (guint)gst_clcsc_format_chroma_factor(layout->format, HORIZONTAL));
  define(text, side, "FY", (guint)gst_clcsc_format_chroma_factor(layout->format, VERTICAL));
}

/* Three bits for each output component, lowest first: the input components that it can depend on. */
static guint matrix_terms(const GstClcscPlan *plan)
{
  static const guint terms[] = {
      [GST_CLCSC_MATRIX_IDENTITY] = 0421,   [GST_CLCSC_MATRIX_DIAGONAL] = 0421, [GST_CLCSC_MATRIX_YUV_TO_YUV] = 0667,
      [GST_CLCSC_MATRIX_YUV_TO_RGB] = 0375, [GST_CLCSC_MATRIX_FULL] = 0777,
  };
  gboolean luma_only = plan->in.n_components == 1 && !plan->colour.through_light;

  return terms[plan->colour.pattern] & (luma_only ? 0111 : 0777);
}

char *gst_clcsc_plan_build_options(const GstClcscPlan *plan, GstClcscWorkItem work_item)
{
  GString *text = g_string_new("-cl-std=CL1.2 -w");
  GstClcscTiling tiling = gst_clcsc_tiling_of(plan, work_item);
  GstClcscMatrixPattern matrix = plan->colour.pattern;
  GstClcscGrid vertical = gst_clcsc_chroma_grid(&plan->out_info, VERTICAL, GST_CLCSC_FIELD_NONE);

  define_layout(text, "IN_", &plan->in);
  define_layout(text, "OUT_", &plan->out);
  define(text, "", "IN_CENTRED", plan->colour.centre > 0);
  define(text, "", "OUT_PADDING", plan->out.padding_bytes);
  define(text, "", "OUT_BLOCK_WORDS", (guint)tiling.out_block_words);
  define(text, "", "BLOCK_W", (guint)tiling.block_width);
  define(text, "", "BLOCK_H", (guint)tiling.block_height);
  define(text, "", "SPILL_BLOCKS", (guint)tiling.spill_blocks);
  define(text, "", "KEEP_X", (guint)plan->keeps_chroma_x);
  define(text, "", "KEEP_Y", (guint)plan->keeps_chroma_y);
  define(text, "", "COSITED_Y", vertical.factor > 1 && vertical.phase == 0 && !plan->keeps_chroma_y);
  define(text, "", "TERMS", matrix_terms(plan));
  define(text, "", "IDENTITY", matrix == GST_CLCSC_MATRIX_IDENTITY);
  define(text, "", "OPTIONAL_CHROMA", matrix == GST_CLCSC_MATRIX_YUV_TO_YUV);
  define(text, "", "SHARED_LUMA",
         matrix == GST_CLCSC_MATRIX_YUV_TO_RGB && plan->out.components[0].depth == plan->out.components[1].depth);
  define(text, "", "FIXED_POINT", (guint)plan->fixed_point);
  define(text, "", "SHORT_LANES", (guint)tiling.short_lanes);
  define(text, "", "LIGHT", (guint)plan->colour.through_light);
  define(text, "", "DITHERED", plan->dithered);
  define(text, "", "SCALES", (guint)gst_clcsc_options_move_picture(&plan->options));
  define(text, "", "ROW_SHAPE", (guint)tiling.by_rows);
  return g_string_free(text, FALSE);
}
