/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes the graph for each job, and chooses a back end for it: the device, or else the back end in C, which is the
 * fallback. That gets the jobs when the device fails, would keep a live stream waiting, or lacks an option. The engine
 * lives from start to stop.
 *
 * One thread at a time. Jobs are finished in order, and no job may be unfinished when the engine is configured or
 * freed.
 */
#pragma once

#include "report.h"

typedef struct GstClcscEngine GstClcscEngine;

/* Takes `device`. Unless the engine `may_fall_back`, what the device cannot do is an error. */
GstClcscEngine *gst_clcsc_engine_new(GstClcscBackend *device, gboolean may_fall_back, GstClcscReport *report);
void gst_clcsc_engine_free(GstClcscEngine *engine);

/* For a stream with frames in CUDA memory. It has no effect once the device has been opened. */
void gst_clcsc_engine_prefer_card(GstClcscEngine *engine, const GstClcscUuid *card);

/* What the frames to come are likely to need. */
typedef struct {
  gboolean passes_through;   /* nothing */
  GstClcscStoredSize stored; /* all zero unless they are to be deinterlaced */
} GstClcscOutlook;

/* Starts getting a back end ready for the likeliest frames. */
gboolean gst_clcsc_engine_configure(GstClcscEngine *engine, const GstVideoInfo *in, const GstVideoInfo *out,
                                    GstClcscOptions *options, GstClcscOutlook outlook, GError **error);

/* The best memory for frames under the present configuration. Not a new reference. */
GstAllocator *gst_clcsc_engine_allocator(GstClcscEngine *engine);

/* The same for frames that are to be converted in a way that is not known yet. It opens the device. A failure to do so
 * is left for configuring to report. */
GstAllocator *gst_clcsc_engine_open(GstClcscEngine *engine);

/* The memory for output that is to stay on the device: ordinary memory, unless there is one. Not a new reference. */
GstAllocator *gst_clcsc_engine_resident_allocator(GstClcscEngine *engine);

/* Whether the host's frames are as good as on the device: it shares their memory, or there is none. It opens that. */
gboolean gst_clcsc_engine_works_in_host_memory(GstClcscEngine *engine);

/* Takes `output`, which must be writable. The job needs its input, options, geometry and any fields. */
gboolean gst_clcsc_engine_submit(GstClcscEngine *engine, GstClcscJob *job, GstBuffer *output, GError **error);

/* Waits for the device, converts the frame again if the device failed, and returns the output. Output that waits by
 * itself is *handed on* at once, and the engine keeps the rest of the job until it is settled. */
GstBuffer *gst_clcsc_engine_finish(GstClcscEngine *engine, GstClcscJob *job, GError **error);

gboolean gst_clcsc_engine_has_handed_on(const GstClcscEngine *engine);

/* Waits for the job that was handed on, if there is one. Configuring and freeing do that too, but report no error. */
gboolean gst_clcsc_engine_settle(GstClcscEngine *engine, GError **error);

/* Waits for the device, which cannot be interrupted, and lets go of the output. For a job that has not been submitted
 * it does nothing, and `engine` may be NULL. */
void gst_clcsc_engine_cancel(GstClcscEngine *engine, GstClcscJob *job);
