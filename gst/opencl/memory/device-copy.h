/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A buffer on the device that one job writes and later ones read, each on a command queue of its own. It is counted.
 * Any thread may let go of it; the rest is for one thread at a time. */
#pragma once

#include "graph/on-device.h"
#include "opencl/device/command-queue.h"

typedef struct {
  gatomicrefcount references;
  GstClcscDeviceBuffer buffer;
  GArray *events; /* of the commands that write it; NULL once they are known to be over */
} GstClcscDeviceCopy;

/* The copies that one job uses, which last at least until it is over. Starts zeroed but for the queue. */
typedef struct {
  GstClcscCommandQueue *queue;
  GSList *all;
} GstClcscUsedCopies;

/* A copy for the job to write. Making a buffer takes longer than a frame does, so `spares` may be a list that keeps
 * each copy for when nothing else does. NULL on failure. */
GstClcscDeviceCopy *gst_clcsc_device_copy_begin(GstClcscUsedCopies *used, GSList **spares, gsize size, GError **error);

/* Comes after the commands that write it, and gives it to its `owner`. */
gboolean gst_clcsc_device_copy_publish(GstClcscUsedCopies *used, GstClcscDeviceCopy *copy, GstClcscOnDevice *owner,
                                       GError **error);

/* Comes before the commands that read it. NULL on failure. */
cl_mem gst_clcsc_device_copy_read(GstClcscUsedCopies *used, const GstClcscOnDevice *owner, GError **error);

/* The device must be done with the job. If it has `succeeded`, later jobs need not wait for any of the copies. */
void gst_clcsc_device_copies_release(GstClcscUsedCopies *used, gboolean succeeded);

void gst_clcsc_device_copies_clear(GSList **copies);
