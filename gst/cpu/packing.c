/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GStreamer's functions take a line of whole pixels, each with alpha first, in 8 or 16 bits. Chroma is repeated in it,
 * and a sample is in the high bits. So the samples go through unchanged. */
#include "packing.h"

#include "view.h"

/* Some of the functions work in whole groups of pixels, or in whole tiles. */
enum { SPARE_PIXELS = 128 };

typedef struct {
  gboolean packs;
  const GstVideoFrame *packed;
  const GstClcscImage *image; /* the planes */
  const GstClcscFrame *planes;
  gint n_bands;
  gint fields; /* 2 if the lines of two fields take turns at the rows of chroma, and otherwise 1 */
} Repacking;

/* The row of a plane that line `y` has its samples in. */
static gint row_in_plane(const Repacking *repacking, gint plane, gint y)
{
  gint factor = gst_clcsc_layout_plane_factor(&repacking->image->layout, plane), fields = repacking->fields;

  return y / (fields * factor) * fields + y % fields;
}

/* Between one component of a line and a row of its plane. Both have samples of one size. */
#define MOVE_SAMPLES(Type)                                                                                             \
  do {                                                                                                                 \
    typedef Type Sample;                                                                                               \
    Sample *in_line = (Sample *)line + (c + 1) % 4, *in_row = (Sample *)row;                                           \
    for (gssize x = 0; repacking->packs && x < width; x++)                                                             \
      in_line[4 * x] = (Sample)(in_row[x >> x_bits] << shift);                                                         \
    for (gssize x = 0; !repacking->packs && x << x_bits < width; x++)                                                  \
      in_row[x] = (Sample)(in_line[4 * x << x_bits] >> shift);                                                         \
  } while (0)

static void move_component(const Repacking *repacking, gpointer line, gint c, gint y)
{
  const GstClcscLayout *layout = &repacking->image->layout;
  const GstClcscPlane *plane = &repacking->planes->planes[c];
  gint width = repacking->image->info.width, place = row_in_plane(repacking, c, y);
  gint x_bits = (gint)layout->format->w_sub[c], shift = 8 * layout->word_bytes - layout->components[c].depth;
  gpointer row = plane->data + (gssize)place * plane->stride;

  /* Of the lines that share a row, the first fills it. */
  if (place >= plane->rows ||
      (!repacking->packs && y >= repacking->fields && row_in_plane(repacking, c, y - repacking->fields) == place))
    return;
  if (layout->word_bytes == 1)
    MOVE_SAMPLES(guint8);
  else
    MOVE_SAMPLES(guint16);
}

static void repack_band(gpointer data, gint index)
{
  const Repacking *repacking = data;
  const GstClcscImage *image = repacking->image;
  const GstVideoFrame *packed = repacking->packed;
  const GstVideoFormatInfo *format = packed->info.finfo;
  GstVideoPackFlags flags = repacking->fields > 1 ? GST_VIDEO_PACK_FLAG_INTERLACED : GST_VIDEO_PACK_FLAG_NONE;
  gint lines = repacking->fields > 1
                   ? image->rows[0]
                   : MAX(image->rows[0], (image->rows[1] - 1) * image->layout.chroma_factor[VERTICAL] + 1);
  gint width = image->info.width, end = gst_clcsc_band_start(lines, index + 1, repacking->n_bands);
  g_autofree guint16 *line = g_new0(guint16, 4 * ((gsize)width + SPARE_PIXELS));

  for (gint y = gst_clcsc_band_start(lines, index, repacking->n_bands); y < end; y++) {
    if (!repacking->packs)
      format->unpack_func(format, flags, line, packed->data, packed->info.stride, 0, y, width);
    for (gint c = 0; c < image->layout.n_components; c++)
      move_component(repacking, line, c, y);
    if (repacking->packs)
      format->pack_func(format, flags, line, 0, (gpointer *)packed->data, packed->info.stride, image->info.chroma_site,
                        y, width);
  }
}

gboolean gst_clcsc_repack(GstClcscRunner *runner, const GstClcscTask *task, GError **error)
{
  const GstClcscPass *pass = task->pass;
  gboolean packs = pass->operation == GST_CLCSC_OP_PACK;
  g_auto(GstClcscView) view = {0};
  Repacking repacking = {packs,
                         &view.frame,
                         packs ? &pass->in : &pass->out,
                         packs ? task->in : task->out,
                         gst_clcsc_task_count_bands(task),
                         .fields = 1};

  /* Some tiled formats' functions ignore fields. That does no harm: whole tiles have lines for every row of chroma. */
  if (pass->in.scan == GST_CLCSC_SCAN_INTERLEAVED && !GST_VIDEO_FORMAT_INFO_IS_TILED(pass->in.info.finfo))
    repacking.fields = 2;
  if (packs ? !gst_clcsc_view_for_writing(&view, task->out, &pass->out.info, runner->allocator, error)
            : !gst_clcsc_view_for_reading(&view, task->in, &pass->in.info, runner->allocator, error))
    return FALSE;
  gst_clcsc_workers_run(&runner->workers, task->pool, task->threads, repack_band, &repacking, repacking.n_bands);
  if (packs)
    gst_clcsc_view_write_back(&view, task->out);
  return TRUE;
}
