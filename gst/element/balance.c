/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "balance.h"

#include "element.h"
#include <math.h>

/* As in videobalance, a channel has this many steps on each side of the property's default. */
enum { STEPS = 1000 };

/* Channels never change, so all elements share them. They last as long as the process. */
static GList *channels;

/* A program that has a stand-in expects no balance of it, and playbin then brings its own. */
static const GList *list_channels(GstColorBalance *balance)
{
  return GST_CLCSC(balance)->properties.options.stands_in ? NULL : channels;
}

static GParamSpecDouble *property_of(GstColorBalance *balance, const GstColorBalanceChannel *channel)
{
  g_autofree char *name = g_ascii_strdown(channel->label, -1);
  GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(balance), name);

  return G_IS_PARAM_SPEC_DOUBLE(spec) ? G_PARAM_SPEC_DOUBLE(spec) : NULL;
}

static void set_value(GstColorBalance *balance, GstColorBalanceChannel *channel, gint value)
{
  const GParamSpecDouble *property = property_of(balance, channel);

  g_return_if_fail(property);
  g_object_set(balance, property->parent_instance.name,
               property->default_value + (gdouble)CLAMP(value, -STEPS, STEPS) / STEPS, NULL);
}

static gint get_value(GstColorBalance *balance, GstColorBalanceChannel *channel)
{
  const GParamSpecDouble *property = property_of(balance, channel);
  gdouble value;

  g_return_val_if_fail(property, 0);
  g_object_get(balance, property->parent_instance.name, &value, NULL);
  return (gint)lround((value - property->default_value) * STEPS);
}

static GstColorBalanceType get_balance_type(GstColorBalance *balance)
{
  return GST_COLOR_BALANCE_SOFTWARE;
}

void gst_clcsc_balance_interface_init(GstColorBalanceInterface *interface)
{
  static const char *const labels[] = {"HUE", "SATURATION", "BRIGHTNESS", "CONTRAST"};

  for (gsize i = 0; i < G_N_ELEMENTS(labels); i++) {
    GstColorBalanceChannel *channel = g_object_new(GST_TYPE_COLOR_BALANCE_CHANNEL, NULL);
    channel->label = g_strdup(labels[i]);
    channel->min_value = -STEPS;
    channel->max_value = STEPS;
    channels = g_list_append(channels, channel);
  }
  interface->list_channels = list_channels;
  interface->set_value = set_value;
  interface->get_value = get_value;
  interface->get_balance_type = get_balance_type;
}

void gst_clcsc_balance_announce(GstColorBalance *balance, const char *property)
{
  for (const GList *node = list_channels(balance); node; node = node->next)
    if (g_ascii_strcasecmp(GST_COLOR_BALANCE_CHANNEL(node->data)->label, property) == 0)
      gst_color_balance_value_changed(balance, node->data, get_value(balance, node->data));
}
