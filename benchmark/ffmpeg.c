/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The peer for tone mapping, deinterlacing and LUTs: the ffmpeg command, with the filters that its users take. */
#include "benchmark.h"

#include "tests/support/picture.h"
#include <glib/gstdio.h>
#include <sys/resource.h>

enum { FEW_FRAMES = HELD_FRAMES, MANY_FRAMES = 6 * HELD_FRAMES };

#define DEINTERLACING "bwdif=mode=send_field:parity=tff"
#define TONE_MAPPING                                                                                                   \
  "setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc:range=tv,zscale=t=linear:npl=203,"         \
  "format=gbrpf32le,zscale=p=bt709,tonemap=hable:desat=0,zscale=t=bt709:m=bt709:r=tv,format=yuv420p"

typedef struct {
  double wall_ms, cpu_ms;
} Cost;

static Cost cost_so_far(void)
{
  struct rusage usage;

  getrusage(RUSAGE_CHILDREN, &usage);
  return (Cost){(double)g_get_monotonic_time() / 1e3,
                (double)(GST_TIMEVAL_TO_TIME(usage.ru_utime) + GST_TIMEVAL_TO_TIME(usage.ru_stime)) / 1e6};
}

static gboolean save_noise(const Scenario *scenario, const char *path, GError **error)
{
  g_autoptr(GstCaps) caps = scenario_caps(scenario, FALSE);
  GstVideoInfo info = info_of(caps);
  g_autoptr(Picture) noise = picture_noise(&info, 1);
  g_autoptr(GstBuffer) frame = frame_of(noise, &info, NULL);
  g_autofree char *bytes = g_malloc(HELD_FRAMES * info.size);

  for (gsize i = 0; i < HELD_FRAMES; i++)
    gst_buffer_extract(frame, 0, bytes + i * info.size, info.size);
  return g_file_set_contents(path, bytes, (gssize)(HELD_FRAMES * info.size), error);
}

/* The loop filter repeats as many frames as our own source has, so reading the file costs nothing. */
static gboolean run(const Scenario *scenario, const char *path, const char *filters, int frames, Cost *cost,
                    GError **error)
{
  g_autofree char *quoted = g_shell_quote(path);
  g_autofree char *command =
      g_strdup_printf("ffmpeg -nostdin -v error -filter_threads %d -f rawvideo -pix_fmt %s -s %dx%d -i %s "
                      "-vf loop=loop=%d:size=%d,%s -f null -",
                      scenario->threads, scenario->deinterlaces ? "yuv420p" : "yuv420p10le", scenario->width,
                      scenario->height, quoted, frames / HELD_FRAMES - 1, HELD_FRAMES, filters);
  Cost before = cost_so_far();
  int status = 0;
  gboolean ran =
      g_spawn_command_line_sync(command, NULL, NULL, &status, error) && g_spawn_check_wait_status(status, error);
  Cost after = cost_so_far();

  *cost = (Cost){after.wall_ms - before.wall_ms, after.cpu_ms - before.cpu_ms};
  return ran;
}

/* The difference between a long run and a short one leaves the program's start out. The first run warms the disk's
 * cache. */
gboolean measure_ffmpeg(const Scenario *scenario, Figures *figures, GError **error)
{
  g_autofree char *path = NULL;
  int file = g_file_open_tmp("clcsc-benchmark-XXXXXX", &path, error);
  int outputs = (MANY_FRAMES - FEW_FRAMES) * scenario_outputs_per_frame(scenario);
  Cost few, many;

  if (file < 0)
    return FALSE;
  g_autofree char *lut = grading_has_lut(scenario->grading) ? lut_save(&scenario->grading->lut) : NULL;
  g_autofree char *filters = lut ? g_strdup_printf("format=gbrp16le,lut3d=%s,format=nv12", lut)
                                 : g_strdup(scenario->deinterlaces ? DEINTERLACING : TONE_MAPPING);
  gboolean ran = g_close(file, error) && save_noise(scenario, path, error) &&
                 run(scenario, path, filters, FEW_FRAMES, &few, error) &&
                 run(scenario, path, filters, FEW_FRAMES, &few, error) &&
                 run(scenario, path, filters, MANY_FRAMES, &many, error);
  g_remove(path);
  if (lut)
    g_remove(lut);
  if (ran)
    *figures =
        (Figures){.fps = 1e3 * outputs / (many.wall_ms - few.wall_ms), .cpu_ms = (many.cpu_ms - few.cpu_ms) / outputs};
  return ran;
}
