/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Moves samples from the rows of some layouts into a row of another, byte by byte. It knows nothing of bits: a sample
 * brings along all that shares its bytes, and what lands on the same byte is joined with OR. */
#pragma once

#include "cpu/loops/loops.h"

/* Where one component's samples lie in a row. */
typedef struct {
  gint step;  /* bytes from one group to the next */
  gint count; /* samples in a group */
  gint bits[GST_CLCSC_MAX_GROUP_PIXELS];
  gint depth;
  gint swapped_bytes; /* the size of a word if that is big-endian; otherwise 1 */
} GstClcscSamples;

GstClcscSamples gst_clcsc_samples_of(const GstClcscLayout *layout, gint c);

/* An array of guint8 or of guint16. */
GstClcscSamples gst_clcsc_samples_in_array(gint size);

/* Whether each sample fills its bytes. */
gboolean gst_clcsc_samples_are_whole_bytes(const GstClcscSamples *samples);

/* One component's part in a shuffle. */
typedef struct {
  gint source; /* which of the rows it comes from */
  GstClcscSamples from, to;
} GstClcscMove;

typedef struct GstClcscShuffle GstClcscShuffle;

/* For rows of `bytes`, which are whole groups. `padding` has a bit for each byte of a group that is to be all ones. */
GstClcscShuffle *gst_clcsc_shuffle_new(const GstClcscLoops *loops, const GstClcscMove *moves, gint count, guint padding,
                                       gsize bytes);
void gst_clcsc_shuffle_free(GstClcscShuffle *shuffle);

/* It touches no other groups on either side, and never reads what it writes. */
void gst_clcsc_shuffle_run(const GstClcscShuffle *shuffle, const GstClcscShuffleRows *rows);
