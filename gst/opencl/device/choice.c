/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Matches the user's choice, from properties and the environment, against the devices. */
#include "device.h"

#include "environment.h"
#include "quirks.h"
#include <string.h>

static const char *const type_names[] = {"auto", "gpu", "cpu", "accelerator"};

const char *gst_clcsc_device_type_name(GstClcscDeviceType type)
{
  return type_names[type];
}

gboolean gst_clcsc_device_type_parse(const char *text, GstClcscDeviceType *type)
{
  g_autofree char *name = gst_clcsc_trim(text);

  for (guint i = 0; name && i < G_N_ELEMENTS(type_names); i++) {
    if (g_ascii_strcasecmp(name, type_names[i]) == 0) {
      *type = (GstClcscDeviceType)i;
      return TRUE;
    }
  }
  return FALSE;
}

GstClcscChoice gst_clcsc_choice_copy(const GstClcscChoice *choice)
{
  GstClcscChoice copy = *choice;

  copy.platform = g_strdup(choice->platform);
  copy.name = g_strdup(choice->name);
  return copy;
}

void gst_clcsc_choice_clear(GstClcscChoice *choice)
{
  g_clear_pointer(&choice->platform, g_free);
  g_clear_pointer(&choice->name, g_free);
}

static gboolean contains(const char *text, const char *part)
{
  g_autofree char *folded_text = g_utf8_casefold(text, -1), *folded_part = g_utf8_casefold(part, -1);

  return strstr(folded_text, folded_part) != NULL;
}

static gboolean matches(const GstClcscDevice *device, const GstClcscChoice *choice)
{
  return !device->obstacle && (choice->type == GST_CLCSC_DEVICE_TYPE_AUTO || choice->type == device->type) &&
         (!choice->platform || contains(device->platform, choice->platform) ||
          contains(device->platform_vendor, choice->platform)) &&
         (!choice->name || contains(device->name, choice->name));
}

static gboolean is_open(const GstClcscChoice *choice)
{
  return choice->type == GST_CLCSC_DEVICE_TYPE_AUTO && !choice->platform && !choice->name && choice->index == 0;
}

static const GstClcscDevice *match_at_index(const GPtrArray *devices, const GstClcscChoice *choice)
{
  for (guint i = 0, skipped = 0; i < devices->len; i++)
    if (matches(devices->pdata[i], choice) && skipped++ == choice->index)
      return devices->pdata[i];
  return NULL;
}

static const GstClcscDevice *best_match(const GPtrArray *devices, const GstClcscChoice *choice)
{
  const GstClcscDevice *best = NULL;

  for (guint i = 0; i < devices->len; i++) {
    const GstClcscDevice *device = devices->pdata[i];
    if (matches(device, choice) && !device->drawback && (!best || gst_clcsc_device_is_card(device, &choice->card)))
      best = device;
  }
  return best || is_open(choice) ? best : match_at_index(devices, choice);
}

static void describe_device(GString *text, const GstClcscDevice *device, const GstClcscChoice *choice)
{
  if (device->id)
    g_string_append_printf(text, "%s \"%s\" on ", gst_clcsc_device_type_name(device->type), device->name);
  g_string_append_printf(text, "platform \"%s\"", device->platform);
  if (device->obstacle || device->drawback)
    g_string_append_printf(text, ", which %s", device->obstacle ? device->obstacle : device->drawback);
  if (!device->obstacle && !device->cannot_build && is_open(choice))
    g_string_append_printf(text, " (to use it anyway, set device-name or GST_CLCSC_DEVICE_NAME to \"%s\")",
                           device->name);
}

static void list_devices(GString *text, const GPtrArray *devices, const GstClcscChoice *choice)
{
  const char *advice = NULL;

  g_string_append(text, devices->len ? "Found:" : "No OpenCL driver is installed");
  for (guint i = 0; i < devices->len; i++) {
    const GstClcscDevice *device = devices->pdata[i];
    g_string_append(text, i ? "; " : " ");
    describe_device(text, device, choice);
    advice = advice ? advice : gst_clcsc_advice_for(device);
  }
  if (advice)
    g_string_append_printf(text, ". %s", advice);
  if (!best_match(devices, &(GstClcscChoice){0}))
    g_string_append_printf(
        text, ". %s your GPU's OpenCL driver (on Debian %s), or pocl-opencl-icd to convert on the CPU",
        advice ? "Or install" : "Install",
        advice ? "nvidia-opencl-icd or intel-opencl-icd" : "nvidia-opencl-icd, intel-opencl-icd or mesa-opencl-icd");
}

static void explain_mismatch(const GPtrArray *devices, const GstClcscChoice *choice, GError **error)
{
  g_autoptr(GString) asked = g_string_new(NULL), found = g_string_new(NULL);

  if (choice->type != GST_CLCSC_DEVICE_TYPE_AUTO)
    g_string_append_printf(asked, " device-type=%s", gst_clcsc_device_type_name(choice->type));
  if (choice->platform)
    g_string_append_printf(asked, " platform=\"%s\"", choice->platform);
  if (choice->name)
    g_string_append_printf(asked, " device-name=\"%s\"", choice->name);
  if (choice->index > 0)
    g_string_append_printf(asked, " device-index=%u", choice->index);
  list_devices(found, devices, choice);
  if (asked->len)
    gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "No OpenCL device matches%s. %s", asked->str, found->str);
  else
    gst_clcsc_fail(error, GST_CLCSC_ERROR_NO_DEVICE, "There is no OpenCL device to use. %s", found->str);
}

static char *given_or_inherited(const char *given, const char *variable)
{
  char *text = gst_clcsc_trim(given);

  return text ? text : gst_clcsc_environment_text(variable);
}

const GstClcscDevice *gst_clcsc_devices_choose(const GPtrArray *devices, const GstClcscChoice *choice, GError **error)
{
  g_autofree char *type = choice->type_given ? NULL : gst_clcsc_environment_text("GST_CLCSC_DEVICE_TYPE");
  g_autofree char *platform = given_or_inherited(choice->platform, "GST_CLCSC_PLATFORM");
  g_autofree char *name = given_or_inherited(choice->name, "GST_CLCSC_DEVICE_NAME");
  g_autofree char *index = gst_clcsc_environment_text("GST_CLCSC_DEVICE_INDEX");
  GstClcscChoice full = {
      .type = choice->type, .platform = platform, .name = name, .index = choice->index, .card = choice->card};

  if (type && !gst_clcsc_device_type_parse(type, &full.type)) {
    gst_clcsc_environment_reject("GST_CLCSC_DEVICE_TYPE", "auto, gpu, cpu or accelerator", error);
    return NULL;
  }
  if (!choice->index_given && !gst_clcsc_environment_number("GST_CLCSC_DEVICE_INDEX", 0, &full.index, error))
    return NULL;

  const GstClcscDevice *device =
      choice->index_given || index ? match_at_index(devices, &full) : best_match(devices, &full);
  if (!device)
    explain_mismatch(devices, &full, error);
  else if (device->cannot_build)
    gst_clcsc_fail(error, GST_CLCSC_ERROR_NO_DEVICE, "The OpenCL device \"%s\" cannot build the kernels, as it %s",
                   device->name, device->drawback);
  return device && !device->cannot_build ? device : NULL;
}
