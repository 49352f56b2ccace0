/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A program that has the plugin linked in. */
#include <gst/gst.h>

GST_PLUGIN_STATIC_DECLARE(clcsc);

int main(void)
{
  gst_init(NULL, NULL);
  GST_PLUGIN_STATIC_REGISTER(clcsc);

  g_autoptr(GstElement) pipeline = gst_parse_launch_full("videotestsrc num-buffers=3 ! video/x-raw,format=BGRx ! clcsc "
                                                         "fallback=false ! video/x-raw,format=NV12 ! fakesink",
                                                         NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
  if (!pipeline)
    return 1;
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  g_autoptr(GstMessage) end =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return GST_MESSAGE_TYPE(end) != GST_MESSAGE_EOS;
}
