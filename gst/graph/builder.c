/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "builder.h"

#include "alpha.h"
#include "colour.h"
#include "hdr.h"
#include "image/layout.h"
#include "light.h"
#include <math.h>

static void append(GstClcscBuilder *builder, GstClcscOperation operation)
{
  GstClcscDomain gives = gst_clcsc_operation_info(operation.type)->gives;

  gst_clcsc_operations_append(&builder->operations, operation);
  if (gives != GST_CLCSC_DOMAIN_ANY)
    builder->domain = gives;
}

void gst_clcsc_builder_reach(GstClcscBuilder *builder, GstClcscDomain domain)
{
  const GstVideoInfo *in = builder->in, *out = builder->out;

  if (domain == GST_CLCSC_DOMAIN_ANY || domain == builder->domain)
    return;
  if (builder->domain == GST_CLCSC_DOMAIN_CODES) {
    append(builder, gst_clcsc_matrix_operation(gst_clcsc_colour_to_rgb(in, out, builder->options), TRUE));
    builder->domain = GST_CLCSC_DOMAIN_RGB;
  }
  if (domain != builder->domain) {
    GstClcscCurves curves =
        gst_clcsc_light_curves(&in->colorimetry, &out->colorimetry, builder->options, builder->has_output_colours);
    append(builder, domain == GST_CLCSC_DOMAIN_LIGHT ? curves.decoding : curves.encoding);
  }
}

void gst_clcsc_builder_add(GstClcscBuilder *builder, GstClcscOperation operation)
{
  gst_clcsc_builder_reach(builder, gst_clcsc_operation_info(operation.type)->takes);
  append(builder, operation);
}

void gst_clcsc_builder_add_matrix(GstClcscBuilder *builder, GstClcscDomain domain, GstClcscAffine matrix)
{
  gst_clcsc_builder_reach(builder, domain);
  append(builder, gst_clcsc_matrix_operation(matrix, FALSE));
}

void gst_clcsc_builder_change_colours(GstClcscBuilder *builder)
{
  const GstVideoColorimetry *in = &builder->in->colorimetry, *out = &builder->out->colorimetry;
  const GstClcscOptions *options = builder->options;
  gboolean in_light = gst_clcsc_light_is_needed(builder->in, builder->out, options);

  /* Without linear light, primaries-mode mixes R'G'B' as it is, as in videoconvert. */
  if (in_light || gst_clcsc_light_changes_primaries(in, out, options))
    gst_clcsc_builder_add_matrix(builder, in_light ? GST_CLCSC_DOMAIN_LIGHT : GST_CLCSC_DOMAIN_RGB,
                                 gst_clcsc_light_primaries(in, out, options));
  builder->has_output_colours = TRUE;
  if (gst_clcsc_hdr_needs_tone_curve(in, out))
    gst_clcsc_builder_add(builder,
                          GST_CLCSC_OPERATION(TONE_CURVE, .tone_curve = gst_clcsc_hdr_tone_curve(in, out, options)));
}

void gst_clcsc_builder_finish(GstClcscBuilder *builder)
{
  gst_clcsc_builder_reach(builder, GST_CLCSC_DOMAIN_RGB);
  append(builder,
         gst_clcsc_matrix_operation(gst_clcsc_colour_from_rgb(builder->in, builder->out, builder->options), TRUE));
  gst_clcsc_operations_simplify(&builder->operations);
}

void gst_clcsc_srgb_to_rgba(const GstVideoInfo *info, guint argb, const GstClcscOptions *options, gdouble rgba[4])
{
  GstVideoInfo srgb = {.colorimetry.transfer = GST_VIDEO_TRANSFER_SRGB};
  GstClcscBuilder builder = {&srgb, info, &(GstClcscOptions){.sdr_white = options->sdr_white},
                             .domain = GST_CLCSC_DOMAIN_RGB};
  gfloat pixel[4] = {0};

  for (gint c = 0; c < 4; c++) {
    rgba[c] = (argb >> (c == GST_CLCSC_ALPHA ? 24 : 16 - 8 * c) & 255) / 255.0;
    pixel[c] = (gfloat)rgba[c];
  }
  gst_clcsc_builder_change_colours(&builder);
  gst_clcsc_builder_reach(&builder, GST_CLCSC_DOMAIN_RGB);
  gst_clcsc_operations_run(&builder.operations, pixel);
  for (gint c = 0; builder.operations.count > 0 && c < 3; c++)
    rgba[c] = pixel[c];
}

IntRow gst_clcsc_srgb_to_codes(const GstVideoInfo *info, guint argb, const GstClcscOptions *options)
{
  GstClcscAffine from_rgb = gst_clcsc_colour_from_rgb(info, info, &(GstClcscOptions){0});
  gdouble values[4];

  gst_clcsc_srgb_to_rgba(info, argb, options, values);
  gst_clcsc_affine_apply(&from_rgb, values);
  values[GST_CLCSC_ALPHA] *= gst_clcsc_alpha_opaque(info);
  return (IntRow){{(gint)lround(values[0]), (gint)lround(values[1]), (gint)lround(values[2]), (gint)lround(values[3])}};
}
