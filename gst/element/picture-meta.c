/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "picture-meta.h"

#define NAME "GstClcscPictureMeta"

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
  if (!GST_META_TRANSFORM_IS_COPY(type) && !keeps_size(type, data))
    return FALSE;
  /* Some elements transform a meta, and then copy it as well. */
  if (!gst_buffer_get_custom_meta(to, NAME))
    gst_structure_foreach(gst_custom_meta_get_structure(meta), copy_field,
                          gst_custom_meta_get_structure(gst_buffer_add_custom_meta(to, NAME)));
  return TRUE;
}

void gst_clcsc_picture_meta_register(void)
{
  static const char *tags[] = {GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR, GST_META_TAG_VIDEO_ORIENTATION_STR,
                               NULL};

  gst_meta_register_custom(NAME, tags, transform, NULL, NULL);
}

void gst_clcsc_picture_meta_add(GstBuffer *buffer, const GstClcscGeometry *geometry,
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
  GstStructure *structure = gst_custom_meta_get_structure(gst_buffer_add_custom_meta(buffer, NAME));

  for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
    gst_structure_set(structure, fields[i].name, G_TYPE_INT, fields[i].value, NULL);
}

gboolean gst_clcsc_meta_is_picture(const GstMeta *meta)
{
  return gst_meta_info_is_custom(meta->info) && gst_custom_meta_has_name((GstCustomMeta *)meta, NAME);
}
