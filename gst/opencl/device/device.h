/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finding OpenCL devices, and choosing one. Any thread may call these. */
#pragma once

#include "driver.h"
#include "image/cuda.h"

typedef enum {
  GST_CLCSC_DEVICE_TYPE_AUTO,
  GST_CLCSC_DEVICE_TYPE_GPU,
  GST_CLCSC_DEVICE_TYPE_CPU,
  GST_CLCSC_DEVICE_TYPE_ACCELERATOR,
} GstClcscDeviceType;

typedef struct {
  cl_platform_id platform_id;
  cl_device_id id; /* NULL in the entry that stands for a platform without devices */
  char *platform, *platform_vendor, *platform_version;
  char *name, *version, *driver_version;
  GStrv extensions;
  GstClcscUuid uuid;
  GstClcscDeviceType type;
  gboolean shares_memory;
  guint compute_units;
  guint64 max_allocation, local_memory;
  const char *obstacle;  /* why no choice matches the device, or NULL */
  const char *drawback;  /* why `auto` passes over it, or NULL */
  gboolean cannot_build; /* the drawback is that its compiler must not be given the kernels */
} GstClcscDevice;

/* A field that is not given takes its value from the environment. */
typedef struct {
  gboolean type_given, index_given;
  GstClcscDeviceType type;
  char *platform, *name; /* NULL or blank if not given */
  guint index;
  GstClcscUuid card; /* which is preferred among those that match, unless there is an index */
} GstClcscChoice;

/* A copy has strings of its own, which clearing frees. */
GstClcscChoice gst_clcsc_choice_copy(const GstClcscChoice *choice);
void gst_clcsc_choice_clear(GstClcscChoice *choice);

/* Every GstClcscDevice, in the order that `auto` tries them. Fails only in a forked child. */
GPtrArray *gst_clcsc_devices_find(GError **error);

static inline gboolean gst_clcsc_device_has(const GstClcscDevice *device, const char *extension)
{
  return g_strv_contains((const char *const *)device->extensions, extension);
}

/* FALSE if either UUID is unknown. */
gboolean gst_clcsc_device_is_card(const GstClcscDevice *device, const GstClcscUuid *card);

/* A device with a drawback is taken only by its index, or by a choice that matches none without one. Fails with
 * GST_CLCSC_ERROR_NO_DEVICE if nothing was chosen or the device cannot build the kernels, and otherwise with
 * GST_CLCSC_ERROR_SETTINGS. */
const GstClcscDevice *gst_clcsc_devices_choose(const GPtrArray *devices, const GstClcscChoice *choice, GError **error);

const char *gst_clcsc_device_type_name(GstClcscDeviceType type);
gboolean gst_clcsc_device_type_parse(const char *text, GstClcscDeviceType *type);
