/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values that turns, flips and the crop properties give. */
#include "suites.h"

#include "image/layout.h"

enum { DIRECTIONS = 8 };

static gboolean is_quarter(GstVideoOrientationMethod direction)
{
  return direction == GST_VIDEO_ORIENTATION_90R || direction == GST_VIDEO_ORIENTATION_90L ||
         direction >= GST_VIDEO_ORIENTATION_UL_LR;
}

static char *sited(const char *format, const char *site)
{
  gboolean yuv = GST_VIDEO_FORMAT_INFO_IS_YUV(gst_video_format_get_info(gst_video_format_from_string(format)));

  return yuv ? g_strconcat(format, "/bt709/", site, NULL) : g_strdup(format);
}

/* In turn: the whole frame at a size that needs no scaler, at any size, a crop, a crop that is scaled, and fields. */
static void check_round(GRand *random, const char *in, const char *out, GstVideoOrientationMethod direction, guint kind)
{
  static const char *const methods[] = {"nearest-neighbour", "bilinear", "4-tap", "lanczos", "mitchell"};
  static const char *const scans[] = {"interlace-mode=interleaved", "interlace-mode=alternate"};
  gboolean fields = kind == 4 && !is_quarter(direction);
  int unit = kind == 0 || fields ? 4 : 1;
  Case c = {NULL,
            in,
            out,
            unit * g_rand_int_range(random, 1, 150 / unit),
            unit * g_rand_int_range(random, 1, 90 / unit),
            .more_caps = fields ? RANDOM_ITEM(random, scans) : NULL,
            .seed = g_rand_int(random),
            .recipe = {fields ? "lanczos" : RANDOM_ITEM(random, methods), .direction = direction,
                       .bottom_field = g_rand_boolean(random)},
            .crops_by_properties = g_rand_boolean(random)};
  GstVideoRectangle shown = {0, 0, c.width, c.height};

  if (kind == 2 || kind == 3 || (kind == 4 && g_rand_boolean(random)))
    shown = c.recipe.source = random_crop(random, c.width, c.height, fields ? 2 : 1);
  c.out_width = kind >= 3 ? g_rand_int_range(random, 1, 150) : is_quarter(direction) ? shown.h : shown.w;
  c.out_height = kind >= 3 ? unit * g_rand_int_range(random, 1, 90 / unit) : is_quarter(direction) ? shown.w : shown.h;
  c.in_storage = kind == 0 ? (Storage){0} : random_storage(random);
  c.out_storage = random_storage(random);
  g_autofree char *launch =
      g_strconcat(SCALING_KERNELS " dither=none add-borders=false method=", c.recipe.method, NULL);
  c.launch = launch;
  check_case(&c);
}

/* Most sitings take a program of their own, so with a device they are drawn only once for a pair of formats. */
static void check_pair(GRand *random, const char *from, const char *to)
{
  const char *in_site = NULL, *out_site = NULL;

  for (guint round = 0; round < 5 * DIRECTIONS; round++) {
    if (!in_site || !suite_has_device()) {
      in_site = random_site(random);
      out_site = random_site(random);
    }
    g_autofree char *in = sited(from, in_site), *out = sited(to, out_site);
    check_round(random, in, out, round % DIRECTIONS, round / DIRECTIONS);
  }
}

static const char *random_format(GRand *random)
{
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw(&count);
  GstClcscLayout layout;

  while (!gst_clcsc_layout_init(&layout, gst_video_format_get_info(formats[g_rand_int_range(random, 0, (gint)count)])))
    continue;
  return layout.format->name;
}

/* The turn moves elements of 1, 2, 4 and 8 bytes in these, and single samples in the last two. */
static const char *const pairs[][2] = {
    {"NV12", "BGRx"}, {"BGRx", "NV12"}, {"ARGB64_BE", "GBRA"}, {"YUY2", "I420"}, {"v210", "RGB"}};

GST_START_TEST(every_direction_matches_the_reference)
{
  KEEP_DEVICE_OPEN;
  const char *seed = g_getenv("CLCSC_TEST_SEED");
  g_autoptr(GRand) random = g_rand_new_with_seed((seed ? g_str_hash(seed) : 0) + (guint32)__i__);
  const char *from = seed ? random_format(random) : pairs[__i__][0],
             *to = seed ? random_format(random) : pairs[__i__][1];

  check_pair(random, from, to);
  /* With nothing to compile, there is time for many more. */
  for (guint i = 0; i < 12 && !suite_has_device(); i++) {
    from = random_format(random);
    check_pair(random, from, random_format(random));
  }
}
GST_END_TEST

GST_START_TEST(long_filters_and_the_other_order_of_axes_turn_too)
{
  static const int sizes[][4] = {{12, 1200, 26, 10}, {700, 40, 30, 12}, {6, 500, 14, 300}};
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(sizes); i++)
    check_case(&(Case){SCALING_KERNELS " add-borders=false method=lanczos", "BGRx", "NV12", sizes[i][0], sizes[i][1],
                       sizes[i][2], sizes[i][3], .recipe = {"lanczos", .direction = GST_VIDEO_ORIENTATION_UR_LL}});
}
GST_END_TEST

GST_START_TEST(borders_and_crop_to_fit_follow_the_turn)
{
#define SQUARE "pixel-aspect-ratio=1/1"
  static const Case cases[] = {
      {SCALING_KERNELS, "BGRx", "NV12", 96, 48, 64, 64, SQUARE,
       .recipe = {.target = {16, 0, 32, 64}, .direction = GST_VIDEO_ORIENTATION_90R, .border = 0xff000000}},
      {SCALING_KERNELS, "BGRx", "NV12", 96, 48, 64, 64, SQUARE,
       .recipe = {.source = {1, 2, 40, 30},
                  .target = {0, 8, 64, 48},
                  .direction = GST_VIDEO_ORIENTATION_180,
                  .border = 0xff000000},
       .crops_by_properties = TRUE},
  };
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    check_case(&cases[i]);

  /* Turned, the picture is 48 by 96. Its middle 48 by 24 has the output's shape. */
  g_autoptr(Rig) rig = rig_new(SCALING_KERNELS " crop-to-fit=true video-direction=90l");
  rig_set_caps(rig, make_caps("BGRx", 96, 48, SQUARE), make_caps("NV12", 64, 32, SQUARE));
  g_autoptr(Picture) noise = picture_noise(&rig->in, 1), got = rig_convert(rig, frame_of(noise, &rig->in, NULL));
  g_autoptr(Picture) wanted = reference_convert(
      noise, &rig->in, &rig->out, &(Recipe){.source = {36, 0, 24, 48}, .direction = GST_VIDEO_ORIENTATION_90L});
  fail_unless(picture_distance(got, wanted) <= TOLERANCE);
}
GST_END_TEST

static Picture *run_through(const char *launch, const char *format, const Picture *picture, gboolean quarter)
{
  g_autoptr(Rig) rig = rig_new(launch);

  rig_set_caps(rig, make_caps(format, 70, 46, NULL), make_caps(format, quarter ? 36 : 64, quarter ? 64 : 36, NULL));
  return rig_convert(rig, frame_of(picture, &rig->in, NULL));
}

/* Centred chroma is still centred after any turn, so nothing is resampled. */
GST_START_TEST(where_nothing_is_resampled_it_equals_videocrop_and_videoflip)
{
  const char *format = __i__ ? "NV12/bt709/jpeg" : "RGBA";
  g_autoptr(GstCaps) caps = make_caps(format, 70, 46, NULL);
  GstVideoInfo info = info_of(caps);
  g_autoptr(Picture) noise = picture_noise(&info, 1);
  KEEP_DEVICE_OPEN;

  for (GstVideoOrientationMethod direction = 0; direction < (GstVideoOrientationMethod)DIRECTIONS; direction++) {
    g_autofree char *ours = g_strdup_printf(
        SCALING_KERNELS " crop-left=2 crop-right=4 crop-top=4 crop-bottom=6 video-direction=%u", direction);
    g_autofree char *theirs =
        g_strdup_printf("videocrop left=2 right=4 top=4 bottom=6 ! videoflip video-direction=%u", direction);
    g_autoptr(Picture) got = run_through(ours, format, noise, is_quarter(direction)),
                       wanted = run_through(theirs, format, noise, is_quarter(direction));
    fail_unless(picture_distance(got, wanted) == 0, "%s differs in direction %u", format, direction);
  }
}
GST_END_TEST

GST_START_TEST(a_flip_leaves_each_field_on_its_own_rows)
{
  g_autoptr(Rig) rig = rig_new(SCALING_KERNELS " video-direction=vert");

  rig_set_caps(rig, make_caps("RGBA", 8, 16, "interlace-mode=interleaved"),
               make_caps("RGBA", 8, 16, "interlace-mode=interleaved"));
  g_autoptr(Picture) picture = picture_new(&rig->in);
  for (int i = 0; i < 8 * 16; i++) {
    picture->c[0].at[i] = i / 8 % 2 ? 0 : 255; /* red in the top field only */
    picture->c[1].at[i] = 10 * (i >> 3);       /* green rises down the frame */
  }
  g_autoptr(Picture) got = rig_convert(rig, frame_of(picture, &rig->in, NULL));
  for (int y = 1; y < 15; y++)
    fail_unless(*plane_at(&got->c[0], 3, y) == (y % 2 ? 0 : 255) && *plane_at(&got->c[1], 3, y) == 10 * (15 - y),
                "row %d", y);
}
GST_END_TEST

/* Four flat quarters come through GstVideoConverter nearly unchanged, and show any wrong turn or crop. */
GST_START_TEST(what_only_the_video_converter_has_is_turned_and_cropped_too)
{
  static const char *const ways[][2] = {{"NV12_64Z32", "dither-quantization=2"},
                                        {"I420", "chroma-resampler=nearest"},
                                        {"I420_10LE", "dither=floyd-steinberg"},
                                        {"I420", "converter-config=config"}};
  static const GstVideoRectangle crop = {41, 11, 70, 40};
  g_autofree char *launch =
      g_strconcat("clcscscale crop-left=41 crop-right=17 crop-top=11 crop-bottom=13 ", ways[__i__][1], NULL);

  for (GstVideoOrientationMethod direction = 0; direction < (GstVideoOrientationMethod)DIRECTIONS; direction++) {
    g_autoptr(Rig) packer = rig_start("videoconvert dither=none", "Y444", ways[__i__][0], 128, 64),
                   rig = rig_new(launch);
    g_autoptr(Picture) quarters = picture_solid(&packer->in, (double[4]){0, 128, 128});
    for (int i = 0; i < 128 * 64; i++)
      quarters->c[0].at[i] = 40 + (i % 128 >= 64) * 50 + (i / 128 >= 32) * 100;
    g_object_set(rig->element, "video-direction", direction, NULL);
    rig_set_caps(
        rig, make_caps(ways[__i__][0], 128, 64, NULL),
        make_caps("Y444", is_quarter(direction) ? crop.h : crop.w, is_quarter(direction) ? crop.w : crop.h, NULL));
    g_autoptr(Picture) got =
        rig_convert(rig, gst_harness_push_and_pull(packer->harness, frame_of(quarters, &packer->in, NULL)));
    g_autoptr(Picture) wanted =
        reference_convert(quarters, &packer->in, &rig->out, &(Recipe){.source = crop, .direction = direction});
    fail_unless(picture_distance(got, wanted) <= 2, "%s in direction %u is off by %g", ways[__i__][0], direction,
                picture_distance(got, wanted));
    fail_unless_equals_uint64(element_count(rig->element, "frames-on-cpu"), 1);
  }
}
GST_END_TEST

void add_turns_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_direction_matches_the_reference, 0, G_N_ELEMENTS(pairs));
  tcase_add_test(tests, long_filters_and_the_other_order_of_axes_turn_too);
  tcase_add_test(tests, borders_and_crop_to_fit_follow_the_turn);
  tcase_add_loop_test(tests, where_nothing_is_resampled_it_equals_videocrop_and_videoflip, 0, 2);
  tcase_add_test(tests, a_flip_leaves_each_field_on_its_own_rows);
  tcase_add_loop_test(tests, what_only_the_video_converter_has_is_turned_and_cropped_too, 0, 4);
}
