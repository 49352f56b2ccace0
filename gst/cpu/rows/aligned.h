/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Memory for vectors. It is zeroed, and starts on a cache line. The byte before it says where its allocation starts. */
#pragma once

#include "cpu/loops/loops.h"

static inline gpointer gst_clcsc_aligned_new(gsize bytes)
{
  guint8 *start = g_malloc0(bytes + GST_CLCSC_CACHE_LINE);
  guint8 skipped = (guint8)(GST_CLCSC_CACHE_LINE - (guintptr)start % GST_CLCSC_CACHE_LINE);

  start[skipped - 1] = skipped;
  return start + skipped;
}

static inline void gst_clcsc_aligned_free(gpointer memory)
{
  if (memory)
    g_free((guint8 *)memory - ((guint8 *)memory)[-1]);
}
