/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pipeline's CUDA context, and pools of its memory. An encoder copies through the host unless our frames are in the
 * very context that it has. */
#include "element.h"

#include "image/cuda.h"

/* For the library's functions, and its GST_CUDA_MEMORY_ALLOC_MMAP. */
enum { ANY_CARD = -1, EXPORTABLE = 2 };

static GstObject *ref_context(GstClcsc *self)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(GST_OBJECT_GET_LOCK(self));

  return self->cuda_context ? gst_object_ref(self->cuda_context) : NULL;
}

void gst_clcsc_cuda_note_context(GstClcsc *self, GstContext *context)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(GST_OBJECT_GET_LOCK(self));

  if (gst_clcsc_cuda())
    gst_clcsc_cuda()->gst_cuda_handle_set_context(GST_ELEMENT(self), context, ANY_CARD, &self->cuda_context);
}

static GstObject *find_context(GstClcsc *self, GError **error)
{
  const GstClcscCuda *cuda = gst_clcsc_cuda_open(error);
  g_autoptr(GstContext) given = gst_element_get_context(GST_ELEMENT(self), GST_CLCSC_CUDA_CONTEXT);

  if (!cuda)
    return NULL;
  /* It may have been given before the library was open. */
  gst_clcsc_cuda_note_context(self, given);
  cuda->gst_cuda_ensure_element_context(GST_ELEMENT(self), ANY_CARD, &self->cuda_context);
  GstObject *context = ref_context(self);
  if (!context)
    gst_clcsc_fail(error, GST_CLCSC_ERROR_NO_DEVICE, "no CUDA context can be made");
  return context;
}

gboolean gst_clcsc_cuda_prepare(GstClcsc *self, const GstCaps *in_caps, const GstCaps *out_caps, GError **error)
{
  gboolean writes = out_caps && gst_clcsc_caps_memory(out_caps) == GST_CLCSC_MEMORY_KIND_CUDA;
  g_autoptr(GError) failure = NULL;
  GstClcscUuid card;

  if (!writes && gst_clcsc_caps_memory(in_caps) != GST_CLCSC_MEMORY_KIND_CUDA)
    return TRUE;
  g_autoptr(GstObject) context = find_context(self, &failure);
  if (!self->engine)
    return FALSE;
  if (!context && writes) {
    g_propagate_prefixed_error(error, g_steal_pointer(&failure), "The output cannot be in CUDA memory: ");
    return FALSE;
  }
  if (context && gst_clcsc_cuda_find_card(context, &card, &failure))
    gst_clcsc_engine_prefer_card(self->engine, &card);
  else
    gst_clcsc_report_import_failure(&self->report, failure);
  return TRUE;
}

static gboolean configure_pool(GstBufferPool *pool, GstCaps *caps, guint least, gboolean exportable)
{
  GstStructure *config = gst_buffer_pool_get_config(pool);

  /* The pool works out the size by itself. */
  gst_buffer_pool_config_set_params(config, caps, 0, least, 0);
  if (exportable)
    gst_clcsc_cuda()->gst_buffer_pool_config_set_cuda_alloc_method(config, EXPORTABLE);
  return gst_buffer_pool_set_config(pool, config);
}

/* A decoder fails with a pool of any context but its own, and ours may be downstream's. */
static GstObject *ref_upstreams_context(GstClcsc *self)
{
  g_autoptr(GstQuery) query = gst_query_new_context(GST_CLCSC_CUDA_CONTEXT);
  GstContext *answer = NULL;
  GstObject *context = NULL;

  if (gst_clcsc_cuda() && gst_pad_peer_query(GST_BASE_TRANSFORM_SINK_PAD(self), query)) {
    gst_query_parse_context(query, &answer);
    gst_clcsc_cuda()->gst_cuda_handle_set_context(GST_ELEMENT(self), answer, ANY_CARD, &context);
  }
  return context ? context : ref_context(self);
}

GstBufferPool *gst_clcsc_cuda_pool_new(GstClcsc *self, GstPadDirection side, GstCaps *caps, guint least)
{
  g_autoptr(GstObject) context = side == GST_PAD_SINK ? ref_upstreams_context(self) : ref_context(self);
  g_autoptr(GstCaps) known = gst_clcsc_caps_cuda_formats();

  if (!context)
    return NULL;
  /* Before 1.24, a pool aborts the process for a format that it lacks. */
  gboolean is_1_24 = gst_clcsc_cuda()->gst_buffer_pool_config_set_cuda_alloc_method != NULL;
  if (!is_1_24 && !gst_caps_can_intersect(caps, known))
    return NULL;
  g_autoptr(GstBufferPool) pool = gst_clcsc_cuda()->gst_cuda_buffer_pool_new(context);
  gboolean configured =
      (is_1_24 && configure_pool(pool, caps, least, TRUE)) || configure_pool(pool, caps, least, FALSE);
  return configured ? g_steal_pointer(&pool) : NULL;
}

gboolean gst_clcsc_cuda_answer_query(GstClcsc *self, GstQuery *query)
{
  g_autoptr(GstObject) context = GST_QUERY_TYPE(query) == GST_QUERY_CONTEXT ? ref_context(self) : NULL;

  return context && gst_clcsc_cuda()->gst_cuda_handle_context_query(GST_ELEMENT(self), query, context);
}

void gst_clcsc_cuda_release_context(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  GstObject *context = g_steal_pointer(&self->cuda_context);
  GST_OBJECT_UNLOCK(self);
  gst_clear_object(&context);
}
