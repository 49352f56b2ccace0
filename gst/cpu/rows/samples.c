/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "samples.h"

/* A group may be equal parts, with a sample at the same place in each. YUY2's luma is. */
gboolean gst_clcsc_samples_are_words(const GstClcscSamples *samples, GstClcscWords *words)
{
  gint size = samples->step / samples->count;

  *words = (GstClcscWords){size, samples->bits[0], samples->depth};
  for (gint k = 1; k < samples->count; k++)
    if (samples->bits[k] != samples->bits[0] + 8 * k * size)
      return FALSE;
  return samples->swapped_bytes == 1 && samples->step % samples->count == 0 && size <= 8 && (size & (size - 1)) == 0 &&
         (size > 1 || samples->depth == 8);
}

gboolean gst_clcsc_samples_start_alike(const GstClcscSamples *samples)
{
  for (gint k = 1; k < samples->count; k++)
    if (samples->bits[k] % 8 != samples->bits[0] % 8)
      return FALSE;
  return TRUE;
}

guint16 *gst_clcsc_samples_new_factors(const GstClcscSamples *samples, gint width, gint bits, gint sign)
{
  guint16 *factors = g_new(guint16, (gsize)width);

  for (gint x = 0; x < width; x++)
    factors[x] = (guint16)(1 << (bits + sign * (samples->bits[x % samples->count] % 8)));
  return factors;
}

/* Bits that are not the sample's are shifted out: first those above it, and then those below. */
void gst_clcsc_gatherer_init(GstClcscGatherer *gatherer, const GstClcscLoops *loops, const GstClcscSamples *samples,
                             gint size, gint width)
{
  GstClcscMove move = {0, *samples, gst_clcsc_samples_in_array(size)};

  *gatherer = (GstClcscGatherer){
      loops, gst_clcsc_shuffle_new(loops, &move, 1, 0, (gsize)width * (gsize)size), NULL, samples->depth, size, width};
  if (!gst_clcsc_samples_are_whole_bytes(samples))
    gatherer->factors = gst_clcsc_samples_new_factors(samples, width, 16 - samples->depth, -1);
}

void gst_clcsc_gatherer_clear(GstClcscGatherer *gatherer)
{
  gst_clcsc_shuffle_free(gatherer->shuffle);
  g_free(gatherer->factors);
}

void gst_clcsc_gather(const GstClcscGatherer *gatherer, gpointer to, const guint8 *row, gssize stride)
{
  gst_clcsc_shuffle_run(gatherer->shuffle, &(GstClcscShuffleRows){to, {row}, .strides = {stride}});
  if (gatherer->factors)
    gatherer->loops->shift_codes(to, gatherer->factors, 16 - gatherer->depth, gatherer->width);
}
