/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values that clcscscale gives. */
#include "suites.h"

#include <zimg.h>

static const char *const methods[] = {"nearest-neighbour", "bilinear", "4-tap",  "lanczos",  "bilinear2", "sinc",
                                      "hermite",           "spline",   "catrom", "mitchell", "area"};

static const char *const pairs[][2] = {{"NV12", "RGBP"}, {"BGRx", "NV12"}, {"A420_10LE", "A422_10LE"}, {"v210", "RGB"}};

static char *sited(GRand *random, const char *format)
{
  gboolean yuv = GST_VIDEO_FORMAT_INFO_IS_YUV(gst_video_format_get_info(gst_video_format_from_string(format)));

  /* Siting down the picture is a build option, so one of its values serves here. */
  return yuv ? g_strconcat(format, g_rand_boolean(random) ? "/bt709" : "/bt601",
                           g_rand_boolean(random) ? "/mpeg2" : "/jpeg", NULL)
             : g_strdup(format);
}

static Case random_case(GRand *random, guint round)
{
  static const char *const scans[] = {NULL, NULL, NULL, "interlace-mode=interleaved", "interlace-mode=alternate"};
  Case c = {.more_caps = RANDOM_ITEM(random, scans), .seed = round};
  int fields = c.more_caps ? 2 : 1;

  c.width = g_rand_int_range(random, 1, 180);
  c.height = fields * g_rand_int_range(random, 1, 30);
  c.out_width = g_rand_int_range(random, 1, 180);
  c.out_height = fields * g_rand_int_range(random, 1, 30);
  c.in_storage = random_storage(random);
  c.out_storage = random_storage(random);
  c.recipe.bottom_field = g_rand_boolean(random);
  if (g_rand_boolean(random))
    c.recipe.source = random_crop(random, c.width, c.height, fields);
  if (c.recipe.source.w && !c.more_caps && g_rand_int_range(random, 0, 3) == 0) {
    c.out_width = c.recipe.source.w;
    c.out_height = c.recipe.source.h;
  }
  return c;
}

GST_START_TEST(every_method_matches_the_reference)
{
  KEEP_DEVICE_OPEN;
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)__i__);

  for (guint round = 0; round < 5 * G_N_ELEMENTS(methods); round++) {
    Case c = random_case(random, round);
    c.recipe.method = methods[round % G_N_ELEMENTS(methods)];
    gboolean by_default = round < 4 * G_N_ELEMENTS(methods);
    c.recipe.envelope = by_default ? 2 : 3.5;
    c.recipe.sharpness = by_default ? 1 : 1.25;
    c.recipe.sharpen = by_default ? 0 : 0.125;
    g_autofree char *in = sited(random, pairs[__i__][0]), *out = sited(random, pairs[__i__][1]);
    g_autofree char *launch =
        g_strdup_printf(SCALING_KERNELS " dither=none add-borders=false method=%s %s", c.recipe.method,
                        by_default ? "" : "envelope=3.5 sharpness=1.25 sharpen=0.125");
    c.launch = launch;
    c.in = in;
    c.out = out;
    check_case(&c);
  }
}
GST_END_TEST

GST_START_TEST(cosited_chroma_and_linear_light_scale_too)
{
  check_case(&(Case){SCALING_KERNELS " add-borders=false method=catrom", "NV12/bt709/cosited", "YUV9/bt709/v-cosited",
                     131, 37, 77, 53, .recipe = {"catrom"}});
  check_case(&(Case){SCALING_KERNELS " add-borders=false gamma-mode=remap", "BGRx/sRGB", "NV12/bt709", 131, 37, 77, 21,
                     .recipe = {.remaps_gamma = TRUE}, .tolerance = 1});
}
GST_END_TEST

GST_START_TEST(extreme_ratios_work)
{
  static const int sizes[][4] = {
      {1, 1, 300, 200}, {7680, 8, 1, 1}, {8, 4320, 1, 1}, {32767, 1, 1, 40}, {700, 500, 2, 3}};
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < 2 * G_N_ELEMENTS(sizes); i++) {
    const int *s = sizes[i / 2];
    check_case(&(Case){SCALING_KERNELS " add-borders=false method=lanczos", i % 2 ? "GRAY16_LE" : "BGRx",
                       i % 2 ? "GRAY16_BE" : "NV12", s[0], s[1], s[2], s[3], .recipe = {"lanczos"}});
  }
}
GST_END_TEST

/* Each shape takes another way through a GPU's scaler. */
GST_START_TEST(unusual_shapes_match_the_reference)
{
  static const int sizes[][4] = {
      {1100, 20, 530, 14}, /* several tiles in a row */
      {70, 8, 900, 26},    /* the same, enlarged */
      {1200, 12, 26, 10},  /* a long filter across */
      {40, 700, 30, 12},   /* a long filter down */
      {500, 6, 14, 300},   /* much narrower and much taller */
  };
  const char *launch = SCALING_KERNELS " dither=none add-borders=false method=lanczos";
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)__i__);
  KEEP_DEVICE_OPEN;

  for (guint i = 0; i < 3 * G_N_ELEMENTS(sizes); i++) {
    const int *s = sizes[i / 3];
    g_autofree char *in = sited(random, pairs[__i__][0]), *out = sited(random, pairs[__i__][1]);
    Case c = {launch, in, out, s[0], s[1], s[2], s[3], .recipe = {"lanczos"}, .seed = i};
    c.in_storage = random_storage(random);
    c.out_storage = random_storage(random);
    if (i % 3 == 1)
      c.more_caps = "interlace-mode=interleaved";
    if (i % 3 == 2)
      c.recipe.source = (GstVideoRectangle){3, 1, s[0] - 8, s[1] - 2};
    check_case(&c);
  }
}
GST_END_TEST

/* Between its filters this frame is 100 MB of floats, which a GPU takes in bands. */
GST_START_TEST(a_long_filter_on_a_large_frame_leaves_no_seam)
{
  check_case(&(Case){SCALING_KERNELS " dither=none add-borders=false method=bilinear2", "BGRx", "NV12", 8192, 300, 40,
                     1100, .recipe = {"bilinear2"}});
}
GST_END_TEST

GST_START_TEST(a_whole_8k_frame_shrinks_to_its_colour)
{
  g_autoptr(Rig) rig = rig_new(SCALING_KERNELS " add-borders=false method=lanczos");

  rig_set_caps(rig, make_caps("NV12/1:3:5:1", 7680, 4320, NULL), make_caps("RGBP", 1, 1, NULL));
  GstBuffer *input = frame_new(&rig->in, NULL);
  gst_buffer_memset(input, 0, 128, rig->in.size);
  g_autoptr(Picture) got = rig_convert(rig, input), grey = picture_solid(&rig->out, (double[4]){128, 128, 128});
  fail_unless(picture_distance(got, grey) == 0);
}
GST_END_TEST

GST_START_TEST(borders_keep_the_shape_in_their_colour)
{
#define SQUARE "pixel-aspect-ratio=1/1"
  static const Case cases[] = {
      {SCALING_KERNELS " border-color=0xff727272", "NV12", "RGBP", 320, 180, 64, 64, SQUARE,
       .recipe = {.target = {0, 14, 64, 36}, .border = 0xff727272}},
      {SCALING_KERNELS, "BGRx", "NV12", 30, 60, 101, 50, SQUARE,
       .recipe = {.target = {38, 0, 25, 50}, .border = 0xff000000}},
      {SCALING_KERNELS " border-color=0x80ff0000", "A420_10LE", "A422_10LE", 64, 64, 80, 40, SQUARE,
       .recipe = {.source = {3, 5, 20, 40}, .target = {30, 0, 20, 40}, .border = 0x80ff0000}},
      {SCALING_KERNELS " method=lanczos", "BGRx", "NV12", 600, 600, 20000, 2, SQUARE,
       .recipe = {"lanczos", .target = {9998, 0, 2, 2}, .border = 0xff000000}},
      /* 85.3 of 86 columns, and 36.6 of 64 rows. */
      {SCALING_KERNELS, "NV12", "RGBP", 192, 108, 86, 48, SQUARE},
      {SCALING_KERNELS, "NV12", "RGBP", 336, 192, 64, 64, SQUARE,
       .recipe = {.target = {0, 13, 64, 37}, .border = 0xff000000}},
      {SCALING_KERNELS, "BGRx", "NV12", 96, 24, 48, 40, SQUARE ",interlace-mode=interleaved",
       .recipe = {.target = {0, 12, 48, 12}, .border = 0xff000000}},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    check_case(&cases[i]);
}
GST_END_TEST

GST_START_TEST(a_thin_line_keeps_its_colour_on_every_row)
{
  g_autoptr(Rig) rig = rig_new(SCALING_KERNELS " method=bilinear");

  rig_set_caps(rig, make_caps("BGRx", 64, 64, NULL), make_caps("NV12/bt709/mpeg2", 32, 32, NULL));
  for (int row = 32; row < 36; row++) {
    g_autoptr(Picture) line = picture_new(&rig->in);
    for (int x = 0; x < 64; x++)
      *plane_at(&line->c[0], x, row) = 255;
    g_autoptr(Picture) got = rig_convert(rig, frame_of(line, &rig->in, NULL));
    fail_unless(*plane_at(&got->c[2], 8, 8) == 156, "V is %g for row %d", *plane_at(&got->c[2], 8, 8), row);
  }
}
GST_END_TEST

GST_START_TEST(by_default_no_line_drops_out_of_a_reduction)
{
  g_autoptr(Rig) rig = rig_new(SCALING_KERNELS);

  rig_set_caps(rig, make_caps("RGBx", 96, 12, NULL), make_caps("RGBx", 32, 4, NULL));
  for (int column = 48; column < 51; column++) {
    g_autoptr(Picture) line = picture_new(&rig->in);
    double total = 0;
    for (int y = 0; y < 12; y++)
      *plane_at(&line->c[0], column, y) = 255;
    g_autoptr(Picture) got = rig_convert(rig, frame_of(line, &rig->in, NULL));
    for (int x = 0; x < 32; x++)
      total += *plane_at(&got->c[0], x, 2);
    fail_unless(total == 85, "column %d leaves %g", column, total);
  }
}
GST_END_TEST

GST_START_TEST(chroma_mode_leaves_the_method_alone)
{
  KEEP_DEVICE_OPEN;

  check_case(&(Case){SCALING_KERNELS " add-borders=false chroma-mode=none", "I420/bt709/jpeg", "I420/bt709/jpeg", 40,
                     20, 100, 46});
  check_case(&(Case){SCALING_KERNELS " add-borders=false chroma-mode=none method=bilinear", "BGRx", "NV12", 100, 46, 40,
                     20, .recipe = {"bilinear", .skips_chroma = TRUE}});
}
GST_END_TEST

static Plane scale_with_zimg(const Plane *from, int width, int height, zimg_resample_filter_e filter, double b,
                             double c)
{
  Plane to = plane_new(width, height);
  const Plane *planes[] = {from, &to};
  zimg_image_format formats[2];
  zimg_graph_builder_params params;
  float *samples[2];
  size_t work_size = 0;

  for (int i = 0; i < 2; i++) {
    zimg_image_format_default(&formats[i], ZIMG_API_VERSION);
    formats[i].width = (unsigned)planes[i]->width;
    formats[i].height = (unsigned)planes[i]->height;
    formats[i].pixel_type = ZIMG_PIXEL_FLOAT;
    samples[i] = g_aligned_alloc((gsize)formats[i].width * formats[i].height, sizeof(float), 64);
  }
  for (int i = 0; i < from->width * from->height; i++)
    samples[0][i] = (float)from->at[i];
  zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
  params.resample_filter = filter;
  params.filter_param_a = b;
  params.filter_param_b = c;
  zimg_filter_graph *graph = zimg_filter_graph_build(&formats[0], &formats[1], &params);
  fail_unless(graph && zimg_filter_graph_get_tmp_size(graph, &work_size) == ZIMG_ERROR_SUCCESS);

  void *work = g_aligned_alloc(1, work_size, 64);
  zimg_image_buffer_const in = {ZIMG_API_VERSION,
                                {{samples[0], (ptrdiff_t)sizeof(float) * from->width, ZIMG_BUFFER_MAX}}};
  zimg_image_buffer out = {ZIMG_API_VERSION, {{samples[1], (ptrdiff_t)sizeof(float) * width, ZIMG_BUFFER_MAX}}};
  fail_unless(zimg_filter_graph_process(graph, &in, &out, work, NULL, NULL, NULL, NULL) == ZIMG_ERROR_SUCCESS);
  for (int i = 0; i < width * height; i++)
    to.at[i] = CLAMP(samples[1][i], 0, 65535);
  g_aligned_free(work);
  g_aligned_free(samples[0]);
  g_aligned_free(samples[1]);
  zimg_filter_graph_free(graph);
  return to;
}

/* zimg mirrors the picture at its edges, where we repeat the last sample. Its rows are multiples of 64 bytes. */
GST_START_TEST(every_ratio_agrees_with_zimg)
{
  static const struct {
    const char *method;
    zimg_resample_filter_e filter;
    double a, b;
  } filters[] = {{"catrom", ZIMG_RESIZE_BICUBIC, 0, 0.5},
                 {"mitchell", ZIMG_RESIZE_BICUBIC, 1 / 3.0, 1 / 3.0},
                 {"bilinear2", ZIMG_RESIZE_BILINEAR, 0, 0},
                 {"lanczos", ZIMG_RESIZE_LANCZOS, 2, 0},
                 {"lanczos envelope=3", ZIMG_RESIZE_LANCZOS, 3, 0}};
  static const int sizes[][2] = {{80, 45}, {48, 29}, {112, 71}, {144, 89}, {208, 131}, {320, 270}};
  enum { WIDTH = 160, HEIGHT = 90, EDGE = 10 };
  KEEP_DEVICE_OPEN;

  for (gsize i = 0; i < G_N_ELEMENTS(filters) * G_N_ELEMENTS(sizes); i++) {
    gsize f = i % G_N_ELEMENTS(filters);
    int width = sizes[i / G_N_ELEMENTS(filters)][0], height = sizes[i / G_N_ELEMENTS(filters)][1];
    g_autofree char *launch = g_strconcat(SCALING_KERNELS " add-borders=false method=", filters[f].method, NULL);
    g_autoptr(Rig) rig = rig_new(launch);
    rig_set_caps(rig, make_caps("GRAY16_LE", WIDTH, HEIGHT, NULL), make_caps("GRAY16_BE", width, height, NULL));
    g_autoptr(Picture) picture = picture_noise(&rig->in, 1), got = rig_convert(rig, frame_of(picture, &rig->in, NULL));
    Plane wanted = scale_with_zimg(&picture->c[0], width, height, filters[f].filter, filters[f].a, filters[f].b);
    for (int y = EDGE; y < height - EDGE; y++)
      for (int x = EDGE; x < width - EDGE; x++)
        if (ABS(*plane_at(&got->c[0], x, y) - *plane_at(&wanted, x, y)) > 1)
          fail("%s to %dx%d differs from zimg", filters[f].method, width, height);
    g_free(wanted.at);
  }
}
GST_END_TEST

void add_scaling_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_method_matches_the_reference, 0, G_N_ELEMENTS(pairs));
  tcase_add_test(tests, cosited_chroma_and_linear_light_scale_too);
  tcase_add_test(tests, extreme_ratios_work);
  tcase_add_loop_test(tests, unusual_shapes_match_the_reference, 0, G_N_ELEMENTS(pairs));
  tcase_add_test(tests, a_long_filter_on_a_large_frame_leaves_no_seam);
  tcase_add_test(tests, a_whole_8k_frame_shrinks_to_its_colour);
  tcase_add_test(tests, borders_keep_the_shape_in_their_colour);
  tcase_add_test(tests, a_thin_line_keeps_its_colour_on_every_row);
  tcase_add_test(tests, by_default_no_line_drops_out_of_a_reduction);
  tcase_add_test(tests, chroma_mode_leaves_the_method_alone);
  tcase_add_test(tests, every_ratio_agrees_with_zimg);
}
