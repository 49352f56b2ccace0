/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "plan.h"

#include "alpha.h"
#include "colour.h"
#include "fixed.h"
#include "image/error.h"
#include "light.h"

GstClcscGrid gst_clcsc_plan_in_grid(const GstClcscPlan *plan, Axis axis, GstClcscField field)
{
  Axis stored = gst_clcsc_turn_axis(&plan->turn, axis);
  GstClcscGrid grid = gst_clcsc_chroma_grid(&plan->in_info, stored, field);

  return (GstClcscGrid){grid.factor, plan->turn.mirrors[stored] ? grid.factor - 1 - grid.phase : grid.phase};
}

static GstClcscGrid grid_of(const GstClcscPlan *plan, gboolean input, Axis axis)
{
  return input ? gst_clcsc_plan_in_grid(plan, axis, GST_CLCSC_FIELD_NONE)
               : gst_clcsc_chroma_grid(&plan->out_info, axis, GST_CLCSC_FIELD_NONE);
}

static gboolean grids_match(const GstClcscPlan *plan, Axis axis)
{
  GstClcscGrid in = grid_of(plan, TRUE, axis), out = grid_of(plan, FALSE, axis);

  return in.factor == out.factor && in.phase == out.phase;
}

static GstClcscChromaStage chroma_stage(const GstClcscPlan *plan, const GstClcscOptions *options,
                                        GstClcscMatrixPattern pattern)
{
  /* Chroma that depends on luma has to meet it on the luma grid. */
  if (pattern == GST_CLCSC_MATRIX_FULL)
    return (GstClcscChromaStage){{TRUE, TRUE}};

  /* The default horizontal siting goes by the height, and a new size must need nothing compiled. So where there is a
   * scaler, a shift along that axis is left to it. After a turn a shift is the rule, and the scaler too slow for it. */
  gboolean moves_x = gst_clcsc_options_move_picture(options) && !gst_clcsc_turn_moves(&plan->turn)
                         ? plan->in_info.finfo->w_sub[1] != plan->out_info.finfo->w_sub[1]
                         : !grids_match(plan, HORIZONTAL);
  return (GstClcscChromaStage){{moves_x, !grids_match(plan, VERTICAL)}};
}

static gboolean resamples(GstClcscChromaStage chroma, const GstClcscPlan *plan, gboolean input)
{
  return (chroma.moves[HORIZONTAL] && grid_of(plan, input, HORIZONTAL).factor > 1) ||
         (chroma.moves[VERTICAL] && grid_of(plan, input, VERTICAL).factor > 1);
}

static gboolean loses_depth(const GstVideoInfo *in, const GstVideoInfo *out, guint c)
{
  return c < out->finfo->n_components && out->finfo->depth[c] < in->finfo->depth[MIN(c, in->finfo->n_components - 1)];
}

#define ADD GST_CLCSC_ADD_STAGE

/* The R'G'B' stages after the one to R'G'B', on either side of the scaler. */
typedef struct {
  GstClcscStages before, after;
} AroundScaler;

static Background describe_background(const GstClcscPlan *plan, const GstClcscOptions *options)
{
  GstClcscAlphaStage alpha = gst_clcsc_alpha_of_picture(&plan->in_info, options);
  gdouble rgba[4];

  gst_clcsc_colour_from_srgb(&plan->out_info, options->background_color, options, rgba);
  return (Background){{{(gfloat)rgba[0], (gfloat)rgba[1], (gfloat)rgba[2], (gfloat)rgba[3]}},
                      (gfloat)alpha.scale,
                      (gfloat)alpha.offset};
}

static void append(GstClcscStages *to, const GstClcscStages *from, gint first, gint end)
{
  for (gint i = first; i < end; i++)
    to->at[to->count++] = from->at[i];
}

/* None comes before the scaler, unless that needs linear light or weights. */
static AroundScaler choose_rgb_stages(const GstClcscPlan *plan, const GstClcscOptions *options)
{
  const GstVideoInfo *in = &plan->in_info, *out = &plan->out_info;
  gboolean weighs = gst_clcsc_alpha_weighs_colour(in, out, options);
  AlphaWeight weight = {(gfloat)(1 / gst_clcsc_alpha_opaque(in))};
  GstClcscStages light = {0};
  GstClcscGeometry geometry = gst_clcsc_geometry_expected(in, out, options);
  AroundScaler stages = {0};
  gint early = 0;

  if (gst_clcsc_light_is_needed(in, out, options))
    gst_clcsc_light_add_stages(&light, &in->colorimetry, &out->colorimetry, options);
  if (options->gamma_mode == GST_VIDEO_GAMMA_MODE_REMAP)
    early = MIN(light.count, 1);
  else if (weighs && !gst_clcsc_geometry_reduces(&geometry))
    early = light.count;

  append(&stages.before, &light, 0, early);
  if (weighs) {
    ADD(&stages.before, PREMULTIPLY, .premultiply = weight);
    ADD(&stages.after, UNPREMULTIPLY, .unpremultiply = weight);
  }
  append(&stages.after, &light, early, light.count);
  if (gst_clcsc_alpha_shows_background(in, options))
    ADD(&stages.after, BACKGROUND, .background = describe_background(plan, options));
  return stages;
}

/* Decides which stages run, and in what order. */
static void choose_stages(GstClcscPlan *plan, const GstClcscOptions *options)
{
  const GstVideoInfo *in = &plan->in_info, *out = &plan->out_info;
  GstClcscStages *stages = &plan->stages;

  /* The R'G'B' stages are chosen first, because the others depend on whether there are any. */
  AroundScaler on_rgb = choose_rgb_stages(plan, options);
  gboolean has_rgb_stages = on_rgb.before.count + on_rgb.after.count > 0;
  GstClcscColour colour = gst_clcsc_colour_of(in, out, options, has_rgb_stages);
  GstClcscChromaStage up = chroma_stage(plan, options, colour.matrix.pattern), down = up;
  GstVideoChromaMode mode = options->chroma_mode;
  gboolean luma_may_use_chroma = colour.matrix.pattern == GST_CLCSC_MATRIX_YUV_TO_YUV;
  gboolean dithered[] = {loses_depth(in, out, 0), loses_depth(in, out, 1), loses_depth(in, out, 2)};

  up.filtered = mode == GST_VIDEO_CHROMA_MODE_FULL || mode == GST_VIDEO_CHROMA_MODE_UPSAMPLE_ONLY;
  down.filtered = mode == GST_VIDEO_CHROMA_MODE_FULL || mode == GST_VIDEO_CHROMA_MODE_DOWNSAMPLE_ONLY;
  GstClcscScaleStage scale = {options->method,
                              options->envelope,
                              options->sharpness,
                              options->sharpen,
                              up.filtered,
                              down.filtered,
                              .rgb_stages_before = on_rgb.before.count > 0 ? 1 + on_rgb.before.count : 0,
                              .border = gst_clcsc_colour_encode(out, options->border_color, options)};
  if (!has_rgb_stages)
    gst_clcsc_fixed_point_choose(&colour.matrix, plan, options);

  stages->count = 0;
  if (gst_clcsc_turn_moves(&plan->turn))
    ADD(stages, TURN);
  ADD(stages, READ, .chroma_centre = colour.chroma_centre);
  if (resamples(up, plan, TRUE) || (luma_may_use_chroma && gst_clcsc_format_is_subsampled(in->finfo)))
    ADD(stages, CHROMA_UP, .chroma = up);
  if (gst_clcsc_options_move_picture(options) && scale.rgb_stages_before == 0)
    ADD(stages, SCALE, .scale = scale);
  if (has_rgb_stages)
    ADD(stages, TO_RGB, .to_rgb = gst_clcsc_affine_to_floats(colour.to_rgb, 0));
  append(stages, &on_rgb.before, 0, on_rgb.before.count);
  if (gst_clcsc_options_move_picture(options) && scale.rgb_stages_before > 0)
    ADD(stages, SCALE, .scale = scale);
  append(stages, &on_rgb.after, 0, on_rgb.after.count);
  /* The matrix is linear, so it can come after this, where there are fewer samples. */
  if (resamples(down, plan, FALSE))
    ADD(stages, CHROMA_DOWN, .chroma = down);
  if (colour.matrix.pattern != GST_CLCSC_MATRIX_IDENTITY)
    ADD(stages, MATRIX, .matrix = colour.matrix);
  if (out->finfo->n_components > GST_CLCSC_ALPHA)
    ADD(stages, ALPHA, .alpha = gst_clcsc_alpha_of_output(in, out, options));
  if (options->dither != GST_VIDEO_DITHER_NONE && (dithered[0] || dithered[1] || dithered[2]))
    ADD(stages, DITHER, .dithered = {dithered[0], dithered[1], dithered[2]});
  ADD(stages, WRITE);
}

static gboolean chroma_stays(const GstClcscPlan *plan)
{
  return grids_match(plan, HORIZONTAL) && grids_match(plan, VERTICAL);
}

gboolean gst_clcsc_plan_is_passthrough(const GstVideoInfo *in, const GstVideoInfo *out, const GstClcscOptions *options)
{
  GstClcscPlan plan = {*in, *out};
  GstClcscOptions uncropped = *options;

  if (in->finfo != out->finfo || in->width != out->width || in->height != out->height || !chroma_stays(&plan) ||
      gst_clcsc_options_turn_or_cut(options) || options->animated || gst_clcsc_field_orders_differ(in, out) ||
      ((options->add_borders || options->crop_to_fit) &&
       gst_util_fraction_compare(in->par_n, in->par_d, out->par_n, out->par_d) != 0))
    return FALSE;
  /* A crop meta is left to downstream. */
  uncropped.meta_size[HORIZONTAL] = uncropped.meta_size[VERTICAL] = 0;
  choose_stages(&plan, &uncropped);
  return !gst_clcsc_plan_has_rgb_stages(&plan) && gst_clcsc_colour_is_unchanged(in, out, options);
}

static const char *find_missing(const GstClcscPlan *plan, const GstClcscOptions *options)
{
  const GstVideoInfo *in = &plan->in_info, *out = &plan->out_info;

  if (options->converter_config)
    return "converter-config";
  if (!plan->has_in_layout || !plan->has_out_layout) {
    g_autofree char *format = g_strconcat("format ", GST_VIDEO_INFO_NAME(plan->has_in_layout ? out : in), NULL);
    return g_intern_string(format);
  }
  if (gst_clcsc_light_lacks_curve(in, out, options))
    return "gamma-mode=remap for logarithmic transfer functions";
  if (gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_DITHER) && options->dither != GST_VIDEO_DITHER_BAYER)
    return "dither other than none and bayer";
  if (options->dither != GST_VIDEO_DITHER_NONE && options->dither_quantization > 1)
    return "dither-quantization above 1";
  if (options->chroma_resampler != GST_VIDEO_RESAMPLER_METHOD_LINEAR && !chroma_stays(plan))
    return "chroma-resampler other than linear";
  return NULL;
}

void gst_clcsc_plan_init(GstClcscPlan *plan, const GstVideoInfo *in, const GstVideoInfo *out,
                         const GstClcscOptions *options)
{
  *plan = (GstClcscPlan){*in, *out};
  plan->has_in_layout = gst_clcsc_layout_init(&plan->stored, in->finfo);
  plan->has_out_layout = gst_clcsc_layout_init(&plan->out, out->finfo);
  gst_clcsc_plan_set_options(plan, options);
}

void gst_clcsc_plan_set_options(GstClcscPlan *plan, const GstClcscOptions *options)
{
  plan->turn = gst_clcsc_turn_of(options->direction);
  plan->in = plan->has_in_layout ? gst_clcsc_turn_layout(&plan->turn, &plan->stored) : plan->stored;
  choose_stages(plan, options);
  plan->missing = find_missing(plan, options);
}

gboolean gst_clcsc_plan_check(const GstClcscPlan *plan, GError **error)
{
  return !plan->missing || gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "The kernels have no %s", plan->missing);
}

const GstClcscStage *gst_clcsc_plan_find(const GstClcscPlan *plan, GstClcscStageType type)
{
  for (gint i = 0; i < plan->stages.count; i++)
    if (plan->stages.at[i].type == type)
      return &plan->stages.at[i];
  return NULL;
}

gboolean gst_clcsc_plan_stages_read_alpha(const GstClcscPlan *plan)
{
  return plan->in.n_components > GST_CLCSC_ALPHA && (gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_PREMULTIPLY) ||
                                                     gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_BACKGROUND));
}

gboolean gst_clcsc_plan_moves_chroma(const GstClcscPlan *plan, Axis axis)
{
  const GstClcscStage *up = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_CHROMA_UP);
  const GstClcscStage *down = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_CHROMA_DOWN);

  return (up && up->chroma.moves[axis]) || (down && down->chroma.moves[axis]);
}

gboolean gst_clcsc_plan_uses(const GstClcscPlan *plan, gint o, gint i)
{
  static const gboolean terms[][3][3] = {
      [GST_CLCSC_MATRIX_IDENTITY] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
      [GST_CLCSC_MATRIX_DIAGONAL] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
      [GST_CLCSC_MATRIX_YUV_TO_YUV] = {{1, 1, 1}, {0, 1, 1}, {0, 1, 1}},
      [GST_CLCSC_MATRIX_YUV_TO_RGB] = {{1, 0, 1}, {1, 1, 1}, {1, 1, 0}},
      [GST_CLCSC_MATRIX_FULL] = {{1, 1, 1}, {1, 1, 1}, {1, 1, 1}},
  };
  const GstClcscStage *stage = gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_MATRIX);
  gboolean exists = i < plan->in.n_components || gst_clcsc_plan_has_rgb_stages(plan);

  return exists && terms[stage ? stage->matrix.pattern : GST_CLCSC_MATRIX_IDENTITY][o][i];
}

/* Whether the chroma stages can take a mirrored axis of the stored frame. They need whole samples, and reach only the
 * nearest chroma. A field that is mirrored must also move back to its own rows. */
static gboolean mirrors_plainly(const GstClcscPlan *plan, Axis axis, gint length)
{
  GstClcscGrid grid = gst_clcsc_chroma_grid(&plan->in_info, axis, GST_CLCSC_FIELD_NONE);

  return !plan->turn.mirrors[axis] || (length % grid.factor == 0 && (grid.factor <= 2 || grid.phase > 0) &&
                                       !(axis == VERTICAL && GST_VIDEO_INFO_IS_INTERLACED(&plan->in_info)));
}

gboolean gst_clcsc_plan_scales(const GstClcscPlan *plan, const GstClcscGeometry *geometry)
{
  GstVideoRectangle whole = {0, 0, plan->out_info.width, plan->out_info.height};
  GstClcscGeometry turned = {gst_clcsc_geometry_turned_source(geometry), geometry->target,
                             .swaps_fields = geometry->swaps_fields};

  return !gst_clcsc_geometry_equal(&turned, &(GstClcscGeometry){whole, whole}) ||
         !(gst_clcsc_plan_moves_chroma(plan, HORIZONTAL) || grids_match(plan, HORIZONTAL)) ||
         !mirrors_plainly(plan, HORIZONTAL, geometry->source.w) || !mirrors_plainly(plan, VERTICAL, geometry->source.h);
}
