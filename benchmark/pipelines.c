/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs one contender's pipelines, and times a stretch in the middle. */
#include "benchmark.h"

#include "image/cuda.h"
#include <gst/base/gstbasetransform.h>
#include <time.h>

/* Every buffer of the source has been drawn and has come round again by then. */
enum { WARM_UP_FRAMES = 40, LEAST_FRAMES = 8, MAX_PIPELINES = 8, PATIENCE = 90 * G_USEC_PER_SEC };

typedef struct {
  guint64 frames;
  gint64 at;
} Progress;

typedef struct {
  GstElement *pipeline, *source;
  GMutex lock;
  Progress progress;
  gint64 first_frame_at;
  guint outputs_per_frame;
  GArray *latencies;
  Last input, outputs[RUNGS]; /* an output that the pipeline lacks has no pad */
} Stream;

/* Reads a byte of every page, so that work which a contender has put off is done and counted. CUDA memory is
 * waited for instead. */
static void read_frame(GstBuffer *buffer)
{
  for (guint i = 0; i < gst_buffer_n_memory(buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory(buffer, i);
    GstMapInfo map;
    if (gst_memory_is_type(memory, GST_CLCSC_CUDA_MEMORY)) {
      const GstClcscCuda *cuda = gst_clcsc_cuda_open(NULL);
      if (cuda && cuda->gst_cuda_memory_sync)
        cuda->gst_cuda_memory_sync(memory);
      continue;
    }
    if (!gst_memory_map(memory, &map, GST_MAP_READ))
      g_error("cannot map an output frame");
    for (gsize at = 0; at < map.size; at += 4096)
      (void)((volatile const guint8 *)map.data)[at];
    gst_memory_unmap(memory, &map);
  }
}

static GstPadProbeReturn receive(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Stream *stream = data;

  if (!(info->type & GST_PAD_PROBE_TYPE_BUFFER)) {
    if (GST_QUERY_TYPE(info->data) != GST_QUERY_ALLOCATION)
      return GST_PAD_PROBE_OK;
    gst_query_add_allocation_meta(info->data, GST_VIDEO_META_API_TYPE, NULL);
    return GST_PAD_PROBE_HANDLED;
  }
  read_frame(info->data);
  if (pad != stream->outputs[0].pad)
    return GST_PAD_PROBE_OK;
  gint64 now = g_get_monotonic_time();
  g_mutex_lock(&stream->lock);
  gint64 sent_at = noise_source_sent_at(stream->source, stream->progress.frames / stream->outputs_per_frame);
  double latency = (double)(now - sent_at) / 1e3;
  g_array_append_val(stream->latencies, latency);
  stream->first_frame_at = stream->progress.frames ? stream->first_frame_at : now;
  stream->progress = (Progress){stream->progress.frames + 1, now};
  g_mutex_unlock(&stream->lock);
  return GST_PAD_PROBE_OK;
}

/* NULL if there is no such element. The pipeline keeps the pad alive. */
static GstPad *sink_pad_of(const Stream *stream, const char *name)
{
  g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(stream->pipeline), name);

  return element ? element->sinkpads->data : NULL;
}

static gboolean start_stream(Stream *stream, const Scenario *scenario, Contender contender, GError **error)
{
  g_autofree char *line = launch_line(scenario, contender);
  GPtrArray *clip = NULL;

  stream->pipeline = gst_parse_launch_full(line, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!stream->pipeline || (scenario->input == INPUT_NVDEC && !(clip = encode_clip(scenario, error))))
    return FALSE;
  stream->outputs_per_frame = (guint)scenario_outputs_per_frame(scenario);
  stream->source =
      noise_source_new(scenario->input, scenario->pace / (int)stream->outputs_per_frame, scenario->objects);
  noise_source_replay(stream->source, clip);
  stream->latencies = g_array_new(FALSE, FALSE, sizeof(double));
  stream->input.pad = sink_pad_of(stream, "head");
  gst_bin_add(GST_BIN(stream->pipeline), stream->source);
  gst_element_link(stream->source,
                   GST_PAD_PARENT(sink_pad_of(stream, clip || scenario->has_subtitles ? "first" : "head")));
  for (int i = 0; i < RUNGS; i++) {
    g_autofree char *name = g_strdup_printf("sink%d", i);
    stream->outputs[i].pad = sink_pad_of(stream, name);
  }
  for (const Last *output = stream->outputs; output < stream->outputs + RUNGS && output->pad; output++)
    gst_pad_add_probe(output->pad, GST_PAD_PROBE_TYPE_BUFFER | GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, receive, stream,
                      NULL);
  if (scenario->grading && contender == CLCSC) {
    GstElement *converter = GST_PAD_PARENT(GST_PAD_PEER(GST_BASE_TRANSFORM_SRC_PAD(GST_PAD_PARENT(stream->input.pad))));
    gst_element_set_state(converter, GST_STATE_PAUSED);
    grading_apply(scenario->grading, converter);
  }
  gst_element_set_state(stream->pipeline, GST_STATE_PLAYING);
  return TRUE;
}

static GstPadProbeReturn keep_frame(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Last *last = data;

  gst_buffer_replace(&last->frame_before, last->frame);
  gst_buffer_replace(&last->frame, info->data);
  return GST_PAD_PROBE_OK;
}

static void keep_last_frame(Last *last)
{
  if (last->pad)
    gst_pad_add_probe(last->pad, GST_PAD_PROBE_TYPE_BUFFER, keep_frame, last, NULL);
}

static Progress progress_of(Stream *stream)
{
  g_mutex_lock(&stream->lock);
  Progress progress = stream->progress;
  g_mutex_unlock(&stream->lock);
  return progress;
}

/* Waits for `frames` to have arrived, or with 0 for the end. */
static gboolean await(Stream *stream, guint64 frames, GError **error)
{
  for (gint64 deadline = g_get_monotonic_time() + PATIENCE; !frames || progress_of(stream).frames < frames;) {
    g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(stream->pipeline), 5 * GST_MSECOND,
                                                           GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
    if (end && GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS)
      break;
    if (end)
      gst_message_parse_error(end, error, NULL);
    else if (g_get_monotonic_time() > deadline)
      g_set_error_literal(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "the pipeline stalled");
    if (*error)
      return FALSE;
  }
  return TRUE;
}

static double cpu_ms_used(void)
{
  struct timespec time;

  clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static gboolean time_streams(Stream *streams, int count, double seconds, Figures *figures, GError **error)
{
  Progress before[MAX_PIPELINES], after[MAX_PIPELINES];
  double frames = 0, slowest = G_MAXDOUBLE;

  for (int i = 0; i < count; i++)
    if (!await(&streams[i], WARM_UP_FRAMES, error))
      return FALSE;
  double cpu_before = cpu_ms_used();
  for (int i = 0; i < count; i++)
    before[i] = progress_of(&streams[i]);
  g_usleep((gulong)(seconds * G_USEC_PER_SEC));
  for (int i = 0; i < count; i++)
    if (!await(&streams[i], before[i].frames + LEAST_FRAMES, error))
      return FALSE;
  for (int i = 0; i < count; i++) {
    after[i] = progress_of(&streams[i]);
    double passed = (double)(after[i].frames - before[i].frames),
           fps = passed * G_USEC_PER_SEC / (double)(after[i].at - before[i].at);
    frames += passed;
    figures->fps += fps;
    slowest = MIN(slowest, fps);
  }
  figures->cpu_ms = (cpu_ms_used() - cpu_before) / frames;
  figures->least_share = slowest * count / figures->fps;
  g_mutex_lock(&streams->lock);
  figures->latency_ms =
      median(&g_array_index(streams->latencies, double, before->frames), after->frames - before->frames);
  g_mutex_unlock(&streams->lock);
  return TRUE;
}

gboolean measure_pipelines(const Scenario *scenario, Contender contender, double seconds, gboolean verifies,
                           Figures *figures, GError **error)
{
  static Stream streams[MAX_PIPELINES];
  int count = MAX(scenario->pipelines, 1);
  gint64 started_at = g_get_monotonic_time();
  Scenario own = *scenario;

  /* GL cannot write planar RGB after scaling, so it is let off with the format that suits it best. */
  if (contender == GL && g_str_equal(own.out, "RGBP"))
    own.out = "RGBA";
  /* The harness stands for what the source and the sink cost. It sends frames of the output's format, but a decoder's
   * copy depends on the input's, and it is the converter, not the sink, that has to map fd memory. */
  if (contender == HARNESS && own.input == INPUT_DECODER)
    own.out = own.in;
  /* Only clcsc makes tensors. The others stop at the picture that a program would make them from, on one thread. */
  if (scenario_makes_tensors(scenario) && contender != CLCSC) {
    own.out = "RGB";
    own.threads = 1;
  }
  if (contender == HARNESS && own.input == INPUT_MEMFD)
    own.input = INPUT_FOREIGN;
  for (int i = 0; i < count; i++)
    if (!start_stream(&streams[i], &own, contender, error))
      return FALSE;
  if (!time_streams(streams, count, scenario->pace ? 2 * seconds : seconds, figures, error))
    return FALSE;
  figures->first_frame_ms = (double)(streams->first_frame_at - started_at) / 1e3;

  keep_last_frame(&streams->input);
  for (int i = 0; i < RUNGS; i++)
    keep_last_frame(&streams->outputs[i]);
  gboolean good = await(streams, progress_of(streams).frames + LEAST_FRAMES, error);
  for (int i = 0; i < count; i++) {
    noise_source_finish(streams[i].source);
    good = good && await(&streams[i], 0, error);
  }
  for (int i = 0; good && verifies && i < RUNGS && streams->outputs[i].pad; i++)
    good = verify_output(&streams->input, &streams->outputs[i], scenario, error);
  for (int i = 0; good && i < count; i++)
    gst_element_set_state(streams[i].pipeline, GST_STATE_NULL);
  return good && (contender != BLOB || add_blob_time(scenario, seconds, figures, error));
}
