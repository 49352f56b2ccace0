/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "converter.h"

#include "banding.h"

/* Leaving out fewer bytes saves less time than the commands for another run of rows take. */
enum { LEAST_GAP_BYTES = 128 << 10 };

struct GstClcscConverter {
  GstClcscTransferTools tools;
  GQueue idle; /* slots, last used first, so that no more memory is warm than has to be */
  GSList *spare_copies;
  GstClcscPace pace;
};

static void slot_free(gpointer data)
{
  GstClcscSlot *slot = data;

  gst_clcsc_transfer_clear(&slot->in);
  gst_clcsc_transfer_clear(&slot->out);
  gst_clcsc_device_copies_release(&slot->copies, FALSE);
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
  slot->copies.queue = &slot->queue;
  slot->spare_copies = &converter->spare_copies;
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

  done &= gst_clcsc_transfer_finish(&slot->out, done && complete, done ? &failure : NULL);
  if (g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT)) {
    job->output_lost = TRUE;
    slot->retained[0] = gst_clcsc_frame_retain(gst_clcsc_job_kernel_frame(job, TRUE));
    slot->retained[1] = gst_clcsc_frame_retain(gst_clcsc_job_kernel_frame(job, FALSE));
    gst_clcsc_command_queue_release_when_done(&slot->queue, release_abandoned, slot);
  } else {
    gst_clcsc_transfer_release_frame(&slot->in);
    gst_clcsc_transfer_release_frame(&slot->out);
    gst_clcsc_device_copies_release(&slot->copies, done && complete);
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

static GstClcscSlot *add_slot(GstClcscConverter *converter, GstClcscJob *job, GError **error)
{
  GstClcscSlot *slot = take_slot(converter, error), *above = job->slot;

  if (!slot)
    return NULL;
  slot->above = above;
  slot->in.above = above ? &above->in : NULL;
  slot->out.above = above ? &above->out : NULL;
  slot->in.bytes_to_spare = slot->out.bytes_to_spare = job->bytes_to_spare;
  return job->slot = slot;
}

/* In the job's latest slot. `band` is empty for the whole frame. */
static gboolean enqueue_band(GstClcscJob *job, const GstClcscKernel *kernels, gint count, GstClcscRowRange band,
                             GError **error)
{
  const GstClcscPass *first = kernels[0].arguments.pass;
  GstClcscFrame in = *gst_clcsc_job_kernel_frame(job, TRUE), out = *gst_clcsc_job_kernel_frame(job, FALSE);
  GstClcscSlot *slot = job->slot;

  slot->band = band;
  slot->job = job;
  slot->in.needed = gst_clcsc_pass_scales_objects(first)
                        ? gst_clcsc_rows_of_objects(job->objects, (gint)(LEAST_GAP_BYTES / in.planes[0].row_bytes))
                        : (GstClcscRowRuns){0};
  slot->in.layout = &first->in.layout;
  gst_clcsc_frame_crop(&in, &first->in.layout, first->skipped[HORIZONTAL], first->skipped[VERTICAL]);
  if (band.end > 0) {
    gst_clcsc_frame_keep_band(&in, &first->in.layout, gst_clcsc_band_input(band));
    gst_clcsc_frame_keep_band(&out, &first->out.layout, band);
  }
  if ((gst_clcsc_job_uploads(job) && !gst_clcsc_transfer_upload(&slot->in, &in, error)) ||
      !gst_clcsc_transfer_prepare_download(&slot->out, &out, error) ||
      !gst_clcsc_dispatch(kernels, count, slot, error) || !gst_clcsc_transfer_follow_kernels(&slot->out, error) ||
      !gst_clcsc_transfer_follow_kernels(&slot->in, error) || !gst_clcsc_command_queue_flush(&slot->queue, error)) {
    gst_clcsc_transfer_break_off(&slot->out);
    gst_clcsc_transfer_break_off(&slot->in);
    gst_clcsc_command_queue_flush(&slot->queue, NULL);
    return FALSE;
  }
  job->uploaded += gst_clcsc_job_uploads(job) ? slot->in.moved_bytes : 0;
  job->downloaded += slot->out.moved_bytes;
  return TRUE;
}

static gboolean enqueue_job(GstClcscConverter *converter, GstClcscJob *job, const GstClcscKernel *kernels, gint count,
                            GError **error)
{
  GstClcscSlot *slot = add_slot(converter, job, error);

  job->uploaded = job->downloaded = 0;
  if (!slot ||
      (gst_clcsc_job_uploads(job) &&
       !gst_clcsc_transfer_open(&slot->in, gst_clcsc_job_kernel_frame(job, TRUE), error)) ||
      !gst_clcsc_transfer_open(&slot->out, gst_clcsc_job_kernel_frame(job, FALSE), error))
    return FALSE;

  /* Bands gain nothing unless there are two transfers to overlap, and no other job to do that with. */
  gboolean goes_whole = job->may_overlap || slot->in.surface || slot->out.surface;
  gint n_bands = goes_whole ? 1 : gst_clcsc_count_bands(slot->queue.context, kernels, count);
  if (n_bands == 1)
    return enqueue_band(job, kernels, count, (GstClcscRowRange){0}, error);
  for (gint i = 0; i < n_bands; i++)
    if ((i > 0 && !add_slot(converter, job, error)) ||
        !enqueue_band(job, kernels, count, gst_clcsc_band_output(kernels, i, n_bands), error))
      return FALSE;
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
  gst_clcsc_device_copies_clear(&converter->spare_copies);
  gst_clcsc_cuda_importer_clear(&converter->tools.cuda);
  gst_clcsc_workers_clear(&converter->tools.workers);
  gst_clcsc_importer_unref(converter->tools.importer);
  g_free(converter);
}

gboolean gst_clcsc_converter_submit(GstClcscConverter *converter, GstClcscJob *job, const GstClcscKernel *kernels,
                                    gint count, GError **error)
{
  if (!enqueue_job(converter, job, kernels, count, error)) {
    wait_for_slots(converter, job, FALSE, NULL);
    return FALSE;
  }
  GstClcscSlot *slot = job->slot;
  gst_clcsc_importer_note_frame(slot->importer);
  job->staged_input =
      job->wants_own_input && !job->unpacked_in.buffer ? gst_clcsc_transfer_take_staging(&slot->in, &job->in) : NULL;
  job->import_failure = converter->tools.cuda.obstacle;
  job->route = gst_clcsc_job_uploads(job) ? slot->in.route : GST_CLCSC_ROUTE_RESIDENT;
  job->output_route = slot->out.route;

  /* Another thread may make such output again, and could not share stored frames with this one. */
  job->output_waits = slot->out.surface && slot->out.surface->allow_remake && !gst_clcsc_job_deinterlaces(job);
  return TRUE;
}

void gst_clcsc_converter_allow_remake(GstClcscJob *job)
{
  GstClcscSurface *output = ((GstClcscSlot *)job->slot)->out.surface;

  output->allow_remake(output, job);
}

gboolean gst_clcsc_converter_wait(GstClcscConverter *converter, GstClcscJob *job, GError **error)
{
  return wait_for_slots(converter, job, TRUE, error);
}
