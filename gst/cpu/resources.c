/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "resources.h"

#include <sched.h>
#include <string.h>
#include <unistd.h>

/* The limit in one group's folder, or G_MAXUINT64. */
typedef guint64 (*ReadLimit)(const char *folder, gboolean is_version2);

/* Word `index` of a file. One that is no number, such as "max" or "-1", is no limit. */
static guint64 read_number(const char *folder, const char *name, guint index)
{
  g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
  guint64 number;

  if (!g_file_get_contents(path, &text, NULL, NULL))
    return G_MAXUINT64;
  g_auto(GStrv) words = g_strsplit(g_strstrip(text), " ", 0);
  return index < g_strv_length(words) && g_ascii_string_to_unsigned(words[index], 10, 1, G_MAXUINT64, &number, NULL)
             ? number
             : G_MAXUINT64;
}

static guint64 read_bytes(const char *folder, gboolean is_version2)
{
  return read_number(folder, is_version2 ? "memory.max" : "memory.limit_in_bytes", 0);
}

static guint64 read_cores(const char *folder, gboolean is_version2)
{
  guint64 quota = read_number(folder, is_version2 ? "cpu.max" : "cpu.cfs_quota_us", 0);
  guint64 period = read_number(folder, is_version2 ? "cpu.max" : "cpu.cfs_period_us", is_version2 ? 1 : 0);

  return quota == G_MAXUINT64 || period == G_MAXUINT64 ? G_MAXUINT64 : (quota - 1) / period + 1;
}

static guint64 lowest_limit(const char *root, const char *controller, ReadLimit read_limit, guint64 lowest)
{
  g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL), *text = NULL;

  if (!g_file_get_contents(path, &text, NULL, NULL))
    return lowest;

  /* Each line is NUMBER:CONTROLLERS:GROUP. Version 2 names no controller. */
  g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
    g_auto(GStrv) controllers = g_strv_length(fields) == 3 ? g_strsplit(fields[1], ",", 0) : NULL;
    if (!controllers || (*controllers && !g_strv_contains((const char *const *)controllers, controller)))
      continue;
    /* A group's parents limit it too. In a container, the group itself may be mounted where its topmost parent would
     * be. */
    for (char *group = fields[2], *end = group + strlen(group); end; end = strrchr(group, '/')) {
      *end = '\0';
      g_autofree char *folder = g_build_filename(root, "sys/fs/cgroup", *controllers ? controller : "", group, NULL);
      guint64 limit = read_limit(folder, !*controllers);
      lowest = MIN(lowest, limit);
    }
  }
  return lowest;
}

guint64 gst_clcsc_usable_ram(const char *root)
{
  guint64 ram = (guint64)MAX(sysconf(_SC_PHYS_PAGES), 0) * (guint64)MAX(sysconf(_SC_PAGESIZE), 0);

  return lowest_limit(root, "memory", read_bytes, ram);
}

/* GLib looks at the affinity only from 2.80 on. */
guint gst_clcsc_usable_cores(const char *root)
{
  cpu_set_t allowed;
  guint cores =
      sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (guint)CPU_COUNT(&allowed) : g_get_num_processors();

  return (guint)lowest_limit(root, "cpu", read_cores, cores);
}
