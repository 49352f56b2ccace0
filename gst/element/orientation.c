/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The image-orientation tag, which video-direction=auto follows. The rules are those of videoflip in GStreamer 1.28:
 * a stream's own tags win over global ones, each list replaces the last of its scope, and another stream starts
 * upright. Frames that cannot be turned stay as they are, and so does their tag.
 *
 * All of this is the streaming thread's. */
#include "element.h"

gboolean gst_clcsc_orientation_follows_tags(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  gboolean follows = self->properties.options.direction == GST_VIDEO_ORIENTATION_AUTO;
  GST_OBJECT_UNLOCK(self);
  return follows;
}

static GstClcscDeinterlace read_deinterlace(GstClcsc *self)
{
  GST_OBJECT_LOCK(self);
  GstClcscDeinterlace deinterlace = self->properties.options.deinterlace;
  GST_OBJECT_UNLOCK(self);
  return deinterlace;
}

static gboolean turns_fields(GstClcsc *self, GstVideoOrientationMethod direction)
{
  return gst_clcsc_turn_of(direction).transposes && self->orientation.caps &&
         gst_clcsc_caps_are_interlaced(self->orientation.caps) && !self->makes_tensors;
}

static gboolean can_turn(GstClcsc *self, GstVideoOrientationMethod direction)
{
  g_autoptr(GstCaps) caps = self->orientation.caps ? gst_caps_ref(self->orientation.caps) : NULL;

  self->orientation.deinterlace = read_deinterlace(self);
  if (caps && !gst_clcsc_caps_can_convert(caps))
    return FALSE;
  return !turns_fields(self, direction) || gst_clcsc_downstream_takes_deinterlaced(self, caps);
}

static void apply(GstClcsc *self)
{
  const GstClcscOrientation *tags = &self->orientation;
  GstVideoOrientationMethod direction = tags->stream_has_tag ? tags->of_stream : tags->global;
  GstVideoOrientationMethod possible = can_turn(self, direction) ? direction : GST_VIDEO_ORIENTATION_IDENTITY;

  GST_OBJECT_LOCK(self);
  if (direction != self->tagged_direction || possible != self->auto_direction)
    g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  self->tagged_direction = direction;
  self->auto_direction = possible;
  GST_OBJECT_UNLOCK(self);
}

void gst_clcsc_orientation_reset(GstClcsc *self)
{
  g_free(self->orientation.stream_id);
  gst_clear_caps(&self->orientation.caps);
  self->orientation = (GstClcscOrientation){0};
  apply(self);
}

gboolean gst_clcsc_orientation_start_stream(GstClcsc *self, GstEvent *event)
{
  GstClcscOrientation *known = &self->orientation;
  const char *id = NULL;

  gst_event_parse_stream_start(event, &id);
  if (g_strcmp0(id, known->stream_id) == 0)
    return FALSE;
  /* Caps that stay the same need not come again. */
  g_free(known->stream_id);
  *known = (GstClcscOrientation){g_strdup(id), .caps = known->caps};
  apply(self);
  return TRUE;
}

void gst_clcsc_orientation_note_caps(GstClcsc *self, GstCaps *caps)
{
  gst_caps_replace(&self->orientation.caps, caps);
  apply(self);
}

void gst_clcsc_orientation_follow_deinterlacing(GstClcsc *self)
{
  if (turns_fields(self, self->tagged_direction) && (self->orientation.deinterlace != read_deinterlace(self) ||
                                                     gst_pad_needs_reconfigure(GST_BASE_TRANSFORM_SRC_PAD(self))))
    apply(self);
}

void gst_clcsc_orientation_note_tags(GstClcsc *self, GstEvent *event)
{
  GstClcscOrientation *known = &self->orientation;
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
  GstTagList *tags;

  gst_event_parse_tag(event, &tags);
  gboolean has_tag = gst_video_orientation_from_tag(tags, &direction);
  if (gst_tag_list_get_scope(tags) == GST_TAG_SCOPE_GLOBAL) {
    known->global = direction;
  } else {
    known->of_stream = direction;
    known->stream_has_tag = has_tag;
  }
  apply(self);
}

/* Takes a tag event, and returns what downstream is to get. */
static GstEvent *for_downstream(GstClcsc *self, GstEvent *event)
{
  GstVideoOrientationMethod direction;
  GstTagList *tags;

  gst_event_parse_tag(event, &tags);
  gboolean has_tag = gst_video_orientation_from_tag(tags, &direction);
  self->orientation.sent_tag |= has_tag;
  if (!self->orientation.rewrites || !has_tag)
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
  gboolean follows = gst_clcsc_orientation_follows_tags(self) && self->auto_direction == self->tagged_direction;
  GstVideoOrientationMethod direction;
  GstTagList *tags;

  if (follows == self->orientation.rewrites)
    return;
  self->orientation.rewrites = follows;
  for (guint i = 0; self->orientation.sent_tag; i++) {
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(transform->sinkpad, GST_EVENT_TAG, i);
    if (!event)
      return;
    gst_event_parse_tag(event, &tags);
    if (gst_video_orientation_from_tag(tags, &direction) && gst_clcsc_job_queue_drain(self->jobs))
      gst_pad_push_event(transform->srcpad, for_downstream(self, gst_event_ref(event)));
  }
}

GstEvent *gst_clcsc_orientation_rewrite_tags(GstClcsc *self, GstEvent *event)
{
  gst_clcsc_orientation_follow_property(self);
  return for_downstream(self, event);
}
