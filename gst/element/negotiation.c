/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "negotiation.h"

#include "hdr-caps.h"
#include "plan/hdr.h"
#include "plan/plan.h"

static const char *const colour_fields[] = {"format", "colorimetry", "chroma-site"};

static void open_size(GstStructure *structure)
{
  gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, GST_CLCSC_MAX_SIZE, "height", GST_TYPE_INT_RANGE, 1,
                    GST_CLCSC_MAX_SIZE, NULL);
}

GstCaps *gst_clcsc_caps_template(void)
{
  guint count;
  const GstVideoFormat *raw = gst_video_formats_raw(&count);
  g_autoptr(GArray) any = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *raw), raw, count);

  /* Asked for by name, because the GStreamer that is running may be newer than the one that we were built with. */
  GstVideoFormat drm = gst_video_format_from_string("DMA_DRM");
  if (drm != GST_VIDEO_FORMAT_UNKNOWN)
    g_array_append_val(any, drm);
  GstCaps *caps = gst_video_make_raw_caps(NULL, 0);
  gst_caps_append(caps, gst_video_make_raw_caps_with_features(&g_array_index(any, GstVideoFormat, 0), any->len,
                                                              gst_caps_features_new_any()));
  for (guint i = 0; i < gst_caps_get_size(caps); i++)
    open_size(gst_caps_get_structure(caps, i));
  return caps;
}

/* Frames with any other feature can only pass through. */
static gboolean can_convert(const GstCapsFeatures *features)
{
  g_autoptr(GstCapsFeatures) others = gst_caps_features_copy(features);

  gst_caps_features_remove(others, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
  gst_caps_features_remove(others, GST_CAPS_FEATURE_FORMAT_INTERLACED);
  gst_caps_features_remove(others, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  return !gst_caps_features_is_any(features) && gst_caps_features_get_size(others) == 0;
}

gboolean gst_clcsc_caps_can_convert(const GstCaps *caps)
{
  return can_convert(gst_caps_get_features(caps, 0));
}

void gst_clcsc_caps_keep_convertible(GstCaps *caps)
{
  for (guint i = gst_caps_get_size(caps); i-- > 0;)
    if (!gst_caps_features_is_any(gst_caps_get_features(caps, i)) && !can_convert(gst_caps_get_features(caps, i)))
      gst_caps_remove_structure(caps, i);
}

GstCaps *gst_clcsc_caps_reachable(const GstCaps *caps, GstClcscChanges changes)
{
  GstCaps *reachable = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    GstStructure *structure = gst_structure_copy(gst_caps_get_structure(caps, i));
    GstCapsFeatures *features = gst_caps_features_copy(gst_caps_get_features(caps, i));
    gboolean converts = can_convert(features);
    for (gsize f = 0; converts && changes.colour && f < G_N_ELEMENTS(colour_fields); f++)
      gst_structure_remove_field(structure, colour_fields[f]);
    if (converts && changes.hdr)
      gst_clcsc_hdr_caps_strip(structure);
    if (converts && changes.size)
      open_size(structure);
    if (converts && changes.size && gst_structure_has_field(structure, "pixel-aspect-ratio"))
      gst_structure_set(structure, "pixel-aspect-ratio", GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1, NULL);
    reachable = gst_caps_merge_structure_full(reachable, structure, features);
  }
  return reachable;
}

static const GstVideoFormatInfo *format_named(const char *name)
{
  GstVideoFormat format = name ? gst_video_format_from_string(name) : GST_VIDEO_FORMAT_UNKNOWN;

  return format == GST_VIDEO_FORMAT_UNKNOWN ? NULL : gst_video_format_get_info(format);
}

static guint colour_model(const GstVideoFormatInfo *format)
{
  return format->flags & (GST_VIDEO_FORMAT_FLAG_RGB | GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_GRAY);
}

/* What a conversion costs. Any difference counts a little, and each loss outweighs all the lesser ones. */
static guint loss(const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  const struct {
    gint before, after; /* more is better */
    guint change, loss;
  } qualities[] = {
      {(gint)from->bits, (gint)to->bits, 1, 4},
      {GST_VIDEO_FORMAT_INFO_HAS_ALPHA(from), GST_VIDEO_FORMAT_INFO_HAS_ALPHA(to), 1, 8},
      {-(gint)from->w_sub[1], -(gint)to->w_sub[1], 1, 16},
      {-(gint)from->h_sub[1], -(gint)to->h_sub[1], 1, 32},
      {!GST_VIDEO_FORMAT_INFO_HAS_PALETTE(from), !GST_VIDEO_FORMAT_INFO_HAS_PALETTE(to), 1, 64},
      {!GST_VIDEO_FORMAT_INFO_IS_GRAY(from), !GST_VIDEO_FORMAT_INFO_IS_GRAY(to), 0, 128},
  };
  guint total = (from != to) + (colour_model(from) != colour_model(to) ? 2U : 0);

  for (gsize i = 0; i < G_N_ELEMENTS(qualities); i++) {
    total += qualities[i].after != qualities[i].before ? qualities[i].change : 0;
    total += qualities[i].after < qualities[i].before ? qualities[i].loss : 0;
  }
  return total;
}

/* The first of the formats that lose least, or NULL. `index` is the structure that offers it. */
static const GstVideoFormatInfo *best_format(const GstVideoFormatInfo *from, const GstCaps *offers, guint *index)
{
  const GstVideoFormatInfo *best = NULL;

  for (guint i = 0; from && i < gst_caps_get_size(offers); i++) {
    const GValue *field = gst_structure_get_value(gst_caps_get_structure(offers, i), "format");
    gboolean listed = field && GST_VALUE_HOLDS_LIST(field);
    for (guint k = 0; field && k < (listed ? gst_value_list_get_size(field) : 1); k++) {
      const GValue *value = listed ? gst_value_list_get_value(field, k) : field;
      const GstVideoFormatInfo *format = G_VALUE_HOLDS_STRING(value) ? format_named(g_value_get_string(value)) : NULL;
      if (format && (!best || loss(from, format) < loss(from, best))) {
        best = format;
        *index = i;
      }
    }
  }
  return best;
}

static void copy_field(GstStructure *to, const GstStructure *from, const char *name)
{
  if (gst_structure_has_field(from, name))
    gst_structure_set_value(to, name, gst_structure_get_value(from, name));
  else
    gst_structure_remove_field(to, name);
}

/* Across colour models, the primaries and the transfer function carry over; the matrix and the range do not. */
static void inherit_colorimetry(GstStructure *colour, GstCaps *input, const GstVideoFormatInfo *format)
{
  GstVideoInfo in, defaults;

  if (!gst_video_info_from_caps(&in, input) || colour_model(in.finfo) == colour_model(format)) {
    copy_field(colour, gst_caps_get_structure(input, 0), "colorimetry");
    return;
  }
  gst_video_info_set_format(&defaults, format->format, 1, (guint)in.height);
  defaults.colorimetry.primaries = in.colorimetry.primaries;
  defaults.colorimetry.transfer = in.colorimetry.transfer;
  g_autofree char *name = gst_video_colorimetry_to_string(&defaults.colorimetry);
  if (name)
    gst_structure_set(colour, "colorimetry", G_TYPE_STRING, name, NULL);
}

/* The siting flags of the axes that the two formats subsample alike. Moving chroma along those would only blur it. */
static guint kept_axes(const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  if (!GST_VIDEO_FORMAT_INFO_IS_YUV(from) || !GST_VIDEO_FORMAT_INFO_IS_YUV(to))
    return 0;
  return (from->w_sub[1] == to->w_sub[1] && to->w_sub[1] ? GST_VIDEO_CHROMA_SITE_H_COSITED : 0U) |
         (from->h_sub[1] == to->h_sub[1] && to->h_sub[1] ? GST_VIDEO_CHROMA_SITE_V_COSITED : 0U);
}

static gboolean subsampled_alike(const GstVideoFormatInfo *a, const GstVideoFormatInfo *b)
{
  return a == b || (GST_VIDEO_FORMAT_INFO_IS_YUV(a) && GST_VIDEO_FORMAT_INFO_IS_YUV(b) && a->w_sub[1] == b->w_sub[1] &&
                    a->h_sub[1] == b->h_sub[1]);
}

/* Of a list of sitings, takes the first that leaves chroma where the input has it. */
static void choose_listed_siting(GstStructure *colour, GstCaps *input, const GstVideoFormatInfo *format)
{
  const GValue *sites = gst_structure_get_value(colour, "chroma-site");
  GstVideoInfo in;

  if (!sites || !GST_VALUE_HOLDS_LIST(sites) || !gst_clcsc_video_info_from_caps(&in, input))
    return;
  for (guint i = 0; i < gst_value_list_get_size(sites); i++) {
    const GValue *value = gst_value_list_get_value(sites, i);
    g_autofree char *site = G_VALUE_HOLDS_STRING(value) ? g_value_dup_string(value) : NULL;
    if (site && !((gst_video_chroma_site_from_string(site) ^ in.chroma_site) & kept_axes(in.finfo, format))) {
      gst_structure_set(colour, "chroma-site", G_TYPE_STRING, site, NULL);
      return;
    }
  }
}

/* The input as it comes, and as the element would have it: cropped, turned, and perhaps SDR. */
typedef struct {
  GstCaps *stored, *wanted;
  const GstClcscOptions *options;
  gboolean to_sdr;
} Input;

/* The colour fields for `format`: what `offer` asks for, and otherwise the input's. */
static GstStructure *choose_colour(const Input *input, const GstStructure *offer, const GstVideoFormatInfo *format)
{
  const GstStructure *in = gst_caps_get_structure(input->wanted, 0);
  const GstVideoFormatInfo *from = format_named(gst_structure_get_string(in, "format"));
  GstStructure *colour = gst_structure_copy(offer);

  choose_listed_siting(colour, input->stored, format);
  if (input->to_sdr && gst_structure_has_field(colour, "colorimetry"))
    gst_structure_fixate_field_string(colour, "colorimetry", gst_clcsc_hdr_caps_sdr_colorimetry(format));
  else if (input->to_sdr && !GST_VIDEO_FORMAT_INFO_IS_GRAY(format))
    gst_structure_set(colour, "colorimetry", G_TYPE_STRING, gst_clcsc_hdr_caps_sdr_colorimetry(format), NULL);
  gst_structure_fixate(colour);
  gst_structure_set(colour, "format", G_TYPE_STRING, format->name, NULL);
  if (!gst_structure_has_field(colour, "colorimetry") && gst_structure_has_field(in, "colorimetry"))
    inherit_colorimetry(colour, input->wanted, format);
  if (!gst_structure_has_field(colour, "chroma-site") && subsampled_alike(from, format))
    copy_field(colour, in, "chroma-site");
  return colour;
}

/* Downstream should not have to guess where we put the chroma. Caps that would pass through stay as they are. */
static void name_siting(GstCaps *chosen, GstCaps *input, const GstClcscOptions *options)
{
  static const GstClcscOptions plain = {0};
  GstVideoInfo in, out;

  if (gst_structure_has_field(gst_caps_get_structure(chosen, 0), "chroma-site") ||
      !gst_clcsc_caps_can_convert(chosen) || !gst_clcsc_video_info_from_caps(&in, input) ||
      !gst_clcsc_video_info_from_caps(&out, chosen) || !gst_clcsc_format_is_subsampled(out.finfo))
    return;
  if (!gst_clcsc_options_turn_or_cut(options) && !options->animated && !gst_clcsc_hdr_maps(&in, &out, options) &&
      (gst_caps_is_equal(chosen, input) || gst_clcsc_plan_is_passthrough(&in, &out, &plain)))
    return;
  /* A turn does not change which siting is chosen. */
  if (gst_clcsc_turn_of(options->direction).transposes)
    out.chroma_site = gst_clcsc_default_chroma_site(out.width);
  guint kept = kept_axes(in.finfo, out.finfo);
  guint cosited = ((in.chroma_site & kept) | (out.chroma_site & ~kept)) & GST_VIDEO_CHROMA_SITE_COSITED;
  g_autofree char *site = gst_video_chroma_site_to_string(cosited ? cosited : GST_VIDEO_CHROMA_SITE_JPEG);
  gst_caps_set_simple(chosen, "chroma-site", G_TYPE_STRING, site, NULL);
}

static GstCaps *fix_offer(const Input *input, const GstCaps *offers, guint index, const GstStructure *colour_offer,
                          const GstVideoFormatInfo *format)
{
  GstCaps *chosen = gst_caps_copy_nth(offers, index);
  GstStructure *structure = gst_caps_get_structure(chosen, 0);
  g_autoptr(GstStructure) colour = format ? choose_colour(input, colour_offer, format) : NULL;

  gst_clcsc_caps_choose_size(gst_caps_get_structure(input->wanted, 0), structure);
  for (gsize f = 0; colour && f < G_N_ELEMENTS(colour_fields); f++)
    copy_field(structure, colour, colour_fields[f]);
  chosen = gst_caps_fixate(chosen);
  if (!input->options->stands_in)
    name_siting(chosen, input->stored, input->options);
  return chosen;
}

static GstCaps *choose_among(const Input *input, GstCaps *offers)
{
  const GstVideoFormatInfo *from =
      format_named(gst_structure_get_string(gst_caps_get_structure(input->stored, 0), "format"));
  g_autoptr(GstCaps) unchanged = gst_caps_intersect(offers, input->wanted);
  GstCaps *candidates = gst_caps_is_empty(unchanged) ? offers : unchanged;
  guint index = 0;
  const GstVideoFormatInfo *format = best_format(from, candidates, &index);

  /* The best format wins wherever it is offered, and the first offer decides the rest, if downstream takes the mix. */
  GstCaps *chosen = fix_offer(input, offers, 0, gst_caps_get_structure(candidates, 0), format);
  if (gst_caps_is_subset(chosen, offers))
    return chosen;
  gst_caps_unref(chosen);
  return fix_offer(input, candidates, index, gst_caps_get_structure(candidates, index), format);
}

GstCaps *gst_clcsc_caps_choose(GstCaps *input, GstCaps *offers, const GstClcscOptions *options)
{
  const GstVideoFormatInfo *from = format_named(gst_structure_get_string(gst_caps_get_structure(input, 0), "format"));
  g_autoptr(GstCaps) wanted = gst_clcsc_caps_crop_and_turn(input, options);
  gboolean converts = from && gst_clcsc_caps_can_convert(input);
  Input both = {input, wanted, options, converts && gst_clcsc_hdr_caps_want_sdr(input, options)};

  /* With tone mapping, HDR is chosen only if downstream takes nothing else, whatever the input is. */
  g_autoptr(GstCaps) preferred =
      converts && options->hdr_tone_mapping ? gst_clcsc_hdr_caps_prefer_sdr(offers) : gst_caps_ref(offers);
  if (both.to_sdr) {
    gst_caps_set_simple(wanted, "colorimetry", G_TYPE_STRING, gst_clcsc_hdr_caps_sdr_colorimetry(from), NULL);
    gst_clcsc_hdr_caps_strip(gst_caps_get_structure(wanted, 0));
  }
  GstCaps *chosen = gst_caps_make_writable(choose_among(&both, preferred));
  gst_clcsc_hdr_caps_settle(chosen, input, options);
  return chosen;
}
