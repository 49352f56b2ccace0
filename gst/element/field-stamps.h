/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a frame that is made of one field keeps of its buffer's times, flags, timecode and captions. */
#pragma once

#include "graph/fields.h"

/* When the field is shown. With `all_fields`, each makes a frame, and otherwise only the first of its frame. */
GstClockTime gst_clcsc_field_time(const GstClcscFields *fields, gboolean all_fields);
GstClockTime gst_clcsc_field_duration(const GstClcscFields *fields, gboolean all_fields);

/* For an `output` that has been given the metadata of the field's buffer. */
void gst_clcsc_stamp_field(GstBuffer *output, const GstClcscFields *fields, gboolean all_fields);
