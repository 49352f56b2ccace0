/* What the host tells a kernel about one progressive frame or one field. Compiled as C and as OpenCL C. */
#ifndef CLCSC_ARGUMENTS_H
#define CLCSC_ARGUMENTS_H

#ifdef __OPENCL_C_VERSION__
typedef long ByteOffset;
#else
#include <stdint.h>
typedef int64_t ByteOffset __attribute__((aligned(8)));
#endif

typedef enum { HORIZONTAL, VERTICAL } Axis;

/* Blocks that one vector of floats holds. */
#define FLOAT_LANES 8

/* The scaler's horizontal filters have a multiple of this many taps. */
#define TAP_GROUP 4

/* Where such a filter keeps weight `t` of its `x`th sample: in the order that vectors use them, x beside x + 4. */
#define HORIZONTAL_WEIGHT(x, t, taps) (((x) & ~7) * (taps) + ((t) & ~3) * 8 + ((x)&3) * 8 + ((x)&4) + ((t)&3))

/* Fixed point from RGB: coefficients have 15 bits after the point, and filtered samples 4.
 * Fixed point to RGB: terms have 6 bits after the point, and come from samples that fill 16 bits. */
#define FROM_RGB_BITS 15
#define FILTERED_BITS 4
#define TO_RGB_BITS 6

/* Chroma weights are whole numbers of halves, quarters and so on: this many bits after the point, for a subsampling
 * factor. Fields need one more on the way up. */
#define UP_BITS(factor, vertical) ((factor) == 1 ? 0 : (factor) == 2 && !(vertical) ? 2 : 3)
#define DOWN_BITS(factor) ((factor) == 1 ? 0 : (factor))

typedef struct {
  ByteOffset offset; /* of the first row in the plane's buffer */
  ByteOffset stride; /* negative for a picture stored bottom up */
  int rows;
  int row_bytes;
} PlaneArguments;

/* rusticl gets the size of an array of arrays wrong, so inner arrays are wrapped. */
typedef struct {
  float at[4];
} Floats;

typedef struct {
  int at[4];
} Integers;

typedef struct {
  Floats up[4];  /* for each pixel that shares chroma sample k, the weights of k - 1, k and k + 1 */
  float down[7]; /* the weights of pixels -3 to 3, counted from the first that the chroma sample covers */
} ChromaWeights;

/* y = x < knee ? slope * x : gain * (scale * x + bias) ^ exponent + offset */
typedef struct {
  float knee, slope, scale, bias, exponent, gain, offset;
} Curve;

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

typedef struct {
  PlaneArguments in[4], out[4];
  int in_width, out_width, out_height;

  ChromaWeights horizontal, vertical;
  Floats matrix[3];     /* code values, chroma centred on zero, to code values */
  int luma_uses_chroma; /* zero lets YUV to YUV skip the chroma on the luma grid */
  float alpha_scale, alpha_offset;

  Integers fixed[3]; /* `matrix` for the fixed-point arithmetic */
  int cosited_x;     /* for that too: whether the subsampled side's chroma sits on the even pixels */

  /* The way through linear light, before `matrix`. */
  Floats to_rgb[3], primaries[3];
  Curve decode, encode;

  /* The scaler. Filters are indexed by [from the chroma grid].at[to the chroma grid]. */
  Filters horizontal_filters[2], vertical_filters[2];
  int in_blocks;         /* blocks in a line of input */
  int in_line, out_line; /* floats that a line takes before and after scaling across */
  int left, right, top, bottom;
  int border[4];
} Arguments;

#ifdef __OPENCL_C_VERSION__
/* A static assertion, which OpenCL C 1.2 lacks: the array's size is negative if the device lays the struct out anew. */
typedef char HostAndDeviceAgreeOnArguments[sizeof(Arguments) == HOST_ARGUMENTS_BYTES ? 1 : -1];
#else
_Static_assert(sizeof(int) == 4 && sizeof(float) == 4 && _Alignof(PlaneArguments) == 8, "as in OpenCL C");
_Static_assert(sizeof(Arguments) + 10 * sizeof(int64_t) + sizeof(int) <= 1024,
               "OpenCL promises only 1024 bytes for these, a kernel's ten pointers and its int");
#endif

#endif
