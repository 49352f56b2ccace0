/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "three-passes.h"

#include "allocator.h"
#include "backend.h"
#include "graph/alpha.h"
#include "graph/light.h"
#include "image/colorimetry.h"
#include "image/error.h"
#include "video-converter.h"

enum { UNPACK, IN_C, FINISH, N_PASSES };

typedef struct {
  GstClcscBackend *backend;
  GstClcscPlan plan;
  GstClcscOptions options; /* borrows what the job's own point to */
  GstClcscGeometry geometry;
  GstClcscFrame output; /* unless it writes the job's own */
} Pass;

typedef struct {
  GstClcscBackend parent;
  const GstClcscPlan *plan;
  GstClcscBackend *direct; /* for the jobs that take one pass */

  /* Made for the first job that needs them, and again when its geometry or its scan changes. */
  Pass passes[N_PASSES];
  gint n_passes; /* 0 until then */
  GstClcscGeometry geometry;
} Backend;

/* Whether GstVideoConverter would get the colours wrong. It knows nothing of kinds, backgrounds or alpha as a weight.
 */
static gboolean needs_our_colours(const GstClcscPlan *plan, const GstClcscJob *job)
{
  static const GstVideoColorimetry srgb = {.transfer = GST_VIDEO_TRANSFER_SRGB};
  const GstVideoInfo *in = &plan->in_info, *out = &plan->out_info;
  gboolean has_borders = job->geometry.target.w < out->width || job->geometry.target.h < out->height;

  return gst_clcsc_kinds_differ(&in->colorimetry, &out->colorimetry) ||
         gst_clcsc_alpha_shows_background(in, job->options) ||
         (gst_clcsc_alpha_weighs_colour(in, out, job->options) && !job->options->converter_config) ||
         (has_borders && gst_clcsc_kinds_differ(&srgb, &out->colorimetry));
}

static gboolean takes_one_pass(const GstClcscPlan *plan, const GstClcscJob *job)
{
  const GstVideoRectangle *source = &job->geometry.source;
  gint fields = GST_VIDEO_INFO_IS_INTERLACED(&plan->in_info) ? 2 : 1;

  if (gst_clcsc_turn_moves(&job->geometry.turn) || job->geometry.swaps_fields || needs_our_colours(plan, job))
    return FALSE;
  return plan->has_in_layout ? source->x % gst_clcsc_layout_group_width(&plan->stored) == 0 &&
                                   source->y % (fields * plan->stored.chroma_factor[VERTICAL]) == 0
                             : source->x == 0 && source->y == 0;
}

static void forget_passes(Backend *self)
{
  self->n_passes = 0;
  for (Pass *pass = self->passes; pass < self->passes + N_PASSES; pass++) {
    pass->backend->reset(pass->backend);
    gst_clcsc_frame_unmap(&pass->output);
  }
}

/* A format that holds the same samples, and has a layout. Unpacking to 16 bits would repeat the top bits of each, which
 * is a tenth of a per cent too much in limited range. */
static GstVideoFormat lossless_format(const GstClcscPlan *plan)
{
  static const GstVideoFormat planar[] = {GST_VIDEO_FORMAT_I420, GST_VIDEO_FORMAT_I420_10LE,
                                          GST_VIDEO_FORMAT_I422_10LE};
  const GstVideoFormatInfo *in = plan->in_info.finfo;

  for (gsize i = 0; !plan->has_in_layout && i < G_N_ELEMENTS(planar); i++) {
    const GstVideoFormatInfo *twin = gst_video_format_get_info(planar[i]);
    if (twin->depth[0] == in->depth[0] && twin->w_sub[1] == in->w_sub[1] && twin->h_sub[1] == in->h_sub[1])
      return planar[i];
  }
  return plan->has_in_layout ? in->format : in->unpack_format;
}

/* `like` in another format and size. */
static gboolean describe_between(GstVideoInfo *info, const GstVideoInfo *like, GstVideoFormat format,
                                 const GstVideoRectangle *size, GError **error)
{
  *info = *like;
  info->finfo = gst_video_format_get_info(format);
  return gst_clcsc_video_info_resize(info, like->interlace_mode, size->w, size->h) ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "A %dx%d %s frame is too large to unpack", size->w, size->h,
                        GST_VIDEO_INFO_NAME(like));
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
                           .sdr_white = chosen->sdr_white,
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

/* The job's options, for a pass whose frames have other sizes than the caps, and so cannot tell whether it scales. */
static GstClcscOptions between_passes(const GstClcscPlan *plan, const GstClcscJob *job)
{
  GstClcscOptions options = *job->options;

  options.resizes = options.animated = gst_clcsc_geometry_may_scale(&plan->in_info, &plan->out_info, job->options);
  options.crops = TRUE;
  return options;
}

/* Where only the input's format is missing, the back end in C can do all the rest, and exactly. */
static gboolean finishes_in_c(Backend *self, const GstClcscJob *job, const GstVideoInfo *unpacked)
{
  Pass *pass = &self->passes[IN_C];

  pass->options = between_passes(self->plan, job);
  pass->geometry = job->geometry;
  return prepare_pass(pass, unpacked, &self->plan->out_info, NULL);
}

/* The user's options, less those that only GstVideoConverter has. */
static GstClcscOptions known_in_c(const GstClcscPlan *plan, const GstClcscJob *job)
{
  GstClcscOptions options = between_passes(plan, job);

  options.dither = GST_VIDEO_DITHER_NONE;
  options.chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR;
  options.converter_config = NULL;
  if (gst_clcsc_light_lacks_curve(&plan->in_info, &plan->out_info, job->options))
    options.gamma_mode = GST_VIDEO_GAMMA_MODE_NONE;
  return options;
}

/* The back end in C makes the output in 16 bits, and leaves GstVideoConverter only to subsample, dither and pack it. */
static gboolean convert_in_c(Backend *self, const GstClcscJob *job, GstVideoInfo *between, GError **error)
{
  const GstVideoInfo *in = &self->plan->in_info, *out = &self->plan->out_info;
  GstVideoFormat deep = GST_VIDEO_INFO_IS_RGB(out) ? GST_VIDEO_FORMAT_ARGB64 : GST_VIDEO_FORMAT_AYUV64;
  Pass *in_c = &self->passes[IN_C], *finish = &self->passes[FINISH];

  in_c->options = known_in_c(self->plan, job);
  finish->options.alpha_mode = GST_VIDEO_ALPHA_MODE_COPY;
  finish->options.matrix_mode = GST_VIDEO_MATRIX_MODE_FULL;
  /* A converter-config places the picture by itself. */
  if (!job->options->converter_config) {
    in_c->geometry.target = job->geometry.target;
    finish->geometry.source = finish->geometry.target = (GstVideoRectangle){0, 0, out->width, out->height};
  }
  if (!describe_between(between, out, deep, &finish->geometry.source, error))
    return FALSE;
  if (gst_clcsc_light_lacks_curve(in, out, job->options))
    between->colorimetry.transfer = in->colorimetry.transfer;
  return TRUE;
}

/* The back end in C only crops and turns, and leaves GstVideoConverter an upright picture of the source's size. */
static gboolean move_in_c(Backend *self, const GstClcscJob *job, GstVideoInfo *between, GError **error)
{
  const GstVideoInfo *in = &self->plan->in_info;
  Pass *in_c = &self->passes[IN_C], *finish = &self->passes[FINISH];

  in_c->options = only_moving(job->options);
  in_c->options.direction = job->options->direction;
  /* A format with no layout comes here still subsampled, and the back end in C has no other filter. */
  in_c->options.chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR;
  /* It now has an alpha that it did not have. */
  if (!gst_clcsc_has_alpha(in))
    finish->options.alpha_mode = GST_VIDEO_ALPHA_MODE_SET;
  return describe_between(between, in, in->finfo->unpack_format, &finish->geometry.source, error);
}

static gboolean finish_in_video_converter(Backend *self, const GstClcscJob *job, const GstVideoInfo *unpacked,
                                          GError **error)
{
  GstVideoRectangle turned = gst_clcsc_geometry_turned_source(&job->geometry), upright = {0, 0, turned.w, turned.h};
  Pass *in_c = &self->passes[IN_C], *finish = &self->passes[FINISH];
  GstVideoInfo between;

  in_c->geometry = job->geometry;
  in_c->geometry.target = upright;
  finish->geometry = (GstClcscGeometry){upright, job->geometry.target};
  finish->options = *job->options;
  return (needs_our_colours(self->plan, job) ? convert_in_c : move_in_c)(self, job, &between, error) &&
         prepare_pass(in_c, unpacked, &between, error) &&
         make_output(in_c, self->parent.allocator, job->out.scan, error) &&
         prepare_pass(finish, &between, &self->plan->out_info, error);
}

static gboolean make_passes(Backend *self, const GstClcscJob *job, GError **error)
{
  const GstVideoInfo *in = &self->plan->in_info;
  const GstVideoRectangle *source = &job->geometry.source,
                          needed = {0, 0, source->x + source->w, source->y + source->h};
  gboolean stays_subsampled = needs_our_colours(self->plan, job) || !self->plan->has_in_layout;
  Pass *unpack = &self->passes[UNPACK];
  GstVideoInfo unpacked;

  forget_passes(self);
  self->geometry = job->geometry;
  unpack->geometry = (GstClcscGeometry){needed, needed};
  unpack->options = only_moving(job->options);
  /* A chroma filter that only GstVideoConverter has applies only if that takes the chroma up. */
  if (!describe_between(&unpacked, in, stays_subsampled ? lossless_format(self->plan) : in->finfo->unpack_format,
                        &needed, error) ||
      !prepare_pass(unpack, in, &unpacked, error) || !make_output(unpack, self->parent.allocator, job->in.scan, error))
    return FALSE;
  if (!self->plan->has_in_layout && finishes_in_c(self, job, &unpacked))
    self->n_passes = IN_C + 1;
  else if (finish_in_video_converter(self, job, &unpacked, error))
    self->n_passes = FINISH + 1;
  return self->n_passes > 0;
}

static gboolean convert(GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  Backend *self = (Backend *)backend;
  gboolean made = self->n_passes > 0 && self->passes[UNPACK].output.scan == job->in.scan &&
                  gst_clcsc_geometry_equal(&job->geometry, &self->geometry);

  if (takes_one_pass(self->plan, job))
    return self->direct->submit(self->direct, job, error);
  if (!made && !make_passes(self, job, error))
    return FALSE;
  for (gint i = 0; i < self->n_passes; i++) {
    Pass *pass = &self->passes[i];
    GstClcscJob part = {job->number, .options = &pass->options, .geometry = pass->geometry,
                        .in = i == UNPACK ? job->in : pass[-1].output,
                        .out = i + 1 == self->n_passes ? job->out : pass->output};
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
  self->passes[IN_C].backend = gst_clcsc_c_backend_new(gst_clcsc_loops_choose());
  self->passes[FINISH].backend = gst_clcsc_video_converter_backend_new(allocator);
  return &self->parent;
}
