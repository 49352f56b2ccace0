/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whether the element deinterlaces, and what that means to its jobs and its neighbours. */

#include "element.h"

#include "field-caps.h"

/* For a stream that has no frame rate. */
#define ASSUMED_FRAME_TIME (40 * GST_MSECOND)

GstClcscDeinterlacing gst_clcsc_deinterlacing_now(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  GstClcscDeinterlacing now = self->deinterlacing;
  GST_OBJECT_UNLOCK(self);
  return now;
}

static GstClockTime frame_time(const GstVideoInfo *info)
{
  return info->fps_n > 0 ? gst_util_uint64_scale_int_ceil(GST_SECOND, info->fps_d, info->fps_n) : ASSUMED_FRAME_TIME;
}

GstClcscStoredSize gst_clcsc_deinterlacing_configure(GstClcsc *self, const GstCaps *in_caps, const GstCaps *out_caps)
{
  GstVideoInfo *in = &GST_VIDEO_FILTER(self)->in_info;
  GstClcscDeinterlacing next = {gst_clcsc_caps_deinterlace(in_caps, out_caps, self->in_use), .stream = *in};
  GstClcscStoredSize size = {0};

  if (next.active) {
    next.all_fields = gst_clcsc_caps_take_all_fields(in_caps, out_caps, self->in_use);
    next.delay = frame_time(in);
    size = (GstClcscStoredSize){in->width, GST_VIDEO_INFO_FIELD_HEIGHT(in),
                                in->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE};
    in->interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    GST_VIDEO_INFO_FIELD_ORDER(in) = GST_VIDEO_FIELD_ORDER_UNKNOWN;
    gst_util_fraction_multiply(in->fps_n, in->fps_d, next.all_fields ? 2 : 1, 1, &in->fps_n, &in->fps_d);
  }
  if (next.delay != self->deinterlacing.delay)
    gst_clcsc_report_latency(&self->report);
  GST_OBJECT_LOCK(self);
  self->deinterlacing = next;
  GST_OBJECT_UNLOCK(self);
  return size;
}

gboolean gst_clcsc_field_makes_frame(const GstClcscFields *fields, const GstClcscDeinterlacing *deinterlacing)
{
  return fields->index == 0 || deinterlacing->all_fields ||
         (!deinterlacing->active && fields->frames[OWN_FIELD]->single);
}

gboolean gst_clcsc_deinterlacing_fit_job(GstClcsc *self, GstClcscJob *job)
{
  const GstClcscDeinterlacing *now = &self->deinterlacing;
  gboolean has_fields = gst_clcsc_job_deinterlaces(job);

  if (has_fields && !gst_clcsc_field_makes_frame(&job->fields, now))
    return FALSE;
  if (!now->active)
    gst_clcsc_fields_clear(&job->fields);

  /* No job was made for its second field, so the first lasts for both. */
  if (now->active && !has_fields) {
    job->fields = gst_clcsc_fields_of_lone_buffer(job->input, &now->stream, self->in_use);
    job->fields.count = 1;
  }
  return TRUE;
}

gboolean gst_clcsc_deinterlacing_answer_latency(GstClcsc *self, GstQuery *query)
{
  GstClockTime least, most;
  gboolean live;

  if (!gst_pad_peer_query(GST_BASE_TRANSFORM_SINK_PAD(self), query))
    return FALSE;
  GstClockTime delay = gst_clcsc_deinterlacing_now(self).delay;
  gst_query_parse_latency(query, &live, &least, &most);
  gst_query_set_latency(query, live, least + delay, GST_CLOCK_TIME_IS_VALID(most) ? most + delay : most);
  return TRUE;
}
