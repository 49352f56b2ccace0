/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame's way from the sink pad to the source pad.
 *
 * A frame is started as it arrives, in the hope that nothing changes before it leaves. If downstream asks for a
 * renegotiation meanwhile, whoever is about to push renegotiates and converts the frame again. Only a thread that is
 * alone, because the output task is idle or closed, negotiates, configures, waits for a pool or reports an error.
 *
 * Any call to a neighbour or the bus can run the application's code, which may stop the element. That clears
 * `negotiated`, and so that is read again after each such call.
 */
#include "element.h"

#include "picture-meta.h"

/* A neighbour may ask for a renegotiation in the course of every one. */
enum { MAX_CONVERSIONS = 3 };

/* After a negotiation that failed half way, the pool may be for other caps. */
typedef enum { POOL_TRY, POOL_WAIT, POOL_AVOID } PoolUse;

GstFlowReturn gst_clcsc_unless_flushing(GstClcsc *self, GstFlowReturn flow)
{
  GstPad *pad = GST_BASE_TRANSFORM_SRC_PAD(self);

  GST_OBJECT_LOCK(pad);
  gboolean flushing = GST_PAD_IS_FLUSHING(pad);
  GST_OBJECT_UNLOCK(pad);
  return flushing ? GST_FLOW_FLUSHING : flow;
}

static gboolean needs_renegotiation(GstClcsc *self)
{
  return gst_pad_needs_reconfigure(GST_BASE_TRANSFORM_SRC_PAD(self));
}

gboolean gst_clcsc_negotiate(GstClcsc *self, GstEvent *caps_event)
{
  gst_clcsc_output_task_forget_flow(self->task);
  if (gst_clcsc_inherited()->sink_event(GST_BASE_TRANSFORM(self), caps_event))
    return TRUE;
  /* The engine may have been given caps that the pads never got. */
  GST_VIDEO_FILTER(self)->negotiated = FALSE;
  return FALSE;
}

/* This is what gst_base_transform_reconfigure() does, without the sink pad's stream lock. The streaming thread holds
 * that while it waits for the task. */
gboolean gst_clcsc_renegotiate_if_asked(GstClcsc *self)
{
  g_autoptr(GstCaps) caps =
      needs_renegotiation(self) ? gst_pad_get_current_caps(GST_BASE_TRANSFORM_SINK_PAD(self)) : NULL;

  return !caps || gst_clcsc_negotiate(self, gst_event_new_caps(caps));
}

static GstFlowReturn take_output_buffer(GstClcsc *self, PoolUse use, GstBuffer **output)
{
  g_autoptr(GstBufferPool) pool = gst_base_transform_get_buffer_pool(GST_BASE_TRANSFORM(self));
  GstBufferPoolAcquireParams params = {.flags = use == POOL_WAIT ? 0 : GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};

  if (pool && use != POOL_AVOID)
    return gst_buffer_pool_set_active(pool, TRUE) ? gst_buffer_pool_acquire_buffer(pool, output, &params)
                                                  : GST_FLOW_ERROR;
  *output =
      gst_buffer_new_allocate(gst_clcsc_engine_allocator(self->engine), GST_VIDEO_FILTER(self)->out_info.size, NULL);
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

/* Hands the job to the engine. `error` is set exactly if the result is GST_FLOW_ERROR. */
static GstFlowReturn submit(GstClcsc *self, GstClcscJob *job, PoolUse use, GError **error)
{
  const GstVideoFilter *filter = GST_VIDEO_FILTER(self);
  GstBuffer *output = NULL;

  /* These are the job's own, unless a callback has set other caps since it was started. */
  gst_clcsc_options_replace(&job->options, self->in_use);
  if (!gst_clcsc_geometry_init(&job->geometry, &filter->in_info, &filter->out_info, job->options, job->input, error))
    return GST_FLOW_ERROR;
  const GstVideoCropMeta *crop = gst_clcsc_crop_meta_of(job->input);
  GST_OBJECT_LOCK(self);
  self->geometry = job->geometry;
  self->upstream_x = crop ? crop->x : 0;
  self->upstream_y = crop ? crop->y : 0;
  GST_OBJECT_UNLOCK(self);

  GstFlowReturn flow = take_output_buffer(self, use, &output);
  if (flow == GST_FLOW_ERROR)
    gst_clcsc_fail_for_memory(error, filter->out_info.size);
  if (flow != GST_FLOW_OK)
    return flow;
  gst_clcsc_inherited()->copy_metadata(GST_BASE_TRANSFORM(self), job->input, output);
  if (job->geometry.swaps_fields)
    swap_field_flags(output, &filter->out_info);
  if (self->resizes)
    gst_clcsc_picture_meta_add(output, &job->geometry, job->options->direction);
  return gst_clcsc_engine_submit(self->engine, job, output, error) ? GST_FLOW_OK : GST_FLOW_ERROR;
}

static GstClcscOptions *options_for(GstClcsc *self, GstClcscJob *job)
{
  if (!job->options)
    job->options = gst_clcsc_latest_options(self, job->input);
  gst_clcsc_update_picked_lengths(self, &job->options);
  return job->options;
}

static gboolean try_start(gpointer owner, GstClcscJob *job)
{
  GstClcsc *self = owner;

  return !needs_renegotiation(self) && !gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self)) &&
         gst_clcsc_adjust(self, options_for(self, job)) && submit(self, job, POOL_TRY, NULL) == GST_FLOW_OK;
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

/* For a thread that is alone. Unless it `must_negotiate`, a frame that downstream has no new caps for keeps the old. */
static GstFlowReturn start(GstClcsc *self, GstClcscJob *job, gboolean must_negotiate)
{
  g_autoptr(GError) error = NULL;

  gst_clcsc_use_options(self, options_for(self, job));
  gboolean refused = !gst_clcsc_renegotiate_if_asked(self);
  if (refused && must_negotiate)
    return gst_clcsc_unless_flushing(self, GST_FLOW_NOT_NEGOTIATED);
  if (!GST_VIDEO_FILTER(self)->negotiated && !configure_for_present_caps(self))
    return gst_clcsc_unless_flushing(self, GST_FLOW_NOT_NEGOTIATED);

  job->passes_through = gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self));
  GstFlowReturn flow = job->passes_through ? GST_FLOW_OK : submit(self, job, refused ? POOL_AVOID : POOL_WAIT, &error);
  if (error) {
    gst_clcsc_report_error(&self->report, error);
    gst_clcsc_report_post(&self->report);
  }
  return flow;
}

static void cancel(gpointer owner, GstClcscJob *job)
{
  gst_clcsc_engine_cancel(GST_CLCSC(owner)->engine, job);
}

static void drop(gpointer owner, GstClcscJob *job)
{
  GST_LOG_OBJECT(owner, "frame %u: input released", job->number);
  cancel(owner, job);
  gst_buffer_unref(job->input);
  g_clear_pointer(&job->options, gst_clcsc_options_unref);
  g_free(job);
}

/* Gives the output for the caps as they are. */
static GstFlowReturn collect(GstClcsc *self, GstClcscJob *job, GstBuffer **output)
{
  g_autoptr(GError) error = NULL;

  *output = job->passes_through ? gst_buffer_ref(job->input) : gst_clcsc_engine_finish(self->engine, job, &error);
  if (error)
    gst_clcsc_report_error(&self->report, error);
  gst_clcsc_report_post(&self->report);
  return error ? GST_FLOW_ERROR : GST_FLOW_OK;
}

static GstFlowReturn finish(gpointer owner, GstClcscJob *job, GstBuffer **output)
{
  GstClcsc *self = owner;
  GstFlowReturn flow = job->submitted || job->passes_through ? GST_FLOW_OK : start(self, job, FALSE);

  for (guint conversions = 1; flow == GST_FLOW_OK; conversions++) {
    flow = collect(self, job, output);
    if (flow != GST_FLOW_OK || conversions == MAX_CONVERSIONS || !needs_renegotiation(self))
      break;
    GST_DEBUG_OBJECT(self, "frame %u: downstream wants to renegotiate, so it starts again", job->number);
    gst_clear_buffer(output);
    gst_clcsc_output_task_close(self->task);
    flow = start(self, job, FALSE);
  }
  gst_clcsc_report_count(&self->report, (GstClcscCount)job->route);
  GST_LOG_OBJECT(self, "frame %u: finished (%s), as %" GST_PTR_FORMAT, job->number, gst_flow_get_name(flow),
                 (gpointer)*output);

  /* The input goes back before the push, which may block: upstream may have no other buffer. */
  gboolean discont = job->discont;
  drop(self, job);
  if (*output && discont && !GST_BUFFER_IS_DISCONT(*output)) {
    *output = gst_buffer_make_writable(*output);
    GST_BUFFER_FLAG_SET(*output, GST_BUFFER_FLAG_DISCONT);
  }
  return flow;
}

static GstFlowReturn push(GstClcsc *self, GstBuffer *output)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM(self);

  if (transform->segment.format == GST_FORMAT_TIME && GST_BUFFER_PTS_IS_VALID(output))
    transform->segment.position =
        GST_BUFFER_PTS(output) + (GST_BUFFER_DURATION_IS_VALID(output) ? GST_BUFFER_DURATION(output) : 0);
  gst_clcsc_report_count(&self->report, GST_CLCSC_COUNT_FRAMES);
  return gst_pad_push(transform->srcpad, output);
}

/* If a renegotiation cures the refusal, upstream never hears of it. The frame is gone all the same. */
static GstFlowReturn push_from_task(gpointer owner, GstBuffer *output)
{
  GstFlowReturn flow = push(owner, output);

  if (flow == GST_FLOW_NOT_NEGOTIATED)
    GST_ELEMENT_WARNING(owner, STREAM, FORMAT, ("Downstream refused the caps of a frame in flight, which is lost."),
                        (NULL));
  return flow;
}

GstFlowReturn gst_clcsc_convert(GstClcsc *self, GstBuffer *buffer, gboolean discont)
{
  GstClcscJob *job = g_new(GstClcscJob, 1);
  GstBuffer *output = NULL;
  GstFlowReturn flow;

  /* Upstream made this frame in ignorance of any request that comes while it waits here. */
  gboolean must_negotiate = needs_renegotiation(self) || gst_clcsc_output_task_is_closed(self->task);

  *job = (GstClcscJob){self->frames_received++, buffer, .discont = discont, .live = self->upstream_is_live};
  GST_LOG_OBJECT(self, "frame %u: received %" GST_PTR_FORMAT, job->number, (gpointer)buffer);
  if (gst_clcsc_output_task_try_add(self->task, job, self->max_in_flight, &flow))
    return flow;
  flow = start(self, job, must_negotiate);
  if (flow != GST_FLOW_OK) {
    drop(self, job);
    return flow;
  }
  if (self->max_in_flight > 1 && !job->passes_through)
    return gst_clcsc_output_task_add(self->task, job);
  flow = finish(self, job, &output);
  return output ? push(self, output) : flow;
}

void gst_clcsc_converting_init(GstClcsc *self)
{
  static const GstClcscOutputTaskCallbacks callbacks = {try_start, cancel, drop, finish, push_from_task};

  self->task = gst_clcsc_output_task_new(GST_BASE_TRANSFORM_SRC_PAD(self), &callbacks, self);
}
