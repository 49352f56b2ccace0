/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The GTypes of our enums. */
#pragma once

#include <gst/gst.h>

GType gst_clcsc_device_type_get_type(void);
GType gst_clcsc_method_get_type(void);
GType gst_clcsc_deinterlace_get_type(void);
GType gst_clcsc_field_choice_get_type(void);
GType gst_clcsc_field_order_get_type(void);
GType gst_clcsc_tensor_layout_get_type(void);
GType gst_clcsc_channels_get_type(void);
GType gst_clcsc_data_type_get_type(void);
GType gst_clcsc_regions_get_type(void);
