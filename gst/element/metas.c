/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What refers to places in the picture, and so follows the crop, the turn, the scale and the borders: metas on their
 * way down, and navigation events on their way up. */
#include "element.h"

#include "image/colorimetry.h"
#include "picture-meta.h"

static gboolean survives_conversion(GType api)
{
  static const char *const harmless[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_ORIENTATION_STR,
                                         GST_META_TAG_VIDEO_SIZE_STR, NULL};
  const char *const *tags = gst_meta_api_type_get_tags(api);

  for (; tags && *tags; tags++)
    if (!g_strv_contains(harmless, *tags))
      return FALSE;
  return TRUE;
}

/* HDR10+ and its like describe light that a mapped frame no longer has. The meta is in GStreamer from 1.30, and no tag
 * says that it is about colour. */
static gboolean is_outdated_by_mapping(const GstVideoFilter *filter, GType api)
{
  return g_str_equal(g_type_name(api), "GstVideoHDRMetaAPI") &&
         gst_clcsc_kinds_differ(&filter->in_info.colorimetry, &filter->out_info.colorimetry);
}

/* The part of a region that is outside the crop is cut off, and a region with nothing left is dropped. */
static void move_region(const GstClcscGeometry *geometry, GstBuffer *output, const GstVideoRegionOfInterestMeta *region)
{
  GstVideoRectangle part = gst_clcsc_geometry_clip(geometry, region->x, region->y, region->w, region->h);

  if (part.w < (region->w > 0) || part.h < (region->h > 0))
    return;
  GstVideoRectangle place = gst_clcsc_geometry_map_area(geometry, &part);
  GstVideoRegionOfInterestMeta *moved = gst_buffer_add_video_region_of_interest_meta_id(
      output, region->roi_type, (guint)place.x, (guint)place.y, (guint)place.w, (guint)place.h);
  moved->id = region->id;
  moved->parent_id = region->parent_id;
  for (const GList *node = region->params; node; node = node->next)
    gst_video_region_of_interest_meta_add_param(moved, gst_structure_copy(node->data));
}

#if GST_CHECK_VERSION(1, 28, 0)
/* GStreamer's matrix goes from the source's corner to the target's. */
static gboolean move_by_matrix(GstClcsc *self, GstBuffer *output, GstMeta *meta, GstBuffer *input)
{
  const GstClcscGeometry *geometry = &self->geometry;
  GstVideoFilter *filter = GST_VIDEO_FILTER(self);
  GstVideoMetaTransformMatrix transform;
  gdouble x[3], y[3]; /* of a step across, a step down, and the corner */

  gst_video_meta_transform_matrix_init(&transform, &filter->in_info, &geometry->source, &filter->out_info,
                                       &geometry->target);
  for (gint i = 0; i < 3; i++) {
    x[i] = geometry->source.x + (i == 0);
    y[i] = geometry->source.y + (i == 1);
    gst_clcsc_geometry_map_point(geometry, &x[i], &y[i]);
  }
  for (gint i = 0; i < 3; i++) {
    transform.matrix[0][i] = (gfloat)(x[i] - (i < 2 ? x[2] : geometry->target.x));
    transform.matrix[1][i] = (gfloat)(y[i] - (i < 2 ? y[2] : geometry->target.y));
  }
  return meta->info->transform_func(output, meta, input, gst_video_meta_transform_matrix_get_quark(), &transform);
}
#else
#define move_by_matrix(self, output, meta, input) FALSE
#endif

/* The older transform knows only the frames' sizes. A meta that cannot follow a turn, a crop or borders is dropped,
 * rather than point elsewhere. */
static void move_meta(GstClcsc *self, GstBuffer *output, GstMeta *meta, GstBuffer *input)
{
  GstVideoInfo *in = &GST_VIDEO_FILTER(self)->in_info, *out = &GST_VIDEO_FILTER(self)->out_info;
  GstClcscGeometry only_scales = {{0, 0, in->width, in->height}, {0, 0, out->width, out->height}};

  if (!move_by_matrix(self, output, meta, input) && gst_clcsc_geometry_equal(&self->geometry, &only_scales))
    meta->info->transform_func(output, meta, input, gst_video_meta_transform_scale_get_quark(),
                               &(GstVideoMetaTransform){in, out});
}

static gboolean has_tag(GType api, const char *tag)
{
  return gst_meta_api_type_has_tag(api, g_quark_from_static_string(tag));
}

static gboolean transform_meta(GstBaseTransform *transform, GstBuffer *output, GstMeta *meta, GstBuffer *input)
{
  GstClcsc *self = GST_CLCSC(transform);
  GType api = meta->info->api;
  gboolean must_move = has_tag(api, GST_META_TAG_VIDEO_SIZE_STR) ||
                       (has_tag(api, GST_META_TAG_VIDEO_ORIENTATION_STR) && gst_clcsc_turn_moves(&self->geometry.turn));

  if (!survives_conversion(api) || is_outdated_by_mapping(GST_VIDEO_FILTER(self), api))
    return FALSE;
  if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE && gst_clcsc_blends(self))
    return FALSE;
  if (!gst_clcsc_options_move_picture(self->in_use))
    return TRUE;
  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
    move_region(&self->geometry, output, (const GstVideoRegionOfInterestMeta *)meta);
  else if (api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE)
    gst_clcsc_move_overlays(&self->moved_overlays, &self->geometry, output,
                            ((GstVideoOverlayCompositionMeta *)meta)->overlay);
  else if (!must_move)
    return TRUE;
  else if (api != GST_VIDEO_CROP_META_API_TYPE && !gst_clcsc_meta_is_picture(meta) && meta->info->transform_func)
    move_meta(self, output, meta, input);
  return FALSE;
}

GstEvent *gst_clcsc_map_navigation(GstClcsc *self, GstEvent *event)
{
  gdouble x, y;

  if (self->resizes && gst_navigation_event_get_coordinates(event, &x, &y)) {
    GST_OBJECT_LOCK(self);
    GstClcscGeometry geometry = self->geometry;
    /* Upstream counts from the corner of its crop meta: whoever cropped adds the offset. */
    geometry.source.x -= (gint)self->upstream_x;
    geometry.source.y -= (gint)self->upstream_y;
    GST_OBJECT_UNLOCK(self);

    if (geometry.target.w > 0) {
      gst_clcsc_geometry_unmap_point(&geometry, &x, &y);
      event = gst_event_make_writable(event);
      gst_navigation_event_set_coordinates(event, x, y);
    }
  }
  return event;
}

void gst_clcsc_metas_class_init(GstClcscClass *klass)
{
  GST_BASE_TRANSFORM_CLASS(klass)->transform_meta = transform_meta;
}
