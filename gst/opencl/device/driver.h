/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The way into OpenCL for this layer: its header, checked results, debug categories and the guard against fork(). */
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "image/error.h"
#include <gst/gst.h>

GST_DEBUG_CATEGORY_EXTERN(gst_clcsc_device_debug);
GST_DEBUG_CATEGORY_EXTERN(gst_clcsc_memory_debug);
GST_DEBUG_CATEGORY_EXTERN(gst_clcsc_program_debug);

/* Makes no OpenCL call. */
void gst_clcsc_driver_init_debug(void);

/* Turns a result other than CL_SUCCESS into GST_CLCSC_ERROR_DEVICE. With no `error` to set, it is logged. */
gboolean gst_clcsc_check(cl_int result, const char *function, GError **error);
#define GST_CLCSC_CALL(error, function, ...) gst_clcsc_check(function(__VA_ARGS__), #function, error)

/* A driver's threads and handles do not survive fork(). The first process to call this owns OpenCL, and its children
 * get FALSE. */
gboolean gst_clcsc_driver_claim(void);

/* Releases and clears a handle that may be NULL. */
#define GST_CLCSC_RELEASE(function, handle)                                                                            \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    if ((handle) && gst_clcsc_driver_claim())                                                                          \
      GST_CLCSC_CALL(NULL, function, handle);                                                                          \
    (handle) = NULL;                                                                                                   \
  }                                                                                                                    \
  G_STMT_END
