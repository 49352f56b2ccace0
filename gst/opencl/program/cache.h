/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Program binaries on disk. The cache is disposable: whatever goes wrong is a miss. Safe between threads and processes.
 *
 * An entry is named after its key's SHA-256. It holds the SHA-256 of the key and the binary together, then the binary.
 */
#pragma once

#include <glib.h>

enum { GST_CLCSC_CACHE_MAX_BYTES = 64 << 20 };

/* `key` is a text that names everything the binary depends on. Returns NULL for a miss. */
GBytes *gst_clcsc_cache_load(const char *key);

/* Stores atomically, for this user only, and evicts the entries used longest ago to stay within the bound. */
void gst_clcsc_cache_store(const char *key, GBytes *binary);

gboolean gst_clcsc_cache_is_enabled(void);
