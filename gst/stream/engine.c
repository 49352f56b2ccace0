/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "engine.h"

#include "cpu/allocator.h"
#include "cpu/backend.h"
#include "image/error.h"
#include "overlay-cache.h"
#include <string.h>

#define GST_CAT_DEFAULT gst_clcsc_debug

struct GstClcscEngine {
  GstClcscBackend *device;
  GstClcscCpu *cpu;
  gboolean may_fall_back;
  GstClcscReport *report;
  GstClcscOverlayCache *overlays;
  GError *device_failure; /* set once, after which the device is left alone */
  guint unfinished;       /* jobs */
  GstClcscJob handed_on;  /* the engine's part of that job; there is none unless it is submitted */
  gint users;             /* atomic: the threads that are in a function on jobs */

  /* For the present caps. */
  GstVideoInfo in, out;
  GstClcscRoute logged_routes[2];

  /* The latest graph, and what it was made for. */
  GstClcscGraph *graph;
  GstClcscOptions *options;
  GstClcscFrameKind kind;
  gboolean device_took_graph;
};

GstClcscEngine *gst_clcsc_engine_new(GstClcscBackend *device, gboolean may_fall_back, GstClcscReport *report)
{
  GstClcscEngine engine = {device, gst_clcsc_cpu_new(gst_clcsc_loops_choose()), may_fall_back, report,
                           gst_clcsc_overlay_cache_new()};

  return g_memdup2(&engine, sizeof engine);
}

/* A thread's stay in the engine. No two may overlap. */
typedef GstClcscEngine Stay;

static Stay *enter(GstClcscEngine *engine)
{
  gint others = g_atomic_int_add(&engine->users, 1);

  g_warn_if_fail(others == 0);
  return engine;
}

static void leave(Stay *engine)
{
  g_atomic_int_add(&engine->users, -1);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stay, leave)
#define CHECK_ONE_THREAD(engine) g_autoptr(Stay) stay G_GNUC_UNUSED = enter(engine)

static void reset(GstClcscEngine *engine)
{
  gst_clcsc_engine_settle(engine, NULL);
  CHECK_ONE_THREAD(engine);

  g_warn_if_fail(engine->unfinished == 0);
  engine->device_took_graph = FALSE;
  engine->logged_routes[0] = GST_CLCSC_ROUTE_NONE;
  engine->device->reset(engine->device);
  gst_clcsc_cpu_reset(engine->cpu);
  g_clear_pointer(&engine->graph, gst_clcsc_graph_unref);
  g_clear_pointer(&engine->options, gst_clcsc_options_unref);
}

void gst_clcsc_engine_free(GstClcscEngine *engine)
{
  reset(engine);
  gst_clcsc_report_watch(engine->report, NULL);
  gst_clcsc_overlay_cache_free(engine->overlays);
  engine->device->free(engine->device);
  gst_clcsc_cpu_free(engine->cpu);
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

static gboolean may_fall_back(const GstClcscEngine *engine, const GError *reason)
{
  return engine->may_fall_back && !g_error_matches(reason, GST_CLCSC_ERROR, GST_CLCSC_ERROR_SETTINGS);
}

static gboolean fall_back(GstClcscEngine *engine, const GError *reason, gboolean warns, GError **error)
{
  static const GstClcscBackend fallback = {.name = "fallback"};

  if (!may_fall_back(engine, reason)) {
    g_propagate_error(error, g_error_copy(reason));
    return FALSE;
  }
  if (warns)
    gst_clcsc_report_warning(engine->report, reason, "Converting on the CPU instead");
  gst_clcsc_report_backend(engine->report, &fallback);
  return TRUE;
}

/* The kernel for objects is made for a GPU. On a processor, the back end in C is many times as fast. */
static gboolean is_faster_in_c(GstClcscEngine *engine)
{
  if (!engine->graph->options->scales_objects || !engine->may_fall_back)
    return FALSE;
  gst_clcsc_engine_open(engine);
  return !engine->device_failure && engine->device->is_processor;
}

static gboolean choose_backend(GstClcscEngine *engine, GError **error)
{
  const GstClcscGraph *graph = engine->graph;
  GstClcscBackend *device = engine->device;
  g_autoptr(GError) refusal = NULL;

  if (is_faster_in_c(engine)) {
    engine->device_took_graph = FALSE;
    return fall_back(engine, NULL, FALSE, error);
  }
  engine->device_took_graph = !engine->device_failure && device->prepare(device, graph, &refusal);
  gst_clcsc_report_watch(engine->report, device->pinned_bytes);
  if (refusal && refusal->code != GST_CLCSC_ERROR_UNSUPPORTED)
    note_failure(engine, g_steal_pointer(&refusal));
  if (!engine->device_took_graph)
    return fall_back(engine, refusal ? refusal : engine->device_failure, !(graph->options->stands_in && graph->missing),
                     error);
  gst_clcsc_report_backend(engine->report, device);
  return TRUE;
}

/* Makes the latest graph the one for such frames. The jobs in flight keep theirs. */
static gboolean update_graph(GstClcscEngine *engine, GstClcscOptions *options, const GstClcscFrameKind *kind,
                             GError **error)
{
  if (options == engine->options && memcmp(kind, &engine->kind, sizeof *kind) == 0)
    return TRUE;
  GstClcscGraph *graph = gst_clcsc_graph_new(&engine->in, &engine->out, options, kind, engine->graph, error);
  if (!graph)
    return FALSE;
  if (gst_debug_category_get_threshold(GST_CAT_DEFAULT) >= GST_LEVEL_INFO) {
    g_autofree char *text = gst_clcsc_graph_to_string(graph);
    GST_INFO_OBJECT(engine->report->element, "graph:\n%s", text);
  }
  g_clear_pointer(&engine->graph, gst_clcsc_graph_unref);
  g_clear_pointer(&engine->options, gst_clcsc_options_unref);
  engine->graph = graph;
  engine->kind = *kind;
  if (!choose_backend(engine, error))
    return FALSE;
  gst_clcsc_options_replace(&engine->options, options);
  return TRUE;
}

void gst_clcsc_engine_prefer_card(GstClcscEngine *engine, const GstClcscUuid *card)
{
  engine->device->card = *card;
}

gboolean gst_clcsc_engine_configure(GstClcscEngine *engine, const GstVideoInfo *in, const GstVideoInfo *out,
                                    GstClcscOptions *options, GstClcscOutlook outlook, GError **error)
{
  reset(engine);
  /* Spare memory of the old size would never be used again. */
  if (in->size != engine->in.size || out->size != engine->out.size) {
    gst_clcsc_allocator_reset(GST_CLCSC_ALLOCATOR(gst_clcsc_cpu_allocator(engine->cpu)));
    if (engine->device->allocator)
      gst_clcsc_allocator_reset(GST_CLCSC_ALLOCATOR(engine->device->allocator));
  }
  engine->in = *in;
  engine->out = *out;
  if (outlook.passes_through) {
    gst_clcsc_report_backend(engine->report, NULL);
    return TRUE;
  }
  GstClcscFrameKind kind = gst_clcsc_expected_frame_kind(in, out, options);
  kind.stored = outlook.stored;
  return update_graph(engine, options, &kind, error);
}

GstAllocator *gst_clcsc_engine_allocator(GstClcscEngine *engine)
{
  return engine->device_took_graph ? engine->device->allocator : gst_clcsc_cpu_allocator(engine->cpu);
}

GstAllocator *gst_clcsc_engine_open(GstClcscEngine *engine)
{
  GError *failure = NULL;

  if (!engine->device_failure && !engine->device->open(engine->device, &failure))
    note_failure(engine, failure);
  return engine->device_failure ? gst_clcsc_cpu_allocator(engine->cpu) : engine->device->allocator;
}

GstAllocator *gst_clcsc_engine_resident_allocator(GstClcscEngine *engine)
{
  return engine->device_took_graph ? engine->device->resident_allocator : gst_clcsc_cpu_allocator(engine->cpu);
}

gboolean gst_clcsc_engine_works_in_host_memory(GstClcscEngine *engine)
{
  gst_clcsc_engine_open(engine);
  return engine->device_failure ? may_fall_back(engine, engine->device_failure) : !engine->device->has_own_memory;
}

static void report_transfers(GstClcscEngine *engine, const GstClcscJob *job)
{
  static const char *const names[] = {"none", "pooled", "registered", "copied", "in-place", "resident"};
  gboolean changed = job->route != engine->logged_routes[0] || job->output_route != engine->logged_routes[1];

  GST_CAT_LEVEL_LOG(GST_CAT_DEFAULT, changed ? GST_LEVEL_INFO : GST_LEVEL_LOG, engine->report->element,
                    "frame %u: memory route: input %s, output %s", job->number, names[job->route],
                    names[job->output_route]);
  engine->logged_routes[0] = job->route;
  engine->logged_routes[1] = job->output_route;
  gst_clcsc_report_count(engine->report, GST_CLCSC_COUNT_BYTES_UPLOADED, job->uploaded);
  gst_clcsc_report_count(engine->report, GST_CLCSC_COUNT_BYTES_DOWNLOADED, job->downloaded);
}

/* The part of the input that the job needs, from the top left corner. */
static GstClcscFrameNeeds input_needs(const GstClcscEngine *engine, const GstClcscJob *job)
{
  const GstVideoRectangle *source = &job->geometry.source;

  return (GstClcscFrameNeeds){&engine->in, gst_clcsc_layout_of(engine->in.finfo), source->x + source->w,
                              source->y + source->h, gst_clcsc_scan_of(&engine->in, job->input)};
}

static gboolean describe_input(const GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  GstClcscFrameNeeds needs = input_needs(engine, job);

  if (gst_clcsc_job_deinterlaces(job))
    return gst_clcsc_stored_frame_describe(job->arriving ? job->arriving : job->fields.frames[OWN_FIELD], &job->in,
                                           error);
  return gst_clcsc_frame_init(&job->in, job->input, &needs, GST_MAP_READ, error);
}

static gboolean describe_output(const GstClcscEngine *engine, GstClcscJob *job, GstBuffer *output, GError **error)
{
  GstClcscFrameNeeds needs = {&engine->out, gst_clcsc_layout_of(engine->out.finfo), engine->out.width,
                              engine->out.height, gst_clcsc_geometry_target_scan(&job->geometry, job->in.scan)};

  if (!gst_clcsc_frame_init(&job->out, output, &needs, GST_MAP_WRITE, error))
    return FALSE;
  if (job->objects)
    gst_clcsc_frame_cover_slots(&job->out, (gint)job->objects->len);
  return TRUE;
}

static gboolean take_graph(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  GstClcscFrameNeeds needs = input_needs(engine, job);
  const GstClcscStoredFrame *stored = job->fields.frames[OWN_FIELD];
  g_autoptr(GPtrArray) rectangles = job->blends ? gst_clcsc_job_list_rectangles(job) : NULL;
  GstClcscFrameKind kind = {job->geometry, job->in.scan, .has_overlays = rectangles && rectangles->len > 0};

  if (stored)
    kind.stored = (GstClcscStoredSize){stored->info.width, stored->info.height, stored->single};
  else
    kind.absent_rows = gst_clcsc_frame_absent_rows(&job->in, &needs);
  if (!update_graph(engine, job->options, &kind, error))
    return FALSE;
  job->graph = gst_clcsc_graph_ref(engine->graph);
  job->is_for_device = engine->device_took_graph;
  return !kind.has_overlays || gst_clcsc_overlay_cache_prepare(engine->overlays, job, rectangles, error);
}

static void release_job(GstClcscEngine *engine, GstClcscJob *job)
{
  engine->unfinished--;
  gst_clcsc_frame_clear(&job->in);
  gst_clcsc_frame_clear(&job->out);
  gst_clcsc_frame_clear(&job->unpacked_in);
  gst_clcsc_frame_clear(&job->unpacked_out);
  g_clear_pointer(&job->graph, gst_clcsc_graph_unref);
  g_clear_pointer(&job->overlays, g_array_unref);
  g_clear_error(&job->pinning_failure);
  job->import_failure = NULL;
  job->arriving = NULL;
  job->submitted = job->output_lost = FALSE;
}

/* The fallback gives the same bits, so a live stream takes that rather than wait for a compiler. */
static gboolean goes_to_device(GstClcscEngine *engine, const GstClcscJob *job)
{
  return job->is_for_device && !engine->device_failure &&
         !(job->live && engine->may_fall_back && engine->device->is_building(engine->device));
}

static gboolean run_in_c(GstClcscEngine *engine, const GstClcscJob *job, GstClcscPassRange passes, GstClcscFrame *in,
                         GstClcscFrame *out, GError **error)
{
  return (!in || gst_clcsc_frame_map(in, error)) && gst_clcsc_frame_map(out, error) &&
         gst_clcsc_cpu_run(engine->cpu, job->graph, passes, job, in, out, error);
}

/* Runs the pass before the kernels', and finds them a frame to write for the pass after them, where there are such. */
static gboolean unpack(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  const GstClcscPasses *passes = &job->graph->passes;
  GstClcscPassRange kernels = gst_clcsc_graph_kernel_passes(job->graph);
  GstAllocator *allocator = engine->device->allocator;

  gst_clcsc_frame_clear(&job->unpacked_in);
  gst_clcsc_frame_clear(&job->unpacked_out);
  if (kernels.end < passes->count &&
      !gst_clcsc_frame_allocate(&job->unpacked_out, &passes->at[kernels.end].in, allocator, error))
    return FALSE;
  return kernels.first == 0 || !gst_clcsc_job_uploads(job) ||
         (gst_clcsc_frame_allocate(&job->unpacked_in, &passes->at[0].out, allocator, error) &&
          run_in_c(engine, job, (GstClcscPassRange){0, kernels.first}, &job->in, &job->unpacked_in, error));
}

static gboolean pack(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  GstClcscPassRange rest = {gst_clcsc_graph_kernel_passes(job->graph).end, job->graph->passes.count};

  return rest.first == rest.end || run_in_c(engine, job, rest, &job->unpacked_out, &job->out, error);
}

/* From now on the job reads the copy, if it has to be converted again, and upstream has its memory back. */
static gboolean adopt_staged_input(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  gst_clcsc_frame_clear(&job->in);
  job->input = gst_buffer_make_writable(job->input);
  gst_buffer_replace_all_memory(job->input, g_steal_pointer(&job->staged_input));
  return describe_input(engine, job, error);
}

/* A failure of the device is none of the job's, which is then left to the fallback. */
static gboolean submit_to_device(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  GstClcscBackend *device = engine->device;
  GstClcscNewPrograms programs = {0};
  GError *failure = NULL;

  if (!unpack(engine, job, error))
    return FALSE;
  gboolean ready = device->ready(device, &programs, &failure);
  gst_clcsc_report_count(engine->report, GST_CLCSC_COUNT_BUILDS, programs.compiled);
  gst_clcsc_report_count(engine->report, GST_CLCSC_COUNT_CACHE_HITS, programs.cached);
  GST_LOG_OBJECT(engine->report->element, "frame %u: submitting to %s", job->number, device->name);
  if (ready && device->submit(device, job, &failure))
    report_transfers(engine, job);
  if (g_error_matches(failure, GST_CLCSC_ERROR, GST_CLCSC_ERROR_BUFFER)) {
    g_propagate_error(error, failure);
    return FALSE;
  }
  note_failure(engine, failure);
  return !job->staged_input || adopt_staged_input(engine, job, error);
}

static gboolean wait_for_device(GstClcscEngine *engine, GstClcscJob *job)
{
  GError *failure = NULL;

  if (!job->slot)
    return FALSE;
  gboolean done = engine->device->wait(engine->device, job, &failure);
  note_failure(engine, failure);
  return done;
}

/* The own field's frame comes first. NULL if the device has them all. */
static GstClcscStoredFrame *find_absent_frame(const GstClcscFields *fields)
{
  for (gint i = 0; i < FIELDS_READ; i++) {
    GstClcscStoredFrame *frame = fields->frames[(OWN_FIELD + i) % FIELDS_READ];
    if (frame && !frame->on_device.data)
      return frame;
  }
  return NULL;
}

/* A job brings one frame. At the start of a stream, or after jobs in C, the device lacks more of its fields than that,
 * so it is run once for each, and only the last output counts. */
static gboolean start_on_device(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  do {
    if ((job->arriving = find_absent_frame(&job->fields))) {
      gst_clcsc_frame_clear(&job->in);
      if (!describe_input(engine, job, error))
        return FALSE;
    }
    if (!submit_to_device(engine, job, error))
      return FALSE;
  } while (find_absent_frame(&job->fields) && wait_for_device(engine, job));
  return TRUE;
}

static void cancel(GstClcscEngine *engine, GstClcscJob *job)
{
  wait_for_device(engine, job);
  job->route = GST_CLCSC_ROUTE_NONE;
  release_job(engine, job);
}

gboolean gst_clcsc_engine_submit(GstClcscEngine *engine, GstClcscJob *job, GstBuffer *output, GError **error)
{
  CHECK_ONE_THREAD(engine);

  engine->unfinished++;
  job->submitted = describe_input(engine, job, error) && describe_output(engine, job, output, error);
  gst_buffer_unref(output);
  if (!job->submitted || !take_graph(engine, job, error) ||
      (goes_to_device(engine, job) && !start_on_device(engine, job, error)))
    cancel(engine, job);
  return job->submitted;
}

/* Downstream relies on CUDA memory if it has agreed to that. Any other pool may be dry. */
static GstBuffer *spare_output(GstClcscEngine *engine, GstBuffer *lost, GError **error)
{
  GstBufferPoolAcquireParams params = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};
  GstBuffer *spare = NULL;

  if (!lost->pool || !gst_memory_is_type(gst_buffer_peek_memory(lost, 0), GST_CLCSC_CUDA_MEMORY))
    return gst_clcsc_buffer_new(gst_clcsc_cpu_allocator(engine->cpu), MAX(engine->out.size, gst_buffer_get_size(lost)),
                                error);
  if (gst_buffer_pool_acquire_buffer(lost->pool, &spare, &params) != GST_FLOW_OK)
    gst_clcsc_fail_for_memory(error, engine->out.size);
  return spare;
}

static gboolean replace_output(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  g_autoptr(GstBuffer) output = spare_output(engine, job->out.buffer, error);

  if (!output)
    return FALSE;
  gst_buffer_copy_into(output, job->out.buffer, GST_BUFFER_COPY_METADATA, 0, (gsize)-1);
  gst_clcsc_frame_clear(&job->out);
  return describe_output(engine, job, output, error);
}

static gboolean finish_on_fallback(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  const GError *failure = job->is_for_device ? engine->device_failure : NULL;

  GST_LOG_OBJECT(engine->report->element, "frame %u: submitting to fallback", job->number);
  gboolean done = (!failure || fall_back(engine, failure, TRUE, error)) &&
                  (!job->output_lost || replace_output(engine, job, error)) &&
                  run_in_c(engine, job, (GstClcscPassRange){0, job->graph->passes.count},
                           gst_clcsc_job_deinterlaces(job) ? NULL : &job->in, &job->out, error);

  job->route = done ? GST_CLCSC_ROUTE_ON_CPU : GST_CLCSC_ROUTE_NONE;
  return done;
}

static gboolean complete_on_device(GstClcscEngine *engine, GstClcscJob *job)
{
  if (!wait_for_device(engine, job))
    return FALSE;
  if (job->pinning_failure) {
    g_prefix_error(&job->pinning_failure, "Memory could not be pinned: ");
    gst_clcsc_report_warning(engine->report, job->pinning_failure, "Using ordinary memory, which is slower");
  }
  if (job->import_failure)
    gst_clcsc_report_import_failure(engine->report, job->import_failure);
  return TRUE;
}

static GstBuffer *hand_on(GstClcscEngine *engine, GstClcscJob *job)
{
  GstClcscJob *kept = &engine->handed_on;

  *kept = *job;
  kept->input = NULL;
  kept->options = NULL;
  job->in = job->out = job->unpacked_in = (GstClcscFrame){0};
  job->graph = NULL;
  job->overlays = NULL;
  job->slot = NULL;
  job->pinning_failure = NULL;
  job->submitted = FALSE;
  if (engine->may_fall_back)
    engine->device->allow_remake(kept);
  return gst_buffer_ref(kept->out.buffer);
}

gboolean gst_clcsc_engine_has_handed_on(const GstClcscEngine *engine)
{
  return engine->handed_on.submitted;
}

gboolean gst_clcsc_engine_settle(GstClcscEngine *engine, GError **error)
{
  CHECK_ONE_THREAD(engine);
  GstClcscJob *job = &engine->handed_on;

  if (!job->submitted)
    return TRUE;
  gboolean done = complete_on_device(engine, job) || fall_back(engine, engine->device_failure, TRUE, error);
  release_job(engine, job);
  return done;
}

GstBuffer *gst_clcsc_engine_finish(GstClcscEngine *engine, GstClcscJob *job, GError **error)
{
  /* There is such a job if this is a call from inside its push. A failure of that one is a failure of this one too. */
  gst_clcsc_engine_settle(engine, NULL);
  CHECK_ONE_THREAD(engine);

  if (job->slot && job->output_waits && !engine->device_failure)
    return hand_on(engine, job);
  gboolean on_device = complete_on_device(engine, job);
  GstBuffer *output =
      (on_device ? pack : finish_on_fallback)(engine, job, error) ? gst_buffer_ref(job->out.buffer) : NULL;
  release_job(engine, job);
  return output;
}

void gst_clcsc_engine_cancel(GstClcscEngine *engine, GstClcscJob *job)
{
  job->route = GST_CLCSC_ROUTE_NONE;
  if (!job->submitted)
    return;
  CHECK_ONE_THREAD(engine);
  cancel(engine, job);
}
