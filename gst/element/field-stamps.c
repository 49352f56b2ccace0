/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "field-stamps.h"

static gboolean shares_buffer(const GstClcscFields *fields)
{
  return !fields->frames[OWN_FIELD]->single;
}

/* The buffer with the second field of its frame, if that is another and makes no frame of its own. Otherwise NULL. */
static GstBuffer *find_partner(const GstClcscFields *fields, gboolean all_fields)
{
  return !all_fields && !shares_buffer(fields) && fields->count > 1 ? fields->frames[OWN_FIELD + 1]->buffer : NULL;
}

/* From the start of their buffer to that of its field `index`. */
static GstClockTime time_to_field(const GstClcscFields *fields, gint index)
{
  if (index == 0)
    return 0;
  return GST_CLOCK_TIME_IS_VALID(fields->duration) ? gst_util_uint64_scale_int(fields->duration, index, fields->count)
                                                   : GST_CLOCK_TIME_NONE;
}

static GstClockTime add_times(GstClockTime a, GstClockTime b)
{
  return GST_CLOCK_TIME_IS_VALID(a) && GST_CLOCK_TIME_IS_VALID(b) ? a + b : GST_CLOCK_TIME_NONE;
}

GstClockTime gst_clcsc_field_time(const GstClcscFields *fields, gboolean all_fields)
{
  return add_times(GST_BUFFER_PTS(fields->frames[OWN_FIELD]->buffer),
                   all_fields && shares_buffer(fields) ? time_to_field(fields, fields->index) : 0);
}

GstClockTime gst_clcsc_field_duration(const GstClcscFields *fields, gboolean all_fields)
{
  GstBuffer *partner = find_partner(fields, all_fields);

  if (partner)
    return add_times(fields->duration,
                     GST_BUFFER_DURATION_IS_VALID(partner) ? GST_BUFFER_DURATION(partner) : fields->duration);
  if (all_fields && shares_buffer(fields) && GST_CLOCK_TIME_IS_VALID(fields->duration))
    return time_to_field(fields, fields->index + 1) - time_to_field(fields, fields->index);
  return fields->duration;
}

/* GStreamer has no timecodes at some of the doubled rates. Those go on counting the input's frames. */
static void stamp_timecode(GstVideoTimeCode *timecode, gint index, gboolean all_fields)
{
  timecode->config.flags &= ~(guint)GST_VIDEO_TIME_CODE_FLAGS_INTERLACED;
  timecode->field_count = 0;

  GstVideoTimeCode doubled = *timecode;
  doubled.config.fps_n *= 2;
  doubled.frames *= 2;
  if (all_fields && gst_video_time_code_is_valid(&doubled)) {
    *timecode = doubled;
    gst_video_time_code_add_frames(timecode, index);
  }
}

static gboolean remove_captions(GstBuffer *buffer, GstMeta **meta, gpointer unused)
{
  if ((*meta)->info->api == GST_VIDEO_CAPTION_META_API_TYPE)
    *meta = NULL;
  return TRUE;
}

static void copy_captions(GstBuffer *to, GstBuffer *from)
{
  gpointer state = NULL;

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(from, &state, GST_VIDEO_CAPTION_META_API_TYPE));) {
    const GstVideoCaptionMeta *caption = (const GstVideoCaptionMeta *)meta;
    gst_buffer_add_video_caption_meta(to, caption->caption_type, caption->data, caption->size);
  }
}

void gst_clcsc_stamp_field(GstBuffer *output, const GstClcscFields *fields, gboolean all_fields)
{
  GstVideoTimeCodeMeta *timecode = gst_buffer_get_video_time_code_meta(output);
  GstBuffer *partner = find_partner(fields, all_fields);

  GST_BUFFER_PTS(output) = gst_clcsc_field_time(fields, all_fields);
  GST_BUFFER_DURATION(output) = gst_clcsc_field_duration(fields, all_fields);
  GST_BUFFER_FLAG_UNSET(output, (guint)(GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
                                        GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD));
  if (all_fields || !shares_buffer(fields))
    GST_BUFFER_DTS(output) = GST_BUFFER_OFFSET(output) = GST_BUFFER_OFFSET_END(output) = GST_CLOCK_TIME_NONE;
  if (timecode)
    stamp_timecode(&timecode->tc, fields->index, all_fields);

  /* Each caption goes out once. */
  if (partner)
    copy_captions(output, partner);
  if (shares_buffer(fields) && fields->index > 0) {
    gst_buffer_foreach_meta(output, remove_captions, NULL);
    GST_BUFFER_FLAG_UNSET(output, (guint)GST_BUFFER_FLAG_DISCONT);
  }
}
