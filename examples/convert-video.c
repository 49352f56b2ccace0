/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Converts a video to RGB, prints the device, the speed and how the frames reached the device, and saves the last
 * frame.
 *
 *   convert-video PICTURE.png [VIDEO]
 */
#include <gst/video/video.h>

#define PATTERN                                                                                                        \
  "videotestsrc num-buffers=1 ! video/x-raw,format=I420,width=1920,height=1080 ! imagefreeze num-buffers=1000 ! clcsc"
/* A file may have to be turned upright, which takes clcscscale. */
#define DECODER "uridecodebin name=decoder ! clcscscale"
#define CONVERTER " name=converter ! video/x-raw,format=RGBx ! fakesink name=sink"

/* Prints warnings until a message of the `awaited` type, or an error, arrives. */
static gboolean await(GstElement *pipeline, GstMessageType awaited, GError **error)
{
  for (;;) {
    g_autoptr(GstMessage) message = gst_bus_timed_pop(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE);
    g_autoptr(GError) warning = NULL;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
      gst_message_parse_error(message, error, NULL);
    if (GST_MESSAGE_TYPE(message) & (awaited | GST_MESSAGE_ERROR))
      return !*error;
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING) {
      gst_message_parse_warning(message, &warning, NULL);
      g_printerr("Warning: %s\n", warning->message);
    }
  }
}

static void print_routes(const GstStructure *stats)
{
  static const struct {
    const char *field, *meaning;
  } routes[] = {
      {"frames-in-place", "converted where they lay"},
      {"frames-resident", "already on the device"},
      {"frames-pooled", "transferred from clcsc's pinned memory"},
      {"frames-registered", "transferred from the source's memory, which clcsc pinned"},
      {"frames-copied", "copied on their way to the device"},
      {"frames-on-cpu", "converted without OpenCL"},
  };

  for (gsize i = 0; i < G_N_ELEMENTS(routes); i++) {
    guint64 frames = 0;
    if (gst_structure_get_uint64(stats, routes[i].field, &frames) && frames > 0)
      g_print("Frames: %" G_GUINT64_FORMAT " %s\n", frames, routes[i].meaning);
  }
}

static void print_summary(GstElement *pipeline, gint64 microseconds)
{
  g_autoptr(GstStructure) stats = NULL;
  guint64 frames = 0;

  gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "converter::stats", &stats, NULL);
  gst_structure_get_uint64(stats, "frames", &frames);
  g_print("Device: %s (%s)\n", gst_structure_get_string(stats, "device"), gst_structure_get_string(stats, "backend"));
  g_print("Speed: %.0f frames/s over %" G_GUINT64_FORMAT " frames, source included\n",
          (double)frames * 1e6 / (double)microseconds, frames);
  print_routes(stats);
}

static gboolean save_last_frame(GstElement *pipeline, const char *path, GError **error)
{
  g_autoptr(GstCaps) png = gst_caps_new_empty_simple("image/png");
  g_autoptr(GstSample) frame = NULL;
  gpointer bytes = NULL;
  gsize size = 0;

  gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "sink::last-sample", &frame, NULL);
  if (!frame) {
    g_set_error_literal(error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "The video has no frames.");
    return FALSE;
  }
  g_autoptr(GstSample) picture = gst_video_convert_sample(frame, png, 60 * GST_SECOND, error);
  if (picture)
    gst_buffer_extract_dup(gst_sample_get_buffer(picture), 0, G_MAXSIZE, &bytes, &size);
  gboolean saved = picture && g_file_set_contents(path, bytes, (gssize)size, error);
  g_free(bytes);
  return saved;
}

static gboolean convert(GstElement *pipeline, const char *video, const char *picture, GError **error)
{
  g_autofree char *uri = video ? gst_filename_to_uri(video, error) : NULL;

  if (video)
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "decoder::uri", uri, NULL);

  /* The kernels are built on the way to PAUSED, which is not timed. */
  gst_element_set_state(pipeline, GST_STATE_PAUSED);
  if (*error || !await(pipeline, GST_MESSAGE_ASYNC_DONE, error))
    return FALSE;
  gint64 started_at = g_get_monotonic_time();
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  if (!await(pipeline, GST_MESSAGE_EOS, error))
    return FALSE;
  print_summary(pipeline, g_get_monotonic_time() - started_at);
  return save_last_frame(pipeline, picture, error);
}

int main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;

  gst_init(&argc, &argv);
  if (argc < 2 || argc > 3) {
    g_printerr("usage: %s PICTURE.png [VIDEO]\n", argv[0]);
    return 2;
  }
  g_autoptr(GstElement) pipeline =
      gst_parse_launch_full(argv[2] ? DECODER CONVERTER : PATTERN CONVERTER, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (pipeline && convert(pipeline, argv[2], argv[1], &error))
    g_print("Picture: %s\n", argv[1]);
  else
    g_printerr("Error: %s\n", error->message);
  if (pipeline)
    gst_element_set_state(pipeline, GST_STATE_NULL);
  return error != NULL;
}
