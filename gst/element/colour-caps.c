/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "colour-caps.h"

#include "graph/graph.h"
#include "image/colorimetry.h"
#include "image/error.h"

/* sRGB in full range, with BT.601's matrix. It is also how grey says sRGB. */
#define JPEG_COLORIMETRY "1:4:7:1"

static const GstVideoColorimetry ordinary = {.transfer = GST_VIDEO_TRANSFER_BT709};
static const char *const hdr_fields[] = {"mastering-display-info", "content-light-level"};

void gst_clcsc_caps_strip_hdr(GstStructure *structure)
{
  for (gsize i = 0; i < G_N_ELEMENTS(hdr_fields); i++)
    gst_structure_remove_field(structure, hdr_fields[i]);
}

static void set_colorimetry(GstStructure *fields, const GstVideoColorimetry *colorimetry)
{
  g_autofree char *name = gst_video_colorimetry_to_string(colorimetry);

  if (name)
    gst_structure_set(fields, "colorimetry", G_TYPE_STRING, name, NULL);
}

static gboolean is_in_enum(GType type, guint value)
{
  g_autoptr(GEnumClass) values = g_type_class_ref(type);

  return g_enum_get_value(values, (gint)value) != NULL;
}

static gboolean parse_label(GstVideoColorimetry *label, const char *text, GError **error)
{
  return (gst_video_colorimetry_from_string(label, text) && is_in_enum(GST_TYPE_VIDEO_COLOR_RANGE, label->range) &&
          is_in_enum(GST_TYPE_VIDEO_COLOR_MATRIX, label->matrix) &&
          is_in_enum(GST_TYPE_VIDEO_TRANSFER_FUNCTION, label->transfer) &&
          is_in_enum(GST_TYPE_VIDEO_COLOR_PRIMARIES, label->primaries)) ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                        "input-colorimetry is \"%s\", but must be a name such as bt709, sRGB or bt2100-pq, or "
                        "GStreamer's numbers for range:matrix:transfer:primaries",
                        text);
}

GstCaps *gst_clcsc_caps_relabel(GstCaps *input, const GstClcscOptions *options, GError **error)
{
  GstVideoColorimetry label, given;
  GstVideoInfo in;

  if (!gst_clcsc_options_relabel(options))
    return gst_caps_ref(input);
  if (!parse_label(&label, options->input_colorimetry, error))
    return NULL;
  if (!gst_clcsc_caps_can_convert(input) || !gst_clcsc_video_info_from_caps(&in, input))
    return gst_caps_ref(input);

  /* HDR has defaults of its own, so it keeps only what the caps really say. */
  GstCaps *caps = gst_caps_copy(input);
  GstStructure *fields = gst_caps_get_structure(caps, 0);
  if (!gst_clcsc_is_hdr(&label) ||
      !gst_video_colorimetry_from_string(&given, gst_structure_get_string(fields, "colorimetry")))
    given = in.colorimetry;
  /* A name such as sRGB says nothing of the matrix that YUV needs. */
  if (label.matrix == GST_VIDEO_COLOR_MATRIX_RGB)
    label.matrix = GST_VIDEO_COLOR_MATRIX_UNKNOWN;
  set_colorimetry(fields, &(GstVideoColorimetry){label.range ? label.range : given.range,
                                                 label.matrix ? label.matrix : given.matrix,
                                                 label.transfer ? label.transfer : given.transfer,
                                                 label.primaries ? label.primaries : given.primaries});

  /* Downstream may get this label too, and would fill its gaps otherwise. */
  gst_clcsc_video_info_from_caps(&in, caps);
  if (gst_clcsc_is_hdr(&in.colorimetry))
    in.colorimetry.primaries = gst_clcsc_primaries_of(&in.colorimetry);
  else
    gst_clcsc_caps_strip_hdr(fields);
  set_colorimetry(fields, &in.colorimetry);
  return caps;
}

typedef gboolean (*Differs)(const GstVideoColorimetry *a, const GstVideoColorimetry *b);

static gboolean is_like(const GValue *value, const GstVideoColorimetry *like, Differs differs)
{
  GstVideoColorimetry named;

  return !G_VALUE_HOLDS_STRING(value) || !gst_video_colorimetry_from_string(&named, g_value_get_string(value)) ||
         !differs(&named, like);
}

/* Cuts the offer's colorimetries down to those that do not differ. If none would be left, it fails and cuts none. */
static gboolean keep_alike(GstStructure *offer, const GstVideoColorimetry *like, Differs differs)
{
  const GValue *offered = gst_structure_get_value(offer, "colorimetry");
  g_auto(GValue) kept = G_VALUE_INIT;

  if (!offered || !GST_VALUE_HOLDS_LIST(offered))
    return !offered || is_like(offered, like, differs);
  gst_value_list_init(&kept, 0);
  for (guint i = 0; i < gst_value_list_get_size(offered); i++)
    if (is_like(gst_value_list_get_value(offered, i), like, differs))
      gst_value_list_append_value(&kept, gst_value_list_get_value(offered, i));
  if (gst_value_list_get_size(&kept) == 0)
    return FALSE;
  gst_structure_set_value(offer, "colorimetry", &kept);
  return TRUE;
}

/* Both kinds alike is best, and the transfer's alone comes next. */
static const Differs closest_first[] = {gst_clcsc_kinds_differ, gst_clcsc_transfer_kinds_differ};

GstCaps *gst_clcsc_caps_prefer_sdr(GstCaps *offers)
{
  for (gsize rank = 0; rank < G_N_ELEMENTS(closest_first); rank++) {
    g_autoptr(GstCaps) sdr = gst_caps_copy(offers);
    for (guint i = gst_caps_get_size(sdr); i-- > 0;)
      if (!keep_alike(gst_caps_get_structure(sdr, i), &ordinary, closest_first[rank]))
        gst_caps_remove_structure(sdr, i);
    if (!gst_caps_is_empty(sdr))
      return g_steal_pointer(&sdr);
  }
  return gst_caps_ref(offers);
}

const char *gst_clcsc_caps_new_colorimetry(const GstClcscRequest *request, const GstVideoFormatInfo *format)
{
  gboolean yuv = GST_VIDEO_FORMAT_INFO_IS_YUV(format);
  const char *sdr = GST_VIDEO_FORMAT_INFO_IS_RGB(format)     ? GST_VIDEO_COLORIMETRY_SRGB
                    : yuv && !request->consumer.encodes_jpeg ? GST_VIDEO_COLORIMETRY_BT709
                                                             : JPEG_COLORIMETRY;
  GstVideoInfo in;

  if (!gst_clcsc_caps_can_convert(request->stored) || !gst_clcsc_video_info_from_caps(&in, request->stored))
    return NULL;
  if (request->consumer.encodes_jpeg) {
    gboolean keeps_limited_range = !GST_VIDEO_INFO_IS_YUV(&in) && in.colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
    return yuv || keeps_limited_range || gst_clcsc_kinds_differ(&in.colorimetry, &ordinary) ? sdr : NULL;
  }

  /* Whatever reads 8 bits seldom looks at the label, and HDR needs more bits anyway. */
  gboolean becomes_plain =
      format->depth[0] <= 8 && (format->depth[0] < in.finfo->depth[0] || (GST_VIDEO_INFO_IS_YUV(&in) && !yuv));
  gboolean needs_label = gst_clcsc_is_hdr(&in.colorimetry) || gst_clcsc_is_wide_gamut(&in.colorimetry);
  return needs_label && (becomes_plain || gst_clcsc_options_prefer_sdr(request->options)) ? sdr : NULL;
}

/* Across colour models, the primaries and the transfer function carry over; the matrix and the range do not. */
static void inherit_colorimetry(GstStructure *colour, GstCaps *input, const GstVideoFormatInfo *format)
{
  GstVideoInfo in, defaults;

  if (!gst_clcsc_video_info_from_caps(&in, input) ||
      gst_clcsc_format_colour_model(in.finfo) == gst_clcsc_format_colour_model(format)) {
    gst_clcsc_caps_copy_field(colour, gst_caps_get_structure(input, 0), "colorimetry");
    return;
  }
  gst_video_info_set_format(&defaults, format->format, 1, (guint)in.height);
  defaults.colorimetry.primaries = in.colorimetry.primaries;
  defaults.colorimetry.transfer = in.colorimetry.transfer;
  set_colorimetry(colour, &defaults.colorimetry);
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

/* Cuts a list of colorimetries down to those that are closest to `name`, which may be NULL. */
static void choose_listed_colorimetry(GstStructure *colour, const char *name)
{
  GstVideoColorimetry like = ordinary;

  gst_video_colorimetry_from_string(&like, name);
  for (gsize rank = 0; rank < G_N_ELEMENTS(closest_first) && !keep_alike(colour, &like, closest_first[rank]); rank++)
    continue;
}

GstStructure *gst_clcsc_caps_choose_colour(const GstClcscRequest *request, const GstStructure *offer,
                                           const GstVideoFormatInfo *format)
{
  const GstStructure *in = gst_caps_get_structure(request->wanted, 0);
  const char *new_name = gst_clcsc_caps_new_colorimetry(request, format);
  gboolean is_open = !gst_structure_has_field(offer, "colorimetry");
  GstStructure *colour = gst_structure_copy(offer);

  choose_listed_siting(colour, request->stored, format);
  choose_listed_colorimetry(colour, new_name ? new_name : gst_structure_get_string(in, "colorimetry"));
  if (new_name && is_open)
    gst_structure_set(colour, "colorimetry", G_TYPE_STRING, new_name, NULL);
  else if (new_name)
    gst_structure_fixate_field_string(colour, "colorimetry", new_name);
  else if (is_open && gst_structure_has_field(in, "colorimetry"))
    inherit_colorimetry(colour, request->wanted, format);
  gst_structure_fixate(colour);
  gst_structure_set(colour, "format", G_TYPE_STRING, format->name, NULL);

  if (gst_structure_has_field(colour, "chroma-site"))
    return colour;
  if (request->consumer.encodes_jpeg && new_name && is_open && gst_clcsc_format_is_subsampled(format))
    gst_structure_set(colour, "chroma-site", G_TYPE_STRING, "jpeg", NULL);
  else if (subsampled_alike(gst_clcsc_format_named(gst_structure_get_string(in, "format")), format))
    gst_clcsc_caps_copy_field(colour, in, "chroma-site");
  return colour;
}

/* Downstream should not have to guess where we put the chroma. */
void gst_clcsc_caps_name_siting(GstCaps *chosen, const GstClcscRequest *request)
{
  static const GstClcscOptions plain = {.sdr_white = GST_CLCSC_SDR_WHITE};
  const GstClcscOptions *options = request->options;
  GstCaps *input = request->stored;
  GstVideoInfo in, out;

  if (gst_structure_has_field(gst_caps_get_structure(chosen, 0), "chroma-site") ||
      !gst_clcsc_caps_can_convert(chosen) || !gst_clcsc_video_info_from_caps(&in, input) ||
      !gst_clcsc_video_info_from_caps(&out, chosen) || !gst_clcsc_format_is_subsampled(out.finfo))
    return;
  if (!gst_clcsc_options_turn_or_cut(options) && !options->animated &&
      (gst_caps_is_equal(chosen, input) || gst_clcsc_is_passthrough(&in, &out, &plain)))
    return;
  /* A turn does not change which siting is chosen. */
  if (gst_clcsc_turn_of(options->direction).transposes)
    out.chroma_site = gst_clcsc_default_chroma_site(out.width);
  guint kept = kept_axes(in.finfo, out.finfo);
  guint cosited = ((in.chroma_site & kept) | (out.chroma_site & ~kept)) & GST_VIDEO_CHROMA_SITE_COSITED;
  g_autofree char *site = gst_video_chroma_site_to_string(cosited ? cosited : GST_VIDEO_CHROMA_SITE_JPEG);
  gst_caps_set_simple(chosen, "chroma-site", G_TYPE_STRING, site, NULL);
}

void gst_clcsc_caps_settle_hdr(GstCaps *chosen, const GstClcscRequest *request)
{
  const GstStructure *given = gst_caps_get_structure(request->stored, 0);
  GstStructure *fields = gst_caps_get_structure(chosen, 0);
  GstVideoInfo in, out;

  if (!gst_clcsc_video_info_from_caps(&in, request->stored) || !gst_clcsc_video_info_from_caps(&out, chosen))
    return;
  gboolean maps = gst_clcsc_kinds_differ(&in.colorimetry, &out.colorimetry);
  if (maps && !gst_clcsc_is_hdr(&out.colorimetry))
    gst_clcsc_caps_strip_hdr(fields);
  for (gsize i = 0; !maps && i < G_N_ELEMENTS(hdr_fields); i++)
    if (!gst_structure_has_field(fields, hdr_fields[i]))
      gst_clcsc_caps_copy_field(fields, given, hdr_fields[i]);
}
