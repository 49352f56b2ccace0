/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values of levels, gains, the matrix, LUTs and the balance. */
#include "suites.h"

#include "support/hdr.h"
#include "support/overlays.h"
#include "support/tensor-rig.h"

#define EXACT KERNELS " dither=none"
#define SCALED SCALING_KERNELS " dither=none add-borders=false"
#define MIX .gains = {1.3, 0.9, 1.6}, .matrix = {1.2, -0.3, 0.1, -0.1, 0.9, 0.2, 0.05, -0.45, 1.4}
#define BALANCE .brightness = 0.07, .more_contrast = -0.2, .hue = 0.3, .more_saturation = 0.4

static const Grading levels = {.black = 20, .white = 200}, ten_bits = {.white = 1023}, only_black = {.black = 40};
static const Grading gains = {.gains = {1.9, 1, 0.6}}, mix = {MIX}, balance = {BALANCE};
static const Grading all = {.black = 9, .white = 240, MIX, BALANCE};
static const Grading extreme = {.brightness = -1, .more_contrast = 1, .hue = -1, .more_saturation = 1};
static const Grading nothing_left = {.brightness = 0.25, .more_contrast = -1, .more_saturation = -1};

static const Case matrices[] = {
    {EXACT, "RGB", "RGB", .recipe.grading = &levels},
    {EXACT, "GRAY16_LE", "GRAY8", .recipe.grading = &ten_bits},
    {EXACT, "GRAY16_BE", "NV12", .recipe.grading = &ten_bits},
    {EXACT, "BGRx/2:1:7:1", "NV12", .recipe.grading = &only_black},
    {EXACT, "GRAY8", "BGRx", .recipe.grading = &gains},
    {EXACT, "BGRA", "ARGB64", .recipe.grading = &mix},
    {EXACT, "NV12/bt709/mpeg2", "NV12/bt709/mpeg2", .recipe.grading = &mix},
    {EXACT, "NV12", "BGRx", .recipe.grading = &gains},
    /* Chroma stays on its grid. */
    {EXACT, "I420/bt709/mpeg2", "I420/bt709/mpeg2", .recipe.grading = &balance},
    {EXACT, "YUY2/1:4:7:1/jpeg", "P010_10LE/bt709/jpeg", .recipe.grading = &balance},
    {EXACT, "NV12", "NV12", .recipe.grading = &nothing_left},
    {EXACT, "GRAY8", "GRAY8", .recipe.grading = &balance},
    {EXACT, "NV12/bt601", "BGRx", .recipe.grading = &balance},
    {EXACT, "RGBA", "RGBA", .recipe.grading = &extreme},
    {EXACT, "BGRx", "NV12/bt601", .recipe.grading = &all},
    {EXACT, "BGRA", "BGRx", .recipe = {.background = 0xff3080c0, .grading = &all}},
    {SCALED, "BGRx", "NV12", .out_width = 40, 6, .recipe.grading = &all},
    {SCALED, "NV12", "I420", .out_width = 100, 20, .recipe.grading = &balance},
    {SCALED, "NV12", "I420", .out_width = 40, 6, .recipe.grading = &mix},
    {SCALING_KERNELS, "BGRx", "BGRx", .out_width = 72, 20, "pixel-aspect-ratio=1/1",
     .recipe = {.target = {0, 5, 72, 10}, .border = 0xff000000, .grading = &all}},
    /* The correction comes before light, and the balance after it. */
    {EXACT, "RGB/1:1:1:1", "RGB/sRGB", .recipe = {.maps_gamut = TRUE, .grading = &all}, .tolerance = 1},
    {EXACT, "P010_10LE/bt2100-pq", "NV12/bt709", .tolerance = 1.5,
     .recipe = {.maps_hdr = TRUE, .primaries = bt2020_to_bt709, .grading = &balance}},
    {SCALED " gamma-mode=remap", "RGB", "RGB", .out_width = 40, 6, .tolerance = 1,
     .recipe = {.remaps_gamma = TRUE, .grading = &all}},
    /* GstVideoConverter has none of them. */
    {"clcsc dither-quantization=2", "RGB", "RGB", .recipe.grading = &all, .tolerance = 3},
};

GST_START_TEST(levels_gains_the_matrix_and_the_balance_match_the_reference)
{
  Case c = matrices[__i__];

  c.width = 72;
  c.height = 10;
  check_case(&c);
}
GST_END_TEST

#define DOMAIN .least = {-0.1, 0.2, 0}, .most = {1.2, 0.7, 1}

static const Grading luts[] = {
    {.lut.cube = 2},
    {.lut.cube = 33},
    {.lut = {.cube = 5, DOMAIN}},
    {.lut.curves = 2},
    {.lut.curves = 4096},
    {.lut = {.curves = 17, DOMAIN}},
    {.lut = {17, 9, DOMAIN}},
    {MIX, .lut.cube = 17, BALANCE},
    {.lut = {65536, 129}},
};

/* The last has the largest sizes. */
GST_START_TEST(each_kind_of_lut_matches_the_reference)
{
  check_case(&(Case){EXACT, "ARGB64", "ARGB64", 211, 19, .recipe.grading = &luts[__i__]});
}
GST_END_TEST

static const Case through_luts[] = {
    {EXACT, "P010_10LE", "NV12", 71, 11},
    {EXACT, "P010_10LE/bt2100-hlg", "NV12/bt709", 71, 11}, /* in the place of tone mapping */
    {EXACT, "GRAY8", "RGB", 71, 11},
    {EXACT, "NV12", "NV12", 71, 12, .more_caps = "interlace-mode=interleaved"},
    {SCALED, "I420_10LE", "I420", 131, 38, 77, 22},
    {SCALED, "I420_10LE", "I420", 45, 17, 131, 37},
    {SCALED " gamma-mode=remap", "RGB", "RGB", 131, 38, 77, 22, .recipe.remaps_gamma = TRUE},
    {BAYER_KERNELS " dither=none", "rggb12le", "NV12", 71, 11},
};

GST_START_TEST(a_lut_has_its_place_among_the_other_steps)
{
  Case c = through_luts[__i__];

  c.recipe.grading = &(Grading){.lut = {9, 17}, .hue = 0.1};
  check_case(&c);
}
GST_END_TEST

GST_START_TEST(tensors_and_their_objects_are_graded)
{
  check_tensor_case(
      &(TensorCase){NULL, "NV12", 90, 50, {24, 24}, {.grading = __i__ < 2 ? &balance : &luts[1]}, __i__ % 2 * 6});
}
GST_END_TEST

GST_START_TEST(overlays_are_not_graded)
{
  check_overlays(&(Case){EXACT, "BGRx", "NV12/bt709/mpeg2", 71, 11, .recipe.grading = __i__ ? &luts[7] : &all},
                 (Overlay[]){{{7, 3, 31, 5}}, {{0}}});
}
GST_END_TEST

void add_grading_tests(TCase *tests)
{
  tcase_add_loop_test(tests, levels_gains_the_matrix_and_the_balance_match_the_reference, 0, G_N_ELEMENTS(matrices));
  tcase_add_loop_test(tests, each_kind_of_lut_matches_the_reference, 0, G_N_ELEMENTS(luts));
  tcase_add_loop_test(tests, a_lut_has_its_place_among_the_other_steps, 0, G_N_ELEMENTS(through_luts));
  tcase_add_loop_test(tests, tensors_and_their_objects_are_graded, 0, 4);
  tcase_add_loop_test(tests, overlays_are_not_graded, 0, 2);
}
