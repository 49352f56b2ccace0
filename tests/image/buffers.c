/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Buffers in awkward layouts, and buffers that lie about theirs. */
#include "suites.h"

#include "image/frame.h"
#include <sys/mman.h>

GST_START_TEST(default_strides_do_not_shear)
{
  check_case(&(Case){.in = "RGB", .out = "I420", .width = 854, .height = 480});
  check_case(&(Case){.in = "I420", .out = "RGB", .width = 1278, .height = 720});
}
GST_END_TEST

GST_START_TEST(the_layout_is_read_from_each_buffer)
{
  g_autoptr(Rig) rig = rig_start(KERNELS, "NV12", "BGRx", 1920, 1080);
  g_autoptr(Picture) picture = picture_noise(&rig->in, 1);
  g_autoptr(Picture) padded =
      rig_convert(rig, frame_of(picture, &rig->in, &(Storage){.padding = 128, .extra_rows = 8}));
  g_autoptr(Picture) plain = rig_convert(rig, frame_of(picture, &rig->in, NULL));

  fail_unless(picture_distance(padded, plain) == 0 && picture_digest(plain) != 0);
}
GST_END_TEST

/* The stride is 999, and the frame ends at an unreadable page, which puts it at an odd address. */
GST_START_TEST(odd_strides_and_addresses_work)
{
  check_case(&(Case){.in = "RGB", .out = "I420", .width = 331, .height = 6, .in_storage = {.padding = 6}});
  check_case(&(Case){.in = "I420", .out = "RGB", .width = 331, .height = 6, .in_storage = {.memory_per_plane = TRUE}});
}
GST_END_TEST

GST_START_TEST(a_plane_may_span_two_memories)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);

  for (guint number = 0; number < 2; number++) {
    g_autoptr(GstBuffer) whole = rig_frame(rig, number);
    GstBuffer *split =
        gst_buffer_append(gst_buffer_copy_region(whole, GST_BUFFER_COPY_ALL | GST_BUFFER_COPY_DEEP, 0, 1001),
                          gst_buffer_copy_region(whole, GST_BUFFER_COPY_ALL | GST_BUFFER_COPY_DEEP, 1001, (gsize)-1));
    if (number)
      gst_buffer_add_video_meta(split, 0, GST_VIDEO_FORMAT_BGRx, (guint)rig->in.width, (guint)rig->in.height);
    gst_harness_push(rig->harness, split);
    rig_expect_frames(rig, number, 1);
  }
}
GST_END_TEST

static gboolean map_elsewhere(GstVideoMeta *meta, guint plane, GstMapInfo *info, gpointer *data, gint *stride,
                              GstMapFlags flags)
{
  gboolean mapped = gst_buffer_map(gst_buffer_get_parent_buffer_meta(meta->buffer)->buffer, info, flags);

  *data = info->data;
  *stride = meta->stride[plane];
  return mapped;
}

static gboolean unmap_elsewhere(GstVideoMeta *meta, guint plane, GstMapInfo *info)
{
  gst_buffer_unmap(gst_buffer_get_parent_buffer_meta(meta->buffer)->buffer, info);
  return TRUE;
}

GST_START_TEST(a_meta_may_map_in_its_own_way)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);
  g_autoptr(GstBuffer) real = rig_frame(rig, 0);
  GstBuffer *handle = gst_buffer_new();
  GstVideoMeta *meta =
      gst_buffer_add_video_meta(handle, 0, GST_VIDEO_FORMAT_BGRx, (guint)rig->in.width, (guint)rig->in.height);

  meta->map = map_elsewhere;
  meta->unmap = unmap_elsewhere;
  gst_buffer_add_parent_buffer_meta(handle, real);
  GST_BUFFER_PTS(handle) = 0;
  gst_harness_push(rig->harness, handle);
  rig_expect_frames(rig, 0, 1);
}
GST_END_TEST

static gint open_maps;

static gboolean map_once(GstVideoMeta *meta, guint plane, GstMapInfo *info, gpointer *data, gint *stride,
                         GstMapFlags flags)
{
  if (open_maps > 0)
    return FALSE;
  open_maps++;
  return map_elsewhere(meta, plane, info, data, stride, flags);
}

static gboolean unmap_once(GstVideoMeta *meta, guint plane, GstMapInfo *info)
{
  return --open_maps == 0 && unmap_elsewhere(meta, plane, info);
}

/* A device that has timed out may still use the bytes, and may finish before or after the job does. */
GST_START_TEST(a_retained_frame_stays_mapped_even_if_it_cannot_be_mapped_twice)
{
  g_autoptr(GstCaps) caps = make_caps("BGRx", 8, 2, NULL);
  GstVideoInfo info = info_of(caps);
  g_autoptr(GstBuffer) real = frame_new(&info, NULL), handle = gst_buffer_new();
  GstVideoMeta *meta = gst_buffer_add_video_meta(handle, 0, GST_VIDEO_FORMAT_BGRx, 8, 2);
  GstClcscFrameNeeds needs = {&info, NULL, 8, 2, GST_CLCSC_SCAN_PROGRESSIVE};
  GstClcscFrame frames[2];

  meta->map = map_once;
  meta->unmap = unmap_once;
  gst_buffer_add_parent_buffer_meta(handle, real);
  fail_unless(gst_clcsc_frame_init(&frames[0], handle, &needs, GST_MAP_READ, NULL));
  frames[1] = gst_clcsc_frame_retain(&frames[0]);
  gst_clcsc_frame_clear(&frames[__i__]);
  fail_unless_equals_int(open_maps, 1);
  gst_clcsc_frame_clear(&frames[!__i__]);
  fail_unless_equals_int(open_maps, 0);
}
GST_END_TEST

GST_START_TEST(misaligned_rows_work_in_the_kernels_and_in_the_video_converter)
{
  gboolean falls_back = __i__;
  g_autoptr(Rig) rig = rig_new(falls_back ? "clcsc converter-config=config" : KERNELS);
  Storage misaligned = {.padding = 1, .guarded = TRUE};

  rig_offer_pool(rig, &misaligned, 0);
  rig_set_caps(rig, make_caps("NV12", 67, 9, NULL), make_caps("BGRx", 67, 9, NULL));
  g_autoptr(GstBuffer) output =
      gst_harness_push_and_pull(rig->harness, rig_draw(rig, frame_new(&rig->in, &misaligned), 0));
  fail_unless(gst_buffer_get_video_meta(output)->stride[0] == 4 * 67 + 1);
  fail_unless(falls_back ? rig_is_videoconvert_frame(rig, output, 0) : rig_is_frame(rig, output, 0));
  fail_unless(frame_guards_intact(output, &rig->out));
}
GST_END_TEST

GST_START_TEST(a_sink_without_video_meta_gets_default_strides)
{
  g_autoptr(Rig) rig = rig_start(KERNELS, "I420", "RGB", 67, 9);
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 0));
  GstVideoMeta *meta = gst_buffer_get_video_meta(output);

  fail_unless(!meta || (meta->stride[0] == rig->out.stride[0] && meta->offset[0] == 0));
  fail_unless(gst_buffer_get_size(output) == rig->out.size && rig_is_frame(rig, output, 0));
}
GST_END_TEST

static const char *spoil(GstBuffer *buffer, GstVideoMeta *meta, int how)
{
  switch (how) {
  case 0:
    gst_buffer_remove_meta(buffer, &meta->meta);
    gst_buffer_set_size(buffer, (gssize)gst_buffer_get_size(buffer) - 1);
    return "its caps need";
  case 1:
    gst_buffer_set_size(buffer, (gssize)gst_buffer_get_size(buffer) - 1);
    return "outside the buffer";
  case 2:
    meta->offset[1] = G_MAXSIZE - 8;
    return "outside the buffer";
  case 3:
    meta->stride[0] = G_MAXINT;
    return "outside the buffer";
  case 4:
    meta->stride[0] = G_MININT;
    return "outside the buffer";
  case 5:
    meta->stride[1] = 0;
    return "less than its rows";
  case 6:
    meta->format = GST_VIDEO_FORMAT_NV21;
    return "format of the caps";
  case 7:
    meta->height--;
    return "smaller than the caps";
  default:
    frame_crop(buffer, &(GstVideoRectangle){60, 0, 5, 4});
    return "crop meta";
  }
}

GST_START_TEST(a_bad_buffer_is_an_error_and_the_good_ones_before_it_arrive)
{
  g_autoptr(Rig) rig = rig_start(__i__ < 8 ? "clcsc" : "clcscscale", "NV12", "BGRx", 64, 8);
  GstBuffer *bad = rig_frame(rig, 2);
  const char *cause = spoil(bad, gst_buffer_add_video_meta(bad, 0, GST_VIDEO_FORMAT_NV12, 64, 8), __i__);

  rig_push_frames(rig, 0, 2);
  fail_unless_equals_int(gst_harness_push(rig->harness, bad), GST_FLOW_ERROR);
  rig_expect_complaint(rig, GST_MESSAGE_ERROR, cause);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 2);
  rig_expect_frames(rig, 0, 2);
}
GST_END_TEST

GST_START_TEST(the_longest_sides_work_and_longer_ones_are_refused)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);
  g_autoptr(GstCaps) too_wide = make_caps("BGRx", 32768, 2, NULL);

  check_case(&(Case){.in = "BGRx", .out = "NV12", .width = 32767, .height = 3});
  check_case(&(Case){.in = "NV12", .out = "BGRx", .width = 3, .height = 32767});
  fail_if(gst_pad_peer_query_accept_caps(rig->harness->srcpad, too_wide));
}
GST_END_TEST

/* Only the pages of the rows are ever touched. */
GST_START_TEST(rows_past_2_gib_are_found)
{
  enum { ROWS = 6, STRIDE = 450 << 20 };
  gsize size = (gsize)STRIDE * ROWS;
  void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  Rig *rig = rig_start(KERNELS, "BGRx", "NV12", 70, ROWS);

  fail_if(pages == MAP_FAILED);
  GstBuffer *input = gst_buffer_new_wrapped_full(0, pages, size, 0, size, NULL, NULL);
  gst_buffer_add_video_meta_full(input, 0, GST_VIDEO_FORMAT_BGRx, 70, ROWS, 1, (gsize[4]){0}, (gint[4]){STRIDE});
  gst_harness_push(rig->harness, rig_draw(rig, input, 0));
  rig_expect_frames(rig, 0, 1);
  rig_free(rig);
  munmap(pages, size);
}
GST_END_TEST

void add_buffers_tests(TCase *tests)
{
  tcase_add_test(tests, default_strides_do_not_shear);
  tcase_add_test(tests, the_layout_is_read_from_each_buffer);
  tcase_add_test(tests, odd_strides_and_addresses_work);
  tcase_add_test(tests, a_plane_may_span_two_memories);
  tcase_add_test(tests, a_meta_may_map_in_its_own_way);
  tcase_add_loop_test(tests, a_retained_frame_stays_mapped_even_if_it_cannot_be_mapped_twice, 0, 2);
  tcase_add_loop_test(tests, misaligned_rows_work_in_the_kernels_and_in_the_video_converter, 0, 2);
  tcase_add_test(tests, a_sink_without_video_meta_gets_default_strides);
  tcase_add_loop_test(tests, a_bad_buffer_is_an_error_and_the_good_ones_before_it_arrive, 0, 9);
  tcase_add_test(tests, the_longest_sides_work_and_longer_ones_are_refused);
  tcase_add_test(tests, rows_past_2_gib_are_found);
}
