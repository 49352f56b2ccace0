/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "consumer.h"

static gboolean only_hands_on(GstElementFactory *factory)
{
  static const char *const names[] = {"capsfilter", "multiqueue", "queue", "queue2", NULL};

  return g_strv_contains(names, GST_OBJECT_NAME(factory));
}

GstPad *gst_clcsc_pad_first_link(GstPad *pad)
{
  g_autoptr(GstIterator) links = gst_pad_iterate_internal_links(pad);
  g_auto(GValue) first = G_VALUE_INIT;

  return links && gst_iterator_next(links, &first) == GST_ITERATOR_OK ? g_value_dup_object(&first) : NULL;
}

static GstClcscConsumer describe(GstElementFactory *factory)
{
  g_autoptr(GstCaps) jpeg = gst_caps_new_empty_simple("image/jpeg");
  gboolean encodes = gst_element_factory_list_is_type(factory, GST_ELEMENT_FACTORY_TYPE_ENCODER);

  return (GstClcscConsumer){
      .encodes_jpeg = encodes && gst_element_factory_can_src_any_caps(factory, jpeg),
      .encodes_video = encodes && gst_element_factory_list_is_type(factory, GST_ELEMENT_FACTORY_TYPE_MEDIA_VIDEO)};
}

GstClcscConsumer gst_clcsc_consumer_find(GstPad *source_pad)
{
  g_autoptr(GstPad) from = gst_object_ref(source_pad);

  while (from) {
    g_autoptr(GstPad) peer = gst_pad_get_peer(from);
    g_autoptr(GstElement) element = peer && !GST_IS_PROXY_PAD(peer) ? gst_pad_get_parent_element(peer) : NULL;
    GstElementFactory *factory = element ? gst_element_get_factory(element) : NULL;

    if (factory && !only_hands_on(factory))
      return describe(factory);
    gst_object_unref(from);
    from = factory || GST_IS_PROXY_PAD(peer) ? gst_clcsc_pad_first_link(peer) : NULL;
  }
  return (GstClcscConsumer){0};
}
