/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "history.h"

typedef struct {
  GstClcscStoredFrame *frame;
  GstClcscField parity;
  gboolean has_other_rows; /* its frame has a picture in the rows of the other parity too */
  gboolean is_progressive;
  gint index, count; /* as in GstClcscFields */
  GstClockTime duration;
  guint run;
  GQueue markers; /* that came after it */
} Field;

guint gst_clcsc_history_count_held(const GstVideoInfo *stream)
{
  return stream->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? FIELDS_READ - 1 : (FIELDS_READ - 1) / 2;
}

/* Adding */

/* As gst_video_frame_map() has it. A frame that nothing calls interlaced is likelier to have its top field first. */
static GstClcscField first_parity(GstBuffer *buffer, const GstVideoInfo *stream, const GstClcscOptions *options)
{
  gboolean top = GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_TFF) ||
                 GST_VIDEO_INFO_FIELD_ORDER(stream) == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST ||
                 gst_clcsc_scan_of(stream, buffer) == GST_CLCSC_SCAN_PROGRESSIVE;

  if (options->field_order != GST_CLCSC_ORDER_AUTO)
    top = options->field_order == GST_CLCSC_ORDER_TOP_FIRST;
  return top ? GST_CLCSC_FIELD_TOP : GST_CLCSC_FIELD_BOTTOM;
}

/* Where the order is not known, any field may start a frame. */
static gboolean starts_frame(GstClcscField parity, const GstVideoInfo *stream, const GstClcscOptions *options)
{
  gboolean top = parity == GST_CLCSC_FIELD_TOP;

  if (options->field_order != GST_CLCSC_ORDER_AUTO)
    return options->field_order == (top ? GST_CLCSC_ORDER_TOP_FIRST : GST_CLCSC_ORDER_BOTTOM_FIRST);
  return GST_VIDEO_INFO_FIELD_ORDER(stream) ==
         (top ? GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST : GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST);
}

static GstClockTime duration_of(GstBuffer *buffer, const GstVideoInfo *stream, gint n_fields)
{
  if (GST_BUFFER_DURATION_IS_VALID(buffer) || stream->fps_n <= 0)
    return GST_BUFFER_DURATION(buffer);
  return gst_util_uint64_scale(GST_SECOND / 2 * (guint64)n_fields, (guint64)stream->fps_d, (guint64)stream->fps_n);
}

/* None unless both have a time. */
static GstClockTime time_between(const Field *one, const Field *other)
{
  GstClockTime a = GST_BUFFER_PTS(one->frame->buffer), b = GST_BUFFER_PTS(other->frame->buffer);

  return GST_CLOCK_TIME_IS_VALID(a) && GST_CLOCK_TIME_IS_VALID(b) ? MAX(a, b) - MIN(a, b) : GST_CLOCK_TIME_NONE;
}

/* Not every element that drops a frame marks the next one. A late timestamp is given most of a frame's grace. */
static gboolean continues(const Field *last, const Field *next)
{
  const GstVideoInfo *a = &last->frame->info, *b = &next->frame->info;
  GstClockTime apart = time_between(last, next);
  gboolean skips = GST_BUFFER_DURATION_IS_VALID(last->frame->buffer) && last->duration > 0 &&
                   GST_CLOCK_TIME_IS_VALID(apart) && apart / 7 > last->duration / 4;

  return !GST_BUFFER_IS_DISCONT(next->frame->buffer) && !skips && a->width == b->width && a->height == b->height;
}

/* Such a frame's own job then fails, and no other. */
static gboolean is_bad(const GstClcscStoredFrame *stored)
{
  GstClcscFrame frame;
  gboolean good = gst_clcsc_stored_frame_describe(stored, &frame, NULL);

  gst_clcsc_frame_clear(&frame);
  return !good;
}

/* The first field of a buffer. */
static Field describe_buffer(GstClcscStoredFrame *frame, const GstVideoInfo *stream, const GstClcscOptions *options)
{
  GstBuffer *buffer = frame->buffer;
  GstClcscScan scan = gst_clcsc_scan_of(stream, buffer);
  gboolean has_one = frame->single || (scan == GST_CLCSC_SCAN_INTERLEAVED &&
                                       GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_ONEFIELD));
  gint count = has_one ? 1 : GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_RFF) ? 3 : 2;

  return (Field){
      frame,          frame->single ? (GstClcscField)scan : first_parity(buffer, stream, options),
      !has_one,       scan == GST_CLCSC_SCAN_PROGRESSIVE && options->deinterlace != GST_CLCSC_DEINTERLACE_ALWAYS,
      .count = count, .duration = duration_of(buffer, stream, count)};
}

/* `last` is the field before it in its run. */
static void follow(Field *field, Field *last, const GstVideoInfo *stream, const GstClcscOptions *options)
{
  /* A stream with no rate and no durations still has the steps between its timestamps. */
  if (!GST_CLOCK_TIME_IS_VALID(field->duration))
    field->duration = time_between(last, field);

  if (field->frame->single && last->index == 0 && last->parity != field->parity &&
      !starts_frame(field->parity, stream, options)) {
    field->index = 1;
    field->count = last->count = 2;
  }
}

void gst_clcsc_history_add(GstClcscHistory *history, GstBuffer *buffer, const GstVideoInfo *stream,
                           const GstClcscOptions *options, gboolean backwards)
{
  Field first = describe_buffer(gst_clcsc_stored_frame_new(buffer, stream), stream, options);
  Field *last = g_queue_peek_tail(&history->fields);
  gboolean bad = is_bad(first.frame);
  gint count = first.count;

  if (bad || (last && !continues(last, &first)))
    history->run++;
  first.run = history->run;
  if (last && last->run == first.run)
    follow(&first, last, stream, options);

  for (gint i = 0; i < count; i++) {
    Field *field = g_memdup2(&first, sizeof first);
    gint index = backwards ? count - 1 - i : i;
    g_atomic_rc_box_acquire(field->frame);
    field->index += index;
    field->parity = (GstClcscField)(first.parity ^ index % 2);
    g_queue_push_tail(&history->fields, field);
  }
  gst_clcsc_stored_frame_unref(first.frame);
  history->run += bad ? 1 : 0;
}

void gst_clcsc_history_add_marker(GstClcscHistory *history, GstMiniObject *marker)
{
  g_queue_push_tail(&((Field *)g_queue_peek_tail(&history->fields))->markers, marker);
}

gboolean gst_clcsc_history_is_waiting(const GstClcscHistory *history)
{
  return history->taken < history->fields.length;
}

void gst_clcsc_history_hurry(GstClcscHistory *history)
{
  history->hurried = history->fields.length - history->taken;
}

void gst_clcsc_history_end_run(GstClcscHistory *history)
{
  history->run++;
}

/* Taking */

/* The field at a distance from the next to be taken, or NULL if their run has none there. */
static const Field *field_at(GstClcscHistory *history, gint distance)
{
  gint place = (gint)history->taken + distance;
  const Field *own = g_queue_peek_nth(&history->fields, history->taken);
  const Field *field = place >= 0 ? g_queue_peek_nth(&history->fields, (guint)place) : NULL;

  return field && field->run == own->run ? field : NULL;
}

/* The frame of that field, if it has the rows that a field at such a distance is read for. */
static GstClcscStoredFrame *frame_on_side(GstClcscHistory *history, gint distance)
{
  GstClcscField parity = (GstClcscField)(field_at(history, 0)->parity ^ ABS(distance) % 2);
  const Field *field = field_at(history, distance);

  return field && (field->parity == parity || field->has_other_rows) ? field->frame : NULL;
}

/* Where there is none, the one as far on the other side stands in. */
static GstClcscStoredFrame *frame_at(GstClcscHistory *history, gint distance)
{
  GstClcscStoredFrame *frame = frame_on_side(history, distance);

  return frame ? frame : frame_on_side(history, -distance);
}

static GstClockTime find_duration(GstClcscHistory *history, const Field *own)
{
  const Field *next = field_at(history, own->frame->single ? 1 : own->count - own->index);
  gboolean is_guessed = !GST_BUFFER_DURATION_IS_VALID(own->frame->buffer) && own->frame->info.fps_n <= 0;

  return is_guessed && next && next->frame != own->frame ? time_between(own, next) : own->duration;
}

/* A progressive frame is its own neighbour, and so counts as still. */
static GstClcscFields gather(GstClcscHistory *history)
{
  const Field *own = field_at(history, 0);
  GstClcscFields fields = {{NULL}, own->parity, KNOWS_BOTH_SIDES, own->index, own->count, find_duration(history, own)};

  if (!own->is_progressive && !(frame_on_side(history, -1) && frame_on_side(history, 1)))
    fields.known = KNOWS_ONE_SIDE;
  for (gint i = 0; i < FIELDS_READ; i++) {
    GstClcscStoredFrame *frame = own->is_progressive ? own->frame : frame_at(history, i - OWN_FIELD);
    if (!frame)
      fields.known = MAX(fields.known, i % 2 ? KNOWS_ONE_FIELD : KNOWS_ONE_FRAME);
    fields.frames[i] = g_atomic_rc_box_acquire(frame ? frame : own->frame);
  }
  return fields;
}

static void drop_oldest(GstClcscHistory *history, GQueue *markers)
{
  g_autofree Field *field = g_queue_pop_head(&history->fields);

  for (GstMiniObject *marker; (marker = g_queue_pop_head(&field->markers));) {
    if (markers)
      g_queue_push_tail(markers, marker);
    else
      gst_mini_object_unref(marker);
  }
  gst_clcsc_stored_frame_unref(field->frame);
  history->taken -= history->taken > 0 ? 1 : 0;
}

GstMiniObject *gst_clcsc_history_take_marker(GstClcscHistory *history)
{
  Field *latest = history->taken > 0 ? g_queue_peek_nth(&history->fields, history->taken - 1) : NULL;

  return latest ? g_queue_pop_head(&latest->markers) : NULL;
}

gboolean gst_clcsc_history_take(GstClcscHistory *history, GstClcscFields *fields)
{
  const Field *own = g_queue_peek_nth(&history->fields, history->taken);
  guint run = own ? own->run : history->run;

  while (history->taken > OWN_FIELD || (history->taken > 0 && ((Field *)history->fields.head->data)->run != run))
    drop_oldest(history, NULL);
  if (!own || (run == history->run && history->hurried == 0 && !field_at(history, OWN_FIELD)))
    return FALSE;
  *fields = gather(history);
  history->taken++;
  history->hurried -= history->hurried > 0 ? 1 : 0;
  return TRUE;
}

void gst_clcsc_history_clear(GstClcscHistory *history, GQueue *markers)
{
  while (history->fields.length > 0)
    drop_oldest(history, markers);
  history->hurried = 0;
}

GstClcscFields gst_clcsc_fields_of_lone_buffer(GstBuffer *buffer, const GstVideoInfo *stream,
                                               const GstClcscOptions *options)
{
  GstClcscHistory history = {0};

  gst_clcsc_history_add(&history, gst_buffer_ref(buffer), stream, options, FALSE);
  GstClcscFields fields = gather(&history);
  gst_clcsc_history_clear(&history, NULL);
  return fields;
}
