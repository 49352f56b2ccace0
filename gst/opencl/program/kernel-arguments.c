/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "kernel-arguments.h"

#include "object-table.h"
#include "scaler-tables.h"
#include <string.h>

static WholeChromaWeights in_whole_numbers(const ChromaWeights *weights, const GstClcscPass *pass, Axis axis)
{
  gfloat up = (gfloat)(1 << UP_BITS(pass->in.layout.chroma_factor[axis], axis)),
         down = (gfloat)(1 << DOWN_BITS(pass->out.layout.chroma_factor[axis]));
  WholeChromaWeights whole;

  for (gint i = 0; i < 16; i++)
    whole.up[i / 4].at[i % 4] = (gint)(weights->up[i / 4].at[i % 4] * up);
  for (gsize i = 0; i < G_N_ELEMENTS(whole.down); i++)
    whole.down[i] = (gint)(weights->down[i] * down);
  return whole;
}

static void describe_places(Arguments *arguments, const GstClcscPass *pass, GstClcscField field)
{
  const GstVideoRectangle *target = &pass->geometry.target;

  arguments->in_width = pass->in.info.width;
  arguments->out_width = pass->out.info.width;
  arguments->out_height = gst_clcsc_scan_field_rows(pass->out.scan, field, pass->out.rows[0], FALSE).count;
  arguments->first_row = gst_clcsc_field_row_in_frame(field, 0);
  arguments->row_step = field == GST_CLCSC_FIELD_NONE ? 1 : 2;
  arguments->turn = pass->geometry.turn;
  arguments->mosaic = pass->mosaic;
  arguments->left = target->x;
  arguments->right = target->x + target->w;
  arguments->top = gst_clcsc_field_rows(field, target->y);
  arguments->bottom = gst_clcsc_field_rows(field, target->y + target->h);
}

static void describe_colours(Arguments *arguments, const GstClcscPass *pass, GstClcscField field)
{
  arguments->horizontal = gst_clcsc_pass_chroma_weights(pass, HORIZONTAL, field);
  arguments->vertical = gst_clcsc_pass_chroma_weights(pass, VERTICAL, field);
  arguments->whole_horizontal = in_whole_numbers(&arguments->horizontal, pass, HORIZONTAL);
  arguments->whole_vertical = in_whole_numbers(&arguments->vertical, pass, VERTICAL);
  for (gint i = 0; i < pass->before.count; i++)
    arguments->operations[i] = pass->before.at[i].parameters;
  for (gint i = 0; i < pass->after.count; i++)
    arguments->operations[pass->before.count + i] = pass->after.at[i].parameters;
  arguments->matrix = pass->matrix.floats;
  arguments->fixed = pass->matrix.fixed;
  arguments->luma_uses_chroma = pass->matrix.luma_uses_chroma;
  arguments->alpha_scale = (gfloat)pass->alpha.scale;
  arguments->alpha_offset = (gfloat)(pass->alpha.offset + GST_CLCSC_ROUNDING);
  arguments->border = pass->border;
}

/* Numbers the lines of a row on each of the output's grids. Returns whether they are others than before. */
static gboolean number_lines(Arguments *arguments, const GstClcscPass *pass)
{
  gboolean changed = FALSE;

  for (gboolean to_chroma = FALSE; to_chroma <= TRUE; to_chroma++) {
    arguments->lines_in_row[to_chroma] = 0;
    for (gint c = 0; c < 4; c++) {
      gboolean needed = gst_clcsc_pass_scales_component(pass, to_chroma, c, pass->matrix.luma_uses_chroma) ||
                        (pass->after.count > 0 && !to_chroma && c < 3);
      gint line = needed ? arguments->lines_in_row[to_chroma]++ : -1;
      changed |= line != arguments->line_of[to_chroma].at[c];
      arguments->line_of[to_chroma].at[c] = line;
    }
  }
  return changed;
}

void gst_clcsc_kernel_arguments_update(GstClcscKernelArguments *all, const GstClcscPass *pass,
                                       const GstClcscContext *context)
{
  GstClcscTiling tiling = gst_clcsc_tiling_of(pass, context->quirks.work_item);

  tiling.long_filters = all->tiling.long_filters;
  gboolean keeps_tables = pass->filters == all->filters && memcmp(&tiling, &all->tiling, sizeof tiling) == 0;

  all->pass = pass;
  all->tiling = tiling;
  all->n_fields = gst_clcsc_pass_count_fields(pass);
  for (gint index = 0; index < all->n_fields; index++) {
    GstClcscField field = gst_clcsc_scan_field(pass->out.scan, index);
    describe_places(&all->fields[index], pass, field);
    describe_colours(&all->fields[index], pass, field);
    keeps_tables &= !number_lines(&all->fields[index], pass);
  }
  if (keeps_tables && pass->filters)
    return;
  gst_clcsc_kernel_arguments_clear(all);
  if (gst_clcsc_pass_scales_objects(pass))
    all->tables = gst_clcsc_object_table_new(pass);
  if (pass->filters) {
    all->filters = g_atomic_rc_box_acquire(pass->filters);
    gst_clcsc_scaler_tables_make(all, context->device->local_memory);
  }
}

void gst_clcsc_kernel_arguments_clear(GstClcscKernelArguments *all)
{
  g_clear_pointer(&all->tables, g_array_unref);
  g_clear_pointer(&all->filters, gst_clcsc_filters_unref);
  all->tiling.long_filters = FALSE;
}
