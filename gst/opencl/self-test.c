/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "self-test.h"

#include "converter.h"
#include "cpu/backend.h"

typedef struct {
  gint in_width, in_height, out_width, out_height;
} Sizes;

/* These reach every kernel, so a driver that compiles each at its first launch has none left to compile. */
static const Sizes trials[] = {
    {211, 11, 211, 11}, /* wide enough for the vectors of any block, and odd for the edges */
    {211, 11, 97, 9},   /* the usual scaler */
    {61, 5, 4, 35},     /* the horizontal filter comes first */
    {211, 5, 6, 5},     /* the filter is too long for a GPU's tile */
    {9, 5, 20, 7},      /* R'G'B' stages, if there are any, come before the scaling */
};

/* A device that rounds in its own way may land on the next code value, or on one further off at a great depth. */
#define TOLERANCE(depth) (1 + (1 << (depth)) / 2048)

typedef struct {
  GstClcscPlan plan;
  GstClcscConverter *converter;
  GstClcscBackend *in_c;
  GstClcscJob job;
  GstClcscFrame expected;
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

/* Sample by sample, so that the padding stays zero. */
static void paint_noise(const Trial *trial, gint c, GRand *random)
{
  const GstClcscLayout *layout = &trial->plan.stored;
  const GstClcscComponent *component = &layout->components[c];
  const GstClcscPlane *plane = &trial->job.in.planes[component->plane];
  gint columns = gst_clcsc_divide_up(trial->plan.in_info.width, component->factor_x);

  for (gssize y = 0; y < plane->rows; y++)
    for (gint x = 0; x < columns; x++)
      gst_clcsc_layout_write(layout, plane->data + y * plane->stride, c, x,
                             g_rand_int(random) >> (32 - component->depth));
}

static gboolean is_as_expected(const Trial *trial, gint c)
{
  const GstClcscLayout *layout = &trial->plan.out;
  const GstClcscComponent *component = &layout->components[c];
  const GstClcscPlane *plane = &trial->job.out.planes[component->plane];
  gint columns = gst_clcsc_divide_up(trial->plan.out_info.width, component->factor_x);

  for (gssize y = 0; y < plane->rows; y++) {
    const guint8 *got = plane->data + y * plane->stride,
                 *expected = trial->expected.planes[component->plane].data + y * plane->stride;
    if (memcmp(got, expected, plane->row_bytes) == 0)
      continue;
    for (gint x = 0; x < columns; x++)
      if (abs((gint)gst_clcsc_layout_read(layout, got, c, x) - (gint)gst_clcsc_layout_read(layout, expected, c, x)) >
          TOLERANCE(component->depth))
        return FALSE;
  }
  return TRUE;
}

static gboolean converts_noise(Trial *trial, GRand *random, GError **error)
{
  GstClcscOptions one_thread = {.n_threads = 1};
  GstClcscJob in_c = {
      .options = &one_thread, .geometry = trial->job.geometry, .in = trial->job.in, .out = trial->expected};

  for (gint c = 0; c < trial->plan.stored.n_components; c++)
    paint_noise(trial, c, random);
  if (!trial->in_c->submit(trial->in_c, &in_c, error) ||
      !gst_clcsc_converter_submit(trial->converter, &trial->job, error) ||
      !gst_clcsc_converter_wait(trial->converter, &trial->job, error))
    return FALSE;
  for (gint c = 0; c < trial->plan.out.n_components; c++)
    if (!is_as_expected(trial, c))
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "it gave a wrong result in the self-test");
  return TRUE;
}

/* A negative weight can leave a sum near zero. A transfer function, or a division by alpha, would then turn the last
 * bits, in which devices differ, into many code values. Weights are arguments, so the program stays the same. */
static void use_positive_weights(GstClcscStages *stages)
{
  static const Matrix mix = {{{{0.7F, 0.2F, 0.1F}}, {{0.1F, 0.7F, 0.2F}}, {{0.2F, 0.1F, 0.7F}}}};

  for (GstClcscStage *stage = stages->at; stage < stages->at + stages->count; stage++) {
    if (stage->type == GST_CLCSC_STAGE_PRIMARIES)
      stage->primaries = mix;
    if (stage->type == GST_CLCSC_STAGE_SCALE) {
      stage->scale.method = GST_CLCSC_METHOD_BILINEAR2;
      stage->scale.sharpness = 1;
    }
  }
}

/* The sizes are those after the turn. */
static GstClcscGeometry geometry_for(const Turn *turn, Sizes sizes)
{
  /* Mirrored at an odd size, the first trial would go through the scaler too. */
  if (gst_clcsc_turn_moves(turn) && sizes.in_width == sizes.out_width)
    sizes = (Sizes){212, 16, 212, 16};
  GstClcscGeometry geometry = {
      {0, 0, sizes.in_width, sizes.in_height}, {0, 0, sizes.out_width, sizes.out_height}, *turn};
  geometry.source = gst_clcsc_geometry_turned_source(&geometry);
  return geometry;
}

/* The second frame goes through the same memory, which shows a driver that works on a stale copy. */
static gboolean run_trial(GstClcscContext *context, cl_program program, const GstClcscPlan *plan, Sizes sizes,
                          GError **error)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(GstClcscAllocator) allocator = gst_clcsc_allocator_new();
  Trial trial = {*plan, .in_c = gst_clcsc_c_backend_new(gst_clcsc_loops_choose()),
                 .job.geometry = geometry_for(&plan->turn, sizes)};
  const GstVideoRectangle *source = &trial.job.geometry.source, *target = &trial.job.geometry.target;

  gst_clcsc_video_info_resize(&trial.plan.in_info, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE, source->w, source->h);
  gst_clcsc_video_info_resize(&trial.plan.out_info, GST_VIDEO_INTERLACE_MODE_PROGRESSIVE, target->w, target->h);
  use_positive_weights(&trial.plan.stages);
  trial.converter = gst_clcsc_converter_new(context, program, &trial.plan, allocator, NULL, error);
  gboolean passed = trial.converter && trial.in_c->prepare(trial.in_c, &trial.plan, error) &&
                    map_new_frame(&trial.job.in, allocator, &trial.plan.in_info, &plan->stored, error) &&
                    map_new_frame(&trial.job.out, allocator, &trial.plan.out_info, &plan->out, error) &&
                    map_new_frame(&trial.expected, allocator, &trial.plan.out_info, &plan->out, error) &&
                    converts_noise(&trial, random, error) && converts_noise(&trial, random, error);
  g_clear_pointer(&trial.converter, gst_clcsc_converter_free);
  trial.in_c->reset(trial.in_c);
  trial.in_c->free(trial.in_c);
  gst_clcsc_frame_unmap(&trial.job.in);
  gst_clcsc_frame_unmap(&trial.job.out);
  gst_clcsc_frame_unmap(&trial.expected);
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
