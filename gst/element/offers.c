/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the element offers its neighbours, and what it makes of downstream's offers. */
#include "element.h"

#include "field-caps.h"
#include "sizing.h"

static GstCaps *transform_caps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GstClcsc *self = GST_CLCSC(transform);

  GST_OBJECT_LOCK(self);
  const GstClcscOptions *options = &self->properties.options;
  g_autoptr(GstCaps) scanned = gst_clcsc_caps_across_deinterlacer(caps, direction, options);
  gboolean must_convert = self->keeps_colour ? gst_clcsc_options_turn_or_cut(options)
                                             : options->hdr_tone_mapping || options->balance.in_use ||
                                                   gst_clcsc_options_force_conversion(options);
  GST_OBJECT_UNLOCK(self);

  /* NVIDIA's decoders take CUDA memory if it is offered at all, even where their GL memory could pass through. */
  gboolean hides_cuda =
      direction == GST_PAD_SRC && !must_convert && gst_clcsc_caps_name_feature(caps, "memory:GLMemory");
  g_autoptr(GstCaps) reachable =
      gst_clcsc_caps_reachable(scanned, (GstClcscChanges){.colour = !self->keeps_colour,
                                                          .size = self->resizes,
                                                          .field_order = self->resizes && !options->stands_in,
                                                          .to_cuda = !hides_cuda});

  /* A program that has a stand-in may look at the frames before it, and expects the overlays there. */
  if (!options->stands_in)
    reachable = gst_clcsc_caps_add_overlays(reachable, direction == GST_PAD_SRC);

  /* A decoder that has the choice must not be offered memory that could only pass through. */
  if (must_convert && direction == GST_PAD_SRC)
    gst_clcsc_caps_keep_convertible(reachable);
  return filter ? gst_caps_intersect_full(filter, reachable, GST_CAPS_INTERSECT_FIRST) : g_steal_pointer(&reachable);
}

static GstCaps *ask_downstream(GstClcsc *self, GstCaps *input)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM(self);
  g_autoptr(GstCaps) template = gst_pad_get_pad_template_caps(transform->srcpad),
                     reachable =
                         GST_BASE_TRANSFORM_GET_CLASS(self)->transform_caps(transform, GST_PAD_SINK, input, template),
                     taken = gst_pad_peer_query_caps(transform->srcpad, reachable);

  return gst_caps_intersect_full(taken, reachable, GST_CAPS_INTERSECT_FIRST);
}

gboolean gst_clcsc_downstream_takes(GstClcsc *self, GstCaps *caps)
{
  g_autoptr(GstCaps) offers = ask_downstream(self, caps);

  return !gst_caps_is_empty(offers);
}

gboolean gst_clcsc_downstream_takes_deinterlaced(GstClcsc *self, GstCaps *caps)
{
  g_autoptr(GstCaps) offers = ask_downstream(self, caps),
                     progressive = gst_caps_from_string("video/x-raw(ANY), interlace-mode=progressive");

  return gst_caps_can_intersect(offers, progressive);
}

/* The offers themselves do not show this: they have been cut down to the features that we can give. */
static gboolean downstream_names_memory_of(GstClcsc *self, const GstCaps *input)
{
  GstClcscMemoryKind kind = gst_clcsc_caps_memory(input);

  if (kind == GST_CLCSC_MEMORY_KIND_SYSTEM || kind == GST_CLCSC_MEMORY_KIND_OTHER)
    return TRUE;
  g_autoptr(GstCaps) taken = gst_pad_peer_query_caps(GST_BASE_TRANSFORM_SRC_PAD(self), NULL),
                     named = gst_clcsc_caps_in_memory(taken, kind);
  return !gst_caps_is_empty(named);
}

GstCaps *gst_clcsc_guess_caps(GstClcsc *self, GstCaps *caps, gboolean *passthrough)
{
  *passthrough = FALSE;
  if (self->makes_tensors)
    return NULL;
  g_autoptr(GstClcscOptions) options = gst_clcsc_latest_options(self, NULL);
  g_autoptr(GstCaps) offered = ask_downstream(self, caps);
  GstClcscOffers offers = {offered, gst_clcsc_consumer_find(GST_BASE_TRANSFORM_SRC_PAD(self)),
                           downstream_names_memory_of(self, caps)};
  GstCaps *chosen = gst_caps_is_empty(offered) ? NULL : gst_clcsc_caps_choose(caps, &offers, options);

  *passthrough = chosen && gst_clcsc_caps_pass_through(caps, chosen, options);
  return chosen;
}

void gst_clcsc_update_picked_lengths(GstClcsc *self, GstClcscOptions **options)
{
  const gboolean *picks = self->properties.options.picks_size;

  if (memcmp((*options)->picks_size, picks, sizeof(gboolean[2])) == 0)
    return;
  g_autoptr(GstClcscOptions) updated = gst_clcsc_options_copy(*options);
  memcpy(updated->picks_size, picks, sizeof(gboolean[2]));
  gst_clcsc_options_replace(options, updated);
}

/* Downstream may change what it leaves open and keep its caps, and then nothing else would configure the engine. */
static void note_picked_lengths(GstClcsc *self, const gboolean picks[2])
{
  gboolean *noted = self->properties.options.picks_size;

  if (memcmp(noted, picks, sizeof(gboolean[2])) == 0)
    return;
  GST_OBJECT_LOCK(self);
  memcpy(noted, picks, sizeof(gboolean[2]));
  g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  GST_OBJECT_UNLOCK(self);
  gst_clcsc_update_picked_lengths(self, &self->in_use);
  GST_VIDEO_FILTER(self)->negotiated = FALSE;
}

static GstCaps *fixate_caps(GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps, GstCaps *offers)
{
  GstClcsc *self = GST_CLCSC(transform);

  self->offers.names_input_memory = downstream_names_memory_of(self, caps);
  gst_caps_take(&self->offers.caps, offers);
  if (!self->keeps_colour)
    self->offers.consumer = gst_clcsc_consumer_find(transform->srcpad);
  GstCaps *chosen = gst_clcsc_caps_choose(caps, &self->offers, self->in_use);

  if (!chosen)
    return gst_caps_new_empty();
  gboolean picks[2];
  for (Axis axis = HORIZONTAL; axis <= VERTICAL; axis++)
    picks[axis] = !self->in_use->stands_in && gst_clcsc_caps_leave_length_open(offers, chosen, axis);
  note_picked_lengths(self, picks);
  return chosen;
}

void gst_clcsc_offers_class_init(GstClcscClass *klass)
{
  GST_BASE_TRANSFORM_CLASS(klass)->transform_caps = transform_caps;
  GST_BASE_TRANSFORM_CLASS(klass)->fixate_caps = fixate_caps;
}
