/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A second OpenCL compiler gives the same bits as the back end in C. CLCSC_SECOND_PLATFORM replaces rusticl. */
#include "suites.h"

#include "support/fields.h"
#include "support/overlays.h"
#include "support/tensor-rig.h"

#define PLAIN "clcsc"
#define SCALED "clcscscale add-borders=false method=lanczos"

static const Case cases[] = {
    {PLAIN, "BGRx", "NV12/bt709/mpeg2", 171, 11},
    {PLAIN, "NV12/bt601/jpeg", "BGRx", 171, 11},
    {PLAIN, "I420/bt709/mpeg2", "RGB", 171, 11},
    {PLAIN, "BGRx", "NV12/bt709/mpeg2", 171, 12, .more_caps = "interlace-mode=interleaved"},
    {PLAIN, "P016_LE/2:6:5:1/cosited", "UYVY/bt709/jpeg", 171, 11, .tolerance = 1},
    {PLAIN " dither=none", "v210", "RGB16", 171, 5},
    {SCALED, "BGRx", "NV12", 171, 150, 83, 2, .recipe = {"lanczos"}},
    {SCALED, "NV12", "RGBP", 1500, 11, 40, 23, .recipe = {"lanczos"}},
    {SCALED, "BGRx", "NV12", 700, 24, 330, 14, .recipe = {"lanczos"}},
    {SCALED, "NV12", "RGBP", 500, 6, 14, 300, .recipe = {"lanczos"}},
    {SCALED, "NV12/bt709/mpeg2", "BGRx", 52, 172, 172, 52,
     .recipe = {"lanczos", .direction = GST_VIDEO_ORIENTATION_90L}},
    {"clcscbayer", "gbrg", "NV12/bt709/mpeg2", 171, 11},
    {PLAIN, "RGBx", "RGBx", 171, 11, .recipe.grading = &(Grading){.lut = {9, 5}}},
};

static char *on_second_platform(const char *launch)
{
  const char *second = g_getenv("CLCSC_SECOND_PLATFORM");

  g_setenv("RUSTICL_ENABLE", "llvmpipe", TRUE);
  return g_strdup_printf("%s fallback=false platform=\"%s\"", launch, second ? second : "rusticl");
}

GST_START_TEST(all_devices_give_the_same_bits)
{
  Case c = cases[__i__];
  g_autofree char *launch = on_second_platform(c.launch);

  c.launch = launch;
  check_case(&c);
}
GST_END_TEST

GST_START_TEST(and_the_same_tensors)
{
  g_autofree char *properties = on_second_platform("");

  check_tensor_case(&(TensorCase){properties,
                                  "NV12",
                                  171,
                                  50,
                                  {33, 21, "nhwc", .type = "float16", .is_normalised = TRUE},
                                  {"lanczos"},
                                  .n_objects = 7 * __i__});
}
GST_END_TEST

GST_START_TEST(and_the_same_missing_rows)
{
  g_autofree char *launch = on_second_platform("clcscscale");

  check_deinterlacing(launch, __i__ ? "GRAY16_LE" : "I420", 171, 12, TOP_FIRST, NULL);
}
GST_END_TEST

GST_START_TEST(and_the_same_overlays)
{
  g_autofree char *launch = on_second_platform(PLAIN);

  check_overlays(&(Case){launch, "BGRx", "NV12/bt709/mpeg2", 171, 11}, (Overlay[]){{{7, 3, 131, 5}}, {{0}}});
}
GST_END_TEST

void add_compilers_tests(TCase *tests)
{
  tcase_add_loop_test(tests, all_devices_give_the_same_bits, 0, G_N_ELEMENTS(cases));
  tcase_add_loop_test(tests, and_the_same_tensors, 0, 2);
  tcase_add_loop_test(tests, and_the_same_missing_rows, 0, 2);
  tcase_add_test(tests, and_the_same_overlays);
}
