/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plan layer, which needs no device. */
#include "suites.h"

#include "graph/plan.h"
#include <math.h>

#define DEFAULTS                                                                                                       \
  .dither = GST_VIDEO_DITHER_BAYER, .chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR, .alpha_value = 1

static GstClcscPlan plan_for(const char *from, const char *to, const GstClcscOptions *options)
{
  g_autoptr(GstCaps) in_caps = make_caps(from, 1280, 720, NULL), out_caps = make_caps(to, 1280, 720, NULL);
  GstVideoInfo in, out;
  GstClcscPlan plan;

  fail_unless(gst_clcsc_video_info_from_caps(&in, in_caps) && gst_clcsc_video_info_from_caps(&out, out_caps));
  gst_clcsc_plan_init(&plan, &in, &out, options);
  fail_unless(gst_clcsc_plan_check(&plan, NULL));
  return plan;
}

static const struct {
  const char *from, *to;
  GstClcscOptions options;
  const char *text;
} plans[] = {
    {"NV12",
     "BGRx",
     {DEFAULTS},
     "read         NV12 1280x720, chroma - 128\n"
     "chroma_up    x=2k+0 y=2k+0.5\n"
     "matrix       [1.1644 0.0000 1.7927 -18.63] [1.1644 -0.2132 -0.5329 -18.63] [1.1644 2.1124 0.0000 -18.63], fixed "
     "point\n"
     "write        BGRx 1280x720"},
    {"YUY2",
     "A420",
     {DEFAULTS, .chroma_mode = GST_VIDEO_CHROMA_MODE_NONE},
     "read         YUY2 1280x720\n"
     "chroma_down  x=2k+0 (kept) y=2k+0.5, unfiltered\n"
     "alpha        0 a + 255\n"
     "write        A420 1280x720"},
    {"GRAY16_LE",
     "GRAY8",
     {DEFAULTS},
     "read         GRAY16_LE 1280x720, chroma - 32768\n"
     "matrix       [0.0039 0.0000 0.0000 0.00]\n"
     "dither       Y\n"
     "write        GRAY8 1280x720"},
    {"RGB/1:1:4:1",
     "RGB16/1:1:1:1",
     {DEFAULTS, .gamma_mode = GST_VIDEO_GAMMA_MODE_REMAP, .resizes = TRUE, .method = GST_CLCSC_METHOD_LANCZOS},
     "read         RGB 1280x720\n"
     "to_rgb       0.003922 0 0 0 0 0.003922 0 0 0 0 0.003922 0\n"
     "to_light     0 1 1 0 2.2 1 0\n"
     "scale        lanczos\n"
     "primaries    1 0 0 0 0 1 0 0 0 0 1 0\n"
     "from_light   0 1 1 0 1 1 0\n"
     "matrix       [31.0000 0.0000 0.0000 0.00] [0.0000 63.0000 0.0000 0.00] [0.0000 0.0000 31.0000 0.00]\n"
     "dither       R G B\n"
     "write        RGB16 1280x720"},
};

GST_START_TEST(a_plan_prints_as_a_line_a_stage)
{
  GstClcscPlan plan = plan_for(plans[__i__].from, plans[__i__].to, &plans[__i__].options);
  g_autofree char *text = gst_clcsc_plan_to_string(&plan);

  fail_unless_equals_string(text, plans[__i__].text);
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
    GstClcscPlan up = plan_for(yuv, rgb, &(GstClcscOptions){DEFAULTS}),
                 down = plan_for(rgb, yuv, &(GstClcscOptions){DEFAULTS});
    const GstClcscMatrixStage *to = &gst_clcsc_plan_find(&up, GST_CLCSC_STAGE_MATRIX)->matrix;
    const GstClcscMatrixStage *from = &gst_clcsc_plan_find(&down, GST_CLCSC_STAGE_MATRIX)->matrix;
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

void add_plan_tests(TCase *tests)
{
  tcase_add_loop_test(tests, a_plan_prints_as_a_line_a_stage, 0, G_N_ELEMENTS(plans));
  tcase_add_test(tests, a_layout_that_does_not_hold_everywhere_is_refused);
  tcase_add_test(tests, fixed_point_is_within_the_bound_for_every_input);
}
