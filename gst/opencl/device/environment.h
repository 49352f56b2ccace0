/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Settings as people type them: outer spaces do not matter, and an empty value is no value. */
#pragma once

#include <glib.h>

/* A trimmed copy, or NULL if nothing is left. */
char *gst_clcsc_trim(const char *text);

char *gst_clcsc_environment_text(const char *name);

/* Leaves `value` alone if the variable has none. Fails with GST_CLCSC_ERROR_SETTINGS. */
gboolean gst_clcsc_environment_number(const char *name, guint least, guint *value, GError **error);

/* Fails with GST_CLCSC_ERROR_SETTINGS, quoting the variable. */
gboolean gst_clcsc_environment_reject(const char *name, const char *expected, GError **error);
