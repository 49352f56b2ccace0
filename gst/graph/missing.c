/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "missing.h"

#include "grading.h"
#include "image/colorimetry.h"
#include "light.h"
#include "order.h"
#include "output.h"
#include "split.h"

const char *gst_clcsc_find_missing(const GstClcscImage *in, const GstClcscImage *out, const GstClcscOptions *options,
                                   const Turn *turn)
{
  GstClcscImage turned = {.siting = in->siting, .turn = *turn};
  gboolean dithers = options->dither != GST_VIDEO_DITHER_NONE;

  if (options->converter_config)
    return "converter-config";
  if (gst_clcsc_light_lacks_curve(&in->info, &out->info, options))
    return "gamma-mode=remap for logarithmic transfer functions";
  if (dithers && options->dither != GST_VIDEO_DITHER_BAYER && gst_clcsc_loses_depth(&in->info, &out->info))
    return "dither other than none and bayer";
  if (dithers && options->dither_quantization > 1)
    return "dither-quantization above 1";
  if (options->chroma_resampler != GST_VIDEO_RESAMPLER_METHOD_LINEAR &&
      !(gst_clcsc_images_share_grid(&turned, out, HORIZONTAL) && gst_clcsc_images_share_grid(&turned, out, VERTICAL)))
    return "chroma-resampler other than linear";
  return NULL;
}

typedef struct {
  GstClcscPasses *passes;
  const GstClcscPasses *earlier;
  const GstClcscImage *in, *out;
  const GstClcscOptions *options;
  GstClcscGeometry geometry;
  GstClcscGeometry upright; /* the same, to a picture of the source's size */
} Conversion;

/* Whether GstVideoConverter would get the colours wrong. Of our operations it has the scaler, the matrices that caps
 * imply, and the curves of gamma-mode. */
static gboolean needs_our_colours(const Conversion *conversion)
{
  static const GstVideoColorimetry srgb = {.transfer = GST_VIDEO_TRANSFER_SRGB};
  const GstVideoInfo *in = &conversion->in->info, *out = &conversion->out->info;
  const GstVideoRectangle *target = &conversion->geometry.target;
  GstClcscOptions options = *conversion->options;

  options.gamma_mode = GST_VIDEO_GAMMA_MODE_NONE;
  GstClcscOperations operations = gst_clcsc_choose_operations(
      in, out, &options, options.converter_config ? &conversion->upright : &conversion->geometry);
  return !gst_clcsc_operations_are_linear(&operations) || gst_clcsc_grading_is_in_use(in, &options) ||
         ((target->w < out->width || target->h < out->height) && gst_clcsc_kinds_differ(&srgb, &out->colorimetry));
}

static gboolean can_crop(const GstClcscImage *in, const GstVideoRectangle *source)
{
  gint fields = GST_VIDEO_INFO_IS_INTERLACED(&in->info) ? 2 : 1;

  if (!gst_clcsc_image_has_layout(in))
    return source->x == 0 && source->y == 0;
  return source->x % gst_clcsc_layout_group_width(&in->layout) == 0 &&
         source->y % (fields * in->layout.chroma_factor[VERTICAL]) == 0;
}

static void add_video_converter(const Conversion *conversion, const GstClcscImage *in, const GstClcscImage *out,
                                GstClcscGeometry geometry, const GstClcscOptions *options)
{
  gst_clcsc_passes_append(conversion->passes, &(GstClcscPass){GST_CLCSC_OP_VIDEO_CONVERTER, *in, *out,
                                                              .geometry = geometry, .options = *options});
}

/* Our passes make the output in 16 bits, and leave GstVideoConverter only to subsample, dither and pack it. */
static gboolean convert_first(const Conversion *conversion, GError **error)
{
  const GstVideoInfo *in = &conversion->in->info, *out = &conversion->out->info;
  GstClcscOptions ours = *conversion->options, theirs = ours;
  GstClcscImage deep = *conversion->out;

  /* A converter-config places the picture by itself. */
  GstClcscGeometry geometry = ours.converter_config ? conversion->upright : conversion->geometry;
  GstVideoRectangle whole = {0, 0, out->width, out->height}, size = ours.converter_config ? geometry.target : whole;

  if (gst_clcsc_light_lacks_curve(in, out, &ours)) {
    ours.gamma_mode = GST_VIDEO_GAMMA_MODE_NONE;
    deep.info.colorimetry.transfer = in->colorimetry.transfer;
  }
  ours.dither = GST_VIDEO_DITHER_NONE;
  theirs.alpha_mode = GST_VIDEO_ALPHA_MODE_COPY;
  theirs.matrix_mode = GST_VIDEO_MATRIX_MODE_FULL;
  if (!gst_clcsc_image_set_format(&deep, GST_VIDEO_INFO_IS_RGB(out) ? GST_VIDEO_FORMAT_ARGB64 : GST_VIDEO_FORMAT_AYUV64,
                                  size.w, size.h, error))
    return FALSE;
  gst_clcsc_split_into_passes(conversion->passes, conversion->in, &deep, &ours, &geometry, conversion->earlier);
  add_video_converter(conversion, &deep, conversion->out, (GstClcscGeometry){size, whole}, &theirs);
  return TRUE;
}

/* Options that change no colour, and leave the chroma's filter as the user chose it. */
static GstClcscOptions only_moving(const GstClcscOptions *chosen)
{
  return (GstClcscOptions){.dither_quantization = 1,
                           .chroma_resampler = chosen->chroma_resampler,
                           .alpha_value = 1,
                           .chroma_mode = chosen->chroma_mode,
                           .method = GST_CLCSC_METHOD_BILINEAR,
                           .envelope = 2,
                           .sharpness = 1,
                           .sdr_white = chosen->sdr_white};
}

/* Our passes only crop and turn, and leave GstVideoConverter an upright picture of the source's size. */
static gboolean move_first(const Conversion *conversion, GError **error)
{
  const GstClcscImage *in = conversion->in;
  const GstVideoRectangle *size = &conversion->upright.target, whole = {0, 0, in->info.width, in->info.height};
  GstVideoFormat format = in->info.finfo->unpack_format;
  GstClcscOptions ours = only_moving(conversion->options), theirs = *conversion->options;
  GstClcscImage unpacked = *in, upright = *in;

  /* A chroma filter that only GstVideoConverter has applies only if that takes the chroma up. */
  if (ours.chroma_resampler != GST_VIDEO_RESAMPLER_METHOD_LINEAR && gst_clcsc_layout_is_subsampled(&in->layout)) {
    if (!gst_clcsc_image_set_format(&unpacked, format, whole.w, whole.h, error))
      return FALSE;
    add_video_converter(conversion, in, &unpacked, (GstClcscGeometry){whole, whole}, &ours);
  }
  upright.scan = conversion->out->scan;
  if (!gst_clcsc_image_set_format(&upright, format, size->w, size->h, error))
    return FALSE;
  gst_clcsc_split_into_passes(conversion->passes, &unpacked, &upright, &ours, &conversion->upright,
                              conversion->earlier);
  /* It now has an alpha that it did not have. */
  if (!gst_clcsc_has_alpha(&in->info))
    theirs.alpha_mode = GST_VIDEO_ALPHA_MODE_SET;
  add_video_converter(conversion, &upright, conversion->out, (GstClcscGeometry){*size, conversion->geometry.target},
                      &theirs);
  return TRUE;
}

gboolean gst_clcsc_split_around_missing(GstClcscPasses *passes, const GstClcscImage *in, const GstClcscImage *out,
                                        const GstClcscOptions *options, const GstClcscGeometry *geometry,
                                        const GstClcscPasses *earlier, GError **error)
{
  GstVideoRectangle turned = gst_clcsc_geometry_turned_source(geometry);
  Conversion conversion = {passes, earlier, in, out, options, *geometry, *geometry};

  conversion.upright.target = (GstVideoRectangle){0, 0, turned.w, turned.h};
  if (needs_our_colours(&conversion))
    return convert_first(&conversion, error);
  if (gst_clcsc_turn_moves(&geometry->turn) || geometry->swaps_fields || !can_crop(in, &geometry->source))
    return move_first(&conversion, error);
  add_video_converter(&conversion, in, out, *geometry, options);
  return TRUE;
}
