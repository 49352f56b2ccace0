/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tensors of one frame. A job writes them all into one buffer, which is cut up when it is finished. */
#pragma once

#include "graph/job.h"

/* How many boxes one job may take, so that a crowd does not need all its memory at once. It is whole batches. */
guint gst_clcsc_tensors_most_boxes(const GstVideoInfo *out, gint batch_size);

/* The size of the buffer for that many. There are few different ones, so that their memory is used again. */
gsize gst_clcsc_tensors_room(const GstVideoInfo *out, guint count);

/* Takes a job's output, and returns a list of its tensors. Each has a GstClcscTensorMeta. */
GstBufferList *gst_clcsc_tensors_cut(GstBuffer *output, const GstClcscJob *job, gsize tensor_bytes, gint batch_size);
