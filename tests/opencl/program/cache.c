/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernel cache on disk. */
#include "suites.h"

#include "opencl/device/driver.h"
#include "opencl/program/cache.h"
#include <glib/gstdio.h>

/* Runs an element from start to stop, and says whether it compiled. */
static gboolean compiles_for(const char *out)
{
  g_autoptr(Rig) rig = rig_start(KERNELS, "BGRx", out, 70, 18);

  rig_push_frames(rig, 0, 1);
  rig_expect_frames(rig, 0, 1);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
  fail_unless_equals_uint64(rig_count_programs(rig), 1);
  return element_count(rig->element, "builds") == 1;
}

static gboolean compiles(void)
{
  return compiles_for("NV12");
}

static GPtrArray *list_files(const char *folder)
{
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

  for (const char *name; listing && (name = g_dir_read_name(listing));)
    g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
  return paths;
}

static char *only_file(const char *folder)
{
  g_autoptr(GPtrArray) paths = list_files(folder);

  fail_unless_equals_uint64(paths->len, 1);
  return g_strdup(paths->pdata[0]);
}

static GStatBuf status_of(const char *path)
{
  GStatBuf status;

  fail_unless(g_stat(path, &status) == 0);
  return status;
}

static void overwrite(const char *path, const char *bytes, gsize size)
{
  g_remove(path);
  fail_unless(g_file_set_contents_full(path, bytes, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

GST_START_TEST(a_second_start_builds_nothing)
{
  const char *folder = use_empty_cache();

  fail_unless(compiles());
  fail_if(compiles());
  fail_unless_equals_uint64(faulty_calls("clCreateProgramWithSource"), 1);
  g_autofree char *entry = only_file(folder);
  fail_unless((status_of(folder).st_mode & 0777) == 0700 && (status_of(entry).st_mode & 0777) == 0600);

  g_setenv("GST_CLCSC_CACHE_DIR", "", TRUE);
  fail_unless(compiles());
}
GST_END_TEST

static gpointer let_the_build_go_on(gpointer unused)
{
  g_usleep(300 * G_TIME_SPAN_MILLISECOND);
  faulty_set((Faults){0});
  return NULL;
}

/* PoCL compiles a program again to give its binary. A live stream does not wait, and may never be stopped. */
GST_START_TEST(a_stream_that_waits_for_pocl_stores_its_programs_when_it_stops)
{
  const char *folder = use_empty_cache();
  gboolean live = __i__;
  Rig *rig = rig_new("clcsc platform=Portable");

  gst_harness_set_live(rig->harness, live);
  faulty_set((Faults){.building_hangs = TRUE});
  rig_set_caps(rig, make_caps("BGRx", 70, 18, NULL), make_caps("NV12", 70, 18, NULL));
  GThread *thread = g_thread_new("release", let_the_build_go_on, NULL);
  for (; element_count(rig->element, "builds") == 0; g_usleep(5000)) {
    rig_push_frames(rig, 0, 1);
    rig_expect_frames(rig, 0, 1);
  }
  g_thread_join(thread);
  fail_unless_equals_int(faulty_calls("clGetProgramInfo") > 0, live);
  rig_free(rig);
  g_free(only_file(folder));
}
GST_END_TEST

GST_START_TEST(another_driver_device_or_program_is_a_miss)
{
  static const Pose poses[] = {
      {"Cards", "Card", CL_DEVICE_TYPE_GPU, FALSE, .platform_version = "OpenCL 3.0 a", "1"},
      {"Cards", "Card", CL_DEVICE_TYPE_GPU, FALSE, .platform_version = "OpenCL 3.0 a", "2"},
      {"Cards", "Card", CL_DEVICE_TYPE_GPU, FALSE, .platform_version = "OpenCL 3.0 b", "1"},
      {"Cards", "Other Card", CL_DEVICE_TYPE_GPU, FALSE, .platform_version = "OpenCL 3.0 a", "1"}};

  use_empty_cache();
  for (gsize i = 0; i < G_N_ELEMENTS(poses); i++) {
    faulty_pose(&poses[i], 1);
    fail_unless(compiles(), "pose %zu was a hit", i);
  }
  faulty_pose(poses, 1);
  fail_if(compiles());
  fail_unless(compiles_for("I420"));
}
GST_END_TEST

GST_START_TEST(another_size_and_colorimetry_are_a_hit)
{
  static const char *const pairs[][4] = {{"BGRx", "NV12", "BGRx/2:1:7:1", "NV12/1:6:5:1"},
                                         {"UYVY", "RGBP", "UYVY/1:2:5:1", "RGBP"},
                                         {"P010_10LE", "NV12", "P010_10LE/2:6:5:1", "NV12/bt709"}};

  use_empty_cache();
  check_case(&(Case){KERNELS " dither=none", pairs[__i__][0], pairs[__i__][1], 7, 5});
  check_case(&(Case){KERNELS " dither=none", pairs[__i__][2], pairs[__i__][3], 64, 600});
  fail_unless_equals_uint64(faulty_calls("clCreateProgramWithSource"), 1);
}
GST_END_TEST

/* The key names the source too, so this is what a new version of the plugin finds. */
GST_START_TEST(an_entry_for_another_key_is_a_miss)
{
  g_autoptr(GBytes) binary = g_bytes_new_static("binary", 6);
  const char *folder = use_empty_cache();

  gst_clcsc_driver_init_debug();
  gst_clcsc_cache_store("new source", binary);
  g_autofree char *new_path = only_file(folder);
  g_remove(new_path);
  gst_clcsc_cache_store("old source", binary);
  g_autofree char *old_path = only_file(folder);
  fail_if(gst_clcsc_cache_load("new source"));
  fail_unless(g_rename(old_path, new_path) == 0);
  fail_if(gst_clcsc_cache_load("new source"));
}
GST_END_TEST

GST_START_TEST(a_damaged_entry_is_rebuilt_and_never_reaches_the_driver)
{
  const char *folder = use_empty_cache();
  g_autofree char *good = NULL;
  gsize size;

  fail_unless(compiles());
  g_autofree char *entry = only_file(folder);
  fail_unless(g_file_get_contents(entry, &good, &size, NULL));
  good[size / 2] ^= 1;
  const gsize lengths[] = {0, size / 3, size};
  for (gsize i = 0; i < G_N_ELEMENTS(lengths); i++) {
    overwrite(entry, good, lengths[i]);
    fail_unless(compiles());
  }
  fail_unless(g_chmod(entry, 0666) == 0 && compiles(), "an entry that anyone could write was used");
  fail_unless_equals_uint64(faulty_calls("clCreateProgramWithBinary"), 0);

  faulty_set((Faults){.refuses_binaries = TRUE});
  fail_unless(compiles());
  faulty_set((Faults){0});
  fail_if(compiles());
}
GST_END_TEST

static void mutate(GRand *random, GByteArray *bytes)
{
  guint at = (guint)g_rand_int_range(random, 0, (gint)bytes->len + 1);
  guint8 noise = (guint8)g_rand_int(random);

  if (noise % 4 == 0)
    g_byte_array_set_size(bytes, at);
  else if (noise % 4 == 1 || at == bytes->len)
    g_byte_array_append(bytes, &noise, 1);
  else if (noise % 4 == 2)
    g_byte_array_remove_index(bytes, at);
  else
    bytes->data[at] ^= (guint8)(1 << noise / 32);
}

/* CLCSC_FUZZ_ROUNDS makes it longer. */
GST_START_TEST(the_reader_survives_fuzzing)
{
  static const char text[] = "what a driver would have given us to keep for the next time";
  const char *folder = use_empty_cache(), *rounds = g_getenv("CLCSC_FUZZ_ROUNDS");
  g_autoptr(GBytes) binary = g_bytes_new_static(text, sizeof text);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autofree char *good = NULL;
  gsize size;

  gst_clcsc_driver_init_debug();
  gst_clcsc_cache_store("key", binary);
  g_autofree char *entry = only_file(folder);
  fail_unless(g_file_get_contents(entry, &good, &size, NULL));
  for (guint64 left = rounds ? g_ascii_strtoull(rounds, NULL, 10) : 3000; left > 0; left--) {
    g_autoptr(GByteArray) bytes = g_byte_array_append(g_byte_array_new(), (guint8 *)good, (guint)size);
    for (gint changes = g_rand_int_range(random, 0, 4); changes > 0; changes--)
      mutate(random, bytes);
    overwrite(entry, (char *)bytes->data, bytes->len);
    g_autoptr(GBytes) loaded = gst_clcsc_cache_load("key");
    gboolean intact = bytes->len == size && memcmp(bytes->data, good, size) == 0;
    fail_unless(intact ? loaded && g_bytes_equal(loaded, binary) : !loaded);
  }
  fail_unless(g_remove(entry) == 0 && mkfifo(entry, 0600) == 0 && !gst_clcsc_cache_load("key"));
}
GST_END_TEST

GST_START_TEST(the_cache_stays_within_its_bound_and_spares_other_files)
{
  enum { ENTRY_BYTES = 10 << 20 };
  const char *folder = use_empty_cache();
  g_autoptr(GBytes) binary = g_bytes_new_take(g_malloc0(ENTRY_BYTES), ENTRY_BYTES);
  g_autofree char *stranger = g_build_filename(folder, "notes.txt", NULL);
  gint64 total = 0;

  gst_clcsc_driver_init_debug();
  fail_unless(g_mkdir(folder, 0700) == 0);
  overwrite(stranger, "keep", 4);
  for (char key[] = "0"; *key <= '9'; ++*key)
    gst_clcsc_cache_store(key, binary);
  g_autoptr(GPtrArray) paths = list_files(folder);
  for (guint i = 0; i < paths->len; i++)
    total += status_of(paths->pdata[i]).st_size;
  g_autoptr(GBytes) newest = gst_clcsc_cache_load("9");
  fail_unless(newest && total <= GST_CLCSC_CACHE_MAX_BYTES && g_file_test(stranger, G_FILE_TEST_EXISTS));
}
GST_END_TEST

static gpointer run_process(gpointer unused)
{
  gboolean succeeded;

  g_free(run_command("gst-launch-1.0 videotestsrc num-buffers=2 ! video/x-raw,format=BGRx ! " KERNELS
                     " ! video/x-raw,format=NV12 ! fakesink",
                     NULL, &succeeded));
  return GINT_TO_POINTER(succeeded);
}

GST_START_TEST(eight_processes_share_an_empty_cache)
{
  const char *folder = use_empty_cache();
  GThread *threads[8];

  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    threads[i] = g_thread_new("process", run_process, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(threads); i++)
    fail_unless(g_thread_join(threads[i]));
  g_free(only_file(folder));
  fail_if(compiles());
}
GST_END_TEST

GST_START_TEST(a_folder_that_cannot_be_written_does_no_harm)
{
  g_setenv("GST_CLCSC_CACHE_DIR", "/dev/null/cache", TRUE);
  fail_unless(compiles());
  g_setenv("GST_CLCSC_CACHE_DIR", "/proc", TRUE);
  fail_unless(compiles());
}
GST_END_TEST

void add_cache_tests(TCase *tests)
{
  tcase_add_test(tests, a_second_start_builds_nothing);
  tcase_add_loop_test(tests, a_stream_that_waits_for_pocl_stores_its_programs_when_it_stops, 0, 2);
  tcase_add_test(tests, another_driver_device_or_program_is_a_miss);
  tcase_add_loop_test(tests, another_size_and_colorimetry_are_a_hit, 0, 3);
  tcase_add_test(tests, an_entry_for_another_key_is_a_miss);
  tcase_add_test(tests, a_damaged_entry_is_rebuilt_and_never_reaches_the_driver);
  tcase_add_test(tests, the_reader_survives_fuzzing);
  tcase_add_test(tests, the_cache_stays_within_its_bound_and_spares_other_files);
  tcase_add_test(tests, eight_processes_share_an_empty_cache);
  tcase_add_test(tests, a_folder_that_cannot_be_written_does_no_harm);
}
