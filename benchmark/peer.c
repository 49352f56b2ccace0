/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "peer.h"

#include "benchmark.h"
#include <gst/video/gstvideofilter.h>

enum { MAX_BANDS = 64, ALIGNMENT = 64 };
enum { PROP_THREADS = 1, PROP_CONTENDER };

static void (*const libraries[N_CONTENDERS])(Band *band) = {
#ifdef HAVE_LIBYUV
    [LIBYUV] = convert_with_libyuv,
    [LIBYUV_SINGLE] = convert_with_libyuv,
    [LIBYUV_BILINEAR] = convert_with_libyuv_bilinear,
#endif
#ifdef HAVE_SWSCALE
    [SWSCALE] = convert_with_swscale,
#endif
#ifdef HAVE_ZIMG
    [ZIMG] = convert_with_zimg,
#endif
    [CLCSC] = NULL,
};

typedef struct {
  GstVideoFilter parent;
  GstTaskPool *pool;
  guint threads, contender;
  Band *bands;
} Peer;
typedef GstVideoFilterClass PeerClass;
static GType peer_get_type(void);
G_DEFINE_TYPE(Peer, peer, GST_TYPE_VIDEO_FILTER)

/* Only the first plane of these formats has a row for each row of pixels. */
static GstVideoFrame rows_of(const GstVideoFrame *frame, int top, int bottom)
{
  GstVideoFrame band = *frame;

  band.info.height = bottom - top;
  for (guint p = 0; p < GST_VIDEO_FRAME_N_PLANES(frame); p++)
    band.data[p] = (guint8 *)frame->data[p] + (gssize)(p ? top / 2 : top) * frame->info.stride[p];
  return band;
}

static GstFlowReturn transform_frame(GstVideoFilter *filter, GstVideoFrame *in, GstVideoFrame *out)
{
  Peer *self = (Peer *)filter;
  int count = (int)self->threads, pairs = out->info.height / 2, reduction = in->info.height / out->info.height;
  void (*convert)(Band *) = libraries[self->contender];
  gpointer jobs[MAX_BANDS] = {0};

  if (!convert) {
    GST_ELEMENT_ERROR(self, CORE, MISSING_PLUGIN, ("it was not installed when the benchmark was built"), (NULL));
    return GST_FLOW_ERROR;
  }
  for (int i = count - 1; i >= 0; i--) {
    int top = pairs * i / count * 2, bottom = pairs * (i + 1) / count * 2;
    self->bands[i].in = rows_of(in, top * reduction, bottom * reduction);
    self->bands[i].out = rows_of(out, top, bottom);
    if (i > 0)
      jobs[i] = gst_task_pool_push(self->pool, (GstTaskPoolFunction)convert, &self->bands[i], NULL);
  }
  convert(self->bands);
  for (int i = 1; i < count; i++)
    gst_task_pool_join(self->pool, jobs[i]);
  return GST_FLOW_OK;
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr(GstCaps) other = gst_caps_copy(caps);

  for (guint i = 0; i < gst_caps_get_size(other); i++)
    gst_structure_remove_fields(gst_caps_get_structure(other, i), "format", "colorimetry", "chroma-site", "width",
                                "height", NULL);
  return filter ? gst_caps_intersect(filter, other) : gst_caps_ref(other);
}

/* zimg needs its rows aligned, and the others are faster for it. */
static void ask_for_alignment(GstQuery *query)
{
  gst_query_add_allocation_param(query, NULL, &(GstAllocationParams){.align = ALIGNMENT - 1});
}

static gboolean propose_allocation(GstBaseTransform *base, GstQuery *decided, GstQuery *query)
{
  ask_for_alignment(query);
  return GST_BASE_TRANSFORM_CLASS(peer_parent_class)->propose_allocation(base, decided, query);
}

static gboolean decide_allocation(GstBaseTransform *base, GstQuery *query)
{
  ask_for_alignment(query);
  return GST_BASE_TRANSFORM_CLASS(peer_parent_class)->decide_allocation(base, query);
}

static void set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_THREADS)
    ((Peer *)object)->threads = MIN(g_value_get_uint(value), MAX_BANDS);
  else
    ((Peer *)object)->contender = g_value_get_uint(value);
}

static void peer_init(Peer *self)
{
  self->threads = 1;
  self->bands = g_new0(Band, MAX_BANDS);
  self->pool = gst_shared_task_pool_new();
  gst_shared_task_pool_set_max_threads(GST_SHARED_TASK_POOL(self->pool), MAX_BANDS);
  gst_task_pool_prepare(self->pool, NULL);
}

static void peer_class_init(PeerClass *klass)
{
  GObjectClass *object = G_OBJECT_CLASS(klass);
  GstElementClass *element = GST_ELEMENT_CLASS(klass);
  GstBaseTransformClass *transform = GST_BASE_TRANSFORM_CLASS(klass);
  g_autoptr(GstCaps) caps = gst_caps_from_string(GST_VIDEO_CAPS_MAKE("{ BGRx, NV12, I420 }"));

  gst_element_class_set_static_metadata(element, "Peer", "Filter/Video", "A library for the benchmark", "clcsc");
  gst_element_class_add_pad_template(element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template(element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  object->set_property = set_property;
  g_object_class_install_property(object, PROP_THREADS,
                                  g_param_spec_uint("n-threads", NULL, NULL, 1, G_MAXUINT, 1, G_PARAM_WRITABLE));
  g_object_class_install_property(object, PROP_CONTENDER,
                                  g_param_spec_uint("contender", NULL, NULL, 0, N_CONTENDERS - 1, 0, G_PARAM_WRITABLE));
  transform->transform_caps = transform_caps;
  transform->propose_allocation = propose_allocation;
  transform->decide_allocation = decide_allocation;
  klass->transform_frame = transform_frame;
}

void register_peer(void)
{
  gst_element_register(NULL, "peer", GST_RANK_NONE, peer_get_type());
}
