/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pictures that overlays are laid over. */
#include "suites.h"

#include "support/hdr.h"
#include "support/overlays.h"

#define EXACT KERNELS " dither=none"
#define SCALED SCALING_KERNELS " dither=none"

enum { PARTS = 4 };

/* Two that overlap, two in the corners, and a single pixel. */
static const Overlay scattered[] = {{{7, 3, 31, 9}, .seed = 1},
                                    {{20, 6, 27, 11}, .premultiplied = TRUE, .global_alpha = 0.7F, .seed = 2},
                                    {{0, 0, 5, 2}, .yuv = TRUE, .seed = 3},
                                    {{55, 35, 14, 5}, .global_alpha = 0.25F, .seed = 4},
                                    {{3, 27, 1, 1}, .seed = 5},
                                    {{0}}};

/* An overlay is held in 16 bits, which shows in the deepest formats. */
GST_START_TEST(every_native_format_takes_them)
{
  KEEP_DEVICE_OPEN;
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)__i__);
  g_autoptr(GPtrArray) names = format_names(TRUE);

  for (guint i = (guint)__i__; i < names->len; i += suite_has_device() ? 4 * PARTS + 1 : PARTS) {
    const GstVideoFormatInfo *format = gst_video_format_get_info(gst_video_format_from_string(names->pdata[i]));
    g_autofree char *out = GST_VIDEO_FORMAT_INFO_IS_YUV(format)
                               ? g_strconcat(format->name, "/bt709/", random_site(random), NULL)
                               : g_strdup(format->name);
    check_overlays(&(Case){EXACT " n-threads=2", i % 2 ? "NV12/bt601/jpeg" : "BGRx", out, 69, 40,
                           .more_caps = i % 3 ? NULL : "interlace-mode=interleaved",
                           .out_storage = random_storage(random), .tolerance = format->depth[0] > 12 ? 1.05 : 0,
                           .seed = i},
                   scattered);
  }
}
GST_END_TEST

/* Conversions in fixed point, that only move samples, that would pass through, and with alpha of their own. */
static const Case conversions[] = {
    {KERNELS, "BGRx", "NV12/bt709/mpeg2", 69, 41},
    {KERNELS, "I420/bt709/mpeg2", "RGBx", 69, 40},
    {KERNELS, "I420/bt709/mpeg2", "NV12/bt709/mpeg2", 69, 40},
    {KERNELS, "NV12/bt709/cosited", "NV12/bt709/cosited", 69, 40},
    {KERNELS, "RGBA", "BGRA", 69, 40},
    {KERNELS, "AYUV", "A420/bt601/jpeg", 69, 40},
    {EXACT, "GRAY8", "YUY2", 69, 40},
    {EXACT, "P010_10LE/bt2100-pq", "I420_10LE/bt2100-pq", 69, 40, .tolerance = 2},
    {EXACT, "P010_10LE/bt2100-pq", "NV12/bt709", 69, 40, .tolerance = 1,
     .recipe = {.maps_hdr = TRUE, .primaries = bt2020_to_bt709}},
};

GST_START_TEST(so_does_every_kind_of_conversion)
{
  check_overlays(&conversions[__i__], scattered);
}
GST_END_TEST

/* Each is drawn for the output, and so is not scaled itself, but for the last. */
static const struct {
  Case c;
  Overlay overlays[3];
} geometries[] = {
    {{SCALED, "NV12/bt709/mpeg2", "NV12/bt709/mpeg2", 300, 40, 600, 80},
     {{{120, 3, 170, 9}, 340, 18, .premultiplied = TRUE}, {{0, 35, 9, 5}, 18, 10}}},
    {{SCALED, "BGRx", "I420/bt709/cosited", 120, 80, 60, 40}, {{{10, 6, 50, 22}, 25, 11}, {{100, 70, 20, 10}, 10, 5}}},
    {{SCALED, "NV12", "Y42B", 64, 48, 80, 40, "pixel-aspect-ratio=1/1",
      .recipe = {.source = {10, 4, 40, 40}, .target = {20, 0, 40, 40}, .border = 0xff000000}},
     {{{10, 4, 21, 7}}, {{35, 31, 15, 13}}}},
    {{SCALED, "YUY2", "NV12", 64, 32, 64, 128, .recipe = {.direction = GST_VIDEO_ORIENTATION_90R}},
     {{{5, 20, 30, 9}, 60, 18}}},
    {{SCALED " add-borders=false", "NV12", "I420", 400, 6, 20, 240}, {{{40, 1, 300, 2}, 15, 80}}},
    {{SCALED " deinterlace=never", "NV12", "NV12", 64, 32, 128, 64, "interlace-mode=interleaved"},
     {{{5, 7, 30, 9}, 60, 18}}},
    {{SCALED, "BGRx", "RGBx", 64, 32, 128, 64, .tolerance = 1}, {{{5, 7, 30, 9}}, {{20, 2, 20, 8}, 100, 50}}},
};

GST_START_TEST(they_follow_the_crop_the_turn_the_scale_and_the_borders)
{
  check_overlays(&geometries[__i__].c, geometries[__i__].overlays);
}
GST_END_TEST

void add_overlays_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_native_format_takes_them, 0, PARTS);
  tcase_add_loop_test(tests, so_does_every_kind_of_conversion, 0, G_N_ELEMENTS(conversions));
  tcase_add_loop_test(tests, they_follow_the_crop_the_turn_the_scale_and_the_borders, 0, G_N_ELEMENTS(geometries));
}
