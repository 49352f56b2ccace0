/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "backend.h"

#include "converter.h"
#include "opencl/memory/pinned-allocator.h"
#include "opencl/program/program.h"
#include "self-test.h"

typedef struct {
  GstClcscBackend parent;
  GstObject *owner;
  GstClcscChoice choice;
  gboolean pins_memory;

  GstClcscContext *context;
  GstClcscPinning *pinning; /* NULL unless memory is to be pinned */
  GstClcscProgram *program; /* kept for the next plan, which it may serve too */
  gboolean program_is_news;
  GPtrArray *earlier_programs; /* those that were still being built when the plan changed */
  GstClcscPlan plan;
  GstClcscConverter *converter; /* NULL until the program is ready */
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
  return TRUE;
}

/* A compiler cannot be stopped, and a change of caps must not wait for it. So the program is put aside until it is
 * done. Returns one of those, if it serves `plan`. */
static GstClcscProgram *exchange_program(Backend *self, const GstClcscPlan *plan)
{
  GPtrArray *earlier = self->earlier_programs;
  GstClcscProgram *found = NULL;

  if (self->program)
    g_ptr_array_add(earlier, self->program);
  for (guint i = earlier->len; i-- > 0;) {
    if (!gst_clcsc_program_is_building(earlier->pdata[i]))
      g_ptr_array_remove_index(earlier, i);
    else if (gst_clcsc_program_serves(earlier->pdata[i], plan))
      found = g_ptr_array_steal_index(earlier, i);
  }
  return found;
}

static gboolean prepare(GstClcscBackend *backend, const GstClcscPlan *plan, GError **error)
{
  Backend *self = (Backend *)backend;

  if (!open_device(backend, error) || !gst_clcsc_plan_check(plan, error) ||
      !gst_clcsc_context_check_size(self->context, &plan->in_info, error) ||
      !gst_clcsc_context_check_size(self->context, &plan->out_info, error))
    return FALSE;
  self->plan = *plan;
  if (self->program && gst_clcsc_program_serves(self->program, plan))
    return TRUE;
  self->program_is_news = TRUE;
  self->program = exchange_program(self, plan);
  if (!self->program)
    self->program = gst_clcsc_program_request(self->context, plan, gst_clcsc_self_test, error);
  return self->program || give_up_device(self, error);
}

static gboolean ready(GstClcscBackend *backend, GstClcscCodeOrigin *origin, GError **error)
{
  Backend *self = (Backend *)backend;
  gboolean compiled;

  if (self->converter)
    return TRUE;
  cl_program handle = gst_clcsc_program_wait(self->program, &compiled, error);
  if (handle && self->program_is_news) {
    *origin = compiled ? GST_CLCSC_CODE_COMPILED : GST_CLCSC_CODE_CACHED;
    GST_CAT_INFO_OBJECT(gst_clcsc_program_debug, self->owner, "the program was %s", compiled ? "compiled" : "cached");
  }
  self->program_is_news = FALSE;
  if (handle)
    self->converter = gst_clcsc_converter_new(self->context, handle, &self->plan,
                                              GST_CLCSC_ALLOCATOR(backend->allocator), self->pinning, error);
  return self->converter || give_up_device(self, error);
}

static gboolean is_building(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  return (!self->converter && gst_clcsc_program_is_building(self->program)) ||
         (!self->context->quirks.builds_aside && gst_clcsc_programs_are_building(self->context));
}

static gboolean adjust(GstClcscBackend *backend, const GstClcscPlan *plan)
{
  Backend *self = (Backend *)backend;

  if (!gst_clcsc_plan_check(plan, NULL) || !gst_clcsc_program_serves(self->program, plan))
    return FALSE;
  self->plan = *plan;
  if (self->converter)
    gst_clcsc_converter_set_plan(self->converter, plan);
  return TRUE;
}

static gboolean submit(GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  Backend *self = (Backend *)backend;

  if (!gst_clcsc_converter_submit(self->converter, job, error))
    return give_up_device(self, error);
  job->warning = self->pinning ? gst_clcsc_pinning_take_refusal(self->pinning) : NULL;
  return TRUE;
}

static gboolean wait_for_job(GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  return gst_clcsc_converter_wait(((Backend *)backend)->converter, job, error) ||
         give_up_device((Backend *)backend, error);
}

static void reset(GstClcscBackend *backend)
{
  g_clear_pointer(&((Backend *)backend)->converter, gst_clcsc_converter_free);
}

static void free_backend(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  g_clear_pointer(&self->program, gst_clcsc_program_free);
  g_ptr_array_unref(self->earlier_programs);
  if (self->context)
    stop_allocating(self);
  gst_clear_object(&backend->allocator);
  g_clear_pointer(&self->pinning, gst_clcsc_pinning_unref);
  g_clear_pointer(&self->context, gst_clcsc_context_unref);
  gst_clcsc_choice_clear(&self->choice);
  g_free(self);
}

GstClcscBackend *gst_clcsc_opencl_backend_new(GstObject *owner, const GstClcscChoice *choice, gboolean pins_memory)
{
  Backend self = {
      {prepare, ready, is_building, adjust, submit, wait_for_job, reset, free_backend, open_device, "opencl"},
      owner,
      gst_clcsc_choice_copy(choice),
      pins_memory,
      .earlier_programs = g_ptr_array_new_with_free_func((GDestroyNotify)gst_clcsc_program_free)};

  return g_memdup2(&self, sizeof self);
}
