/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "device.h"

#include "quirks.h"
#include <CL/cl_ext.h>
#include <string.h>

enum { MAX_LISTED = 64, TEXT_BYTES = 1024, EXTENSIONS_BYTES = 1 << 16 };

static void device_free(gpointer data)
{
  GstClcscDevice *device = data;

  g_free(device->platform);
  g_free(device->platform_vendor);
  g_free(device->platform_version);
  g_free(device->name);
  g_free(device->version);
  g_free(device->driver_version);
  g_strfreev(device->extensions);
  g_free(device);
}

static gboolean ask(GstClcscDevice *device, cl_device_info what, void *answer, gsize size)
{
  gboolean answered = GST_CLCSC_CALL(NULL, clGetDeviceInfo, device->id, what, size, answer, NULL);

  if (!answered)
    device->obstacle = "does not answer";
  return answered;
}

static char *device_text(GstClcscDevice *device, cl_device_info what)
{
  char text[TEXT_BYTES + 1] = "";

  return g_strstrip(g_utf8_make_valid(ask(device, what, text, TEXT_BYTES) ? text : "", -1));
}

static char *platform_text(GstClcscDevice *device, cl_platform_info what)
{
  char text[TEXT_BYTES + 1] = "";
  gboolean answered = GST_CLCSC_CALL(NULL, clGetPlatformInfo, device->platform_id, what, TEXT_BYTES, text, NULL);

  if (!answered)
    device->obstacle = "does not answer";
  return g_strstrip(g_utf8_make_valid(answered ? text : "", -1));
}

static GStrv device_extensions(GstClcscDevice *device)
{
  g_autofree char *text = g_malloc0(EXTENSIONS_BYTES + 1);

  return g_strsplit(ask(device, CL_DEVICE_EXTENSIONS, text, EXTENSIONS_BYTES) ? text : "", " ", -1);
}

static gboolean device_flag(GstClcscDevice *device, cl_device_info what)
{
  cl_bool flag = CL_FALSE;

  return ask(device, what, &flag, sizeof flag) && flag;
}

static const char *find_obstacle(GstClcscDevice *device)
{
  if (g_str_has_prefix(device->version, "OpenCL 1.0") || g_str_has_prefix(device->version, "OpenCL 1.1"))
    return "is older than OpenCL 1.2";
  if (!device_flag(device, CL_DEVICE_AVAILABLE))
    return "is not available";
  if (!device_flag(device, CL_DEVICE_COMPILER_AVAILABLE))
    return "has no compiler";
  return device_flag(device, CL_DEVICE_ENDIAN_LITTLE) ? NULL : "is big-endian";
}

/* Trying is no way to find out, as some compilers abort the process on what they do not know. */
static const char *why_it_cannot_build(GstClcscDevice *device)
{
  g_autofree char *language = device_text(device, CL_DEVICE_OPENCL_C_VERSION);
  g_autofree char *profile = device_text(device, CL_DEVICE_PROFILE);

  if (g_str_has_prefix(language, "OpenCL C 1.0") || g_str_has_prefix(language, "OpenCL C 1.1"))
    return "has a compiler older than OpenCL C 1.2";
  if (g_str_equal(profile, "EMBEDDED_PROFILE") && !gst_clcsc_device_has(device, "cles_khr_int64"))
    return "has no 64-bit integers";
  return NULL;
}

static GstClcscDevice *describe(cl_platform_id platform, cl_device_id id)
{
  GstClcscDevice *device = g_new0(GstClcscDevice, 1);
  cl_device_type type = 0;

  device->platform_id = platform;
  device->id = id;
  device->platform = platform_text(device, CL_PLATFORM_NAME);
  device->platform_vendor = platform_text(device, CL_PLATFORM_VENDOR);
  device->platform_version = platform_text(device, CL_PLATFORM_VERSION);
  if (!id) {
    device->obstacle = "has no devices";
    return device;
  }
  device->name = device_text(device, CL_DEVICE_NAME);
  device->version = device_text(device, CL_DEVICE_VERSION);
  device->driver_version = device_text(device, CL_DRIVER_VERSION);
  device->extensions = device_extensions(device);
  ask(device, CL_DEVICE_TYPE, &type, sizeof type);
  ask(device, CL_DEVICE_MAX_COMPUTE_UNITS, &device->compute_units, sizeof device->compute_units);
  ask(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE, &device->max_allocation, sizeof device->max_allocation);
  ask(device, CL_DEVICE_LOCAL_MEM_SIZE, &device->local_memory, sizeof device->local_memory);
  if (gst_clcsc_device_has(device, "cl_khr_device_uuid"))
    GST_CLCSC_CALL(NULL, clGetDeviceInfo, id, CL_DEVICE_UUID_KHR, sizeof device->uuid, &device->uuid, NULL);
  device->shares_memory = device_flag(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
  /* A simulator claims every type; it is no GPU. */
  device->type = type & CL_DEVICE_TYPE_CPU   ? GST_CLCSC_DEVICE_TYPE_CPU
                 : type & CL_DEVICE_TYPE_GPU ? GST_CLCSC_DEVICE_TYPE_GPU
                                             : GST_CLCSC_DEVICE_TYPE_ACCELERATOR;
  const char *obstacle = find_obstacle(device);
  if (!device->obstacle)
    device->obstacle = obstacle;
  device->drawback = device->obstacle ? NULL : why_it_cannot_build(device);
  device->cannot_build = device->drawback != NULL;
  return device;
}

static void add_platform(GPtrArray *devices, cl_platform_id platform)
{
  cl_device_id ids[MAX_LISTED];
  cl_uint count = 0;
  cl_int result = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_LISTED, ids, &count);

  if (result == CL_DEVICE_NOT_FOUND || !gst_clcsc_check(result, "clGetDeviceIDs", NULL))
    count = 0;
  for (cl_uint i = 0; i < CLAMP(count, 1, MAX_LISTED); i++)
    g_ptr_array_add(devices, describe(platform, i < count ? ids[i] : NULL));
}

static void note_drawbacks(GPtrArray *devices)
{
  for (guint i = 0; i < devices->len; i++) {
    GstClcscDevice *device = devices->pdata[i];
    if (!device->obstacle && !device->drawback)
      device->drawback = gst_clcsc_drawback_of(device, devices->len == 1);
  }
}

/* A drawback does not move a device, so that it changes no index. */
static gint rank(const GstClcscDevice *device)
{
  if (device->obstacle)
    return 4;
  if (device->type == GST_CLCSC_DEVICE_TYPE_GPU)
    return gst_clcsc_is_integrated(device) ? 1 : 0;
  return device->type == GST_CLCSC_DEVICE_TYPE_ACCELERATOR ? 2 : 3;
}

static gint by_rank(gconstpointer a, gconstpointer b)
{
  return rank(*(GstClcscDevice *const *)a) - rank(*(GstClcscDevice *const *)b);
}

gboolean gst_clcsc_device_is_card(const GstClcscDevice *device, const GstClcscUuid *card)
{
  return memcmp(card, &(GstClcscUuid){0}, sizeof *card) != 0 && memcmp(card, &device->uuid, sizeof *card) == 0;
}

GPtrArray *gst_clcsc_devices_find(GError **error)
{
  /* Loaders and drivers start up in these calls, and not all of them bear two threads at once. */
  static GMutex lock;
  cl_platform_id platforms[MAX_LISTED];
  cl_uint count = 0;

  if (!gst_clcsc_driver_claim()) {
    gst_clcsc_fail(error, GST_CLCSC_ERROR_NO_DEVICE,
                   "OpenCL cannot be used in a process that was forked after its start");
    return NULL;
  }
  GPtrArray *devices = g_ptr_array_new_with_free_func(device_free);
  g_mutex_lock(&lock);
  if (!GST_CLCSC_CALL(NULL, clGetPlatformIDs, MAX_LISTED, platforms, &count))
    count = 0;
  for (cl_uint i = 0; i < MIN(count, MAX_LISTED); i++)
    add_platform(devices, platforms[i]);
  g_mutex_unlock(&lock);
  note_drawbacks(devices);
  g_ptr_array_sort(devices, by_rank);
  return devices;
}
