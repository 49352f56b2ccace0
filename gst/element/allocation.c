/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pools that frames come from, upstream and for output. */
#include "element.h"

#include "field-caps.h"
#include "image/bayer.h"

static guint pool_size(GstBufferPool *pool)
{
  g_autoptr(GstStructure) config = gst_buffer_pool_get_config(pool);
  guint size = 0;

  gst_buffer_pool_config_get_params(config, NULL, &size, NULL, NULL);
  return size;
}

/* Without a context, upstream is left to a pool of its own. */
static gboolean propose_cuda_pool(GstClcsc *self, GstQuery *query, GstCaps *caps, guint least)
{
  g_autoptr(GstBufferPool) pool = gst_clcsc_cuda_pool_new(self, GST_PAD_SINK, caps, least);

  if (pool)
    gst_query_add_allocation_pool(query, pool, pool_size(pool), least, 0);
  return TRUE;
}

static gboolean propose_pool(GstClcsc *self, GstQuery *query, GstAllocator *allocator)
{
  GstAllocationParams params = {.align = 15};
  g_autoptr(GstBufferPool) pool = NULL;
  GstVideoInfo info;
  GstCaps *caps;
  gboolean needs_pool;

  gst_query_parse_allocation(query, &caps, &needs_pool);
  if (!caps || !gst_clcsc_video_info_from_caps(&info, caps))
    return FALSE;
  g_autoptr(GstClcscOptions) options = gst_clcsc_latest_options(self, NULL);
  guint least =
      self->max_in_flight + (gst_clcsc_caps_may_deinterlace(caps, options) ? gst_clcsc_history_count_held(&info) : 0);
  if (gst_clcsc_caps_memory(caps) == GST_CLCSC_MEMORY_KIND_CUDA)
    return propose_cuda_pool(self, query, caps, least);
  if (needs_pool) {
    pool = gst_clcsc_bayer_format_of(info.finfo) ? gst_buffer_pool_new() : gst_video_buffer_pool_new();
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps, (guint)info.size, least, 0);
    gst_buffer_pool_config_set_allocator(config, allocator, &params);
    if (!gst_buffer_pool_set_config(pool, config))
      return FALSE;
  }
  gst_query_add_allocation_pool(query, pool, (guint)info.size, least, 0);
  gst_query_add_allocation_param(query, allocator, &params);
  return TRUE;
}

static gboolean propose_for_conversion(GstClcsc *self, GstQuery *query, GstAllocator *allocator)
{
  gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
  if (self->resizes)
    gst_query_add_allocation_meta(query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  return propose_pool(self, query, allocator);
}

/* Without this meta in the answer, textoverlay would draw into the first frame, and change its caps after that. */
static void ask_about_overlays(GstClcsc *self, GstCaps *out_caps, GstQuery *answer)
{
  g_autoptr(GstQuery) query = gst_query_new_allocation(out_caps, FALSE);
  const GstStructure *parameters;
  guint index;

  if (!gst_clcsc_caps_name_feature(out_caps, GST_CLCSC_OVERLAY_FEATURE) ||
      !gst_pad_peer_query(GST_BASE_TRANSFORM_SRC_PAD(self), query) ||
      !gst_query_find_allocation_meta(query, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, &index))
    return;
  gst_query_parse_nth_allocation_meta(query, index, &parameters);
  gst_query_add_allocation_meta(answer, GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE, parameters);
}

/* A tensor's is not known before it has been negotiated, and upstream is then asked again. */
static GstClcscCanvas guess_canvas(GstClcsc *self, const GstCaps *caps, const GstCaps *out_caps)
{
  g_autoptr(GstClcscOptions) options = gst_clcsc_latest_options(self, NULL);
  GstVideoInfo in, out;

  if (!gst_video_info_from_caps(&in, caps))
    return (GstClcscCanvas){0};
  if (!out_caps || !gst_video_info_from_caps(&out, out_caps))
    return (GstClcscCanvas){(guint)in.width, (guint)in.height};
  GstClcscGeometry geometry = gst_clcsc_geometry_expected(&in, &out, options);
  return gst_clcsc_canvas_for(&in, &geometry);
}

/* If such frames pass through, the elements that follow will convert them where they lie. */
static gboolean enter_resident_memory(GstClcscMemoryKind in, GstClcscMemoryKind out)
{
  return in == GST_CLCSC_MEMORY_KIND_SYSTEM && out == GST_CLCSC_MEMORY_KIND_RESIDENT;
}

/* Frames that may pass through open no device, and get no meta: downstream may not know strides or crops. */
gboolean gst_clcsc_answer_allocation_early(GstClcsc *self, GstQuery *query)
{
  g_autoptr(GstEvent) held = gst_event_ref(self->hold.caps);
  gboolean passes_through;
  GstCaps *caps;

  gst_event_parse_caps(held, &caps);
  g_autoptr(GstCaps) out_caps = gst_clcsc_guess_caps(self, caps, &passes_through);
  if (out_caps)
    ask_about_overlays(self, out_caps, query);
  /* Asking downstream ran the application's probes, which may have stopped the element. */
  if (!self->engine)
    return FALSE;
  passes_through = passes_through && !gst_clcsc_moves_memory(self, caps, out_caps);
  if (!passes_through && !gst_clcsc_cuda_prepare(self, caps, out_caps, NULL))
    return FALSE;
  self->hold.guess = passes_through ? GST_CLCSC_GUESS_PASSTHROUGH : GST_CLCSC_GUESS_CONVERSION;
  gst_clcsc_blending_offer(self, query, passes_through ? (GstClcscCanvas){0} : guess_canvas(self, caps, out_caps));
  if (!passes_through)
    return propose_for_conversion(self, query, gst_clcsc_engine_open(self->engine));
  gboolean for_device = enter_resident_memory(gst_clcsc_caps_memory(caps), gst_clcsc_caps_memory(out_caps));
  return propose_pool(self, query, for_device ? gst_clcsc_engine_open(self->engine) : NULL);
}

/* Upstream need not ask again if an early answer was the one that it would get now. */
static void confirm_guess(GstClcsc *self, GstQuery *decided)
{
  guint metas = gst_query_get_n_allocation_metas(decided);

  if (self->hold.guess == GST_CLCSC_GUESS_CONVERSION &&
      metas == (guint)gst_query_find_allocation_meta(decided, GST_VIDEO_META_API_TYPE, NULL))
    self->hold.guess = GST_CLCSC_GUESS_NONE;
}

/* Downstream's pool and allocator stand. Ours fills in where it has no opinion about memory. */
static void choose_allocator(GstQuery *query, GstBufferPool *pool, GstAllocator *ours)
{
  g_autoptr(GstAllocator) theirs = NULL;
  GstAllocationParams params = {0};
  gboolean has_params = gst_query_get_n_allocation_params(query) > 0;

  if (has_params)
    gst_query_parse_nth_allocation_param(query, 0, &theirs, &params);
  if (theirs || (pool && G_OBJECT_TYPE(pool) != GST_TYPE_VIDEO_BUFFER_POOL))
    return;
  if (has_params)
    gst_query_set_nth_allocation_param(query, 0, ours, &params);
  else
    gst_query_add_allocation_param(query, ours, &params);
}

static gboolean propose_allocation(GstBaseTransform *transform, GstQuery *decided, GstQuery *query)
{
  GstClcsc *self = GST_CLCSC(transform);

  /* Skips GstVideoFilter, which would propose a pool of its own. */
  if (!gst_clcsc_plain_transform()->propose_allocation(transform, decided, query) || !self->engine)
    return FALSE;
  if (decided && self->blending.arrive && !gst_clcsc_blends(self))
    self->overlay_source.follows = FALSE;
  else
    gst_clcsc_blending_offer(self, query, gst_clcsc_blending_canvas(self));
  if (decided)
    return propose_for_conversion(self, query, gst_clcsc_engine_allocator(self->engine));

  /* A tee proposes no allocator, and upstream's own memory may not be aligned for the device. */
  if (enter_resident_memory(self->in_memory, self->out_memory))
    choose_allocator(query, NULL, gst_clcsc_engine_open(self->engine));
  return TRUE;
}

/* Downstream cannot know which device the frames will be on, so of its answer only the count of buffers is kept. */
static void choose_resident_memory(GstClcsc *self, GstQuery *query, guint least)
{
  gst_query_set_nth_allocation_pool(query, 0, NULL, (guint)GST_VIDEO_FILTER(self)->out_info.size, least, 0);
  while (gst_query_get_n_allocation_params(query) > 0)
    gst_query_remove_nth_allocation_param(query, 0);
  gst_query_add_allocation_param(query, gst_clcsc_engine_resident_allocator(self->engine), NULL);
}

/* Downstream's pool stands if it is one of CUDA's, even though its frames then have to be staged. */
static gboolean choose_cuda_memory(GstClcsc *self, GstQuery *query, GstBufferPool *theirs, guint least)
{
  GstCaps *caps;

  if (theirs && g_str_equal(G_OBJECT_TYPE_NAME(theirs), GST_CLCSC_CUDA_POOL))
    return TRUE;
  gst_query_parse_allocation(query, &caps, NULL);
  g_autoptr(GstBufferPool) pool = gst_clcsc_cuda_pool_new(self, GST_PAD_SRC, caps, least);
  if (pool) {
    gst_query_set_nth_allocation_pool(query, 0, pool, pool_size(pool), least, 0);
    return TRUE;
  }
  const GstVideoInfo *out = &GST_VIDEO_FILTER(self)->out_info;
  g_autoptr(GError) error = NULL;
  gst_clcsc_fail(&error, GST_CLCSC_ERROR_UNSUPPORTED, "GStreamer cannot allocate a %dx%d %s frame in CUDA memory",
                 out->width, out->height, GST_VIDEO_INFO_NAME(out));
  gst_clcsc_report_error(&self->report, error);
  gst_clcsc_report_post(&self->report);
  return FALSE;
}

static gboolean decide_allocation(GstBaseTransform *transform, GstQuery *query)
{
  GstClcsc *self = GST_CLCSC(transform);
  g_autoptr(GstBufferPool) pool = NULL;
  guint size, least, most;

  /* The queries ran the application's probes, which may have stopped the element. */
  gst_clcsc_blending_decide(self, query);
  if (!self->engine)
    return FALSE;
  if (gst_query_get_n_allocation_pools(query) == 0)
    gst_query_add_allocation_pool(query, NULL, 0, 0, 0);
  gst_query_parse_nth_allocation_pool(query, 0, &pool, &size, &least, &most);
  gst_query_set_nth_allocation_pool(query, 0, pool, MAX(size, (guint)GST_VIDEO_FILTER(self)->out_info.size), least,
                                    most);
  if (self->out_memory == GST_CLCSC_MEMORY_KIND_SYSTEM)
    choose_allocator(query, pool, gst_clcsc_engine_allocator(self->engine));
  else if (self->out_memory == GST_CLCSC_MEMORY_KIND_RESIDENT)
    choose_resident_memory(self, query, least);
  else if (!choose_cuda_memory(self, query, pool, least))
    return FALSE;
  if (!gst_clcsc_inherited()->decide_allocation(transform, query))
    return FALSE;
  confirm_guess(self, query);
  return TRUE;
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
