/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "enums.h"

#include "graph/options.h"
#include "opencl/device/device.h"

GType gst_clcsc_device_type_get_type(void)
{
  static const GEnumValue values[] = {
      {GST_CLCSC_DEVICE_TYPE_AUTO, "Discrete GPU, else integrated GPU, accelerator or CPU", "auto"},
      {GST_CLCSC_DEVICE_TYPE_GPU, "GPU", "gpu"},
      {GST_CLCSC_DEVICE_TYPE_CPU, "CPU", "cpu"},
      {GST_CLCSC_DEVICE_TYPE_ACCELERATOR, "Accelerator", "accelerator"},
      {0},
  };
  static gsize type;

  if (g_once_init_enter(&type))
    g_once_init_leave(&type, g_enum_register_static("GstClcscDeviceType", values));
  return type;
}

GType gst_clcsc_method_get_type(void)
{
  static gsize type;

  if (g_once_init_enter(&type))
    g_once_init_leave(&type, g_enum_register_static("GstClcscMethod", gst_clcsc_methods));
  return type;
}
