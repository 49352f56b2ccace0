/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* videoconvert's properties. */
#include "suites.h"

#include <math.h>

/* From Report ITU-R BT.2087, and from the chromaticities of SMPTE 170M and BT.709. */
static const double bt709_to_bt2020[3][3] = {
    {0.6274, 0.3293, 0.0433}, {0.0691, 0.9195, 0.0114}, {0.0164, 0.0880, 0.8956}};
static const double bt601_to_bt709[3][3] = {
    {0.93954, 0.05018, 0.01028}, {0.01777, 0.96579, 0.01644}, {-0.00162, -0.00437, 1.00599}};

static Picture *convert_solid(const char *launch, const char *in, const char *out, const double values[4])
{
  g_autoptr(Rig) rig = rig_start(launch, in, out, 64, 16);
  g_autoptr(Picture) picture = picture_solid(&rig->in, values);

  return rig_convert(rig, frame_of(picture, &rig->in, NULL));
}

GST_START_TEST(bayer_dither_keeps_the_mean_where_depth_is_lost)
{
  KEEP_DEVICE_OPEN;

  for (int code = 400; code < 404; code++) {
    g_autoptr(Picture) got = convert_solid(KERNELS, "P010_10LE", "NV12", (double[4]){code, code, 512});
    for (int c = 0; c < 3; c++) {
      double sum = 0, exact = (c < 2 ? code : 512) / 4.0;
      int count = got->c[c].width * got->c[c].height;
      for (int i = 0; i < count; i++) {
        fail_unless(fabs(got->c[c].at[i] - exact) < 1);
        sum += got->c[c].at[i];
      }
      fail_unless(fabs(sum / count - exact) < 0.01, "the mean for %d is %f", code, sum / count);
    }
  }
}
GST_END_TEST

GST_START_TEST(alpha_modes_apply)
{
  static const struct {
    const char *properties, *in;
    double alpha;
  } cases[] = {{"", "AYUV", 200},
               {"alpha-value=0.2", "AYUV", 200},
               {"alpha-mode=set alpha-value=0.2", "AYUV", 51},
               {"alpha-mode=mult alpha-value=0.25", "AYUV", 50},
               {"", "NV12", 255},
               {"alpha-value=0.2", "NV12", 51}};
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *launch = g_strconcat(KERNELS " ", cases[i].properties, NULL);
    g_autoptr(Picture) got = convert_solid(launch, cases[i].in, "BGRA", (double[4]){100, 128, 128, 200});
    for (int x = 0; x < 64; x++)
      fail_unless(got->c[ALPHA].at[x] == cases[i].alpha, "%s gave %g", launch, got->c[ALPHA].at[x]);
  }
}
GST_END_TEST

GST_START_TEST(alpha_modes_apply_where_nothing_else_changes)
{
  static const char *const outputs[] = {"RGBA/sRGB", "RGBA/1:1:5:1"};
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(outputs); i++) {
    g_autoptr(Picture) set = convert_solid(KERNELS " alpha-mode=set alpha-value=0.2", "RGBA/sRGB", outputs[i],
                                           (double[4]){1, 2, 3, 200}),
                       multiplied = convert_solid(KERNELS " alpha-mode=mult alpha-value=0.2", "RGBA/sRGB", outputs[i],
                                                  (double[4]){1, 2, 3, 200});
    fail_unless(set->c[ALPHA].at[0] == 51 && multiplied->c[ALPHA].at[0] == 40 && set->c[2].at[0] == 3);
  }
  g_autoptr(Rig) rig = rig_start(KERNELS " alpha-mode=set", "BGRx", "BGRx", 64, 16);
  fail_unless(element_says(rig->element, "backend", "passthrough"));
}
GST_END_TEST

/* Each is checked against the caps that spell its defaults out. */
GST_START_TEST(an_unknown_range_or_matrix_takes_its_default)
{
  static const struct {
    const char *in, *out, *known_in, *known_out;
    int height;
  } cases[] = {
      {"I420/0:3:5:1", "NV12/bt709", "I420/bt709", "NV12/bt709", 16},
      {"I420/0:3:5:1", "BGRx", "I420/bt709", "BGRx", 16},
      {"I420/0:0:0:0", "BGRx", "I420/bt709", "BGRx", 600},
      {"I420/1:0:0:0", "BGRx", "I420/1:4:0:0", "BGRx", 16},
      {"BGRx/0:1:0:0", "NV12/0:4:0:0", "BGRx/sRGB", "NV12/bt601", 16},
      {"GRAY8/0:0:0:0", "BGRx", "GRAY8", "BGRx", 16},
  };
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(Rig) rig = rig_start(KERNELS, cases[i].in, cases[i].out, 32, cases[i].height);
    g_autoptr(GstCaps) in = make_caps(cases[i].known_in, 32, cases[i].height, NULL),
                       out = make_caps(cases[i].known_out, 32, cases[i].height, NULL);
    rig->in = info_of(in);
    rig->out = info_of(out);
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 0));
    fail_unless(rig_is_frame(rig, output, 0), "%s to %s is wrong", cases[i].in, cases[i].out);
  }
}
GST_END_TEST

GST_START_TEST(primaries_that_gstreamer_does_not_know_count_as_unknown)
{
  g_autoptr(Rig) rig = rig_start(KERNELS " primaries-mode=fast", "I420/2:3:5:99", "RGB/sRGB", 64, 16);

  rig_push_frames(rig, 0, 1);
  rig_expect_frames(rig, 0, 1);
}
GST_END_TEST

GST_START_TEST(matrix_modes_follow_videoconvert)
{
  static const char *const modes[] = {"full", "input-only", "output-only", "none"};
  static const char *const targets[] = {"ARGB", "VUYA/bt709"};
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(modes) * G_N_ELEMENTS(targets); i++) {
    gboolean has_no_matrix = g_str_equal(modes[i / 2], "output-only") && i % 2 == 0;
    g_autofree char *ours = g_strconcat(KERNELS " matrix-mode=", modes[i / 2], NULL);
    g_autofree char *theirs = g_strconcat("videoconvert matrix-mode=", has_no_matrix ? "none" : modes[i / 2], NULL);
    g_autoptr(Picture) got = convert_solid(ours, "v308/bt601", targets[i % 2], (double[4]){120, 170, 150});
    g_autoptr(Picture) wanted = convert_solid(theirs, "v308/bt601", targets[i % 2], (double[4]){120, 170, 150});
    fail_unless(picture_distance(got, wanted) <= 3, "%s to %s differs by %g", ours, targets[i % 2],
                picture_distance(got, wanted));
  }
}
GST_END_TEST

GST_START_TEST(chroma_modes_switch_the_filters_off)
{
  static const struct {
    const char *launch;
    Recipe recipe;
  } modes[] = {{KERNELS " chroma-mode=upsample-only", {.skips_chroma = TRUE}},
               {KERNELS " chroma-mode=downsample-only", {.repeats_chroma = TRUE}},
               {KERNELS " chroma-mode=none", {.repeats_chroma = TRUE, .skips_chroma = TRUE}}};
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(modes); i++) {
    check_case(&(Case){modes[i].launch, "BGRx", "NV12", 71, 9, .recipe = modes[i].recipe});
    check_case(&(Case){modes[i].launch, "NV12", "BGRx", 71, 9, .recipe = modes[i].recipe});
  }
}
GST_END_TEST

GST_START_TEST(gamma_and_primaries_are_converted_when_asked)
{
#define BOTH KERNELS " gamma-mode=remap primaries-mode=fast"
  static const Case cases[] = {
      {KERNELS " gamma-mode=remap", "NV12/bt709", "BGRx/sRGB", .recipe = {.remaps_gamma = TRUE}},
      {BOTH, "NV12/bt601", "BGRx/sRGB", .recipe = {.remaps_gamma = TRUE, .primaries = bt601_to_bt709}},
      {BOTH, "BGRx/sRGB", "NV12/bt2020", .recipe = {.remaps_gamma = TRUE, .primaries = bt709_to_bt2020}},
      {BOTH, "NV12/bt709/mpeg2", "NV12/bt2020/mpeg2", .recipe = {.remaps_gamma = TRUE, .primaries = bt709_to_bt2020}},
      {KERNELS " gamma-mode=remap", "BGRx/sRGB", "NV12/bt2020",
       .recipe = {.remaps_gamma = TRUE, .primaries = bt709_to_bt2020}},
      {KERNELS " primaries-mode=fast", "BGRx/1:1:7:4", "NV12/bt709", .recipe = {.primaries = bt601_to_bt709}},
      {KERNELS, "BGRx/1:1:7:4", "NV12/bt709"},
  };
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    Case c = cases[i];
    c.width = 71;
    c.height = 9;
    c.tolerance = 1;
    check_case(&c);
  }
}
GST_END_TEST

GST_START_TEST(a_property_applies_from_the_next_frame)
{
  g_autoptr(Rig) rig = rig_start(KERNELS, "BGRx/sRGB", "BGRx/1:1:2:1", 64, 4);
  g_autoptr(Picture) grey = picture_solid(&rig->in, (double[4]){128, 128, 128});

  for (int i = 0; i < 4; i++) {
    gst_util_set_object_arg(G_OBJECT(rig->element), "gamma-mode", i % 2 ? "remap" : "none");
    g_autoptr(Picture) got = rig_convert(rig, frame_of(grey, &rig->in, NULL));
    fail_unless(got->c[0].at[0] == (i % 2 ? 109 : 128));
    fail_unless(element_says(rig->element, "backend",
                             i % 2 == 0           ? "passthrough"
                             : suite_has_device() ? "opencl"
                                                  : "fallback"));
  }
}
GST_END_TEST

void add_options_tests(TCase *tests)
{
  tcase_add_test(tests, bayer_dither_keeps_the_mean_where_depth_is_lost);
  tcase_add_test(tests, alpha_modes_apply);
  tcase_add_test(tests, alpha_modes_apply_where_nothing_else_changes);
  tcase_add_test(tests, an_unknown_range_or_matrix_takes_its_default);
  tcase_add_test(tests, primaries_that_gstreamer_does_not_know_count_as_unknown);
  tcase_add_test(tests, matrix_modes_follow_videoconvert);
  tcase_add_test(tests, chroma_modes_switch_the_filters_off);
  tcase_add_test(tests, gamma_and_primaries_are_converted_when_asked);
  tcase_add_test(tests, a_property_applies_from_the_next_frame);
}
