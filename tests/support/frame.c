/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "picture.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The packers are given whole groups of pixels and plenty of room, because some mishandle the end of a row. */
enum { PACKED_MULTIPLE = 48, MAX_PIXEL_BYTES = 8 };

typedef struct {
  int rows;
  gsize row_bytes;
} Shape;

static Shape plane_shape(const GstVideoInfo *info, guint plane)
{
  const GstVideoFormatInfo *format = info->finfo;
  GstVideoInfo column = *info;
  Shape shape = {0};

  column.width = 1;
  g_autoptr(Picture) rows = picture_new(&column);
  for (guint c = 0; c < format->n_components; c++) {
    if (format->plane[c] == plane) {
      shape.rows = rows->c[c].height;
      shape.row_bytes = MAX(shape.row_bytes, (gsize)(format->pixel_stride[c] * GST_VIDEO_INFO_COMP_WIDTH(info, c)));
    }
  }
  if (format->format == GST_VIDEO_FORMAT_v210)
    shape.row_bytes = (gsize)divide_up(info->width, 6) * 16;
  else if (shape.row_bytes == 0)
    shape.row_bytes = (gsize)info->stride[plane];
  return shape;
}

static void unmap_pages(gpointer data)
{
  GstMapInfo *pages = data;

  munmap(pages->data, pages->size);
  g_free(pages);
}

static GstMemory *guarded_memory(gsize size, gboolean guard_in_front)
{
  gsize page = (gsize)sysconf(_SC_PAGESIZE), inner = GST_ROUND_UP_N(size, page);
  GstMapInfo *pages = g_new0(GstMapInfo, 1);

  pages->size = inner + 2 * page;
  pages->data = mmap(NULL, pages->size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages->data == MAP_FAILED || mprotect(pages->data + page, inner, PROT_READ | PROT_WRITE) != 0)
    g_error("cannot map a guarded frame");
  return gst_memory_new_wrapped(0, pages->data + page + (guard_in_front ? 0 : inner - size), size, 0, size, pages,
                                unmap_pages);
}

static GstBuffer *arranged_frame(const GstVideoInfo *info, const Storage *storage)
{
  GstBuffer *buffer = gst_buffer_new();
  guint n_planes = GST_VIDEO_INFO_N_PLANES(info);
  gsize offsets[GST_VIDEO_MAX_PLANES] = {0}, size = 0;
  gint strides[GST_VIDEO_MAX_PLANES] = {0};

  for (guint p = 0; p < n_planes; p++) {
    Shape shape = plane_shape(info, p);
    gsize pitch = shape.row_bytes + (gsize)storage->padding, last_row = pitch * (gsize)(shape.rows - 1);
    offsets[p] = size + (storage->bottom_up ? last_row : 0);
    strides[p] = storage->bottom_up ? -(gint)pitch : (gint)pitch;
    size += last_row + (p + 1 < n_planes ? pitch * (gsize)(1 + storage->extra_rows) : shape.row_bytes);
    if (storage->memory_per_plane || p + 1 == n_planes)
      gst_buffer_append_memory(buffer, guarded_memory(size - gst_buffer_get_size(buffer), storage->guard_in_front));
  }
  gst_buffer_add_video_meta_full(buffer, 0, GST_VIDEO_INFO_FORMAT(info), (guint)info->width, (guint)info->height,
                                 n_planes, offsets, strides);
  return buffer;
}

GstBuffer *frame_new(const GstVideoInfo *info, const Storage *storage)
{
  gboolean arranged = storage && memcmp(storage, &(Storage){0}, sizeof *storage) != 0;
  GstBuffer *buffer = arranged ? arranged_frame(info, storage) : gst_buffer_new_allocate(NULL, info->size, NULL);

  gst_buffer_memset(buffer, 0, GUARD_BYTE, gst_buffer_get_size(buffer));
  return buffer;
}

static gsize row_offset(GstBuffer *buffer, const GstVideoInfo *info, guint plane, int y)
{
  const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);

  return meta ? meta->offset[plane] + (gsize)((gssize)y * meta->stride[plane])
              : info->offset[plane] + (gsize)y * (gsize)info->stride[plane];
}

/* One row of one plane, packed and unpacked. */
typedef struct {
  const GstVideoFormatInfo *format;
  guint plane, bits;
  int width;
  gpointer packed[GST_VIDEO_MAX_PLANES];
  gint strides[GST_VIDEO_MAX_PLANES];
  guint16 *unpacked;
} Line;

static void move_samples(const Line *line, const Picture *picture, int y, gboolean to_picture)
{
  const GstVideoFormatInfo *format = line->format;
  guint8 *narrow = (guint8 *)line->unpacked;

  for (guint c = 0; c < format->n_components; c++) {
    const Plane *plane = &picture->c[c];
    guint shift = line->bits - format->depth[c];
    for (int x = 0; format->plane[c] == line->plane && x < plane->width; x++) {
      gsize at = ((gsize)x << format->w_sub[c]) * 4 + (c + 1) % 4;
      if (to_picture)
        *plane_at(plane, x, y) = (line->bits == 8 ? narrow[at] : line->unpacked[at]) >> shift;
      else if (line->bits == 8)
        narrow[at] = (guint8)((guint)*plane_at(plane, x, y) << shift);
      else
        line->unpacked[at] = (guint16)((guint)*plane_at(plane, x, y) << shift);
    }
  }
}

static void move_picture(GstBuffer *buffer, const GstVideoInfo *info, const Picture *picture, gboolean to_picture)
{
  const GstVideoFormatInfo *format = info->finfo;
  Line line = {format, .bits = gst_video_format_get_info(format->unpack_format)->bits,
               .width = divide_up(info->width, PACKED_MULTIPLE) * PACKED_MULTIPLE};
  gsize bytes = (gsize)line.width * MAX_PIXEL_BYTES;
  g_autofree guint8 *room = g_malloc0((GST_VIDEO_MAX_PLANES + 2) * bytes);

  for (guint p = 0; p < GST_VIDEO_MAX_PLANES; p++)
    line.packed[p] = room + p * bytes;
  line.unpacked = (gpointer)(room + GST_VIDEO_MAX_PLANES * bytes);
  for (; line.plane < format->n_planes; line.plane++) {
    Shape shape = plane_shape(info, line.plane);
    for (int y = 0; y < shape.rows; y++) {
      gsize offset = row_offset(buffer, info, line.plane, y);
      if (to_picture) {
        gst_buffer_extract(buffer, offset, line.packed[line.plane], shape.row_bytes);
        format->unpack_func(format, 0, line.unpacked, line.packed, line.strides, 0, 0, line.width);
      }
      move_samples(&line, picture, y, to_picture);
      if (!to_picture) {
        format->pack_func(format, 0, line.unpacked, 0, line.packed, line.strides, 0, 0, line.width);
        gst_buffer_fill(buffer, offset, line.packed[line.plane], shape.row_bytes);
      }
    }
  }
}

void frame_write(GstBuffer *buffer, const GstVideoInfo *info, const Picture *picture)
{
  move_picture(buffer, info, picture, FALSE);
}

GstBuffer *frame_of(const Picture *picture, const GstVideoInfo *info, const Storage *storage)
{
  GstBuffer *buffer = frame_new(info, storage);

  frame_write(buffer, info, picture);
  return buffer;
}

Picture *frame_read(GstBuffer *buffer, const GstVideoInfo *info)
{
  Picture *picture = picture_new(info);

  move_picture(buffer, info, picture, TRUE);
  return picture;
}

void frame_crop(GstBuffer *buffer, const GstVideoRectangle *area)
{
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(buffer);

  crop->x = (guint)area->x;
  crop->y = (guint)area->y;
  crop->width = (guint)area->w;
  crop->height = (guint)area->h;
}

gboolean frame_guards_intact(GstBuffer *buffer, const GstVideoInfo *info)
{
  gsize size = gst_buffer_get_size(buffer);
  g_autofree guint8 *bytes = g_malloc(size);

  gst_buffer_extract(buffer, 0, bytes, size);
  for (guint p = 0; p < GST_VIDEO_INFO_N_PLANES(info); p++) {
    Shape shape = plane_shape(info, p);
    for (int y = 0; y < shape.rows; y++)
      memset(bytes + row_offset(buffer, info, p, y), GUARD_BYTE, shape.row_bytes);
  }
  return bytes[0] == GUARD_BYTE && memcmp(bytes, bytes + 1, size - 1) == 0;
}

typedef struct {
  GstBufferPool parent;
  Storage storage;
} StoragePool;
typedef GstBufferPoolClass StoragePoolClass;
static GType storage_pool_get_type(void);
G_DEFINE_TYPE(StoragePool, storage_pool, GST_TYPE_BUFFER_POOL)

static GstFlowReturn allocate(GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  g_autoptr(GstStructure) config = gst_buffer_pool_get_config(pool);
  GstCaps *caps;

  gst_buffer_pool_config_get_params(config, &caps, NULL, NULL, NULL);
  GstVideoInfo info = info_of(caps);
  *buffer = frame_new(&info, &((StoragePool *)pool)->storage);
  return GST_FLOW_OK;
}

/* The base class keeps only buffers of the size that it was told, and a layout decides its own. */
static gboolean set_config(GstBufferPool *pool, GstStructure *config)
{
  GstCaps *caps;
  guint least, most;

  gst_buffer_pool_config_get_params(config, &caps, NULL, &least, &most);
  if (!caps)
    return FALSE;
  GstVideoInfo info = info_of(caps);
  g_autoptr(GstBuffer) sample = frame_new(&info, &((StoragePool *)pool)->storage);
  gst_buffer_pool_config_set_params(config, caps, (guint)gst_buffer_get_size(sample), least, most);
  return GST_BUFFER_POOL_CLASS(storage_pool_parent_class)->set_config(pool, config);
}

static void storage_pool_class_init(StoragePoolClass *klass)
{
  klass->alloc_buffer = allocate;
  klass->set_config = set_config;
}

static void storage_pool_init(StoragePool *pool)
{
}

GstBufferPool *storage_pool_new(const Storage *storage)
{
  StoragePool *pool = gst_object_ref_sink(g_object_new(storage_pool_get_type(), NULL));

  pool->storage = *storage;
  return &pool->parent;
}
