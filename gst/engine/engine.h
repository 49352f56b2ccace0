/* Decides who converts, the device or the fallback, and sees every frame through. It lives from start to stop.
 *
 * One thread at a time configures, adjusts and submits. One thread at a time, which may be another, finishes jobs in
 * order. No job may be unfinished when the engine is configured or freed.
 */
#pragma once

#include "element/properties.h"
#include "plan/geometry.h"
#include "plan/plan.h"
#include "report.h"

typedef struct GstClcscEngine GstClcscEngine;
typedef struct GstClcscJob GstClcscJob;

/* Opens no device. */
GstClcscEngine *gst_clcsc_engine_new(const GstClcscDeviceSettings *device, GstClcscReport *report);
void gst_clcsc_engine_free(GstClcscEngine *engine);

/* Starts getting the kernels ready. `passthrough` says that there is nothing to convert. */
gboolean gst_clcsc_engine_configure(GstClcscEngine *engine, const GstVideoInfo *in, const GstVideoInfo *out,
                                    GstClcscOptions *options, gboolean passthrough, GError **error);

/* Applies other options to the jobs to come, if the same back end and kernels serve. Jobs may be unfinished. */
gboolean gst_clcsc_engine_adjust(GstClcscEngine *engine, GstClcscOptions *options);

/* The best memory for frames under the present configuration. Not a new reference. */
GstAllocator *gst_clcsc_engine_allocator(GstClcscEngine *engine);

gboolean gst_clcsc_engine_geometry(GstClcscEngine *engine, GstBuffer *input, GstClcscGeometry *geometry,
                                   GError **error);

/* Takes `output`, which must be writable, and references `input`. */
GstClcscJob *gst_clcsc_engine_submit(GstClcscEngine *engine, GstBuffer *input, GstBuffer *output,
                                     const GstClcscGeometry *geometry, GError **error);

/* Waits for the device, converts the frame again if the device failed, and frees the job. Returns the output, and sets
 * `route` if the device made it. */
GstBuffer *gst_clcsc_engine_finish(GstClcscEngine *engine, GstClcscJob *job, GstClcscRoute *route, GError **error);

/* Waits for the device, and frees the job. */
void gst_clcsc_engine_discard(GstClcscEngine *engine, GstClcscJob *job);
