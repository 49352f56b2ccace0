#include "plan.h"

#include "error.h"
#include "fixed.h"

static gboolean chroma_stays(const GstVideoInfo *in, const GstVideoInfo *out)
{
  return gst_clcsc_chroma_grids_match(in, out, HORIZONTAL) && gst_clcsc_chroma_grids_match(in, out, VERTICAL);
}

gboolean gst_clcsc_plan_is_passthrough(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  return in->finfo == out->finfo && in->width == out->width && in->height == out->height &&
         (!options->add_borders || gst_util_fraction_compare(in->par_n, in->par_d, out->par_n, out->par_d) == 0) &&
         chroma_stays(in, out) && gst_clcsc_colour_is_unchanged(in, out, options);
}

static guint components_losing_depth(const GstClcscLayout *in, const GstClcscLayout *out)
{
  guint mask = 0;

  for (gint c = 0; c < MIN(out->n_components, GST_CLCSC_ALPHA); c++)
    if (out->components[c].depth < in->components[MIN(c, in->n_components - 1)].depth)
      mask |= 1U << c;
  return mask;
}

static const char *missing_option(const GstClcscPlan *plan)
{
  const GstClcscOptions *options = &plan->options;

  if (plan->dithered && options->dither != GST_VIDEO_DITHER_BAYER)
    return "dither other than none and bayer";
  if (options->dither != GST_VIDEO_DITHER_NONE && options->dither_quantization > 1)
    return "dither-quantization above 1";
  if (options->chroma_resampler != GST_VIDEO_RESAMPLER_METHOD_LINEAR && !chroma_stays(&plan->in_info, &plan->out_info))
    return "chroma-resampler other than linear";
  return NULL;
}

static gboolean keeps_chroma(const GstClcscPlan *plan, Axis axis)
{
  /* Chroma that depends on luma has to meet it on the luma grid. */
  if (plan->colour.pattern == GST_CLCSC_MATRIX_FULL)
    return FALSE;
  /* The default horizontal siting goes by the height, so a scaler's program must not depend on it. */
  if (gst_clcsc_options_move_picture(&plan->options) && axis == HORIZONTAL)
    return gst_clcsc_format_chroma_factor(plan->in.format, HORIZONTAL) ==
           gst_clcsc_format_chroma_factor(plan->out.format, HORIZONTAL);
  return gst_clcsc_chroma_grids_match(&plan->in_info, &plan->out_info, axis);
}

static gboolean init_layout(GstClcscLayout *layout, const GstVideoInfo *info, GError **error)
{
  return gst_clcsc_layout_init(layout, info->finfo) ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "The kernels have no format %s", GST_VIDEO_INFO_NAME(info));
}

gboolean gst_clcsc_plan_init(GstClcscPlan *plan, const GstVideoInfo *in, const GstVideoInfo *out,
                             const GstClcscOptions *options, GError **error)
{
  *plan = (GstClcscPlan){.in_info = *in, .out_info = *out};
  return init_layout(&plan->in, in, error) && init_layout(&plan->out, out, error) &&
         gst_clcsc_plan_set_options(plan, options, error);
}

gboolean gst_clcsc_plan_set_options(GstClcscPlan *plan, const GstClcscOptions *options, GError **error)
{
  const GstVideoInfo *in = &plan->in_info, *out = &plan->out_info;

  plan->options = *options;
  if (!gst_clcsc_colour_init(&plan->colour, in, out, options, error))
    return FALSE;

  plan->keeps_chroma_x = keeps_chroma(plan, HORIZONTAL);
  plan->keeps_chroma_y = keeps_chroma(plan, VERTICAL);
  plan->dithered = options->dither == GST_VIDEO_DITHER_NONE ? 0 : components_losing_depth(&plan->in, &plan->out);
  plan->fixed_point = gst_clcsc_fixed_applies(plan);

  const char *missing = missing_option(plan);
  return !missing || gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "The kernels have no %s", missing);
}

GstClcscPlan gst_clcsc_plan_resized(const GstClcscPlan *plan, gint in_width, gint in_height, gint out_width,
                                    gint out_height)
{
  GstClcscPlan resized = *plan;

  gst_clcsc_video_info_resize(&resized.in_info, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE, in_width, in_height);
  gst_clcsc_video_info_resize(&resized.out_info, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE, out_width, out_height);
  return resized;
}

static void describe_side(GString *text, const GstVideoInfo *info)
{
  GstClcscGrid horizontal = gst_clcsc_chroma_grid(info, HORIZONTAL, GST_CLCSC_FIELD_NONE);
  GstClcscGrid vertical = gst_clcsc_chroma_grid(info, VERTICAL, GST_CLCSC_FIELD_NONE);

  g_string_append_printf(text, "%s %dx%d", GST_VIDEO_INFO_NAME(info), info->width, info->height);
  if (gst_clcsc_format_is_subsampled(info->finfo))
    g_string_append_printf(text, " chroma %dk+%g,%dk+%g", horizontal.factor, horizontal.phase, vertical.factor,
                           vertical.phase);
}

char *gst_clcsc_plan_to_string(const GstClcscPlan *plan)
{
  GString *text = g_string_new(NULL);

  describe_side(text, &plan->in_info);
  g_string_append(text, " -> ");
  describe_side(text, &plan->out_info);
  if (plan->colour.through_light)
    g_string_append(text, ", through linear light");
  g_string_append(text, plan->colour.pattern == GST_CLCSC_MATRIX_IDENTITY ? ", repack" : ", matrix");
  for (gint row = 0; plan->colour.pattern != GST_CLCSC_MATRIX_IDENTITY && row < MIN(plan->out.n_components, 3); row++) {
    const gdouble *at = plan->colour.matrix.at[row];
    g_string_append_printf(text, " [%.4f %.4f %.4f %.2f]", at[0], at[1], at[2], at[3]);
  }
  if (plan->fixed_point)
    g_string_append(text, ", fixed point");
  if (plan->dithered)
    g_string_append(text, ", dither");
  return g_string_free(text, FALSE);
}
