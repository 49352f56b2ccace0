/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back end in C by itself: every build of its loops that the machine runs, and its own maths. The kernels'
 * suites check its values. */
#include "suites.h"

#include "cpu/backend.h"
#include "support/graph.h"
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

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

/* Bits that belong to no sample are set too. Every third pair of rows has only bytes of 0 and 255. */
static void paint_noise(const GstClcscFrame *frame, GRand *random)
{
  for (const GstClcscPlane *plane = frame->planes; plane < frame->planes + frame->n_planes; plane++) {
    for (gssize y = 0; y < plane->rows; y++) {
      guint8 *row = plane->data + y * plane->stride;
      for (gsize i = 0; i < plane->row_bytes; i++)
        row[i] = (guint8)(y / 2 % 3 ? g_rand_int(random) : g_rand_boolean(random) * 255U);
    }
  }
}

static gboolean frames_are_equal(const GstClcscFrame *a, const GstClcscFrame *b)
{
  for (gint i = 0; i < a->n_planes; i++)
    for (gssize y = 0; y < a->planes[i].rows; y++)
      if (memcmp(a->planes[i].data + y * a->planes[i].stride, b->planes[i].data + y * b->planes[i].stride,
                 a->planes[i].row_bytes) != 0)
        return FALSE;
  return TRUE;
}

/* Holds each build to the plain one, which has one thread. Every plane has an unreadable page at one end. */
static void compare_builds(const GstVideoInfo *in, const GstVideoInfo *out, GstClcscOptions options, GRand *random)
{
  Storage storage = {.guarded = TRUE, .guard_in_front = in->width % 7 == 3, .memory_per_plane = TRUE};
  g_autoptr(GstClcscGraph) graph = graph_between(in, out, &options);
  options.n_threads = 1;
  g_autoptr(GstClcscGraph) plain_graph = graph_between(in, out, &options);
  const GstClcscLoops *const *builds = gst_clcsc_loops_available();
  GstClcscFrame from, plain, other;

  map(&from, frame_new(in, &storage), in, GST_MAP_READWRITE);
  paint_noise(&from, random);
  map(&plain, frame_new(out, &storage), out, GST_MAP_WRITE);
  for (gint i = 0; builds[i]; i++) {
    g_autoptr(GstClcscCpu) cpu = gst_clcsc_cpu_new(builds[i]);
    if (i > 0)
      map(&other, frame_new(out, &storage), out, GST_MAP_WRITE);
    if (!gst_clcsc_cpu_run(cpu, i ? graph : plain_graph, (GstClcscPassRange){0, graph->passes.count}, NULL, &from,
                           i ? &other : &plain, NULL) ||
        (i > 0 && !frames_are_equal(&plain, &other)))
      fail("%s: %s %dx%d to %s %dx%d", builds[i]->name, in->finfo->name, in->width, in->height, out->finfo->name,
           out->width, out->height);
    g_autoptr(GstBuffer) output = i > 0 ? gst_buffer_ref(other.buffer) : NULL;
    if (output)
      gst_clcsc_frame_clear(&other);
    fail_unless(!output || frame_guards_intact(output, out));
  }
  gst_clcsc_frame_clear(&from);
  gst_clcsc_frame_clear(&plain);
}

GST_START_TEST(a_processor_gets_the_build_for_its_widest_vectors)
{
#if defined(__x86_64__)
  g_autofree char *processor = NULL;
  fail_unless(g_file_get_contents("/proc/cpuinfo", &processor, NULL, NULL));
  fail_unless_equals_string(gst_clcsc_loops_choose()->name, strstr(processor, " avx512vbmi ") ? "avx512"
                                                            : strstr(processor, " avx2 ")     ? "avx2"
                                                                                              : "sse4");
#elif defined(__aarch64__)
  fail_unless_equals_string(gst_clcsc_loops_choose()->name, "neon");
#endif
  fail_unless_equals_string(gst_clcsc_loops_available()[0]->name, "plain");
}
GST_END_TEST

/* Between them, these take every way through the vectors. */
static const struct {
  const char *in, *out;
  GstVideoChromaMode chroma_mode;
  GstVideoOrientationMethod direction;
  int quarters; /* of the input's width that the output has, if it is scaled */
  GstClcscMethod method;
} ways[] = {
    /* Fixed point. */
    {"BGRx", "NV12/bt709/mpeg2"},
    {"ARGB", "NV21/bt601/jpeg"},
    {"RGB", "I420/1:3:5:1/mpeg2"},
    {"NV12/bt709/mpeg2", "BGRx"},
    {"NV21/1:4:5:1/jpeg", "ARGB"},
    {"I420/bt601/jpeg", "BGR"},
    {"NV12", "RGB", GST_VIDEO_CHROMA_MODE_NONE},
    {"YV12", "xBGR", GST_VIDEO_CHROMA_MODE_NONE},
    {"NV12/bt709/mpeg2", "RGBA", .direction = GST_VIDEO_ORIENTATION_180},
    {"I420/bt709/cosited", "BGRA", .direction = GST_VIDEO_ORIENTATION_VERT},
    /* Samples that only move. */
    {"RGBA", "ARGB"},
    {"RGB", "BGRx"},
    {"GBRA", "BGR"},
    {"YUY2", "I420"},
    {"RGBA64_BE", "ARGB64"},
    {"v210", "UYVY", .direction = GST_VIDEO_ORIENTATION_HORIZ},
    /* Each size of word, with dither and without. */
    {"Y412_LE", "RGB16"},
    {"P010_10BE", "v210"},
    {"Y410", "IYU1"},
    {"Y41B", "r210"},
    {"I420_10LE/bt2100-pq", "I420/bt709"},
    /* The scaler. */
    {"NV12", "NV12", .quarters = 2, GST_CLCSC_METHOD_BILINEAR2},
    {"BGRx", "I420", .quarters = 2, GST_CLCSC_METHOD_LANCZOS},
    {"RGBA", "RGBA", .quarters = 3, GST_CLCSC_METHOD_CATROM},
    {"I420", "RGBP", .quarters = 7, GST_CLCSC_METHOD_BILINEAR2},
};

/* The widest vector has 64 pixels. */
GST_START_TEST(every_build_gives_the_plain_ones_bytes_at_every_width)
{
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)__i__);
  GstClcscOptions options = {DEFAULT_OPTIONS,
                             .n_threads = 1,
                             .n_threads_given = TRUE,
                             .chroma_mode = ways[__i__].chroma_mode,
                             .direction = ways[__i__].direction,
                             .resizes = ways[__i__].quarters || ways[__i__].direction,
                             .method = ways[__i__].method};

  for (int width = 1; width < 2100; width += width < 4 * 64 ? 1 : 251) {
    int height = 5 + width / 2 % 2, scaled = ways[__i__].quarters ? MAX(width * ways[__i__].quarters / 4, 1) : width;
    g_autoptr(GstCaps) from = make_caps(ways[__i__].in, width, height, NULL),
                       to = make_caps(ways[__i__].out, scaled, scaled == width ? height : 3, NULL);
    GstVideoInfo in = info_of(from), out = info_of(to);
    compare_builds(&in, &out, options, random);
  }
}
GST_END_TEST

GST_START_TEST(every_build_on_several_threads_gives_the_plain_ones_bytes_for_any_formats)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (guint32 round = 0; round < ROUNDS; round++) {
    GstClcscOptions options = {DEFAULT_OPTIONS,
                               .n_threads = 3,
                               .n_threads_given = TRUE,
                               .resizes = round % 2 == 1,
                               .add_borders = round % 4 == 1,
                               .method = (GstClcscMethod)g_rand_int_range(random, 0, GST_CLCSC_METHOD_MITCHELL + 1),
                               .gamma_mode = round % 5 ? GST_VIDEO_GAMMA_MODE_NONE : GST_VIDEO_GAMMA_MODE_REMAP};
    const char *scan = round % 3 ? NULL : "interlace-mode=interleaved";
    int unit = scan ? 8 : 1,
        width = round % 20 == 7 ? g_rand_int_range(random, 1, 9) : g_rand_int_range(random, 1, 400);
    GstVideoInfo in =
        random_info(random, g_rand_int_range(random, 1, 400), unit * g_rand_int_range(random, 1, 56 / unit), scan);
    GstVideoInfo out = options.resizes ? random_info(random, width, unit * g_rand_int_range(random, 1, 56 / unit), scan)
                                       : random_info(random, in.width, in.height, scan);
    compare_builds(&in, &out, options, random);
  }
}
GST_END_TEST

GST_START_TEST(every_build_demosaics_and_looks_up_as_the_plain_one_does)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autofree char *path = lut_save(&(Lut){9, 5});
  GstClcscOptions options = {DEFAULT_OPTIONS, .n_threads = 3, .n_threads_given = TRUE};

  fail_unless(gst_clcsc_lut_read(&options.lut, path, NULL) && g_remove(path) == 0);
  for (int width = 2; width <= 4 * 64; width++) {
    g_autoptr(GstCaps) from = make_caps(width % 3 ? "grbg" : "rggb12be", width, width % 50 ? 5 : 51, NULL),
                       to = make_caps("ARGB64", width, width % 50 ? 5 : 51, NULL);
    GstVideoInfo in, out = info_of(to);
    fail_unless(gst_clcsc_video_info_from_caps(&in, from));
    compare_builds(&in, &out, options, random);
  }
  gst_clcsc_lut_clear(&options.lut);
}
GST_END_TEST

/* The noise has the extremes that would overflow a lane. */
GST_START_TEST(every_build_makes_the_plain_ones_missing_rows)
{
  enum { ROWS = 12, STRIDE = 4 * GST_CLCSC_CACHE_LINE };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  const GstClcscLoops *const *builds = gst_clcsc_loops_available();
  guint16 planes[FIELDS_READ][ROWS * STRIDE / 2], plain[STRIDE / 2], other[STRIDE / 2];

  for (int bytes = 2; bytes <= STRIDE; bytes += 2) {
    GstClcscMissingRow row = {.stride = STRIDE,
                              .stored_rows = ROWS,
                              .known = (FieldsKnown)g_rand_int_range(random, 0, KNOWS_ONE_FIELD + 1),
                              .word_bytes = __i__ + 1,
                              .max_code = __i__ ? G_MAXUINT16 : G_MAXUINT8,
                              .y = g_rand_int_range(random, 0, ROWS),
                              .rows = ROWS,
                              .bytes = bytes};
    for (int field = 0; field < FIELDS_READ; field++) {
      row.fields[field] = (const guint8 *)planes[field];
      for (gsize i = 0; i < G_N_ELEMENTS(planes[field]); i++)
        planes[field][i] = (guint16)(i % 2 ? g_rand_int(random) : g_rand_boolean(random) * 0xffffU);
    }
    builds[0]->make_missing_row(plain, &row);
    for (int i = 1; builds[i]; i++) {
      builds[i]->make_missing_row(other, &row);
      fail_unless(memcmp(plain, other, (gsize)bytes) == 0, "%s: %d bytes", builds[i]->name, bytes);
    }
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
  tcase_add_test(tests, every_build_demosaics_and_looks_up_as_the_plain_one_does);
  tcase_add_test(tests, a_processor_gets_the_build_for_its_widest_vectors);
  tcase_add_loop_test(tests, every_build_gives_the_plain_ones_bytes_at_every_width, 0, G_N_ELEMENTS(ways));
  tcase_add_test(tests, every_build_on_several_threads_gives_the_plain_ones_bytes_for_any_formats);
  tcase_add_loop_test(tests, every_build_makes_the_plain_ones_missing_rows, 0, 2);
  tcase_add_loop_test(tests, linear_light_is_exact_at_every_16_bit_code, 0, 2);
}
