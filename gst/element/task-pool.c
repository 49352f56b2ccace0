/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The application's GstTaskPool, which the fallback's threads come from. It arrives in a context, as it does for
 * videoconvertscale. */
#include "element.h"

/* GST_TASK_POOL_CONTEXT_TYPE, which GStreamer has from 1.28 on. */
#define TASK_POOL_CONTEXT "gst.task.pool"

/* The base class keeps the contexts, and drops those that are not persistent when the element shuts down. */
static gboolean follow_task_pool(GstClcsc *self)
{
  g_autoptr(GstContext) context = gst_element_get_context(GST_ELEMENT(self), TASK_POOL_CONTEXT);
  GstTaskPool *pool = NULL;

  if (context)
    gst_structure_get(gst_context_get_structure(context), "pool", GST_TYPE_TASK_POOL, &pool, NULL);
  GST_OBJECT_LOCK(self);
  gst_clear_object(&self->properties.options.task_pool);
  self->properties.options.task_pool = pool;
  g_clear_pointer(&self->latest, gst_clcsc_options_unref);
  GST_OBJECT_UNLOCK(self);
  return pool != NULL;
}

void gst_clcsc_task_pool_note_context(GstClcsc *self, GstContext *context)
{
  if (gst_context_has_context_type(context, TASK_POOL_CONTEXT))
    follow_task_pool(self);
}

void gst_clcsc_task_pool_request(GstClcsc *self)
{
  guint major, minor, micro, nano;

  gst_version(&major, &minor, &micro, &nano);
  if (!follow_task_pool(self) && minor >= 28)
    gst_element_post_message(GST_ELEMENT(self), gst_message_new_need_context(GST_OBJECT(self), TASK_POOL_CONTEXT));
}
