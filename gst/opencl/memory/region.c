/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "region.h"

gboolean gst_clcsc_enqueue_region(GstClcscCommandQueue *queue, cl_mem buffer, const GstClcscRegion *s,
                                  gboolean to_device, GError **error)
{
  cl_event last = NULL;

  if (queue->context->quirks.chains_transfers && !(last = gst_clcsc_command_queue_mark(queue, error)))
    return FALSE;
#define ENQUEUE(function, ...)                                                                                         \
  GST_CLCSC_ENQUEUE_AFTER(queue, last, error, function, buffer, CL_FALSE, __VA_ARGS__, s->host)
  if (s->rows == 1)
    return to_device ? ENQUEUE(clEnqueueWriteBuffer, s->device_offset, s->row_bytes)
                     : ENQUEUE(clEnqueueReadBuffer, s->device_offset, s->row_bytes);
  const gsize on_device[3] = {0, s->device_offset / s->device_pitch, 0};
  const gsize on_host[3] = {0}, size[3] = {s->row_bytes, s->rows, 1};
  return to_device ? ENQUEUE(clEnqueueWriteBufferRect, on_device, on_host, size, s->device_pitch, 0, s->host_pitch, 0)
                   : ENQUEUE(clEnqueueReadBufferRect, on_device, on_host, size, s->device_pitch, 0, s->host_pitch, 0);
#undef ENQUEUE
}

/* The map that hands memory over must not read the buffer, which could overwrite the frame. */
static gboolean map_and_unmap(GstClcscCommandQueue *queue, cl_mem buffer, gsize size, gboolean to_device,
                              GError **error)
{
  cl_map_flags flags = to_device ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ;
  cl_int result;
  void *mapping = clEnqueueMapBuffer(queue->handle, buffer, CL_FALSE, flags, 0, size, 0, NULL,
                                     gst_clcsc_command_queue_next_event(queue), &result);

  return gst_clcsc_command_queue_record(queue, result, "clEnqueueMapBuffer", error) &&
         GST_CLCSC_ENQUEUE(queue, error, clEnqueueUnmapMemObject, buffer, mapping);
}

/* A transfer between a buffer and its own host memory is the specification's way to hand that memory over or back. */
gboolean gst_clcsc_enqueue_handover(GstClcscCommandQueue *queue, cl_mem buffer, guint8 *host, gsize size,
                                    gboolean to_device, GError **error)
{
  const GstClcscQuirks *quirks = &queue->context->quirks;
  GstClcscRegion whole = {.row_bytes = size, .rows = 1};

  if (quirks->memory != GST_CLCSC_MEMORY_SHARED || quirks->skips_handover)
    return TRUE;
  whole.host = host;
  return quirks->maps_handover ? map_and_unmap(queue, buffer, size, to_device, error)
                               : gst_clcsc_enqueue_region(queue, buffer, &whole, to_device, error);
}
