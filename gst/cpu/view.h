/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A frame as GStreamer's own code sees it: the real one where that is safe, or else a copy in the default layout. */
#pragma once

#include "image/frame.h"

/* Starts zeroed, and needs clearing even if opening it fails. */
typedef struct {
  GstVideoFrame frame;
  GstBuffer *copy;
  GstMapInfo map; /* of the copy */
} GstClcscView;

gboolean gst_clcsc_view_for_reading(GstClcscView *view, const GstClcscFrame *frame, const GstVideoInfo *info,
                                    GstAllocator *allocator, GError **error);
gboolean gst_clcsc_view_for_writing(GstClcscView *view, const GstClcscFrame *frame, const GstVideoInfo *info,
                                    GstAllocator *allocator, GError **error);

/* Brings what has been written to the real frame. */
void gst_clcsc_view_write_back(const GstClcscView *view, const GstClcscFrame *frame);

void gst_clcsc_view_clear(GstClcscView *view);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstClcscView, gst_clcsc_view_clear)
