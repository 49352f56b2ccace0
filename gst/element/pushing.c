/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What leaves the source pad for a finished job: a frame, some tensors, or a gap. */
#include "element.h"

#include "field-stamps.h"
#include "tensors.h"

GstFlowReturn gst_clcsc_unless_flushing(GstClcsc *self, GstFlowReturn flow)
{
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD(self);

  GST_OBJECT_LOCK(pad);
  gboolean flushing = GST_PAD_IS_FLUSHING(pad);
  GST_OBJECT_UNLOCK(pad);
  return flushing ? GST_FLOW_FLUSHING : flow;
}

/* A gap must have a time, even if the frame has none. */
static GstEvent *gap_for(GstClcsc *self, const GstClcscJob *job)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM(self)->segment;
  GstClockTime reached =
      segment->format == GST_FORMAT_TIME && GST_CLOCK_TIME_IS_VALID(segment->position) ? segment->position : 0;
  GstClockTime time = GST_BUFFER_PTS(job->input), duration = GST_BUFFER_DURATION(job->input);

  if (gst_clcsc_job_deinterlaces(job)) {
    time = gst_clcsc_field_time(&job->fields, self->deinterlacing.all_fields);
    duration = gst_clcsc_field_duration(&job->fields, self->deinterlacing.all_fields);
  }
  return gst_event_new_gap(GST_CLOCK_TIME_IS_VALID(time) ? time : reached, duration);
}

GstMiniObject *gst_clcsc_output_of(GstClcsc *self, const GstClcscJob *job, GstBuffer *buffer)
{
  if (!self->makes_tensors)
    return GST_MINI_OBJECT_CAST(buffer);
  if (!job->passes_through)
    return GST_MINI_OBJECT_CAST(
        gst_clcsc_tensors_cut(buffer, job, GST_VIDEO_FILTER(self)->out_info.size, self->tensor.slots));
  GstEvent *gap = gap_for(self, job);
  gst_buffer_unref(buffer);
  return GST_MINI_OBJECT_CAST(gap);
}

static GstFlowReturn push_buffer(GstClcsc *self, GstBuffer *output)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM(self);

  if (transform->segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(output))
    transform->segment.position =
        GST_BUFFER_PTS(output) + (GST_BUFFER_DURATION_IS_VALID(output) ? GST_BUFFER_DURATION(output) : 0);
  gst_clcsc_report_count(&self->report, GST_CLCSC_COUNT_FRAMES, 1);
  return gst_clcsc_neighbours_push(self, output);
}

GstFlowReturn gst_clcsc_push(gpointer element, GstMiniObject *output)
{
  if (GST_IS_BUFFER(output))
    return push_buffer(element, GST_BUFFER_CAST(output));
  if (GST_IS_EVENT(output))
    return gst_clcsc_unless_flushing(element, gst_clcsc_neighbours_push_gap(element, GST_EVENT_CAST(output)));
  g_autoptr(GstBufferList) list = GST_BUFFER_LIST_CAST(output);
  GstFlowReturn flow = GST_FLOW_OK;

  /* Each leaves the list first, so that downstream can write to it. */
  while (flow >= GST_FLOW_OK && gst_buffer_list_length(list) > 0) {
    GstBuffer *next = gst_buffer_ref(gst_buffer_list_get(list, 0));
    gst_buffer_list_remove(list, 0, 1);
    flow = push_buffer(element, next);
  }
  return flow;
}
