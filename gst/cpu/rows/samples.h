/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One component of a format's row, as a plain array. */
#pragma once

#include "shuffle.h"

/* Whether the loops can read the samples where they lie. If so, `words` says how. */
gboolean gst_clcsc_samples_are_words(const GstClcscSamples *samples, GstClcscWords *words);

/* Whether every sample starts at the same bit of a byte. Those of v210 do not. */
gboolean gst_clcsc_samples_start_alike(const GstClcscSamples *samples);

/* For each of `width` samples, 2 to the power of `bits` plus `sign` times the bit of a byte at which it starts. */
guint16 *gst_clcsc_samples_new_factors(const GstClcscSamples *samples, gint width, gint bits, gint sign);

/* Takes one component out of its rows, into an array of guint8 or guint16. */
typedef struct {
  const GstClcscLoops *loops;
  GstClcscShuffle *shuffle;
  guint16 *factors; /* NULL for samples that are whole bytes */
  gint depth, size, width;
} GstClcscGatherer;

void gst_clcsc_gatherer_init(GstClcscGatherer *gatherer, const GstClcscLoops *loops, const GstClcscSamples *samples,
                             gint size, gint width);
void gst_clcsc_gatherer_clear(GstClcscGatherer *gatherer);

/* `stride` leads to the row that will be next. */
void gst_clcsc_gather(const GstClcscGatherer *gatherer, gpointer to, const guint8 *row, gssize stride);
