/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "qos.h"

enum { FULL_QUALITY = 1000000 };

void gst_clcsc_qos_reset(GstClcscQos *qos, GstBaseTransform *transform)
{
  GST_OBJECT_LOCK(transform);
  *qos = (GstClcscQos){.earliest_time = GST_CLOCK_TIME_NONE, .proportion = 1};
  GST_OBJECT_UNLOCK(transform);
}

void gst_clcsc_qos_update(GstClcscQos *qos, GstBaseTransform *transform, GstEvent *event)
{
  GstClockTimeDiff lateness;
  GstClockTime time;

  GST_OBJECT_LOCK(transform);
  gst_event_parse_qos(event, NULL, &qos->proportion, &lateness, &time);
  qos->earliest_time = GST_CLOCK_TIME_IS_VALID(time) ? time + (GstClockTime)lateness : GST_CLOCK_TIME_NONE;
  GST_OBJECT_UNLOCK(transform);
}

gboolean gst_clcsc_qos_skips(GstClcscQos *qos, GstBaseTransform *transform, GstClockTime time, GstClockTime duration)
{
  const GstSegment *segment = &transform->segment;
  GstClockTime running_time = GST_CLOCK_TIME_NONE;

  if (segment->format == GST_FORMAT_TIME && gst_base_transform_is_qos_enabled(transform))
    running_time = gst_segment_to_running_time(segment, GST_FORMAT_TIME, time);

  GST_OBJECT_LOCK(transform);
  gboolean late = GST_CLOCK_TIME_IS_VALID(qos->earliest_time) && running_time <= qos->earliest_time;
  ++*(late ? &qos->dropped : &qos->processed);
  GstClcscQos now = *qos;
  GST_OBJECT_UNLOCK(transform);
  if (!late)
    return FALSE;

  GstMessage *message = gst_message_new_qos(GST_OBJECT(transform), FALSE, running_time,
                                            gst_segment_to_stream_time(segment, GST_FORMAT_TIME, time), time, duration);
  gst_message_set_qos_values(message, GST_CLOCK_DIFF(running_time, now.earliest_time), now.proportion, FULL_QUALITY);
  gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, now.processed, now.dropped);
  gst_element_post_message(GST_ELEMENT(transform), message);
  return TRUE;
}
