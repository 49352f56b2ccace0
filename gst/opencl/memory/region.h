/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The commands that take bytes between the host and a buffer. */
#pragma once

#include "opencl/device/command-queue.h"

/* Rows that are transferred with one command. */
typedef struct {
  guint8 *host;
  gsize host_pitch, device_offset, device_pitch, row_bytes, rows;
} GstClcscRegion;

gboolean gst_clcsc_enqueue_region(GstClcscCommandQueue *queue, cl_mem buffer, const GstClcscRegion *s,
                                  gboolean to_device, GError **error);

/* For a buffer around `host`, on a device that works in place. It does nothing where the driver needs no handover. */
gboolean gst_clcsc_enqueue_handover(GstClcscCommandQueue *queue, cl_mem buffer, guint8 *host, gsize size,
                                    gboolean to_device, GError **error);
