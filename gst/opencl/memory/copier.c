/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "copier.h"

/* More threads than this gain little speed for much CPU time. */
enum { MAX_BANDS = 8, LEAST_BAND_BYTES = 1 << 20 };

struct GstClcscCopier {
  GMutex lock;
  GCond cond;
  GThreadPool *pool;
  guint bands;
};

typedef struct {
  GstClcscCopy copy;
  guint *unfinished;
} Band;

static void copy_band(gpointer data, gpointer owner)
{
  GstClcscCopier *copier = owner;
  Band *band = data;

  gst_clcsc_copy_past_cache(&band->copy);
  g_mutex_lock(&copier->lock);
  if (--*band->unfinished == 0)
    g_cond_broadcast(&copier->cond);
  g_mutex_unlock(&copier->lock);
}

GstClcscCopier *gst_clcsc_copier_new(void)
{
  GstClcscCopier *copier = g_new0(GstClcscCopier, 1);

  g_mutex_init(&copier->lock);
  g_cond_init(&copier->cond);
  copier->bands = CLAMP(g_get_num_processors() / 2, MIN(g_get_num_processors(), 2), MAX_BANDS);
  return copier;
}

void gst_clcsc_copier_free(GstClcscCopier *copier)
{
  if (copier->pool)
    g_thread_pool_free(copier->pool, FALSE, TRUE);
  g_mutex_clear(&copier->lock);
  g_cond_clear(&copier->cond);
  g_free(copier);
}

/* A single long row is split along its length. */
static GstClcscCopy band_of(const GstClcscCopy *whole, gsize index, gsize count)
{
  GstClcscCopy band = *whole;
  gboolean by_rows = whole->rows > 1;
  gsize *length = by_rows ? &band.rows : &band.row_bytes;
  gsize start = *length * index / count, end = *length * (index + 1) / count;

  *length = end - start;
  band.to += start * (by_rows ? whole->to_pitch : 1);
  band.from += start * (by_rows ? whole->from_pitch : 1);
  return band;
}

void gst_clcsc_copier_run(GstClcscCopier *copier, const GstClcscCopy *copy)
{
  Band bands[MAX_BANDS];

  g_mutex_lock(&copier->lock);
  guint count = (guint)CLAMP(copy->row_bytes * copy->rows / LEAST_BAND_BYTES, 1, copier->bands);
  if (count > 1 && !copier->pool)
    copier->pool = g_thread_pool_new(copy_band, copier, (gint)copier->bands - 1, TRUE, NULL);
  if (count > 1 && g_thread_pool_get_num_threads(copier->pool) == 0)
    count = 1;
  guint unfinished = count - 1;
  for (guint i = 1; i < count; i++) {
    bands[i] = (Band){band_of(copy, i, count), &unfinished};
    g_thread_pool_push(copier->pool, &bands[i], NULL);
  }
  g_mutex_unlock(&copier->lock);

  bands[0].copy = band_of(copy, 0, count);
  gst_clcsc_copy_past_cache(&bands[0].copy);

  g_mutex_lock(&copier->lock);
  while (unfinished > 0)
    g_cond_wait(&copier->cond, &copier->lock);
  g_mutex_unlock(&copier->lock);
}
