#include "transfer.h"

enum { PLANE_ALIGNMENT = 256 };

const char *gst_clcsc_route_name(GstClcscRouteKind kind)
{
  static const char *const names[] = {"pooled", "registered", "copied", "in-place"};

  return names[kind];
}

/* `start` is where the plane's lowest address lies in `buffer`. */
static void place_plane(GstClcscRoute *route, gint index, const GstClcscPlane *plane, cl_mem buffer, gsize start,
                        gsize pitch)
{
  gboolean bottom_up = plane->stride < 0;

  route->buffers[index] = buffer;
  route->planes[index] =
      (PlaneArguments){.offset = (ByteOffset)(start + (bottom_up ? pitch * (gsize)(plane->rows - 1) : 0)),
                       .stride = bottom_up ? -(ByteOffset)pitch : (ByteOffset)pitch,
                       .rows = plane->rows,
                       .row_bytes = (gint)plane->row_bytes};
}

static gsize pitch_of(const GstClcscPlane *plane)
{
  return (gsize)ABS((gint64)plane->stride);
}

/* A transfer between a buffer and its own host memory is the specification's way to hand that memory over or back.
 * It costs nothing where the memory really is shared. */
static gboolean synchronise(GstClcscRoute *route, GstClcscCommandQueue *queue, gboolean to_device, GError **error)
{
  for (gint i = 0; queue->context->quirks.memory == GST_CLCSC_MEMORY_SHARED && i < GST_VIDEO_MAX_PLANES; i++) {
    const GstClcscHostBuffer *l = &route->host_buffers[i];
    if (l->handle &&
        !(to_device ? GST_CLCSC_ENQUEUE(queue, error, clEnqueueWriteBuffer, l->handle, CL_FALSE, 0, l->size, l->base)
                    : GST_CLCSC_ENQUEUE(queue, error, clEnqueueReadBuffer, l->handle, CL_FALSE, 0, l->size, l->base)))
      return FALSE;
  }
  return TRUE;
}

static gboolean share_frame(GstClcscRoute *route, const GstClcscRouter *router, const GstClcscFrame *frame)
{
  if (router->context->quirks.memory == GST_CLCSC_MEMORY_SEPARATE || frame->mapping_meta)
    return FALSE;
  for (gint i = 0; i < frame->n_maps; i++) {
    if (!gst_clcsc_importer_share(router->importer, &frame->maps[i], &route->host_buffers[i])) {
      gst_clcsc_route_end(route);
      return FALSE;
    }
  }
  for (gint i = 0; i < frame->n_planes; i++) {
    const GstClcscPlane *plane = &frame->planes[i];
    const GstClcscHostBuffer *buffer = &route->host_buffers[plane->map];
    place_plane(route, i, plane, buffer->handle, (gsize)(gst_clcsc_plane_start(plane) - buffer->base), pitch_of(plane));
  }
  return TRUE;
}

static gboolean pins(const GstClcscRouter *router)
{
  return gst_clcsc_pinning_context(gst_clcsc_allocator_pinning(router->allocator)) != NULL;
}

static GstClcscRouteKind choose_transfer(GstClcscRoute *route, const GstClcscRouter *router, const GstClcscFrame *frame)
{
  gsize least = router->context->quirks.least_pinned_once;
  gboolean at_first_sight = route->saves_cpu && least > 0 && route->device_bytes >= least && frame->n_maps == 1;
  GstClcscRouteKind kind = GST_CLCSC_ROUTE_POOLED;

  if (!pins(router) || frame->mapping_meta)
    return GST_CLCSC_ROUTE_COPIED;
  for (gint i = 0; i < frame->n_maps; i++) {
    if (gst_clcsc_memory_pinned_in(frame->maps[i].info.memory) == router->context)
      continue;
    gboolean pinned =
        gst_clcsc_importer_pin(router->importer, &frame->maps[i], at_first_sight, &route->host_buffers[i]);
    kind = pinned && kind != GST_CLCSC_ROUTE_COPIED ? GST_CLCSC_ROUTE_REGISTERED : GST_CLCSC_ROUTE_COPIED;
  }
  return kind;
}

/* One run of bytes is the fastest transfer. Input takes a little padding along for that; output must leave it alone. */
static GstClcscSpan span_of(const GstClcscRoute *route, const GstClcscPlane *plane)
{
  gsize pitch = pitch_of(plane), padding = pitch - plane->row_bytes;
  GstClcscSpan span = {gst_clcsc_plane_start(plane), pitch, .device_pitch = pitch, .row_bytes = plane->row_bytes,
                       .rows = (gsize)plane->rows};

  if (padding <= (route->input ? plane->row_bytes / 8 : 0)) {
    span.row_bytes = gst_clcsc_plane_extent(plane);
    span.rows = 1;
  } else {
    span.device_pitch = GST_ROUND_UP_N(plane->row_bytes, (gsize)16);
  }
  return span;
}

static gboolean lay_out_spans(GstClcscRoute *route, GstClcscContext *context, const GstClcscFrame *frame,
                              GError **error)
{
  GstClcscSpan placed[GST_VIDEO_MAX_PLANES];

  route->n_spans = 0;
  route->device_bytes = 0;
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscSpan span = span_of(route, &frame->planes[i]), *last = i > 0 ? &route->spans[route->n_spans - 1] : NULL;
    gboolean continues = last && last->rows == 1 && span.rows == 1 && last->host + last->row_bytes == span.host &&
                         frame->planes[i].map == frame->planes[i - 1].map;
    /* A rectangle's origin is given in rows. */
    gsize unit = continues ? 1 : span.rows > 1 ? span.device_pitch : PLANE_ALIGNMENT;
    span.device_offset = (route->device_bytes + unit - 1) / unit * unit;
    route->device_bytes = span.device_offset + (span.rows > 1 ? span.rows * span.device_pitch : span.row_bytes);
    placed[i] = span;
    if (continues)
      last->row_bytes += span.row_bytes;
    else
      route->spans[route->n_spans++] = span;
  }
  if (!gst_clcsc_device_buffer_reserve(&route->device, context, route->device_bytes, error))
    return FALSE;
  for (gint i = 0; i < frame->n_planes; i++)
    place_plane(route, i, &frame->planes[i], route->device.handle, placed[i].device_offset, placed[i].device_pitch);
  return TRUE;
}

static void free_staging(GstClcscRoute *route)
{
  GstMemory *memory = route->staging.memory;

  if (memory) {
    gst_memory_unmap(memory, &route->staging);
    gst_memory_unref(memory);
  }
  route->staging = (GstMapInfo){0};
}

/* Staging that could not be pinned is kept, untouched, so that pinning is not tried for every frame. */
static gboolean reserve_staging(GstClcscRoute *route, const GstClcscRouter *router)
{
  if (route->staging.size < route->device_bytes) {
    free_staging(route);
    GstMemory *memory = gst_allocator_alloc(GST_ALLOCATOR(router->allocator), route->device_bytes, NULL);
    if (memory && !gst_memory_map(memory, &route->staging, GST_MAP_READWRITE))
      gst_memory_unref(memory);
  }
  return route->staging.memory && gst_clcsc_memory_pinned_in(route->staging.memory);
}

static void copy_staged(const GstClcscRoute *route, const GstClcscRouter *router)
{
  for (gint i = 0; i < route->n_spans; i++) {
    const GstClcscSpan *s = &route->spans[i];
    guint8 *staged = route->staging.data + s->device_offset;
    GstClcscCopy in = {staged, s->host, s->device_pitch, s->host_pitch, s->row_bytes, s->rows};
    GstClcscCopy out = {s->host, staged, s->host_pitch, s->device_pitch, s->row_bytes, s->rows};
    if (route->saves_cpu)
      gst_clcsc_copy_past_cache(route->input ? &in : &out);
    else
      gst_clcsc_copier_run(router->copier, route->input ? &in : &out);
  }
}

static gboolean transfer_span(const GstClcscRoute *route, const GstClcscSpan *s, GstClcscCommandQueue *queue,
                              GError **error)
{
  cl_mem buffer = route->device.handle;

  if (s->rows == 1)
    return route->input ? GST_CLCSC_ENQUEUE(queue, error, clEnqueueWriteBuffer, buffer, CL_FALSE, s->device_offset,
                                            s->row_bytes, s->host)
                        : GST_CLCSC_ENQUEUE(queue, error, clEnqueueReadBuffer, buffer, CL_FALSE, s->device_offset,
                                            s->row_bytes, s->host);
  const gsize on_device[3] = {0, s->device_offset / s->device_pitch, 0};
  const gsize on_host[3] = {0}, region[3] = {s->row_bytes, s->rows, 1};
  return route->input ? GST_CLCSC_ENQUEUE(queue, error, clEnqueueWriteBufferRect, buffer, CL_FALSE, on_device, on_host,
                                          region, s->device_pitch, 0, s->host_pitch, 0, s->host)
                      : GST_CLCSC_ENQUEUE(queue, error, clEnqueueReadBufferRect, buffer, CL_FALSE, on_device, on_host,
                                          region, s->device_pitch, 0, s->host_pitch, 0, s->host);
}

static gboolean transfer(const GstClcscRoute *route, GstClcscCommandQueue *queue, GError **error)
{
  if (route->staged) {
    GstClcscSpan whole = {route->staging.data, .row_bytes = route->device_bytes, .rows = 1};
    return transfer_span(route, &whole, queue, error);
  }
  for (gint i = 0; i < route->n_spans; i++)
    if (!transfer_span(route, &route->spans[i], queue, error))
      return FALSE;
  return TRUE;
}

gboolean gst_clcsc_route_begin(GstClcscRoute *route, const GstClcscRouter *router, const GstClcscFrame *frame,
                               GstClcscCommandQueue *queue, GError **error)
{
  gboolean in_place = share_frame(route, router, frame);

  if (!in_place && !lay_out_spans(route, router->context, frame, error))
    return FALSE;
  route->saves_cpu = gst_clcsc_slack_covers(&router->slack, route->device_bytes);
  route->kind = in_place ? GST_CLCSC_ROUTE_IN_PLACE : choose_transfer(route, router, frame);
  for (gint i = frame->n_planes; i < GST_VIDEO_MAX_PLANES; i++) {
    route->buffers[i] = route->buffers[0];
    route->planes[i] = route->planes[0];
  }
  route->staged = route->kind == GST_CLCSC_ROUTE_COPIED && pins(router) && reserve_staging(route, router);
  if (in_place)
    return synchronise(route, queue, TRUE, error);
  if (route->input && route->staged)
    copy_staged(route, router);
  return !route->input || transfer(route, queue, error);
}

gboolean gst_clcsc_route_return(GstClcscRoute *route, GstClcscCommandQueue *queue, GError **error)
{
  return route->kind == GST_CLCSC_ROUTE_IN_PLACE ? synchronise(route, queue, FALSE, error)
                                                 : transfer(route, queue, error);
}

void gst_clcsc_route_deliver(const GstClcscRoute *route, const GstClcscRouter *router)
{
  if (route->staged)
    copy_staged(route, router);
}

void gst_clcsc_route_end(GstClcscRoute *route)
{
  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    gst_clcsc_host_buffer_release(&route->host_buffers[i]);
}

void gst_clcsc_route_clear(GstClcscRoute *route)
{
  gst_clcsc_route_end(route);
  free_staging(route);
  GST_CLCSC_RELEASE(clReleaseMemObject, route->device.handle);
}
