/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pads' functions. GstBaseTransform expects each output at once, and ours may be deferred. So
 * buffers bypass the base class, and everything serialized waits for the frames ahead of it. */
#include "element.h"

/* Asked with the first buffer, when upstream knows, and before anything that a probe on the query could upset. */
static void ask_if_live(GstClcsc *self)
{
  g_autoptr(GstQuery) query = gst_query_new_latency();

  self->asked_upstream = TRUE;
  self->upstream_is_live = FALSE;
  if (gst_pad_peer_query(GST_BASE_TRANSFORM_SINK_PAD(self), query))
    gst_query_parse_latency(query, &self->upstream_is_live, NULL, NULL);
}

/* No buffer will follow to carry a failure upstream. */
static void post_failure(GstClcsc *self, GstFlowReturn flow)
{
  if ((flow == GST_FLOW_NOT_LINKED || flow < GST_FLOW_EOS) && !gst_clcsc_report_has_error(&self->report))
    GST_ELEMENT_FLOW_ERROR(self, flow);
}

/* Takes an event that has been noted, and sends downstream what follows from it. */
static GstFlowReturn forward(GstClcsc *self, GstEvent *event)
{
  GstEventType type = GST_EVENT_TYPE(event);

  if (type == GST_EVENT_CAPS) {
    gst_clcsc_use_latest_options(self);
    return gst_clcsc_negotiate(self, event) ? GST_FLOW_OK : gst_clcsc_unless_flushing(self, GST_FLOW_NOT_NEGOTIATED);
  }
  if (type == GST_EVENT_TAG)
    event = gst_clcsc_orientation_rewrite_tags(self, event);
  if (type == GST_EVENT_EOS)
    post_failure(self, gst_clcsc_job_queue_take_unreported(self->jobs));
  gboolean handled = gst_clcsc_inherited()->sink_event(GST_BASE_TRANSFORM(self), event);
  return handled ? GST_FLOW_OK : gst_clcsc_unless_flushing(self, GST_FLOW_ERROR);
}

/* Sends what is held. Upstream will not send it again, so caps that are refused stay held, and so does whatever meets a
 * flush. Each push may run a callback that stops the element, which empties the hold. */
static GstFlowReturn release_hold(GstClcsc *self)
{
  GstClcscHold *hold = &self->hold;
  GstFlowReturn flow = hold->caps ? forward(self, gst_event_ref(hold->caps)) : GST_FLOW_OK;

  if (flow != GST_FLOW_OK)
    return flow;
  gst_clear_event(&hold->caps);
  hold->awaits_tags = FALSE;
  while (hold->behind.length > 0) {
    g_autoptr(GstEvent) event = gst_event_ref(hold->behind.head->data);
    if (forward(self, gst_event_ref(event)) == GST_FLOW_FLUSHING)
      return GST_FLOW_FLUSHING;
    if (g_queue_remove(&hold->behind, event))
      gst_event_unref(event);
  }
  if (hold->guess != GST_CLCSC_GUESS_NONE) {
    hold->guess = GST_CLCSC_GUESS_NONE;
    gst_base_transform_reconfigure_sink(GST_BASE_TRANSFORM(self));
  }
  return GST_FLOW_OK;
}

static GstFlowReturn chain(GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
  GstClcsc *self = GST_CLCSC(parent);

  self->input_is_stale = FALSE;
  if (!self->asked_upstream)
    ask_if_live(self);
  GstFlowReturn flow = release_hold(self);
  if (flow != GST_FLOW_OK) {
    gst_buffer_unref(buffer);
    return flow;
  }
  flow = gst_clcsc_feed(self, buffer);
  gst_clcsc_blending_follow_canvas(self);
  return flow;
}

static void follow_flush(GstClcsc *self, GstEvent *event)
{
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_START)
    gst_clcsc_job_queue_start_flush(self->jobs);
  else if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
    gst_clcsc_job_queue_stop_flush(self->jobs);
}

static void forget_stream(GstClcsc *self)
{
  gst_clcsc_qos_reset(&self->qos, GST_BASE_TRANSFORM(self));
  self->discont = FALSE;
  self->input_is_stale = TRUE;
}

/* Learns from an event as it arrives, whenever it goes on. */
static void note(GstClcsc *self, GstEvent *event)
{
  GstEventType type = GST_EVENT_TYPE(event);
  GstCaps *caps;

  if (type == GST_EVENT_CAPS || type == GST_EVENT_STREAM_START)
    self->asked_upstream = FALSE;
  if (type == GST_EVENT_SEGMENT || type == GST_EVENT_STREAM_START)
    gst_clcsc_job_queue_forget_flow(self->jobs);
  if (type == GST_EVENT_STREAM_START && gst_clcsc_orientation_start_stream(self, event))
    self->hold.awaits_tags = TRUE;
  if (type == GST_EVENT_TAG)
    gst_clcsc_orientation_note_tags(self, event);
  if (type == GST_EVENT_CAPS) {
    gst_event_parse_caps(event, &caps);
    gst_clcsc_note_hdr_peak(self, caps);
    gst_clcsc_orientation_note_caps(self, caps);
  }
}

/* Caps wait for the tags only if a turn could change them. Those that downstream cannot take are refused at once. */
static gboolean must_wait(GstClcsc *self, GstEvent *event)
{
  GstCaps *caps;

  if (!GST_EVENT_IS_SERIALIZED(event) || GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP)
    return FALSE;
  if (!gst_clcsc_hold_is_empty(&self->hold))
    return TRUE;
  if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS || !self->hold.awaits_tags || !gst_clcsc_orientation_follows_tags(self))
    return FALSE;
  gst_event_parse_caps(event, &caps);
  return gst_clcsc_caps_can_convert(caps) && gst_clcsc_downstream_takes(self, caps);
}

/* A stream may end although its caps were refused: it has no frame to lose. */
static GstFlowReturn end_hold_for(GstClcsc *self, GstEvent *event)
{
  gboolean ends_stream = GST_EVENT_TYPE(event) == GST_EVENT_EOS || GST_EVENT_TYPE(event) == GST_EVENT_STREAM_START;

  if (!gst_clcsc_hold_ends_with(event) || gst_clcsc_hold_is_empty(&self->hold))
    return GST_FLOW_OK;
  GstFlowReturn flow = release_hold(self);
  if (flow != GST_FLOW_NOT_NEGOTIATED || !ends_stream)
    return flow;
  gst_clcsc_hold_reset(&self->hold);
  return GST_FLOW_OK;
}

static gboolean repeats_caps(GstClcsc *self, GstEvent *event)
{
  GstCaps *caps;

  if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS || !self->orientation.caps)
    return FALSE;
  gst_event_parse_caps(event, &caps);
  return gst_caps_is_equal(caps, self->orientation.caps);
}

/* Sends the frames that came before a serialized event, with the fields that were waiting for the next. */
static GstFlowReturn drain_for(GstClcsc *self, GstEvent *event)
{
  GstEventType type = GST_EVENT_TYPE(event);
  gboolean breaks = gst_clcsc_hold_ends_with(event) || type == GST_EVENT_SEGMENT || type == GST_EVENT_CAPS;

  /* No buffer carries a failure of these upstream, and the next one will meet it again. */
  if (!repeats_caps(self, event)) {
    GstFlowReturn flow = gst_clcsc_feed_waiting_fields(self, breaks);
    if (type == GST_EVENT_EOS)
      post_failure(self, flow);
  }
  return gst_clcsc_job_queue_drain(self->jobs) ? end_hold_for(self, event) : GST_FLOW_FLUSHING;
}

/* It returns a flow, so that upstream can tell an event that met a flush from one that was refused. */
static GstFlowReturn sink_event(GstPad *pad, GstObject *parent, GstEvent *event)
{
  GstClcsc *self = GST_CLCSC(parent);
  GstFlowReturn flow = GST_FLOW_OK;

  /* Some decoders send tags every few frames, and those should not cost a field its neighbours. */
  if (GST_EVENT_TYPE(event) == GST_EVENT_TAG && gst_clcsc_history_is_waiting(&self->history)) {
    gst_clcsc_history_add_marker(&self->history, GST_MINI_OBJECT_CAST(event));
    return GST_FLOW_OK;
  }
  follow_flush(self, event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_FLUSH_STOP) {
    forget_stream(self);
    gst_clcsc_hold_flush(&self->hold);
    gst_clcsc_feeding_flush(self);
  } else if (GST_EVENT_IS_SERIALIZED(event)) {
    flow = drain_for(self, event);
  }
  if (flow != GST_FLOW_OK) {
    gst_event_unref(event);
    return flow;
  }
  note(self, event);
  if (!must_wait(self, event))
    return forward(self, event);
  gst_clcsc_hold_add(&self->hold, event);
  return GST_FLOW_OK;
}

static gboolean source_event(GstBaseTransform *transform, GstEvent *event)
{
  GstClcsc *self = GST_CLCSC(transform);

  follow_flush(self, event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_RECONFIGURE)
    gst_clcsc_job_queue_forget_flow(self->jobs);
  if (GST_EVENT_TYPE(event) == GST_EVENT_QOS)
    gst_clcsc_qos_update(&self->qos, transform, event);
  if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
    event = gst_clcsc_map_navigation(self, event);
  return gst_clcsc_inherited()->src_event(transform, event);
}

static gboolean query(GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_SCHEDULING) {
    gst_query_add_scheduling_mode(query, GST_PAD_MODE_PUSH);
    return TRUE;
  }
  if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_LATENCY)
    return gst_clcsc_deinterlacing_answer_latency(GST_CLCSC(transform), query);
  if (gst_clcsc_cuda_answer_query(GST_CLCSC(transform), query))
    return TRUE;
  if (direction == GST_PAD_SINK && GST_QUERY_IS_SERIALIZED(query)) {
    /* Unlike buffers and events, queries still arrive while the element is being stopped. */
    GST_OBJECT_LOCK(transform->sinkpad);
    gboolean active = GST_PAD_IS_ACTIVE(transform->sinkpad);
    GST_OBJECT_UNLOCK(transform->sinkpad);

    /* Upstream wants all its buffers back. */
    if (active && GST_QUERY_TYPE(query) == GST_QUERY_DRAIN)
      gst_clcsc_feed_waiting_fields(GST_CLCSC(transform), TRUE);
    if (!active || !gst_clcsc_job_queue_drain(GST_CLCSC(transform)->jobs))
      return FALSE;
    if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION && GST_CLCSC(transform)->hold.caps)
      return gst_clcsc_answer_allocation_early(GST_CLCSC(transform), query);
    if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION && !gst_clcsc_renegotiate_if_asked(GST_CLCSC(transform)))
      return FALSE;
  }
  return gst_clcsc_inherited()->query(transform, direction, query);
}

/* The source pad is deactivated first. That then waits for both threads, so this is the last chance to wake them. */
static gboolean activate_source(GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  if (mode != GST_PAD_MODE_PUSH)
    return FALSE;
  if (active)
    gst_clcsc_job_queue_stop_flush(GST_CLCSC(parent)->jobs);
  else
    gst_clcsc_job_queue_start_flush(GST_CLCSC(parent)->jobs);
  return TRUE;
}

void gst_clcsc_streaming_start(GstClcsc *self)
{
  gst_clcsc_job_queue_stop_flush(self->jobs);
  gst_clcsc_timing_reset(&self->timing);
  forget_stream(self);
  gst_clcsc_orientation_reset(self);
  gst_clcsc_hold_reset(&self->hold);
}

void gst_clcsc_streaming_init(GstClcsc *self)
{
  gst_pad_set_chain_function(GST_BASE_TRANSFORM_SINK_PAD(self), chain);
  gst_pad_set_event_full_function(GST_BASE_TRANSFORM_SINK_PAD(self), sink_event);
  gst_pad_set_activatemode_function(GST_BASE_TRANSFORM_SRC_PAD(self), activate_source);
}

void gst_clcsc_streaming_class_init(GstClcscClass *klass)
{
  GST_BASE_TRANSFORM_CLASS(klass)->src_event = source_event;
  GST_BASE_TRANSFORM_CLASS(klass)->query = query;
}
