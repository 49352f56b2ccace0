/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the host tells a kernel about one pass over a progressive frame or a field. Compiled as C and as OpenCL C. */
#ifndef CLCSC_ARGUMENTS_H
#define CLCSC_ARGUMENTS_H

#include "../operations/parameters.h"

#ifdef __OPENCL_C_VERSION__
typedef long ByteOffset;
#else
#include <stdint.h>
typedef int64_t ByteOffset __attribute__((aligned(8)));
#endif

/* Blocks that one vector of floats holds. */
#define FLOAT_LANES 8

#define HORIZONTAL_WEIGHT(x, t, taps) WEIGHT_IN_VECTORS(x, t, taps, FLOAT_LANES)

typedef struct {
  ByteOffset offset; /* of the first row in the plane's buffer; zero here, as a kernel gets it by value */
  ByteOffset stride; /* negative for a picture stored bottom up */
  int rows;
  int row_bytes;
} PlaneArguments;

/* A row of one of the turn's tiles, and the rows of tiles that a CPU's work-item does: see entry/turn.cl. */
#define TURN_TILE_BYTES 8
#define TURN_STRIP 8

/* The samples of a row that a GPU's work-item deinterlaces. */
#define DEINTERLACED_BY_GPU 4

/* ChromaWeights for lanes of integers: with UP_BITS and DOWN_BITS after the point. */
typedef struct {
  IntRow up[4];
  int down[7];
} WholeChromaWeights;

/* Where one scaling filter lies in the table buffer, in 32-bit words. */
typedef struct {
  int start, count; /* the output samples that it gives; the rest are border */
  int firsts;       /* for each of them, the first input sample that it reads */
  int weights;      /* `taps` floats for each of them */
  int taps;
  int first_halved, end_halved; /* the vectors that lie within a horizontal filter's `halving` */
} FilterArguments;

typedef struct {
  FilterArguments at[2];
} Filters;

/* A GPU's vertical filters from one input grid, merged for each row of blocks so that an input row is read only once.
 * A row of blocks has `rows` entries in the tables: an input row, then its weight for each of the LINE_ROWS. */
typedef struct {
  int entries, rows;
} MergedTaps;

/* The entries come in twos, so that two rows are loaded at a time. They fill whole vectors. */
#define ENTRY_GROUP 2
#define ENTRY_WORDS(line_rows) (((line_rows) + 4) / 4 * 4)

typedef struct {
  PlaneArguments in[4], out[4];
  int in_width, out_width, out_height;
  int first_row, row_step; /* where the output's rows are in its whole frame */

  Turn turn;
  Mosaic mosaic;

  ChromaWeights horizontal, vertical;
  WholeChromaWeights whole_horizontal, whole_vertical;
  AnyParameters operations[MAX_OPERATIONS]; /* in the order that they run */

  /* These include the half that makes truncation round. */
  Matrix matrix;
  FixedMatrix fixed;
  float alpha_scale, alpha_offset;
  int luma_uses_chroma; /* zero lets YUV to YUV skip the chroma on the luma grid */

  /* The scaler: see lines.cl. Filters are indexed by [from the chroma grid].at[to the chroma grid]. */
  Filters horizontal_filters[2], vertical_filters[2];
  int in_blocks;         /* blocks in a row of input, with those that padded filters read */
  int in_line, out_line; /* floats that a line takes before and after the horizontal filter */
  IntRow line_of[2];     /* by output grid and component: its place among the lines of one row, or -1 if it has none */
  int lines_in_row[2];   /* by output grid */
  MergedTaps merged_taps[2]; /* by input grid */
  int tile_blocks;           /* a GPU's tile is this many blocks of output wide */
  int tile_inputs; /* where the tables have, for each tile, the first block of input that it reads and their count */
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
