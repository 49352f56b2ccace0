/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The source that a driver is given, as GST_CLCSC_DUMP_DIR saves it. */
#include "suites.h"

#include "opencl/device/context.h"

static GString *dumped_source(void)
{
  g_autofree char *folder = g_build_filename(scratch_folder(), "not", "there", NULL), *text = NULL;

  g_setenv("GST_CLCSC_DUMP_DIR", folder, TRUE);
  check_case(&(Case){KERNELS, "BGRx", "NV12", 70, 18});
  g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
  fail_unless(listing);
  g_autofree char *path = g_build_filename(folder, g_dir_read_name(listing), NULL);
  fail_unless(g_file_get_contents(path, &text, NULL, NULL) && !g_dir_read_name(listing));
  return g_string_new(text);
}

/* Builds with PoCL, and gives its log. NVIDIA's ignores #line. */
static gboolean builds(const char *source, char *log, gsize log_size)
{
  gst_clcsc_driver_init_debug();
  GstClcscContext *context =
      gst_clcsc_context_open(&(GstClcscChoice){TRUE, TRUE, .platform = (char *)"Portable"}, NULL);
  cl_device_id device = context->device->id;
  cl_program program = clCreateProgramWithSource(context->handle, 1, &source, NULL, NULL);
  gboolean built = clBuildProgram(program, 1, &device, "-cl-std=CL1.2 -w", NULL, NULL) == CL_SUCCESS;

  fail_unless_equals_int(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, log_size, log, NULL), CL_SUCCESS);
  clReleaseProgram(program);
  gst_clcsc_context_unref(context);
  return built;
}

GST_START_TEST(the_dump_builds_by_itself_and_an_error_names_our_file_and_line)
{
  static char log[1 << 16];
  g_autoptr(GString) source = dumped_source();
  g_autoptr(GRegex) pattern = g_regex_new("(kernels/entry/\\w+\\.cl):(\\d+):", 0, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;

  fail_unless(builds(source->str, log, sizeof log), "%s", log);
  g_string_replace(source, "get_global_id(0)", "no_such_name", 0);
  fail_if(builds(source->str, log, sizeof log));
  fail_unless(g_regex_match(pattern, log, 0, &match), "%s", log);

  g_autofree char *path = g_match_info_fetch(match, 1), *number = g_match_info_fetch(match, 2),
                  *text = read_source_file(path);
  g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
  guint64 line = 0;
  fail_unless(g_ascii_string_to_unsigned(number, 10, 1, g_strv_length(lines), &line, NULL));
  fail_unless(strstr(lines[line - 1], "get_global_id(0)"), "%s:%s is \"%s\"", path, number, lines[line - 1]);
}
GST_END_TEST

GST_START_TEST(a_device_that_lays_the_arguments_out_otherwise_builds_nothing)
{
  static char log[1 << 16];
  g_autoptr(GString) source = dumped_source();

  fail_unless(g_string_replace(source, "} PlaneArguments;", "int padding; } PlaneArguments;", 0) == 1);
  fail_if(builds(source->str, log, sizeof log));
}
GST_END_TEST

GST_START_TEST(a_dump_that_cannot_be_written_does_no_harm)
{
  g_setenv("GST_CLCSC_DUMP_DIR", "/dev/null/dump", TRUE);
  check_case(&(Case){KERNELS, "BGRx", "NV12", 70, 18});
}
GST_END_TEST

void add_source_tests(TCase *tests)
{
  tcase_add_test(tests, the_dump_builds_by_itself_and_an_error_names_our_file_and_line);
  tcase_add_test(tests, a_device_that_lays_the_arguments_out_otherwise_builds_nothing);
  tcase_add_test(tests, a_dump_that_cannot_be_written_does_no_harm);
}
