/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-clcscbayer
 * @title: clcscbayer
 * @see_also: clcscscale, bayer2rgb
 *
 * Demosaics a camera's Bayer frames of 8 to 16 bits, and in the same trip does all that clcscscale does. That includes
 * the black level, the white balance, a colour matrix and the transfer function.
 *
 * ## Example launch line
 *
 * |[
 * gst-launch-1.0 videotestsrc ! video/x-bayer,format=rggb ! clcscbayer ! video/x-raw,format=NV12 ! fakesink
 * ]|
 */
#include "element.h"

#include "image/bayer.h"

#define GST_TYPE_CLCSC_BAYER (gst_clcsc_bayer_get_type())
G_DECLARE_FINAL_TYPE(GstClcscBayer, gst_clcsc_bayer, GST, CLCSC_BAYER, GstClcscScale)

struct _GstClcscBayer {
  GstClcscScale parent;
  gint deinterlace; /* atomic. A mosaic has no fields, so that property is only kept */
};

G_DEFINE_TYPE(GstClcscBayer, gst_clcsc_bayer, GST_TYPE_CLCSC_SCALE)
GST_ELEMENT_REGISTER_DEFINE(clcscbayer, "clcscbayer", GST_RANK_NONE, GST_TYPE_CLCSC_BAYER)

/* The mosaics that can become `video`, in which the colour fields are open. */
static GstCaps *mosaics_for(const GstCaps *video)
{
  GstCaps *mosaics = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(video); i++) {
    if (gst_clcsc_features_memory(gst_caps_get_features(video, i)) == GST_CLCSC_MEMORY_KIND_OTHER)
      continue;
    GstStructure *structure = gst_structure_copy(gst_caps_get_structure(video, i));
    gst_structure_set_name(structure, GST_CLCSC_BAYER_MEDIA_TYPE);
    mosaics = gst_caps_merge_structure(mosaics, structure);
  }
  return mosaics;
}

static GstCaps *transform_caps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  const GstBaseTransformClass *scaler = gst_clcsc_bayer_parent_class;
  g_autoptr(GstCaps) rgb = gst_clcsc_bayer_caps_as_rgb(caps);

  if (direction == GST_PAD_SINK)
    return scaler->transform_caps(transform, direction, rgb, filter);
  g_autoptr(GstCaps) video = scaler->transform_caps(transform, direction, caps, NULL), mosaics = mosaics_for(video);
  return filter ? gst_caps_intersect_full(filter, mosaics, GST_CAPS_INTERSECT_FIRST) : g_steal_pointer(&mosaics);
}

static void set_deinterlace(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  g_atomic_int_set(&GST_CLCSC_BAYER(object)->deinterlace, g_value_get_enum(value));
}

static void get_deinterlace(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_enum(value, g_atomic_int_get(&GST_CLCSC_BAYER(object)->deinterlace));
}

static void gst_clcsc_bayer_init(GstClcscBayer *self)
{
  self->parent.parent.properties.options.deinterlace = GST_CLCSC_DEINTERLACE_NEVER;
}

static void gst_clcsc_bayer_class_init(GstClcscBayerClass *klass)
{
  GObjectClass *object = G_OBJECT_CLASS(klass);
  GstElementClass *element = GST_ELEMENT_CLASS(klass);
  g_autoptr(GstCaps) caps =
      gst_caps_new_simple(GST_CLCSC_BAYER_MEDIA_TYPE, "width", GST_TYPE_INT_RANGE, 1, GST_CLCSC_MAX_SIZE, "height",
                          GST_TYPE_INT_RANGE, 1, GST_CLCSC_MAX_SIZE, "framerate", GST_TYPE_FRACTION_RANGE, 0, 1,
                          G_MAXINT, 1, "interlace-mode", G_TYPE_STRING, "progressive", NULL);

  gst_clcsc_bayer_list_formats(gst_caps_get_structure(caps, 0));
  gst_element_class_add_pad_template(element, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
  gst_element_class_set_static_metadata(element, "OpenCL Bayer converter", "Filter/Converter/Video/Scaler/Colorspace",
                                        "Demosaics, converts and scales a camera's frames on an OpenCL device",
                                        GST_CLCSC_AUTHORS);
  object->set_property = set_deinterlace;
  object->get_property = get_deinterlace;
  g_object_class_override_property(object, 1, "deinterlace");
  GST_BASE_TRANSFORM_CLASS(klass)->transform_caps = transform_caps;
}
