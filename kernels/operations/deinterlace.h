/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The deinterlacer's arithmetic, in whole code values. Also compiled as C. Each lane holds a signed integer.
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

/* The weights of each filter add up to 1 << WEIGHT_BITS. */
#define WEIGHT_BITS 6

#define LevelLanes LANES(Level)
#define ColumnLanes LANES(Column)
typedef struct {
  LevelLanes at[FIELDS_READ][2 * MOST_REACH + 1];
} ColumnLanes;
#define TAP(column, field, row) ((column)->at[field][(row) + MOST_REACH])

/* C widens every result to an int. Saying that it fits a lane lets the compiler keep to narrow vectors. */
#define NARROW(result) ((LevelLanes)(result))

#define LARGER LANES(larger)
INLINE LevelLanes LARGER(LevelLanes a, LevelLanes b)
{
  return NARROW(a > b ? a : b);
}

#define SMALLER LANES(smaller)
INLINE LevelLanes SMALLER(LevelLanes a, LevelLanes b)
{
  return NARROW(a < b ? a : b);
}

#define APART LANES(apart)
INLINE LevelLanes APART(LevelLanes a, LevelLanes b)
{
  return NARROW(LARGER(a, b) - SMALLER(a, b));
}

#define HALF(sum) NARROW(NARROW(sum) >> 1)

/* The sum of a row in the two fields beside the own one. */
#define BESIDE(column, row) (TAP(column, OWN_FIELD - 1, row) + TAP(column, OWN_FIELD + 1, row))

/* The largest change from one frame to the next. */
INLINE LevelLanes LANES(measure_motion)(const ColumnLanes *column)
{
  LevelLanes above = TAP(column, OWN_FIELD, -1), below = TAP(column, OWN_FIELD, 1);
  LevelLanes before = NARROW(APART(TAP(column, 0, -1), above) + APART(TAP(column, 0, 1), below));
  LevelLanes after =
      NARROW(APART(TAP(column, FIELDS_READ - 1, -1), above) + APART(TAP(column, FIELDS_READ - 1, 1), below));

  return HALF(LARGER(APART(TAP(column, OWN_FIELD - 1, 0), TAP(column, OWN_FIELD + 1, 0)), LARGER(before, after)));
}

/* How far `still` would stand out from both its neighbours, if the next row of its field stands out the same way. That
 * is a comb, which fast motion can leave even where the frames look alike. */
INLINE LevelLanes LANES(measure_comb)(const ColumnLanes *column, LevelLanes still)
{
  LevelLanes above = TAP(column, OWN_FIELD, -1), below = TAP(column, OWN_FIELD, 1);
  LevelLanes tooth_above = NARROW(HALF(BESIDE(column, -2)) - above),
             tooth_below = NARROW(HALF(BESIDE(column, 2)) - below);
  LevelLanes brighter = SMALLER(NARROW(still - LARGER(above, below)), LARGER(tooth_above, tooth_below));
  LevelLanes darker = SMALLER(NARROW(SMALLER(above, below) - still), NARROW(-SMALLER(tooth_above, tooth_below)));

  return LARGER(brighter, darker);
}

/* With its own detail, this is a cubic. The neighbours' helps only where the picture changes more down the column than
 * in time. */
INLINE LevelLanes LANES(interpolate_column)(const ColumnLanes *column, FieldsKnown known)
{
  LevelLanes above = TAP(column, OWN_FIELD, -1), below = TAP(column, OWN_FIELD, 1);
  LevelLanes nearer = NARROW(above + below), further = NARROW(TAP(column, OWN_FIELD, -3) + TAP(column, OWN_FIELD, 3));
  LevelLanes detail = NARROW(4 * NARROW(nearer - further));
  LevelLanes others_detail = NARROW(12 * BESIDE(column, 0) - 7 * (BESIDE(column, -2) + BESIDE(column, 2)) +
                                    BESIDE(column, -4) + BESIDE(column, 4));
  LevelLanes change = APART(TAP(column, OWN_FIELD - 1, 0), TAP(column, OWN_FIELD + 1, 0));

  if (known == KNOWS_BOTH_SIDES)
    detail = NARROW(APART(above, below) > change ? others_detail : detail);
  return NARROW(NARROW(33 * nearer - further + detail + (1 << (WEIGHT_BITS - 1))) >> WEIGHT_BITS);
}

INLINE LevelLanes LANES(make_missing_sample)(const ColumnLanes *column, FieldsKnown known, LevelLanes most)
{
  LevelLanes still = HALF(BESIDE(column, 0) + 1), motion = LANES(measure_motion)(column), none = 0;
  LevelLanes leeway = LARGER(motion, LANES(measure_comb)(column, still));

  /* A field that stands in for the one on the other side is twice as far from the truth as their mean would be. */
  if (known == KNOWS_ONE_SIDE)
    leeway = NARROW(2 * leeway);
  if (known <= KNOWS_ONE_SIDE)
    leeway = NARROW(motion > none ? leeway : none);
  if (known == KNOWS_ONE_FIELD)
    leeway = most;
  return SMALLER(LARGER(LANES(interpolate_column)(column, known), LARGER(NARROW(still - leeway), none)),
                 SMALLER(NARROW(still + leeway), most));
}
