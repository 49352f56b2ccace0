/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "backend.h"

#include "converter.h"
#include "opencl/memory/pinned-allocator.h"
#include "opencl/memory/resident.h"
#include "opencl/program/prelude.h"
#include "opencl/program/program.h"
#include "self-test.h"

typedef struct {
  GstClcscBackend parent;
  GstObject *owner;
  GstClcscChoice choice;
  gboolean pins_memory;
  GstClcscDownloadNotify notify;

  GstClcscContext *context;
  GstClcscPinning *pinning;     /* NULL unless memory is to be pinned */
  GstClcscConverter *converter; /* NULL until there is a job */

  /* All that it has asked for, by prelude. A compiler cannot be stopped, and a stream may come back to any of them. */
  GHashTable *programs;

  /* For the jobs to come. */
  GstClcscGraph *graph;
  gint n_kernels;
  GstClcscKernel kernels[GST_CLCSC_MAX_PASSES];
  GstClcscProgram *wanted[GST_CLCSC_MAX_PASSES]; /* NULL once the kernel is from there */
} Backend;

/* Other elements may hold the allocator for much longer. */
static void stop_allocating(Backend *self)
{
  gst_clcsc_pinning_stop(self->pinning);
  gst_clcsc_allocator_stop(GST_CLCSC_ALLOCATOR(self->parent.allocator));
}

static gboolean give_up_device(Backend *self, GError **error)
{
  g_prefix_error(error, "The OpenCL device \"%s\" failed: ", self->parent.device);
  gst_clcsc_context_retire(self->context);
  stop_allocating(self);
  return FALSE;
}

static gboolean open_device(GstClcscBackend *backend, GError **error)
{
  Backend *self = (Backend *)backend;

  if (self->context)
    return TRUE;
  self->choice.card = backend->card;
  if (!(self->context = gst_clcsc_context_open(&self->choice, error)))
    return FALSE;
  const GstClcscDevice *device = self->context->device;
  GST_CAT_INFO_OBJECT(gst_clcsc_device_debug, self->owner, "platform \"%s\" (%s), device \"%s\" (%s)", device->platform,
                      device->platform_version, device->name, gst_clcsc_device_type_name(device->type));
  self->parent.platform = device->platform;
  self->parent.device = device->name;
  if (self->pins_memory && self->context->quirks.pins_pool) {
    self->pinning = gst_clcsc_pinning_new(self->context);
    self->parent.pinned_bytes = &self->pinning->bytes;
  }
  self->parent.allocator =
      GST_ALLOCATOR(self->pinning ? gst_clcsc_pinned_allocator_new(self->pinning) : gst_clcsc_allocator_new());
  self->parent.resident_allocator =
      gst_clcsc_resident_allocator_new(self->context, self->parent.allocator, self->owner, self->notify);
  self->parent.is_processor = self->context->quirks.work_item == GST_CLCSC_WORK_ITEM_ROW;
  self->parent.has_own_memory = self->context->quirks.memory == GST_CLCSC_MEMORY_SEPARATE;
  return TRUE;
}

static gboolean check_graph(const Backend *self, const GstClcscGraph *graph, GError **error)
{
  GstClcscPassRange range = gst_clcsc_graph_kernel_passes(graph);

  if (graph->missing)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "The kernels have no %s", graph->missing);
  for (gint i = range.first; i < range.end; i++)
    if (!gst_clcsc_context_check_size(self->context, &graph->passes.at[i].in, error) ||
        !gst_clcsc_context_check_size(self->context, &graph->passes.at[i].out, error))
      return FALSE;
  return TRUE;
}

static GstClcscProgram *find_program(Backend *self, const GstClcscKernelArguments *arguments, GError **error)
{
  g_autofree char *prelude = gst_clcsc_prelude_new(arguments->pass, &arguments->tiling);
  GstClcscProgram *program = g_hash_table_lookup(self->programs, prelude);

  if (!program && (program = gst_clcsc_program_request(self->context, arguments->pass, &arguments->tiling,
                                                       gst_clcsc_self_test, error)))
    g_hash_table_insert(self->programs, g_steal_pointer(&prelude), program);
  return program;
}

static gboolean prepare(GstClcscBackend *backend, const GstClcscGraph *graph, GError **error)
{
  Backend *self = (Backend *)backend;
  GstClcscPassRange range = gst_clcsc_graph_kernel_passes(graph);

  if (!open_device(backend, error) || !check_graph(self, graph, error))
    return FALSE;
  g_clear_pointer(&self->graph, gst_clcsc_graph_unref);
  self->graph = gst_clcsc_graph_ref(graph);
  self->n_kernels = range.end - range.first;
  for (gint i = 0; i < self->n_kernels; i++) {
    GstClcscKernelArguments *arguments = &self->kernels[i].arguments;
    gst_clcsc_kernel_arguments_update(arguments, &graph->passes.at[range.first + i], self->context);
    if (!(self->wanted[i] = find_program(self, arguments, error)))
      return give_up_device(self, error);
  }
  return TRUE;
}

static gboolean ready(GstClcscBackend *backend, GstClcscNewPrograms *programs, GError **error)
{
  Backend *self = (Backend *)backend;

  for (gint i = 0; i < self->n_kernels; i++)
    if (self->wanted[i])
      gst_clcsc_program_hurry(self->wanted[i]);
  for (gint i = 0; i < self->n_kernels; i++) {
    if (!self->wanted[i])
      continue;
    cl_program handle = gst_clcsc_program_wait(g_steal_pointer(&self->wanted[i]), programs, error);
    if (!handle || !gst_clcsc_kernel_take_program(&self->kernels[i], self->context, handle, error))
      return give_up_device(self, error);
  }
  if (programs->compiled + programs->cached > 0)
    GST_CAT_INFO_OBJECT(gst_clcsc_program_debug, self->owner, "programs: %u compiled, %u cached", programs->compiled,
                        programs->cached);
  return TRUE;
}

static gboolean is_building(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  for (gint i = 0; i < self->n_kernels; i++)
    if (self->wanted[i] && gst_clcsc_program_is_building(self->wanted[i]))
      return TRUE;
  return !self->context->quirks.builds_aside && gst_clcsc_programs_are_building(self->context);
}

static gboolean submit(GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  Backend *self = (Backend *)backend;
  GError *failure = NULL;

  if (!self->converter)
    self->converter = gst_clcsc_converter_new(self->context, GST_CLCSC_ALLOCATOR(backend->allocator), self->pinning);
  if (!gst_clcsc_converter_submit(self->converter, job, self->kernels, self->n_kernels, &failure)) {
    gboolean is_bad_buffer = failure->code == GST_CLCSC_ERROR_BUFFER;
    g_propagate_error(error, failure);
    return is_bad_buffer ? FALSE : give_up_device(self, error);
  }
  if (self->pinning && !job->pinning_failure)
    job->pinning_failure = gst_clcsc_pinning_take_refusal(self->pinning);
  return TRUE;
}

static gboolean wait_for_job(GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  return gst_clcsc_converter_wait(((Backend *)backend)->converter, job, error) ||
         give_up_device((Backend *)backend, error);
}

static void reset(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  g_clear_pointer(&self->converter, gst_clcsc_converter_free);
  for (gint i = 0; i < GST_CLCSC_MAX_PASSES; i++)
    gst_clcsc_kernel_clear(&self->kernels[i]);
  self->n_kernels = 0;
  g_clear_pointer(&self->graph, gst_clcsc_graph_unref);
}

static void free_backend(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  g_hash_table_unref(self->programs);
  if (self->context)
    stop_allocating(self);
  gst_clear_object(&backend->resident_allocator);
  gst_clear_object(&backend->allocator);
  g_clear_pointer(&self->pinning, gst_clcsc_pinning_unref);
  g_clear_pointer(&self->context, gst_clcsc_context_unref);
  gst_clcsc_choice_clear(&self->choice);
  g_free(self);
}

GstClcscBackend *gst_clcsc_opencl_backend_new(GstObject *owner, const GstClcscChoice *choice, gboolean pins_memory,
                                              GstClcscDownloadNotify notify)
{
  Backend self = {{open_device, prepare, ready, is_building, submit, wait_for_job, gst_clcsc_converter_allow_remake,
                   reset, free_backend, "opencl"},
                  owner,
                  gst_clcsc_choice_copy(choice),
                  pins_memory,
                  notify,
                  .programs =
                      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)gst_clcsc_program_free)};

  return g_memdup2(&self, sizeof self);
}
