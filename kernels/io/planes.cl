/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds rows in the frames. Nothing else knows of offsets and strides. */

typedef struct {
  global const uchar *in[4];
  global uchar *out[4];
} Planes;

/* What every kernel starts with. The offsets are apart from the other arguments because they alone change with each
 * frame. Passed by value, the others would be copied into each work-item's private memory by some drivers. */
#define FRAME_PARAMETERS                                                                                               \
  constant Arguments *restrict a, global const uchar *in0, global const uchar *in1, global const uchar *in2,           \
      global const uchar *in3, global uchar *out0, global uchar *out1, global uchar *out2, global uchar *out3,         \
      long8 offsets
#define PLANES_FROM_PARAMETERS                                                                                         \
  {                                                                                                                    \
    {in0 + offsets.s0, in1 + offsets.s1, in2 + offsets.s2, in3 + offsets.s3},                                          \
        {out0 + offsets.s4, out1 + offsets.s5, out2 + offsets.s6, out3 + offsets.s7},                                  \
  }

INLINE int clamp_index(int index, int count)
{
  return index < 0 ? 0 : index < count ? index : count - 1;
}

INLINE global const uchar *input_row(constant Arguments *a, const Planes *planes, int plane, int y)
{
  return planes->in[plane] + y * a->in[plane].stride;
}

INLINE global uchar *output_row(constant Arguments *a, const Planes *planes, int plane, int y)
{
  return planes->out[plane] + y * a->out[plane].stride;
}

/* The same for any `y`: beyond a plane, its first or last row stands in. */
#define NEAREST_INPUT_ROW(a, planes, plane, y) input_row(a, planes, plane, clamp_index(y, (a)->in[plane].rows))
#define NEAREST_OUTPUT_ROW(a, planes, plane, y) output_row(a, planes, plane, clamp_index(y, (a)->out[plane].rows))
