/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in fd memory, as screen capture gives them, with new bytes in every frame. */
#include "suites.h"

#include "support/sources.h"
#include <fcntl.h>
#include <unistd.h>

enum { WIDTH = 256, HEIGHT = 160, FRAME_BYTES = WIDTH * HEIGHT * 4, RING = 3, FRAMES = 4 * RING };

static Rig *start(const char *launch)
{
  return rig_start(launch, "BGRx", "NV12", WIDTH, HEIGHT);
}

static GstFlowReturn push_share(Rig *rig, GstMemory *memory, guint number)
{
  g_autoptr(GstBuffer) frame = rig_frame(rig, number);
  GstBuffer *share = share_as_screen_capture_does(memory);

  gst_buffer_copy_into(share, frame, GST_BUFFER_COPY_TIMESTAMPS, 0, (gsize)-1);
  return gst_harness_push(rig->harness, share);
}

static void draw(Rig *rig, GstMemory *memory, guint number)
{
  g_autoptr(GstBuffer) frame = rig_frame(rig, number);

  fd_memory_fill(memory, frame);
}

/* Draws frames through `drawn`, and sends them in `sent`. */
static void capture(Rig *rig, GstMemory *drawn, GstMemory *sent, guint first, guint count)
{
  for (guint number = first; number < first + count; number++) {
    draw(rig, drawn, number);
    fail_unless_equals_int(push_share(rig, sent, number), GST_FLOW_OK);
    rig_expect_frames(rig, number, 1);
  }
}

static void expect_copied(Rig *rig, guint count)
{
  fail_unless_equals_uint64(element_count(rig->element, "frames-copied"), device_transfers() ? count : 0);
}

/* The second run has the whole ring in one file, at offsets that are no whole pages. */
GST_START_TEST(a_ring_of_files_is_registered_once)
{
  g_autoptr(Rig) rig = start(KERNELS);
  int file = memfd_new((gsize)RING * (FRAME_BYTES + 80));
  GstMemory *ring[RING];
  guint created = 0;

  for (gsize i = 0; i < RING; i++) {
    gsize offset = __i__ ? i * (FRAME_BYTES + 80) : 0;
    ring[i] = fd_memory_new(__i__ ? dup(file) : memfd_new(FRAME_BYTES), offset + FRAME_BYTES, GST_FD_MEMORY_FLAG_NONE);
    gst_memory_resize(ring[i], (gssize)offset, FRAME_BYTES);
  }
  for (guint i = 0; i < FRAMES; i++) {
    created = i == 2 * RING ? faulty_calls("clCreateBuffer") : created;
    capture(rig, ring[i % RING], ring[i % RING], i, 1);
  }
  fail_unless_equals_uint64(faulty_calls("clCreateBuffer"), created);
  expect_copied(rig, RING);

  guint live = faulty_live_buffers();
  guint64 pinned = element_count(rig->element, "pinned-bytes");
  for (guint i = 0; i < RING; i++)
    gst_memory_unref(ring[i]);
  fail_unless_equals_uint64(live - faulty_live_buffers(), RING);
  fail_unless_equals_uint64(pinned - element_count(rig->element, "pinned-bytes"), pinned ? RING * FRAME_BYTES : 0);
  close(file);
}
GST_END_TEST

typedef GstFdAllocator FileAllocator;
typedef GstFdAllocatorClass FileAllocatorClass;
static GType file_allocator_get_type(void);
G_DEFINE_TYPE(FileAllocator, file_allocator, GST_TYPE_FD_ALLOCATOR)

static GstMemory *allocate_file(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  return gst_fd_allocator_alloc(allocator, memfd_new(size), size, GST_FD_MEMORY_FLAG_NONE);
}

static void file_allocator_class_init(FileAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS(klass)->alloc = allocate_file;
}

static void file_allocator_init(FileAllocator *self)
{
  GST_OBJECT_FLAGS(self) &= ~(guint)GST_ALLOCATOR_FLAG_CUSTOM_ALLOC;
}

/* As a Wayland sink's memory is. */
GST_START_TEST(output_into_files_is_registered_once)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);

  gst_harness_set_propose_allocator(rig->harness, gst_object_ref_sink(g_object_new(file_allocator_get_type(), NULL)),
                                    NULL);
  rig_set_caps(rig, make_caps("NV12", WIDTH, HEIGHT, NULL), make_caps("BGRx", WIDTH, HEIGHT, NULL));
  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, i));
    fail_unless(gst_is_fd_memory(gst_buffer_peek_memory(output, 0)) && rig_is_frame(rig, output, i));
    if (i < FRAMES - 1)
      continue;
    guint live = faulty_live_buffers();
    gst_buffer_remove_all_memory(output);
    fail_unless_equals_uint64(live - faulty_live_buffers(), 1);
  }
}
GST_END_TEST

/* What is written to it never reaches the file. */
GST_START_TEST(a_private_mapping_shows_its_own_bytes)
{
  g_autoptr(Rig) rig = start(KERNELS);
  g_autoptr(GstBuffer) frame = gst_buffer_new();

  gst_buffer_append_memory(frame, fd_memory_new(memfd_new(FRAME_BYTES), FRAME_BYTES,
                                                GST_FD_MEMORY_FLAG_MAP_PRIVATE | GST_FD_MEMORY_FLAG_KEEP_MAPPED));
  for (guint i = 0; i < FRAMES; i++) {
    gst_harness_push(rig->harness, gst_buffer_ref(rig_draw(rig, frame, i)));
    rig_expect_frames(rig, i, 1);
  }
  expect_copied(rig, FRAMES);
}
GST_END_TEST

GST_START_TEST(read_only_descriptors_and_dmabufs_are_copied)
{
  g_autoptr(Rig) rig = start(KERNELS);
  g_autoptr(GstMemory) drawn = fd_memory_new(memfd_new(FRAME_BYTES), FRAME_BYTES, GST_FD_MEMORY_FLAG_NONE);
  g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", gst_fd_memory_get_fd(drawn));
  g_autoptr(GstAllocator) dmabufs = gst_dmabuf_allocator_new();
  g_autoptr(GstMemory) sent = __i__ ? gst_dmabuf_allocator_alloc(dmabufs, open(path, O_RDWR), FRAME_BYTES)
                                    : fd_memory_new(open(path, O_RDONLY), FRAME_BYTES, GST_FD_MEMORY_FLAG_NONE);

  capture(rig, drawn, sent, 0, FRAMES);
  expect_copied(rig, FRAMES);
}
GST_END_TEST

/* With `KEEP_MAPPED`, in the second run, GStreamer goes on showing the first file. */
GST_START_TEST(a_reused_descriptor_shows_what_gstreamer_maps)
{
  g_autoptr(Rig) rig = start(KERNELS);
  g_autoptr(GstMemory) first = fd_memory_new(memfd_new(FRAME_BYTES), FRAME_BYTES, GST_FD_MEMORY_FLAG_NONE);
  g_autoptr(GstMemory) second = fd_memory_new(memfd_new(FRAME_BYTES), FRAME_BYTES, GST_FD_MEMORY_FLAG_NONE);
  g_autoptr(GstMemory) sent = fd_memory_new(dup(gst_fd_memory_get_fd(first)), FRAME_BYTES,
                                            __i__ ? GST_FD_MEMORY_FLAG_KEEP_MAPPED : GST_FD_MEMORY_FLAG_NONE);

  capture(rig, first, sent, 0, 3);
  fail_unless(dup2(gst_fd_memory_get_fd(second), gst_fd_memory_get_fd(sent)) >= 0);
  capture(rig, __i__ ? first : second, sent, 3, 3);
}
GST_END_TEST

GST_START_TEST(a_closed_descriptor_is_an_error_unless_it_is_still_mapped)
{
  g_autoptr(Rig) rig = start(KERNELS);
  g_autoptr(GstMemory) drawn = fd_memory_new(memfd_new(FRAME_BYTES), FRAME_BYTES, GST_FD_MEMORY_FLAG_NONE);
  int fd = fcntl(gst_fd_memory_get_fd(drawn), F_DUPFD, 500); /* a number that nothing else will get */
  g_autoptr(GstMemory) sent =
      fd_memory_new(fd, FRAME_BYTES, GST_FD_MEMORY_FLAG_DONT_CLOSE | (__i__ ? GST_FD_MEMORY_FLAG_KEEP_MAPPED : 0));

  capture(rig, drawn, sent, 0, 3);
  close(fd);
  if (__i__) {
    capture(rig, drawn, sent, 3, 3);
  } else {
    fail_unless_equals_int(push_share(rig, sent, 3), GST_FLOW_ERROR);
    rig_expect_error(rig, "cannot be mapped");
  }
}
GST_END_TEST

/* The file has other pages once it has grown again. The last run has no device. */
GST_START_TEST(a_shortened_file_is_an_error)
{
  static const GstFdMemoryFlags flags[] = {GST_FD_MEMORY_FLAG_NONE, GST_FD_MEMORY_FLAG_MAP_PRIVATE,
                                           GST_FD_MEMORY_FLAG_NONE};
  g_autoptr(Rig) rig = start(__i__ < 2 ? KERNELS : "clcsc converter-config=config");
  g_autoptr(GstMemory) memory = fd_memory_new(memfd_new(FRAME_BYTES), FRAME_BYTES, flags[__i__]);

  if (__i__ < 2)
    capture(rig, memory, memory, 0, 3);
  fail_unless(ftruncate(gst_fd_memory_get_fd(memory), FRAME_BYTES / 2) == 0);
  fail_unless_equals_int(push_share(rig, memory, 3), GST_FLOW_ERROR);
  rig_expect_error(rig, "Its file has 81920 bytes, but the frame needs 163840");
  rig_flush(rig);
  if (__i__ < 2)
    capture(rig, memory, memory, 4, 3);
}
GST_END_TEST

void add_descriptors_tests(TCase *tests)
{
  tcase_add_loop_test(tests, a_ring_of_files_is_registered_once, 0, 2);
  tcase_add_test(tests, output_into_files_is_registered_once);
  tcase_add_test(tests, a_private_mapping_shows_its_own_bytes);
  tcase_add_loop_test(tests, read_only_descriptors_and_dmabufs_are_copied, 0, 2);
  tcase_add_loop_test(tests, a_reused_descriptor_shows_what_gstreamer_maps, 0, 2);
  tcase_add_loop_test(tests, a_closed_descriptor_is_an_error_unless_it_is_still_mapped, 0, 2);
  tcase_add_loop_test(tests, a_shortened_file_is_an_error, 0, 3);
}
