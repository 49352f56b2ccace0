/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The element clcsc, from which the others derive. The class is put together from the files of this folder. */
#pragma once

#include "hold.h"
#include "image/tensor.h"
#include "negotiation.h"
#include "opencl/device/device.h"
#include "overlays.h"
#include "qos.h"
#include "stream/engine.h"
#include "stream/history.h"
#include "stream/job-queue.h"
#include <gst/video/gstvideofilter.h>

#define GST_CAT_DEFAULT gst_clcsc_debug
#define GST_CLCSC_AUTHORS "The clcsc authors"

typedef struct {
  /* Read when the element starts. */
  GstClcscChoice choice;
  gboolean pinned_memory, fallback;
  guint max_in_flight;
  GstClcscTensorShape tensor;

  char *lut_file;          /* written under both locks. The options have what it holds, while the element runs */
  GstClcscOptions options; /* read before the next frame */
} GstClcscProperties;

typedef struct {
  GMutex lock; /* held while a file is read; it comes before the object lock */
  gboolean is_read_at_once;
} GstClcscLutFile;

/* What the tags have said. */
typedef struct {
  char *stream_id;
  GstVideoOrientationMethod global, of_stream;
  gboolean stream_has_tag;
  GstCaps *caps; /* their memory or their fields may stand in the way of a turn; NULL until there are some */
  GstClcscDeinterlace deinterlace; /* the property, when that was last considered */
  gboolean sent_tag;               /* downstream has had a tag with an orientation */
  gboolean rewrites;               /* and is told that the picture is upright */
} GstClcscOrientation;

/* What the present caps say of deinterlacing. */
typedef struct {
  gboolean active, all_fields;
  GstClockTime delay;  /* 0 unless it is active */
  GstVideoInfo stream; /* the input as it comes. While it is active, GstVideoFilter's describes progressive frames */
} GstClcscDeinterlacing;

/* What the present caps say of overlays. */
typedef struct {
  gboolean arrive;             /* the input's caps have the feature */
  gboolean may_leave;          /* and so do the output's */
  gboolean refused;            /* but downstream has not taken them */
  gboolean would_pass_through; /* frames would, if there were none to draw */
} GstClcscBlending;

/* The size at which upstream is to draw for the whole input. All zero tells it to blend by itself. */
typedef struct {
  guint width, height;
} GstClcscCanvas;

typedef struct {
  gboolean follows;            /* upstream has overlays, and goes by this element's canvas */
  GstClcscCanvas told, latest; /* to upstream, and at the last frame */
} GstClcscOverlaySource;

/* What it takes to get the last frames out of an element that the application removes. */
typedef struct {
  GWeakRef former_peer; /* of the source pad */
  gint drains, pushes;  /* atomic; how many are under way */
  GQueue stragglers;    /* of GstSample; the pushing thread's */
} GstClcscRemoval;

/* Final to the world outside this plugin. */
#define GST_TYPE_CLCSC (gst_clcsc_get_type())
G_DECLARE_FINAL_TYPE(GstClcsc, gst_clcsc, GST, CLCSC, GstVideoFilter)

struct _GstClcsc {
  GstVideoFilter parent;
  gboolean resizes;           /* set once, by clcscscale */
  gboolean keeps_colour;      /* set once, by the stand-in for videoscale */
  gboolean makes_tensors;     /* set once, by clcsctensor */
  GstClcscTensorShape tensor; /* its properties, as they were when it started */
  GstClcscReport report;
  GstClcscJobQueue *jobs;
  GstClcscRemoval removal;
  GstClcscLutFile lut_file;

  /* Under the object lock. */
  GstClcscProperties properties;
  GstClcscOptions *latest;      /* a copy of the properties for jobs to hold; NULL after a change */
  GstClcscGeometry geometry;    /* of the latest job; whoever starts jobs writes it, and reads it unlocked */
  guint upstream_x, upstream_y; /* the corner of that job's crop meta */
  GstVideoOrientationMethod tagged_direction, auto_direction; /* what the tags say, and what `auto` can do about it */
  GstClcscQos qos;
  guint most_boxes;                    /* for one job, with the present caps */
  GstObject *cuda_context;             /* or NULL */
  GstClcscDeinterlacing deinterlacing; /* written and read as `geometry` is */
  GstClcscCanvas canvas;               /* for `geometry` */
  GstAllocator *frame_allocator;       /* the engine's best for the present caps, or NULL */

  /* The streaming thread's. */
  guint max_in_flight, frames_received;
  gboolean discont;
  gboolean input_is_stale; /* a callback has flushed the element since the latest buffer came */
  gboolean asked_upstream, upstream_is_live;
  GstClcscOrientation orientation;
  GstClcscHold hold;
  GstClcscOverlaySource overlay_source;
  GstClcscHistory history;
  GstClcscOptions *fed_options; /* the latest when the last buffer came, or NULL */
  gboolean is_being_removed;    /* so that jobs are made by a thread which must not push them */

  /* These belong to the thread whose turn it is in `jobs`, or to the streaming thread once it has drained them. */
  GstClcscTiming timing;
  GstClcscEngine *engine; /* NULL while the element is stopped */
  GstClcscOptions *in_use;
  GstClcscOffers offers;   /* what the present output caps were chosen from; its caps may be NULL */
  gboolean handed_on_late; /* the latest job had been deferred */
  GstClcscBlending blending;
  GstClcscMovedOverlays moved_overlays;
  GstClcscMemoryKind in_memory, out_memory;
  gboolean moves_memory; /* frames cannot pass through from the input's kind of memory to the output's */
  gboolean can_convert;  /* the caps' memory is such that we can read and write it */
};

#define GST_TYPE_CLCSC_SCALE (gst_clcsc_scale_get_type())
G_DECLARE_FINAL_TYPE(GstClcscScale, gst_clcsc_scale, GST, CLCSC_SCALE, GstClcsc)

struct _GstClcscScale {
  GstClcsc parent;
};

#define GST_TYPE_CLCSC_TENSOR (gst_clcsc_tensor_get_type())
G_DECLARE_FINAL_TYPE(GstClcscTensor, gst_clcsc_tensor, GST, CLCSC_TENSOR, GstClcscScale)

struct _GstClcscTensor {
  GstClcscScale parent;
};

GST_ELEMENT_REGISTER_DECLARE(clcsc)
GST_ELEMENT_REGISTER_DECLARE(clcscbayer)
GST_ELEMENT_REGISTER_DECLARE(clcscscale)
GST_ELEMENT_REGISTER_DECLARE(clcsctensor)

/* The implementation that we override. */
static inline GstBaseTransformClass *gst_clcsc_inherited(void)
{
  return g_type_class_peek(GST_TYPE_VIDEO_FILTER);
}

/* The one below that, which knows nothing of video. */
static inline GstBaseTransformClass *gst_clcsc_plain_transform(void)
{
  return g_type_class_peek(GST_TYPE_BASE_TRANSFORM);
}

/* A reference to the properties' present values, as they apply to `buffer`, which may be NULL. */
GstClcscOptions *gst_clcsc_latest_options(GstClcsc *self, GstBuffer *buffer);

/* Options say which lengths the element picked. This replaces those that are older than the last choice of caps. */
void gst_clcsc_update_picked_lengths(GstClcsc *self, GstClcscOptions **options);

/* Applies `options`, if that can be done with frames in flight. */
gboolean gst_clcsc_adjust(GstClcsc *self, GstClcscOptions *options);

/* Applies them in any case. If that takes more than adjusting, `negotiated` is FALSE until the caps are set again. */
void gst_clcsc_use_options(GstClcsc *self, GstClcscOptions *options);
void gst_clcsc_use_latest_options(GstClcsc *self);

/* Makes it the latest job's, or the likeliest for the next. `crop` is that job's meta, or NULL. */
void gst_clcsc_note_geometry(GstClcsc *self, const GstClcscGeometry *geometry, const GstVideoCropMeta *crop);

/* Makes the peak that the input's caps give a part of the latest options. */
void gst_clcsc_note_hdr_peak(GstClcsc *self, const GstCaps *caps);

/* Whether frames cannot pass through from one's kind of memory to the other's. It may open the device to find out. */
gboolean gst_clcsc_moves_memory(GstClcsc *self, const GstCaps *in_caps, const GstCaps *out_caps);

/* Configures for the caps and the options in use. Nothing may be in flight. Posts its own errors. */
gboolean gst_clcsc_set_caps(GstBaseTransform *transform, GstCaps *in_caps, GstCaps *out_caps);

/* Whether downstream takes anything that the input `caps` can become. */
gboolean gst_clcsc_downstream_takes(GstClcsc *self, GstCaps *caps);

/* The same for what they become when they are deinterlaced. */
gboolean gst_clcsc_downstream_takes_deinterlaced(GstClcsc *self, GstCaps *caps);

/* The output caps for the input `caps` if they were negotiated now, or NULL, and whether frames would pass through.
 * For tensors it is NULL: upstream's memory does not depend on them. */
GstCaps *gst_clcsc_guess_caps(GstClcsc *self, GstCaps *caps, gboolean *passthrough);

/* Answers upstream's allocation query while the caps are held, and so downstream has no pool for them. */
gboolean gst_clcsc_answer_allocation_early(GstClcsc *self, GstQuery *query);

/* Takes the event, and agrees on caps and a pool with downstream. Nothing may be in flight. */
gboolean gst_clcsc_negotiate(GstClcsc *self, GstEvent *caps_event);

/* The same for the present input caps, if downstream has asked for that. */
gboolean gst_clcsc_renegotiate_if_asked(GstClcsc *self);

/* Applies `options`, and negotiates if that or downstream calls for it. Nothing may be in flight. A failure is left for
 * the next job to find. */
void gst_clcsc_catch_up(GstClcsc *self, GstClcscOptions *options);

/* Takes `buffer` from the sink pad, and sees to it that it leaves the source pad, now or later. */
GstFlowReturn gst_clcsc_feed(GstClcsc *self, GstBuffer *buffer);

/* Does that to the fields which wait for their neighbours. If it `ends_run`, later ones are not mixed with them. */
GstFlowReturn gst_clcsc_feed_waiting_fields(GstClcsc *self, gboolean ends_run);

/* Drops them instead. The tags behind them are held. */
void gst_clcsc_feeding_flush(GstClcsc *self);

/* Takes `buffer`, and adds the job for it, or for the `fields` that it is the middle of. Those may be all zero. */
GstFlowReturn gst_clcsc_convert(GstClcsc *self, GstBuffer *buffer, const GstClcscFields *fields, gboolean discont);

/* Whether a buffer's memory stays as it is when the call that brought it has returned. */
gboolean gst_clcsc_outlasts_its_push(GstBuffer *buffer);

static inline gboolean gst_clcsc_blends(const GstClcsc *self)
{
  return self->blending.arrive && (!self->blending.may_leave || self->blending.refused);
}

/* The first goes by the caps, and the second then by downstream's answer to the allocation query. */
void gst_clcsc_blending_configure(GstClcsc *self, const GstCaps *in_caps, const GstCaps *out_caps);
void gst_clcsc_blending_decide(GstClcsc *self, GstQuery *answer);

GstClcscCanvas gst_clcsc_canvas_for(const GstVideoInfo *in, const GstClcscGeometry *geometry);
GstClcscCanvas gst_clcsc_blending_canvas(GstClcsc *self);

/* Adds the meta to upstream's allocation query, unless downstream's is there or upstream had better blend. */
void gst_clcsc_blending_offer(GstClcsc *self, GstQuery *query, GstClcscCanvas canvas);

/* Has upstream ask again if the canvas has changed. */
void gst_clcsc_blending_follow_canvas(GstClcsc *self);

/* For any thread. */
GstClcscDeinterlacing gst_clcsc_deinterlacing_now(GstClcsc *self);
gboolean gst_clcsc_deinterlacing_answer_latency(GstClcsc *self, GstQuery *query);

/* Decides for these caps, once GstVideoFilter has the input's. Returns the size of the frames that will be stored. */
GstClcscStoredSize gst_clcsc_deinterlacing_configure(GstClcsc *self, const GstCaps *in_caps, const GstCaps *out_caps);

gboolean gst_clcsc_field_makes_frame(const GstClcscFields *fields, const GstClcscDeinterlacing *deinterlacing);

/* The caps may have changed since a job was made. This gives it fields or takes them, and is FALSE if it is to be
 * skipped. */
gboolean gst_clcsc_deinterlacing_fit_job(GstClcsc *self, GstClcscJob *job);

/* Takes the buffer that a job has given, and returns what gst_clcsc_push() is to take. That is for
 * GstClcscJobCallbacks. */
GstMiniObject *gst_clcsc_output_of(GstClcsc *self, const GstClcscJob *job, GstBuffer *buffer);
GstFlowReturn gst_clcsc_push(gpointer element, GstMiniObject *output);

/* `flow`, or GST_FLOW_FLUSHING if a flush is what caused the failure. */
GstFlowReturn gst_clcsc_unless_flushing(GstClcsc *self, GstFlowReturn flow);

/* Whether the application may be about to relink: it has blocked a pad, or could take out a bin around the element. */
gboolean gst_clcsc_neighbours_may_change(GstClcsc *self);

gboolean gst_clcsc_neighbours_are_in_push(GstClcsc *self);
gboolean gst_clcsc_neighbours_want_renegotiation(GstClcsc *self);
GstFlowReturn gst_clcsc_neighbours_push(GstClcsc *self, GstBuffer *output);
GstFlowReturn gst_clcsc_neighbours_push_gap(GstClcsc *self, GstEvent *gap);

gboolean gst_clcsc_neighbours_pipeline_plays(GstClcsc *self);

/* `reason` goes on from "because downstream". */
void gst_clcsc_neighbours_warn_of_loss(GstClcsc *self, guint count, const char *reason);

/* For GstClcscJobCallbacks. */
gboolean gst_clcsc_neighbours_can_push(gpointer element);
void gst_clcsc_neighbours_note_kept(gpointer element);
void gst_clcsc_neighbours_note_lost(gpointer element, guint count, GstFlowReturn flow);

/* If either of the caps has CUDA memory, finds the context, and has the engine prefer its card. `out_caps` may be NULL.
 * That runs the application's code. If this stops the element, it fails without an error. */
gboolean gst_clcsc_cuda_prepare(GstClcsc *self, const GstCaps *in_caps, const GstCaps *out_caps, GError **error);

/* Of memory that can be imported, if GStreamer has that. NULL with no context, or for a format that CUDA lacks. */
GstBufferPool *gst_clcsc_cuda_pool_new(GstClcsc *self, GstPadDirection side, GstCaps *caps, guint least);

/* FALSE unless it asks for the CUDA context, and the element has one. */
gboolean gst_clcsc_cuda_answer_query(GstClcsc *self, GstQuery *query);
void gst_clcsc_cuda_note_context(GstClcsc *self, GstContext *context);
void gst_clcsc_cuda_release_context(GstClcsc *self);

/* Asks the application for a task pool, unless the element has one. */
void gst_clcsc_task_pool_request(GstClcsc *self);
void gst_clcsc_task_pool_note_context(GstClcsc *self, GstContext *context);

void gst_clcsc_orientation_reset(GstClcsc *self);

/* Whether video-direction is `auto`. */
gboolean gst_clcsc_orientation_follows_tags(GstClcsc *self);

/* Returns whether it is another stream than the last. */
gboolean gst_clcsc_orientation_start_stream(GstClcsc *self, GstEvent *event);
void gst_clcsc_orientation_note_caps(GstClcsc *self, GstCaps *caps);
void gst_clcsc_orientation_note_tags(GstClcsc *self, GstEvent *event);

/* Takes a tag event that has been noted, and returns the one for downstream. */
GstEvent *gst_clcsc_orientation_rewrite_tags(GstClcsc *self, GstEvent *event);

/* Sends the tags again if the element has begun or ceased to follow them. */
void gst_clcsc_orientation_follow_property(GstClcsc *self);

/* A quarter turn of interlaced frames may have become possible, or ceased to be. */
void gst_clcsc_orientation_follow_deinterlacing(GstClcsc *self);

/* Takes a navigation event from downstream, and returns it with upstream's coordinates. */
GstEvent *gst_clcsc_map_navigation(GstClcsc *self, GstEvent *event);

/* Both post their own complaints. The second reads the file at the start, and lets go of the LUT at the stop. */
void gst_clcsc_lut_file_set(GstClcsc *self, const char *path);
gboolean gst_clcsc_lut_file_set_started(GstClcsc *self, gboolean started);

/* Gives the properties that only matter to colour their defaults again. */
void gst_clcsc_properties_reset_colour(GstClcscOptions *options);

void gst_clcsc_properties_init(GstClcscProperties *properties);
void gst_clcsc_properties_init_for_scaler(GstClcscProperties *properties);
void gst_clcsc_properties_init_for_tensors(GstClcscProperties *properties);
void gst_clcsc_properties_install(GObjectClass *klass);
void gst_clcsc_properties_install_for_scaler(GObjectClass *klass);
void gst_clcsc_properties_install_for_tensors(GObjectClass *klass);
void gst_clcsc_offers_class_init(GstClcscClass *klass);
void gst_clcsc_streaming_class_init(GstClcscClass *klass);
void gst_clcsc_streaming_init(GstClcsc *self);
void gst_clcsc_streaming_start(GstClcsc *self);
void gst_clcsc_converting_init(GstClcsc *self);
void gst_clcsc_removal_class_init(GstClcscClass *klass);
void gst_clcsc_removal_init(GstClcsc *self);
void gst_clcsc_allocation_class_init(GstClcscClass *klass);
void gst_clcsc_metas_class_init(GstClcscClass *klass);
