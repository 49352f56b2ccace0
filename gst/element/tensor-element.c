/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcsctensor
 * @title: clcsctensor
 * @see_also: clcscscale
 *
 * Makes a neural network's input from video, in NNStreamer's caps. It does what clcscscale does, and in the same pass
 * normalises the values and lays them out. It takes the whole picture, or each object that a detector has marked. A
 * GstClcscTensorMeta says where each came from.
 *
 * ## Example launch line
 *
 * |[
 * gst-launch-1.0 videotestsrc ! clcsctensor width=640 height=640 border-color=0xff727272 ! fakesink
 * ]|
 */
#include "element.h"

#include "field-caps.h"
#include "picture-meta.h"
#include "tensor-caps.h"

G_DEFINE_TYPE(GstClcscTensor, gst_clcsc_tensor, GST_TYPE_CLCSC_SCALE)
GST_ELEMENT_REGISTER_DEFINE(clcsctensor, "clcsctensor", GST_RANK_NONE, GST_TYPE_CLCSC_TENSOR)

static gboolean start(GstBaseTransform *transform)
{
  GstClcsc *self = GST_CLCSC(transform);

  GST_OBJECT_LOCK(self);
  self->tensor = self->properties.tensor;
  self->properties.options.scales_objects = self->tensor.regions == GST_CLCSC_REGIONS_OBJECTS;
  if (!self->properties.options.scales_objects)
    self->tensor.slots = 1;
  g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  GST_OBJECT_UNLOCK(self);
  return GST_BASE_TRANSFORM_CLASS(gst_clcsc_tensor_parent_class)->start(transform);
}

/* The kernel for objects lays no overlays, so upstream has to. */
static GstCaps *taken_video(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  gboolean takes_objects =
      self->properties.tensor.regions == GST_CLCSC_REGIONS_OBJECTS || self->tensor.regions == GST_CLCSC_REGIONS_OBJECTS;
  GST_OBJECT_UNLOCK(self);
  return takes_objects ? gst_clcsc_caps_convertible_template()
                       : gst_pad_get_pad_template_caps(GST_BASE_TRANSFORM_SINK_PAD(self));
}

/* The shape is left open, so that one which downstream cannot take gets an error that says why. */
static GstCaps *transform_caps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  g_autoptr(GstCaps) template =
      direction == GST_PAD_SINK ? gst_clcsc_tensor_caps_template() : taken_video(GST_CLCSC(transform));
  g_autoptr(GstClcscOptions) options = gst_clcsc_latest_options(GST_CLCSC(transform), NULL);
  g_autoptr(GstCaps) between = direction == GST_PAD_SINK ? gst_clcsc_caps_across_deinterlacer(caps, direction, options)
                                                         : gst_clcsc_caps_with_rates_of(template, caps);
  g_autoptr(GstCaps) other = direction == GST_PAD_SINK
                                 ? gst_clcsc_caps_with_rates_of(template, between)
                                 : gst_clcsc_caps_across_deinterlacer(between, direction, options);

  return filter ? gst_caps_intersect_full(filter, other, GST_CAPS_INTERSECT_FIRST) : g_steal_pointer(&other);
}

/* Caps that name no shape look fixed to the base class, which then does not ask downstream. */
static GstCaps *fixate_caps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *ours)
{
  GstClcsc *self = GST_CLCSC(transform);
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(transform->srcpad, ours),
                     offers = gst_caps_intersect_full(taken, ours, GST_CAPS_INTERSECT_FIRST);

  gst_caps_unref(ours);
  if (!gst_caps_is_empty(offers)) {
    g_autoptr(GstCaps) frames = gst_clcsc_caps_may_deinterlace(caps, self->in_use)
                                    ? gst_clcsc_caps_deinterlaced(caps, offers, self->in_use)
                                    : gst_caps_ref(caps);
    gst_caps_take(&offers, gst_clcsc_caps_with_scan_of(offers, frames));
  }
  if (gst_caps_is_empty(offers))
    return g_steal_pointer(&offers);
  gst_caps_replace(&self->offers.caps, offers);
  return gst_clcsc_tensor_caps_choose(caps, offers, &self->tensor, self->in_use);
}

/* Tensors come from our own memory, which the device can write at full speed. */
static gboolean decide_allocation(GstBaseTransform *transform, GstQuery *query)
{
  GstClcsc *self = GST_CLCSC(transform);

  /* The query ran the application's probes, which may have stopped the element. */
  if (!self->engine)
    return FALSE;
  while (gst_query_get_n_allocation_pools(query) > 0)
    gst_query_remove_nth_allocation_pool(query, 0);
  while (gst_query_get_n_allocation_params(query) > 0)
    gst_query_remove_nth_allocation_param(query, 0);
  while (gst_query_get_n_allocation_metas(query) > 0)
    gst_query_remove_nth_allocation_meta(query, 0);
  gst_query_add_allocation_pool(query, NULL, (guint)GST_VIDEO_FILTER(self)->out_info.size, 0, 0);
  gst_query_add_allocation_param(query, gst_clcsc_engine_allocator(self->engine), NULL);

  /* So upstream's answer never depends on downstream's. */
  self->hold.guess = GST_CLCSC_GUESS_NONE;

  /* GstVideoFilter would take the output for video. */
  return gst_clcsc_plain_transform()->decide_allocation(transform, query);
}

static void gst_clcsc_tensor_init(GstClcscTensor *self)
{
  self->parent.parent.makes_tensors = TRUE;
  gst_clcsc_properties_init_for_tensors(&self->parent.parent.properties);
}

static void gst_clcsc_tensor_class_init(GstClcscTensorClass *klass)
{
  GstElementClass *element = GST_ELEMENT_CLASS(klass);
  GstBaseTransformClass *transform = GST_BASE_TRANSFORM_CLASS(klass);
  g_autoptr(GstCaps) video = gst_clcsc_caps_add_overlays(gst_clcsc_caps_convertible_template(), TRUE),
                     tensors = gst_clcsc_tensor_caps_template();

  gst_clcsc_tensor_meta_register();
  gst_clcsc_properties_install_for_tensors(G_OBJECT_CLASS(klass));
  gst_element_class_set_static_metadata(element, "OpenCL tensor converter", "Filter/Converter/Video/Tensor",
                                        "Makes a neural network's input from video on an OpenCL device",
                                        GST_CLCSC_AUTHORS);
  gst_element_class_add_pad_template(element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, video));
  gst_element_class_add_pad_template(element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, tensors));

  transform->start = start;
  transform->transform_caps = transform_caps;
  transform->fixate_caps = fixate_caps;
  transform->decide_allocation = decide_allocation;

  /* It keeps only the metas that say nothing of video. */
  transform->transform_meta = gst_clcsc_plain_transform()->transform_meta;
}
