/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The self-test, on kernels that have been altered as a bad compiler might alter them. */
#include "suites.h"

#include "opencl/program/kernel-arguments.h"
#include "opencl/program/prelude.h"
#include "opencl/self-test.h"
#include "support/graph.h"

extern const char gst_clcsc_kernel_source[];

/* A build takes seconds, so one program has all the faults. An argument that its pass has no use for chooses one. */
enum { NO_FAULT, WRONG_ROW, WRONG_COLUMN, WRONG_PLANE };

static const char fault_macros[] = "enum { NO_FAULT, WRONG_ROW, WRONG_COLUMN, WRONG_PLANE };\n"
                                   "#define HAS(fault) (a->fixed.rows[0].at[0] == (fault))\n";

static const char *const faults[][2] = {
    {"y * a->in[plane].stride", "(HAS(WRONG_ROW) ? 0 : y) * a->in[plane].stride"},
    {"(a, access, row, c, block, ", "(a, access, row, c, HAS(WRONG_COLUMN) ? min(block, 1) : block, "},
    {"return planes->in[plane]", "return planes->in[HAS(WRONG_PLANE) ? min(plane, 1) : plane]"},
    /* The turn has its own way to read. */
    {": y) * from.stride", ": HAS(WRONG_ROW) ? 0 : y) * from.stride"},
    {"TILE_SIDE(plane) - x : x", "TILE_SIDE(plane) - x : HAS(WRONG_COLUMN) ? 0 : x"},
    {"planes->in[STORED_PLANE(plane)]", "planes->in[HAS(WRONG_PLANE) ? min(plane, 1) : STORED_PLANE(plane)]"},
};

/* OpenCL lets a division be 2.5 units in the last place off, and a root 3. These are up to 224 off, as if at
 * random, so that a few frames show what would otherwise be rare. */
#define OFF(x) "(1.0F + LANES(TO_FLOAT)(LANES(BITS_OF)(" x ") & 7) * 0x1p-18F) * "

static const char *const roundings[][2] = {
    {"above / ", OFF("above") "above / "},
    {"sqrt(u2)", OFF("u2") "sqrt(u2)"},
    {"(mantissa - 1.0F) / ", OFF("mantissa") "(mantissa - 1.0F) / "},
};

/* From 400x20. */
static GstClcscGraph *graph_for(const char *in_format, const char *out_format, int width, int height,
                                GstVideoOrientationMethod direction)
{
  g_autoptr(GstCaps) in_caps = make_caps(in_format, 400, 20, NULL),
                     out_caps = make_caps(out_format, width, height, NULL);
  GstVideoInfo in = info_of(in_caps), out = info_of(out_caps);

  return graph_between(
      &in, &out, &(GstClcscOptions){DEFAULT_OPTIONS, .method = GST_CLCSC_METHOD_BILINEAR2, .direction = direction});
}

static GstClcscTiling tiling_for(GstClcscContext *context, const GstClcscPass *pass)
{
  GstClcscKernelArguments arguments = {0};

  gst_clcsc_kernel_arguments_update(&arguments, pass, context);
  GstClcscTiling tiling = arguments.tiling;
  gst_clcsc_kernel_arguments_clear(&arguments);
  return tiling;
}

static GstClcscContext *open_device(void)
{
  gst_clcsc_driver_init_debug();
  GstClcscContext *context = gst_clcsc_context_open(&(GstClcscChoice){0}, NULL);

  fail_unless(context);
  return context;
}

static cl_program build_altered(GstClcscContext *context, const GstClcscPass *pass, const char *const (*changes)[2],
                                gsize count)
{
  GstClcscTiling tiling = tiling_for(context, pass);
  g_autofree char *prelude = gst_clcsc_prelude_new(pass, &tiling);
  g_autoptr(GString) kernels = g_string_new(gst_clcsc_kernel_source);

  for (gsize i = 0; i < count; i++)
    fail_unless(g_string_replace(kernels, changes[i][0], changes[i][1], 0) > 0, "no kernel has \"%s\"", changes[i][0]);
  cl_program program =
      clCreateProgramWithSource(context->handle, 3, (const char *[]){fault_macros, prelude, kernels->str}, NULL, NULL);
  fail_unless(program);
  fail_unless_equals_int(clBuildProgram(program, 1, &context->device->id, "-cl-std=CL1.2 -w", NULL, NULL), CL_SUCCESS);
  return program;
}

static gboolean passes(GstClcscContext *context, cl_program program, GstClcscPass pass, gint fault)
{
  GstClcscTiling tiling = tiling_for(context, &pass);
  g_autoptr(GError) error = NULL;

  fail_if(pass.matrix.fixed_point);
  pass.matrix.fixed.rows[0].at[0] = fault;
  pass.filters = NULL;
  gboolean passed = gst_clcsc_self_test(context, program, &pass, &tiling, &error);
  fail_unless(passed || strstr(error->message, "wrong result"), "%s", passed ? "" : error->message);
  return passed;
}

static const struct {
  const char *in;
  int width, height, pass;
  GstVideoOrientationMethod direction;
} programs[] = {
    {"Y444", 400, 20},
    {"Y444", 20, 400, .direction = GST_VIDEO_ORIENTATION_UL_LR},
    {"Y444", 200, 10},
    {"Y444", 4, 10},                     /* long filters */
    {"Y444/bt2020", 800, 40},            /* writes floats */
    {"Y444/bt2020", 800, 40, .pass = 1}, /* scales whole pixels, from floats */
};

GST_START_TEST(a_kernel_that_reads_the_wrong_row_column_or_plane_is_found_out)
{
  GstClcscContext *context = open_device();
  g_autoptr(GstClcscGraph) graph = graph_for(programs[__i__].in, "RGBP/sRGB", programs[__i__].width,
                                             programs[__i__].height, programs[__i__].direction);
  const GstClcscPass *pass = &graph->passes.at[programs[__i__].pass];
  cl_program program = build_altered(context, pass, faults, G_N_ELEMENTS(faults));

  fail_unless(passes(context, program, *pass, NO_FAULT));
  for (gint fault = WRONG_ROW; fault <= WRONG_PLANE; fault++)
    fail_if(passes(context, program, *pass, fault), "fault %d passes", fault);
  clReleaseProgram(program);
  gst_clcsc_context_unref(context);
}
GST_END_TEST

/* Matrices are arguments, so one program serves them all. Some put a colour of the noise at the edge of the gamut. */
GST_START_TEST(a_device_that_rounds_in_its_own_way_passes)
{
  GstClcscContext *context = open_device();
  g_autoptr(GstClcscGraph) graph = graph_for("Y444_16LE/bt2100-pq", "RGBA64_LE/sRGB", 400, 20, 0);
  cl_program program = build_altered(context, graph->passes.at, roundings, G_N_ELEMENTS(roundings));

  for (gint matrix = GST_VIDEO_COLOR_MATRIX_FCC; matrix <= GST_VIDEO_COLOR_MATRIX_BT2020; matrix++) {
    for (gint gamut = GST_VIDEO_COLOR_PRIMARIES_BT709; gamut <= GST_VIDEO_COLOR_PRIMARIES_EBU3213; gamut++) {
      g_autofree char *in = g_strdup_printf("Y444_16LE/2:%d:%d:%d", matrix, GST_VIDEO_TRANSFER_SMPTE2084, gamut);
      g_autoptr(GstClcscGraph) other = graph_for(in, "RGBA64_LE/sRGB", 400, 20, 0);
      /* With the output's own primaries there is one matrix fewer, and so another program. */
      if (other->passes.at[0].after.count == graph->passes.at[0].after.count)
        fail_unless(passes(context, program, other->passes.at[0], NO_FAULT), "%s", in);
    }
  }
  clReleaseProgram(program);
  gst_clcsc_context_unref(context);
}
GST_END_TEST

void add_self_test_tests(TCase *tests)
{
  tcase_add_loop_test(tests, a_kernel_that_reads_the_wrong_row_column_or_plane_is_found_out, 0, G_N_ELEMENTS(programs));
  tcase_add_test(tests, a_device_that_rounds_in_its_own_way_passes);
}
