/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The copy that goes past the cache. */
#include "suites.h"

#include "cpu/copy.h"

GST_START_TEST(the_copy_moves_every_byte_and_no_other)
{
  enum { ROOM = 400000 };
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autofree guint8 *from = g_malloc(ROOM), *got = g_malloc0(ROOM), *wanted = g_malloc0(ROOM);

  for (gsize i = 0; i < ROOM; i++)
    from[i] = (guint8)g_rand_int(random);
  for (guint i = 0; i < 300; i++) {
    gsize bytes = (gsize)g_rand_int_range(random, 1, i % 2 ? 300 : ROOM / 4), rows = 1 + i % 3;
    gsize to_start = g_rand_int(random) % 200, from_start = g_rand_int(random) % 200;
    GstClcscCopy copy = {got + to_start, from + from_start, bytes + i % 7, bytes + i % 5, bytes, rows};
    gst_clcsc_copy_past_cache(&copy);
    for (gsize row = 0; row < rows; row++)
      memcpy(wanted + to_start + row * copy.to_pitch, copy.from + row * copy.from_pitch, bytes);
    fail_unless(memcmp(got, wanted, ROOM) == 0, "%" G_GSIZE_FORMAT " rows of %" G_GSIZE_FORMAT, rows, bytes);
  }
}
GST_END_TEST

GST_START_TEST(bands_leave_no_seam)
{
  enum { BYTES = (5 << 20) + 7 };
  gsize rows = __i__ ? 1001 : 1, row_bytes = BYTES / rows;
  g_autofree guint8 *from = g_malloc(BYTES), *got = g_malloc0(BYTES);
  GstClcscWorkers workers = {0};

  for (gsize i = 0; i < BYTES; i++)
    from[i] = (guint8)(1 + i % 251);
  gst_clcsc_copy_in_bands(&(GstClcscCopy){got, from, row_bytes, row_bytes, row_bytes, rows}, &workers);
  gst_clcsc_workers_clear(&workers);
  fail_unless(memcmp(got, from, rows * row_bytes) == 0);
}
GST_END_TEST

void add_copy_tests(TCase *tests)
{
  tcase_add_loop_test(tests, bands_leave_no_seam, 0, 2);
  tcase_add_test(tests, the_copy_moves_every_byte_and_no_other);
}
