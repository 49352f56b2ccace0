/* How one frame gets to the device, or back. */
#pragma once

#include "copier.h"
#include "host-import.h"
#include "opencl/device/command-queue.h"
#include "plan/frame.h"
#include "slack.h"

typedef enum {
  GST_CLCSC_ROUTE_POOLED,     /* transferred from our pinned memory */
  GST_CLCSC_ROUTE_REGISTERED, /* transferred from other memory, which we pinned */
  GST_CLCSC_ROUTE_COPIED,     /* copied on the way, by us or by the driver */
  GST_CLCSC_ROUTE_IN_PLACE,
  GST_CLCSC_N_ROUTES,
} GstClcscRouteKind;

/* What the routes of one converter share. */
typedef struct {
  GstClcscContext *context;
  GstClcscAllocator *allocator;
  GstClcscImporter *importer;
  GstClcscCopier *copier;
  GstClcscSlack slack;
} GstClcscRouter;

/* Rows that are transferred with one command. */
typedef struct {
  guint8 *host;
  gsize host_pitch, device_offset, device_pitch, row_bytes, rows;
} GstClcscSpan;

/* Starts zeroed but for `input`, and is used for frame after frame. */
typedef struct {
  gboolean input;
  GstClcscRouteKind kind;
  cl_mem buffers[GST_VIDEO_MAX_PLANES]; /* where the kernel finds each plane */
  PlaneArguments planes[GST_VIDEO_MAX_PLANES];

  GstClcscHostBuffer host_buffers[GST_VIDEO_MAX_PLANES];
  GstClcscSpan spans[GST_VIDEO_MAX_PLANES];
  gint n_spans;
  gsize device_bytes;
  GstClcscDeviceBuffer device;
  GstMapInfo staging;
  gboolean staged;
  gboolean saves_cpu; /* rather than time */
} GstClcscRoute;

/* Chooses the route, and enqueues what must come before the kernel. */
gboolean gst_clcsc_route_begin(GstClcscRoute *route, const GstClcscRouter *router, const GstClcscFrame *frame,
                               GstClcscCommandQueue *queue, GError **error);

/* Enqueues what must come after the kernel, for output. */
gboolean gst_clcsc_route_return(GstClcscRoute *route, GstClcscCommandQueue *queue, GError **error);

/* Brings staged output to its frame, once the device has finished. */
void gst_clcsc_route_deliver(const GstClcscRoute *route, const GstClcscRouter *router);

/* Lets go of the frame. */
void gst_clcsc_route_end(GstClcscRoute *route);

void gst_clcsc_route_clear(GstClcscRoute *route);

const char *gst_clcsc_route_name(GstClcscRouteKind kind);
