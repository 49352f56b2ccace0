/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The operations and their parameters, as the graph and the kernels share them. Compiled as C and as OpenCL C, so the
 * structs hold only ints and floats. */
#ifndef CLCSC_PARAMETERS_H
#define CLCSC_PARAMETERS_H

typedef enum { HORIZONTAL, VERTICAL } Axis;

/* Any of the eight turns and flips: the input is mirrored along some axes, which may then change places. */
typedef struct {
  int mirrors[2]; /* by the input's axis */
  int transposes;
} Turn;

/* The deinterlacer reads five fields that follow each other, and completes the middle one. */
#define FIELDS_READ 5
#define OWN_FIELD 2

/* How many of those there really are. The others repeat one that there is. */
typedef enum {
  KNOWS_BOTH_SIDES, /* the fields next to its own, and at least one beyond them */
  KNOWS_ONE_SIDE,   /* those before its own, or those after it */
  KNOWS_ONE_FRAME,  /* none of its own parity, and so nothing of motion */
  KNOWS_ONE_FIELD,
} FieldsKnown;

/* A Bayer mosaic repeats after two pixels. This is where its red sample is in those, by axis. Blue is opposite. */
typedef struct {
  int red[2];
} Mosaic;

/* A pixel is demosaiced from the samples up to this far from it. */
#define MOSAIC_REACH 3

/* The scaler's horizontal filters have a multiple of this many taps, and keep as many running sums. */
#define TAP_GROUP 4

/* Where such a filter keeps weight `t` of its `x`th sample, for vectors of `lanes`: x beside x + 4, and so on. */
#define WEIGHT_IN_VECTORS(x, t, taps, lanes)                                                                           \
  (((x) & -(lanes)) * (taps) + (((t) & ~3) + ((x)&3)) * (lanes) + ((x) & ((lanes)-4)) + ((t)&3))

/* Long filters are summed in parts, or the rounding errors of thousands of taps would show. */
#define TAPS_PER_SUM 64

/* A filter is not used where its weights, taken without their signs, come to this many times their sum. */
#define MOST_CANCELLING 64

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
  int cosited_x;         /* from RGB: whether chroma sits on the even pixels */
  IntRow outer_quarters; /* to RGB: what an even and an odd column, then row, take from the chroma on their side */
} FixedMatrix;

/* How the rows of chroma are mixed on their way up. Each has code of its own, and the first two are faster. */
typedef enum { CHROMA_ROWS_CENTRED, CHROMA_ROWS_REPEATED, CHROMA_ROWS_ANY } ChromaRows;

/* Both sides of a pass in fixed point. */
typedef struct {
  int pixel_bytes, rgba_bytes[4]; /* the size of an RGB pixel, and the places in it. Without alpha, one is spare */
  int alpha;                      /* the output's, or its padding */
  int interleaves, swaps_chroma;  /* U and V share a plane; and V comes first there */
  ChromaRows rows;
} FixedLayout;

/* y = x < knee ? slope * x : gain * (scale * x + bias) ^ exponent + offset */
typedef struct {
  float knee, slope, scale, bias, exponent, gain, offset;
} Curve;

/* The gains go from the standard's light, whose peak is 1, to the operations', or back. */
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

/* In whites: far beyond any colour that can be seen, and small enough for a code value to fit an int. */
#define LARGEST_QUOTIENT 1024.0F

typedef struct {
  float scale; /* from the input's code value for alpha to a share, from 0 to 1 */
  float limit; /* LARGEST_QUOTIENT, in the units that the colours have */
} AlphaWeight;

typedef struct {
  FloatRow rgba;                   /* in the output's R'G'B' */
  float alpha_scale, alpha_offset; /* from the input's code value to the picture's alpha, from 0 to 1 */
} Background;

/* A kernel has a job's overlays in one buffer: a header, a place for each from the lowest up, and then their pixels. A
 * pixel is A, R, G and B in 16 bits each. Its colour is the output's R'G'B', and is not premultiplied. */
#define OVERLAY_WHITE 65535

typedef struct {
  int count, unused;
} OverlayHeader;

typedef struct {
  int x, y, width, height; /* in the output's whole frame, and inside the picture */
  int first, stride;       /* in pixels. The first counts from the buffer's start, and only a kernel has it */
  float alpha_scale;       /* from a pixel's alpha to its share, from 0 to 1 */
  int unused;
} OverlayPlace;

typedef struct {
  float alpha_scale, alpha_offset; /* from the input's code value to the output's alpha, from 0 to 1 */
} UnderOverlays;

/* A lookup table has an entry of four floats for each point: R, G, B, and one that only aligns it. */
#define LUT_ENTRY_FLOATS 4

/* One table of a LUT. A channel's place along its axis, from 0 to 1, is its value times `scale` plus `offset`. */
typedef struct {
  FloatRow scale, offset;
  float size;
  float first; /* its entry among all the LUT's */
} LutStage;

typedef struct {
  float largest; /* the float16 that anything larger becomes */
} HalfRange;

/* The most that one conversion has, and room for the parameters of any one. */
#define MAX_OPERATIONS 16
typedef struct {
  float at[12];
} AnyParameters;

/* The operations on single pixels, in no order. Each has:
 *
 *   its name, in capitals and in lower case
 *   a type for its parameters, which holds only floats
 *   its function, in rgb.h, hdr.h, lut.h, alpha.h or tensor.h
 *   what it takes and what it gives: RGB for R'G'B', LIGHT for linear light, or ANY if it leaves that as it is
 *   what it reads: only COLOUR, or also ALPHA, or also the LUT's entries, which are then its function's last argument
 */
#define PIXEL_OPERATIONS(OPERATION)                                                                                    \
  OPERATION(MATRIX, matrix, Matrix, transform, ANY, ANY, COLOUR)                                                       \
  OPERATION(TO_LIGHT, to_light, Curve, apply_curve, RGB, LIGHT, COLOUR)                                                \
  OPERATION(LINEAR_TO_LIGHT, linear_to_light, Exposure, decode_linear, RGB, LIGHT, COLOUR)                             \
  OPERATION(FROM_PQ, from_pq, Exposure, decode_pq, RGB, LIGHT, COLOUR)                                                 \
  OPERATION(FROM_HLG, from_hlg, Hlg, decode_hlg, RGB, LIGHT, COLOUR)                                                   \
  OPERATION(TONE_CURVE, tone_curve, ToneCurve, apply_tone_curve, LIGHT, LIGHT, COLOUR)                                 \
  OPERATION(TO_PQ, to_pq, Exposure, encode_pq, LIGHT, RGB, COLOUR)                                                     \
  OPERATION(TO_HLG, to_hlg, Hlg, encode_hlg, LIGHT, RGB, COLOUR)                                                       \
  OPERATION(TO_BT1886, to_bt1886, Exposure, encode_bt1886, LIGHT, RGB, COLOUR)                                         \
  OPERATION(FROM_LIGHT, from_light, Curve, apply_curve, LIGHT, RGB, COLOUR)                                            \
  OPERATION(LUT_1D, lut_1d, LutStage, look_up_1d, RGB, RGB, LUT)                                                       \
  OPERATION(LUT_3D, lut_3d, LutStage, look_up_3d, RGB, RGB, LUT)                                                       \
  OPERATION(PREMULTIPLY, premultiply, AlphaWeight, multiply_by_alpha, ANY, ANY, ALPHA)                                 \
  OPERATION(UNPREMULTIPLY, unpremultiply, AlphaWeight, divide_by_alpha, ANY, ANY, ALPHA)                               \
  OPERATION(BACKGROUND, background, Background, lay_over, RGB, RGB, ALPHA)                                             \
  OPERATION(NORMALISE, normalise, Matrix, clamp_and_transform, ANY, ANY, COLOUR)                                       \
  OPERATION(TO_FLOAT16, to_float16, HalfRange, encode_half, ANY, ANY, COLOUR)

/* What a call passes after the pixel, by the last of those columns. The caller has the entries as `lut`. */
#define ARGUMENTS_FOR_COLOUR
#define ARGUMENTS_FOR_ALPHA
#define ARGUMENTS_FOR_LUT , lut

/* Those that look at a pixel's neighbours, with their names and what they take and give. A pass has at most one. */
#define NEIGHBOUR_OPERATIONS(OPERATION)                                                                                \
  OPERATION(DEINTERLACE, deinterlace, CODES, CODES)                                                                    \
  OPERATION(DEMOSAIC, demosaic, CODES, CODES)                                                                          \
  OPERATION(TURN, turn, ANY, ANY)                                                                                      \
  OPERATION(SCALE, scale, ANY, ANY)                                                                                    \
  OPERATION(SCALE_OBJECTS, scale_objects, ANY, ANY)

#endif
