/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds rows in the frames. Nothing else knows of offsets and strides. */

typedef struct {
  global const uchar *in[4];
  global uchar *out[4];
} Planes;

#define PLANE_PARAMETERS                                                                                               \
  global const uchar *in0, global const uchar *in1, global const uchar *in2, global const uchar *in3,                  \
      global uchar *out0, global uchar *out1, global uchar *out2, global uchar *out3
#define PLANES_FROM_PARAMETERS(a)                                                                                      \
  {                                                                                                                    \
    {in0 + (a).in[0].offset, in1 + (a).in[1].offset, in2 + (a).in[2].offset, in3 + (a).in[3].offset},                  \
        {out0 + (a).out[0].offset, out1 + (a).out[1].offset, out2 + (a).out[2].offset, out3 + (a).out[3].offset},      \
  }

INLINE int clamp_index(int index, int count)
{
  return index < 0 ? 0 : index < count ? index : count - 1;
}

INLINE global const uchar *input_row(const Arguments *a, const Planes *planes, int plane, int y)
{
  return planes->in[plane] + y * a->in[plane].stride;
}

INLINE global uchar *output_row(const Arguments *a, const Planes *planes, int plane, int y)
{
  return planes->out[plane] + y * a->out[plane].stride;
}

/* The same for any `y`: beyond a plane, its first or last row stands in. */
#define NEAREST_INPUT_ROW(a, planes, plane, y) input_row(a, planes, plane, clamp_index(y, (a)->in[plane].rows))
#define NEAREST_OUTPUT_ROW(a, planes, plane, y) output_row(a, planes, plane, clamp_index(y, (a)->out[plane].rows))
