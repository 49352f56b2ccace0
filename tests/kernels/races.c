/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Small frames that reach every part of the kernels, for running under Oclgrind. */
#include "suites.h"

#include "support/fields.h"
#include "support/hdr.h"
#include "support/overlays.h"
#include "support/tensor-rig.h"

#define SCALED SCALING_KERNELS " add-borders=false method=lanczos"

static const Case cases[] = {
    {KERNELS, "BGRx", "NV12/bt709/mpeg2", 45, 5},
    {KERNELS, "I420", "RGB", 61, 5},
    {KERNELS, "BGRx", "NV12", 45, 6, .more_caps = "interlace-mode=interleaved"},
    {KERNELS, "YUY2", "I420", 69, 3},
    {KERNELS " dither=none", "v210", "I420", 101, 3},
    {SCALED, "NV12", "RGBP", 45, 9, 37, 35, .recipe = {"lanczos", .source = {1, 1, 43, 7}}},
    {SCALED, "BGRx", "NV12", 45, 9, 21, 5, .recipe = {"lanczos"}},
    {SCALED, "BGRx", "NV12", 300, 10, 150, 12, .recipe = {"lanczos"}}, /* several tiles and work-groups */
    {SCALED, "BGRx", "NV12", 300, 4, 6, 4, .recipe = {"lanczos"}},     /* a long filter */
    {SCALED, "NV12", "RGBP", 90, 2, 3, 60, .recipe = {"lanczos"}},     /* the horizontal filter first */
    {SCALED, "NV12", "RGBP", 45, 19, 19, 45, .recipe = {"lanczos", .direction = GST_VIDEO_ORIENTATION_UR_LL}},
    {SCALED, "YUY2", "RGBP", 40, 16, 16, 40, .recipe = {"lanczos", .direction = GST_VIDEO_ORIENTATION_90L}},
    {SCALED " hdr-tone-mapping=true dither=none", "P010_10LE/bt2100-pq", "NV12/bt709", 21, 5, 45, 9,
     .recipe = {"lanczos", .maps_hdr = TRUE, .primaries = bt2020_to_bt709}, .tolerance = 1}, /* planes of floats */
    {BAYER_KERNELS, "grbg", "NV12/bt709/mpeg2", 53, 5},
    {SCALED, "RGBx", "RGBx", 45, 9, 21, 5, .recipe = {"lanczos", .grading = &(Grading){.lut = {3, 2}}}},
};

GST_START_TEST(the_kernels_stay_in_their_buffers_and_out_of_each_others_way)
{
  Case c = cases[__i__];

  c.in_storage = c.out_storage = (Storage){.guarded = TRUE, .memory_per_plane = TRUE};
  check_case(&c);
}
GST_END_TEST

static const TensorCase tensor_cases[] = {
    {NULL, "NV12", 45, 9, {37, 5, "nhwc"}},
    {NULL, "NV12", 21, 13, {5, 3, .type = "float16"}, {"catrom", .direction = GST_VIDEO_ORIENTATION_UR_LL}, 4},
};

GST_START_TEST(so_do_those_that_write_tensors)
{
  TensorCase c = tensor_cases[__i__];

  c.storage = (Storage){.guarded = TRUE, .memory_per_plane = TRUE};
  check_tensor_case(&c);
}
GST_END_TEST

GST_START_TEST(so_does_the_deinterlacer)
{
  check_deinterlacing(NULL, __i__ ? "GRAY16_LE" : "I420", 21, 6, __i__ ? ALTERNATE : BOTTOM_FIRST,
                      &(Storage){.guarded = TRUE, .memory_per_plane = TRUE});
}
GST_END_TEST

GST_START_TEST(so_do_those_that_lay_overlays)
{
  int scale = __i__ + 1;

  check_overlays(&(Case){SCALING_KERNELS, "BGRx", "NV12/bt709/mpeg2", 21, 9, 21 * scale, 9 * scale,
                         .out_storage = {.guarded = TRUE, .memory_per_plane = TRUE}},
                 (Overlay[]){{{0, 0, 5, 2}, 5 * scale, 2 * scale}, {{12, 6, 9, 3}, 9 * scale, 3 * scale}, {{0}}});
}
GST_END_TEST

void add_races_tests(TCase *tests)
{
  tcase_add_loop_test(tests, the_kernels_stay_in_their_buffers_and_out_of_each_others_way, 0, G_N_ELEMENTS(cases));
  tcase_add_loop_test(tests, so_do_those_that_write_tensors, 0, G_N_ELEMENTS(tensor_cases));
  tcase_add_loop_test(tests, so_does_the_deinterlacer, 0, 2);
  tcase_add_loop_test(tests, so_do_those_that_lay_overlays, 0, 2);
}
