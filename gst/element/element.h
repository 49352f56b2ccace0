/* The elements clcsc and clcscscale. The class is put together from element.c, streaming.c, converting.c, allocation.c
 * and metas.c. */
#pragma once

#include "engine/engine.h"
#include "output-task.h"
#include "properties.h"
#include "qos.h"
#include <gst/video/gstvideofilter.h>

typedef struct {
  GstVideoFilter parent;
  GstClcscReport report;
  GstClcscOutputTask *task;

  /* Under the object lock. */
  GstClcscSettings settings;
  GstClcscOptions *latest;   /* a copy of `settings` for frames to hold; NULL after a change */
  GstClcscGeometry geometry; /* of the latest frame; whoever starts frames writes it, and reads it unlocked */
  GstClcscQos qos;

  /* The streaming thread's. */
  guint max_in_flight, frames_received;
  gboolean discont;

  /* These belong to whoever starts frames: the streaming thread, or the output task while it is closed. */
  GstClcscEngine *engine; /* NULL while the element is stopped */
  GstClcscOptions *in_use;
  gboolean can_convert; /* the caps' memory is such that we can read and write it */
} GstClcsc;

typedef struct {
  GstVideoFilterClass parent;
  gboolean scales;
} GstClcscClass;

GType gst_clcsc_get_type(void);
GType gst_clcsc_scale_get_type(void);

#define GST_CLCSC(object) ((GstClcsc *)(object))

static inline gboolean gst_clcsc_scales(gpointer self)
{
  return ((const GstClcscClass *)G_OBJECT_GET_CLASS(self))->scales;
}

/* The implementation that we override. */
GstBaseTransformClass *gst_clcsc_inherited(void);

/* A reference to the properties' present values, as they apply to `buffer`, which may be NULL. */
GstClcscOptions *gst_clcsc_latest_options(GstClcsc *self, GstBuffer *buffer);

/* Applies `options`, if that can be done with frames in flight. */
gboolean gst_clcsc_adjust(GstClcsc *self, GstClcscOptions *options);

/* Applies them in any case. If that takes more than adjusting, `negotiated` is FALSE until the caps are set again. */
void gst_clcsc_use_options(GstClcsc *self, GstClcscOptions *options);
void gst_clcsc_use_latest_options(GstClcsc *self);

/* Configures for the caps and the options in use. Nothing may be in flight. Posts its own errors. */
gboolean gst_clcsc_set_caps(GstBaseTransform *transform, GstCaps *in_caps, GstCaps *out_caps);

/* Takes the event, and agrees on caps and a pool with downstream. Nothing may be in flight. */
gboolean gst_clcsc_negotiate(GstClcsc *self, GstEvent *caps_event);

/* The same for the present input caps, if downstream has asked for that. */
gboolean gst_clcsc_renegotiate_if_asked(GstClcsc *self);

/* Takes `buffer` from the sink pad, and sees to it that it leaves the source pad, now or later. */
GstFlowReturn gst_clcsc_convert(GstClcsc *self, GstBuffer *buffer, gboolean discont);

/* `flow`, or GST_FLOW_FLUSHING if a flush is what caused the failure. */
GstFlowReturn gst_clcsc_unless_flushing(GstClcsc *self, GstFlowReturn flow);

/* Takes a navigation event from downstream, and returns it with upstream's coordinates. */
GstEvent *gst_clcsc_map_navigation(GstClcsc *self, GstEvent *event);

void gst_clcsc_streaming_class_init(GstClcscClass *klass);
void gst_clcsc_streaming_init(GstClcsc *self);
void gst_clcsc_streaming_start(GstClcsc *self);
void gst_clcsc_converting_init(GstClcsc *self);
void gst_clcsc_allocation_class_init(GstClcscClass *klass);
void gst_clcsc_metas_class_init(GstClcscClass *klass);
