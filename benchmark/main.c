/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmark.h"

#include "opencl/device/device.h"

static struct {
  int rounds, pairs, threads;
  double seconds;
  gboolean fallback;
  char *only, *folder, *cuda_prefix;
  char *measure; /* in a child: "TARGET SCENARIO CONTENDER VERIFIES" */
} options = {.rounds = 3, .threads = 1, .seconds = 0.5};

static const GOptionEntry entries[] = {
    {"rounds", 0, 0, G_OPTION_ARG_INT, &options.rounds, "How often to run every contender (3)", "N"},
    {"seconds", 0, 0, G_OPTION_ARG_DOUBLE, &options.seconds, "How long to time each run (0.5)", "S"},
    {"only", 0, 0, G_OPTION_ARG_STRING, &options.only, "Only the scenarios whose names match", "REGEX"},
    {"pairs", 0, 0, G_OPTION_ARG_INT, &options.pairs, "Seeded format pairs against videoconvert instead", "N"},
    {"fallback", 0, 0, G_OPTION_ARG_NONE, &options.fallback, "Without a device", NULL},
    {"threads", 0, 0, G_OPTION_ARG_INT, &options.threads, "With --fallback, for clcsc and each of its peers (1)", "N"},
    {"output", 0, 0, G_OPTION_ARG_FILENAME, &options.folder, "Where the CSV and the chart go (.)", "FOLDER"},
    {"cuda-prefix", 0, 0, G_OPTION_ARG_STRING, &options.cuda_prefix,
     "Runs whatever uses CUDA, say with another GStreamer", "COMMAND"},
    {"measure", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &options.measure, NULL, NULL},
    {0},
};

#define RESULT_MARK "figures:"

/* From before the first OpenCL call: some loaders cut OCL_ICD_FILENAMES short, which hides drivers from children. */
static GStrv child_environment;

static void hide_devices(void)
{
  static const char *const choices[] = {"OCL_ICD_FILENAMES", "GST_CLCSC_DEVICE_TYPE", "GST_CLCSC_PLATFORM",
                                        "GST_CLCSC_DEVICE_NAME", "GST_CLCSC_DEVICE_INDEX"};

  g_setenv("OCL_ICD_VENDORS", "/nonexistent", TRUE);
  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
    g_unsetenv(choices[i]);
}

static gboolean measure_here(GError **error)
{
  g_auto(GStrv) words = g_strsplit(options.measure, " ", 0);
  guint numbers[4] = {0};
  Figures figures = {0};

  for (guint i = 0; i < G_N_ELEMENTS(numbers) && words[i]; i++)
    numbers[i] = (guint)g_ascii_strtoull(words[i], NULL, 10);
  g_autoptr(GArray) scenarios = list_scenarios((Target)numbers[0], options.pairs, options.threads);
  Scenario *scenario = &g_array_index(scenarios, Scenario, numbers[1]);
  register_peer();
  if (scenario->without_device)
    hide_devices();
  Contender contender = (Contender)numbers[2];
  gboolean measured;
  scenario->turns &= contender != UNTURNED;
  scenario->deinterlaces &= contender != PROGRESSIVE && contender != HARNESS;
  scenario->has_subtitles &= contender != NO_SUBTITLES && contender != HARNESS;
  if (scenario->cold)
    measured = measure_gaps(scenario, contender, &figures, error);
  else if (contender == FFMPEG)
    measured = measure_ffmpeg(scenario, &figures, error);
  else if (contender == LINK)
    measured = measure_link(scenario, options.seconds, &figures, error);
  else if (contender >= KERNELS && contender <= DEVICE_COPY)
    measured = measure_kernels(scenario, contender == DEVICE_COPY, options.seconds, &figures, error);
  else
    measured = measure_pipelines(scenario, contender, options.seconds, (gboolean)numbers[3], &figures, error);
  for (gsize i = 0; measured && i < N_FIGURES; i++)
    g_print("%s %f", i == 0 ? RESULT_MARK : "", figures.all[i]);
  g_print("\n");
  return measured;
}

/* Fails with whatever the child had to say. */
static gboolean measure_in_child(const char *program, Target target, guint index, gboolean uses_cuda,
                                 Contender contender, gboolean verifies, Figures *figures, GError **error)
{
  g_autofree char *quoted = g_shell_quote(program), *output = NULL, *complaints = NULL;
  g_autofree char *command =
      g_strdup_printf("%s %s --seconds=%f --pairs=%d --threads=%d '--measure=%u %u %u %d'",
                      uses_cuda && options.cuda_prefix ? options.cuda_prefix : "", quoted, options.seconds,
                      options.pairs, options.threads, target, index, contender, verifies);
  g_auto(GStrv) arguments = NULL;

  if (!g_shell_parse_argv(command, NULL, &arguments, error) ||
      !g_spawn_sync(NULL, arguments, child_environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &complaints, NULL,
                    error))
    return FALSE;
  char *next = strstr(output, RESULT_MARK);
  if (!next)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_UNSUPPORTED, "%.300s",
                          *complaints ? g_strstrip(complaints) : "it crashed");
  next += strlen(RESULT_MARK);
  for (gsize i = 0; i < N_FIGURES; i++)
    figures->all[i] = g_ascii_strtod(next, &next);
  return TRUE;
}

/* The contenders take turns, so that a slow spell of the machine falls on all of them. A peer that fails is left out;
 * clcsc failing, or giving a wrong frame, ends the benchmark. */
static gboolean run_scenario(const char *program, Target target, guint index, Outcome *outcome, GError **error)
{
  guint contenders = outcome->scenario.contenders;

  for (int round = 0; round < outcome->rounds; round++) {
    for (Contender contender = CLCSC; contender < N_CONTENDERS; contender++) {
      g_autoptr(GError) failure = NULL;
      if (!(contenders & WITH(contender)) ||
          measure_in_child(program, target, index, contender == CUDA || scenario_uses_cuda(&outcome->scenario),
                           contender, contender == CLCSC && round == 0, &outcome->runs[contender][round], &failure))
        continue;
      if (contender == CLCSC)
        return gst_clcsc_fail(error, GST_CLCSC_ERROR_DEVICE, "\nclcsc failed: %s", failure->message);
      g_printerr(" (without %s: %s)", contender_name(contender), failure->message);
      contenders &= ~WITH(contender);
    }
    g_printerr(" .");
  }
  g_printerr("\n");
  return TRUE;
}

/* Returns its name. */
static char *choose_device(Target *target, GError **error)
{
  g_autoptr(GPtrArray) devices = gst_clcsc_devices_find(error);
  const GstClcscDevice *device = devices ? gst_clcsc_devices_choose(devices, &(GstClcscChoice){0}, error) : NULL;

  if (!device)
    return NULL;
  child_environment =
      g_environ_setenv(child_environment, "GST_CLCSC_DEVICE_TYPE", gst_clcsc_device_type_name(device->type), FALSE);
  *target = device->type == GST_CLCSC_DEVICE_TYPE_CPU ? TARGET_CPU_DEVICE : TARGET_GPU;
  g_print("%s, %s driver %s, ", device->name, device->platform, device->driver_version);
  return g_strdup(device->name);
}

static gboolean run_all(const char *program, GError **error)
{
  Target target = TARGET_FALLBACK;

  child_environment = g_get_environ();
  g_autoptr(GRegex) only = g_regex_new(options.only ? options.only : "", 0, 0, error);
  g_autofree char *device = !only ? NULL : options.fallback ? g_strdup("no device") : choose_device(&target, error);
  if (!device)
    return FALSE;
  g_autoptr(GArray) scenarios = list_scenarios(target, options.pairs, options.threads),
                    outcomes = g_array_new(FALSE, FALSE, sizeof(Outcome));
  g_autofree char *version = gst_version_string();
  g_print("%u CPU threads, %s\n", options.fallback ? (guint)options.threads : g_get_num_processors(), version);
  for (guint i = 0; i < scenarios->len; i++) {
    Outcome outcome = {g_array_index(scenarios, Scenario, i), options.rounds};
    g_autofree char *name = scenario_name(&outcome.scenario);
    if (!g_regex_match(only, name, 0, NULL))
      continue;
    g_printerr("[%u/%u] %s", i + 1, scenarios->len, name);
    g_autoptr(GstElementFactory) decoder = gst_element_factory_find("nvh264dec");
    if (scenario_uses_cuda(&outcome.scenario) && !decoder) {
      g_printerr(" (left out: it needs GStreamer's elements for NVIDIA's GPUs)\n");
      continue;
    }
    if (!run_scenario(program, target, i, &outcome, error))
      return FALSE;
    g_array_append_val(outcomes, outcome);
  }
  if (outcomes->len == 0)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_SETTINGS, "No scenario's name matches \"%s\".", options.only);
  print_outcomes(outcomes);
  if (options.pairs > 0)
    print_spread(outcomes, VIDEOCONVERT);
  return save_outcomes(outcomes, device, options.folder ? options.folder : ".", error);
}

int main(int argc, char **argv)
{
  g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
  g_autoptr(GError) error = NULL;

  g_option_context_set_summary(parser, "Measures clcsc beside its peers. The GST_CLCSC_* variables choose the device.");
  g_option_context_add_main_entries(parser, entries, NULL);
  if (g_option_context_parse(parser, &argc, &argv, &error) &&
      (argc > 1 || options.rounds < 1 || options.rounds > MAX_ROUNDS || !(options.seconds > 0) || options.threads < 1))
    gst_clcsc_fail(&error, GST_CLCSC_ERROR_SETTINGS,
                   "Give only options, 1 to %d rounds, and a time and threads above 0.", MAX_ROUNDS);
  gst_init(NULL, NULL);
  gst_clcsc_driver_init_debug();
  if (!error && (options.measure ? measure_here(&error) : run_all(argv[0], &error)))
    return 0;
  g_printerr("%s\n", error->message);
  return 1;
}
