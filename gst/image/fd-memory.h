/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Memory that is a file descriptor, as PipeWire's screen capture gives it. Thread-safe.
 *
 * GStreamer maps such memory anew for each frame, at another address and with a page fault for every page. Its *alias*
 * is a second mapping of the same pages, which lasts as long as the root memory and can be registered with a device.
 */
#pragma once

#include <gst/gst.h>

/* Fails with GST_CLCSC_ERROR_BUFFER if the file ends before the first `bytes` of `memory` do, as reading them would
 * kill the process. Any other kind of memory passes. Call it before each map. */
gboolean gst_clcsc_fd_memory_check(GstMemory *memory, gsize bytes, GError **error);

/* A reference to the alias of the memory in `map`, and in `data` the same bytes there. Offsets into the two are equal.
 * NULL unless the memory is a shared mapping of a writable file in RAM. */
GstMemory *gst_clcsc_fd_memory_alias(const GstMapInfo *map, guint8 **data);
