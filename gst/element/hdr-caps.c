/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "hdr-caps.h"

#include "plan/hdr.h"
#include "plan/video-info.h"

static const char *const hdr_fields[] = {"mastering-display-info", "content-light-level"};

void gst_clcsc_hdr_caps_strip(GstStructure *structure)
{
  for (gsize i = 0; i < G_N_ELEMENTS(hdr_fields); i++)
    gst_structure_remove_field(structure, hdr_fields[i]);
}

gboolean gst_clcsc_hdr_caps_want_sdr(const GstCaps *input, const GstClcscOptions *options)
{
  GstVideoInfo in;

  return options->hdr_tone_mapping && gst_clcsc_video_info_from_caps(&in, input) && gst_clcsc_is_hdr(&in);
}

const char *gst_clcsc_hdr_caps_sdr_colorimetry(const GstVideoFormatInfo *format)
{
  return GST_VIDEO_FORMAT_INFO_IS_RGB(format) ? GST_VIDEO_COLORIMETRY_SRGB : GST_VIDEO_COLORIMETRY_BT709;
}

static gboolean names_hdr(const GValue *value)
{
  GstVideoInfo info;

  return G_VALUE_HOLDS_STRING(value) &&
         gst_video_colorimetry_from_string(&info.colorimetry, g_value_get_string(value)) && gst_clcsc_is_hdr(&info);
}

/* Returns whether any colorimetry is left. */
static gboolean keep_sdr(GstStructure *offer)
{
  const GValue *offered = gst_structure_get_value(offer, "colorimetry");
  g_auto(GValue) kept = G_VALUE_INIT;

  if (!offered || !GST_VALUE_HOLDS_LIST(offered))
    return !offered || !names_hdr(offered);
  gst_value_list_init(&kept, 0);
  for (guint i = 0; i < gst_value_list_get_size(offered); i++)
    if (!names_hdr(gst_value_list_get_value(offered, i)))
      gst_value_list_append_value(&kept, gst_value_list_get_value(offered, i));
  gst_structure_set_value(offer, "colorimetry", &kept);
  return gst_value_list_get_size(&kept) > 0;
}

GstCaps *gst_clcsc_hdr_caps_prefer_sdr(GstCaps *offers)
{
  g_autoptr(GstCaps) sdr = gst_caps_copy(offers);

  for (guint i = gst_caps_get_size(sdr); i-- > 0;)
    if (!keep_sdr(gst_caps_get_structure(sdr, i)))
      gst_caps_remove_structure(sdr, i);
  return gst_caps_ref(gst_caps_is_empty(sdr) ? offers : sdr);
}

void gst_clcsc_hdr_caps_settle(GstCaps *chosen, const GstCaps *input, const GstClcscOptions *options)
{
  const GstStructure *given = gst_caps_get_structure(input, 0);
  GstStructure *fields = gst_caps_get_structure(chosen, 0);
  GstVideoInfo in, out;

  if (!gst_clcsc_video_info_from_caps(&in, input) || !gst_clcsc_video_info_from_caps(&out, chosen))
    return;
  gboolean maps = gst_clcsc_hdr_maps(&in, &out, options);
  if (!gst_clcsc_is_hdr(&out) && (maps || gst_clcsc_is_hdr(&in))) {
    gst_clcsc_hdr_caps_strip(fields);
    return;
  }
  for (gsize i = 0; !maps && i < G_N_ELEMENTS(hdr_fields); i++)
    if (gst_structure_has_field(given, hdr_fields[i]) && !gst_structure_has_field(fields, hdr_fields[i]))
      gst_structure_set_value(fields, hdr_fields[i], gst_structure_get_value(given, hdr_fields[i]));
}
