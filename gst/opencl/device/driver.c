/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "driver.h"

#include <pthread.h>

GST_DEBUG_CATEGORY(gst_clcsc_device_debug);
GST_DEBUG_CATEGORY(gst_clcsc_memory_debug);
GST_DEBUG_CATEGORY(gst_clcsc_program_debug);
#define GST_CAT_DEFAULT gst_clcsc_device_debug

void gst_clcsc_driver_init_debug(void)
{
  GST_DEBUG_CATEGORY_INIT(gst_clcsc_device_debug, "clcscdevice", 0, "clcsc: devices and contexts");
  GST_DEBUG_CATEGORY_INIT(gst_clcsc_memory_debug, "clcscmemory", 0, "clcsc: pinned memory");
  GST_DEBUG_CATEGORY_INIT(gst_clcsc_program_debug, "clcscprogram", 0, "clcsc: programs and their cache");
}

static const char *result_name(cl_int result)
{
#define NAMED(code) code, #code
  static const struct {
    cl_int result;
    const char *name;
  } names[] = {
      {NAMED(CL_DEVICE_NOT_AVAILABLE)},  {NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE)},
      {NAMED(CL_OUT_OF_RESOURCES)},      {NAMED(CL_OUT_OF_HOST_MEMORY)},
      {NAMED(CL_BUILD_PROGRAM_FAILURE)}, {NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)},
      {NAMED(CL_MAP_FAILURE)},           {NAMED(CL_INVALID_VALUE)},
      {NAMED(CL_INVALID_CONTEXT)},       {NAMED(CL_INVALID_COMMAND_QUEUE)},
      {NAMED(CL_INVALID_BUFFER_SIZE)},   {NAMED(CL_INVALID_WORK_GROUP_SIZE)},
  };
#undef NAMED

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++)
    if (names[i].result == result)
      return names[i].name;
  return "an error";
}

gboolean gst_clcsc_check(cl_int result, const char *function, GError **error)
{
  if (result == CL_SUCCESS)
    return TRUE;
  GST_WARNING("%s failed with %s (%d)", function, result_name(result), result);
  return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "%s failed with %s (%d)", function, result_name(result), result);
}

static gboolean is_forked_child;

static void note_fork(void)
{
  is_forked_child = TRUE;
}

/* This comes before each release of an event, and to ask for the process's number would be a system call. */
gboolean gst_clcsc_driver_claim(void)
{
  static gsize claimed;

  if (g_once_init_enter(&claimed)) {
    pthread_atfork(NULL, NULL, note_fork);
    g_once_init_leave(&claimed, TRUE);
  }
  return !is_forked_child;
}
