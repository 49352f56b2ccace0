/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fields of a stream that is being deinterlaced, in the order that they came. One thread at a time.
 *
 * A field is *due* once the two after it have come, which takes one frame. Fields are mixed only within a *run*, which
 * ends wherever the stream breaks off. The last of a run are due at once, and so do with the fields before them. */
#pragma once

#include "graph/fields.h"
#include "graph/options.h"

/* Starts zeroed. */
typedef struct {
  GQueue fields; /* oldest first */
  guint taken;   /* the first few, which only the others still need */
  guint hurried; /* as many of the rest are due, whatever follows them */
  guint run;
} GstClcscHistory;

/* How many buffers of such a stream it holds between two. */
guint gst_clcsc_history_count_held(const GstVideoInfo *stream);

/* Takes `buffer`, whose caps `stream` describes. A stream that plays `backwards` shows each frame's last field first.
 */
void gst_clcsc_history_add(GstClcscHistory *history, GstBuffer *buffer, const GstVideoInfo *stream,
                           const GstClcscOptions *options, gboolean backwards);

/* Takes a marker, such as a tag event, that is to stay behind the fields so far. Some must be waiting. */
void gst_clcsc_history_add_marker(GstClcscHistory *history, GstMiniObject *marker);

gboolean gst_clcsc_history_is_waiting(const GstClcscHistory *history);

/* Both make all that are waiting due. After the first, the run goes on. */
void gst_clcsc_history_hurry(GstClcscHistory *history);
void gst_clcsc_history_end_run(GstClcscHistory *history);

/* Gives the next field with its neighbours, if it is due. */
gboolean gst_clcsc_history_take(GstClcscHistory *history, GstClcscFields *fields);

/* The next marker that came behind the field which was taken last, or NULL. */
GstMiniObject *gst_clcsc_history_take_marker(GstClcscHistory *history);

/* Drops the fields, and appends the markers to `markers`, unless that is NULL. */
void gst_clcsc_history_clear(GstClcscHistory *history, GQueue *markers);

/* The first field of a buffer that has no history, as if it were a run by itself. */
GstClcscFields gst_clcsc_fields_of_lone_buffer(GstBuffer *buffer, const GstVideoInfo *stream,
                                               const GstClcscOptions *options);
