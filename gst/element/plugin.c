/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Loading the plugin and creating its elements make no OpenCL call: a broken driver must not break the registry. */
#include "build-info.h"
#include "element.h"
#include "tracer.h"

static gboolean plugin_init(GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT(gst_clcsc_debug, "clcsc", 0, "clcsc: the elements");
  gst_clcsc_driver_init_debug();
  return GST_ELEMENT_REGISTER(clcsc, plugin) && GST_ELEMENT_REGISTER(clcscscale, plugin) &&
         GST_ELEMENT_REGISTER(clcscbayer, plugin) && GST_ELEMENT_REGISTER(clcsctensor, plugin) &&
         gst_clcsc_tracer_register(plugin);
}

GST_PLUGIN_DEFINE(1, 22, clcsc, "Converts and scales video on OpenCL devices", plugin_init, VERSION, "LGPL", PACKAGE,
                  PACKAGE_ORIGIN)
