/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The functions of x86.h for 64-bit Arm, in C. */
#include "simd.h"

#include <arm_neon.h>

INLINE Bytes look_up(Bytes a, Bytes b)
{
  return vqtbl1q_u8(a, b);
}

INLINE Shorts weigh_byte_pairs(Bytes a, Bytes b)
{
  return (Shorts)vpaddq_u16(vmull_u8(vget_low_u8(a), vget_low_u8(b)), vmull_high_u8(a, b));
}

INLINE Ints weigh_short_pairs(Shorts a, Shorts b)
{
  return vpaddq_s32(vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
}

INLINE Shorts multiply_high(Shorts a, Shorts b)
{
  uint32x4_t low = vmull_u16(vget_low_u16((uint16x8_t)a), vget_low_u16((uint16x8_t)b));

  return vuzp2q_s16((Shorts)low, (Shorts)vmull_high_u16((uint16x8_t)a, (uint16x8_t)b));
}

INLINE Shorts multiply_rounding(Shorts a, Shorts b)
{
  return vqrdmulhq_s16(a, b);
}

INLINE Shorts add_saturating(Shorts a, Shorts b)
{
  return vqaddq_s16(a, b);
}

INLINE Shorts narrow_ints(Ints a, Ints b)
{
  return (Shorts)vqmovun_high_s32(vqmovun_s32(a), b);
}

INLINE Bytes narrow_shorts(Shorts a, Shorts b)
{
  return vqmovun_high_s16(vqmovun_s16(a), b);
}

INLINE Shorts load_bytes_as_shorts(const Byte *from)
{
  return (Shorts)vmovl_u8(vld1_u8(from));
}
