/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "video-converter.h"

#include "image/error.h"
#include "view.h"
#include <string.h>

/* The default of GstVideoResampler. */
enum { USUAL_MAX_TAPS = 128 };

struct GstClcscVideoConverter {
  GstVideoConverter *converter;
  guint threads;
  GstTaskPool *pool; /* the converter holds the reference */
  gboolean ignores_fields;
};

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

static GstStructure *describe_conversion(const GstClcscPass *pass, guint threads)
{
  const GstClcscOptions *options = &pass->options;
  const GstVideoRectangle *source = &pass->geometry.source, *target = &pass->geometry.target;
  gint fields = GST_VIDEO_INFO_INTERLACE_MODE(&pass->in.info) == GST_VIDEO_INTERLACE_MODE_ALTERNATE ? 2 : 1;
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
  SET(THREADS, G_TYPE_UINT, threads);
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

static GstClcscVideoConverter *video_converter_new(const GstClcscPass *pass, GstTaskPool *pool, guint threads,
                                                   GError **error)
{
  const GstStructure *chosen = pass->options.converter_config;
  GstStructure *config = chosen ? crop_user_config(chosen, &pass->geometry.source) : describe_conversion(pass, threads);
  GstVideoInfo in = pass->in.info, out = pass->out.info;
  GstClcscVideoConverter self = {
      .pool = pool, .threads = threads, .ignores_fields = !fit_filter_to_fields(config, &in, &out)};

  if (self.ignores_fields)
    in.interlace_mode = out.interlace_mode = GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
  self.converter = gst_video_converter_new_with_pool(&in, &out, config, pool);
  if (self.converter)
    return g_memdup2(&self, sizeof self);
  gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "GStreamer cannot convert %s to %s", GST_VIDEO_INFO_NAME(&in),
                 GST_VIDEO_INFO_NAME(&out));
  return NULL;
}

void gst_clcsc_video_converter_free(GstClcscVideoConverter *self)
{
  gst_video_converter_free(self->converter);
  g_free(self);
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

gboolean gst_clcsc_video_converter_run(GstClcscVideoConverter **kept, const GstClcscRunner *runner,
                                       const GstClcscTask *task, GError **error)
{
  const GstClcscPass *pass = task->pass;
  GstTaskPool *pool = runs_tasks(task->pool) ? task->pool : NULL;
  g_auto(GstClcscView) from = {0}, to = {0};

  if (*kept && ((*kept)->pool != pool || (*kept)->threads != task->threads))
    g_clear_pointer(kept, gst_clcsc_video_converter_free);
  if (!gst_clcsc_view_for_reading(&from, task->in, &pass->in.info, runner->allocator, error) ||
      !gst_clcsc_view_for_writing(&to, task->out, &pass->out.info, runner->allocator, error) ||
      (!*kept && !(*kept = video_converter_new(pass, pool, task->threads, error))))
    return FALSE;
  if ((*kept)->ignores_fields)
    from.frame.flags = to.frame.flags = GST_VIDEO_FRAME_FLAG_NONE;
  gst_video_converter_frame((*kept)->converter, &from.frame, &to.frame);
  gst_clcsc_view_write_back(&to, task->out);
  if ((*kept)->ignores_fields)
    repeat_last_rows(task->out, &pass->out.info);
  return TRUE;
}
