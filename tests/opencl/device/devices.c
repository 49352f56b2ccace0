/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Choosing a device, and having none. */
#include "suites.h"

#include <dlfcn.h>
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

typedef struct {
  const char *properties, *variable, *value;
  int chosen;
} Choice;

static const Choice choices[] = {
    {"", NULL, NULL, 4},
    {"device-index=1", NULL, NULL, 5},
    {"device-index=2", NULL, NULL, 2},
    {"device-index=3", NULL, NULL, 3},
    {"device-type=CPU", NULL, NULL, 1},
    {"device-type=Accelerator", NULL, NULL, 3},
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

static void expect_choice(const Pose *poses, guint count, const Choice *choice)
{
  g_autofree char *launch = g_strconcat("clcsc ", choice->properties, NULL);
  const Pose *pose = &poses[choice->chosen];

  faulty_pose(poses, count);
  /* Only the choice matters, so nothing is compiled. */
  faulty_set((Faults){.function = "clCreateProgramWithSource", .fail_at = 1});
  if (choice->variable)
    g_setenv(choice->variable, choice->value, TRUE);
  g_autoptr(Rig) rig = rig_start_small(launch);
  fail_unless(faulty_opened_pose() == pose && element_says(rig->element, "device", pose->name),
              "%s, with %s, did not choose %s", launch, choice->variable ? choice->variable : "no variable",
              pose->name);
  fail_unless(element_says(rig->element, "platform", pose->platform));
  if (choice->variable)
    g_unsetenv(choice->variable);
}

GST_START_TEST(properties_and_the_environment_choose_the_device)
{
  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
    expect_choice(machine, G_N_ELEMENTS(machine), &choices[i]);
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

#define EMBEDDED .profile = "EMBEDDED_PROFILE"

enum { OLD_COMPILER, V3D, EMULATOR, LLVMPIPE, SWIFTSHADER, OCLGRIND, POCL };

/* In the order of the list. All but the last are passed over. */
static const Pose unfit[] = {
    [OLD_COMPILER] = {"Cards Inc", "Old Card", CL_DEVICE_TYPE_GPU, FALSE, .c_version = "OpenCL C 1.1 "},
    [V3D] = {"Mesa", "V3D 7.1.7.0", CL_DEVICE_TYPE_GPU, TRUE, EMBEDDED, .extensions = "cl_khr_int64_base_atomics"},
    [EMULATOR] = {"Intel(R) FPGA Emulation Platform for OpenCL(TM)", "Intel(R) FPGA Emulation Device",
                  CL_DEVICE_TYPE_ACCELERATOR, TRUE, EMBEDDED, .extensions = "cles_khr_int64"},
    [LLVMPIPE] = {"rusticl", "llvmpipe (LLVM 15.0.6, 256 bits)", CL_DEVICE_TYPE_CPU, TRUE},
    [SWIFTSHADER] = {"clvk", "SwiftShader Device (Subzero)", CL_DEVICE_TYPE_CPU, TRUE},
    [OCLGRIND] = {"Oclgrind", "Oclgrind Simulator", CL_DEVICE_TYPE_ALL, FALSE},
    [POCL] = {"Portable Computing Language", "pthread-haswell", CL_DEVICE_TYPE_CPU, TRUE},
};

static const Choice choices_among_unfit[] = {
    {"", NULL, NULL, POCL},
    {"device-type=auto", NULL, NULL, POCL},
    {"device-type=cpu", NULL, NULL, POCL},
    {"platform=l", NULL, NULL, POCL},
    {"device-type=accelerator", NULL, NULL, EMULATOR},
    {"platform=rusticl", NULL, NULL, LLVMPIPE},
    {"device-name=simulator", NULL, NULL, OCLGRIND},
    {"", "GST_CLCSC_DEVICE_TYPE", "accelerator", EMULATOR},
    {"", "GST_CLCSC_PLATFORM", "clvk", SWIFTSHADER},
    {"", "GST_CLCSC_DEVICE_NAME", "llvmpipe", LLVMPIPE},
    {"device-index=2", NULL, NULL, EMULATOR},
    {"device-index=6", NULL, NULL, POCL},
    {"device-type=cpu device-index=0", NULL, NULL, LLVMPIPE},
    {"device-type=cpu", "GST_CLCSC_DEVICE_INDEX", "0", LLVMPIPE},
    {"device-type=cpu", "GST_CLCSC_DEVICE_INDEX", " ", POCL},
};

GST_START_TEST(a_device_that_is_passed_over_is_taken_only_if_it_is_asked_for)
{
  expect_choice(unfit, G_N_ELEMENTS(unfit), &choices_among_unfit[__i__]);
}
GST_END_TEST

/* No device may even be opened. */
static void expect_fallback(const char *launch, const char *text)
{
  g_autoptr(Rig) rig = rig_start_small(launch);
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 0));

  fail_unless(rig_is_frame(rig, output, 0));
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, text);
  fail_unless_equals_uint64(faulty_calls("clCreateContext"), 0);
}

GST_START_TEST(with_only_such_devices_the_warning_says_why_and_how_to_choose_one)
{
  static const char text[] = "\"Intel(R) FPGA Emulation Device\" on platform \"Intel(R) FPGA Emulation Platform for "
                             "OpenCL(TM)\", which is an emulator (to use it anyway, set device-name or "
                             "GST_CLCSC_DEVICE_NAME to \"Intel(R) FPGA Emulation Device\")";

  faulty_pose(unfit, POCL);
  expect_fallback("clcsc", text);
  expect_fallback("clcsc device-type=auto", "which has no 64-bit integers; ");
  expect_fallback("clcsc", "or pocl-opencl-icd");
  expect_refusal(KERNELS, text);
}
GST_END_TEST

GST_START_TEST(a_device_that_cannot_build_the_kernels_never_gets_them)
{
  static const char *const cases[][2] = {
      {"device-name=v3d", "\"V3D 7.1.7.0\" cannot build the kernels, as it has no 64-bit integers"},
      {"device-index=1", "\"V3D 7.1.7.0\" cannot build"},
      {"device-type=gpu", "\"Old Card\" cannot build the kernels, as it has a compiler older than OpenCL C 1.2"},
  };
  g_autofree char *lenient = g_strconcat("clcsc ", cases[__i__][0], NULL);
  g_autofree char *strict = g_strconcat(KERNELS " ", cases[__i__][0], NULL);

  faulty_pose(unfit, G_N_ELEMENTS(unfit));
  expect_fallback(lenient, cases[__i__][1]);
  expect_refusal(strict, cases[__i__][1]);
}
GST_END_TEST

GST_START_TEST(a_device_without_a_compiler_matches_no_choice)
{
  static const Pose board[] = {{"Boards", "Logic Array", CL_DEVICE_TYPE_ACCELERATOR, .c_version = ""}};

  faulty_pose(board, 1);
  expect_fallback("clcsc", "which has no compiler");
  expect_refusal("clcsc device-name=logic", "which has no compiler");
}
GST_END_TEST

GST_START_TEST(an_embedded_gpu_with_64_bit_integers_is_taken)
{
  static const Pose board[] = {
      {"Processor Works", "Eight Cores", CL_DEVICE_TYPE_CPU, TRUE},
      {"rusticl", "Mali-G52", CL_DEVICE_TYPE_GPU, TRUE, EMBEDDED, .extensions = "cl_khr_il_program cles_khr_int64"}};

  expect_choice(board, G_N_ELEMENTS(board), &(Choice){"", .chosen = 1});
}
GST_END_TEST

#define ROCM "AMD Accelerated Parallel Processing"

/* An APU and a card, which both report separate memory. The last card's name has an APU's in its kernel's release. */
static const char *const laptops[][4] = {
    {"rusticl", "AMD Radeon Graphics (radeonsi, renoir, LLVM 19.1.7, DRM 3.61, 6.12.9)", "NVIDIA CUDA", "RTX 3060"},
    {"rusticl", "AMD Radeon(TM) Graphics (rembrandt, LLVM 15.0.7, DRM 3.49, 6.1.0)", ROCM, "gfx1032"},
    {ROCM, "gfx90c:xnack-", ROCM, "gfx906:sramecc+:xnack-"},
    {ROCM, "gfx1103", ROCM, "gfx1102"},
    {"rusticl", "AMD Radeon 780M (radeonsi, gfx1103_r1, LLVM 19.1.1, DRM 3.61, 6.11.0)", "rusticl",
     "AMD Radeon RX 7700S (radeonsi, navi33, LLVM 19.1.1, DRM 3.61, 6.11.0-phoenix)"},
};

GST_START_TEST(a_card_comes_before_an_apu_that_reports_separate_memory)
{
  static Pose poses[3] = {{"Boards", "Logic Array", CL_DEVICE_TYPE_ACCELERATOR}};

  poses[1] = (Pose){laptops[__i__][0], laptops[__i__][1], CL_DEVICE_TYPE_GPU};
  poses[2] = (Pose){laptops[__i__][2], laptops[__i__][3], CL_DEVICE_TYPE_GPU};
  expect_choice(poses, 3, &(Choice){"", .chosen = 2});
  expect_choice(poses, 3, &(Choice){"device-index=1", .chosen = 1});
  expect_choice(poses, 2, &(Choice){"", .chosen = 1});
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

/* The plugin would find this ahead of GStreamer's. That one changes a table which other threads read without a lock. */
static guint value_tables;

void gst_value_register(const GstValueTable *table)
{
  void (*real)(const GstValueTable *) = dlsym(RTLD_NEXT, "gst_value_register");

  value_tables++;
  real(table);
}

GST_START_TEST(loading_the_plugin_registers_no_value_table)
{
  g_autoptr(Rig) rig G_GNUC_UNUSED = rig_new("clcsc device-type=cpu");

  fail_unless_equals_uint64(value_tables, 0);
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

/* The sanitizers' runs hide Mesa from the loader, so it is named. */
GST_START_TEST(llvmpipe_converts_only_if_it_is_named)
{
  const char *const named[] = {"GST_CLCSC_DEVICE_NAME=llvmpipe", "OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd",
                               "RUSTICL_ENABLE=llvmpipe", NULL};

  expect_output(SHORT_PIPELINE, named + 1, TRUE, "which is a software rasteriser (to use it anyway");
  expect_output(SHORT_PIPELINE, named + 1, TRUE, "backend=(string)fallback");
  expect_output(SHORT_PIPELINE, named, TRUE, "backend=(string)opencl");
}
GST_END_TEST

GST_START_TEST(oclgrind_is_taken_where_it_is_the_only_driver)
{
  expect_choice(&unfit[OCLGRIND], 1, &(Choice){""});
}
GST_END_TEST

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
  tcase_add_loop_test(tests, a_device_that_is_passed_over_is_taken_only_if_it_is_asked_for, 0,
                      G_N_ELEMENTS(choices_among_unfit));
  tcase_add_test(tests, with_only_such_devices_the_warning_says_why_and_how_to_choose_one);
  tcase_add_loop_test(tests, a_device_that_cannot_build_the_kernels_never_gets_them, 0, 3);
  tcase_add_test(tests, a_device_without_a_compiler_matches_no_choice);
  tcase_add_test(tests, an_embedded_gpu_with_64_bit_integers_is_taken);
  tcase_add_loop_test(tests, a_card_comes_before_an_apu_that_reports_separate_memory, 0, G_N_ELEMENTS(laptops));
  tcase_add_test(tests, rusticl_without_devices_is_explained);
  tcase_add_test(tests, loading_the_plugin_registers_no_value_table);
  tcase_add_test(tests, a_wrong_variable_is_named);
  tcase_add_test(tests, with_no_device_the_fallback_warns_once);
  tcase_add_test(tests, llvmpipe_converts_only_if_it_is_named);
  tcase_add_test(tests, oclgrind_is_taken_where_it_is_the_only_driver);
  tcase_add_test(tests, a_driver_that_is_installed_later_works_with_the_same_registry);
  tcase_add_test(tests, a_driver_that_aborts_on_loading_does_not_break_the_registry);
  tcase_add_test(tests, a_frame_beyond_the_allocation_limit_falls_back_until_the_size_changes);
  tcase_add_test(tests, a_huge_frame_is_refused_at_once);
  tcase_add_test(tests, a_forked_child_falls_back);
}
