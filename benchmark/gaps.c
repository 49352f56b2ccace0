/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The longest gap in a live stream whose kernels must be built: at its start, and again after a change of format.
 *
 * It must be the first in its process to use the driver. Time counts from the message that names the device, so that
 * the driver's own start is left out. */
#include "benchmark.h"

#include <glib/gstdio.h>

enum { FRAMES_ON_DEVICE = 30, PATIENCE = 120 * G_USEC_PER_SEC, MAX_PIPELINES = 2 };

/* Each pipeline's input after the change. They change in turn, so one is building while the other is on the device. */
static const char *const next_formats[MAX_PIPELINES] = {"YUY2", "RGB"};

typedef struct {
  GstElement *pipeline, *converter;
  GMutex lock;
  gint64 last_at, longest_gap;
} Stream;

static GstBusSyncReply note_device(GstBus *bus, GstMessage *message, gpointer data)
{
  Stream *stream = data;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&stream->lock);

  if (gst_message_has_name(message, "clcsc-device") && !stream->last_at)
    stream->last_at = g_get_monotonic_time();
  return GST_BUS_PASS;
}

static GstPadProbeReturn note_frame(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stream *stream = data;
  g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&stream->lock);
  gint64 now = g_get_monotonic_time();

  stream->longest_gap = MAX(stream->longest_gap, now - stream->last_at);
  stream->last_at = now;
  return GST_PAD_PROBE_OK;
}

static void set_input(const Stream *stream, Scenario scenario, const char *format)
{
  g_autoptr(GstElement) head = gst_bin_get_by_name(GST_BIN(stream->pipeline), "head");

  scenario.in = format;
  g_autoptr(GstCaps) caps = scenario_caps(&scenario, FALSE);
  gst_caps_set_simple(caps, "framerate", GST_TYPE_FRACTION, scenario.pace, 1, NULL);
  g_object_set(head, "caps", caps, NULL);
}

static gboolean start_stream(Stream *stream, const Scenario *scenario, Contender contender, GError **error)
{
  g_autoptr(GstCaps) out = scenario_caps(scenario, TRUE);

  gst_structure_remove_field(gst_caps_get_structure(out, 0), "framerate");
  g_autofree char *out_text = gst_caps_to_string(out);
  g_autofree char *text =
      g_strdup_printf("videotestsrc is-live=true pattern=black ! capsfilter name=head caps-change-mode=delayed ! "
                      "clcsc%s name=converter fallback=%s ! %s ! fakesink sync=false",
                      scenario->method ? "scale" : "", contender == CLCSC ? "true" : "false", out_text);
  stream->pipeline = gst_parse_launch_full(text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!stream->pipeline)
    return FALSE;
  stream->converter = gst_bin_get_by_name(GST_BIN(stream->pipeline), "converter");
  set_input(stream, *scenario, scenario->in);
  gst_bus_set_sync_handler(GST_ELEMENT_BUS(stream->pipeline), note_device, stream, NULL);
  gst_pad_add_probe(stream->converter->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_frame, stream, NULL);
  gst_element_set_state(stream->pipeline, GST_STATE_PLAYING);
  return TRUE;
}

static guint64 count_of(const Stream *stream, const char *field)
{
  g_autoptr(GstStructure) stats = NULL;
  guint64 count = 0;

  g_object_get(stream->converter, "stats", &stats, NULL);
  gst_structure_get_uint64(stats, field, &count);
  return count;
}

/* Waits until the device has had `programs` programs, and has run the last for a while. A warning means that it failed.
 */
static gboolean await_device(const Stream *stream, guint64 programs, GError **error)
{
  guint64 until = G_MAXUINT64;

  for (gint64 deadline = g_get_monotonic_time() + PATIENCE; !*error && count_of(stream, "frames") < until;) {
    g_autoptr(GstMessage) complaint = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(stream->pipeline), 20 * GST_MSECOND,
                                                                 GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    if (complaint)
      (GST_MESSAGE_TYPE(complaint) == GST_MESSAGE_ERROR ? gst_message_parse_error
                                                        : gst_message_parse_warning)(complaint, error, NULL);
    else if (g_get_monotonic_time() > deadline)
      g_set_error_literal(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "the device never took over");
    if (count_of(stream, "builds") + count_of(stream, "cache-hits") >= programs)
      until = MIN(until, count_of(stream, "frames") + FRAMES_ON_DEVICE);
  }
  return !*error;
}

/* Those of PoCL, NVIDIA, Mesa, Intel and ROCm. */
static void disable_driver_caches(void)
{
  static const char *const settings[][2] = {{"POCL_KERNEL_CACHE", "0"},
                                            {"CUDA_CACHE_DISABLE", "1"},
                                            {"MESA_SHADER_CACHE_DISABLE", "true"},
                                            {"NEO_CACHE_PERSISTENT", "0"},
                                            {"AMD_COMGR_CACHE", "0"}};

  for (gsize i = 0; i < G_N_ELEMENTS(settings); i++)
    g_setenv(settings[i][0], settings[i][1], TRUE);
}

static gboolean run_streams(const Scenario *scenario, Contender contender, Figures *figures, GError **error)
{
  static Stream streams[MAX_PIPELINES];
  int count = CLAMP(scenario->pipelines, 1, MAX_PIPELINES);

  for (int i = 0; i < count; i++)
    if (!start_stream(&streams[i], scenario, contender, error))
      return FALSE;
  for (int i = 0; i < count; i++) {
    if (!await_device(&streams[i], 1, error))
      return FALSE;
    set_input(&streams[i], *scenario, next_formats[i]);
    if (!await_device(&streams[i], 2, error))
      return FALSE;
  }
  figures->fps = scenario->pace;
  for (int i = 0; i < count; i++) {
    gst_element_set_state(streams[i].pipeline, GST_STATE_NULL);
    figures->longest_gap_ms = MAX(figures->longest_gap_ms, (double)streams[i].longest_gap / 1e3);
    figures->frames_on_cpu += (double)count_of(&streams[i], "frames-on-cpu");
  }
  return TRUE;
}

static void remove_cache(const char *folder)
{
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);

  for (const char *name; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_remove(path);
  }
  g_rmdir(folder);
}

/* Our own cache is empty rather than off, because writing to it keeps some drivers busy too. */
gboolean measure_gaps(const Scenario *scenario, Contender contender, Figures *figures, GError **error)
{
  g_autofree char *cache = g_dir_make_tmp("clcsc-benchmark-XXXXXX", error);

  if (!cache)
    return FALSE;
  g_setenv("GST_CLCSC_CACHE_DIR", cache, TRUE);
  disable_driver_caches();
  gboolean measured = run_streams(scenario, contender, figures, error);
  remove_cache(cache);
  return measured;
}
