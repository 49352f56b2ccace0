/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlay-picture.h"

#include "allocator.h"
#include "image/error.h"

static GstVideoInfo info_of(GstVideoFormat format, const GstVideoRectangle *size, GstVideoColorimetry colorimetry)
{
  GstVideoInfo info;

  gst_video_info_set_format(&info, format, 1, 1);
  info.width = size->w;
  info.height = size->h;
  info.colorimetry = colorimetry;
  if (GST_VIDEO_INFO_IS_RGB(&info)) {
    info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
    info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
  }
  return info;
}

/* To 16 bits, which leave room to undo a premultiplication. Limited range is deepened by a shift. */
static void deepen_row(guint16 *to, const guint8 *from, const GstVideoFormatInfo *format, gboolean premultiplied,
                       gssize width)
{
  gfloat step = GST_VIDEO_FORMAT_INFO_IS_RGB(format) ? 257 : 256;
  const guint offsets[] = {format->poffset[0], format->poffset[1], format->poffset[2],
                           format->poffset[GST_CLCSC_ALPHA]};

  for (gssize x = 0; x < width; x++, to += 4, from += 4) {
    guint8 alpha = from[offsets[GST_CLCSC_ALPHA]];
    gfloat gain = premultiplied && alpha > 0 && alpha < 255 ? step * 255 / (gfloat)alpha : step;
    to[0] = (guint16)(257 * alpha);
    for (gint c = 0; c < 3; c++)
      to[1 + c] = (guint16)MIN(gain * from[offsets[c]] + 0.5F, OVERLAY_WHITE);
  }
}

static gboolean deepen(const GstClcscFrame *deep, GstBuffer *pixels, const GstClcscOverlayRecipe *recipe,
                       GError **error)
{
  const GstVideoRectangle *kept = &recipe->geometry.source;
  GstVideoInfo info = info_of(gst_buffer_get_video_meta(pixels)->format, kept, recipe->colorimetry);
  GstClcscFrameNeeds needs = {&info, gst_clcsc_layout_of(info.finfo), kept->x + kept->w, kept->y + kept->h,
                              GST_CLCSC_SCAN_PROGRESSIVE};
  GstClcscFrame given;
  gboolean mapped =
      gst_clcsc_frame_init(&given, pixels, &needs, GST_MAP_READ, error) && gst_clcsc_frame_map(&given, error);

  if (mapped)
    gst_clcsc_frame_crop(&given, needs.layout, kept->x, kept->y);
  for (gssize y = 0; mapped && y < kept->h; y++)
    deepen_row((guint16 *)(deep->planes->data + y * deep->planes->stride),
               given.planes->data + y * given.planes->stride, info.finfo, recipe->premultiplied, kept->w);
  gst_clcsc_frame_clear(&given);
  return mapped;
}

static gboolean convert(GstClcscCpu *cpu, GstClcscFrame *made, GstBuffer *pixels, const GstClcscOverlayRecipe *recipe,
                        GError **error)
{
  /* GStreamer takes an overlay in YUV for BT.709's. */
  static const GstVideoColorimetry srgb = {GST_VIDEO_COLOR_RANGE_16_235, GST_VIDEO_COLOR_MATRIX_BT709,
                                           GST_VIDEO_TRANSFER_SRGB, GST_VIDEO_COLOR_PRIMARIES_BT709};
  const GstVideoMeta *meta = gst_buffer_get_video_meta(pixels);
  GstClcscFrameKind kind = {recipe->geometry, GST_CLCSC_SCAN_PROGRESSIVE};
  GstClcscOptions options = {.chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR,
                             .alpha_value = 1,
                             .sdr_white = recipe->sdr_white,
                             .method = GST_CLCSC_METHOD_BILINEAR2,
                             .sharpness = 1,
                             .n_threads = 1,
                             .n_threads_given = TRUE};
  gboolean is_yuv = meta->format == GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_YUV;
  GstVideoInfo in = info_of(is_yuv ? GST_VIDEO_FORMAT_AYUV64 : GST_VIDEO_FORMAT_ARGB64, &kind.geometry.source, srgb);
  GstVideoInfo out = info_of(GST_VIDEO_FORMAT_ARGB64, &kind.geometry.target, recipe->colorimetry);
  GstClcscFrame deep = {0};

  if (meta->width > GST_CLCSC_MAX_SIZE || meta->height > GST_CLCSC_MAX_SIZE)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "It is %ux%u, and no side may be above %d", meta->width,
                          meta->height, GST_CLCSC_MAX_SIZE);
  kind.geometry.source.x = kind.geometry.source.y = 0;
  g_autoptr(GstClcscGraph) graph = gst_clcsc_graph_new(&in, &out, &options, &kind, NULL, error);
  GstClcscPassRange all = {0, graph ? graph->passes.count : 0};
  gboolean done =
      graph && gst_clcsc_frame_allocate(&deep, &graph->passes.at[0].in, gst_clcsc_cpu_allocator(cpu), error) &&
      gst_clcsc_frame_allocate(made, &graph->passes.at[all.end - 1].out, gst_clcsc_cpu_allocator(cpu), error) &&
      deepen(&deep, pixels, recipe, error) && gst_clcsc_cpu_run(cpu, graph, all, NULL, &deep, made, error);
  gst_clcsc_frame_clear(&deep);
  return done;
}

GstClcscOverlayPicture *gst_clcsc_overlay_picture_make(GstClcscCpu *cpu, GstBuffer *pixels,
                                                       const GstClcscOverlayRecipe *recipe, GError **error)
{
  GstClcscOverlayPicture *picture = gst_clcsc_overlay_picture_new();

  if (convert(cpu, &picture->frame, pixels, recipe, error))
    return picture;
  g_prefix_error(error, "An overlay cannot be drawn. ");
  gst_clcsc_overlay_picture_unref(picture);
  return NULL;
}
