/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "converter.h"

struct GstClcscConverter {
  GstClcscTransferTools tools;
  GQueue idle; /* slots, last used first, so that no more memory is warm than has to be */
  GstClcscPace pace;
};

static void slot_free(gpointer data)
{
  GstClcscSlot *slot = data;

  gst_clcsc_transfer_clear(&slot->in);
  gst_clcsc_transfer_clear(&slot->out);
  gst_clcsc_dispatch_clear(slot);
  gst_clcsc_importer_unref(slot->importer);
  gst_clcsc_command_queue_clear(&slot->queue);
  g_free(slot);
}

static GstClcscSlot *take_slot(GstClcscConverter *converter, GError **error)
{
  GstClcscSlot *slot = g_queue_pop_head(&converter->idle);

  if (slot)
    return slot;
  slot = g_new0(GstClcscSlot, 1);
  slot->importer = gst_clcsc_importer_ref(converter->tools.importer);
  slot->in = slot->out = (GstClcscTransfer){&converter->tools, &slot->queue};
  slot->in.input = TRUE;
  if (!gst_clcsc_command_queue_init(&slot->queue, slot->importer->context, error))
    g_clear_pointer(&slot, slot_free);
  return slot;
}

static void release_abandoned(gpointer data)
{
  GstClcscSlot *slot = data;

  gst_clcsc_transfer_release_frame(&slot->in);
  gst_clcsc_transfer_release_frame(&slot->out);
  gst_clcsc_frame_unmap(&slot->retained[0]);
  gst_clcsc_frame_unmap(&slot->retained[1]);
  slot_free(slot);
}

/* Waits for whatever was enqueued, and takes the slot from the job. If that never ends, the slot is left to the device.
 * `complete` says that all of the job was enqueued. */
static gboolean wait_for_slot(GstClcscConverter *converter, GstClcscJob *job, gboolean complete, GError **error)
{
  GstClcscSlot *slot = g_steal_pointer(&job->slot);
  GError *failure = NULL;
  gboolean done = gst_clcsc_command_queue_wait(&slot->queue, complete ? &converter->pace : NULL, &failure);

  job->output_lost = g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT);
  if (job->output_lost) {
    slot->retained[0] = gst_clcsc_frame_retain(gst_clcsc_job_kernel_frame(job, TRUE));
    slot->retained[1] = gst_clcsc_frame_retain(gst_clcsc_job_kernel_frame(job, FALSE));
    gst_clcsc_command_queue_release_when_done(&slot->queue, release_abandoned, slot);
  } else {
    if (done && complete)
      gst_clcsc_transfer_finish(&slot->out);
    gst_clcsc_transfer_release_frame(&slot->in);
    gst_clcsc_transfer_release_frame(&slot->out);
    g_queue_push_head(&converter->idle, slot);
  }
  if (!done)
    g_propagate_error(error, failure);
  return done;
}

GstClcscConverter *gst_clcsc_converter_new(GstClcscContext *context, GstClcscAllocator *allocator,
                                           GstClcscPinning *pinning)
{
  GstClcscConverter *converter = g_new0(GstClcscConverter, 1);

  converter->tools.importer = gst_clcsc_importer_new(context, allocator, pinning);
  return converter;
}

void gst_clcsc_converter_free(GstClcscConverter *converter)
{
  g_queue_clear_full(&converter->idle, slot_free);
  gst_clcsc_workers_clear(&converter->tools.workers);
  gst_clcsc_importer_unref(converter->tools.importer);
  g_free(converter);
}

gboolean gst_clcsc_converter_submit(GstClcscConverter *converter, GstClcscJob *job, const GstClcscKernel *kernels,
                                    gint count, GError **error)
{
  const GstClcscPass *first = kernels[0].arguments.pass;
  GstClcscSlot *slot = job->slot = take_slot(converter, error);
  const GstClcscFrame *in = gst_clcsc_job_kernel_frame(job, TRUE);
  GstClcscFrame cropped = *in;

  if (!slot)
    return FALSE;
  gst_clcsc_frame_crop(&cropped, &first->in.layout, first->skipped[HORIZONTAL], first->skipped[VERTICAL]);
  slot->in.bytes_to_spare = slot->out.bytes_to_spare = job->bytes_to_spare;
  if (!gst_clcsc_transfer_upload(&slot->in, &cropped, error) ||
      !gst_clcsc_transfer_prepare_download(&slot->out, gst_clcsc_job_kernel_frame(job, FALSE), error) ||
      !gst_clcsc_dispatch(kernels, count, slot, error) || !gst_clcsc_transfer_download(&slot->out, error) ||
      !gst_clcsc_command_queue_flush(&slot->queue, error)) {
    gst_clcsc_command_queue_flush(&slot->queue, NULL);
    wait_for_slot(converter, job, FALSE, NULL);
    return FALSE;
  }
  gst_clcsc_importer_note_frame(slot->importer);
  job->staged_input =
      job->wants_own_input && in == &job->in ? gst_clcsc_transfer_take_staging(&slot->in, &job->in) : NULL;
  job->route = slot->in.route;
  job->output_route = slot->out.route;
  job->uploaded = slot->in.moved_bytes;
  job->downloaded = slot->out.moved_bytes;
  return TRUE;
}

gboolean gst_clcsc_converter_wait(GstClcscConverter *converter, GstClcscJob *job, GError **error)
{
  return wait_for_slot(converter, job, TRUE, error);
}
