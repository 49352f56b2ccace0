#include "error.h"

GQuark gst_clcsc_error_quark(void)
{
  return g_quark_from_static_string("gst-clcsc-error-quark");
}

gboolean gst_clcsc_fail(GError **error, GstClcscError code, const char *format, ...)
{
  va_list arguments;

  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(GST_CLCSC_ERROR, (gint)code, format, arguments));
  va_end(arguments);
  return FALSE;
}
