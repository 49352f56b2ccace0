/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "scaler-tables.h"

#include <string.h>

/* A block of 4:1:0 is four rows of luma high, which may be four rows of chroma on the output's side too. */
enum { MAX_LINE_ROWS = 8 };

enum { MAX_LOCAL_BYTES = 32 << 10 };

/* Narrower tiles in global memory would spend most of their time on the input that they share. */
enum { LEAST_LONG_TILE_BLOCKS = 8 };

/* Appends a filter to the tables, `shift` samples further on, and with `extra` more at its end. Those repeat the edges,
 * and so do the samples that pad it to whole vectors. */
static FilterArguments append_filter(GArray *tables, const GstClcscFilter *filter, Axis axis, gint shift, gint extra)
{
  gint start = GST_ROUND_DOWN_N(filter->start, FLOAT_LANES), used = (gint)tables->len, taps = filter->taps;
  gint count = filter->count ? GST_ROUND_UP_N(filter->start + shift + filter->count + extra, FLOAT_LANES) - start : 0;

  g_array_set_size(tables, (guint)(used + count + count * taps));
  for (gint x = 0; x < count; x++) {
    gint i = CLAMP(start + x - shift - filter->start, 0, filter->count - 1);
    g_array_index(tables, gint32, used + x) = filter->firsts[i];
    for (gint t = 0; t < taps; t++) {
      gint place = axis == HORIZONTAL ? HORIZONTAL_WEIGHT(x, t, taps) : x * taps + t;
      g_array_index(tables, gfloat, used + count + place) = filter->weights[i * taps + t];
    }
  }
  gint moved = filter->start + shift - start;
  return (FilterArguments){start,
                           count,
                           .firsts = used,
                           .weights = used + count,
                           .taps = taps,
                           .first_halved = gst_clcsc_divide_up(filter->halving[0] + moved, FLOAT_LANES),
                           .end_halved = (filter->halving[1] + moved) / FLOAT_LANES};
}

static void append_filters(GstClcscKernelArguments *all, gint index)
{
  const GstClcscTiling *tiling = &all->tiling;
  const gint *factors = all->pass->whole_pixels ? all->pass->out.layout.chroma_factor : (gint[]){1, 1};
  Arguments *arguments = &all->fields[index];

  /* Weights are loaded as vectors, and the last field may have left the tables at any length. */
  g_array_set_size(all->tables, GST_ROUND_UP_N(all->tables->len, (guint)FLOAT_LANES));
  for (gint i = 0; i < 4; i++) {
    gboolean from = i / 2, to = i % 2;
    arguments->horizontal_filters[from].at[to] =
        index > 0 ? all->fields[0].horizontal_filters[from].at[to]
                  : append_filter(all->tables, &all->filters->across[from][to], HORIZONTAL,
                                  tiling->margin_blocks * tiling->block_width, factors[HORIZONTAL] - 1);
    arguments->vertical_filters[from].at[to] =
        append_filter(all->tables, &all->filters->down[index][from][to], VERTICAL,
                      tiling->luma_rows - tiling->block_height, factors[VERTICAL] - 1);
  }
}

gint gst_clcsc_scaler_line_floats(const GstClcscTiling *tiling, const Arguments *arguments)
{
  gint lines = tiling->luma_rows * arguments->lines_in_row[0] + tiling->chroma_rows * arguments->lines_in_row[1];

  return lines * (arguments->in_line + arguments->out_line);
}

/* The blocks of input that a tile reads. */
typedef struct {
  gint32 first, count;
} TileInput;

static TileInput find_input(const GstClcscKernelArguments *all, const Arguments *arguments, gint first_block,
                            gint blocks)
{
  gint width = all->tiling.block_width, first = G_MAXINT, end = 0;

  for (gint i = 0; i < 4; i++) {
    gboolean from = i / 2, to = i % 2;
    const FilterArguments *filter = &arguments->horizontal_filters[from].at[to];
    gint in_columns = width / (from ? all->pass->in.layout.chroma_factor[HORIZONTAL] : 1);
    gint out_columns = width / (to ? all->pass->out.layout.chroma_factor[HORIZONTAL] : 1),
         left = first_block * out_columns - filter->start;
    for (gint x = MAX(left, 0); x < MIN(left + blocks * out_columns, filter->count); x++) {
      gint sample = g_array_index(all->tables, gint32, filter->firsts + x);
      first = MIN(first, sample / in_columns);
      end = MAX(end, gst_clcsc_divide_up(sample + filter->taps, in_columns));
    }
  }
  return end > 0 ? (TileInput){first, end - first} : (TileInput){0, 0};
}

/* Lays out tiles that are `blocks` wide, in the place of any others. Returns the most blocks that one reads. */
static gint set_tiles(GstClcscKernelArguments *all, Arguments *arguments, gint blocks)
{
  gint width = all->tiling.block_width, with_margin = blocks + all->tiling.margin_blocks, most_read = 0;

  g_array_set_size(all->tables, (guint)arguments->tile_inputs);
  for (gint first = 0; first * width < arguments->out_width; first += blocks) {
    TileInput input = find_input(all, arguments, first, with_margin);
    g_array_append_vals(all->tables, &input, 2);
    most_read = MAX(most_read, input.count);
  }
  arguments->tile_blocks = blocks;
  arguments->in_line = GST_ROUND_UP_4(most_read * width);
  arguments->out_line = GST_ROUND_UP_4(with_margin * width);
  return most_read;
}

/* Finds the widest tiles that fit local memory, and whose input the work-items can filter in one go. Failing the last,
 * it takes tiles of a single block. Returns FALSE if not even those fit. */
static gboolean append_tiles(GstClcscKernelArguments *all, Arguments *arguments, gint most_floats)
{
  gint blocks = CLAMP(GST_CLCSC_TILE_WORKERS * (arguments->right - arguments->left) / arguments->in_width, 1,
                      GST_CLCSC_TILE_WORKERS);

  arguments->tile_inputs = (gint)all->tables->len;
  if (all->tiling.long_filters) {
    set_tiles(all, arguments, MAX(blocks, LEAST_LONG_TILE_BLOCKS));
    return TRUE;
  }
  for (; blocks > 0; blocks--)
    if ((set_tiles(all, arguments, blocks) <= GST_CLCSC_TILE_WORKERS || blocks == 1) &&
        gst_clcsc_scaler_line_floats(&all->tiling, arguments) <= most_floats)
      return TRUE;
  return FALSE;
}

/* Appends the entries of one row of blocks to `entries`, in the order of the input's rows. */
static void merge_filters(const GstClcscKernelArguments *all, const Filters *filters, gint block_row, GArray *entries)
{
  const gint32 *tables = (const gint32 *)all->tables->data;
  const GstClcscTiling *tiling = &all->tiling;

  for (gint y = 0, next; y < G_MAXINT; y = next) {
    gint32 entry[ENTRY_WORDS(MAX_LINE_ROWS)] = {y};
    gboolean used = FALSE;
    next = G_MAXINT;
    for (gint line_row = 0; line_row < tiling->luma_rows + tiling->chroma_rows; line_row++) {
      gboolean to_chroma = line_row >= tiling->luma_rows;
      const FilterArguments *filter = &filters->at[to_chroma];
      gint row = to_chroma ? block_row * tiling->chroma_rows + line_row - tiling->luma_rows
                           : block_row * tiling->block_height + line_row;
      gint index = row - filter->start;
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
static MergedTaps append_merged_taps(GstClcscKernelArguments *all, const Filters *filters, gint block_rows)
{
  guint words = (guint)ENTRY_WORDS(all->tiling.luma_rows + all->tiling.chroma_rows), rows = 0;
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, words * sizeof(gint32));
  g_autofree guint *starts = g_new0(guint, (gsize)block_rows + 1);

  for (gint i = 0; i < block_rows; i++) {
    merge_filters(all, filters, i, entries);
    starts[i + 1] = entries->len;
    rows = MAX(rows, GST_ROUND_UP_N(starts[i + 1] - starts[i], (guint)ENTRY_GROUP));
  }
  guint first = GST_ROUND_UP_N(all->tables->len, 4U);
  g_array_set_size(all->tables, first + (guint)block_rows * rows * words);
  for (guint i = 0; rows > 0 && i < (guint)block_rows; i++)
    memcpy(&g_array_index(all->tables, gint32, first + i * rows * words),
           entries->data + sizeof(gint32) * words * starts[i], sizeof(gint32) * words * (starts[i + 1] - starts[i]));
  return (MergedTaps){(gint)first, (gint)rows};
}

static gboolean append_field(GstClcscKernelArguments *all, gint index, gint tile_floats)
{
  Arguments *arguments = &all->fields[index];
  gint factor = all->pass->in.layout.chroma_factor[HORIZONTAL], width = all->tiling.block_width;
  gint read_width = GST_ROUND_UP_N(gst_clcsc_divide_up(arguments->in_width, factor), TAP_GROUP) * factor;

  append_filters(all, index);
  if (all->tiling.by_rows) {
    arguments->in_blocks = gst_clcsc_divide_up(read_width, width);
    arguments->in_line = GST_ROUND_UP_16(arguments->in_blocks * width);
    arguments->out_line =
        GST_ROUND_UP_16((gst_clcsc_divide_up(arguments->out_width, width) + 2 * all->tiling.margin_blocks) * width);
    return TRUE;
  }
  if (!append_tiles(all, arguments, tile_floats))
    return FALSE;
  for (gint from = 0; from < 2 && !all->tiling.long_filters; from++)
    arguments->merged_taps[from] = append_merged_taps(
        all, &arguments->vertical_filters[from], gst_clcsc_divide_up(arguments->out_height, all->tiling.block_height));
  return TRUE;
}

static gboolean append_fields(GstClcscKernelArguments *all, gint tile_floats)
{
  g_array_set_size(all->tables, 0);
  for (gint index = 0; index < all->n_fields; index++)
    if (!append_field(all, index, tile_floats))
      return FALSE;
  return TRUE;
}

static gboolean has_long_filter(const GstClcscFilters *filters)
{
  for (gint i = 0; i < 8; i++)
    if (MAX(filters->across[i / 2 % 2][i % 2].taps, filters->down[i / 4][i / 2 % 2][i % 2].taps) > TAPS_PER_SUM)
      return TRUE;
  return FALSE;
}

void gst_clcsc_scaler_tables_make(GstClcscKernelArguments *all, guint64 local_bytes)
{
  /* A driver may keep a little of it for itself. */
  gint tile_floats = (gint)(MIN(local_bytes, MAX_LOCAL_BYTES) / 32 * 31 / sizeof(gfloat) / GST_CLCSC_TILES_IN_GROUP);

  all->tables = g_array_new(FALSE, TRUE, sizeof(gint32));
  all->tiling.long_filters = all->forces_long_filters || has_long_filter(all->filters);
  if (append_fields(all, tile_floats))
    return;
  all->tiling.long_filters = TRUE;
  append_fields(all, tile_floats);
}
