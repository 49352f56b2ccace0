/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The objects that a detector has marked on a frame. */
#pragma once

#include "graph/geometry.h"

/* In pixels of the stored frame. It may reach beyond that. */
typedef struct {
  gint64 x, y, width, height;
  gint id;
} GstClcscBox;

/* An array of GstClcscBox: the buffer's regions of interest, and then the detections in its analytics metas. */
GArray *gst_clcsc_boxes_of(GstBuffer *buffer);

/* An array of GstClcscObject, for the boxes that have a part inside the source of `whole`. Slots that are not used make
 * its length a multiple of `batch_size`. */
GArray *gst_clcsc_objects_in(const GArray *boxes, const GstClcscGeometry *whole, const GstVideoInfo *in,
                             const GstVideoInfo *out, const GstClcscOptions *options, gint batch_size);
