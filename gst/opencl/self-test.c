/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "self-test.h"

#include "converter.h"
#include "plan/pixel.h"
#include <math.h>

typedef struct {
  gint in_width, in_height, out_width, out_height;
} Sizes;

/* These reach every kernel, so a driver that compiles each at its first launch has none left to compile. */
static const Sizes trials[] = {
    {211, 5, 211, 5}, /* wide enough for the vectors of any block, and odd for the edges */
    {211, 5, 197, 4}, /* the usual scaler */
    {211, 1, 3, 21},  /* the horizontal filter comes first */
    {8400, 1, 4, 1},  /* a GPU's tile does not fit local memory */
    {9, 3, 20, 7},    /* R'G'B' stages, if there are any, come before the scaling */
};

/* Rounding or dither, and the slack that gamma is allowed at 16 bits. */
#define TOLERANCE(max) (1.1 + (max) / 1024.0)

typedef struct {
  GstClcscPlan plan;
  GstClcscConverter *converter;
  GstClcscJob job;
} Trial;

static gboolean map_new_frame(GstClcscFrame *frame, GstClcscAllocator *allocator, const GstVideoInfo *info,
                              const GstClcscLayout *layout, GError **error)
{
  g_autoptr(GstBuffer) buffer = gst_clcsc_buffer_new(GST_ALLOCATOR(allocator), info->size, error);
  GstClcscFrameNeeds needs = {info, layout, info->width, info->height, GST_CLCSC_SCAN_PROGRESSIVE};

  if (!buffer)
    return FALSE;
  gst_buffer_memset(buffer, 0, 0, info->size);
  return gst_clcsc_frame_map(frame, buffer, &needs, GST_MAP_READWRITE, error);
}

static gdouble max_code(const GstClcscLayout *layout, gint c)
{
  return (1 << layout->components[c].depth) - 1;
}

static void paint(const Trial *trial, gint c, guint value)
{
  const GstClcscLayout *layout = &trial->plan.stored;
  const GstClcscPlane *plane = &trial->job.in.planes[layout->components[c].plane];

  for (gssize y = 0; y < plane->rows; y++)
    for (gint x = 0; x < gst_clcsc_divide_up(trial->plan.in_info.width, layout->components[c].factor_x); x++)
      gst_clcsc_layout_write(layout, plane->data + y * plane->stride, c, x, value);
}

static gboolean shows(const Trial *trial, gint c, gdouble value)
{
  const GstClcscLayout *layout = &trial->plan.out;
  const GstClcscPlane *plane = &trial->job.out.planes[layout->components[c].plane];
  gdouble max = max_code(layout, c), expected = CLAMP(value, 0, max);

  for (gssize y = 0; y < plane->rows; y++)
    for (gint x = 0; x < gst_clcsc_divide_up(trial->plan.out_info.width, layout->components[c].factor_x); x++)
      if (fabs(gst_clcsc_layout_read(layout, plane->data + y * plane->stride, c, x) - expected) > TOLERANCE(max))
        return FALSE;
  return TRUE;
}

static gboolean converts_colour(Trial *trial, const gdouble shares[4], GError **error)
{
  const GstClcscPlan *plan = &trial->plan;
  gfloat values[4] = {0};

  for (gint c = 0; c < plan->in.n_components; c++) {
    values[c] = (gfloat)floor(shares[c] * max_code(&plan->in, c));
    paint(trial, c, (guint)values[c]);
  }
  gst_clcsc_convert_pixel(plan, values);

  if (!gst_clcsc_converter_submit(trial->converter, &trial->job, error) ||
      !gst_clcsc_converter_wait(trial->converter, &trial->job, error))
    return FALSE;
  for (gint c = 0; c < plan->out.n_components; c++)
    if (!shows(trial, c, values[c]))
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "it gave a wrong result in the self-test");
  return TRUE;
}

/* The sizes are those after the turn. */
static GstClcscGeometry geometry_for(const Turn *turn, Sizes sizes)
{
  /* Mirrored at an odd size, the first trial would go through the scaler too. */
  if (gst_clcsc_turn_moves(turn) && sizes.in_width == sizes.out_width)
    sizes = (Sizes){212, 8, 212, 8};
  GstClcscGeometry geometry = {
      {0, 0, sizes.in_width, sizes.in_height}, {0, 0, sizes.out_width, sizes.out_height}, *turn};
  geometry.source = gst_clcsc_geometry_turned_source(&geometry);
  return geometry;
}

/* The second colour goes through the same memory, which shows a driver that works on a stale copy. */
static gboolean run_trial(GstClcscContext *context, cl_program program, const GstClcscPlan *plan, Sizes sizes,
                          GError **error)
{
  static const gdouble colours[][4] = {{0.7, 0.4, 0.6, 0.9}, {0.3, 0.55, 0.45, 0.4}};
  g_autoptr(GstClcscAllocator) allocator = gst_clcsc_allocator_new();
  Trial trial = {*plan, .job.geometry = geometry_for(&plan->turn, sizes)};
  const GstVideoRectangle *source = &trial.job.geometry.source, *target = &trial.job.geometry.target;

  gst_clcsc_video_info_resize(&trial.plan.in_info, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE, source->w, source->h);
  gst_clcsc_video_info_resize(&trial.plan.out_info, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE, target->w, target->h);
  /* Extreme filter settings would amplify rounding errors. */
  for (gint i = 0; i < plan->stages.count; i++)
    if (plan->stages.at[i].type == GST_CLCSC_STAGE_SCALE)
      trial.plan.stages.at[i].scale.method = GST_CLCSC_METHOD_BILINEAR;
  trial.converter = gst_clcsc_converter_new(context, program, &trial.plan, allocator, NULL, error);
  gboolean passed = trial.converter &&
                    map_new_frame(&trial.job.in, allocator, &trial.plan.in_info, &plan->stored, error) &&
                    map_new_frame(&trial.job.out, allocator, &trial.plan.out_info, &plan->out, error) &&
                    converts_colour(&trial, colours[0], error) && converts_colour(&trial, colours[1], error);
  g_clear_pointer(&trial.converter, gst_clcsc_converter_free);
  gst_clcsc_frame_unmap(&trial.job.in);
  gst_clcsc_frame_unmap(&trial.job.out);
  return passed;
}

gboolean gst_clcsc_self_test(GstClcscContext *context, cl_program program, const GstClcscPlan *plan, GError **error)
{
  gsize scaled = G_N_ELEMENTS(trials) - !gst_clcsc_plan_has_rgb_stages(plan);

  for (gsize i = 0; i < (gst_clcsc_plan_find(plan, GST_CLCSC_STAGE_SCALE) ? scaled : 1); i++)
    if (!run_trial(context, program, plan, trials[i], error))
      return FALSE;
  return TRUE;
}
