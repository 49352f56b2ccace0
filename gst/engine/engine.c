#include "engine.h"

#include "cpu/video-converter.h"
#include "opencl/converter.h"
#include "opencl/memory/pinned-allocator.h"
#include "opencl/program/program.h"

#define GST_CAT_DEFAULT gst_clcsc_debug

struct GstClcscEngine {
  GstClcscDeviceSettings device_settings;
  GstClcscReport *report;
  GstClcscAllocator *ordinary, *for_device;
  GstClcscContext *context;
  GstClcscPinning *pinning; /* NULL unless memory is to be pinned */
  GstClcscProgram *program;
  gboolean program_counted;
  GError *device_failure; /* atomic; set once, after which the device is left alone */

  /* For the present caps. */
  GstVideoInfo in, out;
  GstClcscOptions *options;
  GstClcscLayout layouts[2];
  gboolean has_layout[2];
  gboolean planned;
  GstClcscPlan plan;
  GstClcscConverter *converter;
  GstClcscFallback *fallback;
};

enum { IN, OUT };

GstClcscEngine *gst_clcsc_engine_new(const GstClcscDeviceSettings *device, GstClcscReport *report)
{
  GstClcscEngine *engine = g_new0(GstClcscEngine, 1);

  engine->device_settings = *device;
  engine->device_settings.choice = gst_clcsc_choice_copy(&device->choice);
  engine->report = report;
  engine->ordinary = gst_clcsc_allocator_new();
  return engine;
}

static void forget_caps(GstClcscEngine *engine)
{
  engine->planned = FALSE;
  g_clear_pointer(&engine->converter, gst_clcsc_converter_free);
  g_clear_pointer(&engine->fallback, gst_clcsc_fallback_free);
}

static void release_allocator(GstClcscAllocator *allocator)
{
  gst_clcsc_allocator_stop(allocator);
  gst_object_unref(allocator);
}

void gst_clcsc_engine_free(GstClcscEngine *engine)
{
  forget_caps(engine);
  gst_clcsc_report_watch(engine->report, NULL);
  g_clear_pointer(&engine->program, gst_clcsc_program_free);
  gst_clcsc_pinning_stop(engine->pinning);
  g_clear_pointer(&engine->for_device, release_allocator);
  g_clear_pointer(&engine->ordinary, release_allocator);
  g_clear_pointer(&engine->pinning, gst_clcsc_pinning_unref);
  g_clear_pointer(&engine->context, gst_clcsc_context_unref);
  g_clear_error(&engine->device_failure);
  gst_clcsc_choice_clear(&engine->device_settings.choice);
  g_clear_pointer(&engine->options, gst_clcsc_options_unref);
  g_free(engine);
}

static const GError *device_failure(GstClcscEngine *engine)
{
  return g_atomic_pointer_get(&engine->device_failure);
}

/* Takes `failure`. Only the first is kept: the others follow from it. */
static void give_up_device(GstClcscEngine *engine, GError *failure)
{
  if (engine->context) {
    g_prefix_error(&failure, "The OpenCL device \"%s\" failed: ", engine->context->device->name);
    gst_clcsc_context_retire(engine->context);
    gst_clcsc_pinning_stop(engine->pinning);
    gst_clcsc_allocator_stop(engine->for_device);
  }
  if (!g_atomic_pointer_compare_and_exchange(&engine->device_failure, NULL, failure))
    g_error_free(failure);
}

static gboolean fall_back(GstClcscEngine *engine, const GError *reason, GError **error)
{
  if (!engine->device_settings.fallback || reason->code == GST_CLCSC_ERROR_SETTINGS) {
    g_propagate_error(error, g_error_copy(reason));
    return FALSE;
  }
  gst_clcsc_report_warning(engine->report, reason, "Converting on the CPU instead");
  gst_clcsc_report_backend(engine->report, GST_CLCSC_BACKEND_FALLBACK, NULL);
  return TRUE;
}

static gboolean open_device(GstClcscEngine *engine)
{
  GError *failure = NULL;

  if (!engine->context && !device_failure(engine)) {
    engine->context = gst_clcsc_context_open(&engine->device_settings.choice, &failure);
    if (!engine->context) {
      give_up_device(engine, failure);
      return FALSE;
    }
    if (engine->device_settings.pinned_memory && engine->context->quirks.memory == GST_CLCSC_MEMORY_SEPARATE)
      engine->pinning = gst_clcsc_pinning_new(engine->context);
    engine->for_device = engine->pinning ? gst_clcsc_pinned_allocator_new(engine->pinning) : gst_clcsc_allocator_new();
    gst_clcsc_report_watch(engine->report, engine->pinning);
  }
  return !device_failure(engine);
}

static gboolean make_plan(GstClcscEngine *engine, GError **error)
{
  gst_clcsc_plan_init(&engine->plan, &engine->in, &engine->out, engine->options);
  return gst_clcsc_plan_check(&engine->plan, error) &&
         gst_clcsc_context_check_size(engine->context, &engine->in, error) &&
         gst_clcsc_context_check_size(engine->context, &engine->out, error);
}

static gboolean request_program(GstClcscEngine *engine)
{
  g_autofree char *text = gst_clcsc_plan_to_string(&engine->plan);
  GError *failure = NULL;

  GST_INFO("plan:\n%s", text);
  if (engine->program && gst_clcsc_program_serves(engine->program, &engine->plan))
    return TRUE;
  g_clear_pointer(&engine->program, gst_clcsc_program_free);
  engine->program_counted = FALSE;
  engine->program = gst_clcsc_program_request(engine->context, &engine->plan, &failure);
  if (!engine->program)
    give_up_device(engine, failure);
  return engine->program != NULL;
}

static void find_layout(GstClcscEngine *engine, gint side, const GstVideoInfo *info)
{
  if (engine->layouts[side].format != info->finfo)
    engine->has_layout[side] = gst_clcsc_layout_init(&engine->layouts[side], info->finfo);
}

gboolean gst_clcsc_engine_configure(GstClcscEngine *engine, const GstVideoInfo *in, const GstVideoInfo *out,
                                    GstClcscOptions *options, gboolean passthrough, GError **error)
{
  g_autoptr(GError) lack = NULL;

  forget_caps(engine);
  if (in->size != engine->in.size || out->size != engine->out.size) {
    gst_clcsc_allocator_reset(engine->ordinary);
    if (engine->for_device)
      gst_clcsc_allocator_reset(engine->for_device);
  }
  engine->in = *in;
  engine->out = *out;
  gst_clcsc_options_replace(&engine->options, options);
  if (passthrough) {
    gst_clcsc_report_backend(engine->report, GST_CLCSC_BACKEND_PASSTHROUGH, NULL);
    return TRUE;
  }

  find_layout(engine, IN, in);
  find_layout(engine, OUT, out);
  engine->fallback = gst_clcsc_fallback_new(&engine->in, &engine->out, GST_ALLOCATOR(engine->ordinary));
  engine->planned = open_device(engine) && make_plan(engine, &lack) && request_program(engine);
  if (!engine->planned)
    return fall_back(engine, lack ? lack : device_failure(engine), error);
  gst_clcsc_report_backend(engine->report, GST_CLCSC_BACKEND_OPENCL, engine->context->device);
  return TRUE;
}

gboolean gst_clcsc_engine_adjust(GstClcscEngine *engine, GstClcscOptions *options)
{
  GstClcscPlan plan = engine->plan;

  if (!device_failure(engine)) {
    if (!engine->planned)
      return FALSE;
    gst_clcsc_plan_set_options(&plan, options);
    if (!gst_clcsc_plan_check(&plan, NULL) || !gst_clcsc_program_serves(engine->program, &plan))
      return FALSE;
    engine->plan = plan;
    if (engine->converter)
      gst_clcsc_converter_set_plan(engine->converter, &plan);
  }
  gst_clcsc_options_replace(&engine->options, options);
  return TRUE;
}

GstAllocator *gst_clcsc_engine_allocator(GstClcscEngine *engine)
{
  return GST_ALLOCATOR(engine->planned ? engine->for_device : engine->ordinary);
}

static gboolean make_converter(GstClcscEngine *engine, GError **error)
{
  gboolean compiled = FALSE;
  cl_program handle = gst_clcsc_program_wait(engine->program, &compiled, error);

  if (!handle)
    return FALSE;
  if (!engine->program_counted)
    gst_clcsc_report_count(engine->report, compiled ? GST_CLCSC_COUNT_BUILDS : GST_CLCSC_COUNT_CACHE_HITS);
  engine->program_counted = TRUE;
  engine->converter =
      gst_clcsc_converter_new(engine->context, handle, &engine->plan, engine->for_device, engine->pinning, error);
  return engine->converter != NULL;
}

static void start_on_device(GstClcscEngine *engine, GstClcscJob *job)
{
  GError *failure = NULL;

  if ((!engine->converter && !make_converter(engine, &failure)) ||
      !gst_clcsc_converter_submit(engine->converter, job, &failure))
    give_up_device(engine, failure);
  else if (engine->pinning)
    job->warning = gst_clcsc_pinning_take_refusal(engine->pinning);
}

static void release_job(GstClcscJob *job)
{
  gst_clcsc_frame_unmap(&job->in);
  gst_clcsc_frame_unmap(&job->out);
  g_clear_error(&job->warning);
  job->submitted = job->output_lost = FALSE;
}

static gboolean map_side(GstClcscEngine *engine, GstClcscJob *job, gint side, GstBuffer *buffer, GstClcscScan scan,
                         GError **error)
{
  const GstVideoRectangle *source = &job->geometry.source;
  GstClcscFrameNeeds needs = {side == IN ? &engine->in : &engine->out,
                              engine->has_layout[side] ? &engine->layouts[side] : NULL,
                              side == IN ? source->x + source->w : engine->out.width,
                              side == IN ? source->y + source->h : engine->out.height, scan};

  if (gst_clcsc_frame_map(side == IN ? &job->in : &job->out, buffer, &needs, side == IN ? GST_MAP_READ : GST_MAP_WRITE,
                          error))
    return TRUE;
  g_prefix_error(error, "Bad %s buffer. ", side == IN ? "input" : "output");
  return FALSE;
}

gboolean gst_clcsc_engine_submit(GstClcscEngine *engine, GstClcscJob *job, GstBuffer *output, GError **error)
{
  GstClcscScan scan = gst_clcsc_scan_of(&engine->in, job->input);

  job->submitted =
      map_side(engine, job, IN, job->input, scan, error) && map_side(engine, job, OUT, output, scan, error);
  gst_buffer_unref(output);
  if (!job->submitted)
    release_job(job);
  else if (engine->planned && !device_failure(engine))
    start_on_device(engine, job);
  return job->submitted;
}

static gboolean finish_on_device(GstClcscEngine *engine, GstClcscJob *job)
{
  GError *failure = NULL;
  gboolean done = job->slot && gst_clcsc_converter_wait(engine->converter, job, &failure);

  if (failure)
    give_up_device(engine, failure);
  return done;
}

static gboolean replace_output(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  g_autoptr(GstBuffer) output = gst_buffer_new_allocate(GST_ALLOCATOR(engine->ordinary), engine->out.size, NULL);

  if (!output || !gst_buffer_copy_into(output, job->out.buffer, GST_BUFFER_COPY_METADATA, 0, (gsize)-1))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "There is no memory for a frame of %" G_GSIZE_FORMAT " bytes",
                          engine->out.size);
  gst_clcsc_frame_unmap(&job->out);
  return map_side(engine, job, OUT, output, job->in.scan, error);
}

static gboolean finish_on_cpu(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  return (!engine->planned || fall_back(engine, device_failure(engine), error)) &&
         (!job->output_lost || replace_output(engine, job, error)) &&
         gst_clcsc_fallback_convert(engine->fallback, job, error);
}

GstBuffer *gst_clcsc_engine_finish(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  gboolean on_device = finish_on_device(engine, job);

  if (!on_device)
    job->route = job->output_route = GST_CLCSC_ROUTE_NONE;
  if (on_device && job->warning) {
    g_prefix_error(&job->warning, "Memory could not be pinned: ");
    gst_clcsc_report_warning(engine->report, job->warning, "Using ordinary memory, which is slower");
  }
  GstBuffer *output = on_device || finish_on_cpu(engine, job, error) ? gst_buffer_ref(job->out.buffer) : NULL;
  release_job(job);
  return output;
}

void gst_clcsc_engine_cancel(GstClcscEngine *engine, GstClcscJob *job)
{
  finish_on_device(engine, job);
  job->route = job->output_route = GST_CLCSC_ROUTE_NONE;
  release_job(job);
}
