#include "converter.h"

#include "opencl/program/dispatch.h"

#define GST_CAT_DEFAULT gst_clcsc_memory_debug

struct GstClcscFlight {
  GstClcscCommandQueue queue;
  GstClcscImporter *importer;
  GstClcscTransfer in, out;
  GstClcscWorkspace workspace;
  GstClcscFrame frames[2]; /* copies, which own nothing unless the flight is abandoned */
};

struct GstClcscConverter {
  GstClcscPlan plan;
  GstClcscTiling tiling;
  GstClcscTransferTools tools;
  GstClcscDispatcher *dispatcher;
  GAsyncQueue *idle; /* flights, last used first, so that no more memory is warm than has to be */
  GstClcscKernelArguments arguments;
  GstClcscRoute logged_in, logged_out;
  GstClcscPace pace; /* the finishing thread's */
};

static void flight_free(gpointer data)
{
  GstClcscFlight *flight = data;

  gst_clcsc_transfer_clear(&flight->in);
  gst_clcsc_transfer_clear(&flight->out);
  gst_clcsc_workspace_clear(&flight->workspace);
  gst_clcsc_importer_unref(flight->importer);
  gst_clcsc_command_queue_clear(&flight->queue);
  g_free(flight);
}

static GstClcscFlight *take_flight(GstClcscConverter *converter, GError **error)
{
  GstClcscFlight *flight = g_async_queue_try_pop(converter->idle);

  if (flight)
    return flight;
  flight = g_new0(GstClcscFlight, 1);
  flight->importer = gst_clcsc_importer_ref(converter->tools.importer);
  if (!gst_clcsc_command_queue_init(&flight->queue, converter->tools.context, error))
    g_clear_pointer(&flight, flight_free);
  return flight;
}

static void release_abandoned(gpointer data)
{
  GstClcscFlight *flight = data;

  gst_clcsc_transfer_release_frame(&flight->in);
  gst_clcsc_transfer_release_frame(&flight->out);
  gst_clcsc_frame_unmap(&flight->frames[0]);
  gst_clcsc_frame_unmap(&flight->frames[1]);
  flight_free(flight);
}

/* Waits for whatever was enqueued, and leaves the flight to the device if that never ends. */
static gboolean land(GstClcscConverter *converter, GstClcscFlight *flight, gboolean complete, GError **error)
{
  GError *failure = NULL;
  gboolean landed = gst_clcsc_command_queue_wait(&flight->queue, complete ? &converter->pace : NULL, &failure);

  if (g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_TIMEOUT)) {
    gst_clcsc_frame_retain(&flight->frames[0]);
    gst_clcsc_frame_retain(&flight->frames[1]);
    gst_clcsc_command_queue_release_when_done(&flight->queue, release_abandoned, flight);
  } else {
    if (landed && complete)
      gst_clcsc_transfer_finish(&flight->out, &converter->tools);
    gst_clcsc_transfer_release_frame(&flight->in);
    gst_clcsc_transfer_release_frame(&flight->out);
    g_async_queue_push_front(converter->idle, flight);
  }
  if (!landed)
    g_propagate_error(error, failure);
  return landed;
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
  converter->idle = g_async_queue_new_full(flight_free);
  converter->logged_in = GST_CLCSC_N_ROUTES;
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

static void log_routes(GstClcscConverter *converter, const GstClcscFlight *flight)
{
  if (flight->in.route != converter->logged_in || flight->out.route != converter->logged_out)
    GST_INFO("memory route for %dx%d: input %s, output %s", converter->plan.in_info.width,
             converter->plan.in_info.height, gst_clcsc_route_name(flight->in.route),
             gst_clcsc_route_name(flight->out.route));
  converter->logged_in = flight->in.route;
  converter->logged_out = flight->out.route;
}

static gboolean enqueue(GstClcscConverter *converter, GstClcscFlight *flight, GError **error)
{
  GstClcscCommandQueue *queue = &flight->queue;

  return gst_clcsc_transfer_upload(&flight->in, &converter->tools, &flight->frames[0], queue, error) &&
         gst_clcsc_transfer_prepare_download(&flight->out, &converter->tools, &flight->frames[1], queue, error) &&
         gst_clcsc_dispatcher_enqueue(converter->dispatcher, &converter->arguments, &flight->in, &flight->out,
                                      &flight->workspace, queue, error) &&
         gst_clcsc_transfer_download(&flight->out, queue, error) && gst_clcsc_command_queue_flush(queue, error);
}

GstClcscFlight *gst_clcsc_converter_submit(GstClcscConverter *converter, const GstClcscFrame *in,
                                           const GstClcscFrame *out, const GstClcscGeometry *geometry, GError **error)
{
  GstClcscFlight *flight = take_flight(converter, error);
  GstClcscGeometry cropped = *geometry;
  GError *failure = NULL, *timeout = NULL;

  if (!flight)
    return NULL;
  flight->frames[0] = *in;
  flight->frames[1] = *out;
  gst_clcsc_frame_crop(&flight->frames[0], &converter->plan.in, &cropped.source);
  gst_clcsc_kernel_arguments_update(&converter->arguments, &converter->plan, converter->tiling, &flight->frames[0],
                                    &cropped);
  gst_clcsc_slack_enter(&converter->tools.slack, MAX(converter->plan.in_info.size, converter->plan.out_info.size));
  if (enqueue(converter, flight, &failure)) {
    gst_clcsc_slack_leave(&converter->tools.slack);
    gst_clcsc_importer_note_frame(converter->tools.importer);
    log_routes(converter, flight);
    return flight;
  }

  gst_clcsc_command_queue_flush(&flight->queue, NULL);
  if (!land(converter, flight, FALSE, &timeout) && timeout->code == GST_CLCSC_ERROR_TIMEOUT)
    failure->code = GST_CLCSC_ERROR_TIMEOUT;
  g_clear_error(&timeout);
  g_propagate_error(error, failure);
  return NULL;
}

gboolean gst_clcsc_converter_finish(GstClcscConverter *converter, GstClcscFlight *flight, GstClcscRoute *route,
                                    GError **error)
{
  gint64 started_at = g_get_monotonic_time();

  *route = flight->in.route;
  gboolean landed = land(converter, flight, TRUE, error);
  gst_clcsc_slack_subtract(&converter->tools.slack, g_get_monotonic_time() - started_at);
  return landed;
}
