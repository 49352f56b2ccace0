/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Draws frames straight into clcsc's pinned buffers and pushes them through appsrc, so that none is copied. */
#include <gst/video/video.h>

enum { FRAMES = 120, FRAME_RATE = 60 };

#define PIPELINE                                                                                                       \
  "appsrc name=source format=time caps=video/x-raw,format=BGRx,width=1280,height=720,framerate=60/1 ! "                \
  "clcsc name=converter ! video/x-raw,format=NV12 ! fakesink"

/* Returns FALSE, having said why, if an error comes first. */
static gboolean await(GstElement *pipeline, GstMessageType type)
{
  g_autoptr(GstMessage) message =
      gst_bus_timed_pop_filtered(GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, type | GST_MESSAGE_ERROR);
  g_autoptr(GError) error = NULL;

  if (GST_MESSAGE_TYPE(message) == type)
    return TRUE;
  gst_message_parse_error(message, &error, NULL);
  g_printerr("Error: %s\n", error->message);
  return FALSE;
}

/* The pool comes configured for the caps of the query, and only has to be started. */
static GstBufferPool *ask_for_pool(GstElement *source, GstVideoInfo *info)
{
  g_autoptr(GstPad) pad = gst_element_get_static_pad(source, "src");
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
  g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);
  g_autoptr(GstBufferPool) pool = NULL;

  if (gst_video_info_from_caps(info, caps) && gst_pad_peer_query(pad, query) &&
      gst_query_get_n_allocation_pools(query) > 0)
    gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, NULL, NULL);
  return pool && gst_buffer_pool_set_active(pool, TRUE) ? g_steal_pointer(&pool) : NULL;
}

static gboolean draw(GstBuffer *buffer, const GstVideoInfo *info, guint number)
{
  GstVideoFrame frame;

  if (!gst_video_frame_map(&frame, info, buffer, GST_MAP_WRITE))
    return FALSE;
  for (guint y = 0; y < (guint)info->height; y++) {
    guint8 *row = (guint8 *)frame.data[0] + (gssize)y * frame.info.stride[0];
    for (guint x = 0; x < (guint)info->width; x++)
      GST_WRITE_UINT32_LE(row + (gsize)4 * x, (x + number) % 256 << 16 | y % 256 << 8 | number % 256);
  }
  gst_video_frame_unmap(&frame);
  GST_BUFFER_PTS(buffer) = gst_util_uint64_scale(number, GST_SECOND, FRAME_RATE);
  return TRUE;
}

static gboolean produce(GstElement *pipeline)
{
  g_autoptr(GstElement) source = gst_bin_get_by_name(GST_BIN(pipeline), "source");
  GstFlowReturn flow = GST_FLOW_OK;
  GstVideoInfo info;

  /* `clcsc-device` says that the caps have reached the converter, which can then answer the query. */
  g_autoptr(GstBufferPool) pool = await(pipeline, GST_MESSAGE_ELEMENT) ? ask_for_pool(source, &info) : NULL;
  if (!pool)
    return FALSE;
  for (guint number = 0; number < FRAMES && flow == GST_FLOW_OK; number++) {
    g_autoptr(GstBuffer) buffer = NULL;
    g_usleep(G_USEC_PER_SEC / FRAME_RATE);
    flow = gst_buffer_pool_acquire_buffer(pool, &buffer, NULL);
    if (flow == GST_FLOW_OK && !draw(buffer, &info, number))
      flow = GST_FLOW_ERROR;
    if (flow == GST_FLOW_OK)
      g_signal_emit_by_name(source, "push-buffer", buffer, &flow);
  }
  gboolean complete = flow == GST_FLOW_OK;
  g_signal_emit_by_name(source, "end-of-stream", &flow);
  complete = await(pipeline, GST_MESSAGE_EOS) && complete;
  gst_buffer_pool_set_active(pool, FALSE);
  return complete;
}

int main(int argc, char **argv)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(GstStructure) stats = NULL;

  gst_init(&argc, &argv);
  g_autoptr(GstElement) pipeline = gst_parse_launch_full(PIPELINE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  if (!pipeline) {
    g_printerr("Error: %s\n", error->message);
    return 1;
  }
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  gboolean complete = produce(pipeline);
  gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "converter::stats", &stats, NULL);
  g_autofree char *text = gst_structure_to_string(stats);
  g_print("%s\n", text);
  gst_element_set_state(pipeline, GST_STATE_NULL);
  return !complete;
}
