/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "self-test.h"

#include "converter.h"
#include "cpu/backend.h"
#include <math.h>
#include <string.h>

/* The input is wide enough for the vectors of any block, high enough for a turn's tiles, and odd for the edges. */
enum { WIDTH = 211, HEIGHT = 19, SCALED_WIDTH = 97, SCALED_HEIGHT = 13, LONG_FILTER_WIDTH = 6 };

/* The deinterlacer counts on the padding that an image between two passes has, and a transfer leaves that out. */
enum { UNPADDED_WIDTH = 256 };

typedef struct {
  GstClcscGraph *graph; /* has the one pass */
  GstClcscKernel kernel;
  GstClcscConverter *converter;
  GstClcscCpu *cpu;
  GstClcscJob job;
  GstClcscFrame expected;
} Trial;

static gdouble read_sample(const GstClcscLayout *layout, const guint8 *row, gint c, gint x)
{
  const GstClcscComponent *component = &layout->components[c];

  if (!layout->is_float)
    return gst_clcsc_layout_read(layout, row, c, x);
  return *(const gfloat *)(row + (gssize)x * layout->groups[component->plane].bytes + component->bits[0] / 8);
}

/* Sample by sample, so that the padding stays zero. */
static void paint_noise(const GstClcscFrame *frame, const GstClcscImage *image, gint c, GRand *random)
{
  const GstClcscComponent *component = &image->layout.components[c];
  const GstClcscPlane *plane = &frame->planes[component->plane];

  for (gssize y = 0; y < plane->rows; y++) {
    guint8 *row = plane->data + y * plane->stride;
    for (gint x = 0; x * component->factor_x < image->info.width; x++) {
      gdouble value = ldexp(g_rand_double(random), component->depth);
      if (image->layout.is_float)
        ((gfloat *)row)[x] = (gfloat)value;
      else
        gst_clcsc_layout_write(&image->layout, row, c, x, (guint)value);
    }
  }
}

/* A device that rounds in its own way may land on the next code value, or on one further off at a great depth. */
static gdouble tolerance(const GstClcscLayout *layout, gint c, gdouble expected)
{
  gint range = 1 << layout->components[c].depth;

  return layout->is_float ? (range + fabs(expected)) / 512 : 1 + floor(range / 2048.0);
}

static gboolean is_as_expected(const Trial *trial, const GstClcscImage *image, gint c)
{
  const GstClcscLayout *layout = &image->layout;
  const GstClcscComponent *component = &layout->components[c];
  const GstClcscPlane *plane = &trial->job.out.planes[component->plane];

  for (gssize y = 0; y < plane->rows; y++) {
    const guint8 *got = plane->data + y * plane->stride,
                 *expected = trial->expected.planes[component->plane].data + y * plane->stride;
    if (memcmp(got, expected, plane->row_bytes) == 0)
      continue;
    for (gint x = 0; x * component->factor_x < image->info.width; x++) {
      gdouble wanted = read_sample(layout, expected, c, x);
      if (!(fabs(read_sample(layout, got, c, x) - wanted) <= tolerance(layout, c, wanted)))
        return FALSE;
    }
  }
  return TRUE;
}

static gboolean converts_noise(Trial *trial, GRand *random, GError **error)
{
  const GstClcscPass *pass = trial->graph->passes.at;

  for (gint c = 0; c < pass->in.layout.n_components; c++)
    paint_noise(&trial->job.in, &pass->in, c, random);
  if (!gst_clcsc_cpu_run(trial->cpu, trial->graph, (GstClcscPassRange){0, 1}, &trial->job, &trial->job.in,
                         &trial->expected, error) ||
      !gst_clcsc_converter_submit(trial->converter, &trial->job, &trial->kernel, 1, error) ||
      !gst_clcsc_converter_wait(trial->converter, &trial->job, error))
    return FALSE;
  for (gint c = 0; c < pass->out.layout.n_components; c++)
    if (!is_as_expected(trial, &pass->out, c))
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "it gave a wrong result in the self-test");
  return TRUE;
}

/* The bits of a float16 jump where its sign changes, so its values are kept well above zero. */
static void use_positive_matrices(GstClcscOperations *operations)
{
  static const Matrix mix = {{{{0.7F, 0.2F, 0.1F}}, {{0.1F, 0.7F, 0.2F}}, {{0.2F, 0.1F, 0.7F}}}};
  static const Matrix lift = {{{{1, 0, 0, 64}}, {{0, 1, 0, 64}}, {{0, 0, 1, 64}}}};

  for (GstClcscOperation *operation = operations->at, *end = operation + operations->count; operation < end;
       operation++) {
    if (operation->type == GST_CLCSC_OP_MATRIX && operation + 1 < end &&
        gst_clcsc_operation_info(operation[1].type)->takes == GST_CLCSC_DOMAIN_LIGHT)
      operation->matrix = mix;
    if (operation->type == GST_CLCSC_OP_NORMALISE)
      operation->normalise = lift;
  }
}

/* A negative weight can leave a sum near zero. A transfer function, or a division by alpha, would then turn the last
 * bits, in which devices differ, into many code values. Weights are arguments, so the program stays the same. */
static void use_positive_weights(GstClcscPass *pass)
{
  const gint *from = pass->in.layout.chroma_factor, *to = pass->out.layout.chroma_factor;
  GstClcscScaling scaling = {.sharpness = 1,
                             .method = GST_CLCSC_METHOD_BILINEAR2,
                             .from.factor = {from[HORIZONTAL], from[VERTICAL]},
                             .to.factor = {to[HORIZONTAL], to[VERTICAL]},
                             .geometry = pass->geometry,
                             .rows = {pass->in.rows[0], pass->in.rows[1]}};

  use_positive_matrices(&pass->before);
  use_positive_matrices(&pass->after);
  pass->options.method = GST_CLCSC_METHOD_SPLINE;
  if (gst_clcsc_pass_scales(pass)) {
    gst_clcsc_pass_complete_scaling(pass, &scaling);
    pass->filters = gst_clcsc_filters_new(&scaling);
  }
}

/* The user's LUT may be gone by now, and may be so steep that last bits would show. */
static void use_own_lut(GstClcscGraph *graph, GstClcscOperations *operations)
{
  enum { SIZE = 3, FLOATS = SIZE * SIZE * SIZE * LUT_ENTRY_FLOATS };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  GstClcscLut *lut = &graph->options->lut;

  for (GstClcscOperation *operation = operations->at; operation < operations->at + operations->count; operation++) {
    if (!operation->lut)
      continue;
    if (!lut->entries)
      lut->entries = g_array_new(FALSE, FALSE, sizeof(gfloat));
    while (lut->entries->len < FLOATS)
      g_array_append_vals(lut->entries, &(gfloat){(gfloat)g_rand_double_range(random, 0.25, 1)}, 1);
    operation->lut = lut->entries;
    operation->lut_3d = (LutStage){{{1, 1, 1}}, .size = SIZE};
  }
}

/* The same pass, on a whole progressive frame of the test's size. */
static GstClcscGraph *graph_for(GstClcscPass pass, gint width, gint height)
{
  GstClcscGraph *graph = gst_clcsc_graph_new_empty(&(GstClcscOptions){.n_threads = 1, .n_threads_given = TRUE});
  Turn turn = pass.operation == GST_CLCSC_OP_TURN ? pass.geometry.turn : (Turn){0};

  pass.in.scan = pass.out.scan = GST_CLCSC_SCAN_PROGRESSIVE;
  pass.skipped[HORIZONTAL] = pass.skipped[VERTICAL] = 0;
  pass.reads_single_fields = FALSE;
  gst_clcsc_image_resize(&pass.in, MAX(WIDTH, width), HEIGHT);
  gst_clcsc_image_resize(&pass.out, turn.transposes ? height : width, turn.transposes ? width : height);
  pass.takes_objects[FALSE] = TRUE;
  pass.geometry = (GstClcscGeometry){{0, 0, WIDTH, HEIGHT}, {0, 0, pass.out.info.width, pass.out.info.height}, turn};
  use_positive_weights(&pass);
  use_own_lut(graph, &pass.before);
  use_own_lut(graph, &pass.after);
  gst_clcsc_passes_append(&graph->passes, &pass);
  return graph;
}

static gboolean new_frame(GstClcscFrame *frame, const GstClcscImage *image, GstAllocator *allocator, GError **error)
{
  if (!gst_clcsc_frame_allocate(frame, image, allocator, error))
    return FALSE;
  memset(frame->maps[0].data, 0, frame->maps[0].info.size);
  return TRUE;
}

/* One that covers the whole output, so that every sample is written. */
static gboolean add_overlay(GstClcscJob *job, const GstClcscImage *out, GstAllocator *allocator, GRand *random,
                            GError **error)
{
  GstClcscOverlayPicture *picture = gst_clcsc_overlay_picture_new();
  GstClcscImage image = *out;
  gboolean made =
      gst_clcsc_image_set_format(&image, GST_VIDEO_FORMAT_ARGB64, out->info.width, out->info.height, error) &&
      new_frame(&picture->frame, &image, allocator, error);

  for (gsize i = 0; made && i < picture->frame.maps[0].info.size / sizeof(guint16); i++)
    ((guint16 *)picture->frame.maps[0].data)[i] = (guint16)g_rand_int_range(random, OVERLAY_WHITE / 4, OVERLAY_WHITE);
  job->overlays = gst_clcsc_overlays_new();
  gst_clcsc_overlays_add(job->overlays, picture, &(GstVideoRectangle){0, 0, out->info.width, out->info.height}, 1);
  return made;
}

/* Takes `graph`. The second frame goes through the same memory, which shows a driver that works on a stale copy. */
static gboolean run_trial(GstClcscContext *context, cl_program program, GstClcscGraph *graph, gboolean long_filters,
                          GError **error)
{
  const GstClcscPass *pass = graph->passes.at;
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  Trial trial = {graph, {{long_filters}}, .cpu = gst_clcsc_cpu_new(gst_clcsc_loops_choose())};
  GstAllocator *allocator = gst_clcsc_cpu_allocator(trial.cpu);

  if (gst_clcsc_pass_scales_objects(pass)) {
    GstClcscObject object = {{{3, 1, WIDTH - 5, HEIGHT - 2}, {1, 2, SCALED_WIDTH - 3, SCALED_HEIGHT - 3}}};
    trial.job.objects = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof object), &object, 1);
  }
  trial.job.fields.known = KNOWS_ONE_FRAME;
  trial.converter = gst_clcsc_converter_new(context, GST_CLCSC_ALLOCATOR(allocator), NULL);
  gst_clcsc_kernel_arguments_update(&trial.kernel.arguments, pass, context);
  gboolean passed =
      gst_clcsc_kernel_take_program(&trial.kernel, context, program, error) &&
      (!gst_clcsc_pass_lays_overlays(pass) || add_overlay(&trial.job, &pass->out, allocator, random, error)) &&
      new_frame(&trial.job.in, &pass->in, allocator, error) &&
      new_frame(&trial.job.out, &pass->out, allocator, error) &&
      new_frame(&trial.expected, &pass->out, allocator, error) && converts_noise(&trial, random, error) &&
      converts_noise(&trial, random, error);
  gst_clcsc_converter_free(trial.converter);
  gst_clcsc_kernel_clear(&trial.kernel);
  gst_clcsc_frame_clear(&trial.job.in);
  gst_clcsc_frame_clear(&trial.job.out);
  gst_clcsc_frame_clear(&trial.expected);
  g_clear_pointer(&trial.job.objects, g_array_unref);
  g_clear_pointer(&trial.job.overlays, g_array_unref);
  gst_clcsc_cpu_free(trial.cpu);
  gst_clcsc_graph_unref(graph);
  return passed;
}

/* After this, a driver that compiles a kernel at its first launch has nothing left to compile. */
gboolean gst_clcsc_self_test(GstClcscContext *context, cl_program program, const GstClcscPass *pass,
                             const GstClcscTiling *tiling, GError **error)
{
  if (pass->operation == GST_CLCSC_OP_DEINTERLACE)
    return run_trial(context, program, graph_for(*pass, UNPADDED_WIDTH, HEIGHT), FALSE, error);
  if (!gst_clcsc_pass_scales(pass) && !gst_clcsc_pass_scales_objects(pass))
    return run_trial(context, program, graph_for(*pass, WIDTH, HEIGHT), FALSE, error);
  return run_trial(context, program, graph_for(*pass, SCALED_WIDTH, SCALED_HEIGHT), tiling->long_filters, error) &&
         (!tiling->long_filters ||
          run_trial(context, program, graph_for(*pass, LONG_FILTER_WIDTH, HEIGHT), TRUE, error));
}
