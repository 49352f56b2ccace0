/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:tracer-useclcsc
 * @title: useclcsc
 * @see_also: clcsc, clcscscale
 *
 * Makes one process use clcsc and clcscscale wherever it asks for videoconvert, videoscale or videoconvertscale. The
 * tracer's parameters set properties on them. It traces nothing: a tracer is simply the one part of a plugin that
 * gst_init() runs once the registry is complete.
 *
 * ## Example launch line
 *
 * |[
 * GST_TRACERS="useclcsc(method=lanczos)" gst-play-1.0 clip.mp4
 * ]|
 */
#define GST_USE_UNSTABLE_API
#include "tracer.h"

#include "image/error.h"
#include "stand-ins.h"

#define STOCK_PLUGIN "videoconvertscale"

/* There is no bus yet. g_warning() will not do, because a program may have made it fatal. */
#define TELL_USER(format, ...) g_message("useclcsc: " format, __VA_ARGS__)

typedef GstTracer GstClcscTracer;
typedef GstTracerClass GstClcscTracerClass;

GType gst_clcsc_tracer_get_type(void);
G_DEFINE_TYPE(GstClcscTracer, gst_clcsc_tracer, GST_TYPE_TRACER)

/* A stock element as it was found. */
typedef struct {
  GstElementFactory *factory;
  GType type;
} Stock;

static gboolean find_stock(const char *name, Stock *stock, GError **error)
{
  stock->factory = gst_element_factory_find(name);
  if (!stock->factory ||
      g_strcmp0(gst_plugin_feature_get_plugin_name(GST_PLUGIN_FEATURE(stock->factory)), STOCK_PLUGIN) != 0)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "The element %s is not GStreamer's own", name);
  stock->type = gst_element_factory_get_element_type(stock->factory);
  return TRUE;
}

/* Registering a name again for the plugin that has it changes only the type that its factory creates. The registry's
 * cache holds everything about a factory but that type, so it stays the same even if it is written again. GStreamer
 * does not document this, so the outcome is checked. It could not be done from plugin_init(), because a plugin is
 * loaded only when one of its own elements is asked for. */
static gboolean set_type(GstPlugin *plugin, const Stock *stock, GType type, GError **error)
{
  const char *name = GST_OBJECT_NAME(stock->factory);
  gboolean registered =
      gst_element_register(plugin, name, gst_plugin_feature_get_rank(GST_PLUGIN_FEATURE(stock->factory)), type);
  g_autoptr(GstElementFactory) now = gst_element_factory_find(name);

  if (now != stock->factory)
    gst_registry_add_feature(gst_registry_get(), GST_PLUGIN_FEATURE(stock->factory));
  return (registered && now == stock->factory && gst_element_factory_get_element_type(now) == type) ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "This GStreamer does not let %s be replaced", name);
}

/* All three, or none. */
static gboolean replace_stock_elements(GError **error)
{
  /* If it were loaded later, it would take its names back. */
  g_autoptr(GstPlugin) plugin = gst_plugin_load_by_name(STOCK_PLUGIN);
  Stock stock[GST_CLCSC_N_STAND_INS] = {0};
  gsize tried = 0;
  gboolean done =
      plugin || gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "The plugin %s cannot be loaded", STOCK_PLUGIN);

  for (gsize i = 0; done && i < GST_CLCSC_N_STAND_INS; i++)
    done = find_stock(gst_clcsc_stand_ins[i].name, &stock[i], error);
  for (; done && tried < GST_CLCSC_N_STAND_INS; tried++)
    done = set_type(plugin, &stock[tried], gst_clcsc_stand_ins[tried].get_type(), error);
  for (gsize i = 0; i < GST_CLCSC_N_STAND_INS; i++) {
    if (!done && i < tried)
      set_type(plugin, &stock[i], stock[i].type, NULL);
    gst_clear_object(&stock[i].factory);
  }
  return done;
}

/* "name=value", where the value may be in quotes. */
static gboolean apply_parameter(const char *parameter, GError **error)
{
  g_auto(GStrv) parts = g_strsplit(parameter, "=", 2);

  if (!parts[1] || !*parts[1])
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "The parameter \"%s\" has no value", parameter);
  g_autofree char *unquoted = g_shell_unquote(g_strstrip(parts[1]), NULL);
  return gst_clcsc_stand_ins_preset(g_strstrip(parts[0]), unquoted ? unquoted : parts[1], error);
}

/* One by one, because gst_structure_from_string() would neither say which is wrong nor keep the others. */
static void apply_parameters(const char *parameters)
{
  g_autoptr(GRegex) up_to_a_comma = g_regex_new("(?:\"[^\"]*\"|'[^']*'|[^,])+", 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;

  for (g_regex_match(up_to_a_comma, parameters, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *parameter = g_strstrip(g_match_info_fetch(match, 0));
    g_autoptr(GError) error = NULL;
    if (*parameter && !apply_parameter(parameter, &error))
      TELL_USER("%s. It is ignored.", error->message);
  }
}

static void constructed(GObject *object)
{
  g_autofree char *parameters = NULL;
  g_autoptr(GError) error = NULL;

  G_OBJECT_CLASS(gst_clcsc_tracer_parent_class)->constructed(object);
  g_object_get(object, "params", &parameters, NULL);
  if (!replace_stock_elements(&error)) {
    TELL_USER("%s. The stock elements stay in use.", error->message);
  } else if (parameters) {
    g_autofree char *valid = g_utf8_make_valid(parameters, -1);
    apply_parameters(valid);
  }
}

static void gst_clcsc_tracer_init(GstClcscTracer *self)
{
}

static void gst_clcsc_tracer_class_init(GstClcscTracerClass *klass)
{
  G_OBJECT_CLASS(klass)->constructed = constructed;
}

gboolean gst_clcsc_tracer_register(GstPlugin *plugin)
{
  return gst_tracer_register(plugin, "useclcsc", gst_clcsc_tracer_get_type());
}
