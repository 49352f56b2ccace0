/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include <gst/gst.h>

gboolean gst_clcsc_tracer_register(GstPlugin *plugin);
