/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How much memory this process may use. */
#pragma once

#include <glib.h>

/* The machine's RAM, or the lowest limit of the process's cgroups where that is less.
 * `root` is the folder that holds proc/ and sys/. */
guint64 gst_clcsc_usable_ram(const char *root);
