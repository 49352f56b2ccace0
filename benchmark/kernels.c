/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The kernels' own time, by the device's clock. A discrete GPU hides it behind the transfers, but on an integrated GPU
 * it is the whole cost. The yardstick is a copy in device memory that reads and writes as many bytes. */
#include "benchmark.h"

#include "opencl/program/dispatch.h"
#include "opencl/program/program.h"
#include "opencl/self-test.h"

/* The frames take turns, so that the device's cache does not hold them. */
enum { SLOTS = 6, MAX_RUNS = 2000 };

/* A command that finds the device idle is charged with the time that the driver takes to send it. So this many copies
 * go ahead of each, unmeasured. */
enum { LEAD = 6 };

static GstClcscGraph *graph_of(const Scenario *scenario, GError **error)
{
  g_autoptr(GstCaps) in_caps = scenario_caps(scenario, FALSE), out_caps = scenario_caps(scenario, TRUE);
  GstClcscOptions options = {
      GST_VIDEO_DITHER_BAYER, 1, GST_VIDEO_RESAMPLER_METHOD_LINEAR, .alpha_value = 1, .envelope = 2, .sharpness = 1};
  GstVideoInfo in, out;

  options.resizes = options.add_borders = scenario->method || scenario->turns;
  options.sdr_white = GST_CLCSC_SDR_WHITE;
  options.direction = scenario->turns ? GST_VIDEO_ORIENTATION_90R : GST_VIDEO_ORIENTATION_IDENTITY;
  while (scenario->method && !g_str_equal(gst_clcsc_methods[options.method].value_nick, scenario_method(scenario)))
    options.method++;
  gst_clcsc_video_info_from_caps(&in, in_caps);
  gst_clcsc_video_info_from_caps(&out, out_caps);
  GstClcscFrameKind kind = gst_clcsc_expected_frame_kind(&in, &out, &options);
  return gst_clcsc_graph_new(&in, &out, &options, &kind, NULL, error);
}

static cl_mem noise_buffer_new(GstClcscContext *context, gsize size, GError **error)
{
  g_autofree guint32 *noise = g_new(guint32, size / 4 + 1);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (gsize i = 0; i <= size / 4; i++)
    noise[i] = g_rand_int(random);
  return gst_clcsc_context_new_buffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, size, noise, error);
}

/* Gives the kernels a frame that is already on the device. */
static void place_frame(GstClcscTransfer *transfer, cl_mem buffer, const GstClcscImage *image)
{
  const GstVideoInfo *info = &image->info;
  const GstClcscLayout *layout = &image->layout;

  for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++) {
    gint plane = i < layout->n_planes ? i : 0, components[GST_VIDEO_MAX_COMPONENTS];
    gst_video_format_info_component(info->finfo, (guint)plane, components);
    transfer->planes.buffers[i] = buffer;
    transfer->planes.at[i] = (PlaneArguments){(ByteOffset)info->offset[plane], info->stride[plane],
                                              GST_VIDEO_INFO_COMP_HEIGHT(info, components[0]),
                                              (gint)gst_clcsc_layout_row_bytes(layout, plane, info->width)};
  }
}

/* Both buffers are large enough for the copy too. */
static gboolean open_slot(GstClcscSlot *slot, GstClcscContext *context, const GstClcscImage *from,
                          const GstClcscImage *to, GError **error)
{
  static GstClcscJob plain_job;
  gsize size = MAX(from->info.size, to->info.size);
  cl_mem in = noise_buffer_new(context, size, error), out = in ? noise_buffer_new(context, size, error) : NULL;
  cl_int result;

  if (!out || !gst_clcsc_command_queue_init(&slot->queue, context, error))
    return FALSE;
  slot->job = &plain_job;
  place_frame(&slot->in, in, from);
  place_frame(&slot->out, out, to);
  slot->queue.handle = clCreateCommandQueue(context->handle, context->device->id, CL_QUEUE_PROFILING_ENABLE, &result);
  return gst_clcsc_check(result, "clCreateCommandQueue", error);
}

/* Waits for what the slot has enqueued, and adds up the time that it took the device. */
static gboolean read_clock(GstClcscSlot *slot, double *seconds, GError **error)
{
  if (!GST_CLCSC_CALL(error, clFinish, slot->queue.handle))
    return FALSE;
  for (guint i = LEAD; i < slot->queue.events->len; i++) {
    cl_event event = g_array_index(slot->queue.events, cl_event, i);
    cl_ulong start, end;
    if (!GST_CLCSC_CALL(error, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_START, sizeof start, &start,
                        NULL) ||
        !GST_CLCSC_CALL(error, clGetEventProfilingInfo, event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
      return FALSE;
    *seconds += (double)(end - start) / 1e9;
  }
  return gst_clcsc_command_queue_flush(&slot->queue, error) && gst_clcsc_command_queue_wait(&slot->queue, NULL, error);
}

static gboolean enqueue_copy(GstClcscSlot *slot, const GstClcscSlot *frames, gsize size, GError **error)
{
  return GST_CLCSC_ENQUEUE(&slot->queue, error, clEnqueueCopyBuffer, frames->in.planes.buffers[0],
                           frames->out.planes.buffers[0], 0, 0, size);
}

static gboolean make_kernel(GstClcscKernel *kernel, const GstClcscPass *pass, GstClcscContext *context, GError **error)
{
  gst_clcsc_kernel_arguments_update(&kernel->arguments, pass, context);
  GstClcscProgram *program =
      gst_clcsc_program_request(context, pass, &kernel->arguments.tiling, gst_clcsc_self_test, error);
  cl_program handle = program ? gst_clcsc_program_wait(program, &(GstClcscNewPrograms){0}, error) : NULL;

  g_clear_pointer(&program, gst_clcsc_program_free);
  return handle && gst_clcsc_kernel_take_program(kernel, context, handle, error);
}

/* Beside the two frames. */
static gsize working_bytes(const GstClcscSlot *slot)
{
  gsize bytes = slot->lines.size;

  for (const GstClcscPassMemory *pass = slot->passes; pass < slot->passes + GST_CLCSC_MAX_PASSES; pass++)
    bytes += pass->arguments[0].size + pass->tables.buffer.size + pass->output.size;
  return bytes;
}

/* The process ends next, which frees everything. */
gboolean measure_kernels(const Scenario *scenario, gboolean only_copies, double seconds, Figures *figures,
                         GError **error)
{
  static GstClcscSlot slots[SLOTS];
  static double times[MAX_RUNS];
  static GstClcscKernel kernels[GST_CLCSC_MAX_PASSES];
  GstClcscGraph *graph = graph_of(scenario, error);
  GstClcscContext *context = graph ? gst_clcsc_context_open(&(GstClcscChoice){0}, error) : NULL;

  if (!context)
    return FALSE;
  const GstClcscPasses *passes = &graph->passes;
  const GstClcscImage *in = &passes->at[0].in, *out = &passes->at[passes->count - 1].out;
  gsize frame_bytes = in->info.size + out->info.size, runs = 0;

  for (gint i = 0; i < passes->count; i++)
    if (!make_kernel(&kernels[i], &passes->at[i], context, error))
      return FALSE;
  for (gint i = 0; i < SLOTS; i++)
    if (!open_slot(&slots[i], context, in, out, error))
      return FALSE;

  for (gint64 end = g_get_monotonic_time() + (gint64)(seconds * 1e6);
       runs < MAX_RUNS && (runs < 3UL * SLOTS || g_get_monotonic_time() < end); runs++) {
    GstClcscSlot *slot = &slots[runs % SLOTS];
    for (gsize i = 0; i < LEAD; i++)
      if (!enqueue_copy(slot, &slots[(runs + 1 + i % (SLOTS - 1)) % SLOTS], frame_bytes / 2, error))
        return FALSE;
    if (!(only_copies ? enqueue_copy(slot, slot, frame_bytes / 2, error)
                      : gst_clcsc_dispatch(kernels, passes->count, slot, error)) ||
        !read_clock(slot, &times[runs], error))
      return FALSE;
  }
  figures->fps = 1 / median(times, runs);
  figures->device_memory = (double)(frame_bytes + working_bytes(&slots[0])) / (double)frame_bytes;
  return TRUE;
}
