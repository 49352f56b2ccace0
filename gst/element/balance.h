/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The GstColorBalance interface, by which players such as playbin set brightness, contrast, hue and saturation. Each of
 * its channels is the property of the same name. */
#pragma once

#include <gst/video/video.h>

void gst_clcsc_balance_interface_init(GstColorBalanceInterface *interface);

/* Tells the interface's listeners that a property has changed. They may call back in. */
void gst_clcsc_balance_announce(GstColorBalance *balance, const char *property);
