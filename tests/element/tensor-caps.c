/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clcsctensor's caps, and what it refuses. The values are the same without a device, so these compile nothing. */
#include "suites.h"

#include "support/tensor-rig.h"

#define TENSORS "other/tensors, format=static, num_tensors=1"

static Rig *start(const char *properties, const char *more_input, const char *taken)
{
  g_autofree char *launch = g_strconcat("clcsctensor ", properties, NULL);

  hide_devices();
  Rig *rig = rig_new(launch);
  rig_set_tensor_caps(rig, make_caps("I420", 72, 48, more_input), taken);
  return rig;
}

static void expect_caps(Rig *rig, const char *fields)
{
  g_autofree char *text = g_strconcat(TENSORS ", framerate=25/1, ", fields, NULL);
  g_autoptr(GstCaps) wanted = gst_caps_from_string(text), got = gst_pad_get_current_caps(rig->output);
  g_autofree char *got_text = gst_caps_to_string(got);

  fail_unless(got && gst_caps_is_equal(got, wanted), "wanted %s, got %s", text, got_text);
}

static const struct {
  const char *properties, *more_input, *taken, *chosen;
  gsize bytes;
} choices[] = {
    {"", NULL, NULL, "types=float32, dimensions=72:48:3:1", 41472},
    {"", "pixel-aspect-ratio=4/3", NULL, "types=float32, dimensions=96:48:3:1", 55296},
    {"video-direction=90l crop-left=2 data-type=uint8", NULL, NULL, "types=uint8, dimensions=48:70:3:1", 10080},
    {"width=299 height=5 layout=nhwc data-type=uint8", NULL, NULL, "types=uint8, dimensions=3:299:5:1", 4485},
    {"channels=gray batch-size=4", NULL, TENSORS ", types=float16", "types=float16, dimensions=72:48:1:1", 6912},
    {"layout=nhwc", NULL, TENSORS ", dimensions=3:20:10", "types=float32, dimensions=3:20:10", 2400},
    {"channels=gray width=20", NULL, TENSORS ", dimensions=(string)20:10", "types=float32, dimensions=(string)20:10",
     800},
    {"", NULL, TENSORS ", dimensions=20:10:3:1:1:1:0:0", "types=float32, dimensions=20:10:3:1:1:1:0:0", 2400},
    {"", NULL, "other/tensor; " TENSORS ", types={int8, uint8}, dimensions={3:20:10, 20:10:3}",
     "types=uint8, dimensions=20:10:3", 600},
    {"regions=objects batch-size=2", NULL, TENSORS ", dimensions=5:4:3:2", "types=float32, dimensions=5:4:3:2", 480},
    {"video-direction=90r deinterlace=never", "interlace-mode=interleaved", NULL, "types=float32, dimensions=48:72:3:1",
     41472},
    {"deinterlace=never", "interlace-mode=alternate", NULL, "types=float32, dimensions=72:48:3:1", 41472},
};

GST_START_TEST(the_properties_and_downstream_decide_the_shape)
{
  g_autoptr(Rig) rig = start(choices[__i__].properties, choices[__i__].more_input, choices[__i__].taken);
  g_autoptr(GstBuffer) tensor =
      gst_harness_push_and_pull(rig->harness, frame_mark(rig_frame(rig, 0), &(GstVideoRectangle){1, 1, 9, 9}, 1));

  expect_caps(rig, choices[__i__].chosen);
  fail_unless_equals_uint64(gst_buffer_get_size(tensor), choices[__i__].bytes);
}
GST_END_TEST

static const struct {
  const char *properties, *taken, *message;
} refusals[] = {
    {"std=<1,0,1>", NULL, "std has a 0"},
    {"std=<1e-300>", NULL, "no float can hold"},
    {"mean=<0.5,0.5>", NULL, "mean has 2 values, but channels=rgb takes 1 or 3"},
    {"mean=<>", NULL, "mean has 0 values"},
    {"std=<1,1,1> channels=gray regions=objects", NULL, "std has 3 values, but channels=gray takes 1"},
    {"width=640", TENSORS ", dimensions=224:200:3",
     "width=640 contradicts the 224 in downstream's dimensions=224:200:3"},
    {"height=640", TENSORS ", dimensions=224:200:3", "height=640 contradicts the 200"},
    {"", TENSORS ", dimensions=3:224:224:1", "layout=nchw and channels=rgb contradict"},
    {"regions=objects", TENSORS ", dimensions=8:8:3:4", "batch-size=1 contradicts the 4"},
    {"batch-size=4", TENSORS ", dimensions=8:8:3:4", "regions=frame makes batches of 1"},
    {"data-type=float16", TENSORS ", types=uint8", "data-type=float16 contradicts downstream's types=uint8"},
    {"", TENSORS ", types=int8", "types=int8 is no data-type"},
    {"", TENSORS ", dimensions=8:8:3:1:2", "are not those of pictures"},
    {"", TENSORS ", dimensions=0:8:3:1", "are not those of pictures"},
    {"width=40000", NULL, "32767 pixels a side"},
    {"width=640 height=640 regions=objects batch-size=219", NULL, "batch-size=219 is too large"},
    {"regions=objects batch-size=2147483647", NULL, "1 GiB"},
    {"width=1 height=1 regions=objects batch-size=4097", NULL, "a batch of 4096"},
    {"chroma-resampler=cubic", NULL, "A tensor cannot be made with chroma-resampler"},
};

GST_START_TEST(a_mistake_is_an_error_that_names_it)
{
  g_autoptr(Rig) rig = start(refusals[__i__].properties, NULL, refusals[__i__].taken);

  fail_unless(gst_harness_push(rig->harness, rig_frame(rig, 0)) <= GST_FLOW_NOT_NEGOTIATED);
  rig_expect_error(rig, refusals[__i__].message);
  fail_unless_equals_uint64(gst_harness_buffers_received(rig->harness), 0);
}
GST_END_TEST

static double distance_of_next(Rig *rig, const Shape *shape)
{
  g_autoptr(Picture) input = picture_noise(&rig->in, 1);
  g_autoptr(GstBuffer) tensor = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 1));

  return tensor_distance(tensor, shape, 0, input, &rig->in, &(Recipe){0});
}

GST_START_TEST(the_normalisation_the_crop_and_the_turn_may_change_while_it_plays)
{
  g_autoptr(Rig) rig = start("", NULL, NULL);

  fail_unless(distance_of_next(rig, &(Shape){72, 48}) <= FLOAT_TOLERANCE);
  gst_util_set_object_arg(G_OBJECT(rig->element), "mean", "<0.485,0.456,0.406>");
  gst_util_set_object_arg(G_OBJECT(rig->element), "std", "<0.229,0.224,0.225>");
  fail_unless(distance_of_next(rig, &(Shape){72, 48, .is_normalised = TRUE}) <= FLOAT_TOLERANCE);
  g_object_set(rig->element, "crop-top", 5, NULL);
  fail_unless(distance_of_next(rig, &(Shape){72, 43, .is_normalised = TRUE}) <= FLOAT_TOLERANCE);
  expect_caps(rig, "types=float32, dimensions=72:43:3:1");
  gst_harness_push_event(rig->harness,
                         gst_event_new_tag(gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
  fail_unless(distance_of_next(rig, &(Shape){48, 67, .is_normalised = TRUE}) <= FLOAT_TOLERANCE);
  expect_caps(rig, "types=float32, dimensions=48:67:3:1");

  gst_util_set_object_arg(G_OBJECT(rig->element), "std", "<0>");
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 2)), GST_FLOW_ERROR);
  rig_expect_error(rig, "std has a 0");
}
GST_END_TEST

GST_START_TEST(without_deinterlacing_two_fields_are_one_picture_and_so_is_one_alone)
{
  static const Shape shape = {36, 24};
  int rows = __i__ ? 24 : 48;
  g_autoptr(Rig) rig = start("width=36 height=24 deinterlace=never",
                             __i__ ? "interlace-mode=alternate" : "interlace-mode=interleaved", NULL);
  g_autoptr(GstCaps) caps = make_caps("I420", 72, rows, NULL);
  GstVideoInfo progressive = info_of(caps);
  g_autoptr(Picture) input = picture_noise(&progressive, 1);
  g_autoptr(GstBuffer) tensor = gst_harness_push_and_pull(rig->harness, frame_of(input, &progressive, NULL));
  Placement at = tensor_placement(tensor, 0), wanted = {{0, 0, 72, rows}, {0, 0, 36, 24}, .id = -1};

  fail_unless(memcmp(&at, &wanted, sizeof at) == 0);
  fail_unless(tensor_distance(tensor, &shape, 0, input, &progressive, &(Recipe){0}) <= FLOAT_TOLERANCE);
}
GST_END_TEST

/* A meta could not be passed on, so the text would be lost. */
GST_START_TEST(upstream_draws_its_overlays_itself)
{
  static const Shape shape = {320, 240, .type = "uint8"};
  hide_devices();
  g_autoptr(Rig) rig = rig_new("textoverlay text=Hello ! clcsctensor data-type=uint8");
  double brightest = 0;

  rig_set_tensor_caps(rig, make_caps("RGBx", shape.width, shape.height, NULL), NULL);
  g_autoptr(Picture) black = picture_new(&rig->in);
  GstBuffer *frame = frame_of(black, &rig->in, NULL);
  GST_BUFFER_PTS(frame) = 0;
  g_autoptr(GstBuffer) tensor = gst_harness_push_and_pull(rig->harness, frame);
  g_autoptr(Picture) got = tensor_read(tensor, &shape, 0);
  for (int i = 0; i < shape.width * shape.height; i++)
    brightest = MAX(brightest, got->c[0].at[i]);
  fail_unless(brightest > 200);
}
GST_END_TEST

void add_tensor_caps_tests(TCase *tests)
{
  tcase_add_loop_test(tests, the_properties_and_downstream_decide_the_shape, 0, G_N_ELEMENTS(choices));
  tcase_add_loop_test(tests, a_mistake_is_an_error_that_names_it, 0, G_N_ELEMENTS(refusals));
  tcase_add_test(tests, the_normalisation_the_crop_and_the_turn_may_change_while_it_plays);
  tcase_add_loop_test(tests, without_deinterlacing_two_fields_are_one_picture_and_so_is_one_alone, 0, 2);
  tcase_add_test(tests, upstream_draws_its_overlays_itself);
}
