/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pools that frames come from, upstream and for output. */
#include "element.h"

static gboolean propose_pool(GstClcsc *self, GstQuery *query)
{
  GstAllocator *allocator = gst_clcsc_engine_allocator(self->engine);
  GstAllocationParams params = {.align = 15};
  g_autoptr(GstBufferPool) pool = NULL;
  GstVideoInfo info;
  GstCaps *caps;
  gboolean needs_pool;

  gst_query_parse_allocation(query, &caps, &needs_pool);
  if (!caps || !gst_video_info_from_caps(&info, caps))
    return FALSE;
  if (needs_pool) {
    pool = gst_video_buffer_pool_new();
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps, (guint)info.size, self->max_in_flight, 0);
    gst_buffer_pool_config_set_allocator(config, allocator, &params);
    if (!gst_buffer_pool_set_config(pool, config))
      return FALSE;
  }
  gst_query_add_allocation_pool(query, pool, (guint)info.size, self->max_in_flight, 0);
  gst_query_add_allocation_param(query, allocator, &params);
  return TRUE;
}

static gboolean propose_allocation(GstBaseTransform *transform, GstQuery *decided, GstQuery *query)
{
  /* Skips GstVideoFilter, which would propose a pool of its own. */
  GstBaseTransformClass *base = g_type_class_peek(GST_TYPE_BASE_TRANSFORM);

  if (!base->propose_allocation(transform, decided, query) || !GST_CLCSC(transform)->engine)
    return FALSE;
  if (!decided)
    return TRUE;
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
  if (GST_CLCSC(transform)->resizes)
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  return propose_pool(GST_CLCSC(transform), query);
}

/* Downstream's pool and allocator stand. Ours fills in where it has no opinion about memory. */
static void choose_allocator(GstClcsc *self, GstQuery *query, GstBufferPool *pool)
{
  g_autoptr(GstAllocator) theirs = NULL;
  GstAllocationParams params = {0};
  gboolean has_params = gst_query_get_n_allocation_params(query) > 0;

  if (has_params)
    gst_query_parse_nth_allocation_param(query, 0, &theirs, &params);
  if (theirs || (pool && G_OBJECT_TYPE(pool) != GST_TYPE_VIDEO_BUFFER_POOL))
    return;
  if (has_params)
    gst_query_set_nth_allocation_param(query, 0, gst_clcsc_engine_allocator(self->engine), &params);
  else
    gst_query_add_allocation_param(query, gst_clcsc_engine_allocator(self->engine), &params);
}

static gboolean decide_allocation(GstBaseTransform *transform, GstQuery *query)
{
  GstClcsc *self = GST_CLCSC(transform);
  g_autoptr(GstBufferPool) pool = NULL;
  guint size, least, most;

  /* The query ran the application's probes, which may have stopped the element. */
  if (!self->engine)
    return FALSE;
  if (gst_query_get_n_allocation_pools(query) == 0)
    gst_query_add_allocation_pool(query, NULL, 0, 0, 0);
  gst_query_parse_nth_allocation_pool(query, 0, &pool, &size, &least, &most);
  gst_query_set_nth_allocation_pool(query, 0, pool, MAX(size, (guint)GST_VIDEO_FILTER(self)->out_info.size), least,
                                    most);
  choose_allocator(self, query, pool);
  return gst_clcsc_inherited()->decide_allocation(transform, query);
}

/* A crop left to downstream would need pixels that our output does not have. */
static gboolean filter_meta(GstBaseTransform *transform, GstQuery *query, GType api, const GstStructure *params)
{
  return api != GST_VIDEO_CROP_META_API_TYPE;
}

void gst_clcsc_allocation_class_init(GstClcscClass *klass)
{
  GST_BASE_TRANSFORM_CLASS(klass)->propose_allocation = propose_allocation;
  GST_BASE_TRANSFORM_CLASS(klass)->decide_allocation = decide_allocation;
  GST_BASE_TRANSFORM_CLASS(klass)->filter_meta = filter_meta;
}
