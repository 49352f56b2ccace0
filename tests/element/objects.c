/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clcsctensor on a stream of frames with marked objects. */
#include "suites.h"

#include "support/cuda.h"
#include "support/hdr.h"
#include "support/tensor-rig.h"
#include <dlfcn.h>

enum { WIDTH = 134, HEIGHT = 70, BATCH = 2 };

static const Shape shape = {21, 17, .is_normalised = TRUE};
static const GstVideoRectangle five[] = {
    {3, 5, 40, 30}, {90, 1, 9, 60}, {0, 0, 134, 70}, {7, 7, 4, 3}, {61, 33, 73, 37}};

static Rig *start_with(const char *element, GstCaps *caps)
{
  g_autofree char *properties = shape_properties(&shape),
                  *launch = g_strdup_printf("%s %s regions=objects batch-size=%d", element, properties, BATCH);
  Rig *rig = rig_new(launch);

  rig_set_tensor_caps(rig, caps, NULL);
  return rig;
}

static Rig *start(const char *element)
{
  return start_with(element, make_caps("NV12", WIDTH, HEIGHT, NULL));
}

static void push(Rig *rig, GstBuffer *frame, const GstVideoRectangle *boxes, int count)
{
  fail_unless_equals_int(gst_harness_push(rig->harness, frame_mark(frame, boxes, count)), GST_FLOW_OK);
}

/* The tensors of frame `number`, which must show these parts of it. Returns the last one's id. */
static int expect_objects(Rig *rig, guint number, const GstVideoRectangle *parts, int count)
{
  g_autoptr(Picture) input = picture_noise(&rig->in, number);
  Placement at = {0};

  rig_drain(rig);
  for (int done = 0; done < count; done += BATCH) {
    g_autoptr(GstBuffer) tensor = gst_harness_try_pull(rig->harness);
    fail_unless(tensor && GST_BUFFER_PTS(tensor) == number * GST_SECOND / 25, "frame %u lacks a tensor", number);
    fail_unless_equals_uint64(gst_buffer_get_size(tensor), BATCH * shape_slot_bytes(&shape));
    fail_unless_equals_int(tensor_count_pictures(tensor), MIN(BATCH, count - done));
    for (int slot = 0; slot < tensor_count_pictures(tensor); slot++) {
      at = tensor_placement(tensor, slot);
      fail_unless(memcmp(&at.source, &parts[done + slot], sizeof at.source) == 0, "object %d is elsewhere",
                  done + slot);
      fail_unless(tensor_distance(tensor, &shape, slot, input, &rig->in, &(Recipe){0}) <= FLOAT_TOLERANCE);
    }
  }
  return at.id;
}

/* The times of the gap events so far. */
static GArray *pull_gaps(Rig *rig)
{
  GArray *times = g_array_new(FALSE, FALSE, sizeof(GstClockTime));

  for (GstEvent *event; (event = gst_harness_try_pull_event(rig->harness)); gst_event_unref(event)) {
    GstClockTime time;
    if (GST_EVENT_TYPE(event) != GST_EVENT_GAP)
      continue;
    gst_event_parse_gap(event, &time, NULL);
    g_array_append_val(times, time);
  }
  return times;
}

GST_START_TEST(more_objects_make_more_tensors_and_none_make_a_gap)
{
  g_autoptr(Rig) rig = start(TENSOR_KERNELS);

  for (guint number = 0; number <= 5; number++) {
    push(rig, rig_frame(rig, number), five, 5 - (int)number);
    if (number < 5)
      fail_unless_equals_int(expect_objects(rig, number, five, 5 - (int)number), FIRST_ID + 4 - (int)number);
  }
  push(rig, frame_new(&rig->in, NULL), NULL, 0);
  g_autoptr(GArray) gaps = pull_gaps(rig);
  fail_unless_equals_uint64(gaps->len, 2);
  fail_unless_equals_uint64(g_array_index(gaps, GstClockTime, 0), 5 * GST_SECOND / 25);
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 0);
}
GST_END_TEST

GST_START_TEST(a_region_is_cut_to_the_picture_or_skipped)
{
  static const GstVideoRectangle boxes[] = {
      {120, 60, 50, 50},           {134, 0, 5, 5}, {-6, -4, 16, 24}, {5, 5, 0, 9}, {-20, 3, 20, 5}, {0, 0, -1, -1},
      {G_MAXINT, G_MAXINT, -1, -1}};
  static const GstVideoRectangle whole[] = {{120, 60, 14, 10}, {0, 0, 10, 20}, {0, 0, 134, 70}};
  static const GstVideoRectangle cropped[] = {{120, 60, 14, 10}, {10, 0, 124, 70}};
  g_autoptr(Rig) rig = start(TENSOR_KERNELS);

  push(rig, rig_frame(rig, 0), boxes, G_N_ELEMENTS(boxes));
  fail_unless_equals_int(expect_objects(rig, 0, whole, 3), FIRST_ID + 5);
  g_object_set(rig->element, "crop-left", 10, NULL);
  push(rig, rig_frame(rig, 1), boxes, G_N_ELEMENTS(boxes));
  expect_objects(rig, 1, cropped, 2);
  push(rig, rig_frame(rig, 2), &boxes[1], 1);
  g_autoptr(GArray) gaps = pull_gaps(rig);
  fail_unless_equals_uint64(gaps->len, 1);
}
GST_END_TEST

GST_START_TEST(each_object_keeps_its_shape)
{
  static const GstVideoRectangle wide = {10, 20, 84, 34};
  g_autoptr(Rig) rig = start(TENSOR_KERNELS);

  for (gboolean crops = FALSE; crops <= TRUE; crops++) {
    g_object_set(rig->element, "crop-to-fit", crops, NULL);
    g_autoptr(GstBuffer) tensor = gst_harness_push_and_pull(rig->harness, frame_mark(rig_frame(rig, 0), &wide, 1));
    Placement at = tensor_placement(tensor, 0);
    Placement wanted = crops ? (Placement){{31, 20, 42, 34}, {0, 0, 21, 17}, .id = FIRST_ID}
                             : (Placement){wide, {0, 4, 21, 9}, .id = FIRST_ID};
    fail_unless(memcmp(&at, &wanted, sizeof at) == 0);
  }
}
GST_END_TEST

GST_START_TEST(a_frame_is_one_dispatch_and_only_its_objects_rows_are_uploaded)
{
  enum { LARGE_WIDTH = 1024, LARGE_HEIGHT = 600, ROWS = 40 + 22 };
  static const GstVideoRectangle apart[] = {{9, 561, 30, 20}, {500, 10, 25, 30}, {700, 20, 300, 30}};
  static const Storage storages[] = {{0}, {.padding = 200, .guarded = TRUE}, {.bottom_up = TRUE, .guarded = TRUE}};
  act_discrete();
  g_autoptr(Rig) rig = start_with(TENSOR_KERNELS, make_caps("NV12", LARGE_WIDTH, LARGE_HEIGHT, NULL));
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);

  push(rig, rig_frame(rig, 0), five, 1);
  expect_objects(rig, 0, five, 1);
  for (guint number = 1; number <= G_N_ELEMENTS(storages) + 1; number++) {
    guint64 uploaded = element_count(rig->element, "bytes-uploaded");
    guint dispatches = faulty_calls("clEnqueueNDRangeKernel");
    GstBuffer *frame = number == 1 ? pool_acquire(pool) : frame_new(&rig->in, &storages[number - 2]);
    push(rig, rig_draw(rig, frame, number), apart, 3);
    expect_objects(rig, number, apart, 3);
    fail_unless_equals_uint64(faulty_calls("clEnqueueNDRangeKernel") - dispatches, 1);
    fail_unless(element_count(rig->element, "bytes-uploaded") - uploaded <= LARGE_WIDTH * ROWS * 3 / 2);
  }
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

/* HDR has another program for objects that are enlarged. */
GST_START_TEST(a_new_box_compiles_nothing)
{
  g_autoptr(Rig) rig = start_with(TENSOR_KERNELS, make_caps(__i__ ? "P010_10LE/bt2100-pq" : "NV12", 900, HEIGHT, NULL));
  static const GstVideoRectangle others[] = {{0, 0, 900, 70}, {1, 1, 1, 1}, {3, 3, 21, 17}, {5, 0, 2, 70}};

  gst_buffer_unref(gst_harness_push_and_pull(rig->harness, frame_mark(rig_frame(rig, 0), five, 1)));
  guint64 programs = rig_count_programs(rig);
  fail_unless_equals_uint64(programs, __i__ ? 2 : 1);
  push(rig, rig_frame(rig, 1), others, G_N_ELEMENTS(others));
  rig_drain(rig);
  fail_unless_equals_uint64(gst_harness_buffers_in_queue(rig->harness), 2);
  fail_unless_equals_uint64(rig_count_programs(rig), programs);
}
GST_END_TEST

/* One of each kind of kernel and of store. The suite `tensors` has them all. */
static const TensorCase on_device[] = {
    {NULL, "NV12", 151, 47, {99, 67, .is_normalised = TRUE}, {.border = 0xff727272}},
    {NULL, "I420", 151, 47, {99, 67, "nhwc", "bgr", "float16", TRUE}, {"area"}},
    {NULL, "BGRx", 131, 9, {131, 9, "nhwc"}},
    {NULL, "NV12", 900, 140, {9, 7, "nhwc", "gray", "uint8"}, {"lanczos", .direction = GST_VIDEO_ORIENTATION_90L}, 7},
    {NULL,
     "P010_10LE/bt2100-pq",
     90,
     61,
     {33, 31},
     {.maps_hdr = TRUE, .primaries = bt2020_to_bt709, .nudge = 0.001},
     7},
};

GST_START_TEST(the_kernels_match_the_reference)
{
  check_tensor_case(&on_device[__i__]);
}
GST_END_TEST

GST_START_TEST(frames_that_overlap_keep_their_order_among_the_gaps)
{
  enum { LEAST_FRAMES = 60, MOST_FRAMES = 2000, EMPTY_EVERY = 20 };
  g_autoptr(Rig) rig = start(TENSOR_KERNELS);
  guint most_behind = 0, tensors = 0, frames = 0;

  faulty_set(SLOW_DEVICE);
  for (; frames < LEAST_FRAMES || most_behind == 0; frames++) {
    gboolean is_empty = frames % EMPTY_EVERY == EMPTY_EVERY - 1;
    fail_unless(frames < MOST_FRAMES, "frames do not overlap");
    push(rig, rig_pooled_frame(rig, frames), five, is_empty ? 0 : 3);
    tensors += is_empty ? 0 : 2;
    guint behind = tensors - gst_harness_buffers_received(rig->harness);
    fail_unless(!is_empty || behind == 0, "a gap has passed %u tensors", behind);
    most_behind = MAX(most_behind, behind);
  }
  faulty_set((Faults){0});
  for (guint number = 0; number < frames; number++)
    expect_objects(rig, number, five, number % EMPTY_EVERY == EMPTY_EVERY - 1 ? 0 : 3);
}
GST_END_TEST

GST_START_TEST(a_device_that_fails_or_hangs_loses_no_object)
{
  static const Faults faults[] = {{"clEnqueueNDRangeKernel", 1},
                                  {"clEnqueueWriteBuffer", 2},
                                  {"clEnqueueReadBuffer", 1},
                                  {.events_fail = TRUE},
                                  {.hangs = TRUE}};
  act_discrete();
  g_autoptr(Rig) keeper = start(TENSOR_KERNELS);
  push(keeper, rig_frame(keeper, 0), five, 1);
  if (faults[__i__].hangs) {
    g_clear_pointer(&keeper, rig_free);
    g_setenv("GST_CLCSC_TIMEOUT_MS", "3000", TRUE);
  }
  g_autoptr(Rig) rig = start("clcsctensor");

  push(rig, rig_frame(rig, 0), five, 5);
  expect_objects(rig, 0, five, 5);
  faulty_set(faults[__i__]);
  push(rig, rig_frame(rig, 1), five, 5);
  expect_objects(rig, 1, five, 5);
  faulty_set((Faults){0});
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "Converting on the CPU instead");
}
GST_END_TEST

GST_START_TEST(a_processor_leaves_objects_to_the_back_end_in_c)
{
  g_unsetenv("GST_CLCSC_PROFILE");
  g_autoptr(Rig) rig = start("clcsctensor device-type=cpu");

  push(rig, rig_frame(rig, 0), five, 2);
  expect_objects(rig, 0, five, 2);
  fail_unless_equals_uint64(element_count(rig->element, "frames-on-cpu"), 1);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_WARNING), 0);
}
GST_END_TEST

GST_START_TEST(a_crowd_is_converted_in_parts)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcsctensor regions=objects width=32000 height=2048 channels=gray data-type=uint8");

  rig_set_tensor_caps(rig, make_caps("GRAY8", WIDTH, HEIGHT, NULL), NULL);
  push(rig, rig_frame(rig, 0), (GstVideoRectangle[]){five[1], five[1], five[1], five[1], five[1]}, 5);
  fail_unless_equals_uint64(element_count(rig->element, "frames-on-cpu"), 2);
  for (int i = 0; i < 5; i++) {
    g_autoptr(GstBuffer) tensor = gst_harness_try_pull(rig->harness);
    fail_unless_equals_int(tensor_placement(tensor, 0).id, FIRST_ID + i);
  }
}
GST_END_TEST

GST_START_TEST(frames_on_the_device_are_not_uploaded)
{
  act_discrete();
  if (__i__)
    use_cuda();
  g_autoptr(Rig) rig = start_with(__i__ ? KERNELS " ! video/x-raw(" IN_CUDA ") ! " TENSOR_KERNELS " name=tensors"
                                        : KERNELS " ! video/x-raw(" IN_RESIDENT ") ! " TENSOR_KERNELS " name=tensors",
                                  make_caps("NV12", WIDTH, HEIGHT, NULL));
  g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(rig->element), "tensors");

  for (guint number = 0; number < 3; number++) {
    push(rig, rig_frame(rig, number), five, 5);
    expect_objects(rig, number, five, 5);
  }
  fail_unless_equals_uint64(element_count(element, "frames-resident"), 3);
  fail_unless_equals_uint64(element_count(element, "bytes-uploaded"), 0);
}
GST_END_TEST

GST_START_TEST(analytics_metas_mark_objects_too)
{
  void *library = dlopen("libgstanalytics-1.0.so.0", RTLD_LAZY);
  gpointer (*add_meta)(GstBuffer *);
  gboolean (*add_detection)(gpointer, GQuark, gint, gint, gint, gint, gfloat, gpointer);

  fail_unless(library, "%s", dlerror());
  *(void **)&add_meta = dlsym(library, "gst_buffer_add_analytics_relation_meta");
  *(void **)&add_detection = dlsym(library, "gst_analytics_relation_meta_add_od_mtd");
  g_autoptr(Rig) rig = start(TENSOR_KERNELS);
  GstBuffer *frame = rig_frame(rig, 0);
  gpointer meta = add_meta(frame), detection[2];

  /* The first two are regions of interest as well. */
  for (const GstVideoRectangle *box = five; box < five + 5; box++)
    fail_unless(add_detection(meta, g_quark_from_static_string("thing"), box->x, box->y, box->w, box->h, 1, detection));
  push(rig, frame, five, 2);
  fail_unless_equals_int(expect_objects(rig, 0, five, 5), 4);
}
GST_END_TEST

void add_objects_tests(TCase *tests)
{
  guint major, minor, unused;

  tcase_add_test(tests, more_objects_make_more_tensors_and_none_make_a_gap);
  tcase_add_test(tests, a_region_is_cut_to_the_picture_or_skipped);
  tcase_add_test(tests, each_object_keeps_its_shape);
  tcase_add_test(tests, a_frame_is_one_dispatch_and_only_its_objects_rows_are_uploaded);
  tcase_add_loop_test(tests, a_new_box_compiles_nothing, 0, 2);
  tcase_add_loop_test(tests, the_kernels_match_the_reference, 0, G_N_ELEMENTS(on_device));
  tcase_add_test(tests, frames_that_overlap_keep_their_order_among_the_gaps);
  tcase_add_loop_test(tests, a_device_that_fails_or_hangs_loses_no_object, 0, 5);
  tcase_add_test(tests, a_processor_leaves_objects_to_the_back_end_in_c);
  tcase_add_test(tests, a_crowd_is_converted_in_parts);
  tcase_add_loop_test(tests, frames_on_the_device_are_not_uploaded, 0, 2);

  /* Those metas came with GStreamer 1.24. */
  gst_version(&major, &minor, &unused, &unused);
  if (minor >= 24)
    tcase_add_test(tests, analytics_metas_mark_objects_too);
}
