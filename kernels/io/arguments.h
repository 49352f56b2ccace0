/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the host tells a kernel about one progressive frame or one field. Compiled as C and as OpenCL C. */
#ifndef CLCSC_ARGUMENTS_H
#define CLCSC_ARGUMENTS_H

#include "../stages/parameters.h"

#ifdef __OPENCL_C_VERSION__
typedef long ByteOffset;
#else
#include <stdint.h>
typedef int64_t ByteOffset __attribute__((aligned(8)));
#endif

/* Blocks that one vector of floats holds. */
#define FLOAT_LANES 8

/* Where a horizontal filter keeps weight `t` of its `x`th sample: as vectors use them, x beside x + 4. */
#define HORIZONTAL_WEIGHT(x, t, taps) (((x) & ~7) * (taps) + ((t) & ~3) * 8 + ((x)&3) * 8 + ((x)&4) + ((t)&3))

typedef struct {
  ByteOffset offset; /* of the first row in the plane's buffer; zero here, as a kernel gets it by value */
  ByteOffset stride; /* negative for a picture stored bottom up */
  int rows;
  int row_bytes;
} PlaneArguments;

/* Where one scaling filter lies in the table buffer, in 32-bit words. */
typedef struct {
  int start, count; /* the output samples that it gives; the rest are border */
  int firsts;       /* for each of them, the first input sample that it reads */
  int weights;      /* `taps` floats for each of them */
  int taps;
} FilterArguments;

typedef struct {
  FilterArguments at[2];
} Filters;

#define RGB_STAGE_MEMBER(NAME, name, Parameters, function) Parameters name;
typedef struct {
  RGB_STAGES(RGB_STAGE_MEMBER)
} RgbStages;

typedef struct {
  PlaneArguments in[4], out[4];
  int in_width, out_width, out_height;

  ChromaWeights horizontal, vertical;
  RgbStages rgb;

  /* These include the half that makes truncation round. */
  Matrix matrix;
  FixedMatrix fixed;
  float alpha_scale, alpha_offset;
  int luma_uses_chroma; /* zero lets YUV to YUV skip the chroma on the luma grid */

  /* The scaler. Filters are indexed by [from the chroma grid].at[to the chroma grid]. */
  Filters horizontal_filters[2], vertical_filters[2];
  int in_blocks;         /* blocks in a line of input */
  int in_line, out_line; /* floats that a line takes before and after the horizontal filter */
  int left, right, top, bottom;
  IntRow border;
} Arguments;

#ifdef __OPENCL_C_VERSION__
/* A static assertion, which OpenCL C 1.2 lacks: the array's size is negative if the device lays the struct out anew. */
typedef char HostAndDeviceAgreeOnArguments[sizeof(Arguments) == HOST_ARGUMENTS_BYTES ? 1 : -1];
#else
_Static_assert(sizeof(int) == 4 && sizeof(float) == 4 && _Alignof(PlaneArguments) == 8, "as in OpenCL C");
#endif

#endif
