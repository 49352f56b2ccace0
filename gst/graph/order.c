/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "order.h"

#include "alpha.h"
#include "builder.h"
#include "colour.h"
#include "grading.h"
#include "image/bayer.h"
#include "light.h"
#include "tensor.h"

#define ADD(TYPE, ...) gst_clcsc_builder_add(builder, GST_CLCSC_OPERATION(TYPE, __VA_ARGS__))

static void scale(GstClcscBuilder *builder, gboolean in_light)
{
  const GstVideoInfo *in = builder->in;
  gboolean weighs = gst_clcsc_alpha_weighs_colour(in, builder->out, builder->options);

  /* Code values give the same picture as R'G'B', and may be fewer. */
  if (in_light || builder->domain != GST_CLCSC_DOMAIN_CODES)
    gst_clcsc_builder_reach(builder, in_light ? GST_CLCSC_DOMAIN_LIGHT : GST_CLCSC_DOMAIN_RGB);
  gint white = builder->domain == GST_CLCSC_DOMAIN_CODES ? 1 << GST_VIDEO_INFO_COMP_DEPTH(in, 0) : 1;
  AlphaWeight weight = {(gfloat)(1 / gst_clcsc_alpha_opaque(in)), LARGEST_QUOTIENT * (gfloat)white};

  if (weighs)
    ADD(PREMULTIPLY, .premultiply = weight);
  ADD(SCALE);
  if (weighs)
    ADD(UNPREMULTIPLY, .unpremultiply = weight);
}

static void correct(GstClcscBuilder *builder)
{
  if (gst_clcsc_grading_corrects(builder->in, builder->options))
    gst_clcsc_builder_add_matrix(builder, GST_CLCSC_DOMAIN_RGB,
                                 gst_clcsc_grading_correction(builder->in, builder->options));
}

/* It takes the place of any change of transfer and gamut. */
static void look_up(GstClcscBuilder *builder)
{
  const GstClcscLut *lut = &builder->options->lut;

  if (lut->curves.size > 0)
    ADD(LUT_1D, .lut_1d = lut->curves, .lut = lut->entries);
  if (lut->cube.size > 0)
    ADD(LUT_3D, .lut_3d = lut->cube, .lut = lut->entries);
  builder->has_output_colours = TRUE;
}

static void lay_over_background(GstClcscBuilder *builder)
{
  GstClcscAlphaMap alpha = gst_clcsc_alpha_of_picture(builder->in, builder->options);
  gdouble rgba[4];

  gst_clcsc_srgb_to_rgba(builder->out, builder->options->background_color, builder->options, rgba);
  ADD(BACKGROUND, .background = {{{(gfloat)rgba[0], (gfloat)rgba[1], (gfloat)rgba[2], (gfloat)rgba[3]}},
                                 (gfloat)alpha.scale,
                                 (gfloat)alpha.offset});
}

/* It starts from the output's code values, so that their R'G'B' is the true one whatever `matrix-mode` says. */
static void lay_overlays(GstClcscBuilder *builder)
{
  const GstVideoInfo *out = builder->out;
  GstClcscAffine to_codes = gst_clcsc_colour_from_rgb(out, out, &(GstClcscOptions){0});
  GstClcscAlphaMap alpha = gst_clcsc_alpha_of_output(builder->in, out, builder->options);
  gdouble opaque = gst_clcsc_alpha_opaque(out);

  gst_clcsc_builder_add_matrix(builder, GST_CLCSC_DOMAIN_ANY, gst_clcsc_affine_invert(to_codes));
  ADD(OVERLAYS, .overlays = gst_clcsc_has_alpha(out)
                                ? (UnderOverlays){(gfloat)(alpha.scale / opaque), (gfloat)(alpha.offset / opaque)}
                                : (UnderOverlays){0, 1});
  gst_clcsc_builder_add_matrix(builder, GST_CLCSC_DOMAIN_ANY, to_codes);
  gst_clcsc_operations_simplify(&builder->operations);
}

GstClcscOperations gst_clcsc_choose_operations(const GstVideoInfo *in, const GstVideoInfo *out,
                                               const GstClcscOptions *options, const GstClcscGeometry *geometry)
{
  GstClcscBuilder *builder = &(GstClcscBuilder){in, out, options};
  gboolean in_light = gst_clcsc_light_is_for_scaling(in, out, options);
  /* A pan or a zoom keeps to one program, also in the frames that could do without the scaler. */
  gboolean scales = gst_clcsc_geometry_resizes(geometry) || options->animated;
  /* A LUT and the way through light cost the most, so they are taken where there are fewer pixels. */
  gboolean is_costly = options->lut.entries || gst_clcsc_light_is_needed(in, out, options);
  gboolean scales_first = in_light || !gst_clcsc_geometry_enlarges(geometry) || !is_costly;
  const GstClcscBayerFormat *bayer = gst_clcsc_bayer_format_of(in->finfo);

  if (bayer)
    ADD(DEMOSAIC, .demosaic = bayer->mosaic);
  if (gst_clcsc_turn_moves(&geometry->turn))
    ADD(TURN);
  /* A matrix gives the same before the scaler and after it, where it costs nothing. It must come before light. */
  if (in_light)
    correct(builder);
  if (scales && scales_first)
    scale(builder, in_light);
  if (!in_light)
    correct(builder);
  if (options->lut.entries)
    look_up(builder);
  else
    gst_clcsc_builder_change_colours(builder);
  if (scales && !scales_first)
    scale(builder, in_light);
  if (options->balance.in_use)
    gst_clcsc_builder_add_matrix(builder, GST_CLCSC_DOMAIN_RGB, gst_clcsc_grading_balance(in, out, options));
  if (gst_clcsc_alpha_shows_background(in, options))
    lay_over_background(builder);
  gst_clcsc_builder_finish(builder);
  if (options->lays_overlays)
    lay_overlays(builder);
  gst_clcsc_tensor_append_operations(&builder->operations, out, options);
  return builder->operations;
}
