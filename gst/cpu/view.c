/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "view.h"

#include "allocator.h"
#include "image/error.h"
#include <string.h>

/* GStreamer's packers may run this far past the end of a row. */
enum { OVERRUN_BYTES = 256 };

/* GStreamer reads and writes only the whole tiles of these formats, which would leave the last columns unwritten. */
static gboolean check_whole_tiles(const GstVideoInfo *info, GError **error)
{
  return !g_str_has_prefix(GST_VIDEO_INFO_NAME(info), "MT2110") || info->width % 16 == 0 ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "The width of %s must be a multiple of 16, and is %d",
                        GST_VIDEO_INFO_NAME(info), info->width);
}

/* GStreamer's packers crash on misaligned rows, and touch padding that a buffer may not have or own. They are trusted
 * with a frame only if it is aligned, and has an even size and no padding. */
static gboolean is_plain(const GstClcscFrame *frame, const GstVideoInfo *info)
{
  if (GST_VIDEO_FORMAT_INFO_IS_TILED(info->finfo))
    return TRUE;
  for (gint i = 0; i < frame->n_planes; i++)
    if ((guintptr)frame->planes[i].data % 8 || frame->planes[i].stride % 8 || frame->planes[i].stride < 0 ||
        frame->planes[i].row_bytes != (gsize)info->stride[i])
      return FALSE;
  return info->width % 8 == 0 && info->height % 4 == 0;
}

gboolean gst_clcsc_view_for_writing(GstClcscView *view, const GstClcscFrame *frame, const GstVideoInfo *info,
                                    GstAllocator *allocator, GError **error)
{
  gsize size = info->size + OVERRUN_BYTES;

  view->frame = (GstVideoFrame){.info = *info, .buffer = frame->buffer};
  if (frame->scan != GST_CLCSC_SCAN_PROGRESSIVE)
    view->frame.flags = GST_VIDEO_FRAME_FLAG_INTERLACED;
  if (!check_whole_tiles(info, error))
    return FALSE;
  if (!is_plain(frame, info)) {
    g_autoptr(GstBuffer) copy = gst_clcsc_buffer_new(allocator, size, error);
    if (!copy)
      return FALSE;
    if (!gst_buffer_map(copy, &view->map, GST_MAP_READWRITE))
      return gst_clcsc_fail_for_memory(error, size);
    memset(view->map.data, 0, size);
    view->copy = g_steal_pointer(&copy);
  }
  for (gint i = 0; i < frame->n_planes; i++) {
    view->frame.data[i] = view->copy ? view->map.data + info->offset[i] : frame->planes[i].data;
    view->frame.info.stride[i] = view->copy ? info->stride[i] : frame->planes[i].stride;
  }
  return TRUE;
}

static void copy_rows(const GstClcscView *view, const GstClcscFrame *frame, gboolean to_frame)
{
  for (gint i = 0; view->copy && i < frame->n_planes; i++) {
    const GstClcscPlane *plane = &frame->planes[i];
    for (gssize y = 0; y < plane->rows; y++) {
      guint8 *real = plane->data + y * plane->stride,
             *copy = (guint8 *)view->frame.data[i] + y * view->frame.info.stride[i];
      memcpy(to_frame ? real : copy, to_frame ? copy : real, plane->row_bytes);
    }
  }
}

gboolean gst_clcsc_view_for_reading(GstClcscView *view, const GstClcscFrame *frame, const GstVideoInfo *info,
                                    GstAllocator *allocator, GError **error)
{
  if (!gst_clcsc_view_for_writing(view, frame, info, allocator, error))
    return FALSE;
  copy_rows(view, frame, FALSE);
  return TRUE;
}

void gst_clcsc_view_write_back(const GstClcscView *view, const GstClcscFrame *frame)
{
  gsize size;
  gconstpointer palette = gst_video_format_get_palette(GST_VIDEO_FRAME_FORMAT(&view->frame), &size);

  copy_rows(view, frame, TRUE);
  /* Packing a palette format writes only the indices. */
  if (palette)
    memcpy(frame->planes[1].data, palette, MIN(size, frame->planes[1].row_bytes));
}

void gst_clcsc_view_clear(GstClcscView *view)
{
  if (view->copy)
    gst_buffer_unmap(view->copy, &view->map);
  gst_clear_buffer(&view->copy);
}
