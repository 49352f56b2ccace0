/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "enums.h"

#include "opencl/device/device.h"
#include "plan/options.h"

static gint compare_device_types(const GValue *a, const GValue *b)
{
  return g_value_get_enum(a) == g_value_get_enum(b) ? GST_VALUE_EQUAL : GST_VALUE_UNORDERED;
}

static char *serialize_device_type(const GValue *value)
{
  return g_strdup(gst_clcsc_device_type_name((GstClcscDeviceType)g_value_get_enum(value)));
}

/* A launch line may spell the type in any case, as the environment may. */
static gboolean deserialize_device_type(GValue *value, const char *text)
{
  GstClcscDeviceType type;
  guint64 number;

  if (g_ascii_string_to_unsigned(text, 10, 0, GST_CLCSC_DEVICE_TYPE_ACCELERATOR, &number, NULL))
    type = (GstClcscDeviceType)number;
  else if (!gst_clcsc_device_type_parse(text, &type))
    return FALSE;
  g_value_set_enum(value, (gint)type);
  return TRUE;
}

GType gst_clcsc_device_type_get_type(void)
{
  static const GEnumValue values[] = {
      {GST_CLCSC_DEVICE_TYPE_AUTO, "Discrete GPU, else integrated GPU, accelerator or CPU", "auto"},
      {GST_CLCSC_DEVICE_TYPE_GPU, "GPU", "gpu"},
      {GST_CLCSC_DEVICE_TYPE_CPU, "CPU", "cpu"},
      {GST_CLCSC_DEVICE_TYPE_ACCELERATOR, "Accelerator", "accelerator"},
      {0},
  };
  static GstValueTable table = {
      .compare = compare_device_types, .serialize = serialize_device_type, .deserialize = deserialize_device_type};
  static gsize type;

  if (g_once_init_enter(&type)) {
    table.type = g_enum_register_static("GstClcscDeviceType", values);
    gst_value_register(&table);
    g_once_init_leave(&type, table.type);
  }
  return type;
}

GType gst_clcsc_method_get_type(void)
{
  static gsize type;

  if (g_once_init_enter(&type))
    g_once_init_leave(&type, g_enum_register_static("GstClcscMethod", gst_clcsc_methods));
  return type;
}
