/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The memory and the cores that the process may use. */
#include "suites.h"

#include "cpu/resources.h"
#include <sched.h>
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

GST_START_TEST(the_cores_follow_the_affinity_and_the_lowest_cgroup)
{
  cpu_set_t allowed, one = {0};

  fail_unless(sched_getaffinity(0, sizeof allowed, &allowed) == 0);
  gint machine = CPU_COUNT(&allowed);
  fail_unless(machine > 1, "this needs two cores");
  write_file("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/hidden\n0::/user.slice/a.scope\n");
  write_file("sys/fs/cgroup/user.slice/a.scope/cpu.max", "max 100000\n");
  write_file("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  write_file("sys/fs/cgroup/cpu/cpu.cfs_period_us", "50000\n");
  write_file("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "1000\n");
  write_file("sys/fs/cgroup/cpu/other/cpu.cfs_period_us", "1000\n");
  fail_unless_equals_int((gint)gst_clcsc_usable_cores(scratch_folder()), machine);

  const char *file = __i__ ? "sys/fs/cgroup/user.slice/cpu.max" : "sys/fs/cgroup/cpu/cpu.cfs_quota_us";
  write_file(file, __i__ ? "100000 100000\n" : "20000\n");
  fail_unless_equals_int((gint)gst_clcsc_usable_cores(scratch_folder()), 1);
  write_file(file, __i__ ? "150000 100000\n" : "50001\n");
  fail_unless_equals_int((gint)gst_clcsc_usable_cores(scratch_folder()), 2);

  CPU_SET((gsize)sched_getcpu(), &one);
  fail_unless(sched_setaffinity(0, sizeof one, &one) == 0);
  fail_unless_equals_int((gint)gst_clcsc_usable_cores(scratch_folder()), 1);
}
GST_END_TEST

void add_resources_tests(TCase *tests)
{
  tcase_add_test(tests, the_default_limit_follows_the_lowest_cgroup);
  tcase_add_loop_test(tests, the_cores_follow_the_affinity_and_the_lowest_cgroup, 0, 2);
}
