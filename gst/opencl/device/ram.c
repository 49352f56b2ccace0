/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "ram.h"

#include <string.h>
#include <unistd.h>

/* A group's parents limit it too. In a container, the group itself may be mounted where its topmost parent would be. */
static guint64 lowest_limit(const char *mount, char *group, const char *file_name, guint64 lowest)
{
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    *end = '\0';
    g_autofree char *path = g_build_filename(mount, group, file_name, NULL), *text = NULL;
    guint64 limit;
    if (g_file_get_contents(path, &text, NULL, NULL) &&
        g_ascii_string_to_unsigned(g_strstrip(text), 10, 0, lowest, &limit, NULL))
      lowest = limit;
  }
  return lowest;
}

guint64 gst_clcsc_usable_ram(const char *root)
{
  guint64 ram = (guint64)MAX(sysconf(_SC_PHYS_PAGES), 0) * (guint64)MAX(sysconf(_SC_PAGESIZE), 0);
  g_autofree char *path = g_build_filename(root, "proc/self/cgroup", NULL), *text = NULL;
  g_autofree char *version2 = g_build_filename(root, "sys/fs/cgroup", NULL);
  g_autofree char *version1 = g_build_filename(version2, "memory", NULL);

  if (!g_file_get_contents(path, &text, NULL, NULL))
    return ram;

  /* Each line is NUMBER:CONTROLLERS:GROUP. Version 2 names no controller. */
  g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
  for (char **line = lines; *line; line++) {
    g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
    if (g_strv_length(fields) == 3 && g_str_equal(fields[1], ""))
      ram = lowest_limit(version2, fields[2], "memory.max", ram);
    else if (g_strv_length(fields) == 3 && g_str_equal(fields[1], "memory"))
      ram = lowest_limit(version1, fields[2], "memory.limit_in_bytes", ram);
  }
  return ram;
}
