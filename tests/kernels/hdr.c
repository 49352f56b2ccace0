/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values of tone mapping, and of scaling in linear light. */
#include "suites.h"

#include "support/graph.h"
#include "support/hdr.h"
#include <math.h>

#define MAPPING KERNELS " dither=none"
#define SCALED_MAPPING SCALING_KERNELS " dither=none"
#define PQ "/bt2100-pq"
#define HLG "/bt2100-hlg"
#define RGB_PQ "/1:1:14:7"
#define RGB_HLG "/1:1:15:7"

static GstVideoInfo info_named(const char *format, int width, int height)
{
  g_autoptr(GstCaps) caps = make_caps(format, width, height, NULL);

  return info_of(caps);
}

static void map_pixel(const char *from, const char *to, double peak, double v[3])
{
  GstVideoInfo in = info_named(from, 2, 2), out = info_named(to, 2, 2);

  hdr_to_light(&in, 203, v);
  hdr_tone_curve(&in, &out, peak, 203, v);
  hdr_from_light(&out, 203, v);
}

/* The greys are libplacebo 7.360's, as 8-bit luma in limited range, and the rest is colour-science's. */
GST_START_TEST(the_reference_agrees_with_libplacebo_and_colour_science)
{
  static const double light[] = {1, 26, 100, 203, 400, 1000};
  static const double luma[2][6] = {{39.9, 109.0, 169.7, 200.3, 222.8, 235}, {39.9, 104.1, 149.0, 173.8, 196.0, 220.1}};
  double to_pq[] = {1, 1, 1}, to_hlg[] = {1, 1, 1}, colour[] = {0.75, 0.5, 0.25};

  for (int i = 0; i < 12; i++) {
    double v[] = {pq_of(light[i % 6]), pq_of(light[i % 6]), pq_of(light[i % 6])};
    map_pixel("RGB" RGB_PQ, "RGB/sRGB", i < 6 ? 1000 : 4000, v);
    fail_unless(fabs(16 + 219 * v[0] - luma[i / 6][i % 6]) < 0.06, "%g cd/m2 gives %g", light[i % 6], 16 + 219 * v[0]);
  }
  map_pixel("RGB/sRGB", "RGB" RGB_PQ, 0, to_pq);
  map_pixel("RGB/sRGB", "RGB" RGB_HLG, 0, to_hlg);
  map_pixel("RGB" RGB_HLG, "RGB" RGB_PQ, 0, colour);
  fail_unless(fabs(to_pq[0] - 0.5807) < 6e-5 && fabs(to_hlg[0] - 0.7499) < 6e-5);
  fail_unless(fabs(colour[0] - 0.5655) < 6e-5 && fabs(colour[1] - 0.4497) < 6e-5 && fabs(colour[2] - 0.3257) < 6e-5);
}
GST_END_TEST

/* 1 code value at 8 bits, and 1/512 of the range above that. */
static double bound_of(const char *format)
{
  GstVideoInfo info = info_named(format, 2, 2);

  return MAX(1, max_code(&info, 0) / 512);
}

static const struct {
  const char *in, *out;
  const double (*primaries)[3];
} directions[] = {
    {"P010_10LE" PQ, "NV12/bt709", bt2020_to_bt709},
    {"I420_10LE" HLG, "BGRx/sRGB", bt2020_to_bt709},
    {"RGBA/sRGB", "A420_10LE" PQ, bt709_to_bt2020},
    {"NV12/bt709", "Y410" HLG, bt709_to_bt2020},
    {"Y410" PQ, "RGBA64_LE" RGB_HLG},
    {"RGB10A2_LE" RGB_HLG, "I422_12LE" PQ},
    {"Y444_12LE" PQ, "GBR_12LE/1:1:1:1", bt2020_to_bt709},
    {"P010_10LE" PQ, "P010_10LE/2:3:14:1", bt2020_to_bt709},
};

/* Noise has every code, in range or not. */
GST_START_TEST(every_direction_is_within_the_bound)
{
  /* The last but one puts the knee at zero. */
  static const double peaks[] = {0, 100, 203.5, 4000, 10000, 10000, 0}, whites[] = {203, 203, 203, 203, 203, 50, 1000};
  KEEP_DEVICE_OPEN;

  for (guint i = 0; i < G_N_ELEMENTS(peaks); i++) {
    g_autofree char *launch = g_strdup_printf(MAPPING " hdr-peak=%g sdr-white=%g", peaks[i], whites[i]);
    check_case(&(Case){
        launch, directions[__i__].in, directions[__i__].out, 131, i == 1 ? 16 : 15,
        .more_caps = i == 1 ? "interlace-mode=interleaved" : NULL,
        .recipe = {.maps_hdr = TRUE, .peak = peaks[i], .white = whites[i], .primaries = directions[__i__].primaries},
        .tolerance = bound_of(directions[__i__].out), .seed = i});
  }
}
GST_END_TEST

/* All 1024 codes, which go below black and beyond the peak. */
GST_START_TEST(greys_stay_grey_and_a_ramp_never_falls)
{
  static const char *const pairs[][2] = {{PQ, "/bt709"}, {HLG, "/bt709"}, {PQ, HLG},
                                         {HLG, PQ},      {"/bt709", PQ},  {"/bt709", HLG}};
  g_autofree char *in = g_strconcat("Y444_10LE", pairs[__i__][0], NULL),
                  *out = g_strconcat("Y444_10LE", pairs[__i__][1], NULL);
  g_autoptr(Rig) rig = rig_start(MAPPING, in, out, 1024, 2);
  g_autoptr(Picture) ramp = picture_solid(&rig->in, (double[4]){0, 512, 512});

  for (int i = 0; i < 2048; i++)
    ramp->c[0].at[i] = i % 1024;
  g_autoptr(Picture) got = rig_convert(rig, frame_of(ramp, &rig->in, NULL));
  const double *luma = got->c[0].at;
  for (int x = 0; x < 1024; x++)
    fail_unless(got->c[1].at[x] == 512 && got->c[2].at[x] == 512 && luma[x] >= luma[MAX(x - 1, 0)], "code %d", x);
  fail_unless(luma[0] == 64 && luma[64] == 64 && luma[1023] == luma[940] && luma[940] > 500 && luma[940] <= 940);
  fail_unless(__i__ > 2 || luma[940] == 940);
}
GST_END_TEST

GST_START_TEST(the_rational_functions_keep_to_the_standards)
{
  GstVideoInfo pq = info_named("RGBA64_LE" RGB_PQ, 2, 2), linear = info_named("RGBA64_LE/1:1:1:7", 2, 2);
  GstClcscOptions options = {.alpha_value = 1, .sdr_white = 203, .hdr_peak = 1};
  GstVideoInfo sdr = info_named("RGBA64_LE/1:1:5:7", 2, 2);
  g_autoptr(GstClcscGraph) to_sdr = graph_between(&pq, &sdr, &options),
                           decoding = graph_between(&pq, &linear, &options),
                           encoding = graph_between(&linear, &pq, &options);

  for (int code = 0; code <= G_MAXUINT16; code++) {
    gfloat light[4] = {(gfloat)code}, signal[4] = {(gfloat)code}, shown[4] = {(gfloat)code};
    double exact = MIN(light_of_pq(code / 65535.0) / 203, 1);
    convert_pixel(to_sdr, shown);
    convert_pixel(decoding, light);
    convert_pixel(encoding, signal);
    if (!(fabs(light[0] - 65535 * exact) < 2 && fabs(shown[0] - 65535 * pow(exact, 1 / 2.4)) < 8 &&
          fabs(signal[0] - 65535 * pq_of(203 * code / 65535.0)) < 3))
      fail("code %d gives %f, %f and %f", code, light[0], shown[0], signal[0]);
  }
}
GST_END_TEST

/* Smaller, larger, cropped, turned at an odd size, between borders, in fields, and with the axes in the other order. */
GST_START_TEST(scaling_comes_first_or_last_or_in_linear_light)
{
  gboolean remaps = __i__ % 2;
  static const Case cases[] = {
      {"", .width = 131, 37, 77, 21},
      {"", .width = 45, 17, 130, 36},
      {"", .width = 90, 30, 41, 19, .recipe = {.source = {3, 5, 41, 19}}},
      {"", .width = 90, 30, 70, 40, .recipe = {.source = {3, 5, 41, 19}, .direction = GST_VIDEO_ORIENTATION_HORIZ}},
      {"true", .width = 32, 32, 80, 40, "pixel-aspect-ratio=1/1",
       .recipe = {.target = {20, 0, 40, 40}, .border = 0xff000000}},
      {"true", .width = 128, 64, 48, 48, "pixel-aspect-ratio=1/1",
       .recipe = {.target = {0, 12, 48, 24}, .border = 0xff000000}},
      {"", .width = 40, 16, 66, 24, "interlace-mode=interleaved"},
      {"", .width = 300, 4, 8, 200},
  };
  KEEP_DEVICE_OPEN;

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    Case c = cases[i];
    g_autofree char *launch = g_strdup_printf(SCALED_MAPPING " gamma-mode=%s add-borders=%s method=bilinear2",
                                              remaps ? "remap" : "none", *c.launch ? c.launch : "false");
    c.launch = launch;
    c.in = __i__ < 2 ? "P010_10LE" PQ "/mpeg2" : "A420_10LE" HLG "/jpeg";
    c.out = __i__ < 2 ? "NV12/bt709/mpeg2" : "RGBA/sRGB";
    c.recipe.method = "bilinear2";
    c.recipe.maps_hdr = TRUE;
    c.recipe.remaps_gamma = remaps;
    c.recipe.primaries = bt2020_to_bt709;
    c.tolerance = 1;
    c.seed = i;
    c.in_storage = c.out_storage = (Storage){.guarded = TRUE};
    check_case(&c);
  }
}
GST_END_TEST

GST_START_TEST(halved_checkers_are_188_in_linear_light)
{
  g_autoptr(Rig) rig = rig_new(SCALING_KERNELS " gamma-mode=remap method=bilinear");

  rig_set_caps(rig, make_caps("RGBA/sRGB", 64, 16, NULL), make_caps("RGBA/sRGB", 32, 8, NULL));
  g_autoptr(Picture) checkers = picture_new(&rig->in), grey = picture_solid(&rig->out, (double[4]){188, 188, 188, 0});
  for (int i = 0; i < 3 * 64 * 16; i++)
    checkers->c[i % 3].at[i / 3] = (i / 3 + i / 3 / 64) % 2 * 255;
  g_autoptr(Picture) got = rig_convert(rig, frame_of(checkers, &rig->in, NULL));
  fail_unless(picture_distance(got, grey) == 0, "they are %g", got->c[0].at[0]);
}
GST_END_TEST

GST_START_TEST(any_format_and_any_dither_is_mapped_too)
{
  static const char *const ways[][3] = {{"NV12_10BE_8L128" PQ, "I420_10LE/bt709", "none"},
                                        {"NV12_10LE40" PQ, "I420_10LE/bt709", "none"},
                                        {"I420_10LE" PQ, "Y444/bt709", "floyd-steinberg"}};
  g_autofree char *launch = g_strconcat("clcsc dither=", ways[__i__][2], NULL);
  g_autoptr(Rig) packer = rig_start("videoconvert dither=none", "I420_10LE" PQ, ways[__i__][0], 128, 128);
  g_autoptr(Rig) rig = rig_start(launch, ways[__i__][0], ways[__i__][1], 128, 128);
  g_autoptr(Picture) noise = picture_noise(&packer->in, 1);
  g_autoptr(Picture) got =
      rig_convert(rig, gst_harness_push_and_pull(packer->harness, frame_of(noise, &packer->in, NULL)));
  g_autoptr(Picture) wanted =
      reference_convert(noise, &packer->in, &rig->out, &(Recipe){.maps_hdr = TRUE, .primaries = bt2020_to_bt709});

  fail_unless(picture_distance(got, wanted) <= 2, "%s is off by %g", ways[__i__][0], picture_distance(got, wanted));
}
GST_END_TEST

/* With GstVideoConverter too, and around a picture that is HDR already. */
GST_START_TEST(borders_are_converted_like_an_sdr_picture)
{
  static const struct {
    const char *properties, *in, *out;
    guint32 colour;
  } cases[] = {{"", "BGRx/sRGB", "I420_10LE" PQ, 0xffffffff},
               {"", "I420_10LE" PQ, "I420_10LE" PQ, 0xffffffff},
               {"sdr-white=100", "BGRx/sRGB", "Y410" HLG, 0xffc83c32},
               {"", "BGRx/sRGB", "RGB/1:1:7:11", 0xffc83c32},
               {"dither=verterr", "Y444_16LE" PQ, "I420_10LE" PQ, 0xffc83c32}};

  hide_devices();
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    guint32 argb = cases[i].colour;
    g_autofree char *plain = g_strconcat("clcscscale ", cases[i].properties, NULL),
                    *bordered = g_strdup_printf("%s border-color=%u", plain, argb);
    g_autoptr(Rig) painter = rig_start(plain, "BGRx/sRGB", cases[i].out, 32, 16), rig = rig_new(bordered);
    g_autoptr(Picture) colour = picture_solid(&painter->in, (double[4]){argb >> 16 & 255, argb >> 8 & 255, argb & 255});
    g_autoptr(Picture) wanted = rig_convert(painter, frame_of(colour, &painter->in, NULL));

    rig_set_caps(rig, make_caps(cases[i].in, 16, 16, NULL), make_caps(cases[i].out, 32, 16, "pixel-aspect-ratio=1/1"));
    g_autoptr(Picture) got = rig_convert(rig, rig_frame(rig, 0));
    for (int c = 0; c < 3; c++)
      fail_unless(fabs(got->c[c].at[0] - wanted->c[c].at[0]) <= 1, "%s gives %g", bordered, got->c[c].at[0]);
    fail_unless(argb != 0xffffffff || got->c[0].at[0] == 573);
  }
}
GST_END_TEST

/* 60, 30 and 20 cd/m2 in BT.2020, from a file whose encoder was told nothing but the transfer function. */
GST_START_TEST(hdr_is_bt2020_unless_it_says_otherwise)
{
  g_autoptr(Rig) rig = rig_start(MAPPING, "Y444_10LE/0:0:14:0", "RGB/sRGB", 16, 4);

  rig->in = info_named("Y444_10LE" PQ, 16, 4);
  g_autoptr(Picture) colour = picture_solid(&rig->in, (double[4]){421, 488, 542}),
                     got = rig_convert(rig, frame_of(colour, &rig->in, NULL));
  Recipe recipe = {.maps_hdr = TRUE, .primaries = bt2020_to_bt709};
  fail_unless(reference_distance(got, colour, &rig->in, &rig->out, &recipe) <= 1, "red is %g", got->c[0].at[0]);
}
GST_END_TEST

void add_hdr_tests(TCase *tests)
{
  tcase_add_test(tests, the_reference_agrees_with_libplacebo_and_colour_science);
  tcase_add_loop_test(tests, every_direction_is_within_the_bound, 0, G_N_ELEMENTS(directions));
  tcase_add_loop_test(tests, greys_stay_grey_and_a_ramp_never_falls, 0, 6);
  tcase_add_test(tests, the_rational_functions_keep_to_the_standards);
  tcase_add_loop_test(tests, scaling_comes_first_or_last_or_in_linear_light, 0, suite_has_device() ? 3 : 4);
  tcase_add_test(tests, borders_are_converted_like_an_sdr_picture);
  tcase_add_test(tests, hdr_is_bt2020_unless_it_says_otherwise);
  tcase_add_test(tests, halved_checkers_are_188_in_linear_light);
  tcase_add_loop_test(tests, any_format_and_any_dither_is_mapped_too, 0, 3);
}
