/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "overlay-buffer.h"

#include "opencl/memory/region.h"

static gsize bytes_of(const GstClcscOverlayPicture *picture)
{
  return (gsize)picture->frame.planes[0].stride * (gsize)picture->frame.planes[0].rows;
}

static gboolean upload(GstClcscOverlayPicture *picture, GstClcscUsedCopies *copies, gsize *uploaded, GError **error)
{
  GstClcscRegion region = {picture->frame.planes[0].data, .row_bytes = bytes_of(picture), .rows = 1};
  GstClcscDeviceCopy *copy = gst_clcsc_device_copy_begin(copies, NULL, region.row_bytes, error);

  *uploaded += region.row_bytes;
  return copy && gst_clcsc_enqueue_region(copies->queue, copy->buffer.handle, &region, TRUE, error) &&
         gst_clcsc_device_copy_publish(copies, copy, &picture->on_device, error);
}

/* Returns the size of the buffer. */
static gsize list_places(GByteArray *places, const GArray *overlays)
{
  OverlayHeader header = {(gint)overlays->len};
  gsize size = sizeof header + overlays->len * sizeof(OverlayPlace);

  g_byte_array_append(places, (const guint8 *)&header, sizeof header);
  for (guint i = 0; i < overlays->len; i++) {
    const GstClcscOverlay *overlay = &g_array_index(overlays, GstClcscOverlay, i);
    OverlayPlace place = overlay->place;
    place.first = (gint)(size / GST_CLCSC_OVERLAY_PIXEL_BYTES);
    g_byte_array_append(places, (const guint8 *)&place, sizeof place);
    size += bytes_of(overlay->picture);
  }
  return size;
}

static void forget_overlays(GstClcscOverlayBuffer *all)
{
  g_clear_pointer(&all->overlays, g_array_unref);
  g_clear_pointer(&all->places, g_byte_array_unref);
}

gboolean gst_clcsc_overlay_buffer_fill(GstClcscOverlayBuffer *all, GArray *overlays, GstClcscUsedCopies *copies,
                                       gsize *uploaded, GError **error)
{
  GstClcscCommandQueue *queue = copies->queue;

  if (all->overlays == overlays)
    return TRUE;
  forget_overlays(all);
  all->overlays = g_array_ref(overlays);
  all->places = g_byte_array_new();

  /* A clock's size changes a little with each second, which should not take a new buffer. */
  gsize room = (gsize)1 << g_bit_storage(list_places(all->places, overlays)), offset = all->places->len;
  if (!gst_clcsc_device_buffer_reserve(&all->buffer, queue->context, room, error) ||
      !GST_CLCSC_ENQUEUE(queue, error, clEnqueueWriteBuffer, all->buffer.handle, CL_FALSE, 0, offset,
                         all->places->data))
    return FALSE;
  for (guint i = 0; i < overlays->len; i++) {
    GstClcscOverlayPicture *picture = g_array_index(overlays, GstClcscOverlay, i).picture;
    if (!picture->on_device.data && !upload(picture, copies, uploaded, error))
      return FALSE;
    cl_mem own = gst_clcsc_device_copy_read(copies, &picture->on_device, error);
    if (!own ||
        !GST_CLCSC_ENQUEUE(queue, error, clEnqueueCopyBuffer, own, all->buffer.handle, 0, offset, bytes_of(picture)))
      return FALSE;
    offset += bytes_of(picture);
  }
  return TRUE;
}

void gst_clcsc_overlay_buffer_clear(GstClcscOverlayBuffer *all)
{
  forget_overlays(all);
  GST_CLCSC_RELEASE(clReleaseMemObject, all->buffer.handle);
}
