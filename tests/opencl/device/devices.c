/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Choosing a device, and having none. */
#include "suites.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define SHORT_PIPELINE                                                                                                 \
  "gst-launch-1.0 -m videotestsrc num-buffers=2 ! video/x-raw,format=BGRx ! clcsc ! video/x-raw,format=NV12 ! "        \
  "fakesink"

static const Pose machine[] = {
    {"Hollow", NULL, 0, FALSE},
    {"Processor Works", "Eight Cores", CL_DEVICE_TYPE_CPU, TRUE},
    {"Processor Works", "Built-in Graphics", CL_DEVICE_TYPE_GPU, TRUE},
    {"Boards", "Logic Array", CL_DEVICE_TYPE_ACCELERATOR, FALSE},
    {"Cards Inc", "Big Card", CL_DEVICE_TYPE_GPU, FALSE},
    {"Cards Inc", "Big Card", CL_DEVICE_TYPE_GPU, FALSE},
};

static const struct {
  const char *properties, *variable, *value;
  int chosen;
} choices[] = {
    {"", NULL, NULL, 4},
    {"device-index=1", NULL, NULL, 5},
    {"device-index=2", NULL, NULL, 2},
    {"device-index=3", NULL, NULL, 3},
    {"device-type=CPU", NULL, NULL, 1},
    {"device-type=\" Accelerator \"", NULL, NULL, 3},
    {"device-type=GPU platform=\" processor WORKS \"", NULL, NULL, 2},
    {"device-name=\"big card\" device-index=1", NULL, NULL, 5},
    {"", "GST_CLCSC_DEVICE_TYPE", " Cpu ", 1},
    {"", "GST_CLCSC_DEVICE_TYPE", "", 4},
    {"device-type=auto", "GST_CLCSC_DEVICE_TYPE", "cpu", 4},
    {"", "GST_CLCSC_PLATFORM", "boards\t", 3},
    {"platform=cards", "GST_CLCSC_PLATFORM", "boards", 4},
    {"", "GST_CLCSC_DEVICE_NAME", "EIGHT", 1},
    {"", "GST_CLCSC_DEVICE_INDEX", " 1 ", 5},
    {"device-index=0", "GST_CLCSC_DEVICE_INDEX", "1", 4},
};

GST_START_TEST(properties_and_the_environment_choose_the_device)
{
  faulty_pose(machine, G_N_ELEMENTS(machine));
  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++) {
    g_autofree char *launch = g_strconcat("clcsc ", choices[i].properties, NULL);
    /* Only the choice matters, so nothing is compiled. */
    faulty_set((Faults){.function = "clCreateProgramWithSource", .fail_at = 1});
    if (choices[i].variable)
      g_setenv(choices[i].variable, choices[i].value, TRUE);
    Rig *rig = rig_start_small(launch);
    fail_unless(faulty_opened_pose() == &machine[choices[i].chosen], "choice %zu, %s, went wrong", i, launch);
    fail_unless(element_says(rig->element, "device", machine[choices[i].chosen].name));
    fail_unless(element_says(rig->element, "platform", machine[choices[i].chosen].platform));
    rig_free(rig);
    if (choices[i].variable)
      g_unsetenv(choices[i].variable);
  }
}
GST_END_TEST

static void expect_refusal(const char *launch, const char *text)
{
  g_autoptr(Rig) rig = rig_start_small(launch);

  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 0)), GST_FLOW_NOT_NEGOTIATED);
  rig_expect_error(rig, text);
}

GST_START_TEST(a_choice_that_matches_nothing_is_an_error_that_lists_the_devices)
{
  faulty_pose(machine, G_N_ELEMENTS(machine));
  expect_refusal("clcsc device-name=\"-DX=1 %s\"",
                 "device-name=\"-DX=1 %s\". Found: gpu \"Big Card\" on platform \"Cards Inc\"");
  expect_refusal("clcsc device-type=cpu device-index=1", "platform \"Hollow\", which has no devices");
  faulty_pose(machine, 1);
  expect_refusal("clcsc device-type=gpu", "pocl-opencl-icd");
}
GST_END_TEST

GST_START_TEST(rusticl_without_devices_is_explained)
{
  static const Pose mesa[] = {{"rusticl"}, {"Processor Works", "Eight Cores", CL_DEVICE_TYPE_CPU, TRUE}};

  faulty_pose(mesa, 1);
  expect_refusal(KERNELS, "RUSTICL_ENABLE=radeonsi, which needs Mesa 23.1 or later. Or install your GPU's OpenCL "
                          "driver (on Debian nvidia-opencl-icd or intel-opencl-icd), or pocl-opencl-icd");
  faulty_pose(mesa, 2);
  expect_refusal("clcsc device-type=gpu", "RUSTICL_ENABLE=radeonsi");
}
GST_END_TEST

GST_START_TEST(a_wrong_variable_is_named)
{
  static const char *const settings[][2] = {{"GST_CLCSC_DEVICE_TYPE", "graphics"}, {"GST_CLCSC_DEVICE_INDEX", "-1"},
                                            {"GST_CLCSC_DEVICE_INDEX", "1st"},     {"GST_CLCSC_TIMEOUT_MS", "0"},
                                            {"GST_CLCSC_PINNED_LIMIT_MB", "2G"},   {"GST_CLCSC_PROFILE", "fast"}};

  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++) {
    g_autofree char *text = g_strdup_printf("%s is \"%s\"", settings[i][0], settings[i][1]);
    g_setenv(settings[i][0], settings[i][1], TRUE);
    expect_refusal("clcsc", text);
    g_unsetenv(settings[i][0]);
  }
}
GST_END_TEST

GST_START_TEST(with_no_device_the_fallback_warns_once)
{
  faulty_pose(machine, 1);
  g_autoptr(Rig) rig = rig_start_small("clcsc");

  for (guint i = 0; i < 4; i++) {
    rig_set_caps(rig, make_caps("BGRx", 64 + (int)i, 16, NULL), make_caps("NV12", 64 + (int)i, 16, NULL));
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, i));
    fail_unless(rig_is_frame(rig, output, i));
  }
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "pocl-opencl-icd");
  fail_unless(element_says(rig->element, "backend", "fallback") && rig_messages(rig, GST_MESSAGE_ELEMENT) == 1);
  expect_refusal(KERNELS, "pocl-opencl-icd");
}
GST_END_TEST

static void expect_output(const char *command, const char *const *settings, gboolean success, const char *text)
{
  gboolean succeeded;
  g_autofree char *output = run_command(command, settings, &succeeded);

  fail_unless(succeeded == success && strstr(output, text), "%s did not print \"%s\":\n%.1500s", command, text, output);
}

GST_START_TEST(a_driver_that_is_installed_later_works_with_the_same_registry)
{
  g_autofree char *no_driver = g_strconcat("OCL_ICD_VENDORS=", scratch_folder(), NULL);
  g_autofree char *registry = g_strconcat("GST_REGISTRY=", scratch_folder(), "/registry", NULL);
  const char *const without[] = {no_driver, registry, NULL}, *const *with = without + 1;

  expect_output("gst-inspect-1.0 clcsc", without, TRUE, "max-in-flight");
  expect_output(SHORT_PIPELINE, without, TRUE, "pocl-opencl-icd");
  expect_output("clcsc-devices", without, FALSE, "pocl-opencl-icd");
  expect_output(SHORT_PIPELINE, with, TRUE, "backend=(string)opencl");
  expect_output("clcsc-devices", with, TRUE, "* ");
}
GST_END_TEST

GST_START_TEST(a_driver_that_aborts_on_loading_does_not_break_the_registry)
{
  g_autofree char *driver = g_strconcat("OCL_ICD_VENDORS=", g_getenv("CLCSC_ABORTING_DRIVER"), NULL);
  g_autofree char *registry = g_strconcat("GST_REGISTRY=", scratch_folder(), "/registry", NULL);
  const char *const settings[] = {driver, registry, NULL};

  expect_output("gst-inspect-1.0 clcscscale", settings, TRUE, "border-color");
  expect_output("gst-launch-1.0 videotestsrc num-buffers=2 ! clcsc ! fakesink", settings, TRUE, "EOS");
  expect_output("clcsc-devices", settings, FALSE, "");
}
GST_END_TEST

GST_START_TEST(a_frame_beyond_the_allocation_limit_falls_back_until_the_size_changes)
{
  static const Pose small[] = {{"Cards Inc", "Small Card", CL_DEVICE_TYPE_GPU, FALSE, .max_allocation = 100000}};

  faulty_pose(small, G_N_ELEMENTS(small));
  g_autoptr(Rig) rig = rig_start("clcsc", "BGRx", "NV12", 200, 200);
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 0));
  fail_unless(rig_is_frame(rig, output, 0));
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "(CL_DEVICE_MAX_MEM_ALLOC_SIZE) is 100000");

  rig_set_caps(rig, make_caps("BGRx", 64, 16, NULL), make_caps("NV12", 64, 16, NULL));
  rig_push_frames(rig, 1, 1);
  rig_expect_frames(rig, 1, 1);
  fail_unless_equals_uint64(rig_messages(rig, GST_MESSAGE_ELEMENT), 2);
}
GST_END_TEST

/* Under a cap on memory that one such frame would pass. A sanitizer cannot live with one. */
GST_START_TEST(a_huge_frame_is_refused_at_once)
{
  static const Pose card[] = {{"Cards Inc", "Card", CL_DEVICE_TYPE_GPU, FALSE, .max_allocation = 1 << 30}};
  const struct rlimit cap = {(rlim_t)2 << 30, (rlim_t)2 << 30};
  gboolean capped = !g_getenv("CLCSC_TEST_SANITIZED");

  faulty_pose(card, G_N_ELEMENTS(card));
  fail_unless(!capped || setrlimit(RLIMIT_DATA, &cap) == 0);
  g_autoptr(Rig) strict = rig_start(KERNELS, "GRAY8", "BGRx", 32000, 30000);
  rig_expect_complaint(strict, GST_MESSAGE_ERROR, "CL_DEVICE_MAX_MEM_ALLOC_SIZE");
  if (!capped)
    return;

  g_autoptr(Rig) lenient = rig_start("clcsc", "GRAY8", "BGRx", 32000, 30000);
  fail_unless_equals_int(gst_harness_push(lenient->harness, gst_buffer_new()), GST_FLOW_ERROR);
  rig_expect_error(lenient, "no memory for a frame");
}
GST_END_TEST

GST_START_TEST(a_forked_child_falls_back)
{
  g_autoptr(Rig) parent = rig_start_small(KERNELS " max-in-flight=1");
  int status = 0;

  rig_push_frames(parent, 0, 1);
  rig_expect_frames(parent, 0, 1);
  pid_t child = fork();
  if (child == 0) {
    guint calls = faulty_calls(NULL);
    Rig *rig = rig_start_small("clcsc max-in-flight=1");
    GstBuffer *output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 1));
    _exit(
        !(rig_is_frame(rig, output, 1) && rig_messages(rig, GST_MESSAGE_WARNING) == 1 && faulty_calls(NULL) == calls));
  }
  fail_unless(waitpid(child, &status, 0) == child && status == 0);
}
GST_END_TEST

void add_devices_tests(TCase *tests)
{
  tcase_add_test(tests, properties_and_the_environment_choose_the_device);
  tcase_add_test(tests, a_choice_that_matches_nothing_is_an_error_that_lists_the_devices);
  tcase_add_test(tests, rusticl_without_devices_is_explained);
  tcase_add_test(tests, a_wrong_variable_is_named);
  tcase_add_test(tests, with_no_device_the_fallback_warns_once);
  tcase_add_test(tests, a_driver_that_is_installed_later_works_with_the_same_registry);
  tcase_add_test(tests, a_driver_that_aborts_on_loading_does_not_break_the_registry);
  tcase_add_test(tests, a_frame_beyond_the_allocation_limit_falls_back_until_the_size_changes);
  tcase_add_test(tests, a_huge_frame_is_refused_at_once);
  tcase_add_test(tests, a_forked_child_falls_back);
}
