/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "video-converter.h"

#include "allocator.h"
#include "image/error.h"
#include "workers.h"
#include <string.h>

/* GStreamer's packers may run this far past the end of a row. */
enum { OVERRUN_BYTES = 256 };

/* The default of GstVideoResampler. */
enum { USUAL_MAX_TAPS = 128 };

typedef struct {
  GstClcscBackend parent;
  const GstVideoInfo *in, *out;

  /* Made for the first frame, and again when the geometry or the pool changes. */
  GstVideoConverter *converter;
  GstClcscGeometry geometry;
  GstTaskPool *pool;      /* the converter holds the reference */
  GstVideoInfo read_info; /* the input up to the far corner of the crop */
  gboolean ignores_fields;
  GstBuffer *in_copy, *out_copy;
} Backend;

static void set_method(GstStructure *config, const GstClcscOptions *options)
{
  static const struct {
    GstVideoResamplerMethod method;
    gint max_taps;
    gdouble b, c;
  } methods[] = {
      [GST_CLCSC_METHOD_NEAREST] = {GST_VIDEO_RESAMPLER_METHOD_NEAREST, 0, 0, 0},
      [GST_CLCSC_METHOD_BILINEAR] = {GST_VIDEO_RESAMPLER_METHOD_LINEAR, 2, 0, 0},
      [GST_CLCSC_METHOD_4TAP] = {GST_VIDEO_RESAMPLER_METHOD_SINC, 4, 0, 0},
      [GST_CLCSC_METHOD_LANCZOS] = {GST_VIDEO_RESAMPLER_METHOD_LANCZOS, 0, 0, 0},
      [GST_CLCSC_METHOD_BILINEAR2] = {GST_VIDEO_RESAMPLER_METHOD_LINEAR, 0, 0, 0},
      [GST_CLCSC_METHOD_SINC] = {GST_VIDEO_RESAMPLER_METHOD_SINC, 0, 0, 0},
      [GST_CLCSC_METHOD_HERMITE] = {GST_VIDEO_RESAMPLER_METHOD_CUBIC, 0, 0, 0},
      [GST_CLCSC_METHOD_SPLINE] = {GST_VIDEO_RESAMPLER_METHOD_CUBIC, 0, 1, 0},
      [GST_CLCSC_METHOD_CATROM] = {GST_VIDEO_RESAMPLER_METHOD_CUBIC, 0, 0, 0.5},
      [GST_CLCSC_METHOD_MITCHELL] = {GST_VIDEO_RESAMPLER_METHOD_CUBIC, 0, 1 / 3.0, 1 / 3.0},
  };
  GstClcscMethod m = options->method;

  gst_structure_set(config, GST_VIDEO_CONVERTER_OPT_RESAMPLER_METHOD, GST_TYPE_VIDEO_RESAMPLER_METHOD,
                    methods[m].method, GST_VIDEO_RESAMPLER_OPT_CUBIC_B, G_TYPE_DOUBLE, methods[m].b,
                    GST_VIDEO_RESAMPLER_OPT_CUBIC_C, G_TYPE_DOUBLE, methods[m].c, NULL);
  gst_structure_set(config, GST_VIDEO_RESAMPLER_OPT_ENVELOPE, G_TYPE_DOUBLE, options->envelope, NULL);
  gst_structure_set(config, GST_VIDEO_RESAMPLER_OPT_SHARPNESS, G_TYPE_DOUBLE, options->sharpness, NULL);
  gst_structure_set(config, GST_VIDEO_RESAMPLER_OPT_SHARPEN, G_TYPE_DOUBLE, options->sharpen, NULL);
  if (methods[m].max_taps)
    gst_structure_set(config, GST_VIDEO_RESAMPLER_OPT_MAX_TAPS, G_TYPE_INT, methods[m].max_taps, NULL);
}

static GstStructure *describe_conversion(const Backend *self, const GstClcscOptions *options)
{
  const GstVideoRectangle *source = &self->geometry.source, *target = &self->geometry.target;
  gint fields = GST_VIDEO_INFO_INTERLACE_MODE(self->in) == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? 2 : 1;
  GstStructure *config = gst_structure_new_empty("GstVideoConverter");

#define SET(option, type, value) gst_structure_set(config, GST_VIDEO_CONVERTER_OPT_##option, type, value, NULL)
  SET(SRC_X, G_TYPE_INT, source->x);
  SET(SRC_Y, G_TYPE_INT, source->y / fields);
  SET(SRC_WIDTH, G_TYPE_INT, source->w);
  SET(SRC_HEIGHT, G_TYPE_INT, gst_clcsc_divide_up(source->h, fields));
  SET(DEST_X, G_TYPE_INT, target->x);
  SET(DEST_Y, G_TYPE_INT, target->y / fields);
  SET(DEST_WIDTH, G_TYPE_INT, target->w);
  SET(DEST_HEIGHT, G_TYPE_INT, gst_clcsc_divide_up(target->h, fields));
  SET(BORDER_ARGB, G_TYPE_UINT, options->border_color);
  SET(DITHER_METHOD, GST_TYPE_VIDEO_DITHER_METHOD, options->dither);
  SET(DITHER_QUANTIZATION, G_TYPE_UINT, options->dither_quantization);
  SET(CHROMA_RESAMPLER_METHOD, GST_TYPE_VIDEO_RESAMPLER_METHOD, options->chroma_resampler);
  SET(ALPHA_MODE, GST_TYPE_VIDEO_ALPHA_MODE, options->alpha_mode);
  SET(ALPHA_VALUE, G_TYPE_DOUBLE, options->alpha_value);
  SET(CHROMA_MODE, GST_TYPE_VIDEO_CHROMA_MODE, options->chroma_mode);
  SET(MATRIX_MODE, GST_TYPE_VIDEO_MATRIX_MODE, options->matrix_mode);
  SET(GAMMA_MODE, GST_TYPE_VIDEO_GAMMA_MODE, options->gamma_mode);
  SET(PRIMARIES_MODE, GST_TYPE_VIDEO_PRIMARIES_MODE, options->primaries_mode);
  SET(THREADS, G_TYPE_UINT, gst_clcsc_workers_count(options));
#undef SET
  set_method(config, options);
  return config;
}

/* The user's source rectangle counts from the corner of the crop, as it would if upstream had cut the picture. */
static GstStructure *crop_user_config(const GstStructure *chosen, const GstVideoRectangle *crop)
{
  GstStructure *config = gst_structure_copy(chosen);
  gint x = 0, y = 0;

  gst_structure_get_int(config, GST_VIDEO_CONVERTER_OPT_SRC_X, &x);
  gst_structure_get_int(config, GST_VIDEO_CONVERTER_OPT_SRC_Y, &y);
  gst_structure_set(config, GST_VIDEO_CONVERTER_OPT_SRC_X, G_TYPE_INT, crop->x + MIN(x, crop->w),
                    GST_VIDEO_CONVERTER_OPT_SRC_Y, G_TYPE_INT, crop->y + MIN(y, crop->h), NULL);
  return config;
}

/* GStreamer reads and writes only the whole tiles of these formats, which would leave the last columns unwritten. */
static gboolean check_whole_tiles(const GstVideoInfo *info, GError **error)
{
  return !g_str_has_prefix(GST_VIDEO_INFO_NAME(info), "MT2110") || info->width % 16 == 0 ||
         gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "The width of %s must be a multiple of 16, and is %d",
                        GST_VIDEO_INFO_NAME(info), info->width);
}

static gint picture_rows(const GstStructure *config, const char *top_name, const char *height_name, gint frame_rows)
{
  gint top = 0, height = frame_rows;

  gst_structure_get_int(config, top_name, &top);
  gst_structure_get_int(config, height_name, &height);
  return MIN(height, frame_rows - CLAMP(top, 0, frame_rows));
}

/* GStreamer's scaler crashes if a field has no row, or fewer rows than the other field's filter has taps. This shortens
 * the filter. FALSE if that cannot help, and the picture must count as progressive. */
static gboolean fit_filter_to_fields(GstStructure *config, const GstVideoInfo *in, const GstVideoInfo *out)
{
  gint from = picture_rows(config, GST_VIDEO_CONVERTER_OPT_SRC_Y, GST_VIDEO_CONVERTER_OPT_SRC_HEIGHT, in->height);
  gint to = picture_rows(config, GST_VIDEO_CONVERTER_OPT_DEST_Y, GST_VIDEO_CONVERTER_OPT_DEST_HEIGHT, out->height);
  gint taps = USUAL_MAX_TAPS;

  if (!GST_VIDEO_INFO_IS_INTERLACED(in) || in->interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    return TRUE;
  gst_structure_get_int(config, GST_VIDEO_RESAMPLER_OPT_MAX_TAPS, &taps);
  for (gint c = 0; c < 2; c++) {
    gint in_rows = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(in->finfo, c, from),
         out_rows = GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(out->finfo, c, to);
    if (in_rows == 1 || out_rows == 1)
      return FALSE;
    if (in_rows % 2 == 1)
      taps = MIN(taps, in_rows / 2);
  }
  gst_structure_set(config, GST_VIDEO_RESAMPLER_OPT_MAX_TAPS, G_TYPE_INT, taps, NULL);
  return TRUE;
}

/* GStreamer aborts on a pool whose tasks cannot be joined, or that is not prepared. No function tells the second. */
static gboolean runs_tasks(GstTaskPool *pool)
{
  if (!GST_IS_SHARED_TASK_POOL(pool))
    return FALSE;
  GST_OBJECT_LOCK(pool);
  gboolean prepared = pool->pool != NULL;
  GST_OBJECT_UNLOCK(pool);
  return prepared && gst_shared_task_pool_get_max_threads(GST_SHARED_TASK_POOL(pool)) > 0;
}

static gboolean prepare_converter(Backend *self, const GstClcscGeometry *geometry, const GstClcscOptions *options,
                                  GError **error)
{
  const GstStructure *chosen = options->converter_config;
  GstTaskPool *pool = runs_tasks(options->task_pool) ? options->task_pool : NULL;

  if (self->converter && pool == self->pool && gst_clcsc_geometry_equal(geometry, &self->geometry))
    return TRUE;
  if (!check_whole_tiles(self->in, error) || !check_whole_tiles(self->out, error))
    return FALSE;
  g_clear_pointer(&self->converter, gst_video_converter_free);
  self->geometry = *geometry;
  self->pool = pool;
  self->read_info = *self->in;
  if (gst_clcsc_video_info_resize(&self->read_info, self->in->interlace_mode, geometry->source.x + geometry->source.w,
                                  geometry->source.y + geometry->source.h)) {
    GstStructure *config = chosen ? crop_user_config(chosen, &geometry->source) : describe_conversion(self, options);
    GstVideoInfo in = self->read_info, out = *self->out;
    self->ignores_fields = !fit_filter_to_fields(config, &in, &out);
    if (self->ignores_fields)
      in.interlace_mode = out.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
    self->converter = gst_video_converter_new_with_pool(&in, &out, config, pool);
  }
  return self->converter || gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "GStreamer cannot convert %s to %s",
                                           GST_VIDEO_INFO_NAME(self->in), GST_VIDEO_INFO_NAME(self->out));
}

/* GStreamer's packers crash on misaligned rows, and touch padding that a buffer may not have or own. They are trusted
 * with a frame only if it is aligned, and has an even size and no padding. */
static gboolean is_plain(const GstClcscFrame *frame, const GstVideoInfo *info)
{
  if (GST_VIDEO_FORMAT_INFO_IS_TILED(info->finfo))
    return TRUE;
  for (gint i = 0; i < frame->n_planes; i++)
    if ((guintptr)frame->planes[i].data % 8 || frame->planes[i].stride % 8 || frame->planes[i].stride < 0 ||
        frame->planes[i].row_bytes != (gsize)info->stride[i])
      return FALSE;
  return info->width % 8 == 0 && info->height % 4 == 0;
}

/* A frame as GstVideoConverter sees it: the real one, or a copy in the default layout. */
typedef struct {
  GstVideoFrame frame;
  GstMapInfo copy;
  GstBuffer *copy_buffer;
} View;

static gboolean open_view(View *view, const GstClcscFrame *frame, const GstVideoInfo *info, GstAllocator *allocator,
                          GstBuffer **copy, GError **error)
{
  gsize size = info->size + OVERRUN_BYTES;

  *view = (View){.frame = {.info = *info, .buffer = frame->buffer}};
  if (frame->scan != GST_CLCSC_SCAN_PROGRESSIVE)
    view->frame.flags = GST_VIDEO_FRAME_FLAG_INTERLACED;
  if (!is_plain(frame, info)) {
    if (!*copy || gst_buffer_get_size(*copy) < size) {
      gst_clear_buffer(copy);
      if (!(*copy = gst_clcsc_buffer_new(allocator, size, error)))
        return FALSE;
      gst_buffer_memset(*copy, 0, 0, size);
    }
    if (!gst_buffer_map(*copy, &view->copy, GST_MAP_READWRITE))
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "A copy of the frame cannot be mapped");
    view->copy_buffer = *copy;
  }
  for (gint i = 0; i < frame->n_planes; i++) {
    view->frame.data[i] = view->copy_buffer ? view->copy.data + info->offset[i] : frame->planes[i].data;
    view->frame.info.stride[i] = view->copy_buffer ? info->stride[i] : frame->planes[i].stride;
  }
  return TRUE;
}

static void copy_view(const View *view, const GstClcscFrame *frame, gboolean to_frame)
{
  for (gint i = 0; view->copy_buffer && i < frame->n_planes; i++) {
    const GstClcscPlane *plane = &frame->planes[i];
    for (gssize y = 0; y < plane->rows; y++) {
      guint8 *real = plane->data + y * plane->stride,
             *copy = (guint8 *)view->frame.data[i] + y * view->frame.info.stride[i];
      memcpy(to_frame ? real : copy, to_frame ? copy : real, plane->row_bytes);
    }
  }
}

static void close_view(View *view)
{
  if (view->copy_buffer)
    gst_buffer_unmap(view->copy_buffer, &view->copy);
}

/* Two fields can have one chroma row more than a progressive frame. */
static void repeat_last_rows(const GstClcscFrame *frame, const GstVideoInfo *info)
{
  for (gint i = 0; i < frame->n_planes; i++) {
    const GstClcscPlane *plane = &frame->planes[i];
    for (gssize y = gst_clcsc_divide_up(info->height, gst_clcsc_format_plane_factor(info->finfo, i)); y < plane->rows;
         y++)
      memcpy(plane->data + y * plane->stride, plane->data + (y - 1) * plane->stride, plane->row_bytes);
  }
}

/* Packing a palette format writes only the indices. */
static void write_palette(const GstClcscFrame *frame, const GstVideoInfo *info)
{
  gsize size;
  gconstpointer palette = gst_video_format_get_palette(GST_VIDEO_INFO_FORMAT(info), &size);

  if (palette)
    memcpy(frame->planes[1].data, palette, MIN(size, frame->planes[1].row_bytes));
}

static gboolean convert(GstClcscBackend *backend, GstClcscJob *job, GError **error)
{
  Backend *self = (Backend *)backend;
  const GstClcscFrame *in = &job->in, *out = &job->out;
  View from = {0}, to = {0};
  gboolean ready = prepare_converter(self, &job->geometry, job->options, error) &&
                   open_view(&from, in, &self->read_info, backend->allocator, &self->in_copy, error) &&
                   open_view(&to, out, self->out, backend->allocator, &self->out_copy, error);

  if (ready) {
    if (self->ignores_fields)
      from.frame.flags = to.frame.flags = GST_VIDEO_FRAME_FLAG_NONE;
    copy_view(&from, in, FALSE);
    gst_video_converter_frame(self->converter, &from.frame, &to.frame);
    copy_view(&to, out, TRUE);
    if (self->ignores_fields)
      repeat_last_rows(out, self->out);
    write_palette(out, self->out);
  }
  close_view(&to);
  close_view(&from);
  return ready;
}

static gboolean prepare(GstClcscBackend *backend, const GstClcscPlan *plan, GError **error)
{
  ((Backend *)backend)->in = &plan->in_info;
  ((Backend *)backend)->out = &plan->out_info;
  return TRUE;
}

static void reset(GstClcscBackend *backend)
{
  Backend *self = (Backend *)backend;

  g_clear_pointer(&self->converter, gst_video_converter_free);
  gst_clear_buffer(&self->in_copy);
  gst_clear_buffer(&self->out_copy);
}

static void free_backend(GstClcscBackend *backend)
{
  gst_object_unref(backend->allocator);
  g_free(backend);
}

GstClcscBackend *gst_clcsc_video_converter_backend_new(GstAllocator *allocator)
{
  Backend self = {{prepare, .submit = convert, .reset = reset, .free = free_backend, .name = "fallback",
                   .allocator = gst_object_ref(allocator)}};

  return g_memdup2(&self, sizeof self);
}
