/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tensor-rig.h"

enum { MOST_OBJECTS = 64 };

void rig_set_tensor_caps(Rig *rig, GstCaps *in, const char *taken)
{
  rig->in = info_of(in);
  gst_harness_set_sink_caps_str(rig->harness, taken ? taken : "other/tensors");
  gst_harness_set_src_caps(rig->harness, in);
}

GstBuffer *frame_mark(GstBuffer *frame, const GstVideoRectangle *boxes, int count)
{
  for (int i = 0; i < count; i++)
    gst_buffer_add_video_region_of_interest_meta(frame, "thing", (guint)boxes[i].x, (guint)boxes[i].y,
                                                 (guint)boxes[i].w, (guint)boxes[i].h)
        ->id = FIRST_ID + i;
  return frame;
}

/* The first are the whole frame, one pixel, and one that needs no scaling. */
static void choose_boxes(const TensorCase *c, GstVideoRectangle *boxes)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(c->seed);

  for (int i = 0; i < c->n_objects; i++)
    boxes[i] = random_crop(random, c->width, c->height, 1);
  boxes[0] = (GstVideoRectangle){0, 0, c->width, c->height};
  boxes[1] = (GstVideoRectangle){c->width - 1, c->height - 1, 1, 1};
  boxes[2] = (GstVideoRectangle){1, 1, c->shape.width, c->shape.height};
}

static char *launch_for(const TensorCase *c)
{
  g_autofree char *shape = shape_properties(&c->shape);

  return g_strdup_printf(TENSOR_KERNELS " %s %s video-direction=%d border-color=%u background-color=%u method=%s "
                                        "regions=%s batch-size=%d n-threads=3",
                         shape, c->properties ? c->properties : "", c->recipe.direction, c->recipe.border,
                         c->recipe.background, c->recipe.method ? c->recipe.method : "bilinear2",
                         c->n_objects ? "objects" : "frame", c->n_objects + 1);
}

static GstBuffer *make_tensor(const TensorCase *c, const char *launch, gboolean has_device, const Picture *picture)
{
  g_autoptr(Rig) rig = rig_new_full(launch, has_device);
  GstVideoRectangle boxes[MOST_OBJECTS];

  if (c->recipe.grading)
    grading_apply(c->recipe.grading, rig->element);
  rig_set_tensor_caps(rig, make_caps(c->in, c->width, c->height, NULL), NULL);
  choose_boxes(c, boxes);
  gst_harness_push(rig->harness, frame_mark(frame_of(picture, &rig->in, &c->storage), boxes, c->n_objects));
  rig_drain(rig);
  g_autoptr(GstBuffer) tensor = gst_harness_try_pull(rig->harness);
  if (!tensor)
    rig_expect_error(rig, "(a tensor)");
  fail_unless_equals_uint64(element_count(rig->element, "frames-on-cpu"), !has_device);
  return gst_buffer_copy_deep(tensor);
}

static gboolean has_bytes(GstBuffer *tensor, gsize offset, gconstpointer bytes)
{
  return gst_buffer_memcmp(tensor, offset, bytes, gst_buffer_get_size(tensor) - offset) == 0;
}

static void expect_same_in_c(const TensorCase *c, const char *launch, const Picture *picture, GstBuffer *tensor)
{
  GStrv environment = begin_without_device();
  g_autoptr(GstBuffer) in_c = make_tensor(c, launch, FALSE, picture);
  g_autofree gpointer bytes = NULL;
  gsize size;

  end_without_device(environment);
  gst_buffer_extract_dup(in_c, 0, gst_buffer_get_size(in_c), &bytes, &size);
  fail_unless(has_bytes(tensor, 0, bytes), "%s from %s has other bits in C", launch, c->in);
}

void check_tensor_case(const TensorCase *c)
{
  g_autoptr(GstCaps) caps = make_caps(c->in, c->width, c->height, NULL);
  GstVideoInfo in = info_of(caps);
  g_autofree char *launch = launch_for(c);
  g_autoptr(Picture) picture = picture_noise(&in, c->seed);
  g_autoptr(GstBuffer) tensor = make_tensor(c, launch, suite_has_device(), picture);
  gboolean is_exact = !recipe_has_light(&c->recipe) && !c->recipe.background;
  double tolerance = g_strcmp0(c->shape.type, "uint8") == 0 ? TOLERANCE - 0.5 : FLOAT_TOLERANCE;
  gsize slot_bytes = shape_slot_bytes(&c->shape);
  g_autofree guint8 *zeros = g_malloc0(slot_bytes);

  fail_unless_equals_uint64(gst_buffer_get_size(tensor), slot_bytes * (gsize)(c->n_objects + 1));
  fail_unless_equals_int(tensor_count_pictures(tensor), MAX(c->n_objects, 1));
  for (int slot = 0; slot < MAX(c->n_objects, 1); slot++) {
    Placement at = tensor_placement(tensor, slot);
    double distance = tensor_distance(tensor, &c->shape, slot, picture, &in, &c->recipe);
    fail_unless_equals_int(at.direction, (int)c->recipe.direction);
    fail_unless(distance <= (is_exact ? tolerance : 255.0 / 512), "%s from %s %dx%d, %dx%d at %d,%d: off by %.4f",
                launch, c->in, c->width, c->height, at.source.w, at.source.h, at.source.x, at.source.y, distance);
  }
  fail_unless(c->n_objects == 0 || has_bytes(tensor, slot_bytes * (gsize)c->n_objects, zeros));
  if (is_exact && suite_has_device())
    expect_same_in_c(c, launch, picture, tensor);
}
