/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Streams the screen, or a test pattern if there is none, as H.264 over RTP. `screen-receiver` shows it.
 *
 *   screen-streamer [HOST [PORT]]
 */
#include <glib-unix.h>
#include <gst/gst.h>

typedef struct {
  GstElement *pipeline;
  GMainLoop *loop;
  guint64 frames_before;
  int status;
} Streamer;

static gboolean print_figures(gpointer data)
{
  Streamer *streamer = data;
  g_autoptr(GstStructure) stats = NULL;
  guint64 frames = 0, copied = 0, pinned = 0;

  gst_child_proxy_get(GST_CHILD_PROXY(streamer->pipeline), "converter::stats", &stats, NULL);
  gst_structure_get(stats, "frames", G_TYPE_UINT64, &frames, "frames-copied", G_TYPE_UINT64, &copied, "pinned-bytes",
                    G_TYPE_UINT64, &pinned, NULL);
  g_print("%" G_GUINT64_FORMAT " frames/s, %" G_GUINT64_FORMAT " copied so far, %.1f MB pinned\n",
          frames - streamer->frames_before, copied, (double)pinned / 1e6);
  streamer->frames_before = frames;
  return G_SOURCE_CONTINUE;
}

static gboolean on_message(GstBus *bus, GstMessage *message, gpointer data)
{
  Streamer *streamer = data;
  const GstStructure *details = gst_message_get_structure(message);
  g_autoptr(GError) error = NULL;

  if (gst_message_has_name(message, "clcsc-device")) {
    g_print("Converting with %s: %s\n", gst_structure_get_string(details, "backend"),
            gst_structure_get_string(details, "device"));
  } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_WARNING) {
    /* The stream goes on, but the user should know why it now costs more CPU. */
    gst_message_parse_warning(message, &error, NULL);
    g_printerr("Warning: %s\n", error->message);
  } else if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error(message, &error, NULL);
    g_printerr("Error: %s\n", error->message);
    streamer->status = 1;
  }
  if (GST_MESSAGE_TYPE(message) & (GST_MESSAGE_ERROR | GST_MESSAGE_EOS))
    g_main_loop_quit(streamer->loop);
  return G_SOURCE_CONTINUE;
}

/* EOS lets the frames in flight out. A second Ctrl-C ends the process at once. */
static gboolean on_interrupt(gpointer data)
{
  gst_element_send_event(((Streamer *)data)->pipeline, gst_event_new_eos());
  return G_SOURCE_REMOVE;
}

static GstElement *make_pipeline(const char *host, int port, GError **error)
{
  const char *display = g_getenv("DISPLAY");
  const char *source = display && *display ? "ximagesrc use-damage=false ! video/x-raw"
                                           : "videotestsrc is-live=true ! video/x-raw,width=1280,height=720";
  g_autofree char *text =
      g_strdup_printf("%s,format=BGRx,framerate=30/1"
                      " ! clcsc name=converter ! video/x-raw,format=NV12,colorimetry=bt709"
                      " ! queue max-size-buffers=2"
                      " ! x264enc tune=zerolatency speed-preset=ultrafast bitrate=8000 key-int-max=30"
                      " ! rtph264pay config-interval=-1 ! udpsink name=sink",
                      source);
  GstElement *pipeline = gst_parse_launch_full(text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);

  if (pipeline)
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "sink::host", host, "sink::port", port, NULL);
  return pipeline;
}

int main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GMainLoop) loop = g_main_loop_new(NULL, FALSE);
  Streamer streamer = {.loop = loop};
  guint64 port = 5004;

  gst_init(&argc, &argv);
  if (argc < 3 || g_ascii_string_to_unsigned(argv[2], 10, 1, G_MAXUINT16, &port, &error))
    streamer.pipeline = make_pipeline(argc > 1 ? argv[1] : "127.0.0.1", (int)port, &error);
  if (!streamer.pipeline) {
    g_printerr("Error: %s\nusage: %s [HOST [PORT]]\n", error->message, argv[0]);
    return 2;
  }
  gst_bus_add_watch(GST_ELEMENT_BUS(streamer.pipeline), on_message, &streamer);
  g_timeout_add(1000, print_figures, &streamer);
  g_unix_signal_add(SIGINT, on_interrupt, &streamer);

  gst_element_set_state(streamer.pipeline, GST_STATE_PLAYING);
  g_main_loop_run(loop);
  gst_element_set_state(streamer.pipeline, GST_STATE_NULL);
  gst_bus_remove_watch(GST_ELEMENT_BUS(streamer.pipeline));
  gst_object_unref(streamer.pipeline);
  g_print("Stopped.\n");
  return streamer.status;
}
