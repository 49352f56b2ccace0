/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcscscale
 * @title: clcscscale
 * @see_also: clcsc, videoconvertscale
 *
 * Does what clcsc does, and in the same trip deinterlaces, crops, turns, scales and adds borders. It has the properties
 * of videoconvertscale, turns the picture upright by its tag, applies crop metas, and says where the picture is in a
 * GstClcscPictureMeta.
 *
 * ## Example launch line
 *
 * |[
 * gst-launch-1.0 videotestsrc ! clcscscale method=lanczos ! video/x-raw,format=NV12,width=640,height=360 ! fakesink
 * ]|
 */
#include "element.h"

#include "picture-meta.h"

G_DEFINE_TYPE_WITH_CODE(GstClcscScale, gst_clcsc_scale, GST_TYPE_CLCSC,
                        G_IMPLEMENT_INTERFACE(GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE(clcscscale, "clcscscale", GST_RANK_NONE, GST_TYPE_CLCSC_SCALE)

static void gst_clcsc_scale_init(GstClcscScale *self)
{
  self->parent.resizes = TRUE;
  gst_clcsc_properties_init_for_scaler(&self->parent.properties);
}

static void gst_clcsc_scale_class_init(GstClcscScaleClass *klass)
{
  gst_clcsc_picture_meta_register();
  gst_clcsc_properties_install_for_scaler(G_OBJECT_CLASS(klass));
  gst_element_class_set_static_metadata(
      GST_ELEMENT_CLASS(klass), "OpenCL colour converter and scaler", "Filter/Converter/Video/Scaler/Colorspace",
      "Converts, crops, turns, scales and letterboxes video on an OpenCL device", GST_CLCSC_AUTHORS);
}
