/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* usage: clcsc-tests SUITE.  Each test runs in a process of its own; GST_CHECKS=NAME picks tests. */
#include "suites.h"

#include <dlfcn.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 8 };

static char *scratch;

const char *scratch_folder(void)
{
  if (!scratch)
    scratch = g_dir_make_tmp("clcsc-test-XXXXXX", NULL);
  fail_unless(scratch);
  return scratch;
}

const char *use_empty_cache(void)
{
  g_autofree char *folder = g_build_filename(scratch_folder(), "cache", NULL);

  g_setenv("GST_CLCSC_CACHE_DIR", folder, TRUE);
  return g_getenv("GST_CLCSC_CACHE_DIR");
}

void act_discrete(void)
{
  g_setenv("GST_CLCSC_PROFILE", "discrete", TRUE);
}

gboolean device_transfers(void)
{
  g_autoptr(Rig) rig = rig_start_small(KERNELS);

  rig_push_frames(rig, 0, 1);
  rig_drain(rig);
  return element_count(rig->element, "frames-in-place") == 0;
}

char *run_command(const char *command_line, const char *const *settings, gboolean *succeeded)
{
  g_auto(GStrv) environment = g_get_environ(), arguments = NULL;
  g_autofree char *output = NULL, *errors = NULL;
  int status = 0;

  /* A plugin that is built with a sanitizer needs its runtime in whatever loads it. */
  if (g_getenv("CLCSC_TEST_PRELOAD")) {
    environment = g_environ_setenv(environment, "LD_PRELOAD", g_getenv("CLCSC_TEST_PRELOAD"), TRUE);
    environment = g_environ_setenv(environment, "ASAN_OPTIONS", "detect_leaks=0:use_sigaltstack=0", TRUE);
  }
  for (; settings && *settings; settings++) {
    g_auto(GStrv) setting = g_strsplit(*settings, "=", 2);
    environment = g_environ_setenv(environment, setting[0], setting[1], TRUE);
  }
  fail_unless(g_shell_parse_argv(command_line, NULL, &arguments, NULL));
  fail_unless(
      g_spawn_sync(NULL, arguments, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, &errors, &status, NULL),
      "cannot run %s", command_line);
  *succeeded = g_spawn_check_wait_status(status, NULL);
  return g_strconcat(output, errors, NULL);
}

void record_clip(const char *source, const char *encoder)
{
  g_autofree char *command =
      g_strdup_printf("gst-launch-1.0 %s ! %s ! filesink location=%s/clip", source, encoder, scratch_folder());
  gboolean succeeded;
  g_autofree char *output = run_command(command, NULL, &succeeded);

  fail_unless(succeeded, "%s", output);
}

GstElement *pipeline_new(const char *format, ...)
{
  g_autoptr(GError) error = NULL;
  va_list arguments;

  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  GstElement *pipeline = gst_parse_launch_full(text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  fail_unless(pipeline, "%s: %s", text, error ? error->message : "");
  return pipeline;
}

void pipeline_await_end(GstElement *pipeline)
{
  g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), TEST_SECONDS * GST_SECOND / 2,
                                                         GST_MESSAGE_EOS | GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
  g_autofree char *text =
      end && gst_message_get_structure(end) ? gst_structure_to_string(gst_message_get_structure(end)) : NULL;

  fail_unless(end && GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS, "the pipeline did not end well: %s",
              text ? text : "it hangs");
}

void pipeline_free(GstElement *pipeline)
{
  gst_element_set_state(pipeline, GST_STATE_NULL);
  gst_object_unref(pipeline);
}

static int remove_file(const char *path, const struct stat *status, int type, struct FTW *walk)
{
  return g_remove(path);
}

void hide_devices(void)
{
  static const Pose none[] = {{"Empty", NULL, 0, FALSE}};

  faulty_pose(none, G_N_ELEMENTS(none));
}

static void before_each_test(void)
{
  if (!suite_has_device())
    hide_devices();
}

static void after_each_test(void)
{
  if (scratch)
    nftw(scratch, remove_file, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
  g_clear_pointer(&scratch, g_free);

  /* Oclgrind releases its own objects through our functions, which upsets the books. It keeps better ones. */
  if (g_getenv("OCLGRIND_CHECK_API"))
    return;
  fail_if(faulty_misuse(), "%s", faulty_misuse());
  AWAIT(faulty_live_objects() == 0);
}

/* Scanning plugins starts threads, and the tests are forked from this process, so a child does it. */
static void update_registry(void)
{
  pid_t child = fork();

  if (child == 0) {
    gst_init(NULL, NULL);
    _exit(0);
  }
  waitpid(child, NULL, 0);
}

/* Each test would otherwise load LLVM anew, which takes longer than most tests do. Loading starts no driver. */
static void load_drivers(void)
{
  static const char *const names[] = {"libpocl.so.2", "libMesaOpenCL.so.1", "libRusticlOpenCL.so.1"};

  for (gsize i = 0; suite_has_device() && i < (g_getenv("OCL_ICD_VENDORS") ? 1 : G_N_ELEMENTS(names)); i++)
    dlopen(names[i], RTLD_NOW);
}

/* GLib and GStreamer leak a little on purpose as they start, in frames too few for a suppression to name. So what is
 * allocated before the first test is not watched. The plugin is loaded later. */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
__attribute__((used, section(".preinit_array"))) static void (*const ignore_start_up)(void) = __lsan_disable;
#define WATCH_FOR_LEAKS() __lsan_enable()
#else
#define WATCH_FOR_LEAKS()
#endif

int main(int argc, char **argv)
{
#define LIST_SUITE(name) {#name, add_##name##_tests},
  static const struct {
    const char *name;
    void (*add_tests)(TCase *);
  } suites[] = { SUITES(LIST_SUITE) };

  /* The user's cache is left alone. */
  g_setenv("GST_CLCSC_CACHE_DIR", "", FALSE);
  update_registry();
  gst_check_init(&argc, &argv);
  load_drivers();
  WATCH_FOR_LEAKS();
  for (gsize i = 0; argc == 2 && i < G_N_ELEMENTS(suites); i++) {
    if (!g_str_equal(argv[1], suites[i].name))
      continue;
    Suite *suite = suite_create(suites[i].name);
    TCase *tests = tcase_create(suites[i].name);
    suite_add_tcase(suite, tests);
    tcase_set_timeout(tests, TEST_SECONDS);
    tcase_add_checked_fixture(tests, before_each_test, after_each_test);
    suites[i].add_tests(tests);
    return gst_check_run_suite(suite, suites[i].name, __FILE__) != 0;
  }
  g_printerr("usage: %s SUITE, which is one of:", argv[0]);
  for (gsize i = 0; i < G_N_ELEMENTS(suites); i++)
    g_printerr(" %s", suites[i].name);
  g_printerr("\n");
  return 2;
}
