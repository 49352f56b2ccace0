/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The memory that the process may use, of which a share may be pinned. */
#include "suites.h"

#include "opencl/device/ram.h"
#include <unistd.h>

static void write_file(const char *name, const char *text)
{
  g_autofree char *path = g_build_filename(scratch_folder(), name, NULL), *folder = g_path_get_dirname(path);

  g_mkdir_with_parents(folder, 0700);
  fail_unless(g_file_set_contents(path, text, -1, NULL));
}

GST_START_TEST(the_default_limit_follows_the_lowest_cgroup)
{
  guint64 machine = (guint64)sysconf(_SC_PHYS_PAGES) * (guint64)sysconf(_SC_PAGESIZE);

  fail_unless_equals_uint64(gst_clcsc_usable_ram(scratch_folder()), machine);
  write_file("proc/self/cgroup", "5:cpu:/other\n4:memory:/docker/hidden\n0::/user.slice/a:b.scope\n");
  write_file("sys/fs/cgroup/user.slice/a:b.scope/memory.max", "max\n");
  write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  write_file("sys/fs/cgroup/memory/other/memory.limit_in_bytes", "1000\n");
  fail_unless_equals_uint64(gst_clcsc_usable_ram(scratch_folder()), machine);

  write_file("sys/fs/cgroup/user.slice/a:b.scope/memory.max", "9000000\n");
  fail_unless_equals_uint64(gst_clcsc_usable_ram(scratch_folder()), 9000000);
  write_file("sys/fs/cgroup/user.slice/memory.max", "8000000\n");
  fail_unless_equals_uint64(gst_clcsc_usable_ram(scratch_folder()), 8000000);
  write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000000\n");
  fail_unless_equals_uint64(gst_clcsc_usable_ram(scratch_folder()), 7000000);
}
GST_END_TEST

void add_ram_tests(TCase *tests)
{
  tcase_add_test(tests, the_default_limit_follows_the_lowest_cgroup);
}
