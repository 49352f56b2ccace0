/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The routes that frames take to the device and back, with new content in every frame. */
#include "suites.h"

#include <sys/mman.h>

enum { FRAMES = 12, RING = 3 };

static Rig *start_several_pages(const char *launch)
{
  return rig_start(launch, "BGRx", "NV12", 256, 160);
}

/* Large enough for copying in bands. */
static Rig *start_large(const char *launch)
{
  return rig_start(launch, "BGRx", "NV12", 1024, 520);
}

static void expect_routes(Rig *rig, guint pooled, guint registered, guint copied)
{
  gboolean transfers = device_transfers();

  fail_unless_equals_uint64(element_count(rig->element, "frames-pooled"), transfers ? pooled : 0);
  fail_unless_equals_uint64(element_count(rig->element, "frames-registered"), transfers ? registered : 0);
  fail_unless_equals_uint64(element_count(rig->element, "frames-copied"), transfers ? copied : 0);
  fail_unless_equals_uint64(element_count(rig->element, "frames-in-place"),
                            transfers ? 0 : pooled + registered + copied);
}

/* Takes `buffer`. */
static void round_trip(Rig *rig, GstBuffer *buffer, guint number)
{
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_draw(rig, buffer, number)), GST_FLOW_OK);
  rig_expect_frames(rig, number, 1);
}

/* Sends frames that are drawn into a ring of buffers again and again. */
static void run_ring(Rig *rig, GstBuffer **ring, guint first, guint count)
{
  for (guint i = first; i < first + count; i++) {
    gst_harness_push(rig->harness, gst_buffer_ref(rig_draw(rig, ring[i % RING], i)));
    rig_expect_frames(rig, i, 1);
  }
}

static void fill_ring(Rig *rig, GstBuffer **ring)
{
  for (guint i = 0; i < RING; i++)
    ring[i] = frame_new(&rig->in, NULL);
}

static void free_ring(GstBuffer **ring)
{
  for (guint i = 0; i < RING; i++)
    gst_buffer_unref(ring[i]);
}

GST_START_TEST(frames_from_our_pool_need_no_copy_and_no_new_buffers)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);
  guint created = 0;

  for (guint i = 0; i < FRAMES; i++) {
    created = i == FRAMES / 2 ? faulty_calls("clCreateBuffer") : created;
    round_trip(rig, pool_acquire(pool), i);
  }
  fail_unless_equals_uint64(faulty_calls("clCreateBuffer"), created);
  expect_routes(rig, FRAMES, 0, 0);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

GST_START_TEST(memory_that_comes_back_is_registered_once)
{
  g_autoptr(Rig) rig = start_several_pages(KERNELS);
  GstBuffer *ring[RING];

  fill_ring(rig, ring);
  run_ring(rig, ring, 0, 2 * RING);
  guint created = faulty_calls("clCreateBuffer");
  run_ring(rig, ring, 2 * RING, RING);
  fail_unless_equals_uint64(faulty_calls("clCreateBuffer"), created);
  expect_routes(rig, 0, 2 * RING, RING);
  free_ring(ring);
}
GST_END_TEST

GST_START_TEST(stats_count_the_bytes_that_are_transferred)
{
  g_autoptr(Rig) rig = start_several_pages(KERNELS);
  guint64 frames = device_transfers() ? FRAMES : 0;

  rig_push_frames(rig, 0, FRAMES);
  rig_expect_frames(rig, 0, FRAMES);
  fail_unless_equals_uint64(element_count(rig->element, "bytes-uploaded"), frames * rig->in.size);
  fail_unless_equals_uint64(element_count(rig->element, "bytes-downloaded"), frames * rig->out.size);
}
GST_END_TEST

GST_START_TEST(fresh_memory_is_copied)
{
  g_autoptr(Rig) rig = start_large(KERNELS);

  rig_push_frames(rig, 0, 2);
  rig_expect_frames(rig, 0, 2);
  round_trip(rig, frame_new(&rig->in, &(Storage){.padding = 1000}), 2);
  expect_routes(rig, 0, 0, 3);
}
GST_END_TEST

GST_START_TEST(downstreams_memory_takes_the_same_routes)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);

  rig_offer_pool(rig, &(Storage){.padding = __i__ * 13, .guarded = TRUE}, 2);
  rig_set_caps(rig, make_caps("NV12", 300, 50, NULL), make_caps("BGRx", 300, 50, NULL));
  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, i));
    g_autoptr(GstMemory) memory = gst_buffer_get_memory(output, 0);
    GstMapInfo map;
    fail_unless(rig_is_frame(rig, output, i) && frame_guards_intact(output, &rig->out));
    fail_unless(gst_memory_map(memory, &map, GST_MAP_READ));
    fail_unless(i < 2 || faulty_buffers_around(map.data) == 1, "frame %u was not registered", i);
    gst_memory_unmap(memory, &map);
  }
}
GST_END_TEST

static void *map_pages(void *address, gsize size)
{
  void *pages =
      mmap(address, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0), -1, 0);

  fail_if(pages == MAP_FAILED);
  return pages;
}

/* New pages at the old address: a registration that lived on would transfer the old ones. */
GST_START_TEST(a_registration_ends_with_its_memory)
{
  g_autoptr(Rig) rig = start_several_pages(KERNELS);
  gsize size = rig->in.size;
  void *pages = map_pages(NULL, size);

  for (guint round = 0; round < 3; round++) {
    GstBuffer *buffer = gst_buffer_new_wrapped_full(0, pages, size, 0, size, NULL, NULL);
    run_ring(rig, (GstBuffer *[]){buffer, buffer, buffer}, 3 * round, 3);
    fail_unless_equals_uint64(faulty_buffers_around(pages), 1);

    /* The bytes go before the memory does, as ximagesrc's do. */
    fail_unless(mmap(pages, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == pages);
    gst_buffer_unref(buffer);
    fail_unless_equals_uint64(faulty_buffers_around(pages), 0);
    map_pages(pages, size);
  }
  expect_routes(rig, 0, 6, 3);
  munmap(pages, size);
}
GST_END_TEST

GST_START_TEST(read_only_pages_work)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  void *pages = map_pages(NULL, rig->in.size);
  GstBuffer *buffer =
      rig_draw(rig, gst_buffer_new_wrapped_full(0, pages, rig->in.size, 0, rig->in.size, NULL, NULL), 0);

  GST_MINI_OBJECT_FLAG_SET(gst_buffer_peek_memory(buffer, 0), GST_MEMORY_FLAG_READONLY);
  fail_unless(mprotect(pages, rig->in.size, PROT_READ) == 0);
  for (guint i = 0; i < 4; i++) {
    gst_harness_push(rig->harness, gst_buffer_ref(buffer));
    rig_expect_frames(rig, 0, 1);
  }
  gst_buffer_unref(buffer);
  munmap(pages, rig->in.size);
}
GST_END_TEST

GST_START_TEST(elements_share_a_registration_until_the_last_stops)
{
  Rig *one = rig_start_small(KERNELS), *other = rig_start_small(KERNELS);
  GstBuffer *ring[RING];
  GstMapInfo map;

  fill_ring(one, ring);
  run_ring(one, ring, 0, 2 * RING);
  run_ring(other, ring, 0, 2 * RING);
  fail_unless(gst_buffer_map(ring[0], &map, GST_MAP_READ));
  const guint8 *middle = map.data + map.size / 8;
  guint around = faulty_buffers_around(middle);
  expect_routes(other, 0, 2 * RING, 0);
  rig_free(one);
  fail_unless(around > 0 && faulty_buffers_around(middle) == around);
  rig_free(other);
  fail_unless_equals_uint64(faulty_live_objects(), 0);
  gst_buffer_unmap(ring[0], &map);
  free_ring(ring);
}
GST_END_TEST

GST_START_TEST(our_memory_maps_shares_and_copies_without_opencl)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);
  g_autoptr(GstBuffer) buffer = rig_draw(rig, pool_acquire(pool), 0);
  GstMapInfo map;

  /* A decoder keeps its reference frames mapped for writing. */
  fail_unless(gst_buffer_map(buffer, &map, GST_MAP_READWRITE));
  gst_harness_push(rig->harness, gst_buffer_ref(buffer));
  rig_expect_frames(rig, 0, 1);
  rig_drain(rig);
  gst_buffer_unmap(buffer, &map);

  guint calls = faulty_calls(NULL);
  g_autoptr(GstBuffer) share = gst_buffer_copy_region(buffer, GST_BUFFER_COPY_MEMORY, 10, 100),
                       copy = gst_buffer_copy_deep(share);
  fail_unless(gst_buffer_peek_memory(share, 0)->parent == gst_buffer_peek_memory(buffer, 0));
  guint8 expected[100];
  gst_buffer_extract(buffer, 10, expected, sizeof expected);
  fail_unless(gst_buffer_memcmp(share, 0, expected, 100) == 0 && gst_buffer_memcmp(copy, 0, expected, 100) == 0);
  fail_unless_equals_uint64(faulty_calls(NULL), calls);
  fail_unless_equals_uint64(gst_buffer_get_size(buffer), rig->in.size);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

GST_START_TEST(pinned_memory_follows_the_frames_in_flight)
{
  act_discrete();
  g_autoptr(Rig) rig = start_large(KERNELS);

  gst_harness_set_drop_buffers(rig->harness, TRUE);
  rig_push_frames(rig, 0, 10);
  guint64 pinned = element_count(rig->element, "pinned-bytes");
  fail_unless(pinned >= rig->in.size && pinned <= 5 * (rig->in.size + rig->out.size));

  rig_set_caps(rig, make_caps("BGRx", 64, 8, NULL), make_caps("NV12", 64, 8, NULL));
  rig_push_frames(rig, 0, 10);
  fail_unless(element_count(rig->element, "pinned-bytes") < 100000 && faulty_live_buffer_bytes() < 100000);
  gst_element_set_state(rig->element, GST_STATE_READY);
  fail_unless(element_count(rig->element, "pinned-bytes") == 0 && faulty_live_objects() == 0);
}
GST_END_TEST

GST_START_TEST(pinning_can_be_switched_off_or_capped)
{
  act_discrete();
  g_setenv("GST_CLCSC_PINNED_LIMIT_MB", "1", TRUE);
  g_autoptr(Rig) rig = __i__ ? start_large(KERNELS) : start_several_pages(KERNELS " pinned-memory=false");
  GstBuffer *ring[RING];

  fill_ring(rig, ring);
  run_ring(rig, ring, 0, RING + 1);
  fail_unless(element_count(rig->element, "pinned-bytes") <= (guint64)__i__ << 20);
  fail_unless_equals_uint64(element_count(rig->element, "frames-copied"), RING + 1);
  if (__i__)
    rig_expect_complaint(rig, GST_MESSAGE_WARNING, "GST_CLCSC_PINNED_LIMIT_MB");
  else
    fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
  free_ring(ring);
}
GST_END_TEST

void add_memory_tests(TCase *tests)
{
  tcase_add_test(tests, frames_from_our_pool_need_no_copy_and_no_new_buffers);
  tcase_add_test(tests, memory_that_comes_back_is_registered_once);
  tcase_add_test(tests, stats_count_the_bytes_that_are_transferred);
  tcase_add_test(tests, fresh_memory_is_copied);
  tcase_add_loop_test(tests, downstreams_memory_takes_the_same_routes, 0, 2);
  tcase_add_test(tests, a_registration_ends_with_its_memory);
  tcase_add_test(tests, read_only_pages_work);
  tcase_add_test(tests, elements_share_a_registration_until_the_last_stops);
  tcase_add_test(tests, our_memory_maps_shares_and_copies_without_opencl);
  tcase_add_test(tests, pinned_memory_follows_the_frames_in_flight);
  tcase_add_loop_test(tests, pinning_can_be_switched_off_or_capped, 0, 2);
}
