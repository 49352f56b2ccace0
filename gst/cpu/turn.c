/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "turn.h"

#include "rows/samples.h"
#include <string.h>

/* Stored rows that are moved together, so that a quarter turn writes whole cache lines. */
enum { STRIP = 64 };

/* Runs of elements that are neighbours at `to`. The steps are in bytes. */
typedef struct {
  guint8 *to;
  const guint8 *from;
  gssize to_step, from_step; /* from one run to the next */
  gssize element_step;       /* within a run, at `from` */
  gint runs, length;
} Move;

static inline __attribute__((always_inline)) void move_elements_of(Move move, gsize size)
{
  for (gint run = 0; run < move.runs; run++) {
    guint8 *to = move.to + run * move.to_step;
    const guint8 *from = move.from + run * move.from_step;
    if (move.element_step == (gssize)size)
      memcpy(to, from, size * (gsize)move.length);
    else
      for (gssize i = 0; i < move.length; i++)
        memcpy(to + i * (gssize)size, from + i * move.element_step, size);
  }
}

/* With a constant size, each element is one load and one store. */
static void move_elements(Move move, gint size)
{
  if (size == 1)
    move_elements_of(move, 1);
  else if (size == 2)
    move_elements_of(move, 2);
  else if (size == 4)
    move_elements_of(move, 4);
  else
    move_elements_of(move, 8);
}

/* Some stored rows of one plane of the result. */
typedef struct {
  const guint8 *data;
  gssize stride;
  gint columns, rows;
} Strip;

/* `place` is that of the strip's first row among all of them, once they have been mirrored. */
static void turn_strip(Strip strip, gint place, const Turn *turn, const GstClcscPlane *to, gint size)
{
  gssize across = turn->mirrors[HORIZONTAL] ? -size : size,
         down = turn->mirrors[VERTICAL] ? -strip.stride : strip.stride;
  const guint8 *corner = strip.data + (turn->mirrors[HORIZONTAL] ? (gssize)(strip.columns - 1) * size : 0) +
                         (turn->mirrors[VERTICAL] ? (strip.rows - 1) * strip.stride : 0);

  if (turn->transposes)
    move_elements((Move){to->data + (gssize)place * size, corner, to->stride, across, down, strip.columns, strip.rows},
                  size);
  else
    move_elements(
        (Move){to->data + (gssize)place * to->stride, corner, to->stride, down, across, strip.rows, strip.columns},
        size);
}

/* Copies one component of the strip's groups to `samples`, and makes the strip those. */
static void take_samples(Strip *strip, const GstClcscGatherer *gatherer, guint8 *samples)
{
  gssize stride = (gssize)strip->columns * gatherer->size;

  for (gssize y = 0; y < strip->rows; y++)
    gst_clcsc_gather(gatherer, samples + y * stride, strip->data + y * strip->stride, strip->stride);
  strip->data = samples;
  strip->stride = stride;
}

static void turn_plane(const GstClcscBand *band, gint index)
{
  const GstClcscLayout *stored = &band->pass->in.layout;
  const Turn *turn = &band->pass->geometry.turn;
  gboolean keeps_groups = gst_clcsc_turn_keeps_groups(stored);
  const GstClcscPlane *from = &band->in[keeps_groups ? index : stored->components[index].plane],
                      *to = &band->out[index];
  gint size = band->pass->out.layout.groups[index].bytes, width = (gint)to->row_bytes / size;
  gint columns = turn->transposes ? to->rows : width, rows = turn->transposes ? width : to->rows;
  gint end = gst_clcsc_band_start(rows, band->index + 1, band->count);
  g_autofree guint8 *samples = keeps_groups ? NULL : g_malloc((gsize)columns * STRIP * (gsize)size);
  GstClcscSamples component = gst_clcsc_samples_of(stored, index);
  GstClcscGatherer gatherer;

  if (!keeps_groups)
    gst_clcsc_gatherer_init(&gatherer, band->loops, &component, size, columns);
  for (gint y = gst_clcsc_band_start(rows, band->index, band->count); y < end; y += STRIP) {
    Strip strip = {from->data + (gssize)y * from->stride, from->stride, columns, MIN(STRIP, end - y)};
    if (!keeps_groups)
      take_samples(&strip, &gatherer, samples);
    turn_strip(strip, turn->mirrors[VERTICAL] ? rows - y - strip.rows : y, turn, to, size);
  }
  if (!keeps_groups)
    gst_clcsc_gatherer_clear(&gatherer);
}

static void turn_band(const GstClcscBand *band, gpointer unused)
{
  for (gint i = 0; i < band->pass->out.layout.n_planes; i++)
    turn_plane(band, i);
}

void gst_clcsc_turn_frame(GstClcscRunner *runner, const GstClcscTask *task)
{
  gst_clcsc_run_in_bands(runner, task, gst_clcsc_pass_count_fields(task->pass), gst_clcsc_task_count_bands(task),
                         turn_band, NULL);
}
