/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "resample.h"

#include <math.h>
#include <stdlib.h>

/* One side of one axis: sample k sits at pixel k * factor + phase, and the picture is `length` pixels from `start`. */
typedef struct {
  int factor;
  double phase;
  int start, length;
  int field; /* whose rows it counts; -1 if there are none */
} Side;

typedef struct {
  int index;
  double weight;
} Tap;

/* The rows, or the columns; in an interlaced frame, the columns of one field. */
typedef struct {
  int count;
  Side from, to;
  const Recipe *recipe;
  GArray *taps;         /* of the output sample in hand */
  gboolean keeps_size;  /* on both axes */
  gboolean upside_down; /* a field that is flipped */
} Line;

static Side side_of(const GstVideoInfo *info, gboolean chroma, gboolean vertical, int field,
                    const GstVideoRectangle *area)
{
  Side side = {1, 0, vertical ? area->y : area->x, vertical ? area->h : area->w, field};

  if (side.length == 0)
    side.length = vertical ? info->height : info->width;
  if (chroma && GST_VIDEO_INFO_IS_YUV(info))
    side.factor = 1 << (vertical ? info->finfo->h_sub[1] : info->finfo->w_sub[1]);
  if (!(info->chroma_site & (vertical ? GST_VIDEO_CHROMA_SITE_V_COSITED : GST_VIDEO_CHROMA_SITE_H_COSITED)))
    side.phase = field >= 0 && side.factor == 2 ? 0.25 + 0.5 * field : (side.factor - 1) / 2.0;
  return side;
}

/* The first and last pixels of the picture, counted in the side's field. */
static int first_pixel(const Side *side)
{
  return side->field < 0 ? side->start : (int)ceil((side->start - side->field) / 2.0);
}

static int last_pixel(const Side *side)
{
  int last = side->start + side->length - 1;

  return side->field < 0 ? last : (int)floor((last - side->field) / 2.0);
}

static void add_sample(const Line *line, int k, double weight)
{
  int last = CLAMP(last_pixel(&line->from) / line->from.factor, 0, line->count - 1);
  int first = MIN(first_pixel(&line->from) / line->from.factor, last);
  Tap tap = {CLAMP(k, first, last), weight};

  g_array_append_val(line->taps, tap);
}

static double input_pixel(const Line *line, double pixel)
{
  double fields = line->to.field < 0 ? 1 : 2, from_field = MAX(line->from.field, 0), to_field = MAX(line->to.field, 0);
  double centre = (pixel * fields + to_field + 0.5 - line->to.start) / line->to.length;

  return (line->from.start + (line->upside_down ? 1 - centre : centre) * line->from.length - 0.5 - from_field) / fields;
}

static double input_position(const Line *line, int k)
{
  return (input_pixel(line, k * line->to.factor + line->to.phase) - line->from.phase) / line->from.factor;
}

static double sinc(double x)
{
  return x == 0 ? 1 : sin(G_PI * x) / (G_PI * x);
}

static double bicubic(double b, double c, double x)
{
  if (x < 1)
    return ((12 - 9 * b - 6 * c) * pow(x, 3) + (-18 + 12 * b + 6 * c) * x * x + 6 - 2 * b) / 6;
  return ((-b - 6 * c) * pow(x, 3) + (6 * b + 30 * c) * x * x - (12 * b + 48 * c) * x + 8 * b + 24 * c) / 6;
}

/* A method's weight at `edge`, which runs from 0 in the middle to 1 at the end of its support. */
static double shape(const char *method, double edge, double lobes, double sharpen)
{
  static const struct {
    const char *name;
    double b, c;
  } cubics[] = {{"hermite", 0, 0}, {"spline", 1, 0}, {"catrom", 0, 0.5}, {"mitchell", 1 / 3.0, 1 / 3.0}};

  for (gsize i = 0; i < G_N_ELEMENTS(cubics); i++)
    if (g_str_equal(method, cubics[i].name))
      return bicubic(cubics[i].b, cubics[i].c, 2 * edge);
  if (g_str_has_prefix(method, "bilinear"))
    return 1 - edge;
  return g_str_equal(method, "lanczos") ? (sinc(edge * lobes) - sharpen) * sinc(edge) : sinc(edge * lobes);
}

static const char *method_of(const Recipe *recipe)
{
  return recipe->method ? recipe->method : "bilinear2";
}

static gboolean widens(const char *method)
{
  return !g_strv_contains((const char *[]){"nearest-neighbour", "bilinear", "4-tap", NULL}, method);
}

/* Each input sample weighs as much as it has in common with an output sample of that `width`. */
static void add_covered(const Line *line, double position, double width)
{
  double left = position - width / 2, right = position + width / 2;

  for (int i = (int)lround(left); i <= (int)lround(right); i++)
    add_sample(line, i, MIN(right, i + 0.5) - MAX(left, i - 0.5));
}

/* Adds the method's taps around `position`, with weights that total `share`. */
static void add_scaled(const Line *line, double position, double reduction, double share)
{
  const Recipe *recipe = line->recipe;
  const char *method = method_of(recipe);
  double lobes = recipe->envelope > 0 ? recipe->envelope : 2, sharpness = recipe->sharpness > 0 ? recipe->sharpness : 1;
  double radius = g_strv_contains((const char *[]){"4-tap", "sinc", "lanczos", NULL}, method) ? lobes
                  : g_str_equal(method, "bilinear2")                                          ? 1
                                                                                              : 2;
  double reach = widens(method)                 ? radius * MAX(reduction, 1) / sharpness
                 : g_str_equal(method, "4-tap") ? MIN(radius / sharpness, 2)
                                                : 1;
  int first = (int)floor(position - reach + 1e-9) + 1, last = (int)floor(position + reach + 1e-9);
  double total = 0;

  if (g_str_equal(method, "nearest-neighbour")) {
    add_sample(line, (int)floor(position + 0.5 + 1e-9), share);
    return;
  }
  for (int i = first; i <= last; i++)
    total += shape(method, fabs(i - position) / reach, lobes, recipe->sharpen);
  for (int i = first; i <= last; i++)
    add_sample(line, i, share / total * shape(method, fabs(i - position) / reach, lobes, recipe->sharpen));
}

/* Adds what the output's pixel `x` would be without subsampling. */
static void add_pixel(const Line *line, int x, double weight)
{
  double pixel = input_pixel(line, CLAMP(x, first_pixel(&line->to), last_pixel(&line->to)));
  double position = (pixel - line->from.phase) / line->from.factor;

  if (!line->keeps_size) {
    add_scaled(line, position, 1, weight);
    return;
  }
  if (line->recipe->repeats_chroma)
    position = floor(pixel / line->from.factor + 1e-9);
  add_sample(line, (int)floor(position), weight * (floor(position) + 1 - position));
  add_sample(line, (int)floor(position) + 1, weight * (position - floor(position)));
}

static void add_subsampled(const Line *line, int k)
{
  int factor = line->to.factor, x = k * factor;
  double phase = line->to.phase;

  if (line->recipe->skips_chroma) {
    add_pixel(line, x, 1);
  } else if (phase > 0 && factor == 2) {
    add_pixel(line, x, 1 - phase);
    add_pixel(line, x + 1, phase);
  } else {
    for (int d = phase > 0 ? 0 : 1 - factor; d < factor; d++)
      add_pixel(line, x + d, phase > 0 ? 1 : factor - abs(d));
  }
}

/* The taps of output sample `k`. Their weights need not add up to one. */
static GArray *find_taps(Line line, int k, gboolean keeps_size)
{
  double reduction = (double)line.from.length * line.to.factor / (line.to.length * line.from.factor);
  double position = input_position(&line, k);

  line.taps = g_array_new(FALSE, FALSE, sizeof(Tap));
  line.keeps_size = keeps_size;
  gboolean border = k * line.to.factor < first_pixel(&line.to) || k * line.to.factor > last_pixel(&line.to);
  if (border || (reduction == 1 && fabs(position - round(position)) < 1e-9))
    add_sample(&line, (int)lround(position), 1);
  else if (keeps_size || (line.to.factor > line.from.factor && !widens(method_of(line.recipe))))
    add_subsampled(&line, k);
  else if (g_str_equal(method_of(line.recipe), "area"))
    add_covered(&line, position, reduction);
  else
    add_scaled(&line, position, reduction, 1);
  return line.taps;
}

static double weighted_mean(const GArray *taps, const double *samples, gssize step)
{
  double sum = 0, total = 0;

  for (const Tap *tap = (const Tap *)taps->data; tap < (const Tap *)taps->data + taps->len; tap++) {
    sum += tap->weight * samples[tap->index * step];
    total += tap->weight;
  }
  return sum / total;
}

/* Every direction is some quarter turns to the right, after a flip from side to side or none. */
static int quarter_turns(GstVideoOrientationMethod direction, gboolean *flips)
{
  *flips = direction >= GST_VIDEO_ORIENTATION_HORIZ;
  switch (direction) {
  case GST_VIDEO_ORIENTATION_90R:
  case GST_VIDEO_ORIENTATION_UR_LL:
    return 1;
  case GST_VIDEO_ORIENTATION_180:
  case GST_VIDEO_ORIENTATION_VERT:
    return 2;
  case GST_VIDEO_ORIENTATION_90L:
  case GST_VIDEO_ORIENTATION_UL_LR:
    return 3;
  default:
    return 0;
  }
}

/* A plane, with where its samples sit across and down. */
typedef struct {
  Plane plane;
  Side across, down;
} Placed;

static Side mirror(Side side, int samples)
{
  return (Side){side.factor, side.factor - 1 - side.phase, samples * side.factor - side.start - side.length,
                side.length, side.field};
}

/* Flips it from side to side, after exchanging rows and columns if it `transposes`. Both together are a right turn. */
static void flip(Placed *placed, gboolean transposes)
{
  Plane from = placed->plane, to = transposes ? plane_new(from.height, from.width) : plane_new(from.width, from.height);

  for (int y = 0; y < to.height; y++)
    for (int x = 0; x < to.width; x++)
      *plane_at(&to, to.width - 1 - x, y) = transposes ? *plane_at(&from, y, x) : *plane_at(&from, x, y);
  *placed = (Placed){to, mirror(transposes ? placed->down : placed->across, to.width),
                     transposes ? placed->across : placed->down};
  g_free(from.at);
}

/* Fields keep their rows, so an interlaced frame is not turned over here. Its lines are read upside down instead. */
static Placed turn(const Plane *plane, const GstVideoInfo *in, gboolean chroma, const Recipe *recipe,
                   gboolean *upside_down)
{
  Placed placed = {*plane, side_of(in, chroma, FALSE, -1, &recipe->source),
                   side_of(in, chroma, TRUE, -1, &recipe->source)};
  gboolean flips;
  int turns = quarter_turns(recipe->direction, &flips);

  *upside_down = turns == 2 && GST_VIDEO_INFO_IS_INTERLACED(in);
  placed.plane.at = g_memdup2(plane->at, (gsize)plane->width * (gsize)plane->height * sizeof(double));
  if (flips != *upside_down)
    flip(&placed, FALSE);
  for (int i = 0; i < turns && !*upside_down; i++)
    flip(&placed, TRUE);
  return placed;
}

gboolean swaps_fields(const GstVideoInfo *in, const GstVideoInfo *out, const Recipe *recipe)
{
  gboolean flips;

  if (GST_VIDEO_INFO_FIELD_ORDER(in) != GST_VIDEO_FIELD_ORDER_UNKNOWN)
    return GST_VIDEO_INFO_FIELD_ORDER(in) != GST_VIDEO_INFO_FIELD_ORDER(out);
  return GST_VIDEO_INFO_IS_INTERLACED(in) && recipe->source.y % 2 && quarter_turns(recipe->direction, &flips) == 0;
}

Plane resample(const Plane *stored, const GstVideoInfo *in, gboolean from_chroma, const GstVideoInfo *out,
               gboolean to_chroma, const Recipe *recipe)
{
  g_autoptr(Picture) shapes = picture_new(out);
  gboolean upside_down;
  Placed turned = turn(stored, in, from_chroma, recipe, &upside_down);
  const Plane *plane = &turned.plane, *size = &shapes->c[to_chroma && GST_VIDEO_INFO_IS_YUV(out)];
  Plane across = plane_new(size->width, plane->height), result = plane_new(size->width, size->height);
  Line rows = {plane->width, turned.across, side_of(out, to_chroma, FALSE, -1, &recipe->target), recipe};
  gboolean keeps_size =
      rows.from.length == rows.to.length && turned.down.length == side_of(out, FALSE, TRUE, -1, &recipe->target).length;
  int fields = in->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ? 2 : 1;
  g_autoptr(GPtrArray) by_column = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);

  for (int x = 0; x < across.width; x++)
    g_ptr_array_add(by_column, find_taps(rows, x, keeps_size));
  for (int y = 0; y < across.height; y++)
    for (int x = 0; x < across.width; x++)
      *plane_at(&across, x, y) = weighted_mean(by_column->pdata[x], plane_at(plane, 0, y), 1);

  for (int y = 0; y < result.height; y++) {
    int field = fields == 2                                                ? y % 2
                : in->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? recipe->bottom_field
                                                                           : -1;
    int from_field = swaps_fields(in, out, recipe) ? !field : field;
    int first = MIN(fields == 2 ? from_field : 0, across.height - 1);
    Line columns = {divide_up(across.height - first, fields),
                    field < 0 ? turned.down : side_of(in, from_chroma, TRUE, from_field, &recipe->source),
                    side_of(out, to_chroma, TRUE, field, &recipe->target), recipe, .upside_down = upside_down};
    g_autoptr(GArray) taps = find_taps(columns, y / fields, keeps_size);
    for (int x = 0; x < result.width; x++)
      *plane_at(&result, x, y) = weighted_mean(taps, plane_at(&across, x, first), (gssize)across.width * fields);
  }
  g_free(across.at);
  g_free(turned.plane.at);
  return result;
}
