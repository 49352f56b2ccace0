/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in flight while the application changes the pipeline around the element: whether it may be about to, and how
 * they still leave when it has. */

#include "element.h"

gboolean gst_clcsc_neighbours_pipeline_plays(GstClcsc *self)
{
  g_autoptr(GstObject) top = gst_object_ref(self);

  for (GstObject *parent; (parent = gst_object_get_parent(top)); top = parent)
    gst_object_unref(top);
  GST_OBJECT_LOCK(top);
  gboolean plays = GST_IS_ELEMENT(top) && GST_STATE_TARGET(top) == GST_STATE_PLAYING;
  GST_OBJECT_UNLOCK(top);
  return plays;
}

static gboolean starts_thread(GstPad *pad)
{
  return gst_pad_get_task_state(pad) != GST_TASK_STOPPED;
}

/* Such as textoverlay's pad for subtitles, when its text is a property. */
static gboolean is_unused(GstPad *sink)
{
  return !gst_pad_is_linked(sink) && !gst_pad_has_current_caps(sink);
}

static gboolean is_on_bin_around(GstClcsc *self, GstPad *pad)
{
  g_autoptr(GstObject) owner = gst_pad_get_parent(pad);

  return GST_IS_BIN(owner) && gst_object_has_as_ancestor(GST_OBJECT(self), owner);
}

static gboolean add_once(GstPad *pad, gpointer pads)
{
  if (!g_ptr_array_find(pads, pad, NULL))
    g_ptr_array_add(pads, gst_object_ref(pad));
  return FALSE;
}

/* Follows the streaming thread back to where it starts, through every input of an element such as funnel. The element
 * hears nothing when a bin around it is taken out, so that may happen at any time if the thread comes from outside. */
static gboolean upstream_may_change(GstClcsc *self)
{
  g_autoptr(GPtrArray) sinks = g_ptr_array_new_with_free_func(gst_object_unref);

  add_once(GST_BASE_TRANSFORM_SINK_PAD(self), sinks);
  for (guint i = 0; i < sinks->len; i++) {
    GstPad *sink = sinks->pdata[i];
    if (starts_thread(sink) || is_unused(sink))
      continue;
    g_autoptr(GstPad) feeder = gst_pad_get_peer(sink);
    if (!feeder || gst_pad_is_blocked(feeder) || is_on_bin_around(self, sink))
      return TRUE;
    if (!starts_thread(feeder))
      gst_pad_forward(feeder, add_once, sinks);
  }
  return FALSE;
}

gboolean gst_clcsc_neighbours_may_change(GstClcsc *self)
{
  return gst_pad_is_blocked(GST_BASE_TRANSFORM_SRC_PAD(self)) || upstream_may_change(self);
}

gboolean gst_clcsc_neighbours_can_push(gpointer element)
{
  g_autoptr(GstPad) next = gst_pad_get_peer(GST_BASE_TRANSFORM_SRC_PAD(element));

  if (!next)
    return FALSE;
  GST_OBJECT_LOCK(next);
  gboolean can = !GST_PAD_IS_FLUSHING(next) && !GST_PAD_IS_EOS(next);
  GST_OBJECT_UNLOCK(next);
  return can;
}

gboolean gst_clcsc_neighbours_are_in_push(GstClcsc *self)
{
  return g_atomic_int_get(&self->removal.pushes) > 0;
}

/* Whether frames cannot leave through the source pad any more. */
static gboolean is_cut_off(GstClcsc *self)
{
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD(self);

  return g_atomic_int_get(&self->removal.drains) > 0 &&
         (gst_clcsc_neighbours_are_in_push(self) || !gst_pad_is_linked(pad) || gst_pad_is_blocked(pad));
}

gboolean gst_clcsc_neighbours_want_renegotiation(GstClcsc *self)
{
  return gst_pad_needs_reconfigure(GST_BASE_TRANSFORM_SRC_PAD(self)) && !is_cut_off(self);
}

/* The caps may have been agreed with half of a new branch. */
void gst_clcsc_neighbours_note_kept(gpointer element)
{
  GST_DEBUG_OBJECT(element, "downstream refused a frame, which is kept");
  gst_pad_mark_reconfigure(GST_BASE_TRANSFORM_SRC_PAD(element));
}

void gst_clcsc_neighbours_warn_of_loss(GstClcsc *self, guint count, const char *reason)
{
  GST_ELEMENT_WARNING(self, STREAM, FAILED, ("Frames in flight are lost (%u), because downstream %s.", count, reason),
                      (NULL));
}

/* A pipeline stops its sinks first, and nobody misses the frames that they refuse then. */
void gst_clcsc_neighbours_note_lost(gpointer element, guint count, GstFlowReturn flow)
{
  if (flow == GST_FLOW_NOT_NEGOTIATED)
    gst_clcsc_neighbours_warn_of_loss(element, count, "refused their caps");
  else if (flow == GST_FLOW_NOT_LINKED)
    gst_clcsc_neighbours_warn_of_loss(element, count, "is not linked");
  else if (gst_clcsc_neighbours_pipeline_plays(element))
    gst_clcsc_neighbours_warn_of_loss(element, count, "has stopped");
}

/* A plain transform would have handed the frame to that element already. */
static GstFlowReturn bypass_source_pad(GstClcsc *self, GstBuffer *output, GstCaps *caps)
{
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD(self);
  g_autoptr(GstPad) next = gst_pad_is_linked(pad) ? gst_pad_get_peer(pad) : g_weak_ref_get(&self->removal.former_peer);
  g_autoptr(GstCaps) theirs = next ? gst_pad_get_current_caps(next) : NULL;

  if (caps && theirs && gst_caps_is_equal(caps, theirs))
    return gst_pad_chain(next, output);
  gst_buffer_unref(output);
  return GST_FLOW_NOT_LINKED;
}

/* Pushes the frames that were finished while a callback inside the last push took the element out. */
static void send_stragglers(GstClcsc *self, GstFlowReturn flow)
{
  guint lost = 0;

  for (GstSample *sample; (sample = g_queue_pop_head(&self->removal.stragglers)); gst_sample_unref(sample)) {
    if (flow >= GST_FLOW_OK)
      flow = bypass_source_pad(self, gst_buffer_ref(gst_sample_get_buffer(sample)), gst_sample_get_caps(sample));
    lost += flow < GST_FLOW_OK;
  }
  if (lost > 0 && flow != GST_FLOW_EOS)
    gst_clcsc_neighbours_warn_of_loss(self, lost, "refused them");
}

GstFlowReturn gst_clcsc_neighbours_push(GstClcsc *self, GstBuffer *output)
{
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD(self);
  GstClcscRemoval *removal = &self->removal;

  if (is_cut_off(self)) {
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    if (!gst_clcsc_neighbours_are_in_push(self))
      return bypass_source_pad(self, output, caps);
    /* The next element is still busy with the frame before, further up this thread's stack. */
    g_queue_push_tail(&removal->stragglers, gst_sample_new(output, caps, NULL, NULL));
    gst_buffer_unref(output);
    return GST_FLOW_OK;
  }
  g_atomic_int_inc(&removal->pushes);
  GstFlowReturn flow = gst_pad_push(pad, output);
  if (g_atomic_int_dec_and_test(&removal->pushes))
    send_stragglers(self, flow);
  return flow;
}

/* It is no loss if downstream does not get it. */
GstFlowReturn gst_clcsc_neighbours_push_gap(GstClcsc *self, GstEvent *gap)
{
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD(self);

  if (is_cut_off(self)) {
    gst_event_unref(gap);
    return GST_FLOW_OK;
  }
  return gst_pad_push_event(pad, gap) || gst_pad_is_linked(pad) ? GST_FLOW_OK : GST_FLOW_NOT_LINKED;
}
