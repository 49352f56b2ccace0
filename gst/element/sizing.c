/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses the output's size and pixel aspect ratio. */
#include "negotiation.h"

#include "plan/turn.h"
#include "plan/video-info.h"

#define PAR "pixel-aspect-ratio"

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

static gint times(gint length, Ratio ratio)
{
  guint64 product = gst_util_uint64_scale_int_round((guint64)length, ratio.n, ratio.d);

  return (gint)MIN(product, G_MAXINT);
}

static gint nearest_length(const GstStructure *offer, const char *field, gint wanted)
{
  g_autoptr(GstStructure) copy = gst_structure_copy(offer);

  gst_structure_fixate_field_nearest_int(copy, field, wanted);
  gst_structure_get_int(copy, field, &wanted);
  return wanted;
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

/* Changes the width, or failing that the height, to make `width` : `height` equal `aspect`. */
static void fit_aspect(const GstStructure *offer, Ratio aspect, gboolean settles, gint *width, gint *height)
{
  gint ideal_width = times(*height, aspect), new_width = nearest_length(offer, "width", ideal_width);
  gint ideal_height = times(*width, inverse(aspect)), new_height = nearest_length(offer, "height", ideal_height);
  gint64 width_error = (gint64)ABS(new_width - ideal_width) * *height;
  gint64 height_error = (gint64)ABS(new_height - ideal_height) * *width;

  if (is_fixed(offer, "height") || is_fixed(offer, "width")) {
    *width = new_width;
    *height = new_height;
  } else if (width_error <= height_error && (settles || width_error == 0)) {
    *width = new_width;
  } else if (settles || height_error == 0) {
    *height = new_height;
  }
}

void gst_clcsc_caps_choose_size(const GstStructure *input, GstStructure *offer)
{
  Ratio size, pixel = {1, 1};

  gst_structure_get_fraction(input, PAR, &pixel.n, &pixel.d);
  if (!gst_structure_get_int(input, "width", &size.n) || !gst_structure_get_int(input, "height", &size.d) ||
      size.n <= 0 || size.d <= 0 || pixel.n <= 0)
    return;

  /* Keep the size if the pixel aspect ratio can make up for the rest. */
  Ratio display = multiply(size, pixel);
  gint width = nearest_length(offer, "width", size.n), height = nearest_length(offer, "height", size.d);
  gboolean pixel_was_fixed = is_fixed(offer, PAR);
  Ratio ideal = multiply(display, (Ratio){height, width}), chosen = fix_pixel_aspect(offer, ideal);

  if (chosen.n > 0 && (pixel_was_fixed || gst_util_fraction_compare(ideal.n, ideal.d, chosen.n, chosen.d) != 0)) {
    /* With both sides free and the pixel aspect ratio given, videoconvertscale multiplies by it instead of dividing. */
    gboolean multiplies = pixel_was_fixed && !is_fixed(offer, "width") && !is_fixed(offer, "height");
    fit_aspect(offer, multiply(display, multiplies ? chosen : inverse(chosen)), pixel_was_fixed, &width, &height);
  }
  gst_structure_set(offer, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL);
}

GstCaps *gst_clcsc_caps_crop_and_turn(GstCaps *input, const GstClcscOptions *options)
{
  GstCaps *caps = gst_caps_copy(input);
  GstStructure *fields = gst_caps_get_structure(caps, 0);
  gboolean transposes = gst_clcsc_turn_of(options->direction).transposes;
  GstVideoInfo before, after;

  if (!gst_clcsc_options_turn_or_cut(options) || !gst_clcsc_video_info_from_caps(&before, input))
    return caps;
  /* A crop that leaves nothing is reported with the first frame. */
  gint width = (gint)MAX((gint64)before.width - options->crop_left - options->crop_right, 1);
  gint height = (gint)MAX((gint64)before.height - options->crop_top - options->crop_bottom, 1);
  gst_structure_set(fields, "width", G_TYPE_INT, transposes ? height : width, "height", G_TYPE_INT,
                    transposes ? width : height, NULL);
  if (transposes && before.par_n > 0 && gst_structure_has_field(fields, PAR))
    gst_structure_set(fields, PAR, GST_TYPE_FRACTION, before.par_d, before.par_n, NULL);

  /* The default colorimetry goes by the height, and a new height is no reason to convert. */
  if (gst_clcsc_video_info_from_caps(&after, caps) && after.colorimetry.matrix != before.colorimetry.matrix) {
    g_autofree char *colorimetry = gst_video_colorimetry_to_string(&before.colorimetry);
    gst_structure_set(fields, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  }
  return caps;
}
