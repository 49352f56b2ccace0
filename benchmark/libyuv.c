/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* libyuv as an element, on all threads or on one: the fastest peer on the CPU. It ignores the matrix and the siting. */
#include "benchmark.h"

#include <gst/video/gstvideofilter.h>
#include <libyuv.h>

enum { MAX_BANDS = 64 };

typedef struct {
  GstVideoFilter parent;
  GstTaskPool *pool;
  guint threads;
} LibyuvPeer;
typedef GstVideoFilterClass LibyuvPeerClass;
static GType libyuv_peer_get_type(void);
G_DEFINE_TYPE(LibyuvPeer, libyuv_peer, GST_TYPE_VIDEO_FILTER)

typedef struct {
  GstVideoFrame *in, *out;
  int top, rows;
} Band;

#define PLANE(frame, p)                                                                                                \
  (guint8 *)(frame)->data[p] + (gssize)(band->top >> ((p) > 0)) * (frame)->info.stride[p], (frame)->info.stride[p]

static void convert_band(void *data)
{
  const Band *band = data;
  const GstVideoFrame *in = band->in, *out = band->out;

  if (GST_VIDEO_FRAME_FORMAT(in) == GST_VIDEO_FORMAT_BGRx)
    ARGBToNV12(PLANE(in, 0), PLANE(out, 0), PLANE(out, 1), in->info.width, band->rows);
  else if (GST_VIDEO_FRAME_FORMAT(in) == GST_VIDEO_FORMAT_NV12)
    NV12ToARGB(PLANE(in, 0), PLANE(in, 1), PLANE(out, 0), in->info.width, band->rows);
  else
    I420ToARGB(PLANE(in, 0), PLANE(in, 1), PLANE(in, 2), PLANE(out, 0), in->info.width, band->rows);
}

static GstFlowReturn transform_frame(GstVideoFilter *filter, GstVideoFrame *in, GstVideoFrame *out)
{
  GstTaskPool *pool = ((LibyuvPeer *)filter)->pool;
  int threads = (int)((LibyuvPeer *)filter)->threads, height = in->info.height;
  int rows = GST_ROUND_UP_2((height + threads - 1) / threads), count = (height + rows - 1) / rows;
  Band bands[MAX_BANDS];
  gpointer jobs[MAX_BANDS] = {0};

  for (int i = count - 1; i >= 0; i--) {
    bands[i] = (Band){in, out, i * rows, MIN(rows, height - i * rows)};
    if (i > 0)
      jobs[i] = gst_task_pool_push(pool, convert_band, &bands[i], NULL);
    else
      convert_band(bands);
  }
  for (int i = 1; i < count; i++)
    gst_task_pool_join(pool, jobs[i]);
  return GST_FLOW_OK;
}

static GstCaps *transform_caps(GstBaseTransform *base, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr(GstCaps) other = gst_caps_copy(caps);

  for (guint i = 0; i < gst_caps_get_size(other); i++)
    gst_structure_remove_fields(gst_caps_get_structure(other, i), "format", "colorimetry", "chroma-site", NULL);
  return filter ? gst_caps_intersect(filter, other) : gst_caps_ref(other);
}

static void set_threads(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  guint threads = g_value_get_uint(value);

  ((LibyuvPeer *)object)->threads = MIN(threads, MAX_BANDS);
}

static void libyuv_peer_init(LibyuvPeer *self)
{
  self->pool = gst_shared_task_pool_new();
  gst_shared_task_pool_set_max_threads(GST_SHARED_TASK_POOL(self->pool), MAX_BANDS);
  gst_task_pool_prepare(self->pool, NULL);
}

static void libyuv_peer_class_init(LibyuvPeerClass *klass)
{
  GstElementClass *element = GST_ELEMENT_CLASS(klass);
  g_autoptr(GstCaps) caps = gst_caps_from_string(GST_VIDEO_CAPS_MAKE("{ BGRx, NV12, I420 }"));

  gst_element_class_set_static_metadata(element, "libyuv", "Filter/Video", "A peer for the benchmark", "clcsc");
  gst_element_class_add_pad_template(element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template(element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  G_OBJECT_CLASS(klass)->set_property = set_threads;
  g_object_class_install_property(
      G_OBJECT_CLASS(klass), 1,
      g_param_spec_uint("n-threads", NULL, NULL, 1, G_MAXUINT, 1, G_PARAM_WRITABLE | G_PARAM_CONSTRUCT));
  GST_BASE_TRANSFORM_CLASS(klass)->transform_caps = transform_caps;
  klass->transform_frame = transform_frame;
}

void register_libyuv_peer(void)
{
  gst_element_register(NULL, "libyuvpeer", GST_RANK_NONE, libyuv_peer_get_type());
}
