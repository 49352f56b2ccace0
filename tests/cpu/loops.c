/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end in C by itself: both builds of its loops, and its own maths. The kernels' suites check its values. */
#include "suites.h"

#include "cpu/backend.h"
#include "support/graph.h"
#include <math.h>

enum { ROUNDS = 600 };

static GstVideoInfo random_info(GRand *random, int width, int height, const char *more_caps)
{
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw(&count);
  GstClcscLayout layout;

  while (!gst_clcsc_layout_init(&layout, gst_video_format_get_info(formats[g_rand_int_range(random, 0, (gint)count)])))
    continue;
  g_autofree char *format = GST_VIDEO_FORMAT_INFO_IS_YUV(layout.format)
                                ? g_strconcat(layout.format->name, "/bt709/", random_site(random), NULL)
                                : g_strdup(layout.format->name);
  g_autoptr(GstCaps) caps = make_caps(format, width, height, more_caps);
  return info_of(caps);
}

/* Takes `buffer`. */
static void map(GstClcscFrame *frame, GstBuffer *buffer, const GstVideoInfo *info, GstMapFlags flags)
{
  GstClcscFrameNeeds needs = {info, gst_clcsc_layout_of(info->finfo), info->width, info->height,
                              gst_clcsc_scan_of(info, buffer)};

  fail_unless(gst_clcsc_frame_init(frame, buffer, &needs, flags, NULL));
  gst_buffer_unref(buffer);
  fail_unless(gst_clcsc_frame_map(frame, NULL));
}

/* The output's bytes. */
static GBytes *convert(const GstClcscLoops *loops, const GstVideoInfo *in, const GstVideoInfo *out,
                       const GstClcscOptions *options, GstBuffer *input)
{
  g_autoptr(GstClcscCpu) cpu = gst_clcsc_cpu_new(loops);
  g_autoptr(GstClcscGraph) graph = graph_between(in, out, options);
  GstClcscFrame from, to;
  gpointer data;
  gsize size;

  map(&from, gst_buffer_ref(input), in, GST_MAP_READ);
  map(&to, frame_new(out, NULL), out, GST_MAP_WRITE);
  fail_unless(gst_clcsc_cpu_run(cpu, graph, (GstClcscPassRange){0, graph->passes.count}, &from, &to, NULL));
  g_autoptr(GstBuffer) output = gst_buffer_ref(to.buffer);
  gst_clcsc_frame_clear(&from);
  gst_clcsc_frame_clear(&to);
  gst_buffer_extract_dup(output, 0, out->size, &data, &size);
  return g_bytes_new_take(data, size);
}

GST_START_TEST(the_baseline_on_one_thread_gives_the_bytes_of_the_fastest_build_on_several)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (guint32 round = 0; round < ROUNDS; round++) {
    GstClcscOptions options = {DEFAULT_OPTIONS,
                               .n_threads = 1,
                               .resizes = round % 2 == 1,
                               .add_borders = round % 4 == 1,
                               .method = (GstClcscMethod)g_rand_int_range(random, 0, GST_CLCSC_METHOD_MITCHELL + 1),
                               .gamma_mode = round % 5 ? GST_VIDEO_GAMMA_MODE_NONE : GST_VIDEO_GAMMA_MODE_REMAP};
    const char *scan = round % 3 ? NULL : "interlace-mode=interleaved";
    int unit = scan ? 8 : 1;
    GstVideoInfo in =
        random_info(random, g_rand_int_range(random, 1, 150), unit * g_rand_int_range(random, 1, 96 / unit), scan);
    GstVideoInfo out = options.resizes ? random_info(random, g_rand_int_range(random, 1, 150),
                                                     unit * g_rand_int_range(random, 1, 96 / unit), scan)
                                       : random_info(random, in.width, in.height, scan);
    g_autoptr(Picture) noise = picture_noise(&in, round);
    g_autoptr(GstBuffer) input = frame_of(noise, &in, &(Storage){.guarded = TRUE});

    g_autoptr(GBytes) plain = convert(&gst_clcsc_loops_baseline, &in, &out, &options, input);
    options.n_threads = 5;
    g_autoptr(GBytes) fast = convert(gst_clcsc_loops_choose(), &in, &out, &options, input);
    fail_unless(g_bytes_equal(plain, fast), "round %u: %s to %s", round, in.finfo->name, out.finfo->name);
  }
}
GST_END_TEST

/* Its powers are series of its own, and GStreamer's come from the maths library. */
GST_START_TEST(linear_light_is_exact_at_every_16_bit_code)
{
  g_autoptr(GstCaps) signal = make_caps("RGBA64_LE/sRGB", 2, 2, NULL),
                     light = make_caps("RGBA64_LE/1:1:1:1", 2, 2, NULL);
  GstVideoInfo from = info_of(__i__ ? light : signal), to = info_of(__i__ ? signal : light);
  g_autoptr(GstClcscGraph) graph =
      graph_between(&from, &to, &(GstClcscOptions){DEFAULT_OPTIONS, .gamma_mode = GST_VIDEO_GAMMA_MODE_REMAP});

  for (int code = 0; code <= G_MAXUINT16; code++) {
    gfloat values[4] = {(gfloat)code};
    double wanted = (__i__ ? gst_video_transfer_function_encode
                           : gst_video_transfer_function_decode)(GST_VIDEO_TRANSFER_SRGB, code / 65535.0);
    convert_pixel(graph, values);
    if (!(fabs(values[0] - wanted * 65535) < 0.05))
      fail("%d gives %f, not %f", code, values[0], wanted * 65535);
  }
}
GST_END_TEST

void add_loops_tests(TCase *tests)
{
  tcase_add_test(tests, the_baseline_on_one_thread_gives_the_bytes_of_the_fastest_build_on_several);
  tcase_add_loop_test(tests, linear_light_is_exact_at_every_16_bit_code, 0, 2);
}
