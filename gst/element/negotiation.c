/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "negotiation.h"

#include "colour-caps.h"
#include "field-caps.h"
#include "graph/graph.h"
#include "image/bayer.h"
#include "sizing.h"

static const char *const colour_fields[] = {"format", "colorimetry", "chroma-site"};

static void open_size(GstStructure *structure)
{
  gst_structure_set(structure, "width", GST_TYPE_INT_RANGE, 1, GST_CLCSC_MAX_SIZE, "height", GST_TYPE_INT_RANGE, 1,
                    GST_CLCSC_MAX_SIZE, NULL);
}

/* Takes `caps`, whose own structures stay in front. */
static GstCaps *in_other_memory(GstCaps *caps, gboolean in_cuda)
{
  caps = gst_clcsc_caps_add_memory(caps, GST_CLCSC_MEMORY_KIND_SYSTEM);
  caps = gst_clcsc_caps_add_memory(caps, GST_CLCSC_MEMORY_KIND_RESIDENT);
  return in_cuda ? gst_clcsc_caps_add_memory(caps, GST_CLCSC_MEMORY_KIND_CUDA) : caps;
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
  GstCaps *caps = in_other_memory(gst_video_make_raw_caps(NULL, 0), TRUE);
  gst_caps_append(caps, gst_video_make_raw_caps_with_features(&g_array_index(any, GstVideoFormat, 0), any->len,
                                                              gst_caps_features_new_any()));
  for (guint i = 0; i < gst_caps_get_size(caps); i++)
    open_size(gst_caps_get_structure(caps, i));
  return caps;
}

GstCaps *gst_clcsc_caps_convertible_template(void)
{
  GstCaps *caps = gst_video_make_raw_caps(NULL, 0);

  open_size(gst_caps_get_structure(caps, 0));
  gst_caps_append_structure_full(caps, gst_structure_copy(gst_caps_get_structure(caps, 0)),
                                 gst_caps_features_from_string(GST_CAPS_FEATURE_FORMAT_INTERLACED));
  return in_other_memory(caps, TRUE);
}

void gst_clcsc_caps_keep_convertible(GstCaps *caps)
{
  for (guint i = gst_caps_get_size(caps); i-- > 0;)
    if (!gst_caps_features_is_any(gst_caps_get_features(caps, i)) &&
        gst_clcsc_features_memory(gst_caps_get_features(caps, i)) == GST_CLCSC_MEMORY_KIND_OTHER)
      gst_caps_remove_structure(caps, i);
}

GstCaps *gst_clcsc_caps_reachable(const GstCaps *caps, GstClcscChanges changes)
{
  GstCaps *reachable = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    GstStructure *structure = gst_structure_copy(gst_caps_get_structure(caps, i));
    GstCapsFeatures *features = gst_caps_features_copy(gst_caps_get_features(caps, i));
    gboolean converts = gst_clcsc_features_memory(features) != GST_CLCSC_MEMORY_KIND_OTHER;
    for (gsize f = 0; converts && changes.colour && f < G_N_ELEMENTS(colour_fields); f++)
      gst_structure_remove_field(structure, colour_fields[f]);
    if (converts && changes.colour)
      gst_clcsc_caps_strip_hdr(structure);
    if (converts && changes.field_order)
      gst_structure_remove_field(structure, "field-order");
    if (converts && changes.size)
      open_size(structure);
    if (converts && changes.size && gst_structure_has_field(structure, "pixel-aspect-ratio"))
      gst_structure_set(structure, "pixel-aspect-ratio", GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1, NULL);
    reachable = gst_caps_merge_structure_full(reachable, structure, features);
  }
  return in_other_memory(reachable, changes.to_cuda);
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
  guint total = (from != to) + (gst_clcsc_format_colour_model(from) != gst_clcsc_format_colour_model(to) ? 2U : 0);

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
      const GstVideoFormatInfo *format =
          G_VALUE_HOLDS_STRING(value) ? gst_clcsc_format_named(g_value_get_string(value)) : NULL;
      if (format && (!best || loss(from, format) < loss(from, best))) {
        best = format;
        *index = i;
      }
    }
  }
  return best;
}

static void choose_field_order(const GstStructure *wanted, GstStructure *offer)
{
  const char *order = gst_structure_get_string(wanted, "field-order");

  if (!gst_structure_has_field(offer, "field-order"))
    gst_clcsc_caps_copy_field(offer, wanted, "field-order");
  else if (order)
    gst_structure_fixate_field_string(offer, "field-order", order);
}

static GstCaps *fix_offer(const GstClcscRequest *request, const GstCaps *offers, guint index,
                          const GstStructure *colour_offer, const GstVideoFormatInfo *format)
{
  GstCaps *chosen = gst_caps_copy_nth(offers, index);
  GstStructure *structure = gst_caps_get_structure(chosen, 0);
  g_autoptr(GstStructure) colour = format ? gst_clcsc_caps_choose_colour(request, colour_offer, format) : NULL;

  choose_field_order(gst_caps_get_structure(request->wanted, 0), structure);
  gst_clcsc_caps_choose_size(request, format, structure);
  for (gsize f = 0; colour && f < G_N_ELEMENTS(colour_fields); f++)
    gst_clcsc_caps_copy_field(structure, colour, colour_fields[f]);
  chosen = gst_caps_fixate(chosen);
  if (!request->options->stands_in)
    gst_clcsc_caps_name_siting(chosen, request);
  return chosen;
}

/* The offers that take the input as it is, but for colours that it is not to keep. */
static GstCaps *find_unchanged(const GstClcscRequest *request, const GstVideoFormatInfo *from, GstCaps *offers)
{
  g_autoptr(GstCaps) kept = gst_caps_copy(request->wanted);

  if (from && gst_clcsc_caps_new_colorimetry(request, from))
    gst_structure_remove_fields(gst_caps_get_structure(kept, 0), "colorimetry", "chroma-site", NULL);
  return gst_caps_intersect(offers, kept);
}

static GstCaps *choose_among(const GstClcscRequest *request, GstCaps *offers)
{
  const GstVideoFormatInfo *from =
      gst_clcsc_format_named(gst_structure_get_string(gst_caps_get_structure(request->stored, 0), "format"));
  g_autoptr(GstCaps) unchanged = find_unchanged(request, from, offers);
  GstCaps *candidates = gst_caps_is_empty(unchanged) ? offers : unchanged;
  guint index = 0;
  const GstVideoFormatInfo *format = best_format(from, candidates, &index);

  /* The best format wins wherever it is offered, and the first offer decides the rest, if downstream takes the mix. */
  GstCaps *chosen = fix_offer(request, offers, 0, gst_caps_get_structure(candidates, 0), format);
  if (gst_caps_is_subset(chosen, offers))
    return chosen;
  gst_caps_unref(chosen);
  return fix_offer(request, candidates, index, gst_caps_get_structure(candidates, index), format);
}

gboolean gst_clcsc_caps_pass_through(GstCaps *input, const GstCaps *output, const GstClcscOptions *options)
{
  g_autoptr(GstCaps) relabelled = gst_clcsc_caps_relabel(input, options, NULL);
  GstVideoInfo in, out;

  return relabelled && !gst_clcsc_caps_deinterlace(input, output, options) &&
         gst_clcsc_video_info_from_caps(&in, relabelled) && gst_clcsc_video_info_from_caps(&out, output) &&
         gst_clcsc_is_passthrough(&in, &out, options);
}

/* NULL if no offer has that kind of memory. The choice is made as if the input were there already. */
static GstCaps *choose_in_memory(GstCaps *input, const GstClcscOffers *offers, GstClcscMemoryKind kind,
                                 const GstClcscOptions *options)
{
  g_autoptr(GstCaps) offered = gst_clcsc_caps_in_memory(offers->caps, kind);

  if (gst_caps_is_empty(offered))
    return NULL;
  if (kind == GST_CLCSC_MEMORY_KIND_CUDA)
    offered = gst_clcsc_caps_prefer_cuda_formats(offered, input);
  /* A label that does not parse is reported when the caps are set. */
  g_autoptr(GstCaps) relabelled = gst_clcsc_caps_relabel(input, options, NULL),
                     stored = gst_caps_copy(relabelled ? relabelled : input);
  gst_caps_set_features(stored, 0, gst_caps_features_copy(gst_caps_get_features(offered, 0)));
  g_autoptr(GstCaps) wanted = gst_clcsc_caps_crop_and_turn(stored, options);
  GstClcscRequest request = {stored, wanted, options, offers->consumer};

  g_autoptr(GstCaps) preferred = gst_clcsc_options_prefer_sdr(options) && kind != GST_CLCSC_MEMORY_KIND_OTHER
                                     ? gst_clcsc_caps_prefer_sdr(offered)
                                     : gst_caps_ref(offered);
  GstCaps *chosen = gst_caps_make_writable(choose_among(&request, preferred));
  gst_clcsc_caps_settle_hdr(chosen, &request);
  return chosen;
}

static GstCaps *choose_memory(GstCaps *input, const GstClcscOffers *offers, const GstClcscOptions *options)
{
  GstClcscMemoryKind own = gst_clcsc_caps_memory(input);
  g_autoptr(GstCaps) staying = choose_in_memory(input, offers, own, options);

  if (staying && (own == GST_CLCSC_MEMORY_KIND_SYSTEM || offers->names_input_memory ||
                  gst_clcsc_caps_pass_through(input, staying, options)))
    return g_steal_pointer(&staying);
  GstCaps *chosen = choose_in_memory(input, offers, GST_CLCSC_MEMORY_KIND_SYSTEM, options);
  if (chosen || staying)
    return chosen ? chosen : g_steal_pointer(&staying);
  return choose_in_memory(input, offers, gst_clcsc_caps_memory(offers->caps), options);
}

/* Overlays are passed on if that is possible at all. */
static void prefer_overlays(GstCaps *offers)
{
  gboolean has_any = gst_clcsc_caps_name_feature(offers, GST_CLCSC_OVERLAY_FEATURE);

  for (guint i = gst_caps_get_size(offers); has_any && i-- > 0;)
    if (!gst_caps_features_contains(gst_caps_get_features(offers, i), GST_CLCSC_OVERLAY_FEATURE))
      gst_caps_remove_structure(offers, i);
}

/* NULL if no offer has the input's interlace mode and frame rate. */
static GstCaps *choose_with_same_scan(GstCaps *input, GstClcscOffers offers, const GstClcscOptions *options)
{
  g_autoptr(GstCaps) fitting = gst_caps_make_writable(gst_clcsc_caps_with_scan_of(offers.caps, input));

  prefer_overlays(fitting);
  offers.caps = fitting;
  return gst_caps_is_empty(fitting) ? NULL : choose_memory(input, &offers, options);
}

/* Whether the fields would be scaled vertically, or turned by a quarter, on their way to the caps that were `chosen`.
 */
static gboolean spoils_fields(GstCaps *input, const GstCaps *chosen, GstCaps *offers, GstClcscOptions options)
{
  GstVideoInfo in, out;

  if (!gst_clcsc_video_info_from_caps(&in, input) || !gst_clcsc_video_info_from_caps(&out, chosen))
    return FALSE;
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++)
    options.picks_size[axis] = gst_clcsc_caps_leave_length_open(offers, chosen, axis);
  GstClcscGeometry geometry = gst_clcsc_geometry_expected(&in, &out, &options);
  return geometry.turn.transposes || geometry.source.h != geometry.target.h;
}

GstCaps *gst_clcsc_caps_choose(GstCaps *given, const GstClcscOffers *offers, const GstClcscOptions *options)
{
  g_autoptr(GstCaps) input = gst_clcsc_bayer_caps_as_rgb(given);
  gboolean may = gst_clcsc_caps_may_deinterlace(input, options),
           must = options->deinterlace == GST_CLCSC_DEINTERLACE_ALWAYS;
  g_autoptr(GstCaps) plain = may && must ? NULL : choose_with_same_scan(input, *offers, options);

  if (!may || (plain && !spoils_fields(input, plain, offers->caps, *options)))
    return g_steal_pointer(&plain);
  g_autoptr(GstCaps) progressive = gst_clcsc_caps_deinterlaced(input, offers->caps, options);
  GstCaps *chosen = choose_with_same_scan(progressive, *offers, options);
  return chosen ? chosen : g_steal_pointer(&plain);
}
