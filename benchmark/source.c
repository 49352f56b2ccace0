/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "benchmark.h"

#include "tests/support/sources.h"
#include <gst/base/gstpushsrc.h>

enum { REMEMBERED_FRAMES = 1024 };

typedef struct {
  GstPushSrc parent;
  Input input;
  int pace, objects;
  GRand *random;
  gint finished; /* atomic */
  GstBufferPool *pool;
  GPtrArray *clip;
  GQueue held;
  guint64 sent;
  gint64 due_at, sent_at[REMEMBERED_FRAMES];
} NoiseSource;
typedef GstPushSrcClass NoiseSourceClass;
static GType noise_source_get_type(void);
G_DEFINE_TYPE(NoiseSource, noise_source, GST_TYPE_PUSH_SRC)

static gboolean decide_allocation(GstBaseSrc *base, GstQuery *query)
{
  NoiseSource *self = (NoiseSource *)base;
  GstCaps *caps;
  guint size = 0;

  if (self->clip)
    return TRUE;
  gst_query_parse_allocation(query, &caps, NULL);
  GstVideoInfo info = info_of(caps);
  gst_clear_object(&self->pool);
  if ((self->input == INPUT_POOL || self->input == INPUT_DECODER || self->input == INPUT_CUDA) &&
      gst_query_get_n_allocation_pools(query) > 0)
    gst_query_parse_nth_allocation_pool(query, 0, &self->pool, &size, NULL, NULL);
  if (!self->pool)
    self->pool = is_mosaic_name(info.finfo->name) ? gst_buffer_pool_new() : gst_video_buffer_pool_new();
  GstStructure *config = gst_buffer_pool_get_config(self->pool);
  gst_buffer_pool_config_set_params(config, caps, MAX(size, (guint)info.size), 0, 0);
  if (gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL))
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (!gst_buffer_pool_set_config(self->pool, config))
    gst_buffer_pool_set_config(self->pool, gst_buffer_pool_get_config(self->pool));
  return gst_buffer_pool_set_active(self->pool, TRUE);
}

/* Maps for writing on every frame, as a real producer does, but draws only once. In CUDA memory that would cost a
 * transfer. */
static void draw(GstBuffer *buffer, gboolean in_cuda)
{
  GQuark drawn = g_quark_from_static_string("noise-drawn");
  gboolean blank = !gst_mini_object_get_qdata(GST_MINI_OBJECT(buffer), drawn);

  for (guint i = 0; (blank || !in_cuda) && i < gst_buffer_n_memory(buffer); i++) {
    GstMapInfo map;
    guint64 state = blank ? g_random_int() : 0;
    if (!gst_buffer_map_range(buffer, i, 1, &map, GST_MAP_WRITE))
      g_error("cannot map a source frame");
    for (gsize at = 0; blank && at + sizeof(guint32) <= map.size; at += sizeof(guint32)) {
      state = state * 6364136223846793005U + 1;
      GST_WRITE_UINT32_LE(map.data + at, (guint32)(state >> 32));
    }
    gst_buffer_unmap(buffer, &map);
  }
  gst_mini_object_set_qdata(GST_MINI_OBJECT(buffer), drawn, buffer, NULL);
}

static GstBuffer *wrap_anew(GstBuffer *pooled)
{
  GstMapInfo map;

  gst_buffer_map(pooled, &map, GST_MAP_READ);
  GstBuffer *wrapper = gst_buffer_new_wrapped_full(GST_MEMORY_FLAG_READONLY, map.data, map.size, 0, map.size, pooled,
                                                   (GDestroyNotify)gst_buffer_unref);
  gst_buffer_unmap(pooled, &map);
  return wrapper;
}

/* `frame` keeps `pooled` out of its pool. */
static GstBuffer *stand_in_for(GstBuffer *pooled, GstBuffer *frame)
{
  gst_mini_object_set_qdata(GST_MINI_OBJECT(frame), g_quark_from_static_string("noise-original"), pooled,
                            (GDestroyNotify)gst_buffer_unref);
  return frame;
}

/* Each pooled buffer has a file with the same bytes. */
static GstBuffer *share_from_file(GstBuffer *pooled)
{
  GQuark quark = g_quark_from_static_string("noise-file");
  GstMemory *memory = gst_mini_object_get_qdata(GST_MINI_OBJECT(pooled), quark);

  if (!memory) {
    gsize size = gst_buffer_get_size(pooled);
    memory = fd_memory_new(memfd_new(size), size, GST_FD_MEMORY_FLAG_NONE);
    fd_memory_fill(memory, pooled);
    gst_mini_object_set_qdata(GST_MINI_OBJECT(pooled), quark, memory, (GDestroyNotify)gst_memory_unref);
  }
  return share_as_screen_capture_does(memory);
}

static void keep_pace(NoiseSource *self)
{
  gint64 now = g_get_monotonic_time();

  if (self->due_at > now)
    g_usleep((gulong)(self->due_at - now));
  self->due_at = MAX(self->due_at, now) + G_USEC_PER_SEC / self->pace;
}

static GstFlowReturn next_frame(NoiseSource *self, GstBuffer **frame)
{
  GstFlowReturn flow = gst_buffer_pool_acquire_buffer(self->pool, frame, NULL);

  if (flow != GST_FLOW_OK)
    return flow;
  draw(*frame, self->input == INPUT_CUDA);
  if (self->input == INPUT_FRESH)
    *frame = wrap_anew(*frame);
  else if (self->input == INPUT_DECODER)
    *frame = stand_in_for(*frame, copy_as_libav_does(*frame));
  else if (self->input == INPUT_MEMFD)
    *frame = stand_in_for(*frame, share_from_file(*frame));
  return GST_FLOW_OK;
}

/* As a detector would, in a frame of 1920x1080. */
static void mark_objects(const NoiseSource *self, GstBuffer *frame)
{
  for (int i = 0; i < self->objects; i++) {
    int width = g_rand_int_range(self->random, 60, 500), height = g_rand_int_range(self->random, 60, 500);
    gst_buffer_add_video_region_of_interest_meta(frame, "thing", (guint)g_rand_int_range(self->random, 0, 1920 - width),
                                                 (guint)g_rand_int_range(self->random, 0, 1080 - height), (guint)width,
                                                 (guint)height);
  }
}

static GstFlowReturn create(GstPushSrc *base, GstBuffer **frame)
{
  NoiseSource *self = (NoiseSource *)base;

  if (g_atomic_int_get(&self->finished))
    return GST_FLOW_EOS;
  if (self->pace)
    keep_pace(self);
  if (self->clip)
    *frame = gst_buffer_copy(self->clip->pdata[self->sent % self->clip->len]);
  GstFlowReturn flow = self->clip ? GST_FLOW_OK : next_frame(self, frame);
  if (flow != GST_FLOW_OK)
    return flow;
  mark_objects(self, *frame);
  GST_BUFFER_DTS(*frame) = GST_CLOCK_TIME_NONE;
  GST_BUFFER_PTS(*frame) = self->sent * GST_SECOND / 25;
  g_queue_push_tail(&self->held, gst_buffer_ref(*frame));
  if (self->held.length > HELD_FRAMES)
    gst_buffer_unref(g_queue_pop_head(&self->held));
  self->sent_at[self->sent++ % REMEMBERED_FRAMES] = g_get_monotonic_time();
  return GST_FLOW_OK;
}

static gboolean stop(GstBaseSrc *base)
{
  NoiseSource *self = (NoiseSource *)base;

  g_queue_clear_full(&self->held, (GDestroyNotify)gst_buffer_unref);
  gst_clear_object(&self->pool);
  g_clear_pointer(&self->random, g_rand_free);
  g_clear_pointer(&self->clip, g_ptr_array_unref);
  return TRUE;
}

static void noise_source_init(NoiseSource *self)
{
  gst_base_src_set_format(GST_BASE_SRC(self), GST_FORMAT_TIME);
}

static void noise_source_class_init(NoiseSourceClass *klass)
{
  g_autoptr(GstCaps) caps = gst_caps_from_string("video/x-raw(ANY); video/x-bayer; video/x-h264");

  gst_element_class_set_static_metadata(GST_ELEMENT_CLASS(klass), "Noise", "Source", "Ready-made noise", "clcsc");
  gst_element_class_add_pad_template(GST_ELEMENT_CLASS(klass),
                                     gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
  GST_BASE_SRC_CLASS(klass)->decide_allocation = decide_allocation;
  GST_BASE_SRC_CLASS(klass)->stop = stop;
  klass->create = create;
}

GstElement *noise_source_new(Input input, int pace, int objects)
{
  NoiseSource *self = g_object_new(noise_source_get_type(), NULL);

  self->input = input;
  self->pace = pace;
  self->objects = objects;
  self->random = g_rand_new_with_seed(1);
  return GST_ELEMENT(self);
}

void noise_source_finish(GstElement *source)
{
  g_atomic_int_set(&((NoiseSource *)source)->finished, TRUE);
}

gint64 noise_source_sent_at(GstElement *source, guint64 number)
{
  return ((NoiseSource *)source)->sent_at[number % REMEMBERED_FRAMES];
}

void noise_source_replay(GstElement *source, GPtrArray *clip)
{
  ((NoiseSource *)source)->clip = clip;
}
