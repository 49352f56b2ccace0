/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "sizing.h"

#include "graph/geometry.h"
#include "image/video-info.h"
#include <math.h>

#define PAR "pixel-aspect-ratio"

static const char *const length_fields[] = {"width", "height"};

typedef struct {
  gint n, d;
} Ratio;

/* Exact where that fits, and close where it does not. */
static Ratio multiply(Ratio a, Ratio b)
{
  Ratio product;

  if (!gst_util_fraction_multiply(a.n, a.d, b.n, b.d, &product.n, &product.d))
    gst_util_double_to_fraction(CLAMP((gdouble)a.n / a.d * b.n / b.d, 1e-9, 1e9), &product.n, &product.d);
  return product;
}

static Ratio inverse(Ratio ratio)
{
  return (Ratio){ratio.d, ratio.n};
}

/* The width or the height, while it is being chosen. */
typedef struct {
  const GstStructure *offer;
  const char *field;
  gint given;        /* the input's */
  gint step;         /* that makes whole chroma samples */
  gboolean may_stay; /* the input's length is good, even if it splits one */
} Side;

/* The nearest to `length` times `ratio` that holds whole chroma samples. Between two of those, ties go down. */
static gint ideal_length(const Side *side, gint length, Ratio ratio)
{
  gdouble exact = MIN((gdouble)length * ratio.n / ratio.d, G_MAXINT / 2.0);

  if (side->step == 1 || (side->may_stay && exact == side->given))
    return (gint)round(exact);
  return (gint)MAX(1, ceil(exact / side->step - 0.5)) * side->step;
}

static gint nearest_offered(const Side *side, gint wanted)
{
  g_autoptr(GstStructure) copy = gst_structure_copy(side->offer);

  gst_structure_fixate_field_nearest_int(copy, side->field, wanted);
  gst_structure_get_int(copy, side->field, &wanted);
  return wanted;
}

/* Where that is the end of a range, and splits a chroma sample, it steps back into the range. */
static gint nearest_length(const Side *side, gint wanted)
{
  gint length = nearest_offered(side, wanted);
  gint whole = length < wanted ? GST_ROUND_DOWN_N(length, side->step) : GST_ROUND_UP_N(length, side->step);

  return length != wanted && whole > 0 && nearest_offered(side, whole) == whole ? whole : length;
}

static gboolean is_fixed(const GstStructure *offer, const char *field)
{
  return gst_structure_has_field(offer, field) && gst_value_is_fixed(gst_structure_get_value(offer, field));
}

/* Square pixels go without saying. */
static Ratio fix_pixel_aspect(GstStructure *offer, Ratio wanted)
{
  if (gst_structure_has_field(offer, PAR))
    gst_structure_fixate_field_nearest_fraction(offer, PAR, wanted.n, wanted.d);
  else if (wanted.n != wanted.d)
    gst_structure_set(offer, PAR, GST_TYPE_FRACTION, wanted.n, wanted.d, NULL);
  gst_structure_get_fraction(offer, PAR, &wanted.n, &wanted.d);
  return wanted;
}

/* Changes the width, or failing that the height, to make width : height equal `aspect`. */
static void fit_aspect(const Side sides[2], Ratio aspect, gboolean settles, gint size[2])
{
  const Side *across = &sides[HORIZONTAL], *down = &sides[VERTICAL];
  gint *width = &size[HORIZONTAL], *height = &size[VERTICAL];
  gint ideal_width = ideal_length(across, *height, aspect), new_width = nearest_length(across, ideal_width);
  gint ideal_height = ideal_length(down, *width, inverse(aspect)), new_height = nearest_length(down, ideal_height);
  gint64 width_error = (gint64)ABS(new_width - ideal_width) * *height;
  gint64 height_error = (gint64)ABS(new_height - ideal_height) * *width;

  if (is_fixed(across->offer, "height") || is_fixed(across->offer, "width")) {
    *width = new_width;
    *height = new_height;
  } else if (width_error <= height_error && (settles || width_error == 0)) {
    *width = new_width;
  } else if (settles || height_error == 0) {
    *height = new_height;
  }
}

static gboolean equal(Ratio a, Ratio b)
{
  return (gint64)a.n * b.d == (gint64)b.n * a.d;
}

/* Whether the offer takes the picture unscaled, once the pixels of a split chroma sample are cut off. */
static gboolean cut_to_whole_samples(const Side sides[2], Ratio pixel, gint size[2])
{
  g_autoptr(GstStructure) copy = gst_structure_copy(sides->offer);
  gboolean cuts = FALSE;

  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
    const Side *side = &sides[axis];
    gint whole = GST_ROUND_DOWN_N(side->given, side->step);
    gboolean takes_whole = whole > 0 && nearest_offered(side, whole) == whole,
             takes_given = nearest_offered(side, side->given) == side->given;
    if (whole == 0 || (!takes_whole && !takes_given))
      return FALSE;
    size[axis] = takes_whole && !(side->may_stay && takes_given) ? whole : side->given;
    cuts |= size[axis] < side->given;
  }
  return cuts && equal(fix_pixel_aspect(copy, pixel), pixel);
}

static void choose_scaled_size(const Side sides[2], Ratio pixel, gboolean stands_in, GstStructure *offer, gint size[2])
{
  /* Keep the size if the pixel aspect ratio can make up for the rest. */
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++)
    size[axis] = nearest_length(&sides[axis], ideal_length(&sides[axis], sides[axis].given, (Ratio){1, 1}));
  Ratio display = multiply((Ratio){sides[HORIZONTAL].given, sides[VERTICAL].given}, pixel);
  gboolean pixel_was_fixed = is_fixed(offer, PAR);
  Ratio ideal = multiply(display, (Ratio){size[VERTICAL], size[HORIZONTAL]}), chosen = fix_pixel_aspect(offer, ideal);

  if (chosen.n > 0 && (pixel_was_fixed || !equal(ideal, chosen))) {
    /* With both sides free and the pixel aspect ratio given, videoconvertscale multiplies by it instead of dividing. */
    gboolean multiplies = stands_in && pixel_was_fixed && !is_fixed(offer, "width") && !is_fixed(offer, "height");
    fit_aspect(sides, multiply(display, multiplies ? chosen : inverse(chosen)), pixel_was_fixed, size);
  }
}

void gst_clcsc_caps_choose_size(const GstClcscRequest *request, const GstVideoFormatInfo *format, GstStructure *offer)
{
  const GstStructure *input = gst_caps_get_structure(request->wanted, 0);
  gboolean interlaced = gst_clcsc_caps_are_interlaced(request->wanted), stands_in = request->options->stands_in;
  Ratio pixel = {1, 1};
  Side sides[2];
  gint size[2];

  gst_structure_get_fraction(input, PAR, &pixel.n, &pixel.d);
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++) {
    Side *side = &sides[axis];
    *side = (Side){offer, length_fields[axis],
                   .step = format && !stands_in ? gst_clcsc_size_step(format, interlaced, axis) : 1,
                   .may_stay = !gst_clcsc_options_cut(request->options) && !request->consumer.encodes_video};
    if (!gst_structure_get_int(input, side->field, &side->given) || side->given <= 0 || pixel.n <= 0)
      return;
  }
  if (cut_to_whole_samples(sides, pixel, size))
    fix_pixel_aspect(offer, pixel);
  else
    choose_scaled_size(sides, pixel, stands_in, offer, size);
  gst_structure_set(offer, "width", G_TYPE_INT, size[HORIZONTAL], "height", G_TYPE_INT, size[VERTICAL], NULL);
}

gboolean gst_clcsc_caps_leave_length_open(GstCaps *offers, const GstCaps *chosen, Axis axis)
{
  g_autoptr(GstCaps) any_length = gst_caps_copy(chosen);

  gst_structure_remove_field(gst_caps_get_structure(any_length, 0), length_fields[axis]);
  g_autoptr(GstCaps) taken = gst_caps_intersect(offers, any_length);
  for (guint i = 0; i < gst_caps_get_size(taken); i++)
    if (gst_structure_has_field_typed(gst_caps_get_structure(taken, i), length_fields[axis], GST_TYPE_INT_RANGE))
      return TRUE;
  return FALSE;
}

GstCaps *gst_clcsc_caps_crop_and_turn(GstCaps *input, const GstClcscOptions *options)
{
  GstCaps *caps = gst_caps_copy(input);
  GstStructure *fields = gst_caps_get_structure(caps, 0);
  Turn turn = gst_clcsc_turn_of(options->direction);
  gboolean transposes = turn.transposes;
  GstVideoInfo before, after;

  if (!gst_clcsc_options_turn_or_cut(options) || !gst_clcsc_video_info_from_caps(&before, input))
    return caps;
  /* A crop that leaves nothing is reported with the first frame. */
  GstClcscSides cut = gst_clcsc_crop_sides(options);
  gint width = (gint)MAX((gint64)before.width - cut.first[HORIZONTAL] - cut.last[HORIZONTAL], 1);
  gint height = (gint)MAX((gint64)before.height - cut.first[VERTICAL] - cut.last[VERTICAL], 1);
  gst_structure_set(fields, "width", G_TYPE_INT, transposes ? height : width, "height", G_TYPE_INT,
                    transposes ? width : height, NULL);
  if (transposes && before.par_n > 0 && gst_structure_has_field(fields, PAR))
    gst_structure_set(fields, PAR, GST_TYPE_FRACTION, before.par_d, before.par_n, NULL);

  /* Without its first row, a frame starts with the other field. A controller would change the caps with every frame. */
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER(&before);
  if (order != GST_VIDEO_FIELD_ORDER_UNKNOWN && cut.first[VERTICAL] % 2 == 1 && !turn.mirrors[VERTICAL] &&
      !options->animated)
    gst_structure_set(fields, "field-order", G_TYPE_STRING,
                      order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST ? "bottom-field-first" : "top-field-first", NULL);

  /* The default colorimetry goes by the height, and a new height is no reason to convert. */
  if (gst_clcsc_video_info_from_caps(&after, caps) && after.colorimetry.matrix != before.colorimetry.matrix) {
    g_autofree char *colorimetry = gst_video_colorimetry_to_string(&before.colorimetry);
    gst_structure_set(fields, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  }
  return caps;
}
