/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From buffers to jobs: one for each buffer at once, or while deinterlacing one for each field that is due. All of this
 * is the streaming thread's, or done under its lock.
 *
 * Each job's push may run a callback that flushes or stops the element, which empties the history. */

#include "element.h"

#include "cpu/allocator.h"
#include "field-stamps.h"

static void sync_controlled_properties(GstClcsc *self, GstClockTime pts)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM(self)->segment;
  GstClockTime time = segment->format == GST_FORMAT_TIME ? gst_segment_to_stream_time(segment, GST_FORMAT_TIME, pts)
                                                         : GST_CLOCK_TIME_NONE;

  if (GST_CLOCK_TIME_IS_VALID(time))
    gst_object_sync_values(GST_OBJECT(self), time);
}

/* Takes `buffer`, for an output with these times. */
static GstFlowReturn feed(GstClcsc *self, GstBuffer *buffer, const GstClcscFields *fields, GstClockTime pts,
                          GstClockTime duration)
{
  gboolean discont = self->discont;

  self->discont = gst_clcsc_qos_skips(&self->qos, GST_BASE_TRANSFORM(self), pts, duration);
  if (self->discont) {
    gst_buffer_unref(buffer);
    return GST_FLOW_OK;
  }
  sync_controlled_properties(self, pts);
  if (!self->is_being_removed)
    gst_clcsc_orientation_follow_property(self);
  return gst_clcsc_convert(self, buffer, fields, discont);
}

static GstFlowReturn feed_field(GstClcsc *self, const GstClcscFields *fields)
{
  GstClcscDeinterlacing now = gst_clcsc_deinterlacing_now(self);

  if (!gst_clcsc_field_makes_frame(fields, &now))
    return GST_FLOW_OK;
  return feed(self, gst_buffer_ref(fields->frames[OWN_FIELD]->buffer), fields,
              gst_clcsc_field_time(fields, now.all_fields), gst_clcsc_field_duration(fields, now.all_fields));
}

/* As if they had come just now. One that meets a flush is sticky, and stays on the source pad. */
static void send_due_tags(GstClcsc *self)
{
  for (GstEvent *event; (event = GST_EVENT_CAST(gst_clcsc_history_take_marker(&self->history)));) {
    if (self->is_being_removed) {
      gst_event_unref(event);
      continue;
    }
    gst_clcsc_job_queue_drain(self->jobs);
    gst_clcsc_orientation_note_tags(self, event);
    gst_pad_push_event(GST_BASE_TRANSFORM_SRC_PAD(self), gst_clcsc_orientation_rewrite_tags(self, event));
  }
}

/* As in the job queue, a refusal stops the fields behind it, unless it was about caps. */
static GstFlowReturn feed_due_fields(GstClcsc *self)
{
  GstFlowReturn flow = GST_FLOW_OK;
  GstClcscFields fields;

  while (gst_clcsc_history_take(&self->history, &fields)) {
    if (flow >= GST_FLOW_OK || flow == GST_FLOW_NOT_NEGOTIATED)
      flow = feed_field(self, &fields);
    gst_clcsc_fields_clear(&fields);
    send_due_tags(self);
  }

  /* Upstream answers that with an EOS event, which must not push those that wait. */
  if (flow <= GST_FLOW_EOS && flow != GST_FLOW_NOT_NEGOTIATED)
    gst_clcsc_feeding_flush(self);
  return flow;
}

static gboolean is_on_device(GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_n_memory(buffer) > 0 ? gst_buffer_peek_memory(buffer, 0) : NULL;

  return memory &&
         (gst_memory_is_type(memory, GST_CLCSC_CUDA_MEMORY) || gst_memory_is_type(memory, GST_CLCSC_RESIDENT_MEMORY));
}

/* `pool` may be NULL. */
static gboolean can_spare(GstBufferPool *pool, guint count)
{
  g_autoptr(GstStructure) config = pool ? gst_buffer_pool_get_config(pool) : NULL;
  guint most = 0;

  if (config)
    gst_buffer_pool_config_get_params(config, NULL, NULL, NULL, &most);
  return most == 0 || most >= count;
}

/* Whether upstream can do without a buffer for as long as the history holds it. After GStreamer 1.22.0, the copy of a
 * pool's buffer keeps that one too, as its parent. */
static gboolean may_hold(GstClcsc *self, GstBuffer *buffer, const GstVideoInfo *stream)
{
  const GstParentBufferMeta *parent = gst_buffer_get_parent_buffer_meta(buffer);
  guint count = gst_clcsc_history_count_held(stream) + self->max_in_flight;

  return (gst_clcsc_outlasts_its_push(buffer) || is_on_device(buffer)) && can_spare(buffer->pool, count) &&
         (!parent || can_spare(parent->buffer->pool, count));
}

/* Takes `buffer`. The copy is in memory that the device reads at full speed, so it takes the place of staging. */
static GstBuffer *copy_to_own_memory(GstClcsc *self, GstBuffer *buffer)
{
  gsize size = gst_buffer_get_size(buffer);

  GST_OBJECT_LOCK(self);
  g_autoptr(GstAllocator) allocator = self->frame_allocator ? gst_object_ref(self->frame_allocator) : NULL;
  GST_OBJECT_UNLOCK(self);

  g_autoptr(GstMemory) memory = allocator && size > 0 ? gst_allocator_alloc(allocator, size, NULL) : NULL;
  GstClcscHostBlock *block = memory ? gst_clcsc_memory_block(memory) : NULL;
  if (!block || gst_buffer_extract(buffer, 0, block->data, size) < size)
    return buffer;

  GstBuffer *copy = gst_buffer_copy(buffer);
  gst_buffer_replace_all_memory(copy, g_steal_pointer(&memory));
  for (GstParentBufferMeta *parent; (parent = gst_buffer_get_parent_buffer_meta(copy));)
    gst_buffer_remove_meta(copy, &parent->parent);
  gst_buffer_unref(buffer);
  return copy;
}

/* Jobs negotiate for themselves, but by then it must be known whether to make them of buffers or of fields. */
static void negotiate_if_needed(GstClcsc *self, GstClcscOptions *options)
{
  GstClcscDeinterlacing now = gst_clcsc_deinterlacing_now(self);
  gboolean is_new = options != self->fed_options && !options->animated;

  gst_clcsc_options_replace(&self->fed_options, options);
  if ((now.active || GST_VIDEO_INFO_IS_INTERLACED(&now.stream) ||
       options->deinterlace == GST_CLCSC_DEINTERLACE_ALWAYS) &&
      (is_new || gst_clcsc_neighbours_want_renegotiation(self)) && gst_clcsc_job_queue_drain(self->jobs))
    gst_clcsc_catch_up(self, options);
}

GstFlowReturn gst_clcsc_feed(GstClcsc *self, GstBuffer *buffer)
{
  gst_clcsc_orientation_follow_deinterlacing(self);
  g_autoptr(GstClcscOptions) options = gst_clcsc_latest_options(self, buffer);
  negotiate_if_needed(self, options);
  GstClcscDeinterlacing now = gst_clcsc_deinterlacing_now(self);
  GstFlowReturn flow = now.active ? GST_FLOW_OK : gst_clcsc_feed_waiting_fields(self, TRUE);

  if (flow < GST_FLOW_OK || self->input_is_stale) {
    gst_buffer_unref(buffer);
    return flow;
  }
  if (!now.active)
    return feed(self, buffer, &(GstClcscFields){0}, GST_BUFFER_PTS(buffer), GST_BUFFER_DURATION(buffer));
  gst_clcsc_history_add(&self->history, may_hold(self, buffer, &now.stream) ? buffer : copy_to_own_memory(self, buffer),
                        &now.stream, options, GST_BASE_TRANSFORM(self)->segment.rate < 0);
  return feed_due_fields(self);
}

GstFlowReturn gst_clcsc_feed_waiting_fields(GstClcsc *self, gboolean ends_run)
{
  if (ends_run)
    gst_clcsc_history_end_run(&self->history);
  gst_clcsc_history_hurry(&self->history);
  return feed_due_fields(self);
}

void gst_clcsc_feeding_flush(GstClcsc *self)
{
  GQueue tags = G_QUEUE_INIT;

  gst_clcsc_history_clear(&self->history, &tags);
  for (GstEvent *event; (event = g_queue_pop_head(&tags));) {
    gst_clcsc_orientation_note_tags(self, event);
    gst_clcsc_hold_add(&self->hold, event);
  }
}
