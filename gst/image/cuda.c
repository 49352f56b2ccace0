/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda.h"

#include "error.h"
#include <dlfcn.h>

#define GSTREAMER_LIBRARY "libgstcuda-1.0.so.0"
#define DRIVER_LIBRARY "libcuda.so.1"

static GstClcscCuda functions;
static gboolean has_whole_driver;
static const GstClcscCuda *opened; /* atomic */

#define FIND(Result, name, parameters) found_all &= (*(void **)&functions.name = dlsym(library, #name)) != NULL;

/* Returns what stands in the way, or NULL. The libraries stay open for good: GStreamer's has registered types. */
static gpointer load(gpointer unused)
{
  void *library = dlopen(GSTREAMER_LIBRARY, RTLD_LAZY);
  gboolean found_all = library != NULL;

  if (library) {
    GST_CLCSC_CUDA_IN_1_22(FIND)
  }
  if (!found_all)
    return g_strdup(GSTREAMER_LIBRARY " of gst-plugins-bad cannot be loaded");
  GST_CLCSC_CUDA_IN_1_24(FIND)

  /* GStreamer's other functions abort unless this one has succeeded. */
  if (!functions.gst_cuda_load_library() || !(library = dlopen(DRIVER_LIBRARY, RTLD_LAZY)))
    return g_strdup(DRIVER_LIBRARY " of NVIDIA's driver cannot be loaded");
  found_all = TRUE;
  GST_CLCSC_CUDA_DRIVER(FIND)
  has_whole_driver = found_all;

  /* GStreamer 1.22 hangs the second time that it tries this in vain. */
  int result = functions.cuInit(0);
  if (result != 0)
    return g_strdup_printf("cuInit failed with CUDA error %d", result);
  functions.gst_cuda_memory_init_once();
  g_atomic_pointer_set(&opened, &functions);
  return NULL;
}

const GstClcscCuda *gst_clcsc_cuda_open(GError **error)
{
  static GOnce once = G_ONCE_INIT;
  const char *obstacle = g_once(&once, load, NULL);

  if (obstacle)
    gst_clcsc_fail(error, GST_CLCSC_ERROR_NO_DEVICE, "%s", obstacle);
  return gst_clcsc_cuda();
}

const GstClcscCuda *gst_clcsc_cuda(void)
{
  return g_atomic_pointer_get(&opened);
}

gboolean gst_clcsc_cuda_check(int result, const char *function, GError **error)
{
  if (result == 0)
    return TRUE;
  GST_WARNING("%s failed with CUDA error %d", function, result);
  return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "%s failed with CUDA error %d", function, result);
}

int gst_clcsc_cuda_card_number(GstObject *context)
{
  guint number = 0;

  g_object_get(context, "cuda-device-id", &number, NULL);
  return (int)number;
}

gboolean gst_clcsc_cuda_find_card(GstObject *context, GstClcscUuid *uuid, GError **error)
{
  int device;

  if (!has_whole_driver)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "NVIDIA's driver is too old");
  return GST_CLCSC_CUDA_CALL(error, cuDeviceGet, &device, gst_clcsc_cuda_card_number(context)) &&
         GST_CLCSC_CUDA_CALL(error, cuDeviceGetUuid_v2, uuid->bytes, device);
}
