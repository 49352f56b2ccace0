/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fastest ways to copy a frame that the CPU will not read again. */
#pragma once

#include "workers.h"

typedef struct {
  guint8 *to;
  const guint8 *from;
  gsize to_pitch, from_pitch, row_bytes, rows;
} GstClcscCopy;

/* On the calling thread. */
void gst_clcsc_copy_past_cache(const GstClcscCopy *copy);

/* The same on several threads, if the copy is large enough to repay them. */
void gst_clcsc_copy_in_bands(const GstClcscCopy *copy, GstClcscWorkers *workers);
