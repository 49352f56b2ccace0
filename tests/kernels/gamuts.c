/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values of conversions between kinds of gamut, and to and from linear light. */
#include "suites.h"

#include "support/hdr.h"

#define EXACT KERNELS " dither=none"

/* From the standards' chromaticities, with white adapted by the Bradford transform. */
static const double display_p3_to_bt709[3][3] = {
    {1.2249402, -0.2249402, 0}, {-0.0420570, 1.0420570, 0}, {-0.0196376, -0.0786360, 1.0982736}};
static const double dci_p3_to_bt709[3][3] = {
    {1.1575164, -0.1549624, -0.0025540}, {-0.0415001, 1.0455679, -0.0040679}, {-0.0180500, -0.0785783, 1.0966283}};
static const double adobe_to_bt709[3][3] = {{1.3983557, -0.3983557, 0}, {0, 1, 0}, {0, -0.0429290, 1.0429290}};
static const double st428_to_bt709[3][3] = {
    {3.1466577, -1.6664638, -0.4801939}, {-0.9955216, 1.9557567, 0.0397649}, {0.0635948, -0.2145632, 1.1509684}};

/* GStreamer's D65 is a hundred-thousandth from the standards', which shows in a channel that is nearly zero. This is a
 * fifth of the leeway that such a channel has. */
#define NUDGE 0.0002

GST_START_TEST(another_kind_is_converted_whatever_the_properties_say)
{
  static const struct {
    const char *in, *out;
    const double (*primaries)[3];
  } ways[] = {
      {"NV12/bt2020", "NV12/bt709", bt2020_to_bt709},
      {"NV12/bt709", "NV12/bt2020", bt709_to_bt2020},
      {"NV12/1:4:7:11", "NV12/1:4:7:1", display_p3_to_bt709},
      {"BGRx/1:1:8:10", "BGRx/sRGB", dci_p3_to_bt709},
      {"BGRx/1:1:12:8", "BGRx/sRGB", adobe_to_bt709},
      {"BGRx/1:1:9:9", "BGRx/1:1:0:0", st428_to_bt709},
      {"BGRx/1:1:1:1", "BGRx/sRGB"},
      {"BGRx/1:1:5:1", "BGRx/1:1:1:1"},
  };
  KEEP_DEVICE_OPEN;

  for (guint i = 0; i < G_N_ELEMENTS(ways); i++)
    check_case(&(Case){i % 2 ? EXACT : EXACT " primaries-mode=fast", ways[i].in, ways[i].out, 71, 9, .tolerance = 1,
                       .recipe = {.maps_gamut = TRUE, .primaries = ways[i].primaries, .nudge = NUDGE}, .seed = i});
}
GST_END_TEST

GST_START_TEST(labels_of_one_kind_are_equal)
{
  static const char *const pairs[][2] = {{"BGRx/sRGB", "BGRx/1:1:16:4"},
                                         {"NV12/bt709", "NV12/2:3:4:2"},
                                         {"NV12/bt2020", "NV12/bt2020-10"},
                                         {"NV12/bt2100-pq", "NV12/2:0:14:0"},
                                         {"NV12/bt709", "NV12/2:3:0:0"}};

  for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++) {
    g_autoptr(Rig) rig = rig_start(KERNELS, pairs[i][0], pairs[i][1], 64, 16);
    fail_unless(element_says(rig->element, "backend", "passthrough"), "%s is converted", pairs[i][0]);
  }
}
GST_END_TEST

/* The second has an option that only GstVideoConverter has. */
GST_START_TEST(display_p3_keeps_its_colour_and_its_greys)
{
  static const double colours[][2][4] = {{{200, 60, 50}, {217, 42, 39}}, {{77, 77, 77}, {77, 77, 77}}};
  g_autoptr(Rig) rig = rig_start(__i__ ? "clcsc converter-config=config" : KERNELS, "BGRx/1:1:7:11", "BGRx/sRGB", 8, 4);

  for (gsize i = 0; i < G_N_ELEMENTS(colours); i++) {
    g_autoptr(Picture) given = picture_solid(&rig->in, colours[i][0]), wanted = picture_solid(&rig->out, colours[i][1]);
    g_autoptr(Picture) got = rig_convert(rig, frame_of(given, &rig->in, NULL));
    fail_unless(picture_distance(got, wanted) <= __i__, "%g %g %g", got->c[0].at[0], got->c[1].at[0], got->c[2].at[0]);
  }
}
GST_END_TEST

void add_gamuts_tests(TCase *tests)
{
  tcase_add_test(tests, another_kind_is_converted_whatever_the_properties_say);
  tcase_add_test(tests, labels_of_one_kind_are_equal);
  tcase_add_loop_test(tests, display_p3_keeps_its_colour_and_its_greys, 0, 2);
}
