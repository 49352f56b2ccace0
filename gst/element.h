/* The elements clcsc and clcscscale. The class is put together from element.c, streaming.c, allocation.c and metas.c.
 */
#pragma once

#include "engine.h"
#include "queue.h"
#include <gst/video/gstvideofilter.h>

typedef struct {
  GstVideoFilter parent;
  GstClcscReport *report;
  GstClcscQueue *queue;

  /* Under the object lock. */
  GstClcscSettings settings;
  gboolean settings_changed;
  GstClcscGeometry geometry; /* of the latest frame; the streaming thread, which writes it, reads it unlocked */
  GQueue returned;           /* frames to convert again, because downstream stopped taking their caps */

  /* The streaming thread's. */
  GstClcscEngine *engine;
  guint max_in_flight;
  gboolean same_caps, applies_crops, discont;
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

/* Applies the present caps and properties. Nothing may be in flight. Posts its own errors. */
gboolean gst_clcsc_configure(GstClcsc *self);

void gst_clcsc_streaming_class_init(GstClcscClass *klass);
void gst_clcsc_streaming_init(GstClcsc *self);
void gst_clcsc_streaming_stop(GstClcsc *self);
void gst_clcsc_allocation_class_init(GstClcscClass *klass);
void gst_clcsc_metas_class_init(GstClcscClass *klass);
