/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "objects.h"

#include <dlfcn.h>

/* GStreamer has this from 1.24 on. It is found by name, because the plugin may have been built with an older one. */
#define ANALYTICS_LIBRARY "libgstanalytics-1.0.so.0"
#define ANALYTICS_META "GstAnalyticsRelationMetaAPI"

/* A GstAnalyticsMtd. */
typedef struct {
  guint id;
  GstMeta *meta;
} Detection;

typedef struct {
  guintptr (*detection_type)(void);
  gboolean (*iterate)(GstMeta *meta, gpointer *state, guintptr type, Detection *next);
  gboolean (*get_location)(const Detection *detection, gint *x, gint *y, gint *width, gint *height, gfloat *confidence);
} Analytics;

/* Whoever attached such a meta has loaded the library. */
static gpointer find_analytics(gpointer data)
{
  Analytics *analytics = data;
  void *library = dlopen(ANALYTICS_LIBRARY, RTLD_LAZY | RTLD_NOLOAD);

  *(void **)&analytics->detection_type = dlsym(library, "gst_analytics_od_mtd_get_mtd_type");
  *(void **)&analytics->iterate = dlsym(library, "gst_analytics_relation_meta_iterate");
  *(void **)&analytics->get_location = dlsym(library, "gst_analytics_od_mtd_get_location");
  return analytics->detection_type && analytics->iterate && analytics->get_location ? analytics : NULL;
}

static gboolean is_among(const GstClcscBox *box, const GArray *boxes, guint count)
{
  for (guint i = 0; i < count; i++) {
    const GstClcscBox *other = &g_array_index(boxes, GstClcscBox, i);
    if (other->x == box->x && other->y == box->y && other->width == box->width && other->height == box->height)
      return TRUE;
  }
  return FALSE;
}

/* Some detectors mark each object in both ways, so one that repeats a region of interest is left out. */
static void add_detections(GArray *boxes, guint n_regions, GstMeta *meta)
{
  static GOnce once = G_ONCE_INIT;
  static Analytics functions;
  const Analytics *analytics = g_once(&once, find_analytics, &functions);
  gpointer state = NULL;
  Detection detection;

  while (analytics && analytics->iterate(meta, &state, analytics->detection_type(), &detection)) {
    gint x, y, width, height;
    if (!analytics->get_location(&detection, &x, &y, &width, &height, &(gfloat){0}))
      continue;
    GstClcscBox box = {x, y, width, height, (gint)detection.id};
    if (!is_among(&box, boxes, n_regions))
      g_array_append_val(boxes, box);
  }
}

GArray *gst_clcsc_boxes_of(GstBuffer *buffer)
{
  GArray *boxes = g_array_new(FALSE, FALSE, sizeof(GstClcscBox));
  GType analytics = g_type_from_name(ANALYTICS_META);
  gpointer state = NULL;
  GstMeta *meta;

  while ((meta = gst_buffer_iterate_meta_filtered(buffer, &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    const GstVideoRegionOfInterestMeta *region = (const GstVideoRegionOfInterestMeta *)meta;
    /* The corner is unsigned, but detectors store one that is left of the frame, or above it, all the same. */
    GstClcscBox box = {(gint)region->x, (gint)region->y, region->w, region->h, region->id};
    g_array_append_val(boxes, box);
  }
  guint n_regions = boxes->len;
  for (state = NULL; analytics && (meta = gst_buffer_iterate_meta_filtered(buffer, &state, analytics));)
    add_detections(boxes, n_regions, meta);
  return boxes;
}

GArray *gst_clcsc_objects_in(const GArray *boxes, const GstClcscGeometry *whole, const GstVideoInfo *in,
                             const GstVideoInfo *out, const GstClcscOptions *options, gint batch_size)
{
  GArray *objects = g_array_sized_new(FALSE, TRUE, sizeof(GstClcscObject), boxes->len);

  for (guint i = 0; i < boxes->len; i++) {
    const GstClcscBox *box = &g_array_index(boxes, GstClcscBox, i);
    GstVideoRectangle part = gst_clcsc_geometry_clip(whole, box->x, box->y, box->width, box->height);
    if (part.w <= 0 || part.h <= 0)
      continue;
    GstClcscObject object = {gst_clcsc_geometry_of_part(whole, &part, in, out, options), box->id};
    g_array_append_val(objects, object);
  }
  return g_array_set_size(objects, (guint)(gst_clcsc_divide_up((gint)objects->len, batch_size) * batch_size));
}
