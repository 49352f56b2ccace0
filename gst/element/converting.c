/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame's way from the sink pad to the source pad.
 *
 * A frame is started as it arrives, in the hope that nothing changes before it leaves. If downstream asks for a
 * renegotiation meanwhile, whoever is about to push renegotiates and converts the frame again. Negotiating,
 * configuring, waiting for a pool and reporting an error are done only while no other job is on the device.
 *
 * Any call to a neighbour or the bus can run the application's code, which may stop the element. That clears
 * `negotiated`, and so that is read again after each such call.
 */
#include "element.h"

#include "cpu/allocator.h"
#include "field-stamps.h"
#include "objects.h"
#include "picture-meta.h"
#include "tensors.h"

/* A neighbour may ask for a renegotiation in the course of every one. */
enum { MAX_CONVERSIONS = 3 };

/* After a negotiation that failed half way, the pool may be for other caps. Inside a push, its buffers cannot come
 * back until this thread returns. */
typedef enum { POOL_TRY, POOL_WAIT, POOL_AVOID } PoolUse;

gboolean gst_clcsc_negotiate(GstClcsc *self, GstEvent *caps_event)
{
  if (gst_clcsc_inherited()->sink_event(GST_BASE_TRANSFORM(self), caps_event))
    return TRUE;
  /* The engine may have been given caps that the pads never got. */
  GST_VIDEO_FILTER(self)->negotiated = FALSE;
  return FALSE;
}

/* This is what gst_base_transform_reconfigure() does, without the sink pad's stream lock. The streaming thread may hold
 * that while it waits for the helper. */
gboolean gst_clcsc_renegotiate_if_asked(GstClcsc *self)
{
  g_autoptr(GstCaps) caps = gst_clcsc_neighbours_want_renegotiation(self)
                                ? gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(self))
                                : NULL;

  return !caps || gst_clcsc_negotiate(self, gst_event_new_caps(caps));
}

/* A pool for one frame, which lasts as long as that does. CUDA memory comes only from pools. */
static GstBufferPool *spare_cuda_pool(GstClcsc *self)
{
  g_autoptr(GstCaps) caps = gst_video_info_to_caps(&GST_VIDEO_FILTER(self)->out_info);

  return gst_clcsc_cuda_pool_new(self, GST_PAD_SRC, caps, 0);
}

static GstFlowReturn take_output_buffer(GstClcsc *self, PoolUse use, gsize size, GstBuffer **output)
{
  g_autoptr(GstBufferPool) pool = use == POOL_AVOID || size > GST_VIDEO_FILTER(self)->out_info.size
                                      ? NULL
                                      : gst_base_transform_get_buffer_pool(GST_BASE_TRANSFORM(self));
  GstBufferPoolAcquireParams params = {.flags = use == POOL_WAIT ? 0 : GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};

  if (!pool && self->out_memory == GST_CLCSC_MEMORY_KIND_CUDA && !(pool = spare_cuda_pool(self)))
    return GST_FLOW_ERROR;
  if (pool)
    return gst_buffer_pool_set_active(pool, TRUE) ? gst_buffer_pool_acquire_buffer(pool, output, &params)
                                                  : GST_FLOW_ERROR;
  *output = gst_buffer_new_allocate(gst_clcsc_engine_allocator(self->engine), size, NULL);
  return *output ? GST_FLOW_OK : GST_FLOW_ERROR;
}

/* In a buffer of one field, this flag says which it is. With two, it says which is first, unless the caps do. */
static void swap_field_flags(GstBuffer *output, const GstVideoInfo *info)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER(info);
  gboolean follows_caps =
      order != GST_VIDEO_FIELD_ORDER_UNKNOWN && info->interlace_mode == GST_VIDEO_INTERLACE_MODE_INTERLEAVED;

  if (follows_caps ? order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
                   : !GST_BUFFER_FLAG_IS_SET(output, GST_VIDEO_BUFFER_FLAG_TFF))
    GST_BUFFER_FLAG_SET(output, GST_VIDEO_BUFFER_FLAG_TFF);
  else
    GST_BUFFER_FLAG_UNSET(output, (guint)GST_VIDEO_BUFFER_FLAG_TFF);
}

/* Other memory may be written again as soon as the push has returned. That breaks GStreamer's rules, but works with
 * any plain transform. */
gboolean gst_clcsc_outlasts_its_push(GstBuffer *buffer)
{
  for (guint i = 0; !buffer->pool && i < gst_buffer_n_memory(buffer); i++)
    if (!gst_clcsc_memory_block(gst_buffer_peek_memory(buffer, i)))
      return FALSE;
  return TRUE;
}

/* Returns how many tensors they fill. */
static guint find_objects(GstClcsc *self, GstClcscJob *job)
{
  const GstVideoFilter *filter = GST_VIDEO_FILTER(self);

  g_clear_pointer(&job->objects, g_array_unref);
  job->objects = gst_clcsc_objects_in(job->boxes, &job->geometry, &filter->in_info, &filter->out_info, job->options,
                                      self->tensor.slots);
  return job->objects->len / (guint)self->tensor.slots;
}

/* Hands the job to the engine, unless it has no objects to make tensors of. `error` is set exactly if the result is
 * GST_FLOW_ERROR. */
static GstFlowReturn submit(GstClcsc *self, GstClcscJob *job, PoolUse use, GError **error)
{
  const GstVideoFilter *filter = GST_VIDEO_FILTER(self);
  GstBuffer *output = NULL;

  /* These are the job's own, unless a callback has set other caps since it was started. */
  gst_clcsc_options_replace(&job->options, self->in_use);
  if (!gst_clcsc_geometry_init(&job->geometry, &filter->in_info, &filter->out_info, job->options, job->input, error))
    return GST_FLOW_ERROR;
  gst_clcsc_note_geometry(self, &job->geometry, gst_clcsc_crop_meta_of(job->input));
  job->blends = gst_clcsc_blends(self) && !job->boxes;

  guint n_outputs = job->boxes ? find_objects(self, job) : 1;
  job->passes_through = n_outputs == 0;
  if (job->passes_through)
    return GST_FLOW_OK;
  gsize size = gst_clcsc_tensors_room(&filter->out_info, n_outputs);
  GstFlowReturn flow = take_output_buffer(self, use, size, &output);
  if (flow == GST_FLOW_ERROR)
    gst_clcsc_fail_for_memory(error, size);
  if (flow != GST_FLOW_OK)
    return flow;
  gst_clcsc_inherited()->copy_metadata(GST_BASE_TRANSFORM(self), job->input, output);
  if (gst_clcsc_job_deinterlaces(job))
    gst_clcsc_stamp_field(output, &job->fields, self->deinterlacing.all_fields);
  if (job->geometry.swaps_fields)
    swap_field_flags(output, &filter->out_info);
  if (self->resizes && !self->makes_tensors)
    gst_clcsc_picture_meta_add(output, &job->geometry, job->options->direction);
  job->bytes_to_spare = gst_clcsc_timing_begin_submit(&self->timing, MAX(filter->in_info.size, filter->out_info.size));
  job->may_overlap = !job->live && self->max_in_flight > 1 && gst_clcsc_timing_favours_overlap(&self->timing);
  job->wants_own_input =
      job->may_overlap && !gst_clcsc_job_deinterlaces(job) && !gst_clcsc_outlasts_its_push(job->input);
  gboolean submitted = gst_clcsc_engine_submit(self->engine, job, output, error);
  gst_clcsc_timing_end_submit(&self->timing);
  return submitted ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static GstClcscOptions *options_for(GstClcsc *self, GstClcscJob *job)
{
  if (!job->options)
    job->options = gst_clcsc_latest_options(self, job->input);
  gst_clcsc_update_picked_lengths(self, &job->options);
  return job->options;
}

static void try_start(gpointer element, GstClcscJob *job)
{
  GstClcsc *self = element;

  if (!gst_clcsc_neighbours_want_renegotiation(self) && !gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self)) &&
      gst_clcsc_adjust(self, options_for(self, job)) && gst_clcsc_deinterlacing_fit_job(self, job))
    submit(self, job, POOL_TRY, NULL);
}

static gboolean may_defer(gpointer element, const GstClcscJob *job)
{
  return !job->live && gst_clcsc_outlasts_its_push(job->input) && !gst_clcsc_neighbours_may_change(element);
}

static gboolean configure_for_present_caps(GstClcsc *self)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM(self);
  g_autoptr(GstCaps) in = gst_pad_get_current_caps(transform->sinkpad),
                     out = gst_pad_get_current_caps(transform->srcpad);
  gboolean passed_through = gst_base_transform_is_passthrough(transform);

  if (!in || !out || !gst_clcsc_set_caps(transform, in, out))
    return FALSE;

  /* Between passing through and converting, both neighbours need other memory. */
  if (passed_through != gst_base_transform_is_passthrough(transform)) {
    gst_base_transform_reconfigure_sink(transform);
    gst_base_transform_reconfigure_src(transform);
    gst_clcsc_renegotiate_if_asked(self);
  }
  return GST_VIDEO_FILTER(self)->negotiated;
}

void gst_clcsc_catch_up(GstClcsc *self, GstClcscOptions *options)
{
  g_autoptr(GstClcscOptions) updated = g_atomic_rc_box_acquire(options);

  gst_clcsc_update_picked_lengths(self, &updated);
  gst_clcsc_use_options(self, updated);
  if (gst_clcsc_renegotiate_if_asked(self) && !GST_VIDEO_FILTER(self)->negotiated)
    configure_for_present_caps(self);
}

/* Unless it `must_negotiate`, a frame that downstream has no new caps for keeps the old. */
static GstFlowReturn start(gpointer element, GstClcscJob *job)
{
  GstClcsc *self = element;
  gboolean must_negotiate = job->must_negotiate;
  g_autoptr(GError) error = NULL;

  job->must_negotiate = FALSE;
  gst_clcsc_use_options(self, options_for(self, job));
  gboolean refused = !gst_clcsc_renegotiate_if_asked(self);
  if (refused && must_negotiate)
    return gst_clcsc_unless_flushing(self, GST_FLOW_NOT_NEGOTIATED);
  if (!GST_VIDEO_FILTER(self)->negotiated && !configure_for_present_caps(self))
    return gst_clcsc_unless_flushing(self, GST_FLOW_NOT_NEGOTIATED);

  job->is_skipped = !gst_clcsc_deinterlacing_fit_job(self, job);
  job->passes_through = job->is_skipped || gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self));
  PoolUse use = refused || gst_clcsc_neighbours_are_in_push(self) ? POOL_AVOID : POOL_WAIT;
  GstFlowReturn flow = job->passes_through ? GST_FLOW_OK : submit(self, job, use, &error);
  if (error) {
    gst_clcsc_report_error(&self->report, error);
    gst_clcsc_report_post(&self->report);
  }
  return flow;
}

static void cancel(gpointer element, GstClcscJob *job)
{
  gst_clcsc_engine_cancel(GST_CLCSC(element)->engine, job);
  job->passes_through = FALSE;
}

static void drop(gpointer element, GstClcscJob *job)
{
  GST_LOG_OBJECT(element, "frame %u: input released", job->number);
  cancel(element, job);
  gst_buffer_unref(job->input);
  gst_clcsc_fields_clear(&job->fields);
  g_clear_pointer(&job->options, gst_clcsc_options_unref);
  g_clear_pointer(&job->boxes, g_array_unref);
  g_clear_pointer(&job->objects, g_array_unref);
  g_free(job);
}

static GstFlowReturn post_outcome(GstClcsc *self, const GError *error)
{
  if (error)
    gst_clcsc_report_error(&self->report, error);
  gst_clcsc_report_post(&self->report);
  return error ? GST_FLOW_ERROR : GST_FLOW_OK;
}

/* Gives the output for the caps as they are. */
static GstFlowReturn collect(GstClcsc *self, GstClcscJob *job, GstBuffer **output)
{
  gint64 began_at = g_get_monotonic_time();
  g_autoptr(GError) error = NULL;

  *output = job->passes_through ? gst_buffer_ref(job->input) : gst_clcsc_engine_finish(self->engine, job, &error);
  self->handed_on_late = job->deferred;
  if (!self->engine || !gst_clcsc_engine_has_handed_on(self->engine))
    gst_clcsc_timing_note_finish(&self->timing, began_at, job->deferred);
  return post_outcome(self, error);
}

static GstFlowReturn settle(gpointer element)
{
  GstClcsc *self = element;
  g_autoptr(GError) error = NULL;

  if (!self->engine || !gst_clcsc_engine_has_handed_on(self->engine))
    return GST_FLOW_OK;
  gint64 began_at = g_get_monotonic_time();
  gst_clcsc_engine_settle(self->engine, &error);
  gst_clcsc_timing_note_finish(&self->timing, began_at, self->handed_on_late);
  return post_outcome(self, error);
}

static GstFlowReturn make_output(GstClcsc *self, GstClcscJob *job, GstBuffer **output)
{
  GstFlowReturn flow = job->submitted || job->passes_through ? GST_FLOW_OK : start(self, job);

  for (guint conversions = 1; flow == GST_FLOW_OK; conversions++) {
    flow = collect(self, job, output);
    if (flow != GST_FLOW_OK || conversions == MAX_CONVERSIONS || !gst_clcsc_neighbours_want_renegotiation(self))
      break;
    GST_DEBUG_OBJECT(self, "frame %u: downstream wants to renegotiate, so it starts again", job->number);
    gst_clear_buffer(output);
    flow = settle(self);
    gst_clcsc_job_queue_cancel_all(self->jobs);
    flow = flow == GST_FLOW_OK ? start(self, job) : flow;
  }
  gst_clcsc_report_count(&self->report, (GstClcscCount)job->route, 1);
  GST_LOG_OBJECT(self, "frame %u: finished (%s), as %" GST_PTR_FORMAT, job->number, gst_flow_get_name(flow),
                 (gpointer)*output);
  if (*output && job->discont && !GST_BUFFER_IS_DISCONT(*output)) {
    *output = gst_buffer_make_writable(*output);
    GST_BUFFER_FLAG_SET(*output, GST_BUFFER_FLAG_DISCONT);
  }
  return flow;
}

static GstFlowReturn finish(gpointer element, GstClcscJob *job, GstMiniObject **output)
{
  GstBuffer *buffer = NULL;
  GstFlowReturn flow = make_output(element, job, &buffer);

  if (job->is_skipped)
    gst_clear_buffer(&buffer);
  *output = buffer ? gst_clcsc_output_of(element, job, buffer) : NULL;
  return flow;
}

/* Takes `buffer`, and `boxes`, which may be NULL. */
static GstFlowReturn add_job(GstClcsc *self, GstBuffer *buffer, const GstClcscFields *fields, GArray *boxes,
                             gboolean discont)
{
  GstClcscJob *job = g_new(GstClcscJob, 1);

  /* Upstream made this frame in ignorance of any request that comes while it waits here. */
  *job = (GstClcscJob){self->frames_received++,
                       buffer,
                       .discont = discont,
                       .live = self->upstream_is_live,
                       .must_negotiate = gst_clcsc_neighbours_want_renegotiation(self),
                       .fields = gst_clcsc_fields_copy(fields),
                       .boxes = boxes};
  GST_LOG_OBJECT(self, "frame %u: received %" GST_PTR_FORMAT, job->number, (gpointer)buffer);
  if (!self->is_being_removed)
    return gst_clcsc_job_queue_add(self->jobs, job, self->max_in_flight);
  gst_clcsc_job_queue_leave(self->jobs, job);
  return GST_FLOW_OK;
}

static GstFlowReturn add_jobs_for_objects(GstClcsc *self, GstBuffer *buffer, const GstClcscFields *fields,
                                          gboolean discont)
{
  g_autoptr(GArray) boxes = gst_clcsc_boxes_of(buffer);
  GstFlowReturn flow = GST_FLOW_OK;

  GST_OBJECT_LOCK(self);
  guint most = self->most_boxes > 0 ? self->most_boxes : G_MAXUINT;
  GST_OBJECT_UNLOCK(self);
  for (; flow == GST_FLOW_OK && !self->input_is_stale && boxes->len > most; discont = FALSE) {
    GArray *some = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(GstClcscBox)), boxes->data, most);
    g_array_remove_range(boxes, 0, most);
    flow = add_job(self, gst_buffer_ref(buffer), fields, some, discont);
  }
  if (flow == GST_FLOW_OK && !self->input_is_stale)
    return add_job(self, buffer, fields, g_steal_pointer(&boxes), discont);
  gst_buffer_unref(buffer);
  return flow;
}

GstFlowReturn gst_clcsc_convert(GstClcsc *self, GstBuffer *buffer, const GstClcscFields *fields, gboolean discont)
{
  return self->tensor.regions == GST_CLCSC_REGIONS_OBJECTS ? add_jobs_for_objects(self, buffer, fields, discont)
                                                           : add_job(self, buffer, fields, NULL, discont);
}

void gst_clcsc_converting_init(GstClcsc *self)
{
  static const GstClcscJobCallbacks callbacks = {
      start,
      try_start,
      may_defer,
      finish,
      cancel,
      drop,
      gst_clcsc_push,
      settle,
      gst_clcsc_neighbours_can_push,
      gst_clcsc_neighbours_note_kept,
      gst_clcsc_neighbours_note_lost,
  };

  gst_clcsc_timing_reset(&self->timing);
  self->jobs = gst_clcsc_job_queue_new(GST_ELEMENT(self), &callbacks, &self->timing);
}
