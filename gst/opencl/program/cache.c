/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cache.h"

#include "opencl/device/driver.h"
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#define GST_CAT_DEFAULT gst_clcsc_program_debug
#define SUFFIX ".clcsc"

enum { DIGEST_BYTES = 32, MAX_ENTRY_BYTES = GST_CLCSC_CACHE_MAX_BYTES / 4 };

typedef struct {
  char *path;
  gint64 used_at, size;
} Entry;

static char *cache_folder(void)
{
  const char *chosen = g_getenv("GST_CLCSC_CACHE_DIR");

  if (!chosen)
    return g_build_filename(g_get_user_cache_dir(), "clcsc", NULL);
  g_autofree char *folder = g_strstrip(g_strdup(chosen));
  return *folder ? g_steal_pointer(&folder) : NULL;
}

gboolean gst_clcsc_cache_is_enabled(void)
{
  g_autofree char *folder = cache_folder();

  return folder != NULL;
}

static char *entry_path(const char *folder, const char *key)
{
  g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key, -1);

  return g_strconcat(folder, G_DIR_SEPARATOR_S, name, SUFFIX, NULL);
}

static void digest_entry(const char *key, const guint8 *binary, gsize size, guint8 *digest)
{
  g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
  gsize length = DIGEST_BYTES;

  g_checksum_update(checksum, (const guchar *)key, (gssize)strlen(key) + 1);
  g_checksum_update(checksum, binary, (gssize)size);
  g_checksum_get_digest(checksum, digest, &length);
}

/* A binary is code, so one that another user could have written is not run. */
static GBytes *read_own_file(int file)
{
  struct stat status;

  if (fstat(file, &status) != 0 || !S_ISREG(status.st_mode) || status.st_uid != geteuid() ||
      status.st_mode & (S_IWGRP | S_IWOTH) || status.st_size <= DIGEST_BYTES || status.st_size > MAX_ENTRY_BYTES)
    return NULL;
  g_autofree guint8 *data = g_malloc((gsize)status.st_size);
  if (read(file, data, (gsize)status.st_size) != status.st_size)
    return NULL;
  futimens(file, NULL);
  return g_bytes_new_take(g_steal_pointer(&data), (gsize)status.st_size);
}

GBytes *gst_clcsc_cache_load(const char *key)
{
  g_autofree char *folder = cache_folder(), *path = folder ? entry_path(folder, key) : NULL;
  int file = path ? open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK) : -1;

  if (file < 0)
    return NULL;
  g_autoptr(GBytes) entry = read_own_file(file);
  close(file);
  if (!entry)
    return NULL;

  gsize size;
  const guint8 *data = g_bytes_get_data(entry, &size);
  guint8 digest[DIGEST_BYTES];
  digest_entry(key, data + DIGEST_BYTES, size - DIGEST_BYTES, digest);
  if (memcmp(digest, data, DIGEST_BYTES) != 0) {
    GST_INFO("ignoring the damaged entry %s", path);
    return NULL;
  }
  return g_bytes_new_from_bytes(entry, DIGEST_BYTES, size - DIGEST_BYTES);
}

static gint newest_first(gconstpointer a, gconstpointer b)
{
  gint64 one = ((const Entry *)a)->used_at, other = ((const Entry *)b)->used_at;

  return (one < other) - (one > other);
}

/* Our entries, and what an interrupted write of one left behind. The folder may hold other things. */
static gboolean is_entry_name(const char *name)
{
  gsize digits = strspn(name, "0123456789abcdef");

  return digits == (gsize)2 * DIGEST_BYTES && g_str_has_prefix(name + digits, SUFFIX);
}

static void make_room(const char *folder, gint64 needed)
{
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));

  for (const char *name; listing && (name = g_dir_read_name(listing));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    if (is_entry_name(name) && g_lstat(path, &status) == 0) {
      Entry entry = {g_steal_pointer(&path), status.st_mtime, status.st_size};
      g_array_append_val(entries, entry);
    }
  }
  g_array_sort(entries, newest_first);
  for (guint i = 0; i < entries->len; i++) {
    Entry *entry = &g_array_index(entries, Entry, i);
    needed += entry->size;
    if (needed > GST_CLCSC_CACHE_MAX_BYTES)
      g_unlink(entry->path);
    g_free(entry->path);
  }
}

void gst_clcsc_cache_store(const char *key, GBytes *binary)
{
  g_autofree char *folder = cache_folder();
  g_autoptr(GError) error = NULL;
  gsize size;
  const guint8 *data = g_bytes_get_data(binary, &size);

  if (!folder || size == 0 || size + DIGEST_BYTES > MAX_ENTRY_BYTES || g_mkdir_with_parents(folder, 0700) != 0)
    return;
  g_autofree char *path = entry_path(folder, key);
  g_autofree guint8 *entry = g_malloc(DIGEST_BYTES + size);
  digest_entry(key, data, size, entry);
  memcpy(entry + DIGEST_BYTES, data, size);

  /* GLib would give the new file the old one's permissions. */
  g_unlink(path);
  make_room(folder, (gint64)(DIGEST_BYTES + size));
  if (!g_file_set_contents_full(path, (const char *)entry, (gssize)(DIGEST_BYTES + size),
                                G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, &error))
    GST_INFO("not cached: %s", error->message);
}
