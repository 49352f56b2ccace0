/* Buffers, events and queries. GstBaseTransform expects each output at once; ours come later, through the queue, so
 * what it does around a push is done here, and everything serialized waits for the frames ahead of it. */
#include "element.h"

#include <gst/base/gstbasesink.h>

#define GST_CAT_DEFAULT gst_clcsc_debug

typedef struct {
  GstBuffer *input;
  gboolean discont;
  GstClcscJob *job;
} Frame;

static void frame_free(gpointer data)
{
  Frame *frame = data;

  gst_clear_buffer(&frame->input);
  g_free(frame);
}

static GstFlowReturn push(gpointer owner, GstBuffer *output)
{
  GstBaseTransform *transform = owner;

  if (transform->segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(output))
    transform->segment.position =
        GST_BUFFER_PTS(output) + (GST_BUFFER_DURATION_IS_VALID(output) ? GST_BUFFER_DURATION(output) : 0);
  gst_clcsc_report_count(GST_CLCSC(owner)->report, GST_CLCSC_COUNT_FRAMES);
  return gst_pad_push(transform->srcpad, output);
}

/* A capsfilter that is given new caps refuses the old ones at once, and would fail on the frames in flight. A sink
 * keeps to the caps that it has until it gets others. */
static gboolean downstream_moved_on(GstClcsc *self)
{
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD(self);
  g_autoptr(GstPad) peer = gst_pad_needs_reconfigure(pad) ? gst_pad_get_peer(pad) : NULL;
  g_autoptr(GstObject) next = peer ? gst_pad_get_parent(peer) : NULL;

  if (!next || GST_IS_BASE_SINK(next))
    return FALSE;
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  return caps && !gst_pad_query_accept_caps(peer, caps);
}

static gboolean has_returned_frames(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  gboolean any = self->returned.length > 0;
  GST_OBJECT_UNLOCK(self);
  return any;
}

static GstFlowReturn finish(gpointer owner, gpointer item, gboolean wanted, GstBuffer **output)
{
  GstClcsc *self = owner;
  Frame *frame = item;
  g_autoptr(GError) error = NULL;

  if (wanted)
    *output = gst_clcsc_engine_finish(self->engine, frame->job, &error);
  else
    gst_clcsc_engine_discard(self->engine, frame->job);
  if (*output && (has_returned_frames(self) || downstream_moved_on(self))) {
    gst_clear_buffer(output);
    GST_OBJECT_LOCK(self);
    g_queue_push_tail(&self->returned, frame);
    GST_OBJECT_UNLOCK(self);
    return GST_FLOW_OK;
  }
  frame_free(frame);
  if (error)
    gst_clcsc_report_error(self->report, error);
  return error ? GST_FLOW_ERROR : GST_FLOW_OK;
}

/* The good frames ahead of a bad one leave first. */
static GstFlowReturn refuse(GstClcsc *self, const GError *error)
{
  gst_clcsc_queue_drain(self->queue);
  gst_clcsc_report_error(self->report, error);
  return GST_FLOW_ERROR;
}

/* The base class would report a pool that cannot fill itself without saying why. */
static GstFlowReturn take_output_buffer(GstBaseTransform *transform, GstBuffer *input, GstBuffer **output)
{
  g_autoptr(GstBufferPool) pool = gst_base_transform_get_buffer_pool(transform);

  if (pool && !gst_buffer_pool_set_active(pool, TRUE))
    return GST_FLOW_ERROR;
  return gst_clcsc_inherited()->prepare_output_buffer(transform, input, output);
}

static GstFlowReturn submit(GstClcsc *self, Frame *frame)
{
  GstClcscGeometry geometry;
  GstBuffer *output = NULL;
  g_autoptr(GError) error = NULL;

  if (!gst_clcsc_engine_geometry(self->engine, frame->input, &geometry, &error))
    return refuse(self, error);
  GST_OBJECT_LOCK(self);
  self->geometry = geometry;
  GST_OBJECT_UNLOCK(self);

  GstFlowReturn flow = take_output_buffer(GST_BASE_TRANSFORM(self), frame->input, &output);
  if (flow == GST_FLOW_ERROR) {
    gst_clcsc_fail(&error, GST_CLCSC_ERROR_BUFFER, "There is no memory for a frame of %" G_GSIZE_FORMAT " bytes",
                   GST_VIDEO_FILTER(self)->out_info.size);
    return refuse(self, error);
  }
  if (flow != GST_FLOW_OK)
    return flow;
  if (frame->discont)
    GST_BUFFER_FLAG_SET(output, GST_BUFFER_FLAG_DISCONT);
  frame->job = gst_clcsc_engine_submit(self->engine, frame->input, output, &geometry, &error);
  return frame->job ? GST_FLOW_OK : refuse(self, error);
}

static GstFlowReturn pass_through(GstClcsc *self, Frame *frame)
{
  GstBuffer *buffer = g_steal_pointer(&frame->input);

  if (frame->discont && !GST_BUFFER_IS_DISCONT(buffer)) {
    buffer = gst_buffer_make_writable(buffer);
    GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
  }
  frame_free(frame);
  return push(self, buffer);
}

/* Takes `frame`. */
static GstFlowReturn process(GstClcsc *self, Frame *frame)
{
  if (gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self)))
    return pass_through(self, frame);
  GstFlowReturn flow = gst_clcsc_queue_wait_for_room(self->queue, self->max_in_flight);
  if (flow == GST_FLOW_OK)
    flow = submit(self, frame);
  if (flow == GST_FLOW_OK)
    return gst_clcsc_queue_add(self->queue, frame, self->max_in_flight > 1);
  frame_free(frame);
  return flow;
}

static GQueue take_returned_frames(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  GQueue frames = self->returned;
  g_queue_init(&self->returned);
  GST_OBJECT_UNLOCK(self);
  return frames;
}

static void drop_returned_frames(GstClcsc *self)
{
  GQueue frames = take_returned_frames(self);

  g_queue_clear_full(&frames, frame_free);
}

/* Returns when every frame so far has been pushed. A failure stays stored, for the next buffer or for EOS. */
static void drain(GstClcsc *self)
{
  for (gst_clcsc_queue_drain(self->queue); has_returned_frames(self); gst_clcsc_queue_drain(self->queue)) {
    GQueue frames = take_returned_frames(self);
    GstFlowReturn flow = GST_FLOW_NOT_NEGOTIATED;
    if (GST_PAD_IS_FLUSHING(GST_BASE_TRANSFORM_SRC_PAD(self)))
      flow = GST_FLOW_FLUSHING;
    else if (gst_base_transform_reconfigure(GST_BASE_TRANSFORM(self)))
      flow = GST_FLOW_OK;
    while (flow >= GST_FLOW_EOS && flow != GST_FLOW_FLUSHING && frames.length > 0)
      flow = process(self, g_queue_pop_head(&frames));
    g_queue_clear_full(&frames, frame_free);
    gst_clcsc_queue_fail(self->queue, flow);
  }
}

/* clcsc does not ask for crop metas, but gets a few when it stops passing through to a sink that did. */
static gboolean has_pending_crop(GstClcsc *self, GstBuffer *buffer)
{
  const GstVideoInfo *info = &GST_VIDEO_FILTER(self)->in_info;
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta(buffer);

  return crop && (crop->x || crop->y) && crop->width == (guint)info->width && crop->height == (guint)info->height;
}

static gboolean follow_changes(GstClcsc *self, GstBuffer *buffer)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM(self);
  gboolean crops = !gst_clcsc_scales(self) && has_pending_crop(self, buffer);

  GST_OBJECT_LOCK(self);
  gboolean changed = self->settings_changed || crops != self->applies_crops;
  GST_OBJECT_UNLOCK(self);
  if (!changed && GST_VIDEO_FILTER(self)->negotiated)
    return TRUE;

  drain(self);
  gboolean passed_through = gst_base_transform_is_passthrough(transform);
  self->applies_crops = crops;
  if (!gst_clcsc_configure(self))
    return FALSE;
  if (passed_through == gst_base_transform_is_passthrough(transform))
    return TRUE;
  gst_base_transform_reconfigure_sink(transform);
  gst_base_transform_reconfigure_src(transform);
  return gst_base_transform_reconfigure(transform);
}

static GstFlowReturn submit_input_buffer(GstBaseTransform *transform, gboolean stale_discont, GstBuffer *buffer)
{
  GstClcsc *self = GST_CLCSC(transform);

  if (gst_pad_needs_reconfigure(transform->srcpad)) {
    drain(self);
    gst_clcsc_queue_forget_flow(self->queue);
  }
  GstFlowReturn flow = gst_clcsc_inherited()->submit_input_buffer(transform, stale_discont, buffer);
  self->discont |= flow == GST_BASE_TRANSFORM_FLOW_DROPPED;
  return flow;
}

static GstFlowReturn generate_output(GstBaseTransform *transform, GstBuffer **output)
{
  GstClcsc *self = GST_CLCSC(transform);
  g_autoptr(GstBuffer) buffer = g_steal_pointer(&transform->queued_buf);

  if (has_returned_frames(self))
    drain(self);
  if (!follow_changes(self, buffer))
    return GST_FLOW_NOT_NEGOTIATED;
  Frame *frame = g_new(Frame, 1);
  *frame = (Frame){g_steal_pointer(&buffer), .discont = self->discont};
  self->discont = FALSE;
  return process(self, frame);
}

static gboolean sink_event(GstBaseTransform *transform, GstEvent *event)
{
  GstClcsc *self = GST_CLCSC(transform);
  GstEventType type = GST_EVENT_TYPE(event);

  if (type == GST_EVENT_FLUSH_START) {
    gst_clcsc_queue_start_flush(self->queue);
  } else if (type == GST_EVENT_FLUSH_STOP) {
    gst_clcsc_queue_start_flush(self->queue);
    gst_clcsc_queue_stop_flush(self->queue);
    drop_returned_frames(self);
    self->discont = FALSE;
  } else if (GST_EVENT_IS_SERIALIZED(event)) {
    drain(self);
  }
  if (type == GST_EVENT_SEGMENT || type == GST_EVENT_STREAM_START)
    gst_clcsc_queue_forget_flow(self->queue);

  /* No buffer will follow to carry the failure upstream. */
  GstFlowReturn flow = type == GST_EVENT_EOS ? gst_clcsc_queue_take_unreported(self->queue) : GST_FLOW_OK;
  if (flow != GST_FLOW_OK && !gst_clcsc_report_has_error(self->report))
    GST_ELEMENT_FLOW_ERROR(self, flow);
  return gst_clcsc_inherited()->sink_event(transform, event);
}

static gboolean query(GstBaseTransform *transform, GstPadDirection direction, GstQuery *query)
{
  if (direction == GST_PAD_SRC && GST_QUERY_TYPE(query) == GST_QUERY_SCHEDULING) {
    gst_query_add_scheduling_mode(query, GST_PAD_MODE_PUSH);
    return TRUE;
  }
  if (direction == GST_PAD_SINK && GST_QUERY_IS_SERIALIZED(query)) {
    /* Unlike buffers and events, queries still arrive while the element is being stopped. */
    GST_OBJECT_LOCK(transform->sinkpad);
    gboolean active = GST_PAD_IS_ACTIVE(transform->sinkpad);
    GST_OBJECT_UNLOCK(transform->sinkpad);
    if (!active)
      return FALSE;
    drain(GST_CLCSC(transform));
  }
  return gst_clcsc_inherited()->query(transform, direction, query);
}

/* The base class counts the frames that it pushed, which is none. */
static gboolean post_message(GstElement *element, GstMessage *message)
{
  guint64 dropped;

  if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_QOS && gst_message_is_writable(message)) {
    gst_message_parse_qos_stats(message, NULL, NULL, &dropped);
    gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, gst_clcsc_report_frames(GST_CLCSC(element)->report),
                              dropped);
  }
  return GST_ELEMENT_CLASS(gst_clcsc_inherited())->post_message(element, message);
}

/* The source pad is deactivated first. That then waits for both threads, so this is the last chance to wake them. */
static gboolean activate_source(GstPad *pad, GstObject *parent, GstPadMode mode, gboolean active)
{
  if (mode != GST_PAD_MODE_PUSH)
    return FALSE;
  if (active)
    gst_clcsc_queue_stop_flush(GST_CLCSC(parent)->queue);
  else
    gst_clcsc_queue_shut_down(GST_CLCSC(parent)->queue);
  return TRUE;
}

/* A seek that races with the stop can have revived the queue since its pad was deactivated. */
void gst_clcsc_streaming_stop(GstClcsc *self)
{
  gst_clcsc_queue_shut_down(self->queue);
  drop_returned_frames(self);
  self->discont = FALSE;
}

void gst_clcsc_streaming_init(GstClcsc *self)
{
  static const GstClcscQueueCallbacks callbacks = {finish, push};

  self->queue = gst_clcsc_queue_new(GST_BASE_TRANSFORM_SRC_PAD(self), &callbacks, self);
  gst_pad_set_activatemode_function(GST_BASE_TRANSFORM_SRC_PAD(self), activate_source);
}

void gst_clcsc_streaming_class_init(GstClcscClass *klass)
{
  GstBaseTransformClass *transform = GST_BASE_TRANSFORM_CLASS(klass);

  GST_ELEMENT_CLASS(klass)->post_message = post_message;
  transform->submit_input_buffer = submit_input_buffer;
  transform->generate_output = generate_output;
  transform->sink_event = sink_event;
  transform->query = query;
}
