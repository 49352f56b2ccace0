/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "objects.h"

#include "graph/objects.h"
#include "passes.h"
#include <string.h>

typedef struct {
  GstClcscRunner *runner;
  const GstClcscTask *task;
  const GArray *objects;
  GError *failure; /* atomic; the first */
} Batch;

static gboolean scale_object(const Batch *batch, const GstClcscObject *object, const GstClcscFrame *slot,
                             GError **error)
{
  g_autofree GstClcscPasses *passes = g_new(GstClcscPasses, 1);
  GstClcscKept kept[GST_CLCSC_MAX_PASSES] = {0};

  passes->count = 0;
  gst_clcsc_add_passes_for_object(passes, batch->task->pass, &object->geometry);
  gboolean done = gst_clcsc_run_passes(batch->runner, kept, (GstClcscTask){passes->at, NULL, 1, batch->task->in, slot},
                                       passes->count, error);
  for (gint i = 0; i < passes->count; i++)
    gst_clcsc_kept_clear(&kept[i]);
  gst_clcsc_passes_clear(passes);
  return done;
}

static void fill_slot(gpointer data, gint index)
{
  Batch *batch = data;
  const GstClcscObject *object = &g_array_index(batch->objects, GstClcscObject, index);
  GstClcscFrame slot = gst_clcsc_frame_slot(batch->task->out, batch->task->pass->out.info.height, index);
  GError *failure = NULL;

  if (!gst_clcsc_pass_takes(batch->task->pass, object))
    return;
  if (!gst_clcsc_object_exists(object)) {
    for (gint i = 0; i < slot.n_planes; i++)
      memset(slot.planes[i].data, 0, gst_clcsc_plane_extent(&slot.planes[i]));
  } else if (!scale_object(batch, object, &slot, &failure) &&
             !g_atomic_pointer_compare_and_exchange(&batch->failure, NULL, failure)) {
    g_error_free(failure);
  }
}

gboolean gst_clcsc_scale_objects(GstClcscRunner *runner, const GstClcscTask *task, const GArray *objects,
                                 GError **error)
{
  Batch batch = {runner, task, objects};

  gst_clcsc_workers_run(&runner->workers, task->pool, task->threads, fill_slot, &batch, (gint)objects->len);
  if (batch.failure)
    g_propagate_error(error, batch.failure);
  return !batch.failure;
}
