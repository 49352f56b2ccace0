/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Among real elements. What enters the converter is recorded, so that what leaves can be held to the reference. */
#include "suites.h"

enum { FRAMES = 12, DECODED_FRAMES = 80 };

#define SOURCE(format)                                                                                                 \
  "videotestsrc pattern=smpte horizontal-speed=3 num-buffers=12 ! video/x-raw,width=162,height=90,format=" format
#define CONVERTER KERNELS " name=converter"

typedef struct {
  GAsyncQueue *inputs;
  gint checked, frames;
  guint64 copied_by_half;
  double worst;
} Audit;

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
  if (++audit->checked == audit->frames / 2)
    audit->copied_by_half = element_count(GST_PAD_PARENT(pad), "frames-copied");
  return GST_PAD_PROBE_OK;
}

/* Frames that were copied on their way to the device. */
typedef struct {
  guint64 all, in_second_half;
} Copies;

/* Plays `pipeline` to its end and frees it. */
static Copies audit_run(GstElement *pipeline, GstElement *converter, gint frames)
{
  Audit audit = {g_async_queue_new(), .frames = frames};

  gst_pad_add_probe(converter->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, record_input, &audit, NULL);
  gst_pad_add_probe(converter->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, check_output, &audit, NULL);
  gst_element_set_state(pipeline, GST_STATE_PLAYING);
  pipeline_await_end(pipeline);
  fail_unless(element_says(converter, "backend", "opencl"));
  guint64 copied = element_count(converter, "frames-copied");
  pipeline_free(pipeline);
  fail_unless(audit.checked == frames && audit.worst <= TOLERANCE, "%d frames, off by %.3f", audit.checked,
              audit.worst);
  g_async_queue_unref(audit.inputs);
  return (Copies){copied, copied - audit.copied_by_half};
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
  guint64 copied = audit_run(pipeline, converter, FRAMES).all;

  fail_unless(copied == 0 || !pipelines[__i__].takes_our_pool);
}
GST_END_TEST

/* At this width libav decodes straight into our pool. At others it may copy each frame there. */
#define CLIP                                                                                                           \
  "videotestsrc pattern=smpte horizontal-speed=3 num-buffers=80 ! video/x-raw,format=I420,width=256,height=96"
#define TO_RGB " ! video/x-raw,format=BGRx ! fakesink"

typedef struct {
  const char *encoder, *decoder;
} Codec;

/* A decoder with many threads has as many frames under way before it hears of our pool. */
static const Codec libav_codecs[] = {
    {"x264enc speed-preset=veryfast", "avdec_h264 max-threads=4"},
    {"x265enc speed-preset=ultrafast log-level=none ! h265parse", "avdec_h265 max-threads=4"},
    {"mpeg2enc format=3 bitrate=2000 ! mpegvideoparse", "avdec_mpeg2video max-threads=4"},
};
static const Codec other_codecs[] = {{"vp8enc deadline=1", "vp8dec"}, {"jpegenc", "jpegdec"}};

static void record_in_matroska(const Codec *codec)
{
  g_autofree char *encoder = g_strconcat(codec->encoder, " ! matroskamux", NULL);

  record_clip(CLIP, encoder);
}

static Copies audit_decoding(const Codec *codec, const char *rest)
{
  GstElement *pipeline =
      pipeline_new("filesrc location=%s/clip ! matroskademux ! %s ! %s", scratch_folder(), codec->decoder, rest);
  g_autoptr(GstElement) converter = gst_bin_get_by_name(GST_BIN(pipeline), "converter");

  return audit_run(pipeline, converter, DECODED_FRAMES);
}

static void check_decoder(const Codec *codec)
{
  record_in_matroska(codec);
  Copies copies = audit_decoding(codec, CONVERTER TO_RGB);

  fail_unless(copies.all < 10 && copies.in_second_half == 0, "%s: %" G_GUINT64_FORMAT " frames were copied",
              codec->decoder, copies.all);
  audit_decoding(codec, "tee name=t ! queue ! " CONVERTER TO_RGB " t. ! queue ! " KERNELS TO_RGB);
}

GST_START_TEST(libavs_frames_are_not_copied_again)
{
  check_decoder(&libav_codecs[__i__]);
}
GST_END_TEST

GST_START_TEST(vp8_and_jpeg_frames_are_not_copied)
{
  check_decoder(&other_codecs[__i__]);
}
GST_END_TEST

/* vp9dec makes its pool before it asks for an allocator, and drops a buffer that we still hold when it is done. */
GST_START_TEST(vp9_frames_come_round_again_if_each_is_let_go_at_once)
{
  const Codec vp9 = {"vp9enc deadline=1", "vp9dec"};

  record_in_matroska(&vp9);
  Copies copies = audit_decoding(&vp9, CONVERTER " max-in-flight=1" TO_RGB);

  fail_unless(copies.all < 10, "%" G_GUINT64_FORMAT " frames were copied", copies.all);
}
GST_END_TEST

static GstPadProbeReturn count_copies(GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  GstMemory *memory = gst_buffer_peek_memory(info->data, 0);

  /* The decoder keeps its own frame mapped, which a copy is not. */
  if (gst_memory_lock(memory, GST_LOCK_FLAG_WRITE)) {
    gst_memory_unlock(memory, GST_LOCK_FLAG_WRITE);
    ++*(guint *)count;
  }
  return GST_PAD_PROBE_OK;
}

/* For a new size it makes a new pool, and by then it has our allocator. */
GST_START_TEST(vp9_is_decoded_into_our_memory_after_a_change_of_size)
{
  GstElement *pipeline = pipeline_new("concat name=both ! vp9enc deadline=1 ! vp9dec ! " CONVERTER TO_RGB
                                      " " SOURCE("I420") " ! both. " CLIP " ! both.");
  g_autoptr(GstElement) converter = gst_bin_get_by_name(GST_BIN(pipeline), "converter");
  guint copied_by_decoder = 0;

  gst_pad_add_probe(converter->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_copies, &copied_by_decoder, NULL);
  fail_unless(audit_run(pipeline, converter, FRAMES + DECODED_FRAMES).all <= FRAMES);
  fail_unless_equals_uint64(copied_by_decoder, 0);
}
GST_END_TEST

GST_START_TEST(it_works_as_playbins_video_filter)
{
  record_clip(SOURCE("I420"), "jpegenc ! avimux");
  GstElement *player = pipeline_new("playbin flags=video+native-video uri=file://%s/clip video-filter=\"" KERNELS "\" "
                                    "video-sink=\"appsink sync=false wait-on-eos=false caps=video/x-raw,format=BGRx\"",
                                    scratch_folder());
  g_autoptr(GstElement) converter = NULL;
  g_object_get(player, "video-filter", &converter, NULL);
  audit_run(player, converter, FRAMES);
}
GST_END_TEST

void add_pipelines_tests(TCase *tests)
{
  tcase_add_loop_test(tests, it_works_among_decoders_encoders_and_tees, 0, G_N_ELEMENTS(pipelines));
  tcase_add_loop_test(tests, libavs_frames_are_not_copied_again, 0, G_N_ELEMENTS(libav_codecs));
  tcase_add_loop_test(tests, vp8_and_jpeg_frames_are_not_copied, 0, G_N_ELEMENTS(other_codecs));
  tcase_add_test(tests, vp9_frames_come_round_again_if_each_is_let_go_at_once);
  tcase_add_test(tests, vp9_is_decoded_into_our_memory_after_a_change_of_size);
  tcase_add_test(tests, it_works_as_playbins_video_filter);
}
