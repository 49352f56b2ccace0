/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The routes that each driver is given. The faulty driver poses as it, with its refusals and hidden costs. */
#include "suites.h"

#include "support/sources.h"
#include <unistd.h>

enum { FRAMES = 3, CACHE_LINE = 64 };

#define POOLED "frames-pooled"
#define REGISTERED "frames-registered"
#define COPIED "frames-copied"
#define IN_PLACE "frames-in-place"

#define GPU CL_DEVICE_TYPE_GPU
#define CPU CL_DEVICE_TYPE_CPU
#define ROCM "AMD Accelerated Parallel Processing"
#define THROTTLE_HINTS .extensions = "cl_khr_fp16 cl_khr_throttle_hints cl_khr_create_command_queue"
#define INTEL_HABITS .minds_overlaps = TRUE, .needs_handovers = TRUE, .refuses_device_pages = TRUE, .spins = TRUE
#define RUSTICL_HABITS .maps_through_copies = TRUE, .minds_overlaps = TRUE, .needs_handovers = TRUE, .takes_o2 = TRUE
#define WORST_HABITS .copies_imports = TRUE, .maps_through_copies = TRUE, .refuses_device_pages = TRUE

/* Where `stats` counts a frame from our pool, and from other memory that comes round again. */
typedef struct {
  Pose pose;
  const char *pool, *aligned, *misaligned;
} Driver;

enum { INTEL_XE, INTEL_XE2, INTEL_ARC, ROCM_APU, RADEONSI, INTEL_LEO };

// clang-format off
static const Driver drivers[] = {
    [INTEL_XE] = {{"Intel(R) OpenCL HD Graphics", "Iris Xe", GPU, TRUE, THROTTLE_HINTS,
      .habits = {INTEL_HABITS, .import_alignment = CACHE_LINE}}, IN_PLACE, IN_PLACE, COPIED},
    [INTEL_XE2] = {{"Intel(R) OpenCL Graphics", "Arc 140V", GPU, TRUE, THROTTLE_HINTS,
      .habits = {INTEL_HABITS, .import_alignment = CACHE_LINE, .stages_unchained = TRUE}}, IN_PLACE, IN_PLACE, COPIED},
    [INTEL_ARC] = {{"Intel(R) OpenCL Graphics", "Arc A770", GPU, FALSE, THROTTLE_HINTS,
      .habits = {INTEL_HABITS, .copies_imports = TRUE}}, POOLED, COPIED, COPIED},
    [ROCM_APU] = {{ROCM, "gfx90c", GPU, TRUE,
      .habits = {.copies_handovers = TRUE, .minds_overlaps = TRUE}}, IN_PLACE, IN_PLACE, IN_PLACE},
    [RADEONSI] = {{"rusticl", "radeonsi", GPU, FALSE, .driver_version = "25.0.7",
      .habits = {RUSTICL_HABITS, .ignores_imports = TRUE}}, COPIED, COPIED, COPIED},
    [INTEL_LEO] = {{"Intel(R) OpenCL Graphics", "Nova Lake", GPU, TRUE, THROTTLE_HINTS, .version = "OpenCL 3.0 LEO ",
      .habits = {INTEL_HABITS, .import_alignment = CACHE_LINE, .copies_handovers = TRUE, .maps_imports = TRUE}},
     IN_PLACE, IN_PLACE, COPIED},
    {{"Intel(R) OpenCL Graphics", "Crescent Island", GPU, FALSE, THROTTLE_HINTS, .version = "OpenCL 3.0 LEO ",
      .habits = {INTEL_HABITS, .copies_imports = TRUE}}, POOLED, COPIED, COPIED},
    {{"rusticl", "panfrost or freedreno", GPU, TRUE, .driver_version = "24.2.8",
      .habits = {RUSTICL_HABITS, .copies_imports = TRUE}}, COPIED, COPIED, COPIED},
    {{"rusticl", "llvmpipe", CPU, TRUE, .driver_version = "22.3.6",
      .habits = {RUSTICL_HABITS}}, IN_PLACE, IN_PLACE, COPIED},
    {{ROCM, "gfx1030", GPU, FALSE, .habits = {.ignores_imports = TRUE}}, POOLED, COPIED, COPIED},
    {{"ARM Platform", "Mali-G610", GPU, TRUE, .habits = {.copies_imports = TRUE}}, COPIED, COPIED, COPIED},
    {{"NVIDIA CUDA", "H100", GPU, FALSE}, POOLED, REGISTERED, REGISTERED},
    {{"Portable Computing Language", "cpu", CPU, TRUE,
      .habits = {.copies_handovers = TRUE}}, IN_PLACE, IN_PLACE, IN_PLACE},
    {{"Intel(R) OpenCL", "Xeon", CPU, TRUE, THROTTLE_HINTS,
      .habits = {.copies_handovers = TRUE}}, IN_PLACE, IN_PLACE, IN_PLACE},
    {{"Unknown", "Chip", GPU, TRUE, .habits = {WORST_HABITS}}, COPIED, COPIED, COPIED},
    {{"Unknown", "Card", GPU, FALSE, .habits = {WORST_HABITS}}, COPIED, COPIED, COPIED},
};
// clang-format on

/* Frames of both formats are whole cache lines. */
static void set_caps(Rig *rig)
{
  rig_set_caps(rig, make_caps("BGRx", 64, 16, NULL), make_caps("NV12", 64, 16, NULL));
}

static Rig *start_as(const Pose *pose)
{
  faulty_pose(pose, 1);
  /* The index takes even a device that is passed over. */
  Rig *rig = rig_new(KERNELS " device-index=0");
  set_caps(rig);
  return rig;
}

static void expect_no_waste(void)
{
  fail_if(faulty_waste(), "%s: %s", faulty_opened_pose()->name, faulty_waste());
}

/* Sends frame `number`, which `buffer` holds. Takes `buffer`. `route` may be NULL. */
static void expect_route(Rig *rig, GstBuffer *buffer, guint number, const char *route)
{
  guint64 before = route ? element_count(rig->element, route) : 0;

  fail_unless_equals_int(gst_harness_push(rig->harness, buffer), GST_FLOW_OK);
  rig_expect_frames(rig, number, 1);
  rig_drain(rig);
  fail_unless(!route || element_count(rig->element, route) == before + 1, "%s: frame %u is not in %s",
              faulty_opened_pose()->name, number, route);
  expect_no_waste();
}

/* The same for new frames in one buffer. The first may be copied, as memory is registered at second sight. */
static void expect_recurring_route(Rig *rig, GstBuffer *buffer, const char *route)
{
  for (guint i = 0; i < FRAMES; i++)
    expect_route(rig, gst_buffer_ref(rig_draw(rig, buffer, i)), i, i > 0 ? route : NULL);
  gst_buffer_unref(buffer);
}

static guint8 arena[1 << 14] __attribute__((aligned(CACHE_LINE)));

/* A frame at `offset` in the arena, in a memory that has `spare` more bytes. */
static GstBuffer *frame_at(Rig *rig, gsize offset, gsize spare)
{
  return gst_buffer_new_wrapped_full(0, arena + offset, rig->in.size + spare, 0, rig->in.size, NULL, NULL);
}

static void expect_screen_capture_route(Rig *rig, const char *route)
{
  g_autoptr(GstMemory) memory = fd_memory_new(memfd_new(rig->in.size), rig->in.size, GST_FD_MEMORY_FLAG_NONE);

  for (guint i = 0; i < FRAMES; i++) {
    g_autoptr(GstBuffer) frame = rig_frame(rig, i);
    GstBuffer *share = share_as_screen_capture_does(memory);
    fd_memory_fill(memory, frame);
    GST_BUFFER_PTS(share) = GST_BUFFER_PTS(frame);
    expect_route(rig, share, i, i > 0 ? route : NULL);
  }
}

GST_START_TEST(each_driver_takes_its_cheapest_routes)
{
  const Driver *driver = &drivers[__i__];
  g_autoptr(Rig) rig = start_as(&driver->pose);
  g_autoptr(GstBufferPool) pool = rig_proposed_pool(rig);

  expect_recurring_route(rig, pool_acquire(pool), driver->pool);
  expect_recurring_route(rig, frame_at(rig, 0, 7), driver->aligned);
  expect_recurring_route(rig, frame_at(rig, 16, CACHE_LINE), driver->misaligned);
  expect_screen_capture_route(rig, driver->aligned);
  fail_unless_equals_int(element_count(rig->element, "pinned-bytes") > 0, g_str_equal(driver->pool, POOLED));
  fail_unless_equals_int(faulty_built_with("-O2"), driver->pose.habits.takes_o2);
  fail_unless_equals_int(faulty_calls("clGetExtensionFunctionAddressForPlatform") > 0, driver->pose.habits.spins);
  gst_buffer_pool_set_active(pool, FALSE);
}
GST_END_TEST

/* Memory that a driver cannot pin. System memory that wraps the mapping hides that. */
static GstMemory *device_memory_new(gsize size, gboolean wrapped)
{
  g_autoptr(GstAllocator) allocator = gst_dmabuf_allocator_new();
  GstMemory *memory =
      gst_dmabuf_allocator_alloc_with_flags(allocator, memfd_new(size), size, GST_FD_MEMORY_FLAG_KEEP_MAPPED);
  GstMapInfo map;

  fail_unless(gst_memory_map(memory, &map, GST_MAP_READWRITE));
  guint8 *pages = map.data;
  gst_memory_unmap(memory, &map);
  faulty_mark_device_pages(pages, size);
  return wrapped ? gst_memory_new_wrapped(0, pages, size, 0, size, memory, (GDestroyNotify)gst_memory_unref) : memory;
}

typedef GstAllocator Encoder;
typedef GstAllocatorClass EncoderClass;
static GType encoder_get_type(void);
G_DEFINE_TYPE(Encoder, encoder, GST_TYPE_ALLOCATOR)

static GstMemory *allocate_surface(GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  static gint count;

  return device_memory_new(size, g_atomic_int_add(&count, 1) % 2);
}

static void encoder_class_init(EncoderClass *klass)
{
  klass->alloc = allocate_surface;
}

static void encoder_init(Encoder *encoder)
{
}

/* Four surfaces take turns, and every second one is wrapped. */
static GstPadProbeReturn offer_surfaces(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  if (GST_QUERY_TYPE(info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  g_autoptr(GstAllocator) encoder = gst_object_ref_sink(g_object_new(encoder_get_type(), NULL));
  gst_query_add_allocation_param(info->data, encoder, NULL);
  gst_query_add_allocation_pool(info->data, NULL, 0, 4, 0);
  return GST_PAD_PROBE_HANDLED;
}

static Rig *start_before_an_encoder(const Pose *pose, const char *launch)
{
  faulty_pose(pose, 1);
  Rig *rig = rig_new(launch);
  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH, offer_surfaces, NULL,
                    NULL);
  set_caps(rig);
  return rig;
}

static GstBuffer *device_frame(Rig *rig, guint number)
{
  GstBuffer *buffer = gst_buffer_new();

  gst_buffer_append_memory(buffer, device_memory_new(rig->in.size, FALSE));
  return rig_draw(rig, buffer, number);
}

/* Without pinned memory, nothing is staged merely for speed. */
GST_START_TEST(a_devices_memory_is_not_given_to_a_driver_that_refuses_it)
{
  for (gsize i = 0; i < G_N_ELEMENTS(drivers); i++) {
    if (!drivers[i].pose.habits.refuses_device_pages)
      continue;
    g_autoptr(Rig) rig = start_before_an_encoder(&drivers[i].pose, __i__ ? KERNELS " pinned-memory=false" : KERNELS);
    for (guint number = 0; number < 2 * FRAMES; number++)
      expect_route(rig, device_frame(rig, number), number, COPIED);
  }
}
GST_END_TEST

static gboolean map_surface(GstVideoMeta *meta, guint plane, GstMapInfo *map, gpointer *data, gint *stride,
                            GstMapFlags flags)
{
  *data = arena;
  *stride = meta->stride[plane];
  return gst_buffer_map(meta->buffer, map, flags);
}

static gboolean unmap_surface(GstVideoMeta *meta, guint plane, GstMapInfo *map)
{
  gst_buffer_unmap(meta->buffer, map);
  return TRUE;
}

GST_START_TEST(nor_is_what_a_meta_maps_in_its_own_way)
{
  g_autoptr(Rig) rig = start_as(&drivers[INTEL_XE].pose);
  GstBuffer *buffer = rig_draw(rig, frame_at(rig, 0, 0), 0);
  GstVideoMeta *meta = gst_buffer_add_video_meta(buffer, 0, GST_VIDEO_FORMAT_BGRx, 64, 16);

  meta->map = map_surface;
  meta->unmap = unmap_surface;
  faulty_mark_device_pages(arena, sizeof arena);
  expect_route(rig, buffer, 0, COPIED);
}
GST_END_TEST

GST_START_TEST(a_staged_frame_is_copied_only_once_where_memory_is_shared)
{
  g_autoptr(Rig) rig = start_before_an_encoder(&drivers[INTEL_XE2].pose, KERNELS);

  expect_route(rig, device_frame(rig, 0), 0, COPIED);
  fail_unless_equals_uint64(faulty_buffers_over(NULL, G_MAXSSIZE), 2);
}
GST_END_TEST

GST_START_TEST(memory_that_ends_inside_a_cache_line_is_copied)
{
  faulty_pose(&drivers[INTEL_XE].pose, 1);
  g_autoptr(Rig) rig = rig_start_small(KERNELS);

  fail_if(rig->in.size % CACHE_LINE == 0);
  expect_recurring_route(rig, frame_at(rig, 0, 0), COPIED);
}
GST_END_TEST

GST_START_TEST(shared_memory_is_not_imported_twice)
{
  g_autoptr(Rig) rig = start_as(&drivers[__i__ ? ROCM_APU : INTEL_XE].pose);
  GstBuffer *first = rig_draw(rig, frame_at(rig, 0, 0), 0);

  expect_route(rig, gst_buffer_ref(first), 0, IN_PLACE);
  GstBuffer *overlapping = rig_draw(rig, frame_at(rig, rig->in.size - CACHE_LINE, 0), 1);
  expect_route(rig, gst_buffer_ref(overlapping), 1, COPIED);
  expect_recurring_route(rig, frame_at(rig, rig->in.size, 0), IN_PLACE);
  gst_buffer_unref(first);
  expect_recurring_route(rig, overlapping, IN_PLACE);
}
GST_END_TEST

/* A second handover would write to the memory under the first frame's kernel. */
GST_START_TEST(shared_memory_that_is_in_flight_twice_is_handed_over_once)
{
  g_autoptr(Rig) rig = start_as(&drivers[INTEL_XE].pose);
  g_autoptr(GstBuffer) aligned = rig_draw(rig, frame_at(rig, 0, 0), 0);
  GstBuffer *buffer = rig_pooled_frame(rig, 0);

  gst_buffer_replace_all_memory(buffer, gst_buffer_get_memory(aligned, 0));
  gst_clear_buffer(&aligned);
  expect_route(rig, gst_buffer_ref(buffer), 0, IN_PLACE);
  rig_warm_to_overlap(rig);
  guint64 in_place = element_count(rig->element, IN_PLACE);
  faulty_set(HELD_DEVICE);
  gst_harness_push(rig->harness, gst_buffer_ref(buffer));
  gsize handed_over = faulty_uploaded_bytes();
  gst_harness_push(rig->harness, buffer);
  fail_unless(faulty_uploaded_bytes() - handed_over < rig->in.size);
  faulty_set((Faults){0});
  rig_expect_frames(rig, 0, 1);
  rig_expect_frames(rig, 0, 1);
  rig_drain(rig);
  fail_unless_equals_uint64(element_count(rig->element, IN_PLACE) - in_place, 2);
}
GST_END_TEST

GST_START_TEST(shared_memory_that_a_kernel_cannot_have_to_itself_is_copied)
{
  g_autoptr(Rig) rig = start_as(&drivers[INTEL_XE].pose);
  GstBuffer *buffer = rig_draw(rig, frame_at(rig, 0, 0), 1);
  GST_MINI_OBJECT_FLAG_SET(gst_buffer_peek_memory(buffer, 0), GST_MEMORY_FLAG_READONLY);
  expect_route(rig, buffer, 1, COPIED);

  g_autoptr(GstBuffer) two_frames = rig_draw(rig, frame_at(rig, 0, rig->in.size), 0);
  buffer = share_as_screen_capture_does(gst_buffer_peek_memory(two_frames, 0));
  GST_BUFFER_PTS(buffer) = 0;
  expect_route(rig, buffer, 0, COPIED);
}
GST_END_TEST

GST_START_TEST(the_throttle_hint_is_only_a_hint)
{
  static const struct {
    const char *extensions, *failing;
  } cases[] = {{"cl_khr_create_command_queue cl_khr_throttle_hints_2", NULL},
               {"cl_khr_throttle_hints", NULL},
               {NULL, "clGetExtensionFunctionAddressForPlatform"},
               {NULL, "create_queue_with_properties"}};
  static Pose pose;

  pose = drivers[INTEL_XE].pose;
  pose.habits.spins = FALSE;
  pose.extensions = cases[__i__].failing ? pose.extensions : cases[__i__].extensions;
  faulty_set((Faults){.function = cases[__i__].failing, .fail_at = cases[__i__].failing != NULL});
  g_autoptr(Rig) rig = start_as(&pose);
  expect_route(rig, rig_frame(rig, 0), 0, NULL);
  fail_unless(faulty_calls("clCreateCommandQueue") > 0);
  fail_unless(cases[__i__].failing || faulty_calls("create_queue_with_properties") == 0);
}
GST_END_TEST

GST_START_TEST(a_marker_that_fails_loses_no_frame)
{
  faulty_pose(&drivers[INTEL_XE2].pose, 1);
  g_autoptr(Rig) rig = rig_start_small("clcsc");

  expect_route(rig, rig_frame(rig, 0), 0, NULL);
  faulty_set((Faults){.function = "clEnqueueMarkerWithWaitList", .fail_at = 1});
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_frame(rig, 1));
  fail_unless(rig_is_frame(rig, output, 1));
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, "clEnqueueMarkerWithWaitList");
}
GST_END_TEST

/* A frame has three handovers: its input, its output, and that back. */
GST_START_TEST(a_handover_by_mapping_that_fails_loses_no_frame)
{
  const char *function = __i__ % 2 ? "clEnqueueUnmapMemObject" : "clEnqueueMapBuffer";

  faulty_pose(&drivers[INTEL_LEO].pose, 1);
  g_autoptr(Rig) rig = rig_new("clcsc");
  set_caps(rig);
  expect_route(rig, rig_draw(rig, frame_at(rig, 0, 0), 0), 0, IN_PLACE);
  faulty_set((Faults){.function = function, .fail_at = 1 + (guint)__i__ / 2});
  g_autoptr(GstBuffer) output = gst_harness_push_and_pull(rig->harness, rig_draw(rig, frame_at(rig, 0, 0), 1));
  fail_unless(rig_is_frame(rig, output, 1));
  rig_expect_complaint(rig, GST_MESSAGE_WARNING, function);
}
GST_END_TEST

/* The first element keeps a context open that has the driver's own routes. */
GST_START_TEST(the_discrete_profile_takes_nvidias_routes_on_any_driver)
{
  static const Pose pose = {"rusticl", "radeonsi", GPU, FALSE, .habits = {.takes_o2 = TRUE}};
  g_autoptr(Rig) plain = start_as(&pose);

  expect_recurring_route(plain, frame_at(plain, 0, 0), COPIED);
  act_discrete();
  g_autoptr(Rig) rig = start_as(&pose);
  expect_recurring_route(rig, frame_at(rig, 0, 0), REGISTERED);
  fail_unless(faulty_built_with("-O2"));
}
GST_END_TEST

GST_START_TEST(a_build_that_fails_with_a_drivers_option_is_tried_without)
{
  faulty_set((Faults){"clBuildProgram", .fail_at = 1});
  g_autoptr(Rig) rig = start_as(&drivers[RADEONSI].pose);

  expect_route(rig, rig_frame(rig, 0), 0, COPIED);
  fail_unless_equals_uint64(faulty_calls("clBuildProgram"), 2);
  fail_if(faulty_built_with("-O2"));
}
GST_END_TEST

GST_START_TEST(only_the_scaler_has_its_registers_capped_on_nvidia)
{
  static const Pose pose = {"NVIDIA CUDA", "H100", GPU, FALSE, .habits = {.takes_register_cap = TRUE}};

  faulty_pose(&pose, 1);
  check_case(&(Case){KERNELS, "BGRx", "NV12", 64, 16});
  fail_if(faulty_built_with("maxrregcount"));
  check_case(&(Case){SCALING_KERNELS " add-borders=false", "BGRx", "NV12", 64, 16, 40, 10});
  fail_unless(faulty_built_with("maxrregcount"));
}
GST_END_TEST

static __thread int posed_page_size;

/* The plugin finds this ahead of the C library's. */
__attribute__((visibility("default"))) int getpagesize(void)
{
  return posed_page_size ? posed_page_size : (int)sysconf(_SC_PAGESIZE);
}

GST_START_TEST(our_memory_starts_a_page_of_any_size)
{
  g_autoptr(Rig) rig = start_as(&drivers[RADEONSI].pose);
  g_autoptr(GstQuery) query = rig_query_allocation(rig);
  g_autoptr(GstAllocator) allocator = NULL;
  g_autoptr(GstBufferList) kept = gst_buffer_list_new();

  gst_query_parse_nth_allocation_param(query, 0, &allocator, NULL);
  for (guint i = 0; i < 8; i++) {
    GstMapInfo map;
    posed_page_size = 1 << 16;
    GstBuffer *buffer = gst_buffer_new_allocate(allocator, 100, NULL);
    posed_page_size = 0;
    fail_unless(gst_buffer_map(buffer, &map, GST_MAP_READ) && (guintptr)map.data % (1 << 16) == 0);
    gst_buffer_unmap(buffer, &map);
    gst_buffer_list_add(kept, buffer);
  }
}
GST_END_TEST

void add_routes_tests(TCase *tests)
{
  tcase_add_loop_test(tests, each_driver_takes_its_cheapest_routes, 0, G_N_ELEMENTS(drivers));
  tcase_add_loop_test(tests, a_devices_memory_is_not_given_to_a_driver_that_refuses_it, 0, 2);
  tcase_add_test(tests, nor_is_what_a_meta_maps_in_its_own_way);
  tcase_add_test(tests, a_staged_frame_is_copied_only_once_where_memory_is_shared);
  tcase_add_test(tests, memory_that_ends_inside_a_cache_line_is_copied);
  tcase_add_loop_test(tests, shared_memory_is_not_imported_twice, 0, 2);
  tcase_add_test(tests, shared_memory_that_is_in_flight_twice_is_handed_over_once);
  tcase_add_test(tests, shared_memory_that_a_kernel_cannot_have_to_itself_is_copied);
  tcase_add_loop_test(tests, the_throttle_hint_is_only_a_hint, 0, 4);
  tcase_add_test(tests, a_marker_that_fails_loses_no_frame);
  tcase_add_loop_test(tests, a_handover_by_mapping_that_fails_loses_no_frame, 0, 6);
  tcase_add_test(tests, the_discrete_profile_takes_nvidias_routes_on_any_driver);
  tcase_add_test(tests, a_build_that_fails_with_a_drivers_option_is_tried_without);
  tcase_add_test(tests, only_the_scaler_has_its_registers_capped_on_nvidia);
  tcase_add_test(tests, our_memory_starts_a_page_of_any_size);
}
