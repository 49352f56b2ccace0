/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "tensors.h"

#include "image/tensor.h"
#include "picture-meta.h"

enum { MOST_JOB_BYTES = 256 << 20 };

guint gst_clcsc_tensors_most_boxes(const GstVideoInfo *out, gint batch_size)
{
  gsize tensors = MIN(MOST_JOB_BYTES / out->size, (gsize)(GST_CLCSC_MAX_SLOTS / batch_size));

  /* A power of two, as its room is. */
  return (guint)batch_size << (g_bit_storage(tensors) - 1);
}

gsize gst_clcsc_tensors_room(const GstVideoInfo *out, guint count)
{
  return count > 1 ? out->size << g_bit_storage(count - 1) : out->size;
}

GstBufferList *gst_clcsc_tensors_cut(GstBuffer *output, const GstClcscJob *job, gsize tensor_bytes, gint batch_size)
{
  GstClcscObject frame = {job->geometry, -1};
  const GstClcscObject *objects = job->objects ? (const GstClcscObject *)job->objects->data : &frame;
  gsize count = job->objects ? job->objects->len / (guint)batch_size : 1;
  GstBufferList *list = gst_buffer_list_new();

  for (gsize i = 0; i < count; i++) {
    GstBuffer *tensor = count == 1 ? gst_buffer_make_writable(g_steal_pointer(&output)) : gst_buffer_new();
    if (output) {
      gst_buffer_copy_into(tensor, output, GST_BUFFER_COPY_METADATA, 0, (gsize)-1);
      gst_buffer_copy_into(tensor, output, GST_BUFFER_COPY_MEMORY, i * tensor_bytes, tensor_bytes);
    }
    if (i > 0)
      GST_BUFFER_FLAG_UNSET(tensor, (guint)GST_BUFFER_FLAG_DISCONT);
    gst_clcsc_tensor_meta_add(tensor, objects + i * (gsize)batch_size, batch_size, job->options->direction);
    gst_buffer_list_add(list, tensor);
  }
  gst_clear_buffer(&output);
  return list;
}
