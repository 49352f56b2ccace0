/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* zimg's scaler, with the bilinear filter that is clcsc's default. It takes only separate planes, so libyuv splits and
 * joins the rows as it asks for them, while they are in the cache. */
#include "peer.h"

#include <libyuv.h>
#include <zimg.h>

enum { ALIGNMENT = 64 };

/* A frame, and the planes that zimg sees in its place. */
typedef struct {
  const GstVideoFrame *frame;
  zimg_image_buffer buffer;
} Side;

typedef struct {
  zimg_filter_graph *graph;
  void *scratch;
  Side in, out;
} Scaler;

static void check(gboolean succeeded)
{
  if (!succeeded)
    g_error("zimg failed");
}

static zimg_image_format format_of(const GstVideoInfo *info)
{
  zimg_image_format format;

  zimg_image_format_default(&format, ZIMG_API_VERSION);
  format.width = (unsigned)info->width;
  format.height = (unsigned)info->height;
  format.pixel_type = ZIMG_PIXEL_BYTE;
  format.color_family = GST_VIDEO_INFO_IS_RGB(info) ? ZIMG_COLOR_RGB : ZIMG_COLOR_YUV;
  format.subsample_w = format.subsample_h = !GST_VIDEO_INFO_IS_RGB(info);
  return format;
}

static void *allocate(gsize size)
{
  return (void *)GST_ROUND_UP_N((guintptr)g_malloc(size + ALIGNMENT), (guintptr)ALIGNMENT);
}

static Side side_new(const GstVideoFrame *frame, unsigned rows)
{
  unsigned mask = zimg_select_buffer_mask(rows), height = (unsigned)frame->info.height;
  Side side = {frame, {ZIMG_API_VERSION}};

  for (int p = 0; p < 3; p++) {
    side.buffer.plane[p].stride = GST_ROUND_UP_N(frame->info.width, ALIGNMENT);
    side.buffer.plane[p].mask = mask;
    side.buffer.plane[p].data = allocate((gsize)side.buffer.plane[p].stride * (MIN(mask, height) + 1));
  }
  return side;
}

static Scaler *scaler_new(const Band *band)
{
  zimg_image_format in = format_of(&band->in.info), out = format_of(&band->out.info);
  zimg_graph_builder_params params;
  unsigned rows_in, rows_out;
  size_t scratch;

  zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
  params.resample_filter = params.resample_filter_uv = ZIMG_RESIZE_BILINEAR;
  params.cpu_type = ZIMG_CPU_AUTO_64B;
  zimg_filter_graph *graph = zimg_filter_graph_build(&in, &out, &params);
  check(graph != NULL);
  check(zimg_filter_graph_get_tmp_size(graph, &scratch) == ZIMG_ERROR_SUCCESS);
  check(zimg_filter_graph_get_input_buffering(graph, &rows_in) == ZIMG_ERROR_SUCCESS);
  check(zimg_filter_graph_get_output_buffering(graph, &rows_out) == ZIMG_ERROR_SUCCESS);
  Scaler scaler = {graph, allocate(scratch), side_new(&band->in, rows_in), side_new(&band->out, rows_out)};
  return g_memdup2(&scaler, sizeof scaler);
}

/* These give libyuv a place in one row, and a stride that it does not use. */
#define SEPARATE(p, y, x)                                                                                              \
  (guint8 *)side->buffer.plane[p].data + ((y)&side->buffer.plane[p].mask) * side->buffer.plane[p].stride + (x), 0
#define JOINED(p, y, x) (guint8 *)side->frame->data[p] + (gssize)(y)*side->frame->info.stride[p] + (x), 0

static int split(void *data, unsigned y, unsigned left, unsigned right)
{
  const Side *side = data;

  if (GST_VIDEO_INFO_IS_RGB(&side->frame->info))
    SplitARGBPlane(JOINED(0, y, (gsize)4 * left), SEPARATE(0, y, left), SEPARATE(1, y, left), SEPARATE(2, y, left),
                   NULL, 0, (int)(right - left), 1);
  else
    SplitUVPlane(JOINED(1, y / 2, left), SEPARATE(1, y / 2, left / 2), SEPARATE(2, y / 2, left / 2),
                 (int)(right - left) / 2, 1);
  return 0;
}

static int join(void *data, unsigned y, unsigned left, unsigned right)
{
  const Side *side = data;

  if (GST_VIDEO_INFO_IS_RGB(&side->frame->info))
    MergeARGBPlane(SEPARATE(0, y, left), SEPARATE(1, y, left), SEPARATE(2, y, left), NULL, 0,
                   JOINED(0, y, (gsize)4 * left), (int)(right - left), 1);
  else
    MergeUVPlane(SEPARATE(1, y / 2, left / 2), SEPARATE(2, y / 2, left / 2), JOINED(1, y / 2, left),
                 (int)(right - left) / 2, 1);
  return 0;
}

static void use_luma_in_place(Side *side)
{
  if (GST_VIDEO_INFO_IS_RGB(&side->frame->info))
    return;
  side->buffer.plane[0].data = side->frame->data[0];
  side->buffer.plane[0].stride = side->frame->info.stride[0];
  side->buffer.plane[0].mask = ZIMG_BUFFER_MAX;
}

void convert_with_zimg(Band *band)
{
  Scaler *scaler = band->kept = band->kept ? band->kept : scaler_new(band);

  use_luma_in_place(&scaler->in);
  use_luma_in_place(&scaler->out);
  check(zimg_filter_graph_process(scaler->graph, (const zimg_image_buffer_const *)&scaler->in.buffer,
                                  &scaler->out.buffer, scaler->scratch, split, &scaler->in, join,
                                  &scaler->out) == ZIMG_ERROR_SUCCESS);
}
