/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* 8-bit RGB to and from 4:2:0: the values. */
#include "suites.h"

static const char *const rgb_formats[] = {"BGRx", "RGBx", "xRGB", "xBGR", "BGRA", "RGBA", "ARGB", "ABGR", "RGB", "BGR"};
static const char *const yuv_formats[] = {"NV12", "I420", "YV12", "NV21"};

/* FCC, BT.709, BT.601, SMPTE 240M and BT.2020, in full and limited range. */
static const char *const colorimetries[] = {"1:2:5:1", "1:3:5:1", "1:4:5:1", "1:5:5:1", "1:6:5:1",
                                            "2:2:5:1", "bt709",   "bt601",   "2:5:5:1", "2:6:5:1"};

static void check_both_ways(Case c)
{
  Case back = c;

  back.in = c.out;
  back.out = c.in;
  check_case(&c);
  check_case(&back);
}

GST_START_TEST(every_rgb_format_matches_the_reference)
{
  KEEP_DEVICE_OPEN;
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)__i__);

  for (guint32 round = 0; round < 12; round++) {
    g_autofree char *yuv = g_strdup_printf("%s/%s/%s", yuv_formats[(guint)__i__ % G_N_ELEMENTS(yuv_formats)],
                                           RANDOM_ITEM(random, colorimetries), round % 2 ? "mpeg2" : "jpeg");
    Case c = {.in = rgb_formats[__i__], .out = yuv, .seed = round};
    c.width = g_rand_int_range(random, 1, round < 3 ? 9 : 200);
    c.height = g_rand_int_range(random, 1, 20);
    c.in_storage = random_storage(random);
    c.out_storage = random_storage(random);
    check_both_ways(c);
  }
}
GST_END_TEST

GST_START_TEST(every_siting_and_scan_matches_the_reference)
{
  static const char *const sites[] = {"jpeg", "none", "mpeg2", "cosited", "v-cosited", "dv"};
  static const char *const scans[] = {NULL, "interlace-mode=interleaved", "interlace-mode=alternate"};
  KEEP_DEVICE_OPEN;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (gsize i = 0; i < 3 * G_N_ELEMENTS(sites) * G_N_ELEMENTS(scans); i++) {
    g_autofree char *yuv = g_strconcat("NV12/bt709/", sites[i / 3 % G_N_ELEMENTS(sites)], NULL);
    Case c = {.in = "BGRx", .out = yuv, .more_caps = scans[i % 3], .seed = (guint32)i};
    c.width = g_rand_int_range(random, 1, 120);
    c.height = i % 3 == 2 ? 2 * g_rand_int_range(random, 1, 12) : g_rand_int_range(random, 1, 24);
    c.recipe.bottom_field = g_rand_boolean(random);
    c.in_storage = random_storage(random);
    c.out_storage = random_storage(random);
    check_both_ways(c);
  }
}
GST_END_TEST

GST_START_TEST(defaults_change_above_576_lines)
{
  check_both_ways((Case){.in = "BGRx", .out = "NV12", .width = 66, .height = 576});
  check_both_ways((Case){.in = "BGRx", .out = "NV12", .width = 66, .height = 578});
  check_both_ways((Case){.in = "BGRx", .out = "NV12/bt601", .width = 66, .height = 578});
  check_both_ways((Case){.in = "BGRx/2:1:7:1", .out = "NV12/1:3:5:1", .width = 66, .height = 8});
}
GST_END_TEST

GST_START_TEST(solid_red_is_red_to_the_last_row_and_column)
{
  static const int sizes[][2] = {{321, 241}, {3, 3}, {1, 1}};

  for (gsize i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
    g_autoptr(Rig) rig = rig_new(KERNELS);
    rig_offer_pool(rig, &(Storage){.guarded = TRUE, .padding = 5, .extra_rows = 1}, 0);
    rig_set_caps(rig, make_caps(i % 2 ? "RGBx" : "BGRx", sizes[i / 2][0], sizes[i / 2][1], NULL),
                 make_caps(i % 2 ? "I420/bt709" : "NV12/bt709", sizes[i / 2][0], sizes[i / 2][1], NULL));
    g_autoptr(Picture) red = picture_solid(&rig->in, (double[4]){255, 0, 0});
    g_autoptr(Picture) wanted = picture_solid(&rig->out, (double[4]){63, 102, 240});
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, frame_of(red, &rig->in, NULL));
    g_autoptr(Picture) got = frame_read(output, &rig->out);
    fail_unless(picture_distance(got, wanted) == 0);
    fail_unless(frame_guards_intact(output, &rig->out));
  }
}
GST_END_TEST

static void expect_colour(const char *in, const double from[4], const char *out, const double to[4])
{
  g_autoptr(Rig) rig = rig_start(KERNELS, in, out, 80, 4);
  g_autoptr(Picture) picture = picture_solid(&rig->in, from), wanted = picture_solid(&rig->out, to);
  g_autoptr(Picture) got = rig_convert(rig, frame_of(picture, &rig->in, NULL));

  fail_unless(picture_distance(got, wanted) == 0, "%s to %s gave %g,%g,%g", in, out, got->c[0].at[0], got->c[1].at[0],
              got->c[2].at[0]);
}

GST_START_TEST(known_colours_come_out)
{
  expect_colour("BGRx", (double[4]){191, 0, 191}, "NV12/bt709", (double[4]){63, 193, 204});
  expect_colour("BGRx", (double[4]){191, 0, 191}, "NV12/bt601", (double[4]){84, 184, 198});
}
GST_END_TEST

GST_START_TEST(saturated_colours_do_not_wrap)
{
  expect_colour("BGRx", (double[4]){0, 0, 255}, "NV12/1:4:5:1", (double[4]){29, 255, 107});
  expect_colour("BGRx", (double[4]){255, 0, 0}, "NV12/1:4:5:1", (double[4]){76, 85, 255});
  expect_colour("NV12/2:6:5:1", (double[4]){255, 255, 255}, "BGRx", (double[4]){255, 172, 255});
  expect_colour("NV12/2:6:5:1", (double[4]){0, 0, 0}, "BGRx", (double[4]){0, 89, 0});
}
GST_END_TEST

GST_START_TEST(greys_stay_grey)
{
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(colorimetries); i++) {
    g_autofree char *yuv = g_strconcat("NV12/", colorimetries[i], NULL);
    g_autoptr(Rig) there = rig_start(KERNELS, "BGRx", yuv, 256, 2), back = rig_start(KERNELS, yuv, "BGRx", 256, 2);
    g_autoptr(Picture) ramp = picture_new(&there->in);
    for (int k = 0; k < 3 * 512; k++)
      ramp->c[k / 512].at[k % 512] = k % 256;
    g_autoptr(Picture) middle = rig_convert(there, frame_of(ramp, &there->in, NULL));
    g_autoptr(Picture) end = rig_convert(back, frame_of(middle, &back->in, NULL));
    for (int x = 0; x < 256; x++) {
      fail_unless(middle->c[1].at[x / 2] == 128 && middle->c[2].at[x / 2] == 128, "grey %d is tinted in %s", x, yuv);
      fail_unless(end->c[0].at[x] == end->c[1].at[x] && end->c[1].at[x] == end->c[2].at[x], "grey %d comes back tinted",
                  x);
    }
    fail_unless(picture_distance(end, ramp) <= (back->in.colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255 ? 0 : 1));
  }
}
GST_END_TEST

static Picture *red_and_blue_fields(const GstVideoInfo *info)
{
  Picture *picture = picture_new(info);

  for (int i = 0; i < info->width * info->height; i++)
    picture->c[i / info->width % 2 ? 2 : 0].at[i] = 255;
  return picture;
}

GST_START_TEST(fields_do_not_bleed)
{
  static const int heights[] = {2, 3, 5, 6, 8, 486};
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(heights); i++) {
    g_autoptr(Rig) there = rig_new(KERNELS), back = rig_new(KERNELS);
    g_autoptr(GstCaps) rgb = make_caps("BGRx", 48, heights[i], "interlace-mode=interleaved");
    g_autoptr(GstCaps) yuv = make_caps("NV12", 48, heights[i], "interlace-mode=interleaved");
    rig_set_caps(there, gst_caps_ref(rgb), gst_caps_ref(yuv));
    rig_set_caps(back, gst_caps_ref(yuv), gst_caps_ref(rgb));
    g_autoptr(Picture) fields = red_and_blue_fields(&there->in);
    GstBuffer *middle = gst_harness_push_and_pull(there->harness, frame_of(fields, &there->in, NULL));
    g_autoptr(Picture) end = rig_convert(back, middle);
    fail_unless(picture_distance(end, fields) <= 2, "purple at height %d", heights[i]);
  }
}
GST_END_TEST

GST_START_TEST(mixed_streams_are_decided_per_buffer)
{
  g_autoptr(Rig) rig = rig_new(KERNELS);

  rig_set_caps(rig, make_caps("BGRx", 48, 16, "interlace-mode=mixed"),
               make_caps("NV12", 48, 16, "interlace-mode=mixed"));
  for (guint i = 0; i < 4; i++) {
    rig->in.interlace_mode = rig->out.interlace_mode =
        i % 2 ? GST_VIDEO_INTERLACE_MODE_INTERLEAVED : GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    GstBuffer *input = rig_frame(rig, i);
    GST_BUFFER_FLAG_SET(input, i % 2 ? GST_VIDEO_BUFFER_FLAG_INTERLACED : 0);
    gst_harness_push(rig->harness, input);
    rig_expect_frames(rig, i, 1);
  }
}
GST_END_TEST

GST_START_TEST(the_padding_byte_is_written_as_ones)
{
  g_autoptr(Rig) rig = rig_start(KERNELS, "NV12", "BGRx", 80, 2);
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 0));

  for (gsize pixel = 0; pixel < 160; pixel++)
    fail_unless(gst_buffer_memcmp(output, 4 * pixel + 3, "\xff", 1) == 0);
}
GST_END_TEST

void add_pictures_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_rgb_format_matches_the_reference, 0, G_N_ELEMENTS(rgb_formats));
  tcase_add_test(tests, every_siting_and_scan_matches_the_reference);
  tcase_add_test(tests, defaults_change_above_576_lines);
  tcase_add_test(tests, solid_red_is_red_to_the_last_row_and_column);
  tcase_add_test(tests, known_colours_come_out);
  tcase_add_test(tests, saturated_colours_do_not_wrap);
  tcase_add_test(tests, greys_stay_grey);
  tcase_add_test(tests, fields_do_not_bleed);
  tcase_add_test(tests, mixed_streams_are_decided_per_buffer);
  tcase_add_test(tests, the_padding_byte_is_written_as_ones);
}
