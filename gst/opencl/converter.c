/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "converter.h"

#include "banding.h"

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
  gst_clcsc_frame_clear(&slot->retained[0]);
  gst_clcsc_frame_clear(&slot->retained[1]);
  slot_free(slot);
}

/* Waits for whatever was enqueued. If that never ends, the slot is left to the device. `complete` says that all of the
 * job was enqueued. */
static gboolean wait_for_slot(GstClcscConverter *converter, GstClcscJob *job, GstClcscSlot *slot, GstClcscPace *pace,
                              gboolean complete, GError **error)
{
  GError *failure = NULL;
  gboolean done = gst_clcsc_command_queue_wait(&slot->queue, pace, &failure);

  if (g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT)) {
    job->output_lost = TRUE;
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

/* Takes the slots from the job. The last band comes first, so that the thread sleeps only once. */
static gboolean wait_for_slots(GstClcscConverter *converter, GstClcscJob *job, gboolean complete, GError **error)
{
  GstClcscPace *pace = complete ? &converter->pace : NULL;
  gboolean done = TRUE;

  for (GstClcscSlot *slot; (slot = job->slot); pace = NULL) {
    job->slot = slot->above;
    done &= wait_for_slot(converter, job, slot, pace, complete && done, done ? error : NULL);
  }
  return done;
}

/* `band` is empty for the whole frame. */
static gboolean submit_band(GstClcscConverter *converter, GstClcscJob *job, const GstClcscKernel *kernels, gint count,
                            GstClcscRowRange band, GError **error)
{
  const GstClcscPass *first = kernels[0].arguments.pass;
  GstClcscFrame in = *gst_clcsc_job_kernel_frame(job, TRUE), out = *gst_clcsc_job_kernel_frame(job, FALSE);
  GstClcscSlot *slot = take_slot(converter, error), *above = job->slot;

  if (!slot)
    return FALSE;
  job->slot = slot;
  slot->band = band;
  slot->above = above;
  slot->in.above = above ? &above->in : NULL;
  slot->out.above = above ? &above->out : NULL;
  slot->in.bytes_to_spare = slot->out.bytes_to_spare = job->bytes_to_spare;
  gst_clcsc_frame_crop(&in, &first->in.layout, first->skipped[HORIZONTAL], first->skipped[VERTICAL]);
  if (band.end > 0) {
    gst_clcsc_frame_keep_band(&in, &first->in.layout, gst_clcsc_band_input(band));
    gst_clcsc_frame_keep_band(&out, &first->out.layout, band);
  }
  if (!gst_clcsc_transfer_upload(&slot->in, &in, error) ||
      !gst_clcsc_transfer_prepare_download(&slot->out, &out, error) ||
      !gst_clcsc_dispatch(kernels, count, slot, error) || !gst_clcsc_transfer_download(&slot->out, error) ||
      !gst_clcsc_command_queue_flush(&slot->queue, error)) {
    gst_clcsc_command_queue_flush(&slot->queue, NULL);
    return FALSE;
  }
  job->uploaded += slot->in.moved_bytes;
  job->downloaded += slot->out.moved_bytes;
  return TRUE;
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
  gint n_bands = job->may_overlap ? 1 : gst_clcsc_count_bands(converter->tools.importer->context, kernels, count);

  if (!gst_clcsc_frame_map(gst_clcsc_job_kernel_frame(job, TRUE), error) ||
      !gst_clcsc_frame_map(gst_clcsc_job_kernel_frame(job, FALSE), error))
    return FALSE;
  job->uploaded = job->downloaded = 0;
  for (gint i = 0; i < n_bands; i++) {
    GstClcscRowRange band = n_bands > 1 ? gst_clcsc_band_output(kernels, i, n_bands) : (GstClcscRowRange){0};
    if (!submit_band(converter, job, kernels, count, band, error)) {
      wait_for_slots(converter, job, FALSE, NULL);
      return FALSE;
    }
  }
  GstClcscSlot *slot = job->slot;
  gst_clcsc_importer_note_frame(slot->importer);
  job->staged_input =
      job->wants_own_input && !job->unpacked_in.buffer ? gst_clcsc_transfer_take_staging(&slot->in, &job->in) : NULL;
  job->route = slot->in.route;
  job->output_route = slot->out.route;
  return TRUE;
}

gboolean gst_clcsc_converter_wait(GstClcscConverter *converter, GstClcscJob *job, GError **error)
{
  return wait_for_slots(converter, job, TRUE, error);
}
