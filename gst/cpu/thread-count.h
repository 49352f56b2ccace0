/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How many threads convert a frame, the caller's among them. Where the options leave that open it starts at one, and
 * grows while frames take more than half their duration. */
#pragma once

#include "graph/options.h"

/* Starts zeroed. */
typedef struct {
  guint cores; /* that the process may use; 0 until that matters */
  guint added;
  GstClockTime slow_before; /* what the last frame took, if that was too long and it counts; otherwise 0 */
} GstClcscThreadCount;

guint gst_clcsc_thread_count_get(GstClcscThreadCount *count, const GstClcscOptions *options);

/* Tells it what a frame of the stream `info` has just taken. */
void gst_clcsc_thread_count_note_frame(GstClcscThreadCount *count, const GstClcscOptions *options,
                                       const GstVideoInfo *info, GstClockTime took);
