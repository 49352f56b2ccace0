/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "filter.h"

#include "formula.h"
#include <math.h>

/* Far below anything that could reach a 16-bit code value. */
#define NEGLIGIBLE 1e-9

typedef struct {
  gint output, input;
  gdouble weight;
} Tap;

static void add_tap(GArray *taps, const GstClcscDesign *design, Tap tap)
{
  tap.input = CLAMP(tap.input, design->low, design->high);
  if (fabs(tap.weight) > NEGLIGIBLE)
    g_array_append_val(taps, tap);
}

/* Adds the method's taps around `stored` to output sample `k`, with weights that total `share`. */
static void interpolate(GArray *taps, const GstClcscDesign *design, gint k, gdouble stored, gdouble share)
{
  gdouble position = gst_clcsc_design_after_turn(design, stored);
  gint first = (gint)floor(position - design->reach + NEGLIGIBLE) + 1;
  gint last = (gint)floor(position + design->reach + NEGLIGIBLE);
  gdouble sum = 0, magnitude = 0;
  guint before = taps->len;

  for (gint index = first; index <= last; index++)
    add_tap(taps, design, (Tap){k, index, gst_clcsc_design_curve(design, index - position)});
  for (guint i = before; i < taps->len; i++) {
    sum += g_array_index(taps, Tap, i).weight;
    magnitude += fabs(g_array_index(taps, Tap, i).weight);
  }
  if (fabs(sum) * MOST_CANCELLING > magnitude) {
    for (guint i = before; i < taps->len; i++)
      g_array_index(taps, Tap, i).weight *= share / sum;
    return;
  }
  /* Extreme settings can cancel the weights out. The nearest sample is better than noise. */
  g_array_set_size(taps, before);
  add_tap(taps, design, (Tap){k, (gint)floor(position + 0.5), share});
}

/* To the output's luma grid and down from there, as one filter. */
static void interpolate_by_luma_grid(GArray *taps, const GstClcscDesign *design, gint k)
{
  GstClcscGrid from = design->from.grid;
  gint factor = design->to.grid.factor, first = gst_clcsc_field_rows(design->to.field, design->to.start);
  gint last = gst_clcsc_field_rows(design->to.field, design->to.start + design->to.length) - 1;

  for (gint offset = 1 - factor; offset < factor; offset++) {
    gdouble pixel = gst_clcsc_design_source_pixel(design, CLAMP(k * factor + offset, first, last));
    gdouble position = design->repeats ? floor(pixel / from.factor) : (pixel - from.phase) / from.factor;
    if (design->chroma.down[offset + 3] > 0)
      interpolate(taps, design, k, position, design->chroma.down[offset + 3]);
  }
}

/* Sets the first input sample that each output sample reads, and returns the most that any reads. */
static gint find_windows(const GArray *taps, gint *firsts, gint start)
{
  gint width = 1;

  for (const Tap *tap = (const Tap *)taps->data, *end = tap + taps->len; tap < end;) {
    gint output = tap->output, first = tap->input, last = first;
    for (; tap < end && tap->output == output; tap++) {
      first = MIN(first, tap->input);
      last = MAX(last, tap->input);
    }
    firsts[output - start] = first;
    width = MAX(width, last - first + 1);
  }
  return width;
}

/* Taps on the same input sample are added up in doubles: at an edge there may be thousands. */
static void write_weights(const GstClcscFilter *filter, const GArray *taps, gint available)
{
  g_autofree gdouble *sums = g_new0(gdouble, (gsize)filter->taps);

  for (const Tap *tap = (const Tap *)taps->data, *end = tap + taps->len; tap < end;) {
    gint output = tap->output, x = output - filter->start;
    filter->firsts[x] = MIN(filter->firsts[x], available - filter->taps);
    for (; tap < end && tap->output == output; tap++)
      sums[tap->input - filter->firsts[x]] += tap->weight;
    for (gint i = 0; i < filter->taps; i++) {
      filter->weights[x * filter->taps + i] = (gfloat)sums[i];
      sums[i] = 0;
    }
  }
}

/* A filter while it is made. Each function below adds samples at its end. */
typedef struct {
  GArray *taps;
  gint start, count;
  gint available; /* input samples that may be read, from 0 */
} Draft;

static void add_scaled(Draft *draft, const GstClcscDesign *design, gint start, gint end)
{
  guint before = draft->taps->len;

  for (gint k = start; k < end; k++) {
    if (design->by_luma_grid)
      interpolate_by_luma_grid(draft->taps, design, k);
    else
      interpolate(draft->taps, design, k, gst_clcsc_design_source_sample(design, k), 1);
  }
  for (guint i = before; i < draft->taps->len; i++)
    g_array_index(draft->taps, Tap, i).output += draft->start + draft->count - start;
  draft->count += end - start;
}

static void add_copied(Draft *draft, gint first, gint count)
{
  for (gint i = 0; i < count; i++) {
    Tap tap = {draft->start + draft->count++, MIN(first + i, draft->available - 1), 1};
    g_array_append_val(draft->taps, tap);
  }
}

/* The first output sample at or after a pixel of the whole frame. */
static gint sample_at(const GstClcscExtent *to, gint pixel)
{
  return gst_clcsc_divide_up(gst_clcsc_field_rows(to->field, pixel), to->grid.factor);
}

gint gst_clcsc_scaling_width_between(const GstClcscScaling *scaling)
{
  return scaling->geometry.target.w + gst_clcsc_divide_up(scaling->geometry.target.w, scaling->to.factor[HORIZONTAL]);
}

/* The first of two passes scales each row for both of the output's grids, and leaves it where it is. */
static void draft_across(Draft *draft, const GstClcscScaling *scaling, GstClcscFilterRole role)
{
  if (role.axis == VERTICAL) {
    gint factor = role.to_chroma ? scaling->from.factor[gst_clcsc_turn_axis(&scaling->geometry.turn, VERTICAL)] : 1;
    draft->available = gst_clcsc_scaling_input_rows(scaling, role.field, role.from_chroma);
    add_copied(draft, 0, gst_clcsc_divide_up(gst_clcsc_scaling_input_rows(scaling, role.field, FALSE), factor));
    return;
  }
  for (role.to_chroma = FALSE; role.to_chroma <= TRUE; role.to_chroma++) {
    GstClcscDesign design = gst_clcsc_design_for(scaling, role);
    const GstClcscExtent *to = &design.to;
    draft->available = design.available;
    add_scaled(draft, &design, sample_at(to, to->start), sample_at(to, to->start + to->length));
  }
}

static void draft_to_output(Draft *draft, const GstClcscScaling *scaling, GstClcscFilterRole role)
{
  GstClcscDesign design = gst_clcsc_design_for(scaling, role);
  gint start = sample_at(&design.to, design.to.start), end = sample_at(&design.to, design.to.start + design.to.length);

  draft->start = start;
  if (scaling->part == GST_CLCSC_SCALES_DOWN && role.axis == HORIZONTAL) {
    draft->available = GST_ROUND_UP_N(gst_clcsc_scaling_width_between(scaling), TAP_GROUP);
    add_copied(draft, role.to_chroma ? design.to.length : 0, end - start);
  } else {
    draft->available = design.available;
    add_scaled(draft, &design, start, end);
  }
}

/* Whether sample `x` does what the one before it does, two input samples further on. */
static gboolean follows_by_two(const GstClcscFilter *filter, gint x)
{
  const gfloat *weights = filter->weights + (gssize)x * filter->taps;

  for (gint t = 0; t < filter->taps; t++)
    if (weights[t] != weights[t - filter->taps])
      return FALSE;
  return filter->firsts[x] == filter->firsts[x - 1] + 2;
}

/* A reduction by two is the same everywhere but at the edges. */
static void find_halving(GstClcscFilter *filter)
{
  gint first = filter->count / 2, end = first + 1;

  if (filter->count == 0 || filter->taps > TAPS_PER_SUM)
    return;
  while (first > 0 && follows_by_two(filter, first))
    first--;
  while (end < filter->count && follows_by_two(filter, end))
    end++;
  filter->halving[0] = first;
  filter->halving[1] = end;
}

static GstClcscFilter make_filter(const GstClcscScaling *scaling, GstClcscFilterRole role)
{
  if (scaling->part == GST_CLCSC_SCALES_OBJECT)
    return gst_clcsc_formula_tabulate(scaling, role);
  g_autoptr(GArray) taps = g_array_sized_new(FALSE, FALSE, sizeof(Tap), 1);
  Draft draft = {taps};

  (scaling->part == GST_CLCSC_SCALES_ACROSS ? draft_across : draft_to_output)(&draft, scaling, role);
  GstClcscFilter filter = {draft.start, draft.count, .firsts = g_new0(gint, (gsize)draft.count)};
  gint width = find_windows(taps, filter.firsts, filter.start);
  filter.taps = GST_ROUND_UP_N(width, role.axis == HORIZONTAL ? TAP_GROUP : 1);
  filter.weights = g_new0(gfloat, (gsize)filter.count * (gsize)filter.taps);
  write_weights(&filter, taps, draft.available);
  find_halving(&filter);
  return filter;
}

GstClcscFilters *gst_clcsc_filters_new(const GstClcscScaling *scaling)
{
  GstClcscFilters *filters = g_atomic_rc_box_new0(GstClcscFilters);

  filters->scaling = *scaling;
  for (gint i = 0; i < 4; i++) {
    gboolean from = i / 2, to = i % 2;
    if (!scaling->needs[from][to])
      continue;
    filters->across[from][to] = make_filter(scaling, (GstClcscFilterRole){HORIZONTAL, from, to, GST_CLCSC_FIELD_NONE});
    for (gint index = 0; index < scaling->n_fields; index++)
      filters->down[index][from][to] =
          make_filter(scaling, (GstClcscFilterRole){VERTICAL, from, to, gst_clcsc_scan_field(scaling->scan, index)});
  }
  return filters;
}

static void filter_clear(const GstClcscFilter *filter)
{
  g_free(filter->firsts);
  g_free(filter->weights);
}

static void filters_clear(gpointer data)
{
  const GstClcscFilters *filters = data;

  for (gint i = 0; i < 4; i++) {
    filter_clear(&filters->across[i / 2][i % 2]);
    filter_clear(&filters->down[0][i / 2][i % 2]);
    filter_clear(&filters->down[1][i / 2][i % 2]);
  }
}

void gst_clcsc_filters_unref(GstClcscFilters *filters)
{
  g_atomic_rc_box_release_full(filters, filters_clear);
}
