/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Behind NVIDIA's decoder, and in front of its other elements. This needs that GPU, and so is in no default run. */
#include "suites.h"

#include "support/cuda.h"
#include <dlfcn.h>

enum { CLIP_FRAMES = 120, TEN_MINUTES = 10 * 60 * 60, SIZE_CHANGES_EVERY = 1000 };

#define CUDA "video/x-raw(memory:CUDAMemory)"
#define PICTURES(frames, size) "videotestsrc horizontal-speed=3 num-buffers=" #frames " ! video/x-raw,format=I420," size
#define ENCODER "x264enc speed-preset=ultrafast key-int-max=15"
#define CONVERTER SCALING_KERNELS " name=converter crop-left=10"
#define SINK "fakesink name=sink sync=false"

/* What follows the decoder, for frames that stay in CUDA memory. The same from the host's memory is the reference. */
#define FROM_HOST "video/x-raw ! " CONVERTER " ! video/x-raw,format=BGRx,height=200 ! " SINK
static const char *const ways[] = {
    CUDA " ! " CONVERTER " ! video/x-raw,format=BGRx,height=200 ! " SINK,
    CUDA " ! " CONVERTER " ! " CUDA ",format=BGRx,height=200 ! " SINK,
    CUDA " ! " CONVERTER " ! " CUDA ",format=BGRx,height=200 ! cudadownload ! video/x-raw ! " SINK,
    CUDA " ! tee name=t ! queue ! " CONVERTER " ! " CUDA ",format=BGRx,height=200 ! " SINK
         " t. ! queue ! " SCALING_KERNELS " ! video/x-raw,height=100 ! fakesink sync=false",
};

typedef struct {
  GstElement *pipeline, *converter;
  GArray *digests; /* of each frame's picture and time */
} Run;

static void run_clear(Run *run)
{
  gst_object_unref(run->converter);
  pipeline_free(run->pipeline);
  g_array_unref(run->digests);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Run, run_clear)

static GstPadProbeReturn digest_frame(GstPad *pad, GstPadProbeInfo *info, gpointer digests)
{
  GstVideoInfo format = pad_info(pad);
  g_autoptr(Picture) picture = frame_read(info->data, &format);
  guint64 digest = picture_digest(picture) ^ GST_BUFFER_PTS(info->data);

  g_array_append_val(digests, digest);
  return GST_PAD_PROBE_OK;
}

static Run run_new(const char *source, const char *way, gboolean digests)
{
  Run run = {pipeline_new("%s ! h264parse ! nvh264dec ! %s", source, way), NULL,
             g_array_new(FALSE, FALSE, sizeof(guint64))};
  g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(run.pipeline), "sink");

  run.converter = gst_bin_get_by_name(GST_BIN(run.pipeline), "converter");
  if (digests)
    gst_pad_add_probe(sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, digest_frame, run.digests, NULL);
  return run;
}

static void play(const Run *run)
{
  gst_element_set_state(run->pipeline, GST_STATE_PLAYING);
  pipeline_await_end(run->pipeline);
}

static void play_from(const Run *run, GstClockTime time)
{
  fail_unless(gst_element_seek_simple(run->pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE,
                                      (gint64)time));
  pipeline_await_end(run->pipeline);
}

static void expect_alike(const Run *got, const Run *wanted, guint least_frames)
{
  fail_unless(wanted->digests->len >= least_frames);
  fail_unless_equals_uint64(got->digests->len, wanted->digests->len);
  fail_unless(memcmp(got->digests->data, wanted->digests->data, wanted->digests->len * sizeof(guint64)) == 0);
  fail_unless(element_count(got->converter, "frames-resident") >= least_frames);
  fail_unless_equals_uint64(element_count(got->converter, "bytes-uploaded"), 0);
  fail_unless(element_count(wanted->converter, "bytes-uploaded") > 0);
}

static char *clip_source(void)
{
  record_clip(PICTURES(120, "width=640,height=360"), ENCODER " ! mp4mux");
  return g_strdup_printf("filesrc location=%s/clip ! qtdemux", scratch_folder());
}

GST_START_TEST(decoded_frames_equal_those_from_the_host_through_seeks)
{
  g_autofree char *source = clip_source();
  g_auto(Run) wanted = run_new(source, FROM_HOST, TRUE), got = run_new(source, ways[__i__], TRUE);

  for (gint i = 0; i < 2; i++) {
    const Run *run = i ? &got : &wanted;
    play(run);
    play_from(run, 2700 * GST_MSECOND);
    play_from(run, GST_SECOND);
  }
  expect_alike(&got, &wanted, 2 * CLIP_FRAMES);
}
GST_END_TEST

GST_START_TEST(decoded_frames_equal_those_from_the_host_through_changes_of_size)
{
#define PART(size) PICTURES(20, size) " ! " ENCODER " threads=1 ! video/x-h264,stream-format=byte-stream ! all. "
  static const char source[] =
      PART("width=640,height=360") PART("width=1280,height=720") PART("width=322,height=242") "concat name=all";
  g_auto(Run) wanted = run_new(source, FROM_HOST, TRUE), got = run_new(source, ways[__i__], TRUE);

  play(&wanted);
  play(&got);
  expect_alike(&got, &wanted, 60);
}
GST_END_TEST

static gsize free_device_memory(GstContext *context)
{
  void *gstreamer = dlopen("libgstcuda-1.0.so.0", RTLD_LAZY);
  gboolean (*push)(GstObject *) = dlsym(gstreamer, "gst_cuda_context_push"),
                             (*pop)(gpointer *) = dlsym(gstreamer, "gst_cuda_context_pop");
  int (*ask)(gsize *, gsize *) = dlsym(dlopen("libcuda.so.1", RTLD_LAZY), "cuMemGetInfo_v2");
  gsize unused = 0, total;

  fail_unless(push(cuda_context_in(context)) && ask(&unused, &total) == 0 && pop(NULL));
  return unused;
}

/* The card must be otherwise idle. The crop changes the output's size now and then, which renews its pool and its
 * imports. A pool may have grown by a few buffers more than it had before. */
GST_START_TEST(ten_minutes_of_frames_leak_no_descriptor_and_no_device_memory)
{
  enum { SPARE_DESCRIPTORS = 12, SPARE_BYTES = 16 << 20 };
  g_autofree char *source = clip_source();
  g_autoptr(GstContext) context = cuda_context_new(0);
  g_auto(Run) run = run_new(source, ways[__i__], FALSE);
  guint descriptors = 0;
  gsize unused = 0;

  gst_element_set_context(run.pipeline, context);
  play(&run);
  for (guint frames = CLIP_FRAMES; frames < TEN_MINUTES; frames += CLIP_FRAMES) {
    g_object_set(run.converter, "crop-left", frames / SIZE_CHANGES_EVERY % 2 ? 100 : 10, NULL);
    play_from(&run, 0);
    if (descriptors == 0 && frames > 2 * SIZE_CHANGES_EVERY) {
      descriptors = count_descriptors();
      unused = free_device_memory(context);
    }
  }
  GST_INFO("descriptors: %u, then %u; device memory: %" G_GSSIZE_FORMAT " bytes more", descriptors, count_descriptors(),
           (gssize)(unused - free_device_memory(context)));
  fail_unless(element_count(run.converter, "frames-resident") >= TEN_MINUTES);
  fail_unless(count_descriptors() <= descriptors + SPARE_DESCRIPTORS);
  fail_unless(free_device_memory(context) + SPARE_BYTES >= unused);
}
GST_END_TEST

void add_nvidia_tests(TCase *tests)
{
  tcase_add_loop_test(tests, decoded_frames_equal_those_from_the_host_through_seeks, 0, G_N_ELEMENTS(ways));
  tcase_add_loop_test(tests, decoded_frames_equal_those_from_the_host_through_changes_of_size, 0, G_N_ELEMENTS(ways));
  tcase_add_loop_test(tests, ten_minutes_of_frames_leak_no_descriptor_and_no_device_memory, 1, 3);
}
