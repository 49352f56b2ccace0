/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The application takes the element out of a pipeline that plays.
 *
 * A transform holds no frame between calls. So applications take one out as soon as the pad before or after it is idle,
 * and unlink and stop it in any order. Deferred frames, and fields that wait, have to be through by the end of that.
 */

#include "element.h"

/* If another thread is in the element, the fields wait for the next step of the removal. */
static void add_waiting_fields(GstClcsc *self)
{
  GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD(self);

  if (!GST_PAD_STREAM_TRYLOCK(pad))
    return;
  self->is_being_removed = TRUE;
  gst_clcsc_feed_waiting_fields(self, TRUE);
  self->is_being_removed = FALSE;
  GST_PAD_STREAM_UNLOCK(pad);
}

/* Returns how many frames are left. */
static guint drain(GstClcsc *self)
{
  add_waiting_fields(self);
  return gst_clcsc_job_queue_drain_within_limit(self->jobs);
}

static void drain_for_good(GstClcsc *self)
{
  g_atomic_int_inc(&self->removal.drains);
  guint left = drain(self);
  g_atomic_int_add(&self->removal.drains, -1);
  if (left > 0)
    gst_clcsc_neighbours_warn_of_loss(self, left, "did not take them in time");
}

/* While the source pad is linked, the frames can still leave later. They do if it is blocked, or in a push. */
static void on_unlinked(GstPad *pad, GstPad *peer, gpointer element)
{
  GstClcsc *self = element;
  GstPad *source = GST_BASE_TRANSFORM_SRC_PAD(self);

  /* One that is not active may be in the course of being freed. */
  if (pad == source)
    g_weak_ref_set(&self->removal.former_peer, gst_pad_is_active(peer) ? peer : NULL);
  /* In this order, because an element that is being freed has lost its sink pad. */
  if (!gst_clcsc_neighbours_pipeline_plays(self) || gst_pad_is_linked(GST_BASE_TRANSFORM_SINK_PAD(self)))
    return;
  if (!gst_pad_is_linked(source))
    drain_for_good(self);
  else if (!gst_pad_is_blocked(source) && !gst_clcsc_job_queue_has_turn(self->jobs))
    drain(self);
}

static GstStateChangeReturn change_state(GstElement *element, GstStateChange transition)
{
  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY && gst_clcsc_neighbours_pipeline_plays(GST_CLCSC(element)))
    drain_for_good(GST_CLCSC(element));
  return GST_ELEMENT_CLASS(gst_clcsc_inherited())->change_state(element, transition);
}

/* Unlike a pad's unlink function, the signal comes with no lock held. */
void gst_clcsc_removal_init(GstClcsc *self)
{
  g_weak_ref_init(&self->removal.former_peer, NULL);
  g_signal_connect_object(GST_BASE_TRANSFORM_SINK_PAD(self), "unlinked", G_CALLBACK(on_unlinked), self, 0);
  g_signal_connect_object(GST_BASE_TRANSFORM_SRC_PAD(self), "unlinked", G_CALLBACK(on_unlinked), self, 0);
}

void gst_clcsc_removal_class_init(GstClcscClass *klass)
{
  GST_ELEMENT_CLASS(klass)->change_state = change_state;
}
