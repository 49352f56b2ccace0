/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Every raw format of the running GStreamer. */
#include "suites.h"

#include "image/layout.h"

enum { PARTS = 4 };

static GPtrArray *format_names(gboolean native)
{
  GPtrArray *names = g_ptr_array_new();
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw(&count);

  for (guint i = 0; i < count; i++) {
    GstClcscLayout layout;
    if (gst_clcsc_layout_init(&layout, gst_video_format_get_info(formats[i])) == native)
      g_ptr_array_add(names, (gpointer)gst_video_format_to_string(formats[i]));
  }
  return names;
}

static char *random_description(GRand *random, const char *format, const char *site)
{
  static const char *const colorimetries[] = {"bt709", "bt601", "1:6:5:1"};
  const GstVideoFormatInfo *info = gst_video_format_get_info(gst_video_format_from_string(format));

  if (!GST_VIDEO_FORMAT_INFO_IS_YUV(info))
    return g_strdup(format);
  return g_strdup_printf("%s/%s/%s", format, RANDOM_ITEM(random, colorimetries), site);
}

static void check_sizes_and_storage(GRand *random, const char *in, const char *out)
{
  for (guint32 round = 0; round < 4; round++) {
    Case c = {KERNELS " dither=none", in, out, .more_caps = round == 3 ? "interlace-mode=interleaved" : NULL,
              .seed = round};
    c.width = round == 0 ? g_rand_int_range(random, 1, 8) : g_rand_int_range(random, 95, 115) * 2 + (round != 2);
    c.height = round == 3 ? 16 : g_rand_int_range(random, 0, 6) * 2 + 1;
    c.in_storage = random_storage(random);
    c.out_storage = random_storage(random);
    check_case(&c);
  }
}

static void check_pair(GRand *random, const char *from, const char *to)
{
  g_autofree char *in = random_description(random, from, random_site(random));
  g_autofree char *out = random_description(random, to, random_site(random));

  check_sizes_and_storage(random, in, out);
}

/* A seeded ring, so that each format is read once and written once for the price of one program. */
GST_START_TEST(every_native_format_matches_the_reference)
{
  KEEP_DEVICE_OPEN;
  const char *seed = g_getenv("CLCSC_TEST_SEED");
  g_autoptr(GRand) random = g_rand_new_with_seed(seed ? g_str_hash(seed) : 1);
  g_autoptr(GPtrArray) names = format_names(TRUE);

  fail_unless(names->len >= 98);
  for (guint left = names->len; left > 0; left--)
    g_ptr_array_add(names, g_ptr_array_remove_index(names, (guint)g_rand_int_range(random, 0, (gint)left)));
  for (guint i = (guint)__i__; i < names->len; i += PARTS)
    check_pair(random, names->pdata[i], names->pdata[(i + 1) % names->len]);
}
GST_END_TEST

GST_START_TEST(yuv_changes_matrix_range_and_siting)
{
  static const char *const pairs[][2] = {
      {"NV12/bt601/mpeg2", "NV12/bt709/mpeg2"}, {"NV12/1:3:5:1/mpeg2", "NV12/bt709/mpeg2"},
      {"NV12/bt709/jpeg", "NV12/bt709/mpeg2"},  {"NV12/bt709/mpeg2", "NV12/bt709/v-cosited"},
      {"I420/bt709/jpeg", "NV12/bt709/jpeg"},   {"UYVY/bt709/mpeg2", "NV12/bt709/mpeg2"},
  };
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < 2 * G_N_ELEMENTS(pairs); i++)
    check_case(
        &(Case){.in = pairs[i / 2][0], .out = pairs[i / 2][1], .width = 130 + (int)i % 2, .height = 10 + (int)i % 2});
}
GST_END_TEST

/* The ring nearly always changes the matrix or the depth too. These take the 16-bit lanes, at each size of block. */
GST_START_TEST(chroma_alone_changes_its_grid)
{
  static const char *const pairs[][2] = {
      {"I420/bt709/mpeg2", "AYUV/bt709/mpeg2"},
      {"VUYA/bt709/cosited", "A420/bt709/cosited"},
      {"Y212_BE/bt709/jpeg", "I420_12BE/bt709/jpeg"},
      {"YUV9/bt709/jpeg", "YUY2/bt709/jpeg"},
      /* The samples and the weights of these two together pass 16 bits. */
      {"I420/bt709/jpeg", "Y41B/bt709/jpeg"},
      {"I420_12LE/bt709/jpeg", "Y444_12LE/bt709/jpeg"},
  };
  KEEP_DEVICE_OPEN;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (gsize i = 0; i < G_N_ELEMENTS(pairs); i++)
    check_sizes_and_storage(random, pairs[i][0], pairs[i][1]);
}
GST_END_TEST

GST_START_TEST(other_formats_go_through_the_video_converter)
{
  g_autoptr(GPtrArray) names = format_names(FALSE);

  for (guint i = 0; i < names->len; i++) {
    gint width = 130;
    if (g_str_has_prefix(names->pdata[i], "MT2110")) {
      g_autoptr(Rig) ragged = rig_start("clcsc", "AYUV", names->pdata[i], width, 70);
      gst_harness_push(ragged->harness, rig_frame(ragged, 0));
      rig_drain(ragged);
      rig_expect_error(ragged, "multiple of 16");
      fail_unless(gst_harness_buffers_received(ragged->harness) == 0);
      width = 144;
    }
    g_autoptr(Rig) there = rig_start("clcsc", "AYUV", names->pdata[i], width, 70);
    g_autoptr(Rig) back = rig_start("clcsc", names->pdata[i], "AYUV", width, 70);
    g_autoptr(Picture) solid = picture_solid(&there->in, (double[4]){81, 90, 240, 255});
    GstBuffer *middle = gst_harness_push_and_pull(there->harness, frame_of(solid, &there->in, NULL));
    g_autoptr(Picture) end = rig_convert(back, middle);
    fail_unless(picture_distance(end, solid) <= 3, "%s does not come back", (char *)names->pdata[i]);
    rig_expect_complaint(there, GST_MESSAGE_WARNING, names->pdata[i]);
    fail_unless(element_says(back->element, "backend", "fallback"));
  }
}
GST_END_TEST

GST_START_TEST(without_the_fallback_they_are_an_error)
{
  g_autoptr(Rig) rig = rig_start(KERNELS, "BGRx", "UYVP", 64, 8);

  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 0)), GST_FLOW_NOT_NEGOTIATED);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_ERROR), 1);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 0);
}
GST_END_TEST

/* The manual lists the formats of 1.22, and those of later versions that it knows. */
GST_START_TEST(the_format_table_is_true)
{
  g_autofree char *manual = read_source_file("docs/formats.md");
  guint major, minor, micro, nano;

  gst_version(&major, &minor, &micro, &nano);
  for (gboolean native = FALSE; native <= TRUE; native++) {
    g_autoptr(GPtrArray) names = format_names(native);
    for (guint i = 0; i < names->len; i++) {
      g_autofree char *right =
          g_strdup_printf("^\\| %s .*`%s`", native ? "kernels" : "GstVideoConverter", (char *)names->pdata[i]);
      g_autofree char *wrong =
          g_strdup_printf("^\\| %s .*`%s`", native ? "GstVideoConverter" : "kernels", (char *)names->pdata[i]);
      fail_unless(minor > 28 || g_regex_match_simple(right, manual, G_REGEX_MULTILINE, 0), "no row matches %s", right);
      fail_if(g_regex_match_simple(wrong, manual, G_REGEX_MULTILINE, 0), "a row matches %s", wrong);
    }
  }
}
GST_END_TEST

void add_formats_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_native_format_matches_the_reference, 0, PARTS);
  tcase_add_test(tests, yuv_changes_matrix_range_and_siting);
  tcase_add_test(tests, chroma_alone_changes_its_grid);
  tcase_add_test(tests, the_format_table_is_true);
  if (!suite_has_device())
    return;
  tcase_add_test(tests, other_formats_go_through_the_video_converter);
  tcase_add_test(tests, without_the_fallback_they_are_an_error);
}
