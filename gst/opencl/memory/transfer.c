/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "transfer.h"

#include "resident.h"

enum { PLANE_ALIGNMENT = 256 };

/* `start` is where the plane's lowest address lies in `buffer`. The kernels count a band's rows as the picture's. */
static void place_plane(GstClcscTransfer *transfer, gint index, const GstClcscPlane *plane, cl_mem buffer, gsize start,
                        gsize pitch)
{
  gboolean bottom_up = plane->stride < 0;
  ByteOffset first_row = (ByteOffset)(start + (bottom_up ? pitch * (gsize)(plane->rows - 1) : 0));
  ByteOffset stride = bottom_up ? -(ByteOffset)pitch : (ByteOffset)pitch;

  transfer->planes.buffers[index] = buffer;
  transfer->planes.at[index] = (PlaneArguments){.offset = first_row - plane->rows_above * stride,
                                                .stride = stride,
                                                .rows = gst_clcsc_plane_picture_rows(plane),
                                                .row_bytes = (gint)plane->row_bytes};
}

static gsize pitch_of(const GstClcscPlane *plane)
{
  return (gsize)ABS((gint64)plane->stride);
}

static gboolean hand_over(GstClcscTransfer *transfer, gboolean to_device, GError **error)
{
  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    if (!gst_clcsc_host_buffer_hand_over(&transfer->host_buffers[i], transfer->queue, to_device, error))
      return FALSE;
  return TRUE;
}

static gboolean share_frame(GstClcscTransfer *transfer, const GstClcscFrame *frame)
{
  gboolean among_readers = transfer->input && frame->n_maps == 1;

  if (transfer->queue->context->quirks.memory == GST_CLCSC_MEMORY_SEPARATE || frame->mapping_meta)
    return FALSE;
  for (gint i = 0; i < frame->n_maps; i++) {
    if (!gst_clcsc_importer_share(transfer->tools->importer, &frame->maps[i], among_readers,
                                  &transfer->host_buffers[i])) {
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
  gsize bytes =
      transfer->device_bytes * (gsize)gst_clcsc_plane_picture_rows(frame->planes) / (gsize)frame->planes->rows;
  GstClcscRoute route = GST_CLCSC_ROUTE_POOLED;

  /* Asked again, the importer would take the memory for one that has come back. */
  transfer->saves_cpu = transfer->above ? transfer->above->saves_cpu : bytes <= transfer->bytes_to_spare;
  if (transfer->above)
    return transfer->above->route;
  gboolean at_first_sight = transfer->saves_cpu && least > 0 && bytes >= least && frame->n_maps == 1;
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
static GstClcscRegion region_of(const GstClcscTransfer *transfer, const GstClcscPlane *plane)
{
  gsize pitch = pitch_of(plane), padding = pitch - plane->row_bytes;
  GstClcscRegion region = {gst_clcsc_plane_start(plane), pitch, .device_pitch = pitch, .row_bytes = plane->row_bytes,
                           .rows = (gsize)plane->rows};

  if (padding <= (transfer->input ? plane->row_bytes / 8 : 0)) {
    region.row_bytes = gst_clcsc_plane_extent(plane);
    region.rows = 1;
  } else {
    region.device_pitch = GST_ROUND_UP_N(plane->row_bytes, (gsize)16);
  }
  return region;
}

/* Places the planes in one buffer, which is yet to be chosen. */
static void lay_out_regions(GstClcscTransfer *transfer, const GstClcscFrame *frame)
{
  transfer->n_regions = 0;
  transfer->device_bytes = 0;
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscRegion region = region_of(transfer, &frame->planes[i]),
                   *last = i > 0 ? &transfer->regions[transfer->n_regions - 1] : NULL;
    gboolean continues = last && last->rows == 1 && region.rows == 1 && last->host + last->row_bytes == region.host &&
                         frame->planes[i].map == frame->planes[i - 1].map;
    /* A rectangle's origin is given in rows. */
    gsize unit = continues ? 1 : region.rows > 1 ? region.device_pitch : PLANE_ALIGNMENT;
    region.device_offset = (transfer->device_bytes + unit - 1) / unit * unit;
    transfer->device_bytes =
        region.device_offset + (region.rows > 1 ? region.rows * region.device_pitch : region.row_bytes);
    place_plane(transfer, i, &frame->planes[i], NULL, region.device_offset, region.device_pitch);
    if (continues)
      last->row_bytes += region.row_bytes;
    else
      transfer->regions[transfer->n_regions++] = region;
  }
}

/* The planes keep their places, and the other rows there keep whatever they held. */
static void keep_needed_rows(GstClcscTransfer *transfer, const GstClcscFrame *frame)
{
  transfer->n_regions = 0;
  for (gint run = 0; run < transfer->needed.count; run++) {
    GstClcscRowRange rows = transfer->needed.at[run];
    GstClcscFrame part = *frame;
    rows.first -= rows.first % transfer->layout->chroma_factor[VERTICAL];
    gst_clcsc_frame_keep_band(&part, transfer->layout, rows);
    for (gint i = 0; i < part.n_planes; i++) {
      const GstClcscPlane *plane = &part.planes[i];
      const PlaneArguments *whole = &transfer->planes.at[i];
      GstClcscRegion *region = &transfer->regions[transfer->n_regions++];
      *region = region_of(transfer, plane);
      region->device_offset =
          (gsize)(whole->offset + whole->stride * (plane->rows_above + (plane->stride < 0 ? plane->rows - 1 : 0)));
    }
  }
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

static gboolean reserve_staging(GstClcscTransfer *transfer)
{
  if (transfer->staging.size < transfer->device_bytes) {
    free_staging(transfer);
    GstMemory *memory =
        gst_allocator_alloc(GST_ALLOCATOR(transfer->tools->importer->allocator), transfer->device_bytes, NULL);
    if (memory && !gst_memory_map(memory, &transfer->staging, GST_MAP_READWRITE))
      gst_memory_unref(memory);
  }
  return transfer->staging.memory != NULL;
}

/* A driver that pins the host's side of a transfer cannot do so for a device's memory, such as a VA surface, and may
 * then fail. System memory can wrap such a mapping. Intel recovers from that only in an upload. */
static gboolean may_be_refused(const GstClcscTransfer *transfer, const GstClcscFrame *frame)
{
  if (transfer->queue->context->quirks.transfers_any_mapping)
    return FALSE;
  if (frame->mapping_meta)
    return TRUE;
  for (gint i = 0; i < frame->n_maps; i++) {
    GstMemory *memory = frame->maps[i].info.memory;
    if (!frame->maps[i].alias && !gst_clcsc_memory_block(memory) &&
        !(transfer->input && gst_memory_is_type(memory, GST_ALLOCATOR_SYSMEM)))
      return TRUE;
  }
  return FALSE;
}

static gboolean choose_staging(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  if (transfer->route != GST_CLCSC_ROUTE_COPIED)
    return TRUE;
  if (may_be_refused(transfer, frame)) {
    transfer->staged = reserve_staging(transfer);
    return transfer->staged || gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "there is no memory to stage a frame");
  }
  /* Staging that could not be pinned is kept, untouched, so that pinning is not tried for every frame. */
  transfer->staged =
      pins(transfer) && reserve_staging(transfer) && gst_clcsc_memory_pinned_in(transfer->staging.memory);
  return TRUE;
}

/* Where memory is shared, the kernels work in the staging itself, which saves a second copy. */
static gboolean share_staging(GstClcscTransfer *transfer)
{
  GstClcscMapping mapping = {transfer->staging, .data = transfer->staging.data};

  return transfer->staged && transfer->queue->context->quirks.memory == GST_CLCSC_MEMORY_SHARED &&
         gst_clcsc_importer_share(transfer->tools->importer, &mapping, FALSE, &transfer->host_buffers[0]);
}

static void copy_staged(const GstClcscTransfer *transfer)
{
  for (gint i = 0; i < transfer->n_regions; i++) {
    const GstClcscRegion *s = &transfer->regions[i];
    guint8 *staged = transfer->staging.data + s->device_offset;
    GstClcscCopy in = {staged, s->host, s->device_pitch, s->host_pitch, s->row_bytes, s->rows};
    GstClcscCopy out = {s->host, staged, s->host_pitch, s->device_pitch, s->row_bytes, s->rows};
    if (transfer->saves_cpu)
      gst_clcsc_copy_past_cache(transfer->input ? &in : &out);
    else
      gst_clcsc_copy_in_bands(transfer->input ? &in : &out, &transfer->tools->workers);
  }
}

static gboolean enqueue_regions(GstClcscTransfer *transfer, GError **error)
{
  gboolean at_once = transfer->staged && transfer->needed.count == 0;

  for (gint i = 0; i < (at_once ? 1 : transfer->n_regions); i++) {
    GstClcscRegion region =
        at_once ? (GstClcscRegion){.row_bytes = transfer->device_bytes, .rows = 1} : transfer->regions[i];
    if (transfer->staged) {
      region.host = transfer->staging.data + region.device_offset;
      region.host_pitch = region.device_pitch;
    }
    if (!gst_clcsc_enqueue_region(transfer->queue, transfer->device.handle, &region, transfer->input, error))
      return FALSE;
    transfer->moved_bytes += region.row_bytes * region.rows;
  }
  return TRUE;
}

/* For a frame that the kernels cannot use where it lies. */
static gboolean prepare_copy(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  lay_out_regions(transfer, frame);
  if (transfer->needed.count > 0)
    keep_needed_rows(transfer, frame);
  transfer->route = choose_route(transfer, frame);
  if (!choose_staging(transfer, frame, error))
    return FALSE;
  transfer->shared = share_staging(transfer);
  if (!transfer->shared &&
      !gst_clcsc_device_buffer_reserve(&transfer->device, transfer->queue->context, transfer->device_bytes, error))
    return FALSE;
  for (gint i = 0; i < frame->n_planes; i++)
    transfer->planes.buffers[i] = transfer->shared ? transfer->host_buffers[0].handle : transfer->device.handle;
  return TRUE;
}

gboolean gst_clcsc_transfer_open(GstClcscTransfer *transfer, GstClcscFrame *frame, GError **error)
{
  GstMemory *memory = gst_clcsc_frame_unmapped_memory(frame);
  GstClcscContext *context = transfer->queue->context;
  gboolean writes = !transfer->input;

  if (memory && !(transfer->surface = gst_clcsc_resident_surface_new(memory, context, writes)))
    transfer->surface =
        gst_clcsc_cuda_surface_new(&transfer->tools->cuda, memory, context, &transfer->cuda_staging, writes);
  return transfer->surface || gst_clcsc_frame_map(frame, error);
}

static gboolean acquire_surface(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  GstClcscSurface *surface = transfer->surface;

  transfer->acquired = surface->acquire(surface, transfer->queue, error);
  if (!transfer->acquired)
    return FALSE;
  for (gint i = 0; i < frame->n_planes; i++) {
    const GstClcscPlane *plane = &frame->planes[i];
    transfer->planes.buffers[i] = surface->buffer;
    transfer->planes.at[i] = (PlaneArguments){(ByteOffset)(surface->offset + plane->offset), plane->stride, plane->rows,
                                              (gint)plane->row_bytes};
  }
  transfer->route = GST_CLCSC_ROUTE_RESIDENT;
  return TRUE;
}

static gboolean release_surface(GstClcscTransfer *transfer, GError **error)
{
  transfer->acquired = !transfer->surface->release(transfer->surface, transfer->queue, error);
  return !transfer->acquired;
}

/* Chooses the route, and finds the frame its place on the device. */
static gboolean prepare(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  transfer->staged = FALSE;
  transfer->moved_bytes = 0;
  transfer->shared = !transfer->surface && share_frame(transfer, frame);
  if (transfer->shared)
    transfer->route = GST_CLCSC_ROUTE_IN_PLACE;
  else if (!(transfer->surface ? acquire_surface : prepare_copy)(transfer, frame, error))
    return FALSE;
  for (gint i = frame->n_planes; i < GST_VIDEO_MAX_PLANES; i++) {
    transfer->planes.buffers[i] = transfer->planes.buffers[0];
    transfer->planes.at[i] = transfer->planes.at[0];
  }
  return TRUE;
}

gboolean gst_clcsc_transfer_upload(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  if (!prepare(transfer, frame, error))
    return FALSE;
  if (transfer->staged)
    copy_staged(transfer);
  return transfer->surface || (transfer->shared ? hand_over(transfer, TRUE, error) : enqueue_regions(transfer, error));
}

GstMemory *gst_clcsc_transfer_take_staging(GstClcscTransfer *transfer, const GstClcscFrame *frame)
{
  const GstClcscRegion *region = &transfer->regions[0];

  if (!transfer->staged || transfer->shared || frame->mapping_meta || gst_buffer_n_memory(frame->buffer) != 1 ||
      transfer->n_regions != 1 || region->rows != 1 || region->row_bytes != gst_buffer_get_size(frame->buffer))
    return NULL;
  GstMemory *memory = gst_memory_ref(transfer->staging.memory);
  free_staging(transfer);
  gst_memory_resize(memory, 0, region->row_bytes);
  return memory;
}

gboolean gst_clcsc_transfer_prepare_download(GstClcscTransfer *transfer, const GstClcscFrame *frame, GError **error)
{
  return prepare(transfer, frame, error) && (!transfer->shared || hand_over(transfer, TRUE, error));
}

gboolean gst_clcsc_transfer_follow_kernels(GstClcscTransfer *transfer, GError **error)
{
  if (transfer->surface)
    return release_surface(transfer, error);
  return transfer->input || (transfer->shared ? hand_over(transfer, FALSE, error) : enqueue_regions(transfer, error));
}

void gst_clcsc_transfer_break_off(GstClcscTransfer *transfer)
{
  if (transfer->acquired)
    release_surface(transfer, NULL);
  transfer->acquired = FALSE;
}

gboolean gst_clcsc_transfer_finish(const GstClcscTransfer *transfer, gboolean written, GError **error)
{
  if (transfer->surface)
    return transfer->surface->finish(transfer->surface, written, error);
  if (written && transfer->staged)
    copy_staged(transfer);
  return TRUE;
}

void gst_clcsc_transfer_release_frame(GstClcscTransfer *transfer)
{
  if (transfer->surface)
    transfer->surface->free(transfer->surface);
  transfer->surface = NULL;
  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
    gst_clcsc_host_buffer_release(&transfer->host_buffers[i]);
}

void gst_clcsc_transfer_clear(GstClcscTransfer *transfer)
{
  gst_clcsc_transfer_release_frame(transfer);
  free_staging(transfer);
  gst_clcsc_cuda_staging_clear(&transfer->cuda_staging);
  GST_CLCSC_RELEASE(clReleaseMemObject, transfer->device.handle);
}
