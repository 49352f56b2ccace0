/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame, from the sink pad to the source pad. The element makes and frees it; one thread at a time works on it. */
#pragma once

#include "fields.h"
#include "graph.h"

/* How a frame reached a device, if it did. `stats` counts each but the first. */
typedef enum {
  GST_CLCSC_ROUTE_NONE,
  GST_CLCSC_ROUTE_POOLED,     /* transferred from our pinned memory */
  GST_CLCSC_ROUTE_REGISTERED, /* transferred from other memory, which we pinned */
  GST_CLCSC_ROUTE_COPIED,     /* copied on the way, by us or by the driver */
  GST_CLCSC_ROUTE_IN_PLACE,
  GST_CLCSC_ROUTE_RESIDENT, /* it was in the device's memory already */
  GST_CLCSC_ROUTE_ON_CPU,
  GST_CLCSC_N_ROUTES,
} GstClcscRoute;

typedef struct {
  /* The element's. */
  guint number; /* for the log */
  GstBuffer *input;
  GstClcscOptions *options; /* the properties that it is converted with */
  gboolean discont;
  gboolean passes_through;  /* or has no objects, and so becomes a gap */
  gboolean is_skipped;      /* it was made for a field that, after a renegotiation, makes no frame */
  gboolean live;            /* it should not wait for a compiler */
  gboolean must_negotiate;  /* downstream had asked for other caps when it arrived */
  gboolean may_overlap;     /* with the jobs around it, so that its own latency matters less */
  gboolean wants_own_input; /* it could be deferred if its input were in our memory */
  gsize bytes_to_spare;     /* what one thread can copy for it without holding the stream back */
  GstClcscGeometry geometry;
  GstClcscFields fields;
  gboolean blends; /* the overlays on its input are laid over the output */

  /* Also the element's, and NULL unless it makes tensors of objects. */
  GArray *boxes;   /* what the input's metas say */
  GArray *objects; /* a GstClcscObject for each slot of the output, which may be several tensors */

  /* The job queue's. */
  gboolean deferred; /* the call that brought it has returned */
  gboolean input_is_copy;

  /* The engine's, from when it is submitted until it is finished. After a renegotiation that happens again. */
  gboolean submitted;
  GstClcscGraph *graph;
  gboolean is_for_device; /* it took that graph */
  GstClcscFrame in, out;
  GstClcscFrame unpacked_in, unpacked_out; /* a device's, in the place of a frame whose format has no layout */
  GstClcscStoredFrame *arriving;           /* of the fields' frames, the one that `in` brings to the device; or NULL */
  GArray *overlays;                        /* of GstClcscOverlay; NULL unless any show */

  /* The back end's. */
  gpointer slot; /* what the job occupies there until it has been waited for, or NULL */
  GstClcscRoute route, output_route;
  gsize uploaded, downloaded; /* bytes of the frames */
  gboolean output_waits;      /* for the device by itself, so it can leave before the job has been waited for */
  GstMemory *staged_input;    /* a copy of the input's only memory, if one was wanted and made anyway; for the engine */
  gboolean output_lost;       /* to a device that timed out, and may still write to it */

  /* Why memory was not pinned, and why CUDA memory is not imported. Worth posting only if the device then works. */
  GError *pinning_failure;
  const GError *import_failure; /* it lasts until the back end is reset */
} GstClcscJob;

static inline gboolean gst_clcsc_job_deinterlaces(const GstClcscJob *job)
{
  return job->fields.frames[OWN_FIELD] != NULL;
}

/* Otherwise earlier jobs have brought all the fields that it reads to the device. */
static inline gboolean gst_clcsc_job_uploads(const GstClcscJob *job)
{
  return !gst_clcsc_job_deinterlaces(job) || job->arriving;
}

/* What the kernels read, or write. */
static inline GstClcscFrame *gst_clcsc_job_kernel_frame(GstClcscJob *job, gboolean input)
{
  if (input)
    return job->unpacked_in.buffer ? &job->unpacked_in : &job->in;
  return job->unpacked_out.buffer ? &job->unpacked_out : &job->out;
}
