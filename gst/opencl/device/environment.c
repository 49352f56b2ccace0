/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "environment.h"

#include "image/error.h"

char *gst_clcsc_trim(const char *text)
{
  g_autofree char *copy = text ? g_strstrip(g_utf8_make_valid(text, -1)) : NULL;

  return copy && *copy ? g_steal_pointer(&copy) : NULL;
}

char *gst_clcsc_environment_text(const char *name)
{
  return gst_clcsc_trim(g_getenv(name));
}

gboolean gst_clcsc_environment_number(const char *name, guint least, guint *value, GError **error)
{
  g_autofree char *text = gst_clcsc_environment_text(name);
  g_autofree char *expected = g_strdup_printf("a whole number from %u", least);
  guint64 number = *value;

  if (text && !g_ascii_string_to_unsigned(text, 10, least, G_MAXINT, &number, NULL))
    return gst_clcsc_environment_reject(name, expected, error);
  *value = (guint)number;
  return TRUE;
}

gboolean gst_clcsc_environment_reject(const char *name, const char *expected, GError **error)
{
  g_autofree char *text = gst_clcsc_environment_text(name);

  return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "%s is \"%s\", but must be %s", name, text, expected);
}
