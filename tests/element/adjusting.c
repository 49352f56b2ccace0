/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The properties from black-level to saturation, as they change while frames flow, and as they are set wrongly. */
#include "suites.h"

#include <glib/gstdio.h>

static void expect_graded(Rig *rig, guint number, const Grading *grading)
{
  g_autoptr(Picture) input = picture_noise(&rig->in, number), got = rig_convert(rig, rig_frame(rig, number));
  double distance = reference_distance(got, input, &rig->in, &rig->out, &(Recipe){.grading = grading});

  fail_unless(distance <= TOLERANCE, "frame %u is off by %.2f", number, distance);
}

GST_START_TEST(each_frame_has_its_own_values_and_none_compiles_anything)
{
  g_autoptr(Rig) rig = rig_new(KERNELS " brightness=0.5");

  rig_set_caps(rig, make_caps("BGRx", 70, 18, NULL), make_caps("NV12", 70, 18, NULL));
  for (int i = 0; i < 8; i++) {
    Grading grading = {.black = 3 * i,
                       .white = i % 2 * 200,
                       .gains = {i % 3, 1, 0.5},
                       .matrix = {i < 4 ? 0 : 1, 0, 0.1, 0, 1, 0, 0, 0, 1},
                       .brightness = 0.02 * i,
                       .hue = 0.3};
    grading_apply(&grading, rig->element);
    expect_graded(rig, (guint)i, &grading);
  }
  fail_unless_equals_uint64(rig_count_programs(rig), 1);
}
GST_END_TEST

/* Frame 4 has the default. */
GST_START_TEST(a_controller_keeps_to_one_program_as_it_passes_the_default)
{
  g_autoptr(Rig) rig = rig_new(SCALING_KERNELS);

  element_control(rig->element, "saturation", 0, 2);
  rig_set_caps(rig, make_caps("NV12", 70, 18, NULL), make_caps("NV12", 70, 18, NULL));
  for (guint i = 0; i <= 8; i++) {
    expect_graded(rig, i, &(Grading){.more_saturation = i / 4.0 - 1});
    fail_unless(element_says(rig->element, "backend", "opencl"));
  }
  fail_unless_equals_uint64(rig_count_programs(rig), 1);
}
GST_END_TEST

static gboolean passes_through(Rig *rig)
{
  g_autoptr(GstBuffer) input = rig_frame(rig, 0),
                       output = gst_harness_push_and_pull(rig->harness, gst_buffer_ref(input));

  return output == input;
}

GST_START_TEST(at_their_defaults_frames_pass_through_and_yuv_has_no_levels)
{
  static const char *const settings[][3] = {{"white-level", "200", "-1"},
                                            {"white-balance", "<2>", "<1,1,1>"},
                                            {"color-matrix", "<0,1,0,1,0,0,0,0,1>", "<1,0,0,0,1,0,0,0,1>"},
                                            {"contrast", "1.5", "1"},
                                            {"lut-file", NULL, ""}};
  g_autofree char *path = lut_save(&(Lut){.cube = 2});

  hide_devices();
  g_autoptr(Rig) rgb = rig_start("clcsc", "RGBx", "RGBx", 16, 8),
                 yuv = rig_start("clcsc black-level=9", "I420", "I420", 16, 8);
  fail_unless(passes_through(rgb) && passes_through(yuv));
  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    gst_util_set_object_arg(G_OBJECT(rgb->element), settings[i][0], settings[i][1] ? settings[i][1] : path);
    fail_if(passes_through(rgb), "with %s", settings[i][0]);
    gst_util_set_object_arg(G_OBJECT(rgb->element), settings[i][0], settings[i][2]);
    fail_unless(passes_through(rgb), "after %s", settings[i][0]);
  }
  g_remove(path);
}
GST_END_TEST

static const char *const mistakes[][2] = {
    {"clcsc white-balance=<1,2>", "white-balance has 2 values, but takes 1 or 3"},
    {"clcsc color-matrix=<1>", "color-matrix has 1 values, but takes 9"},
    {"clcsc color-matrix=<1,0,0,0,1,0,0,0,1,0,0,0,0,0,0,0,0,0>", "color-matrix has 18 values"},
    {"clcsc black-level=90 white-level=90", "black-level (90) must be below white-level (90)"},
    {"clcsc black-level=256", "black-level (256) must be below white-level (255)"},
    {"clcsc white-level=1023", "white-level is 1023, but the codes of RGBx end at 255"},
    {"clcsc white-balance=<1e30>", "a gain of 1e+30, and RGBx takes at most 1048576"},
};

GST_START_TEST(a_mistake_is_an_error_that_names_it)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_start(mistakes[__i__][0], "RGBx", "RGBx", 16, 8);

  fail_if(gst_harness_push(rig->harness, rig_frame(rig, 0)) == GST_FLOW_OK);
  rig_expect_error(rig, mistakes[__i__][1]);
}
GST_END_TEST

GST_START_TEST(the_largest_gain_saturates_and_does_not_wrap)
{
  g_autoptr(Rig) rig = rig_start(KERNELS " white-level=16 contrast=2 brightness=1", "GRAY16_LE", "GRAY16_LE", 64, 4);
  g_autoptr(Picture) white = picture_solid(&rig->in, (double[4]){65535}),
                     got = rig_convert(rig, frame_of(white, &rig->in, NULL));

  fail_unless_equals_float(picture_distance(got, white), 0);
}
GST_END_TEST

GST_START_TEST(a_bad_lut_at_the_start_is_an_error)
{
  g_autoptr(GstElement) element =
      gst_object_ref_sink(gst_element_factory_make_full("clcsc", "lut-file", "/nonexistent/a.cube", NULL));
  Rig rig = {.bus = gst_bus_new(), .messages = g_ptr_array_new_with_free_func((GDestroyNotify)gst_message_unref)};

  gst_element_set_bus(element, rig.bus);
  fail_unless_equals_int(gst_element_set_state(element, GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
  rig_expect_error(&rig, "The LUT file \"/nonexistent/a.cube\" cannot be read: No such file");
  g_object_set(element, "lut-file", NULL, NULL);
  fail_unless_equals_int(gst_element_set_state(element, GST_STATE_PAUSED), GST_STATE_CHANGE_SUCCESS);
  gst_element_set_state(element, GST_STATE_NULL);
  gst_bus_set_flushing(rig.bus, TRUE);
  gst_object_unref(rig.bus);
  g_ptr_array_unref(rig.messages);
}
GST_END_TEST

GST_START_TEST(a_lut_changes_while_playing_and_a_bad_one_leaves_the_old)
{
  static const Grading first = {.lut.cube = 3}, second = {.lut.cube = 9};
  g_autofree char *path = lut_save(&first.lut), *text = lut_text(&second.lut), *kept = NULL;
  g_autofree char *launch = g_strconcat(KERNELS " lut-file=", path, NULL);
  g_autoptr(Rig) rig = rig_start(launch, "RGBx", "RGBx", 70, 18);

  expect_graded(rig, 0, &first);
  fail_unless(g_file_set_contents(path, text, -1, NULL));
  g_object_set(rig->element, "lut-file", path, NULL);
  expect_graded(rig, 1, &second);
  g_remove(path);

  g_autofree char *bad = g_build_filename(scratch_folder(), "bad.cube", NULL);
  fail_unless(g_file_set_contents(bad, "LUT_3D_SIZE 2\n0 0 x\n", -1, NULL));
  g_object_set(rig->element, "lut-file", bad, NULL);
  rig_expect_complaint(rig, GST_MESSAGE_WARNING,
                       "bad.cube\" cannot be read at line 2: \"x\" is not a number. The LUT stays");
  g_object_get(rig->element, "lut-file", &kept, NULL);
  fail_unless_equals_string(kept, path);
  expect_graded(rig, 2, &second);
  fail_unless_equals_uint64(rig_count_programs(rig), 1);
}
GST_END_TEST

GST_START_TEST(with_a_lut_hdr_is_labelled_as_bt709)
{
  hide_devices();
  g_autoptr(Rig) rig = rig_new("clcsc");

  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw");
  gst_harness_set_src_caps(rig->harness, make_caps("P010_10LE/bt2100-hlg", 16, 8, NULL));
  rig->in = pad_info(rig->output);
  grading_apply(&(Grading){.lut.cube = 2}, rig->element);
  fail_if(passes_through(rig));
  fail_unless_equals_int(pad_info(rig->output).colorimetry.transfer, GST_VIDEO_TRANSFER_BT709);
}
GST_END_TEST

typedef struct {
  GstElement *element;
  gint done; /* atomic */
} Grader;

static const Grading looks[] = {{.lut.cube = 3}, {.lut.cube = 5}, {.lut.cube = 2}};

static gpointer change_luts(gpointer data)
{
  Grader *grader = data;

  for (guint i = 0; !g_atomic_int_get(&grader->done); i++)
    grading_apply(&looks[i % G_N_ELEMENTS(looks)], grader->element);
  return NULL;
}

GST_START_TEST(each_frame_has_one_whole_lut_while_another_thread_changes_it)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);
  Grader grader = {rig->element};
  guint seen = 0;

  grading_apply(looks, rig->element);
  rig_set_caps(rig, make_caps("RGBx", 70, 18, NULL), make_caps("RGBx", 70, 18, NULL));
  GThread *thread = g_thread_new("grader", change_luts, &grader);
  for (guint number = 0; number < 60 || seen != (1U << G_N_ELEMENTS(looks)) - 1; number++) {
    g_autoptr(Picture) input = picture_noise(&rig->in, number), got = rig_convert(rig, rig_frame(rig, number));
    guint fits = 0;
    for (gsize i = 0; i < G_N_ELEMENTS(looks); i++)
      fits |= (guint)(reference_distance(got, input, &rig->in, &rig->out, &(Recipe){.grading = &looks[i]}) <= TOLERANCE)
              << i;
    fail_unless(fits, "frame %u has none of the LUTs", number);
    seen |= fits;
  }
  g_atomic_int_set(&grader.done, TRUE);
  g_thread_join(thread);
}
GST_END_TEST

static GstColorBalanceChannel *channel_of(GstElement *element, const char *label)
{
  for (const GList *node = gst_color_balance_list_channels(GST_COLOR_BALANCE(element)); node; node = node->next)
    if (g_str_equal(GST_COLOR_BALANCE_CHANNEL(node->data)->label, label))
      return node->data;
  return NULL;
}

static void note_value(GstColorBalance *balance, GstColorBalanceChannel *channel, gint value, GString *heard)
{
  g_string_append_printf(heard, "%s=%d ", channel->label, value);
}

GST_START_TEST(the_interface_and_its_signal_are_videobalances)
{
  static const char *const labels[][2] = {
      {"BRIGHTNESS", "brightness"}, {"CONTRAST", "contrast"}, {"HUE", "hue"}, {"SATURATION", "saturation"}};
  g_autoptr(GString) ours = g_string_new(NULL), theirs = g_string_new(NULL);

  for (int is_ours = FALSE; is_ours <= TRUE; is_ours++) {
    g_autoptr(GstElement) element =
        gst_object_ref_sink(gst_element_factory_make(is_ours ? "clcsctensor" : "videobalance", NULL));
    GString *heard = is_ours ? ours : theirs;
    g_signal_connect(element, "value-changed", G_CALLBACK(note_value), heard);
    for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
      GstColorBalanceChannel *channel = channel_of(element, labels[i][0]);
      double value;
      gst_color_balance_set_value(GST_COLOR_BALANCE(element), channel, -250);
      g_object_get(element, labels[i][1], &value, NULL);
      g_object_set(element, labels[i][1], 0.5, labels[i][1], 0.5, NULL);
      g_string_append_printf(heard, "(%g of %d to %d) ", value, channel->min_value, channel->max_value);
    }
  }
  fail_unless_equals_string(ours->str, theirs->str);
}
GST_END_TEST

/* How far apart red and green are in the frame that the player shows. */
static int shown_colourfulness(GstElement *player, GstElement *sink)
{
  g_autoptr(GstElement) end = gst_bin_get_by_name(GST_BIN(sink), "end");
  g_autoptr(GstSample) sample = NULL;
  guint8 rgb[3];

  fail_unless_equals_int(gst_element_get_state(player, NULL, NULL, GST_CLOCK_TIME_NONE), GST_STATE_CHANGE_SUCCESS);
  g_object_get(end, "last-sample", &sample, NULL);
  gst_buffer_extract(gst_sample_get_buffer(sample), 0, rgb, sizeof rgb);
  return ABS(rgb[0] - rgb[1]);
}

GST_START_TEST(playbin_drives_the_balance_in_its_sink_and_adds_none_of_its_own)
{
  record_clip("videotestsrc pattern=red num-buffers=2 ! video/x-raw,format=I420", "matroskamux");
  GstElement *player = pipeline_new("playbin uri=file://%s/clip", scratch_folder());
  GstElement *sink =
      gst_parse_bin_from_description(KERNELS " ! video/x-raw,format=RGBx ! fakesink name=end", TRUE, NULL);

  g_object_set(player, "video-sink", sink, NULL);
  gst_element_set_state(player, GST_STATE_PAUSED);
  fail_unless(shown_colourfulness(player, sink) > 250);
  GstColorBalanceChannel *saturation = channel_of(player, "SATURATION");
  gst_color_balance_set_value(GST_COLOR_BALANCE(player), saturation, saturation->min_value);
  fail_unless(gst_element_seek_simple(player, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  fail_unless_equals_int(shown_colourfulness(player, sink), 0);
  GstIterator *others = gst_bin_iterate_all_by_element_factory_name(GST_BIN(player), "videobalance");
  fail_unless_equals_int(gst_iterator_next(others, &(GValue)G_VALUE_INIT), GST_ITERATOR_DONE);
  gst_iterator_free(others);
  pipeline_free(player);
}
GST_END_TEST

GST_START_TEST(a_balance_of_memory_that_only_passes_through_asks_for_other_memory_and_loses_no_frame)
{
  g_autoptr(Rig) rig = rig_new("clcsc");
  g_autoptr(GstCaps) caps = make_caps("RGBA", 16, 8, NULL);

  gst_caps_set_features_simple(caps, gst_caps_features_from_string("memory:GLMemory"));
  gst_harness_set_sink_caps_str(rig->harness, "video/x-raw(memory:GLMemory); video/x-raw");
  gst_harness_set_src_caps(rig->harness, gst_caps_ref(caps));
  rig->in = info_of(caps);
  fail_unless(passes_through(rig));
  gst_pad_check_reconfigure(rig->harness->srcpad);
  g_object_set(rig->element, "brightness", 0.5, NULL);
  fail_unless(passes_through(rig) && gst_pad_check_reconfigure(rig->harness->srcpad));
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "The colour balance applies once upstream gives other memory");
  g_autoptr(GstCaps) offered = gst_pad_peer_query_caps(rig->harness->srcpad, NULL);
  fail_if(gst_caps_can_intersect(offered, caps));
  fail_unless(passes_through(rig) && !gst_pad_check_reconfigure(rig->harness->srcpad));
}
GST_END_TEST

void add_adjusting_tests(TCase *tests)
{
  tcase_add_test(tests, each_frame_has_its_own_values_and_none_compiles_anything);
  tcase_add_test(tests, a_controller_keeps_to_one_program_as_it_passes_the_default);
  tcase_add_test(tests, at_their_defaults_frames_pass_through_and_yuv_has_no_levels);
  tcase_add_loop_test(tests, a_mistake_is_an_error_that_names_it, 0, G_N_ELEMENTS(mistakes));
  tcase_add_test(tests, the_largest_gain_saturates_and_does_not_wrap);
  tcase_add_test(tests, a_bad_lut_at_the_start_is_an_error);
  tcase_add_test(tests, a_lut_changes_while_playing_and_a_bad_one_leaves_the_old);
  tcase_add_test(tests, with_a_lut_hdr_is_labelled_as_bt709);
  tcase_add_test(tests, each_frame_has_one_whole_lut_while_another_thread_changes_it);
  tcase_add_test(tests, the_interface_and_its_signal_are_videobalances);
  tcase_add_test(tests, playbin_drives_the_balance_in_its_sink_and_adds_none_of_its_own);
  tcase_add_test(tests, a_balance_of_memory_that_only_passes_through_asks_for_other_memory_and_loses_no_frame);
}
