/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's blobFromImage, which casts, normalises and transposes. It is timed by itself on one thread, from Python,
 * with a frame that stays in the cache. */
#include "benchmark.h"

/* It takes the width, the height and the seconds, and prints the milliseconds of CPU time for one call. */
static const char program[] = "import sys, time, cv2, numpy\n"
                              "cv2.setNumThreads(1)\n"
                              "width, height, seconds = map(float, sys.argv[1:])\n"
                              "frame = numpy.random.randint(0, 256, (int(height), int(width), 3), numpy.uint8)\n"
                              "calls, start = 0, time.process_time()\n"
                              "while time.process_time() < start + seconds:\n"
                              "    cv2.dnn.blobFromImage(frame, 1 / 57.6, mean=(123.7, 116.3, 103.5))\n"
                              "    calls += 1\n"
                              "print(1000 * (time.process_time() - start) / calls)\n";

/* 0 if that interpreter has no OpenCV. */
static double time_with(const char *python, const Scenario *scenario, double seconds)
{
  g_autofree char *quoted = g_shell_quote(program), *output = NULL, *complaints = NULL;
  g_autofree char *command =
      g_strdup_printf("%s -c %s %d %d %f", python, quoted, scenario->out_width, scenario->out_height, seconds);

  return g_spawn_command_line_sync(command, &output, &complaints, NULL, NULL) ? g_ascii_strtod(output, NULL) : 0;
}

gboolean add_blob_time(const Scenario *scenario, double seconds, Figures *figures, GError **error)
{
  double ms = time_with("python3", scenario, seconds);

  if (ms == 0 && (ms = time_with("/usr/bin/python3", scenario, seconds)) == 0) {
    g_set_error_literal(error, GST_CORE_ERROR, GST_CORE_ERROR_MISSING_PLUGIN, "python3 has no cv2");
    return FALSE;
  }
  figures->cpu_ms += ms;
  figures->latency_ms += ms;
  if (!scenario->pace)
    figures->fps = 1e3 / (1e3 / figures->fps + ms);
  return TRUE;
}
