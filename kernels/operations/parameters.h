/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The parameters of the stages, as the plan and the kernels share them. Compiled as C and as OpenCL C, so the structs
 * hold only ints and floats. */
#ifndef CLCSC_PARAMETERS_H
#define CLCSC_PARAMETERS_H

typedef enum { HORIZONTAL, VERTICAL } Axis;

/* Any of the eight turns and flips: the input is mirrored along some of its axes, and then its axes may change places.
 */
typedef struct {
  int mirrors[2]; /* by the input's axis */
  int transposes;
} Turn;

/* The scaler's horizontal filters have a multiple of this many taps, and keep as many running sums. */
#define TAP_GROUP 4

/* Long filters are summed in parts, or the rounding errors of thousands of taps would show. */
#define TAPS_PER_SUM 64

/* Fixed point from RGB: coefficients have 15 bits after the point, and filtered samples 4.
 * Fixed point to RGB: filtered chroma has 5 bits after the point. Terms have 6, and come from samples that fill 16
 * bits. */
#define FROM_RGB_BITS 15
#define FILTERED_BITS 4
#define UPSAMPLED_BITS 5
#define TO_RGB_BITS 6

/* Chroma weights are whole numbers of halves, quarters and so on: this many bits after the point, for a subsampling
 * factor. Fields need one more on the way up. */
#define UP_BITS(factor, vertical) ((factor) == 1 ? 0 : (factor) == 2 && !(vertical) ? 2 : 3)
#define DOWN_BITS(factor) ((factor) == 1 ? 0 : (factor))

/* rusticl gets the size of an array of arrays wrong, so inner arrays are wrapped. */
typedef struct {
  float at[4];
} FloatRow;

typedef struct {
  int at[4];
} IntRow;

typedef struct {
  FloatRow up[4]; /* for each pixel that shares chroma sample k, the weights of k - 1, k and k + 1 */
  float down[7];  /* the weights of pixels -3 to 3, counted from the first that the chroma sample covers */
} ChromaWeights;

/* A row has three coefficients, then an offset. */
typedef struct {
  FloatRow rows[3];
} Matrix;

typedef struct {
  IntRow rows[3];
  int cosited_x; /* whether the subsampled side's chroma sits on the even pixels */
} FixedMatrix;

/* y = x < knee ? slope * x : gain * (scale * x + bias) ^ exponent + offset */
typedef struct {
  float knee, slope, scale, bias, exponent, gain, offset;
} Curve;

/* The gains go from the standard's light, whose peak is 1, to the stages', or back. */
typedef struct {
  float gain;
} Exposure;

typedef struct {
  FloatRow luminance; /* the shares of R, G and B in it */
  float gain;
} Hlg;

/* The first two are about PQ's light, and the rest its signal. Above the knee, a signal that is d below the source's
 * peak becomes output_peak - square * d ^ 2 - cube * d ^ 3. */
typedef struct {
  float to_pq_light, source_light;
  float source_peak, output_peak, knee, square, cube;
} ToneCurve;

/* From the input's code value for alpha to a share, from 0 to 1. */
typedef struct {
  float scale;
} AlphaWeight;

typedef struct {
  FloatRow rgba;                   /* in the output's R'G'B' */
  float alpha_scale, alpha_offset; /* from the input's code value to the picture's alpha, from 0 to 1 */
} Background;

/* The R'G'B' stages, which change one pixel's colour and look at no other pixel. Each has its name twice, a type for
 * its parameters that holds only floats, and its function in rgb.h, hdr.h or alpha.h. The plan decides which of them
 * run, and in what order. */
#define RGB_STAGES(STAGE)                                                                                              \
  STAGE(TO_RGB, to_rgb, Matrix, transform)                                                                             \
  STAGE(TO_LIGHT, to_light, Curve, apply_curve)                                                                        \
  STAGE(FROM_PQ, from_pq, Exposure, decode_pq)                                                                         \
  STAGE(FROM_HLG, from_hlg, Hlg, decode_hlg)                                                                           \
  STAGE(PRIMARIES, primaries, Matrix, transform)                                                                       \
  STAGE(TONE_CURVE, tone_curve, ToneCurve, apply_tone_curve)                                                           \
  STAGE(TO_PQ, to_pq, Exposure, encode_pq)                                                                             \
  STAGE(TO_HLG, to_hlg, Hlg, encode_hlg)                                                                               \
  STAGE(TO_BT1886, to_bt1886, Exposure, encode_bt1886)                                                                 \
  STAGE(FROM_LIGHT, from_light, Curve, apply_curve)                                                                    \
  STAGE(PREMULTIPLY, premultiply, AlphaWeight, multiply_by_alpha)                                                      \
  STAGE(UNPREMULTIPLY, unpremultiply, AlphaWeight, divide_by_alpha)                                                    \
  STAGE(BACKGROUND, background, Background, lay_over)

#endif
