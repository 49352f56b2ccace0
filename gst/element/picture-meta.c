/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "picture-meta.h"

#define PICTURE_META "GstClcscPictureMeta"
#define TENSOR_META "GstClcscTensorMeta"

static gboolean copy_field(GQuark name, const GValue *value, gpointer to)
{
  gst_structure_set_value(to, g_quark_to_string(name), value);
  return TRUE;
}

/* videoconvert offers the same transform as videoscale, with equal sizes. */
static gboolean keeps_size(GQuark type, const GstVideoMetaTransform *scale)
{
  return GST_VIDEO_META_TRANSFORM_IS_SCALE(type) && scale->in_info->width == scale->out_info->width &&
         scale->in_info->height == scale->out_info->height;
}

static gboolean transform(GstBuffer *to, GstCustomMeta *meta, GstBuffer *from, GQuark type, gpointer data,
                          gpointer unused)
{
  const char *name = gst_structure_get_name(gst_custom_meta_get_structure(meta));

  if (!GST_META_TRANSFORM_IS_COPY(type) && !keeps_size(type, data))
    return FALSE;
  /* Some elements transform a meta, and then copy it as well. */
  if (!gst_buffer_get_custom_meta(to, name))
    gst_structure_foreach(gst_custom_meta_get_structure(meta), copy_field,
                          gst_custom_meta_get_structure(gst_buffer_add_custom_meta(to, name)));
  return TRUE;
}

void gst_clcsc_picture_meta_register(void)
{
  static const char *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR,
                               NULL};

  gst_meta_register_custom(PICTURE_META, tags, transform, NULL, NULL);
}

/* It has no tags, so that the elements which follow may pass it on to whoever maps the results back. */
void gst_clcsc_tensor_meta_register(void)
{
  static const char *tags[] = {NULL};

  gst_meta_register_custom(TENSOR_META, tags, transform, NULL, NULL);
}

static void describe_picture(GstStructure *structure, const GstClcscGeometry *geometry,
                             GstVideoOrientationMethod direction)
{
  const GstVideoRectangle *source = &geometry->source, *target = &geometry->target;
  const struct {
    const char *name;
    gint value;
  } fields[] = {{"x", target->x},
                {"y", target->y},
                {"width", target->w},
                {"height", target->h},
                {"source-x", source->x},
                {"source-y", source->y},
                {"source-width", source->w},
                {"source-height", source->h},
                {"direction", (gint)direction}};

  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    gst_structure_set(structure, fields[i].name, G_TYPE_INT, fields[i].value, NULL);
}

void gst_clcsc_picture_meta_add(GstBuffer *buffer, const GstClcscGeometry *geometry,
                                GstVideoOrientationMethod direction)
{
  describe_picture(gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, PICTURE_META)), geometry,
                   direction);
}

void gst_clcsc_tensor_meta_add(GstBuffer *buffer, const GstClcscObject *objects, gint count,
                               GstVideoOrientationMethod direction)
{
  GValue pictures = G_VALUE_INIT;

  gst_value_array_init(&pictures, (guint)count);
  for (gint i = 0; i < count && gst_clcsc_object_exists(&objects[i]); i++) {
    GstStructure *picture = gst_structure_new("picture", "id", G_TYPE_INT, objects[i].id, NULL);
    GValue item = G_VALUE_INIT;
    describe_picture(picture, &objects[i].geometry, direction);
    g_value_take_boxed(g_value_init(&item, GST_TYPE_STRUCTURE), picture);
    gst_value_array_append_and_take_value(&pictures, &item);
  }
  gst_structure_take_value(gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, TENSOR_META)), "pictures",
                           &pictures);
}

gboolean gst_clcsc_meta_is_picture(const GstMeta *meta)
{
  return gst_meta_info_is_custom(meta->info) && gst_custom_meta_has_name((GstCustomMeta *)meta, PICTURE_META);
}
