/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A wrong frame is no result, however fast it came. */
#include "benchmark.h"

#include "tests/support/deinterlace.h"
#include "tests/support/hdr.h"
#include "tests/support/reference.h"

/* Among millions of pixels of noise, some have a channel that is too sensitive for the plain bound on tone mapping.
 * docs/hdr.md lets its light be off by a thousandth of the pixel's largest, and this check by a twentieth of that. */
#define LEEWAY 0.00005

/* The second field of the last frame, which has no fields after it. */
static Picture *read_last_field(const Last *input, GstVideoInfo *info)
{
  g_autoptr(Picture) before = frame_read(input->frame_before, info), last = frame_read(input->frame, info);

  info->interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  return reference_deinterlace((const Picture *[]){before, last, last, NULL, NULL}, 1, info);
}

/* The text is grey and is not scaled, so its pixels are the layer's. Without any text, this is NULL. */
static Picture *read_subtitles(GstBuffer *frame, const GstVideoInfo *out)
{
  const GstVideoOverlayCompositionMeta *meta = gst_buffer_get_video_overlay_composition_meta(frame);
  GstVideoInfo info;
  guint width, height;
  int left, top;

  if (!meta)
    return NULL;
  GstVideoOverlayRectangle *rectangle = gst_video_overlay_composition_get_rectangle(meta->overlay, 0);
  gst_video_overlay_rectangle_get_render_rectangle(rectangle, &left, &top, &width, &height);
  gst_video_info_set_format(&info, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, width, height);
  g_autoptr(Picture) text = frame_read(
      gst_video_overlay_rectangle_get_pixels_argb(rectangle, GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA), &info);
  Picture *layer = g_new(Picture, 1);
  for (int c = 0; c < 4; c++) {
    layer->c[c] = plane_new(out->width, out->height);
    for (int y = 0; y < info.height; y++)
      for (int x = 0; x < info.width; x++)
        *plane_at(&layer->c[c], left + x, top + y) = *plane_at(&text->c[c], x, y) / 255;
  }
  return layer;
}

static gboolean verify_picture(const Last *last_input, const Last *last_output, const Scenario *scenario,
                               GError **error)
{
  g_autoptr(GstCaps) in_caps = gst_pad_get_current_caps(last_input->pad),
                     out_caps = gst_pad_get_current_caps(last_output->pad);
  GstVideoInfo in = info_of(in_caps), out = info_of(out_caps);
  int height = scenario->turns ? out.height : out.width * in.height / in.width;
  g_autoptr(Picture) subtitles = read_subtitles(last_input->frame, &out);
  Recipe recipe = {scenario_method(scenario),
                   .target = {0, (out.height - height) / 2, out.width, height},
                   .direction = scenario->turns ? GST_VIDEO_ORIENTATION_90R : GST_VIDEO_ORIENTATION_IDENTITY,
                   .border = 0xff000000,
                   .repeats_chroma = scenario->repeats_chroma,
                   .maps_hdr = scenario->maps_hdr,
                   .nudge = scenario->maps_hdr ? LEEWAY : 0,
                   .primaries = scenario->maps_hdr ? bt2020_to_bt709 : NULL,
                   .layer = subtitles,
                   .maps_gamut = scenario->is_linear,
                   .grading = scenario->grading};
  g_autoptr(Picture) input =
      scenario->deinterlaces ? read_last_field(last_input, &in) : frame_read(last_input->frame, &in);
  g_autoptr(Picture) got = frame_read(last_output->frame, &out);
  double distance = reference_distance(got, input, &in, &out, &recipe);
  gboolean dithered = out.finfo->depth[0] < in.finfo->depth[0];

  if (distance > (recipe_has_light(&recipe) ? 1 : TOLERANCE) + (dithered ? 0.5 : 0))
    g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "the output is wrong by %.2f code values", distance);
  return !*error;
}

static gboolean verify_tensor(const Last *last_input, const Last *last_output, const Scenario *scenario, GError **error)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(last_input->pad);
  GstVideoInfo in = info_of(caps);
  g_autoptr(Picture) input = frame_read(last_input->frame, &in);
  Shape shape = scenario_shape(scenario);
  double distance =
      tensor_distance(last_output->frame, &shape, MAX(scenario->objects - 1, 0), input, &in, &(Recipe){0});

  if (distance > FLOAT_TOLERANCE)
    g_set_error(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "the tensor is wrong by %.2f code values", distance);
  return !*error;
}

gboolean verify_output(const Last *input, const Last *output, const Scenario *scenario, GError **error)
{
  if (scenario->has_subtitles && !gst_buffer_get_video_overlay_composition_meta(input->frame)) {
    g_set_error_literal(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "textoverlay blended the subtitles itself");
    return FALSE;
  }
  return (scenario_makes_tensors(scenario) ? verify_tensor : verify_picture)(input, output, scenario, error);
}
