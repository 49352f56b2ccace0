/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The events that wait at the start of a stream.
 *
 * The tag that says how to turn the picture comes after the caps, and muxers and encoders refuse a second set of caps.
 * So the caps, and the serialized events behind them, are held until a buffer or something in its place shows that the
 * tags are over. All of this is the streaming thread's.
 *
 * Upstream asks for a pool meanwhile, and allocation.c answers from a guess. It builds no program, which might be the
 * wrong one. */
#pragma once

#include <gst/gst.h>

/* What an allocation query that was answered meanwhile took the frames to be for. */
typedef enum { GST_CLCSC_GUESS_NONE, GST_CLCSC_GUESS_PASSTHROUGH, GST_CLCSC_GUESS_CONVERSION } GstClcscGuess;

typedef struct {
  gboolean awaits_tags; /* the stream has had no buffer yet */
  GstEvent *caps;       /* NULL unless they are held */
  GQueue behind;        /* of events, oldest first */
  GstClcscGuess guess;
} GstClcscHold;

/* Drops what is held, and awaits a new stream's tags. */
void gst_clcsc_hold_reset(GstClcscHold *hold);

gboolean gst_clcsc_hold_is_empty(const GstClcscHold *hold);

/* Whether no buffer need follow the event, so that nothing may wait behind it. */
gboolean gst_clcsc_hold_ends_with(GstEvent *event);

/* Takes a serialized event. Caps replace those that are held. */
void gst_clcsc_hold_add(GstClcscHold *hold, GstEvent *event);

/* Drops the events that a pad would not keep through a flush. */
void gst_clcsc_hold_flush(GstClcscHold *hold);
