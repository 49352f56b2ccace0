/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end that converts on an OpenCL device. */
#pragma once

#include "graph/backend.h"
#include "opencl/device/device.h"

/* Makes no OpenCL call: the device is opened for the first graph. `owner` must outlive it. */
GstClcscBackend *gst_clcsc_opencl_backend_new(GstObject *owner, const GstClcscChoice *choice, gboolean pins_memory,
                                              GstClcscDownloadNotify notify);
