/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "image.h"

#include "error.h"

/* A cache line, and enough for any vector. */
enum { ROW_ALIGNMENT = 64 };

GstClcscImage gst_clcsc_image_of(const GstVideoInfo *info, GstClcscScan scan)
{
  const GstClcscLayout *layout = gst_clcsc_layout_of(info->finfo);
  GstClcscImage image = {*info, layout ? *layout : (GstClcscLayout){info->finfo, .chroma_factor = {1, 1}},
                         gst_clcsc_siting_of(info), .scan = scan};

  gst_clcsc_image_resize(&image, info->width, info->height);
  return image;
}

void gst_clcsc_image_resize(GstClcscImage *image, gint width, gint height)
{
  image->info.width = width;
  image->info.height = height;
  image->rows[0] = gst_clcsc_scan_rows(image->scan, height, 1);
  image->rows[1] = gst_clcsc_scan_rows(image->scan, height, image->layout.chroma_factor[VERTICAL]);
}

gboolean gst_clcsc_image_set_format(GstClcscImage *image, GstVideoFormat format, gint width, gint height,
                                    GError **error)
{
  GstVideoInfo info = image->info;

  info.finfo = gst_video_format_get_info(format);
  if (!gst_clcsc_video_info_resize(&info, info.interlace_mode, width, height))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "A %dx%d %s frame would pass GStreamer's limit of 4 GiB",
                          width, height, gst_video_format_to_string(format));
  *image = gst_clcsc_image_of(&info, image->scan);
  return TRUE;
}

GstClcscImage gst_clcsc_image_turned(const GstClcscImage *image, const Turn *turn)
{
  GstClcscImage turned = *image;

  turned.layout = gst_clcsc_turn_layout(turn, &image->layout);
  turned.turn = *turn;
  if (turn->transposes)
    gst_clcsc_image_resize(&turned, image->info.height, image->info.width);
  return turned;
}

GstClcscImage gst_clcsc_image_unpacked(const GstClcscImage *image)
{
  const GstVideoFormatInfo *format = image->info.finfo, *unpacked = gst_video_format_get_info(format->unpack_format);
  GstClcscImage planes = *image;

  if (gst_clcsc_image_has_layout(image))
    return planes;
  /* Any other keeps its depth. In 16 bits its top bits would repeat, which is too much in limited range. */
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(format) || format->depth[0] > unpacked->bits)
    format = planes.info.finfo = unpacked;
  planes.layout = gst_clcsc_layout_of_planes(format, (gint)format->n_components, FALSE);
  planes.siting = gst_clcsc_siting_of(&planes.info);
  gst_clcsc_image_resize(&planes, image->info.width, image->info.height);
  return planes;
}

GstClcscGrid gst_clcsc_image_grid(const GstClcscImage *image, Axis axis, GstClcscField field)
{
  Axis stored = gst_clcsc_turn_axis(&image->turn, axis);
  GstClcscGrid grid = gst_clcsc_chroma_grid(&image->siting, stored, field);

  return (GstClcscGrid){grid.factor, image->turn.mirrors[stored] ? grid.factor - 1 - grid.phase : grid.phase};
}

gboolean gst_clcsc_images_share_grid(const GstClcscImage *a, const GstClcscImage *b, Axis axis)
{
  GstClcscGrid one = gst_clcsc_image_grid(a, axis, GST_CLCSC_FIELD_NONE);
  GstClcscGrid other = gst_clcsc_image_grid(b, axis, GST_CLCSC_FIELD_NONE);

  return one.factor == other.factor && one.phase == other.phase;
}

gsize gst_clcsc_image_lay_out(const GstClcscImage *image, GstClcscPlane planes[GST_VIDEO_MAX_PLANES],
                              gsize offsets[GST_VIDEO_MAX_PLANES])
{
  gsize size = 0;

  for (gint i = 0; i < image->layout.n_planes; i++) {
    gsize bytes = gst_clcsc_layout_row_bytes(&image->layout, i, image->info.width);
    planes[i] = (GstClcscPlane){.stride = GST_ROUND_UP_N((gint)bytes, ROW_ALIGNMENT),
                                .rows = image->rows[gst_clcsc_layout_is_chroma_plane(&image->layout, i)],
                                .row_bytes = bytes};
    offsets[i] = size;
    size += (gsize)planes[i].stride * (gsize)planes[i].rows;
  }
  return size;
}

gsize gst_clcsc_image_bytes(const GstClcscImage *image)
{
  GstClcscPlane planes[GST_VIDEO_MAX_PLANES];
  gsize offsets[GST_VIDEO_MAX_PLANES];

  return gst_clcsc_image_lay_out(image, planes, offsets);
}
