/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Graphs, which need no device. */
#include "suites.h"

#include "graph/builder.h"
#include "graph/order.h"
#include "image/tensor.h"
#include "support/graph.h"
#include <math.h>

/* From 1280x720. */
static GstClcscGraph *graph_for(const char *from, const char *to, int width, int height, GstClcscOptions options)
{
  g_autoptr(GstCaps) in_caps = make_caps(from, 1280, 720, NULL), out_caps = make_caps(to, width, height, NULL);
  GstVideoInfo in, out;

  fail_unless(gst_clcsc_video_info_from_caps(&in, in_caps) && gst_clcsc_video_info_from_caps(&out, out_caps));
  return graph_between(&in, &out, &options);
}

static const struct {
  const char *from, *to;
  int width, height;
  GstClcscOptions options;
  const char *text;
} texts[] = {
    {"NV12",
     "BGRx",
     1280,
     720,
     {DEFAULT_OPTIONS},
     "pass 1\n"
     "  read          NV12 1280x720, chroma - 128\n"
     "  chroma_up     x=2k+0 y=2k+0.5\n"
     "  matrix        [1.1644 0.0000 1.7927 -18.63] [1.1644 -0.2132 -0.5329 -18.63] [1.1644 2.1124 0.0000 -18.63], "
     "fixed point\n"
     "  write         BGRx 1280x720"},
    {"YUY2",
     "A420",
     1280,
     720,
     {DEFAULT_OPTIONS, .chroma_mode = GST_VIDEO_CHROMA_MODE_NONE},
     "pass 1\n"
     "  read          YUY2 1280x720\n"
     "  chroma_up     x=2k+0 (kept), unfiltered\n"
     "  chroma_down   x=2k+0 (kept) y=2k+0.5, unfiltered\n"
     "  alpha         0 a + 255\n"
     "  write         A420 1280x720"},
    {"RGB/1:1:4:1",
     "RGB16/1:1:1:1",
     640,
     360,
     {DEFAULT_OPTIONS, .gamma_mode = GST_VIDEO_GAMMA_MODE_REMAP, .method = GST_CLCSC_METHOD_LANCZOS},
     "pass 1\n"
     "  read          RGB 1280x720\n"
     "  matrix        0.003922 0 0 0 0 0.003922 0 0 0 0 0.003922 0\n"
     "  to_light      0 1 1 0 2.2 1 0\n"
     "  write         floats 1280x720, 11.1 MB\n"
     "pass 2\n"
     "  read          floats 1280x720\n"
     "  scale         1280x720 to 640x360 at 0,0, lanczos\n"
     "  from_light    0 1 1 0 1 1 0\n"
     "  matrix        [31.0000 0.0000 0.0000 0.00] [0.0000 63.0000 0.0000 0.00] [0.0000 0.0000 31.0000 0.00]\n"
     "  dither        R G B\n"
     "  write         RGB16 640x360"},
};

GST_START_TEST(a_graph_prints_its_passes_and_the_memory_between_them)
{
  g_autoptr(GstClcscGraph) graph =
      graph_for(texts[__i__].from, texts[__i__].to, texts[__i__].width, texts[__i__].height, texts[__i__].options);
  g_autofree char *text = gst_clcsc_graph_to_string(graph);

  fail_unless_equals_string(text, texts[__i__].text);
}
GST_END_TEST

static void append_names(GString *text, const GstClcscOperations *operations)
{
  for (gint i = 0; i < operations->count; i++)
    g_string_append_printf(text, "%s ", gst_clcsc_operation_info(operations->at[i].type)->name);
}

#define PQ "P010_10LE/bt2100-pq"
#define TONE_MAPPING "matrix from_pq matrix tone_curve to_bt1886 "

/* Each pass ends with a bar. */
static const struct {
  const char *from, *to;
  int width, height;
  GstClcscOptions options;
  const char *passes;
} splits[] = {
    {PQ, "NV12/bt709", 1280, 720, {DEFAULT_OPTIONS}, TONE_MAPPING "|"},
    {PQ, "NV12/bt709", 640, 360, {DEFAULT_OPTIONS}, "scale " TONE_MAPPING "|"},
    {PQ, "NV12/bt709", 1920, 1080, {DEFAULT_OPTIONS}, TONE_MAPPING "|scale |"},
    {PQ,
     "NV12/bt709",
     360,
     640,
     {DEFAULT_OPTIONS, .direction = GST_VIDEO_ORIENTATION_90R},
     "turn |scale " TONE_MAPPING "|"},
    {"BGRA",
     "BGRA",
     640,
     360,
     {DEFAULT_OPTIONS, .method = GST_CLCSC_METHOD_BILINEAR2},
     "premultiply scale unpremultiply |"},
    {"A420", "BGRA", 640, 360, {DEFAULT_OPTIONS}, "premultiply |scale unpremultiply |"},
    {"NV12", "I420", 720, 1280, {DEFAULT_OPTIONS, .direction = GST_VIDEO_ORIENTATION_90R}, "turn ||"},
    {"NV12", "I420", 1278, 720, {DEFAULT_OPTIONS, .crop_left = 2}, "|"},
    {"NV12", "I420", 1279, 720, {DEFAULT_OPTIONS, .crop_left = 1}, "scale |"},
    {"NV12", "I420", 16, 4000, {DEFAULT_OPTIONS}, "scale |scale |"},
    {"NV12_4L4", "UYVP", 640, 360, {DEFAULT_OPTIONS}, "unpack |scale |pack |"},
    {"NV12", "BGRx", 1280, 720, {DEFAULT_OPTIONS, .dither_quantization = 4}, "GstVideoConverter |"},
    {PQ, "BGRx/sRGB", 1280, 720, {DEFAULT_OPTIONS, .dither_quantization = 4}, TONE_MAPPING "|GstVideoConverter |"},
};

GST_START_TEST(operations_share_a_pass_wherever_they_can)
{
  g_autoptr(GstClcscGraph) graph =
      graph_for(splits[__i__].from, splits[__i__].to, splits[__i__].width, splits[__i__].height, splits[__i__].options);
  g_autoptr(GString) text = g_string_new(NULL);

  for (const GstClcscPass *pass = graph->passes.at; pass < graph->passes.at + graph->passes.count; pass++) {
    append_names(text, &pass->before);
    if (pass->operation != GST_CLCSC_OP_NONE)
      g_string_append_printf(text, "%s ", gst_clcsc_operation_info(pass->operation)->name);
    append_names(text, &pass->after);
    g_string_append(text, "|");
  }
  fail_unless_equals_string(text->str, splits[__i__].passes);
}
GST_END_TEST

/* In light, on either side of the change of colours, and with a step in R'G'B' between. */
GST_START_TEST(the_builder_reaches_whatever_an_operation_takes)
{
  g_autoptr(GstCaps) in_caps = make_caps("RGBA64_LE/1:1:14:7", 2, 2, NULL),
                     out_caps = make_caps("RGBA64_LE/1:1:1:7", 2, 2, NULL);
  GstVideoInfo in = info_of(in_caps), out = info_of(out_caps);
  GstClcscBuilder builder = {&in, &out, &(GstClcscOptions){DEFAULT_OPTIONS, .hdr_peak = 100}};
  const GstClcscAffine half = {{{0.5}, {0, 0.5}, {0, 0, 0.5}}};
  gfloat white[4] = {0.5807F * 65535, 0.5807F * 65535, 0.5807F * 65535};

  gst_clcsc_builder_add_matrix(&builder, GST_CLCSC_DOMAIN_LIGHT, half);
  gst_clcsc_builder_reach(&builder, GST_CLCSC_DOMAIN_RGB);
  gst_clcsc_builder_change_colours(&builder);
  gst_clcsc_builder_add_matrix(&builder, GST_CLCSC_DOMAIN_RGB, half);
  gst_clcsc_builder_add_matrix(&builder, GST_CLCSC_DOMAIN_LIGHT, half);
  gst_clcsc_builder_finish(&builder);
  gst_clcsc_operations_run(&builder.operations, white);
  fail_unless(fabs(white[1] / 65535 - 0.125) < 0.0002, "it gives %f", (double)white[1] / 65535);
}
GST_END_TEST

GST_START_TEST(matrices_are_joined_and_those_that_cancel_are_removed)
{
  const GstClcscAffine there = {{{2, 0, 0, 1}, {0, 4}, {0, 1, 1}}};
  GstClcscOperation matrix = gst_clcsc_matrix_operation(there, TRUE);
  GstClcscOperations operations = {5,
                                   {matrix, gst_clcsc_matrix_operation(gst_clcsc_affine_invert(there), TRUE),
                                    GST_CLCSC_OPERATION(SCALE), matrix, gst_clcsc_matrix_operation(there, FALSE)}};

  gst_clcsc_operations_simplify(&operations);
  fail_unless(operations.count == 2 && operations.at[0].type == GST_CLCSC_OP_SCALE);
  fail_unless(operations.at[1].exact.at[0][0] == 4 && operations.at[1].exact.at[0][3] == 3);
  fail_if(operations.at[1].only_recodes);
}
GST_END_TEST

GST_START_TEST(filters_are_designed_again_only_if_they_are_others)
{
  g_autoptr(GstCaps) in_caps = make_caps("NV12", 640, 360, NULL), out_caps = make_caps("RGBA", 320, 180, NULL);
  GstVideoInfo in = info_of(in_caps), out = info_of(out_caps);
  GstClcscOptions options = {DEFAULT_OPTIONS};
  GstClcscFrameKind kind = gst_clcsc_expected_frame_kind(&in, &out, &options);
  g_autoptr(GstClcscGraph) first = graph_between(&in, &out, &options);

  options.alpha_value = 0.5;
  g_autoptr(GstClcscGraph) faded = gst_clcsc_graph_new(&in, &out, &options, &kind, first, NULL);
  options.method = GST_CLCSC_METHOD_LANCZOS;
  g_autoptr(GstClcscGraph) sharper = gst_clcsc_graph_new(&in, &out, &options, &kind, first, NULL);
  fail_unless(faded->passes.at[0].filters == first->passes.at[0].filters);
  fail_unless(sharper->passes.at[0].filters != first->passes.at[0].filters);
}
GST_END_TEST

static void unpack_with_a_twist(const GstVideoFormatInfo *format, GstVideoPackFlags flags, gpointer to,
                                const gpointer data[4], const gint strides[4], gint x, gint y, gint width)
{
  gst_video_format_get_info(GST_VIDEO_FORMAT_GRAY8)->unpack_func(format, flags, to, data, strides, x, y, width);
  ((guint8 *)to)[4 * 40 + 1] ^= 1;
}

GST_START_TEST(a_layout_that_does_not_hold_everywhere_is_refused)
{
  GstVideoFormatInfo format = *gst_video_format_get_info(GST_VIDEO_FORMAT_GRAY8);
  GstClcscLayout layout;

  fail_unless(gst_clcsc_layout_init(&layout, &format));
  format.unpack_func = unpack_with_a_twist;
  fail_if(gst_clcsc_layout_init(&layout, &format));
}
GST_END_TEST

typedef struct {
  double least, most;
} Range;

static Range widened(Range range, double value)
{
  return (Range){MIN(range.least, value), MAX(range.most, value)};
}

/* The terms' errors are independent, so their extremes add up to the worst case over all inputs. */
static double worst_to_rgb(const double *exact, const int *luma_row, const int *row)
{
  Range total = {INFINITY, -INFINITY};

  for (int luma = 0; luma < 256; luma++)
    total = widened(total, ((luma * luma_row[0] >> 8) + luma_row[3]) / 64.0 - exact[0] * luma - exact[3]);
  for (int i = 1; i < 3; i++) {
    Range term = {0, 0};
    for (int chroma = -128 * 256; chroma <= 127 * 256; chroma += 16)
      term = widened(term, ((chroma * row[i] + (1 << 14)) >> 15) / 64.0 - exact[i] * chroma / 256);
    total = (Range){total.least + term.least, total.most + term.most};
  }
  return MAX(total.most, 63 / 64.0 - total.least);
}

static double worst_from_rgb(const double *exact, const int *row, int offset_bits)
{
  double middle = ldexp(row[3], -offset_bits) - exact[3] - 0.5, spread = 0;

  for (int i = 0; i < 3; i++) {
    middle += 127.5 * (ldexp(row[i], -FROM_RGB_BITS) - exact[i]);
    spread += 127.5 * fabs(ldexp(row[i], -FROM_RGB_BITS) - exact[i]);
  }
  return 0.5 + fabs(middle) + spread;
}

GST_START_TEST(fixed_point_is_within_the_bound_for_every_input)
{
  for (int i = 0; i < 20; i++) {
    g_autofree char *yuv = g_strdup_printf("NV12/%d:%d:5:1", 1 + i % 2, 2 + i / 4),
                    *rgb = g_strdup_printf("BGRx/%d:1:7:1", 1 + i / 2 % 2);
    g_autoptr(GstClcscGraph) up = graph_for(yuv, rgb, 1280, 720, (GstClcscOptions){DEFAULT_OPTIONS}),
                             down = graph_for(rgb, yuv, 1280, 720, (GstClcscOptions){DEFAULT_OPTIONS});
    const GstClcscOutputMatrix *to = &up->passes.at[0].matrix, *from = &down->passes.at[0].matrix;
    for (int o = 0; o < 3; o++) {
      double worst =
          MAX(worst_to_rgb(to->exact.at[o], to->fixed.rows[0].at, to->fixed.rows[o].at),
              worst_from_rgb(from->exact.at[o], from->fixed.rows[o].at, FROM_RGB_BITS + (o ? FILTERED_BITS : 0)));
      fail_unless(worst <= TOLERANCE, "%s and %s can be off by %.4f in component %d", yuv, rgb, worst, o);
      for (int k = 0; k < 3; k++)
        fail_unless(ABS(from->fixed.rows[o].at[k]) <= G_MAXINT16 &&
                    ((o && !k) || ABS(to->fixed.rows[o].at[k]) <= G_MAXINT16));
    }
  }
}
GST_END_TEST

/* With everything switched on, between all kinds of colour, enlarged and reduced. */
GST_START_TEST(the_longest_list_of_operations_has_room_for_its_last)
{
  static const char *const colours[] = {"A420/bt2100-pq", "A420/bt2100-hlg", "A420/bt2020", "A420/bt601",
                                        "RGBA/1:1:1:1"};
  GstClcscOptions options = {DEFAULT_OPTIONS, .background_color = 0x80402010, .lays_overlays = TRUE,
                             .correction = {.black_level = 9, .white_level = -1, .sets_levels = TRUE, .mixes = TRUE},
                             .balance = {TRUE, .contrast = 2}};
  GstClcscTensorShape shape = {64, 64, 1, .data_type = GST_CLCSC_FLOAT16};
  gsize count = G_N_ELEMENTS(colours);
  gint longest = 0;

  for (gsize i = 0; i < 4 * count * (count + 1); i++) {
    int side = i % 2 ? 32 : 128;
    gsize target = i / 4 / count;
    g_autoptr(GstCaps) from = make_caps(colours[i / 4 % count], side, side, NULL),
                       to = make_caps(colours[target % count], 64, 64, NULL);
    GstVideoInfo in = info_of(from), out = info_of(to);
    fail_unless(target < count || gst_clcsc_tensor_info_init(&out, &shape, &in, NULL));
    options.gamma_mode = i / 2 % 2 ? GST_VIDEO_GAMMA_MODE_REMAP : GST_VIDEO_GAMMA_MODE_NONE;

    GstClcscGeometry geometry = {{0, 0, side, side}, {0, 0, 64, 64}, {.transposes = TRUE}};
    GstClcscOperations operations = gst_clcsc_choose_operations(&in, &out, &options, &geometry);
    fail_unless(target < count || operations.at[operations.count - 1].type == GST_CLCSC_OP_TO_FLOAT16);
    longest = MAX(longest, operations.count);
  }
  fail_unless(longest < MAX_OPERATIONS, "%d leave no room for another", longest);
}
GST_END_TEST

void add_graph_tests(TCase *tests)
{
  tcase_add_loop_test(tests, a_graph_prints_its_passes_and_the_memory_between_them, 0, G_N_ELEMENTS(texts));
  tcase_add_loop_test(tests, operations_share_a_pass_wherever_they_can, 0, G_N_ELEMENTS(splits));
  tcase_add_test(tests, the_builder_reaches_whatever_an_operation_takes);
  tcase_add_test(tests, the_longest_list_of_operations_has_room_for_its_last);
  tcase_add_test(tests, matrices_are_joined_and_those_that_cancel_are_removed);
  tcase_add_test(tests, filters_are_designed_again_only_if_they_are_others);
  tcase_add_test(tests, a_layout_that_does_not_hold_everywhere_is_refused);
  tcase_add_test(tests, fixed_point_is_within_the_bound_for_every_input);
}
