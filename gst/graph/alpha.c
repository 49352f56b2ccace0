/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "alpha.h"

#include "image/layout.h"

gboolean gst_clcsc_has_alpha(const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_N_COMPONENTS(info) > GST_CLCSC_ALPHA || GST_VIDEO_FORMAT_INFO_HAS_PALETTE(info->finfo);
}

gdouble gst_clcsc_alpha_opaque(const GstVideoInfo *info)
{
  guint depth = GST_VIDEO_INFO_COMP_DEPTH(info, GST_CLCSC_ALPHA);

  return (1 << (depth > 0 ? depth : 8)) - 1;
}

/* As in videoconvert, an input without alpha gets `alpha-value` in every mode. */
static gboolean uses_input(const GstVideoInfo *in, const GstClcscOptions *options)
{
  return gst_clcsc_has_alpha(in) && options->alpha_mode != GST_VIDEO_ALPHA_MODE_SET;
}

gboolean gst_clcsc_alpha_shows_background(const GstVideoInfo *in, const GstClcscOptions *options)
{
  return gst_clcsc_options_have_background(options) && (uses_input(in, options) || options->alpha_value < 1);
}

gboolean gst_clcsc_alpha_weighs_colour(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  gboolean mixes_pixels = options->method != GST_CLCSC_METHOD_NEAREST || gst_clcsc_format_is_subsampled(in->finfo) ||
                          gst_clcsc_format_is_subsampled(out->finfo);

  return uses_input(in, options) && (gst_clcsc_has_alpha(out) || gst_clcsc_options_have_background(options)) &&
         mixes_pixels;
}

gboolean gst_clcsc_alpha_is_unchanged(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return !gst_clcsc_has_alpha(in) || !gst_clcsc_has_alpha(out) ||
         (options->alpha_mode == GST_VIDEO_ALPHA_MODE_COPY &&
          gst_clcsc_alpha_opaque(in) == gst_clcsc_alpha_opaque(out));
}

GstClcscAlphaMap gst_clcsc_alpha_of_picture(const GstVideoInfo *in, const GstClcscOptions *options)
{
  gdouble factor = options->alpha_mode == GST_VIDEO_ALPHA_MODE_MULT ? options->alpha_value : 1;

  if (!uses_input(in, options))
    return (GstClcscAlphaMap){.offset = options->alpha_value};
  return (GstClcscAlphaMap){.scale = factor / gst_clcsc_alpha_opaque(in)};
}

GstClcscAlphaMap gst_clcsc_alpha_of_output(const GstVideoInfo *in, const GstVideoInfo *out,
                                           const GstClcscOptions *options)
{
  GstClcscAlphaMap picture = gst_clcsc_alpha_of_picture(in, options);
  gdouble under = (options->background_color >> 24) / 255.0, opaque = gst_clcsc_alpha_opaque(out);

  return (GstClcscAlphaMap){opaque * picture.scale * (1 - under), opaque * (under + picture.offset * (1 - under))};
}
