/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "shuffle.h"

#include "aligned.h"
#include <string.h>

/* A step of few vectors spends much of its time on starting. */
enum { LONG_STEP_VECTORS = 8, LARGEST_VECTOR_BYTES = 64 };

typedef struct {
  gint source, from, to;
} ByteMove;

struct GstClcscShuffle {
  const GstClcscLoops *loops;
  GArray *bytes; /* the ByteMoves of one unit, in the order that they are written */
  gint group_bytes;
  gssize row_bytes;
  guint padding;
  GstClcscShuffleStep step;
};

GstClcscSamples gst_clcsc_samples_of(const GstClcscLayout *layout, gint c)
{
  const GstClcscComponent *component = &layout->components[c];
  GstClcscGroup group = layout->groups[component->plane];
  GstClcscSamples samples = {group.bytes, group.pixels / component->factor_x, .depth = component->depth,
                             .swapped_bytes = layout->big_endian ? layout->word_bytes : 1};

  memcpy(samples.bits, component->bits, sizeof samples.bits);
  return samples;
}

GstClcscSamples gst_clcsc_samples_in_array(gint size)
{
  return (GstClcscSamples){size, 1, .depth = 8 * size, .swapped_bytes = G_BYTE_ORDER == G_BIG_ENDIAN ? size : 1};
}

gboolean gst_clcsc_samples_are_whole_bytes(const GstClcscSamples *samples)
{
  for (gint k = 0; k < samples->count; k++)
    if (samples->bits[k] % 8)
      return FALSE;
  return samples->depth % 8 == 0;
}

/* Byte `part` of a sample, counted from its lowest, or -1 if it has fewer. */
static gint byte_of(const GstClcscSamples *samples, gint index, gint part)
{
  gint bit = samples->bits[index % samples->count], byte = (bit / 8 + part) ^ (samples->swapped_bytes - 1);

  return bit % 8 + samples->depth > 8 * part ? index / samples->count * samples->step + byte : -1;
}

static gint by_target(gconstpointer a, gconstpointer b)
{
  return ((const ByteMove *)a)->to - ((const ByteMove *)b)->to;
}

/* A unit is the fewest groups that are made of whole groups of every source. */
static void describe_unit(GstClcscShuffle *shuffle, const GstClcscMove *moves, gint count)
{
  gint groups = 1;

  for (const GstClcscMove *move = moves; move < moves + count; move++)
    groups =
        gst_clcsc_least_multiple(groups, gst_clcsc_least_multiple(move->from.count, move->to.count) / move->to.count);
  shuffle->step.unit_bytes.to = groups * shuffle->group_bytes;
  for (const GstClcscMove *move = moves; move < moves + count; move++) {
    gint samples = groups * move->to.count;
    shuffle->step.unit_bytes.from[move->source] = samples / move->from.count * move->from.step;
    for (gint i = 0; i < 2 * samples; i++) {
      ByteMove byte = {move->source, byte_of(&move->from, i / 2, i % 2), byte_of(&move->to, i / 2, i % 2)};
      if (byte.from >= 0 && byte.to >= 0)
        g_array_append_val(shuffle->bytes, byte);
    }
  }
  g_array_sort(shuffle->bytes, by_target);
}

static guint8 constant_bits(const GstClcscShuffle *shuffle, gint byte)
{
  return shuffle->padding >> byte % shuffle->group_bytes & 1 ? 255 : 0;
}

/* Every window must lie inside what a step reads. */
static gboolean makes_a_step(const GstClcscShuffle *shuffle, gint units)
{
  const GstClcscUnitBytes *unit = &shuffle->step.unit_bytes;
  gint vector_bytes = shuffle->loops->vector_bytes;

  for (gint i = 0; i < GST_CLCSC_MAX_SOURCES; i++)
    if (unit->from[i] > 0 && units * unit->from[i] < shuffle->loops->window_bytes)
      return FALSE;
  return units * unit->to % vector_bytes == 0;
}

/* One source's moves into one vector of a step. They count from the start of the step, and of the vector. */
static GArray *moves_into_vector(const GstClcscShuffle *shuffle, gint source, gint vector)
{
  const GstClcscUnitBytes *unit_bytes = &shuffle->step.unit_bytes;
  gint size = shuffle->loops->vector_bytes, start = vector * size;
  GArray *moves = g_array_new(FALSE, FALSE, sizeof(ByteMove));

  for (gint unit = start / unit_bytes->to; unit * unit_bytes->to < start + size; unit++) {
    for (guint i = 0; i < shuffle->bytes->len; i++) {
      ByteMove move = g_array_index(shuffle->bytes, ByteMove, i);
      move.from += unit * unit_bytes->from[source];
      move.to += unit * unit_bytes->to - start;
      if (move.source == source && move.to >= 0 && move.to < size)
        g_array_append_val(moves, move);
    }
  }
  return moves;
}

/* Puts a window at the earliest of the moves, takes those that it serves, and returns where it starts. */
static gint take_pick(const GstClcscShuffle *shuffle, gint source, GArray *moves, guint8 *indices)
{
  const ByteMove *move = (const ByteMove *)moves->data;
  gint size = shuffle->loops->window_bytes, window = shuffle->step.units * shuffle->step.unit_bytes.from[source] - size;

  memset(indices, GST_CLCSC_NO_BYTE, (gsize)shuffle->loops->vector_bytes);
  for (guint i = 0; i < moves->len; i++)
    window = MIN(window, move[i].from);
  for (guint i = moves->len; i-- > 0;) {
    if (move[i].from < window + size && indices[move[i].to] == GST_CLCSC_NO_BYTE) {
      indices[move[i].to] = (guint8)(move[i].from - window);
      g_array_remove_index_fast(moves, i);
    }
  }
  return window;
}

/* Every vector gets as many picks from a source as any needs. Those that it does not need pick nothing. */
static void count_picks(GstClcscShuffle *shuffle)
{
  GstClcscShuffleStep *step = &shuffle->step;
  guint8 indices[LARGEST_VECTOR_BYTES];

  for (gint source = 0; source < GST_CLCSC_MAX_SOURCES; source++) {
    for (gint v = 0, before = step->picks_in_vector; v < step->vectors; v++) {
      g_autoptr(GArray) moves = moves_into_vector(shuffle, source, v);
      for (gint i = before; moves->len > 0 && i < GST_CLCSC_MAX_PICKS; i++) {
        take_pick(shuffle, source, moves, indices);
        step->sources[i] = source;
        step->picks_in_vector = MAX(step->picks_in_vector, i + 1);
      }
    }
  }
}

static void describe_step(GstClcscShuffle *shuffle)
{
  GstClcscShuffleStep *step = &shuffle->step;
  gint size = shuffle->loops->vector_bytes;

  for (step->units = 1; !makes_a_step(shuffle, step->units);)
    step->units++;
  while ((gssize)step->units * step->unit_bytes.to < MIN(LONG_STEP_VECTORS * (gssize)size, shuffle->row_bytes / 8))
    step->units *= 2;
  step->vectors = step->units * step->unit_bytes.to / size;
  count_picks(shuffle);

  gsize n_picks = (gsize)step->vectors * (gsize)step->picks_in_vector;
  gint *window = g_new(gint, n_picks);
  guint8 *table = gst_clcsc_aligned_new((n_picks + (gsize)step->vectors) * (gsize)size);
  step->windows = window;
  step->table = table;
  for (gint v = 0; v < step->vectors; v++) {
    for (gint i = 0; i < size; i++)
      *table++ = constant_bits(shuffle, v * size + i);
    for (gint source = 0, i = 0; source < GST_CLCSC_MAX_SOURCES; source++) {
      g_autoptr(GArray) moves = moves_into_vector(shuffle, source, v);
      for (; i < step->picks_in_vector && step->sources[i] == source; i++, table += size)
        *window++ = take_pick(shuffle, source, moves, table);
    }
  }
}

GstClcscShuffle *gst_clcsc_shuffle_new(const GstClcscLoops *loops, const GstClcscMove *moves, gint count, guint padding,
                                       gsize bytes)
{
  GstClcscShuffle *shuffle = g_new(GstClcscShuffle, 1);

  *shuffle =
      (GstClcscShuffle){loops, g_array_new(FALSE, FALSE, sizeof(ByteMove)), moves->to.step, (gssize)bytes, padding};
  describe_unit(shuffle, moves, count);
  if (loops->shuffle)
    describe_step(shuffle);
  return shuffle;
}

void gst_clcsc_shuffle_free(GstClcscShuffle *shuffle)
{
  g_array_unref(shuffle->bytes);
  g_free((gpointer)shuffle->step.windows);
  gst_clcsc_aligned_free((gpointer)shuffle->step.table);
  g_free(shuffle);
}

/* From a whole unit on, one byte of every unit at a time. */
static void shuffle_by_bytes(const GstClcscShuffle *shuffle, const GstClcscShuffleRows *rows, gssize first_unit,
                             gssize bytes)
{
  const GstClcscUnitBytes *unit_bytes = &shuffle->step.unit_bytes;
  const ByteMove *first = (const ByteMove *)shuffle->bytes->data, *all_end = first + shuffle->bytes->len, *end = first;
  gssize size = unit_bytes->to;
  guint8 *to = rows->to;

  for (gint byte = 0; byte < size; byte++, first = end) {
    while (end < all_end && end->to == byte)
      end++;
    if (end - first == 1) {
      const guint8 *from = rows->from[first->source] + first->from;
      for (gssize step = unit_bytes->from[first->source], i = first_unit * step, at = first_unit * size + byte;
           at < bytes; at += size, i += step)
        to[at] = from[i];
      continue;
    }
    for (gssize unit = first_unit, constant = constant_bits(shuffle, byte); unit * size + byte < bytes; unit++) {
      guint8 bits = (guint8)constant;
      for (const ByteMove *move = first; move < end; move++)
        bits |= rows->from[move->source][unit * unit_bytes->from[move->source] + move->from];
      to[unit * size + byte] = bits;
    }
  }
}

void gst_clcsc_shuffle_run(const GstClcscShuffle *shuffle, const GstClcscShuffleRows *rows)
{
  gssize units = shuffle->row_bytes / shuffle->step.unit_bytes.to;

  if (shuffle->loops->shuffle && units >= shuffle->step.units)
    shuffle->loops->shuffle(rows, &shuffle->step, (gint)units);
  else
    units = 0;
  if (units * shuffle->step.unit_bytes.to < shuffle->row_bytes)
    shuffle_by_bytes(shuffle, rows, units, shuffle->row_bytes);
}
