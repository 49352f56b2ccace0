/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "fields.h"

#include "geometry.h"

GstClcscStoredFrame *gst_clcsc_stored_frame_new(GstBuffer *buffer, const GstVideoInfo *stream)
{
  GstClcscStoredFrame *frame = g_atomic_rc_box_new(GstClcscStoredFrame);
  const GstVideoCropMeta *crop = gst_clcsc_crop_meta_of(buffer);
  GstVideoInfo *info = &frame->info;

  *frame = (GstClcscStoredFrame){buffer, *stream, stream->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE};

  /* A crop that lies outside the frame is reported by the frame's own job. */
  if (crop) {
    info->width = (gint)MIN((guint64)crop->x + crop->width, GST_CLCSC_MAX_SIZE);
    info->height = (gint)MIN((guint64)crop->y + crop->height, GST_CLCSC_MAX_SIZE);
  }
  info->height = GST_VIDEO_INFO_FIELD_HEIGHT(info);
  info->interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  return frame;
}

static void clear_stored_frame(gpointer data)
{
  GstClcscStoredFrame *frame = data;

  gst_clcsc_on_device_clear(&frame->on_device);
  gst_clcsc_frame_clear(&frame->in_c);
  gst_buffer_unref(frame->buffer);
}

void gst_clcsc_stored_frame_unref(GstClcscStoredFrame *frame)
{
  g_atomic_rc_box_release_full(frame, clear_stored_frame);
}

gboolean gst_clcsc_stored_frame_describe(const GstClcscStoredFrame *stored, GstClcscFrame *frame, GError **error)
{
  const GstVideoInfo *info = &stored->info;
  GstClcscFrameNeeds needs = {info, gst_clcsc_layout_of(info->finfo), info->width, info->height,
                              GST_CLCSC_SCAN_PROGRESSIVE};

  return gst_clcsc_frame_init(frame, stored->buffer, &needs, GST_MAP_READ, error);
}

GstClcscFields gst_clcsc_fields_copy(const GstClcscFields *fields)
{
  for (gint i = 0; i < FIELDS_READ && fields->frames[i]; i++)
    g_atomic_rc_box_acquire(fields->frames[i]);
  return *fields;
}

void gst_clcsc_fields_clear(GstClcscFields *fields)
{
  for (gint i = 0; i < FIELDS_READ; i++)
    g_clear_pointer(&fields->frames[i], gst_clcsc_stored_frame_unref);
  *fields = (GstClcscFields){0};
}
