/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "three-passes.h"

#include "allocator.h"
#include "backend.h"
#include "plan/error.h"
#include "video-converter.h"

enum { UNPACK, TURN, FINISH, N_PASSES };

typedef struct {
  GstClcscBackend *backend;
  GstClcscPlan plan;
  GstClcscOptions options; /* borrows what the job's own point to */
  GstClcscGeometry geometry;
  GstClcscFrame output; /* of all but the last */
} Pass;

typedef struct {
  GstClcscBackend parent;
  const GstClcscPlan *plan;
  GstClcscBackend *direct; /* for the jobs that take one pass */

  /* Made for the first job that needs them, and again when its geometry or its scan changes. */
  Pass passes[N_PASSES];
  GstClcscGeometry geometry;
} Backend;

static gboolean takes_one_pass(const GstClcscPlan *plan, const GstClcscGeometry *geometry)
{
  const GstVideoRectangle *source = &geometry->source;
  gint fields = GST_VIDEO_INFO_IS_INTERLACED(&plan->in_info) ? 2 : 1;

  if (gst_clcsc_turn_moves(&geometry->turn))
    return FALSE;
  return plan->has_in_layout ? source->x % gst_clcsc_layout_group_width(&plan->stored) == 0 &&
                                   source->y % (fields * plan->stored.chroma_factor[VERTICAL]) == 0
                             : source->x == 0 && source->y == 0;
}

static void forget_passes(Backend *self)
{
  for (Pass *pass = self->passes; pass < self->passes + N_PASSES; pass++) {
    pass->backend->reset(pass->backend);
    gst_clcsc_frame_unmap(&pass->output);
  }
}

static gboolean describe_unpacked(GstVideoInfo *info, const GstVideoInfo *in, const GstVideoRectangle *size,
                                  GError **error)
{
  *info = *in;
  info->finfo = gst_video_format_get_info(in->finfo->unpack_format);
  return gst_clcsc_video_info_resize(info, in->interlace_mode, size->w, size->h) ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "A %dx%d %s frame is too large to turn or crop", size->w,
                        size->h, GST_VIDEO_INFO_NAME(in));
}

/* Options that change no colour, and leave the chroma's filter as the user chose it. */
static GstClcscOptions only_moving(const GstClcscOptions *chosen)
{
  return (GstClcscOptions){.dither_quantization = 1,
                           .chroma_resampler = chosen->chroma_resampler,
                           .alpha_value = 1,
                           .chroma_mode = chosen->chroma_mode,
                           .method = GST_CLCSC_METHOD_BILINEAR,
                           .envelope = 2,
                           .sharpness = 1,
                           .n_threads = chosen->n_threads,
                           .n_threads_given = chosen->n_threads_given,
                           .task_pool = chosen->task_pool,
                           .crops = TRUE};
}

static gboolean prepare_pass(Pass *pass, const GstVideoInfo *in, const GstVideoInfo *out, GError **error)
{
  gst_clcsc_plan_init(&pass->plan, in, out, &pass->options);
  return pass->backend->prepare(pass->backend, &pass->plan, error);
}

static gboolean make_output(Pass *pass, GstAllocator *allocator, GstClcscScan scan, GError **error)
{
  const GstVideoInfo *info = &pass->plan.out_info;
  g_autoptr(GstBuffer) buffer = gst_clcsc_buffer_new(allocator, info->size, error);
  GstClcscFrameNeeds needs = {info, &pass->plan.out, info->width, info->height, scan};

  return buffer && gst_clcsc_frame_map(&pass->output, buffer, &needs, GST_MAP_READWRITE, error);
}

static gboolean make_passes(Backend *self, const GstClcscJob *job, GError **error)
{
  const GstVideoInfo *in = &self->plan->in_info;
  const GstVideoRectangle *source = &job->geometry.source, turned = gst_clcsc_geometry_turned_source(&job->geometry);
  GstVideoRectangle needed = {0, 0, source->x + source->w, source->y + source->h}, upright = {0, 0, turned.w, turned.h};
  Pass *passes = self->passes;
  GstVideoInfo unpacked, moved;

  forget_passes(self);
  self->geometry = job->geometry;
  passes[UNPACK].geometry = (GstClcscGeometry){needed, needed};
  passes[TURN].geometry = (GstClcscGeometry){*source, upright, job->geometry.turn};
  passes[FINISH].geometry = (GstClcscGeometry){upright, job->geometry.target};
  passes[UNPACK].options = passes[TURN].options = only_moving(job->options);
  passes[TURN].options.direction = job->options->direction;
  passes[FINISH].options = *job->options;
  /* Unpacking has given it an alpha that it did not have. */
  if (in->finfo->n_components <= GST_CLCSC_ALPHA && !GST_VIDEO_FORMAT_INFO_HAS_PALETTE(in->finfo))
    passes[FINISH].options.alpha_mode = GST_VIDEO_ALPHA_MODE_SET;
  return describe_unpacked(&unpacked, in, &needed, error) && describe_unpacked(&moved, in, &upright, error) &&
         prepare_pass(&passes[UNPACK], in, &unpacked, error) && prepare_pass(&passes[TURN], &unpacked, &moved, error) &&
         prepare_pass(&passes[FINISH], &moved, &self->plan->out_info, error) &&
         make_output(&passes[UNPACK], self->parent.allocator, job->in.scan, error) &&
         make_output(&passes[TURN], self->parent.allocator, job->in.scan, error);
}

static gboolean convert(GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  Backend *self = (Backend *)backend;
  const GstClcscFrame *between = &self->passes[TURN].output;

  if (takes_one_pass(self->plan, &job->geometry))
    return self->direct->submit(self->direct, job, error);
  if (!(between->buffer && between->scan == job->in.scan &&
        gst_clcsc_geometry_equal(&job->geometry, &self->geometry)) &&
      !make_passes(self, job, error))
    return FALSE;
  for (gint i = 0; i < N_PASSES; i++) {
    Pass *pass = &self->passes[i];
    GstClcscJob part = {job->number, .options = &pass->options, .geometry = pass->geometry,
                        .in = i == UNPACK ? job->in : pass[-1].output, .out = i == FINISH ? job->out : pass->output};
    if (!pass->backend->submit(pass->backend, &part, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean prepare(GstClcscBackend *backend, const GstClcscPlan *plan, GError **error)
{
  Backend *self = (Backend *)backend;

  self->plan = plan;
  return self->direct->prepare(self->direct, plan, error);
}

static void reset(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  forget_passes(self);
  self->direct->reset(self->direct);
}

static void free_backend(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  for (gint i = 0; i < N_PASSES; i++)
    self->passes[i].backend->free(self->passes[i].backend);
  self->direct->free(self->direct);
  gst_object_unref(backend->allocator);
  g_free(self);
}

GstClcscBackend *gst_clcsc_three_passes_backend_new(GstAllocator *allocator)
{
  Backend *self = g_new0(Backend, 1);

  self->parent = (GstClcscBackend){prepare,
                                   .submit = convert,
                                   .reset = reset,
                                   .free = free_backend,
                                   .name = "fallback",
                                   .allocator = gst_object_ref(allocator)};
  self->direct = gst_clcsc_video_converter_backend_new(allocator);
  self->passes[UNPACK].backend = gst_clcsc_video_converter_backend_new(allocator);
  self->passes[TURN].backend = gst_clcsc_c_backend_new(gst_clcsc_loops_choose());
  self->passes[FINISH].backend = gst_clcsc_video_converter_backend_new(allocator);
  return &self->parent;
}
