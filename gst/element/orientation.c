/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The image-orientation tag, which video-direction=auto follows. The rules are those of videoflip in GStreamer 1.28:
 * a stream's own tags win over global ones, each list replaces the last of its scope, and another stream starts
 * upright. All of this is the streaming thread's. */
#include "element.h"

static gboolean follows_tags(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  gboolean follows = self->properties.options.direction == GST_VIDEO_ORIENTATION_AUTO;
  GST_OBJECT_UNLOCK(self);
  return follows;
}

static void apply(GstClcsc *self)
{
  const GstClcscOrientation *tags = &self->orientation;
  GstVideoOrientationMethod direction = tags->stream_has_tag ? tags->of_stream : tags->global;

  GST_OBJECT_LOCK(self);
  if (direction != self->tagged_direction)
    g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  self->tagged_direction = direction;
  GST_OBJECT_UNLOCK(self);
}

void gst_clcsc_orientation_reset(GstClcsc *self)
{
  g_free(self->orientation.stream_id);
  self->orientation = (GstClcscOrientation){0};
  apply(self);
}

void gst_clcsc_orientation_start_stream(GstClcsc *self, GstEvent *event)
{
  const char *id = NULL;

  gst_event_parse_stream_start(event, &id);
  if (g_strcmp0(id, self->orientation.stream_id) == 0)
    return;
  gst_clcsc_orientation_reset(self);
  self->orientation.stream_id = g_strdup(id);
}

/* Takes a tag event, and returns what downstream is to get. */
static GstEvent *for_downstream(GstClcsc *self, GstEvent *event)
{
  GstVideoOrientationMethod direction;
  GstTagList *tags;

  gst_event_parse_tag(event, &tags);
  if (!self->orientation.rewrites || !gst_video_orientation_from_tag(tags, &direction))
    return event;
  tags = gst_tag_list_copy(tags);
  gst_tag_list_add(tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);
  GstEvent *upright = gst_event_new_tag(tags);
  gst_event_set_seqnum(upright, gst_event_get_seqnum(event));
  gst_event_unref(event);
  return upright;
}

void gst_clcsc_orientation_follow_property(GstClcsc *self)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM(self);
  GstVideoOrientationMethod direction;
  GstTagList *tags;

  if (follows_tags(self) == self->orientation.rewrites)
    return;
  self->orientation.rewrites = !self->orientation.rewrites;
  for (guint i = 0;; i++) {
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(transform->sinkpad, GST_EVENT_TAG, i);
    if (!event)
      return;
    gst_event_parse_tag(event, &tags);
    if (gst_video_orientation_from_tag(tags, &direction) && gst_clcsc_output_task_drain(self->task))
      gst_pad_push_event(transform->srcpad, for_downstream(self, gst_event_ref(event)));
  }
}

GstEvent *gst_clcsc_orientation_take_tags(GstClcsc *self, GstEvent *event)
{
  GstClcscOrientation *known = &self->orientation;
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
  GstTagList *tags;

  gst_clcsc_orientation_follow_property(self);
  gst_event_parse_tag(event, &tags);
  gboolean has_tag = gst_video_orientation_from_tag(tags, &direction);
  if (gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_GLOBAL) {
    known->global = direction;
  } else {
    known->of_stream = direction;
    known->stream_has_tag = has_tag;
  }
  apply(self);
  return for_downstream(self, event);
}
