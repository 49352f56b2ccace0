/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmark.h"

static void keep(GstElement *sink, GstBuffer *buffer, GstPad *pad, GPtrArray *clip)
{
  g_ptr_array_add(clip, gst_buffer_copy_deep(buffer));
}

/* The quickest preset has no B-frames, so the frames are coded in the order that they are shown. */
GPtrArray *encode_clip(const Scenario *scenario, GError **error)
{
  g_autoptr(GstCaps) caps = scenario_caps(scenario, FALSE);
  g_autofree char *fields = gst_structure_to_string(gst_caps_get_structure(caps, 0));
  g_autofree char *line =
      g_strdup_printf("videotestsrc num-buffers=25 horizontal-speed=7 ! capsfilter caps=\"%s\" ! x264enc "
                      "speed-preset=ultrafast bitrate=20000 ! video/x-h264,stream-format=byte-stream,alignment=au ! "
                      "fakesink name=sink signal-handoffs=true",
                      fields);
  g_autoptr(GstElement) pipeline = gst_parse_launch_full(line, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);

  if (!pipeline)
    return NULL;
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
  g_autoptr(GPtrArray) clip = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
  g_signal_connect(sink, "handoff", G_CALLBACK(keep), clip);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS)
    return g_steal_pointer(&clip);
  gst_message_parse_error(end, error, NULL);
  return NULL;
}
