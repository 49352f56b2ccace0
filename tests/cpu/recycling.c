/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The blocks of our allocator, which are used again so that a decoder's copies are pinned at no cost. */
#include "suites.h"

#include "support/sources.h"

enum { WIDTH = 256, HEIGHT = 160, FRAME_BYTES = WIDTH * HEIGHT * 4, MANY = 100 };

static Rig *start(void)
{
  return rig_start(KERNELS, "BGRx", "NV12", WIDTH, HEIGHT);
}

static GstAllocator *proposed_allocator(Rig *rig)
{
  g_autoptr(GstQuery) query = rig_query_allocation(rig);
  GstAllocator *allocator = NULL;

  gst_query_parse_nth_allocation_param(query, 0, &allocator, NULL);
  return allocator;
}

/* Holds that many frames' memory at once, then frees it. */
static void allocate_and_free(GstAllocator *allocator, gsize bytes, guint count)
{
  g_autoptr(GPtrArray) memories = g_ptr_array_new_with_free_func((GDestroyNotify)gst_memory_unref);

  while (memories->len < count)
    g_ptr_array_add(memories, gst_allocator_alloc(allocator, bytes, NULL));
}

static guint64 pinned_frames(Rig *rig)
{
  return element_count(rig->element, "pinned-bytes") / FRAME_BYTES;
}

/* Every block has held another picture before. */
GST_START_TEST(a_decoders_copies_need_no_other_copy_and_no_new_buffers)
{
  enum { FRAMES = 16 };
  g_autoptr(Rig) rig = start();
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);
  guint created = 0;

  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr(GstBuffer) decoded = rig_draw(rig, pool_acquire(pool), i);
    created = i == FRAMES / 2 ? faulty_calls("clCreateBuffer") : created;
    gst_harness_push(rig->harness, copy_as_libav_does(decoded));
    rig_expect_frames(rig, i, 1);
  }
  fail_unless_equals_uint64(faulty_calls("clCreateBuffer"), created);
  fail_unless_equals_uint64(element_count(rig->element, device_transfers() ? "frames-pooled" : "frames-in-place"),
                            FRAMES);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

GST_START_TEST(a_recycled_block_has_the_zeroes_and_the_alignment_that_are_asked_for)
{
  static const guint8 zeroes[64];
  g_autoptr(Rig) rig = start();
  g_autoptr(GstAllocator) allocator = proposed_allocator(rig);
  GstAllocationParams params = {GST_MEMORY_FLAG_ZERO_PREFIXED | GST_MEMORY_FLAG_ZERO_PADDED, 0, 64, 64};
  GstMapInfo map;

  for (params.align = 0; params.align < 1 << 18; params.align = 2 * params.align + 1) {
    g_autoptr(GstMemory) memory = gst_allocator_alloc(allocator, FRAME_BYTES, &params);
    fail_unless(gst_memory_map(memory, &map, GST_MAP_READWRITE));
    fail_unless(((guintptr)(map.data - 64) & params.align) == 0);
    fail_unless(memcmp(map.data - 64, zeroes, 64) == 0 && memcmp(map.data + map.size, zeroes, 64) == 0);
    memset(map.data - 64, 0xff, map.size + 128);
    gst_memory_unmap(memory, &map);
  }
}
GST_END_TEST

GST_START_TEST(spares_are_few_and_go_with_the_size_or_the_element)
{
  act_discrete();
  g_autoptr(Rig) rig = start();
  g_autoptr(GstAllocator) allocator = proposed_allocator(rig);
  GstMemory *late = gst_allocator_alloc(allocator, FRAME_BYTES, NULL);

  allocate_and_free(allocator, FRAME_BYTES, MANY);
  fail_unless(pinned_frames(rig) > 1 && pinned_frames(rig) < 12);

  rig_set_caps(rig, make_caps("BGRx", 64, 8, NULL), make_caps("NV12", 64, 8, NULL));
  rig_push_frames(rig, 0, 1);
  gst_memory_unref(late);
  fail_unless_equals_uint64(pinned_frames(rig), 0);

  allocate_and_free(allocator, FRAME_BYTES, 2);
  rig_expect_frames(rig, 0, 1);
  gst_element_set_state(rig->element, GST_STATE_READY);
  allocate_and_free(allocator, FRAME_BYTES, 2);
  fail_unless_equals_uint64(faulty_live_buffers(), 0);
}
GST_END_TEST

/* The first run needs the room for a block of another size, and the second to register memory that comes back. */
GST_START_TEST(spares_count_against_the_limit_and_make_room)
{
  act_discrete();
  g_setenv("GST_CLCSC_PINNED_LIMIT_MB", "1", TRUE);
  g_autoptr(Rig) rig = start();
  g_autoptr(GstAllocator) allocator = proposed_allocator(rig);
  g_autoptr(GstBuffer) frame = rig_frame(rig, 0);

  gst_buffer_unref(gst_harness_push_and_pull(rig->harness, gst_buffer_ref(frame)));
  guint64 room = (1 << 20) - element_count(rig->element, "pinned-bytes");
  allocate_and_free(allocator, room - FRAME_BYTES / 2, 1);
  fail_unless(element_count(rig->element, "pinned-bytes") > (1 << 20) - FRAME_BYTES);
  if (__i__ == 0)
    allocate_and_free(allocator, FRAME_BYTES, 1);
  gst_harness_push(rig->harness, __i__ ? gst_buffer_ref(frame) : rig_frame(rig, 0));
  rig_expect_frames(rig, 0, 1);
  fail_unless_equals_uint64(element_count(rig->element, "frames-registered"), (guint64)__i__);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
}
GST_END_TEST

GST_START_TEST(collecting_copies_does_not_pin_them_all)
{
  act_discrete();
  g_autoptr(Rig) rig = start();
  g_autoptr(GstAllocator) allocator = proposed_allocator(rig);
  g_autoptr(GstMemory) original = gst_allocator_alloc(allocator, FRAME_BYTES, NULL);
  g_autoptr(GPtrArray) copies = g_ptr_array_new_with_free_func((GDestroyNotify)gst_memory_unref);

  while (copies->len < 2 * MANY)
    g_ptr_array_add(copies, gst_memory_copy(original, 0, -1));
  fail_unless(pinned_frames(rig) < MANY);
}
GST_END_TEST

void add_recycling_tests(TCase *tests)
{
  tcase_add_test(tests, a_decoders_copies_need_no_other_copy_and_no_new_buffers);
  tcase_add_test(tests, a_recycled_block_has_the_zeroes_and_the_alignment_that_are_asked_for);
  tcase_add_test(tests, spares_are_few_and_go_with_the_size_or_the_element);
  tcase_add_loop_test(tests, spares_count_against_the_limit_and_make_room, 0, 2);
  tcase_add_test(tests, collecting_copies_does_not_pin_them_all);
}
