/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcsc
 * @title: clcsc
 * @see_also: clcscscale, videoconvert
 *
 * Converts video between formats and colour spaces on an OpenCL device. It takes and gives frames in ordinary memory,
 * in CUDA memory, or in memory:ClcscMemory, which stays on the device. It has the properties of videoconvert. Where no
 * device can be used, it warns and makes the same picture on the CPU.
 *
 * ## Example launch line
 *
 * |[
 * gst-launch-1.0 videotestsrc ! video/x-raw,format=BGRx ! clcsc ! video/x-raw,format=NV12 ! fakesink
 * ]|
 */
#include "element.h"

#include "balance.h"
#include "opencl/backend.h"

G_DEFINE_TYPE_WITH_CODE(GstClcsc, gst_clcsc, GST_TYPE_VIDEO_FILTER,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_COLOR_BALANCE, gst_clcsc_balance_interface_init))
GST_ELEMENT_REGISTER_DEFINE(clcsc, "clcsc", GST_RANK_NONE, GST_TYPE_CLCSC)

static void note_download(GstObject *element, gsize bytes, const GError *loss)
{
  GstClcscReport *report = &GST_CLCSC(element)->report;

  gst_clcsc_report_count(report, GST_CLCSC_COUNT_BYTES_DOWNLOADED, bytes);
  if (loss) {
    gst_clcsc_report_error(report, loss);
    gst_clcsc_report_post(report);
  }
}

static gboolean start(GstBaseTransform *transform)
{
  GstClcsc *self = GST_CLCSC(transform);

  if (!gst_clcsc_lut_file_set_started(self, TRUE))
    return FALSE;
  gst_clcsc_task_pool_request(self);
  gst_clcsc_streaming_start(self);
  gst_clcsc_report_reset(&self->report);
  GST_OBJECT_LOCK(self);
  const GstClcscProperties *properties = &self->properties;
  GstClcscBackend *device =
      gst_clcsc_opencl_backend_new(GST_OBJECT(self), &properties->choice, properties->pinned_memory, note_download);
  self->engine = gst_clcsc_engine_new(device, properties->fallback, &self->report);
  self->max_in_flight = properties->max_in_flight;
  GST_OBJECT_UNLOCK(self);
  gst_clcsc_use_latest_options(self);
  return TRUE;
}

static gboolean stop(GstBaseTransform *transform)
{
  GstClcsc *self = GST_CLCSC(transform);

  gst_clcsc_job_queue_flush(self->jobs);
  gst_clcsc_hold_reset(&self->hold);
  gst_clcsc_history_clear(&self->history, NULL);
  GST_OBJECT_LOCK(self);
  self->deinterlacing = (GstClcscDeinterlacing){0};
  g_autoptr(GstAllocator) allocator G_GNUC_UNUSED = g_steal_pointer(&self->frame_allocator);
  GST_OBJECT_UNLOCK(self);
  g_clear_pointer(&self->engine, gst_clcsc_engine_free);
  gst_clcsc_moved_overlays_clear(&self->moved_overlays);
  self->blending.refused = self->overlay_source.follows = FALSE;
  gst_clcsc_cuda_release_context(self);
  gst_clcsc_lut_file_set_started(self, FALSE);
  gst_clear_caps(&self->offers.caps);
  gst_base_transform_set_passthrough(transform, FALSE);
  GST_VIDEO_FILTER(self)->negotiated = FALSE;
  return TRUE;
}

static void set_context(GstElement *element, GstContext *context)
{
  GST_ELEMENT_CLASS(gst_clcsc_parent_class)->set_context(element, context);
  gst_clcsc_task_pool_note_context(GST_CLCSC(element), context);
  gst_clcsc_cuda_note_context(GST_CLCSC(element), context);
}

static void finalize(GObject *object)
{
  GstClcsc *self = GST_CLCSC(object);

  gst_clcsc_job_queue_free(self->jobs);
  g_weak_ref_clear(&self->removal.former_peer);
  gst_clcsc_report_clear(&self->report);
  gst_clcsc_choice_clear(&self->properties.choice);
  gst_clcsc_options_clear(&self->properties.options);
  g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  g_clear_pointer(&self->in_use, gst_clcsc_options_unref);
  gst_clear_caps(&self->offers.caps);
  g_clear_pointer(&self->fed_options, gst_clcsc_options_unref);
  gst_clear_caps(&self->orientation.caps);
  gst_clear_object(&self->cuda_context);
  g_free(self->orientation.stream_id);
  g_free(self->properties.lut_file);
  g_mutex_clear(&self->lut_file.lock);
  G_OBJECT_CLASS(gst_clcsc_parent_class)->finalize(object);
}

static void gst_clcsc_init(GstClcsc *self)
{
  gst_clcsc_properties_init(&self->properties);
  g_mutex_init(&self->lut_file.lock);
  gst_clcsc_report_init(&self->report, GST_ELEMENT(self));
  gst_clcsc_streaming_init(self);
  gst_clcsc_converting_init(self);
  gst_clcsc_removal_init(self);
}

static void gst_clcsc_class_init(GstClcscClass *klass)
{
  GstElementClass *element = GST_ELEMENT_CLASS(klass);
  GstBaseTransformClass *transform = GST_BASE_TRANSFORM_CLASS(klass);
  g_autoptr(GstCaps) caps = gst_clcsc_caps_template();

  G_OBJECT_CLASS(klass)->finalize = finalize;

  gst_element_class_set_static_metadata(element, "OpenCL colour converter", "Filter/Converter/Video/Colorspace",
                                        "Converts video between formats and colour spaces on an OpenCL device",
                                        GST_CLCSC_AUTHORS);
  gst_element_class_add_pad_template(element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_add_pad_template(element, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));

  element->set_context = set_context;
  transform->start = start;
  transform->stop = stop;
  transform->set_caps = gst_clcsc_set_caps;
  gst_clcsc_properties_install(G_OBJECT_CLASS(klass));
  gst_clcsc_offers_class_init(klass);
  gst_clcsc_streaming_class_init(klass);
  gst_clcsc_removal_class_init(klass);
  gst_clcsc_allocation_class_init(klass);
  gst_clcsc_metas_class_init(klass);
}
