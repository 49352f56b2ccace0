/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Non-temporal stores save reading the destination. What remains is waiting for the source, and a processor prefetches
 * only so far along one run of addresses. So a long row is copied in several parts at once. */
#include "copy.h"

#include <string.h>

/* More threads than this gain little speed for much CPU time. */
enum { MAX_BANDS = 8, LEAST_BAND_BYTES = 1 << 20 };

#ifdef __SSE2__
#include <immintrin.h>

enum { LINE = 64, PARTS = 4, LEAST_PART_BYTES = 16 << 10, PREFETCH_AHEAD = 512, PREFETCH_AHEAD_AVX512 = 1024 };

static void copy_lines(guint8 *to, const guint8 *from, gsize part_bytes, gsize parts)
{
  for (gsize line = 0; line < part_bytes; line += LINE) {
    for (gsize at = line; at < parts * part_bytes; at += part_bytes) {
      const __m128i *in = (const void *)(from + at);
      __m128i *out = (void *)(to + at);
      _mm_prefetch((const char *)from + at + PREFETCH_AHEAD, _MM_HINT_T0);
      __m128i a = _mm_loadu_si128(in), b = _mm_loadu_si128(in + 1);
      __m128i c = _mm_loadu_si128(in + 2), d = _mm_loadu_si128(in + 3);
      _mm_stream_si128(out, a);
      _mm_stream_si128(out + 1, b);
      _mm_stream_si128(out + 2, c);
      _mm_stream_si128(out + 3, d);
    }
  }
}

/* With one instruction for a line, more lines are under way at once. */
__attribute__((target("avx512f"))) static void copy_lines_avx512(guint8 *to, const guint8 *from, gsize part_bytes)
{
  for (gsize line = 0; line < part_bytes; line += LINE) {
    for (gsize at = line; at < PARTS * part_bytes; at += part_bytes) {
      _mm_prefetch((const char *)from + at + PREFETCH_AHEAD_AVX512, _MM_HINT_T1);
      _mm512_stream_si512((void *)(to + at), _mm512_loadu_si512(from + at));
    }
  }
}

static void copy_row(guint8 *to, const guint8 *from, gsize size)
{
  gsize head = MIN(-(guintptr)to % LINE, size), parts = size >= (gsize)PARTS * LEAST_PART_BYTES ? PARTS : 1;
  gsize part_bytes = (size - head) / parts / LINE * LINE, done = head + parts * part_bytes;

  memcpy(to, from, head);
  if (parts > 1 && __builtin_cpu_supports("avx512f"))
    copy_lines_avx512(to + head, from + head, part_bytes);
  else
    copy_lines(to + head, from + head, part_bytes, parts);
  memcpy(to + done, from + done, size - done);
}
#else
#define copy_row memcpy
#define _mm_sfence()
#endif

void gst_clcsc_copy_past_cache(const GstClcscCopy *copy)
{
  for (gsize row = 0; row < copy->rows; row++)
    copy_row(copy->to + row * copy->to_pitch, copy->from + row * copy->from_pitch, copy->row_bytes);
  _mm_sfence();
}

typedef struct {
  const GstClcscCopy *whole;
  gsize count;
} Bands;

/* A single long row is split along its length. */
static void copy_band(gpointer data, gint index)
{
  const Bands *bands = data;
  GstClcscCopy band = *bands->whole;
  gboolean by_rows = band.rows > 1;
  gsize *length = by_rows ? &band.rows : &band.row_bytes;
  gsize start = *length * (gsize)index / bands->count, end = *length * (gsize)(index + 1) / bands->count;

  *length = end - start;
  band.to += start * (by_rows ? band.to_pitch : 1);
  band.from += start * (by_rows ? band.from_pitch : 1);
  gst_clcsc_copy_past_cache(&band);
}

void gst_clcsc_copy_in_bands(const GstClcscCopy *copy, GstClcscWorkers *workers)
{
  guint cores = g_get_num_processors(), threads = CLAMP(cores / 2, MIN(cores, 2), MAX_BANDS);
  Bands bands = {copy, CLAMP(copy->row_bytes * copy->rows / LEAST_BAND_BYTES, 1, threads)};

  gst_clcsc_workers_run(workers, NULL, threads, copy_band, &bands, (gint)bands.count);
}
