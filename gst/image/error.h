/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The errors of every layer. The code says what the element may do about one. */
#pragma once

#include <glib.h>

#define GST_CLCSC_ERROR (gst_clcsc_error_quark())
GQuark gst_clcsc_error_quark(void);

typedef enum {
  GST_CLCSC_ERROR_SETTINGS,    /* a setting is wrong or matches no device: always fatal */
  GST_CLCSC_ERROR_BUFFER,      /* a buffer contradicts its caps: always fatal */
  GST_CLCSC_ERROR_UNSUPPORTED, /* the kernels or the device cannot take these caps or options */
  GST_CLCSC_ERROR_NO_DEVICE,   /* there is no device to use */
  GST_CLCSC_ERROR_DEVICE,      /* the device failed */
  GST_CLCSC_ERROR_TIMEOUT,     /* the device did not finish, and may still use the memory it was given */
} GstClcscError;

/* Sets `error` and returns FALSE. */
gboolean gst_clcsc_fail(GError **error, GstClcscError code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The same, with GST_CLCSC_ERROR_BUFFER, for a frame of `size` bytes that could not be allocated. */
gboolean gst_clcsc_fail_for_memory(GError **error, gsize size);
