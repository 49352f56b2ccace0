/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Two sets of eight lanes side by side, for the operations on single pixels. Those are one long chain of instructions
 * that wait for each other, so a CPU does sixteen in little more time than eight, even if it must split the vectors. */

typedef float16 Float_x8_twice;
typedef int16 Int_x8_twice;
#define TO_FLOAT_x8_twice(v) __builtin_convertvector(v, float16)
#define TO_INT_x8_twice(v) __builtin_convertvector(v, int16)
#define BITS_OF_x8_twice as_int16
#define FROM_BITS_x8_twice as_float16

/* In each four floats, the two from `i` on of `a` and of `b`: one by one, or as pairs. Each is one instruction. */
#define IN_EACH_FOUR(a, b, w, x, y, z)                                                                                 \
  SHUFFLE(a, b, w, x, y, z, (w) + 4, (x) + 4, (y) + 4, (z) + 4, (w) + 8, (x) + 8, (y) + 8, (z) + 8, (w) + 12,          \
          (x) + 12, (y) + 12, (z) + 12)
#define ALTERNATE_FLOATS(a, b, i) IN_EACH_FOUR(a, b, i, (i) + 16, (i) + 1, (i) + 17)
#define ALTERNATE_PAIRS(a, b, i) IN_EACH_FOUR(a, b, i, (i) + 1, (i) + 16, (i) + 17)

/* Loading whole entries and sorting them is faster than a processor's own gathering. */
INLINE void load_entries_x8_twice(global const LutEntry *lut, int16 entries, float16 *rgb)
{
  uint16 at = as_uint16(entries);
  float16 a = (float16)(lut[at.s0], lut[at.s4], lut[at.s8], lut[at.sc]);
  float16 b = (float16)(lut[at.s1], lut[at.s5], lut[at.s9], lut[at.sd]);
  float16 c = (float16)(lut[at.s2], lut[at.s6], lut[at.sa], lut[at.se]);
  float16 d = (float16)(lut[at.s3], lut[at.s7], lut[at.sb], lut[at.sf]);
  float16 low_ab = ALTERNATE_FLOATS(a, b, 0), low_cd = ALTERNATE_FLOATS(c, d, 0);

  rgb[0] = ALTERNATE_PAIRS(low_ab, low_cd, 0);
  rgb[1] = ALTERNATE_PAIRS(low_ab, low_cd, 2);
  rgb[2] = ALTERNATE_PAIRS(ALTERNATE_FLOATS(a, b, 2), ALTERNATE_FLOATS(c, d, 2), 0);
}
