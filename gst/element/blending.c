/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Who draws the overlays that upstream would attach to frames: downstream, if it takes them; else this element, if it
 * converts; else upstream itself. */

#include "element.h"

#include <math.h>

#define OVERLAY_META GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE

/* A small crop may be enlarged without limit, and upstream draws all of the text. */
enum { LARGEST_CANVAS = 8192 };

void gst_clcsc_blending_configure(GstClcsc *self, const GstCaps *in_caps, const GstCaps *out_caps)
{
  self->blending.arrive = gst_clcsc_caps_name_feature(in_caps, GST_CLCSC_OVERLAY_FEATURE);
  self->blending.may_leave = gst_clcsc_caps_name_feature(out_caps, GST_CLCSC_OVERLAY_FEATURE);
}

/* A sink that takes any caps would drop them. */
void gst_clcsc_blending_decide(GstClcsc *self, GstQuery *answer)
{
  self->blending.refused = FALSE;
  if (self->blending.may_leave && !gst_query_find_allocation_meta(answer, OVERLAY_META, NULL)) {
    g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(self), NULL);
    self->blending.refused = !gst_clcsc_caps_name_feature(taken, GST_CLCSC_OVERLAY_FEATURE);
  }
}

GstClcscCanvas gst_clcsc_canvas_for(const GstVideoInfo *in, const GstClcscGeometry *geometry)
{
  const GstVideoRectangle *from = &geometry->source, *to = &geometry->target;
  gboolean transposes = geometry->turn.transposes;
  gdouble width = (gdouble)in->width * (transposes ? to->h : to->w) / from->w;
  gdouble height = (gdouble)in->height * (transposes ? to->w : to->h) / from->h;
  gdouble share = MIN(MAX(LARGEST_CANVAS, MAX(to->w, to->h)) / MAX(width, height), 1);

  return (GstClcscCanvas){(guint)MAX(lround(width * share), 1), (guint)MAX(lround(height * share), 1)};
}

/* textoverlay and its kin leave their shaded box out of an overlay that they attach. */
static gboolean upstream_shades(GstClcsc *self)
{
  g_autoptr(GstPad) sink = gst_object_ref(GST_BASE_TRANSFORM_SINK_PAD(self));
  gboolean shades = FALSE;

  while (sink && !shades) {
    g_autoptr(GstPad) source = gst_pad_get_peer(sink);
    g_autoptr(GstObject) owner = source ? gst_pad_get_parent(source) : NULL;
    GParamSpec *spec = owner ? g_object_class_find_property(G_OBJECT_GET_CLASS(owner), "shaded-background") : NULL;
    if (spec && spec->value_type == G_TYPE_BOOLEAN)
      g_object_get(owner, spec->name, &shades, NULL);
    gst_object_unref(sink);
    sink = source ? gst_clcsc_pad_first_link(source) : NULL;
  }
  return shades;
}

void gst_clcsc_blending_offer(GstClcsc *self, GstQuery *query, GstClcscCanvas canvas)
{
  GstClcscOverlaySource *source = &self->overlay_source;
  GstCaps *caps;

  gst_query_parse_allocation(query, &caps, NULL);
  if (!caps || !gst_clcsc_caps_name_feature(caps, GST_CLCSC_OVERLAY_FEATURE))
    return;
  *source = (GstClcscOverlaySource){!gst_query_find_allocation_meta(query, OVERLAY_META, NULL) &&
                                        !self->properties.options.stands_in && !upstream_shades(self),
                                    canvas, canvas};
  if (source->follows && canvas.width > 0) {
    g_autoptr(GstStructure) size = gst_structure_new("GstVideoOverlayCompositionMeta", "width", G_TYPE_UINT,
                                                     canvas.width, "height", G_TYPE_UINT, canvas.height, NULL);
    gst_query_add_allocation_meta(query, OVERLAY_META, size);
  }
}

GstClcscCanvas gst_clcsc_blending_canvas(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  GstClcscCanvas canvas = self->canvas;
  GST_OBJECT_UNLOCK(self);
  return canvas;
}

static gboolean are_equal(GstClcscCanvas a, GstClcscCanvas b)
{
  return a.width == b.width && a.height == b.height;
}

/* Upstream also finds new pools when it is asked, so during a controller's zoom that waits until the size is steady. */
void gst_clcsc_blending_follow_canvas(GstClcsc *self)
{
  GstClcscOverlaySource *source = &self->overlay_source;

  if (!source->follows)
    return;
  GstClcscCanvas canvas = gst_clcsc_blending_canvas(self);
  gboolean is_steady = are_equal(canvas, source->latest) || !gst_object_has_active_control_bindings(GST_OBJECT(self));
  source->latest = canvas;
  if (is_steady && !are_equal(canvas, source->told)) {
    source->told = canvas;
    gst_base_transform_reconfigure_sink(GST_BASE_TRANSFORM(self));
  }
}
