/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a device is driven. Every choice that depends on the driver is made here. */
#pragma once

#include "device.h"

typedef enum {
  GST_CLCSC_MEMORY_SEPARATE, /* frames are transferred, at full speed only from pinned memory */
  GST_CLCSC_MEMORY_SHARED,   /* kernels work in place, between commands that hand the memory over and back */
  GST_CLCSC_MEMORY_COHERENT, /* kernels work in place, like any other thread */
} GstClcscMemoryModel;

/* What one work-item converts. */
typedef enum {
  GST_CLCSC_WORK_ITEM_BLOCK, /* a few pixels: for GPUs */
  GST_CLCSC_WORK_ITEM_ROW,   /* a row of blocks, with vectors: for CPUs */
} GstClcscWorkItem;

typedef struct {
  GstClcscWorkItem work_item;
  GstClcscMemoryModel memory;
  gboolean prompt_callbacks; /* event callbacks can be waited for; otherwise events are polled */
  const char *build_options; /* beside the usual ones; may be NULL */
  gsize least_pinned_once;   /* bytes from which pinning a frame for one use is cheaper than copying it; 0 is never */
} GstClcscQuirks;

GstClcscQuirks gst_clcsc_quirks_of(const GstClcscDevice *device, gboolean as_discrete);
