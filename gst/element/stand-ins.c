/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "stand-ins.h"

#include "element.h"
#include "image/error.h"

/* GStreamer names an element after its type, and programs look for "videoconvert0". So these types differ from the
 * stock ones only in their capitals. */
typedef GstClcsc GstVideoconvert;
typedef GstClcscClass GstVideoconvertClass;
typedef GstClcscScale GstVideoscale, GstVideoconvertscale;
typedef GstClcscScaleClass GstVideoscaleClass, GstVideoconvertscaleClass;

GType gst_clcsc_videoconvert_get_type(void);
GType gst_clcsc_videoscale_get_type(void);
GType gst_clcsc_videoconvertscale_get_type(void);

G_DEFINE_TYPE(GstVideoconvert, gst_clcsc_videoconvert, GST_TYPE_CLCSC)
G_DEFINE_TYPE(GstVideoscale, gst_clcsc_videoscale, GST_TYPE_CLCSC_SCALE)
G_DEFINE_TYPE(GstVideoconvertscale, gst_clcsc_videoconvertscale, GST_TYPE_CLCSC_SCALE)

const GstClcscStandIn gst_clcsc_stand_ins[] = {
    {"videoconvert", gst_clcsc_videoconvert_get_type},
    {"videoscale", gst_clcsc_videoscale_get_type},
    {"videoconvertscale", gst_clcsc_videoconvertscale_get_type},
};

/* A field for each property that has been preset, or NULL. It lasts as long as the process. */
static GstStructure *presets;
G_LOCK_DEFINE_STATIC(presets);

/* Stand-ins that have a property of one name have the same property. */
static GParamSpec *find_property(const char *name)
{
  GParamSpec *spec = NULL;

  for (gsize i = 0; !spec && i < GST_CLCSC_N_STAND_INS; i++) {
    g_autoptr(GTypeClass) klass = g_type_class_ref(gst_clcsc_stand_ins[i].get_type());
    spec = g_object_class_find_property(G_OBJECT_CLASS(klass), name);
  }
  return spec;
}

/* GStreamer takes a number modulo 2^32 for these types, so that -1 becomes the largest. */
static gboolean has_wrapped(const GValue *value, const char *text)
{
  char *end;
  gint64 number = g_ascii_strtoll(text, &end, 0);

  return !*end && ((G_VALUE_HOLDS_UINT(value) && g_value_get_uint(value) != number) ||
                   (G_VALUE_HOLDS_ENUM(value) && g_value_get_enum(value) != number));
}

gboolean gst_clcsc_stand_ins_preset(const char *name, const char *text, GError **error)
{
  GParamSpec *spec = find_property(name);
  g_auto(GValue) value = G_VALUE_INIT;

  if (!spec)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "No stand-in has a property \"%s\"", name);
  /* Two elements in a bin cannot have one name. */
  if (!(spec->flags & G_PARAM_WRITABLE) || spec->owner_type == GST_TYPE_OBJECT)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "The property \"%s\" cannot be set here", name);
  if (!gst_value_deserialize_with_pspec(g_value_init(&value, spec->value_type), text, spec) ||
      has_wrapped(&value, text) || g_param_value_validate(spec, &value))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "The property \"%s\" cannot be \"%s\"", name, text);

  G_LOCK(presets);
  if (!presets)
    presets = gst_structure_new_empty("presets");
  gst_structure_set_value(presets, spec->name, &value);
  G_UNLOCK(presets);
  return TRUE;
}

/* What the program sets comes later, and so wins. */
static void init_stand_in(GstClcsc *self)
{
  self->properties.options.stands_in = TRUE;
  /* The program does not expect its frames turned or deinterlaced. */
  self->properties.options.direction = GST_VIDEO_ORIENTATION_IDENTITY;
  self->properties.options.deinterlace = GST_CLCSC_DEINTERLACE_NEVER;

  G_LOCK(presets);
  for (gint i = 0; presets && i < gst_structure_n_fields(presets); i++) {
    const char *name = gst_structure_nth_field_name(presets, (guint)i);
    if (g_object_class_find_property(G_OBJECT_GET_CLASS(self), name))
      g_object_set_property(G_OBJECT(self), name, gst_structure_get_value(presets, name));
  }
  G_UNLOCK(presets);
}

static void gst_clcsc_videoconvert_init(GstVideoconvert *self)
{
  init_stand_in(self);
}

static void gst_clcsc_videoconvert_class_init(GstVideoconvertClass *klass)
{
}

static void gst_clcsc_videoconvertscale_init(GstVideoconvertscale *self)
{
  init_stand_in(&self->parent);
}

static void gst_clcsc_videoconvertscale_class_init(GstVideoconvertscaleClass *klass)
{
}

static void gst_clcsc_videoscale_init(GstVideoscale *self)
{
  self->parent.keeps_colour = TRUE;
  init_stand_in(&self->parent);
}

/* videoscale has a second name for gamma-mode. */
static void set_gamma_decode(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  g_object_set(object, "gamma-mode",
               g_value_get_boolean(value) ? GST_VIDEO_GAMMA_MODE_REMAP : GST_VIDEO_GAMMA_MODE_NONE, NULL);
}

static void get_gamma_decode(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  GstVideoGammaMode mode;

  g_object_get(object, "gamma-mode", &mode, NULL);
  g_value_set_boolean(value, mode == GST_VIDEO_GAMMA_MODE_REMAP);
}

static void gst_clcsc_videoscale_class_init(GstVideoscaleClass *klass)
{
  GObjectClass *object = G_OBJECT_CLASS(klass);

  object->set_property = set_gamma_decode;
  object->get_property = get_gamma_decode;
  g_object_class_install_property(
      object, 1,
      g_param_spec_boolean("gamma-decode", "Gamma decode", "Scale in linear light, as gamma-mode=remap does", FALSE,
                           G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_PLAYING));
}
