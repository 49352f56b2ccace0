/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A buffer whose planes are known to lie inside its memory. It is mapped only if the CPU or a transfer needs it.
 * gst_video_frame_map() believes whatever a meta says; a device must not be handed that. */
#pragma once

#include "chroma.h"
#include "layout.h"

/* The type of the memory that stays on our device. It is told which maps are those of a frame here: one for writing
 * replaces all of it, and one that fails is reported by its caller. */
#define GST_CLCSC_RESIDENT_MEMORY "ClcscMemory"
#define GST_CLCSC_MAP_AS_FRAME (GST_MAP_FLAG_LAST << 8)

typedef struct {
  guint8 *data; /* the first row; NULL until the frame is mapped */
  gint stride;  /* negative for a picture stored bottom up */
  gint rows;
  gsize row_bytes;
  gint map;                    /* which of the frame's maps holds it */
  gsize offset;                /* of the first row in the buffer, unless a meta has its own way of mapping */
  gint rows_above, rows_below; /* of the picture, if this is only a band of it */
} GstClcscPlane;

typedef struct {
  GstMapInfo info;
  GstMemory *alias; /* a reference to the alias of fd memory, or NULL */
  guint8 *data;     /* the bytes of `info`, in the alias if there is one */
} GstClcscMapping;

/* What a buffer holds. The first three are also the GstClcscField of their rows. */
typedef enum {
  GST_CLCSC_SCAN_PROGRESSIVE = GST_CLCSC_FIELD_NONE,
  GST_CLCSC_SCAN_TOP_FIELD = GST_CLCSC_FIELD_TOP,
  GST_CLCSC_SCAN_BOTTOM_FIELD = GST_CLCSC_FIELD_BOTTOM,
  GST_CLCSC_SCAN_INTERLEAVED,
} GstClcscScan;

typedef struct {
  GstBuffer *buffer; /* a reference; NULL while there is no frame */
  GstMapFlags flags;
  GstClcscScan scan;
  gint n_planes, n_maps;
  GstClcscPlane planes[GST_VIDEO_MAX_PLANES];
  GstClcscMapping maps[GST_VIDEO_MAX_PLANES];
  GstVideoMeta *mapping_meta; /* set if the meta has its own way of mapping */
  gatomicrefcount *sharers;   /* the frames that have these same maps; NULL until it is retained */
} GstClcscFrame;

typedef struct {
  const GstVideoInfo *info;     /* of the caps */
  const GstClcscLayout *layout; /* NULL for a format that has none */
  gint width, height;           /* the part that is needed, from the top left corner of the whole frame */
  GstClcscScan scan;
} GstClcscFrameNeeds;

GstClcscScan gst_clcsc_scan_of(const GstVideoInfo *info, GstBuffer *buffer);

/* The fields of a buffer are converted one by one. A progressive frame counts as one, which is GST_CLCSC_FIELD_NONE. */
gint gst_clcsc_scan_count_fields(GstClcscScan scan, gint height);
GstClcscField gst_clcsc_scan_field(GstClcscScan scan, gint index);

/* The rows that `height` rows of the whole frame come to, in a plane subsampled by `factor`. */
gint gst_clcsc_scan_rows(GstClcscScan scan, gint height, gint factor);

/* Which of a plane's rows belong to a field: `count` of them, from `first` on, and `step` apart. */
typedef struct {
  gint first, step, count;
} GstClcscFieldRows;

/* A plane that is `read` and has a single row lends it to both fields. */
GstClcscFieldRows gst_clcsc_scan_field_rows(GstClcscScan scan, GstClcscField field, gint rows, gboolean read);

/* Finds the planes. `flags` is GST_MAP_READ or GST_MAP_WRITE. Fails with GST_CLCSC_ERROR_BUFFER, as mapping does. */
gboolean gst_clcsc_frame_init(GstClcscFrame *frame, GstBuffer *buffer, const GstClcscFrameNeeds *needs,
                              GstMapFlags flags, GError **error);

/* Does nothing to a frame that is mapped. For writing, the frame must hold the only reference to its buffer. */
gboolean gst_clcsc_frame_map(GstClcscFrame *frame, GError **error);

/* Unmaps it too. Does nothing to a frame that is zeroed. */
void gst_clcsc_frame_clear(GstClcscFrame *frame);

/* The one memory that holds a frame which is not mapped, or else NULL. */
GstMemory *gst_clcsc_frame_unmapped_memory(const GstClcscFrame *frame);

/* Drops columns and rows from the front of the planes. They must make whole groups, chroma samples and fields. */
void gst_clcsc_frame_crop(GstClcscFrame *frame, const GstClcscLayout *layout, gint left, gint top);

/* From `first` to before `end`. */
typedef struct {
  gint first, end;
} GstClcscRowRange;

/* Leaves only a band of a progressive frame, which must start on a whole chroma row. It may pass the frame's end. */
void gst_clcsc_frame_keep_band(GstClcscFrame *frame, const GstClcscLayout *layout, GstClcscRowRange band);

/* Makes a tensor's frame cover the slots that follow its first. They count as more rows of its last plane. */
void gst_clcsc_frame_cover_slots(GstClcscFrame *frame, gint slots);

/* The planes of one of those slots, of a frame that is mapped. It is no frame to clear. */
GstClcscFrame gst_clcsc_frame_slot(const GstClcscFrame *frame, gint height, gint index);

/* How many rows of chroma the frame lacks, of those that `needs` come to. Two fields may lack one. */
gint gst_clcsc_frame_absent_rows(const GstClcscFrame *frame, const GstClcscFrameNeeds *needs);

static inline gint gst_clcsc_plane_picture_rows(const GstClcscPlane *plane)
{
  return plane->rows_above + plane->rows + plane->rows_below;
}

/* The lowest address of a plane, and the bytes from there to its end. */
guint8 *gst_clcsc_plane_start(const GstClcscPlane *plane);
gsize gst_clcsc_plane_extent(const GstClcscPlane *plane);

/* A copy of a mapped frame that keeps the bytes valid by itself, until it is cleared. A pool gets its buffer back and
 * replaces it, so that a small one does not run dry. Of a frame that is not mapped, it only does the last. */
GstClcscFrame gst_clcsc_frame_retain(GstClcscFrame *frame);
