/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in CUDA memory. On NVIDIA's GPUs most of these use the real driver, and elsewhere a stand-in. GStreamer's CUDA
 * library is always the real one. From 1.24 on, the memory of our pools is imported; any other is staged. */
#include "suites.h"

#include "support/cuda.h"
#include <dlfcn.h>

enum { WIDTH = 134, HEIGHT = 70, FRAMES = 4 };

/* A rig, and the pool that its input comes from, if that is in CUDA memory. */
typedef struct {
  Rig *rig;
  GstBufferPool *pool;
} Stream;

static void stream_clear(Stream *stream)
{
  rig_free(stream->rig);
  if (stream->pool)
    gst_buffer_pool_set_active(stream->pool, FALSE);
  gst_clear_object(&stream->pool);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stream, stream_clear)

/* From BGRx to NV12, both in CUDA memory. */
static Stream start(const char *launch, GstContext *context)
{
  Rig *rig = rig_new(launch);

  if (context)
    gst_element_set_context(rig->element, context);
  rig_set_caps(rig, in_memory(make_caps("BGRx", WIDTH, HEIGHT, NULL), IN_CUDA),
               in_memory(make_caps("NV12", WIDTH, HEIGHT, NULL), IN_CUDA));
  return (Stream){rig, rig_proposed_pool(rig)};
}

static GstBuffer *convert(const Stream *stream, guint number)
{
  Rig *rig = stream->rig;

  gst_harness_push(rig->harness,
                   stream->pool ? rig_draw(rig, pool_acquire(stream->pool), number) : rig_frame(rig, number));
  rig_drain(rig);
  return gst_harness_try_pull(rig->harness);
}

static void expect_frames(const Stream *stream, guint first, guint count)
{
  for (guint number = first; number < first + count; number++) {
    g_autoptr(GstBuffer) output = convert(stream, number);
    fail_unless(output && cuda_context_of(output) && rig_is_frame(stream->rig, output, number), "frame %u", number);
  }
}

static guint64 count_of(const Stream *stream, const char *field)
{
  return element_count(stream->rig->element, field);
}

/* Pictures */

typedef struct {
  const char *launch, *in, *out;
  int out_width, out_height;
} Conversion;

static const Conversion conversions[] = {
    {KERNELS, "NV12", "BGRx", WIDTH, HEIGHT},
    {KERNELS, "NV12", "NV12", WIDTH, HEIGHT},
    {SCALING_KERNELS " video-direction=90r crop-left=6 crop-top=10", "P010_10LE/bt2100-pq", "I420/bt709", 48, 90},
};

static GstPadProbeReturn answer_with_pool(GstPad *pad, GstPadProbeInfo *info, gpointer pool)
{
  if (GST_QUERY_TYPE(info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_pool(info->data, pool, 0, 0, 0);
  return GST_PAD_PROBE_HANDLED;
}

/* With `foreign`, each neighbour that has CUDA memory has a pool of its own. */
static Stream start_conversion(const Conversion *c, const char *from, const char *to, GstContext *foreign)
{
  GstCaps *out = in_memory(make_caps(c->out, c->out_width, c->out_height, NULL), to);
  GstVideoInfo out_info = info_of(out);
  Stream stream = {rig_new(c->launch)};

  if (foreign)
    gst_element_set_context(stream.rig->element, foreign);
  if (foreign && g_strcmp0(to, IN_CUDA) == 0)
    gst_pad_add_probe(stream.rig->output, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH,
                      answer_with_pool, cuda_pool_new(foreign, &out_info), gst_object_unref);
  rig_set_caps(stream.rig, in_memory(make_caps(c->in, WIDTH, HEIGHT, NULL), from), out);
  if (from)
    stream.pool = foreign ? cuda_pool_new(foreign, &stream.rig->in) : rig_proposed_pool(stream.rig);
  fail_unless(!from || gst_buffer_pool_set_active(stream.pool, TRUE));
  return stream;
}

static void compare_with_host(const Conversion *c, Picture **wanted, const char *from, const char *to,
                              GstContext *foreign)
{
  g_auto(Stream) stream = start_conversion(c, from, to, foreign);
  gboolean to_cuda = g_strcmp0(to, IN_CUDA) == 0;

  for (guint number = 0; number < FRAMES; number++) {
    g_autoptr(GstBuffer) output = convert(&stream, number);
    fail_unless(output && (cuda_context_of(output) != NULL) == to_cuda);
    g_autoptr(Picture) got = frame_read(output, &stream.rig->out);
    fail_unless(picture_distance(got, wanted[number]) == 0, "from %s to %s, frame %u", from, to, number);
  }
  fail_unless_equals_uint64(rig_messages(stream.rig, GST_MESSAGE_WARNING | GST_MESSAGE_ERROR), 0);
  if (element_says(stream.rig->element, "backend", "passthrough"))
    return;
  fail_unless_equals_uint64(count_of(&stream, "frames-resident"), from ? FRAMES : 0);
  fail_unless((count_of(&stream, "bytes-uploaded") == 0) == (from != NULL));
  fail_unless((count_of(&stream, "bytes-downloaded") == 0) == to_cuda);
}

GST_START_TEST(frames_have_the_bits_of_those_from_the_hosts_memory)
{
  const Conversion *c = &conversions[__i__];
  Picture *wanted[FRAMES];

  use_cuda();
  g_autoptr(GstContext) context = cuda_context_new(0);
  g_auto(Stream) host = start_conversion(c, NULL, NULL, NULL);
  for (guint number = 0; number < FRAMES; number++) {
    g_autoptr(GstBuffer) output = convert(&host, number);
    wanted[number] = frame_read(output, &host.rig->out);
  }
  for (gboolean foreign = FALSE; foreign <= TRUE; foreign++) {
    /* Frames that pass through come from downstream's pool, or from upstream's own. */
    if (foreign || !g_str_equal(c->in, c->out))
      compare_with_host(c, wanted, IN_CUDA, IN_CUDA, foreign ? context : NULL);
    compare_with_host(c, wanted, IN_CUDA, NULL, foreign ? context : NULL);
    compare_with_host(c, wanted, IN_CUDA, IN_RESIDENT, foreign ? context : NULL);
    compare_with_host(c, wanted, NULL, IN_CUDA, foreign ? context : NULL);
  }
  for (guint number = 0; number < FRAMES; number++)
    picture_free(wanted[number]);
}
GST_END_TEST

/* NVIDIA's driver does not return from the release of an import behind a delayed command, so this has the stand-in. */
GST_START_TEST(frames_are_right_while_they_overlap)
{
  GstBuffer *frames[FRAMES];

  use_cuda_stand_in();
  g_auto(Stream) stream = start(KERNELS, NULL);
  rig_warm_to_overlap(stream.rig);
  for (guint i = 0; i < FRAMES; i++)
    frames[i] = rig_draw(stream.rig, pool_acquire(stream.pool), i);
  for (guint i = 0; i < FRAMES; i++)
    gst_harness_push(stream.rig->harness, frames[i]);
  rig_expect_frames(stream.rig, 0, FRAMES);
}
GST_END_TEST

GST_START_TEST(memory_is_imported_once_and_nothing_is_left_behind)
{
  CudaStandIn *driver = use_cuda_stand_in();

  /* The drivers keep some descriptors for good. */
  for (guint run = 0, descriptors = 0; run < 2; run++, descriptors = count_descriptors()) {
    Stream stream = start(KERNELS, NULL);
    expect_frames(&stream, 0, FRAMES);
    guint imports = faulty_calls("clCreateBufferWithProperties");
    expect_frames(&stream, 0, 3 * FRAMES);
    fail_unless(imports > 0 && faulty_calls("clCreateBufferWithProperties") == imports);
    stream_clear(&stream);
    AWAIT(g_atomic_int_get(&driver->live_objects) == 0);
    fail_unless(run == 0 || count_descriptors() == descriptors);
  }
}
GST_END_TEST

/* Contexts and cards */

GST_START_TEST(nothing_is_loaded_until_cuda_memory_is_converted)
{
  g_autoptr(Rig) converting = rig_start_small(KERNELS), passing = rig_new(KERNELS);

  rig_push_frames(converting, 0, 1);
  rig_set_caps(passing, in_memory(make_caps("NV12", WIDTH, HEIGHT, NULL), IN_CUDA),
               in_memory(make_caps("NV12", WIDTH, HEIGHT, NULL), IN_CUDA));
  rig_push_frames(passing, 0, 1);
  rig_expect_frames(passing, 0, 1);
  fail_if(dlopen("libgstcuda-1.0.so.0", RTLD_LAZY | RTLD_NOLOAD));
}
GST_END_TEST

static const Pose two_cards[] = {
    {"NVIDIA CUDA", "Card 0", CL_DEVICE_TYPE_GPU, AS_CUDA_CARD(0)},
    {"NVIDIA CUDA", "Card 1", CL_DEVICE_TYPE_GPU, AS_CUDA_CARD(1)},
};

GST_START_TEST(the_pipelines_context_is_shared_and_its_card_is_used)
{
  use_cuda_stand_in();
  faulty_pose(two_cards, G_N_ELEMENTS(two_cards));
  g_autoptr(GstContext) given = cuda_context_new((guint)__i__);
  g_auto(Stream) stream = start(KERNELS, given);
  g_autoptr(GstBuffer) output = convert(&stream, 0);
  g_autoptr(GstQuery) query = gst_query_new_context(gst_context_get_context_type(given));
  GstContext *answer = NULL;

  fail_unless(cuda_context_of(output) == cuda_context_in(given));
  fail_unless(element_says(stream.rig->element, "device", two_cards[__i__].name));
  fail_unless_equals_uint64(count_of(&stream, "frames-resident"), 1);
  fail_unless(gst_pad_query(stream.rig->output, query));
  gst_query_parse_context(query, &answer);
  fail_unless(cuda_context_in(answer) == cuda_context_in(given));
}
GST_END_TEST

static GstPadProbeReturn answer_with_context(GstPad *pad, GstPadProbeInfo *info, gpointer context)
{
  if (GST_QUERY_TYPE(info->data) != GST_QUERY_CONTEXT)
    return GST_PAD_PROBE_OK;
  gst_query_set_context(info->data, context);
  return GST_PAD_PROBE_HANDLED;
}

/* Upstream has a context, and downstream has none or another. */
GST_START_TEST(each_neighbour_gets_frames_in_its_own_context)
{
  use_cuda();
  g_autoptr(GstContext) decoders = cuda_context_new(0), encoders = __i__ ? cuda_context_new(0) : NULL;
  g_auto(Stream) stream = {rig_new(KERNELS)};
  Rig *rig = stream.rig;

  gst_pad_add_probe(rig->harness->srcpad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, answer_with_context, decoders, NULL);
  if (encoders)
    gst_pad_add_probe(rig->harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, answer_with_context, encoders, NULL);
  rig_set_caps(rig, in_memory(make_caps("BGRx", WIDTH, HEIGHT, NULL), IN_CUDA),
               in_memory(make_caps("NV12", WIDTH, HEIGHT, NULL), IN_CUDA));
  stream.pool = rig_proposed_pool(rig);
  g_autoptr(GstBuffer) input = pool_acquire(stream.pool), output = convert(&stream, 0);
  fail_unless(cuda_context_of(input) == cuda_context_in(decoders));
  fail_unless(cuda_context_of(output) == cuda_context_in(encoders ? encoders : decoders));
  fail_unless(rig_is_frame(rig, output, 0) && count_of(&stream, "frames-resident") == 1);
}
GST_END_TEST

/* By way of the host */

GST_START_TEST(another_card_or_an_older_driver_maps_the_frames_and_warns_once)
{
  static const Pose older = {"NVIDIA CUDA", "Card 0", CL_DEVICE_TYPE_GPU, .extensions = "cl_khr_device_uuid",
                             .uuid_byte = CUDA_STAND_IN_UUID_BYTE(0)};

  use_cuda_stand_in();
  faulty_pose(__i__ ? &older : two_cards, __i__ ? 1 : 2);
  g_auto(Stream) stream = start(__i__ ? KERNELS : KERNELS " device-name=1", NULL);
  expect_frames(&stream, 0, FRAMES);
  rig_expect_complaint(stream.rig, GST_MESSAGE_WARNING,
                       __i__ ? "lacks cl_khr_external_memory" : "is not CUDA's card 0");
  fail_unless(count_of(&stream, "frames-resident") == 0 && count_of(&stream, "bytes-uploaded") > 0);
}
GST_END_TEST

GST_START_TEST(without_a_device_the_frames_are_converted_in_c)
{
  use_cuda();
  hide_devices();
  g_auto(Stream) stream = start("clcsc", NULL);
  expect_frames(&stream, 0, FRAMES);
  rig_expect_complaint(stream.rig, GST_MESSAGE_WARNING, "no OpenCL device");
}
GST_END_TEST

GST_START_TEST(an_import_that_fails_in_mid_stream_loses_no_frame)
{
  static const char *const functions[] = {"clCreateBufferWithProperties", "clEnqueueAcquireExternalMemObjectsKHR",
                                          "clEnqueueNDRangeKernel", "clEnqueueReleaseExternalMemObjectsKHR"};

  use_cuda();
  g_auto(Stream) stream = start("clcsc", NULL);
  expect_frames(&stream, 0, FRAMES);
  faulty_set((Faults){functions[__i__], .fail_at = 1});

  /* Larger frames need new imports. */
  gst_buffer_pool_set_active(stream.pool, FALSE);
  gst_object_unref(stream.pool);
  rig_set_caps(stream.rig, in_memory(make_caps("BGRx", 2 * WIDTH, HEIGHT, NULL), IN_CUDA),
               in_memory(make_caps("NV12", 2 * WIDTH, HEIGHT, NULL), IN_CUDA));
  stream.pool = rig_proposed_pool(stream.rig);
  expect_frames(&stream, FRAMES, FRAMES);
  rig_expect_complaint(stream.rig, GST_MESSAGE_WARNING, functions[__i__]);
  fail_unless_equals_uint64(count_of(&stream, "frames-on-cpu"), __i__ == 0 ? 0 : FRAMES);
}
GST_END_TEST

GST_START_TEST(any_call_to_cuda_for_staging_may_fail)
{
  static const Conversion plain = {"clcsc", "BGRx", "NV12", WIDTH, HEIGHT};
  CudaStandIn *driver = use_cuda_stand_in();
  g_autoptr(GstContext) context = cuda_context_new(0);
  KEEP_DEVICE_OPEN;

  for (gboolean reached = TRUE; reached;) {
    gint live = driver->live_objects;
    Stream stream = start_conversion(&plain, IN_CUDA, IN_CUDA, context);
    driver->calls = 0;
    driver->fail_at++;
    expect_frames(&stream, 0, 2);
    reached = driver->calls >= driver->fail_at;
    if (reached)
      rig_expect_complaint(stream.rig, GST_MESSAGE_WARNING, "CUDA error");
    stream_clear(&stream);
    fail_unless_equals_int(driver->live_objects, live);
  }
  fail_unless(driver->fail_at > 12);
}
GST_END_TEST

GST_START_TEST(a_device_that_hangs_keeps_its_frame_and_downstream_gets_another)
{
  use_cuda_stand_in();
  g_auto(Stream) warm = start(KERNELS, NULL);
  expect_frames(&warm, 0, 1);

  g_setenv("GST_CLCSC_TIMEOUT_MS", "1500", TRUE);
  g_auto(Stream) stream = start("clcsc", NULL);
  expect_frames(&stream, 0, 1);
  faulty_set(HELD_DEVICE);
  g_autoptr(GstBuffer) output = convert(&stream, 1);
  rig_expect_complaint(stream.rig, GST_MESSAGE_WARNING, "did not finish");
  faulty_set((Faults){0});
  AWAIT(faulty_commands_held() == 0);
  fail_unless(cuda_context_of(output) && rig_is_frame(stream.rig, output, 1));
}
GST_END_TEST

GST_START_TEST(output_that_cannot_be_in_cuda_memory_is_an_error_that_says_why)
{
  use_cuda_stand_in()->has_no_card = __i__;
  g_autoptr(Rig) rig = rig_new("clcsc");

  rig_set_caps(rig, make_caps("BGRx", WIDTH, HEIGHT, NULL),
               in_memory(make_caps(__i__ ? "NV12" : "Y41B", WIDTH, HEIGHT, NULL), IN_CUDA));
  fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, 0)), GST_FLOW_NOT_NEGOTIATED);
  rig_expect_error(rig, __i__ ? "cuInit failed" : "Y41B frame in CUDA memory");
}
GST_END_TEST

void add_cuda_tests(TCase *tests)
{
  tcase_add_loop_test(tests, frames_have_the_bits_of_those_from_the_hosts_memory, 0, G_N_ELEMENTS(conversions));
  tcase_add_test(tests, frames_are_right_while_they_overlap);
  tcase_add_test(tests, memory_is_imported_once_and_nothing_is_left_behind);
  tcase_add_test(tests, nothing_is_loaded_until_cuda_memory_is_converted);
  tcase_add_loop_test(tests, the_pipelines_context_is_shared_and_its_card_is_used, 0, 2);
  tcase_add_loop_test(tests, each_neighbour_gets_frames_in_its_own_context, 0, 2);
  tcase_add_loop_test(tests, another_card_or_an_older_driver_maps_the_frames_and_warns_once, 0, 2);
  tcase_add_test(tests, without_a_device_the_frames_are_converted_in_c);
  tcase_add_loop_test(tests, an_import_that_fails_in_mid_stream_loses_no_frame, 0, 4);
  tcase_add_test(tests, any_call_to_cuda_for_staging_may_fail);
  tcase_add_test(tests, a_device_that_hangs_keeps_its_frame_and_downstream_gets_another);
  tcase_add_loop_test(tests, output_that_cannot_be_in_cuda_memory_is_an_error_that_says_why, 0, 2);
}
