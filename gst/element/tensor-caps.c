/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tensor-caps.h"

#include "image/error.h"
#include "sizing.h"
#include <math.h>

enum { RANK = 4, SLOTS_AT = 3 };

/* Where the width, the height and the channels are among the dimensions, by layout. */
static const struct {
  gint width, height, channels;
} places[] = {[GST_CLCSC_NCHW] = {0, 1, 2}, [GST_CLCSC_NHWC] = {1, 2, 0}};

GstCaps *gst_clcsc_tensor_caps_template(void)
{
  return gst_caps_from_string("other/tensors, format=static, num_tensors=1, framerate=" GST_VIDEO_FPS_RANGE);
}

GstCaps *gst_clcsc_caps_with_rates_of(const GstCaps *template, const GstCaps *caps)
{
  GstCaps *all = gst_caps_new_empty();

  for (guint i = 0; i < gst_caps_get_size(caps); i++) {
    const GValue *rate = gst_structure_get_value(gst_caps_get_structure(caps, i), "framerate");
    GstCaps *with_rate = gst_caps_copy(template);
    if (rate)
      gst_caps_set_value(with_rate, "framerate", rate);
    all = gst_caps_merge(all, with_rate);
  }
  return all;
}

static gboolean parse_dimensions(const char *text, gint dimensions[RANK])
{
  g_auto(GStrv) parts = g_strsplit(text ? text : "", ":", 0);
  guint count = g_strv_length(parts);

  for (guint i = 0; i < MAX(count, RANK); i++) {
    /* Some versions fill the list up with zeros, but a picture has at least two dimensions. */
    guint64 least = i < 2 ? 1 : 0, most = i < RANK ? G_MAXINT : 1, length = 1;
    if (i < count && !g_ascii_string_to_unsigned(g_strstrip(parts[i]), 10, least, most, &length, NULL))
      return FALSE;
    if (i < RANK)
      dimensions[i] = (gint)MAX(length, 1);
  }
  return count > 0;
}

/* A property of 0 leaves the length open. */
static gboolean take_length(gint *length, gint given, const char *property, const char *text, GError **error)
{
  if (*length != 0 && *length != given)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "%s=%d contradicts the %d in downstream's dimensions=%s",
                          property, *length, given, text);
  *length = given;
  return TRUE;
}

static gboolean take_dimensions(GstClcscTensorShape *shape, const char *text, GError **error)
{
  gint dimensions[RANK], channels = gst_clcsc_count_channels(shape->channels);

  if (!parse_dimensions(text, dimensions))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                          "Downstream's dimensions=%s are not those of pictures: W:H:C:N, or C:W:H:N",
                          text ? text : "(not a string)");
  if (dimensions[places[shape->layout].channels] != channels)
    return gst_clcsc_fail(
        error, GST_CLCSC_ERROR_SETTINGS,
        "layout=%s and channels=%s contradict downstream's dimensions=%s. They make %s%d%s",
        gst_clcsc_tensor_layouts[shape->layout].value_nick, gst_clcsc_channel_orders[shape->channels].value_nick, text,
        shape->layout == GST_CLCSC_NCHW ? "W:H:" : "", channels, shape->layout == GST_CLCSC_NCHW ? ":N" : ":W:H:N");
  if (shape->regions == GST_CLCSC_REGIONS_FRAME && dimensions[SLOTS_AT] != 1)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                          "regions=frame makes batches of 1, which contradicts downstream's dimensions=%s", text);
  return take_length(&shape->width, dimensions[places[shape->layout].width], "width", text, error) &&
         take_length(&shape->height, dimensions[places[shape->layout].height], "height", text, error) &&
         take_length(&shape->slots, dimensions[SLOTS_AT], "batch-size", text, error);
}

static gboolean take_type(GstClcscTensorShape *shape, const char *text, GError **error)
{
  const GEnumValue *type = &gst_clcsc_data_types[GST_CLCSC_FLOAT32];

  while (type->value_nick && g_strcmp0(type->value_nick, text) != 0)
    type++;
  if (!type->value_nick)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS,
                          "Downstream's types=%s is no data-type that can be made: float32, float16 or uint8",
                          text ? text : "(not a string)");
  if (shape->data_type != GST_CLCSC_TYPE_AUTO && (gint)shape->data_type != type->value)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "data-type=%s contradicts downstream's types=%s",
                          gst_clcsc_data_types[shape->data_type].value_nick, text);
  shape->data_type = (GstClcscDataType)type->value;
  return TRUE;
}

/* Fills in what the properties in `shape` leave open, as far as the fields say it. */
static gboolean take_fields(GstClcscTensorShape *shape, const GstStructure *fields, GError **error)
{
  return (!gst_structure_has_field(fields, "types") ||
          take_type(shape, gst_structure_get_string(fields, "types"), error)) &&
         (!gst_structure_has_field(fields, "dimensions") ||
          take_dimensions(shape, gst_structure_get_string(fields, "dimensions"), error));
}

static char *spell_dimensions(const GstClcscTensorShape *shape, GstCaps *input, const GstClcscOptions *options)
{
  g_autoptr(GstCaps) upright = gst_clcsc_caps_crop_and_turn(input, options);
  gint dimensions[RANK] = {[SLOTS_AT] = shape->slots};
  GstVideoInfo picture;

  gst_video_info_init(&picture);
  gst_video_info_from_caps(&picture, upright);
  gdouble square_width = round((gdouble)picture.width * picture.par_n / picture.par_d);
  dimensions[places[shape->layout].width] = shape->width ? shape->width : (gint)CLAMP(square_width, 1, G_MAXINT);
  dimensions[places[shape->layout].height] = shape->height ? shape->height : picture.height;
  dimensions[places[shape->layout].channels] = gst_clcsc_count_channels(shape->channels);
  return g_strdup_printf("%d:%d:%d:%d", dimensions[0], dimensions[1], dimensions[2], dimensions[3]);
}

/* If none fits it is the first, so that setting those caps reports the contradiction. */
static guint take_first_that_fits(GstClcscTensorShape *shape, const GstCaps *offers)
{
  for (guint i = 0; i < gst_caps_get_size(offers); i++) {
    GstClcscTensorShape tried = *shape;
    if (take_fields(&tried, gst_caps_get_structure(offers, i), NULL)) {
      *shape = tried;
      return i;
    }
  }
  return 0;
}

GstCaps *gst_clcsc_tensor_caps_choose(GstCaps *input, GstCaps *offers, const GstClcscTensorShape *properties,
                                      const GstClcscOptions *options)
{
  g_autoptr(GstCaps) each = gst_caps_normalize(gst_caps_ref(offers));
  GstClcscTensorShape shape = *properties;
  GstCaps *chosen = gst_caps_copy_nth(each, take_first_that_fits(&shape, each));
  GstStructure *fields = gst_caps_get_structure(chosen, 0);
  g_autofree char *dimensions = spell_dimensions(&shape, input, options);
  GstClcscDataType type = shape.data_type == GST_CLCSC_TYPE_AUTO ? GST_CLCSC_FLOAT32 : shape.data_type;

  if (!gst_structure_has_field(fields, "types"))
    gst_structure_set(fields, "types", G_TYPE_STRING, gst_clcsc_data_types[type].value_nick, NULL);
  if (!gst_structure_has_field(fields, "dimensions"))
    gst_structure_set(fields, "dimensions", G_TYPE_STRING, dimensions, NULL);
  return gst_caps_fixate(chosen);
}

gboolean gst_clcsc_tensor_info_from_caps(GstVideoInfo *info, const GstCaps *caps, const GstClcscTensorShape *properties,
                                         const GstVideoInfo *input, GError **error)
{
  GstClcscTensorShape shape = *properties;

  return take_fields(&shape, gst_caps_get_structure(caps, 0), error) &&
         gst_clcsc_tensor_info_init(info, &shape, input, error);
}

void gst_clcsc_tensor_ignore_fields(GstVideoInfo *input)
{
  if (input->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE) {
    input->height = GST_VIDEO_INFO_FIELD_HEIGHT(input);
    gst_util_fraction_multiply(input->par_n, input->par_d, 1, 2, &input->par_n, &input->par_d);
  }
  input->interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  GST_VIDEO_INFO_FIELD_ORDER(input) = GST_VIDEO_FIELD_ORDER_UNKNOWN;
}
