/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "rig.h"

#include "faulty.h"
#include "image/layout.h"
#include "resample.h"
#include <gst/controller/controller.h>

enum { FRAME_RATE = 25, SMALL_WIDTH = 70, SMALL_HEIGHT = 18 };

gboolean suite_has_device(void)
{
  return !g_getenv("CLCSC_TEST_WITHOUT_DEVICE");
}

/* A bin stands for the whole pipeline, so the harness feeds its first element, as a source inside it would. */
static void bypass_ghost_pad(GstPad *source)
{
  g_autoptr(GstPad) peer = gst_pad_get_peer(source);

  if (!GST_IS_GHOST_PAD(peer))
    return;
  g_autoptr(GstPad) target = gst_ghost_pad_get_target(GST_GHOST_PAD(peer));
  fail_unless(gst_ghost_pad_set_target(GST_GHOST_PAD(peer), NULL) && gst_pad_unlink(source, peer));
  fail_unless_equals_int(gst_pad_link_full(source, target, GST_PAD_LINK_CHECK_NOTHING), GST_PAD_LINK_OK);
}

Rig *rig_new_full(const char *launch, gboolean has_device)
{
  Rig *rig = g_new0(Rig, 1);
  g_autoptr(GError) error = NULL;

  rig->element = gst_parse_bin_from_description_full(
      launch, TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS | GST_PARSE_FLAG_NO_SINGLE_ELEMENT_BINS, &error);
  fail_unless(rig->element, "%s: %s", launch, error ? error->message : "");
  gst_object_ref_sink(rig->element);
  if (!has_device && g_object_class_find_property(G_OBJECT_GET_CLASS(rig->element), "fallback"))
    g_object_set(rig->element, "fallback", TRUE, "platform", NULL, NULL);
  rig->bus = gst_bus_new();
  rig->messages = g_ptr_array_new_with_free_func((GDestroyNotify)gst_message_unref);
  gst_element_set_bus(rig->element, rig->bus);
  rig->harness = gst_harness_new_with_element(rig->element, "sink", "src");
  bypass_ghost_pad(rig->harness->srcpad);
  gst_harness_set_live(rig->harness, FALSE);
  rig->output = gst_element_get_static_pad(rig->element, "src");
  return rig;
}

Rig *rig_new(const char *launch)
{
  return rig_new_full(launch, suite_has_device());
}

void rig_free(Rig *rig)
{
  gst_element_set_state(rig->element, GST_STATE_NULL);
  gst_harness_teardown(rig->harness);
  gst_bus_set_flushing(rig->bus, TRUE);
  g_ptr_array_unref(rig->messages);
  gst_object_unref(rig->output);
  gst_object_unref(rig->element);
  gst_object_unref(rig->bus);
  g_free(rig);
}

void rig_set_caps(Rig *rig, GstCaps *in, GstCaps *out)
{
  rig->in = info_of(in);
  rig->out = info_of(out);
  gst_harness_set_caps(rig->harness, in, out);
}

void end_tags(GstHarness *harness)
{
  gst_harness_push_event(harness, gst_event_new_gap(0, 0));
}

Rig *rig_start(const char *launch, const char *in, const char *out, int width, int height)
{
  Rig *rig = rig_new(launch);

  rig_set_caps(rig, make_caps(in, width, height, NULL), make_caps(out, width, height, NULL));
  return rig;
}

Rig *rig_start_small(const char *launch)
{
  return rig_start(launch, "BGRx", "NV12", SMALL_WIDTH, SMALL_HEIGHT);
}

typedef struct {
  Storage storage;
  guint most;
} Offer;

static GstPadProbeReturn answer_with_pool(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  const Offer *offer = data;

  if (GST_QUERY_TYPE(info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  g_autoptr(GstBufferPool) pool = storage_pool_new(&offer->storage);
  gst_query_add_allocation_pool(info->data, pool, 0, 0, offer->most);
  gst_query_add_allocation_meta(info->data, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

void rig_offer_pool(Rig *rig, const Storage *storage, guint most)
{
  Offer offer = {*storage, most};

  gst_pad_add_probe(rig->output, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PUSH, answer_with_pool,
                    g_memdup2(&offer, sizeof offer), g_free);
}

GstQuery *rig_query_allocation(Rig *rig)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig->harness->srcpad);
  GstQuery *query = gst_query_new_allocation(caps, TRUE);

  fail_unless(gst_pad_peer_query(rig->harness->srcpad, query));
  return query;
}

GstBufferPool *rig_proposed_pool(Rig *rig)
{
  g_autoptr(GstQuery) query = rig_query_allocation(rig);
  GstBufferPool *pool = NULL;

  gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, NULL, NULL);
  fail_unless(gst_buffer_pool_set_active(pool, TRUE));
  return pool;
}

GstBuffer *pool_acquire(GstBufferPool *pool)
{
  GstBuffer *buffer = NULL;

  fail_unless_equals_int(gst_buffer_pool_acquire_buffer(pool, &buffer, NULL), GST_FLOW_OK);
  return buffer;
}

GstBuffer *rig_draw(Rig *rig, GstBuffer *buffer, guint number)
{
  g_autoptr(Picture) picture = picture_noise(&rig->in, number);

  frame_write(buffer, &rig->in, picture);
  GST_BUFFER_PTS(buffer) = gst_util_uint64_scale(number, GST_SECOND, FRAME_RATE);
  GST_BUFFER_DURATION(buffer) = GST_SECOND / FRAME_RATE;
  return buffer;
}

GstBuffer *rig_frame(Rig *rig, guint number)
{
  return rig_draw(rig, frame_new(&rig->in, NULL), number);
}

void rig_push_frames(Rig *rig, guint first, guint count)
{
  for (guint number = first; number < first + count; number++)
    fail_unless_equals_int(gst_harness_push(rig->harness, rig_frame(rig, number)), GST_FLOW_OK);
}

gboolean rig_is_frame(Rig *rig, GstBuffer *output, guint number)
{
  g_autoptr(Picture) input = picture_noise(&rig->in, number), got = frame_read(output, &rig->out);
  g_autoptr(Picture) wanted = reference_convert(input, &rig->in, &rig->out, NULL);

  return GST_BUFFER_PTS(output) == gst_util_uint64_scale(number, GST_SECOND, FRAME_RATE) &&
         picture_distance(got, wanted) <= TOLERANCE;
}

gboolean rig_is_videoconvert_frame(Rig *rig, GstBuffer *output, guint number)
{
  g_autoptr(GstBuffer) input = rig_frame(rig, number), converted = frame_new(&rig->out, NULL);
  GstVideoConverter *converter = gst_video_converter_new(&rig->in, &rig->out, NULL);
  GstVideoFrame from, to;

  fail_unless(gst_video_frame_map(&from, &rig->in, input, GST_MAP_READ));
  fail_unless(gst_video_frame_map(&to, &rig->out, converted, GST_MAP_WRITE));
  gst_video_converter_frame(converter, &from, &to);
  gst_video_frame_unmap(&to);
  gst_video_frame_unmap(&from);
  gst_video_converter_free(converter);

  g_autoptr(Picture) got = frame_read(output, &rig->out), wanted = frame_read(converted, &rig->out);
  return GST_BUFFER_PTS(output) == GST_BUFFER_PTS(input) && picture_distance(got, wanted) == 0;
}

void rig_expect_frames(Rig *rig, guint first, guint count)
{
  for (guint number = first; number < first + count; number++) {
    g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);
    fail_unless(output && rig_is_frame(rig, output, number), "frame %u is missing or wrong", number);
  }
}

GstBuffer *rig_grey_frame(Rig *rig, guint number)
{
  guint32 *pixels = g_malloc(rig->in.size);

  for (gsize i = 0; i < rig->in.size / 4; i++)
    pixels[i] = (guint32)((i + number) % 251) * 0x01010101;
  return gst_buffer_new_wrapped(pixels, rig->in.size);
}

void rig_expect_same(Rig *rig, GstBuffer *input)
{
  g_autoptr(GstBuffer) output = gst_harness_pull(rig->harness);
  GstMapInfo map;

  fail_unless(output && gst_buffer_map(input, &map, GST_MAP_READ));
  fail_unless(gst_buffer_memcmp(output, 0, map.data, map.size) == 0);
  gst_buffer_unmap(input, &map);
}

void rig_drain(Rig *rig)
{
  g_autoptr(GstQuery) query = gst_query_new_drain();

  gst_pad_peer_query(rig->harness->srcpad, query);
}

void rig_flush(Rig *rig)
{
  GstSegment segment;

  gst_segment_init(&segment, GST_FORMAT_TIME);
  fail_unless(gst_harness_push_event(rig->harness, gst_event_new_flush_start()));
  fail_unless(gst_harness_push_event(rig->harness, gst_event_new_flush_stop(TRUE)));
  fail_unless(gst_harness_push_event(rig->harness, gst_event_new_segment(&segment)));
}

static char *complaint_text(GstMessage *message)
{
  g_autoptr(GError) error = NULL;

  (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR ? gst_message_parse_error : gst_message_parse_warning)(message,
                                                                                                         &error, NULL);
  return g_strdup(error->message);
}

guint rig_messages(Rig *rig, GstMessageType type)
{
  guint count = 0;

  for (GstMessage *message; (message = gst_bus_pop(rig->bus));)
    g_ptr_array_add(rig->messages, message);
  for (guint i = 0; i < rig->messages->len; i++)
    count += (GST_MESSAGE_TYPE(rig->messages->pdata[i]) & type) != 0;
  return count;
}

/* Every warning and error so far, a line each. */
static char *complaints(Rig *rig)
{
  GString *all = g_string_new(NULL);

  rig_messages(rig, GST_MESSAGE_ANY);
  for (guint i = 0; i < rig->messages->len; i++) {
    if (GST_MESSAGE_TYPE(rig->messages->pdata[i]) & (GST_MESSAGE_WARNING | GST_MESSAGE_ERROR)) {
      g_autofree char *text = complaint_text(rig->messages->pdata[i]);
      g_string_append_printf(all, "%s\n", text);
    }
  }
  return g_string_free(all, FALSE);
}

void rig_expect_complaint(Rig *rig, GstMessageType type, const char *text)
{
  g_autofree char *all = complaints(rig);

  fail_unless(rig_messages(rig, GST_MESSAGE_WARNING | GST_MESSAGE_ERROR) == 1 && rig_messages(rig, type) == 1 &&
                  strstr(all, text),
              "wanted one %s with \"%s\", got: %s", gst_message_type_get_name(type), text, all);
}

void rig_expect_error(Rig *rig, const char *text)
{
  g_autofree char *all = complaints(rig);

  fail_unless(rig_messages(rig, GST_MESSAGE_ERROR) == 1 && strstr(all, text), "wanted one error with \"%s\", got: %s",
              text, all);
}

static GstBuffer *convert_buffer(Rig *rig, GstBuffer *input)
{
  gst_harness_push(rig->harness, input);
  rig_drain(rig);
  GstBuffer *output = gst_harness_try_pull(rig->harness);
  g_autofree char *all = complaints(rig);
  fail_unless(output, "no output from %s to %s: %s", GST_VIDEO_INFO_NAME(&rig->in), GST_VIDEO_INFO_NAME(&rig->out),
              all);
  return output;
}

Picture *rig_convert(Rig *rig, GstBuffer *input)
{
  g_autoptr(GstBuffer) output = convert_buffer(rig, input);

  return frame_read(output, &rig->out);
}

GstVideoInfo pad_info(GstPad *pad)
{
  g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);

  return info_of(caps);
}

guint64 element_count(GstElement *element, const char *field)
{
  g_autoptr(GstStructure) stats = NULL;
  guint64 count = 0;

  g_object_get(element, "stats", &stats, NULL);
  fail_unless(gst_structure_get_uint64(stats, field, &count), "stats lacks %s", field);
  return count;
}

guint64 rig_count_programs(Rig *rig)
{
  return element_count(rig->element, "builds") + element_count(rig->element, "cache-hits");
}

gboolean element_says(GstElement *element, const char *field, const char *value)
{
  g_autoptr(GstStructure) stats = NULL;

  g_object_get(element, "stats", &stats, NULL);
  return g_strcmp0(gst_structure_get_string(stats, field), value) == 0;
}

void element_control(GstElement *element, const char *property, double first, double last)
{
  g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();

  g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 0, first);
  gst_timed_value_control_source_set(GST_TIMED_VALUE_CONTROL_SOURCE(source), 8 * GST_SECOND / 25, last);
  fail_unless(gst_object_add_control_binding(
      GST_OBJECT(element), gst_direct_control_binding_new_absolute(GST_OBJECT(element), property, source)));
}

GstCaps *with_overlays(GstCaps *caps)
{
  gst_caps_features_add(gst_caps_get_features(caps, 0), GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
  return caps;
}

Rig *start_case(const Case *c, gboolean has_device)
{
  Rig *rig = rig_new_full(c->launch ? c->launch : KERNELS, has_device);
  const GstVideoRectangle *crop = &c->recipe.source;

  if (c->recipe.direction)
    g_object_set(rig->element, "video-direction", c->recipe.direction, NULL);
  if (c->recipe.background)
    g_object_set(rig->element, "background-color", c->recipe.background, NULL);
  if (c->recipe.grading)
    grading_apply(c->recipe.grading, rig->element);
  if (c->crops_by_properties && crop->w)
    g_object_set(rig->element, "crop-left", crop->x, "crop-right", c->width - crop->x - crop->w, "crop-top", crop->y,
                 "crop-bottom", c->height - crop->y - crop->h, NULL);
  if (c->out_storage.guarded)
    rig_offer_pool(rig, &c->out_storage, 0);
  GstCaps *in = make_caps(c->in, c->width, c->height, c->more_caps);
  rig_set_caps(rig, c->has_overlays ? with_overlays(in) : in,
               make_caps(c->out, c->out_width ? c->out_width : c->width, c->out_height ? c->out_height : c->height,
                         c->more_caps));
  return rig;
}

GstBuffer *case_frame(Rig *rig, const Case *c, const Picture *picture)
{
  GstBuffer *input = frame_of(picture, &rig->in, &c->in_storage);

  if (rig->in.interlace_mode == GST_VIDEO_INTERLACE_MODE_ALTERNATE)
    GST_BUFFER_FLAG_SET(input, c->recipe.bottom_field != swaps_fields(&rig->in, &rig->out, &c->recipe)
                                   ? GST_VIDEO_BUFFER_FLAG_BOTTOM_FIELD
                                   : GST_VIDEO_BUFFER_FLAG_TOP_FIELD);
  if (c->recipe.source.w && !c->crops_by_properties)
    frame_crop(input, &c->recipe.source);
  return input;
}

Picture *convert_case(Rig *rig, const Case *c, GstBuffer *input)
{
  g_autoptr(GstBuffer) output = convert_buffer(rig, input);
  fail_unless(!c->out_storage.guarded || frame_guards_intact(output, &rig->out),
              "%s to %s %dx%d wrote outside its rows", c->in, c->out, rig->out.width, rig->out.height);
  return frame_read(output, &rig->out);
}

/* A choice of device that matches none would be an error, so those in the environment are put aside meanwhile. */
static const char *const choices[] = {"GST_CLCSC_DEVICE_TYPE", "GST_CLCSC_PLATFORM", "GST_CLCSC_DEVICE_NAME",
                                      "GST_CLCSC_DEVICE_INDEX"};

GStrv begin_without_device(void)
{
  GStrv environment = g_get_environ();

  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
    g_unsetenv(choices[i]);
  faulty_set((Faults){.function = "clGetPlatformIDs", .fail_at = 1});
  return environment;
}

void end_without_device(GStrv environment)
{
  faulty_set((Faults){0});
  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++)
    if (g_environ_getenv(environment, choices[i]))
      g_setenv(choices[i], g_environ_getenv(environment, choices[i]), TRUE);
  g_strfreev(environment);
}

static Picture *convert_case_in_c(const Case *c, const Picture *picture)
{
  GStrv environment = begin_without_device();
  g_autoptr(Rig) rig = start_case(c, FALSE);

  g_object_set(rig->element, "n-threads", 3, NULL);
  Picture *got = convert_case(rig, c, case_frame(rig, c, picture));
  end_without_device(environment);
  fail_unless_equals_uint64(element_count(rig->element, "frames-on-cpu"), 1);
  return got;
}

void check_case(const Case *c)
{
  g_autoptr(Rig) rig = start_case(c, suite_has_device());
  const GstVideoRectangle *crop = &c->recipe.source;
  g_autoptr(Picture) picture = picture_noise(&rig->in, c->seed),
                     got = convert_case(rig, c, case_frame(rig, c, picture));
  g_autofree char *name =
      g_strdup_printf("%s: %s %dx%d (%dx%d at %d,%d, direction %d) to %s %dx%d %s", c->launch ? c->launch : KERNELS,
                      c->in, c->width, c->height, crop->w, crop->h, crop->x, crop->y, c->recipe.direction, c->out,
                      rig->out.width, rig->out.height, c->more_caps ? c->more_caps : "");
  double distance = reference_distance(got, picture, &rig->in, &rig->out, &c->recipe);

  fail_unless(distance <= (c->tolerance > 0 ? c->tolerance : TOLERANCE), "%s is off by %.3f", name, distance);
  if (suite_has_device() && !recipe_has_light(&c->recipe) && !recipe_weighs(&c->recipe, &rig->in, &rig->out)) {
    g_autoptr(Picture) in_c = convert_case_in_c(c, picture);
    fail_unless(picture_distance(got, in_c) == 0, "%s has other bits in C", name);
  }
}

GPtrArray *format_names(gboolean native)
{
  GPtrArray *names = g_ptr_array_new();
  guint count;
  const GstVideoFormat *formats = gst_video_formats_raw(&count);

  for (guint i = 0; i < count; i++) {
    GstClcscLayout layout;
    if (gst_clcsc_layout_init(&layout, gst_video_format_get_info(formats[i])) == native)
      g_ptr_array_add(names, (gpointer)gst_video_format_to_string(formats[i]));
  }
  return names;
}

Storage random_storage(GRand *random)
{
  Storage storage = {.guarded = TRUE};

  storage.padding = g_rand_boolean(random) ? g_rand_int_range(random, 1, 70) : 0;
  storage.extra_rows = g_rand_int_range(random, 0, 3);
  storage.guard_in_front = g_rand_int_range(random, 0, 4) == 0;
  storage.bottom_up = g_rand_int_range(random, 0, 5) == 0;
  storage.memory_per_plane = g_rand_boolean(random);
  return storage;
}

GstVideoRectangle random_crop(GRand *random, int width, int height, int least_height)
{
  GstVideoRectangle crop;

  crop.w = g_rand_int_range(random, 1, width + 1);
  crop.h = g_rand_int_range(random, least_height, height + 1);
  crop.x = g_rand_int_range(random, 0, width - crop.w + 1);
  crop.y = g_rand_int_range(random, 0, height - crop.h + 1);
  return crop;
}

const char *random_site(GRand *random)
{
  static const char *const sites[] = {"jpeg", "mpeg2", "cosited", "v-cosited"};

  return RANDOM_ITEM(random, sites);
}

char *read_source_file(const char *path)
{
  g_autofree char *full =
      g_build_filename(g_getenv("CLCSC_SOURCE_DIR") ? g_getenv("CLCSC_SOURCE_DIR") : ".", path, NULL);
  char *text = NULL;

  fail_unless(g_file_get_contents(full, &text, NULL, NULL), "cannot read %s", full);
  return text;
}
