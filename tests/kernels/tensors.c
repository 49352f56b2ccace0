/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values that clcsctensor gives, for whole frames and for objects. */
#include "suites.h"

#include "support/hdr.h"
#include "support/tensor-rig.h"

enum { OBJECTS = 7, ORANGE = 0x7ff08020 };

static const char *const layouts[] = {"nchw", "nhwc"}, *const channels[] = {"rgb", "bgr", "gray"};
static const char *const types[] = {"float32", "float16", "uint8"};

#define N_SHAPES (G_N_ELEMENTS(layouts) * G_N_ELEMENTS(channels) * G_N_ELEMENTS(types))
#define FROM_HDR .maps_hdr = TRUE, .primaries = bt2020_to_bt709, .nudge = 0.001

static Shape shape_number(int number, int width, int height)
{
  return (Shape){width, height, layouts[number % 2], channels[number / 2 % 3], types[number / 6 % 3], TRUE};
}

GST_START_TEST(every_shape_matches_the_reference)
{
  KEEP_DEVICE_OPEN;

  for (int n_objects = 0; n_objects <= OBJECTS; n_objects += OBJECTS) {
    check_tensor_case(&(TensorCase){NULL,
                                    "NV12/bt709/mpeg2",
                                    151,
                                    47,
                                    shape_number(__i__, 99, 67),
                                    {.border = ORANGE},
                                    n_objects,
                                    .seed = (guint32)__i__});
    check_tensor_case(&(TensorCase){NULL,
                                    "P010_10LE/bt2100-pq",
                                    131,
                                    75,
                                    shape_number(__i__, 43, 45),
                                    {.direction = GST_VIDEO_ORIENTATION_90R, .border = ORANGE, FROM_HDR},
                                    n_objects,
                                    .seed = (guint32)__i__});
  }
}
GST_END_TEST

GST_START_TEST(every_shape_can_keep_the_frames_size)
{
  check_tensor_case(&(TensorCase){NULL, __i__ % 4 ? "I420" : "BGRx", 131, 9, shape_number(__i__, 131, 9)});
}
GST_END_TEST

GST_START_TEST(objects_take_every_method_and_direction)
{
  static const char *const methods[] = {"nearest-neighbour", "bilinear", "4-tap",  "lanczos",  "bilinear2", "sinc",
                                        "hermite",           "spline",   "catrom", "mitchell", "area"};
  static const char *const formats[] = {"NV12/bt709/mpeg2", "YUY2/bt601/jpeg", "BGRx", "Y41B",
                                        "I420_10LE/bt709/cosited"};
  static const char *const settings[] = {"", "add-borders=false", "crop-to-fit=true",
                                         "envelope=3.5 sharpness=1.25 sharpen=0.125"};
  KEEP_DEVICE_OPEN;
  g_autoptr(GRand) random = g_rand_new_with_seed((guint32)__i__);

  for (guint round = 0; round < 3 * G_N_ELEMENTS(methods); round++) {
    TensorCase c = {settings[round % 4], formats[__i__], .n_objects = OBJECTS, .seed = g_rand_int(random)};
    c.width = 4 * g_rand_int_range(random, 1, 40);
    c.height = g_rand_int_range(random, 3, 90);
    c.shape.width = g_rand_int_range(random, 1, 70);
    c.shape.height = g_rand_int_range(random, 1, 50);
    c.storage = random_storage(random);
    c.recipe = round % 4 == 3 ? (Recipe){NULL, 3.5, 1.25, 0.125} : (Recipe){0};
    c.recipe.method = methods[round % G_N_ELEMENTS(methods)];
    c.recipe.direction = (GstVideoOrientationMethod)g_rand_int_range(random, 0, 8);
    check_tensor_case(&c);
  }
}
GST_END_TEST

static const TensorCase rarer_cases[] = {
    {"add-borders=false", "NV12", 900, 700, {5, 3}, {"lanczos"}}, /* filters that are summed in parts */
    {"add-borders=false", "NV12", 700, 4, {6, 300}},              /* much narrower and much taller */
    {"chroma-mode=none", "NV12", 60, 40, {21, 17}, {.repeats_chroma = TRUE, .direction = GST_VIDEO_ORIENTATION_180}},
    {"gamma-mode=remap", "NV12/bt709", 90, 61, {33, 31}, {.remaps_gamma = TRUE}},
    {NULL, "I420_10LE/bt2100-hlg", 40, 31, {65, 51}, {FROM_HDR}},
    {NULL, "RGBA", 90, 61, {33, 31}, {.background = 0xff204080}},
    {NULL, "A420", 90, 61, {33, 31}, {.background = 0xff204080, .direction = GST_VIDEO_ORIENTATION_UL_LR}},
    {NULL, "GRAY16_BE", 90, 61, {33, 31, .channels = "gray"}},
    {NULL, "v210", 90, 61, {33, 31}, {.direction = GST_VIDEO_ORIENTATION_HORIZ}},
    {NULL, "NV12_10LE40", 88, 60, {33, 31}}, /* has no layout */
};

GST_START_TEST(rarer_conversions_match_too)
{
  TensorCase c = rarer_cases[__i__];

  check_tensor_case(&c);
  c.n_objects = OBJECTS;
  check_tensor_case(&c);
}
GST_END_TEST

void add_tensors_tests(TCase *tests)
{
  tcase_add_loop_test(tests, every_shape_matches_the_reference, 0, N_SHAPES);
  tcase_add_loop_test(tests, every_shape_can_keep_the_frames_size, 0, N_SHAPES);
  tcase_add_loop_test(tests, objects_take_every_method_and_direction, 0, 5);
  tcase_add_loop_test(tests, rarer_conversions_match_too, 0, G_N_ELEMENTS(rarer_cases));
}
