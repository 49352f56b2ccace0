/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "enums.h"

#include "graph/options.h"
#include "image/tensor.h"
#include "opencl/device/device.h"

static const GEnumValue device_types[] = {
    {GST_CLCSC_DEVICE_TYPE_AUTO, "Discrete GPU, else integrated GPU, accelerator or CPU", "auto"},
    {GST_CLCSC_DEVICE_TYPE_GPU, "GPU", "gpu"},
    {GST_CLCSC_DEVICE_TYPE_CPU, "CPU", "cpu"},
    {GST_CLCSC_DEVICE_TYPE_ACCELERATOR, "Accelerator", "accelerator"},
    {0},
};

static const GEnumValue deinterlace_modes[] = {
    {GST_CLCSC_DEINTERLACE_AUTO, "Where downstream needs it, or the picture is scaled vertically or turned", "auto"},
    {GST_CLCSC_DEINTERLACE_ALWAYS, "Whatever the caps and the flags say", "always"},
    {GST_CLCSC_DEINTERLACE_NEVER, "Never", "never"},
    {0},
};

static const GEnumValue field_choices[] = {
    {GST_CLCSC_FIELDS_AUTO, "The first, unless downstream asks for twice the frame rate", "auto"},
    {GST_CLCSC_FIELDS_FIRST, "A frame for each frame", "first"},
    {GST_CLCSC_FIELDS_ALL, "A frame for each field", "all"},
    {0},
};

static const GEnumValue field_orders[] = {
    {GST_CLCSC_ORDER_AUTO, "As the caps and the flags say", "auto"},
    {GST_CLCSC_ORDER_TOP_FIRST, "The top field is first", "top-first"},
    {GST_CLCSC_ORDER_BOTTOM_FIRST, "The bottom field is first", "bottom-first"},
    {0},
};

#define DEFINE_ENUM(name, Name, values)                                                                                \
  GType gst_clcsc_##name##_get_type(void)                                                                              \
  {                                                                                                                    \
    static gsize type;                                                                                                 \
    if (g_once_init_enter(&type))                                                                                      \
      g_once_init_leave(&type, g_enum_register_static("GstClcsc" #Name, values));                                      \
    return type;                                                                                                       \
  }

DEFINE_ENUM(device_type, DeviceType, device_types)
DEFINE_ENUM(method, Method, gst_clcsc_methods)
DEFINE_ENUM(deinterlace, Deinterlace, deinterlace_modes)
DEFINE_ENUM(field_choice, FieldChoice, field_choices)
DEFINE_ENUM(field_order, FieldOrder, field_orders)
DEFINE_ENUM(tensor_layout, TensorLayout, gst_clcsc_tensor_layouts)
DEFINE_ENUM(channels, Channels, gst_clcsc_channel_orders)
DEFINE_ENUM(data_type, DataType, gst_clcsc_data_types)
DEFINE_ENUM(regions, Regions, gst_clcsc_regions)
