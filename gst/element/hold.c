/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "hold.h"

void gst_clcsc_hold_reset(GstClcscHold *hold)
{
  gst_clear_event(&hold->caps);
  g_queue_clear_full(&hold->behind, (GDestroyNotify)gst_mini_object_unref);
  *hold = (GstClcscHold){.awaits_tags = TRUE};
}

gboolean gst_clcsc_hold_is_empty(const GstClcscHold *hold)
{
  return !hold->caps && hold->behind.length == 0;
}

gboolean gst_clcsc_hold_ends_with(GstEvent *event)
{
  GstEventType type = GST_EVENT_TYPE(event);

  return type == GST_EVENT_GAP || type == GST_EVENT_EOS || type == GST_EVENT_SEGMENT_DONE ||
         type == GST_EVENT_STREAM_GROUP_DONE || type == GST_EVENT_STREAM_START;
}

void gst_clcsc_hold_add(GstClcscHold *hold, GstEvent *event)
{
  if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS)
    gst_event_take(&hold->caps, event);
  else
    g_queue_push_tail(&hold->behind, event);
}

void gst_clcsc_hold_flush(GstClcscHold *hold)
{
  for (guint left = hold->behind.length; left > 0; left--) {
    GstEvent *event = g_queue_pop_head(&hold->behind);
    if (GST_EVENT_IS_STICKY(event) && GST_EVENT_TYPE(event) != GST_EVENT_SEGMENT)
      g_queue_push_tail(&hold->behind, event);
    else
      gst_event_unref(event);
  }
}
