/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fastest way for one thread to copy a frame that the CPU will not read again. Thread-safe. */
#pragma once

#include <glib.h>

typedef struct {
  guint8 *to;
  const guint8 *from;
  gsize to_pitch, from_pitch, row_bytes, rows;
} GstClcscCopy;

void gst_clcsc_copy_past_cache(const GstClcscCopy *copy);
