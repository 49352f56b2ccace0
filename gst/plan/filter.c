#include "filter.h"

#include "layout.h"
#include <math.h>

/* What every output sample of one filter has in common. */
typedef struct {
  const GstClcscFilterRequest *request;
  const GstClcscOptions *options;
  GstClcscMethod method;
  gboolean converts; /* the plain conversion's chroma filters instead of `method` */
  ChromaWeights chroma;
  gint taps;
  gdouble radius; /* of the method's curve, which is stretched over the taps */
  gint low, high; /* the input samples that stand in for all beyond them */
} Design;

/* The weights of one output sample. */
typedef struct {
  gint first;
  gdouble *weights;
} Row;

gint gst_clcsc_field_rows(GstClcscField field, gint rows)
{
  return field == GST_CLCSC_FIELD_NONE ? rows : (rows + 1 - field) / 2;
}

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
  gdouble x = fabs(distance) * 2 * design->radius / design->taps;

  switch (design->method) {
  case GST_CLCSC_METHOD_NEAREST:
    return 1;
  case GST_CLCSC_METHOD_BILINEAR:
  case GST_CLCSC_METHOD_BILINEAR2:
    return MAX(0, 1 - x);
  case GST_CLCSC_METHOD_4TAP:
  case GST_CLCSC_METHOD_SINC:
    return sinc(x);
  case GST_CLCSC_METHOD_LANCZOS:
    return (sinc(x) - design->options->sharpen) * sinc(x / design->radius);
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
static gdouble source_pixel(const GstClcscFilterRequest *request, gdouble pixel)
{
  gboolean whole = request->field == GST_CLCSC_FIELD_NONE;
  gdouble in_frame = whole ? pixel : 2 * pixel + (gint)request->field;
  gdouble source =
      (in_frame - request->to.start + 0.5) * request->from.length / request->to.length - 0.5 + request->from.start;

  return whole ? source : (source - (gint)request->field) / 2;
}

static gdouble source_sample(const GstClcscFilterRequest *request, gint k)
{
  gdouble pixel = source_pixel(request, k * request->to.grid.factor + request->to.grid.phase);

  return (pixel - request->from.grid.phase) / request->from.grid.factor;
}

/* The widths are those of GstVideoResampler, without its cap, so that a method looks the same in both. */
static void choose_width(Design *design, gdouble reduction)
{
  GstClcscMethod method = design->method;
  gboolean windowed =
      method == GST_CLCSC_METHOD_4TAP || method == GST_CLCSC_METHOD_SINC || method == GST_CLCSC_METHOD_LANCZOS;
  gboolean linear = method == GST_CLCSC_METHOD_BILINEAR || method == GST_CLCSC_METHOD_BILINEAR2;

  design->radius = windowed ? design->options->envelope : linear ? 1 : 2;
  design->taps = (gint)ceil(2 * design->radius * MAX(reduction, 1) / design->options->sharpness - 1e-9);
  if (method == GST_CLCSC_METHOD_NEAREST)
    design->taps = 1;
  else if (method == GST_CLCSC_METHOD_BILINEAR)
    design->taps = 2;
  else if (method == GST_CLCSC_METHOD_4TAP)
    design->taps = MIN(design->taps, 4);
}

static Design design_filter(const GstClcscFilterRequest *request, const GstClcscOptions *options)
{
  const GstClcscExtent *from = &request->from, *to = &request->to;
  gdouble reduction = (gdouble)from->length * to->grid.factor / (to->length * from->grid.factor);
  gboolean coincides = reduction == 1 && source_sample(request, 0) == floor(source_sample(request, 0));
  gboolean unfiltered = (from->grid.factor > 1 && !gst_clcsc_chroma_mode_filters_up(options->chroma_mode)) ||
                        (to->grid.factor > 1 && !gst_clcsc_chroma_mode_filters_down(options->chroma_mode));
  Design design = {request, options, .method = coincides || unfiltered ? GST_CLCSC_METHOD_NEAREST : options->method};

  design.converts = request->keeps_size && !coincides;
  design.chroma = gst_clcsc_chroma_weights(from->grid, to->grid, options->chroma_mode);
  choose_width(&design, reduction);
  if (design.converts)
    design.taps = 2 * to->grid.factor / from->grid.factor + 2;
  design.high = (gst_clcsc_field_rows(request->field, from->start + from->length) - 1) / from->grid.factor;
  design.high = CLAMP(design.high, 0, request->available - 1);
  design.low = MIN(gst_clcsc_field_rows(request->field, from->start) / from->grid.factor, design.high);
  return design;
}

static void add_weight(const Design *design, Row *row, gint index, gdouble weight)
{
  row->weights[CLAMP(index, design->low, design->high) - row->first] += weight;
}

/* Places a window of `width` samples over those that a filter starting at `index` reads. */
static void place_row(const Design *design, Row *row, gint width, gint index)
{
  row->first = MIN(CLAMP(index, design->low, design->high), design->request->available - width);
}

static void scale_sample(const Design *design, gint k, gint width, Row *row)
{
  gdouble position = source_sample(design->request, k), sum = 0, magnitude = 0;
  gint start = (gint)floor(position - design->taps / 2.0 + 1e-9) + 1;

  place_row(design, row, width, start);
  for (gint index = start; index < start + design->taps; index++) {
    gdouble weight = curve(design, index - position);
    add_weight(design, row, index, weight);
    sum += weight;
    magnitude += fabs(weight);
  }

  /* Extreme settings can cancel the weights out. The nearest sample is better than noise. */
  gboolean usable = fabs(sum) * 64 > magnitude;
  for (gint i = 0; i < width; i++)
    row->weights[i] = usable ? row->weights[i] / sum : 0;
  if (!usable)
    add_weight(design, row, (gint)floor(position + 0.5), 1);
}

/* Up to the luma grid by linear interpolation and down again, as one filter. */
static void convert_sample(const Design *design, gint k, gint width, Row *row)
{
  const GstClcscFilterRequest *request = design->request;
  GstClcscGrid from = request->from.grid;
  gint factor = request->to.grid.factor, first = gst_clcsc_field_rows(request->field, request->to.start);
  gint last = gst_clcsc_field_rows(request->field, request->to.start + request->to.length) - 1;
  gboolean interpolates = gst_clcsc_chroma_mode_filters_up(design->options->chroma_mode);

  for (gint tap = 1 - factor; tap < factor; tap++) {
    gdouble pixel = source_pixel(request, CLAMP(k * factor + tap, first, last));
    gdouble position = interpolates ? (pixel - from.phase) / from.factor : floor(pixel / from.factor);
    gint index = (gint)floor(position);
    if (tap == 1 - factor)
      place_row(design, row, width, index);
    add_weight(design, row, index, design->chroma.down[tap + 3] * (index + 1 - position));
    add_weight(design, row, index + 1, design->chroma.down[tap + 3] * (position - index));
  }
}

FilterArguments gst_clcsc_filter_append(GArray *words, const GstClcscFilterRequest *request,
                                        const GstClcscOptions *options)
{
  Design design = design_filter(request, options);
  gint factor = request->to.grid.factor;
  gint width = GST_ROUND_UP_N(MIN(design.taps, design.high - design.low + 1), request->across ? TAP_GROUP : 1);
  gint begin = gst_clcsc_divide_up(gst_clcsc_field_rows(request->field, request->to.start), factor);
  gint end = gst_clcsc_divide_up(gst_clcsc_field_rows(request->field, request->to.start + request->to.length), factor);
  gint start = GST_ROUND_DOWN_8(begin), count = GST_ROUND_UP_8(end) - start;
  FilterArguments filter = {start, count, (gint)words->len, (gint)words->len + count, width};
  g_autofree gdouble *weights = g_new0(gdouble, (gsize)width);

  g_array_set_size(words, (guint)(filter.weights + count * width));
  for (gint k = begin; k < end; k++) {
    Row row = {.weights = weights};
    if (design.converts)
      convert_sample(&design, k, width, &row);
    else
      scale_sample(&design, k, width, &row);
    g_array_index(words, gint32, filter.firsts + k - start) = row.first;
    for (gint i = 0; i < width; i++) {
      g_array_index(words, gfloat,
                    filter.weights + (request->across ? WEIGHT_ACROSS(k - start, i, width) : (k - start) * width + i)) =
          (gfloat)weights[i];
      weights[i] = 0;
    }
  }
  return filter;
}
