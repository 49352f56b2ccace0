/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes the overlays on a job's input ready for its output: cut, turned, scaled and converted. That is done in C, once
 * for as long as a rectangle stays the same. One thread at a time. */
#pragma once

#include "graph/job.h"

typedef struct GstClcscOverlayCache GstClcscOverlayCache;

GstClcscOverlayCache *gst_clcsc_overlay_cache_new(void);
void gst_clcsc_overlay_cache_free(GstClcscOverlayCache *cache);

/* The rectangles on the job's input that the crop leaves something of, from the lowest up. */
GPtrArray *gst_clcsc_job_list_rectangles(const GstClcscJob *job);

/* Makes those the job's overlays, for the pass of its graph that lays them. Fails with GST_CLCSC_ERROR_BUFFER. */
gboolean gst_clcsc_overlay_cache_prepare(GstClcscOverlayCache *cache, GstClcscJob *job, const GPtrArray *rectangles,
                                         GError **error);
