/* Among real elements. What enters the converter is recorded, so that what leaves can be held to the reference. */
#include "suites.h"

enum { FRAMES = 12 };

#define SOURCE(format)                                                                                                 \
  "videotestsrc pattern=smpte horizontal-speed=3 num-buffers=12 ! video/x-raw,width=162,height=90,format=" format
#define CONVERTER KERNELS " name=converter"

typedef struct {
  GAsyncQueue *inputs;
  gint checked;
  double worst;
} Audit;

static GstVideoInfo pad_info(GstPad *pad)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);

  return info_of(caps);
}

static GstPadProbeReturn record_input(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstVideoInfo in = pad_info(pad);

  g_async_queue_push(((Audit *)data)->inputs, frame_read(info->data, &in));
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn check_output(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Audit *audit = data;
  GstVideoInfo in = pad_info(GST_PAD_PARENT(pad)->sinkpads->data), out = pad_info(pad);
  g_autoptr(Picture) input = g_async_queue_pop(audit->inputs), got = frame_read(info->data, &out);
  g_autoptr(Picture) wanted = reference_convert(input, &in, &out, NULL);
  double distance = picture_distance(got, wanted);

  audit->worst = MAX(audit->worst, distance);
  audit->checked++;
  return GST_PAD_PROBE_OK;
}

/* Plays `pipeline` to its end and frees it. Returns how many frames were copied on their way to the device. */
static guint64 audit_run(GstElement *pipeline, GstElement *converter)
{
  Audit audit = {g_async_queue_new(), 0, 0};

  gst_pad_add_probe(converter->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, record_input, &audit, NULL);
  gst_pad_add_probe(converter->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, check_output, &audit, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  pipeline_await_end(pipeline);
  fail_unless(element_says(converter, "backend", "opencl"));
  guint64 copied = element_count(converter, "frames-copied");
  pipeline_free(pipeline);
  fail_unless(audit.checked == FRAMES && audit.worst <= TOLERANCE, "%d frames, off by %.3f", audit.checked,
              audit.worst);
  g_async_queue_unref(audit.inputs);
  return copied;
}

static const struct {
  const char *text;
  gboolean takes_our_pool;
} pipelines[] = {
    {SOURCE("I420") " ! x264enc ! avdec_h264 ! " CONVERTER " ! video/x-raw,format=BGRx ! fakesink", TRUE},
    {SOURCE("I420") " ! vp9enc deadline=1 ! vp9dec ! " CONVERTER " ! video/x-raw,format=BGRx ! fakesink", FALSE},
    {SOURCE("I420") " ! jpegenc ! jpegdec ! " CONVERTER " ! video/x-raw,format=BGRx ! fakesink", TRUE},
    {SOURCE("BGRx") " ! tee name=t ! queue ! " CONVERTER " ! video/x-raw,format=NV12 ! fakesink "
                    "t. ! queue ! " KERNELS " ! video/x-raw,format=I420 ! fakesink",
     FALSE},
    {SOURCE("BGRx") " ! " CONVERTER " ! video/x-raw,format=NV12 ! x264enc ! fakesink", TRUE},
    {SOURCE("BGRx") " ! " KERNELS " ! video/x-raw,format=NV12 ! " CONVERTER " ! video/x-raw,format=BGRx ! fakesink",
     TRUE},
};

GST_START_TEST(it_works_among_decoders_encoders_and_tees)
{
  GstElement *pipeline = pipeline_new("%s", pipelines[__i__].text);
  g_autoptr(GstElement) converter = gst_bin_get_by_name(GST_BIN(pipeline), "converter");
  guint64 copied = audit_run(pipeline, converter);

  fail_unless(copied == 0 || !pipelines[__i__].takes_our_pool);
}
GST_END_TEST

GST_START_TEST(it_works_as_playbins_video_filter)
{
  GstElement *recorder =
      pipeline_new(SOURCE("I420") " ! jpegenc ! avimux ! filesink location=%s/clip.avi", scratch_folder());

  gst_element_set_state(recorder, GST_STATE_PLAYING);
  pipeline_await_end(recorder);
  pipeline_free(recorder);

  GstElement *player =
      pipeline_new("playbin flags=video+native-video uri=file://%s/clip.avi video-filter=\"" KERNELS "\" "
                   "video-sink=\"appsink sync=false wait-on-eos=false caps=video/x-raw,format=BGRx\"",
                   scratch_folder());
  g_autoptr(GstElement) converter = NULL;
  g_object_get(player, "video-filter", &converter, NULL);
  audit_run(player, converter);
}
GST_END_TEST

void add_pipelines_tests(TCase *tests)
{
  tcase_add_loop_test(tests, it_works_among_decoders_encoders_and_tees, 0, G_N_ELEMENTS(pipelines));
  tcase_add_test(tests, it_works_as_playbins_video_filter);
}
