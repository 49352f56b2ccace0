/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Shares a frame's work among the calling thread and those of a GstTaskPool. For one caller at a time. */
#pragma once

#include "graph/options.h"

/* Starts zeroed. */
typedef struct {
  GstTaskPool *own_pool; /* for options that bring none */
} GstClcscWorkers;

/* The threads that `options` ask for, the caller's among them. */
guint gst_clcsc_workers_count(const GstClcscOptions *options);

typedef void (*GstClcscWork)(gpointer data, gint index);

/* Calls `work` once for each index below `count`, and returns when all have returned. */
void gst_clcsc_workers_run(GstClcscWorkers *workers, const GstClcscOptions *options, GstClcscWork work, gpointer data,
                           gint count);

void gst_clcsc_workers_clear(GstClcscWorkers *workers);
