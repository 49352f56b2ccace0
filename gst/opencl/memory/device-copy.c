/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "device-copy.h"

static GstClcscDeviceCopy *copy_ref(GstClcscDeviceCopy *copy)
{
  g_atomic_ref_count_inc(&copy->references);
  return copy;
}

static void copy_unref(gpointer data)
{
  GstClcscDeviceCopy *copy = data;

  if (!g_atomic_ref_count_dec(&copy->references))
    return;
  g_clear_pointer(&copy->events, g_array_unref);
  GST_CLCSC_RELEASE(clReleaseMemObject, copy->buffer.handle);
  g_free(copy);
}

static GstClcscDeviceCopy *take_copy(GSList **spares)
{
  for (const GSList *node = spares ? *spares : NULL; node; node = node->next)
    if (g_atomic_ref_count_compare(&((GstClcscDeviceCopy *)node->data)->references, 1))
      return copy_ref(node->data);

  GstClcscDeviceCopy *copy = g_new0(GstClcscDeviceCopy, 1);
  g_atomic_ref_count_init(&copy->references);
  if (spares)
    *spares = g_slist_prepend(*spares, copy_ref(copy));
  return copy;
}

GstClcscDeviceCopy *gst_clcsc_device_copy_begin(GstClcscUsedCopies *used, GSList **spares, gsize size, GError **error)
{
  GstClcscDeviceCopy *copy = take_copy(spares);

  used->all = g_slist_prepend(used->all, copy);
  g_clear_pointer(&copy->events, g_array_unref);
  return gst_clcsc_device_buffer_reserve(&copy->buffer, used->queue->context, size, error) ? copy : NULL;
}

gboolean gst_clcsc_device_copy_publish(GstClcscUsedCopies *used, GstClcscDeviceCopy *copy, GstClcscOnDevice *owner,
                                       GError **error)
{
  if (!(copy->events = gst_clcsc_command_queue_share_events(used->queue, error)))
    return FALSE;
  *owner = (GstClcscOnDevice){copy_ref(copy), copy_unref};
  return TRUE;
}

cl_mem gst_clcsc_device_copy_read(GstClcscUsedCopies *used, const GstClcscOnDevice *owner, GError **error)
{
  GstClcscDeviceCopy *copy = owner->data;

  if (g_slist_find(used->all, copy))
    return copy->buffer.handle;
  used->all = g_slist_prepend(used->all, copy_ref(copy));
  return !copy->events || gst_clcsc_command_queue_follow(used->queue, copy->events, error) ? copy->buffer.handle : NULL;
}

void gst_clcsc_device_copies_release(GstClcscUsedCopies *used, gboolean succeeded)
{
  for (const GSList *node = used->all; succeeded && node; node = node->next)
    g_clear_pointer(&((GstClcscDeviceCopy *)node->data)->events, g_array_unref);
  gst_clcsc_device_copies_clear(&used->all);
}

void gst_clcsc_device_copies_clear(GSList **copies)
{
  g_clear_slist(copies, copy_unref);
}
