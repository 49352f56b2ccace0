/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clcsc-devices. */
#include "suites.h"

GST_START_TEST(the_listed_properties_select_their_device)
{
  gboolean succeeded;
  g_autofree char *listing = run_command("clcsc-devices", NULL, &succeeded);
  const char *line = strstr(listing, "device-type=");
  g_autofree char *command =
      g_strdup_printf("gst-launch-1.0 -m videotestsrc num-buffers=1 ! video/x-raw,format=BGRx ! clcsc %.*s "
                      "! video/x-raw,format=NV12 ! fakesink",
                      (int)strcspn(line, "\n"), line);

  g_autofree char *output = run_command(command, NULL, &succeeded);
  fail_unless(succeeded && strstr(output, "clcsc-device, platform="), "%s", output);
}
GST_END_TEST

/* The tests' packages include Mesa's, but the sanitizers' runs hide it from the loader. */
#define ALL_DRIVERS "OCL_ICD_VENDORS=/etc/OpenCL/vendors"

/* An empty RUSTICL_ENABLE switches off even the drivers that are on by default. */
GST_START_TEST(rusticl_is_explained_when_it_has_no_devices)
{
  gboolean succeeded;
  g_autofree char *without =
      run_command("clcsc-devices", (const char *[]){ALL_DRIVERS, "RUSTICL_ENABLE=", NULL}, &succeeded);
  g_autofree char *with =
      run_command("clcsc-devices", (const char *[]){ALL_DRIVERS, "RUSTICL_ENABLE=llvmpipe", NULL}, &succeeded);

  fail_unless(strstr(without, "RUSTICL_ENABLE=radeonsi") && strstr(without, "Mesa 23.1"), "%s", without);
  fail_unless(strstr(with, "rusticl: llvmpipe") && !strstr(with, "RUSTICL_ENABLE"), "%s", with);
}
GST_END_TEST

GST_START_TEST(it_says_why_a_device_is_passed_over)
{
  const char *const named[] = {"GST_CLCSC_DEVICE_NAME=llvmpipe", "OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd",
                               "RUSTICL_ENABLE=llvmpipe", NULL};
  gboolean succeeded;
  g_autofree char *passed = run_command("clcsc-devices", named + 1, &succeeded);

  fail_unless(!succeeded && strstr(passed, "  rusticl: llvmpipe") &&
                  strstr(passed, "\n    auto passes over it: it is a software rasteriser\n"
                                 "    device-type=cpu platform='rusticl' device-name='llvmpipe"),
              "%s", passed);
  g_autofree char *chosen = run_command("clcsc-devices", named, &succeeded);
  fail_unless(succeeded && strstr(chosen, "* rusticl: llvmpipe"), "%s", chosen);
}
GST_END_TEST

GST_START_TEST(it_explains_itself)
{
  gboolean succeeded;
  g_autoptr(GstPlugin) plugin = gst_registry_find_plugin(gst_registry_get(), "clcsc");
  g_autofree char *help = run_command("clcsc-devices --help", NULL, &succeeded);

  fail_unless(succeeded && strstr(help, "GST_CLCSC_DEVICE_TYPE") && strstr(help, "exit status"), "%s", help);
  g_autofree char *version = run_command("clcsc-devices --version", NULL, &succeeded);
  fail_unless(succeeded && strstr(version, gst_plugin_get_version(plugin)), "%s", version);
  g_autofree char *refusal = run_command("clcsc-devices --gpu", NULL, &succeeded);
  fail_unless(!succeeded && strstr(refusal, "--gpu") && strstr(refusal, "--help"), "%s", refusal);
}
GST_END_TEST

void add_listing_tests(TCase *tests)
{
  tcase_add_test(tests, it_explains_itself);
  tcase_add_test(tests, the_listed_properties_select_their_device);
  tcase_add_test(tests, it_says_why_a_device_is_passed_over);
  tcase_add_test(tests, rusticl_is_explained_when_it_has_no_devices);
}
