/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Long runs and many runs leave the process as they found it. */
#include "suites.h"

#include "support/sources.h"
#include <unistd.h>

typedef struct {
  guint threads, descriptors, buffers;
  gint64 resident_kib;
} Usage;

static guint count_entries(const char *folder)
{
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  guint count = 0;

  while (g_dir_read_name(listing))
    count++;
  return count;
}

static Usage usage_now(void)
{
  g_autofree char *status = NULL;

  fail_unless(g_file_get_contents("/proc/self/status", &status, NULL, NULL));
  return (Usage){count_entries("/proc/self/task"), count_entries("/proc/self/fd"), faulty_live_buffers(),
                 g_ascii_strtoll(strstr(status, "VmRSS:") + strlen("VmRSS:"), NULL, 10)};
}

/* The slack is for pools of threads and buffers, and for the heap. A leak of 100 bytes a frame is more. */
static void expect_flat(Usage before)
{
  enum { SPARE_THREADS = 3, SPARE_BUFFERS = 8, SPARE_KIB = 8192 };
  Usage after = usage_now();

  fail_unless(after.threads <= before.threads + SPARE_THREADS, "%u threads became %u", before.threads, after.threads);
  fail_unless(after.descriptors <= before.descriptors, "%u descriptors became %u", before.descriptors,
              after.descriptors);
  fail_unless(after.buffers <= before.buffers + SPARE_BUFFERS, "%u buffers became %u", before.buffers, after.buffers);
  /* A sanitizer holds on to freed memory, and finds leaks by itself. */
  fail_unless(g_getenv("CLCSC_TEST_SANITIZED") || after.resident_kib <= before.resident_kib + SPARE_KIB,
              "memory grew by %" G_GINT64_FORMAT " KiB", after.resident_kib - before.resident_kib);
}

static void push_copies(Rig *rig, GstBuffer *frame, guint count)
{
  for (guint i = 0; i < count; i++)
    if (gst_pad_push(rig->harness->srcpad, i % 2 ? gst_buffer_ref(frame) : gst_buffer_copy_deep(frame)) != GST_FLOW_OK)
      fail("frame %u was refused", i);
  rig_drain(rig);
}

GST_START_TEST(a_hundred_thousand_frames_leave_nothing_behind)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstBuffer) frame = rig_frame(rig, 0);

  gst_harness_set_drop_buffers(rig->harness, TRUE);
  push_copies(rig, frame, 2000);
  Usage before = usage_now();
  push_copies(rig, frame, 100000);
  expect_flat(before);
  fail_unless_equals_uint64(element_count(rig->element, "frames"), 102000);
  gst_harness_set_drop_buffers(rig->harness, FALSE);
  rig_push_frames(rig, 1, 3);
  rig_expect_frames(rig, 1, 3);
}
GST_END_TEST

static guint count_mappings(void)
{
  g_autofree char *maps = NULL;

  fail_unless(g_file_get_contents("/proc/self/maps", &maps, NULL, NULL));
  g_auto(GStrv) parts = g_strsplit(maps, "/memfd:", 0);
  return g_strv_length(parts) - 1;
}

/* In turn a decoder's copy, a screen's recurring file, and a file that is used once. */
static void push_from_sources(Rig *rig, GstBuffer *decoded, GstMemory *screen, guint rounds)
{
  for (guint i = 0; i < rounds; i++) {
    g_autoptr(GstMemory) once = fd_memory_new(memfd_new(rig->in.size), rig->in.size, GST_FD_MEMORY_FLAG_NONE);
    GstBuffer *frames[] = {copy_as_libav_does(decoded), share_as_screen_capture_does(screen),
                           share_as_screen_capture_does(once)};
    for (gsize n = 0; n < G_N_ELEMENTS(frames); n++)
      if (gst_pad_push(rig->harness->srcpad, frames[n]) != GST_FLOW_OK)
        fail("round %u was refused", i);
  }
  rig_drain(rig);
}

GST_START_TEST(decoders_and_screens_leave_nothing_behind)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);
  g_autoptr(GstBuffer) decoded = rig_draw(rig, pool_acquire(pool), 0);
  g_autoptr(GstMemory) screen = fd_memory_new(memfd_new(rig->in.size), rig->in.size, GST_FD_MEMORY_FLAG_NONE);

  gst_harness_set_drop_buffers(rig->harness, TRUE);
  push_from_sources(rig, decoded, screen, 1000);
  Usage before = usage_now();
  push_from_sources(rig, decoded, screen, 10000);
  expect_flat(before);
  fail_unless_equals_uint64(count_mappings(), 1);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

static void run_cycles(guint count)
{
  for (guint i = 0; i < count; i++) {
    Rig *rig = rig_start_small(KERNELS);
    rig_push_frames(rig, i, 4);
    rig_expect_frames(rig, i, 4);
    rig_free(rig);
  }
}

GST_START_TEST(two_hundred_elements_leave_nothing_behind)
{
  KEEP_DEVICE_OPEN;

  run_cycles(20);
  Usage before = usage_now();
  guint objects = faulty_live_objects();
  run_cycles(200);
  expect_flat(before);
  fail_unless_equals_uint64(faulty_live_objects(), objects);
}
GST_END_TEST

GST_START_TEST(the_last_element_closes_the_device)
{
  use_empty_cache();
  for (guint i = 1; i <= 10; i++) {
    run_cycles(1);
    fail_unless(faulty_live_objects() == 0 && faulty_calls("clCreateContext") == i);
  }
}
GST_END_TEST

void add_lifetime_tests(TCase *tests)
{
  tcase_add_test(tests, a_hundred_thousand_frames_leave_nothing_behind);
  tcase_add_test(tests, decoders_and_screens_leave_nothing_behind);
  tcase_add_test(tests, two_hundred_elements_leave_nothing_behind);
  tcase_add_test(tests, the_last_element_closes_the_device);
}
