/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the host tells a kernel about the objects of one frame. Compiled as C and as OpenCL C. */
#ifndef CLCSC_OBJECTS_H
#define CLCSC_OBJECTS_H

#include "../operations/parameters.h"

/* A place among the input's samples, with POSITION_BITS after the point. */
#ifdef __OPENCL_C_VERSION__
typedef long Position;
#else
#include <stdint.h>
typedef int64_t Position __attribute__((aligned(8)));
#endif
#define POSITION_BITS 42

/* A method's curve from its middle to its end, in equal steps. One more lets the end be interpolated like the rest. */
#define CURVE_STEPS 1024
#define CURVE_VALUES (CURVE_STEPS + 2)

/* A scaling filter as the few numbers that its weights follow from: see operations/formula.h. Samples count from the
 * object's first, after the turn. */
typedef struct Formula {
  Position start, step; /* the place of the first output sample, and the way from each to the next */
  Position reach;
  float inverse_reach;
  float ceiling; /* at which the curve is cut off if it is a triangle; otherwise zero */
  int samples, taps;
  int origin, direction; /* sample i is number origin + i * direction in the stored frame */
} Formula;

typedef struct {
  Formula luma[2];              /* by axis */
  Formula chroma[2];            /* to the output; or, if any operations come before the scaler, to the input's luma */
  int left, right, top, bottom; /* of the picture; all zero in a slot that is not used */
  int slot;
  int padding; /* to the alignment of a Position */
} Object;

/* The kernel's table starts with this, and the objects follow. */
typedef struct SampledCurve {
  float at[CURVE_VALUES];
} SampledCurve;

#endif
