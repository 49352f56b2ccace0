/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "reference.h"

#include "demosaic.h"
#include "hdr.h"
#include "resample.h"
#include <math.h>
#include <string.h>

/* code = offset + scale * signal */
typedef struct {
  double offset, scale;
} Levels;

static gboolean is_chroma(int c)
{
  return c == 1 || c == 2;
}

static Levels levels(const GstVideoInfo *info, int c)
{
  double codes = max_code(info, c) + 1;
  gboolean limited = c != ALPHA && info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;

  if (is_chroma(c) && GST_VIDEO_INFO_IS_YUV(info))
    return (Levels){codes / 2, limited ? codes * 224 / 256 : codes - 1};
  return limited ? (Levels){codes * 16 / 256, codes * 219 / 256} : (Levels){0, codes - 1};
}

static const double *red_and_blue(const GstVideoInfo *info)
{
  static const double bt601[] = {0.299, 0.114}, bt709[] = {0.2126, 0.0722}, bt2020[] = {0.2627, 0.0593};
  static const double fcc[] = {0.30, 0.11}, smpte240m[] = {0.212, 0.087};

  switch (info->colorimetry.matrix) {
  case GST_VIDEO_COLOR_MATRIX_BT709:
    return bt709;
  case GST_VIDEO_COLOR_MATRIX_BT2020:
    return bt2020;
  case GST_VIDEO_COLOR_MATRIX_FCC:
    return fcc;
  case GST_VIDEO_COLOR_MATRIX_SMPTE240M:
    return smpte240m;
  default:
    return bt601;
  }
}

static void to_rgb(const GstVideoInfo *info, double v[3])
{
  const double *k = red_and_blue(info);
  double luma = v[0], blue = luma + v[1] * 2 * (1 - k[1]), red = luma + v[2] * 2 * (1 - k[0]);

  if (!GST_VIDEO_INFO_IS_RGB(info))
    memcpy(v, (double[]){red, (luma - k[0] * red - k[1] * blue) / (1 - k[0] - k[1]), blue}, 3 * sizeof *v);
}

static void from_rgb(const GstVideoInfo *info, double v[3])
{
  const double *k = red_and_blue(info);
  double luma = k[0] * v[0] + (1 - k[0] - k[1]) * v[1] + k[1] * v[2];

  if (!GST_VIDEO_INFO_IS_RGB(info))
    memcpy(v, (double[]){luma, (v[2] - luma) / (2 * (1 - k[1])), (v[0] - luma) / (2 * (1 - k[0]))}, 3 * sizeof *v);
}

gboolean recipe_has_light(const Recipe *recipe)
{
  return recipe->remaps_gamma || recipe->maps_hdr || recipe->maps_gamut || grading_has_lut(recipe->grading);
}

static double white_of(const Recipe *recipe)
{
  return recipe->white > 0 ? recipe->white : 203;
}

/* From a signal to what a display shows, or back. */
static double on_display(GstVideoTransferFunction transfer, gboolean decodes, double value)
{
  switch (transfer) {
  case GST_VIDEO_TRANSFER_SRGB:
  case GST_VIDEO_TRANSFER_GAMMA10:
  case GST_VIDEO_TRANSFER_GAMMA18:
  case GST_VIDEO_TRANSFER_GAMMA20:
  case GST_VIDEO_TRANSFER_GAMMA22:
  case GST_VIDEO_TRANSFER_GAMMA28:
  case GST_VIDEO_TRANSFER_ADOBERGB:
    return (decodes ? gst_video_transfer_function_decode : gst_video_transfer_function_encode)(transfer, value);
  default:
    return pow(value, decodes ? 2.4 : 1 / 2.4);
  }
}

/* The steps from the input's code values to the output's signals. */
typedef enum { TO_RGB = 1, TO_LIGHT = 2, FROM_LIGHT = 4, TO_SIGNALS = 8, ALL_STEPS = 15 } Steps;

static void from_codes(const GstVideoInfo *in, const Grading *grading, double v[4])
{
  for (int c = 0; c < 4; c++)
    v[c] = c < (int)in->finfo->n_components ? (v[c] - levels(in, c).offset) / levels(in, c).scale : c == ALPHA;
  to_rgb(in, v);
  if (grading)
    grading_correct(grading, levels(in, 0).offset, levels(in, 0).offset + levels(in, 0).scale, v);
}

static void to_light(const GstVideoInfo *in, const Recipe *recipe, double v[3])
{
  if (recipe->maps_hdr)
    hdr_to_light(in, white_of(recipe), v);
  for (int c = 0; c < 3 && recipe->remaps_gamma && !recipe->maps_hdr; c++)
    v[c] = gst_video_transfer_function_decode(in->colorimetry.transfer, CLAMP(v[c], 0, 1));
  for (int c = 0; c < 3 && recipe->maps_gamut; c++)
    v[c] = on_display(in->colorimetry.transfer, TRUE, CLAMP(v[c], 0, 1));
}

static void change_primaries(const double (*primaries)[3], double v[3])
{
  double light[] = {v[0], v[1], v[2]};

  for (int c = 0; c < 3 && primaries; c++)
    v[c] = primaries[c][0] * light[0] + primaries[c][1] * light[1] + primaries[c][2] * light[2];
}

static void from_light(const GstVideoInfo *in, const GstVideoInfo *out, const Recipe *recipe, double v[3])
{
  GstVideoTransferFunction from = in->colorimetry.transfer, to = out->colorimetry.transfer;
  gboolean both_sdr = from != GST_VIDEO_TRANSFER_GAMMA10 && to != GST_VIDEO_TRANSFER_GAMMA10;

  change_primaries(recipe->primaries, v);
  hdr_nudge(recipe->nudge, v);
  for (int c = 0; c < 3 && recipe->remaps_gamma && !recipe->maps_hdr; c++)
    v[c] = gst_video_transfer_function_encode(to, CLAMP(v[c], 0, 1));
  for (int c = 0; c < 3 && recipe->maps_gamut; c++)
    v[c] = on_display(both_sdr ? from : to, FALSE, CLAMP(v[c], 0, 1));
  if (recipe->maps_hdr) {
    hdr_tone_curve(in, out, recipe->peak > 0 ? recipe->peak : 1000, white_of(recipe), v);
    hdr_from_light(out, white_of(recipe), v);
  }
  if (grading_has_lut(recipe->grading))
    lut_look_up(&recipe->grading->lut, v);
}

static void split_argb(guint32 argb, double rgba[4])
{
  for (int c = 0; c < 4; c++)
    rgba[c] = (argb >> (c == ALPHA ? 24 : 16 - 8 * c) & 255) / 255.0;
}

static void balance(const GstVideoInfo *out, const Grading *grading, double v[3])
{
  GstVideoInfo bt709 = {gst_video_format_get_info(GST_VIDEO_FORMAT_Y444),
                        .colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT709};
  const GstVideoInfo *yuv = GST_VIDEO_INFO_IS_RGB(out) ? &bt709 : out;

  from_rgb(yuv, v);
  grading_balance(grading, v);
  to_rgb(yuv, v);
}

static void to_signals(const GstVideoInfo *out, const Recipe *recipe, double v[4])
{
  double under[4];

  if (recipe->grading)
    balance(out, recipe->grading, v);
  split_argb(recipe->background, under);
  double showing = under[ALPHA] * (1 - v[ALPHA]);
  for (int c = 0; c < 3 && under[ALPHA] > 0; c++)
    v[c] = (v[c] * v[ALPHA] + under[c] * showing) / (v[ALPHA] + showing);
  v[ALPHA] += showing;
  from_rgb(out, v);
}

static void run_steps(Picture *picture, Steps steps, const GstVideoInfo *in, const GstVideoInfo *out,
                      const Recipe *recipe)
{
  for (int i = 0; i < picture->c[0].width * picture->c[0].height; i++) {
    double v[] = {picture->c[0].at[i], picture->c[1].at[i], picture->c[2].at[i], picture->c[3].at[i]};
    if (steps & TO_RGB)
      from_codes(in, recipe->grading, v);
    if (steps & TO_LIGHT)
      to_light(in, recipe, v);
    if (steps & FROM_LIGHT)
      from_light(in, out, recipe, v);
    if (steps & TO_SIGNALS)
      to_signals(out, recipe, v);
    for (int c = 0; c < 4; c++)
      picture->c[c].at[i] = v[c];
  }
}

/* All four components, on the output's luma grid or on its chroma grid. */
static Picture *resample_all(const Picture *picture, const GstVideoInfo *in, gboolean from_chroma,
                             const GstVideoInfo *out, gboolean to_chroma, const Recipe *recipe)
{
  Picture *result = g_new0(Picture, 1);

  for (int c = 0; c < 4; c++) {
    if (picture->c[c].at)
      result->c[c] = resample(&picture->c[c], in, from_chroma && is_chroma(c), out, to_chroma, recipe);
    else
      result->c[c] = plane_new(result->c[0].width, result->c[0].height);
  }
  return result;
}

static Picture *signals_on_grid(const Picture *picture, const GstVideoInfo *in, const GstVideoInfo *out,
                                const Recipe *recipe, gboolean chroma)
{
  Picture *result = resample_all(picture, in, TRUE, out, chroma, recipe);

  run_steps(result, ALL_STEPS, in, out, recipe);
  return result;
}

/* The picture's size after the crop and the turn. */
static GstVideoRectangle size_before(const Recipe *recipe, const GstVideoInfo *in)
{
  GstVideoOrientationMethod direction = recipe->direction;
  gboolean quarter = direction == GST_VIDEO_ORIENTATION_90R || direction == GST_VIDEO_ORIENTATION_90L ||
                     direction >= GST_VIDEO_ORIENTATION_UL_LR;
  int width = recipe->source.w ? recipe->source.w : in->width,
      height = recipe->source.w ? recipe->source.h : in->height;

  return (GstVideoRectangle){.w = quarter ? height : width, .h = quarter ? width : height};
}

static GstVideoRectangle size_after(const Recipe *recipe, const GstVideoInfo *out)
{
  return recipe->target.w ? recipe->target : (GstVideoRectangle){.w = out->width, .h = out->height};
}

gboolean recipe_weighs(const Recipe *recipe, const GstVideoInfo *in, const GstVideoInfo *out)
{
  GstVideoRectangle before = size_before(recipe, in), after = size_after(recipe, out);

  return in->finfo->n_components > ALPHA && (out->finfo->n_components > ALPHA || recipe->background) &&
         (before.w != after.w || before.h != after.h);
}

/* An exponent of 1 multiplies the colours by their weight, and -1 divides them. */
static void weigh(Picture *picture, double exponent)
{
  for (int i = 0; i < picture->c[0].width * picture->c[0].height; i++)
    for (int c = 0; c < 3; c++)
      picture->c[c].at[i] *= pow(picture->c[ALPHA].at[i] + 0x1p-16, exponent);
}

/* The output's signals on its luma grid, where some steps may come before the scaling. */
static Picture *signals_by_pixels(const Picture *picture, const GstVideoInfo *in, const GstVideoInfo *out,
                                  const Recipe *recipe)
{
  GstVideoRectangle size = size_before(recipe, in), scaled = size_after(recipe, out);
  gboolean reduces = scaled.w * scaled.h < size.w * size.h, weighs = recipe_weighs(recipe, in, out);
  Steps before = TO_RGB | (recipe->remaps_gamma ? TO_LIGHT : reduces ? 0 : TO_LIGHT | FROM_LIGHT);
  gboolean is_subsampled = in->finfo->w_sub[1] > 0;
  Recipe first = *recipe, second = *recipe;
  GstVideoInfo upright = *out;

  if (!recipe->remaps_gamma && !weighs && reduces)
    return signals_on_grid(picture, in, out, recipe, FALSE);
  upright.width = size.w;
  upright.height = size.h;
  first.target = second.source = (GstVideoRectangle){0};
  second.direction = GST_VIDEO_ORIENTATION_IDENTITY;
  /* With no chroma to take up and no light to go through, the stored pixels are weighed, and filtered only once. */
  if (!is_subsampled && !(recipe_has_light(recipe) && before & TO_LIGHT)) {
    upright = *in;
    first = (Recipe){.bottom_field = recipe->bottom_field};
    second = *recipe;
  }
  g_autoptr(Picture) unscaled = resample_all(picture, in, TRUE, &upright, FALSE, &first);
  run_steps(unscaled, before, in, out, recipe);
  if (weighs)
    weigh(unscaled, 1);
  Picture *result = resample_all(unscaled, &upright, FALSE, out, FALSE, &second);
  if (weighs)
    weigh(result, -1);
  run_steps(result, ALL_STEPS & ~before, in, out, recipe);
  return result;
}

static gboolean is_border(const GstVideoInfo *out, int c, int x, int y, const Recipe *recipe)
{
  const GstVideoRectangle *target = &recipe->target;
  int factor = 1 << out->finfo->h_sub[c], column = x << out->finfo->w_sub[c], row = y * factor;

  if (out->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED)
    row = y / 2 * factor * 2 + y % 2;
  else if (out->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    row = 2 * row + recipe->bottom_field;
  return target->w &&
         (column < target->x || column >= target->x + target->w || row < target->y || row >= target->y + target->h);
}

static void quantise(Plane *to, const Plane *signals, const GstVideoInfo *out, int c, const Recipe *recipe)
{
  double border[4];
  Levels level = levels(out, c);

  split_argb(recipe->border, border);
  from_rgb(out, border);
  for (int y = 0; y < to->height; y++) {
    for (int x = 0; x < to->width; x++) {
      double code =
          level.offset + level.scale * (is_border(out, c, x, y, recipe) ? border[c] : *plane_at(signals, x, y));
      *plane_at(to, x, y) = CLAMP(code, 0, max_code(out, c));
    }
  }
}

static void lay_under(Picture *signals, const GstVideoInfo *out, const Picture *layer)
{
  for (int i = 0; i < signals->c[0].width * signals->c[0].height; i++) {
    double v[] = {signals->c[0].at[i], signals->c[1].at[i], signals->c[2].at[i]}, over = layer->c[ALPHA].at[i];
    double showing = (1 - over) * (out->finfo->n_components > ALPHA ? signals->c[ALPHA].at[i] : 1);
    if (over == 0)
      continue;
    to_rgb(out, v);
    for (int c = 0; c < 3; c++)
      v[c] = (layer->c[c].at[i] + v[c] * showing) / (over + showing);
    from_rgb(out, v);
    for (int c = 0; c < 4; c++)
      signals->c[c].at[i] = c == ALPHA ? over + showing : v[c];
  }
}

/* Gains make chroma of luma, so unless a scaler takes it from grid to grid, it goes up and down again. */
static gboolean mixes_unscaled(const Recipe *recipe, const GstVideoInfo *in, const GstVideoInfo *out)
{
  return recipe->grading && (recipe->grading->gains[0] != 0 || recipe->grading->matrix[0] != 0) &&
         in->width == out->width && in->height == out->height;
}

/* `whole_pixels` says that chroma is filtered down last, and not by the scaler. */
static Picture *convert(const Picture *picture, const GstVideoInfo *in, const GstVideoInfo *out, const Recipe *how,
                        gboolean whole_pixels)
{
  Picture *result = picture_new(out);
  gboolean by_pixels =
      recipe_has_light(how) || recipe_weighs(how, in, out) || how->background || mixes_unscaled(how, in, out);
  g_autoptr(Picture) on_luma =
      by_pixels ? signals_by_pixels(picture, in, out, how) : signals_on_grid(picture, in, out, how, FALSE);
  g_autoptr(Picture) on_chroma = NULL;
  Recipe down = {.source = how->target,
                 .target = how->target,
                 .bottom_field = how->bottom_field,
                 .skips_chroma = how->skips_chroma};

  if (how->layer)
    lay_under(on_luma, out, how->layer);
  by_pixels |= how->layer || whole_pixels;

  /* Light and alpha are not linear in the samples, so there the chroma is filtered down last. */
  if (GST_VIDEO_INFO_IS_YUV(out))
    on_chroma =
        by_pixels ? resample_all(on_luma, out, FALSE, out, TRUE, &down) : signals_on_grid(picture, in, out, how, TRUE);
  for (int c = 0; c < (int)out->finfo->n_components; c++)
    quantise(&result->c[c], &(on_chroma && is_chroma(c) ? on_chroma : on_luma)->c[c], out, c, how);
  return result;
}

Picture *reference_convert(const Picture *picture, const GstVideoInfo *in, const GstVideoInfo *out,
                           const Recipe *recipe)
{
  Recipe how = recipe ? *recipe : (Recipe){0};
  GstVideoInfo rgb;

  if (!is_mosaic_name(in->finfo->name))
    return convert(picture, in, out, &how, FALSE);
  g_autoptr(Picture) demosaiced = reference_demosaic(picture, in, how.source, &rgb);
  how.source = (GstVideoRectangle){0};
  return convert(demosaiced, &rgb, out, &how, TRUE);
}

/* Whether any pixel that sample (x, y) of component `c` is made from has an alpha below 1/16. */
static gboolean is_hidden(const Plane *alpha, const GstVideoInfo *out, int c, int x, int y)
{
  int across = 1 << out->finfo->w_sub[c], down = 1 << out->finfo->h_sub[c];
  int fields = out->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED ? 2 : 1;

  for (int dy = 1 - down; dy < down; dy++) {
    int row = CLAMP(y / fields * down + dy, 0, (alpha->height - 1 - y % fields) / fields) * fields + y % fields;
    for (int dx = 1 - across; dx < across; dx++)
      if (*plane_at(alpha, CLAMP(x * across + dx, 0, alpha->width - 1), MIN(row, alpha->height - 1)) < 1 / 16.0)
        return TRUE;
  }
  return FALSE;
}

/* Where weighted scaling leaves hardly any alpha, any colour is right. */
static void excuse_hidden(Picture *wanted, const Picture *got, const Picture *picture, const GstVideoInfo *in,
                          const GstVideoInfo *out, const Recipe *recipe)
{
  Plane alpha = resample(&picture->c[ALPHA], in, FALSE, out, FALSE, recipe);

  for (int i = 0; i < alpha.width * alpha.height; i++)
    alpha.at[i] /= max_code(in, ALPHA);
  for (int c = 0; c < 3; c++)
    for (int y = 0; y < wanted->c[c].height; y++)
      for (int x = 0; x < wanted->c[c].width; x++)
        if (is_hidden(&alpha, out, c, x, y) && !is_border(out, c, x, y, recipe))
          *plane_at(&wanted->c[c], x, y) = *plane_at(&got->c[c], x, y);
  g_free(alpha.at);
}

double reference_distance(const Picture *got, const Picture *picture, const GstVideoInfo *in, const GstVideoInfo *out,
                          const Recipe *recipe)
{
  g_autoptr(Picture) wanted = reference_convert(picture, in, out, recipe);
  Recipe other_way = *recipe;

  if (recipe_weighs(recipe, in, out))
    excuse_hidden(wanted, got, picture, in, out, recipe);
  if (recipe->nudge == 0)
    return picture_distance(got, wanted);
  other_way.nudge = -recipe->nudge;
  g_autoptr(Picture) other_end = reference_convert(picture, in, out, &other_way);
  return picture_distance_from_range(got, wanted, other_end);
}
