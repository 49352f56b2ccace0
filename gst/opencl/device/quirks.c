/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "quirks.h"

#include <string.h>

/* Pinning costs NVIDIA about a millisecond, and then a third as much for each byte as copying does. */
enum { LEAST_PINNED_ONCE = 10000000 };

/* CPU drivers that are known to take a row a work-item, which needs Clang's vector built-ins. Any other driver gets
 * what the specification promises and no more. */
static const struct {
  const char *platform;
  GstClcscQuirks quirks;
} cpu_drivers[] = {
    {"Portable Computing Language", {GST_CLCSC_WORK_ITEM_ROW, GST_CLCSC_MEMORY_COHERENT, TRUE}},
    {"Intel(R) OpenCL", {GST_CLCSC_WORK_ITEM_ROW, GST_CLCSC_MEMORY_COHERENT, TRUE}},
    {"Oclgrind", {GST_CLCSC_WORK_ITEM_ROW, GST_CLCSC_MEMORY_SHARED, FALSE}},
};

GstClcscQuirks gst_clcsc_quirks_of(const GstClcscDevice *device, gboolean as_discrete)
{
  gboolean shared = device->shares_memory && !as_discrete;

  /* Mesa 22 miscompiles the kernels, or crashes on them, unless Clang has unrolled their loops first. */
  gboolean old_mesa = strcmp(device->platform, "rusticl") == 0 && g_str_has_prefix(device->driver_version, "22.");

  /* On other drivers, a buffer around host memory is not known to pin it, and may copy it. */
  gboolean pins_quickly = as_discrete || strcmp(device->platform, "NVIDIA CUDA") == 0;

  for (gsize i = 0; !as_discrete && device->type == GST_CLCSC_DEVICE_TYPE_CPU && i < G_N_ELEMENTS(cpu_drivers); i++)
    if (strcmp(device->platform, cpu_drivers[i].platform) == 0)
      return cpu_drivers[i].quirks;
  return (GstClcscQuirks){GST_CLCSC_WORK_ITEM_BLOCK, shared ? GST_CLCSC_MEMORY_SHARED : GST_CLCSC_MEMORY_SEPARATE,
                          FALSE, old_mesa ? "-O2" : NULL, pins_quickly ? LEAST_PINNED_ONCE : 0};
}
