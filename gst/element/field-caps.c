/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "field-caps.h"

#include "caps.h"

#define MODE "interlace-mode"
#define RATE "framerate"

/* `to` must be unset. A rate that would overflow stays as it is. */
static void scale_rate(GValue *to, const GValue *rate, gint n, gint d)
{
  gint scaled_n = gst_value_get_fraction_numerator(rate), scaled_d = gst_value_get_fraction_denominator(rate);
  gint product_n, product_d;

  if (gst_util_fraction_multiply(scaled_n, scaled_d, n, d, &product_n, &product_d)) {
    scaled_n = product_n;
    scaled_d = product_d;
  }
  gst_value_set_fraction(g_value_init(to, GST_TYPE_FRACTION), scaled_n, scaled_d);
}

/* Adds a fraction or a range of them to `list`, times n / d. */
static void append_scaled(GValue *list, const GValue *rate, gint n, gint d)
{
  GValue scaled = G_VALUE_INIT, least = G_VALUE_INIT, most = G_VALUE_INIT;

  if (GST_VALUE_HOLDS_FRACTION(rate)) {
    scale_rate(&scaled, rate, n, d);
  } else if (GST_VALUE_HOLDS_FRACTION_RANGE(rate)) {
    scale_rate(&least, gst_value_get_fraction_range_min(rate), n, d);
    scale_rate(&most, gst_value_get_fraction_range_max(rate), n, d);
    if (gst_value_compare(&least, &most) != GST_VALUE_LESS_THAN)
      return;
    gst_value_set_fraction_range(g_value_init(&scaled, GST_TYPE_FRACTION_RANGE), &least, &most);
  } else {
    return;
  }
  gst_value_list_append_and_take_value(list, &scaled);
}

static void scale_rates(GstStructure *structure, gint n, gint d)
{
  const GValue *rates = gst_structure_get_value(structure, RATE);
  gboolean listed = rates && GST_VALUE_HOLDS_LIST(rates);
  g_auto(GValue) scaled = G_VALUE_INIT;

  g_value_init(&scaled, GST_TYPE_LIST);
  for (guint i = 0; rates && i < (listed ? gst_value_list_get_size(rates) : 1); i++)
    append_scaled(&scaled, listed ? gst_value_list_get_value(rates, i) : rates, n, d);
  if (gst_value_list_get_size(&scaled) > 0)
    gst_structure_set_value(structure, RATE,
                            gst_value_list_get_size(&scaled) == 1 ? gst_value_list_get_value(&scaled, 0) : &scaled);
}

/* Caps that leave the mode out may be part of a query, in which that means any. */
static gboolean allows_mode(const GstStructure *structure, const char *mode)
{
  g_auto(GValue) value = G_VALUE_INIT;

  g_value_set_static_string(g_value_init(&value, G_TYPE_STRING), mode);
  return !gst_structure_has_field(structure, MODE) ||
         gst_value_can_intersect(gst_structure_get_value(structure, MODE), &value);
}

/* Structure `index` of `caps`, in another mode. */
static GstCaps *in_mode(const GstCaps *caps, guint index, const char *mode)
{
  GstCaps *changed = gst_caps_copy_nth(caps, index);
  GstCapsFeatures *features = gst_caps_get_features(changed, 0);

  gst_caps_set_simple(changed, MODE, G_TYPE_STRING, mode, NULL);
  gst_structure_remove_field(gst_caps_get_structure(changed, 0), "field-order");
  gst_caps_features_remove(features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  if (g_str_equal(mode, "alternate")) {
    gst_caps_features_remove(features, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
    gst_caps_features_add(features, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  }
  return changed;
}

/* Takes both caps, and adds `one` at each frame rate that `fields` allows on the other side. */
static GstCaps *merge_rates(GstCaps *all, GstCaps *one, GstPadDirection side, GstClcscFieldChoice fields)
{
  if (fields != GST_CLCSC_FIELDS_ALL)
    all = gst_caps_merge(all, gst_caps_copy(one));
  scale_rates(gst_caps_get_structure(one, 0), side == GST_PAD_SINK ? 2 : 1, side == GST_PAD_SINK ? 1 : 2);
  if (fields != GST_CLCSC_FIELDS_FIRST)
    all = gst_caps_merge(all, gst_caps_copy(one));
  gst_caps_unref(one);
  return all;
}

GstCaps *gst_clcsc_caps_across_deinterlacer(const GstCaps *caps, GstPadDirection side, const GstClcscOptions *options)
{
  static const char *const input_modes[] = {"progressive", "interleaved", "mixed", "alternate"};
  gboolean always = options->deinterlace == GST_CLCSC_DEINTERLACE_ALWAYS;
  GstCaps *all = always ? gst_caps_new_empty() : gst_caps_copy(caps);

  for (guint i = 0; options->deinterlace != GST_CLCSC_DEINTERLACE_NEVER && i < gst_caps_get_size(caps); i++) {
    const GstStructure *structure = gst_caps_get_structure(caps, i);
    if (gst_clcsc_features_memory(gst_caps_get_features(caps, i)) == GST_CLCSC_MEMORY_KIND_OTHER)
      continue;
    for (gsize m = always ? 0 : 1; m < G_N_ELEMENTS(input_modes); m++) {
      const char *here = side == GST_PAD_SINK ? input_modes[m] : "progressive";
      const char *there = side == GST_PAD_SINK ? "progressive" : input_modes[m];
      if (allows_mode(structure, here))
        all = merge_rates(all, in_mode(caps, i, there), side, options->fields);
    }
  }
  return all;
}

gboolean gst_clcsc_caps_may_deinterlace(const GstCaps *input, const GstClcscOptions *options)
{
  return gst_clcsc_caps_can_convert(input) &&
         (options->deinterlace == GST_CLCSC_DEINTERLACE_ALWAYS ||
          (options->deinterlace == GST_CLCSC_DEINTERLACE_AUTO && gst_clcsc_caps_are_interlaced(input)));
}

static gboolean is_video(const GstCaps *caps)
{
  return gst_structure_has_name(gst_caps_get_structure(caps, 0), "video/x-raw");
}

GstCaps *gst_clcsc_caps_with_scan_of(GstCaps *offers, const GstCaps *wanted)
{
  g_autoptr(GstCaps) scan =
      gst_caps_new_full(gst_structure_new_empty(gst_structure_get_name(gst_caps_get_structure(offers, 0))), NULL);

  gst_caps_set_features(scan, 0, gst_caps_features_new_any());
  gst_clcsc_caps_copy_field(gst_caps_get_structure(scan, 0), gst_caps_get_structure(wanted, 0), RATE);
  if (is_video(offers))
    gst_clcsc_caps_copy_field(gst_caps_get_structure(scan, 0), gst_caps_get_structure(wanted, 0), MODE);
  return gst_caps_intersect_full(offers, scan, GST_CAPS_INTERSECT_FIRST);
}

GstCaps *gst_clcsc_caps_deinterlaced(const GstCaps *input, GstCaps *offers, const GstClcscOptions *options)
{
  GstCaps *progressive = in_mode(input, 0, "progressive");
  g_autoptr(GstCaps) at_same_rate = gst_clcsc_caps_with_scan_of(offers, progressive);

  if (options->fields == GST_CLCSC_FIELDS_ALL ||
      (options->fields == GST_CLCSC_FIELDS_AUTO && gst_caps_is_empty(at_same_rate)))
    scale_rates(gst_caps_get_structure(progressive, 0), 2, 1);
  return progressive;
}

/* Video's caps decide, since downstream may have refused others after the options changed. */
gboolean gst_clcsc_caps_deinterlace(const GstCaps *input, const GstCaps *output, const GstClcscOptions *options)
{
  if (!is_video(output))
    return gst_clcsc_caps_may_deinterlace(input, options);
  return !gst_clcsc_caps_are_interlaced(output) &&
         (gst_clcsc_caps_are_interlaced(input) || gst_clcsc_caps_may_deinterlace(input, options));
}

gboolean gst_clcsc_caps_take_all_fields(const GstCaps *input, const GstCaps *output, const GstClcscOptions *options)
{
  gint from_n = 0, from_d = 1, to_n = 0, to_d = 1;

  gst_structure_get_fraction(gst_caps_get_structure(input, 0), RATE, &from_n, &from_d);
  gst_structure_get_fraction(gst_caps_get_structure(output, 0), RATE, &to_n, &to_d);
  return from_n == 0 ? options->fields == GST_CLCSC_FIELDS_ALL
                     : gst_util_fraction_compare(from_n, from_d, to_n, to_d) != 0;
}
