/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The deinterlacer's arithmetic, in whole code values. Also compiled as C. `Level` is an int, or a vector of them.
 *
 *   field    0   1   2   3   4      A missing sample (?) is made from those in its column (o).
 *   row -4       o       o
 *       -3           o              Where the picture is still, it is the mean of the two beside it in time. Where it
 *       -2       o       o          moves, it is interpolated. In between, the interpolation may stray from that mean
 *       -1   o       o       o      only as far as the fields differ, which is the idea of Niedermayer's yadif.
 *        0       o   ?   o
 *        1   o       o       o      The interpolation is Weston's three-field filter: coarse detail comes from the
 *        2       o       o          field itself, and fine detail from its neighbours. Balling's bwdif first joined
 *        3           o              the two. Our weights were fitted to filmed clips, and are small enough for 8-bit
 *        4       o       o          samples to stay within 16 bits.
 */

#define FIELD_REACH(field) ((field) == OWN_FIELD ? 3 : (field) % 2 ? 4 : 1)
#define MOST_REACH 4
#define EACH_TAP(field, row)                                                                                           \
  UNROLLED (field, 0, FIELDS_READ)                                                                                     \
    UNROLLED (row, -MOST_REACH, MOST_REACH + 1)                                                                        \
      if ((row) >= -FIELD_REACH(field) && (row) <= FIELD_REACH(field) && ((row) + FIELD_REACH(field)) % 2 == 0)

/* The weights of each filter add up to 1 << WEIGHT_BITS. */
#define WEIGHT_BITS 6

typedef struct {
  Level at[FIELDS_READ][2 * MOST_REACH + 1];
} Column;
#define TAP(column, field, row) ((column)->at[field][(row) + MOST_REACH])

/* Where a stored plane has row `y` of the frame. If it holds a `single` field, it has only every other row. Beyond the
 * frame, rows are mirrored, which keeps each in its field. `made` is the count of rows that are being made. */
INLINE int stored_row_of(int y, int stored_rows, int single, int made)
{
  int rows = (stored_rows << single) - single, last = (rows > made ? rows : made) - 1;
  int mirrored = y < 0 ? -y : y > last ? 2 * last - y : y;

  return (mirrored >= 0 && mirrored <= last ? mirrored : y & 1 & (last > 0)) >> single;
}

INLINE Level larger(Level a, Level b)
{
  return a > b ? a : b;
}

INLINE Level smaller(Level a, Level b)
{
  return a < b ? a : b;
}

INLINE Level apart(Level a, Level b)
{
  return larger(a, b) - smaller(a, b);
}

/* The sum of a row in the two fields beside the own one. */
#define BESIDE(column, row) (TAP(column, OWN_FIELD - 1, row) + TAP(column, OWN_FIELD + 1, row))

/* The largest change from one frame to the next. */
INLINE Level measure_motion(const Column *column)
{
  Level above = TAP(column, OWN_FIELD, -1), below = TAP(column, OWN_FIELD, 1);
  Level before = apart(TAP(column, 0, -1), above) + apart(TAP(column, 0, 1), below);
  Level after = apart(TAP(column, FIELDS_READ - 1, -1), above) + apart(TAP(column, FIELDS_READ - 1, 1), below);

  return larger(apart(TAP(column, OWN_FIELD - 1, 0), TAP(column, OWN_FIELD + 1, 0)), larger(before, after)) >> 1;
}

/* How far `still` would stand out from both its neighbours, if the next row of its field stands out the same way. That
 * is a comb, which fast motion can leave even where the frames look alike. */
INLINE Level measure_comb(const Column *column, Level still)
{
  Level above = TAP(column, OWN_FIELD, -1), below = TAP(column, OWN_FIELD, 1);
  Level tooth_above = (BESIDE(column, -2) >> 1) - above, tooth_below = (BESIDE(column, 2) >> 1) - below;

  return larger(smaller(still - larger(above, below), larger(tooth_above, tooth_below)),
                smaller(smaller(above, below) - still, -smaller(tooth_above, tooth_below)));
}

/* The neighbours' detail helps only where the picture changes more down the column than in time. */
INLINE Level interpolate_column(const Column *column, FieldsKnown known)
{
  Level above = TAP(column, OWN_FIELD, -1), below = TAP(column, OWN_FIELD, 1);
  Level nearer = above + below, further = TAP(column, OWN_FIELD, -3) + TAP(column, OWN_FIELD, 3);
  Level cubic = 37 * nearer - 5 * further;
  Level detailed = 33 * nearer - further + 12 * BESIDE(column, 0) - 7 * (BESIDE(column, -2) + BESIDE(column, 2)) +
                   BESIDE(column, -4) + BESIDE(column, 4);
  Level change = apart(TAP(column, OWN_FIELD - 1, 0), TAP(column, OWN_FIELD + 1, 0));
  Level sum = known != KNOWS_BOTH_SIDES ? cubic : apart(above, below) > change ? detailed : cubic;

  return (sum + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS;
}

INLINE Level make_missing_sample(const Column *column, FieldsKnown known, int max_code)
{
  Level still = (BESIDE(column, 0) + 1) >> 1, motion = measure_motion(column), none = 0, most = max_code;
  Level leeway = larger(motion, measure_comb(column, still));

  /* A field that stands in for the one on the other side is twice as far from the truth as their mean would be. */
  if (known == KNOWS_ONE_SIDE)
    leeway *= 2;
  if (known <= KNOWS_ONE_SIDE)
    leeway = motion > 0 ? leeway : none;
  if (known == KNOWS_ONE_FIELD)
    leeway = most;
  return smaller(larger(interpolate_column(column, known), larger(still - leeway, none)),
                 smaller(still + leeway, most));
}
