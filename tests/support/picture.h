/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures as real numbers, and frames that hold them. Samples go through GStreamer's packers, not through ours. */
#pragma once

#include <gst/video/video.h>

enum { ALPHA = 3, GUARD_BYTE = 0xA5 };

typedef struct {
  int width, height;
  double *at;
} Plane;

/* Y, U, V or R, G, B, then alpha, in code values; each at its own size. A missing component has no samples. */
typedef struct {
  Plane c[4];
} Picture;

Plane plane_new(int width, int height);
void picture_free(Picture *picture);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Picture, picture_free)

static inline double *plane_at(const Plane *plane, int x, int y)
{
  return &plane->at[(gsize)y * (gsize)plane->width + (gsize)x];
}

static inline int divide_up(int value, int divisor)
{
  return (value + divisor - 1) / divisor;
}

double max_code(const GstVideoInfo *info, int c);

/* Parses "FORMAT[/COLORIMETRY[/CHROMA-SITE]]"; `more` is further fields, or NULL. The format may be Bayer's. */
GstCaps *make_caps(const char *format, int width, int height, const char *more);

/* With the default siting where the caps name none. */
GstVideoInfo info_of(const GstCaps *caps);

/* Zeroed, with room for two fields' chroma if `info` is interlaced. */
Picture *picture_new(const GstVideoInfo *info);
Picture *picture_noise(const GstVideoInfo *info, guint32 seed);
Picture *picture_solid(const GstVideoInfo *info, const double values[4]);

/* How a frame lies in memory. All zero is the default layout without a meta. Any other frame has a meta, lacks the
 * padding of its last row, and has an unreadable page next to it. */
typedef struct {
  int padding;    /* bytes after each row */
  int extra_rows; /* after each plane but the last */
  gboolean guarded, guard_in_front, bottom_up, memory_per_plane;
} Storage;

/* Filled with GUARD_BYTE. */
GstBuffer *frame_new(const GstVideoInfo *info, const Storage *storage);
GstBuffer *frame_of(const Picture *picture, const GstVideoInfo *info, const Storage *storage);
void frame_write(GstBuffer *buffer, const GstVideoInfo *info, const Picture *picture);
Picture *frame_read(GstBuffer *buffer, const GstVideoInfo *info);

void frame_crop(GstBuffer *buffer, const GstVideoRectangle *area);

/* Whether every byte outside the rows still is GUARD_BYTE. */
gboolean frame_guards_intact(GstBuffer *buffer, const GstVideoInfo *info);

/* A pool of frames from frame_new(). */
GstBufferPool *storage_pool_new(const Storage *storage);

double picture_distance(const Picture *a, const Picture *b);

/* The same from the values between two pictures. All three must have one size. */
double picture_distance_from_range(const Picture *picture, const Picture *one_end, const Picture *other_end);
guint32 picture_digest(const Picture *picture);
