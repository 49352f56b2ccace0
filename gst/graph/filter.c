/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "filter.h"

#include <math.h>

/* Far below anything that could reach a 16-bit code value. */
#define NEGLIGIBLE 1e-9

/* Which of a pass's filters. */
typedef struct {
  Axis axis;
  gboolean from_chroma, to_chroma; /* which grid each side's samples sit on: chroma's, or else luma's */
  GstClcscField field;             /* the output's; none, for a horizontal filter */
} Request;

/* One side of a filter: a run of pixels in the whole frame, and the grid that its samples sit on. */
typedef struct {
  gint start, length;
  GstClcscGrid grid;
  GstClcscField field; /* whose rows the grid counts */
} Extent;

/* What every output sample of one filter has in common. Positions in the input are those of the stored frame, until
 * after_turn() gives the place that the filter finds them in. */
typedef struct {
  const GstClcscScaling *scaling;
  Extent from, to;
  gint available; /* input samples that may be read, from 0 */
  gint mirror;    /* on a mirrored axis, the last stored sample, which the turn makes the first; otherwise -1 */
  GstClcscMethod method;
  gdouble radius;        /* of the method's curve */
  gdouble reach;         /* the same in input samples: the curve is stretched to this */
  gdouble ceiling;       /* at which a triangle is cut off */
  gboolean by_luma_grid; /* the method goes to the output's luma grid, and `chroma` filters down from there */
  gboolean repeats;      /* on the way there, a pixel takes the chroma sample that covers it */
  ChromaWeights chroma;
  gint low, high; /* the input samples that stand in for all beyond them */
} Design;

typedef struct {
  gint output, input;
  gdouble weight;
} Tap;

static gdouble sinc(gdouble x)
{
  return x == 0 ? 1 : sin(G_PI * x) / (G_PI * x);
}

/* Mitchell and Netravali's family. */
static gdouble cubic(gdouble b, gdouble c, gdouble x)
{
  if (x < 1)
    return ((2 - 1.5 * b - c) * x + (2 * b + c - 3)) * x * x + 1 - b / 3;
  return x < 2 ? (2 - x) * (2 - x) * (b * (2 - x) / 6 + c * (1 - x)) : 0;
}

static gdouble curve(const Design *design, gdouble distance)
{
  gdouble x = fabs(distance) * design->radius / design->reach;

  switch (design->method) {
  case GST_CLCSC_METHOD_NEAREST:
    return 1;
  case GST_CLCSC_METHOD_BILINEAR:
  case GST_CLCSC_METHOD_BILINEAR2:
  case GST_CLCSC_METHOD_AREA:
    return CLAMP(1 - x, 0, design->ceiling);
  case GST_CLCSC_METHOD_4TAP:
  case GST_CLCSC_METHOD_SINC:
    return sinc(x);
  case GST_CLCSC_METHOD_LANCZOS:
    return (sinc(x) - design->scaling->sharpen) * sinc(x / design->radius);
  case GST_CLCSC_METHOD_HERMITE:
    return cubic(0, 0, x);
  case GST_CLCSC_METHOD_SPLINE:
    return cubic(1, 0, x);
  case GST_CLCSC_METHOD_CATROM:
    return cubic(0, 0.5, x);
  default:
    return cubic(1 / 3.0, 1 / 3.0, x);
  }
}

/* Where a position among the output's pixels lies among the input's. Both count the rows of the field, if any. */
static gdouble source_pixel(const Design *design, gdouble pixel)
{
  gboolean whole = design->to.field == GST_CLCSC_FIELD_NONE;
  gdouble in_frame = whole ? pixel : 2 * pixel + (gint)design->to.field;
  gdouble along = (in_frame - design->to.start + 0.5) * design->from.length / design->to.length;
  gdouble source = (design->mirror < 0 ? along : design->from.length - along) - 0.5 + design->from.start;

  return whole ? source : (source - (gint)design->from.field) / 2;
}

static gdouble source_sample(const Design *design, gint k)
{
  gdouble pixel = source_pixel(design, k * design->to.grid.factor + design->to.grid.phase);

  return (pixel - design->from.grid.phase) / design->from.grid.factor;
}

static gdouble after_turn(const Design *design, gdouble sample)
{
  return design->mirror < 0 ? sample : design->mirror - sample;
}

static gboolean widens(GstClcscMethod method)
{
  return method != GST_CLCSC_METHOD_NEAREST && method != GST_CLCSC_METHOD_BILINEAR && method != GST_CLCSC_METHOD_4TAP;
}

static gboolean is_triangle(GstClcscMethod method)
{
  return method == GST_CLCSC_METHOD_BILINEAR || method == GST_CLCSC_METHOD_BILINEAR2 || method == GST_CLCSC_METHOD_AREA;
}

static void choose_reach(Design *design, gdouble reduction)
{
  GstClcscMethod method = design->method;
  gboolean windowed =
      method == GST_CLCSC_METHOD_4TAP || method == GST_CLCSC_METHOD_SINC || method == GST_CLCSC_METHOD_LANCZOS;

  design->radius = windowed ? design->scaling->envelope : is_triangle(method) ? 1 : 2;
  design->ceiling = 1;
  if (method == GST_CLCSC_METHOD_AREA) {
    /* Two samples overlap more as they come closer, until the narrower lies inside the other. */
    design->reach = (reduction + 1) / 2;
    design->ceiling = MIN(reduction, 1) / design->reach;
  } else if (widens(method)) {
    design->reach = design->radius * MAX(reduction, 1) / design->scaling->sharpness;
  } else if (method == GST_CLCSC_METHOD_4TAP) {
    design->reach = MIN(design->radius / design->scaling->sharpness, 2);
  } else {
    design->reach = is_triangle(method) ? 1 : 0.5;
  }
}

static void choose_method(Design *design, gboolean keeps_size)
{
  const Extent *from = &design->from, *to = &design->to;
  gdouble reduction = (gdouble)from->length * to->grid.factor / (to->length * from->grid.factor);

  design->method = design->scaling->method;
  if (reduction == 1 && source_sample(design, 0) == floor(source_sample(design, 0))) {
    design->method = GST_CLCSC_METHOD_NEAREST;
  } else if (keeps_size) {
    /* On both axes, so chroma is filtered as in a plain conversion. */
    design->method = GST_CLCSC_METHOD_BILINEAR;
    design->by_luma_grid = TRUE;
    design->repeats = !design->scaling->filters_up;
  } else {
    /* A filter that does not widen would skip whole pixels on its way to a coarser grid. */
    design->by_luma_grid = !widens(design->method) && to->grid.factor > from->grid.factor;
  }
  choose_reach(design, reduction);
  gst_clcsc_chroma_weigh_down(&design->chroma, to->grid, design->scaling->filters_down);
}

static void find_ends(Design *design)
{
  const Extent *from = &design->from;
  gint last = (gst_clcsc_field_rows(from->field, from->start + from->length) - 1) / from->grid.factor;

  last = CLAMP(last, 0, design->available - 1);
  gint first = MIN(gst_clcsc_field_rows(from->field, from->start) / from->grid.factor, last);
  design->low = (gint)MIN(after_turn(design, first), after_turn(design, last));
  design->high = (gint)MAX(after_turn(design, first), after_turn(design, last));
}

static void add_tap(GArray *taps, const Design *design, Tap tap)
{
  tap.input = CLAMP(tap.input, design->low, design->high);
  if (fabs(tap.weight) > NEGLIGIBLE)
    g_array_append_val(taps, tap);
}

/* Adds the method's taps around `stored` to output sample `k`, with weights that total `share`. */
static void interpolate(GArray *taps, const Design *design, gint k, gdouble stored, gdouble share)
{
  gdouble position = after_turn(design, stored);
  gint first = (gint)floor(position - design->reach + NEGLIGIBLE) + 1;
  gint last = (gint)floor(position + design->reach + NEGLIGIBLE);
  gdouble sum = 0, magnitude = 0;
  guint before = taps->len;

  for (gint index = first; index <= last; index++)
    add_tap(taps, design, (Tap){k, index, curve(design, index - position)});
  for (guint i = before; i < taps->len; i++) {
    sum += g_array_index(taps, Tap, i).weight;
    magnitude += fabs(g_array_index(taps, Tap, i).weight);
  }
  if (fabs(sum) * 64 > magnitude) {
    for (guint i = before; i < taps->len; i++)
      g_array_index(taps, Tap, i).weight *= share / sum;
    return;
  }
  /* Extreme settings can cancel the weights out. The nearest sample is better than noise. */
  g_array_set_size(taps, before);
  add_tap(taps, design, (Tap){k, (gint)floor(position + 0.5), share});
}

/* To the output's luma grid and down from there, as one filter. */
static void interpolate_by_luma_grid(GArray *taps, const Design *design, gint k)
{
  GstClcscGrid from = design->from.grid;
  gint factor = design->to.grid.factor, first = gst_clcsc_field_rows(design->to.field, design->to.start);
  gint last = gst_clcsc_field_rows(design->to.field, design->to.start + design->to.length) - 1;

  for (gint offset = 1 - factor; offset < factor; offset++) {
    gdouble pixel = source_pixel(design, CLAMP(k * factor + offset, first, last));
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

static Extent extent(const GstVideoRectangle *area, const GstClcscSiting *siting, gboolean chroma, Axis axis,
                     GstClcscField field)
{
  GstClcscGrid grid = chroma ? gst_clcsc_chroma_grid(siting, axis, field) : (GstClcscGrid){1, 0};

  return axis == VERTICAL ? (Extent){area->y, area->h, grid, field} : (Extent){area->x, area->w, grid, field};
}

/* The input rows of a field on one grid. */
static gint input_rows(const GstClcscScaling *scaling, GstClcscField field, gboolean chroma)
{
  return gst_clcsc_scan_field_rows(scaling->scan, field, scaling->rows[chroma], TRUE).count;
}

static Design design_for(const GstClcscScaling *scaling, Request request)
{
  const GstClcscGeometry *geometry = &scaling->geometry;
  Axis stored = gst_clcsc_turn_axis(&geometry->turn, request.axis);
  Extent from = extent(&geometry->source, &scaling->from, request.from_chroma, stored,
                       gst_clcsc_geometry_source_field(geometry, request.field));
  Extent to = extent(&geometry->target, &scaling->to, request.to_chroma, request.axis, request.field);
  gint samples = request.axis == VERTICAL ? input_rows(scaling, from.field, request.from_chroma)
                                          : gst_clcsc_divide_up(from.start + from.length, from.grid.factor);
  Design design = {scaling, from, to, GST_ROUND_UP_N(samples, request.axis == VERTICAL ? 1 : TAP_GROUP),
                   geometry->turn.mirrors[stored] ? samples - 1 : -1};

  choose_method(&design, !gst_clcsc_geometry_resizes(geometry));
  find_ends(&design);
  return design;
}

/* A filter while it is made. Each function below adds samples at its end. */
typedef struct {
  GArray *taps;
  gint start, count;
  gint available; /* input samples that may be read, from 0 */
} Draft;

static void add_scaled(Draft *draft, const Design *design, gint start, gint end)
{
  guint before = draft->taps->len;

  for (gint k = start; k < end; k++) {
    if (design->by_luma_grid)
      interpolate_by_luma_grid(draft->taps, design, k);
    else
      interpolate(draft->taps, design, k, source_sample(design, k), 1);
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
static gint sample_at(const Extent *to, gint pixel)
{
  return gst_clcsc_divide_up(gst_clcsc_field_rows(to->field, pixel), to->grid.factor);
}

gint gst_clcsc_scaling_width_between(const GstClcscScaling *scaling)
{
  return scaling->geometry.target.w + gst_clcsc_divide_up(scaling->geometry.target.w, scaling->to.factor[HORIZONTAL]);
}

/* The first of two passes scales each row for both of the output's grids, and leaves it where it is. */
static void draft_across(Draft *draft, const GstClcscScaling *scaling, Request request)
{
  if (request.axis == VERTICAL) {
    gint factor = request.to_chroma ? scaling->from.factor[gst_clcsc_turn_axis(&scaling->geometry.turn, VERTICAL)] : 1;
    draft->available = input_rows(scaling, request.field, request.from_chroma);
    add_copied(draft, 0, gst_clcsc_divide_up(input_rows(scaling, request.field, FALSE), factor));
    return;
  }
  for (request.to_chroma = FALSE; request.to_chroma <= TRUE; request.to_chroma++) {
    Design design = design_for(scaling, request);
    const Extent *to = &design.to;
    draft->available = design.available;
    add_scaled(draft, &design, sample_at(to, to->start), sample_at(to, to->start + to->length));
  }
}

static void draft_to_output(Draft *draft, const GstClcscScaling *scaling, Request request)
{
  Design design = design_for(scaling, request);
  gint start = sample_at(&design.to, design.to.start), end = sample_at(&design.to, design.to.start + design.to.length);

  draft->start = start;
  if (scaling->part == GST_CLCSC_SCALES_DOWN && request.axis == HORIZONTAL) {
    draft->available = GST_ROUND_UP_N(gst_clcsc_scaling_width_between(scaling), TAP_GROUP);
    add_copied(draft, request.to_chroma ? design.to.length : 0, end - start);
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

static GstClcscFilter make_filter(const GstClcscScaling *scaling, Request request)
{
  g_autoptr(GArray) taps = g_array_sized_new(FALSE, FALSE, sizeof(Tap), 1);
  Draft draft = {taps};

  (scaling->part == GST_CLCSC_SCALES_ACROSS ? draft_across : draft_to_output)(&draft, scaling, request);
  GstClcscFilter filter = {draft.start, draft.count, .firsts = g_new0(gint, (gsize)draft.count)};
  gint width = find_windows(taps, filter.firsts, filter.start);
  filter.taps = GST_ROUND_UP_N(width, request.axis == HORIZONTAL ? TAP_GROUP : 1);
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
    filters->across[from][to] = make_filter(scaling, (Request){HORIZONTAL, from, to, GST_CLCSC_FIELD_NONE});
    for (gint index = 0; index < scaling->n_fields; index++)
      filters->down[index][from][to] =
          make_filter(scaling, (Request){VERTICAL, from, to, gst_clcsc_scan_field(scaling->scan, index)});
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
