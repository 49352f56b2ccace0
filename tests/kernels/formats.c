/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Every raw format of the running GStreamer. */
#include "suites.h"

#include "image/layout.h"

enum { PARTS = 4 };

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

/* A format with a layout that holds the same samples. */
static const char *planar_like(const char *name)
{
  const GstVideoFormatInfo *format = gst_video_format_get_info(gst_video_format_from_string(name));

  return format->depth[0] == 8 ? "I420" : format->h_sub[1] ? "I420_10LE" : "I422_10LE";
}

static GstCaps *progressive(const GstCaps *caps)
{
  GstCaps *copy = gst_caps_copy(caps);

  gst_structure_remove_field(gst_caps_get_structure(copy, 0), "interlace-mode");
  return copy;
}

/* Takes `buffer`. videoconvert only repacks here, and so changes no sample. It is not told of fields, which are
 * stored as a frame is. */
static GstBuffer *repack(GstBuffer *buffer, GstCaps *from, GstCaps *to)
{
  GstHarness *harness = gst_harness_new_parse("videoconvert chroma-mode=none dither=none");

  gst_harness_set_caps(harness, progressive(from), progressive(to));
  GstBuffer *repacked = gst_harness_push_and_pull(harness, buffer);
  gst_harness_teardown(harness);
  fail_unless(repacked);
  return repacked;
}

/* The case's two formats may be any. */
static void check_repacked(const Case *c)
{
  g_autoptr(GstCaps) in = make_caps(c->in, c->width, c->height, c->more_caps);
  g_autoptr(GstCaps) out = make_caps(c->out, c->out_width, c->out_height, c->more_caps);
  g_autoptr(GstCaps) planar_in = make_caps(planar_like(c->in), c->width, c->height, c->more_caps);
  g_autoptr(GstCaps) planar_out = make_caps(planar_like(c->out), c->out_width, c->out_height, c->more_caps);
  GstVideoInfo from = info_of(planar_in), to = info_of(planar_out);
  g_autoptr(Picture) picture = picture_noise(&from, 1);
  g_autoptr(Rig) rig = rig_new(c->launch);

  g_object_set(rig->element, "video-direction", c->recipe.direction, "crop-left", c->recipe.source.x, "crop-top",
               c->recipe.source.y, "n-threads", 3, NULL);
  rig_set_caps(rig, gst_caps_ref(in), gst_caps_ref(out));
  GstBuffer *output = gst_harness_push_and_pull(rig->harness, repack(frame_of(picture, &from, NULL), planar_in, in));
  fail_unless(output);
  g_autoptr(GstBuffer) planes = repack(output, out, planar_out);
  g_autoptr(Picture) got = frame_read(planes, &to);
  double distance = reference_distance(got, picture, &from, &to, &c->recipe);

  fail_unless(distance <= TOLERANCE, "%s %dx%d to %s %s is off by %.3f", c->in, c->width, c->height, c->out,
              c->more_caps ? c->more_caps : "", distance);
  fail_unless(!suite_has_device() || rig_messages(rig, GST_MESSAGE_WARNING) == 0);
}

static void check_format_without_layout(const char *name)
{
  const char *launch = SCALING_KERNELS " dither=none add-borders=false", *other = "I422_10LE";
  int odd = !g_str_has_prefix(name, "MT2110"), width = 144 - odd;

  check_repacked(&(Case){launch, name, other, width, 71, width, 71});
  check_repacked(&(Case){launch, other, name, width, 71, width, 71});
  check_repacked(&(Case){launch, name, other, 144, 256, 144, 256, "interlace-mode=interleaved"});
  check_repacked(&(Case){launch, other, name, 144, 256, 144, 256, "interlace-mode=interleaved"});
  check_repacked(&(Case){launch, name, name, 144, 70, 48, 90,
                         .recipe = {.source = {3, 5, 141, 65}, .direction = GST_VIDEO_ORIENTATION_90R}});
}

GST_START_TEST(formats_without_a_layout_match_the_reference_too)
{
  KEEP_DEVICE_OPEN;
  g_autoptr(GPtrArray) names = format_names(FALSE);

  fail_unless(names->len >= 11);
  for (guint i = 0; i < names->len; i++)
    if (!g_str_equal(names->pdata[i], "RGB8P"))
      check_format_without_layout(names->pdata[i]);
}
GST_END_TEST

GST_START_TEST(a_palette_is_read_and_written_as_by_videoconvert)
{
  g_autoptr(GstCaps) direct = make_caps("ARGB", 67, 9, NULL), indexed = make_caps("RGB8P", 67, 9, NULL);
  g_autoptr(Rig) there = rig_new(KERNELS), back = rig_new(KERNELS);

  rig_set_caps(there, gst_caps_ref(direct), gst_caps_ref(indexed));
  rig_set_caps(back, gst_caps_ref(indexed), gst_caps_ref(direct));
  g_autoptr(Picture) noise = picture_noise(&there->in, 1);
  g_autoptr(GstBuffer) theirs = repack(repack(frame_of(noise, &there->in, NULL), direct, indexed), indexed, direct);
  GstBuffer *middle = gst_harness_push_and_pull(there->harness, frame_of(noise, &there->in, NULL));
  g_autoptr(Picture) wanted = frame_read(theirs, &there->in), got = rig_convert(back, middle);
  fail_unless(picture_distance(got, wanted) == 0);
}
GST_END_TEST

/* These formats are newer than 1.22. */
GST_START_TEST(a_width_that_cuts_a_tile_is_refused_where_gstreamer_would_skip_it)
{
  g_autoptr(Rig) rig = rig_start("clcsc", "AYUV", "MT2110T", 130, 70);

  gst_harness_push(rig->harness, rig_frame(rig, 0));
  rig_drain(rig);
  rig_expect_error(rig, "multiple of 16");
  fail_unless(gst_harness_buffers_received(rig->harness) == 0);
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
          g_strdup_printf("^\\| %s .*`%s`", native ? "kernels" : "the CPU", (char *)names->pdata[i]);
      g_autofree char *wrong =
          g_strdup_printf("^\\| %s .*`%s`", native ? "the CPU" : "kernels", (char *)names->pdata[i]);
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
  tcase_add_test(tests, formats_without_a_layout_match_the_reference_too);
  tcase_add_test(tests, a_palette_is_read_and_written_as_by_videoconvert);
  if (gst_video_format_from_string("MT2110T") != GST_VIDEO_FORMAT_UNKNOWN)
    tcase_add_test(tests, a_width_that_cuts_a_tile_is_refused_where_gstreamer_would_skip_it);
}
