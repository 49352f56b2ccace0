/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values of scaling that is weighted by alpha, and of a picture over a background. */
#include "suites.h"

#include "support/hdr.h"

#define SCALED SCALING_KERNELS " dither=none add-borders=false"

GST_START_TEST(hidden_colours_do_not_bleed_into_a_scaled_picture)
{
  static const Case cases[] = {
      {SCALED, .width = 131, 37, 77, 21},
      {SCALED " method=lanczos", .width = 45, 17, 130, 36, .recipe = {"lanczos"}},
      {SCALED, .width = 40, 16, 66, 24, "interlace-mode=interleaved"},
      /* Only the crop meta says that this one is scaled. */
      {SCALED " crop-to-fit=true", .width = 80, 40, 80, 40, .recipe = {.source = {3, 5, 40, 20}}},
      /* And that this one is not, so that its chroma stays as it is. */
      {SCALED, .width = 80, 40, 40, 20, .recipe = {.source = {4, 6, 40, 20}}},
  };
  static const char *const pairs[][2] = {{"RGBA", "BGRA"}, {"A420/bt709/mpeg2", "AV12/bt709/mpeg2"}};
  KEEP_DEVICE_OPEN;

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    Case c = cases[i];
    c.in = pairs[__i__][0];
    c.out = pairs[__i__][1];
    c.seed = i;
    check_case(&c);
  }
}
GST_END_TEST

GST_START_TEST(a_picture_is_laid_over_its_background)
{
  static const Case cases[] = {
      {KERNELS, "RGBA", "NV12/bt709/mpeg2", 171, 11, .recipe = {.background = 0xff3080c0}},
      {KERNELS, "A420", "BGRA", 171, 11, .recipe = {.background = 0x403080c0}},
      {KERNELS, "RGBA", "RGBA", 171, 11, .recipe = {.background = 0x01ffffff}},
      {SCALED, "RGBA", "NV12/bt709/mpeg2", 171, 31, 60, 20, .recipe = {.background = 0xff3080c0}},
      {SCALED, "RGBA", "NV12/bt709/mpeg2", 30, 11, 60, 20, .recipe = {.background = 0x803080c0}},
      {SCALED, "RGBA", "NV12/bt709/mpeg2", 71, 31, 60, 20, .crops_by_properties = TRUE,
       .recipe = {.source = {3, 5, 60, 20}, .background = 0xff3080c0}},
      {SCALED, "A420_10LE/bt2100-hlg", "BGRx/sRGB", 30, 12, 60, 20, .tolerance = 1,
       .recipe = {.background = 0xff3080c0, .maps_hdr = TRUE, .primaries = bt2020_to_bt709}},
  };
  KEEP_DEVICE_OPEN;

  /* The last ones take a compiler long, and add only to what the graph says. */
  for (gsize i = 0; i < G_N_ELEMENTS(cases) - (suite_has_device() ? 2 : 0); i++)
    check_case(&cases[i]);
}
GST_END_TEST

/* The second has an option that only GstVideoConverter has. */
GST_START_TEST(a_reduced_logo_has_no_dark_outline)
{
  g_autoptr(Rig) rig = rig_new(__i__ ? "clcscscale dither-quantization=2" : SCALED);

  rig_set_caps(rig, make_caps("RGBA", 64, 16, NULL), make_caps("BGRA", 32, 8, NULL));
  g_autoptr(Picture) logo = picture_new(&rig->in);
  for (int i = 0; i < 4 * 64 * 16; i++)
    logo->c[i % 4].at[i / 4] = i / 4 % 64 > 20 ? 255 : 0;
  g_autoptr(Picture) got = rig_convert(rig, frame_of(logo, &rig->in, NULL));
  fail_unless(ABS(got->c[ALPHA].at[10] - 127.5) < 2 && got->c[0].at[10] >= 254, "its edge is %g", got->c[0].at[10]);
}
GST_END_TEST

/* Screen grabbers leave alpha at zero. */
GST_START_TEST(one_alpha_throughout_weighs_nothing)
{
  g_autoptr(Rig) rig = rig_new(SCALED " method=lanczos");
  g_autoptr(GstCaps) opaque_caps = make_caps("RGBx", 131, 37, NULL);
  GstVideoInfo opaque = info_of(opaque_caps);

  rig_set_caps(rig, make_caps("RGBA", 131, 37, NULL), make_caps("BGRA", 77, 21, NULL));
  for (int alpha = 0; alpha < 256; alpha += 85) {
    g_autoptr(Picture) noise = picture_noise(&rig->in, 1);
    for (int i = 0; i < 131 * 37; i++)
      noise->c[ALPHA].at[i] = alpha;
    g_autoptr(Picture) got = rig_convert(rig, frame_of(noise, &rig->in, NULL)),
                       wanted = reference_convert(noise, &opaque, &rig->out, &(Recipe){"lanczos"});
    for (int i = 0; i < 77 * 21; i++)
      wanted->c[ALPHA].at[i] = alpha;
    fail_unless(picture_distance(got, wanted) <= TOLERANCE, "alpha %d", alpha);
  }
}
GST_END_TEST

/* One input has no alpha, and the last has an option that only GstVideoConverter has. */
GST_START_TEST(the_background_shows_through_the_alpha_that_the_properties_leave)
{
  static const struct {
    const char *properties, *in, *out;
    double wanted[4];
  } cases[] = {{"alpha-mode=mult alpha-value=0.5", "RGBA", "RGB", {204, 224, 255}},
               {"alpha-mode=set alpha-value=0.2", "RGBA", "RGB", {204, 224, 255}},
               {"alpha-value=0.2", "RGB", "RGBA", {204, 224, 255, 255}},
               {"alpha-mode=set", "RGBA", "RGB", {0, 100, 255}},
               {"converter-config=config", "RGBA", "RGB", {153, 193, 255}}};

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *launch = g_strconcat("clcsc background-color=0xffffffff ", cases[i].properties, NULL);
    g_autoptr(Rig) rig = rig_start(launch, cases[i].in, cases[i].out, 16, 4);
    g_autoptr(Picture) given = picture_solid(&rig->in, (double[4]){0, 100, 255, 102}),
                       wanted = picture_solid(&rig->out, cases[i].wanted),
                       got = rig_convert(rig, frame_of(given, &rig->in, NULL));
    fail_unless(picture_distance(got, wanted) == 0, "%s gives %g %g", launch, got->c[0].at[0], got->c[1].at[0]);
  }
}
GST_END_TEST

GST_START_TEST(a_background_costs_an_opaque_picture_nothing)
{
  g_autoptr(Rig) rig = rig_start(KERNELS " background-color=0xffffffff", "NV12", "NV12", 16, 4);

  fail_unless(element_says(rig->element, "backend", "passthrough"));
}
GST_END_TEST

void add_alpha_tests(TCase *tests)
{
  tcase_add_loop_test(tests, hidden_colours_do_not_bleed_into_a_scaled_picture, 0, suite_has_device() ? 1 : 2);
  tcase_add_test(tests, a_picture_is_laid_over_its_background);
  /* These are about the graph, which is the same for every back end. */
  if (suite_has_device())
    return;
  tcase_add_loop_test(tests, a_reduced_logo_has_no_dark_outline, 0, 2);
  tcase_add_test(tests, one_alpha_throughout_weighs_nothing);
  tcase_add_test(tests, the_background_shows_through_the_alpha_that_the_properties_leave);
  tcase_add_test(tests, a_background_costs_an_opaque_picture_nothing);
}
