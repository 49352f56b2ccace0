/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "scaler-tables.h"

#include "graph/filter.h"
#include "graph/scaling.h"
#include <string.h>

/* A block of 4:1:0 is four rows of luma high, which may be four rows of chroma on the output's side too. */
enum { MAX_LINE_ROWS = 8 };

/* Appends a filter to the tables, padded to whole vectors with samples that have no weight. */
static FilterArguments append_filter(GstClcscKernelArguments *all, const GstClcscGeometry *geometry,
                                     const GstClcscFilterRequest *request)
{
  g_auto(GstClcscFilter) filter = gst_clcsc_filter_design(&all->plan, geometry, request);
  gint start = GST_ROUND_DOWN_N(filter.start, FLOAT_LANES), used = (gint)all->tables->len;
  gint count = filter.count ? GST_ROUND_UP_N(filter.start + filter.count, FLOAT_LANES) - start : 0;

  g_array_set_size(all->tables, (guint)(used + count + count * filter.taps));
  for (gint x = 0, i = start - filter.start; x < count; x++, i++) {
    /* Padding reads what its neighbour does, so that it widens no tile's span. */
    g_array_index(all->tables, gint32, used + x) = filter.firsts[CLAMP(i, 0, filter.count - 1)];
    for (gint t = 0; i >= 0 && i < filter.count && t < filter.taps; t++) {
      gint place = request->axis == HORIZONTAL ? HORIZONTAL_WEIGHT(x, t, filter.taps) : x * filter.taps + t;
      g_array_index(all->tables, gfloat, used + count + place) = filter.weights[i * filter.taps + t];
    }
  }
  return (FilterArguments){start, count, .firsts = used, .weights = used + count, .taps = filter.taps};
}

/* Numbers the lines of a row on one of the output's grids, and appends the filters that lead to them. */
static void describe_grid(GstClcscKernelArguments *all, Arguments *arguments, gboolean to, GstClcscField field,
                          const gint rows[2])
{
  for (gint c = 0; c < 4; c++) {
    gboolean needed = gst_clcsc_scaling_needs(&all->plan, to, c, arguments->luma_uses_chroma);
    gboolean from = (c == 1 || c == 2) && gst_clcsc_format_is_subsampled(all->plan.in.format);
    arguments->line_of[to].at[c] = needed ? arguments->lines_in_row[to]++ : -1;
    if (!needed || arguments->horizontal_filters[from].at[to].taps)
      continue;
    arguments->horizontal_filters[from].at[to] =
        append_filter(all, &all->order.first, &(GstClcscFilterRequest){HORIZONTAL, from, to, GST_CLCSC_FIELD_NONE});
    arguments->vertical_filters[from].at[to] =
        append_filter(all, &all->order.first, &(GstClcscFilterRequest){VERTICAL, from, to, field, rows[from]});
  }
}

gint gst_clcsc_scaler_count_rows(const GstClcscKernelArguments *all)
{
  const GstClcscLayout *out = &all->plan.out;
  gint height = all->tiling.block_height;

  return height + (gst_clcsc_format_is_subsampled(out->format) ? height / out->chroma_factor[VERTICAL] : 0);
}

gint gst_clcsc_scaler_count_lines(const GstClcscKernelArguments *all, const Arguments *arguments)
{
  gint luma_rows = all->tiling.block_height, chroma_rows = gst_clcsc_scaler_count_rows(all) - luma_rows;

  return luma_rows * arguments->lines_in_row[0] + chroma_rows * arguments->lines_in_row[1];
}

/* The blocks of input that a run of blocks of output reads. */
typedef struct {
  gint32 first, count;
} Span;

static Span find_span(const GstClcscKernelArguments *all, const Arguments *arguments, gint first_block, gint blocks)
{
  gint width = all->tiling.block_width, first = G_MAXINT, end = 0;

  for (gint i = 0; i < 4; i++) {
    gboolean from = i / 2, to = i % 2;
    const FilterArguments *filter = &arguments->horizontal_filters[from].at[to];
    gint in_columns = width / (from ? all->plan.in.chroma_factor[HORIZONTAL] : 1);
    gint out_columns = width / (to ? all->plan.out.chroma_factor[HORIZONTAL] : 1),
         left = first_block * out_columns - filter->start;
    for (gint x = MAX(left, 0); x < MIN(left + blocks * out_columns, filter->count); x++) {
      gint sample = g_array_index(all->tables, gint32, filter->firsts + x);
      first = MIN(first, sample / in_columns);
      end = MAX(end, gst_clcsc_divide_up(sample + filter->taps, in_columns));
    }
  }
  return end > 0 ? (Span){first, end - first} : (Span){0, 0};
}

/* Sets the width of the tiles, and that of their lines for spans of `most_read` blocks. Returns whether they fit. */
static gboolean size_tiles(const GstClcscKernelArguments *all, Arguments *arguments, gint blocks, gint most_read)
{
  arguments->tile_blocks = blocks;
  arguments->in_line = GST_ROUND_UP_4(most_read * all->tiling.block_width);
  arguments->out_line = GST_ROUND_UP_4(blocks * all->tiling.block_width);
  return gst_clcsc_scaler_count_lines(all, arguments) * (arguments->in_line + arguments->out_line) <= all->tile_floats;
}

/* Finds the widest tiles that fit local memory, and whose input the work-items can filter in one go. Failing the last,
 * it takes tiles of a single block. */
static gboolean append_tiles(GstClcscKernelArguments *all, Arguments *arguments)
{
  gint out_blocks = gst_clcsc_divide_up(arguments->out_width, all->tiling.block_width);
  gint blocks =
      CLAMP(GST_CLCSC_TILE_WORKERS * all->order.first.target.w / gst_clcsc_geometry_turned_source(&all->order.first).w,
            1, GST_CLCSC_TILE_WORKERS);

  for (arguments->tile_spans = (gint)all->tables->len; blocks > 0; blocks--) {
    gint most_read = 0;
    g_array_set_size(all->tables, (guint)arguments->tile_spans);
    for (gint first = 0; first < out_blocks; first += blocks) {
      Span span = find_span(all, arguments, first, blocks);
      g_array_append_vals(all->tables, &span, 2);
      most_read = MAX(most_read, span.count);
    }
    if (size_tiles(all, arguments, blocks, most_read) && (most_read <= GST_CLCSC_TILE_WORKERS || blocks == 1))
      return TRUE;
  }
  return FALSE;
}

static gboolean has_long_filter(const Arguments *arguments)
{
  for (gint i = 0; i < 4; i++)
    if (MAX(arguments->horizontal_filters[i / 2].at[i % 2].taps, arguments->vertical_filters[i / 2].at[i % 2].taps) >
        TAPS_PER_SUM)
      return TRUE;
  return FALSE;
}

/* Appends the entries of one row of blocks to `entries`, in the order of the input's rows. */
static void merge_filters(const GstClcscKernelArguments *all, const Filters *filters, gint block_row, GArray *entries)
{
  const gint32 *tables = (const gint32 *)all->tables->data;
  gint height = all->tiling.block_height, line_rows = gst_clcsc_scaler_count_rows(all);

  for (gint y = 0, next; y < G_MAXINT; y = next) {
    gint32 entry[SWEEP_ENTRY_WORDS(MAX_LINE_ROWS)] = {y};
    gboolean used = FALSE;
    next = G_MAXINT;
    for (gint line_row = 0; line_row < line_rows; line_row++) {
      const FilterArguments *filter = &filters->at[line_row >= height];
      gint index =
          (line_row < height ? block_row * height + line_row : block_row * (line_rows - height) + line_row - height) -
          filter->start;
      if (index < 0 || index >= filter->count)
        continue;
      gint t = y - tables[filter->firsts + index];
      entry[1 + line_row] = t >= 0 && t < filter->taps ? tables[filter->weights + index * filter->taps + t] : 0;
      used |= entry[1 + line_row] != 0;
      if (t + 1 < filter->taps)
        next = MIN(next, y + MAX(-t, 1));
    }
    if (used)
      g_array_append_vals(entries, entry, 1);
  }
}

/* Every row of blocks gets as many entries as the longest. Those that are added have no weight. */
static Sweep append_sweep(GstClcscKernelArguments *all, const Filters *filters, gint block_rows)
{
  guint words = (guint)SWEEP_ENTRY_WORDS(gst_clcsc_scaler_count_rows(all)), rows = 0;
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, words * sizeof(gint32));
  g_autofree guint *starts = g_new0(guint, (gsize)block_rows + 1);

  for (gint i = 0; i < block_rows; i++) {
    merge_filters(all, filters, i, entries);
    starts[i + 1] = entries->len;
    rows = MAX(rows, GST_ROUND_UP_N(starts[i + 1] - starts[i], (guint)SWEEP_GROUP));
  }
  guint first = GST_ROUND_UP_N(all->tables->len, 4U);
  g_array_set_size(all->tables, first + (guint)block_rows * rows * words);
  for (guint i = 0; rows > 0 && i < (guint)block_rows; i++)
    memcpy(&g_array_index(all->tables, gint32, first + i * rows * words),
           entries->data + sizeof(gint32) * words * starts[i], sizeof(gint32) * words * (starts[i + 1] - starts[i]));
  return (Sweep){(gint)first, (gint)rows};
}

void gst_clcsc_scaler_tables_append(GstClcscKernelArguments *all, Arguments *arguments, GstClcscField field,
                                    const gint rows[2])
{
  gint factor = all->plan.in.chroma_factor[HORIZONTAL], width = all->tiling.block_width;
  gint read_width = GST_ROUND_UP_N(gst_clcsc_divide_up(arguments->in_width, factor), TAP_GROUP) * factor;
  gboolean horizontal_first = gst_clcsc_scaling_first_axis(&all->order.first) == HORIZONTAL;

  /* Weights are loaded as vectors, and the last field's spans may have left the tables at any length. */
  g_array_set_size(all->tables, GST_ROUND_UP_N(all->tables->len, (guint)FLOAT_LANES));
  describe_grid(all, arguments, FALSE, field, rows);
  describe_grid(all, arguments, TRUE, field, rows);
  arguments->in_blocks = gst_clcsc_divide_up(read_width, width);
  arguments->in_line = horizontal_first ? 0 : GST_ROUND_UP_16(arguments->in_blocks * width);
  arguments->out_line = GST_ROUND_UP_16(gst_clcsc_divide_up(arguments->out_width, width) * width);
  arguments->scratch_line = horizontal_first ? arguments->out_line : arguments->in_line;
  arguments->scaling = horizontal_first ? SCALING_HORIZONTAL_FIRST : SCALING_IN_ONE_KERNEL;
  if (all->tiling.by_rows)
    return;
  if (!horizontal_first && !has_long_filter(arguments) && append_tiles(all, arguments)) {
    for (gint from = 0; from < 2; from++)
      arguments->sweeps[from] = append_sweep(all, &arguments->vertical_filters[from],
                                             gst_clcsc_divide_up(arguments->out_height, all->tiling.block_height));
    return;
  }
  if (!horizontal_first)
    arguments->scaling = SCALING_THROUGH_SCRATCH;
  for (gint blocks = GST_CLCSC_TILE_WORKERS / width; !size_tiles(all, arguments, blocks, 0) && blocks > 1;)
    blocks /= 2;
}

void gst_clcsc_scaler_tables_append_second(GstClcscKernelArguments *all, Arguments *finish, GstClcscField field)
{
  finish->horizontal_filters[0].at[0] =
      append_filter(all, &all->order.second, &(GstClcscFilterRequest){HORIZONTAL, .field = GST_CLCSC_FIELD_NONE});
  finish->vertical_filters[0].at[0] = append_filter(
      all, &all->order.second, &(GstClcscFilterRequest){VERTICAL, .field = field, .rows = finish->floats[0].rows});
}
