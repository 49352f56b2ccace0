/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frame.h"

#include "bayer.h"
#include "error.h"
#include "fd-memory.h"
#include "video-info.h"

enum { PALETTE_BYTES = 256 * 4 };

GstClcscScan gst_clcsc_scan_of(const GstVideoInfo *info, GstBuffer *buffer)
{
  switch (GST_VIDEO_INFO_INTERLACE_MODE(info)) {
  case GST_VIDEO_INTERLACE_MODE_PROGRESSIVE:
    return GST_CLCSC_SCAN_PROGRESSIVE;
  case GST_VIDEO_INTERLACE_MODE_ALTERNATE:
    return GST_VIDEO_BUFFER_IS_BOTTOM_FIELD(buffer) ? GST_CLCSC_SCAN_BOTTOM_FIELD : GST_CLCSC_SCAN_TOP_FIELD;
  case GST_VIDEO_INTERLACE_MODE_MIXED:
    return GST_BUFFER_FLAG_IS_SET(buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED) ? GST_CLCSC_SCAN_INTERLEAVED
                                                                            : GST_CLCSC_SCAN_PROGRESSIVE;
  default:
    return GST_CLCSC_SCAN_INTERLEAVED;
  }
}

gint gst_clcsc_scan_count_fields(GstClcscScan scan, gint height)
{
  return scan == GST_CLCSC_SCAN_INTERLEAVED ? MIN(2, height) : 1;
}

GstClcscField gst_clcsc_scan_field(GstClcscScan scan, gint index)
{
  return scan == GST_CLCSC_SCAN_INTERLEAVED ? (GstClcscField)index : (GstClcscField)scan;
}

gint gst_clcsc_scan_rows(GstClcscScan scan, gint height, gint factor)
{
  gint top = gst_clcsc_divide_up((height + 1) / 2, factor), bottom = gst_clcsc_divide_up(height / 2, factor);

  if (scan == GST_CLCSC_SCAN_INTERLEAVED)
    return MAX(2 * top - 1, 2 * bottom);
  return scan == GST_CLCSC_SCAN_PROGRESSIVE ? gst_clcsc_divide_up(height, factor) : top;
}

GstClcscFieldRows gst_clcsc_scan_field_rows(GstClcscScan scan, GstClcscField field, gint rows, gboolean read)
{
  if (scan != GST_CLCSC_SCAN_INTERLEAVED || (read && rows == 1))
    return (GstClcscFieldRows){0, 1, rows};
  return (GstClcscFieldRows){field, 2, gst_clcsc_field_rows(field, rows)};
}

guint8 *gst_clcsc_plane_start(const GstClcscPlane *plane)
{
  return plane->data + (gssize)MIN(plane->stride, 0) * (plane->rows - 1);
}

gsize gst_clcsc_plane_extent(const GstClcscPlane *plane)
{
  return (gsize)ABS((gint64)plane->stride) * (gsize)(plane->rows - 1) + plane->row_bytes;
}

/* A palette, or a plane of tiles, is described as a single long row. */
static gboolean measure_plane(GstClcscPlane *plane, const GstClcscFrameNeeds *needs, gint index, GError **error)
{
  const GstVideoFormatInfo *format = needs->info->finfo;
  GstVideoInfo needed = *needs->info;

  if (!needs->layout && !gst_clcsc_video_info_resize(&needed, needed.interlace_mode, needs->width, needs->height))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "The frame is too large (%dx%d)", needs->width, needs->height);
  gint usual = needed.stride[index];
  plane->rows = 1;
  if (GST_VIDEO_FORMAT_INFO_HAS_PALETTE(format) && index == 1) {
    plane->row_bytes = PALETTE_BYTES;
    return TRUE;
  }
  if (GST_VIDEO_FORMAT_INFO_IS_TILED(format)) {
    gint columns = GST_VIDEO_TILE_X_TILES(plane->stride), rows = GST_VIDEO_TILE_Y_TILES(plane->stride);
    if (columns < GST_VIDEO_TILE_X_TILES(usual) || rows < GST_VIDEO_TILE_Y_TILES(usual))
      return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "Plane %d has too few tiles (%dx%d)", index, columns, rows);
    plane->row_bytes = (gsize)columns * (gsize)rows * GST_VIDEO_FORMAT_INFO_TILE_SIZE(format, index);
    return TRUE;
  }
  plane->rows = gst_clcsc_scan_rows(needs->scan, needs->height, gst_clcsc_format_plane_factor(format, index));
  plane->row_bytes = needs->layout ? gst_clcsc_layout_row_bytes(needs->layout, index, needs->width) : (gsize)usual;
  if ((gsize)ABS((gint64)plane->stride) < plane->row_bytes)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER,
                          "The stride of plane %d is %d, less than its rows of %" G_GSIZE_FORMAT " bytes", index,
                          plane->stride, plane->row_bytes);
  return TRUE;
}

/* Two fields can need one chroma row more than the frame would. GStreamer allocates it; others may not. */
static void drop_absent_field_rows(GstClcscPlane *plane, const GstClcscFrameNeeds *needs, gint index, gsize room)
{
  gint least = gst_clcsc_divide_up(needs->height, gst_clcsc_format_plane_factor(needs->info->finfo, index));

  while (plane->rows > least && gst_clcsc_plane_extent(plane) > room)
    plane->rows--;
}

/* The bytes up to the next plane or the end of the buffer, in the direction that the rows go. */
static gsize room_for_plane(const GstClcscFrame *frame, const gsize *offsets, gint index, gsize size)
{
  const GstClcscPlane *plane = &frame->planes[index];
  gsize own = offsets[index], room = plane->stride < 0 ? own + plane->row_bytes : size - MIN(size, own);

  for (gint other = 0; other < frame->n_planes; other++)
    if (plane->stride < 0 ? offsets[other] < own : offsets[other] > own)
      room = MIN(room, plane->stride < 0 ? own - offsets[other] : offsets[other] - own);
  return room;
}

static gsize bytes_before_first_row(const GstClcscPlane *plane)
{
  return plane->stride < 0 ? gst_clcsc_plane_extent(plane) - plane->row_bytes : 0;
}

static gboolean check_inside(const GstClcscPlane *plane, gint index, gsize offset, gsize size, GError **error)
{
  gsize before = bytes_before_first_row(plane), after = gst_clcsc_plane_extent(plane) - before;

  if (offset < before || offset > size || after > size - offset)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER,
                          "Plane %d (offset %" G_GSIZE_FORMAT ", stride %d, %d rows) lies outside the buffer of "
                          "%" G_GSIZE_FORMAT " bytes",
                          index, offset, plane->stride, plane->rows, size);
  return TRUE;
}

static gboolean fail_to_map(GError **error)
{
  return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "The buffer's memory cannot be mapped");
}

/* If gst_buffer_map_range() failed, it would try to copy the memory, with a map that lacks our flag. */
static gboolean map_resident(GstMemory *memory, GstMapInfo *info, GstMapFlags flags, GError **error)
{
  if (!gst_memory_map(memory, info, flags | GST_CLCSC_MAP_AS_FRAME))
    return flags == GST_MAP_READ
               ? gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "The frame was only on a device that has failed")
               : fail_to_map(error);
  gst_memory_ref(memory);
  return TRUE;
}

/* From GStreamer 1.28, gst_buffer_unmap() drops a reference only for the maps that it knows to have one. */
static void unmap_resident(GstMapInfo *info)
{
  GstMemory *memory = info->memory;

  gst_memory_unmap(memory, info);
  gst_memory_unref(memory);
}

static gboolean map_range(GstClcscFrame *frame, guint first, gint length, GError **error)
{
  GstClcscMapping *mapping = &frame->maps[frame->n_maps];
  GstMemory *only = gst_clcsc_frame_unmapped_memory(frame);

  if (only && gst_memory_is_type(only, GST_CLCSC_RESIDENT_MEMORY)) {
    if (!map_resident(only, &mapping->info, frame->flags, error))
      return FALSE;
  } else if (!gst_buffer_map_range(frame->buffer, first, length, &mapping->info, frame->flags)) {
    return fail_to_map(error);
  }
  frame->n_maps++;
  mapping->data = mapping->info.data;
  mapping->alias = gst_clcsc_fd_memory_alias(&mapping->info, &mapping->data);
  return TRUE;
}

/* Maps each memory that holds a plane. If a plane spans two, the buffer is merged and mapped as a whole. */
static gboolean map_memories(GstClcscFrame *frame, GError **error)
{
  GstBuffer *buffer = frame->buffer;
  guint memories[GST_VIDEO_MAX_PLANES];
  gsize skips[GST_VIDEO_MAX_PLANES];
  gboolean whole = FALSE;

  for (gint i = 0; i < frame->n_planes; i++) {
    const GstClcscPlane *plane = &frame->planes[i];
    gsize before = bytes_before_first_row(plane), extent = gst_clcsc_plane_extent(plane);
    guint length = 0;
    whole |=
        !gst_buffer_find_memory(buffer, plane->offset - before, extent, &memories[i], &length, &skips[i]) || length > 1;
    if (!whole && !gst_clcsc_fd_memory_check(gst_buffer_peek_memory(buffer, memories[i]), skips[i] + extent, error))
      return FALSE;
    skips[i] += before;
  }
  for (guint i = 0; whole && i < gst_buffer_n_memory(buffer); i++) {
    GstMemory *memory = gst_buffer_peek_memory(buffer, i);
    if (!gst_clcsc_fd_memory_check(memory, memory->size, error))
      return FALSE;
  }
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscPlane *plane = &frame->planes[i];
    gint first = 0;
    while (!whole && memories[first] != memories[i])
      first++;
    plane->map = first < i ? frame->planes[first].map : frame->n_maps;
    if (first == i && !map_range(frame, whole ? 0 : memories[i], whole ? -1 : 1, error))
      return FALSE;
    plane->data = frame->maps[plane->map].data + (whole ? plane->offset : skips[i]);
  }
  return TRUE;
}

static gboolean place_by_offsets(GstClcscFrame *frame, const GstClcscFrameNeeds *needs, const GstVideoMeta *meta,
                                 GError **error)
{
  const gsize *offsets = meta ? meta->offset : needs->info->offset;
  gsize size = gst_buffer_get_size(frame->buffer);

  if (!meta && size < needs->info->size)
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER,
                          "The buffer has %" G_GSIZE_FORMAT " bytes, but its caps need %" G_GSIZE_FORMAT, size,
                          needs->info->size);
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscPlane *plane = &frame->planes[i];
    plane->offset = offsets[i];
    plane->stride = meta ? meta->stride[i] : needs->info->stride[i];
    if (!measure_plane(plane, needs, i, error))
      return FALSE;
    drop_absent_field_rows(plane, needs, i, room_for_plane(frame, offsets, i, size));
    if (!check_inside(plane, i, offsets[i], size, error))
      return FALSE;
  }
  return TRUE;
}

/* Such a meta says where its planes are only once they are mapped, and need not say how large they are. */
static gboolean map_through_meta(GstClcscFrame *frame, const GstClcscFrameNeeds *needs, GstVideoMeta *meta,
                                 GError **error)
{
  frame->mapping_meta = meta;
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscPlane *plane = &frame->planes[i];
    gpointer data = NULL;
    if (!gst_video_meta_map(meta, (guint)i, &frame->maps[i].info, &data, &plane->stride, frame->flags))
      return fail_to_map(error);
    plane->data = data;
    plane->map = frame->n_maps++;
    if (!measure_plane(plane, needs, i, error))
      return FALSE;
    drop_absent_field_rows(plane, needs, i, 0);
  }
  return TRUE;
}

static gboolean maps_in_the_usual_way(const GstVideoMeta *meta)
{
  static GstVideoMeta usual;
  static gsize known;

  if (g_once_init_enter(&known)) {
    g_autoptr(GstBuffer) buffer = gst_buffer_new();
    usual.map = gst_buffer_add_video_meta(buffer, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 1, 1)->map;
    g_once_init_leave(&known, 1);
  }
  return meta->map == usual.map;
}

static gboolean check_meta(const GstVideoMeta *meta, const GstClcscFrameNeeds *needs, GError **error)
{
  const GstVideoInfo *info = needs->info;

  /* GStreamer has no format for a mosaic, so its meta may name any that has one plane. */
  if ((meta->format != GST_VIDEO_INFO_FORMAT(info) && !gst_clcsc_bayer_format_of(info->finfo)) ||
      meta->n_planes != GST_VIDEO_INFO_N_PLANES(info))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "The video meta does not have the format of the caps (%s)",
                          GST_VIDEO_INFO_NAME(info));
  if (meta->width < (guint)needs->width || meta->height < (guint)gst_clcsc_scan_rows(needs->scan, needs->height, 1))
    return gst_clcsc_fail(error, GST_CLCSC_ERROR_BUFFER, "The video meta is %ux%u, smaller than the caps (%dx%d)",
                          meta->width, meta->height, needs->width, needs->height);
  return TRUE;
}

static void unmap(GstClcscFrame *frame)
{
  gboolean is_last = !frame->sharers || g_atomic_ref_count_dec(frame->sharers);

  for (gint i = 0; is_last && i < frame->n_maps; i++) {
    if (frame->mapping_meta)
      gst_video_meta_unmap(frame->mapping_meta, (guint)i, &frame->maps[i].info);
    else if (frame->maps[i].info.flags & GST_CLCSC_MAP_AS_FRAME)
      unmap_resident(&frame->maps[i].info);
    else
      gst_buffer_unmap(frame->buffer, &frame->maps[i].info);
    g_clear_pointer(&frame->maps[i].alias, gst_memory_unref);
  }
  if (is_last)
    g_free(frame->sharers);
  frame->sharers = NULL;
  frame->n_maps = 0;
}

static gboolean reject(GstClcscFrame *frame, GError **error)
{
  g_prefix_error(error, "Bad %s buffer. ", frame->flags & GST_MAP_WRITE ? "output" : "input");
  unmap(frame);
  return FALSE;
}

/* v4l2src gives a mosaic a meta without planes, which says nothing. */
static GstVideoMeta *find_meta(GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);

  return meta && meta->n_planes == 0 && gst_clcsc_bayer_format_of(info->finfo) ? NULL : meta;
}

gboolean gst_clcsc_frame_init(GstClcscFrame *frame, GstBuffer *buffer, const GstClcscFrameNeeds *needs,
                              GstMapFlags flags, GError **error)
{
  GstVideoMeta *meta = find_meta(buffer, needs->info);

  *frame = (GstClcscFrame){buffer, flags, needs->scan, (gint)GST_VIDEO_INFO_N_PLANES(needs->info)};
  gboolean found = (!meta || check_meta(meta, needs, error)) &&
                   (!meta || maps_in_the_usual_way(meta) ? place_by_offsets(frame, needs, meta, error)
                                                         : map_through_meta(frame, needs, meta, error));
  /* Not sooner, because a meta maps for writing only a buffer that has one reference. */
  gst_buffer_ref(buffer);
  return found || reject(frame, error);
}

gboolean gst_clcsc_frame_map(GstClcscFrame *frame, GError **error)
{
  return frame->n_maps > 0 || map_memories(frame, error) || reject(frame, error);
}

void gst_clcsc_frame_clear(GstClcscFrame *frame)
{
  unmap(frame);
  gst_clear_buffer(&frame->buffer);
}

GstMemory *gst_clcsc_frame_unmapped_memory(const GstClcscFrame *frame)
{
  return frame->n_maps == 0 && gst_buffer_n_memory(frame->buffer) == 1 ? gst_buffer_peek_memory(frame->buffer, 0)
                                                                       : NULL;
}

void gst_clcsc_frame_crop(GstClcscFrame *frame, const GstClcscLayout *layout, gint left, gint top)
{
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscPlane *plane = &frame->planes[i];
    gsize bytes = gst_clcsc_layout_row_bytes(layout, i, left);
    gint rows = gst_clcsc_scan_rows(frame->scan, top, gst_clcsc_layout_plane_factor(layout, i));
    gssize distance = (gssize)rows * plane->stride + (gssize)bytes;
    plane->offset += (gsize)distance;
    if (plane->data)
      plane->data += distance;
    plane->row_bytes -= bytes;
    plane->rows -= rows;
  }
}

void gst_clcsc_frame_keep_band(GstClcscFrame *frame, const GstClcscLayout *layout, GstClcscRowRange band)
{
  for (gint i = 0; i < frame->n_planes; i++) {
    GstClcscPlane *plane = &frame->planes[i];
    gint factor = gst_clcsc_layout_plane_factor(layout, i);
    plane->rows_above = band.first / factor;
    plane->rows_below = MAX(plane->rows - gst_clcsc_divide_up(band.end, factor), 0);
    plane->rows -= plane->rows_below;
  }
  gst_clcsc_frame_crop(frame, layout, 0, band.first);
}

void gst_clcsc_frame_cover_slots(GstClcscFrame *frame, gint slots)
{
  frame->planes[frame->n_planes - 1].rows += (slots - 1) * frame->n_planes * frame->planes[0].rows;
}

GstClcscFrame gst_clcsc_frame_slot(const GstClcscFrame *frame, gint height, gint index)
{
  GstClcscFrame slot = *frame;

  for (GstClcscPlane *plane = slot.planes; plane < slot.planes + slot.n_planes; plane++) {
    plane->data += (gssize)index * slot.n_planes * height * plane->stride;
    plane->rows = height;
  }
  return slot;
}

gint gst_clcsc_frame_absent_rows(const GstClcscFrame *frame, const GstClcscFrameNeeds *needs)
{
  gint absent = 0;

  for (gint i = 0; needs->layout && i < frame->n_planes; i++)
    absent =
        MAX(absent, gst_clcsc_scan_rows(needs->scan, needs->height, gst_clcsc_layout_plane_factor(needs->layout, i)) -
                        frame->planes[i].rows);
  return absent;
}

/* The maps are shared, because a second one might fail, or show other bytes. */
GstClcscFrame gst_clcsc_frame_retain(GstClcscFrame *frame)
{
  GST_BUFFER_FLAG_SET(frame->buffer, GST_BUFFER_FLAG_TAG_MEMORY);
  if (frame->n_maps == 0)
    return (GstClcscFrame){0};
  if (!frame->sharers) {
    frame->sharers = g_new(gatomicrefcount, 1);
    g_atomic_ref_count_init(frame->sharers);
  }
  g_atomic_ref_count_inc(frame->sharers);
  GstClcscFrame copy = *frame;
  copy.buffer = copy.buffer->pool && !copy.mapping_meta ? gst_buffer_new() : gst_buffer_ref(copy.buffer);
  return copy;
}
