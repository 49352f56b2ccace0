/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "engine.h"

#include "cpu/allocator.h"
#include "cpu/backend.h"
#include "cpu/three-passes.h"
#include "image/error.h"

#define GST_CAT_DEFAULT gst_clcsc_debug

struct GstClcscEngine {
  GstClcscBackend *device, *plain_c, *video_converter;
  gboolean may_fall_back;
  GstClcscReport *report;
  GError *device_failure; /* set once, after which the device is left alone */

  /* For the present caps. */
  GstClcscPlan plan;
  gboolean device_took_plan;
  GstClcscRoute logged_routes[2];

  /* The back end on the CPU that is prepared, or NULL, and what for. */
  GstClcscBackend *fallback;
  GstClcscOptions *fallback_options;
  GstClcscPlan fallback_plan;
};

GstClcscEngine *gst_clcsc_engine_new(GstClcscBackend *device, gboolean may_fall_back, GstClcscReport *report)
{
  GstClcscBackend *plain_c = gst_clcsc_c_backend_new(gst_clcsc_loops_choose());
  GstClcscEngine engine = {device, plain_c, gst_clcsc_three_passes_backend_new(plain_c->allocator), may_fall_back,
                           report};

  return g_memdup2(&engine, sizeof engine);
}

static void reset_fallback(GstClcscEngine *engine)
{
  if (engine->fallback)
    engine->fallback->reset(engine->fallback);
  engine->fallback = NULL;
  g_clear_pointer(&engine->fallback_options, gst_clcsc_options_unref);
}

static void reset(GstClcscEngine *engine)
{
  engine->device_took_plan = FALSE;
  engine->logged_routes[0] = GST_CLCSC_ROUTE_NONE;
  engine->device->reset(engine->device);
  reset_fallback(engine);
}

void gst_clcsc_engine_free(GstClcscEngine *engine)
{
  reset(engine);
  gst_clcsc_report_watch(engine->report, NULL);
  engine->device->free(engine->device);
  engine->video_converter->free(engine->video_converter);
  engine->plain_c->free(engine->plain_c);
  g_clear_error(&engine->device_failure);
  g_free(engine);
}

/* Takes `failure`, which may be NULL. Only the first is kept: the others follow from it. */
static void note_failure(GstClcscEngine *engine, GError *failure)
{
  if (engine->device_failure)
    g_clear_error(&failure);
  else
    engine->device_failure = failure;
}

static gboolean fall_back(GstClcscEngine *engine, const GError *reason, gboolean warns, GError **error)
{
  if (!engine->may_fall_back || reason->code == GST_CLCSC_ERROR_SETTINGS) {
    g_propagate_error(error, g_error_copy(reason));
    return FALSE;
  }
  if (warns)
    gst_clcsc_report_warning(engine->report, reason, "Converting on the CPU instead");
  gst_clcsc_report_backend(engine->report, engine->plain_c);
  return TRUE;
}

gboolean gst_clcsc_engine_configure(GstClcscEngine *engine, const GstVideoInfo *in, const GstVideoInfo *out,
                                    const GstClcscOptions *options, gboolean passthrough, GError **error)
{
  GstClcscBackend *device = engine->device;
  g_autoptr(GError) refusal = NULL;

  reset(engine);
  /* Spare memory of the old size would never be used again. */
  if (in->size != engine->plan.in_info.size || out->size != engine->plan.out_info.size) {
    gst_clcsc_allocator_reset(GST_CLCSC_ALLOCATOR(engine->plain_c->allocator));
    if (device->allocator)
      gst_clcsc_allocator_reset(GST_CLCSC_ALLOCATOR(device->allocator));
  }
  if (passthrough) {
    engine->plan = (GstClcscPlan){*in, *out};
    gst_clcsc_report_backend(engine->report, NULL);
    return TRUE;
  }

  gst_clcsc_plan_init(&engine->plan, in, out, options);
  g_autofree char *text = engine->plan.missing ? NULL : gst_clcsc_plan_to_string(&engine->plan);
  if (text)
    GST_INFO_OBJECT(engine->report->element, "plan:\n%s", text);
  engine->device_took_plan = !engine->device_failure && device->prepare(device, &engine->plan, &refusal);
  gst_clcsc_report_watch(engine->report, device->pinned_bytes);
  if (refusal && refusal->code != GST_CLCSC_ERROR_UNSUPPORTED)
    note_failure(engine, g_steal_pointer(&refusal));
  if (!engine->device_took_plan)
    return fall_back(engine, refusal ? refusal : engine->device_failure, !(options->stands_in && engine->plan.missing),
                     error);
  gst_clcsc_report_backend(engine->report, device);
  return TRUE;
}

gboolean gst_clcsc_engine_adjust(GstClcscEngine *engine, const GstClcscOptions *options)
{
  /* A copy, because the jobs in flight keep their options. */
  GstClcscPlan plan = engine->plan;

  if (engine->device_failure)
    return TRUE;
  gst_clcsc_plan_set_options(&plan, options);
  /* A device that refused the plan refuses it again, unless something else is missing now. */
  return engine->device_took_plan ? engine->device->adjust(engine->device, &plan)
                                  : g_strcmp0(plan.missing, engine->plan.missing) == 0;
}

GstAllocator *gst_clcsc_engine_allocator(GstClcscEngine *engine)
{
  return (engine->device_took_plan ? engine->device : engine->plain_c)->allocator;
}

GstAllocator *gst_clcsc_engine_open(GstClcscEngine *engine)
{
  GError *failure = NULL;

  if (!engine->device_failure && !engine->device->open(engine->device, &failure))
    note_failure(engine, failure);
  return (engine->device_failure ? engine->plain_c : engine->device)->allocator;
}

static gboolean start_on(GstClcscEngine *engine, GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  GstClcscCodeOrigin origin = GST_CLCSC_CODE_AT_HAND;
  gboolean ready = !backend->ready || backend->ready(backend, &origin, error);

  if (origin != GST_CLCSC_CODE_AT_HAND)
    gst_clcsc_report_count(engine->report,
                           origin == GST_CLCSC_CODE_COMPILED ? GST_CLCSC_COUNT_BUILDS : GST_CLCSC_COUNT_CACHE_HITS);
  GST_LOG_OBJECT(engine->report->element, "frame %u: submitting to %s", job->number, backend->name);
  return ready && backend->submit(backend, job, error);
}

static void log_routes(GstClcscEngine *engine, const GstClcscJob *job)
{
  static const char *const names[] = {"none", "pooled", "registered", "copied", "in-place"};
  gboolean changed = job->route != engine->logged_routes[0] || job->output_route != engine->logged_routes[1];

  GST_CAT_LEVEL_LOG(GST_CAT_DEFAULT, changed ? GST_LEVEL_INFO : GST_LEVEL_LOG, engine->report->element,
                    "frame %u: memory route: input %s, output %s", job->number, names[job->route],
                    names[job->output_route]);
  engine->logged_routes[0] = job->route;
  engine->logged_routes[1] = job->output_route;
}

static gboolean map_input(const GstClcscPlan *plan, GstClcscJob *job, GError **error)
{
  const GstVideoRectangle *source = &job->geometry.source;
  GstClcscFrameNeeds needs = {&plan->in_info, plan->has_in_layout ? &plan->stored : NULL, source->x + source->w,
                              source->y + source->h, gst_clcsc_scan_of(&plan->in_info, job->input)};

  return gst_clcsc_frame_map(&job->in, job->input, &needs, GST_MAP_READ, error);
}

static gboolean map_output(const GstClcscPlan *plan, GstClcscJob *job, GstBuffer *output, GError **error)
{
  GstClcscFrameNeeds needs = {&plan->out_info, plan->has_out_layout ? &plan->out : NULL, plan->out_info.width,
                              plan->out_info.height, gst_clcsc_geometry_target_scan(&job->geometry, job->in.scan)};

  return gst_clcsc_frame_map(&job->out, output, &needs, GST_MAP_WRITE, error);
}

static void release_job(GstClcscJob *job)
{
  gst_clcsc_frame_unmap(&job->in);
  gst_clcsc_frame_unmap(&job->out);
  g_clear_error(&job->warning);
  job->submitted = job->output_lost = FALSE;
}

/* The fallback gives the same bits, so a live stream takes that rather than wait for a compiler. */
static gboolean goes_to_device(GstClcscEngine *engine, const GstClcscJob *job)
{
  return engine->device_took_plan && !engine->device_failure &&
         !(job->live && engine->may_fall_back && engine->device->is_building(engine->device));
}

/* From now on the job reads the copy, if it has to be converted again, and upstream has its memory back. */
static gboolean adopt_staged_input(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  gst_clcsc_frame_unmap(&job->in);
  job->input = gst_buffer_make_writable(job->input);
  gst_buffer_replace_all_memory(job->input, g_steal_pointer(&job->staged_input));
  return map_input(&engine->plan, job, error);
}

gboolean gst_clcsc_engine_submit(GstClcscEngine *engine, GstClcscJob *job, GstBuffer *output, GError **error)
{
  GError *failure = NULL;

  job->submitted = map_input(&engine->plan, job, error) && map_output(&engine->plan, job, output, error);
  gst_buffer_unref(output);
  if (!job->submitted)
    release_job(job);
  else if (goes_to_device(engine, job) && start_on(engine, engine->device, job, &failure))
    log_routes(engine, job);
  note_failure(engine, failure);
  if (job->staged_input && !adopt_staged_input(engine, job, error))
    gst_clcsc_engine_cancel(engine, job);
  return job->submitted;
}

static gboolean finish_on_device(GstClcscEngine *engine, GstClcscJob *job)
{
  GError *failure = NULL;

  if (!job->slot)
    return FALSE;
  gboolean done = engine->device->wait(engine->device, job, &failure);
  note_failure(engine, failure);
  return done;
}

static gboolean replace_output(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  g_autoptr(GstBuffer) output = gst_clcsc_buffer_new(engine->plain_c->allocator, engine->plan.out_info.size, error);

  if (!output)
    return FALSE;
  gst_buffer_copy_into(output, job->out.buffer, GST_BUFFER_COPY_METADATA, 0, (gsize)-1);
  gst_clcsc_frame_unmap(&job->out);
  return map_output(&engine->plan, job, output, error);
}

/* Options may have been adjusted since the engine was configured, so the fallback has a plan of its own. */
static gboolean prepare_fallback(GstClcscEngine *engine, GstClcscOptions *options, GError **error)
{
  if (options == engine->fallback_options)
    return TRUE;
  reset_fallback(engine);
  engine->fallback_plan = engine->plan;
  gst_clcsc_plan_set_options(&engine->fallback_plan, options);
  engine->fallback = engine->fallback_plan.missing ? engine->video_converter : engine->plain_c;
  if (!engine->fallback->prepare(engine->fallback, &engine->fallback_plan, error))
    return FALSE;
  gst_clcsc_options_replace(&engine->fallback_options, options);
  return TRUE;
}

static gboolean finish_on_fallback(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  const GError *failure = engine->device_took_plan ? engine->device_failure : NULL;
  gboolean done = (!failure || fall_back(engine, failure, TRUE, error)) &&
                  (!job->output_lost || replace_output(engine, job, error)) &&
                  prepare_fallback(engine, job->options, error) && start_on(engine, engine->fallback, job, error);

  job->route = done ? GST_CLCSC_ROUTE_ON_CPU : GST_CLCSC_ROUTE_NONE;
  return done;
}

GstBuffer *gst_clcsc_engine_finish(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  gboolean on_device = finish_on_device(engine, job);

  if (on_device && job->warning) {
    g_prefix_error(&job->warning, "Memory could not be pinned: ");
    gst_clcsc_report_warning(engine->report, job->warning, "Using ordinary memory, which is slower");
  }
  GstBuffer *output = on_device || finish_on_fallback(engine, job, error) ? gst_buffer_ref(job->out.buffer) : NULL;
  release_job(job);
  return output;
}

void gst_clcsc_engine_cancel(GstClcscEngine *engine, GstClcscJob *job)
{
  finish_on_device(engine, job);
  job->route = GST_CLCSC_ROUTE_NONE;
  release_job(job);
}
