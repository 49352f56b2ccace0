/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Each kind of kernel and of layout on the device, once. A program takes seconds to compile, so the suites that go over
 * every format and option run on the back end in C, which gives the same bits. `./run test long` runs them on the
 * device too. */
#include "suites.h"

#include "support/fields.h"
#include "support/hdr.h"
#include "support/overlays.h"

#define EXACT KERNELS " dither=none"
#define SCALED SCALING_KERNELS " dither=none method=lanczos"
#define MAPPED .maps_hdr = TRUE, .primaries = bt2020_to_bt709
#define FIELDS "interlace-mode=interleaved"

/* Sizes and storage are arguments, so all the rounds of a case share its programs. */
static void check_rounds(Case c, const int (*sizes)[4], gsize count)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (guint i = 0; i < 3 * count; i++) {
    c.width = sizes[i / 3][0];
    c.height = sizes[i / 3][1];
    c.out_width = sizes[i / 3][2];
    c.out_height = sizes[i / 3][3];
    c.seed = i;
    c.in_storage = i % 3 ? random_storage(random) : (Storage){0};
    c.out_storage = i % 3 ? random_storage(random) : (Storage){0};
    check_case(&c);
  }
}

static const Case conversions[] = {
    /* Fixed point, with chroma together and apart, and pixels of 4 and 3 bytes. */
    {KERNELS, "BGRx", "NV12/bt709/mpeg2"},
    {KERNELS, "NV12/bt601/jpeg", "BGRx"},
    {KERNELS, "RGB", "YV12/bt601/jpeg"},
    {KERNELS, "I420/bt709/mpeg2", "BGR"},
    {KERNELS " chroma-mode=none", "NV21/bt709/mpeg2", "ARGB", .recipe = {.repeats_chroma = TRUE}},
    /* No matrix: in lanes of 16 bits, or only moved. */
    {KERNELS, "YUY2/bt709/jpeg", "A420/bt709/cosited"},
    {KERNELS, "Y212_BE/bt709/jpeg", "I420_12BE/bt709/jpeg", .more_caps = FIELDS},
    {KERNELS, "RGBA", "ABGR"},
    /* Floats, over the other sizes of word and group, and the other subsamplings. */
    {EXACT, "v210", "RGB16"},
    {EXACT, "ARGB64_BE", "Y410"},
    {EXACT, "RGB10A2_LE", "YUV9/bt709/cosited"},
    {EXACT, "IYU1/bt601/jpeg", "GRAY10_LE32"},
    {EXACT, "GRAY16_BE", "v210"},
    {KERNELS, "P016_LE/2:6:5:1/cosited", "UYVY/bt709/jpeg", .tolerance = 1},
    /* Operations on single pixels. */
    {EXACT, "P010_10LE/bt2100-pq", "NV12/bt709", .tolerance = 1, .recipe = {MAPPED}},
    {KERNELS, "A420", "BGRA", .recipe = {.background = 0x403080c0}},
};

GST_START_TEST(the_kernel_that_converts_matches_the_reference)
{
  static const int sizes[][4] = {{211, 12}, {204, 16}, {5, 4}};
  static const int odd_sizes[][4] = {{211, 11}, {204, 16}, {5, 3}, {1, 1}};
  KEEP_DEVICE_OPEN;

  if (conversions[__i__].more_caps)
    check_rounds(conversions[__i__], sizes, G_N_ELEMENTS(sizes));
  else
    check_rounds(conversions[__i__], odd_sizes, G_N_ELEMENTS(odd_sizes));
}
GST_END_TEST

static const Case reductions[] = {
    {SCALED, "NV12/bt709/mpeg2", "RGBP"},
    {SCALED, "BGRx", "NV12/bt709/mpeg2"},                 /* the matrix between the filters */
    {SCALED, "v210/bt601/jpeg", "I420_10LE/bt709/mpeg2"}, /* chroma on both of the output's grids */
    {SCALED, "AYUV", "A420/bt601/jpeg"},                  /* weighted by alpha */
    {SCALED, "P010_10LE/bt2100-pq", "NV12/bt709/cosited", .tolerance = 1, .recipe = {MAPPED}},
};

GST_START_TEST(the_scaler_matches_the_reference)
{
  /* Halving has code of its own. The last has several tiles, and several work-groups. */
  static const int sizes[][4] = {{131, 38, 77, 22}, {9, 6, 3, 2}, {300, 12, 150, 6}, {1100, 40, 531, 26}};
  Case c = reductions[__i__];
  KEEP_DEVICE_OPEN;

  c.recipe.method = "lanczos";
  c.launch = SCALED " add-borders=false";
  check_rounds(c, sizes, G_N_ELEMENTS(sizes));
  c.more_caps = FIELDS;
  c.recipe.source = (GstVideoRectangle){3, 4, 120, 32};
  check_rounds(c, sizes, 1);

  c.launch = SCALED " border-color=0xff000000";
  c.more_caps = "pixel-aspect-ratio=1/1";
  c.recipe.border = 0xff000000;
  c.recipe.source = (GstVideoRectangle){0};
  c.recipe.target = (GstVideoRectangle){0, 12, 48, 23};
  check_rounds(c, (const int[][4]){{144, 69, 48, 47}}, 1);
  c.recipe.target = (GstVideoRectangle){28, 0, 23, 40};
  check_rounds(c, (const int[][4]){{46, 80, 79, 40}}, 1);
}
GST_END_TEST

GST_START_TEST(long_filters_and_the_other_order_of_axes_match_the_reference)
{
  static const int sizes[][4] = {{1200, 12, 45, 10}, {40, 700, 30, 12}, {500, 6, 14, 300}};
  KEEP_DEVICE_OPEN;

  check_rounds((Case){SCALED " add-borders=false", "NV12/bt601/jpeg", "I420/bt709/jpeg", .recipe = {"lanczos"}}, sizes,
               G_N_ELEMENTS(sizes));
}
GST_END_TEST

GST_START_TEST(floats_between_two_passes_match_the_reference)
{
  static const int sizes[][4] = {{45, 17, 131, 37}};
  KEEP_DEVICE_OPEN;

  check_rounds((Case){SCALING_KERNELS " dither=none add-borders=false", "I420_10LE/bt2100-hlg", "NV12/bt709",
                      .tolerance = 1, .recipe = {MAPPED}},
               sizes, G_N_ELEMENTS(sizes));
}
GST_END_TEST

/* It has no lines for chroma, until the operations make them. */
GST_START_TEST(grey_is_scaled_in_operations_that_need_colour)
{
  static const int sizes[][4] = {{131, 37, 77, 21}};
  KEEP_DEVICE_OPEN;

  check_rounds((Case){SCALING_KERNELS " add-borders=false", "GRAY8/1:0:1:0", "RGBx/sRGB", .tolerance = 1,
                      .recipe = {.maps_gamut = TRUE}},
               sizes, G_N_ELEMENTS(sizes));
}
GST_END_TEST

/* The turn moves elements of 1 and 2 bytes in the first, of 8 in the second, and single samples in the last. */
static const char *const turned[][2] = {{"NV12/bt709/mpeg2", "BGRx"}, {"ARGB64", "AYUV64"}, {"YUY2", "Y444"}};

GST_START_TEST(the_turn_matches_the_reference)
{
  KEEP_DEVICE_OPEN;

  for (GstVideoOrientationMethod direction = 1; direction < GST_VIDEO_ORIENTATION_AUTO; direction++) {
    gboolean quarter = direction == GST_VIDEO_ORIENTATION_90R || direction == GST_VIDEO_ORIENTATION_90L ||
                       direction >= GST_VIDEO_ORIENTATION_UL_LR;
    int width = 150, height = 86;
    check_case(&(Case){SCALING_KERNELS " add-borders=false", turned[__i__][0], turned[__i__][1], width, height,
                       quarter ? height : width, quarter ? width : height,
                       .in_storage = {.padding = direction % 2 ? 3 : 0}, .out_storage = {.guarded = TRUE},
                       .recipe = {.direction = direction}});
  }
}
GST_END_TEST

static const Grading shaped_cube = {.lut = {9, 5}};

static const Case graded[] = {
    {BAYER_KERNELS, "grbg", "NV12/bt709/mpeg2"},
    {BAYER_KERNELS " dither=none", "bggr12be", "I420/bt709/cosited"},
    {EXACT, "P010_10LE", "NV12", .recipe.grading = &shaped_cube},
};

GST_START_TEST(demosaicing_and_luts_match_the_reference)
{
  static const int sizes[][4] = {{211, 11}, {204, 16}, {5, 3}, {2, 2}};
  KEEP_DEVICE_OPEN;

  check_rounds(graded[__i__], sizes, G_N_ELEMENTS(sizes));
}
GST_END_TEST

GST_START_TEST(the_deinterlacer_matches_the_reference_in_bytes_and_in_words)
{
  KEEP_DEVICE_OPEN;

  for (Scan scan = 0; scan < N_SCANS; scan++)
    check_deinterlacing(NULL, __i__ ? "I422_10LE" : "NV12", 150, 22, scan, &(Storage){.padding = (int)scan});
}
GST_END_TEST

GST_START_TEST(overlays_match_the_reference_after_either_kernel)
{
  static const Case cases[] = {
      {KERNELS, "BGRx", "NV12/bt709/mpeg2", 300, 40},
      {SCALING_KERNELS " dither=none", "BGRA", "A420/bt709/cosited", 300, 40, 600, 80, .tolerance = 1},
  };
  int scale = __i__ + 1;

  check_overlays(&cases[__i__], (Overlay[]){{{120, 3, 170, 9}, 170 * scale, 9 * scale, .premultiplied = TRUE},
                                            {{101, 8, 31, 27}, 31 * scale, 27 * scale, .global_alpha = 0.7F},
                                            {{0}}});
}
GST_END_TEST

GST_START_TEST(an_ordinary_ratio_takes_one_kernel_and_hardly_any_memory)
{
  static const struct {
    const char *in, *out;
    int width, height;
  } cases[] = {{"BGRx", "NV12", 320, 180},
               {"BGRx", "NV12", 1920, 1080},
               {"AYUV", "A420/bt709/jpeg", 854, 480},
               {"P010_10LE/bt2100-pq", "NV12/bt709/cosited", 640, 360}};

  act_discrete();
  g_autoptr(Rig) rig = rig_new(SCALED " max-in-flight=1 pinned-memory=false add-borders=false");
  rig_set_caps(rig, make_caps(cases[__i__].in, 1280, 720, NULL),
               make_caps(cases[__i__].out, cases[__i__].width, cases[__i__].height, NULL));
  picture_free(rig_convert(rig, frame_new(&rig->in, NULL)));
  guint launches = faulty_calls("clEnqueueNDRangeKernel");
  picture_free(rig_convert(rig, frame_new(&rig->in, NULL)));
  fail_unless_equals_uint64(faulty_calls("clEnqueueNDRangeKernel") - launches, 1);
  fail_unless_equals_uint64(faulty_calls("clBuildProgram"), 1);
  fail_unless(faulty_live_buffer_bytes() <= (rig->in.size + rig->out.size) * 6 / 5, "%zu bytes",
              faulty_live_buffer_bytes());
}
GST_END_TEST

GST_START_TEST(a_format_without_a_layout_goes_through_the_device)
{
  g_autoptr(Rig) there = rig_start(KERNELS, "BGRx", "NV12_4L4", 70, 18),
                 back = rig_start(KERNELS, "NV12_4L4", "NV12", 70, 18);
  g_autoptr(Picture) noise = picture_noise(&there->in, 1),
                     wanted = reference_convert(noise, &there->in, &back->out, NULL);
  g_autoptr(Picture) got =
      rig_convert(back, gst_harness_push_and_pull(there->harness, frame_of(noise, &there->in, NULL)));

  fail_unless(picture_distance(got, wanted) <= TOLERANCE);
  fail_unless(rig_messages(there, GST_MESSAGE_WARNING) == 0 && element_says(back->element, "backend", "opencl"));
}
GST_END_TEST

GST_START_TEST(options_that_the_kernels_lack_fall_back_with_a_warning)
{
  static const char *const options[][2] = {{"dither=floyd-steinberg", "dither"},
                                           {"dither-quantization=4 n-threads=2", "dither-quantization"},
                                           {"chroma-resampler=cubic", "chroma-resampler"},
                                           {"gamma-mode=remap", "logarithmic"}};

  for (gsize i = 0; i < G_N_ELEMENTS(options); i++) {
    g_autofree char *launch = g_strconcat("clcsc ", options[i][0], NULL);
    g_autoptr(Rig) rig = rig_start(launch, "P010_10LE/2:6:9:7", "Y444/bt709", 64, 16);
    rig_push_frames(rig, 0, 2);
    rig_drain(rig);
    fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 2);
    rig_expect_complaint(rig, GST_MESSAGE_WARNING, options[i][1]);
  }
}
GST_END_TEST

void add_programs_tests(TCase *tests)
{
  tcase_add_loop_test(tests, the_kernel_that_converts_matches_the_reference, 0, G_N_ELEMENTS(conversions));
  tcase_add_loop_test(tests, the_scaler_matches_the_reference, 0, G_N_ELEMENTS(reductions));
  tcase_add_test(tests, long_filters_and_the_other_order_of_axes_match_the_reference);
  tcase_add_test(tests, floats_between_two_passes_match_the_reference);
  tcase_add_test(tests, grey_is_scaled_in_operations_that_need_colour);
  tcase_add_loop_test(tests, the_turn_matches_the_reference, 0, G_N_ELEMENTS(turned));
  tcase_add_loop_test(tests, demosaicing_and_luts_match_the_reference, 0, G_N_ELEMENTS(graded));
  tcase_add_loop_test(tests, the_deinterlacer_matches_the_reference_in_bytes_and_in_words, 0, 2);
  tcase_add_loop_test(tests, overlays_match_the_reference_after_either_kernel, 0, 2);
  tcase_add_loop_test(tests, an_ordinary_ratio_takes_one_kernel_and_hardly_any_memory, 0, 4);
  tcase_add_test(tests, a_format_without_a_layout_goes_through_the_device);
  tcase_add_test(tests, options_that_the_kernels_lack_fall_back_with_a_warning);
}
