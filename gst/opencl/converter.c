#include "converter.h"

#include "opencl/program/dispatch.h"

/* What one job at a time occupies on the device. It is used again for the next. */
typedef struct {
  GstClcscCommandQueue queue;
  GstClcscImporter *importer;
  GstClcscTransfer in, out;
  GstClcscWorkspace workspace;
  GstClcscFrame retained[2]; /* of a job that timed out, for as long as the device might use them */
} Slot;

struct GstClcscConverter {
  GstClcscPlan plan;
  GstClcscTiling tiling;
  GstClcscTransferTools tools;
  GstClcscDispatcher *dispatcher;
  GAsyncQueue *idle; /* slots, last used first, so that no more memory is warm than has to be */
  GstClcscKernelArguments arguments;
  GstClcscPace pace; /* the finishing thread's */
};

static void slot_free(gpointer data)
{
  Slot *slot = data;

  gst_clcsc_transfer_clear(&slot->in);
  gst_clcsc_transfer_clear(&slot->out);
  gst_clcsc_workspace_clear(&slot->workspace);
  gst_clcsc_importer_unref(slot->importer);
  gst_clcsc_command_queue_clear(&slot->queue);
  g_free(slot);
}

static Slot *take_slot(GstClcscConverter *converter, GError **error)
{
  Slot *slot = g_async_queue_try_pop(converter->idle);

  if (slot)
    return slot;
  slot = g_new0(Slot, 1);
  slot->importer = gst_clcsc_importer_ref(converter->tools.importer);
  if (!gst_clcsc_command_queue_init(&slot->queue, converter->tools.context, error))
    g_clear_pointer(&slot, slot_free);
  return slot;
}

static void release_abandoned(gpointer data)
{
  Slot *slot = data;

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
  Slot *slot = g_steal_pointer(&job->slot);
  GError *failure = NULL;
  gboolean done = gst_clcsc_command_queue_wait(&slot->queue, complete ? &converter->pace : NULL, &failure);

  job->output_lost = g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT);
  if (job->output_lost) {
    slot->retained[0] = gst_clcsc_frame_retain(&job->in);
    slot->retained[1] = gst_clcsc_frame_retain(&job->out);
    gst_clcsc_command_queue_release_when_done(&slot->queue, release_abandoned, slot);
  } else {
    if (done && complete)
      gst_clcsc_transfer_finish(&slot->out, &converter->tools);
    gst_clcsc_transfer_release_frame(&slot->in);
    gst_clcsc_transfer_release_frame(&slot->out);
    g_async_queue_push_front(converter->idle, slot);
  }
  if (!done)
    g_propagate_error(error, failure);
  return done;
}

GstClcscConverter *gst_clcsc_converter_new(GstClcscContext *context, cl_program program, const GstClcscPlan *plan,
                                           GstClcscAllocator *allocator, GstClcscPinning *pinning, GError **error)
{
  GstClcscDispatcher *dispatcher = gst_clcsc_dispatcher_new(context, program, plan, error);

  if (!dispatcher)
    return NULL;
  GstClcscConverter *converter = g_new0(GstClcscConverter, 1);
  converter->plan = *plan;
  converter->tiling = gst_clcsc_tiling_of(plan, context->quirks.work_item);
  converter->tools =
      (GstClcscTransferTools){gst_clcsc_context_ref(context), gst_object_ref(allocator), pinning,
                              gst_clcsc_importer_new(context, allocator, pinning), gst_clcsc_copier_new()};
  converter->dispatcher = dispatcher;
  converter->idle = g_async_queue_new_full(slot_free);
  return converter;
}

void gst_clcsc_converter_free(GstClcscConverter *converter)
{
  g_async_queue_unref(converter->idle);
  gst_clcsc_kernel_arguments_clear(&converter->arguments);
  gst_clcsc_dispatcher_free(converter->dispatcher);
  gst_clcsc_copier_free(converter->tools.copier);
  gst_clcsc_importer_unref(converter->tools.importer);
  gst_object_unref(converter->tools.allocator);
  gst_clcsc_context_unref(converter->tools.context);
  g_free(converter);
}

void gst_clcsc_converter_set_plan(GstClcscConverter *converter, const GstClcscPlan *plan)
{
  gst_clcsc_kernel_arguments_replan(&converter->arguments, &converter->plan, plan);
  converter->plan = *plan;
}

gboolean gst_clcsc_converter_submit(GstClcscConverter *converter, GstClcscJob *job, GError **error)
{
  GstClcscTransferTools *tools = &converter->tools;
  Slot *slot = job->slot = take_slot(converter, error);
  GstClcscGeometry geometry = job->geometry;
  GstClcscFrame cropped = job->in;

  if (!slot)
    return FALSE;
  gst_clcsc_frame_crop(&cropped, &converter->plan.in, &geometry.source);
  gst_clcsc_kernel_arguments_update(&converter->arguments, &converter->plan, converter->tiling, &cropped, &geometry);
  gst_clcsc_slack_enter(&tools->slack, MAX(converter->plan.in_info.size, converter->plan.out_info.size));
  if (!gst_clcsc_transfer_upload(&slot->in, tools, &cropped, &slot->queue, error) ||
      !gst_clcsc_transfer_prepare_download(&slot->out, tools, &job->out, &slot->queue, error) ||
      !gst_clcsc_dispatcher_enqueue(converter->dispatcher, &converter->arguments, &slot->in, &slot->out,
                                    &slot->workspace, &slot->queue, error) ||
      !gst_clcsc_transfer_download(&slot->out, &slot->queue, error) ||
      !gst_clcsc_command_queue_flush(&slot->queue, error)) {
    gst_clcsc_command_queue_flush(&slot->queue, NULL);
    wait_for_slot(converter, job, FALSE, NULL);
    return FALSE;
  }
  gst_clcsc_slack_leave(&tools->slack);
  gst_clcsc_importer_note_frame(tools->importer);
  job->route = slot->in.route;
  job->output_route = slot->out.route;
  return TRUE;
}

gboolean gst_clcsc_converter_wait(GstClcscConverter *converter, GstClcscJob *job, GError **error)
{
  gint64 started_at = g_get_monotonic_time();
  gboolean done = wait_for_slot(converter, job, TRUE, error);

  gst_clcsc_slack_subtract(&converter->tools.slack, g_get_monotonic_time() - started_at);
  return done;
}
