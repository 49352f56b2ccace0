/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The ceiling: how many frames a second the link carries up and down at once, between pinned and device memory. */
#include "benchmark.h"

#include "opencl/memory/pinned-allocator.h"

/* Enough pairs are queued at a time that neither direction waits for the host. */
enum { PAIRS = 8 };

typedef struct {
  cl_command_queue queue;
  cl_mem device;
  GstMapInfo host;
  gsize size;
} Direction;

static gboolean open_direction(Direction *direction, GstClcscContext *context, const Scenario *scenario, gboolean down,
                               GError **error)
{
  g_autoptr(GstClcscPinning) pinning = gst_clcsc_pinning_new(context);
  g_autoptr(GstClcscAllocator) allocator = gst_clcsc_pinned_allocator_new(pinning);

  direction->size = scenario_bytes(scenario, down);
  GstMemory *memory = gst_allocator_alloc(GST_ALLOCATOR(allocator), PAIRS * direction->size, NULL);
  if (!memory || !gst_clcsc_memory_pinned_in(memory) || !gst_memory_map(memory, &direction->host, GST_MAP_READWRITE))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "no memory could be pinned");
  direction->queue = gst_clcsc_context_new_queue(context, error);
  if (direction->queue)
    direction->device = gst_clcsc_context_new_buffer(context, CL_MEM_READ_WRITE, direction->size, NULL, error);
  return direction->device != NULL;
}

static gboolean exchange(const Direction *up, const Direction *down, GError **error)
{
  for (gsize i = 0; i < PAIRS; i++)
    if (!GST_CLCSC_CALL(error, clEnqueueWriteBuffer, up->queue, up->device, CL_FALSE, 0, up->size,
                        up->host.data + i * up->size, 0, NULL, NULL) ||
        !GST_CLCSC_CALL(error, clEnqueueReadBuffer, down->queue, down->device, CL_FALSE, 0, down->size,
                        down->host.data + i * down->size, 0, NULL, NULL) ||
        !GST_CLCSC_CALL(error, clFlush, up->queue) || !GST_CLCSC_CALL(error, clFlush, down->queue))
      return FALSE;
  return GST_CLCSC_CALL(error, clFinish, up->queue) && GST_CLCSC_CALL(error, clFinish, down->queue);
}

/* Its time to the first frame is the driver's own start. The process ends next, which frees everything. */
gboolean measure_link(const Scenario *scenario, double seconds, Figures *figures, GError **error)
{
  static Direction up, down;
  gint64 started_at = g_get_monotonic_time();
  GstClcscContext *context = gst_clcsc_context_open(&(GstClcscChoice){0}, error);
  double pairs = 0, passed = 0;

  figures->first_frame_ms = (double)(g_get_monotonic_time() - started_at) / 1e3;
  if (!context || !open_direction(&up, context, scenario, FALSE, error) ||
      !open_direction(&down, context, scenario, TRUE, error) || !exchange(&up, &down, error))
    return FALSE;
  started_at = g_get_monotonic_time();
  while (passed < seconds) {
    if (!exchange(&up, &down, error))
      return FALSE;
    pairs += PAIRS;
    passed = (double)(g_get_monotonic_time() - started_at) / 1e6;
  }
  figures->fps = pairs / passed;
  return TRUE;
}
