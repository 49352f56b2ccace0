/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames that stay on the device between elements, as memory:ClcscMemory. */
#include "suites.h"

#include "support/cuda.h"

enum { FRAMES = 6, WIDTH = 128, HEIGHT = 64, RUNGS = 3 };

#define RESIDENT "video/x-raw(memory:ClcscMemory)"

/* From BGRx to NV12 on the device, and on from there to I420, which changes no sample. */
#define CHAIN(settings)                                                                                                \
  "clcsc name=first " settings " ! capsfilter caps=" RESIDENT ",format=NV12 ! clcsc name=second " settings

static GstCaps *resident_caps(const char *format)
{
  return in_memory(make_caps(format, WIDTH, HEIGHT, NULL), IN_RESIDENT);
}

static Rig *start_writer(const char *launch)
{
  Rig *rig = rig_new(launch);

  rig_set_caps(rig, make_caps("BGRx", WIDTH, HEIGHT, NULL), resident_caps("NV12"));
  return rig;
}

static Rig *start_reader(const char *launch)
{
  Rig *rig = rig_new(launch);

  rig_set_caps(rig, resident_caps("NV12"), make_caps("I420", WIDTH, HEIGHT, NULL));
  return rig;
}

static GstBuffer *write_frame(Rig *writer, guint number)
{
  rig_push_frames(writer, number, 1);
  rig_drain(writer);
  return gst_harness_pull(writer->harness);
}

/* Whether `output` has the samples that the writer should have made of frame `number`. */
static gboolean is_read_right(Rig *writer, Rig *reader, GstBuffer *output, guint number)
{
  Rig whole = {.in = writer->in, .out = reader->out};

  return output && rig_is_frame(&whole, output, number);
}

/* Ladders */

static const Pose integrated = {
    "Intel(R) OpenCL Graphics", "Arc 140V", CL_DEVICE_TYPE_GPU, TRUE,
    .habits = {.minds_overlaps = TRUE, .needs_handovers = TRUE, .import_alignment = 64, .stages_unchained = TRUE}};

typedef struct {
  GChecksum *sums[RUNGS];
  guint64 resident, in_place, copied, uploaded;
} Ladder;

static void add_to_sum(GstElement *sink, GstBuffer *buffer, GstPad *pad, GChecksum *sum)
{
  GstMapInfo map;

  fail_unless(gst_buffer_map(buffer, &map, GST_MAP_READ));
  g_checksum_update(sum, map.data, (gssize)map.size);
  gst_buffer_unmap(buffer, &map);
}

/* `trunk` is what comes between the source and the tee. */
static Ladder run_ladder(const char *trunk)
{
#define RUNG(n, height)                                                                                                \
  " t. ! queue ! clcscscale name=" #n " ! video/x-raw,height=" #height " ! fakesink name=sink" #n                      \
  " signal-handoffs=true"
  GstElement *pipeline =
      pipeline_new("videotestsrc num-buffers=%d horizontal-speed=5 ! video/x-raw,format=NV12,width=%d,"
                   "height=%d ! %s ! tee name=t" RUNG(0, 48) RUNG(1, 32) RUNG(2, 16),
                   FRAMES, WIDTH, HEIGHT, trunk);
  Ladder ladder = {0};

  for (gint i = 0; i < RUNGS; i++) {
    g_autofree char *name = g_strdup_printf("sink%d", i);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), name);
    g_signal_connect(sink, "handoff", G_CALLBACK(add_to_sum), ladder.sums[i] = g_checksum_new(G_CHECKSUM_MD5));
  }
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  fail_unless_equals_int(GST_MESSAGE_TYPE(end), GST_MESSAGE_EOS);
  for (gint i = 0; i <= RUNGS; i++) {
    g_autofree char *name = g_strdup_printf("%d", i);
    g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(pipeline), i < RUNGS ? name : "head");
    if (!element)
      continue;
    ladder.resident += element_count(element, "frames-resident");
    ladder.in_place += element_count(element, "frames-in-place");
    ladder.copied += element_count(element, "frames-copied");
    ladder.uploaded += element_count(element, "bytes-uploaded");
  }
  pipeline_free(pipeline);
  return ladder;
}

/* Returns the counts of the one that has resident frames. */
static Ladder compare_ladders(const char *format)
{
  g_autofree char *in_host = g_strdup_printf("clcsc ! video/x-raw,format=%s", format),
                  *on_device = g_strdup_printf("clcsc name=head ! " RESIDENT ",format=%s", format);
  Ladder expected = run_ladder(in_host), got = run_ladder(on_device);

  for (gint i = 0; i < RUNGS; i++) {
    fail_unless_equals_string(g_checksum_get_string(got.sums[i]), g_checksum_get_string(expected.sums[i]));
    g_checksum_free(got.sums[i]);
    g_checksum_free(expected.sums[i]);
  }
  return got;
}

GST_START_TEST(a_ladder_uploads_each_frame_once)
{
  act_discrete();
  Ladder ladder = compare_ladders("NV12");

  fail_unless_equals_uint64(ladder.uploaded, FRAMES * WIDTH * HEIGHT * 3 / 2);
  fail_unless_equals_uint64(ladder.resident, (guint64)RUNGS * FRAMES);
}
GST_END_TEST

/* The device is slow, so that the rungs have each frame at the same time. */
GST_START_TEST(a_ladder_copies_nothing_on_a_device_that_shares_the_hosts_memory)
{
  gboolean converts = __i__;

  g_unsetenv("GST_CLCSC_PROFILE");
  faulty_pose(&integrated, 1);
  faulty_set(SLOW_DEVICE);
  Ladder ladder = compare_ladders(converts ? "NV21" : "NV12");

  fail_unless_equals_uint64(ladder.resident, converts ? RUNGS * FRAMES : 0);
  fail_unless_equals_uint64(ladder.in_place, converts ? FRAMES : RUNGS * FRAMES);
  fail_unless(ladder.copied == 0 && ladder.uploaded == 0);
  fail_if(faulty_waste(), "%s", faulty_waste());
}
GST_END_TEST

GST_START_TEST(a_ladder_runs_without_a_device)
{
  hide_devices();
  fail_unless_equals_uint64(compare_ladders(__i__ ? "NV21" : "NV12").resident, 0);
}
GST_END_TEST

/* Handing on, and maps */

static GstPadProbeReturn let_device_go(GstPad *pad, GstPadProbeInfo *info, gpointer held)
{
  *(guint *)held = faulty_commands_held();
  faulty_set((Faults){0});
  return GST_PAD_PROBE_REMOVE;
}

/* The writer's own wait would never end before this probe has run. */
GST_START_TEST(a_frame_is_pushed_before_the_device_has_written_it)
{
  g_autoptr(Rig) writer = start_writer(KERNELS);
  guint held = 0;

  gst_buffer_unref(write_frame(writer, 0));
  gst_pad_add_probe(writer->output, GST_PAD_PROBE_TYPE_BUFFER, let_device_go, &held, NULL);
  faulty_set(HELD_DEVICE);
  g_autoptr(GstBuffer) frame = write_frame(writer, 1);
  fail_unless(held > 0 && rig_is_frame(writer, frame, 1));
}
GST_END_TEST

/* Only the writer's commands are delayed, so that a reader which did not wait for them would come first. */
static GstPadProbeReturn end_delay(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  faulty_set((Faults){0});
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn map_early(GstPad *pad, GstPadProbeInfo *info, gpointer writer)
{
  fail_unless(rig_is_frame(writer, info->data, 1));
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(a_map_waits_for_the_writer)
{
  g_autoptr(Rig) writer = start_writer(KERNELS);

  gst_buffer_unref(write_frame(writer, 0));
  gst_pad_add_probe(writer->output, GST_PAD_PROBE_TYPE_BUFFER, end_delay, NULL, NULL);
  gst_pad_add_probe(writer->output, GST_PAD_PROBE_TYPE_BUFFER, map_early, writer, NULL);
  faulty_set((Faults){.delay_ms = 200});
  gst_buffer_unref(write_frame(writer, 1));
}
GST_END_TEST

GST_START_TEST(the_next_elements_kernels_wait_for_the_writers)
{
  g_autoptr(Rig) rig = rig_start(CHAIN("fallback=false"), "BGRx", "I420", WIDTH, HEIGHT);
  g_autoptr(GstElement) second = gst_bin_get_by_name(GST_BIN(rig->element), "second");

  gst_pad_add_probe(second->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, end_delay, NULL, NULL);
  for (guint i = 0; i < 3; i++) {
    faulty_set((Faults){.delay_ms = i > 0 ? 200 : 0});
    rig_push_frames(rig, i, 1);
    rig_expect_frames(rig, i, 1);
  }
  fail_unless_equals_uint64(element_count(second, "frames-resident"), 3);
  fail_unless_equals_uint64(element_count(second, "bytes-uploaded"), 0);
}
GST_END_TEST

GST_START_TEST(frames_keep_their_order_while_they_overlap)
{
  g_autoptr(Rig) writer = start_writer(KERNELS);

  rig_warm_to_overlap(writer);
  rig_push_pooled_frames(writer, 0, FRAMES);
  rig_drain(writer);
  rig_expect_frames(writer, 0, FRAMES);
}
GST_END_TEST

GST_START_TEST(a_frame_is_downloaded_once_and_outlives_its_element)
{
  Rig *writer = start_writer(KERNELS);
  Rig formats = {.in = writer->in, .out = writer->out};
  g_autoptr(GstBuffer) mapped = write_frame(writer, 0), unmapped = write_frame(writer, 1);

  fail_unless_equals_uint64(element_count(writer->element, "bytes-downloaded"), 0);
  fail_unless(rig_is_frame(writer, mapped, 0) && rig_is_frame(writer, mapped, 0));
  fail_unless_equals_uint64(element_count(writer->element, "bytes-downloaded"),
                            device_transfers() ? writer->out.size : 0);
  rig_free(writer);
  g_autoptr(GstBuffer) copy = gst_buffer_copy_deep(unmapped),
                       part = gst_buffer_copy_region(unmapped, GST_BUFFER_COPY_ALL, 4, 8);
  fail_unless(rig_is_frame(&formats, copy, 1) && gst_buffer_get_size(part) == 8);
}
GST_END_TEST

GST_START_TEST(the_next_element_sees_what_the_cpu_has_drawn)
{
  g_autoptr(Rig) writer = start_writer(KERNELS), reader = start_reader(KERNELS);

  /* The second frame is in the first one's memory, and is left alone. */
  gst_harness_push(reader->harness, rig_draw(reader, write_frame(writer, 0), 5));
  rig_expect_frames(reader, 5, 1);
  gst_harness_push(reader->harness, write_frame(writer, 1));
  g_autoptr(GstBuffer) output = gst_harness_pull(reader->harness);
  fail_unless(is_read_right(writer, reader, output, 1));
  fail_unless_equals_uint64(element_count(reader->element, "frames-resident"), 1);
}
GST_END_TEST

GST_START_TEST(an_element_in_another_context_downloads_the_frame)
{
  g_autoptr(Rig) writer = start_writer(KERNELS);

  g_setenv("GST_CLCSC_PINNED_LIMIT_MB", "99", TRUE);
  g_autoptr(Rig) reader = start_reader(KERNELS);
  gst_harness_push(reader->harness, write_frame(writer, 0));
  g_autoptr(GstBuffer) output = gst_harness_pull(reader->harness);
  fail_unless(is_read_right(writer, reader, output, 0));
  fail_unless_equals_uint64(element_count(reader->element, "frames-resident"), 0);
}
GST_END_TEST

/* Failures */

/* Returns whether the fault was reached. */
static gboolean chain_survives(Faults faults)
{
  g_autoptr(Rig) rig = rig_start(CHAIN(""), "BGRx", "I420", WIDTH, HEIGHT);

  rig_push_frames(rig, 0, 1);
  rig_drain(rig);
  faulty_set(faults);
  rig_push_frames(rig, 1, 1);
  gboolean reached = faulty_calls_counted() >= faults.fail_at;
  rig_push_frames(rig, 2, 1);
  rig_drain(rig);
  faulty_set((Faults){0});
  rig_expect_frames(rig, 0, 3);
  fail_unless(rig_messages(rig, GST_MESSAGE_ERROR) == 0, "call %u", faults.fail_at);
  return reached;
}

/* Each call for a frame fails once; then the device is lost at each. */
GST_START_TEST(a_frame_that_was_handed_on_is_made_again_if_the_device_fails)
{
  guint call = 1;

  use_empty_cache();
  chain_survives((Faults){0});
  while (chain_survives((Faults){.fail_at = call, .stays_lost = __i__}))
    call++;
  fail_unless(call > 30);
}
GST_END_TEST

GST_START_TEST(a_frame_that_was_handed_on_is_made_again_if_the_device_hangs)
{
  chain_survives((Faults){0});
  g_setenv("GST_CLCSC_TIMEOUT_MS", "1500", TRUE);
  g_autoptr(Rig) rig = rig_start(CHAIN(""), "BGRx", "I420", WIDTH, HEIGHT);

  rig_push_frames(rig, 0, 1);
  faulty_set(HELD_DEVICE);
  rig_push_frames(rig, 1, 2);
  rig_expect_frames(rig, 0, 3);
  fail_unless(rig_messages(rig, GST_MESSAGE_WARNING) == 2 && rig_messages(rig, GST_MESSAGE_ERROR) == 0);
  gst_element_set_state(rig->element, GST_STATE_NULL);
  faulty_set((Faults){0});
}
GST_END_TEST

GST_START_TEST(a_frame_that_nobody_has_used_yet_is_made_again_or_is_an_error)
{
  gboolean fallback = __i__;
  g_autoptr(Rig) writer = start_writer(fallback ? "clcsc" : KERNELS);
  GstMapInfo map;

  gst_buffer_unref(write_frame(writer, 0));
  faulty_set((Faults){.events_fail = TRUE});
  fail_unless_equals_int(gst_harness_push(writer->harness, rig_frame(writer, 1)),
                         fallback ? GST_FLOW_OK : GST_FLOW_ERROR);
  rig_expect_complaint(writer, fallback ? GST_MESSAGE_WARNING : GST_MESSAGE_ERROR, "CL_OUT_OF_RESOURCES");
  faulty_set((Faults){0});
  g_autoptr(GstBuffer) frame = gst_harness_pull(writer->harness);
  fail_unless(fallback ? rig_is_frame(writer, frame, 1) : !gst_buffer_map(frame, &map, GST_MAP_READ));
}
GST_END_TEST

GST_START_TEST(a_frame_that_is_lost_with_its_device_is_an_error)
{
  act_discrete();
  g_autoptr(Rig) writer = start_writer("clcsc"), reader = start_reader("clcsc");
  GstMapInfo map;

  gst_harness_push(reader->harness, write_frame(writer, 0));
  g_autoptr(GstBuffer) converted = write_frame(writer, 1), mapped = write_frame(writer, 2);
  faulty_set((Faults){.fail_at = 1, .stays_lost = TRUE});
  fail_unless_equals_int(gst_harness_push(reader->harness, gst_buffer_ref(converted)), GST_FLOW_ERROR);
  fail_unless_equals_uint64(gst_harness_buffers_received(reader->harness), 1);
  rig_expect_error(reader, "only on a device that has failed");

  /* filesink, for one, would pass over a frame that it cannot map. */
  fail_if(gst_buffer_map(mapped, &map, GST_MAP_READ));
  rig_expect_complaint(writer, GST_MESSAGE_ERROR, "A frame is lost");
}
GST_END_TEST

void add_resident_tests(TCase *tests)
{
  tcase_add_test(tests, a_ladder_uploads_each_frame_once);
  tcase_add_loop_test(tests, a_ladder_copies_nothing_on_a_device_that_shares_the_hosts_memory, 0, 2);
  tcase_add_loop_test(tests, a_ladder_runs_without_a_device, 0, 2);
  tcase_add_test(tests, a_frame_is_pushed_before_the_device_has_written_it);
  tcase_add_test(tests, a_map_waits_for_the_writer);
  tcase_add_test(tests, the_next_elements_kernels_wait_for_the_writers);
  tcase_add_test(tests, frames_keep_their_order_while_they_overlap);
  tcase_add_test(tests, a_frame_is_downloaded_once_and_outlives_its_element);
  tcase_add_test(tests, the_next_element_sees_what_the_cpu_has_drawn);
  tcase_add_test(tests, an_element_in_another_context_downloads_the_frame);
  tcase_add_loop_test(tests, a_frame_that_was_handed_on_is_made_again_if_the_device_fails, 0, 2);
  tcase_add_test(tests, a_frame_that_was_handed_on_is_made_again_if_the_device_hangs);
  tcase_add_loop_test(tests, a_frame_that_nobody_has_used_yet_is_made_again_or_is_an_error, 0, 2);
  tcase_add_test(tests, a_frame_that_is_lost_with_its_device_is_an_error);
}
