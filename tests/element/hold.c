/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The start of a stream, where clcscscale holds its caps until the tags are known. */
#include "suites.h"

#define OPEN "video/x-raw"
#define CONVERTED "video/x-raw,format=BGRA"

/* The harness sends a stream-start, the caps and a segment. */
static Rig *start(const char *launch, const char *offers)
{
  Rig *rig = rig_new(launch);
  GstCaps *caps = make_caps("RGBA", 40, 24, NULL);

  rig->in = info_of(caps);
  gst_harness_set_caps(rig->harness, caps, gst_caps_from_string(offers));
  return rig;
}

static void send_turn(Rig *rig)
{
  fail_unless(gst_harness_push_event(
      rig->harness, gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL))));
}

/* The events that downstream has had since the last call. Caps are given by their size. */
static void expect_events(Rig *rig, const char *wanted)
{
  g_autoptr(GString) got = g_string_new(NULL);

  rig_drain(rig);
  for (GstEvent *event; (event = gst_harness_try_pull_event(rig->harness)); gst_event_unref(event)) {
    GstCaps *caps;
    g_string_append(got, got->len ? " " : "");
    if (GST_EVENT_TYPE(event) != GST_EVENT_CAPS) {
      g_string_append(got, GST_EVENT_TYPE_NAME(event));
      continue;
    }
    gst_event_parse_caps(event, &caps);
    g_string_append_printf(got, "%dx%d", info_of(caps).width, info_of(caps).height);
  }
  fail_unless_equals_string(got->str, wanted);
}

GST_START_TEST(the_first_caps_are_the_final_ones)
{
  static const char *const ends[] = {"", " gap", " eos", " segment-done"};
  hide_devices();
  g_autoptr(Rig) rig = start("clcscscale", OPEN);
  g_autofree char *wanted = g_strconcat("24x40 segment custom-downstream tag", ends[__i__], NULL);

  gst_harness_push_event(rig->harness, gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("a")));
  gst_query_unref(rig_query_allocation(rig));
  send_turn(rig);
  expect_events(rig, "stream-start");
  if (__i__ == 0)
    rig_push_frames(rig, 0, 2);
  else
    gst_harness_push_event(rig->harness, __i__ == 1   ? gst_event_new_gap(0, 0)
                                         : __i__ == 2 ? gst_event_new_eos()
                                                      : gst_event_new_segment_done(GST_FORMAT_TIME, 0));
  expect_events(rig, wanted);
}
GST_END_TEST

GST_START_TEST(so_they_are_in_each_stream_and_later_caps_go_on_at_once)
{
  hide_devices();
  g_autoptr(Rig) rig = start("clcscscale", OPEN);
  g_autoptr(GstCaps) same = make_caps("RGBA", 40, 24, NULL), smaller = make_caps("RGBA", 16, 8, NULL);

  send_turn(rig);
  rig_push_frames(rig, 0, 1);
  expect_events(rig, "stream-start 24x40 segment tag");
  gst_harness_push_event(rig->harness, gst_event_new_stream_start("next"));
  gst_harness_push_event(rig->harness, gst_event_new_caps(same));
  send_turn(rig);
  rig_push_frames(rig, 1, 1);
  expect_events(rig, "stream-start tag");
  gst_harness_push_event(rig->harness, gst_event_new_caps(smaller));
  expect_events(rig, "8x16");
}
GST_END_TEST

GST_START_TEST(caps_that_no_tag_can_change_go_on_at_once)
{
  static const char *const cases[][2] = {
      {"clcsc", ""}, {"clcscscale video-direction=identity", ""}, {"clcscscale", "(memory:DMABuf)"}};
  g_autofree char *caps = g_strdup_printf("video/x-raw%s,format=RGBA,width=40,height=24", cases[__i__][1]);
  g_autoptr(Rig) rig = rig_new(cases[__i__][0]);

  gst_harness_set_src_caps_str(rig->harness, caps);
  expect_events(rig, "stream-start 40x24 segment");
}
GST_END_TEST

GST_START_TEST(a_seek_before_the_first_frame_loses_neither_caps_nor_tags)
{
  hide_devices();
  g_autoptr(Rig) rig = start("clcscscale", OPEN);

  send_turn(rig);
  rig_flush(rig);
  rig_push_frames(rig, 0, 1);
  expect_events(rig, "stream-start flush-start flush-stop 24x40 tag segment");
}
GST_END_TEST

GST_START_TEST(caps_that_are_refused_stay_held_for_the_next_frame)
{
  hide_devices();
  g_autoptr(Rig) rig = start("clcscscale", OPEN);

  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw,framerate=1/1");
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 0)), GST_FLOW_NOT_NEGOTIATED);
  expect_events(rig, "stream-start");
  if (__i__ == 0) {
    gst_harness_set_sink_caps_str(rig->harness, OPEN);
    rig_push_frames(rig, 1, 1);
  }
  gst_harness_push_event(rig->harness, gst_event_new_eos());
  expect_events(rig, __i__ == 0 ? "40x24 segment eos" : "eos");
}
GST_END_TEST

static gboolean was_asked_to_reconfigure(Rig *rig)
{
  return gst_pad_check_reconfigure(rig->harness->srcpad);
}

GST_START_TEST(frames_that_pass_through_get_downstreams_pool_and_open_no_device)
{
  g_autoptr(Rig) rig = start(SCALING_KERNELS, OPEN);
  g_autoptr(GstBufferPool) pool = NULL;

  rig_offer_pool(rig, &(Storage){.guarded = TRUE}, 0);
  g_autoptr(GstQuery) early = rig_query_allocation(rig);
  fail_unless_equals_uint64(gst_query_get_n_allocation_metas(early), 0);
  was_asked_to_reconfigure(rig);
  rig_push_frames(rig, 0, 1);
  fail_unless(was_asked_to_reconfigure(rig));
  g_autoptr(GstQuery) late = rig_query_allocation(rig);
  gst_query_parse_nth_allocation_pool(late, 0, &pool, NULL, NULL, NULL);
  fail_if(G_OBJECT_TYPE(pool) == GST_TYPE_VIDEO_BUFFER_POOL);
  rig_push_frames(rig, 1, 1);
  fail_if(was_asked_to_reconfigure(rig));
  fail_unless_equals_uint64(faulty_calls(NULL), 0);
}
GST_END_TEST

/* In the second, only the turn keeps the frames from passing through, so upstream has to ask again. */
GST_START_TEST(frames_that_are_converted_get_the_pinned_pool_and_only_their_own_programs)
{
  gboolean asks_again = __i__;
  act_discrete();
  g_autoptr(Rig) rig = start(SCALING_KERNELS, asks_again ? OPEN : CONVERTED);
  g_autoptr(GstBufferPool) early = rig_proposed_pool(rig);

  was_asked_to_reconfigure(rig);
  send_turn(rig);
  gst_buffer_unref(gst_harness_push_and_pull(rig->harness, rig_draw(rig, pool_acquire(early), 0)));
  fail_unless(was_asked_to_reconfigure(rig) == asks_again);
  g_autoptr(GstBufferPool) late = rig_proposed_pool(rig);
  gst_buffer_unref(gst_harness_push_and_pull(rig->harness, rig_draw(rig, pool_acquire(late), 1)));
  fail_unless_equals_uint64(element_count(rig->element, "frames-pooled"), asks_again ? 1 : 2);
  /* The turn's, and the one after it. */
  fail_unless_equals_uint64(faulty_calls("clBuildProgram"), 2);
  gst_buffer_pool_set_active(early, FALSE);
  gst_buffer_pool_set_active(late, FALSE);
}
GST_END_TEST

static GstPadProbeReturn stop_element(GstPad *pad, GstPadProbeInfo *info, gpointer type)
{
  if (GST_EVENT_TYPE(info->data) == GPOINTER_TO_UINT(type))
    gst_element_set_state(GST_PAD_PARENT(pad), GST_STATE_READY);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST(a_callback_may_stop_the_element_while_the_events_are_released)
{
  static const GstEventType types[] = {GST_EVENT_CAPS, GST_EVENT_SEGMENT, GST_EVENT_TAG};
  hide_devices();
  g_autoptr(Rig) rig = start("clcscscale", CONVERTED);

  send_turn(rig);
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, stop_element, GUINT_TO_POINTER(types[__i__]),
                    NULL);
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 0)), GST_FLOW_FLUSHING);
}
GST_END_TEST

void add_hold_tests(TCase *tests)
{
  tcase_add_loop_test(tests, the_first_caps_are_the_final_ones, 0, 4);
  tcase_add_test(tests, so_they_are_in_each_stream_and_later_caps_go_on_at_once);
  tcase_add_loop_test(tests, caps_that_no_tag_can_change_go_on_at_once, 0, 3);
  tcase_add_test(tests, a_seek_before_the_first_frame_loses_neither_caps_nor_tags);
  tcase_add_loop_test(tests, caps_that_are_refused_stay_held_for_the_next_frame, 0, 2);
  tcase_add_test(tests, frames_that_pass_through_get_downstreams_pool_and_open_no_device);
  tcase_add_loop_test(tests, frames_that_are_converted_get_the_pinned_pool_and_only_their_own_programs, 0, 2);
  tcase_add_loop_test(tests, a_callback_may_stop_the_element_while_the_events_are_released, 0, 3);
}
