/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Two sets of eight lanes side by side, for the operations on single pixels. Those are one long chain of instructions
 * that wait for each other, so a CPU does sixteen in little more time than eight, even if it must split the vectors. */

typedef float16 Float_x8_twice;
typedef int16 Int_x8_twice;
#define TO_FLOAT_x8_twice(v) __builtin_convertvector(v, float16)
#define TO_INT_x8_twice(v) __builtin_convertvector(v, int16)
#define BITS_OF_x8_twice as_int16
#define FROM_BITS_x8_twice as_float16
