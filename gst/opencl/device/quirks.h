/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a device is driven. Every choice that depends on the driver is made here. */
#pragma once

#include "device.h"

typedef enum {
  GST_CLCSC_MEMORY_SEPARATE, /* frames are transferred */
  GST_CLCSC_MEMORY_SHARED,   /* kernels work in place, in ordinary, aligned memory that they have to themselves */
  GST_CLCSC_MEMORY_COHERENT, /* kernels work in place, in any memory, like any other thread */
} GstClcscMemoryModel;

/* What one work-item converts. */
typedef enum {
  GST_CLCSC_WORK_ITEM_BLOCK, /* a few pixels: for GPUs */
  GST_CLCSC_WORK_ITEM_ROW,   /* a row of blocks, with vectors: for CPUs */
} GstClcscWorkItem;

/* Zero is what is safe on a driver that nobody knows. */
typedef struct {
  GstClcscWorkItem work_item;
  const char *build_options;  /* beside the usual ones, and left out if the build fails; may be NULL */
  const char *scaler_options; /* the same, for a program that scales */
  gboolean builds_aside;      /* building one program does not hold up the kernels of another */
  gboolean compiles_to_store; /* asking for a program's binary compiles it again, and holds up its kernel */

  GstClcscMemoryModel memory;
  gsize alignment;         /* of a shared buffer's address and size: a power of two, or 0 for a page */
  gboolean skips_handover; /* shared memory needs no commands that hand it over and back */
  gboolean maps_handover;  /* those commands are a map and an unmap, and not a transfer */

  gboolean pins_pool;      /* our allocator gives mapped buffers, which transfer faster than ordinary memory */
  gboolean registers;      /* other memory is imported, which pins it */
  gsize least_pinned_once; /* bytes from which pinning a frame for one use is cheaper than copying it; 0 is never */

  gboolean transfers_any_mapping; /* otherwise what may be a device's memory is staged in ours */
  gboolean overlaps_bands;        /* a frame is done sooner in bands of rows, each on a command queue of its own */
  gboolean chains_transfers;      /* each transfer is given an event to wait for */

  gboolean prompt_callbacks; /* event callbacks can be waited for; otherwise events are polled */
  gboolean throttles;        /* command queues are given CL_QUEUE_THROTTLE_LOW_KHR */
} GstClcscQuirks;

/* `as_discrete` gives any device the routes and the kernels of NVIDIA's. */
GstClcscQuirks gst_clcsc_quirks_of(const GstClcscDevice *device, gboolean as_discrete);

/* For a GPU. This is only for choosing one: its routes follow the memory that its driver reports. */
gboolean gst_clcsc_is_integrated(const GstClcscDevice *device);

/* What makes a device that works a poor choice, as in "is an emulator", or NULL. `is_only_one` says that OpenCL lists
 * nothing else. */
const char *gst_clcsc_drawback_of(const GstClcscDevice *device, gboolean is_only_one);

/* A sentence, without its full stop, on how to make a platform that has no devices show some. May be NULL. */
const char *gst_clcsc_advice_for(const GstClcscDevice *device);
