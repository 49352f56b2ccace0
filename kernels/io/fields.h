/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which rows of which fields the deinterlacer reads: see operations/deinterlace.h. Also compiled as C. */

#define FIELD_REACH(field) ((field) == OWN_FIELD ? 3 : (field) % 2 ? 4 : 1)
#define MOST_REACH 4
#define EACH_TAP(field, row)                                                                                           \
  UNROLLED (field, 0, FIELDS_READ)                                                                                     \
    UNROLLED (row, -MOST_REACH, MOST_REACH + 1)                                                                        \
      if ((row) >= -FIELD_REACH(field) && (row) <= FIELD_REACH(field) && ((row) + FIELD_REACH(field)) % 2 == 0)

/* Where a stored plane has row `y` of the frame. If it holds a `single` field, it has only every other row. Beyond the
 * frame, rows are mirrored, which keeps each in its field. `made` is the count of rows that are being made. */
INLINE int stored_row_of(int y, int stored_rows, int single, int made)
{
  int rows = (stored_rows << single) - single, last = (rows > made ? rows : made) - 1;
  int mirrored = y < 0 ? -y : y > last ? 2 * last - y : y;

  return (mirrored >= 0 && mirrored <= last ? mirrored : y & 1 & (last > 0)) >> single;
}
