/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The self-test, on kernels that have been altered as a bad compiler might alter them. */
#include "suites.h"

#include "kernels/io/arguments.h"
#include "opencl/program/prelude.h"
#include "opencl/self-test.h"

extern const char gst_clcsc_kernel_source[];

/* A build takes seconds, so one program has all the faults. Arguments that its plan has no use for choose one. */
enum { NO_FAULT, WRONG_ROW, WRONG_COLUMN, WRONG_PLANE };
enum { IN_CONVERT, IN_TURN, IN_FLOAT_PLANES, IN_SCALER /* plus a Scaling */ };

static const char fault_macros[] =
    "enum { NO_FAULT, WRONG_ROW, WRONG_COLUMN, WRONG_PLANE };\n"
    "enum { IN_CONVERT, IN_TURN, IN_FLOAT_PLANES, IN_SCALER };\n"
    "#define HAS(fault, place) (a->fixed.rows[0].at[0] == (fault) && a->fixed.rows[0].at[1] == (place))\n"
    "#define IN_READ (a->horizontal_filters[0].at[0].taps ? IN_SCALER + a->scaling : IN_CONVERT)\n";

static const char *const faults[][2] = {
    {"y * a->in[plane].stride", "(HAS(WRONG_ROW, IN_READ) ? 0 : y) * a->in[plane].stride"},
    {"(a, access, row, c, block, ", "(a, access, row, c, HAS(WRONG_COLUMN, IN_READ) ? min(block, 1) : block, "},
    {"c, 0, tables[filter->firsts + x]", "c, 0, tables[filter->firsts + (HAS(WRONG_COLUMN, IN_READ) ? 0 : x)]"},
    {"return planes->in[plane]", "return planes->in[HAS(WRONG_PLANE, IN_READ) ? min(plane, 1) : plane]"},
    {": y) * from.stride", ": HAS(WRONG_ROW, IN_TURN) ? 0 : y) * from.stride"},
    {"TILE_SIDE(plane) - x : x", "TILE_SIDE(plane) - x : HAS(WRONG_COLUMN, IN_TURN) ? 0 : x"},
    {"in[TURN_KEEPS_GROUPS ?", "in[HAS(WRONG_PLANE, IN_TURN) ? min(plane, 1) : TURN_KEEPS_GROUPS ?"},
    {"tables[filter->firsts + y])", "tables[filter->firsts + (HAS(WRONG_ROW, IN_FLOAT_PLANES) ? 0 : y)])"},
    {"(firsts + t, from.columns - 1)", "(firsts + t, HAS(WRONG_COLUMN, IN_FLOAT_PLANES) ? 0 : from.columns - 1)"},
    {"buffer, from, c, y)", "buffer, from, HAS(WRONG_PLANE, IN_FLOAT_PLANES) ? 0 : c, y)"},
};

/* OpenCL lets a division be 2.5 units in the last place off, and a root 3. These are up to 224 off, as if at
 * random, so that a few frames show what would otherwise be rare. */
#define OFF(x) "(1.0F + LANES(TO_FLOAT)(LANES(BITS_OF)(" x ") & 7) * 0x1p-18F) * "

static const char *const roundings[][2] = {
    {"above / ", OFF("above") "above / "},
    {"sqrt(u2)", OFF("u2") "sqrt(u2)"},
    {"(mantissa - 1.0F) / ", OFF("mantissa") "(mantissa - 1.0F) / "},
};

static GstClcscPlan plan_for(const char *in_format, const char *out_format, GstClcscOptions options)
{
  g_autoptr(GstCaps) in_caps = make_caps(in_format, 64, 64, NULL), out_caps = make_caps(out_format, 64, 64, NULL);
  GstVideoInfo in = info_of(in_caps), out = info_of(out_caps);
  GstClcscPlan plan;

  options.chroma_resampler = GST_VIDEO_RESAMPLER_METHOD_LINEAR;
  options.alpha_value = options.sharpness = 1;
  options.sdr_white = GST_CLCSC_SDR_WHITE;
  gst_clcsc_plan_init(&plan, &in, &out, &options);
  return plan;
}

static GstClcscContext *open_device(void)
{
  gst_clcsc_driver_init_debug();
  GstClcscContext *context = gst_clcsc_context_open(&(GstClcscChoice){0}, NULL);

  fail_unless(context);
  return context;
}

static cl_program build_altered(GstClcscContext *context, const GstClcscPlan *plan, const char *const (*changes)[2],
                                gsize count)
{
  g_autofree char *prelude = gst_clcsc_prelude_new(plan, context->quirks.work_item);
  g_autoptr(GString) kernels = g_string_new(gst_clcsc_kernel_source);

  for (gsize i = 0; i < count; i++)
    fail_unless(g_string_replace(kernels, changes[i][0], changes[i][1], 0) > 0, "no kernel has \"%s\"", changes[i][0]);
  cl_program program =
      clCreateProgramWithSource(context->handle, 3, (const char *[]){fault_macros, prelude, kernels->str}, NULL, NULL);
  fail_unless(program);
  fail_unless_equals_int(clBuildProgram(program, 1, &context->device->id, "-cl-std=CL1.2 -w", NULL, NULL), CL_SUCCESS);
  return program;
}

static gboolean passes(GstClcscContext *context, cl_program program, GstClcscPlan plan, gint fault, gint place)
{
  GstClcscStage *stage = (GstClcscStage *)gst_clcsc_plan_find(&plan, GST_CLCSC_STAGE_MATRIX);
  g_autoptr(GError) error = NULL;

  fail_if(stage->matrix.fixed_point);
  stage->matrix.fixed.rows[0] = (IntRow){{fault, place}};
  gboolean passed = gst_clcsc_self_test(context, program, &plan, &error);
  fail_unless(passed || strstr(error->message, "wrong result"), "%s", passed ? "" : error->message);
  return passed;
}

static const struct {
  const char *in;
  GstClcscOptions options;
  gint n_places, places[4];
} programs[] = {
    {"Y444", {0}, 1, {IN_CONVERT}},
    {"Y444", {.direction = GST_VIDEO_ORIENTATION_UL_LR}, 2, {IN_TURN, IN_CONVERT}},
    {"Y444",
     {.resizes = TRUE},
     4,
     {IN_CONVERT, IN_SCALER + SCALING_IN_ONE_KERNEL, IN_SCALER + SCALING_THROUGH_SCRATCH,
      IN_SCALER + SCALING_HORIZONTAL_FIRST}},
    {"Y444/bt2020", {.resizes = TRUE}, 2, {IN_FLOAT_PLANES, IN_SCALER + SCALING_IN_ONE_KERNEL}},
};

GST_START_TEST(a_kernel_that_reads_the_wrong_row_column_or_plane_is_found_out)
{
  GstClcscContext *context = open_device();
  GstClcscPlan plan = plan_for(programs[__i__].in, "RGBP/sRGB", programs[__i__].options);
  cl_program program = build_altered(context, &plan, faults, G_N_ELEMENTS(faults));

  fail_unless(passes(context, program, plan, NO_FAULT, 0));
  for (gint i = 0; i < programs[__i__].n_places; i++) {
    gint place = programs[__i__].places[i];
    if (place == IN_SCALER + SCALING_THROUGH_SCRATCH && context->quirks.work_item == GST_CLCSC_WORK_ITEM_ROW)
      continue;
    for (gint fault = WRONG_ROW; fault <= WRONG_PLANE; fault++)
      fail_if(passes(context, program, plan, fault, place), "fault %d passes in place %d", fault, place);
  }
  clReleaseProgram(program);
  gst_clcsc_context_unref(context);
}
GST_END_TEST

/* Matrices are arguments, so one program serves them all. Some put a colour of the noise at the edge of the gamut. */
GST_START_TEST(a_device_that_rounds_in_its_own_way_passes)
{
  GstClcscContext *context = open_device();
  GstClcscPlan plan = plan_for("Y444_16LE/bt2100-pq", "RGBA64_LE/sRGB", (GstClcscOptions){0});
  cl_program program = build_altered(context, &plan, roundings, G_N_ELEMENTS(roundings));

  for (gint matrix = GST_VIDEO_COLOR_MATRIX_FCC; matrix <= GST_VIDEO_COLOR_MATRIX_BT2020; matrix++) {
    for (gint gamut = GST_VIDEO_COLOR_PRIMARIES_BT709; gamut <= GST_VIDEO_COLOR_PRIMARIES_EBU3213; gamut++) {
      g_autofree char *in = g_strdup_printf("Y444_16LE/2:%d:%d:%d", matrix, GST_VIDEO_TRANSFER_SMPTE2084, gamut);
      fail_unless(passes(context, program, plan_for(in, "RGBA64_LE/sRGB", (GstClcscOptions){0}), NO_FAULT, 0), "%s",
                  in);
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
