/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a job needs to deinterlace a field: the frames that hold it and its neighbours. */
#pragma once

#include "image/image.h"
#include "on-device.h"

/* An input buffer that is kept for as long as any job may read it. It is counted. A back end brings it into plain
 * planes when it first needs it, so the buffer is still there for the other if a device fails. */
typedef struct {
  GstBuffer *buffer;
  GstVideoInfo info; /* of the rows in the buffer as one progressive picture, to the far corner of any crop meta */
  gboolean single;   /* they are one field, and not two */

  /* The engine's. */
  GstClcscFrame in_c; /* zeroed until the back end in C has needed it */
  GstClcscOnDevice on_device;
} GstClcscStoredFrame;

/* Takes `buffer`. `stream` describes its caps. */
GstClcscStoredFrame *gst_clcsc_stored_frame_new(GstBuffer *buffer, const GstVideoInfo *stream);
void gst_clcsc_stored_frame_unref(GstClcscStoredFrame *frame);

/* gst_clcsc_frame_init() for its buffer. */
gboolean gst_clcsc_stored_frame_describe(const GstClcscStoredFrame *stored, GstClcscFrame *frame, GError **error);

/* All zero for a job that does not deinterlace. */
typedef struct {
  GstClcscStoredFrame *frames[FIELDS_READ]; /* a reference for each field, in the order that they came */
  GstClcscField parity;                     /* of the own field */
  FieldsKnown known;

  gint index, count;     /* the own field is one of this many that its frame shows, in the order of time */
  GstClockTime duration; /* of its buffer, even if that does not say; or none */
} GstClcscFields;

GstClcscFields gst_clcsc_fields_copy(const GstClcscFields *fields);
void gst_clcsc_fields_clear(GstClcscFields *fields);
