/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which kind of memory the output is in, and which kinds upstream is offered. */
#include "suites.h"

#include "support/cuda.h"

#define SYSTEM "memory:SystemMemory"
#define OVERLAYS "meta:GstVideoOverlayComposition"
#define RAW(features) "video/x-raw(" features ")"

typedef struct {
  const char *input, *downstream; /* the features of NV12 at 64x32, and caps */
  const char *output, *format;
  gboolean passes_through;
} Choice;

static const Choice choices[] = {
    /* Passing through comes first. */
    {IN_CUDA, "ANY", IN_CUDA, "NV12", TRUE},
    {IN_CUDA, RAW(SYSTEM) ";" RAW(IN_CUDA), IN_CUDA, "NV12", TRUE},
    {IN_RESIDENT, "ANY", IN_RESIDENT, "NV12", TRUE},
    {SYSTEM, RAW(IN_CUDA) ";" RAW(IN_RESIDENT) ";" RAW(SYSTEM), SYSTEM, "NV12", TRUE},

    /* Frames stay where they are if downstream names that. */
    {IN_CUDA, RAW(SYSTEM) ",format=BGRx;" RAW(IN_CUDA) ",format=BGRx", IN_CUDA, "BGRx"},
    {IN_RESIDENT, RAW(SYSTEM) ",height=16;" RAW(IN_RESIDENT) ",height=16", IN_RESIDENT, "NV12"},

    /* Otherwise they go to system memory, if it is taken at all. */
    {IN_CUDA, RAW("ANY") ",format=BGRx", SYSTEM, "BGRx"},
    {IN_RESIDENT, RAW("ANY") ",height=16", SYSTEM, "NV12"},
    {IN_CUDA, RAW(IN_RESIDENT) ";" RAW(SYSTEM), SYSTEM, "NV12"},
    {SYSTEM, RAW(IN_CUDA) ";" RAW(SYSTEM) ",format=BGRx", SYSTEM, "BGRx"},
    {IN_RESIDENT, RAW(SYSTEM), SYSTEM, "NV12", TRUE},

    /* Failing that, whatever it takes. */
    {SYSTEM, RAW(IN_CUDA), IN_CUDA, "NV12"},
    {SYSTEM, RAW(IN_RESIDENT), IN_RESIDENT, "NV12"},
    {IN_RESIDENT, RAW(IN_CUDA), IN_CUDA, "NV12"},

    /* NV16 would lose less, but CUDA memory cannot hold it. */
    {SYSTEM, RAW(IN_CUDA) ",format={NV16,BGRx}", IN_CUDA, "BGRx"},

    /* Other features stay. */
    {IN_CUDA "," OVERLAYS, RAW(SYSTEM "," OVERLAYS), SYSTEM "," OVERLAYS, "NV12"},
    {IN_CUDA "," OVERLAYS, RAW(OVERLAYS), OVERLAYS, "NV12"},
};

/* No frame is sent, so the build is made to fail, which is quicker. */
GST_START_TEST(the_output_is_in_the_memory_that_the_manual_says)
{
  const Choice *choice = &choices[__i__];

  use_cuda_stand_in();
  faulty_set((Faults){"clCreateProgramWithSource", .fail_at = 1});
  g_autoptr(Rig) rig = rig_new("clcscscale video-direction=identity");
  gst_harness_set_sink_caps_str(rig->harness, choice->downstream);
  gst_harness_set_src_caps(rig->harness, in_memory(make_caps("NV12", 64, 32, NULL), choice->input));

  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->output);
  g_autoptr(GstCapsFeatures) wanted = gst_caps_features_from_string(choice->output);
  fail_unless(caps && gst_caps_features_is_equal(gst_caps_get_features(caps, 0), wanted), "it chose %s",
              caps ? gst_caps_to_string(caps) : "nothing");
  fail_unless_equals_string(gst_structure_get_string(gst_caps_get_structure(caps, 0), "format"), choice->format);
  fail_unless_equals_int(element_says(rig->element, "backend", "passthrough"), choice->passes_through);
}
GST_END_TEST

static gboolean offers_cuda(const char *launch, const char *downstream)
{
  g_autoptr(Rig) rig = rig_new(launch);
  g_autoptr(GstCaps) cuda = gst_caps_from_string(RAW(IN_CUDA) ",format=NV12");

  gst_harness_set_sink_caps_str(rig->harness, downstream);
  g_autoptr(GstCaps) offered = gst_pad_peer_query_caps(rig->harness->srcpad, NULL);
  fail_unless(gst_caps_features_contains(gst_caps_get_features(offered, 0), SYSTEM));
  return gst_caps_can_intersect(offered, cuda);
}

GST_START_TEST(a_decoder_is_offered_cuda_memory_unless_its_gl_memory_could_pass_through)
{
  fail_unless(offers_cuda("clcsc", RAW(SYSTEM) ",format=BGRx"));
  fail_if(offers_cuda("clcscscale", RAW(SYSTEM) ";" RAW("memory:GLMemory")));
  fail_unless(offers_cuda("clcscscale crop-left=2", RAW(SYSTEM) ";" RAW("memory:GLMemory")));
}
GST_END_TEST

void add_memory_caps_tests(TCase *tests)
{
  tcase_add_loop_test(tests, the_output_is_in_the_memory_that_the_manual_says, 0, G_N_ELEMENTS(choices));
  tcase_add_test(tests, a_decoder_is_offered_cuda_memory_unless_its_gl_memory_could_pass_through);
}
