/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tensor.h"

#include <math.h>
#include <string.h>

static const double means[] = {0.485, 0.456, 0.406}, deviations[] = {0.229, 0.224, 0.225};

static gboolean is(const char *value, const char *name)
{
  return g_strcmp0(value, name) == 0;
}

static gsize count_channels(const Shape *shape)
{
  return is(shape->channels, "gray") ? 1 : 3;
}

static gsize value_bytes(const Shape *shape)
{
  return is(shape->type, "uint8") ? 1 : is(shape->type, "float16") ? 2 : 4;
}

char *shape_properties(const Shape *shape)
{
  const char *normalisation = !shape->is_normalised       ? ""
                              : count_channels(shape) > 1 ? "mean=<0.485,0.456,0.406> std=<0.229,0.224,0.225>"
                                                          : "mean=<0.485> std=<0.229>";

  return g_strdup_printf("width=%d height=%d layout=%s channels=%s data-type=%s %s", shape->width, shape->height,
                         shape->layout ? shape->layout : "nchw", shape->channels ? shape->channels : "rgb",
                         shape->type ? shape->type : "auto", normalisation);
}

gsize shape_slot_bytes(const Shape *shape)
{
  return (gsize)shape->width * (gsize)shape->height * count_channels(shape) * value_bytes(shape);
}

static double read_value(const guint8 *slot, gsize index, gsize bytes)
{
  guint16 half;
  float single;

  if (bytes == 1)
    return slot[index];
  if (bytes == 4)
    return *(float *)memcpy(&single, slot + 4 * index, 4);
  memcpy(&half, slot + 2 * index, 2);
  int exponent = half >> 10 & 31, fraction = half & 1023;
  return (half >> 15 ? -1 : 1) * (exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24));
}

Picture *tensor_read(GstBuffer *tensor, const Shape *shape, int slot)
{
  gsize size = shape_slot_bytes(shape), channels = count_channels(shape), bytes = value_bytes(shape);
  gsize pixels = size / channels / bytes;
  g_autofree guint8 *data = g_malloc0(size);
  Picture *picture = g_new0(Picture, 1);

  gst_buffer_extract(tensor, size * (gsize)slot, data, size);
  for (gsize c = 0; c < 3; c++) {
    gsize channel = channels == 1 ? 0 : is(shape->channels, "bgr") ? 2 - c : c;
    picture->c[c] = plane_new(shape->width, shape->height);
    for (gsize i = 0; i < pixels; i++) {
      double value = read_value(data, is(shape->layout, "nhwc") ? i * channels + channel : channel * pixels + i, bytes);
      if (bytes > 1)
        value = 255 * (shape->is_normalised ? value * deviations[channel] + means[channel] : value);
      picture->c[c].at[i] = value;
    }
  }
  return picture;
}

static const GValue *pictures_of(GstBuffer *tensor)
{
  GstCustomMeta *meta = gst_buffer_get_custom_meta(tensor, "GstClcscTensorMeta");

  return gst_structure_get_value(gst_custom_meta_get_structure(meta), "pictures");
}

int tensor_count_pictures(GstBuffer *tensor)
{
  return (int)gst_value_array_get_size(pictures_of(tensor));
}

Placement tensor_placement(GstBuffer *tensor, int slot)
{
  const GstStructure *fields = gst_value_get_structure(gst_value_array_get_value(pictures_of(tensor), (guint)slot));
  Placement at;

  if (!gst_structure_get(fields, "x", G_TYPE_INT, &at.target.x, "y", G_TYPE_INT, &at.target.y, "width", G_TYPE_INT,
                         &at.target.w, "height", G_TYPE_INT, &at.target.h, "source-x", G_TYPE_INT, &at.source.x,
                         "source-y", G_TYPE_INT, &at.source.y, "source-width", G_TYPE_INT, &at.source.w,
                         "source-height", G_TYPE_INT, &at.source.h, "direction", G_TYPE_INT, &at.direction, "id",
                         G_TYPE_INT, &at.id, NULL))
    g_error("the tensor's meta lacks a field");
  return at;
}

static void make_grey(Picture *picture)
{
  double *r = picture->c[0].at, *g = picture->c[1].at, *b = picture->c[2].at;

  for (int i = 0; i < picture->c[0].width * picture->c[0].height; i++)
    r[i] = g[i] = b[i] = 0.299 * r[i] + 0.587 * g[i] + 0.114 * b[i];
}

double tensor_distance(GstBuffer *tensor, const Shape *shape, int slot, const Picture *input, const GstVideoInfo *in,
                       const Recipe *recipe)
{
  g_autoptr(GstCaps) caps = make_caps("RGB/sRGB", shape->width, shape->height, NULL);
  GstVideoInfo out = info_of(caps);
  Placement placement = tensor_placement(tensor, slot);
  Recipe placed = *recipe;
  Picture *ends[2];

  placed.source = placement.source;
  placed.target = placement.target;
  placed.direction = (GstVideoOrientationMethod)placement.direction;
  if (!recipe->maps_hdr)
    out.colorimetry.transfer = in->colorimetry.transfer;
  for (int i = 0; i < 2; i++) {
    placed.nudge = i ? -recipe->nudge : recipe->nudge;
    ends[i] = reference_convert(input, in, &out, &placed);
    if (count_channels(shape) == 1)
      make_grey(ends[i]);
  }
  g_autoptr(Picture) got = tensor_read(tensor, shape, slot);
  double distance = picture_distance_from_range(got, ends[0], ends[1]);

  picture_free(ends[0]);
  picture_free(ends[1]);
  /* A float16 has 11 bits, and no value is further from the mean than white is from black. */
  return distance - (value_bytes(shape) == 1 ? 0.5 : value_bytes(shape) == 2 ? 255.0 / 2048 : 0);
}
