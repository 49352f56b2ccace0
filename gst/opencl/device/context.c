/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "context.h"

#include "cpu/resources.h"
#include "environment.h"
#include <CL/cl_ext.h>

enum { DEFAULT_TIMEOUT_MS = 20000, MIB = 1 << 20, SHARE_OF_RAM = 8 };

static GMutex contexts_lock;
static GSList *contexts;

typedef struct {
  gboolean as_discrete;
  guint timeout_ms, pinned_mib;
} Environment;

static gboolean read_environment(Environment *environment, GError **error)
{
  g_autofree char *profile = gst_clcsc_environment_text("GST_CLCSC_PROFILE");
  guint64 ram = gst_clcsc_usable_ram("/");

  *environment = (Environment){profile != NULL, DEFAULT_TIMEOUT_MS, (guint)(ram / SHARE_OF_RAM / MIB)};
  if (profile && g_ascii_strcasecmp(profile, "discrete") != 0)
    return gst_clcsc_environment_reject("GST_CLCSC_PROFILE", "discrete or empty", error);
  return gst_clcsc_environment_number("GST_CLCSC_TIMEOUT_MS", 1, &environment->timeout_ms, error) &&
         gst_clcsc_environment_number("GST_CLCSC_PINNED_LIMIT_MB", 0, &environment->pinned_mib, error);
}

static void release_program(gpointer data)
{
  cl_program program = data;

  GST_CLCSC_RELEASE(clReleaseProgram, program);
}

static GstClcscContext *find_shared(const GstClcscContext *like)
{
  for (GSList *node = contexts; node; node = node->next) {
    GstClcscContext *context = node->data;
    if (context->device->id == like->device->id && context->as_discrete == like->as_discrete &&
        context->time_limit == like->time_limit && context->pinned_limit == like->pinned_limit) {
      context->references++;
      return context;
    }
  }
  return NULL;
}

static GstClcscContext *create_shared(const GstClcscContext *like, GError **error)
{
  cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)like->device->platform_id, 0};
  cl_int result;
  cl_context handle = clCreateContext(properties, 1, &like->device->id, NULL, NULL, &result);

  if (!gst_clcsc_check(result, "clCreateContext", error))
    return NULL;
  GstClcscContext *context = g_memdup2(like, sizeof *like);
  context->handle = handle;
  context->programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_program);
  context->references = 1;
  g_mutex_init(&context->programs_lock);
  g_cond_init(&context->programs_changed);
  g_ptr_array_ref(context->devices);
  contexts = g_slist_prepend(contexts, context);
  return context;
}

GstClcscContext *gst_clcsc_context_open(const GstClcscChoice *choice, GError **error)
{
  Environment environment;

  if (!read_environment(&environment, error))
    return NULL;
  g_autoptr(GPtrArray) devices = gst_clcsc_devices_find(error);
  const GstClcscDevice *device = devices ? gst_clcsc_devices_choose(devices, choice, error) : NULL;
  if (!device)
    return NULL;

  GstClcscContext like = {.device = device,
                          .quirks = gst_clcsc_quirks_of(device, environment.as_discrete),
                          .time_limit = environment.timeout_ms * G_TIME_SPAN_MILLISECOND,
                          .pinned_limit = (guint64)environment.pinned_mib * MIB,
                          .devices = devices,
                          .as_discrete = environment.as_discrete};
  g_mutex_lock(&contexts_lock);
  GstClcscContext *context = find_shared(&like);
  if (!context)
    context = create_shared(&like, error);
  g_mutex_unlock(&contexts_lock);
  if (!context)
    g_prefix_error(error, "The OpenCL device \"%s\" cannot be opened: ", device->name);
  return context;
}

GstClcscContext *gst_clcsc_context_ref(GstClcscContext *context)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&contexts_lock);

  context->references++;
  return context;
}

void gst_clcsc_context_unref(GstClcscContext *context)
{
  g_mutex_lock(&contexts_lock);
  gboolean last = --context->references == 0;
  if (last)
    contexts = g_slist_remove(contexts, context);
  g_mutex_unlock(&contexts_lock);
  if (!last)
    return;
  g_hash_table_unref(context->programs);
  GST_CLCSC_RELEASE(clReleaseContext, context->handle);
  g_mutex_clear(&context->programs_lock);
  g_cond_clear(&context->programs_changed);
  g_ptr_array_unref(context->devices);
  g_free(context);
}

void gst_clcsc_context_retire(GstClcscContext *context)
{
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&contexts_lock);

  contexts = g_slist_remove(contexts, context);
}

/* NULL if the driver does not take the hint. OpenCL 1.2 has queue properties only through an extension. */
static cl_command_queue new_throttled_queue(GstClcscContext *context)
{
  static const char name[] = "clCreateCommandQueueWithPropertiesKHR";
  static const cl_queue_properties_khr properties[] = {CL_QUEUE_THROTTLE_KHR, CL_QUEUE_THROTTLE_LOW_KHR, 0};
  __typeof__(&clCreateCommandQueueWithPropertiesKHR) create;
  cl_int result;

  *(void **)&create = clGetExtensionFunctionAddressForPlatform(context->device->platform_id, name);
  if (!create)
    return NULL;
  cl_command_queue queue = create(context->handle, context->device->id, properties, &result);
  return gst_clcsc_check(result, name, NULL) ? queue : NULL;
}

cl_command_queue gst_clcsc_context_new_queue(GstClcscContext *context, GError **error)
{
  cl_command_queue queue = context->quirks.throttles ? new_throttled_queue(context) : NULL;
  cl_int result = CL_SUCCESS;

  if (!queue)
    queue = clCreateCommandQueue(context->handle, context->device->id, 0, &result);
  return gst_clcsc_check(result, "clCreateCommandQueue", error) ? queue : NULL;
}

cl_mem gst_clcsc_context_new_buffer(GstClcscContext *context, cl_mem_flags flags, gsize size, void *host,
                                    GError **error)
{
  cl_int result;
  cl_mem buffer = clCreateBuffer(context->handle, flags, size, host, &result);

  return gst_clcsc_check(result, "clCreateBuffer", error) ? buffer : NULL;
}

gboolean gst_clcsc_context_check_size(const GstClcscContext *context, const GstClcscImage *image, GError **error)
{
  gsize size = gst_clcsc_image_bytes(image);

  return size <= context->device->max_allocation ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED,
                        "A %dx%d %s frame takes %" G_GSIZE_FORMAT " bytes, but the allocation limit of \"%s\" "
                        "(CL_DEVICE_MAX_MEM_ALLOC_SIZE) is %" G_GUINT64_FORMAT,
                        image->info.width, image->info.height,
                        image->layout.is_float ? "float" : GST_VIDEO_INFO_NAME(&image->info), size,
                        context->device->name, context->device->max_allocation);
}

gboolean gst_clcsc_device_buffer_reserve(GstClcscDeviceBuffer *buffer, GstClcscContext *context, gsize size,
                                         GError **error)
{
  if (buffer->handle && buffer->size >= size)
    return TRUE;
  GST_CLCSC_RELEASE(clReleaseMemObject, buffer->handle);
  *buffer = (GstClcscDeviceBuffer){gst_clcsc_context_new_buffer(context, CL_MEM_READ_WRITE, size, NULL, error), size};
  return buffer->handle != NULL;
}
