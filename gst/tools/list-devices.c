/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* clcsc-devices: lists the OpenCL devices, with the property values that select each. */
#include "build-info.h"
#include "opencl/device/quirks.h"

#include <locale.h>

static void print_quoted(const char *property, const char *value)
{
  g_autofree char *quoted = g_shell_quote(value);

  g_print(" %s=%s", property, quoted);
}

static void print_selection(const GPtrArray *devices, const GstClcscDevice *device)
{
  GstClcscChoice choice = {TRUE, TRUE, device->type, device->platform, device->name, 0};

  while (choice.index < devices->len && gst_clcsc_devices_choose(devices, &choice, NULL) != device)
    choice.index++;
  g_print("    device-type=%s", gst_clcsc_device_type_name(device->type));
  print_quoted("platform", device->platform);
  print_quoted("device-name", device->name);
  g_print(" device-index=%u\n", choice.index);
}

static void print_device(const GPtrArray *devices, const GstClcscDevice *device, const GstClcscDevice *chosen)
{
  g_print("%c %s", device == chosen ? '*' : ' ', device->platform);
  if (device->id)
    g_print(": %s (driver %s)", device->name, device->driver_version);
  if (device->obstacle) {
    g_print(" %s\n", device->obstacle);
  } else if (device->cannot_build) {
    g_print("\n    auto passes over it: it %s, so it cannot build the kernels\n", device->drawback);
  } else {
    g_print("\n");
    if (device->drawback)
      g_print("    auto passes over it: it %s\n", device->drawback);
    print_selection(devices, device);
  }
}

static void print_advice(const GPtrArray *devices)
{
  for (guint i = 0; i < devices->len; i++) {
    const char *advice = gst_clcsc_advice_for(devices->pdata[i]);
    if (advice)
      g_print("%s.\n", advice);
  }
}

static const char summary[] =
    "Lists the OpenCL devices. Under each that clcsc can use, it prints the properties that select it.\n"
    "A star marks the one that clcsc picks when no property is set. For a device that it passes over, it says why.";

static const char description[] =
    "GST_CLCSC_DEVICE_TYPE, GST_CLCSC_PLATFORM, GST_CLCSC_DEVICE_NAME and GST_CLCSC_DEVICE_INDEX move the star.\n"
    "The exit status is 0 if there is a device to use, 1 if there is none, and 2 after a mistake in the command.\n"
    "See also: man clcsc-devices";

int main(int argc, char **argv)
{
  gboolean wants_version = FALSE;
  const GOptionEntry entries[] = {{"version", 0, 0, G_OPTION_ARG_NONE, &wants_version, "Print the version", NULL}, {0}};
  g_autoptr(GOptionContext) options = g_option_context_new(NULL);
  g_autoptr(GError) error = NULL;

  (void)setlocale(LC_ALL, "");
  g_option_context_set_summary(options, summary);
  g_option_context_set_description(options, description);
  g_option_context_add_main_entries(options, entries, NULL);
  g_option_context_add_group(options, gst_init_get_option_group());
  if (!g_option_context_parse(options, &argc, &argv, &error) || argc > 1) {
    g_printerr("%s. Try --help.\n", error ? error->message : "This command takes no arguments");
    return 2;
  }
  if (wants_version) {
    g_print("clcsc-devices " VERSION "\n");
    return 0;
  }
  gst_clcsc_driver_init_debug();

  g_autoptr(GPtrArray) devices = gst_clcsc_devices_find(&error);
  const GstClcscDevice *chosen = devices ? gst_clcsc_devices_choose(devices, &(GstClcscChoice){0}, &error) : NULL;
  for (guint i = 0; devices && i < devices->len; i++)
    print_device(devices, devices->pdata[i], chosen);
  if (!chosen) {
    g_printerr("%s.\n", error->message);
    return 1;
  }
  g_print("\n* is what device-type=auto picks when no property is set.\n");
  print_advice(devices);
  return 0;
}
