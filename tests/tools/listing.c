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

void add_listing_tests(TCase *tests)
{
  tcase_add_test(tests, the_listed_properties_select_their_device);
}
