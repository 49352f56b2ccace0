/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How much of the machine this process may use. Its cgroups may allow less than there is.
 * `root` is the folder that holds proc/ and sys/. */
#pragma once

#include <glib.h>

guint64 gst_clcsc_usable_ram(const char *root);

/* Those that the calling thread may run on. A share of a core counts as one. */
guint gst_clcsc_usable_cores(const char *root);
