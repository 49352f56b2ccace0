/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Shares a frame's work among the calling thread and those of a GstTaskPool. For one caller at a time. */
#pragma once

#include <gst/gst.h>

/* Starts zeroed. */
typedef struct {
  GstTaskPool *own_pool; /* for callers that bring none */
} GstClcscWorkers;

typedef void (*GstClcscWork)(gpointer data, gint index);

/* Calls `work` once for each index below `count`, and returns when all have returned. `threads` includes the caller's.
 * `pool` may be NULL. */
void gst_clcsc_workers_run(GstClcscWorkers *workers, GstTaskPool *pool, guint threads, GstClcscWork work, gpointer data,
                           gint count);

void gst_clcsc_workers_clear(GstClcscWorkers *workers);
