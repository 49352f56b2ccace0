/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "transfer.h"

enum { PLANE_ALIGNMENT = 256 };

/* `start` is where the plane's lowest address lies in `buffer`. */
static void place_plane(GstClcscTransfer *transfer, gint index, const GstClcscPlane *plane, cl_mem buffer, gsize start,
                        gsize pitch)
{
  gboolean bottom_up = plane->stride < 0;

  transfer->buffers[index] = buffer;
  transfer->planes[index] =
      (PlaneArguments){.offset = (ByteOffset)(start + (bottom_up ? pitch * (gsize)(plane->rows - 1) : 0)),
                       .stride = bottom_up ? -(ByteOffset)pitch : (ByteOffset)pitch,
                       .rows = plane->rows,
                       .row_bytes = (gint)plane->row_bytes};
}

static gsize pitch_of(const GstClcscPlane *plane)
{
  return (gsize)ABS((gint64)plane->stride);
}

static gboolean enqueue_span(GstClcscCommandQueue *queue, cl_mem buffer, const GstClcscSpan *s, gboolean to_device,
                             GError **error)
{
  if (s->rows == 1)
    return to_device ? GST_CLCSC_ENQUEUE(queue, error, clEnqueueWriteBuffer, buffer, CL_FALSE, s->device_offset,
                                         s->row_bytes, s->host)
                     : GST_CLCSC_ENQUEUE(queue, error, clEnqueueReadBuffer, buffer, CL_FALSE, s->device_offset,
                                         s->row_bytes, s->host);
  const gsize on_device[3] = {0, s->device_offset / s->device_pitch, 0};
  const gsize on_host[3] = {0}, region[3] = {s->row_bytes, s->rows, 1};
  return to_device ? GST_CLCSC_ENQUEUE(queue, error, clEnqueueWriteBufferRect, buffer, CL_FALSE, on_device, on_host,
                                       region, s->device_pitch, 0, s->host_pitch, 0, s->host)
                   : GST_CLCSC_ENQUEUE(queue, error, clEnqueueReadBufferRect, buffer, CL_FALSE, on_device, on_host,
                                       region, s->device_pitch, 0, s->host_pitch, 0, s->host);
}

/* A transfer between a buffer and its own host memory is the specification's way to hand that memory over or back.
 * It costs nothing where the memory really is shared. */
static gboolean synchronise(GstClcscTransfer *transfer, gboolean to_device, GError **error)
{
  GstClcscCommandQueue *queue = transfer->queue;

  for (gint i = 0; queue->context->quirks.memory == GST_CLCSC_MEMORY_SHARED && i < GST_VIDEO_MAX_PLANES; i++) {
    const GstClcscHostBuffer *host = &transfer->host_buffers[i];
    GstClcscSpan whole = {host->base, .row_bytes = host->size, .rows = 1};
    if (host->handle && !enqueue_span(queue, host->handle, &whole, to_device, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean share_frame(GstClcscTransfer *transfer, const GstClcscFrame *frame)
{
  if (transfer->queue->context->quirks.memory == GST_CLCSC_MEMORY_SEPARATE || frame->mapping_meta)
    return FALSE;
  for (gint i = 0; i < frame->n_maps; i++) {
    if (!gst_clcsc_importer_share(transfer->tools->importer, &frame->maps[i], &transfer->host_buffers[i])) {
      gst_clcsc_transfer_release_frame(transfer);
      return FALSE;
    }
  }
  for (gint i = 0; i < frame->n_planes; i++) {
    const GstClcscPlane *plane = &frame->planes[i];
    const GstClcscHostBuffer *buffer = &transfer->host_buffers[plane->map];
    place_plane(transfer, i, plane, buffer->handle, (gsize)(gst_clcsc_plane_start(plane) - buffer->base),
                pitch_of(plane));
  }
  return TRUE;
}

static gboolean pins(const GstClcscTransfer *transfer)
{
  return gst_clcsc_pinning_context(transfer->tools->importer->pinning) != NULL;
}

static GstClcscRoute choose_route(GstClcscTransfer *transfer, const GstClcscFrame *frame)
{
  gsize least = transfer->queue->context->quirks.least_pinned_once;
  gboolean at_first_sight = transfer->saves_cpu && least > 0 && transfer->device_bytes >= least && frame->n_maps == 1;
  GstClcscRoute route = GST_CLCSC_ROUTE_POOLED;

  if (!pins(transfer) || frame->mapping_meta)
    return GST_CLCSC_ROUTE_COPIED;
  for (gint i = 0; i < frame->n_maps; i++) {
    if (gst_clcsc_memory_pinned_in(frame->maps[i].info.memory) == transfer->queue->context)
      continue;
    gboolean pinned =
        gst_clcsc_importer_pin(transfer->tools->importer, &frame->maps[i], at_first_sight, &transfer->host_buffers[i]);
    route = pinned && route != GST_CLCSC_ROUTE_COPIED ? GST_CLCSC_ROUTE_REGISTERED : GST_CLCSC_ROUTE_COPIED;
  }
  return route;
}

/* One run of bytes is the fastest transfer. Input takes a little padding along for that; output must leave it alone. */
static GstClcscSpan span_of(const GstClcscTransfer *transfer, const GstClcscPlane *plane)
{
  gsize pitch = pitch_of(plane), padding = pitch - plane->row_bytes;
  GstClcscSpan span = {gst_clcsc_plane_start(plane), pitch, .device_pitch = pitch, .row_bytes = plane->row_bytes,
                       .rows = (gsize)plane->rows};

  if (padding <= (transfer->input ? plane->row_bytes / 8 : 0)) {
    span.row_bytes = gst_clcsc_plane_extent(plane);
    span.rows = 1;
  } else {
    span.device_pitch = GST_ROUND_UP_N(plane->row_bytes, (gsize)16);
  }
  return span;
}

static gboolean lay_out_spans(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  GstClcscSpan placed[GST_VIDEO_MAX_PLANES];

  transfer->n_spans = 0;
  transfer->device_bytes = 0;
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscSpan span = span_of(transfer, &frame->planes[i]),
                 *last = i > 0 ? &transfer->spans[transfer->n_spans - 1] : NULL;
    gboolean continues = last && last->rows == 1 && span.rows == 1 && last->host + last->row_bytes == span.host &&
                         frame->planes[i].map == frame->planes[i - 1].map;
    /* A rectangle's origin is given in rows. */
    gsize unit = continues ? 1 : span.rows > 1 ? span.device_pitch : PLANE_ALIGNMENT;
    span.device_offset = (transfer->device_bytes + unit - 1) / unit * unit;
    transfer->device_bytes = span.device_offset + (span.rows > 1 ? span.rows * span.device_pitch : span.row_bytes);
    placed[i] = span;
    if (continues)
      last->row_bytes += span.row_bytes;
    else
      transfer->spans[transfer->n_spans++] = span;
  }
  if (!gst_clcsc_device_buffer_reserve(&transfer->device, transfer->queue->context, transfer->device_bytes, error))
    return FALSE;
  for (gint i = 0; i < frame->n_planes; i++)
    place_plane(transfer, i, &frame->planes[i], transfer->device.handle, placed[i].device_offset,
                placed[i].device_pitch);
  return TRUE;
}

static void free_staging(GstClcscTransfer *transfer)
{
  GstMemory *memory = transfer->staging.memory;

  if (memory) {
    gst_memory_unmap(memory, &transfer->staging);
    gst_memory_unref(memory);
  }
  transfer->staging = (GstMapInfo){0};
}

/* Staging that could not be pinned is kept, untouched, so that pinning is not tried for every frame. */
static gboolean reserve_staging(GstClcscTransfer *transfer)
{
  if (transfer->staging.size < transfer->device_bytes) {
    free_staging(transfer);
    GstMemory *memory =
        gst_allocator_alloc(GST_ALLOCATOR(transfer->tools->importer->allocator), transfer->device_bytes, NULL);
    if (memory && !gst_memory_map(memory, &transfer->staging, GST_MAP_READWRITE))
      gst_memory_unref(memory);
  }
  return transfer->staging.memory && gst_clcsc_memory_pinned_in(transfer->staging.memory);
}

static void copy_staged(const GstClcscTransfer *transfer)
{
  for (gint i = 0; i < transfer->n_spans; i++) {
    const GstClcscSpan *s = &transfer->spans[i];
    guint8 *staged = transfer->staging.data + s->device_offset;
    GstClcscCopy in = {staged, s->host, s->device_pitch, s->host_pitch, s->row_bytes, s->rows};
    GstClcscCopy out = {s->host, staged, s->host_pitch, s->device_pitch, s->row_bytes, s->rows};
    if (transfer->saves_cpu)
      gst_clcsc_copy_past_cache(transfer->input ? &in : &out);
    else
      gst_clcsc_copier_run(transfer->tools->copier, transfer->input ? &in : &out);
  }
}

static gboolean enqueue_spans(const GstClcscTransfer *transfer, GError **error)
{
  GstClcscSpan staging = {transfer->staging.data, .row_bytes = transfer->device_bytes, .rows = 1};
  const GstClcscSpan *spans = transfer->staged ? &staging : transfer->spans;

  for (gint i = 0; i < (transfer->staged ? 1 : transfer->n_spans); i++)
    if (!enqueue_span(transfer->queue, transfer->device.handle, &spans[i], transfer->input, error))
      return FALSE;
  return TRUE;
}

/* Chooses the route, and finds the frame its place on the device. */
static gboolean prepare(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  gboolean in_place = share_frame(transfer, frame);

  if (!in_place && !lay_out_spans(transfer, frame, error))
    return FALSE;
  transfer->saves_cpu = gst_clcsc_slack_covers(&transfer->tools->slack, transfer->device_bytes);
  transfer->route = in_place ? GST_CLCSC_ROUTE_IN_PLACE : choose_route(transfer, frame);
  for (gint i = frame->n_planes; i < GST_VIDEO_MAX_PLANES; i++) {
    transfer->buffers[i] = transfer->buffers[0];
    transfer->planes[i] = transfer->planes[0];
  }
  transfer->staged = transfer->route == GST_CLCSC_ROUTE_COPIED && pins(transfer) && reserve_staging(transfer);
  return TRUE;
}

gboolean gst_clcsc_transfer_upload(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  if (!prepare(transfer, frame, error))
    return FALSE;
  if (transfer->route == GST_CLCSC_ROUTE_IN_PLACE)
    return synchronise(transfer, TRUE, error);
  if (transfer->staged)
    copy_staged(transfer);
  return enqueue_spans(transfer, error);
}

gboolean gst_clcsc_transfer_prepare_download(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  return prepare(transfer, frame, error) &&
         (transfer->route != GST_CLCSC_ROUTE_IN_PLACE || synchronise(transfer, TRUE, error));
}

gboolean gst_clcsc_transfer_download(GstClcscTransfer *transfer, GError **error)
{
  return transfer->route == GST_CLCSC_ROUTE_IN_PLACE ? synchronise(transfer, FALSE, error)
                                                     : enqueue_spans(transfer, error);
}

void gst_clcsc_transfer_finish(const GstClcscTransfer *transfer)
{
  if (transfer->staged)
    copy_staged(transfer);
}

void gst_clcsc_transfer_release_frame(GstClcscTransfer *transfer)
{
  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    gst_clcsc_host_buffer_release(&transfer->host_buffers[i]);
}

void gst_clcsc_transfer_clear(GstClcscTransfer *transfer)
{
  gst_clcsc_transfer_release_frame(transfer);
  free_staging(transfer);
  GST_CLCSC_RELEASE(clReleaseMemObject, transfer->device.handle);
}
