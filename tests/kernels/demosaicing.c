/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values of demosaicing. */
#include "suites.h"

#include "support/demosaic.h"

#define EXACT BAYER_KERNELS " dither=none"

static const char *const patterns[] = {"bggr", "grbg", "gbrg", "rggb"};
static const char *const words[] = {"", "10le", "10be", "12le", "12be", "14le", "14be", "16le", "16be"};

GST_START_TEST(every_pattern_depth_and_byte_order_matches_the_reference_however_it_is_stored)
{
  static const char *const outputs[] = {"NV12/bt709/mpeg2",   "RGBA64_LE", "v210",
                                        "I420/bt601/cosited", "RGB",       "YUV9/bt709/cosited",
                                        "YUY2/bt601/jpeg",    "GRAY16_BE", "P010_10LE/bt709/jpeg"};
  static const int sizes[][2] = {{2, 2}, {3, 3}, {5, 2}, {2, 7}, {64, 16}, {211, 11}, {146, 53}};
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)__i__);
  KEEP_DEVICE_OPEN;

  for (guint32 i = 0; i < G_N_ELEMENTS(patterns) * G_N_ELEMENTS(sizes); i++) {
    g_autofree char *format = g_strconcat(patterns[i % 4], words[__i__], NULL);
    check_case(&(Case){EXACT, format, outputs[__i__], sizes[i / 4][0], sizes[i / 4][1],
                       .in_storage = i % 3 ? random_storage(random) : (Storage){0},
                       .out_storage = random_storage(random), .seed = i});
  }
}
GST_END_TEST

GST_START_TEST(a_crop_at_any_offset_keeps_its_colours)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  KEEP_DEVICE_OPEN;

  for (int i = 0; i < 32; i++) {
    GstVideoRectangle crop = {i % 4, i / 4 % 4, g_rand_int_range(random, 2, 90), g_rand_int_range(random, 2, 14)};
    check_case(&(Case){EXACT " add-borders=false", i < 16 ? "grbg" : "bggr12le", "NV12/bt709/mpeg2", 94, 17, crop.w,
                       crop.h, .in_storage = random_storage(random), .recipe.source = crop,
                       .crops_by_properties = i % 3 == 0});
  }
}
GST_END_TEST

static const Grading camera = {
    .black = 200, .white = 4000, .gains = {1.9, 1, 1.6}, .matrix = {1.6, -0.4, -0.2, -0.3, 1.5, -0.2, 0, -0.6, 1.6}};

static const Case conversions[] = {
    {EXACT " add-borders=false", "gbrg", "NV12", 131, 38, 77, 22, .recipe.source = {1, 3, 128, 33}},
    {EXACT " add-borders=false method=lanczos", "rggb10le", "BGRx", 45, 17, 131, 37, .recipe = {"lanczos"}},
    {EXACT, "bggr", "I420", 38, 21, 21, 38, .recipe.direction = GST_VIDEO_ORIENTATION_90R},
    {EXACT, "grbg", "RGB", 38, 21, .recipe.direction = GST_VIDEO_ORIENTATION_HORIZ},
    {EXACT, "rggb", "NV12", 40, 20, 40, 36, "pixel-aspect-ratio=1/1",
     .recipe = {.target = {0, 8, 40, 20}, .border = 0xff000000}},
    {EXACT, "rggb12le", "RGB", 71, 9, .recipe.grading = &camera},
    {EXACT, "rggb12le/1:1:1:1", "NV12/bt709", 71, 9, .recipe = {.maps_gamut = TRUE, .grading = &camera},
     .tolerance = 1},
    {EXACT " add-borders=false", "rggb12le/1:1:1:1", "RGB/sRGB", 71, 19, 40, 10,
     .recipe = {.maps_gamut = TRUE, .grading = &camera}, .tolerance = 1},
    {BAYER_KERNELS, "gbrg12be", "NV12", 71, 9, .tolerance = TOLERANCE + 0.5},
    {"clcscbayer dither=floyd-steinberg", "gbrg12le", "RGB", 71, 9, .tolerance = 2},
};

GST_START_TEST(the_picture_goes_on_through_all_that_clcscscale_does)
{
  check_case(&conversions[__i__]);
}
GST_END_TEST

/* Returns how far the output is from `picture`, which is in 12 bits: everywhere, or only in the samples that were
 * measured. */
static double distance_after_camera(const Picture *picture, const char *pattern, gboolean only_measured)
{
  g_autofree char *format = g_strconcat(pattern, "12le", NULL);
  g_autoptr(Rig) rig = rig_start(EXACT, format, "GBR_12LE", picture->c->width, picture->c->height);
  g_autoptr(Picture) mosaic = mosaic_of(picture, &rig->in), got = rig_convert(rig, frame_of(mosaic, &rig->in, NULL));
  g_autoptr(Picture) measured = mosaic_of(got, &rig->in);

  return only_measured ? picture_distance(measured, mosaic) : picture_distance(got, picture);
}

/* These hold for any good method, and so owe nothing to the reference. */
GST_START_TEST(samples_keep_their_values_and_flat_colours_and_grey_stripes_come_out_as_they_are)
{
  g_autoptr(GstCaps) caps = make_caps("GBR_12LE", 37, 23, NULL);
  GstVideoInfo info = info_of(caps);
  g_autoptr(Picture) noise = picture_noise(&info, 1), flat = picture_solid(&info, (double[]){4095, 7, 1900, 0});
  g_autoptr(Picture) across = picture_new(&info), down = picture_new(&info);
  KEEP_DEVICE_OPEN;

  for (int i = 0; i < 3 * info.width * info.height; i++) {
    int c = i % 3, x = i / 3 % info.width, y = i / 3 / info.width;
    *plane_at(&across->c[c], x, y) = y % 7 < 3 ? 4000 - 90 * y : 11 * y * y % 900;
    *plane_at(&down->c[c], x, y) = x % 7 < 3 ? 4000 - 90 * x : 11 * x * x % 900;
  }
  fail_unless_equals_float(distance_after_camera(noise, patterns[__i__], TRUE), 0);
  fail_unless_equals_float(distance_after_camera(flat, patterns[__i__], FALSE), 0);
  fail_unless_equals_float(distance_after_camera(across, patterns[__i__], FALSE), 0);
  fail_unless_equals_float(distance_after_camera(down, patterns[__i__], FALSE), 0);
}
GST_END_TEST

void add_demosaicing_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_pattern_depth_and_byte_order_matches_the_reference_however_it_is_stored, 0,
                      G_N_ELEMENTS(words));
  tcase_add_test(tests, a_crop_at_any_offset_keeps_its_colours);
  tcase_add_loop_test(tests, the_picture_goes_on_through_all_that_clcscscale_does, 0, G_N_ELEMENTS(conversions));
  tcase_add_loop_test(tests, samples_keep_their_values_and_flat_colours_and_grey_stripes_come_out_as_they_are, 0,
                      G_N_ELEMENTS(patterns));
}
