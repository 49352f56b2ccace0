/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "quirks.h"

#include <string.h>

/* Pinning costs NVIDIA about a millisecond, and then a third as much for each byte as copying does. */
enum { LEAST_PINNED_ONCE = 10000000 };

typedef enum { CPU = 1, INTEGRATED = 2, DISCRETE = 4, ANY = CPU | INTEGRATED | DISCRETE } Kind;

typedef struct {
  const char *platform; /* how its name begins */
  Kind kinds;
  GstClcscQuirks quirks;
  const char *version; /* part of the device's, where two drivers share a platform's name; NULL is any */
} Driver;

#define NVIDIA "NVIDIA CUDA"
#define INTEL "Intel(R) OpenCL"
#define ROCM "AMD Accelerated Parallel Processing"
#define RUSTICL "rusticl"
#define OCLGRIND "Oclgrind"
#define FPGA_EMULATOR "Intel(R) FPGA Emulation"

/* The first row that matches counts. docs/drivers.md has the facts behind each. */
// clang-format off
static const Driver drivers[] = {
    /* Left to itself, its compiler gives the scaler so many registers that too few work-items run at once. */
    {NVIDIA, ANY,
     {.scaler_options = "-cl-nv-maxrregcount=64", .builds_aside = TRUE, .pins_pool = TRUE, .registers = TRUE,
      .least_pinned_once = LEAST_PINNED_ONCE, .transfers_any_mapping = TRUE, .overlaps_bands = TRUE}},

    /* A row for each work-item needs Clang's vector built-ins, which these three have. */
    {"Portable Computing Language", CPU,
     {.work_item = GST_CLCSC_WORK_ITEM_ROW, .memory = GST_CLCSC_MEMORY_COHERENT, .transfers_any_mapping = TRUE,
      .prompt_callbacks = TRUE, .compiles_to_store = TRUE}},
    {INTEL, CPU,
     {.work_item = GST_CLCSC_WORK_ITEM_ROW, .memory = GST_CLCSC_MEMORY_COHERENT, .transfers_any_mapping = TRUE,
      .prompt_callbacks = TRUE}},
    {OCLGRIND, CPU,
     {.work_item = GST_CLCSC_WORK_ITEM_ROW, .memory = GST_CLCSC_MEMORY_SHARED, .alignment = 1,
      .transfers_any_mapping = TRUE}},

    /* Intel's OpenCL on Level Zero copies in every read and write, even between an import and its own memory. To
     * map an import of whole cache lines is free. */
    {INTEL, INTEGRATED,
     {.memory = GST_CLCSC_MEMORY_SHARED, .alignment = 64, .maps_handover = TRUE, .throttles = TRUE}, .version = " LEO"},

    /* Intel copies an import that is not whole cache lines, and on Arc any import. From Xe2 on it copies a transfer
     * that waits for no event, even a handover. */
    {INTEL, INTEGRATED,
     {.memory = GST_CLCSC_MEMORY_SHARED, .alignment = 64, .chains_transfers = TRUE, .throttles = TRUE}},
    {INTEL, DISCRETE,
     {.pins_pool = TRUE, .chains_transfers = TRUE, .throttles = TRUE}},

    /* ROCm's kernels use an import where it lies, and a handover would stall and copy it onto itself. Transfers know
     * only mapped buffers as pinned. */
    {ROCM, INTEGRATED,
     {.memory = GST_CLCSC_MEMORY_SHARED, .alignment = 4, .skips_handover = TRUE, .transfers_any_mapping = TRUE}},
    {ROCM, DISCRETE,
     {.pins_pool = TRUE, .transfers_any_mapping = TRUE}},

    /* rusticl maps a buffer through a copy, and does not say when an import is one too. Without -O2 the kernels spill,
     * and Mesa 22 miscompiles them. */
    {RUSTICL, CPU,
     {.build_options = "-O2", .memory = GST_CLCSC_MEMORY_SHARED, .alignment = 64, .transfers_any_mapping = TRUE}},
    {RUSTICL, INTEGRATED | DISCRETE,
     {.build_options = "-O2", .transfers_any_mapping = TRUE}},

    /* Any other driver gets plain transfers. That is the cheapest on Mali too, which copies every import. */
    {"", ANY, {0}},
};
// clang-format on

static GstClcscQuirks look_up(const char *platform, const char *version, Kind kind)
{
  const Driver *driver = drivers;

  while (!(driver->kinds & kind) || !g_str_has_prefix(platform, driver->platform) ||
         (driver->version && !strstr(version, driver->version)))
    driver++;
  return driver->quirks;
}

GstClcscQuirks gst_clcsc_quirks_of(const GstClcscDevice *device, gboolean as_discrete)
{
  Kind kind = device->type == GST_CLCSC_DEVICE_TYPE_CPU ? CPU : device->shares_memory ? INTEGRATED : DISCRETE;
  GstClcscQuirks own = look_up(device->platform, device->version, kind);
  GstClcscQuirks quirks = as_discrete ? look_up(NVIDIA, "", DISCRETE) : own;

  quirks.build_options = own.build_options;
  quirks.scaler_options = own.scaler_options;
  quirks.builds_aside = own.builds_aside;
  quirks.compiles_to_store = own.compiles_to_store;
  quirks.throttles = own.throttles && gst_clcsc_device_has(device, "cl_khr_throttle_hints") &&
                     gst_clcsc_device_has(device, "cl_khr_create_command_queue");
  return quirks;
}

/* ROCm names a device by its chip. Mesa adds that in brackets, as in "AMD Radeon Graphics (radeonsi, renoir, ...)". */
static const char *chip_of(const GstClcscDevice *device)
{
  static const char driver[] = "radeonsi, ";
  const char *bracket = strrchr(device->name, '('), *chip = bracket ? bracket + 1 : device->name;

  return g_str_has_prefix(chip, driver) ? chip + strlen(driver) : chip;
}

gboolean gst_clcsc_is_integrated(const GstClcscDevice *device)
{
  /* How the chips of AMD's APUs begin. rusticl and older ROCm report separate memory for them. */
  static const char *const apus[] = {"kaveri",  "kabini",    "carrizo", "stoney",  "raven",  "renoir",
                                     "vangogh", "rembrandt", "raphael", "phoenix", "strix",  "krackan",
                                     "gfx801",  "gfx810",    "gfx902",  "gfx909",  "gfx90c", "gfx1033",
                                     "gfx1035", "gfx1036",   "gfx1103", "gfx115"};

  for (gsize i = 0; i < G_N_ELEMENTS(apus); i++)
    if (g_str_has_prefix(chip_of(device), apus[i]))
      return TRUE;
  return device->shares_memory;
}

const char *gst_clcsc_drawback_of(const GstClcscDevice *device, gboolean is_only_one)
{
  /* Drivers on top of Vulkan pass these names on, so any platform may have them. */
  if (strstr(device->name, "llvmpipe") || strstr(device->name, "SwiftShader"))
    return "is a software rasteriser";
  if (g_str_has_prefix(device->platform, FPGA_EMULATOR))
    return "is an emulator";
  /* The command `oclgrind` hides all other drivers, and whoever runs it wants the simulator. */
  return g_str_has_prefix(device->platform, OCLGRIND) && !is_only_one ? "is a simulator" : NULL;
}

const char *gst_clcsc_advice_for(const GstClcscDevice *device)
{
  if (device->id || !g_str_has_prefix(device->platform, RUSTICL))
    return NULL;
  return "rusticl lists a GPU only if RUSTICL_ENABLE names its Mesa driver: for AMD, set RUSTICL_ENABLE=radeonsi, "
         "which needs Mesa 23.1 or later";
}
