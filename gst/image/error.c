/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "error.h"

// clang-format off
G_DEFINE_QUARK(gst-clcsc-error-quark, gst_clcsc_error)
// clang-format on

gboolean gst_clcsc_fail(GError **error, GstClcscError code, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(GST_CLCSC_ERROR, (gint)code, format, arguments));
  va_end(arguments);
  return FALSE;
}

gboolean gst_clcsc_fail_for_memory(GError **error, gsize size)
{
  return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "There is no memory for a frame of %" G_GSIZE_FORMAT " bytes",
                        size);
}
